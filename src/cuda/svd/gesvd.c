/* gesvd on the GPU: the choice of route, and the QR factorisations that come before the decomposition. */
#include "cuda/svd/gesvd_vendor.h"

#include "core/chunks.h"
#include "cuda/operations.h"
#include "cuda/qr/job.h"
#include "cuda/svd/jacobi_plan.h"

typedef struct request {
    const batchlas_gesvd_task *task;
    batchlas_svd_route route;
} request;

/* A wide item goes through its adjoint. */
static batchlas_svd_problem problem_of(const batchlas_gesvd_task *task, int64_t first, int64_t count) {
    const bool wide = task->a.rows < task->a.cols;
    batchlas_gesvd_task part = *task;
    part.a = batchlas_view_chunk(&task->a, first, count);
    part.s = batchlas_view_chunk(&task->s, first, count);
    if (task->vectors) {
        part.u = batchlas_view_chunk(&task->u, first, count);
        part.vh = batchlas_view_chunk(&task->vh, first, count);
    }
    part.report = batchlas_report_from(task->report, first);
    return (batchlas_svd_problem){part, {part.a, .adjoint = wide}, .swapped = wide};
}

static batchlas_status sweep(batchlas_queue *queue, const batchlas_svd_problem *p) {
    static batchlas_svd_kernel *const kernels[] = {BATCHLAS_EACH_TYPE(batchlas_svd_sweep)};
    const batchlas_view *x = &p->x.view;
    const batchlas_svd_plan plan = batchlas_svd_plan_for(batchlas_gpu_of(queue), p);
    const size_t parts = (size_t)(x->batch * plan.panels * plan.subgroups * plan.lanes),
                 part = batchlas_type_size(x->type) * (size_t)(plan.entries * (1 + p->task.vectors));
    batchlas_svd_kernel *const kernel = kernels[batchlas_type_index(x->type)];
    if (plan.panels == 2)
        return kernel(batchlas_gpu_of(queue), p, &plan, NULL, NULL);
    void *spilled = batchlas_reserve(queue, parts * part);
    const batchlas_view progress = batchlas_reserve_view(
        queue, BATCHLAS_I32, 1, sizeof(batchlas_svd_progress) / sizeof(int32_t), x->batch);
    const batchlas_status status =
        batchlas_cuda_fill(queue, &(batchlas_fill_task){.a = progress, .uniform = true});
    return status ? status : kernel(batchlas_gpu_of(queue), p, &plan, spilled, progress.data);
}

/* Factors a copy of x as Q R, and leaves R^H as the problem, for the leading corners of u and vh. Returns the
 * task that then multiplies them by Q. The first factorisation is given `magnitudes`, and scales the items. */
static batchlas_qr_task factor(batchlas_qr_job *job, batchlas_svd_problem *p, int32_t *magnitudes) {
    batchlas_queue *queue = &job->gpu->base;
    batchlas_gesvd_task *t = &p->task;
    const int64_t k = t->s.cols, count = t->s.batch, length = batchlas_max(p->x.view.rows, p->x.view.cols);
    batchlas_qr_task qr = {.c = p->swapped ? t->vh : t->u, .adjoint = p->swapped, .right = p->swapped};
    qr.a = batchlas_reserve_view(queue, t->a.type, length, k, count);
    qr.tau = batchlas_reserve_view(queue, t->a.type, 1, k, count);
    /* The decomposition gives the verdict on each item, so these are not read. */
    qr.report =
        (batchlas_report){.info = batchlas_reserve(queue, (size_t)count * sizeof(int32_t)), .stride = 1};
    BATCHLAS_STEP(job, batchlas_svd_pack(job->gpu, &p->x, &qr.a, magnitudes));
    BATCHLAS_STEP(job, batchlas_cuda_geqrf(queue, &(batchlas_geqrf_task){qr.a, qr.tau, .report = qr.report}));
    if (length > k)
        batchlas_qr_clear(job, qr.c, true);
    p->x = (batchlas_svd_source){batchlas_block_at(qr.a, 0, 0, k, k), .upper = true, .adjoint = true};
    p->swapped = !p->swapped;
    if (t->vectors) {
        t->u = batchlas_block_at(t->u, 0, 0, k, k);
        t->vh = batchlas_block_at(t->vh, 0, 0, k, k);
    }
    return qr;
}

static batchlas_status after_qr(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    const request *r = context;
    batchlas_svd_problem p = problem_of(r->task, first, count);
    batchlas_qr_job job = {.gpu = batchlas_gpu_of(queue)};
    batchlas_qr_task factors[BATCHLAS_SVD_MOST_FACTORISATIONS];
    int32_t *magnitudes = batchlas_reserve(queue, (size_t)count * sizeof(int32_t));
    for (int i = 0; i < r->route.factorisations; i++)
        factors[i] = factor(&job, &p, i ? NULL : magnitudes);
    p.magnitudes = magnitudes;
    BATCHLAS_STEP(&job, r->route.vendor ? batchlas_svd_by_vendor(queue, &p) : sweep(queue, &p));
    for (int i = r->route.factorisations - 1; p.task.vectors && i >= 0; i--)
        BATCHLAS_STEP(&job, batchlas_cuda_ormqr(queue, &factors[i]));
    return job.status;
}

batchlas_status batchlas_cuda_gesvd(batchlas_queue *queue, const batchlas_gesvd_task *task) {
    /* cuSOLVER's gesvd is reported to succeed with wrong results from about 19,000 on: CuPy's issue 7611. */
    enum { VENDOR_LARGEST = 18000 };
    const batchlas_svd_route route = batchlas_route_to_decompose(batchlas_gpu_of(queue), task);
    const int largest = route.vendor ? VENDOR_LARGEST : BATCHLAS_SVD_LARGEST;
    if (task->s.cols > largest)
        return batchlas_fail(BATCHLAS_UNSUPPORTED, "%s min(m, n) up to %d, not %" PRId64,
                             route.vendor ? "cuSOLVER serves" : "our own kernels serve", largest, task->s.cols);
    if (route.vendor && queue->backend->capturing(queue))
        return batchlas_fail(BATCHLAS_UNSUPPORTED,
                             "cuSOLVER's SVD cannot be captured in a graph; our own kernels can, for min(m, n) "
                             "up to %d",
                             BATCHLAS_SVD_LARGEST);
    if (!route.factorisations) {
        const batchlas_svd_problem whole = problem_of(task, 0, task->a.batch);
        return sweep(queue, &whole);
    }
    const batchlas_status status = batchlas_in_chunks(queue, task->a.batch, after_qr, &(request){task, route});
    queue->last_route = route.vendor ? "cusolver" : "own";
    return status;
}
