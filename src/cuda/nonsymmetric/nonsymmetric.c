/* geev, gees and expm on the GPU: the choice of route, and geev through cuSOLVER. */
#include "core/chunks.h"
#include "cuda/nonsymmetric/expm_by_products.h"
#include "cuda/nonsymmetric/kernels.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"
#include "cuda/tuning/tuning.h"
#include "cuda/vendor/geev.h"

/* What the host must know of an item. It lies on the device, and is fetched between the steps. */
typedef struct progress {
    batchlas_scaling scaling;
    int32_t info;
    float sizes[2]; /* see batchlas_geev_measure */
} progress;

typedef struct vendor_job {
    batchlas_queue *queue;
    batchlas_status status;
    batchlas_prescale_task prescaling; /* into the copy that cuSOLVER overwrites */
    batchlas_geev_results results;
    progress *on_device, seen;
} vendor_job;

static void fetch_progress(vendor_job *j) {
    BATCHLAS_STEP(j, j->queue->backend->transfer(j->queue, &j->seen, j->on_device, sizeof j->seen));
}

/* cuSOLVER waits anyway, so the host asks first whether the item is finite. */
static void solve_by_vendor(vendor_job *j, void *work) {
    j->results.scaling = j->prescaling.scalings = &j->on_device->scaling;
    j->results.info = &j->on_device->info;
    BATCHLAS_STEP(j, j->queue->backend->transfer(j->queue, j->on_device, &j->seen, sizeof j->seen));
    BATCHLAS_STEP(j, batchlas_cuda_prescale(j->queue, &j->prescaling));
    fetch_progress(j);
    if (!j->seen.scaling.info)
        BATCHLAS_STEP(j, batchlas_cusolver_geev(j->queue, &j->prescaling.to, &j->results.w, &j->results.right,
                                                j->results.info, work));
    fetch_progress(j);
}

/* cuSOLVER always balances. */
static bool has_spoilt_vectors(vendor_job *j) {
    const batchlas_view *a = &j->prescaling.to;
    if (j->seen.scaling.info || j->seen.info)
        return false;
    BATCHLAS_STEP(j, batchlas_cuda_prescale(j->queue, &j->prescaling));
    BATCHLAS_STEP(j, batchlas_geev_measure(j->queue, a, &j->results, j->on_device->sizes));
    fetch_progress(j);
    return !(j->seen.sizes[1] <=
             BATCHLAS_BALANCED_RESIDUAL * (double)a->rows * batchlas_epsilon(a->type) * j->seen.sizes[0]);
}

static batchlas_status item_by_vendor(batchlas_queue *queue, const void *context, int64_t first,
                                      int64_t count) {
    const batchlas_geev_task *t = context;
    const int64_t n = t->a.rows;
    const bool checks =
        t->balance == BATCHLAS_BALANCE_CHECKED && t->right.cols && !batchlas_lockstep_obstacle(&t->a);
    vendor_job j = {queue,
                    .prescaling = {.from = t->a, .to = batchlas_reserve_view(queue, t->a.type, n, n, 1)}};
    j.results.w = batchlas_reserve_view(queue, t->w.type, 1, n, 1);
    j.results.right = batchlas_reserve_view(queue, t->a.type, n, t->right.cols, 1);
    j.on_device = batchlas_reserve(queue, sizeof j.seen);
    size_t bytes = 0;
    j.status = batchlas_cusolver_geev_bytes(queue, &j.prescaling.to, &j.results.w, &j.results.right, &bytes);
    void *work = batchlas_reserve(queue, bytes + 1);
    if (!queue->sizing)
        solve_by_vendor(&j, work);
    batchlas_geev_task unbalanced = *t;
    unbalanced.balance = BATCHLAS_BALANCE_NEVER;
    const bool again = checks && (queue->sizing || has_spoilt_vectors(&j));
    return j.status ? j.status
           : again  ? batchlas_schur_kernel(queue, &unbalanced, NULL)
                    : batchlas_geev_unpack(queue, t, &j.results);
}

static batchlas_status geev_by_vendor(batchlas_queue *queue, const batchlas_geev_task *t) {
    batchlas_status status = BATCHLAS_OK;
    for (int64_t item = 0; !status && item < (queue->sizing ? 1 : t->a.batch); item++) {
        const batchlas_geev_task one = {batchlas_view_chunk(&t->a, item, 1),
                                        batchlas_view_chunk(&t->w, item, 1),
                                        batchlas_view_chunk(&t->right, item, 1), .balance = t->balance,
                                        .report = batchlas_report_from(t->report, item)};
        status = batchlas_in_chunks(queue, 1, item_by_vendor, &one);
    }
    queue->last_route = "cusolver";
    return status;
}

static const char *vendor_obstacle(batchlas_queue *queue, const batchlas_geev_task *t) {
    if (!batchlas_cusolver_has_geev())
        return "cuSOLVER's geev needs CUDA 12.6.2, and our own kernels serve n up to 2048";
    if (t->left.type || t->balance == BATCHLAS_BALANCE_NEVER || batchlas_view_is_mixed(&t->a) || !t->a.rows)
        return "cuSOLVER's geev always balances, and takes neither left vectors nor empty or mixed sizes; our "
               "own kernels serve n up to 2048";
    return queue->backend->capturing(queue)
               ? "cuSOLVER's geev cannot be captured in a graph; our own kernels can, for n up to 2048"
               : NULL;
}

batchlas_status batchlas_cuda_geev(batchlas_queue *queue, const batchlas_geev_task *t) {
    const struct batchlas_lockstep_tuning tuning = batchlas_tuning_of(queue, t->a.type).lockstep;
    const batchlas_choice choice = batchlas_choose_route(
        queue, (batchlas_routes){batchlas_lockstep_obstacle(&t->a), vendor_obstacle(queue, t),
                                 t->a.rows > tuning.geev_vendor_above &&
                                     t->a.batch * tuning.geev_vendor_rows_per_item <=
                                         t->a.rows - tuning.geev_vendor_above});
    return choice.status   ? choice.status
           : choice.vendor ? geev_by_vendor(queue, t)
                           : batchlas_schur_kernel(queue, t, NULL);
}

batchlas_status batchlas_cuda_gees(batchlas_queue *queue, const batchlas_gees_task *t) {
    const batchlas_status status = batchlas_choose_lockstep(queue, &t->a);
    return status ? status : batchlas_schur_kernel(queue, NULL, t);
}

batchlas_status batchlas_cuda_expm(batchlas_queue *queue, const batchlas_expm_task *t) {
    const batchlas_status status = batchlas_choose_lockstep(queue, &t->a);
    const bool by_products = !queue->in_size_class && !t->phi1.type &&
                             t->a.rows >= batchlas_tuning_of(queue, t->a.type).lockstep.expm_by_products_from;
    return status ? status : (by_products ? batchlas_expm_by_products : batchlas_expm_kernel)(queue, t);
}
