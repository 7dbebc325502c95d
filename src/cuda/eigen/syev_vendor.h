/* The route through cuSOLVER's eigensolvers, and the kernels on either side of them. */
#pragma once

#include "cuda/eigen/kernels.h"

#ifdef __cplusplus
extern "C" {
#endif

/* By XsyevBatched, or with `jacobi` by syevjBatched, which serves n up to 32 and one size for all items.
 * Given items `one_by_one`, cuSOLVER spreads each over the card. */
batchlas_status batchlas_syev_by_vendor(batchlas_queue *queue, const batchlas_syevx_task *task, bool jacobi,
                                        bool one_by_one);

/* The most blocks that share an item. */
enum { BATCHLAS_SYEV_MOST_BLOCKS = 256 };

/* `count` items of a task from `first` on, and their packed copies in the workspace, at the task's full size.
 */
typedef struct batchlas_syev_chunk {
    int64_t first, count;
    void *a, *w;
    int32_t *info;     /* cuSOLVER's */
    double *largest;   /* of each item's real and imaginary parts; infinite if one is not finite */
    double *of_blocks; /* the same for each of an item's blocks */
} batchlas_syev_chunk;

/* The blocks that share an item of order n. */
static inline int batchlas_syev_blocks_per_item(int64_t n) {
    return (int)batchlas_min(batchlas_max(1, batchlas_ceil_div(n * n, 4096)), BATCHLAS_SYEV_MOST_BLOCKS);
}

/* Makes each copy a finite Hermitian matrix of moderate norm, whose lowest eigenpairs are its item's, scaled
 * and shifted.
 */
batchlas_status batchlas_syev_pack(batchlas_queue *queue, const batchlas_syevx_task *task,
                                   const batchlas_syev_chunk *chunk);

/* Writes the wanted results in ascending order, and reports each item. It reads no workspace for an item of
 * order 0.
 */
batchlas_status batchlas_syev_unpack(batchlas_queue *queue, const batchlas_syevx_task *task,
                                     const batchlas_syev_chunk *chunk);

#ifdef __cplusplus
}
#endif
