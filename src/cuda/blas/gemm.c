/* gemm on the GPU: the choice of route. */
#include "cuda/blas/kernels.h"
#include "cuda/operations.h"
#include "cuda/blas/route.h"
#include "cuda/runtime/route.h"

batchlas_status batchlas_cuda_gemm(batchlas_queue *queue, const batchlas_gemm_task *task) {
    static batchlas_gemm_kernel *const own[2][4] = {{BATCHLAS_EACH_TYPE(batchlas_gemm_uniform)},
                                                    {BATCHLAS_EACH_TYPE(batchlas_gemm_mixed)}};
    const bool forced = batchlas_vendor_is_forced(queue);
    if (batchlas_vendor_takes_gemm(task)) {
        if (forced || (queue->route == BATCHLAS_ROUTE_AUTO && batchlas_gemm_prefers_vendor(task)))
            return batchlas_gemm_by_vendor(queue, task, queue->route == BATCHLAS_ROUTE_VENDOR_POINTERS);
    } else if (forced && task->k && !batchlas_is_zero(task->alpha) && !batchlas_view_is_empty(&task->c)) {
        return batchlas_vendor_refusal();
    }
    const bool mixed = batchlas_view_is_mixed(&task->a) || batchlas_view_is_mixed(&task->b) ||
                       batchlas_view_is_mixed(&task->c);
    return own[mixed][batchlas_type_index(task->c.type)](batchlas_gpu_of(queue), task);
}
