/* What the routines that are made of others share: see core/chunks.h and core/tasks/composite.h. */
#pragma once

#include "core/call.h"
#include "core/chunks.h"
#include "core/tasks/composite.h"

/* Runs the pieces of a checked call, and ends it. */
batchlas_status batchlas_end_in_pieces(batchlas_call *call, int64_t batch, batchlas_piece *piece,
                                       const void *context);

/* Checks a view, and refuses mixed sizes. */
void batchlas_check_uniform(batchlas_call *call, const char *name, const batchlas_view *view, int use);

/* Workspace for an inner call's infos, and for a step's scalings. */
batchlas_vector_view batchlas_hold_infos(batchlas_queue *queue, int64_t count);
batchlas_scaling *batchlas_hold_scalings(batchlas_queue *queue, int64_t count);

/* Completes a fitting of Hermitian items, with workspace for its scalings and any orders, and runs it. */
void batchlas_fit_hermitian(batchlas_call *call, batchlas_fitting *fitting, bool upper);

/* Square items or rows, at the orders that a fitting found. An item whose shapes disagree is then empty, so no
 * later step touches it. */
batchlas_view batchlas_at_orders(batchlas_view view, const batchlas_fitting *fitting);
batchlas_view batchlas_row_at_orders(batchlas_view row, const batchlas_fitting *fitting);

void batchlas_fit(batchlas_call *call, const batchlas_fitting *fitting);
void batchlas_find_weights(batchlas_call *call, const batchlas_spectrum *spectrum);
void batchlas_weigh(batchlas_call *call, const batchlas_weighing *weighing);

/* The last step of a piece. `route` is that of its chief inner call. Returns the call's status. */
batchlas_status batchlas_conclude(batchlas_call *call, const batchlas_conclude_task *task, const char *route);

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
