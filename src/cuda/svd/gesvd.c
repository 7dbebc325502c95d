/* gesvd on the GPU: the choice of route, and the QR factorisations that come before the decomposition. */
#include "core/call.h"
#include "core/chunks.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"
#include "cuda/svd/gesvd_vendor.h"
#include "cuda/svd/jacobi_plan.h"
#include "cuda/tuning/tuning.h"

enum { MOST_FACTORISATIONS = 2 };

typedef struct request {
    const batchlas_gesvd_task *task;
    int factorisations; /* QR of the item, and then of its triangle's adjoint */
    bool vendor;        /* cuSOLVER decomposes what is left, rather than our Jacobi kernel */
} request;

/* QR preconditioning, after Drmac and Veselic. It shortens the columns, and supplies the further vectors of the
 * full form. It also spares an ill-conditioned item most of its sweeps. Having no pivots, it must be done twice
 * if that is to hold for graded or dependent columns: at n = 128 these take over 50 sweeps after one
 * factorisation. */
static int factorisations_for(batchlas_queue *queue, const batchlas_gesvd_task *task) {
    const batchlas_tuning tuning = batchlas_tuning_of(queue, task->a.type);
    const int64_t k = task->s.cols, length = batchlas_max(task->a.rows, task->a.cols);

    for (size_t i = 0; !task->full && i < sizeof tuning.svd.direct / sizeof *tuning.svd.direct; i++)
        if (k <= tuning.svd.direct[i].cols_to && length <= tuning.svd.direct[i].rows_to)
            return 0;
    return k <= tuning.svd.one_qr_to ? 1 : MOST_FACTORISATIONS;
}

/* A wide item goes through its adjoint. */
static batchlas_svd_problem problem_of(const batchlas_gesvd_task *task, int64_t first, int64_t count) {
    const bool wide = task->a.rows < task->a.cols;
    batchlas_gesvd_task chunk = *task;
    chunk.a = batchlas_view_chunk(&task->a, first, count);
    chunk.s = batchlas_view_chunk(&task->s, first, count);
    if (task->vectors) {
        chunk.u = batchlas_view_chunk(&task->u, first, count);
        chunk.vh = batchlas_view_chunk(&task->vh, first, count);
    }
    chunk.report = batchlas_report_from(task->report, first);
    return (batchlas_svd_problem){chunk, {chunk.a, .adjoint = wide}, .swapped = wide};
}

static batchlas_status sweep(batchlas_queue *queue, const batchlas_svd_problem *p) {
    static batchlas_svd_kernel *const kernels[] = {BATCHLAS_EACH_TYPE(batchlas_svd_sweep)};
    const batchlas_view *x = &p->x.view;
    const batchlas_svd_plan plan = batchlas_svd_plan_for(batchlas_gpu_of(queue), p);
    const size_t lanes = (size_t)(x->batch * plan.panels * plan.subgroups * plan.lanes),
                 lane_bytes = batchlas_type_size(x->type) * (size_t)(plan.entries * (1 + p->task.vectors));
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
    qr.report =
        (batchlas_report){.info = batchlas_reserve(queue, (size_t)count * sizeof(int32_t)), .stride = 1};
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

static batchlas_status after_qr(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    const request *r = context;
    batchlas_svd_problem p = problem_of(r->task, first, count);
    batchlas_call call = {.queue = queue};
    batchlas_qr_task factors[MOST_FACTORISATIONS];
    int32_t *magnitudes = batchlas_reserve(queue, (size_t)count * sizeof(int32_t));
    for (int i = 0; i < r->factorisations; i++)
        factors[i] = factor(&call, &p, i ? NULL : magnitudes);
    p.magnitudes = magnitudes;
    BATCHLAS_STEP(&call, r->vendor ? batchlas_svd_by_vendor(queue, &p) : sweep(queue, &p));
    for (int i = r->factorisations - 1; p.task.vectors && i >= 0; i--)
        BATCHLAS_STEP(&call, batchlas_cuda_ormqr(queue, &factors[i]));
    return call.status;
}

batchlas_status batchlas_cuda_gesvd(batchlas_queue *queue, const batchlas_gesvd_task *task) {
    /* cuSOLVER's gesvd is reported to succeed with wrong results from about 19,000 on: CuPy's issue 7611. */
    enum { VENDOR_LARGEST = 18000 };
    static_assert(BATCHLAS_SVD_LARGEST == 512, "the message names the limit");
    const int64_t k = task->s.cols;
    const batchlas_choice choice = batchlas_choose_route(
        queue,
        (batchlas_routes){
            .own_obstacle = k > BATCHLAS_SVD_LARGEST ? "our own kernels serve min(m, n) up to 512" : NULL,
            .vendor_obstacle =
                batchlas_view_is_mixed(&task->a)
                    ? "cuSOLVER takes no mixed sizes, and our own kernels serve min(m, n) up to 512"
                : k > VENDOR_LARGEST ? "cuSOLVER serves min(m, n) up to 18000"
                                     : NULL});
    if (choice.status)
        return choice.status;
    const request r = {task, choice.vendor ? 1 : factorisations_for(queue, task), choice.vendor};
    if (r.vendor && queue->backend->capturing(queue))
        return batchlas_fail(BATCHLAS_UNSUPPORTED,
                             "cuSOLVER's SVD cannot be captured in a graph; our own kernels can, for min(m, n) "
                             "up to %d",
                             BATCHLAS_SVD_LARGEST);
    if (!r.factorisations) {
        const batchlas_svd_problem whole = problem_of(task, 0, task->a.batch);
        return sweep(queue, &whole);
    }
    const batchlas_status status = batchlas_in_chunks(queue, task->a.batch, after_qr, &r);
    queue->last_route = r.vendor ? "cusolver" : "own";
    return status;
}
