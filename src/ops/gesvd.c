#include "ops/composite.h"

static void check_factor(batchlas_call *call, const char *name, const batchlas_view *factor,
                         const batchlas_gesvd_task *t) {
    batchlas_check_uniform(call, name, factor, BATCHLAS_WRITE);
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
    batchlas_require(call, t->u.cols == k || t->u.cols == m,
                     "u has %" PRId64 " columns, but needs %" PRId64 " (thin) or %" PRId64 " (full)", t->u.cols,
                     k, m);
    batchlas_require(call, t->vh.rows == k || t->vh.rows == n,
                     "vh has %" PRId64 " rows, but needs %" PRId64 " (thin) or %" PRId64 " (full)", t->vh.rows,
                     k, n);
}

/* Sets ones on the diagonal if `identity`, and zeros everywhere else. */
static void clear(batchlas_call *call, batchlas_view view, bool identity) {
    const batchlas_fill_task task = {.a = view, .diagonals[2] = {identity, 0}, .uniform = !identity};
    if (batchlas_ready(call, !batchlas_view_is_empty(&view)))
        call->status = call->queue->backend->fill(call->queue, &task);
}

batchlas_status batchlas_gesvd(batchlas_queue *queue, batchlas_view a, batchlas_vector_view s, batchlas_view u,
                               batchlas_view vh, const batchlas_gesvd_options *options) {
    static const batchlas_gesvd_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_gesvd_task task = {.a = a, .s = batchlas_as_row(s)};
    batchlas_check_uniform(&call, "a", &a, BATCHLAS_READ);
    batchlas_check_uniform(&call, "s", &task.s, BATCHLAS_WRITE);
    batchlas_check_type(&call, "s", s.type, batchlas_real_type(a.type));
    batchlas_check_equal(&call, "s", s.size, "entries", "a", batchlas_min(a.rows, a.cols),
                         a.rows < a.cols ? "rows" : "columns");
    batchlas_check_equal(&call, "s", s.batch, "items", "a", a.batch, "items");
    batchlas_check_distinct(&call, "s", &task.s, "a", &a);
    task.vectors =
        BATCHLAS_FLAG(&call, options->job, BATCHLAS_VECTORS, BATCHLAS_VALUES_ONLY) == BATCHLAS_VECTORS;
    if (task.vectors) {
        task.u = u;
        task.vh = vh;
        check_vectors(&call, &task);
    }
    task.report = batchlas_check_info(&call, &options->info, a.batch, BATCHLAS_ROUTINE_GESVD);
    if (batchlas_view_is_empty(&a)) {
        clear(&call, task.u, true);
        clear(&call, task.vh, true);
        if (task.report.info)
            clear(&call, batchlas_as_row(options->info), false);
    } else if (batchlas_ready(&call, true)) {
        call.status = queue->backend->gesvd(queue, &task);
    }
    return batchlas_end(&call);
}
