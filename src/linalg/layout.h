/* Facts about a tensor's layout. */
#pragma once

#include "core/call.h"

static inline bool batchlas_tensor_is_empty(const batchlas_tensor *t) {
    return !t->rows || !t->cols || !t->batch;
}

static inline batchlas_order batchlas_other_order(batchlas_order order) {
    return order == BATCHLAS_ROW_MAJOR ? BATCHLAS_COLUMN_MAJOR : BATCHLAS_ROW_MAJOR;
}

/* The triangle of a tensor, as its view in `order` has it. */
static inline batchlas_uplo batchlas_uplo_in(batchlas_uplo uplo, batchlas_order order) {
    return (uplo == BATCHLAS_UPPER) == (order == BATCHLAS_ROW_MAJOR) ? BATCHLAS_LOWER : BATCHLAS_UPPER;
}

/* Why the fields do not describe a tensor, for the constructor `name`; a zero status if they do. */
batchlas_error batchlas_tensor_fault(const char *name, const batchlas_tensor *t);

batchlas_tensor batchlas_transposed(batchlas_tensor t);

/* The leading rows x cols block. */
batchlas_tensor batchlas_leading(batchlas_tensor t, int64_t rows, int64_t cols);

/* Whether the routines can take the tensor as it is, in that order. Some tensors fit both, and some neither. */
bool batchlas_fits(const batchlas_tensor *t, batchlas_order order);

/* Whether neighbouring addresses belong to neighbouring items, as in Kokkos's default layout on a GPU. */
bool batchlas_is_interleaved(const batchlas_tensor *t);

/* The order that the tensor's items vote for, or 0. */
batchlas_order batchlas_preference(const batchlas_tensor *t);

/* The view of a tensor that fits `order`, or is interleaved. In row-major order it holds the transposes. */
batchlas_view batchlas_view_in(const batchlas_tensor *t, batchlas_order order);

/* A tensor of one column that fits column-major order, as vectors. */
batchlas_vector_view batchlas_vectors_of(const batchlas_tensor *t);

/* Whether no stride is negative, and every entry has an address of its own. */
bool batchlas_entries_are_distinct(const batchlas_tensor *t);

/* Whether two tensors have one shape, and put every entry at the same address. */
bool batchlas_same_entries(const batchlas_tensor *a, const batchlas_tensor *b);
