/* Our kernels for the LU routines. */
#pragma once

#include "cuda/tuning/tuning.h"
#include "device/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An info that only an inspection gives: our kernels must compute the item again. It outranks all others. */
enum { BATCHLAS_LU_REDO = INT32_MIN };

typedef struct batchlas_lu_job {
    batchlas_lu_task task;
    batchlas_view source; /* where the matrix to factor is read: task.a, or a copy of it */
    batchlas_view rhs;    /* where the right-hand side is read: task.b, or a copy of it */
    int32_t *infos;       /* optional: only items with BATCHLAS_LU_REDO are computed, and the rest reported */
    bool quiet;           /* a later step reports on the items */
    int first_row;        /* is added to the pivots, where a is a panel of a larger matrix */
} batchlas_lu_job;

typedef batchlas_status batchlas_lu_kernel(batchlas_gpu *, const batchlas_lu_job *);
typedef batchlas_status batchlas_lu_block_kernel(batchlas_gpu *, const batchlas_lu_job *, int threads);

/* A whole task on items that fit the registers. It takes no infos. */
batchlas_lu_kernel BATCHLAS_EACH_TYPE(batchlas_lu_small);

/* The inverse from the matrix, up to BATCHLAS_LU_FUSED_INVERSE. */
batchlas_lu_kernel BATCHLAS_EACH_TYPE(batchlas_lu_invert);

/* The two halves of a task, for any size. */
batchlas_lu_block_kernel BATCHLAS_EACH_TYPE(batchlas_lu_factor);
batchlas_lu_kernel BATCHLAS_EACH_TYPE(batchlas_lu_solve);

/* Faster on many items, and with a thread for each row. It hands items of too many rows to batchlas_lu_factor,
 * with `threads`. */
batchlas_lu_block_kernel BATCHLAS_EACH_TYPE(batchlas_lu_factor_left_looking);

/* The rest serve items that have been checked. */

/* Exchanges row k of `a` with the one that its pivot names, for k from `begin` to `end` - 1 or the reverse. */
batchlas_status batchlas_lu_exchange(batchlas_gpu *gpu, const batchlas_view *a, const batchlas_view *pivots,
                                     int begin, int end, bool reverse);

typedef enum batchlas_lu_subject {
    BATCHLAS_LU_SOUND_FACTORS,    /* flags what is not finite, or singular */
    BATCHLAS_LU_UNSCALED_FACTORS, /* flags what is singular, and has an item redone if its range may have harmed
                                     it */
    BATCHLAS_LU_FRAGILE_FACTORS,  /* has a singular item redone too */
    BATCHLAS_LU_ENTRIES           /* has an item redone unless it is finite */
} batchlas_lu_subject;

typedef struct batchlas_lu_inspection {
    batchlas_lu_subject subject;
    batchlas_view a;
    batchlas_view pivots, safe_pivots; /* optional: a copy is made, in which all are in range */
    int32_t *infos;                    /* what it finds is merged into these */
} batchlas_lu_inspection;

batchlas_status batchlas_lu_inspect(batchlas_gpu *gpu, const batchlas_lu_inspection *inspection);

#ifdef __cplusplus
}
#endif
