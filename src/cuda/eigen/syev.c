/* syev, syevx and stev on the GPU: the choice of route. */
#include "core/chunks.h"
#include "cuda/eigen/route.h"
#include "cuda/eigen/syev_blocks.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"

batchlas_syevx_task batchlas_syevx_chunk(const batchlas_syevx_task *task, int64_t first, int64_t count) {
    batchlas_syevx_task part = *task;
    batchlas_view *const views[] = {&part.a, &part.e, &part.w, &part.v};
    for (size_t i = 0; i < sizeof views / sizeof(batchlas_view *); i++)
        *views[i] = batchlas_view_chunk(views[i], first, count);
    part.report = batchlas_report_from(task->report, first);
    return part;
}

batchlas_status batchlas_cuda_syevx(batchlas_queue *queue, const batchlas_syevx_task *task) {
    static batchlas_syev_kernel *const fused[] = {BATCHLAS_EACH_TYPE(batchlas_syev_small)};
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const int64_t n = task->a.cols;
    const bool fits_group = n <= BATCHLAS_SYEV_LARGEST(batchlas_type_size(task->a.type));
    const bool served = fits_group || batchlas_syev_fits_blocks(gpu, task);
    if (queue->route == BATCHLAS_ROUTE_AUTO ? !served : batchlas_vendor_is_forced(queue))
        return batchlas_syev_by_vendor(queue, task, batchlas_syev_prefers_jacobi(task));
    if (!served)
        return batchlas_fail(BATCHLAS_UNSUPPORTED,
                             "n is %" PRId64 ", more than our own kernels serve on this card", n);
    if (n <= BATCHLAS_SYEV_JACOBI_LARGEST)
        return batchlas_syev_jacobi(gpu, task);
    if (fits_group)
        return fused[batchlas_type_index(task->a.type)](gpu, task);
    return batchlas_syev_by_blocks(queue, task);
}

batchlas_status batchlas_cuda_syev(batchlas_queue *queue, const batchlas_syev_task *task) {
    const batchlas_syevx_task general = batchlas_syev_as_syevx(task);
    return batchlas_cuda_syevx(queue, &general);
}

batchlas_status batchlas_cuda_stev(batchlas_queue *queue, const batchlas_stev_task *task) {
    const batchlas_syevx_task general = batchlas_stev_as_syevx(task);
    return batchlas_cuda_syevx(queue, &general);
}
