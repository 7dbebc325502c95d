#include "host/blas.h"

/* y += alpha op(a) x, where a is stored as rows x cols. */
static void accumulate(const batchlas_gemv_task *t, int64_t item, batchlas_scalar factor, int rows, int cols) {
    const void *a = batchlas_entry(&t->a, 0, 0, item), *x = batchlas_entry(&t->x, 0, 0, item);
    void *y = batchlas_entry(&t->y, 0, 0, item);
    const int lda = (int)batchlas_item_ld(&t->a, item), incx = (int)batchlas_item_ld(&t->x, item),
              incy = (int)batchlas_item_ld(&t->y, item);
    const enum CBLAS_TRANSPOSE trans = batchlas_cblas_trans(t->trans);
    const batchlas_cblas_factor alpha = batchlas_cblas_factor_of(t->y.type, factor),
                                one = batchlas_cblas_factor_of(t->y.type, batchlas_real(1));
    switch (t->y.type) {
    case BATCHLAS_F32:
        cblas_sgemv(CblasColMajor, trans, rows, cols, alpha.singles[0], a, lda, x, incx, 1, y, incy);
        break;
    case BATCHLAS_F64:
        cblas_dgemv(CblasColMajor, trans, rows, cols, alpha.doubles[0], a, lda, x, incx, 1, y, incy);
        break;
    case BATCHLAS_C64:
        cblas_cgemv(CblasColMajor, trans, rows, cols, &alpha, a, lda, x, incx, &one, y, incy);
        break;
    default:
        cblas_zgemv(CblasColMajor, trans, rows, cols, &alpha, a, lda, x, incx, &one, y, incy);
    }
}

batchlas_status batchlas_host_gemv(batchlas_queue *queue, const batchlas_gemv_task *t) {
    const batchlas_status status = batchlas_cblas_takes(&t->a, &t->x, &t->y);
    const batchlas_shape a = batchlas_shape_of(&t->a), x = batchlas_shape_of(&t->x),
                         y = batchlas_shape_of(&t->y);
    const bool transposed = t->trans != BATCHLAS_NO_TRANS;
    for (int64_t item = 0; !status && item < t->a.batch; item++) {
        const batchlas_product p = batchlas_gemv_of(&a, transposed, &x, &y, item);
        batchlas_host_report(queue, &t->report, item, p.info);
        const batchlas_scalar alpha = batchlas_host_item_scalar(t->alpha, &t->alphas, item),
                              beta = batchlas_host_item_scalar(t->beta, &t->betas, item);
        /* CBLAS would leave y as it is for k = 0. */
        for (int64_t i = 0; i < p.m; i++)
            batchlas_host_scale(&t->y, 0, 1, i, item, beta);
        if (p.m && p.k && !batchlas_is_zero(alpha))
            accumulate(t, item, alpha, (int)(transposed ? p.k : p.m), (int)(transposed ? p.m : p.k));
    }
    return status;
}
