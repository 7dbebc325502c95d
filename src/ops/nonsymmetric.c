/* geev, gees and expm. */
#include "core/call.h"
#include "core/size_classes.h"

/* An optional output of a's shape. */
static batchlas_view check_square_output(batchlas_call *call, const char *name, batchlas_view output,
                                         batchlas_type type, const batchlas_view *a) {
    if (!batchlas_view_is_given(&output))
        return (batchlas_view){0};
    batchlas_check_view(call, name, &output, BATCHLAS_WRITE);
    batchlas_check_type(call, name, output.type, type);
    batchlas_check_equal(call, name, output.batch, "items", "a", a->batch, "items");
    batchlas_check_equal(call, name, output.rows, "rows", "a", a->rows, "rows");
    batchlas_check_equal(call, name, output.cols, "columns", "a", a->cols, "columns");
    return output;
}

/* The same, where it may be neither a nor another output. */
static batchlas_view check_vectors(batchlas_call *call, const char *name, batchlas_view output,
                                   batchlas_type type, const batchlas_view *a, const batchlas_view *w) {
    output = check_square_output(call, name, output, type, a);
    batchlas_check_distinct(call, name, &output, "a", a);
    batchlas_check_distinct(call, name, &output, "w", w);
    return output;
}

static batchlas_view check_eigenproblem(batchlas_call *call, const batchlas_view *a, int use,
                                        batchlas_vector_view w) {
    const batchlas_view row = batchlas_as_row(w);
    batchlas_check_view(call, "a", a, use);
    batchlas_check_square(call, "a", a->rows, a->cols);
    batchlas_check_view(call, "w", &row, BATCHLAS_WRITE);
    batchlas_check_type(call, "w", w.type, batchlas_complex_type(a->type));
    batchlas_check_equal(call, "w", w.size, "entries", "a", a->rows, "rows");
    batchlas_check_equal(call, "w", w.batch, "items", "a", a->batch, "items");
    batchlas_check_distinct(call, "w", &row, "a", a);
    return row;
}

static batchlas_status run_geev(batchlas_queue *queue, const void *task) {
    return queue->backend->geev(queue, task);
}
static batchlas_status run_gees(batchlas_queue *queue, const void *task) {
    return queue->backend->gees(queue, task);
}

static batchlas_status run_expm(batchlas_queue *queue, const void *task) {
    const batchlas_expm_task *t = task;
    return t->a.rows ? queue->backend->expm(queue, t)
                     : queue->backend->report_success(queue, &(batchlas_success_task){t->report, t->a.batch});
}

static batchlas_status finish(batchlas_call *call, const batchlas_size_classes_task *classes) {
    if (batchlas_ready(call, classes->operands[0].view->batch))
        call->status = batchlas_in_size_classes(call->queue, classes);
    return batchlas_end(call);
}

batchlas_status batchlas_geev(batchlas_queue *queue, batchlas_view a, batchlas_vector_view w,
                              const batchlas_geev_options *options) {
    static const batchlas_geev_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_geev_task t = {.a = a, .w = check_eigenproblem(&call, &a, BATCHLAS_READ, w)};
    t.right = check_vectors(&call, "right", options->right, w.type, &a, &t.w);
    t.left = check_vectors(&call, "left", options->left, w.type, &a, &t.w);
    batchlas_check_distinct(&call, "left", &t.left, "right", &t.right);
    t.balance = BATCHLAS_FLAG(&call, options->balance, BATCHLAS_BALANCE_CHECKED, BATCHLAS_BALANCE_NEVER);
    t.report = batchlas_check_info(&call, &options->info, a.batch, BATCHLAS_ROUTINE_GEEV);
    return finish(&call,
                  &(batchlas_size_classes_task){run_geev, &t, &t.report,
                                                .operands = {{&t.a, BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                                                             {&t.w, BATCHLAS_DIM_ONE, BATCHLAS_DIM_M},
                                                             {&t.right, BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                                                             {&t.left, BATCHLAS_DIM_M, BATCHLAS_DIM_M}}});
}

batchlas_status batchlas_gees(batchlas_queue *queue, batchlas_view a, batchlas_vector_view w,
                              const batchlas_gees_options *options) {
    static const batchlas_gees_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_gees_task t = {.a = a, .w = check_eigenproblem(&call, &a, BATCHLAS_WRITE, w)};
    t.z = check_vectors(&call, "vectors", options->vectors, a.type, &a, &t.w);
    if (batchlas_is_given(&options->counts))
        t.counts =
            batchlas_check_row(&call, "counts", options->counts, BATCHLAS_WRITE, BATCHLAS_I32, 1, a.batch);
    t.sort = BATCHLAS_FLAG(&call, options->sort, BATCHLAS_UNSORTED, BATCHLAS_UNIT_DISC);
    t.report = batchlas_check_info(&call, &options->info, a.batch, BATCHLAS_ROUTINE_GEES);
    return finish(&call,
                  &(batchlas_size_classes_task){run_gees, &t, &t.report,
                                                .operands = {{&t.a, BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                                                             {&t.w, BATCHLAS_DIM_ONE, BATCHLAS_DIM_M},
                                                             {&t.z, BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                                                             {&t.counts, BATCHLAS_DIM_ONE, BATCHLAS_DIM_ONE}},
                                                .writes_first = true});
}

batchlas_status batchlas_expm(batchlas_queue *queue, batchlas_view a, batchlas_view result,
                              const batchlas_expm_options *options) {
    static const batchlas_expm_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_view(&call, "a", &a, BATCHLAS_READ);
    batchlas_check_square(&call, "a", a.rows, a.cols);
    batchlas_check_given(&call, "result", &result.error, result.type);
    batchlas_expm_task t = {.a = a, .result = check_square_output(&call, "result", result, a.type, &a)};
    if (!batchlas_same_items(&a, &result))
        batchlas_check_distinct(&call, "result", &result, "a", &a);
    t.phi1 = check_square_output(&call, "phi1", options->phi1, a.type, &a);
    batchlas_check_distinct(&call, "phi1", &t.phi1, "a", &a);
    batchlas_check_distinct(&call, "phi1", &t.phi1, "result", &result);
    if (batchlas_is_given(&options->times))
        t.times = batchlas_check_row(&call, "times", options->times, BATCHLAS_READ, batchlas_real_type(a.type),
                                     1, a.batch);
    t.report = batchlas_check_info(&call, &options->info, a.batch, BATCHLAS_ROUTINE_EXPM);
    return finish(&call,
                  &(batchlas_size_classes_task){run_expm, &t, &t.report,
                                                .operands = {{&t.result, BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                                                             {&t.a, BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                                                             {&t.phi1, BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                                                             {&t.times, BATCHLAS_DIM_ONE, BATCHLAS_DIM_ONE}},
                                                .writes_first = true});
}
