/* The QR factorisations that come before Jacobi, or before cuSOLVER. */
#include "core/chunks.h"
#include "cuda/blas/blas.h"
#include "cuda/operations.h"
#include "cuda/svd/gesvd_vendor.h"
#include "cuda/svd/jacobi_plan.h"
#include "cuda/svd/routes.h"
#include "cuda/tuning/tuning.h"

enum { MOST_FACTORISATIONS = 2 };

typedef struct request {
    const batchlas_gesvd_task *task;
    bool vendor;
} request;

/* QR preconditioning, after Drmac and Veselic. It shortens the columns, and supplies the further vectors of the
 * full form. It also spares an ill-conditioned item most of its sweeps. Having no pivots, it must be done twice
 * if that is to hold for graded or dependent columns: at n = 128 these take over 50 sweeps after one
 * factorisation. */
int batchlas_svd_factorisations(batchlas_queue *queue, const batchlas_gesvd_task *task) {
    const batchlas_tuning tuning = batchlas_tuning_of(queue, task->a.type);
    const int64_t k = task->s.cols, length = batchlas_max(task->a.rows, task->a.cols);

    for (size_t i = 0; !task->full && i < sizeof tuning.svd.direct / sizeof *tuning.svd.direct; i++)
        if (k <= tuning.svd.direct[i].cols_to && length <= tuning.svd.direct[i].rows_to)
            return 0;
    return k <= tuning.svd.one_qr_to ? 1 : MOST_FACTORISATIONS;
}

static batchlas_status sweep(batchlas_queue *queue, const batchlas_svd_problem *p) {
    static batchlas_svd_kernel *const kernels[] = {BATCHLAS_EACH_TYPE(batchlas_svd_sweep)};
    const batchlas_view *x = &p->x.view;
    const batchlas_svd_plan plan = batchlas_svd_plan_for(batchlas_gpu_of(queue), p);
    const size_t lanes = (size_t)(x->batch * plan.panels * plan.subgroups * plan.lanes),
                 lane_bytes = batchlas_type_size(x->type) * (size_t)plan.entries;
    batchlas_svd_kernel *const kernel = kernels[batchlas_type_index(x->type)];
    if (plan.panels == 2)
        return kernel(batchlas_gpu_of(queue), p, &plan, NULL, NULL);
    void *spilled = batchlas_reserve(queue, lanes * lane_bytes);
    const batchlas_view progress = batchlas_reserve_view(
        queue, BATCHLAS_I32, 1, sizeof(batchlas_svd_progress) / sizeof(int32_t), x->batch);
    const batchlas_status status =
        batchlas_cuda_fill(queue, &(batchlas_fill_task){.a = progress, .uniform = true});
    return status ? status : kernel(batchlas_gpu_of(queue), p, &plan, spilled, progress.data);
}

/* Factors a copy of x as Q R, and leaves R^H as the problem, for the leading corners of u and vh. Returns the
 * task that then multiplies them by Q. The first factorisation is given `magnitudes`, and scales the items. */
static batchlas_qr_task factor(batchlas_call *call, batchlas_svd_problem *p, int32_t *magnitudes) {
    batchlas_queue *queue = call->queue;
    batchlas_gesvd_task *t = &p->task;
    const int64_t count = t->s.batch;
    const batchlas_view *x = &p->x.view;
    const batchlas_axis k = batchlas_cols_of(&t->s),
                        length = x->rows < x->cols ? batchlas_cols_of(x) : batchlas_rows_of(x);
    batchlas_qr_task qr = {.c = p->swapped ? t->vh : t->u, .adjoint = p->swapped, .right = p->swapped};
    qr.a = batchlas_reserve_items(queue, t->a.type, length, k, count);
    qr.tau = batchlas_reserve_rows(queue, t->a.type, k, count);
    /* The decomposition reports each item, so these are not read. */
    qr.report = (batchlas_report){.info = batchlas_svd_reserve_integers(queue, count), .stride = 1};
    BATCHLAS_STEP(call, batchlas_svd_pack(batchlas_gpu_of(queue), &p->x, &qr.a, magnitudes));
    BATCHLAS_STEP(call, batchlas_cuda_geqrf(queue, &(batchlas_geqrf_task){qr.a, qr.tau, .report = qr.report}));
    if ((length.length > k.length || length.active.sizes != k.active.sizes) && t->vectors)
        BATCHLAS_STEP(call,
                      batchlas_cuda_fill(queue, &(batchlas_fill_task){.a = qr.c, .diagonals[2] = {1, 0}}));
    p->x = (batchlas_svd_source){batchlas_leading_block(qr.a, k, k), .upper = true, .adjoint = true};
    p->swapped = !p->swapped;
    if (t->vectors) {
        t->u = batchlas_leading_block(t->u, k, k);
        t->vh = batchlas_leading_block(t->vh, k, k);
    }
    return qr;
}

/* For the first triangle R = U S V^H, of which Jacobi has found U. R^H U is V S but for errors of eps |R|, so
 * with S descending its QR factorisation gives V, at any rank. This replaces the second factorisation, and
 * leaves in V's place the signs that its Q is to multiply. */
static void factor_for_right_vectors(batchlas_call *call, const batchlas_svd_problem *p,
                                     const batchlas_qr_task factors[2]) {
    batchlas_queue *queue = call->queue;
    const batchlas_qr_task *qr = &factors[1];
    const batchlas_axis k = batchlas_cols_of(&qr->a);
    const batchlas_svd_source r = {batchlas_leading_block(factors[0].a, k, k), .upper = true, .adjoint = true},
                              copy = {.view = batchlas_reserve_items(queue, qr->a.type, k, k, qr->a.batch)};
    const batchlas_gemm_task product = batchlas_svd_product(1, copy, batchlas_svd_vectors(&p->task, true),
                                                            (batchlas_svd_source){.view = qr->a});
    BATCHLAS_STEP(call, batchlas_svd_pack(batchlas_gpu_of(queue), &r, &copy.view, NULL));
    BATCHLAS_STEP(call, batchlas_inner_gemm(queue, &product));
    BATCHLAS_STEP(call,
                  batchlas_cuda_geqrf(queue, &(batchlas_geqrf_task){qr->a, qr->tau, .report = qr->report}));
    BATCHLAS_STEP(call, batchlas_svd_pack(batchlas_gpu_of(queue), &(batchlas_svd_source){qr->a, .signs = true},
                                          &qr->c, NULL));
}

void batchlas_svd_after_qr(batchlas_call *call, batchlas_svd_problem p, bool vendor) {
    batchlas_queue *queue = call->queue;
    const int factorisations = vendor ? 1 : batchlas_svd_factorisations(queue, &p.task);
    batchlas_qr_task factors[MOST_FACTORISATIONS];
    int32_t *magnitudes = p.magnitudes ? NULL : batchlas_svd_reserve_integers(queue, p.task.s.batch);
    for (int i = 0; i < factorisations; i++)
        factors[i] = factor(call, &p, i ? NULL : magnitudes);
    p.magnitudes = p.magnitudes ? p.magnitudes : magnitudes;
    p.triangle_of_two_qrs = factorisations == 2;
    BATCHLAS_STEP(call, vendor ? batchlas_svd_by_vendor(queue, &p) : sweep(queue, &p));
    if (p.task.vectors && factorisations == 2)
        factor_for_right_vectors(call, &p, factors);
    for (int i = factorisations - 1; p.task.vectors && i >= 0; i--)
        BATCHLAS_STEP(call, batchlas_cuda_ormqr(queue, &factors[i]));
}

static batchlas_status run_chunk(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    const request *r = context;
    batchlas_call call = {.queue = queue};
    batchlas_svd_after_qr(&call, batchlas_svd_problem_of(r->task, first, count), r->vendor);
    return call.status;
}

batchlas_status batchlas_svd_by_jacobi(batchlas_queue *queue, const batchlas_gesvd_task *task, bool vendor) {
    if (vendor || batchlas_svd_factorisations(queue, task))
        return batchlas_in_chunks(queue, task->a.batch, run_chunk, &(request){task, vendor});
    const batchlas_svd_problem whole = batchlas_svd_problem_of(task, 0, task->a.batch);
    return sweep(queue, &whole);
}
