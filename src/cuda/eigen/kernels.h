/* Our eigensolvers for small items. Each is one kernel, and needs no workspace. */
#pragma once

#include "device/gpu.h"
#include "device/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { BATCHLAS_SYEV_JACOBI_LARGEST = 4 };

/* The largest order for a group of threads. Past it, too few items share a multiprocessor. */
#define BATCHLAS_SYEV_LARGEST(scalar_bytes) ((scalar_bytes) > 8 ? 64 : (scalar_bytes) > 4 ? 80 : 96)

typedef struct batchlas_syev_item {
    double unscale; /* from the scaled item's eigenvalues to the caller's */
    int16_t order, wanted, info;
} batchlas_syev_item;

/* The task for `count` items from `first` on. */
batchlas_syevx_task batchlas_syevx_chunk(const batchlas_syevx_task *task, int64_t first, int64_t count);

typedef batchlas_status batchlas_syev_kernel(batchlas_gpu *, const batchlas_syevx_task *);

/* A thread for each item, to BATCHLAS_SYEV_JACOBI_LARGEST; and a group of threads, to BATCHLAS_SYEV_LARGEST. */
batchlas_syev_kernel batchlas_syev_jacobi, BATCHLAS_EACH_TYPE(batchlas_syev_small);

#ifdef __cplusplus
}
#endif
