/* The tables of the size classes, which one kernel fills: see core/tasks/size_classes.h. */
#pragma once

#include "core/size_classes.h"
#include "device/gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { BATCHLAS_MOST_CLASSES = 32 };

/* A class has `slots` entries in each of its arrays, which follow one another. */
typedef struct batchlas_size_class {
    int32_t largest; /* of its items' M and N */
    bool wide;
    int32_t slots;
    int32_t *integers; /* the item in each slot, and then dimensions and lds */
    void **pointers;   /* to each operand's items */
} batchlas_size_class;

typedef struct batchlas_sorting {
    batchlas_item_rules rules;
    void *data[BATCHLAS_MOST_OPERANDS];
    int32_t entry_bytes[BATCHLAS_MOST_OPERANDS];

    /* Which of a class's arrays holds each of these, or -1 if none does. */
    signed char dimensions[BATCHLAS_DIM_COUNT], lds[BATCHLAS_MOST_OPERANDS], pointers[BATCHLAS_MOST_OPERANDS];

    /* Without `counts` there is one class, in which every item keeps its place, and a bad one gets `spares`. */
    int32_t *counts; /* of each class, less 1 */
    void *spares[BATCHLAS_MOST_OPERANDS];
    const int32_t *left_out; /* optional: an item whose entry is not 0 is neither entered nor reported */
    bool oriented;
    int class_count;
    batchlas_size_class classes[BATCHLAS_MOST_CLASSES]; /* by ascending size */
} batchlas_sorting;

/* Reports the bad items, and enters the others in their classes. `counts`, and with them the classes' integers,
 * must be -1 at first. */
batchlas_status batchlas_sort_items(batchlas_gpu *gpu, const batchlas_sorting *sorting,
                                    const batchlas_report *report);

/* Runs the task on one class, of the items whose entry of `left_out` is 0. So earlier kernels can choose each
 * item's method, and the host need not wait to learn which. The views may be those of a size class. */
batchlas_status batchlas_in_selection(batchlas_queue *queue, const batchlas_size_classes_task *task,
                                      const int32_t *left_out);

/* Whether a mixed batch is large enough to gain from more than one class. */
bool batchlas_sorting_pays(batchlas_queue *queue, const batchlas_view *view);

/* Whether a routine whose kernel checks each item itself, up to the order `largest`, should do without classes.
 */
bool batchlas_suits_one_launch(batchlas_queue *queue, const batchlas_view *a, bool others_mixed,
                               int64_t largest);

#ifdef __cplusplus
}
#endif
