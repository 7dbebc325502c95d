/* gemm on the GPU: the choice of route. */
#include "cuda/blas/gemm_vendor.h"
#include "cuda/blas/kernels.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"

static bool vendor_is_faster(batchlas_queue *queue, const batchlas_gemm_task *task) {
    const batchlas_tuning tuning = batchlas_tuning_of(queue, task->c.type);
    const int64_t size = batchlas_max(batchlas_max(task->c.rows, task->c.cols), task->k);
    if (size <= tuning.gemm.brief_size_to && task->c.batch <= tuning.gemm.brief_items_to)
        return false;
    if (tuning.gemm.odd_ld_own_to && (task->a.ld | task->b.ld) % 2)
        return size > tuning.gemm.odd_ld_own_to;
    return size > tuning.gemm.own_to[(size > 32) + (size > 64) + (size > 128)];
}

batchlas_status batchlas_cuda_gemm(batchlas_queue *queue, const batchlas_gemm_task *task) {
    static batchlas_gemm_kernel *const own[2][4] = {{BATCHLAS_EACH_TYPE(batchlas_gemm_uniform)},
                                                    {BATCHLAS_EACH_TYPE(batchlas_gemm_mixed)}};
    if (batchlas_gemm_multiplies(task)) {
        const batchlas_choice choice = batchlas_choose_route(
            queue, (batchlas_routes){.vendor_obstacle = batchlas_dense_obstacle(&task->a, &task->b, &task->c),
                                     .vendor_is_faster = vendor_is_faster(queue, task)});
        if (choice.status || choice.vendor)
            return choice.status ? choice.status : batchlas_gemm_by_vendor(queue, task, choice.pointers);
    }
    const bool mixed = batchlas_view_is_mixed(&task->a) || batchlas_view_is_mixed(&task->b) ||
                       batchlas_view_is_mixed(&task->c);
    return own[mixed][batchlas_type_index(task->c.type)](batchlas_gpu_of(queue), task);
}
