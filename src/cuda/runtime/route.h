/* The routes through cuBLAS and cuSOLVER, wrapped so that they keep the library's contract. */
#pragma once

#include "device/gpu.h"

static inline bool batchlas_vendor_is_forced(const batchlas_queue *queue) {
    return queue->route == BATCHLAS_ROUTE_VENDOR || queue->route == BATCHLAS_ROUTE_VENDOR_POINTERS;
}

/* Whether cuBLAS can take the task: one size for all items, and dimensions that fit an int. */
bool batchlas_vendor_takes_gemm(const batchlas_gemm_task *task);

static inline batchlas_status batchlas_vendor_refusal(void) {
    return batchlas_fail(BATCHLAS_UNSUPPORTED, "cuBLAS takes neither mixed sizes nor dimensions past 32 bits");
}

/* By gemmStridedBatched, or with `pointers` by gemmBatched. */
batchlas_status batchlas_gemm_by_vendor(batchlas_queue *queue, const batchlas_gemm_task *task, bool pointers);

/* The same for gemvStridedBatched and gemvBatched. */
bool batchlas_vendor_takes_gemv(const batchlas_gemv_task *task);
batchlas_status batchlas_gemv_by_vendor(batchlas_queue *queue, const batchlas_gemv_task *task, bool pointers);

/* Gives every item the info 0, where there is an `info`. */
batchlas_status batchlas_report_success(batchlas_queue *queue, const batchlas_report *report, int64_t batch);

/* By XsyevBatched, or with `jacobi` by syevjBatched, which serves n up to 32 and one size for all items. */
batchlas_status batchlas_syev_by_vendor(batchlas_queue *queue, const batchlas_syevx_task *task, bool jacobi);
