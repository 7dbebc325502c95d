/* What every family's tasks need. */
#pragma once

#include <batchlas/array.h>
#include <batchlas/csr.h>
#include <batchlas/elementwise.h>
#include <batchlas/fill.h>
#include <batchlas/flags.h>
#include <batchlas/kernel_view.h>
#include <batchlas/owner.h>
#include <batchlas/queue.h>
#include <batchlas/slice.h>
#include <batchlas/span.h>

/* Where items' outcomes go: to `info`, or else to the queue's record of failures. */
typedef struct batchlas_report {
    int32_t *info;
    int64_t stride;
    int routine;          /* a batchlas_routine */
    int64_t first_item;   /* of the chunk at hand */
    const int32_t *items; /* in a size class: the item in each slot, or -1 for a slot that is vacant */
} batchlas_report;

/* The items that take part in a step of an iteration: those whose level is above the threshold, or all if there
 * are no levels. */
typedef struct batchlas_mask {
    const int32_t *levels;
    int32_t threshold;
} batchlas_mask;

BATCHLAS_INLINE bool batchlas_takes_part(batchlas_mask mask, int64_t item) {
    return !mask.levels || mask.levels[item] > mask.threshold;
}

/* The mask for the items from `first` on. */
static inline batchlas_mask batchlas_mask_from(batchlas_mask mask, int64_t first) {
    mask.levels = mask.levels ? mask.levels + first : NULL;
    return mask;
}

/* Gives every item the info 0. */
typedef struct batchlas_success_task {
    batchlas_report report;
    int64_t batch;
} batchlas_success_task;
