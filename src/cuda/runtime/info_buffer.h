/* A routine in which several blocks or launches judge one item collects their sink in a info_buffer: one info
 * for each item, in workspace. A lower index outranks a higher one, and any index the two named codes. */
#pragma once

#include "device/gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Where a kernel's sink go: to `info_buffer` if there is one, else to `report` if there is one, else nowhere.
 */
typedef struct batchlas_info_sink {
    const batchlas_report *report;
    int32_t *info_buffer;
    int64_t offset; /* added to an index, where the kernel sees a diagonal block of the item */
    bool no_index;  /* an earlier step has settled any index */
} batchlas_info_sink;

/* A run of items, whose info_buffer starts at 0. */
typedef struct batchlas_info_chunk {
    int64_t first, count;
    int32_t *info_buffer;
    char *room; /* fixed + per_item * count bytes, aligned to 256 */
} batchlas_info_chunk;

typedef struct batchlas_info_job {
    batchlas_status (*run)(batchlas_queue *, const void *argument, batchlas_info_chunk);
    const void *argument;
    int64_t batch, most_items; /* in all, and in a part */
    size_t fixed, per_item;    /* further workspace; `run` must claim none */
    batchlas_report report;
} batchlas_info_job;

/* Cuts the batch to fit the workspace, runs each part, and reports its info_buffer. While sizing it only
 * claims. */
batchlas_status batchlas_with_info_buffer(batchlas_queue *queue, const batchlas_info_job *job);

#ifdef __cplusplus
}
#endif
