/* The plan, the workspace and the order of the stages that give each item a block. */
#include "cuda/eigen/syev_blocks.h"
#include "cuda/operations.h"

enum { ARRAYS = 4 };

/* That a multiprocessor runs. */
enum { MOST_BLOCKS = 32 };

static void plan_strips(const batchlas_gpu *gpu, int scalar, batchlas_blocks_work *work) {
    const int width = batchlas_strip_width((size_t)scalar), strips = (work->n + width - 1) / width;
    const int capacity = gpu->card.shared_per_block / scalar;
    work->warps = BATCHLAS_STRIP_MOST_WARPS(scalar);
    while (batchlas_reduction_extras(work->n, work->warps) > capacity)
        work->warps /= 2;
    work->resident_strips = work->blocks > 1 ? 0 : strips;
    while (batchlas_strip_start(width, work->resident_strips) +
               batchlas_reduction_extras(work->n, work->warps) >
           capacity)
        work->resident_strips--;
    work->spilled_entries =
        batchlas_strip_start(width, strips) + (work->blocks > 1 ? 2 * batchlas_exchange_entries(work) : 0);
}

static void plan_form(const batchlas_syevx_task *task, batchlas_blocks_work *work) {
    const int rows = BATCHLAS_BLOCKS_ROWS * (work->wide ? 2 : 1);
    for (work->lanes = 2; work->lanes * rows < work->n;)
        work->lanes *= 2;
    work->phase_bits = __builtin_ctz((unsigned)(work->lanes * rows / BATCHLAS_BLOCKS_PHASES));
    work->reflector_entries = task->tridiagonal ? 0 : batchlas_reflector_start(work, work->n - 1);
    while (BATCHLAS_BLOCKS_LEAF << work->levels < work->n)
        work->levels++;
    /* Even leaves, and columns in fours, keep gemm's operands aligned. */
    work->padded = (int)batchlas_round_up(work->n, 2 << work->levels);
    work->first = (int)task->first / 4 * 4;
    work->width =
        (int)batchlas_min(batchlas_round_up(task->first + task->w.cols, 4), work->padded) - work->first;
}

static bool form_fits(const batchlas_gpu *gpu, const batchlas_syevx_task *task,
                      const batchlas_blocks_work *work) {
    const int shared = gpu->card.shared_per_block;
    return batchlas_divide_bytes(work, (int64_t)batchlas_type_size(task->w.type)) <= shared &&
           batchlas_transform_entries(work) * (int64_t)batchlas_type_size(task->a.type) <= shared;
}

/* Returns whether either form fits the card. */
static bool plan_vectors(const batchlas_gpu *gpu, const batchlas_syevx_task *task, batchlas_blocks_work *work) {
    plan_form(task, work);
    if (work->n > BATCHLAS_BLOCKS_NARROW_TO || !form_fits(gpu, task, work)) {
        work->wide = true;
        plan_form(task, work);
    }
    return form_fits(gpu, task, work);
}

static void plan_runs(const batchlas_gpu *gpu, const batchlas_syevx_task *task, batchlas_blocks_work *work) {
    const batchlas_type type = task->a.type;
    const bool in_doubles = type == BATCHLAS_F64 ||
                            (type == BATCHLAS_F32 && batchlas_tuning_for(&gpu->card, type).doubles_are_fast);
    work->by_runs = in_doubles && !task->tridiagonal &&
                    batchlas_run_bytes(work->n, (int)batchlas_type_size(type), BATCHLAS_RUN_MOST_WARPS) <=
                        gpu->card.shared_per_block;
    if (work->by_runs)
        work->reflector_entries += (int)batchlas_ceil_div(work->n, BATCHLAS_RUN_LENGTH) * BATCHLAS_RUN_TRIANGLE;
}

/* The reduction makes do with any card's shared memory: it takes fewer warps, and keeps the rest of the
 * triangle in the workspace. */
bool batchlas_syev_fits_blocks(const batchlas_gpu *gpu, const batchlas_syevx_task *task) {
    const int64_t n = batchlas_round_up(task->a.cols, 32), real = (int64_t)batchlas_type_size(task->w.type);
    if (task->tridiagonal && !task->vectors)
        return n <= INT16_MAX && 2 * real * n <= gpu->card.shared_per_block;
    if (n > BATCHLAS_BLOCKS_LARGEST || !task->vectors)
        return n <= BATCHLAS_BLOCKS_LARGEST;
    batchlas_blocks_work work = {.n = (int)task->a.cols};
    return plan_vectors(gpu, task, &work);
}

/* Points `work` at buffers for `count` items from `cursor` on, and returns the bytes that one item takes. */
static size_t lay_out(batchlas_blocks_work *work, const batchlas_syevx_task *task, char *cursor, size_t count) {
    const size_t real = batchlas_type_size(task->w.type), scalar = batchlas_type_size(task->a.type);
    const size_t reflectors = (size_t)work->reflector_entries * scalar,
                 tridiagonal = (size_t)work->n * 2 * real;
    const size_t spilled = (size_t)work->spilled_entries * scalar,
                 leaves = work->wide ? (size_t)work->padded * BATCHLAS_LEAF_ROW_BYTES(real) : 0,
                 tree = (size_t)batchlas_tree_entries(work) * real + leaves;
    const size_t either = spilled > tree ? spilled : tree;
    work->items = batchlas_carve(&cursor, count * sizeof *work->items);
    work->tridiagonal = batchlas_carve(&cursor, count * tridiagonal);
    work->reflectors = reflectors ? batchlas_carve(&cursor, count * reflectors) : NULL;
    work->spilled = work->tree = cursor;
    return sizeof *work->items + tridiagonal + reflectors + either;
}

/* Z = diag(Z1, Z2) U for every node at a depth. The arrays are by rows, so gemm sees each child's rows of the
 * product transposed. */
static batchlas_status multiply(batchlas_queue *queue, const batchlas_syevx_task *problem,
                                const batchlas_blocks_work *work, int depth) {
    const batchlas_type type = problem->w.type;
    const int64_t order = work->padded >> depth, half = order / 2, first = depth ? 0 : work->first;
    batchlas_gemm_task task = {.alpha = {1, 0},
                               .trans_a = BATCHLAS_NO_TRANS,
                               .trans_b = BATCHLAS_NO_TRANS,
                               .k = half,
                               .vacancies = queue->in_size_class ? problem->a.active_cols.sizes : NULL,
                               .shift = depth + 1};
    task.a = (batchlas_view){.type = type,
                             .rows = depth ? order : work->width,
                             .cols = half,
                             .batch = work->count * (2 << depth),
                             .ld = order,
                             .stride = order * half};
    task.b = task.c = task.a;
    task.b.rows = task.b.ld = half;
    task.b.stride = half * half;
    task.a.data = batchlas_advance(work->tree, type, batchlas_factors_start(work, depth) + first);
    task.b.data = batchlas_advance(work->tree, type, batchlas_vectors_start(work, depth + 1));
    task.c.data = batchlas_advance(work->tree, type, batchlas_vectors_start(work, depth) + first);
    return batchlas_cuda_gemm(queue, &task);
}

static batchlas_status run_stages(batchlas_queue *queue, const batchlas_syevx_task *task,
                                  const batchlas_blocks_work *work) {
    static batchlas_blocks_stage *const strips[] = {BATCHLAS_EACH_TYPE(batchlas_syev_reduce_strips)};
    static batchlas_blocks_stage *const tiles[] = {BATCHLAS_EACH_TYPE(batchlas_syev_reduce_tiles)};
    static batchlas_blocks_stage *const transform[] = {BATCHLAS_EACH_TYPE(batchlas_syev_transform)};
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const int type = batchlas_type_index(task->a.type);
    batchlas_status status = work->warps ? strips[type](gpu, task, work) : BATCHLAS_OK;
    if (!status)
        status = (task->tridiagonal ? batchlas_syev_load_tridiagonal : tiles[type])(gpu, task, work);
    if (status)
        return status;
    if (!task->vectors || !task->w.cols)
        return batchlas_syev_bisect(gpu, task, work);
    status = batchlas_syev_divide(gpu, task, work);
    for (int depth = work->levels - 1; !status && depth >= 0; depth--)
        status = multiply(queue, task, work, depth);
    return status ? status
                  : (work->by_runs ? batchlas_syev_transform_by_runs : transform[type])(gpu, task, work);
}

static int blocks_for(batchlas_queue *queue, const batchlas_syevx_task *task, int64_t batch) {
    const batchlas_tuning tuning = batchlas_tuning_of(queue, task->a.type);
    const int64_t blocks =
        batchlas_min(batchlas_gpu_of(queue)->card.multiprocessors / batch, tuning.syev.most_blocks);
    return task->a.cols > tuning.syev.shared_reduction_above && blocks >= tuning.syev.least_blocks &&
                   !batchlas_syevx_is_irregular(task)
               ? (int)blocks
               : 1;
}

batchlas_status batchlas_syev_by_blocks(batchlas_queue *queue, const batchlas_syevx_task *task) {
    const batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const int64_t batch = batchlas_planned_batch(gpu, task->a.batch);
    batchlas_blocks_work work = {
        .n = (int)task->a.cols,
        .blocks = blocks_for(queue, task, batch),
        .items_per_sm = (int)batchlas_min(batchlas_ceil_div(batch, gpu->card.multiprocessors), MOST_BLOCKS)};
    const int scalar = (int)batchlas_type_size(task->a.type);
    if (!task->tridiagonal && work.n - 1 > BATCHLAS_TILED_ORDER(scalar))
        plan_strips(gpu, scalar, &work);
    if (task->vectors) {
        plan_vectors(gpu, task, &work);
        plan_runs(gpu, task, &work);
    }
    batchlas_chunks chunks = batchlas_acquire(
        queue,
        (batchlas_need){.batch = task->a.batch, .per_item = lay_out(&work, task, NULL, 0), .arrays = ARRAYS});
    lay_out(&work, task, chunks.workspace, (size_t)chunks.capacity);
    while (batchlas_next_chunk(&chunks)) {
        work.count = chunks.count;
        const batchlas_syevx_task chunk = batchlas_syevx_chunk(task, chunks.first, chunks.count);
        chunks.status = run_stages(queue, &chunk, &work);
    }
    queue->last_route = "own_blocks";
    return chunks.status;
}
