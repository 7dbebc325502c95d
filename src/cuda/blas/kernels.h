/* Our matrix products, for any size and layout: for items of one size, for mixed sizes, and with a triangle for
 * an operand. */
#pragma once

#include "device/gpu.h"
#include "device/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef batchlas_status batchlas_gemm_kernel(batchlas_gpu *, const batchlas_gemm_task *);

batchlas_gemm_kernel BATCHLAS_EACH_TYPE(batchlas_gemm_uniform), BATCHLAS_EACH_TYPE(batchlas_gemm_mixed);

typedef batchlas_status batchlas_structured_kernel(batchlas_gpu *, const batchlas_structured_task *);

batchlas_structured_kernel BATCHLAS_EACH_TYPE(batchlas_gemm_structured);

/* Writes the whole matrix that the task's square factor stands for. A `whole` with a stride of 0 gets one item.
 */
typedef batchlas_status batchlas_expand_kernel(batchlas_gpu *, const batchlas_structured_task *,
                                               const batchlas_view *whole);

batchlas_expand_kernel BATCHLAS_EACH_TYPE(batchlas_expand_factor);

/* The most rows or columns of c that one block of gemm/block.cuh takes. */
static inline int batchlas_gemm_tile(batchlas_type type) { return type == BATCHLAS_C128 ? 32 : 64; }

#ifdef __cplusplus
}
#endif
