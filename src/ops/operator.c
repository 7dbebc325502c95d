/* Operators: their checks, and their products. */
#include "csr/csr.h"
#include "ops/composite.h"
#include "ops/iterative.h"

#include <stdlib.h>

/* The kernels count rows in an int, and look some way past the end. */
enum { LARGEST = 1 << 30 };

batchlas_operator batchlas_operator_of_csr(batchlas_csr_view a) { return (batchlas_operator){.sparse = a}; }
batchlas_operator batchlas_operator_of_dense(batchlas_view a) { return (batchlas_operator){.dense = a}; }

batchlas_operator batchlas_operator_of_callback(batchlas_product_function *multiply, void *context,
                                                batchlas_type type, int64_t n, batchlas_batch_tag batch) {
    return (batchlas_operator){.callback = {multiply, context, type, n, batch.value}};
}

void batchlas_refuse_mixed(batchlas_call *call, const char *name, const batchlas_view *view) {
    if (batchlas_view_is_mixed(view))
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED,
                        "%s has active extents, but the iterative routines take items of one size", name);
}

/* Also gives the queue a workspace for the callback's own calls. */
static batchlas_view check_callback(batchlas_call *call, const char *name, const batchlas_callback *c) {
    batchlas_require(call, c->multiply != NULL, "the callback of %s is NULL", name);
    batchlas_require(call, c->type >= BATCHLAS_F32 && c->type <= BATCHLAS_C128,
                     "the type of %s is not a floating type", name);
    batchlas_require(call, c->n >= 0 && c->batch >= 0,
                     "%s has the order %" PRId64 " and %" PRId64 " items; neither may be negative", name, c->n,
                     c->batch);
    if (!call->status) {
        batchlas_workspace **own = &call->queue->workspace.of_callbacks;
        *own = *own ? *own : calloc(1, sizeof **own);
        if (!*own)
            batchlas_refuse(call, BATCHLAS_OUT_OF_MEMORY, "no host memory is left");
    }
    return (batchlas_view){.type = c->type, .rows = c->n, .cols = c->n, .batch = c->batch};
}

batchlas_view batchlas_check_operator(batchlas_call *call, const char *name, const batchlas_operator *a) {
    const batchlas_csr_view *s = &a->sparse;
    const batchlas_view *d = &a->dense;
    batchlas_view shape = {.type = d->type, .rows = d->rows, .cols = d->cols, .batch = d->batch};
    if (s->type || s->error.status) {
        batchlas_check_csr(call, name, s, BATCHLAS_READ | BATCHLAS_ALLOW_ONE_BASED);
        shape = (batchlas_view){.type = s->type, .rows = s->rows, .cols = s->cols, .batch = s->batch};
    } else if (a->callback.type || a->callback.multiply) {
        shape = check_callback(call, name, &a->callback);
    } else {
        batchlas_check_view(call, name, d, BATCHLAS_READ);
        batchlas_refuse_mixed(call, name, d);
    }
    batchlas_check_square(call, name, shape.rows, shape.cols);
    if (shape.rows > LARGEST)
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED, "%s has %" PRId64 " rows, above the limit of %d", name,
                        shape.rows, LARGEST);
    return shape;
}

batchlas_view batchlas_check_stored_operator(batchlas_call *call, const batchlas_operator *a) {
    if (a->callback.multiply)
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED, "a is a callback, but this routine needs its entries");
    return batchlas_check_operator(call, "a", a);
}

double batchlas_check_limits(batchlas_call *call, batchlas_type type, double relative, double absolute,
                             int32_t most_steps) {
    batchlas_require(call, relative >= 0 && absolute >= 0 && isfinite(relative + absolute),
                     "the tolerances are %g and %g, but must be finite and not negative", relative, absolute);
    batchlas_require(call, most_steps >= 0, "most_steps is %d, and must not be negative", most_steps);
    return relative || absolute ? relative : batchlas_is_single(type) ? 1e-5 : 1e-10;
}

/* To the callback, the queue is as it would be between two calls. */
static void call_back(batchlas_call *call, const batchlas_callback *c,
                      const batchlas_product_request *request) {
    batchlas_queue *queue = call->queue;
    const batchlas_workspace outer = queue->workspace;
    const char *name = batchlas_swap_call_name(NULL);
    queue->workspace = *outer.of_callbacks;
    queue->workspace.cap = outer.cap;
    const batchlas_status status = c->multiply(queue, request, c->context);
    *outer.of_callbacks = queue->workspace;
    queue->workspace = outer;
    batchlas_swap_call_name(name);
    if (status)
        batchlas_refuse(call, status, "the callback returned \"%s\"; the latest message was: %s",
                        batchlas_status_name(status), batchlas_current_error(status).reason);
}

void batchlas_apply_operator(batchlas_call *call, const batchlas_operator *a, int64_t first, batchlas_view x,
                             batchlas_view y, batchlas_mask mask) {
    if (a->sparse.type) {
        BATCHLAS_RUN_OR_SIZE(call, spmm,
                             &(batchlas_spmm_task){batchlas_csr_chunk(&a->sparse, first, x.batch), x, y,
                                                   batchlas_real(1), .trans = BATCHLAS_NO_TRANS, .mask = mask});
    } else if (a->dense.type) {
        BATCHLAS_RUN_OR_SIZE(
            call, combine,
            &(batchlas_combine_task){batchlas_view_chunk(&a->dense, first, x.batch), x, y, .mask = mask});
    } else if (!call->status && !call->queue->sizing) {
        x.read_only = true;
        call_back(call, &a->callback,
                  &(batchlas_product_request){
                      x, y, first,
                      batchlas_vector_view_packed(BATCHLAS_PTR(mask.levels), 1, batchlas_batch(x.batch))});
    }
}
