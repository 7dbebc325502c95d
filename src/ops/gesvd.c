#include "ops/composite.h"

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

/* The signs of the determinants of real square items, which are NaN for those that gesvd has failed on. */
static batchlas_view determinant_signs(batchlas_call *call, batchlas_view x, batchlas_view copy,
                                       batchlas_vector_view pivots) {
    batchlas_queue *queue = call->queue;
    const batchlas_getrf_options quiet = {.info = batchlas_reserve_infos(queue, x.batch)};
    const batchlas_view signs = batchlas_reserve_view(queue, x.type, 1, 1, x.batch),
                        moduli = batchlas_reserve_like(queue, &signs);
    const batchlas_route route = queue->route;
    const char *const last_route = queue->last_route;
    queue->route = BATCHLAS_ROUTE_OWN;
    BATCHLAS_STEP(call, batchlas_copy(queue, x, copy));
    BATCHLAS_STEP(call, batchlas_getrf(queue, copy, pivots, &quiet));
    BATCHLAS_STEP(call, batchlas_logdet(queue, copy, pivots, batchlas_row_as_vector(moduli),
                                        batchlas_row_as_vector(signs), &quiet));
    queue->route = route;
    queue->last_route = last_route;
    return signs;
}

static batchlas_status rotations_of_chunk(batchlas_queue *queue, const void *context, int64_t first,
                                          int64_t count) {
    batchlas_gesvd_task t = *(const batchlas_gesvd_task *)context;
    batchlas_view *const views[] = {&t.a, &t.s, &t.u, &t.vh};
    for (int i = 0; i < 4; i++)
        *views[i] = batchlas_view_chunk(views[i], first, count);
    t.report = batchlas_report_from(t.report, first);
    const batchlas_view copy = batchlas_reserve_like(queue, &t.u),
                        pivots = batchlas_reserve_rows(queue, BATCHLAS_I32, batchlas_cols_of(&t.u), count);
    batchlas_call call = {.queue = queue, .status = dispatch(queue, &t)};
    batchlas_orient_task orient = {.s = t.s, .u = t.u, .vh = t.vh};
    orient.u_signs = determinant_signs(&call, t.u, copy, batchlas_row_as_vector(pivots));
    orient.vh_signs = determinant_signs(&call, t.vh, copy, batchlas_row_as_vector(pivots));
    return BATCHLAS_RUN(&call, orient, &orient);
}

static batchlas_status dispatch_for_rotations(batchlas_queue *queue, const void *argument) {
    const batchlas_gesvd_task *t = argument;
    return batchlas_view_is_empty(&t->a) ? dispatch(queue, t)
                                         : batchlas_in_chunks(queue, t->a.batch, rotations_of_chunk, t);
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
    const bool rotations = options->rotations;
    batchlas_require(&call, !rotations || (task.vectors && a.rows == a.cols && !batchlas_is_complex(a.type)),
                     "rotations need real square items, and their vectors");
    const batchlas_dimension n = rotations ? BATCHLAS_DIM_M : BATCHLAS_DIM_N,
                             k = rotations ? n : BATCHLAS_DIM_MIN;
    const batchlas_size_classes_task classes = {
        rotations ? dispatch_for_rotations : dispatch,
        &task,
        &task.report,
        .operands = {{&task.a, BATCHLAS_DIM_M, n},
                     {&task.s, BATCHLAS_DIM_ONE, k},
                     {&task.u, BATCHLAS_DIM_M, task.full ? BATCHLAS_DIM_M : k},
                     {&task.vh, task.full ? n : k, n}},
        .oriented = !rotations,
        .coarse = true};
    BATCHLAS_STEP(&call, batchlas_in_size_classes(queue, &classes));
    return batchlas_end(&call);
}
