/* View arithmetic for the library's own use. */
#pragma once

#include "core/error.h"
#include "core/scalar.h"

#include "core/shapes.h"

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

static inline bool batchlas_view_is_indirect(const batchlas_view *v) { return v->indirection.inc != 0; }

/* Whether its items start by an array, or have an array of lds. Only the queue can tell if such an item is
 * sound. */
static inline bool batchlas_view_is_listed(const batchlas_view *v) {
    return v->indirection.pointers || v->indirection.offsets || v->indirection.lds;
}

/* Whether it is anything but a strided view of items of one size. */
static inline bool batchlas_view_is_irregular(const batchlas_view *v) {
    return batchlas_view_is_mixed(v) || batchlas_view_is_indirect(v);
}

/* Whether neighbouring rows lie apart, as only in the linalg layer's views of interleaved batches. */
static inline bool batchlas_view_is_interleaved(const batchlas_view *v) { return v->indirection.inc > 1; }

/* Whether every item is the same one. */
static inline bool batchlas_view_is_shared(const batchlas_view *v) {
    return !v->stride && !batchlas_view_is_empty(v) && !batchlas_view_is_irregular(v);
}

/* Whether each item's ld is its own rows. */
static inline bool batchlas_view_is_unpadded(const batchlas_view *v) {
    return v->indirection.ld_is_listed && v->indirection.lds == v->active_rows.sizes;
}

/* Whether the entries follow one another with no gaps. */
static inline bool batchlas_view_is_packed(const batchlas_view *v) {
    return !batchlas_view_is_indirect(v) && (v->cols <= 1 || v->ld == v->rows) &&
           (v->batch <= 1 || v->stride == v->rows * v->cols);
}

/* Whether the host can tell that two views begin with the same entry. */
bool batchlas_same_start(const batchlas_view *a, const batchlas_view *b);

/* Whether two views of one shape put every entry at the same address. */
bool batchlas_same_items(const batchlas_view *a, const batchlas_view *b);

/* Of an indirect view, the next four read arrays, so that only the host back end may ask. */
static inline void *batchlas_entry(const batchlas_view *v, int64_t row, int64_t col, int64_t item) {
    if (!batchlas_view_is_indirect(v))
        return batchlas_advance(v->data, v->type, item * v->stride + col * v->ld + row);
    const batchlas_shape shape = batchlas_shape_of(v);
    return batchlas_detail_entry(NULL, batchlas_type_size(v->type), &shape, row, col, item);
}

static inline int64_t batchlas_item_ld(const batchlas_view *v, int64_t item) {
    return batchlas_detail_ld(&v->indirection, v->ld, item);
}

static inline int64_t batchlas_item_rows(const batchlas_view *v, int64_t item) {
    return batchlas_active_rows(batchlas_shape_of(v), item);
}

static inline int64_t batchlas_item_cols(const batchlas_view *v, int64_t item) {
    return batchlas_extent_of(v->active_cols, v->cols, item);
}

/* The rows x cols block of each item whose corner is at (row, col), unchecked. */
static inline batchlas_view batchlas_block_at(batchlas_view v, int64_t row, int64_t col, int64_t rows,
                                              int64_t cols) {
    v.data = batchlas_advance(v.data, v.type, batchlas_detail_skip(&v.indirection, v.ld, row, col));
    v.rows = rows;
    v.cols = cols;
    v.active_rows.first += row;
    v.active_cols.first += col;
    return v;
}

/* The rows or the columns of a view: their capacity, and each item's own number. */
typedef struct batchlas_axis {
    int64_t length;
    batchlas_extent active;
} batchlas_axis;

static inline batchlas_axis batchlas_axis_of_length(int64_t length) {
    const batchlas_axis axis = {length, {NULL, 0, 0}};
    return axis;
}

static inline batchlas_axis batchlas_rows_of(const batchlas_view *v) {
    const batchlas_axis axis = {v->rows, v->active_rows};
    return axis;
}

static inline batchlas_axis batchlas_cols_of(const batchlas_view *v) {
    const batchlas_axis axis = {v->cols, v->active_cols};
    return axis;
}

/* The leading block of each item that two axes give, unchecked. */
static inline batchlas_view batchlas_leading_block(batchlas_view v, batchlas_axis rows, batchlas_axis cols) {
    v.rows = rows.length;
    v.cols = cols.length;
    v.active_rows = rows.active;
    v.active_cols = cols.active;
    return v;
}

/* The bytes of one item without its padding. */
static inline size_t batchlas_item_bytes(const batchlas_view *v) {
    return (size_t)(v->rows * v->cols) * batchlas_type_size(v->type);
}

/* The same items and active extents, packed at `data`. */
batchlas_view batchlas_packed_at(batchlas_view v, void *data);

/* A strided view as an indirect one with the same entries; an indirect one as it is. */
batchlas_view batchlas_as_indirect(batchlas_view v);

/* batchlas_view_of_pointers, for the constructor `name`. */
batchlas_view batchlas_view_over_pointers(const char *name, batchlas_ptrs pointers, int64_t rows, int64_t cols,
                                          int64_t batch, int64_t ld);

/* batchlas_view_strided, for the constructor `name`. */
batchlas_view batchlas_view_make(const char *name, batchlas_ptr data, int64_t rows, int64_t cols, int64_t batch,
                                 int64_t ld, int64_t stride);

/* Entries from the first that a strided view touches to the last; -1 if their bytes overflow. */
int64_t batchlas_view_length(const batchlas_view *view);

/* Why the fields do not describe a layout, for the constructor `name`; a zero status if they do. */
batchlas_error batchlas_view_fault(const char *name, const batchlas_view *view);

/* Whether the host can tell that two items share an entry. */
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

/* batchlas_view_with_active, for the constructor `name`. */
batchlas_view batchlas_with_active(const char *name, batchlas_view view, batchlas_span rows,
                                   batchlas_span cols);

/* Why a size and an inc make no vector, for the constructor `name`; a zero status if they do. */
batchlas_error batchlas_vector_fault(const char *name, int64_t size, int64_t inc);

/* The inverse of batchlas_as_row. */
batchlas_vector_view batchlas_row_as_vector(batchlas_view row);

/* A span as one column of one item. */
batchlas_view batchlas_span_as_column(batchlas_span span);

#ifdef __cplusplus
}
#endif
