/* Runs a routine whose steps merge their infos in a buffer in the workspace, and reports the buffer at the end.
 */
#pragma once

#include "device/gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A chunk of the batch. Its info buffer starts as zeros. */
typedef struct batchlas_info_chunk {
    int64_t first, count;
    int32_t *info_buffer;
    char *workspace; /* fixed + per_item * count bytes, aligned to 256 */
} batchlas_info_chunk;

typedef struct batchlas_info_job {
    batchlas_status (*run)(batchlas_queue *, const void *argument, batchlas_info_chunk);
    const void *argument;
    int64_t batch, most_items; /* in all, and in a chunk */
    size_t fixed, per_item;    /* further workspace; `run` must acquire none */
    batchlas_report report;
} batchlas_info_job;

/* Cuts the batch to fit the workspace, runs each chunk, and reports its infos. */
batchlas_status batchlas_with_info_buffer(batchlas_queue *queue, const batchlas_info_job *job);

#ifdef __cplusplus
}
#endif
