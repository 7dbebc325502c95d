/* Our matrix-vector product, for any size and layout. */
#pragma once

#include "device/gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

batchlas_status batchlas_gemv_own(batchlas_gpu *gpu, const batchlas_gemv_task *task);

#ifdef __cplusplus
}
#endif
