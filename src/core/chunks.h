/* Workspace for a routine that is made of other routines. It works on a chunk of the batch at a time. It
 * reserves the front of the workspace for its own arrays, and the routines that it calls acquire what lies
 * behind them. */
#pragma once

#include "core/workspace.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Does the work for `count` items from `first` on. It also runs while the queue is sizing, to learn its need.
 */
typedef batchlas_status batchlas_chunk_function(batchlas_queue *queue, const void *context, int64_t first,
                                                int64_t count);

/* Cuts the batch into chunks that fit the workspace, and runs each. Calls may nest. */
batchlas_status batchlas_in_chunks(batchlas_queue *queue, int64_t batch, batchlas_chunk_function *run_chunk,
                                   const void *context);

/* Aligned workspace that lasts to the end of the chunk; NULL while sizing. */
void *batchlas_reserve(batchlas_queue *queue, size_t bytes);

/* The same, as packed items with the active extents of two axes. */
batchlas_view batchlas_reserve_items(batchlas_queue *queue, batchlas_type type, batchlas_axis rows,
                                     batchlas_axis cols, int64_t batch);

/* The same for vectors. */
static inline batchlas_view batchlas_reserve_rows(batchlas_queue *queue, batchlas_type type, batchlas_axis size,
                                                  int64_t batch) {
    return batchlas_reserve_items(queue, type, batchlas_axis_of_length(1), size, batch);
}

/* The same for items of one size. */
batchlas_view batchlas_reserve_view(batchlas_queue *queue, batchlas_type type, int64_t rows, int64_t cols,
                                    int64_t batch);

#ifdef __cplusplus
}
#endif
