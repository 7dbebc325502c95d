/* What a kernel's launcher needs to know of a CUDA queue. */
#pragma once

#include "core/workspace.h"

#include <assert.h>
#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Items that failed without an `info`, in device memory. All zero means none. */
typedef struct batchlas_record {
    unsigned long long first; /* the complement of the least key */
    unsigned long long count;
} batchlas_record;

/* A failure's key, from the top: the call's serial number, the routine, the item, and the kind of info. */
enum { BATCHLAS_KEY_ITEM = 2, BATCHLAS_KEY_ROUTINE = 37, BATCHLAS_KEY_SERIAL = 44 };
enum { BATCHLAS_KIND_POSITIVE, BATCHLAS_KIND_NOT_FINITE, BATCHLAS_KIND_SHAPES_DISAGREE };
enum { BATCHLAS_LAST_SERIAL = (1 << (64 - BATCHLAS_KEY_SERIAL)) - 1 };
static_assert(BATCHLAS_ROUTINE_COUNT <= 1 << (BATCHLAS_KEY_SERIAL - BATCHLAS_KEY_ROUTINE),
              "the key needs more bits for the routine");

/* Where a kernel's infos go. Several blocks or launches that judge one item merge theirs in an info buffer,
 * with one entry for each item. Without one they go to `report`, and without that nowhere. */
typedef struct batchlas_info_sink {
    const batchlas_report *report;
    int32_t *info_buffer;
    int64_t offset; /* added to an index, where the kernel sees a diagonal block of the item */
    bool no_index;  /* an earlier step has settled any index */
} batchlas_info_sink;

/* What plans and allocations need to know of a card. Tests may lower the limits. */
typedef struct batchlas_card {
    int multiprocessors;
    int shared_per_block;   /* the most bytes of shared memory that a block may opt in to */
    int concurrent_managed; /* the host may touch managed memory while kernels run */
    int reaches_pageable;   /* kernels may use plain host memory */
    int integrated;         /* it has no memory but the host's */
    int cost_of_doubles;    /* of their arithmetic, as a multiple of that of floats */
} batchlas_card;

/* A CUDA queue begins with this. */
typedef struct batchlas_gpu {
    batchlas_queue base;
    batchlas_card card;
    batchlas_record *record;
    volatile int *dirty; /* mapped host memory: set once `record` holds a failure */
    uint32_t serial;     /* public calls since the record was last read, up to BATCHLAS_LAST_SERIAL */
} batchlas_gpu;

static inline batchlas_gpu *batchlas_gpu_of(batchlas_queue *queue) { return (batchlas_gpu *)queue; }

/* The batch that a plan is made for, wherever the plan can change the rounding. BATCHLAS_ROUTE_OWN promises
 * that an item's bits do not depend on its batch, so it always plans for one that fills the card. */
static inline int64_t batchlas_planned_batch(const batchlas_gpu *gpu, int64_t batch) {
    return gpu->base.route == BATCHLAS_ROUTE_OWN ? 1 << 24 : batch;
}

/* The status for what the runtime call `what` returned. A failure sets the message. */
batchlas_status batchlas_cuda_status(cudaError_t error, const char *what);

/* Enqueues a kernel that has one parameter. Does nothing while sizing, or for an empty grid. */
batchlas_status batchlas_launch(batchlas_gpu *gpu, const void *kernel, int64_t blocks, int threads,
                                size_t shared_bytes, void *parameter);

#ifdef __cplusplus
}
#endif
