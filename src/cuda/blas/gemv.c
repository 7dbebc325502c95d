/* gemv on the GPU: the choice of route. */
#include "cuda/blas/gemm_vendor.h"
#include "cuda/blas/kernels.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"

static bool vendor_is_faster(batchlas_queue *queue, const batchlas_gemv_task *task) {
    const batchlas_view *a = &task->a;
    const batchlas_tuning tuning = batchlas_tuning_of(queue, a->type);
    const bool large = task->trans == BATCHLAS_NO_TRANS && a->cols >= tuning.gemv.vendor_cols_from &&
                       a->rows >= tuning.gemv.vendor_rows_from;
    return large ||
           (task->x.cols >= tuning.gemv.long_sum_from && task->y.cols * a->batch < tuning.gemv.few_sums_below);
}

batchlas_status batchlas_cuda_gemv(batchlas_queue *queue, const batchlas_gemv_task *task) {
    if (!batchlas_is_zero(task->alpha) && !batchlas_view_is_empty(&task->a)) {
        const batchlas_choice choice = batchlas_choose_route(
            queue, (batchlas_routes){.vendor_obstacle = batchlas_dense_obstacle(&task->a, &task->x, &task->y),
                                     .vendor_is_faster = vendor_is_faster(queue, task)});
        if (choice.status || choice.vendor)
            return choice.status ? choice.status : batchlas_gemv_by_vendor(queue, task, choice.pointers);
    }
    return batchlas_gemv_own(batchlas_gpu_of(queue), task);
}
