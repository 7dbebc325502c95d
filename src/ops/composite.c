#include "ops/composite.h"

static batchlas_status run_chunks(batchlas_queue *queue, const void *argument) {
    const batchlas_composite *routine = argument;
    return batchlas_in_chunks(queue, routine->classes.operands[0].view->batch, routine->run_chunk,
                              routine->context);
}

batchlas_status batchlas_end_in_chunks(batchlas_call *call, batchlas_composite routine) {
    routine.classes.run = run_chunks;
    routine.classes.argument = &routine;
    routine.classes.coarse = true;
    if (!call->status) {
        call->queue->last_route = "";
        call->status = batchlas_in_size_classes(call->queue, &routine.classes);
    }
    return batchlas_end(call);
}

batchlas_vector_view batchlas_reserve_infos(batchlas_queue *queue, int64_t count) {
    return batchlas_row_as_vector(batchlas_reserve_view(queue, BATCHLAS_I32, 1, 1, count));
}

batchlas_scaling *batchlas_reserve_scalings(batchlas_queue *queue, int64_t count) {
    return batchlas_reserve(queue, (size_t)count * sizeof(batchlas_scaling));
}

batchlas_axis batchlas_reserve_axis(batchlas_queue *queue, int64_t length, int64_t count) {
    static const int32_t never_read;
    const int32_t *sizes = batchlas_reserve_infos(queue, count).data;
    return (batchlas_axis){length, {sizes ? sizes : &never_read, 0, length}};
}

void batchlas_prescale(batchlas_call *call, const batchlas_prescale_task *task) {
    BATCHLAS_RUN(call, prescale, task);
}

void batchlas_find_weights(batchlas_call *call, const batchlas_find_weights_task *task) {
    BATCHLAS_RUN(call, find_weights, task);
}

void batchlas_scale_lines(batchlas_call *call, const batchlas_scale_lines_task *task) {
    if (!batchlas_view_is_empty(&task->to))
        BATCHLAS_RUN(call, scale_lines, task);
}

batchlas_status batchlas_finalise(batchlas_call *call, const batchlas_finalise_task *task, const char *route) {
    BATCHLAS_RUN(call, finalise, task);
    call->queue->last_route = route;
    return call->status;
}

void batchlas_prescale_hermitian(batchlas_call *call, batchlas_prescale_task *prescaling, bool upper) {
    prescaling->prescaled = upper ? BATCHLAS_PRESCALE_UPPER : BATCHLAS_PRESCALE_LOWER;
    prescaling->safe_range = batchlas_safe_range(prescaling->from.type, 10);
    prescaling->scalings = batchlas_reserve_scalings(call->queue, prescaling->from.batch);
    batchlas_prescale(call, prescaling);
}

static batchlas_vector_view column_of(batchlas_view v) {
    v.cols = v.rows;
    v.rows = v.ld = 1;
    return batchlas_row_as_vector(v);
}

void batchlas_multiply(batchlas_call *call, double alpha, batchlas_factor a, batchlas_factor b, double beta,
                       batchlas_view c) {
    if (c.cols == 1 && b.trans == BATCHLAS_NO_TRANS && !batchlas_view_is_irregular(&b.view) &&
        !batchlas_view_is_irregular(&c))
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
