/* The choice between eigsh's iterations and the dense solver. */
#include "cuda/operations.h"
#include "cuda/tuning/tuning.h"

batchlas_status batchlas_cuda_choose_eigsh(batchlas_queue *queue, const batchlas_eigsh_route_task *t) {
    const struct batchlas_eigsh_tuning tuning = batchlas_tuning_of(queue, t->shape.type).eigsh;
    *t->dense = t->shape.rows <= (t->stored_densely ? tuning.dense_to : tuning.dense_for_csr_to);
    return BATCHLAS_OK;
}
