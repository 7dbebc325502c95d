/* The kernels behind gesvd. */
#pragma once

#include "device/gpu.h"
#include "device/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The most rows that the Jacobi kernel takes: a warp's lanes, times the most entries that each holds. */
enum { BATCHLAS_SVD_MOST_ENTRIES = 32, BATCHLAS_SVD_LARGEST = 32 * BATCHLAS_SVD_MOST_ENTRIES };

/* How a kernel reads a view. */
typedef struct batchlas_svd_source {
    batchlas_view view;
    bool upper;   /* what is below the diagonal counts as 0 */
    bool adjoint; /* and then the conjugate transpose is taken */
    bool signs;   /* for batchlas_svd_pack: only the signs of the diagonal are taken */
} batchlas_svd_source;

/* The decomposition of `x`, which has no more columns than rows, goes to the task's s, u and vh. */
typedef struct batchlas_svd_problem {
    batchlas_gesvd_task task;
    batchlas_svd_source x;
    bool swapped;              /* the task wants the decomposition of x^H */
    const int32_t *magnitudes; /* if x comes from a scaled copy */
    bool triangle_of_two_qrs;  /* x is that, and the Jacobi kernel gives only its left vectors */
} batchlas_svd_problem;

/* Whether the Jacobi kernel keeps the product of its rotations. */
static inline bool batchlas_svd_accumulates(const batchlas_svd_problem *p) {
    return p->task.vectors && !p->triangle_of_two_qrs;
}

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

/* A lane's entries are 1 to 4 times this. Where it does not accumulate, they may also be 6 or 8 times this, or
 * BATCHLAS_SVD_MOST_ENTRIES, and only those kernels take more than two panels. */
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

/* The route through the Gram matrix. X is the task's a, or if that is wide its adjoint. */
typedef struct batchlas_svd_gram {
    batchlas_gesvd_task task;
    batchlas_view v;        /* X^H X, and then its eigenvectors */
    const int32_t *refused; /* by the screen, which is optional */
    const int32_t *infos;   /* from syev */
    int32_t *done;          /* becomes 1 for an item that has been solved and reported, and else 0 */
} batchlas_svd_gram;

/* An item on chip has at most so many rows and columns, and three matrices with this ld. */
enum { BATCHLAS_SVD_ON_CHIP_LARGEST = 64 };
BATCHLAS_INLINE int batchlas_svd_on_chip_ld(int rows) { return (rows + 7) / 8 * 8 + 4; }

static inline int64_t batchlas_svd_on_chip_bytes(const batchlas_view *a) {
    const int k = (int)batchlas_min(a->rows, a->cols), length = (int)batchlas_max(a->rows, a->cols);
    return (int64_t)batchlas_type_size(a->type) * k *
               (batchlas_svd_on_chip_ld(length) + 2 * batchlas_svd_on_chip_ld(k) + 2) +
           80;
}

/* The first writes -X^H X to v's upper triangle. Below it, it writes a matrix of order k - 1 that is positive
 * definite if the route suits the item. The second makes the decomposition from the eigenvectors. */
typedef batchlas_status batchlas_svd_gram_kernel(batchlas_gpu *, const batchlas_svd_gram *);
batchlas_svd_gram_kernel batchlas_svd_form_gram, batchlas_svd_refine_on_chip;

/* Sets v to the identity where syev has failed. */
batchlas_svd_gram_kernel batchlas_svd_reset_failures;

/* From h = B^H B, where B = X V, finds the two matrices that multiply B and V. Those of the `last` correction
 * give the singular vectors, and it writes s and `done`. An earlier one writes I + W and W for a rotation. */
typedef struct batchlas_svd_correction {
    batchlas_view h;
    batchlas_svd_source left, right;
    bool last;
} batchlas_svd_correction;

batchlas_status batchlas_svd_correct(batchlas_gpu *gpu, const batchlas_svd_gram *gram,
                                     const batchlas_svd_correction *correction);

#ifdef __cplusplus
}
#endif
