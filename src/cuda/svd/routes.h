/* The routes of gesvd. */
#pragma once

#include "core/call.h"
#include "core/chunks.h"
#include "cuda/svd/kernels.h"

/* How many QR factorisations come before Jacobi. */
int batchlas_svd_factorisations(batchlas_queue *queue, const batchlas_gesvd_task *task);

/* So many, and then our Jacobi kernel; or with `vendor` one, and then cuSOLVER. */
batchlas_status batchlas_svd_by_jacobi(batchlas_queue *queue, const batchlas_gesvd_task *task, bool vendor);

/* The same, with the same `vendor`, for one chunk that needs a factorisation. */
void batchlas_svd_after_qr(batchlas_call *call, batchlas_svd_problem problem, bool vendor);

/* Item by item, for the thin form of long items of one size. */
batchlas_status batchlas_svd_by_tsqr(batchlas_queue *queue, const batchlas_gesvd_task *task);

/* Through the Gram matrix, for the thin form. Jacobi takes the items that this would serve badly. */
batchlas_status batchlas_svd_by_gram(batchlas_queue *queue, const batchlas_gesvd_task *task);

static inline int32_t *batchlas_svd_reserve_integers(batchlas_queue *queue, int64_t count) {
    return batchlas_reserve(queue, (size_t)count * sizeof(int32_t));
}

static inline bool batchlas_svd_is_wide(const batchlas_gesvd_task *task) { return task->a.rows < task->a.cols; }

/* The task for `count` items from `first` on. */
static inline batchlas_gesvd_task batchlas_gesvd_chunk(const batchlas_gesvd_task *task, int64_t first,
                                                       int64_t count) {
    batchlas_gesvd_task chunk = *task;
    batchlas_view *const views[] = {&chunk.a, &chunk.s, &chunk.u, &chunk.vh};
    for (int i = 0; i < (task->vectors ? 4 : 2); i++)
        *views[i] = batchlas_view_chunk(views[i], first, count);
    chunk.report = batchlas_report_from(task->report, first);
    return chunk;
}

/* A wide item goes through its adjoint. */
static inline batchlas_svd_problem batchlas_svd_problem_of(const batchlas_gesvd_task *task, int64_t first,
                                                           int64_t count) {
    const bool wide = batchlas_svd_is_wide(task);
    const batchlas_gesvd_task chunk = batchlas_gesvd_chunk(task, first, count);
    return (batchlas_svd_problem){chunk, {chunk.a, .adjoint = wide}, .swapped = wide};
}

/* The left and the right vectors of X, which is a, or if that is wide its adjoint. */
static inline batchlas_svd_source batchlas_svd_vectors(const batchlas_gesvd_task *task, bool left) {
    const bool in_u = left != batchlas_svd_is_wide(task);
    return (batchlas_svd_source){in_u ? task->u : task->vh, .adjoint = !in_u};
}

static inline batchlas_svd_source batchlas_adjoint_of(batchlas_svd_source x) {
    x.adjoint = !x.adjoint;
    return x;
}

/* The task of c = alpha a b. */
static inline batchlas_gemm_task batchlas_svd_product(double alpha, batchlas_svd_source a,
                                                      batchlas_svd_source b, batchlas_svd_source c) {
    const batchlas_svd_source first = c.adjoint ? batchlas_adjoint_of(b) : a,
                              second = c.adjoint ? batchlas_adjoint_of(a) : b;
    return (batchlas_gemm_task){.a = first.view,
                                .b = second.view,
                                .c = c.view,
                                .alpha = {alpha, 0},
                                .trans_a = first.adjoint ? BATCHLAS_CONJ_TRANS : BATCHLAS_NO_TRANS,
                                .trans_b = second.adjoint ? BATCHLAS_CONJ_TRANS : BATCHLAS_NO_TRANS,
                                .k = first.adjoint ? first.view.rows : first.view.cols};
}
