/* Krylov solvers for n x n systems, and their preconditioners.
 *
 * Each right-hand side stops on its own, once its true residual |b - A x| is at most the larger of the absolute
 * tolerance and the relative one times |b|, in the 2-norm. An item's info is 1 if one of them does not get
 * there, and its x is then the last finite iterate. The info is BATCHLAS_INFO_NOT_FINITE where the input holds
 * a NaN or an Inf, and 2 where the preconditioner's set-up has failed; x is then 0. Mixed sizes are refused. */
#ifndef BATCHLAS_ITERATIVE_H
#define BATCHLAS_ITERATIVE_H

#include <batchlas/csr.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a solver asks of a callback: y = A x, for some items of the batch. */
typedef struct batchlas_product_request {
    batchlas_view x, y;          /* strided and n x r, in the solver's workspace */
    int64_t first_item;          /* the index in the whole batch of their first item */
    batchlas_vector_view wanted; /* one I32 per item, in the same memory; an item with 0 may be skipped */
} batchlas_product_request;

/* Enqueues the product on the queue's stream, or computes it if the queue is the host's. It may call the
 * library on that queue. Any status but BATCHLAS_OK ends the solver's call, which returns it. */
typedef batchlas_status batchlas_product_function(batchlas_queue *queue,
                                                  const batchlas_product_request *request, void *context);

typedef struct batchlas_callback {
    batchlas_product_function *multiply;
    void *context;
    batchlas_type type;
    int64_t n, batch;
} batchlas_callback;

/* A batch of matrices in any form that a solver can multiply by. Make one with the next three functions. */
typedef struct batchlas_operator {
    batchlas_csr_view sparse;
    batchlas_view dense;
    batchlas_callback callback;
} batchlas_operator;

batchlas_operator batchlas_operator_of_csr(batchlas_csr_view a);
batchlas_operator batchlas_operator_of_dense(batchlas_view a);

/* For n x n items that are never formed. The routines of eigsh.h take it, and those below refuse it. */
batchlas_operator batchlas_operator_of_callback(batchlas_product_function *multiply, void *context,
                                                batchlas_type type, int64_t n, batchlas_batch_tag batch);

/* An approximate inverse of each item. It holds its own copy of all that it needs. */
typedef struct batchlas_preconditioner batchlas_preconditioner;

typedef enum batchlas_preconditioning {
    BATCHLAS_JACOBI = 341, /* the inverses of the diagonal, or of diagonal blocks */
    BATCHLAS_ILU,          /* incomplete LU, without pivoting */
    BATCHLAS_IC            /* incomplete Cholesky, from the lower triangle */
} batchlas_preconditioning;

typedef struct batchlas_preconditioner_options {
    batchlas_preconditioning kind;
    /* For Jacobi: all blocks but the last have `block_size` rows, where 0 means 1. Or else `block_sizes` lists
     * them as I32, and may be in plain host memory. A block has at most 128 rows. */
    int32_t block_size;
    batchlas_span block_sizes;
    int32_t level;             /* of fill, for ILU and IC, which need CSR items with a shared pattern */
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_preconditioner_options;

/* Analyses the pattern on the host, allocates, and then does what a refresh does. Waits. */
batchlas_status batchlas_preconditioner_create(batchlas_queue *queue, batchlas_operator a,
                                               const batchlas_preconditioner_options *options,
                                               batchlas_preconditioner **preconditioner);

typedef struct batchlas_preconditioner_refresh_options {
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_preconditioner_refresh_options;

typedef batchlas_preconditioner_refresh_options batchlas_preconditioner_apply_options;

/* Takes new values, of the first batch's type and shape. Entries outside its pattern are left out. An item's
 * info is the first row, from 1, whose pivot is zero or, for IC, not positive; or else
 * BATCHLAS_INFO_NOT_FINITE. */
batchlas_status batchlas_preconditioner_refresh(batchlas_queue *queue, batchlas_preconditioner *preconditioner,
                                                batchlas_operator a,
                                                const batchlas_preconditioner_refresh_options *options);

/* x = M^-1 b, where M is the approximation of A, and both operands are n x r. An item whose set-up has failed
 * gets that info again, and an x of 0. */
batchlas_status batchlas_preconditioner_apply(batchlas_queue *queue,
                                              const batchlas_preconditioner *preconditioner, batchlas_view b,
                                              batchlas_view x,
                                              const batchlas_preconditioner_apply_options *options);

/* Takes NULL too. No work that uses it may be in flight. */
void batchlas_preconditioner_destroy(batchlas_preconditioner *preconditioner);

typedef struct batchlas_krylov_options {
    /* If both are 0, the relative tolerance is 1e-5 in single precision and 1e-10 in double. */
    double relative_tolerance, absolute_tolerance;
    int32_t most_steps; /* 0 means 1000 */
    int32_t restart;    /* for GMRES, at most 500; 0 means 30 */
    bool guess;         /* start from x, rather than from 0 */
    bool jacobi;        /* precondition by a's own diagonal, which needs no set-up */

    /* Optional, with one item for each of a's, or with one for all. */
    const batchlas_preconditioner *preconditioner;
    /* Optional, with an entry for each right-hand side: the steps as I32, and |b - A x| in the real type. */
    batchlas_vector_view steps, residuals;
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_krylov_options;

typedef batchlas_krylov_options batchlas_cg_options, batchlas_bicgstab_options, batchlas_gmres_options;

/* x = A^-1 b, where both are n x r. CG needs A and its preconditioner to be Hermitian positive definite; the
 * other two take any A, and are preconditioned on the right. Items of 32,768 rows or more, or a few from 8,192,
 * are spread over the card, and the call then waits between rounds of steps, except during graph capture. */
batchlas_status batchlas_cg(batchlas_queue *queue, batchlas_operator a, batchlas_view b, batchlas_view x,
                            const batchlas_krylov_options *options);
batchlas_status batchlas_bicgstab(batchlas_queue *queue, batchlas_operator a, batchlas_view b, batchlas_view x,
                                  const batchlas_krylov_options *options);
batchlas_status batchlas_gmres(batchlas_queue *queue, batchlas_operator a, batchlas_view b, batchlas_view x,
                               const batchlas_krylov_options *options);

#ifdef __cplusplus
}
#endif
#endif
