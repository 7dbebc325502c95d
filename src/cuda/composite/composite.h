/* The CUDA back end's entries for the steps in core/tasks/composite.h. */
#pragma once

#include "core/tasks/composite.h"
#include "device/gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

batchlas_status batchlas_cuda_weigh(batchlas_queue *queue, const batchlas_weigh_task *task);
batchlas_status batchlas_cuda_conclude(batchlas_queue *queue, const batchlas_conclude_task *task);

#ifdef __cplusplus
}
#endif
