/* The sparse product on the GPU: the choice of route. */
#include "cuda/sparse/spmm.h"

#include "cuda/operations.h"
#include "cuda/runtime/route.h"

/* Counting the copies that the route through cuSPARSE makes. */
static bool vendor_is_faster(batchlas_queue *queue, const batchlas_spmm_task *task) {
    const batchlas_csr_view *a = &task->a;
    const batchlas_tuning tuning = batchlas_tuning_of(queue, a->type);
    if (task->trans == BATCHLAS_NO_TRANS) {
        const int64_t rows = a->batch * a->rows;
        return a->capacity / a->rows >= tuning.spmm.long_row_from && rows <= tuning.spmm.few_rows_to &&
               (rows >= tuning.spmm.several_rows_from || task->c.cols == 1);
    }
    const int64_t column_bytes = task->c.rows * (int64_t)batchlas_type_size(a->type);
    const bool few = a->batch <= batchlas_min(tuning.spmm.transposed_items_to,
                                              a->capacity / tuning.spmm.transposed_entries_per_item);
    const bool uncached = column_bytes > tuning.spmm.shared_column_bytes_to &&
                          column_bytes * task->c.cols * a->batch > tuning.spmm.cache_bytes;
    return a->capacity >= tuning.spmm.transposed_entries_from && (few || uncached);
}

batchlas_status batchlas_cuda_spmm(batchlas_queue *queue, const batchlas_spmm_task *task) {
    const batchlas_choice choice = batchlas_choose_route(
        queue, (batchlas_routes){.vendor_obstacle = batchlas_vendor_spmm_obstacle(queue, task),
                                 .vendor_is_faster = vendor_is_faster(queue, task)});
    if (choice.status)
        return choice.status;
    const batchlas_status status = choice.vendor                      ? batchlas_spmm_by_vendor(queue, task)
                                   : task->trans == BATCHLAS_NO_TRANS ? batchlas_spmm_by_rows(queue, task)
                                                                      : batchlas_spmm_by_scatter(queue, task);
    return status || batchlas_spmm_is_irregular(task)
               ? status
               : batchlas_cuda_report_success(queue, &(batchlas_success_task){task->report, task->c.batch});
}
