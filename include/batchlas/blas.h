/* Dense products. */
#ifndef BATCHLAS_BLAS_H
#define BATCHLAS_BLAS_H

#include <batchlas/queue.h>
#include <batchlas/view.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchlas_gemm_options {
    batchlas_trans trans_a, trans_b;
    batchlas_order order;      /* BATCHLAS_ROW_MAJOR: all three views are as from batchlas_view_as_row_major */
    batchlas_vector_view info; /* optional: one I32 per item */
    /* Optional strided vectors of size 1 and of c's type. Item b takes alpha * alphas[b], and beta * betas[b].
     */
    batchlas_vector_view alphas, betas;
} batchlas_gemm_options;

/* c = alpha op(a) op(b) + beta c, where op(a) is m x k, op(b) is k x n and c is m x n.
 *
 * All three have the same type and batch; batchlas_view_broadcast repeats an input. c must not overlap a or b.
 * With beta = 0, c is not read; with alpha = 0, a and b are not. On mixed sizes an item with m or n = 0 is
 * skipped, one with k = 0 is scaled by beta, and one whose shapes disagree is flagged and left as it was. */
batchlas_status batchlas_gemm(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a, batchlas_view b,
                              batchlas_scalar beta, batchlas_view c, const batchlas_gemm_options *options);

/* The products that each item of c sums. All three spans are I32, borrowed, and read by the queue. */
typedef struct batchlas_gemm_terms {
    batchlas_span starts; /* item i has the terms from starts[i] up to starts[i + 1], as a row of CSR */
    batchlas_span a_items, b_items; /* each term's item of a, and of b; a zeroed span gives term t the item t */
} batchlas_gemm_terms;

/* c[i] = alpha sum(op(a[a_items[t]]) op(b[b_items[t]])) + beta c[i], over the terms t of item i.
 *
 * gemm's rules hold, but a, b and c may have different batches. The terms are added in their order, so every
 * run gives the same bits. An item is flagged and left as it was if its range of terms, or one of their
 * indices, is out of range, or if a term's shapes disagree. */
batchlas_status batchlas_gemm_sum(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a,
                                  batchlas_view b, batchlas_gemm_terms terms, batchlas_scalar beta,
                                  batchlas_view c, const batchlas_gemm_options *options);

typedef struct batchlas_gemv_options {
    batchlas_trans trans;
    batchlas_vector_view info;          /* optional: one I32 per item */
    batchlas_vector_view alphas, betas; /* optional: as in batchlas_gemm_options */
} batchlas_gemv_options;

/* y = alpha op(a) x + beta y, where op(a) is m x k, x has k entries and y has m.
 *
 * gemm's rules hold, so k = 0 scales y by beta. On mixed sizes a's extents give m and k: a vector with active
 * extents must agree with them, and one without lends its leading entries. */
batchlas_status batchlas_gemv(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a,
                              batchlas_vector_view x, batchlas_scalar beta, batchlas_vector_view y,
                              const batchlas_gemv_options *options);

/* The products below follow gemm's rules too. Each has one square operand, of which only the triangle `uplo` is
 * read or written; on mixed sizes an item in which it is not square is flagged. Of a Hermitian diagonal the
 * imaginary parts are ignored, and written as 0. For real types the Hermitian routines are the symmetric ones.
 */

typedef struct batchlas_trmm_options {
    batchlas_side side;
    batchlas_uplo uplo;
    batchlas_trans trans;
    batchlas_diag diag;        /* BATCHLAS_UNIT: the diagonal is all ones, and is not read */
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_trmm_options;

/* c = alpha op(a) b, or on the right c = alpha b op(a), for a triangular a. b and c are m x n. c may be b
 * itself, with the same ld and stride; otherwise they must not overlap. */
batchlas_status batchlas_trmm(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a, batchlas_view b,
                              batchlas_view c, const batchlas_trmm_options *options);

typedef struct batchlas_symm_options {
    batchlas_side side;
    batchlas_uplo uplo;
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_symm_options;

typedef batchlas_symm_options batchlas_hemm_options;

/* c = alpha a b + beta c, or on the right c = alpha b a + beta c, for a symmetric or a Hermitian a. b and c are
 * m x n. */
batchlas_status batchlas_symm(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a, batchlas_view b,
                              batchlas_scalar beta, batchlas_view c, const batchlas_symm_options *options);
batchlas_status batchlas_hemm(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a, batchlas_view b,
                              batchlas_scalar beta, batchlas_view c, const batchlas_hemm_options *options);

typedef struct batchlas_syrk_options {
    batchlas_uplo uplo;
    batchlas_trans trans;      /* complex types: only the Hermitian routines conjugate, and they must */
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_syrk_options;

typedef batchlas_syrk_options batchlas_herk_options, batchlas_syr2k_options, batchlas_her2k_options;

/* c = alpha op(a) op(a)^T + beta c, where op(a) is n x k and c is n x n. */
batchlas_status batchlas_syrk(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a,
                              batchlas_scalar beta, batchlas_view c, const batchlas_syrk_options *options);

/* c = alpha op(a) op(a)^H + beta c. alpha and beta must be real. */
batchlas_status batchlas_herk(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a,
                              batchlas_scalar beta, batchlas_view c, const batchlas_herk_options *options);

/* c = alpha op(a) op(b)^T + alpha op(b) op(a)^T + beta c, where op(a) and op(b) are n x k. */
batchlas_status batchlas_syr2k(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a, batchlas_view b,
                               batchlas_scalar beta, batchlas_view c, const batchlas_syr2k_options *options);

/* c = alpha op(a) op(b)^H + conj(alpha) op(b) op(a)^H + beta c. beta must be real. */
batchlas_status batchlas_her2k(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a, batchlas_view b,
                               batchlas_scalar beta, batchlas_view c, const batchlas_her2k_options *options);

#ifdef __cplusplus
}
#endif
#endif
