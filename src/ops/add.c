/* b = alpha op(a) + beta b, and the calls that are cases of it. */
#include "core/call.h"

static batchlas_status run(batchlas_call *call, batchlas_add_task t, const char *a, const char *b) {
    const bool transposed = t.trans != BATCHLAS_NO_TRANS;
    batchlas_check_view(call, a, &t.a, BATCHLAS_READ);
    batchlas_check_view(call, b, &t.b, BATCHLAS_WRITE);
    batchlas_check_alike(call, b, &t.b, a, &t.a);
    batchlas_check_equal(call, b, t.b.rows, "rows", a, transposed ? t.a.cols : t.a.rows,
                         transposed ? "columns" : "rows");
    batchlas_check_equal(call, b, t.b.cols, "columns", a, transposed ? t.a.rows : t.a.cols,
                         transposed ? "rows" : "columns");
    if (transposed || !batchlas_same_items(&t.a, &t.b))
        batchlas_check_distinct(call, b, &t.b, a, &t.a);
    t.alpha = batchlas_check_scalar(call, "alpha", t.alpha, t.b.type);
    t.beta = batchlas_check_scalar(call, "beta", t.beta, t.b.type);
    if (batchlas_ready(call, !batchlas_view_is_empty(&t.b)))
        call->status = call->queue->backend->add(call->queue, &t);
    return batchlas_end(call);
}

batchlas_status batchlas_add(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a,
                             batchlas_scalar beta, batchlas_view b, const batchlas_add_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    static const batchlas_add_options defaults;
    options = options ? options : &defaults;
    batchlas_add_task task = {.a = a, .b = b, .alpha = alpha, .beta = beta};
    task.trans = BATCHLAS_FLAG(&call, options->trans_a, BATCHLAS_NO_TRANS, BATCHLAS_CONJ_TRANS);
    batchlas_check_given(&call, "a", &a.error, a.type);
    batchlas_check_given(&call, "b", &b.error, b.type);
    task.alphas = batchlas_check_item_scalars(&call, "alphas", &options->alphas, "b", &b);
    task.betas = batchlas_check_item_scalars(&call, "betas", &options->betas, "b", &b);
    return run(&call, task, "a", "b");
}

batchlas_status batchlas_scale(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a) {
    batchlas_call call = batchlas_begin(queue, __func__);
    return run(&call, (batchlas_add_task){a, a, alpha, .trans = BATCHLAS_NO_TRANS}, "a", "a");
}

batchlas_status batchlas_transpose(batchlas_queue *queue, batchlas_view from, batchlas_view to) {
    batchlas_call call = batchlas_begin(queue, __func__);
    return run(&call, (batchlas_add_task){from, to, {1, 0}, .trans = BATCHLAS_TRANS}, "from", "to");
}

batchlas_status batchlas_conj_transpose(batchlas_queue *queue, batchlas_view from, batchlas_view to) {
    batchlas_call call = batchlas_begin(queue, __func__);
    return run(&call, (batchlas_add_task){from, to, {1, 0}, .trans = BATCHLAS_CONJ_TRANS}, "from", "to");
}
