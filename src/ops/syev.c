#include "ops/spectra.h"

static bool wants_vectors(batchlas_call *call, batchlas_job job) {
    return batchlas_check_flag(call, "options->job", (int)job, BATCHLAS_VECTORS, BATCHLAS_VALUES_ONLY) ==
           BATCHLAS_VECTORS;
}

static void check_matrix_and_values(batchlas_call *call, const batchlas_view *a, int use,
                                    const batchlas_view *w) {
    batchlas_check_view(call, "a", a, use);
    batchlas_check_view(call, "w", w, BATCHLAS_WRITE);
    batchlas_check_square(call, "a", a->rows, a->cols);
    batchlas_check_type(call, "w", w->type, batchlas_real_type(a->type));
    batchlas_check_equal(call, "w", w->batch, "items", "a", a->batch, "items");
    batchlas_check_distinct(call, "w", w, "a", a);
}

/* Checks the output `name`, which has a column for each entry of w and the type of `input`. */
static void check_vectors(batchlas_call *call, const char *name, const batchlas_view *v, const batchlas_view *w,
                          const char *input_name, const batchlas_view *input) {
    batchlas_check_view(call, name, v, BATCHLAS_WRITE);
    batchlas_check_alike(call, name, v, input_name, input);
    batchlas_check_equal(call, name, v->cols, "columns", "w", w->cols, "entries");
    batchlas_check_distinct(call, name, v, input_name, input);
    batchlas_check_distinct(call, name, v, "w", w);
}

batchlas_status batchlas_syev(batchlas_queue *queue, batchlas_view a, batchlas_vector_view w,
                              const batchlas_syev_options *options) {
    static const batchlas_syev_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_syev_task task = {.a = a, .w = batchlas_as_row(w)};
    check_matrix_and_values(&call, &a, options->job == BATCHLAS_VALUES_ONLY ? BATCHLAS_READ : BATCHLAS_WRITE,
                            &task.w);
    task.vectors = wants_vectors(&call, options->job);
    task.upper = BATCHLAS_FLAG(&call, options->uplo, BATCHLAS_LOWER, BATCHLAS_UPPER) == BATCHLAS_UPPER;
    batchlas_check_equal(&call, "w", w.size, "entries", "a", a.rows, "rows");
    task.report = batchlas_check_info(&call, &options->info, a.batch, BATCHLAS_ROUTINE_SYEV);
    if (batchlas_ready(&call, a.batch && (a.rows || task.report.info)))
        call.status = queue->backend->syev(queue, &task);
    return batchlas_end(&call);
}

batchlas_status batchlas_syevx(batchlas_queue *queue, batchlas_view a, batchlas_vector_view w, batchlas_view v,
                               const batchlas_syevx_options *options) {
    static const batchlas_syevx_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_syevx_task task = {.a = a, .w = batchlas_as_row(w), .first = options->first};
    check_matrix_and_values(&call, &a, BATCHLAS_READ, &task.w);
    task.vectors = wants_vectors(&call, options->job);
    task.upper = BATCHLAS_FLAG(&call, options->uplo, BATCHLAS_LOWER, BATCHLAS_UPPER) == BATCHLAS_UPPER;
    if (task.vectors) {
        task.v = v;
        check_vectors(&call, "v", &v, &task.w, "a", &a);
        batchlas_check_equal(&call, "v", v.rows, "rows", "a", a.rows, "rows");
    }
    task.report = batchlas_check_info(&call, &options->info, a.batch, BATCHLAS_ROUTINE_SYEVX);
    if (batchlas_is_given(&options->counts))
        return batchlas_end_with_interval(&call, &task, options);
    batchlas_require(&call, options->low == 0 && options->high == 0, "an interval needs counts too");
    if (!call.status && (task.first < 0 || task.first > a.rows - w.size))
        batchlas_refuse(&call, BATCHLAS_OUT_OF_RANGE,
                        "w has %" PRId64 " entries and options->first is %" PRId64 ", but a has %" PRId64
                        " eigenvalues",
                        w.size, task.first, a.rows);
    if (batchlas_ready(&call, a.batch && (a.rows || task.report.info)))
        call.status = queue->backend->syevx(queue, &task);
    return batchlas_end(&call);
}

batchlas_status batchlas_stev(batchlas_queue *queue, batchlas_vector_view d, batchlas_vector_view e,
                              batchlas_vector_view w, batchlas_view z, const batchlas_stev_options *options) {
    static const batchlas_stev_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_stev_task task = {.d = batchlas_as_row(d), .e = batchlas_as_row(e), .w = batchlas_as_row(w)};
    batchlas_check_view(&call, "d", &task.d, BATCHLAS_READ);
    batchlas_check_view(&call, "e", &task.e, BATCHLAS_READ);
    batchlas_check_view(&call, "w", &task.w, BATCHLAS_WRITE);
    task.vectors = wants_vectors(&call, options->job);
    batchlas_check_type(&call, "d", d.type, batchlas_real_type(d.type));
    batchlas_check_alike(&call, "e", &task.e, "d", &task.d);
    batchlas_check_alike(&call, "w", &task.w, "d", &task.d);
    batchlas_require(&call, e.size == batchlas_max(d.size - 1, 0),
                     "e has %" PRId64 " entries, but needs one fewer than d, which has %" PRId64, e.size,
                     d.size);
    batchlas_check_equal(&call, "w", w.size, "entries", "d", d.size, "entries");
    batchlas_check_distinct(&call, "w", &task.w, "d", &task.d);
    batchlas_check_distinct(&call, "w", &task.w, "e", &task.e);
    if (task.vectors) {
        task.z = z;
        check_vectors(&call, "z", &z, &task.w, "d", &task.d);
        batchlas_check_equal(&call, "z", z.rows, "rows", "d", d.size, "entries");
        batchlas_check_distinct(&call, "z", &z, "e", &task.e);
    }
    task.report = batchlas_check_info(&call, &options->info, d.batch, BATCHLAS_ROUTINE_STEV);
    if (batchlas_ready(&call, d.batch && (d.size || task.report.info)))
        call.status = queue->backend->stev(queue, &task);
    return batchlas_end(&call);
}
