/* A few eigenpairs of symmetric or Hermitian n x n items that are sparse, dense or never formed. An operator
 * must hold both triangles; that they agree is not checked. Mixed sizes are refused. */
#ifndef BATCHLAS_EIGSH_H
#define BATCHLAS_EIGSH_H

#include <batchlas/iterative.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum batchlas_which { BATCHLAS_LOWEST = 351, BATCHLAS_HIGHEST } batchlas_which;

typedef enum batchlas_eigsh_method {
    BATCHLAS_EIGSH_AUTO = 361,
    BATCHLAS_EIGSH_CHEBYSHEV, /* filtered subspace iteration; it takes neither b nor a preconditioner */
    BATCHLAS_EIGSH_LOBPCG,
    BATCHLAS_EIGSH_DENSE /* syevx or sygv, on a dense copy */
} batchlas_eigsh_method;

typedef struct batchlas_eigsh_options {
    batchlas_which which;
    batchlas_job job;
    /* An iteration needs n to be at least 4 times its block of vectors. Smaller items go to the dense solver,
     * whatever the method. */
    batchlas_eigsh_method method;
    /* If both are 0, the relative tolerance is 1e-5 in single precision and 1e-10 in double. */
    double relative_tolerance, absolute_tolerance;
    int32_t most_steps;    /* products of a with the block; 0 means 1000 for LOBPCG, and 10,000 for Chebyshev */
    int32_t guard_vectors; /* that the block has beyond the k wanted, for at most 1024 in all; 0 chooses */
    uint64_t seed;         /* of the random start, which is the same for every item */
    batchlas_view start;   /* optional: n x g, to start from. It may be v, and need not be orthonormal. */
    batchlas_operator b;   /* optional: positive definite, for a x = lambda b x */
    /* Optional, for the lowest pairs: positive definite and near the inverse of a. */
    const batchlas_preconditioner *preconditioner;
    batchlas_vector_view steps;     /* optional: one I32 per item */
    batchlas_vector_view residuals; /* optional, and like w: |a x - lambda b x| / |x| */
    batchlas_vector_view info;      /* optional: one I32 per item */
} batchlas_eigsh_options;

/* The k lowest or highest eigenpairs. w has k entries of the real type, and receives the eigenvalues in
 * ascending order, each as often as it occurs. v is n x k, and receives their vectors, with v^H b v = I. With
 * BATCHLAS_VALUES_ONLY, v is ignored.
 *
 * An item stops once the true residual of each pair is at most the larger of the absolute tolerance and the
 * relative one times an estimate of |a|, or with b of |a| + |lambda| |b|. Its info is 1 if it does not get
 * there, and it then has its last Ritz pairs. It gets NaN in w, and keeps its v, if it is not finite, if its
 * preconditioner's set-up has failed (info 2), or if b is found not to be positive definite (info 3).
 *
 * The iterations wait between rounds of steps, so during graph capture they are refused. */
batchlas_status batchlas_eigsh(batchlas_queue *queue, batchlas_operator a, batchlas_vector_view w,
                               batchlas_view v, const batchlas_eigsh_options *options);

typedef struct batchlas_lanczos_options {
    batchlas_view start; /* optional: n x 1, of any length; where it is absent or 0, a random vector */
    uint64_t seed;
    batchlas_view basis;       /* optional: n x m, which receives Q */
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_lanczos_options;

/* m <= n steps of Lanczos, with full reorthogonalisation: Q^H a Q = T, where Q has orthonormal columns.
 *
 * d receives the m entries on T's diagonal, and e the m - 1 beside it, both in the real type, as stev takes
 * them. An e of m entries also receives |a Q - Q T|. Where the columns so far span an invariant subspace, e is
 * 0 and a random column follows. An item that is not finite gets NaN in d and e, and keeps its basis. */
batchlas_status batchlas_lanczos(batchlas_queue *queue, batchlas_operator a, batchlas_vector_view d,
                                 batchlas_vector_view e, const batchlas_lanczos_options *options);

typedef struct batchlas_rayleigh_quotients_options {
    batchlas_operator b;       /* optional */
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_rayleigh_quotients_options;

/* quotients[j] = x^H a x / x^H b x, in the real type, for each column j of the n x k items of x. An item in
 * which one is not finite, as for a column of zeros, is flagged and gets NaN in all. */
batchlas_status batchlas_rayleigh_quotients(batchlas_queue *queue, batchlas_operator a, batchlas_view x,
                                            batchlas_vector_view quotients,
                                            const batchlas_rayleigh_quotients_options *options);

#ifdef __cplusplus
}
#endif
#endif
