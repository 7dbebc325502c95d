/* What an item's active extents mean to each routine. The host and the kernels both decide it here. */
#pragma once

#include <batchlas/kernel_view.h>

BATCHLAS_INLINE batchlas_shape batchlas_shape_of(const batchlas_view *v) {
    const batchlas_shape shape = {v->rows,   v->cols,        v->batch,       v->ld,
                                  v->stride, v->active_rows, v->active_cols, v->indirection};
    return shape;
}

/* Whether a library that takes `int` dimensions can be given an item of the view. */
static inline bool batchlas_fits_int(const batchlas_view *v) {
    return v->ld <= INT32_MAX && v->cols <= INT32_MAX;
}

typedef struct batchlas_product {
    int64_t m, n, k; /* all 0 where the shapes disagree */
    int32_t info;
} batchlas_product;

BATCHLAS_INLINE batchlas_product batchlas_product_of(const batchlas_shape *a, bool a_transposed,
                                                     const batchlas_shape *b, bool b_transposed,
                                                     const batchlas_shape *c, int64_t item) {
    const int64_t a_rows = batchlas_active_rows(*a, item), a_cols = batchlas_active_cols(*a, item);
    const int64_t b_rows = batchlas_active_rows(*b, item), b_cols = batchlas_active_cols(*b, item);
    const batchlas_product product = {batchlas_active_rows(*c, item), batchlas_active_cols(*c, item),
                                      a_transposed ? a_rows : a_cols, 0};
    const batchlas_product none = {0, 0, 0, BATCHLAS_INFO_SHAPES_DISAGREE};
    const bool agree = product.m == (a_transposed ? a_cols : a_rows) &&
                       product.n == (b_transposed ? b_rows : b_cols) &&
                       product.k == (b_transposed ? b_cols : b_rows);
    return agree && product.m >= 0 && product.n >= 0 && product.k >= 0 ? product : none;
}

/* Whether an operand has rows x cols active entries or, having no active extents, can lend so many. */
BATCHLAS_INLINE bool batchlas_has_block(const batchlas_shape *s, int64_t rows, int64_t cols, int64_t item) {
    if (batchlas_is_heterogeneous(*s))
        return batchlas_active_rows(*s, item) == rows && batchlas_active_cols(*s, item) == cols;
    return batchlas_detail_holds(s, rows, cols, item);
}

/* The same for a vector. */
BATCHLAS_INLINE bool batchlas_has_size(const batchlas_shape *vector, int64_t size, int64_t item) {
    return batchlas_is_heterogeneous(*vector) ? batchlas_active_size(*vector, item) == size
                                              : batchlas_detail_holds(vector, 1, size, item);
}

/* The order of a square item that has one value in `w` per row; -1 where the shapes disagree. */
BATCHLAS_INLINE int64_t batchlas_order_of(const batchlas_shape *a, const batchlas_shape *w, int64_t item) {
    const int64_t n = batchlas_active_rows(*a, item);
    return n == batchlas_active_cols(*a, item) && batchlas_has_size(w, n, item) ? n : -1;
}
