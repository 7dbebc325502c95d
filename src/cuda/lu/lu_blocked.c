#include "cuda/lu/lu_blocked.h"
#include "core/call.h"
#include "cuda/blas/blas.h"
#include "cuda/operations.h"

static int threads_for(const batchlas_tuning *tuning, const batchlas_view *a, int64_t batch) {
    /* A second warp is not worth its registers for a few rows, if other items could use them. */
    if (batchlas_max(a->rows, a->cols) <= tuning->lu.one_warp_to && batch >= tuning->lu.one_warp_items_from)
        return 32;
    const int64_t bytes = (int64_t)batchlas_item_bytes(a);
    const int threads = bytes <= tuning->lu.two_warps_bytes_to    ? 64
                        : bytes <= tuning->lu.four_warps_bytes_to ? 128
                                                                  : 256;
    return (int)batchlas_max(threads, batchlas_min(a->rows, 512));
}

batchlas_status batchlas_lu_factor_by_block(batchlas_queue *queue, const batchlas_lu_job *job) {
    static batchlas_lu_block_kernel *const kernels[2][4] = {
        {BATCHLAS_EACH_TYPE(batchlas_lu_factor)}, {BATCHLAS_EACH_TYPE(batchlas_lu_factor_left_looking)}};
    const batchlas_view *a = &job->task.a;
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const batchlas_tuning tuning = batchlas_tuning_of(queue, a->type);
    const int64_t batch = batchlas_planned_batch(gpu, a->batch);
    const bool left_looking = a->rows >= tuning.lu.left_looking_rows_from &&
                              a->cols <= tuning.lu.left_looking_cols_per_row * a->rows &&
                              batch > tuning.lu.left_looking_items_above;
    return kernels[left_looking][batchlas_type_index(a->type)](gpu, job, threads_for(&tuning, a, batch));
}

static batchlas_status divide(batchlas_queue *queue, batchlas_view a, bool upper, batchlas_trans trans,
                              batchlas_view b) {
    const batchlas_trsm_task task = {
        .a = a, .b = b, .alpha = {1, 0}, .trans = trans, .upper = upper, .unit = !upper, .quiet = true};
    return batchlas_cuda_trsm(queue, &task);
}

/* Brings columns `middle` to `end` - 1 up to date with the factored columns from `begin` to `middle` - 1. */
static void update(batchlas_call *call, const batchlas_view *a, const batchlas_view *pivots, int begin,
                   int middle, int end) {
    const int64_t done = middle - begin, below = a->rows - middle;
    const batchlas_view right = batchlas_block_at(*a, 0, middle, a->rows, end - middle);
    /* On mixed sizes, L ends with an item's last pivot on the right, and U below. */
    const batchlas_axis steps = batchlas_cols_of(pivots);
    const batchlas_view l = batchlas_leading_block(*a, batchlas_rows_of(a), steps),
                        u = batchlas_leading_block(*a, steps, batchlas_cols_of(a));
    const batchlas_gemm_task product = {.a = batchlas_block_at(l, middle, begin, below, done),
                                        .b = batchlas_block_at(u, begin, middle, done, right.cols),
                                        .c = batchlas_block_at(*a, middle, middle, below, right.cols),
                                        .alpha = {-1, 0},
                                        .beta = {1, 0},
                                        .trans_a = BATCHLAS_NO_TRANS,
                                        .trans_b = BATCHLAS_NO_TRANS,
                                        .k = done};
    BATCHLAS_STEP(call,
                  batchlas_lu_exchange(batchlas_gpu_of(call->queue), &right, pivots, begin, middle, false));
    BATCHLAS_STEP(call,
                  divide(call->queue,
                         batchlas_block_at(batchlas_leading_block(*a, steps, steps), begin, begin, done, done),
                         false, BATCHLAS_NO_TRANS, product.b));
    if (product.c.rows)
        BATCHLAS_STEP(call, batchlas_inner_gemm(call->queue, &product));
}

/* Halving the columns puts most of the work in a few large products. */
static void factor_columns(batchlas_call *call, const batchlas_lu_task *t, int begin, int end) {
    const batchlas_view *a = &t->a, *pivots = &t->pivots;
    const int width = batchlas_tuning_of(call->queue, a->type).lu.panel;
    if (end - begin <= width) {
        const batchlas_view panel = batchlas_block_at(*a, begin, begin, a->rows - begin, end - begin);
        const batchlas_lu_job job = {.task = {.a = panel,
                                              .pivots = batchlas_block_at(*pivots, 0, begin, 1, panel.cols),
                                              .no_pivoting = t->no_pivoting},
                                     .source = panel,
                                     .quiet = true,
                                     .first_row = begin};
        BATCHLAS_STEP(call, batchlas_lu_factor_by_block(call->queue, &job));
        return;
    }
    const int middle = begin + (int)batchlas_round_up((end - begin + 1) / 2, width);
    const batchlas_view left = batchlas_block_at(*a, 0, begin, a->rows, middle - begin);
    factor_columns(call, t, begin, middle);
    update(call, a, pivots, begin, middle, end);
    factor_columns(call, t, middle, end);
    BATCHLAS_STEP(call, batchlas_lu_exchange(batchlas_gpu_of(call->queue), &left, pivots, middle, end, false));
}

batchlas_status batchlas_lu_factor_by_gemm(batchlas_queue *queue, const batchlas_lu_task *t) {
    batchlas_call call = {.queue = queue};
    const batchlas_view *a = &t->a, *pivots = &t->pivots;
    const int steps = (int)pivots->cols;
    factor_columns(&call, t, 0, steps);
    if (a->cols > steps)
        update(&call, a, pivots, 0, steps, (int)a->cols);
    return call.status;
}

batchlas_status batchlas_lu_solve_by_trsm(batchlas_queue *queue, const batchlas_lu_task *t) {
    batchlas_call call = {.queue = queue};
    const bool transposed = t->trans != BATCHLAS_NO_TRANS;
    const int n = (int)t->a.rows;
    if (t->inverts)
        BATCHLAS_STEP(&call,
                      batchlas_cuda_fill(queue, &(batchlas_fill_task){.a = t->b, .diagonals[2] = {1, 0}}));
    if (!transposed)
        BATCHLAS_STEP(&call, batchlas_lu_exchange(batchlas_gpu_of(queue), &t->b, &t->pivots, 0, n, false));
    BATCHLAS_STEP(&call, divide(queue, t->a, transposed, t->trans, t->b));
    BATCHLAS_STEP(&call, divide(queue, t->a, !transposed, t->trans, t->b));
    if (transposed)
        BATCHLAS_STEP(&call, batchlas_lu_exchange(batchlas_gpu_of(queue), &t->b, &t->pivots, 0, n, true));
    return call.status;
}
