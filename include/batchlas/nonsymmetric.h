/* Eigenproblems and the exponential of general n x n items.
 *
 * Eigenvalues and eigenvectors have the complex type of a's precision. Real items are computed in real
 * arithmetic: their conjugate pairs are exact and adjacent, and the positive imaginary part comes first. On a
 * GPU our own kernels serve n up to 2048. */
#ifndef BATCHLAS_NONSYMMETRIC_H
#define BATCHLAS_NONSYMMETRIC_H

#include <batchlas/queue.h>
#include <batchlas/view.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Balancing scales rows and columns by powers of two. That helps the eigenvalues of a badly scaled item, but
 * can spoil its vectors. Rows and columns that isolate an eigenvalue are always moved aside. */
typedef enum batchlas_balance {
    BATCHLAS_BALANCE_CHECKED =
        381,                 /* an item whose vectors then have a large residual is solved again without */
    BATCHLAS_BALANCE_ALWAYS, /* as LAPACK's geev does */
    BATCHLAS_BALANCE_NEVER
} batchlas_balance;

typedef struct batchlas_geev_options {
    batchlas_view right, left; /* optional: n x n, for a v = lambda v and u^H a = lambda u^H */
    batchlas_balance balance;
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_geev_options;

/* w receives the n eigenvalues of each item, in no particular order; a is only read. Column j of the vectors
 * belongs to w[j]. It has length 1, and its largest entry is real.
 *
 * An item that is not finite, or that does not converge (info > 0), gets NaN in w, and its vectors are
 * unspecified. A few large items may go to cuSOLVER, which waits, unless the stream is being captured. */
batchlas_status batchlas_geev(batchlas_queue *queue, batchlas_view a, batchlas_vector_view w,
                              const batchlas_geev_options *options);

/* Which eigenvalues come first. */
typedef enum batchlas_sort {
    BATCHLAS_UNSORTED = 391,
    BATCHLAS_LEFT_HALF_PLANE, /* those with a negative real part */
    BATCHLAS_UNIT_DISC        /* those with a modulus below 1 */
} batchlas_sort;

typedef struct batchlas_gees_options {
    batchlas_view vectors; /* optional: n x n of a's type, which receives Z */
    batchlas_sort sort;
    batchlas_vector_view counts; /* optional: one I32 per item, the number of eigenvalues that `sort` chose */
    batchlas_vector_view info;   /* optional: one I32 per item */
} batchlas_gees_options;

/* The Schur form a = Z T Z^H, with a unitary Z. T overwrites a, and w receives its eigenvalues in order. T is
 * upper triangular, but for a real item it has a block [p q; r p] with q r < 0 for each conjugate pair.
 *
 * An item gets NaN in w and keeps its a if it is not finite, if it does not converge (0 < info <= n), or if
 * two of its blocks are too close to be exchanged (info = n + 1). Sorting rounds, so an eigenvalue on the
 * region's boundary may end on the other side of it. */
batchlas_status batchlas_gees(batchlas_queue *queue, batchlas_view a, batchlas_vector_view w,
                              const batchlas_gees_options *options);

typedef struct batchlas_expm_options {
    batchlas_vector_view times; /* optional: one t per item, of a's real type; without it t is 1 */
    batchlas_view phi1;         /* optional: n x n, which receives the sum of (t a)^k / (k + 1)! from k = 0 */
    batchlas_vector_view info;  /* optional: one I32 per item */
} batchlas_expm_options;

/* result = exp(t a). `result` is either a itself or does not overlap it, and then a is only read. An item in
 * which t a or a result is not finite is flagged, and gets NaN in its results. */
batchlas_status batchlas_expm(batchlas_queue *queue, batchlas_view a, batchlas_view result,
                              const batchlas_expm_options *options);

#ifdef __cplusplus
}
#endif
#endif
