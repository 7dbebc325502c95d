/* Fills. Each writes entries inside the active extents alone, and does not wait. Items may be rectangular. */
#ifndef BATCHLAS_FILL_H
#define BATCHLAS_FILL_H

#include <batchlas/queue.h>
#include <batchlas/view.h>

#ifdef __cplusplus
extern "C" {
#endif

/* a(i, j) = value. Takes I32 too. */
batchlas_status batchlas_fill(batchlas_queue *queue, batchlas_view a, batchlas_scalar value);

/* Ones on the diagonal, zeros elsewhere. */
batchlas_status batchlas_fill_identity(batchlas_queue *queue, batchlas_view a);

/* Three constant diagonals, zeros elsewhere. */
batchlas_status batchlas_fill_tridiagonal(batchlas_queue *queue, batchlas_view a, batchlas_scalar below,
                                          batchlas_scalar diagonal, batchlas_scalar above);

/* `diagonal` on the diagonal, `value` in the rest of the triangle `uplo`, zeros elsewhere. */
batchlas_status batchlas_fill_triangular(batchlas_queue *queue, batchlas_view a, batchlas_uplo uplo,
                                         batchlas_scalar diagonal, batchlas_scalar value);

/* Sets the diagonal j - i = offset from `values`, and leaves the rest alone. `values` has a's type, at least as
 * many entries as that diagonal, and either one item for all or one for each. */
batchlas_status batchlas_fill_diagonal(batchlas_queue *queue, batchlas_view a, batchlas_vector_view values,
                                       int64_t offset);

typedef enum batchlas_structure {
    BATCHLAS_GENERAL = 321,
    BATCHLAS_HERMITIAN, /* square; the lower triangle mirrors the upper, and the diagonal is real */
    BATCHLAS_TRIANGULAR /* zeros outside the triangle `uplo` */
} batchlas_structure;

typedef struct batchlas_random_options {
    batchlas_structure structure;
    batchlas_uplo uplo; /* for BATCHLAS_TRIANGULAR */
    batchlas_diag diag; /* BATCHLAS_UNIT puts ones on the diagonal */
    int64_t first_item; /* the index of item 0 in a larger batch that this one is a part of */
} batchlas_random_options;

/* Real and imaginary parts uniform in [-1, 1). An entry depends on the seed, its item, its row and its column
 * alone, so the bits are the same on every queue and in every layout. */
batchlas_status batchlas_fill_random(batchlas_queue *queue, batchlas_view a, uint64_t seed,
                                     const batchlas_random_options *options);

typedef struct batchlas_spectrum_options {
    batchlas_structure structure; /* BATCHLAS_GENERAL or BATCHLAS_HERMITIAN */
    int64_t first_item;           /* as in batchlas_random_options */
} batchlas_spectrum_options;

/* a = U diag(spectrum) V^H, where U and V have random orthonormal columns, and are the same for Hermitian
 * items. `spectrum` has min(m, n) entries of a's real type, and either one item for all or one for each. Mixed
 * sizes are refused. */
batchlas_status batchlas_fill_spectrum(batchlas_queue *queue, batchlas_view a, batchlas_vector_view spectrum,
                                       uint64_t seed, const batchlas_spectrum_options *options);

/* The same with a spectrum that falls geometrically from 1 to 1 / condition, so Hermitian items are positive
 * definite. */
batchlas_status batchlas_fill_conditioned(batchlas_queue *queue, batchlas_view a, double condition,
                                          uint64_t seed, const batchlas_spectrum_options *options);

#ifdef __cplusplus
}
#endif
#endif
