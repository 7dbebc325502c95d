/* A batch held in any of the ways that a view can describe, in shuffled order among canaries. It is freed by
 * test_release. */
#pragma once

#include "support/operand.h"

typedef enum item_start { BY_STRIDE, BY_OFFSETS, BY_POINTERS, ITEM_STARTS } item_start;
typedef enum item_ld { ONE_LD, OWN_ROWS, LISTED_LDS, ITEM_LDS } item_ld;

typedef struct holding {
    item_start start;
    item_ld ld;  /* OWN_ROWS needs extents; vectors have one inc */
    bool sliced; /* the view is a block, one row and one column into larger items */
    bool tight;  /* no gaps, and no misalignment */
} holding;

holding random_holding(bool one_ld);

typedef struct scattered {
    batchlas_type type;
    int64_t rows, cols, batch;            /* the capacity */
    const int32_t *item_rows, *item_cols; /* on the host; NULL for the capacity */
    bool vector;                          /* it has one row */
    bool extents;                         /* the view has active extents */
    holding how;
    int64_t bad_item; /* from 1: it gets a bad pointer, offset, ld or extent, if the view has any of these */

    /* From scattered_new. */
    batchlas_view view;
    bool has_bad_item;
    operand *memory;
    int64_t *starts;
    int32_t *lds;
} scattered;

/* All entries are NaN. Set them through scattered_sent, and then call operand_send(memory). */
scattered *scattered_new(batchlas_queue *queue, scattered description);

/* An item in the host's mirrors, as a plain view of its own size. */
batchlas_view scattered_sent(const scattered *s, int64_t item);
batchlas_view scattered_fetched(const scattered *s, int64_t item);

/* Fetches, and checks that nothing has changed but, if `written`, the entries of items other than `kept`. */
void scattered_fetch(scattered *s, bool written, int64_t kept);

static inline batchlas_vector_view scattered_vector(batchlas_view row) {
    return row.cols
               ? batchlas_view_row(row, 0, batchlas_all())
               : batchlas_vector_view_packed(batchlas_ptr_as(NULL, row.type), 0, batchlas_batch(row.batch));
}
