#include "core/call.h"
#include "core/size_classes.h"

static void check_factor(batchlas_call *call, const char *name, const batchlas_view *factor,
                         const batchlas_gesvd_task *t) {
    batchlas_check_view(call, name, factor, BATCHLAS_WRITE);
    batchlas_check_alike(call, name, factor, "a", &t->a);
    batchlas_check_distinct(call, name, factor, "a", &t->a);
    batchlas_check_distinct(call, name, factor, "s", &t->s);
}

static void check_vectors(batchlas_call *call, const batchlas_gesvd_task *t) {
    const int64_t m = t->a.rows, n = t->a.cols, k = batchlas_min(m, n);
    check_factor(call, "u", &t->u, t);
    check_factor(call, "vh", &t->vh, t);
    batchlas_check_distinct(call, "vh", &t->vh, "u", &t->u);
    batchlas_check_equal(call, "u", t->u.rows, "rows", "a", m, "rows");
    batchlas_check_equal(call, "vh", t->vh.cols, "columns", "a", n, "columns");
    /* On mixed sizes, no item need have as many singular values as the capacity has. */
    const int64_t least = batchlas_view_is_mixed(&t->a) ? 0 : k;
    batchlas_require(call, (t->u.cols >= least && t->u.cols <= k) || t->u.cols == m,
                     "u has %" PRId64 " columns, but needs %" PRId64 " (thin) or %" PRId64 " (full)", t->u.cols,
                     k, m);
    batchlas_require(call, (t->vh.rows >= least && t->vh.rows <= k) || t->vh.rows == n,
                     "vh has %" PRId64 " rows, but needs %" PRId64 " (thin) or %" PRId64 " (full)", t->vh.rows,
                     k, n);
}

static void set_to_identity(batchlas_call *call, batchlas_view view) {
    const batchlas_fill_task task = {.a = view, .diagonals[2] = {1, 0}};
    if (batchlas_ready(call, !batchlas_view_is_empty(&view)))
        call->status = call->queue->backend->fill(call->queue, &task);
}

static batchlas_status dispatch(batchlas_queue *queue, const void *argument) {
    const batchlas_gesvd_task *t = argument;
    batchlas_call call = {.queue = queue};
    if (!batchlas_view_is_empty(&t->a))
        return batchlas_ready(&call, true) ? queue->backend->gesvd(queue, t) : BATCHLAS_OK;
    set_to_identity(&call, t->u);
    set_to_identity(&call, t->vh);
    return BATCHLAS_STEP(
        &call, queue->backend->report_success(queue, &(batchlas_success_task){t->report, t->a.batch}));
}

batchlas_status batchlas_gesvd(batchlas_queue *queue, batchlas_view a, batchlas_vector_view s, batchlas_view u,
                               batchlas_view vh, const batchlas_gesvd_options *options) {
    static const batchlas_gesvd_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_gesvd_task task = {.a = a, .s = batchlas_as_row(s)};
    batchlas_check_view(&call, "a", &a, BATCHLAS_READ);
    batchlas_check_view(&call, "s", &task.s, BATCHLAS_WRITE);
    batchlas_check_type(&call, "s", s.type, batchlas_real_type(a.type));
    batchlas_check_smaller_side(&call, "s", batchlas_cols_of(&task.s), "entries", "a", &a);
    batchlas_check_equal(&call, "s", s.batch, "items", "a", a.batch, "items");
    batchlas_check_distinct(&call, "s", &task.s, "a", &a);
    task.vectors =
        BATCHLAS_FLAG(&call, options->job, BATCHLAS_VECTORS, BATCHLAS_VALUES_ONLY) == BATCHLAS_VECTORS;
    if (task.vectors) {
        task.u = u;
        task.vh = vh;
        check_vectors(&call, &task);
        task.full =
            options->full || u.cols > batchlas_min(a.rows, a.cols) || vh.rows > batchlas_min(a.rows, a.cols);
        batchlas_require(&call, !options->full || (u.cols == a.rows && vh.rows == a.cols),
                         "options->full is set, but u or vh is not square");
    }
    task.report = batchlas_check_info(&call, &options->info, a.batch, BATCHLAS_ROUTINE_GESVD);
    const batchlas_size_classes_task classes = {
        dispatch,
        &task,
        &task.report,
        .operands = {{&task.a, BATCHLAS_DIM_M, BATCHLAS_DIM_N},
                     {&task.s, BATCHLAS_DIM_ONE, BATCHLAS_DIM_MIN},
                     {&task.u, BATCHLAS_DIM_M, task.full ? BATCHLAS_DIM_M : BATCHLAS_DIM_MIN},
                     {&task.vh, task.full ? BATCHLAS_DIM_N : BATCHLAS_DIM_MIN, BATCHLAS_DIM_N}},
        .oriented = true,
        .coarse = true};
    BATCHLAS_STEP(&call, batchlas_in_size_classes(queue, &classes));
    return batchlas_end(&call);
}
