#include "ops/composite.h"

batchlas_status batchlas_end_in_chunks(batchlas_call *call, int64_t batch, batchlas_chunk_function *chunk,
                                       const void *context) {
    if (!call->status) {
        call->queue->last_route = "";
        call->status = batchlas_in_chunks(call->queue, batch, chunk, context);
    }
    return batchlas_end(call);
}

void batchlas_check_uniform(batchlas_call *call, const char *name, const batchlas_view *view, int use) {
    batchlas_check_view(call, name, view, use);
    batchlas_refuse_mixed(call, name, view);
}

batchlas_vector_view batchlas_reserve_infos(batchlas_queue *queue, int64_t count) {
    return batchlas_row_as_vector(batchlas_reserve_view(queue, BATCHLAS_I32, 1, 1, count));
}

batchlas_scaling *batchlas_reserve_scalings(batchlas_queue *queue, int64_t count) {
    return batchlas_reserve(queue, (size_t)count * sizeof(batchlas_scaling));
}

/* These steps acquire no workspace, so sizing skips them. */
static bool runs(const batchlas_call *call) { return !call->status && !call->queue->sizing; }

void batchlas_prescale(batchlas_call *call, const batchlas_prescale_task *task) {
    if (runs(call))
        call->status = call->queue->backend->prescale(call->queue, task);
}

void batchlas_find_weights(batchlas_call *call, const batchlas_find_weights_task *task) {
    if (runs(call))
        call->status = call->queue->backend->find_weights(call->queue, task);
}

void batchlas_scale_columns(batchlas_call *call, const batchlas_scale_columns_task *task) {
    if (runs(call) && !batchlas_view_is_empty(&task->to))
        call->status = call->queue->backend->scale_columns(call->queue, task);
}

batchlas_status batchlas_finalise(batchlas_call *call, const batchlas_finalise_task *task, const char *route) {
    if (runs(call))
        call->status = call->queue->backend->finalise(call->queue, task);
    call->queue->last_route = route;
    return call->status;
}

static bool is_mixed(const batchlas_prescale_task *f) {
    return batchlas_view_is_mixed(&f->from) || batchlas_view_is_mixed(&f->peer) ||
           batchlas_view_is_mixed(&f->values);
}

void batchlas_prescale_hermitian(batchlas_call *call, batchlas_prescale_task *prescaling, bool upper) {
    prescaling->prescaled = upper ? BATCHLAS_PRESCALE_UPPER : BATCHLAS_PRESCALE_LOWER;
    prescaling->safe_range = batchlas_safe_range(prescaling->from.type, 10);
    prescaling->scalings = batchlas_reserve_scalings(call->queue, prescaling->from.batch);
    prescaling->orders =
        is_mixed(prescaling) ? batchlas_reserve_infos(call->queue, prescaling->from.batch).data : NULL;
    batchlas_prescale(call, prescaling);
}

batchlas_view batchlas_row_at_orders(batchlas_view row, const batchlas_prescale_task *prescaling) {
    /* While sizing there are no orders, but routes must still see mixed sizes. */
    static const int32_t never_read;
    const int32_t *orders = prescaling->orders ? prescaling->orders : &never_read;
    row.active_rows = (batchlas_extent){0};
    row.active_cols = is_mixed(prescaling) ? (batchlas_extent){orders, 0, row.cols} : (batchlas_extent){0};
    return row;
}

batchlas_view batchlas_at_orders(batchlas_view view, const batchlas_prescale_task *prescaling) {
    view.active_rows = view.active_cols = batchlas_row_at_orders(view, prescaling).active_cols;
    return view;
}

static batchlas_vector_view column_of(batchlas_view v) {
    v.cols = v.rows;
    v.rows = v.ld = 1;
    return batchlas_row_as_vector(v);
}

void batchlas_multiply(batchlas_call *call, double alpha, batchlas_factor a, batchlas_factor b, double beta,
                       batchlas_view c) {
    if (c.cols == 1 && b.trans == BATCHLAS_NO_TRANS)
        BATCHLAS_STEP(call, batchlas_gemv(call->queue, batchlas_real(alpha), a.view, column_of(b.view),
                                          batchlas_real(beta), column_of(c),
                                          &(batchlas_gemv_options){.trans = a.trans}));
    else
        BATCHLAS_STEP(call,
                      batchlas_gemm(call->queue, batchlas_real(alpha), a.view, b.view, batchlas_real(beta), c,
                                    &(batchlas_gemm_options){.trans_a = a.trans, .trans_b = b.trans}));
}

void batchlas_substitute(batchlas_call *call, batchlas_trsm_task task) {
    task.alpha = batchlas_real(1);
    task.quiet = true;
    if (batchlas_ready(call, !batchlas_view_is_empty(&task.b)))
        call->status = call->queue->backend->trsm(call->queue, &task);
}
