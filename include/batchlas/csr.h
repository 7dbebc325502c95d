/* Batches of sparse matrices in compressed sparse row form. Views and owners follow the rules of the dense
 * ones: errors travel with them, and functions that give an owner its entries wait. */
#ifndef BATCHLAS_CSR_H
#define BATCHLAS_CSR_H

#include <batchlas/owner.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Row i of item b holds the entries k from offsets[b * offset_stride + i] up to the next offset: column
 * columns[b * column_stride + k], value values[b * value_stride + k]. Everything counts from 0, and each item's
 * first offset is 0. Columns may be unsorted; repeated ones add up. Slots past an item's last offset are spare,
 * and no operation reads them. A stride of 0 here shares that array among all items. */
typedef struct batchlas_csr_view {
    void *values;
    int32_t *offsets, *columns;
    batchlas_type type;
    bool read_only;         /* the values */
    bool pattern_read_only; /* the offsets and columns */
    int64_t rows, cols, batch;
    int64_t capacity; /* room for entries in each item, not the count of any */
    int64_t value_stride, offset_stride, column_stride;
    batchlas_error error;
    int32_t base; /* 1 in a view from batchlas_csr_view_one_based */
} batchlas_csr_view;

typedef struct batchlas_csr {
    batchlas_csr_view view;
    struct batchlas_storage *storage;
} batchlas_csr;

typedef struct batchlas_csr_layout {
    int64_t matrix_stride; /* between items' values, and their columns; 0 means the capacity */
    int64_t offset_stride; /* between items' offsets; 0 means rows + 1 */
    bool shared_pattern;   /* one set of offsets and columns serves all items */
} batchlas_csr_layout;

typedef struct batchlas_csr_options {
    batchlas_memory memory;
    batchlas_csr_layout layout;
} batchlas_csr_options;

/* A view of the caller's arrays, which it does not read; offsets and columns are I32. Refuses negative
 * arguments, strides too short for an item, and rows, columns or a capacity of 2^31 - 1 or more. */
batchlas_csr_view batchlas_csr_view_of(batchlas_ptr values, batchlas_ptr offsets, batchlas_ptr columns,
                                       int64_t rows, int64_t cols, batchlas_nnz_tag capacity,
                                       batchlas_batch_tag batch, const batchlas_csr_layout *layout);

/* The view with offsets and columns that count from 1, as in Fortran. The iterative solvers and eigensolvers,
 * their preconditioners and batchlas_csr_to_band read it where it lies. It can be validated and written to a
 * file. Other operations refuse it. */
batchlas_csr_view batchlas_csr_view_one_based(batchlas_csr_view view);

/* One item, a range of items, and a read-only repetition of a single item. */
batchlas_csr_view batchlas_csr_view_item(batchlas_csr_view view, int64_t item);
batchlas_csr_view batchlas_csr_view_items(batchlas_csr_view view, batchlas_slice items);
batchlas_csr_view batchlas_csr_view_broadcast(batchlas_csr_view item, batchlas_batch_tag batch);

/* Items with no entries, and room for `capacity` in each. */
batchlas_csr batchlas_csr_create(batchlas_queue *queue, batchlas_type type, int64_t rows, int64_t cols,
                                 batchlas_nnz_tag capacity, batchlas_batch_tag batch,
                                 const batchlas_csr_options *options);

/* A validated copy of `source`, whose arrays may be plain host memory, with zeros in the spare slots. It shares
 * a pattern if the source does, and keeps the source's strides unless the options give others. */
batchlas_csr batchlas_csr_copy_of(batchlas_queue *queue, batchlas_csr_view source,
                                  const batchlas_csr_options *options);

/* The same in another type, under the rules of batchlas_copy. */
batchlas_csr batchlas_csr_astype(batchlas_queue *queue, batchlas_csr_view source, batchlas_type type,
                                 const batchlas_csr_options *options);

/* A copy with the same layout and kind of memory. */
batchlas_csr batchlas_csr_clone(batchlas_queue *queue, const batchlas_csr *csr);

/* to = from, for items of the same shape, in any layouts and under the rules of batchlas_copy. `to` needs at
 * least the capacity of `from`, and may share a pattern only if `from` does. The pattern is not validated, and
 * spare slots are copied too. */
batchlas_status batchlas_csr_copy(batchlas_queue *queue, batchlas_csr_view from, batchlas_csr_view to);

void batchlas_csr_free(batchlas_csr *csr);

/* Returns BATCHLAS_INVALID_ARGUMENT, with the item and the row, for the first offset that is not 0 at the
 * start, decreases or passes the capacity, or the first column out of range. Takes plain host arrays too.
 * Waits. */
batchlas_status batchlas_csr_validate(batchlas_queue *queue, batchlas_csr_view view);

/* Each item's own number of entries: a read-only I32 view of its last offset. */
batchlas_vector_view batchlas_csr_view_counts(batchlas_csr_view view);

#ifdef __cplusplus
}
#endif
#endif
