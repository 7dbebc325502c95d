/* The QR factorisation, and least squares.
 *
 * Factors have LAPACK's form: Q = H(0) H(1) ... H(k - 1), where H(j) = I - tau[j] v v^H, and v is 0 above row
 * j, 1 there, and column j of a below it. Columns near the ends of the floating-point range are scaled. On
 * mixed sizes each item must have the shapes that its routine asks for, or is flagged and left alone. A tau
 * without active extents lends its leading entries, up to the item's smaller side. */
#ifndef BATCHLAS_QR_H
#define BATCHLAS_QR_H

#include <batchlas/queue.h>
#include <batchlas/view.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchlas_geqrf_options {
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_geqrf_options;

/* a = Q R, for m x n items. R, whose diagonal is real, overwrites the upper triangle, and the reflectors the
 * rest. tau has min(m, n) entries.
 *
 * An item that is not finite is flagged: it gets NaN in tau, and its a is unspecified. Any rank is accepted. */
batchlas_status batchlas_geqrf(batchlas_queue *queue, batchlas_view a, batchlas_vector_view tau,
                               const batchlas_geqrf_options *options);

typedef struct batchlas_orgqr_options {
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_orgqr_options;

/* Overwrites the m x n items of a with the first n columns of Q. tau has k entries, and m >= n >= k. Only the
 * first k columns of a are read, below the diagonal.
 *
 * An item whose reflectors or tau are not finite is flagged, and its a is unspecified. */
batchlas_status batchlas_orgqr(batchlas_queue *queue, batchlas_view a, batchlas_vector_view tau,
                               const batchlas_orgqr_options *options);

typedef struct batchlas_ormqr_options {
    batchlas_side side;
    batchlas_trans trans;
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_ormqr_options;

/* c = op(Q) c, or with BATCHLAS_RIGHT c = c op(Q). Q's order is the number of a's rows. tau has k entries, and
 * a at least k rows and k columns, of which only the first k are read, below the diagonal. a and tau may be
 * broadcast.
 *
 * An item whose reflectors, tau or c are not finite is flagged, and its c is unspecified. */
batchlas_status batchlas_ormqr(batchlas_queue *queue, batchlas_view a, batchlas_vector_view tau,
                               batchlas_view c, const batchlas_ormqr_options *options);

typedef struct batchlas_gels_options {
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_gels_options;

/* For m x n items of full rank: the x that minimises |a x - b| if m >= n, and otherwise the shortest x with
 * a x = b. b has max(m, n) rows. The right-hand sides are in its first m, and x overwrites its first n; the
 * rest of a column then has the 2-norm of its residual. a is overwritten as by LAPACK's geqrf, or gelqf if m <
 * n.
 *
 * info = j > 0 says that column j, counted from 1, depends on those before it to working precision (row j, if
 * m < n). Such an item, or one that is not finite, gets NaN in b, and its a is unspecified. */
batchlas_status batchlas_gels(batchlas_queue *queue, batchlas_view a, batchlas_view b,
                              const batchlas_gels_options *options);

#ifdef __cplusplus
}
#endif
#endif
