/* What the routines that are made of others share: see core/chunks.h and core/tasks/composite.h. */
#pragma once

#include "core/call.h"
#include "core/chunks.h"

/* Runs the chunks of a checked call, and ends it. */
batchlas_status batchlas_end_in_chunks(batchlas_call *call, int64_t batch, batchlas_chunk_function *chunk,
                                       const void *context);

/* Checks a view, and refuses mixed sizes. */
void batchlas_check_uniform(batchlas_call *call, const char *name, const batchlas_view *view, int use);

/* Workspace for an inner call's infos, and for a step's scalings. */
batchlas_vector_view batchlas_reserve_infos(batchlas_queue *queue, int64_t count);
batchlas_scaling *batchlas_reserve_scalings(batchlas_queue *queue, int64_t count);

/* Completes a prescaling of Hermitian items, with workspace for its scalings and any orders, and runs it. */
void batchlas_prescale_hermitian(batchlas_call *call, batchlas_prescale_task *prescaling, bool upper);

/* Square items or rows, at the orders that a prescaling found. An item whose shapes disagree is then empty, so
 * no later step touches it. */
batchlas_view batchlas_at_orders(batchlas_view view, const batchlas_prescale_task *prescaling);
batchlas_view batchlas_row_at_orders(batchlas_view row, const batchlas_prescale_task *prescaling);

void batchlas_prescale(batchlas_call *call, const batchlas_prescale_task *task);
void batchlas_find_weights(batchlas_call *call, const batchlas_find_weights_task *task);
void batchlas_scale_columns(batchlas_call *call, const batchlas_scale_columns_task *task);

/* The last step of a chunk. `route` is that of its chief inner call. Returns the call's status. */
batchlas_status batchlas_finalise(batchlas_call *call, const batchlas_finalise_task *task, const char *route);

/* c = alpha op(a) op(b) + beta c */
typedef struct batchlas_factor {
    batchlas_view view;
    batchlas_trans trans;
} batchlas_factor;

static inline batchlas_factor batchlas_plain(batchlas_view v) {
    return (batchlas_factor){v, BATCHLAS_NO_TRANS};
}

static inline batchlas_factor batchlas_adjoint(batchlas_view v) {
    return (batchlas_factor){v, BATCHLAS_CONJ_TRANS};
}

void batchlas_multiply(batchlas_call *call, double alpha, batchlas_factor a, batchlas_factor b, double beta,
                       batchlas_view c);

/* A triangular solve that judges no item, for a result that a later step checks. Sets the task's alpha. */
void batchlas_substitute(batchlas_call *call, batchlas_trsm_task task);
