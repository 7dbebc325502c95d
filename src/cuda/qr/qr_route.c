/* The thresholds are measured on an H100. */
#include "cuda/qr/qr_route.h"

#include "cuda/qr/kernels.h"
#include "cuda/runtime/route.h"

static int64_t item_bytes(const batchlas_view *a, int64_t cols) {
    return a->rows * cols * (int64_t)batchlas_type_size(a->type);
}

/* Our panels give an item one multiprocessor, and cuSOLVER gives it the card. */
static bool few_and_large(const batchlas_gpu *gpu, const batchlas_view *a) {
    if (a->rows > batchlas_qr_chip_rows(gpu))
        return a->batch <= 2 + a->rows / 32768;
    return a->batch == 1 && a->rows >= 256 && item_bytes(a, a->cols) >= 1 << 20;
}

batchlas_qr_route batchlas_route_to_factor(const batchlas_gpu *gpu, const batchlas_view *a) {
    const batchlas_route route = gpu->base.route;
    if ((route == BATCHLAS_ROUTE_AUTO || route == BATCHLAS_ROUTE_VENDOR) && few_and_large(gpu, a))
        return BATCHLAS_QR_CUSOLVER;
    return batchlas_route_to_apply(gpu, a, a->cols);
}

batchlas_qr_route batchlas_route_to_apply(const batchlas_gpu *gpu, const batchlas_view *a, int64_t vectors) {
    if (batchlas_vendor_is_forced(&gpu->base))
        return BATCHLAS_QR_CUBLAS;
    const bool on_chip =
        a->rows <= batchlas_qr_chip_rows(gpu) && (vectors <= 32 || item_bytes(a, vectors) <= 1 << 18);
    return on_chip ? BATCHLAS_QR_ON_CHIP : BATCHLAS_QR_BLOCKED;
}

int64_t batchlas_qr_block_width(const batchlas_gpu *gpu, const batchlas_view *a) {
    return a->rows <= 512 && batchlas_planned_batch(gpu, a->batch) >= 64 ? 64 : 32;
}

/* Finding a reflector keeps only one subgroup of a group busy, so small groups win while the items fill the
 * card. */
int batchlas_qr_group_threads(const batchlas_gpu *gpu, const batchlas_view *a) {
    const bool small = a->rows <= 64 || (a->rows <= 128 && a->cols <= 16);
    int threads = small ? 32 : a->type == BATCHLAS_C128 && a->rows > 128 ? 256 : 128;
    while (threads < 512 &&
           threads * batchlas_planned_batch(gpu, a->batch) < INT64_C(256) * gpu->card.multiprocessors)
        threads *= 2;
    return threads;
}
