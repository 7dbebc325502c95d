/* gemv on the GPU: the choice of route. */
#include "cuda/blas/gemv.h"
#include "cuda/operations.h"
#include "cuda/blas/route.h"
#include "cuda/runtime/route.h"

batchlas_status batchlas_cuda_gemv(batchlas_queue *queue, const batchlas_gemv_task *task) {
    const bool forced = batchlas_vendor_is_forced(queue);
    if (batchlas_vendor_takes_gemv(task)) {
        if (forced || (queue->route == BATCHLAS_ROUTE_AUTO && batchlas_gemv_prefers_vendor(task)))
            return batchlas_gemv_by_vendor(queue, task, queue->route == BATCHLAS_ROUTE_VENDOR_POINTERS);
    } else if (forced && !batchlas_is_zero(task->alpha) && !batchlas_view_is_empty(&task->a)) {
        return batchlas_vendor_refusal();
    }
    return batchlas_gemv_own(batchlas_gpu_of(queue), task);
}
