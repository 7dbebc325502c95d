/* The launcher of the LDL^T routines. */
#pragma once

#include "device/gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

batchlas_status batchlas_ldlt_kernel(batchlas_queue *queue, const batchlas_ldlt_task *task);

#ifdef __cplusplus
}
#endif
