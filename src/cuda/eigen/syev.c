/* syev, syevx and stev on the GPU: the choice of route. */
#include "cuda/eigen/syev_blocks.h"
#include "cuda/eigen/syev_vendor.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"

batchlas_status batchlas_cuda_syevx(batchlas_queue *queue, const batchlas_syevx_task *task) {
    static batchlas_syev_kernel *const small[] = {BATCHLAS_EACH_TYPE(batchlas_syev_small)};
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const int64_t n = task->a.cols;
    const bool fits_group = n <= BATCHLAS_SYEV_LARGEST(batchlas_type_size(task->a.type));
    const bool served = fits_group || batchlas_syev_fits_blocks(gpu, task);
    const batchlas_choice choice = batchlas_choose_route(
        queue,
        (batchlas_routes){.own_obstacle = served ? NULL : "n is more than our own kernels serve on this card"});
    if (choice.status)
        return choice.status;
    if (choice.vendor)
        return batchlas_syev_by_vendor(queue, task,
                                       n <= batchlas_tuning_of(queue, task->a.type).syev.vendor_jacobi_to);
    if (n <= BATCHLAS_SYEV_JACOBI_LARGEST)
        return batchlas_syev_jacobi(gpu, task);
    if (fits_group)
        return small[batchlas_type_index(task->a.type)](gpu, task);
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
