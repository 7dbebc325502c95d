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

/* Gives every item the info 0. */
typedef struct batchlas_success_task {
    batchlas_report report;
    int64_t batch;
} batchlas_success_task;
