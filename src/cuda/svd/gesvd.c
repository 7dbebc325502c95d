/* gesvd on the GPU: the choice of route. */
#include "cuda/eigen/eigen.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"
#include "cuda/svd/routes.h"
#include "cuda/tuning/tuning.h"

/* A card with little shared memory may have no kernel for the Gram matrix's eigenvectors. */
static bool gram_fits(batchlas_queue *queue, const batchlas_gesvd_task *task) {
    const batchlas_type promoted = batchlas_is_complex(task->a.type) ? BATCHLAS_C128 : BATCHLAS_F64;
    return batchlas_own_syev_serves(batchlas_gpu_of(queue), promoted, task->s.cols);
}

static bool gram_is_faster(batchlas_queue *queue, const batchlas_gesvd_task *task) {
    const batchlas_tuning tuning = batchlas_tuning_of(queue, task->a.type);
    const batchlas_view *a = &task->a;
    const int64_t batch = batchlas_planned_batch(batchlas_gpu_of(queue), a->batch);
    const bool thin = !task->full || (a->rows == a->cols && !batchlas_view_is_mixed(a));
    const bool few_and_long =
        batchlas_max(a->rows, a->cols) > tuning.svd.long_rows_above && batch < tuning.svd.long_items_below;
    const int64_t k = task->s.cols;
    const bool pays =
        batchlas_svd_factorisations(queue, task)
            ? k >= tuning.svd.gram_from
            : k >= tuning.svd.direct_gram_from && batch * a->rows * a->cols >= tuning.svd.gram_entries_from;
    const bool resolves =
        !batchlas_is_single(a->type) || k <= tuning.svd.single_gram_to || tuning.doubles_are_fast;
    return thin && pays && resolves && !few_and_long && gram_fits(queue, task);
}

static bool tsqr_is_faster(batchlas_queue *queue, const batchlas_gesvd_task *task) {
    const struct batchlas_svd_tuning tuning = batchlas_tuning_of(queue, task->a.type).svd;
    const batchlas_view *a = &task->a;
    return !task->full && !queue->in_size_class && task->s.cols <= tuning.tsqr_cols_to &&
           batchlas_max(a->rows, a->cols) / tuning.tsqr_rows_per_item >=
               batchlas_planned_batch(batchlas_gpu_of(queue), a->batch);
}

batchlas_status batchlas_cuda_gesvd(batchlas_queue *queue, const batchlas_gesvd_task *task) {
    /* cuSOLVER's gesvd is reported to succeed with wrong results from about 19,000 on: CuPy's issue 7611. */
    enum { VENDOR_LARGEST = 18000 };
    static_assert(BATCHLAS_SVD_LARGEST == 1024, "the message names the limit");
    const int64_t k = task->s.cols;
    const batchlas_choice choice = batchlas_choose_route(
        queue,
        (batchlas_routes){
            .own_obstacle = k > BATCHLAS_SVD_LARGEST ? "our own kernels serve min(m, n) up to 1024" : NULL,
            .vendor_obstacle =
                batchlas_view_is_mixed(&task->a)
                    ? "cuSOLVER takes no mixed sizes, and our own kernels serve min(m, n) up to 1024"
                : k > VENDOR_LARGEST ? "cuSOLVER serves min(m, n) up to 18000"
                                     : NULL});
    if (choice.status)
        return choice.status;
    if (choice.vendor && queue->backend->capturing(queue))
        return batchlas_fail(BATCHLAS_UNSUPPORTED,
                             "cuSOLVER's SVD cannot be captured in a graph; our own kernels can, for min(m, n) "
                             "up to %d",
                             BATCHLAS_SVD_LARGEST);
    const batchlas_status status = choice.vendor                 ? batchlas_svd_by_jacobi(queue, task, true)
                                   : gram_is_faster(queue, task) ? batchlas_svd_by_gram(queue, task)
                                   : tsqr_is_faster(queue, task) ? batchlas_svd_by_tsqr(queue, task)
                                                                 : batchlas_svd_by_jacobi(queue, task, false);
    queue->last_route = choice.vendor ? "cusolver" : "own";
    return status;
}
