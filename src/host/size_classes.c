/* On the host, each item of a size-classes task is a part of its own. */
#include "core/size_classes.h"
#include "core/workspace.h"
#include "host/host.h"

static batchlas_view plain_item(const batchlas_class_operands *all, int k, int64_t item,
                                batchlas_item_dimensions d) {
    const batchlas_view *v = &all->given[k];
    const int64_t rows = batchlas_dimension_of(d, all->rules.rows[k]),
                  cols = batchlas_dimension_of(d, all->rules.cols[k]);
    const int64_t top = all->rules.rows[k] == BATCHLAS_DIM_M_LESS_R ? d.r : 0;
    const int64_t ld = batchlas_max(rows && cols ? batchlas_item_ld(v, item) : rows, 1);
    return (batchlas_view){.data = rows && cols ? batchlas_entry(v, top, 0, item) : NULL,
                           .type = v->type,
                           .read_only = v->read_only,
                           .rows = rows,
                           .cols = cols,
                           .batch = 1,
                           .ld = ld,
                           .stride = ld * cols};
}

static batchlas_status run_items(batchlas_queue *queue, const batchlas_class_operands *all) {
    batchlas_status status = BATCHLAS_OK;
    for (int64_t item = 0; !status && item < all->given[0].batch; item++) {
        batchlas_item_dimensions d;
        if (!batchlas_measure_item(&all->rules, item, &d)) {
            batchlas_host_report(queue, &all->report, item, BATCHLAS_INFO_SHAPES_DISAGREE);
            continue;
        }
        for (int k = 0; k < all->rules.count; k++)
            *all->places[k] = plain_item(all, k, item, d);
        *all->task->report = batchlas_report_from(all->report, item);
        status = batchlas_run_size_class(queue, all->task);
    }
    return status;
}

/* While sizing the arrays may not exist yet, so an item of the capacity stands for all. */
static batchlas_status size_for_capacity(batchlas_queue *queue, const batchlas_class_operands *all) {
    for (int k = 0; k < all->rules.count; k++) {
        const int of_rows = all->rules.rows[k] == BATCHLAS_DIM_M_LESS_R ? BATCHLAS_DIM_M : all->rules.rows[k];
        const batchlas_axis rows = batchlas_axis_of_length(batchlas_dimension_of(all->capacity, of_rows)),
                            cols = batchlas_axis_of_length(
                                batchlas_dimension_of(all->capacity, all->rules.cols[k]));
        *all->places[k] = batchlas_packed_at(batchlas_leading_block(all->given[k], rows, cols), NULL);
        all->places[k]->batch = 1;
    }
    return batchlas_run_size_class(queue, all->task);
}

batchlas_status batchlas_host_size_classes(batchlas_queue *queue, const batchlas_size_classes_task *task) {
    const batchlas_class_operands all = batchlas_class_operands_of(task);
    return queue->sizing ? size_for_capacity(queue, &all) : run_items(queue, &all);
}

batchlas_status batchlas_host_report_success(batchlas_queue *queue, const batchlas_success_task *t) {
    for (int64_t item = 0; !queue->sizing && t->report.info && item < t->batch; item++)
        batchlas_host_report(queue, &t->report, item, 0);
    return BATCHLAS_OK;
}
