/* View arithmetic for the library's own use. */
#pragma once

#include "core/error.h"
#include "core/scalar.h"

#include <batchlas/view.h>

#ifdef __cplusplus
extern "C" {
#endif

static inline int64_t batchlas_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t batchlas_max(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t batchlas_ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }
static inline int64_t batchlas_round_up(int64_t a, int64_t b) { return batchlas_ceil_div(a, b) * b; }

static inline bool batchlas_view_is_empty(const batchlas_view *v) { return !v->rows || !v->cols || !v->batch; }

static inline bool batchlas_view_is_mixed(const batchlas_view *v) {
    return v->active_rows.sizes || v->active_cols.sizes;
}

/* Whether the entries follow one another with no gaps. */
static inline bool batchlas_view_is_packed(const batchlas_view *v) {
    return (v->cols <= 1 || v->ld == v->rows) && (v->batch <= 1 || v->stride == v->rows * v->cols);
}

/* Whether two views of one shape put every entry at the same address. */
static inline bool batchlas_same_items(const batchlas_view *a, const batchlas_view *b) {
    return a->data == b->data && (a->cols <= 1 || a->ld == b->ld) && (a->batch <= 1 || a->stride == b->stride);
}

static inline void *batchlas_entry(const batchlas_view *v, int64_t row, int64_t col, int64_t item) {
    return batchlas_advance(v->data, v->type, item * v->stride + col * v->ld + row);
}

/* The rows x cols block of each item whose corner is at (row, col), unchecked, and for items of one size. */
static inline batchlas_view batchlas_block_at(batchlas_view v, int64_t row, int64_t col, int64_t rows,
                                              int64_t cols) {
    v.data = batchlas_entry(&v, row, col, 0);
    v.rows = rows;
    v.cols = cols;
    return v;
}

/* The bytes of one item without its padding. */
static inline size_t batchlas_item_bytes(const batchlas_view *v) {
    return (size_t)(v->rows * v->cols) * batchlas_type_size(v->type);
}

/* The same items and active extents, packed at `data`. */
static inline batchlas_view batchlas_packed_at(batchlas_view v, void *data) {
    v.data = data;
    v.read_only = false;
    v.ld = v.rows;
    v.stride = v.rows * v.cols;
    return v;
}

static inline int64_t batchlas_item_rows(const batchlas_view *v, int64_t item) {
    return batchlas_extent_of(v->active_rows, v->rows, item);
}

static inline int64_t batchlas_item_cols(const batchlas_view *v, int64_t item) {
    return batchlas_extent_of(v->active_cols, v->cols, item);
}

/* batchlas_view_strided, for the constructor `name`. */
batchlas_view batchlas_view_make(const char *name, batchlas_ptr data, int64_t rows, int64_t cols, int64_t batch,
                                 int64_t ld, int64_t stride);

/* Entries from the first that the view touches to the last; -1 if their bytes overflow. */
int64_t batchlas_view_length(const batchlas_view *view);

/* Why the fields do not describe a layout, for the constructor `name`; a zero status if they do. */
batchlas_error batchlas_view_fault(const char *name, const batchlas_view *view);

/* Whether two items share an entry. */
bool batchlas_items_overlap(const batchlas_view *view);

/* `count` items from `first` on, unchecked. */
batchlas_view batchlas_view_chunk(const batchlas_view *view, int64_t first, int64_t count);

/* Resolves `slice` against an axis of `length`, or says why it cannot. */
batchlas_error batchlas_resolve_slice(const char *name, const char *axis, int64_t length, bool may_be_empty,
                                      batchlas_slice *slice);

/* The same for one index. */
batchlas_error batchlas_check_index(const char *name, const char *axis, int64_t length, int64_t index);

/* batchlas_view_as_row_major, where `room` entries may be touched. */
batchlas_view batchlas_row_major_within(const char *name, const batchlas_view *view, int64_t pitch,
                                        int64_t room);

/* The inverse of batchlas_as_row. */
batchlas_vector_view batchlas_row_as_vector(batchlas_view row);

/* A span as one column of one item. */
batchlas_view batchlas_span_as_column(batchlas_span span);

#ifdef __cplusplus
}
#endif
