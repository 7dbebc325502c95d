/* gemm and gemv through cuBLAS, for tasks that have work to do and no obstacle. */
#pragma once

#include "device/gpu.h"

/* Otherwise c is only scaled, which needs no choice of route. */
static inline bool batchlas_gemm_multiplies(const batchlas_gemm_task *t) {
    return t->k && !batchlas_is_zero(t->alpha) && !batchlas_view_is_empty(&t->c);
}

/* By the strided routine, or with `pointers` by gemmBatched or gemvBatched. */
batchlas_status batchlas_gemm_by_vendor(batchlas_queue *queue, const batchlas_gemm_task *task, bool pointers);
batchlas_status batchlas_gemv_by_vendor(batchlas_queue *queue, const batchlas_gemv_task *task, bool pointers);
