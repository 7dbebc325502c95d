#include "cuda/lu/route.h"

static const struct thresholds {
    int one_block; /* a block for each item, to this many rows and columns */
} table[] = {/* F32 */ {288}, /* F64 */ {288}, /* C64 */ {288}, /* C128 */ {288}};

bool batchlas_lu_fits_registers(const batchlas_lu_task *task) {
    const batchlas_view *a = &task->a;
    const int most =
        BATCHLAS_LU_MOST_ORDER(task->factors, batchlas_is_complex(a->type), a->type == BATCHLAS_F32);
    return batchlas_max(a->rows, a->cols) <= most;
}

bool batchlas_lu_prefers_cusolver(const batchlas_view *a) {
    return batchlas_min(a->rows, a->cols) >= 256 * a->batch;
}

bool batchlas_lu_prefers_blocked(const batchlas_view *a) {
    const int64_t most = table[batchlas_type_index(a->type)].one_block;
    return a->rows * a->cols > most * most && batchlas_min(a->rows, a->cols) > batchlas_lu_panel_columns(a);
}

int batchlas_lu_panel_columns(const batchlas_view *a) { return 64; }

bool batchlas_lu_prefers_trsm(const batchlas_gpu *gpu, const batchlas_view *b) {
    if (b->rows <= BATCHLAS_LU_REGISTERS)
        return b->cols > 64;
    return b->cols > 16 || (b->cols && b->rows > 512 && batchlas_planned_batch(gpu, b->batch) < 64);
}

/* An item that takes over half of the shared memory leaves a multiprocessor one block, which then waits on
 * every pivot search. Given enough items, several blocks that work in place do better. And a second warp is
 * not worth its registers for a few rows, if other items could use them. */
batchlas_lu_block_plan batchlas_lu_block_plan_for(const batchlas_gpu *gpu, const batchlas_view *a) {
    const int64_t bytes = a->rows * a->cols * (int64_t)batchlas_type_size(a->type),
                  batch = batchlas_planned_batch(gpu, a->batch);
    const bool in_place = 2 * bytes > gpu->card.shared_per_block && a->cols > batchlas_lu_panel_columns(a) &&
                          batch > 2 * (int64_t)gpu->card.multiprocessors;
    if (batchlas_max(a->rows, a->cols) <= 44 && batch >= 16 * (int64_t)gpu->card.multiprocessors)
        return (batchlas_lu_block_plan){32, true};
    const int threads = bytes <= 24 * 1024                                   ? 64
                        : bytes <= 75 * 1024 || (in_place && a->rows <= 100) ? 128
                                                                             : 256;
    return (batchlas_lu_block_plan){(int)batchlas_max(threads, batchlas_min(a->rows, 512)), !in_place};
}
