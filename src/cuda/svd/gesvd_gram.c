/* The SVD from the eigenvectors V of the Gram matrix X^H X, where X is a, or if that is wide its adjoint. The
 * columns of B = X V are nearly orthogonal, and gram_correction.cuh then restores the accuracy that the Gram
 * matrix has lost. That checks each item, and leaves to Jacobi those that it cannot mend. The Gram matrix is
 * negated, so that syev's order is the SVD's. */
#include "core/chunks.h"
#include "cuda/blas/blas.h"
#include "cuda/operations.h"
#include "cuda/runtime/size_classes.h"
#include "cuda/svd/routes.h"
#include "cuda/tuning/tuning.h"

static batchlas_report report_to(const int32_t *infos) {
    return (batchlas_report){.info = (int32_t *)infos, .stride = 1};
}

static batchlas_status run_syev(batchlas_queue *queue, const void *task) {
    return batchlas_cuda_syev(queue, task);
}

static batchlas_status run_jacobi(batchlas_queue *queue, const void *task) {
    return batchlas_svd_by_jacobi(queue, task, false);
}

static void solve_the_rest(batchlas_call *call, batchlas_gesvd_task t, const int32_t *done) {
    const batchlas_size_classes_task rest = {run_jacobi, &t, &t.report,
                                             .operands = {{&t.a, BATCHLAS_DIM_M, BATCHLAS_DIM_N},
                                                          {&t.s, BATCHLAS_DIM_ONE, BATCHLAS_DIM_MIN},
                                                          {&t.u, BATCHLAS_DIM_M, BATCHLAS_DIM_MIN},
                                                          {&t.vh, BATCHLAS_DIM_MIN, BATCHLAS_DIM_N}}};
    BATCHLAS_STEP(call, batchlas_in_selection(call->queue, &rest, done));
}

/* Here syev is most of the cost, so a Cholesky factorisation first screens out the items that it would be
 * wasted on. */
static void on_chip(batchlas_call *call, batchlas_svd_gram *g, batchlas_syev_task syev) {
    batchlas_queue *queue = call->queue;
    g->refused = batchlas_svd_reserve_integers(queue, g->v.batch);
    batchlas_axis less_one = batchlas_cols_of(&g->v);
    less_one.length--;
    less_one.active.first++;
    const batchlas_view screen =
        batchlas_leading_block(batchlas_block_at(g->v, 1, 0, 0, 0), less_one, less_one);
    const batchlas_size_classes_task passed = {
        run_syev, &syev, &syev.report,
        .operands = {{&syev.a, BATCHLAS_DIM_M, BATCHLAS_DIM_M}, {&syev.w, BATCHLAS_DIM_ONE, BATCHLAS_DIM_M}}};
    BATCHLAS_STEP(call, batchlas_svd_form_gram(batchlas_gpu_of(queue), g));
    BATCHLAS_STEP(call,
                  batchlas_cuda_cholesky(
                      queue, &(batchlas_cholesky_task){
                                 screen, batchlas_leading_block(screen, less_one, batchlas_axis_of_length(0)),
                                 .factors = true, .report = report_to(g->refused)}));
    BATCHLAS_STEP(call, batchlas_in_selection(queue, &passed, g->refused));
    BATCHLAS_STEP(call, batchlas_svd_refine_on_chip(batchlas_gpu_of(queue), g));
    solve_the_rest(call, g->task, g->done);
}

static void multiply(batchlas_call *call, batchlas_svd_source a, batchlas_svd_source b, batchlas_svd_source c) {
    const batchlas_gemm_task task = batchlas_svd_product(1, a, b, c);
    BATCHLAS_STEP(call, batchlas_inner_gemm(call->queue, &task));
}

static batchlas_view reserve_as(batchlas_queue *queue, batchlas_type type, const batchlas_view *shape) {
    return batchlas_reserve_items(queue, type, batchlas_rows_of(shape), batchlas_cols_of(shape), shape->batch);
}

static batchlas_svd_source reserve_like(batchlas_queue *queue, batchlas_svd_source x) {
    x.view = reserve_as(queue, x.view.type, &x.view);
    return x;
}

static void solve_gram(batchlas_call *call, batchlas_svd_source x, const batchlas_syev_task *syev) {
    const batchlas_gemm_task product =
        batchlas_svd_product(-1, batchlas_adjoint_of(x), x, (batchlas_svd_source){.view = syev->a});
    BATCHLAS_STEP(call, batchlas_inner_gemm(call->queue, &product));
    BATCHLAS_STEP(call, batchlas_cuda_syev(call->queue, syev));
}

/* The same for a single-precision X, by way of a copy in double. */
static void solve_promoted_gram(batchlas_call *call, batchlas_svd_source x, const batchlas_syev_task *syev) {
    batchlas_queue *queue = call->queue;
    const batchlas_type type = batchlas_is_complex(x.view.type) ? BATCHLAS_C128 : BATCHLAS_F64;
    batchlas_syev_task promoted = *syev;
    promoted.a = reserve_as(queue, type, &syev->a);
    promoted.w = reserve_as(queue, BATCHLAS_F64, &syev->w);
    const batchlas_svd_source copy = {reserve_as(queue, type, &x.view), .adjoint = x.adjoint};
    BATCHLAS_STEP(call, batchlas_svd_pack(batchlas_gpu_of(queue), &(batchlas_svd_source){.view = x.view},
                                          &copy.view, batchlas_svd_reserve_integers(queue, x.view.batch)));
    solve_gram(call, copy, &promoted);
    BATCHLAS_STEP(call, batchlas_svd_pack(batchlas_gpu_of(queue), &(batchlas_svd_source){.view = promoted.a},
                                          &syev->a, NULL));
}

static void correct(batchlas_call *call, const batchlas_svd_gram *g, batchlas_svd_source b,
                    const batchlas_svd_correction *c) {
    const batchlas_gemm_task product =
        batchlas_svd_product(1, batchlas_adjoint_of(b), b, (batchlas_svd_source){.view = c->h});
    BATCHLAS_STEP(call, batchlas_inner_gemm_in_blocks(call->queue, &product, false));
    BATCHLAS_STEP(call, batchlas_svd_correct(batchlas_gpu_of(call->queue), g, c));
}

/* Here there are two corrections. Jacobi goes on from B, which spares it most of its sweeps unless the item is
 * nearly singular. Its right vectors take the place of the last correction of V. */
static void by_products(batchlas_call *call, const batchlas_svd_gram *g, batchlas_syev_task syev) {
    batchlas_queue *queue = call->queue;
    const batchlas_gesvd_task *t = &g->task;
    const bool wide = batchlas_svd_is_wide(t),
               promoted = batchlas_is_single(t->a.type) &&
                          t->s.cols > batchlas_tuning_of(queue, t->a.type).svd.single_gram_to;
    const batchlas_svd_source x = {t->a, .adjoint = wide}, first_v = {.view = g->v},
                              first_b = reserve_like(queue, x), v = reserve_like(queue, first_v),
                              b = reserve_like(queue, x);
    batchlas_svd_correction c = {.h = v.view, .left = reserve_like(queue, v)};
    c.right = reserve_like(queue, (batchlas_svd_source){g->v, .adjoint = !wide});
    (promoted ? solve_promoted_gram : solve_gram)(call, x, &syev);
    BATCHLAS_STEP(call, batchlas_svd_reset_failures(batchlas_gpu_of(queue), g));
    multiply(call, x, first_v, first_b);

    correct(call, g, first_b, &c);
    batchlas_gemm_task second_order = batchlas_svd_product(0.5, c.right, c.right, c.left);
    second_order.beta = batchlas_real(1);
    BATCHLAS_STEP(call, batchlas_inner_gemm(queue, &second_order));
    multiply(call, first_b, c.left, b);
    if (t->vectors)
        multiply(call, first_v, c.left, v);

    c.h = first_v.view;
    c.last = true;
    correct(call, g, b, &c);
    batchlas_gesvd_task rest = *t;
    rest.a = b.view;
    if (t->vectors) {
        *(wide ? &rest.u : &rest.vh) = c.right.view;
        multiply(call, b, c.left, batchlas_svd_vectors(t, true));
    }
    solve_the_rest(call, rest, g->done);
    if (t->vectors)
        multiply(call, v, c.right, batchlas_svd_vectors(t, false));
}

static batchlas_status run_chunk(batchlas_queue *queue, const void *task, int64_t first, int64_t count) {
    batchlas_svd_gram g = {.task = batchlas_gesvd_chunk(task, first, count)};
    const batchlas_view *a = &g.task.a;
    const batchlas_axis k = batchlas_cols_of(&g.task.s);
    g.task.full = false;
    g.v = batchlas_reserve_items(queue, a->type, k, k, count);
    g.infos = batchlas_svd_reserve_integers(queue, count);
    g.done = batchlas_svd_reserve_integers(queue, count);
    const batchlas_syev_task syev = {g.v, batchlas_reserve_rows(queue, g.task.s.type, k, count),
                                     .vectors = true, .upper = true, .report = report_to(g.infos)};
    const bool fits = batchlas_max(a->rows, a->cols) <= BATCHLAS_SVD_ON_CHIP_LARGEST &&
                      batchlas_svd_on_chip_bytes(a) <= batchlas_gpu_of(queue)->card.shared_per_block;
    batchlas_call call = {.queue = queue};
    if (fits)
        on_chip(&call, &g, syev);
    else
        by_products(&call, &g, syev);
    return call.status;
}

batchlas_status batchlas_svd_by_gram(batchlas_queue *queue, const batchlas_gesvd_task *task) {
    return batchlas_in_chunks(queue, task->a.batch, run_chunk, task);
}
