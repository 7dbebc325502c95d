/* The pass that takes a whole product from the workspace into one triangle. */
#pragma once

#include "device/gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

/* to = op(from) + beta to on one triangle, outside which neither operand is touched. */
typedef struct batchlas_triangle_sum {
    batchlas_view from, to;
    batchlas_scalar beta;
    bool upper;
    bool transposed;
    bool hermitian; /* a transpose conjugates, and the diagonal's imaginary parts count as 0 */
} batchlas_triangle_sum;

batchlas_status batchlas_add_to_triangle(batchlas_queue *queue, const batchlas_triangle_sum *sum);

#ifdef __cplusplus
}
#endif
