/* Our kernels for tridiagonal and banded systems. Each checks its items itself, and takes any view. Those that
 * solve treat each right-hand side as a system of its own, so several may report on one item. */
#pragma once

#include "cuda/tuning/tuning.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The systems of an item. One without right-hand sides solves for 0, which shows whether it is singular. */
static inline int64_t batchlas_systems_of(const batchlas_view *b, batchlas_band_steps steps) {
    return batchlas_max(steps.row_major ? b->rows : b->cols, 1);
}

/* How gtsv spreads its systems. If one does not fit on chip, each block has `tile_bytes` of the workspace. */
typedef struct batchlas_gtsv_plan {
    int lanes;         /* for a system */
    int slots;         /* the systems of a block */
    int threads;       /* of a block, which all copy */
    int64_t pitch;     /* entries from one staged vector to the next */
    size_t tile_bytes; /* of all the block's vectors */
    bool on_chip;
    int64_t most_blocks;
} batchlas_gtsv_plan;

batchlas_gtsv_plan batchlas_plan_gtsv(batchlas_gpu *gpu, const batchlas_tridiagonal_task *task);

batchlas_status batchlas_gtsv_own(batchlas_gpu *gpu, const batchlas_tridiagonal_task *task,
                                  const batchlas_gtsv_plan *plan, void *workspace, batchlas_info_sink sink);

/* gttrf or gttrs. */
batchlas_status batchlas_tridiagonal_lu(batchlas_gpu *gpu, const batchlas_tridiagonal_task *task,
                                        batchlas_info_sink sink);

/* The columns that enter the window at a time, the rows that a thread updates at a time, and the most
 * threads for a window on chip. */
enum { BATCHLAS_BAND_CHUNK = 4, BATCHLAS_BAND_TOGETHER = 4, BATCHLAS_BAND_THREADS = 256 };

/* The most rows of a window in registers, for entries of that size. There are also kernels for 24 and 40. */
#define BATCHLAS_BAND_SLOTS(size) ((size) > 8 ? 40 : 72)

/* How a factorisation holds the columns that a step can change. Sizes count entries. */
typedef struct batchlas_band_window {
    int below, above, given_above; /* diagonals, where `above` includes the room for the factors */
    bool fused;         /* it also takes L off the one right-hand side, and the solve leaves that out */
    int threads, items; /* for an item, and in a block */
    int columns, pitch, diagonal; /* of the ring in shared memory; where a column has its diagonal entry */
    int item_entries;
    int slots;    /* rows in registers, or 0 */
    size_t bytes; /* of all the rings */
} batchlas_band_window;

typedef batchlas_status batchlas_band_factor_kernel(batchlas_gpu *, const batchlas_band_task *,
                                                    const batchlas_band_window *, batchlas_info_sink);
batchlas_band_factor_kernel batchlas_band_factor_on_chip, batchlas_gbtrf_in_registers,
    batchlas_band_factor_in_place;

batchlas_status batchlas_band_solve(batchlas_gpu *gpu, const batchlas_band_task *task, bool fused,
                                    batchlas_info_sink sink);

#ifdef __cplusplus
}
#endif
