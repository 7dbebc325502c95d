/* The CUDA back end's entries in batchlas_backend: batchlas_cuda_gemm and so on. Families call each other
 * through these. */
#pragma once

#include "device/gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BATCHLAS_CUDA_DECLARATION(name, task)                                                                  \
    batchlas_status batchlas_cuda_##name(batchlas_queue *, const task *);
BATCHLAS_OPERATIONS(BATCHLAS_CUDA_DECLARATION)

#ifdef __cplusplus
}
#endif
