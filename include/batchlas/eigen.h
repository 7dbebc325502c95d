/* Eigenproblems. */
#ifndef BATCHLAS_EIGEN_H
#define BATCHLAS_EIGEN_H

#include <batchlas/queue.h>
#include <batchlas/view.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchlas_syev_options {
    batchlas_job job;
    batchlas_uplo uplo;        /* the triangle of a that is read */
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_syev_options;

/* a = V diag(w) V^H, for symmetric or Hermitian n x n items. The diagonal's imaginary parts are ignored.
 *
 * w has n entries of a's real type, and receives the eigenvalues in ascending order. The orthonormal columns of
 * V overwrite a. With BATCHLAS_VALUES_ONLY, a is only read.
 *
 * An item that is not finite, or that does not converge (info > 0), gets NaN in w and keeps its a. On mixed
 * sizes an item that is not square, or whose w has active extents of another size, is flagged and left alone.
 *
 * Items above n = 1024, and a lone one above 512, go to cuSOLVER, which waits. The same holds for the routines
 * below. */
batchlas_status batchlas_syev(batchlas_queue *queue, batchlas_view a, batchlas_vector_view w,
                              const batchlas_syev_options *options);

typedef struct batchlas_syevx_options {
    batchlas_job job;
    batchlas_uplo uplo;        /* the triangle of a that is read */
    int64_t first;             /* the index of the first eigenvalue wanted; 0 is the lowest */
    batchlas_vector_view info; /* optional: one I32 per item */
    /* Optional: one I32 per item. If it is given, the eigenvalues above `low` and up to `high` are wanted, and
     * it receives their number. They fill w and v from the front, and the rest of both is left alone. An item
     * that has more than k gets the lowest k, and the info n + 1. */
    batchlas_vector_view counts;
    double low, high;
} batchlas_syevx_options;

/* The k eigenpairs from the index `first` on, of symmetric or Hermitian n x n items, which are only read.
 *
 * w has k entries, and receives the eigenvalues in ascending order; v is n x k, and receives their orthonormal
 * vectors. With BATCHLAS_VALUES_ONLY, v is ignored. A failed item gets NaN in w, and its v is unspecified. */
batchlas_status batchlas_syevx(batchlas_queue *queue, batchlas_view a, batchlas_vector_view w, batchlas_view v,
                               const batchlas_syevx_options *options);

/* LAPACK's types 1, 2 and 3. */
typedef enum batchlas_sygv_form {
    BATCHLAS_AX_LAMBDA_BX = 371, /* a x = lambda b x, with X^H b X = I */
    BATCHLAS_ABX_LAMBDA_X,       /* a b x = lambda x, with X^H b X = I */
    BATCHLAS_BAX_LAMBDA_X        /* b a x = lambda x, with X^H b^-1 X = I */
} batchlas_sygv_form;

typedef struct batchlas_sygv_options {
    batchlas_job job;
    batchlas_uplo uplo;        /* the triangle of a and of b that is read */
    batchlas_vector_view info; /* optional: one I32 per item */
    batchlas_sygv_form form;
} batchlas_sygv_options;

/* a x = lambda b x, or another form, for symmetric or Hermitian n x n items, of which b is positive definite.
 *
 * w receives the eigenvalues in ascending order. The vectors X overwrite a; with
 * BATCHLAS_VALUES_ONLY, a is only read. b's Cholesky factor overwrites its triangle.
 *
 * info = n + k says that b's leading minor of order k is not positive definite, and 0 < info <= n that the
 * iteration did not converge. A failed item gets NaN in w, and its a and b are unspecified. */
batchlas_status batchlas_sygv(batchlas_queue *queue, batchlas_view a, batchlas_view b, batchlas_vector_view w,
                              const batchlas_sygv_options *options);

typedef struct batchlas_stev_options {
    batchlas_job job;
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_stev_options;

/* T = Z diag(w) Z^T, for the real symmetric tridiagonal T with the n entries d on its diagonal and the n - 1
 * entries e beside it. Both are only read.
 *
 * w receives the eigenvalues in ascending order, and z, which is n x n, the orthonormal vectors. With
 * BATCHLAS_VALUES_ONLY, z is ignored. A failed item gets NaN in w, and its z is unspecified. */
batchlas_status batchlas_stev(batchlas_queue *queue, batchlas_vector_view d, batchlas_vector_view e,
                              batchlas_vector_view w, batchlas_view z, const batchlas_stev_options *options);

#ifdef __cplusplus
}
#endif
#endif
