/* Direct solvers for tridiagonal and banded n x n systems. Storage, factors and pivots are LAPACK's, and pivots
 * are I32, counted from 1.
 *
 * An item's info is k > 0 if pivot k is the first that is zero or, in the positive definite routines, not
 * positive. It is BATCHLAS_INFO_NOT_FINITE for a NaN, an Inf or an overflow, and BATCHLAS_INFO_SHAPES_DISAGREE
 * for a given pivot that no factorisation could have chosen. A right-hand side that cannot be solved is filled
 * with NaN. An item whose active extents disagree is flagged and left alone. */
#ifndef BATCHLAS_BAND_H
#define BATCHLAS_BAND_H

#include <batchlas/csr.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In all the options, `order` is that of b. It is n x r by default. With BATCHLAS_ROW_MAJOR the view is r x n,
 * and each of its rows is a right-hand side: so batchlas_as_row passes vectors with any inc. */

typedef struct batchlas_gtsv_options {
    batchlas_order order;
    /* dl and du have n entries, of which the last are the corners: dl has A(0, n - 1), and du has A(n - 1, 0).
     */
    bool periodic;
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_gtsv_options;

typedef struct batchlas_gbtrf_options {
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_gbtrf_options;

typedef batchlas_gbtrf_options batchlas_gttrf_options;

typedef struct batchlas_gbtrs_options {
    batchlas_trans trans;
    batchlas_order order;
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_gbtrs_options;

typedef batchlas_gbtrs_options batchlas_gttrs_options;

typedef struct batchlas_gbsv_options {
    batchlas_order order;
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_gbsv_options;

typedef struct batchlas_pbtrf_options {
    batchlas_uplo uplo;
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_pbtrf_options;

typedef struct batchlas_pbtrs_options {
    batchlas_uplo uplo;
    batchlas_order order;
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_pbtrs_options;

typedef batchlas_pbtrs_options batchlas_pbsv_options;

/* b = A^-1 b, where A(i + 1, i) = dl[i], A(i, i) = d[i] and A(i, i + 1) = du[i]. The diagonals have n - 1, n
 * and n - 1 entries, and are only read, so a broadcast may repeat them. It pivots where an item needs that. */
batchlas_status batchlas_gtsv(batchlas_queue *queue, batchlas_vector_view dl, batchlas_vector_view d,
                              batchlas_vector_view du, batchlas_view b, const batchlas_gtsv_options *options);

/* Overwrites such diagonals with their LU factors. du2 has n - 2 entries, and pivots has n. */
batchlas_status batchlas_gttrf(batchlas_queue *queue, batchlas_vector_view dl, batchlas_vector_view d,
                               batchlas_vector_view du, batchlas_vector_view du2, batchlas_vector_view pivots,
                               const batchlas_gttrf_options *options);

/* b = op(A)^-1 b, from gttrf's factors. */
batchlas_status batchlas_gttrs(batchlas_queue *queue, batchlas_vector_view dl, batchlas_vector_view d,
                               batchlas_vector_view du, batchlas_vector_view du2, batchlas_vector_view pivots,
                               batchlas_view b, const batchlas_gttrs_options *options);

/* Overwrites a band with its LU factors. ab is 2 kl + ku + 1 x n, with A(i, j) in row kl + ku + i - j of
 * column j. Its first kl rows are room for the factors, and are not read. kl + ku is at most 4000. */
batchlas_status batchlas_gbtrf(batchlas_queue *queue, batchlas_kl_tag kl, batchlas_ku_tag ku, batchlas_view ab,
                               batchlas_vector_view pivots, const batchlas_gbtrf_options *options);

/* b = op(A)^-1 b, from gbtrf's factors. */
batchlas_status batchlas_gbtrs(batchlas_queue *queue, batchlas_kl_tag kl, batchlas_ku_tag ku, batchlas_view ab,
                               batchlas_vector_view pivots, batchlas_view b,
                               const batchlas_gbtrs_options *options);

/* b = A^-1 b. ab and pivots receive what gbtrf would write. */
batchlas_status batchlas_gbsv(batchlas_queue *queue, batchlas_kl_tag kl, batchlas_ku_tag ku, batchlas_view ab,
                              batchlas_vector_view pivots, batchlas_view b,
                              const batchlas_gbsv_options *options);

/* Overwrites a Hermitian positive definite band with its Cholesky factor. ab is kd + 1 x n, where kd is at most
 * 4000. Column j has A(i, j) of the lower triangle in row i - j, or of the upper one in row kd + i - j. */
batchlas_status batchlas_pbtrf(batchlas_queue *queue, batchlas_view ab, const batchlas_pbtrf_options *options);

/* b = A^-1 b, from pbtrf's factor. */
batchlas_status batchlas_pbtrs(batchlas_queue *queue, batchlas_view ab, batchlas_view b,
                               const batchlas_pbtrs_options *options);

/* b = A^-1 b. ab receives what pbtrf would write. */
batchlas_status batchlas_pbsv(batchlas_queue *queue, batchlas_view ab, batchlas_view b,
                              const batchlas_pbsv_options *options);

typedef struct batchlas_csr_to_band_options {
    bool drop_outside;         /* entries outside the band are no failure, as when a triangle is wanted */
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_csr_to_band_options;

/* Writes square CSR items in band storage, with zeros in the rest of ab. ab has kl + ku + 1 rows or, for gbtrf,
 * kl more. An item's info is the first row, from 1, with a value other than 0 outside the band. */
batchlas_status batchlas_csr_to_band(batchlas_queue *queue, batchlas_csr_view sparse, batchlas_kl_tag kl,
                                     batchlas_ku_tag ku, batchlas_view ab,
                                     const batchlas_csr_to_band_options *options);

#ifdef __cplusplus
}
#endif
#endif
