/* The library's flags as CBLAS spells them, and what its products share. */
#pragma once

#include "core/shapes.h"
#include "host/host.h"

#include <cblas.h>

static inline enum CBLAS_TRANSPOSE batchlas_cblas_trans(batchlas_trans trans) {
    return trans == BATCHLAS_NO_TRANS ? CblasNoTrans : trans == BATCHLAS_TRANS ? CblasTrans : CblasConjTrans;
}

static inline enum CBLAS_UPLO batchlas_cblas_uplo(bool upper) { return upper ? CblasUpper : CblasLower; }
static inline enum CBLAS_SIDE batchlas_cblas_side(bool right) { return right ? CblasRight : CblasLeft; }
static inline enum CBLAS_DIAG batchlas_cblas_diag(bool unit) { return unit ? CblasUnit : CblasNonUnit; }

static inline batchlas_status batchlas_cblas_takes(const batchlas_view *a, const batchlas_view *b,
                                                   const batchlas_view *c) {
    return batchlas_fits_int(a) && batchlas_fits_int(b) && batchlas_fits_int(c)
               ? BATCHLAS_OK
               : batchlas_fail(BATCHLAS_UNSUPPORTED, "CBLAS takes no dimension or ld above 2^31 - 1");
}

/* A factor as the complex routines of either precision take it. */
typedef union batchlas_cblas_factor {
    float singles[2];
    double doubles[2];
} batchlas_cblas_factor;

static inline batchlas_cblas_factor batchlas_cblas_factor_of(batchlas_type type, batchlas_scalar x) {
    return batchlas_is_single(type) ? (batchlas_cblas_factor){.singles = {(float)x.re, (float)x.im}}
                                    : (batchlas_cblas_factor){.doubles = {x.re, x.im}};
}

/* CBLAS's column-major gemm in any floating type. */
static inline void batchlas_cblas_gemm(batchlas_type type, enum CBLAS_TRANSPOSE ta, enum CBLAS_TRANSPOSE tb,
                                       int m, int n, int k, batchlas_cblas_factor alpha, const void *a, int lda,
                                       const void *b, int ldb, batchlas_cblas_factor beta, void *c, int ldc) {
    switch (type) {
    case BATCHLAS_F32:
        cblas_sgemm(CblasColMajor, ta, tb, m, n, k, alpha.singles[0], a, lda, b, ldb, beta.singles[0], c, ldc);
        break;
    case BATCHLAS_F64:
        cblas_dgemm(CblasColMajor, ta, tb, m, n, k, alpha.doubles[0], a, lda, b, ldb, beta.doubles[0], c, ldc);
        break;
    case BATCHLAS_C64:
        cblas_cgemm(CblasColMajor, ta, tb, m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc);
        break;
    default:
        cblas_zgemm(CblasColMajor, ta, tb, m, n, k, &alpha, a, lda, b, ldb, &beta, c, ldc);
    }
}

/* Multiplies the rows from `begin` to `end` of a column by `factor`. A factor of 0 clears even a NaN. */
static inline void batchlas_host_scale(const batchlas_view *v, int64_t begin, int64_t end, int64_t col,
                                       int64_t item, batchlas_scalar factor) {
    for (int64_t i = begin; i < end; i++)
        batchlas_host_set(v, i, col, item, batchlas_host_times(factor, batchlas_host_get(v, i, col, item)));
}

static inline batchlas_product batchlas_host_product(const batchlas_gemm_task *t, int64_t item) {
    const batchlas_shape a = batchlas_shape_of(&t->a), b = batchlas_shape_of(&t->b),
                         c = batchlas_shape_of(&t->c);
    return batchlas_product_of(&a, t->trans_a != BATCHLAS_NO_TRANS, &b, t->trans_b != BATCHLAS_NO_TRANS, &c,
                               item);
}
