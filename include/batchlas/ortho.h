/* Orthonormal bases. */
#ifndef BATCHLAS_ORTHO_H
#define BATCHLAS_ORTHO_H

#include <batchlas/queue.h>
#include <batchlas/view.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchlas_ortho_options {
    batchlas_view against;     /* optional: m x k with orthonormal columns, which may be broadcast */
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_ortho_options;

/* Overwrites the m x n items of a with orthonormal columns that are also orthogonal to those of `against`,
 * where n + k <= m. Together with `against`, the first j of them span the first j of a, as in Gram-Schmidt. The
 * result is orthonormal at any condition number and any rank.
 *
 * An item that is not finite is flagged, and its a is unspecified. On mixed sizes, one with n + k > m is
 * flagged and left alone. */
batchlas_status batchlas_ortho(batchlas_queue *queue, batchlas_view a, const batchlas_ortho_options *options);

#ifdef __cplusplus
}
#endif
#endif
