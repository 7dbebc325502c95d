/* syev, syevx and stev on the GPU: the choice of route. */
#include "cuda/eigen/eigen.h"
#include "cuda/eigen/syev_blocks.h"
#include "cuda/eigen/syev_vendor.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"
#include "cuda/runtime/size_classes.h"

bool batchlas_own_syev_serves(const batchlas_gpu *gpu, batchlas_type type, int64_t n) {
    const batchlas_syevx_task task = {
        .a = {.type = type, .cols = n}, .w = {.type = batchlas_real_type(type), .cols = n}, .vectors = true};
    return batchlas_syev_fits_blocks(gpu, &task);
}

static batchlas_status solve(batchlas_queue *queue, const batchlas_syevx_task *task) {
    static batchlas_syev_kernel *const small[] = {BATCHLAS_EACH_TYPE(batchlas_syev_small)};
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const int64_t n = task->a.cols;
    const bool fits_group = n <= BATCHLAS_SYEV_LARGEST(batchlas_type_size(task->a.type));
    const bool served = fits_group || batchlas_syev_fits_blocks(gpu, task);
    /* cuSOLVER gives a lone item the whole card. */
    const bool alone = task->a.batch == 1 && !task->tridiagonal &&
                       n > batchlas_tuning_of(queue, task->a.type).syev.cusolver_alone_above &&
                       !queue->backend->capturing(queue);
    const batchlas_choice choice = batchlas_choose_route(
        queue,
        (batchlas_routes){.own_obstacle = served ? NULL : "n is more than our own kernels serve on this card",
                          .vendor_is_faster = alone});
    if (choice.status)
        return choice.status;
    if (choice.vendor) {
        const batchlas_tuning tuning = batchlas_tuning_of(queue, task->a.type);
        return batchlas_syev_by_vendor(queue, task, n <= tuning.syev.vendor_jacobi_to,
                                       !choice.forced &&
                                           task->a.batch <= n / tuning.syev.cusolver_order_per_item);
    }
    if (n <= BATCHLAS_SYEV_JACOBI_LARGEST)
        return batchlas_syev_jacobi(gpu, task);
    if (fits_group)
        return small[batchlas_type_index(task->a.type)](gpu, task);
    return batchlas_syev_by_blocks(queue, task);
}

/* A class has room for only so many of the wanted pairs. An item that wants more is flagged, as it should be.
 */
static batchlas_status solve_class(batchlas_queue *queue, const void *argument) {
    batchlas_syevx_task t = *(const batchlas_syevx_task *)argument;
    t.w.cols = t.w.active_cols.capacity = batchlas_min(t.w.cols, t.a.cols - t.first);
    if (t.vectors)
        t.v = batchlas_leading_block(t.v, batchlas_rows_of(&t.v), batchlas_cols_of(&t.w));
    return solve(queue, &t);
}

/* Every route checks each item itself, so classes serve speed alone. */
batchlas_status batchlas_cuda_syevx(batchlas_queue *queue, const batchlas_syevx_task *task) {
    const bool own = queue->route == BATCHLAS_ROUTE_AUTO || queue->route == BATCHLAS_ROUTE_OWN;
    if (!own || !batchlas_syevx_is_mixed(task) || queue->in_size_class ||
        !batchlas_sorting_pays(queue, &task->a))
        return solve(queue, task);
    batchlas_syevx_task t = *task;
    const batchlas_dimension wanted = t.whole ? BATCHLAS_DIM_M : BATCHLAS_DIM_R;
    return batchlas_in_size_classes(
        queue, &(batchlas_size_classes_task){
                   solve_class, &t, &t.report,
                   .operands = {{&t.a, t.tridiagonal ? BATCHLAS_DIM_ONE : BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                                {&t.e, BATCHLAS_DIM_ONE, BATCHLAS_DIM_M_LESS_ONE},
                                {&t.w, BATCHLAS_DIM_ONE, wanted},
                                {&t.v, BATCHLAS_DIM_M, wanted}},
                   .lender = 4, .least = t.first, .writes_first = t.whole && t.vectors && !t.tridiagonal});
}

batchlas_status batchlas_cuda_syev(batchlas_queue *queue, const batchlas_syev_task *task) {
    const batchlas_syevx_task general = batchlas_syev_as_syevx(task);
    return batchlas_cuda_syevx(queue, &general);
}

batchlas_status batchlas_cuda_stev(batchlas_queue *queue, const batchlas_stev_task *task) {
    const batchlas_syevx_task general = batchlas_stev_as_syevx(task);
    return batchlas_cuda_syevx(queue, &general);
}
