/* An iterative SUNLinearSolver for a block-diagonal matrix whose blocks share a sparse pattern. It takes
 * SUNDIALS's own sparse matrix in CSR form, and serial N_Vectors. The queue must outlive it. */
#pragma once

#include <batchlas/batchlas.h>
#include <sundials/sundials_linearsolver.h>

/* BiCGSTAB with ILU(0), for `count` blocks. `matrix` must already hold its pattern, with the diagonal in it.
 * NULL if it fails.
 *
 * A zero pivot is the recoverable failure SUNLS_LUFACT_FAIL, after which SUNLinSolLastFlag is its row, from 1.
 * A solve that does not converge is SUNLS_CONV_FAIL. */
SUNLinearSolver sparse_block_solver_create(batchlas_queue *queue, SUNMatrix matrix, int64_t count);
