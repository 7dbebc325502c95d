/* Scaling by vectors, entrywise products and quotients, and sums down columns. */
#include "core/call.h"

static void check_same_shape(batchlas_call *call, const char *name, const batchlas_view *view, int use,
                             const batchlas_view *a) {
    batchlas_check_view(call, name, view, use);
    batchlas_check_alike(call, name, view, "a", a);
    batchlas_check_equal(call, name, view->rows, "rows", "a", a->rows, "rows");
    batchlas_check_equal(call, name, view->cols, "columns", "a", a->cols, "columns");
}

/* A vector with an entry for each of a's rows, or for each of its columns. */
static void check_vector(batchlas_call *call, const char *name, const batchlas_view *vector, int use,
                         const batchlas_view *a, bool rows) {
    batchlas_check_view(call, name, vector, use);
    batchlas_check_equal(call, name, vector->cols, "entries", "a", rows ? a->rows : a->cols,
                         rows ? "rows" : "columns");
    batchlas_check_equal(call, name, vector->batch, "items", "a", a->batch, "items");
    batchlas_check_distinct(call, name, vector, "a", a);
}

static batchlas_status scale_lines(batchlas_call call, batchlas_scale_lines_task t) {
    batchlas_check_view(&call, "a", &t.to, BATCHLAS_WRITE);
    check_vector(&call, "factors", &t.factors, BATCHLAS_READ, &t.to, t.rows);
    if (t.factors.type != batchlas_real_type(t.to.type))
        batchlas_check_type(&call, "factors", t.factors.type, t.to.type);
    if (batchlas_ready(&call, !batchlas_view_is_empty(&t.to)))
        call.status = call.queue->backend->scale_lines(call.queue, &t);
    return batchlas_end(&call);
}

batchlas_status batchlas_scale_rows(batchlas_queue *queue, batchlas_vector_view factors, batchlas_view a) {
    return scale_lines(batchlas_begin(queue, __func__),
                       (batchlas_scale_lines_task){a, a, batchlas_as_row(factors), true});
}

batchlas_status batchlas_scale_columns(batchlas_queue *queue, batchlas_vector_view factors, batchlas_view a) {
    return scale_lines(batchlas_begin(queue, __func__),
                       (batchlas_scale_lines_task){a, a, batchlas_as_row(factors), false});
}

static batchlas_status entrywise(batchlas_call call, batchlas_entrywise_task t) {
    batchlas_check_view(&call, "a", &t.a, BATCHLAS_READ);
    check_same_shape(&call, "b", &t.b, BATCHLAS_READ, &t.a);
    check_same_shape(&call, "c", &t.c, BATCHLAS_WRITE, &t.a);
    if (!batchlas_same_items(&t.c, &t.a))
        batchlas_check_distinct(&call, "c", &t.c, "a, in another layout,", &t.a);
    if (!batchlas_same_items(&t.c, &t.b))
        batchlas_check_distinct(&call, "c", &t.c, "b, in another layout,", &t.b);
    if (batchlas_ready(&call, !batchlas_view_is_empty(&t.c)))
        call.status = call.queue->backend->entrywise(call.queue, &t);
    return batchlas_end(&call);
}

batchlas_status batchlas_multiply_entries(batchlas_queue *queue, batchlas_view a, batchlas_view b,
                                          batchlas_view c) {
    return entrywise(batchlas_begin(queue, __func__), (batchlas_entrywise_task){a, b, c, false});
}

batchlas_status batchlas_divide_entries(batchlas_queue *queue, batchlas_view a, batchlas_view b,
                                        batchlas_view c) {
    return entrywise(batchlas_begin(queue, __func__), (batchlas_entrywise_task){a, b, c, true});
}

static batchlas_status sum_columns(batchlas_call *call, const batchlas_column_sums_task *t, const char *name,
                                   batchlas_type type) {
    check_vector(call, name, &t->sums, BATCHLAS_WRITE, &t->a, false);
    batchlas_check_type(call, name, t->sums.type, type);
    batchlas_check_distinct(call, name, &t->sums, "b", &t->b);
    if (batchlas_ready(call, !batchlas_view_is_empty(&t->sums)))
        call->status = call->queue->backend->column_sums(call->queue, t);
    return batchlas_end(call);
}

batchlas_status batchlas_column_norms(batchlas_queue *queue, batchlas_view a, batchlas_vector_view norms) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_view(&call, "a", &a, BATCHLAS_READ);
    return sum_columns(&call, &(batchlas_column_sums_task){.a = a, .sums = batchlas_as_row(norms)}, "norms",
                       batchlas_real_type(a.type));
}

batchlas_status batchlas_column_dots(batchlas_queue *queue, batchlas_view a, batchlas_view b,
                                     batchlas_vector_view dots, const batchlas_column_dots_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_view(&call, "a", &a, BATCHLAS_READ);
    check_same_shape(&call, "b", &b, BATCHLAS_READ, &a);
    const batchlas_column_sums_task task = {a, b, batchlas_as_row(dots), !options || !options->unconjugated};
    return sum_columns(&call, &task, "dots", a.type);
}
