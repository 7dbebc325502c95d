/* LU factorisation with partial pivoting, and what is computed from it. Factors and pivots are LAPACK's: pivots
 * are I32, and row k was exchanged with row pivots[k], both counted from 1.
 *
 * An item's info is k > 0 if U(k, k) is the first that is exactly zero. It is BATCHLAS_INFO_NOT_FINITE if the
 * input holds a NaN or an Inf, or if the result overflows. It is BATCHLAS_INFO_SHAPES_DISAGREE for a given
 * pivot outside 1 to n. In all three cases the item's solution or inverse is filled with NaN. An item whose
 * active extents disagree is flagged and left alone. */
#ifndef BATCHLAS_LU_H
#define BATCHLAS_LU_H

#include <batchlas/queue.h>
#include <batchlas/view.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchlas_getrf_options {
    batchlas_vector_view info; /* optional: one I32 per item */
    /* For getrf, gesv and the inverse: rows keep their order, and pivots are 1, 2, 3... It is as accurate as
     * |L| |U| is small, as in diagonally dominant items. A zero pivot is flagged, and its multipliers are 0. */
    bool no_pivoting;
} batchlas_getrf_options;

typedef batchlas_getrf_options batchlas_getri_options, batchlas_gesv_options, batchlas_inverse_options,
    batchlas_logdet_options;

typedef struct batchlas_getrs_options {
    batchlas_trans trans;
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_getrs_options;

/* a = P L U, for m x n items. L, without its unit diagonal, and U overwrite a; pivots has min(m, n) entries. A
 * singular item is factored to the end. One that is not finite gets pivots in range and arbitrary factors. */
batchlas_status batchlas_getrf(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                               const batchlas_getrf_options *options);

/* b = op(A)^-1 b, where a and pivots hold getrf's factors of the n x n items A, and b has n rows. */
batchlas_status batchlas_getrs(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                               batchlas_view b, const batchlas_getrs_options *options);

/* Overwrites getrf's factors of the n x n items A with A^-1. */
batchlas_status batchlas_getri(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                               const batchlas_getri_options *options);

/* b = a^-1 b, for n x n items. a and pivots receive what getrf would write. */
batchlas_status batchlas_gesv(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                              batchlas_view b, const batchlas_gesv_options *options);

/* inverse = a^-1, for n x n items. `inverse` is either a itself or does not overlap it, and then a is only
 * read.
 */
batchlas_status batchlas_inverse(batchlas_queue *queue, batchlas_view a, batchlas_view inverse,
                                 const batchlas_inverse_options *options);

/* det A = sign exp(log_modulus), from getrf's factors of the n x n items A, of which only the diagonal is read.
 *
 * Both outputs have one entry per item: log_modulus of the real type, and sign, whose modulus is 1, of the
 * factors' type. A singular item gets -Inf and 0, and is not a failure. A failed item gets NaN in both. */
batchlas_status batchlas_logdet(batchlas_queue *queue, batchlas_view factors, batchlas_vector_view pivots,
                                batchlas_vector_view log_modulus, batchlas_vector_view sign,
                                const batchlas_logdet_options *options);

#ifdef __cplusplus
}
#endif
#endif
