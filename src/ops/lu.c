#include "ops/ops.h"

/* The kernels pack a row's number and a few more bits in an int. */
enum { LARGEST = 1 << 26 };

static const batchlas_vector_view *info_of(const batchlas_getrf_options *options) {
    static const batchlas_getrf_options defaults;
    return &(options ? options : &defaults)->info;
}

static void check_matrix(batchlas_call *call, const char *name, const batchlas_view *a, int use, bool square) {
    batchlas_check_view(call, name, a, use);
    if (square)
        batchlas_check_square(call, name, a->rows, a->cols);
    if (batchlas_max(a->rows, a->cols) > LARGEST)
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED, "%s is %" PRId64 " x %" PRId64 ", above the limit of %d",
                        name, a->rows, a->cols, LARGEST);
}

static void check_pivots(batchlas_call *call, const batchlas_view *pivots, int use, const char *name,
                         const batchlas_view *a) {
    batchlas_check_view(call, "pivots", pivots, use | BATCHLAS_ALLOW_I32);
    batchlas_check_type(call, "pivots", pivots->type, BATCHLAS_I32);
    batchlas_check_smaller_side(call, "pivots", batchlas_cols_of(pivots), "entries", name, a);
    batchlas_check_equal(call, "pivots", pivots->batch, "items", name, a->batch, "items");
    batchlas_check_distinct(call, "pivots", pivots, name, a);
}

static void check_result(batchlas_call *call, const char *name, const batchlas_lu_task *t) {
    batchlas_check_view(call, name, &t->b, BATCHLAS_WRITE);
    batchlas_check_alike(call, name, &t->b, "a", &t->a);
    batchlas_check_equal(call, name, t->b.rows, "rows", "a", t->a.rows, "rows");
}

static void check_system(batchlas_call *call, const batchlas_lu_task *t) {
    const int use = t->factors ? BATCHLAS_WRITE : BATCHLAS_READ;
    check_matrix(call, "a", &t->a, use, true);
    check_pivots(call, &t->pivots, use, "a", &t->a);
    check_result(call, "b", t);
    batchlas_check_distinct(call, "b", &t->b, "a", &t->a);
    batchlas_check_distinct(call, "b", &t->b, "pivots", &t->pivots);
}

static batchlas_status run(batchlas_call *call, batchlas_lu_task *t, const batchlas_vector_view *info,
                           batchlas_routine routine) {
    t->trans = t->trans ? t->trans : BATCHLAS_NO_TRANS;
    t->report = batchlas_check_info(call, info, t->a.batch, routine);
    batchlas_check_distinct(call, "pivots", &t->pivots, "info",
                            &(batchlas_view){.data = t->report.info, .rows = 1, .cols = 1, .batch = 1});
    /* Empty items still leave info to write, and active extents to compare. */
    const bool reports = t->report.info || batchlas_lu_is_mixed(t);
    if (batchlas_ready(call, t->a.batch && (reports || !batchlas_view_is_empty(&t->a))))
        call->status = call->queue->backend->lu(call->queue, t);
    return batchlas_end(call);
}

batchlas_status batchlas_getrf(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                               const batchlas_getrf_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_lu_task task = {.a = a,
                             .pivots = batchlas_as_row(pivots),
                             .factors = true,
                             .no_pivoting = options && options->no_pivoting};
    check_matrix(&call, "a", &a, BATCHLAS_WRITE, false);
    check_pivots(&call, &task.pivots, BATCHLAS_WRITE, "a", &a);
    return run(&call, &task, info_of(options), BATCHLAS_ROUTINE_GETRF);
}

batchlas_status batchlas_getrs(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                               batchlas_view b, const batchlas_getrs_options *options) {
    static const batchlas_getrs_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_lu_task task = {.a = a, .pivots = batchlas_as_row(pivots), .b = b, .solves = true};
    check_system(&call, &task);
    task.trans = BATCHLAS_FLAG(&call, options->trans, BATCHLAS_NO_TRANS, BATCHLAS_CONJ_TRANS);
    return run(&call, &task, &options->info, BATCHLAS_ROUTINE_GETRS);
}

batchlas_status batchlas_getri(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                               const batchlas_getri_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_lu_task task = {
        .a = a, .pivots = batchlas_as_row(pivots), .b = a, .solves = true, .inverts = true};
    check_matrix(&call, "a", &a, BATCHLAS_WRITE, true);
    check_pivots(&call, &task.pivots, BATCHLAS_READ, "a", &a);
    return run(&call, &task, info_of(options), BATCHLAS_ROUTINE_GETRI);
}

batchlas_status batchlas_gesv(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                              batchlas_view b, const batchlas_gesv_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_lu_task task = {.a = a,
                             .pivots = batchlas_as_row(pivots),
                             .b = b,
                             .factors = true,
                             .solves = true,
                             .no_pivoting = options && options->no_pivoting};
    check_system(&call, &task);
    return run(&call, &task, info_of(options), BATCHLAS_ROUTINE_GESV);
}

batchlas_status batchlas_solve_into(batchlas_queue *queue, batchlas_view a, batchlas_view b, batchlas_view x,
                                    batchlas_vector_view info) {
    batchlas_call call = batchlas_begin(queue, "batchlas_gesv");
    batchlas_lu_task task = {.a = a, .b = x, .rhs = b, .factors = true, .solves = true};
    return run(&call, &task, &info, BATCHLAS_ROUTINE_GESV);
}

batchlas_status batchlas_inverse_in(batchlas_order order, batchlas_queue *queue, batchlas_view a,
                                    batchlas_view inverse, const batchlas_inverse_options *options) {
    batchlas_call call = batchlas_begin(queue, "batchlas_inverse");
    batchlas_lu_task task = {.a = a,
                             .b = inverse,
                             .factors = true,
                             .solves = true,
                             .inverts = true,
                             .row_major = order == BATCHLAS_ROW_MAJOR,
                             .no_pivoting = options && options->no_pivoting};
    check_matrix(&call, "a", &a, BATCHLAS_READ, true);
    check_result(&call, "inverse", &task);
    batchlas_check_equal(&call, "inverse", inverse.cols, "columns", "a", a.cols, "columns");
    if (!batchlas_same_items(&inverse, &a))
        batchlas_check_distinct(&call, "inverse", &inverse, "a, in another layout,", &a);
    return run(&call, &task, info_of(options), BATCHLAS_ROUTINE_INVERSE);
}

batchlas_status batchlas_inverse(batchlas_queue *queue, batchlas_view a, batchlas_view inverse,
                                 const batchlas_inverse_options *options) {
    return batchlas_inverse_in(BATCHLAS_COLUMN_MAJOR, queue, a, inverse, options);
}

static void check_one_each(batchlas_call *call, const char *name, const batchlas_view *output,
                           batchlas_type type, const batchlas_logdet_task *t) {
    batchlas_check_view(call, name, output, BATCHLAS_WRITE);
    batchlas_check_type(call, name, output->type, type);
    batchlas_require(call, output->cols == 1 && !batchlas_view_is_mixed(output),
                     "%s has size %" PRId64 ", but needs size 1, without active extents", name, output->cols);
    batchlas_check_equal(call, name, output->batch, "items", "factors", t->factors.batch, "items");
    batchlas_check_distinct(call, name, output, "factors", &t->factors);
    batchlas_check_distinct(call, name, output, "pivots", &t->pivots);
}

batchlas_status batchlas_logdet(batchlas_queue *queue, batchlas_view factors, batchlas_vector_view pivots,
                                batchlas_vector_view log_modulus, batchlas_vector_view sign,
                                const batchlas_logdet_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_logdet_task task = {.factors = factors,
                                 .pivots = batchlas_as_row(pivots),
                                 .log_modulus = batchlas_as_row(log_modulus),
                                 .sign = batchlas_as_row(sign)};
    check_matrix(&call, "factors", &factors, BATCHLAS_READ, true);
    check_pivots(&call, &task.pivots, BATCHLAS_READ, "factors", &factors);
    check_one_each(&call, "log_modulus", &task.log_modulus, batchlas_real_type(factors.type), &task);
    check_one_each(&call, "sign", &task.sign, factors.type, &task);
    batchlas_check_distinct(&call, "sign", &task.sign, "log_modulus", &task.log_modulus);
    task.report = batchlas_check_info(&call, info_of(options), factors.batch, BATCHLAS_ROUTINE_LOGDET);
    if (batchlas_ready(&call, factors.batch > 0))
        call.status = queue->backend->logdet(queue, &task);
    return batchlas_end(&call);
}
