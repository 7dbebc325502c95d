/* The checks and copies around trsm and potrf where cuBLAS or cuSOLVER does the arithmetic. All items have one
 * size, and sink go to a info_buffer. */
#pragma once

#include "cuda/runtime/info_buffer.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum batchlas_sweep_kind {
    BATCHLAS_SWEEP_ALL,       /* finds entries that are not finite */
    BATCHLAS_SWEEP_STRICT,    /* the same, in the triangle without its diagonal */
    BATCHLAS_SWEEP_TRIANGLE,  /* with its diagonal, where zeros are sink too unless `no_index` is set */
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

/* Gives NaN in b to each item that has failed in the info_buffer. This one takes mixed sizes too. */
batchlas_status batchlas_spoil_solutions(batchlas_queue *queue, const batchlas_view *b,
                                         const int32_t *info_buffer);

#ifdef __cplusplus
}
#endif
