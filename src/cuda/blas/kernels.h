/* Our matrix products, for any size and layout: for items of one size, for mixed sizes, and with a triangle for
 * an operand. */
#pragma once

#include "cuda/tuning/tuning.h"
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

batchlas_status batchlas_gemv_own(batchlas_gpu *gpu, const batchlas_gemv_task *task);

/* to = op(from) + beta to on one triangle, outside which neither operand is touched. */
typedef struct batchlas_triangle_sum {
    batchlas_view from, to;
    batchlas_scalar beta;
    bool upper;
    bool transposed;
    bool hermitian; /* a transpose conjugates, and the diagonal's imaginary parts count as 0 */
} batchlas_triangle_sum;

batchlas_status batchlas_add_to_triangle(batchlas_queue *queue, const batchlas_triangle_sum *sum);

/* The most rows or columns of c that one block of gemm_block.cuh takes. */
static inline int batchlas_gemm_tile(batchlas_type type) { return type == BATCHLAS_C128 ? 32 : 64; }

#ifdef __cplusplus
}
#endif
