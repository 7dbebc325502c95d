/* gemv on the GPU: the choice of route. */
#include "core/size_classes.h"
#include "cuda/blas/gemm_vendor.h"
#include "cuda/blas/kernels.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"

static bool vendor_is_faster(batchlas_queue *queue, const batchlas_gemv_task *task) {
    const batchlas_view *a = &task->a;
    const batchlas_tuning tuning = batchlas_tuning_of(queue, a->type);
    const bool large = task->trans == BATCHLAS_NO_TRANS && a->cols >= tuning.gemv.vendor_cols_from &&
                       a->rows >= tuning.gemv.vendor_rows_from;
    return large ||
           (task->x.cols >= tuning.gemv.long_sum_from && task->y.cols * a->batch < tuning.gemv.few_sums_below);
}

/* Listed operands that cuBLAS is to get have been checked. */
static batchlas_status by_vendor(batchlas_queue *queue, const void *task) {
    return batchlas_gemv_by_vendor(queue, task, queue->route == BATCHLAS_ROUTE_VENDOR_POINTERS);
}

static batchlas_status check_for_vendor(batchlas_queue *queue, batchlas_gemv_task t) {
    const bool transposed = t.trans != BATCHLAS_NO_TRANS;
    return batchlas_in_size_classes(
        queue, &(batchlas_size_classes_task){
                   by_vendor, &t, &t.report,
                   .operands = {{&t.a, BATCHLAS_DIM_M, BATCHLAS_DIM_N},
                                {&t.x, BATCHLAS_DIM_ONE, transposed ? BATCHLAS_DIM_M : BATCHLAS_DIM_N},
                                {&t.y, BATCHLAS_DIM_ONE, transposed ? BATCHLAS_DIM_N : BATCHLAS_DIM_M}}});
}

static bool is_contiguous(const batchlas_view *row) { return row->ld == 1 && !batchlas_view_is_irregular(row); }

/* gemv reads a again for each item, where gemm keeps a broadcast one on chip. */
static batchlas_status as_gemm(batchlas_queue *queue, const batchlas_gemv_task *t) {
    return batchlas_cuda_gemm(queue,
                              &(batchlas_gemm_task){.a = t->a,
                                                    .b = batchlas_as_column(batchlas_row_as_vector(t->x)),
                                                    .c = batchlas_as_column(batchlas_row_as_vector(t->y)),
                                                    .alpha = t->alpha,
                                                    .beta = t->beta,
                                                    .trans_a = t->trans,
                                                    .trans_b = BATCHLAS_NO_TRANS,
                                                    .k = t->x.cols,
                                                    .report = t->report,
                                                    .alphas = t->alphas,
                                                    .betas = t->betas});
}

batchlas_status batchlas_cuda_gemv(batchlas_queue *queue, const batchlas_gemv_task *task) {
    if (batchlas_view_is_shared(&task->a) && is_contiguous(&task->x) && is_contiguous(&task->y))
        return as_gemm(queue, task);
    if (!batchlas_is_zero(task->alpha) && !batchlas_view_is_empty(&task->a)) {
        const char *obstacle = task->alphas.type || task->betas.type
                                   ? "cuBLAS takes no alpha or beta for each item"
                                   : batchlas_dense_obstacle(&task->a, &task->x, &task->y);
        const batchlas_choice choice =
            batchlas_choose_route(queue, (batchlas_routes){.vendor_obstacle = obstacle,
                                                           .vendor_is_faster = vendor_is_faster(queue, task)});
        if (choice.status || choice.vendor)
            return choice.status ? choice.status : check_for_vendor(queue, *task);
    }
    return batchlas_gemv_own(batchlas_gpu_of(queue), task);
}
