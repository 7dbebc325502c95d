/* The triangular solve as a step of the Cholesky routines, and the steps that blocked routines share. */
#pragma once

#include "cuda/blas/blas.h"
#include "cuda/triangular/kernels.h"

/* batchlas_cuda_trsm, which with `and_adjoint` goes on to solve with op(a)^H. */
batchlas_status batchlas_trsm_routed(batchlas_queue *queue, const batchlas_trsm_task *task, bool and_adjoint);

/* The same on our kernels, claiming nothing. */
batchlas_status batchlas_trsm_by_own(batchlas_queue *queue, const batchlas_trsm_task *task, bool and_adjoint,
                                     batchlas_info_sink sink);

/* The same by trsmBatched, with room for two pointers for each item. */
enum { BATCHLAS_TRSM_VENDOR_ITEMS = 65535 };
batchlas_status batchlas_trsm_by_vendor(batchlas_queue *queue, const batchlas_trsm_task *task, bool and_adjoint,
                                        batchlas_info_sink sink, void **pointers);

/* Sets *vendor where the queue forces that route, or leaves the choice and it is `preferred`. Refuses a forced
 * route that cannot take the operands. */
batchlas_status batchlas_choose_vendor(const batchlas_queue *queue, const batchlas_view *a,
                                       const batchlas_view *b, bool preferred, bool *vendor);

static inline batchlas_trsm_task batchlas_trsm_adjoint(batchlas_trsm_task task) {
    task.trans = task.trans == BATCHLAS_NO_TRANS ? BATCHLAS_CONJ_TRANS : BATCHLAS_NO_TRANS;
    return task;
}
