/* Workspace for a routine that is made of others. A claim lasts only until the next, so such a routine *holds*
 * its arrays, and the routines that it calls claim what lies behind them. */
#pragma once

#include "core/workspace.h"

/* Does the work for `count` items from `first` on. It also runs while the queue is sizing, to learn its need.
 */
typedef batchlas_status batchlas_piece(batchlas_queue *queue, const void *context, int64_t first,
                                       int64_t count);

/* Cuts the batch into pieces that fit the workspace, and runs each. Calls may nest. */
batchlas_status batchlas_in_pieces(batchlas_queue *queue, int64_t batch, batchlas_piece *piece,
                                   const void *context);

/* Workspace that lasts to the end of the piece, aligned as a claim is; NULL while sizing. */
void *batchlas_hold(batchlas_queue *queue, size_t bytes);

/* The same, as packed items. */
batchlas_view batchlas_hold_view(batchlas_queue *queue, batchlas_type type, int64_t rows, int64_t cols,
                                 int64_t batch);
