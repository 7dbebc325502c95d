/* Views of dense batches. A view borrows memory, is passed by value, and must not outlive the memory or
 * any work in flight on it. A function that fails returns an empty view whose `error` says why, and passes on
 * an error that it was given, so calls nest and only the operation at the end needs checking. */
#ifndef BATCHLAS_VIEW_H
#define BATCHLAS_VIEW_H

#include <batchlas/indirection.h>
#include <batchlas/span.h>
#include <batchlas/tags.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Column-major matrices. In a strided view, entry (i, j) of item b is data[b * stride + j * ld + i]. */
typedef struct batchlas_view {
    void *data;
    batchlas_type type;
    bool read_only;
    int64_t rows, cols; /* the capacity, where items have active extents */
    int64_t batch;
    int64_t ld;
    int64_t stride; /* 0 here is a broadcast; only a constructor's argument 0 means packed */
    batchlas_extent active_rows, active_cols;
    batchlas_error error;
    batchlas_indirection indirection;
} batchlas_view;

/* Vectors. In a strided view, entry i of item b is data[b * stride + i * inc]. */
typedef struct batchlas_vector_view {
    void *data;
    batchlas_type type;
    bool read_only;
    int64_t size, batch, inc, stride;
    batchlas_extent active_size;
    batchlas_extent active_across; /* of a row or column of a matrix: 0 in items that it lies outside */
    batchlas_error error;
    batchlas_indirection indirection;
} batchlas_vector_view;

/* ld = 0 means rows, and stride = 0 means ld * cols. Refuses negative arguments, ld < rows and a size whose
 * bytes overflow. Accepts null data, zero extents and items that overlap. */
batchlas_view batchlas_view_strided(batchlas_ptr data, int64_t rows, int64_t cols, batchlas_batch_tag batch,
                                    batchlas_ld_tag ld, batchlas_stride_tag stride);

/* The same with no gaps. */
batchlas_view batchlas_view_packed(batchlas_ptr data, int64_t rows, int64_t cols, batchlas_batch_tag batch);

/* The same over a span, which must be long enough for the layout. */
batchlas_view batchlas_view_in_span(batchlas_span span, int64_t rows, int64_t cols, batchlas_batch_tag batch,
                                    batchlas_ld_tag ld, batchlas_stride_tag stride);

/* The next four make indirect views. Their arrays hold one entry per item, are borrowed, and are read by the
 * queue when an operation runs. An item that is not empty is flagged with BATCHLAS_INFO_SHAPES_DISAGREE, and
 * left alone, if its pointer is null or not aligned to an entry, if it does not lie within `entries`, or if its
 * ld is below its rows. The items of an output must not overlap, which cannot be checked. */

/* Item b starts at pointers[b]. ld = 0 means rows. */
batchlas_view batchlas_view_of_pointers(batchlas_ptrs pointers, int64_t rows, int64_t cols,
                                        batchlas_batch_tag batch, batchlas_ld_tag ld);

/* Item b starts at entry offsets[b] of `entries`. */
batchlas_view batchlas_view_of_offsets(batchlas_span entries, const int64_t *offsets, int64_t rows,
                                       int64_t cols, batchlas_batch_tag batch, batchlas_ld_tag ld);

/* The view with the I32 lds[b] as the ld of item b. Where items start by a stride, the view's own ld is their
 * limit. Refuses a block of an indirect view: attach the lds first. */
batchlas_view batchlas_view_with_lds(batchlas_view view, batchlas_span lds);

/* The view with item b as rows[b] x cols[b] entries with no gaps: it has these active extents, and `rows` for
 * its lds. */
batchlas_view batchlas_view_unpadded(batchlas_view view, batchlas_span rows, batchlas_span cols);

/* A read-only view that repeats a single item `batch` times. Refuses active extents and indirect views. */
batchlas_view batchlas_view_broadcast(batchlas_view item, batchlas_batch_tag batch);

/* A block of every item. A negative bound or one past the axis is out of range; an empty slice is invalid.
 * An item's active block becomes the part of it that lies inside. */
batchlas_view batchlas_view_block(batchlas_view view, batchlas_slice rows, batchlas_slice cols);

/* A range of rows, over all columns. */
batchlas_view batchlas_view_rows(batchlas_view view, batchlas_slice rows);

/* Part of one row (inc = ld) or one column (inc = 1) of every item. */
batchlas_vector_view batchlas_view_row(batchlas_view view, int64_t row, batchlas_slice cols);
batchlas_vector_view batchlas_view_column(batchlas_view view, batchlas_slice rows, int64_t col);

/* rows x cols entries from the start of every item. An ld or stride of 0 or less keeps the view's own. Another
 * one reinterprets the memory: the result must lie in the view's span, and active extents and indirect views
 * are refused. */
batchlas_view batchlas_view_leading(batchlas_view view, int64_t rows, int64_t cols, batchlas_ld_tag ld,
                                    batchlas_stride_tag stride);

/* One item, or a range of items, which may be empty. */
batchlas_view batchlas_view_item(batchlas_view view, int64_t item);
batchlas_view batchlas_view_items(batchlas_view view, batchlas_slice items);

/* The view with item b limited to its leading rows[b] x cols[b] block; two empty spans remove the limits. The
 * spans are borrowed, hold one I32 per item, and are read by the queue when an operation runs. */
batchlas_view batchlas_view_with_active(batchlas_view view, batchlas_span rows, batchlas_span cols);

/* Reads the view's memory as row-major rows x cols items whose rows lie `pitch` apart. That is the column-major
 * view of their transposes: cols x rows, with ld = pitch. A pitch of 0 means cols, on a view with no padding
 * alone. Active extents change places, and unpadded items stay so, with a pitch of 0. Refuses a pitch below
 * cols, one that runs past the view's span or into the next item, other lds for each item, and a block of an
 * indirect view. */
batchlas_view batchlas_view_as_row_major(batchlas_view view, batchlas_ld_tag pitch);

/* From the first entry that the view touches to the last, gaps included. For a view over offsets it is the span
 * that the view was made from, and a view over pointers has none. */
batchlas_span batchlas_view_span(batchlas_view view);

/* The address of an entry, for views whose memory and arrays the host can read. NULL, with a message,
 * outside the item's active extents. Wait for the queue before using it. */
void *batchlas_view_at(batchlas_view view, int64_t row, int64_t col, int64_t item);

/* inc = 0 means 1, and stride = 0 means size * inc. Refuses negative arguments. */
batchlas_vector_view batchlas_vector_view_strided(batchlas_ptr data, int64_t size, batchlas_batch_tag batch,
                                                  batchlas_inc_tag inc, batchlas_stride_tag stride);
batchlas_vector_view batchlas_vector_view_packed(batchlas_ptr data, int64_t size, batchlas_batch_tag batch);

/* These follow the rules of their matrix counterparts. */
batchlas_vector_view batchlas_vector_view_of_pointers(batchlas_ptrs pointers, int64_t size,
                                                      batchlas_batch_tag batch, batchlas_inc_tag inc);
batchlas_vector_view batchlas_vector_view_of_offsets(batchlas_span entries, const int64_t *offsets,
                                                     int64_t size, batchlas_batch_tag batch,
                                                     batchlas_inc_tag inc);
batchlas_vector_view batchlas_vector_view_slice(batchlas_vector_view view, batchlas_slice entries);
batchlas_vector_view batchlas_vector_view_item(batchlas_vector_view view, int64_t item);
batchlas_vector_view batchlas_vector_view_items(batchlas_vector_view view, batchlas_slice items);
batchlas_span batchlas_vector_view_span(batchlas_vector_view view);
void *batchlas_vector_view_at(batchlas_vector_view view, int64_t index, int64_t item);

/* The view with item b limited to its leading sizes[b] entries, under the rules of batchlas_view_with_active.
 */
batchlas_vector_view batchlas_vector_view_with_active(batchlas_vector_view view, batchlas_span sizes);

/* Vectors as 1 x size or size x 1 matrices, for fills, copies, norms and products. A column needs inc = 1. */
batchlas_view batchlas_as_row(batchlas_vector_view view);
batchlas_view batchlas_as_column(batchlas_vector_view view);

#ifdef __cplusplus
}
#endif
#endif
