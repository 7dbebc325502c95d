/* The singular value decomposition, the polar decomposition, and least squares of any rank. */
#ifndef BATCHLAS_SVD_H
#define BATCHLAS_SVD_H

#include <batchlas/queue.h>
#include <batchlas/view.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchlas_gesvd_options {
    batchlas_job job;
    batchlas_vector_view info; /* optional: one I32 per item */
    bool full; /* u and vh are square in every item; needed only on mixed sizes whose capacity is square */
    /* For real square items with vectors: det U = det V = 1, and the last value takes the sign of det a. */
    bool rotations;
} batchlas_gesvd_options;

/* a = U diag(s) V^H, for m x n items, which are only read. With k = min(m, n), s has k entries of a's real
 * type, and receives the singular values in descending order.
 *
 * The shapes choose the form: u is m x k (thin) or m x m (full), and vh, which receives V^H, is k x n or n x n.
 * The vectors are orthonormal at any rank. With BATCHLAS_VALUES_ONLY, u and vh are ignored.
 *
 * An item that is not finite, or that does not converge (info > 0), gets NaN in s, and its u and vh are
 * unspecified. On mixed sizes every item takes the form, thin or full, that the capacity has. Above k = 512 a
 * GPU queue may wait. Above 1024 it calls cuSOLVER, which cannot be captured in a graph, and refuses mixed
 * sizes. */
batchlas_status batchlas_gesvd(batchlas_queue *queue, batchlas_view a, batchlas_vector_view s, batchlas_view u,
                               batchlas_view vh, const batchlas_gesvd_options *options);

typedef struct batchlas_polar_options {
    batchlas_view p; /* optional: n x n, which receives P */
    /* For real square items: U is the nearest rotation, with det U = 1. Where det a < 0, P's smallest
     * eigenvalue is then negative. */
    bool rotation;
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_polar_options;

/* a = U P, for m x n items with m >= n. U has orthonormal columns at any rank, and is the nearest such matrix
 * to a. P is Hermitian and positive semi-definite. u is either a itself or does not overlap it, and then a is
 * only read.
 *
 * An item that is not finite, or that does not converge (info > 0), gets NaN in u and p. One whose P overflows
 * is flagged as not finite, and gets NaN in p. gesvd's limits hold. */
batchlas_status batchlas_polar(batchlas_queue *queue, batchlas_view a, batchlas_view u,
                               const batchlas_polar_options *options);

typedef struct batchlas_gelss_options {
    /* Singular values up to this times the largest count as 0. 0 means max(m, n) times the machine epsilon, and
     * a negative cutoff drops only exact zeros. */
    double cutoff;
    batchlas_vector_view rank;            /* optional: one I32 per item, the number of singular values kept */
    batchlas_vector_view singular_values; /* optional: min(m, n) per item, in descending order */
    batchlas_vector_view info;            /* optional: one I32 per item */
} batchlas_gelss_options;

typedef batchlas_gelss_options batchlas_pinv_options;

/* The shortest x that minimises |a x - b|, for m x n items of any rank. b has m rows and x has n; a and b are
 * only read. An item that is not finite, whose x overflows, or that does not converge gets NaN in x. */
batchlas_status batchlas_gelss(batchlas_queue *queue, batchlas_view a, batchlas_view b, batchlas_view x,
                               const batchlas_gelss_options *options);

/* The n x m pseudo-inverse of m x n items, which are only read. An item fails as in gelss. */
batchlas_status batchlas_pinv(batchlas_queue *queue, batchlas_view a, batchlas_view inverse,
                              const batchlas_pinv_options *options);

#ifdef __cplusplus
}
#endif
#endif
