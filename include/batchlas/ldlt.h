/* Symmetric and Hermitian indefinite systems, by Bunch and Kaufman's diagonal pivoting: a = L D L^T or U D U^T,
 * where D has blocks of 1 x 1 and 2 x 2. Items are n x n, with n up to 2048 on a GPU. Only the triangle `uplo`
 * is read or written, and the Hermitian routines ignore the imaginary parts of the diagonal.
 *
 * Factors and pivots are LAPACK's: pivots are I32, count from 1, and are negative for both rows of a 2 x 2
 * block.
 *
 * An item's info is k > 0 if D(k, k) is the first block met that is exactly zero. It is
 * BATCHLAS_INFO_NOT_FINITE if the input holds a NaN or an Inf, or if the result overflows, and
 * BATCHLAS_INFO_SHAPES_DISAGREE for given pivots that no factorisation has. In all three cases the item's
 * solution is filled with NaN. */
#ifndef BATCHLAS_LDLT_H
#define BATCHLAS_LDLT_H

#include <batchlas/queue.h>
#include <batchlas/view.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchlas_sytrf_options {
    batchlas_uplo uplo;
    /* Optional, unless the items are complex symmetric: three I32 per item, which receive the numbers of its
     * positive, negative and zero eigenvalues. They are counted in D, so rounding decides for an eigenvalue
     * near 0. All are 0 if the factors are not finite. */
    batchlas_vector_view inertia;
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_sytrf_options;

typedef batchlas_sytrf_options batchlas_hetrf_options, batchlas_sysv_options, batchlas_hesv_options;

typedef struct batchlas_sytrs_options {
    batchlas_uplo uplo;
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_sytrs_options;

typedef batchlas_sytrs_options batchlas_hetrs_options;

/* The factors overwrite a, and pivots has n entries. A singular item is factored to the end. */
batchlas_status batchlas_sytrf(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                               const batchlas_sytrf_options *options);

/* b = A^-1 b, where a and pivots hold the factors of the items A, and b has n rows. */
batchlas_status batchlas_sytrs(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                               batchlas_view b, const batchlas_sytrs_options *options);

/* b = a^-1 b. a and pivots receive what sytrf would write. */
batchlas_status batchlas_sysv(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                              batchlas_view b, const batchlas_sysv_options *options);

/* The same three for a = L D L^H or U D U^H. On real items they are the ones above. */
batchlas_status batchlas_hetrf(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                               const batchlas_hetrf_options *options);
batchlas_status batchlas_hetrs(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                               batchlas_view b, const batchlas_hetrs_options *options);
batchlas_status batchlas_hesv(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                              batchlas_view b, const batchlas_hesv_options *options);

#ifdef __cplusplus
}
#endif
#endif
