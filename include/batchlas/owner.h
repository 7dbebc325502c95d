/* Owners of dense batches. An owner's `view` looks at its own storage; read it, but do not write its fields.
 * A function that fails returns an owner that holds nothing, and whose `view.error` says why. Those that give
 * the entries values wait for the queue, so that the host can read shared storage at once. */
#ifndef BATCHLAS_OWNER_H
#define BATCHLAS_OWNER_H

#include <batchlas/queue.h>
#include <batchlas/view.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchlas_matrix {
    batchlas_view view;
    struct batchlas_storage *storage;
} batchlas_matrix;

typedef struct batchlas_vector {
    batchlas_vector_view view;
    struct batchlas_storage *storage;
} batchlas_vector;

typedef struct batchlas_matrix_options {
    batchlas_memory memory;
    int64_t ld;     /* at least rows; 0 means rows */
    int64_t stride; /* at least ld * cols; 0 means ld * cols */
} batchlas_matrix_options;

typedef struct batchlas_vector_options {
    batchlas_memory memory;
    int64_t inc;    /* 0 means 1 */
    int64_t stride; /* 0 means size * inc; items may interleave, but not overlap */
} batchlas_vector_options;

/* Allocates stride * batch entries and leaves them uninitialised. */
batchlas_matrix batchlas_matrix_create(batchlas_queue *queue, batchlas_type type, int64_t rows, int64_t cols,
                                       batchlas_batch_tag batch, const batchlas_matrix_options *options);

/* Uninitialised items of rows[b] x cols[b], one after another with no padding. The two spans hold one I32 per
 * item, may be in plain host memory, and are copied. The capacity is the largest of each, and
 * batchlas_view_span gives all the entries. Refuses an ld or stride in the options. Waits. */
batchlas_matrix batchlas_matrix_create_unpadded(batchlas_queue *queue, batchlas_type type, batchlas_span rows,
                                                batchlas_span cols, const batchlas_matrix_options *options);

/* A copy of `source`, which may be plain host memory, with its active extents. Unless the options say otherwise
 * it keeps the source's ld and packs the items. Here and below, an unpadded source gives an unpadded copy. Its
 * padding is zero, and the source's is not read. Refuses null data, an empty source and overlapping items. For
 * a length check, build `source` with batchlas_view_in_span.
 */
batchlas_matrix batchlas_matrix_copy_of(batchlas_queue *queue, batchlas_view source,
                                        const batchlas_matrix_options *options);

/* A copy with the same layout, kind of memory and active extents. */
batchlas_matrix batchlas_matrix_clone(batchlas_queue *queue, const batchlas_matrix *matrix);

/* A packed copy in another type, under the rules of batchlas_copy. */
batchlas_matrix batchlas_matrix_astype(batchlas_queue *queue, batchlas_view source, batchlas_type type,
                                       const batchlas_matrix_options *options);

/* The same for the I32 indices in `items`, in that order. An index outside the batch is out of range; a source
 * with active extents is invalid. */
batchlas_matrix batchlas_matrix_astype_items(batchlas_queue *queue, batchlas_view source, batchlas_type type,
                                             batchlas_span items, const batchlas_matrix_options *options);

/* A packed owner of the same shape and active extents whose memory holds `source` row by row. Refuses an ld or
 * stride in the options. batchlas_transpose into batchlas_view_as_row_major does the same without allocating or
 * waiting. */
batchlas_matrix batchlas_matrix_to_row_major(batchlas_queue *queue, batchlas_view source,
                                             const batchlas_matrix_options *options);

/* The reverse: reads the owner's memory as batchlas_view_as_row_major does, up to the end of its allocation. */
batchlas_matrix batchlas_matrix_to_column_major(batchlas_queue *queue, const batchlas_matrix *source,
                                                batchlas_ld_tag pitch, const batchlas_matrix_options *options);

/* Copies active extents into the owner, or clears them when both spans are empty. Each span holds one I32 per
 * item, from 0 to the capacity. Views taken earlier keep the extents' array, and see new values. Refuses an
 * unpadded owner. Waits. */
batchlas_status batchlas_matrix_set_active(batchlas_queue *queue, batchlas_matrix *matrix, batchlas_span rows,
                                           batchlas_span cols);

/* As batchlas_view_at, but in a padded owner anywhere in the capacity. NULL for device memory. */
void *batchlas_matrix_at(const batchlas_matrix *matrix, int64_t row, int64_t col, int64_t item);

/* Frees the storage and zeroes the owner. Harmless on NULL and on a zeroed or failed owner, and allowed after
 * the queue is gone. */
void batchlas_matrix_free(batchlas_matrix *matrix);

/* These follow the rules of their matrix counterparts, with inc in the place of ld. By default copy_of
 * keeps the stride of a source whose items interleave. */
batchlas_vector batchlas_vector_create(batchlas_queue *queue, batchlas_type type, int64_t size,
                                       batchlas_batch_tag batch, const batchlas_vector_options *options);
batchlas_vector batchlas_vector_create_unpadded(batchlas_queue *queue, batchlas_type type, batchlas_span sizes,
                                                const batchlas_vector_options *options);
batchlas_vector batchlas_vector_copy_of(batchlas_queue *queue, batchlas_vector_view source,
                                        const batchlas_vector_options *options);
batchlas_vector batchlas_vector_clone(batchlas_queue *queue, const batchlas_vector *vector);
batchlas_vector batchlas_vector_astype(batchlas_queue *queue, batchlas_vector_view source, batchlas_type type,
                                       const batchlas_vector_options *options);
void batchlas_vector_free(batchlas_vector *vector);

#ifdef __cplusplus
}
#endif
#endif
