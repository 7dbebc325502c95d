/* gemm and gemv through cuBLAS, for tasks that have work to do and no obstacle. */
#pragma once

#include "device/gpu.h"

/* Otherwise c is only scaled, which needs no choice of route. */
static inline bool batchlas_gemm_multiplies(const batchlas_gemm_task *t) {
    return t->k && !batchlas_is_zero(t->alpha) && !batchlas_view_is_empty(&t->c);
}

/* Whether a is broadcast and the batch is the one product `wide`, which cuBLAS does many times as fast. */
bool batchlas_gemm_joins(const batchlas_gemm_task *task, batchlas_gemm_task *wide);

/* By the strided routine, or with `pointers` by gemmBatched or gemvBatched. */
batchlas_status batchlas_gemm_by_vendor(batchlas_queue *queue, const batchlas_gemm_task *task, bool pointers);
batchlas_status batchlas_gemv_by_vendor(batchlas_queue *queue, const batchlas_gemv_task *task, bool pointers);

/* The largest batch that cuBLAS has been seen to take in one call, and the bytes of each item's pointers. */
enum { BATCHLAS_GEMM_VENDOR_ITEMS = 1 << 22, BATCHLAS_GEMM_POINTER_BYTES = 3 * sizeof(void *) };

/* gemm of at most so many items, for a caller that has acquired the pointers' workspace. */
batchlas_status batchlas_gemm_by_pointers(batchlas_queue *queue, const batchlas_gemm_task *task, void **buffer);
