/* The triangular solve, and the checks of triangles, as steps of other families. */
#pragma once

#include "cuda/runtime/info_buffer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* batchlas_cuda_trsm, which with `and_adjoint` goes on to solve with op(a)^H. */
batchlas_status batchlas_trsm_routed(batchlas_queue *queue, const batchlas_trsm_task *task, bool and_adjoint);

/* The same on our kernels, with no workspace. */
batchlas_status batchlas_trsm_by_own(batchlas_queue *queue, const batchlas_trsm_task *task, bool and_adjoint,
                                     batchlas_info_sink sink);

/* The same by trsmBatched, given a buffer of two pointers for each item; or without one by the function below.
 */
enum { BATCHLAS_TRSM_VENDOR_ITEMS = 65535 };
batchlas_status batchlas_trsm_by_vendor(batchlas_queue *queue, const batchlas_trsm_task *task, bool and_adjoint,
                                        batchlas_info_sink sink, void **pointers);

/* The same by cuBLAS on one item at a time, with no checks. */
batchlas_status batchlas_trsm_singly(batchlas_queue *queue, const batchlas_trsm_task *task, bool and_adjoint);

static inline batchlas_trsm_task batchlas_trsm_adjoint(batchlas_trsm_task task) {
    task.trans = task.trans == BATCHLAS_NO_TRANS ? BATCHLAS_CONJ_TRANS : BATCHLAS_NO_TRANS;
    return task;
}

/* One triangle of a, as a solve sees it. */
typedef struct batchlas_substitution {
    bool upper; /* as it is stored */
    bool transposed, conjugated, unit;
} batchlas_substitution;

/* One or two triangular solves, and any row exchanges of an LU factorisation, in one pass over b. */
typedef struct batchlas_on_chip_solve {
    batchlas_view a, b;
    batchlas_view pivots; /* optional: applied first, or undone at the end if the triangles are transposed */
    batchlas_scalar alpha;
    batchlas_substitution passes[2];
    int pass_count;
    bool right;    /* the right-hand sides are the rows of b */
    bool identity; /* they are the identity, and b is only written */
    batchlas_report report;
} batchlas_on_chip_solve;

/* It takes a block for each item, or for each run of items where a and the pivots are broadcasts. Items must
 * have been checked, and be of an order that `fits`. A failed one gets NaN in b, and with pivots LU's info. */
bool batchlas_fits_on_chip_solve(batchlas_queue *queue, const batchlas_view *a);
batchlas_status batchlas_solve_on_chip(batchlas_queue *queue, const batchlas_on_chip_solve *solve);

/* The checks and copies around the vendor's arithmetic and the blocked routes. Infos go to an info buffer. */
typedef enum batchlas_sweep_kind {
    BATCHLAS_SWEEP_ALL,       /* finds entries that are not finite */
    BATCHLAS_SWEEP_STRICT,    /* the same, in the triangle without its diagonal */
    BATCHLAS_SWEEP_TRIANGLE,  /* with its diagonal, where zeros are flagged too unless `no_index` is set */
    BATCHLAS_SWEEP_HERMITIAN, /* with its diagonal's real parts; copies them to `lower`, if there is one */
    BATCHLAS_SWEEP_FACTOR     /* copies `lower` back, and finds the first pivot that failed */
} batchlas_sweep_kind;

typedef struct batchlas_sweep {
    batchlas_sweep_kind kind;
    batchlas_view a;
    bool upper;
    void *lower; /* packed items, whose lower triangles stand for a's triangles */
    const int32_t *vendor_info;
} batchlas_sweep;

batchlas_status batchlas_sweep_triangles(batchlas_queue *queue, const batchlas_sweep *sweep,
                                         const batchlas_info_sink *sink);

/* Gives NaN in b to each item that has failed in the info_buffer.  */
batchlas_status batchlas_spoil_solutions(batchlas_queue *queue, const batchlas_view *b,
                                         const int32_t *info_buffer);

#ifdef __cplusplus
}
#endif
