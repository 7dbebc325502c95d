/* Reading the device's record of failed items, without waiting for the queue's work. */
#pragma once

#include "device/gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In mapped host memory. */
typedef struct batchlas_mailbox {
    batchlas_record drained;
    int dirty;
} batchlas_mailbox;

typedef struct batchlas_failure_reader {
    batchlas_block record, mailbox;
    cudaStream_t stream;
    unsigned long long latest_key;
} batchlas_failure_reader;

/* Closing is harmless after a failed or a missing open. */
batchlas_status batchlas_failures_open(batchlas_queue *queue);
void batchlas_failures_close(batchlas_queue *queue);

batchlas_status batchlas_cuda_take_failures(batchlas_queue *queue, batchlas_failures *failures);

/* Enqueues the kernel that empties gpu->record into `drained`. */
batchlas_status batchlas_drain_record(batchlas_gpu *gpu, batchlas_record *drained);

#ifdef __cplusplus
}
#endif
