/* Our matrix products, for any size and layout: for items of one size, for mixed sizes, and with a triangle for
 * an operand. */
#pragma once

#include "cuda/tuning/tuning.h"
#include "device/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef batchlas_status batchlas_gemm_kernel(batchlas_gpu *, const batchlas_gemm_task *);

/* Only the second checks each item. */
batchlas_gemm_kernel BATCHLAS_EACH_TYPE(batchlas_gemm_uniform), BATCHLAS_EACH_TYPE(batchlas_gemm_mixed);

/* For a small c and a long inner dimension, and for interleaved items of up to 8 x 8. */
batchlas_gemm_kernel batchlas_gemm_long, batchlas_gemm_interleaved;

/* For a product of strided views that is not empty, has one alpha and one beta, and has at most this inner
 * dimension. */
enum { BATCHLAS_GEMM_SHALLOW_DEPTH = 8 };
batchlas_gemm_kernel batchlas_gemm_shallow;

/* For a broadcast a of real doubles, if it fits a block's shared memory and has at most so many columns, and a
 * b that is not transposed. */
enum { BATCHLAS_GEMM_SHARED_DEPTH = 128, BATCHLAS_GEMM_SHARED_COLUMNS = 1 << 30 /* of all the items of c */ };
batchlas_gemm_kernel batchlas_gemm_shared;

/* The inner dimension to which that kernel pads a. */
static inline int batchlas_gemm_shared_depth(int64_t k) {
    return k <= 24    ? 24
           : k <= 40  ? 40
           : k <= 64  ? 64
           : k <= 84  ? 84
           : k <= 104 ? 104
                      : BATCHLAS_GEMM_SHARED_DEPTH;
}

static inline int64_t batchlas_gemm_shared_bytes(const batchlas_gemm_task *t) {
    return batchlas_round_up(t->c.rows, 16) * batchlas_gemm_shared_depth(t->k) * (int64_t)sizeof(double);
}

typedef batchlas_status batchlas_gemm_sum_kernel(batchlas_gpu *, const batchlas_gemm_sum_task *);

batchlas_gemm_sum_kernel BATCHLAS_EACH_TYPE(batchlas_gemm_sums);

static inline bool batchlas_gemm_is_mixed(const batchlas_gemm_task *t) {
    return batchlas_view_is_mixed(&t->a) || batchlas_view_is_mixed(&t->b) || batchlas_view_is_mixed(&t->c);
}

static inline bool batchlas_gemm_is_indirect(const batchlas_gemm_task *t) {
    return batchlas_view_is_indirect(&t->a) || batchlas_view_is_indirect(&t->b) ||
           batchlas_view_is_indirect(&t->c);
}

/* The rules for a product's operands, with no `run` yet. */
batchlas_size_classes_task batchlas_product_classes(batchlas_gemm_task *task);

typedef batchlas_status batchlas_structured_kernel(batchlas_gpu *, const batchlas_structured_task *);

batchlas_structured_kernel BATCHLAS_EACH_TYPE(batchlas_gemm_structured);

/* syrk of real doubles, for items of one size up to this order, with a long inner dimension. */
enum { BATCHLAS_SYRK_LONG_ORDER = 48 };
batchlas_structured_kernel batchlas_syrk_long;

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
