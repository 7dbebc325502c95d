/* How the QR routines run, for a type, size and batch. */
#pragma once

#include "device/gpu.h"

typedef enum batchlas_qr_route {
    BATCHLAS_QR_ON_CHIP,
    BATCHLAS_QR_BLOCKED, /* panels, and block reflectors on gemm */
    BATCHLAS_QR_CUBLAS,  /* geqrfBatched or gelsBatched; for Q, block reflectors on cuBLAS's gemm */
    BATCHLAS_QR_CUSOLVER /* geqrf, orgqr or ormqr, one item at a time */
} batchlas_qr_route;

/* The route that factors a, with the queue's setting taken into account. */
batchlas_qr_route batchlas_route_to_factor(const batchlas_gpu *gpu, const batchlas_view *a);

/* The same for applying a's reflectors to so many vectors. */
batchlas_qr_route batchlas_route_to_apply(const batchlas_gpu *gpu, const batchlas_view *a, int64_t vectors);

/* Whether cuSOLVER should take orgqr or ormqr in place of block reflectors. */
bool batchlas_cusolver_applies_faster(const batchlas_gpu *gpu, const batchlas_qr_task *task);

/* The columns of a block reflector. */
int64_t batchlas_qr_block_width(const batchlas_gpu *gpu, const batchlas_view *a);

/* The most threads that should share an item on chip. */
int batchlas_qr_group_threads(const batchlas_gpu *gpu, const batchlas_view *a);
