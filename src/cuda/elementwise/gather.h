/* The CUDA back end's copy between any strides. */
#pragma once

#include "core/tasks/gather.h"

#ifdef __cplusplus
extern "C" {
#endif

batchlas_status batchlas_cuda_gather(batchlas_queue *, const batchlas_gather_task *);

#ifdef __cplusplus
}
#endif
