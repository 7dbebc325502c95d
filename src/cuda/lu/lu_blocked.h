/* The LU routes that are made of several launches and library calls, on items of one size. */
#pragma once

#include "cuda/lu/kernels.h"

/* Our kernel for any size, with the block that suits the job. */
batchlas_status batchlas_lu_factor_by_block(batchlas_queue *queue, const batchlas_lu_job *job);

/* Factors a in place, by panels, trsm and gemm. Checks nothing, and needs no workspace. */
batchlas_status batchlas_lu_factor_by_gemm(batchlas_queue *queue, const batchlas_lu_task *task);

/* b = op(A)^-1 b by trsm, for pivots that are in range. Checks nothing, and needs no workspace. */
batchlas_status batchlas_lu_solve_by_trsm(batchlas_queue *queue, const batchlas_lu_task *task);
