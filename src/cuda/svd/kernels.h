/* The kernels behind gesvd. */
#pragma once

#include "device/gpu.h"
#include "device/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The most rows that the Jacobi kernel takes: a warp's lanes, times the most entries that each holds. */
enum { BATCHLAS_SVD_MOST_ENTRIES = 16, BATCHLAS_SVD_LARGEST = 32 * BATCHLAS_SVD_MOST_ENTRIES };

/* How a kernel reads a view. */
typedef struct batchlas_svd_source {
    batchlas_view view;
    bool upper;   /* what is below the diagonal counts as 0 */
    bool adjoint; /* and then the conjugate transpose is taken */
} batchlas_svd_source;

/* The decomposition of `x`, which has no more columns than rows, goes to the task's s, u and vh. */
typedef struct batchlas_svd_problem {
    batchlas_gesvd_task task;
    batchlas_svd_source x;
    bool swapped;              /* the task wants the decomposition of x^H */
    const int32_t *magnitudes; /* if x comes from a scaled copy */
} batchlas_svd_problem;

/* Copies `from` to `to`, which may differ in precision, but for entries below epsilon^2. With `magnitudes`,
 * each item is first scaled to entries near 1, or zeroed if it is not finite, and the leading bits of its
 * largest entry are noted there. */
batchlas_status batchlas_svd_pack(batchlas_gpu *gpu, const batchlas_svd_source *from, const batchlas_view *to,
                                  int32_t *magnitudes);

/* Writes the task's s from the vendor's packed values and info, and reports each item. */
batchlas_status batchlas_svd_unpack(batchlas_gpu *gpu, const batchlas_svd_problem *problem, const void *values,
                                    const int32_t *info);

/* How the Jacobi kernel spreads items over threads. */
typedef struct batchlas_svd_plan {
    int entries;   /* of a column, in each lane */
    int lanes;     /* in a subgroup, which holds two columns */
    int subgroups; /* in a group, which has one item */
    int groups;    /* in a block of threads */
    int panels;    /* of `subgroups` columns each, an even number; a group holds two at a time */
    int blocks;    /* that share an item, which needs more than two panels */
} batchlas_svd_plan;

/* How far the blocks that share an item have come. */
typedef struct batchlas_svd_progress {
    int32_t drawn, finished, unsettled_sweeps;
} batchlas_svd_progress;

/* A lane's entries come in multiples of this, up to four of them, or else number BATCHLAS_SVD_MOST_ENTRIES. */
#define BATCHLAS_SVD_ENTRY_STEP(scalar_bytes) ((scalar_bytes) > 8 ? 2 : 4)

/* The bytes that a lane needs to hand on its part of a column. An odd multiple of 16 avoids bank conflicts. */
#define BATCHLAS_SVD_SLOT_BYTES(scalar_bytes, entries, vectors)                                                \
    (16 * (((scalar_bytes) * (entries) * (1 + (vectors)) / 16 + 1) | 1))

/* The most threads of a block that the registers hold. */
#define BATCHLAS_SVD_MOST_THREADS(slot_bytes) ((slot_bytes) <= 144 ? 512 : (slot_bytes) <= 208 ? 384 : 256)

/* With more than two panels, x must come from a scaled copy, `spilled` is a buffer for the entries of each
 * column, and `progress` is zero for each item. */
typedef batchlas_status batchlas_svd_kernel(batchlas_gpu *, const batchlas_svd_problem *,
                                            const batchlas_svd_plan *, void *spilled,
                                            batchlas_svd_progress *progress);
batchlas_svd_kernel BATCHLAS_EACH_TYPE(batchlas_svd_sweep);

#ifdef __cplusplus
}
#endif
