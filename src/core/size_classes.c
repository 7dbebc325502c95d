#include "core/size_classes.h"

static bool is_present(const batchlas_operand_rule *operand) { return operand->view && operand->view->batch; }

bool batchlas_needs_size_classes(const batchlas_queue *queue, const batchlas_size_classes_task *task) {
    for (const batchlas_operand_rule *o = task->operands; o < task->operands + BATCHLAS_MOST_OPERANDS; o++)
        if (is_present(o) && (batchlas_view_is_mixed(o->view) || batchlas_view_is_listed(o->view)))
            return !queue->in_size_class;
    return false;
}

batchlas_status batchlas_in_size_classes(batchlas_queue *queue, const batchlas_size_classes_task *task) {
    if (!batchlas_needs_size_classes(queue, task))
        return task->run(queue, task->argument);
    for (const batchlas_operand_rule *o = task->operands; o < task->operands + BATCHLAS_MOST_OPERANDS; o++)
        if (is_present(o) && batchlas_max(o->view->rows, o->view->cols) > INT32_MAX)
            return batchlas_fail(BATCHLAS_UNSUPPORTED,
                                 "mixed sizes and indirect views take at most %d rows and columns", INT32_MAX);
    return queue->backend->size_classes(queue, task);
}

batchlas_class_operands batchlas_class_operands_of(const batchlas_size_classes_task *task) {
    batchlas_class_operands all = {.task = task,
                                   .rules.condition = task->condition,
                                   .capacity = {-1, -1, -1, -1},
                                   .report = *task->report};
    for (int place = 0; place < BATCHLAS_MOST_OPERANDS; place++) {
        const batchlas_operand_rule *o = &task->operands[place];
        if (!is_present(o))
            continue;
        const int k = all.rules.count++;
        all.places[k] = o->view;
        all.given[k] = *o->view;
        all.rules.shapes[k] = batchlas_shape_of(o->view);
        all.rules.rows[k] = (unsigned char)o->rows;
        all.rules.cols[k] = (unsigned char)o->cols;
        all.rules.lends[k] = o->rows == BATCHLAS_DIM_ONE || place + 1 == task->lender;
        batchlas_agrees(&all.capacity, o->rows, o->view->rows);
        batchlas_agrees(&all.capacity, o->cols, o->view->cols);
    }
    all.capacity.n = all.capacity.n < 0 ? all.capacity.m : all.capacity.n;
    all.capacity.r = all.capacity.r < 0 ? 0 : all.capacity.r;
    return all;
}

batchlas_status batchlas_run_size_class(batchlas_queue *queue, const batchlas_size_classes_task *task) {
    const bool outer = queue->in_size_class;
    queue->in_size_class = true;
    const batchlas_status status = task->run(queue, task->argument);
    queue->in_size_class = outer;
    return status;
}
