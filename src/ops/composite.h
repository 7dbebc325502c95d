/* What the routines that are made of others share: see core/chunks.h and core/tasks/composite.h. */
#pragma once

#include "core/call.h"
#include "core/chunks.h"
#include "core/size_classes.h"

/* A routine whose operands and report are fields of `context`. */
typedef struct batchlas_composite {
    batchlas_chunk_function *run_chunk;
    const void *context;
    batchlas_size_classes_task classes; /* its rules alone; the first operand gives the batch */
} batchlas_composite;

/* Runs the chunks of a checked call, in size classes if it needs them, and ends it. */
batchlas_status batchlas_end_in_chunks(batchlas_call *call, batchlas_composite routine);

/* Workspace for an inner call's infos, and for a step's scalings. */
batchlas_vector_view batchlas_reserve_infos(batchlas_queue *queue, int64_t count);
batchlas_scaling *batchlas_reserve_scalings(batchlas_queue *queue, int64_t count);

/* Completes a prescaling of Hermitian items, with workspace for its scalings, and runs it. */
void batchlas_prescale_hermitian(batchlas_call *call, batchlas_prescale_task *prescaling, bool upper);

/* Workspace for items like those of a view. */
static inline batchlas_view batchlas_reserve_like(batchlas_queue *queue, const batchlas_view *v) {
    return batchlas_reserve_items(queue, v->type, batchlas_rows_of(v), batchlas_cols_of(v), v->batch);
}

/* The same for an axis whose extents a step will write. While sizing it is still one of mixed sizes. */
batchlas_axis batchlas_reserve_axis(batchlas_queue *queue, int64_t length, int64_t count);

/* Runs an operation of the back end as a step, unless an earlier one has failed. BATCHLAS_RUN is for those that
 * acquire no workspace, which sizing skips. */
#define BATCHLAS_RUN_OR_SIZE(call, operation, ...)                                                             \
    ((call)->status = batchlas_ready(call, true)                                                               \
                          ? (call)->queue->backend->operation((call)->queue, __VA_ARGS__)                      \
                          : (call)->status)
#define BATCHLAS_RUN(call, operation, ...)                                                                     \
    ((call)->status = (call)->status || (call)->queue->sizing                                                  \
                          ? (call)->status                                                                     \
                          : (call)->queue->backend->operation((call)->queue, __VA_ARGS__))

/* The safe range of a prescaling that only copies and checks. */
enum { BATCHLAS_ANY_RANGE = 1 << 14 };

void batchlas_prescale(batchlas_call *call, const batchlas_prescale_task *task);
void batchlas_find_weights(batchlas_call *call, const batchlas_find_weights_task *task);
void batchlas_scale_lines(batchlas_call *call, const batchlas_scale_lines_task *task);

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
