/* A block-diagonal SUNMatrix on a BatchLAS queue, and a SUNLinearSolver for it. Vectors are serial N_Vectors,
 * with one block's entries after another's. The queue must outlive both objects. */
#pragma once

#include <batchlas/batchlas.h>
#include <sundials/sundials_linearsolver.h>

/* `count` blocks of n x n doubles, in device memory. NULL if it fails. */
SUNMatrix block_matrix_create(batchlas_queue *queue, int64_t n, int64_t count, SUNContext context);

/* Sets the blocks from packed column-major ones on the host. Returns 0, or -1 if it fails. */
int block_matrix_set(SUNMatrix matrix, const double *from);

/* LU with partial pivoting, for matrices like `matrix`. NULL if it fails.
 *
 * As with SUNDIALS's own direct solvers, a singular matrix is the recoverable failure SUNLS_LUFACT_FAIL, after
 * which SUNLinSolLastFlag is the column, from 1, of the first zero pivot. A block that is not finite is
 * reported in the same way, by its first column. */
SUNLinearSolver block_solver_create(SUNMatrix matrix);
