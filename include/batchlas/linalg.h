/* Linear algebra on operands of any layout.
 *
 * Each call runs in one order, column-major or row-major: that of its first explicit output that has one, else
 * that of its inputs if they agree, else the queue's. It copies only what it must, and writes to no input that
 * has not been given up.
 *
 * An output that points to a zeroed tensor is *fresh*: it receives packed items in the call's order, from the
 * queue's pool, or else the buffer of an input that was given up. Any other output is *explicit*, and is
 * written where it is. It may be the very input that it replaces, and must not otherwise overlap an operand.
 * A call that fails leaves its fresh outputs zeroed.
 *
 * A call waits only if the routine that it names does, and its items fail as there, through `info` or
 * batchlas_queue_wait. One that allocates, for an output, a copy or scratch, is unsupported during graph
 * capture and sizing. */
#ifndef BATCHLAS_LINALG_H
#define BATCHLAS_LINALG_H

#include <batchlas/queue.h>
#include <batchlas/view.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Entries from one row, column and item to the next. An input's may be negative or 0. */
typedef struct batchlas_strides {
    int64_t row, col, item;
} batchlas_strides;

/* Entry (i, j) of item b is data[b * strides.item + i * strides.row + j * strides.col]. A vector is a tensor of
 * one column. Like a view, a tensor is passed by value and carries its error. */
typedef struct batchlas_tensor {
    void *data;
    batchlas_type type;
    bool read_only;
    bool given_up; /* calls may overwrite the entries */
    int64_t rows, cols, batch;
    batchlas_strides strides;
    void *pooled; /* the memory that batchlas_tensor_free returns, or NULL */
    int pool_device;
    batchlas_error error;
} batchlas_tensor;

/* Borrowed tensors. They refuse negative extents, and a span whose bytes overflow. */
batchlas_tensor batchlas_tensor_strided(batchlas_ptr data, int64_t rows, int64_t cols, batchlas_batch_tag batch,
                                        batchlas_strides strides);
batchlas_tensor batchlas_tensor_packed(batchlas_ptr data, int64_t rows, int64_t cols, batchlas_batch_tag batch,
                                       batchlas_order order);

/* The same entries as a view, which must be strided and have no active extents. */
batchlas_tensor batchlas_tensor_of_view(batchlas_view view);

/* The tensor, for a call to overwrite and to return as a result. Whoever had to free its memory still does. */
batchlas_tensor batchlas_tensor_give_up(batchlas_tensor tensor);

/* Returns a fresh output's memory to its pool, after the work that is on `queue`, and zeroes the tensor. Any
 * queue on the same device will do. Harmless on NULL, and on a tensor that has no memory of a pool. */
batchlas_status batchlas_tensor_free(batchlas_queue *queue, batchlas_tensor *tensor);

/* The order of calls whose operands do not choose one. It starts as BATCHLAS_COLUMN_MAJOR. */
batchlas_status batchlas_queue_set_order(batchlas_queue *queue, batchlas_order order);

/* How many times the calls below have copied an operand on this queue. */
int64_t batchlas_queue_operand_copies(const batchlas_queue *queue);

/* For m x n items, with k = min(m, n). */
typedef enum batchlas_factor_form {
    BATCHLAS_THIN = 401, /* k vectors */
    BATCHLAS_FULL,       /* square unitary factors */
    BATCHLAS_REFLECTORS  /* QR alone: as batchlas_geqrf leaves them */
} batchlas_factor_form;

/* One struct serves all the calls. Each reads `info`, and the fields that its comment names. */
typedef struct batchlas_linalg_options {
    batchlas_vector_view info; /* optional: one I32 per item */
    batchlas_uplo uplo;
    batchlas_side side;
    batchlas_diag diag;
    batchlas_factor_form form;
    double cutoff; /* as in batchlas_gelss_options */
} batchlas_linalg_options;

/* c = a b, by batchlas_gemm. Row-major and column-major operands mix with no copy. c replaces no input. */
batchlas_status batchlas_linalg_matmul(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor b,
                                       batchlas_tensor *c, const batchlas_linalg_options *options);

/* x = a^-1 b, by batchlas_gesv. It overwrites a, and x replaces b. */
batchlas_status batchlas_linalg_solve(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor b,
                                      batchlas_tensor *x, const batchlas_linalg_options *options);

/* The same from the triangle `uplo` of indefinite items, by batchlas_sysv and batchlas_hesv. */
batchlas_status batchlas_linalg_solve_symmetric(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor b,
                                                batchlas_tensor *x, const batchlas_linalg_options *options);
batchlas_status batchlas_linalg_solve_hermitian(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor b,
                                                batchlas_tensor *x, const batchlas_linalg_options *options);

/* x = a^-1 b, or b a^-1 on the right `side`, by batchlas_trsm with `uplo` and `diag`. x replaces b. */
batchlas_status batchlas_linalg_solve_triangular(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor b,
                                                 batchlas_tensor *x, const batchlas_linalg_options *options);

/* The factor of batchlas_potrf, from and in the triangle `uplo`, with zeros in the other. It replaces a. */
batchlas_status batchlas_linalg_cholesky(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor *factor,
                                         const batchlas_linalg_options *options);

/* a^-1, by batchlas_inverse. It replaces a. */
batchlas_status batchlas_linalg_inverse(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor *inverse,
                                        const batchlas_linalg_options *options);

/* det a = sign exp(log_modulus), by batchlas_logdet. The outputs are 1 x 1. Both calls overwrite a. */
batchlas_status batchlas_linalg_logdet(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor *log_modulus,
                                       batchlas_tensor *sign, const batchlas_linalg_options *options);
batchlas_status batchlas_linalg_det(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor *det,
                                    const batchlas_linalg_options *options);

/* The eigenvalues w and vectors v of batchlas_syev, from the triangle `uplo`. v replaces a, or is NULL. */
batchlas_status batchlas_linalg_eigh(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor *w,
                                     batchlas_tensor *v, const batchlas_linalg_options *options);

/* The same for a v = b v diag(w), by batchlas_sygv. It overwrites b. */
batchlas_status batchlas_linalg_eigh_generalized(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor b,
                                                 batchlas_tensor *w, batchlas_tensor *v,
                                                 const batchlas_linalg_options *options);

/* a = u diag(s) vh in the given `form`, by batchlas_gesvd. u and vh may both be NULL. */
batchlas_status batchlas_linalg_svd(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor *s,
                                    batchlas_tensor *u, batchlas_tensor *vh,
                                    const batchlas_linalg_options *options);

/* a = q r in the given `form`, by batchlas_geqrf. q may be NULL. It overwrites a, which q replaces if it has
 * a's shape, and otherwise r if that has. With BATCHLAS_REFLECTORS, q receives geqrf's a, and r its tau. */
batchlas_status batchlas_linalg_qr(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor *q,
                                   batchlas_tensor *r, const batchlas_linalg_options *options);

/* The shortest x that minimises |a x - b|, by batchlas_gelss with `cutoff`. The other outputs may be NULL: the
 * squared residual of each column of b, the rank (1 x 1, I32), and a's singular values. */
batchlas_status batchlas_linalg_lstsq(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor b,
                                      batchlas_tensor *x, batchlas_tensor *residuals, batchlas_tensor *rank,
                                      batchlas_tensor *s, const batchlas_linalg_options *options);

/* The pseudo-inverse, by batchlas_pinv with `cutoff`. */
batchlas_status batchlas_linalg_pinv(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor *inverse,
                                     const batchlas_linalg_options *options);

#ifdef __cplusplus
}
#endif
#endif
