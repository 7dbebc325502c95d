/* Our eigensolver with a block of threads for each item, which suits large items:
 *
 * - reduce: A = Q T Q^H, by strips in memory until the triangle fits the registers, and then by tiles there.
 *   stev loads T instead.
 * - bisect: T's eigenvalues, where no vectors are wanted. The other stages are for vectors.
 * - divide: divide and conquer, for T's eigenvalues and the factors whose product is its eigenvectors Z.
 * - gemm: that product, once for each level of the tree.
 * - transform: V = Q Z. */
#pragma once

#include "cuda/eigen/kernels.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    BATCHLAS_BLOCKS_LARGEST = 1024,
    BATCHLAS_BLOCKS_NARROW_TO = 512, /* larger items need the wide forms of `divide` and `transform` */
    BATCHLAS_BLOCKS_LEAF = 16,       /* the most rows of a node whose vectors `divide` multiplies out itself */
    BATCHLAS_BLOCKS_ROWS = 16, /* of a column, that one thread of `transform` holds; twice as many if wide */
    BATCHLAS_BLOCKS_PHASES = 4 /* the lengths to which reflectors are padded */
};

/* What the stages hand on, for one part of the batch. Unless A's upper triangle is given, T stands for A with
 * its rows and columns in reverse order. */
typedef struct batchlas_blocks_work {
    int n;
    int64_t count;
    int items_per_sm; /* the items of the whole batch for each multiprocessor, or some dozens if there are more
                       */
    batchlas_syev_item *items;
    void *tridiagonal; /* [item][n] pairs of a diagonal entry and the one below it */

    int blocks, warps; /* that reduce an item's strips, and in each of those; no warps if it needs no strips */
    int resident_strips; /* of its triangle, in shared memory */
    int spilled_entries; /* of all the strips, and then of the blocks' two buffers for sums */
    void *spilled;       /* [item][spilled_entries] */

    /* The rest is for vectors. */
    bool wide;      /* those forms are slower, but also need less shared memory */
    bool by_runs;   /* `transform` takes the reflectors in runs, on the tensor cores */
    int lanes;      /* that share a column in `transform` */
    int phase_bits; /* see below */
    int reflector_entries;
    void *reflectors;   /* [item][reflector_entries], or NULL for stev */
    int padded, levels; /* T is padded to the order leaf * 2^levels */
    int first, width;   /* the columns of Z that are formed */
    void *tree;         /* see below; it takes the place of `spilled` */
} batchlas_blocks_work;

BATCHLAS_INLINE int batchlas_phase_step(const batchlas_blocks_work *work) { return 1 << work->phase_bits; }

/* The reflectors I - tau v v^H: first each tau, and then each v, whose last entry is at its pivot. They come in
 * phases of so many pivots, and are padded with zeros to the end of their phase. */
BATCHLAS_INLINE int batchlas_reflector_start(const batchlas_blocks_work *work, int pivot) {
    const int step = batchlas_phase_step(work), phase = pivot >> work->phase_bits;
    return (work->n + 3) / 4 * 4 + step * (phase + 1) * (pivot - step * phase / 2);
}

/* At depth d the tree's nodes have the order m = padded / 2^d. Their merging factors U, and their eigenvectors
 * Z = diag(Z1, Z2) U, are each an array [item][padded][m]. Z overwrites factors that have been used, or at odd
 * depths has a buffer of its own. These are the arrays' places in `tree`. */
BATCHLAS_INLINE int64_t batchlas_factors_start(const batchlas_blocks_work *work, int depth) {
    return work->count * work->padded * 2 * (work->padded - (work->padded >> depth));
}

BATCHLAS_INLINE int64_t batchlas_vectors_start(const batchlas_blocks_work *work, int depth) {
    return work->count * work->padded * (2 * work->padded - (depth % 2 ? 0 : work->padded >> depth));
}

/* The columns in a strip of the triangle, and the entries of the first `strips`. */
BATCHLAS_INLINE int batchlas_strip_width(size_t scalar_bytes) { return scalar_bytes == 4 ? 8 : 4; }

BATCHLAS_INLINE int batchlas_strip_start(int width, int strips) {
    return width * width * strips * (strips + 1) / 2;
}

/* A warp that streams complex doubles takes twice the registers. */
#define BATCHLAS_STRIP_MOST_WARPS(scalar_bytes) ((scalar_bytes) > 8 ? 8 : 16)

/* The order of the triangle that fits the registers. One more column fits beside it. */
enum { BATCHLAS_TILE_SIDE = 16 };
#define BATCHLAS_TILED_ORDER(scalar_bytes) (BATCHLAS_TILE_SIDE * BATCHLAS_SYEV_MOST_TILES(scalar_bytes))

/* The entries of shared memory that `reduce` needs beside the triangle: a few scalars, four vectors, and
 * `more`. */
enum { BATCHLAS_REDUCTION_SCALARS = 48 };

BATCHLAS_INLINE int batchlas_reduction_extras(int n, int more) {
    return (n + 7) / 8 * 8 * (4 + more) + BATCHLAS_REDUCTION_SCALARS;
}

/* The entries of a buffer through which an item's blocks exchange their sums. */
BATCHLAS_INLINE int batchlas_exchange_entries(const batchlas_blocks_work *work) {
    return (work->blocks + 1) / 2 * 4 + (work->n + 7) / 8 * 8 * (3 + work->blocks);
}

/* The memory of `divide`, for each row of T: for the merges, and for the leaves' vectors. If wide, it keeps the
 * latter in the workspace, after the tree. */
#define BATCHLAS_MERGE_ROW_BYTES(real_bytes) (14 * (real_bytes) + 8)
#define BATCHLAS_LEAF_ROW_BYTES(real_bytes) (BATCHLAS_BLOCKS_LEAF * (real_bytes) + 16)

BATCHLAS_INLINE int64_t batchlas_tree_entries(const batchlas_blocks_work *work) {
    return work->padded * work->padded / 2 * 5;
}

static inline int64_t batchlas_divide_bytes(const batchlas_blocks_work *work, int64_t real_bytes) {
    return batchlas_round_up(work->padded, 32) *
           (BATCHLAS_MERGE_ROW_BYTES(real_bytes) + (work->wide ? 0 : BATCHLAS_LEAF_ROW_BYTES(real_bytes)));
}

/* The entries of shared memory in `transform`: every tau, and two buffers of so many reflectors, or if wide of
 * half as many. */
enum { BATCHLAS_TRANSFORM_RUN = 8 };

static inline int64_t batchlas_transform_entries(const batchlas_blocks_work *work) {
    return batchlas_round_up(work->n, 4) + batchlas_round_up(work->n, batchlas_phase_step(work)) *
                                               (work->wide ? 1 : 2) * BATCHLAS_TRANSFORM_RUN;
}

/* The same by runs. */
enum {
    BATCHLAS_RUN_LENGTH = 16,
    BATCHLAS_RUN_TRIANGLE =
        192, /* the entries of a run's factor, which follows the reflectors in the workspace */
    BATCHLAS_RUN_TILE_ROWS = 128, /* that a warp holds */
    BATCHLAS_RUN_TILE_COLS = 16,
    BATCHLAS_RUN_SUMS = 320, /* the doubles for a warp's product with a run, with padding */
    BATCHLAS_RUN_MOST_WARPS = 12
};

#define BATCHLAS_RUN_LD(real_bytes) (BATCHLAS_RUN_TILE_ROWS + 32 / (real_bytes))

static inline int batchlas_run_bytes(int n, int real_bytes, int warps) {
    const int tiles = (int)batchlas_ceil_div(n, BATCHLAS_RUN_TILE_ROWS);
    return 2 * real_bytes *
               (BATCHLAS_RUN_TRIANGLE + tiles * BATCHLAS_RUN_LENGTH * BATCHLAS_RUN_LD(real_bytes)) +
           warps * BATCHLAS_RUN_SUMS * (int)sizeof(double);
}

typedef batchlas_status batchlas_blocks_stage(batchlas_gpu *, const batchlas_syevx_task *,
                                              const batchlas_blocks_work *);

batchlas_blocks_stage BATCHLAS_EACH_TYPE(batchlas_syev_reduce_strips),
    BATCHLAS_EACH_TYPE(batchlas_syev_reduce_tiles), batchlas_syev_load_tridiagonal;
batchlas_blocks_stage batchlas_syev_bisect, batchlas_syev_divide,
    BATCHLAS_EACH_TYPE(batchlas_syev_transform), batchlas_syev_transform_by_runs;

/* Whether the card's shared memory is enough for the task, and n within these kernels' limit. */
bool batchlas_syev_fits_blocks(const batchlas_gpu *gpu, const batchlas_syevx_task *task);

/* Runs the stages on as many items at a time as the workspace holds. n is at least 1. */
batchlas_status batchlas_syev_by_blocks(batchlas_queue *queue, const batchlas_syevx_task *task);

#ifdef __cplusplus
}
#endif
