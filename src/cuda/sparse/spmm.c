/* Chooses the route of a sparse product. */
#include "cuda/sparse/spmm.h"
#include "cuda/operations.h"
#include "cuda/sparse/route.h"
#include "cuda/runtime/route.h"

batchlas_status batchlas_cuda_spmm(batchlas_queue *queue, const batchlas_spmm_task *task) {
    const bool forced = batchlas_vendor_is_forced(queue);
    const bool preferred = queue->route == BATCHLAS_ROUTE_AUTO && batchlas_spmm_prefers_vendor(task);
    if (forced || preferred) {
        const char *obstacle = batchlas_vendor_spmm_obstacle(queue, task);
        if (!obstacle)
            return batchlas_spmm_by_vendor(queue, task);
        if (forced)
            return batchlas_fail(BATCHLAS_UNSUPPORTED, "the cuSPARSE route %s", obstacle);
    }
    return task->trans == BATCHLAS_NO_TRANS ? batchlas_spmm_by_rows(queue, task)
                                            : batchlas_spmm_by_scatter(queue, task);
}
