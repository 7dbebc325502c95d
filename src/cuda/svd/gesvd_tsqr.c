/* gesvd of a few very long items, after the tall-skinny QR of Demmel, Grigori, Hoemmen and Langou. An item is
 * cut into slabs of rows, which make a batch that fills the card. Their triangles, stacked, have the item's
 * singular values and right vectors, and the slabs' reflectors turn the stack's left vectors into the item's.
 */
#include "cuda/operations.h"
#include "cuda/svd/routes.h"
#include "cuda/tuning/tuning.h"

/* One item as a batch of slabs of so many rows, or for an `adjoint` of columns. */
static batchlas_svd_source in_slabs(batchlas_svd_source x, int64_t height) {
    int64_t *const length = x.adjoint ? &x.view.cols : &x.view.rows;
    x.view.batch = *length / height;
    x.view.stride = height * (x.adjoint ? x.view.ld : 1);
    *length = height;
    return x;
}

/* The last slab is padded with zeros, which its reflectors leave alone if it has a row for each column.
 * Multiples of 4 keep the slabs aligned. */
static int64_t height_for(int64_t length, int64_t cols, int64_t most) {
    int64_t height = most;
    while (length % height && length % height < cols)
        height -= 4;
    return height;
}

static void clear(batchlas_call *call, batchlas_view x) {
    BATCHLAS_STEP(call, batchlas_cuda_fill(call->queue, &(batchlas_fill_task){.a = x, .uniform = true}));
}

static void copy(batchlas_call *call, batchlas_svd_source from, batchlas_view to, int32_t *magnitudes) {
    BATCHLAS_STEP(call, batchlas_svd_pack(batchlas_gpu_of(call->queue), &from, &to, magnitudes));
}

static void solve(batchlas_call *call, batchlas_svd_problem p) {
    batchlas_queue *queue = call->queue;
    const batchlas_type type = p.x.view.type;
    const struct batchlas_svd_tuning tuning = batchlas_tuning_of(queue, type).svd;
    const int64_t length = batchlas_max(p.x.view.rows, p.x.view.cols), k = p.task.s.cols;
    if (length <= tuning.long_rows_above) {
        batchlas_svd_after_qr(call, p, false);
        return;
    }
    const int64_t height = height_for(length, k, tuning.tsqr_rows), slabs = batchlas_ceil_div(length, height);
    const batchlas_slice rows = batchlas_range(0, length), top = batchlas_range(0, k);
    const batchlas_svd_source padded = {.view = batchlas_reserve_view(queue, type, slabs * height, k, 1)},
                              stack = {.view = batchlas_reserve_view(queue, type, slabs * k, k, 1)};
    batchlas_qr_task qr = {.a = in_slabs(padded, height).view,
                           .tau = batchlas_reserve_rows(queue, type, batchlas_axis_of_length(k), slabs),
                           .report = {.info = batchlas_svd_reserve_integers(queue, slabs), .stride = 1}};
    int32_t *magnitudes = p.magnitudes ? NULL : batchlas_svd_reserve_integers(queue, 1);
    copy(call, p.x, batchlas_view_block(padded.view, rows, top), magnitudes);
    if (length % height)
        clear(call, batchlas_view_block(padded.view, batchlas_from(length), top));
    BATCHLAS_STEP(call, batchlas_cuda_geqrf(queue, &(batchlas_geqrf_task){qr.a, qr.tau, .report = qr.report}));
    copy(call, (batchlas_svd_source){batchlas_view_block(qr.a, top, top), .upper = true},
         in_slabs(stack, k).view, NULL);
    p.x = stack;
    p.magnitudes = p.magnitudes ? p.magnitudes : magnitudes;
    if (!p.task.vectors) {
        solve(call, p);
        return;
    }

    batchlas_view *const vectors = p.swapped ? &p.task.vh : &p.task.u;
    const batchlas_view wanted = *vectors, product = batchlas_reserve_view(queue, type, slabs * height, k, 1);
    *vectors = batchlas_reserve_view(queue, type, p.swapped ? k : slabs * k, p.swapped ? slabs * k : k, 1);
    solve(call, p);
    qr.c = in_slabs((batchlas_svd_source){.view = product}, height).view;
    clear(call, product);
    copy(call, in_slabs((batchlas_svd_source){*vectors, .adjoint = p.swapped}, k),
         batchlas_view_block(qr.c, top, top), NULL);
    BATCHLAS_STEP(call, batchlas_cuda_ormqr(queue, &qr));
    copy(call, (batchlas_svd_source){batchlas_view_block(product, rows, top), .adjoint = p.swapped}, wanted,
         NULL);
}

static batchlas_status solve_item(batchlas_queue *queue, const void *task, int64_t first, int64_t count) {
    batchlas_call call = {.queue = queue};
    solve(&call, batchlas_svd_problem_of(task, first, count));
    return call.status;
}

batchlas_status batchlas_svd_by_tsqr(batchlas_queue *queue, const batchlas_gesvd_task *task) {
    batchlas_status status = BATCHLAS_OK;
    for (int64_t item = 0; !status && item < task->a.batch; item++) {
        const batchlas_gesvd_task one = batchlas_gesvd_chunk(task, item, 1);
        status = batchlas_in_chunks(queue, 1, solve_item, &one);
    }
    return status;
}
