/* gelss and pinv. With a = U diag(s) V^H, x is V diag(1 / s) U^H b over the singular values that are kept. */
#include "ops/composite.h"

/* pinv has no b, and x is its inverse. The optional views are empty where they are absent. */
typedef struct problem {
    batchlas_view a, b, x, values, rank;
    bool inverts, has_values;
    double cutoff;
    bool default_cutoff; /* which is `cutoff` times each item's longer side */
    batchlas_report report;
} problem;

typedef struct decomposition {
    batchlas_view u, vh, weights;
} decomposition;

static void invert(batchlas_call *call, const decomposition *d, batchlas_view inverse) {
    const bool tall = d->u.rows >= d->vh.cols;
    const batchlas_view smaller = tall ? d->vh : d->u;
    batchlas_scale_lines(call, &(batchlas_scale_lines_task){smaller, smaller, d->weights, .rows = tall});
    batchlas_multiply(call, 1, batchlas_adjoint(d->vh), batchlas_adjoint(d->u), 0, inverse);
}

/* Returns the scalings of b's columns. */
static const batchlas_scaling *solve(batchlas_call *call, const decomposition *d, batchlas_view b,
                                     batchlas_view x) {
    const batchlas_prescale_task prescaling = {.from = b,
                                               .to = batchlas_reserve_like(call->queue, &b),
                                               .prescaled = BATCHLAS_PRESCALE_COLUMNS,
                                               .safe_range = batchlas_safe_range(b.type, 4),
                                               .scalings =
                                                   batchlas_reserve_scalings(call->queue, b.cols * b.batch)};
    const batchlas_view c =
        batchlas_reserve_items(call->queue, b.type, batchlas_cols_of(&d->u), batchlas_cols_of(&b), b.batch);
    batchlas_prescale(call, &prescaling);
    batchlas_multiply(call, 1, batchlas_adjoint(d->u), batchlas_plain(prescaling.to), 0, c);
    batchlas_scale_lines(call, &(batchlas_scale_lines_task){c, c, d->weights, .rows = true});
    batchlas_multiply(call, 1, batchlas_adjoint(d->vh), batchlas_plain(c), 0, x);
    return prescaling.scalings;
}

static batchlas_status run_chunk(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    const problem *p = context;
    const batchlas_type type = p->a.type, real = batchlas_real_type(type);
    const batchlas_view a = batchlas_view_chunk(&p->a, first, count);
    const batchlas_axis m = batchlas_rows_of(&a), n = batchlas_cols_of(&a), k = a.rows < a.cols ? m : n;
    batchlas_call call = {.queue = queue};
    /* gesvd scales too, but its singular values may lie outside the range where x does not. */
    const batchlas_prescale_task prescaling = {.from = a,
                                               .to = batchlas_reserve_like(queue, &a),
                                               .safe_range = batchlas_safe_range(type, 10),
                                               .scalings = batchlas_reserve_scalings(queue, count)};
    batchlas_prescale(&call, &prescaling);

    decomposition d;
    d.u = batchlas_reserve_items(queue, type, m, k, count);
    d.vh = batchlas_reserve_items(queue, type, k, n, count);
    d.weights = batchlas_reserve_rows(queue, real, k, count);
    const batchlas_view s = p->has_values ? batchlas_view_chunk(&p->values, first, count)
                                          : batchlas_reserve_rows(queue, real, k, count);
    const batchlas_gesvd_options options = {.info = batchlas_reserve_infos(queue, count)};
    BATCHLAS_STEP(&call, batchlas_gesvd(queue, prescaling.to, batchlas_row_as_vector(s), d.u, d.vh, &options));
    const char *route = queue->last_route;

    const batchlas_find_weights_task spectrum = {
        .spectrum = s,
        .weights = d.weights,
        .function = {.kind = BATCHLAS_PSEUDO_INVERSE, .cutoff = p->cutoff},
        .cutoff_times = !p->default_cutoff ? batchlas_axis_of_length(0)
                        : a.rows < a.cols  ? n
                                           : m,
        .safe_range = batchlas_safe_range(type, p->inverts ? 15 : 8),
        .of_spectrum = prescaling.scalings,
        .of_weights = batchlas_reserve_scalings(queue, count),
        .rank = batchlas_view_chunk(&p->rank, first, count)};
    batchlas_find_weights(&call, &spectrum);

    batchlas_finalise_task last_step = {
        .result = batchlas_view_chunk(&p->x, first, count),
        .values = s,
        .rank = spectrum.rank,
        .infos = {.input = prescaling.scalings, .iterated = options.info.data, .weights = spectrum.of_weights},
        .batch = count,
        .report = batchlas_report_from(p->report, first)};
    if (p->inverts)
        invert(&call, &d, last_step.result);
    else
        last_step.infos.columns = solve(&call, &d, batchlas_view_chunk(&p->b, first, count), last_step.result);
    return batchlas_finalise(&call, &last_step, route);
}

static batchlas_view check_optional(batchlas_call *call, const problem *p, const char *name,
                                    const batchlas_vector_view *v, batchlas_type type, int64_t size) {
    if (!batchlas_is_given(v))
        return (batchlas_view){.type = type};
    const batchlas_view row = batchlas_as_row(*v);
    batchlas_check_view(call, name, &row, BATCHLAS_WRITE | BATCHLAS_ALLOW_I32);
    batchlas_check_type(call, name, v->type, type);
    const bool follows_items = type != BATCHLAS_I32 && v->active_size.sizes && batchlas_view_is_mixed(&p->a);
    batchlas_require(call, v->size == size || (follows_items && v->size < size),
                     "%s has %" PRId64 " entries, but needs %" PRId64, name, v->size, size);
    batchlas_check_equal(call, name, v->batch, "items", "a", p->a.batch, "items");
    batchlas_check_distinct(call, name, &row, "a", &p->a);
    batchlas_check_distinct(call, name, &row, "b", &p->b);
    batchlas_check_distinct(call, name, &row, p->inverts ? "inverse" : "x", &p->x);
    return row;
}

static void check_solution(batchlas_call *call, const problem *p, const char *name) {
    batchlas_check_view(call, "a", &p->a, BATCHLAS_READ);
    batchlas_check_view(call, name, &p->x, BATCHLAS_WRITE);
    batchlas_check_alike(call, name, &p->x, "a", &p->a);
    batchlas_check_distinct(call, name, &p->x, "a", &p->a);
    batchlas_check_equal(call, name, p->x.rows, "rows", "a", p->a.cols, "columns");
}

static batchlas_status run(batchlas_call *call, problem *p, const batchlas_gelss_options *options) {
    static const batchlas_gelss_options defaults;
    options = options ? options : &defaults;
    const batchlas_view *a = &p->a;

    batchlas_require(call, isfinite(options->cutoff), "the cutoff is %g", options->cutoff);
    p->default_cutoff = options->cutoff == 0;
    p->cutoff = p->default_cutoff ? batchlas_epsilon(a->type) : fmax(options->cutoff, 0);
    p->rank = check_optional(call, p, "rank", &options->rank, BATCHLAS_I32, 1);
    p->values = check_optional(call, p, "singular_values", &options->singular_values,
                               batchlas_real_type(a->type), batchlas_min(a->rows, a->cols));
    p->has_values = batchlas_is_given(&options->singular_values);
    p->report = batchlas_check_info(call, &options->info, a->batch,
                                    p->inverts ? BATCHLAS_ROUTINE_PINV : BATCHLAS_ROUTINE_GELSS);
    batchlas_require(call, !p->rank.data || p->rank.data != p->report.info,
                     "rank and info are the same memory");
    const batchlas_size_classes_task classes = {
        .report = &p->report,
        .operands = {{&p->a, BATCHLAS_DIM_M, BATCHLAS_DIM_N},
                     {&p->b, BATCHLAS_DIM_M, BATCHLAS_DIM_R},
                     {&p->x, BATCHLAS_DIM_N, p->inverts ? BATCHLAS_DIM_M : BATCHLAS_DIM_R},
                     {&p->values, BATCHLAS_DIM_ONE, BATCHLAS_DIM_MIN},
                     {&p->rank, BATCHLAS_DIM_ONE, BATCHLAS_DIM_ONE}},
        .oriented = true};
    return batchlas_end_in_chunks(call, (batchlas_composite){run_chunk, p, classes});
}

batchlas_status batchlas_gelss(batchlas_queue *queue, batchlas_view a, batchlas_view b, batchlas_view x,
                               const batchlas_gelss_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    problem p = {.a = a, .b = b, .x = x};
    check_solution(&call, &p, "x");
    batchlas_check_view(&call, "b", &b, BATCHLAS_READ);
    batchlas_check_alike(&call, "b", &b, "a", &a);
    batchlas_check_distinct(&call, "x", &x, "b", &b);
    batchlas_check_equal(&call, "b", b.rows, "rows", "a", a.rows, "rows");
    batchlas_check_equal(&call, "x", x.cols, "columns", "b", b.cols, "columns");
    return run(&call, &p, options);
}

batchlas_status batchlas_pinv(batchlas_queue *queue, batchlas_view a, batchlas_view inverse,
                              const batchlas_pinv_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    problem p = {.a = a, .x = inverse, .inverts = true};
    check_solution(&call, &p, "inverse");
    batchlas_check_equal(&call, "inverse", inverse.cols, "columns", "a", a.rows, "rows");
    return run(&call, &p, options);
}
