#include "cuda/qr/qr_route.h"

#include "cuda/qr/kernels.h"
#include "cuda/runtime/route.h"
#include "cuda/tuning/tuning.h"

static int64_t item_bytes(const batchlas_view *a, int64_t cols) {
    return a->rows * cols * (int64_t)batchlas_type_size(a->type);
}

static bool cusolver_is_faster(const batchlas_gpu *gpu, const batchlas_view *a) {
    const batchlas_tuning tuning = batchlas_tuning_for(&gpu->card, a->type);
    if (a->rows > batchlas_qr_chip_rows(gpu))
        return a->batch <= tuning.qr.cusolver_items + a->rows / tuning.qr.cusolver_rows_per_item;
    return a->batch == 1 && a->rows >= tuning.qr.cusolver_rows_from &&
           item_bytes(a, a->cols) >= tuning.qr.cusolver_bytes_from;
}

batchlas_qr_route batchlas_route_to_factor(const batchlas_gpu *gpu, const batchlas_view *a) {
    const bool faster = cusolver_is_faster(gpu, a) && !batchlas_view_is_irregular(a);
    const batchlas_choice choice =
        batchlas_choose_route(&gpu->base, (batchlas_routes){.vendor_is_faster = faster});
    return faster && choice.vendor && !choice.pointers ? BATCHLAS_QR_CUSOLVER
                                                       : batchlas_route_to_apply(gpu, a, a->cols);
}

batchlas_qr_route batchlas_route_to_apply(const batchlas_gpu *gpu, const batchlas_view *a, int64_t vectors) {
    if (batchlas_choose_route(&gpu->base, (batchlas_routes){0}).vendor)
        return BATCHLAS_QR_CUBLAS;
    const batchlas_tuning tuning = batchlas_tuning_for(&gpu->card, a->type);
    /* Panels need products along the rows, which are slow on mixed sizes where the rows are many. */
    const bool long_and_mixed = batchlas_view_is_mixed(a) && a->rows >= tuning.ortho.rows_per_column * vectors;
    const bool small = vectors <= (long_and_mixed ? 2 : 1) * tuning.qr.on_chip_cols_to ||
                       item_bytes(a, vectors) <= tuning.qr.on_chip_bytes_to;
    return small && a->rows <= batchlas_qr_chip_rows(gpu) ? BATCHLAS_QR_ON_CHIP : BATCHLAS_QR_BLOCKED;
}

bool batchlas_cusolver_applies_faster(const batchlas_gpu *gpu, const batchlas_qr_task *t) {
    const batchlas_tuning tuning = batchlas_tuning_for(&gpu->card, t->a.type);
    const batchlas_view *target = t->c.cols ? &t->c : &t->a;
    const bool plain = !batchlas_view_is_irregular(&t->a) && !batchlas_view_is_irregular(&t->tau) &&
                       !batchlas_view_is_irregular(target) &&
                       !(t->conjugated && batchlas_is_complex(t->a.type));
    /* It counts its workspace in an int. */
    const bool fits = batchlas_max(t->a.ld * t->a.cols, target->ld * target->cols) < 1 << 28;
    const bool few = target->batch <= batchlas_min(t->tau.cols / tuning.qr.cusolver_reflectors_per_item,
                                                   tuning.qr.cusolver_applies_to);
    const bool fills_card =
        batchlas_min(t->tau.cols, batchlas_min(t->c.rows, t->c.cols)) >= tuning.qr.cusolver_ormqr_from;
    return gpu->base.route == BATCHLAS_ROUTE_AUTO && plain && fits && (few || fills_card);
}

int64_t batchlas_qr_block_width(const batchlas_gpu *gpu, const batchlas_view *a) {
    const batchlas_tuning tuning = batchlas_tuning_for(&gpu->card, a->type);
    const bool wide = a->rows <= tuning.qr.wide_panel_rows_to &&
                      batchlas_planned_batch(gpu, a->batch) >= tuning.qr.wide_panel_items_from;
    return wide ? tuning.qr.wide_panel : tuning.qr.panel;
}

int batchlas_qr_group_threads(const batchlas_gpu *gpu, const batchlas_view *a) {
    const batchlas_tuning tuning = batchlas_tuning_for(&gpu->card, a->type);
    const bool thin = a->rows <= tuning.qr.one_warp_thin_rows_to && a->cols <= tuning.qr.one_warp_thin_cols_to;
    int threads = a->rows <= tuning.qr.one_warp_rows_to || thin ? 32
                  : a->rows > tuning.qr.tall_rows_above         ? tuning.qr.tall_threads
                                                                : tuning.qr.threads;
    while (threads < 512 && threads * batchlas_planned_batch(gpu, a->batch) < tuning.qr.resident_threads)
        threads *= 2;
    return threads;
}
