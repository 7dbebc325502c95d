/* The polar decomposition. With a = W diag(s) V^H, U = W V^H and P = V diag(s) V^H. */
#include "ops/composite.h"

static batchlas_status run_chunk(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    const batchlas_polar_task *t = context;
    batchlas_call call = {.queue = queue};
    const batchlas_view a = batchlas_view_chunk(&t->a, first, count),
                        u = batchlas_view_chunk(&t->u, first, count),
                        p = batchlas_view_chunk(&t->p, first, count);
    const batchlas_axis n = batchlas_cols_of(&a);
    const batchlas_view scaled = batchlas_reserve_like(queue, &a), w = batchlas_reserve_like(queue, &a),
                        vh = batchlas_reserve_items(queue, a.type, n, n, count),
                        s = batchlas_reserve_rows(queue, batchlas_real_type(a.type), n, count);
    batchlas_scaling *scalings = batchlas_reserve_scalings(queue, count);
    batchlas_prescale(&call, &(batchlas_prescale_task){a, scaled, .safe_range = batchlas_safe_range(a.type, 8),
                                                       .scalings = scalings});
    const batchlas_gesvd_options options = {.info = batchlas_reserve_infos(queue, count),
                                            .rotations = t->rotation};
    BATCHLAS_STEP(&call, batchlas_gesvd(queue, scaled, batchlas_row_as_vector(s), w, vh, &options));
    const char *route = queue->last_route;
    batchlas_multiply(&call, 1, batchlas_plain(w), batchlas_plain(vh), 0, u);

    batchlas_finalise_task last_step = {
        .result = u, .infos = {.input = scalings, .iterated = options.info.data}, .batch = count};
    if (t->p.type) {
        const batchlas_view weighed = batchlas_leading_block(scaled, n, n);
        batchlas_scale_lines(&call, &(batchlas_scale_lines_task){vh, weighed, s, .rows = true});
        batchlas_multiply(&call, 1, batchlas_adjoint(vh), batchlas_plain(weighed), 0, p);
        BATCHLAS_STEP(&call, batchlas_hermitize(queue, p, BATCHLAS_LOWER));
        /* Only p is scaled back, and may overflow, so its step is the one that reports. */
        last_step.report = (batchlas_report){.info = batchlas_reserve_infos(queue, count).data, .stride = 1};
        batchlas_finalise(&call, &last_step, route);
        last_step.result = p;
        last_step.infos.weights = scalings;
    }
    last_step.report = batchlas_report_from(t->report, first);
    return batchlas_finalise(&call, &last_step, route);
}

static batchlas_status dispatch(batchlas_queue *queue, const void *argument) {
    const batchlas_polar_task *t = argument;
    if (!t->a.cols)
        return queue->backend->report_success(queue, &(batchlas_success_task){t->report, t->a.batch});
    const batchlas_status status = queue->backend->polar(queue, t);
    return status || *t->served ? status : batchlas_in_chunks(queue, t->a.batch, run_chunk, t);
}

static void check_factor(batchlas_call *call, const char *name, const batchlas_view *factor, int64_t rows,
                         const batchlas_view *a) {
    batchlas_check_view(call, name, factor, BATCHLAS_WRITE);
    batchlas_check_alike(call, name, factor, "a", a);
    batchlas_require(call, factor->rows == rows && factor->cols == a->cols,
                     "%s is %" PRId64 " x %" PRId64 ", but must be %" PRId64 " x %" PRId64, name, factor->rows,
                     factor->cols, rows, a->cols);
}

batchlas_status batchlas_polar(batchlas_queue *queue, batchlas_view a, batchlas_view u,
                               const batchlas_polar_options *options) {
    static const batchlas_polar_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    bool served = false;
    batchlas_polar_task t = {.a = a, .u = u, .rotation = options->rotation, .served = &served};
    batchlas_check_view(&call, "a", &a, BATCHLAS_READ);
    batchlas_require(&call, a.rows >= a.cols, "a is %" PRId64 " x %" PRId64 ", but must be square or tall",
                     a.rows, a.cols);
    batchlas_require(&call, !t.rotation || (a.rows == a.cols && !batchlas_is_complex(a.type)),
                     "a rotation needs real square items");
    check_factor(&call, "u", &u, a.rows, &a);
    if (!batchlas_same_items(&a, &u))
        batchlas_check_distinct(&call, "u", &u, "a", &a);
    if (batchlas_view_is_given(&options->p)) {
        t.p = options->p;
        check_factor(&call, "p", &t.p, a.cols, &a);
        batchlas_check_distinct(&call, "p", &t.p, "a", &a);
        batchlas_check_distinct(&call, "p", &t.p, "u", &u);
    }
    t.report = batchlas_check_info(&call, &options->info, a.batch, BATCHLAS_ROUTINE_POLAR);
    const batchlas_dimension n = t.rotation ? BATCHLAS_DIM_M : BATCHLAS_DIM_N;
    const batchlas_size_classes_task classes = {
        dispatch,
        &t,
        &t.report,
        .operands = {{&t.u, BATCHLAS_DIM_M, n}, {&t.a, BATCHLAS_DIM_M, n}, {&t.p, n, n}},
        .condition = BATCHLAS_ORTHONORMAL_FIT,
        .coarse = true};
    if (!call.status) {
        queue->last_route = "";
        call.status = a.batch ? batchlas_in_size_classes(queue, &classes) : BATCHLAS_OK;
    }
    return batchlas_end(&call);
}
