/* LDL^T on the GPU. The vendor has no batched routine, so there is one route. */
#include "cuda/ldlt/kernels.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"

batchlas_status batchlas_cuda_ldlt(batchlas_queue *queue, const batchlas_ldlt_task *task) {
    const batchlas_status status = batchlas_choose_lockstep(queue, &task->a);
    return status ? status : batchlas_ldlt_kernel(queue, task);
}
