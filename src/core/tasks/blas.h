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
    batchlas_view alphas, betas; /* optional */
    /* For views without extents: item b is skipped if vacancies[b >> shift] < 0. Such items must come last, as
     * a size class's vacant slots do, unless both sides of c are above 32, where no block takes two items. */
    const int32_t *vacancies;
    int shift;
} batchlas_gemm_task;

typedef struct batchlas_terms {
    const int32_t *starts, *a_items, *b_items; /* the last two may be NULL */
    int64_t count;
} batchlas_terms;

typedef struct batchlas_gemm_sum_task {
    batchlas_gemm_task product;
    batchlas_terms terms;
} batchlas_gemm_sum_task;

BATCHLAS_INLINE int64_t batchlas_term_item(const int32_t *items, int64_t term) {
    return items ? items[term] : term;
}

/* The inner dimension of a term whose product is m x n; -1 where it is not. */
BATCHLAS_INLINE int64_t batchlas_term_depth(const batchlas_shape *a, bool a_transposed, int64_t of_a,
                                            const batchlas_shape *b, bool b_transposed, int64_t of_b, int64_t m,
                                            int64_t n) {
    if (of_a < 0 || of_a >= a->batch || of_b < 0 || of_b >= b->batch)
        return -1;
    const int64_t a_rows = batchlas_active_rows(*a, of_a), a_cols = batchlas_active_cols(*a, of_a);
    const int64_t b_rows = batchlas_active_rows(*b, of_b), b_cols = batchlas_active_cols(*b, of_b);
    const int64_t k = a_transposed ? a_rows : a_cols;
    return m == (a_transposed ? a_cols : a_rows) && n == (b_transposed ? b_rows : b_cols) &&
                   k == (b_transposed ? b_cols : b_rows)
               ? k
               : -1;
}

/* An item of a sum of products, whose k is 1 if any term has one and else 0. */
BATCHLAS_INLINE batchlas_product batchlas_sum_of(const batchlas_shape *a, bool a_transposed,
                                                 const batchlas_shape *b, bool b_transposed,
                                                 const batchlas_shape *c, const batchlas_terms *terms,
                                                 int64_t item) {
    const batchlas_product none = {0, 0, 0, BATCHLAS_INFO_SHAPES_DISAGREE};
    batchlas_product sum = {batchlas_active_rows(*c, item), batchlas_active_cols(*c, item), 0, 0};
    const int64_t begin = terms->starts[item], end = terms->starts[item + 1];
    if (sum.m < 0 || sum.n < 0 || begin < 0 || end < begin || end > terms->count)
        return none;
    for (int64_t t = begin; t < end; t++) {
        const int64_t k =
            batchlas_term_depth(a, a_transposed, batchlas_term_item(terms->a_items, t), b, b_transposed,
                                batchlas_term_item(terms->b_items, t), sum.m, sum.n);
        if (k < 0)
            return none;
        sum.k |= k > 0;
    }
    return sum;
}

/* y = alpha op(a) x + beta y */
typedef struct batchlas_gemv_task {
    batchlas_view a, x, y;
    batchlas_scalar alpha, beta;
    batchlas_trans trans;
    batchlas_report report;
    batchlas_view alphas, betas; /* optional */
} batchlas_gemv_task;

/* An item's op(a) is m x k. A vector without active extents suits any item. */
BATCHLAS_INLINE batchlas_product batchlas_gemv_of(const batchlas_shape *a, bool transposed,
                                                  const batchlas_shape *x, const batchlas_shape *y,
                                                  int64_t item) {
    const int64_t rows = batchlas_active_rows(*a, item), cols = batchlas_active_cols(*a, item);
    const batchlas_product product = {transposed ? cols : rows, 1, transposed ? rows : cols, 0};
    const batchlas_product none = {0, 0, 0, BATCHLAS_INFO_SHAPES_DISAGREE};
    return rows >= 0 && cols >= 0 && batchlas_has_size(x, product.k, item) &&
                   batchlas_has_size(y, product.m, item)
               ? product
               : none;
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
    OPERATION(gemm_sum, batchlas_gemm_sum_task)                                                                \
    OPERATION(gemv, batchlas_gemv_task)                                                                        \
    OPERATION(structured, batchlas_structured_task)                                                            \
    ROUTINE(GEMM, gemm, "")                                                                                    \
    ROUTINE(GEMM_SUM, gemm_sum, "")                                                                            \
    ROUTINE(GEMV, gemv, "")                                                                                    \
    ROUTINE(TRMM, trmm, "")                                                                                    \
    ROUTINE(SYMM, symm, "")                                                                                    \
    ROUTINE(HEMM, hemm, "")                                                                                    \
    ROUTINE(SYRK, syrk, "")                                                                                    \
    ROUTINE(HERK, herk, "")                                                                                    \
    ROUTINE(SYR2K, syr2k, "")                                                                                  \
    ROUTINE(HER2K, her2k, "")
