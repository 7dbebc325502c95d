/* What both back ends, and the routines, need around core/tasks/size_classes.h. */
#pragma once

#include "core/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether an operand has mixed sizes or is listed, and the call is not already that of a size class. */
bool batchlas_needs_size_classes(const batchlas_queue *queue, const batchlas_size_classes_task *task);

/* Runs the task in size classes if it needs them, and otherwise as it is. */
batchlas_status batchlas_in_size_classes(batchlas_queue *queue, const batchlas_size_classes_task *task);

/* A task with the operands that it has, as they were given. */
typedef struct batchlas_class_operands {
    const batchlas_size_classes_task *task;
    batchlas_view *places[BATCHLAS_MOST_OPERANDS], given[BATCHLAS_MOST_OPERANDS];
    batchlas_item_rules rules;
    batchlas_item_dimensions capacity;
    batchlas_report report;
} batchlas_class_operands;

batchlas_class_operands batchlas_class_operands_of(const batchlas_size_classes_task *task);

/* Calls the task's `run` on the part that has been put in its places. */
batchlas_status batchlas_run_size_class(batchlas_queue *queue, const batchlas_size_classes_task *task);

#ifdef __cplusplus
}
#endif
