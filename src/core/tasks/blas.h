/* The tasks of gemm, gemv, and the products with a triangular or symmetric operand. */
#pragma once

#include "core/shapes.h"
#include "core/tasks/report.h"

typedef struct batchlas_gemm_task {
    batchlas_view a, b, c;
    batchlas_scalar alpha, beta;
    batchlas_trans trans_a, trans_b;
    int64_t k;
    batchlas_report report;
} batchlas_gemm_task;

/* y = alpha op(a) x + beta y */
typedef struct batchlas_gemv_task {
    batchlas_view a, x, y;
    batchlas_scalar alpha, beta;
    batchlas_trans trans;
    batchlas_report report;
} batchlas_gemv_task;

/* An item's op(a) is m x k. A vector without active extents suits any item. */
BATCHLAS_INLINE batchlas_product batchlas_gemv_of(const batchlas_shape *a, bool transposed,
                                                  const batchlas_shape *x, const batchlas_shape *y,
                                                  int64_t item) {
    const int64_t rows = batchlas_active_rows(*a, item), cols = batchlas_active_cols(*a, item);
    const batchlas_product product = {transposed ? cols : rows, 1, transposed ? rows : cols, 0};
    const batchlas_product none = {0, 0, 0, BATCHLAS_INFO_SHAPES_DISAGREE};
    const bool x_agrees = !batchlas_is_heterogeneous(*x) || batchlas_active_size(*x, item) == product.k;
    const bool y_agrees = !batchlas_is_heterogeneous(*y) || batchlas_active_size(*y, item) == product.m;
    return x_agrees && y_agrees && rows >= 0 && cols >= 0 ? product : none;
}

typedef enum batchlas_form {
    BATCHLAS_TRIANGULAR_FACTOR, /* trmm; c may be the other factor itself */
    BATCHLAS_SYMMETRIC_FACTOR,  /* symm, hemm */
    BATCHLAS_ONE_TRIANGLE,      /* syrk, herk: b is a, and one triangle of the product is kept */
    BATCHLAS_FOLDED_TRIANGLE    /* syr2k, her2k: the same, of alpha op(a) op(b) plus its transpose */
} batchlas_form;

/* A gemm with one square operand, of which one triangle is stored: a, or with `right` b, or else c. */
typedef struct batchlas_structured_task {
    batchlas_gemm_task product;
    batchlas_form form;
    bool right, upper, unit;
    bool hermitian; /* transposes conjugate, and the diagonal is real */
} batchlas_structured_task;

BATCHLAS_INLINE bool batchlas_is_update(batchlas_form form) { return form >= BATCHLAS_ONE_TRIANGLE; }

/* `product`, unless the item's structured operand is not square. */
BATCHLAS_INLINE batchlas_product batchlas_if_square(batchlas_product product, batchlas_form form, bool right) {
    const batchlas_product none = {0, 0, 0, BATCHLAS_INFO_SHAPES_DISAGREE};
    const int64_t other = batchlas_is_update(form) ? product.n : product.k;
    return (right ? product.n : product.m) == other ? product : none;
}

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_BLAS_TABLE(OPERATION, ROUTINE)                                                                \
    OPERATION(gemm, batchlas_gemm_task)                                                                        \
    OPERATION(gemv, batchlas_gemv_task)                                                                        \
    OPERATION(structured, batchlas_structured_task)                                                            \
    ROUTINE(GEMM, gemm, "")                                                                                    \
    ROUTINE(GEMV, gemv, "")                                                                                    \
    ROUTINE(TRMM, trmm, "")                                                                                    \
    ROUTINE(SYMM, symm, "")                                                                                    \
    ROUTINE(HEMM, hemm, "")                                                                                    \
    ROUTINE(SYRK, syrk, "")                                                                                    \
    ROUTINE(HERK, herk, "")                                                                                    \
    ROUTINE(SYR2K, syr2k, "")                                                                                  \
    ROUTINE(HER2K, her2k, "")
