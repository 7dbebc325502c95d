/* Functions of Hermitian items: syev of a copy, and then (V diag(f(w))) V^H. */
#include "ops/composite.h"

typedef struct problem {
    batchlas_view a, result;
    batchlas_function function;
    batchlas_uplo uplo;
    batchlas_report report;
} problem;

static batchlas_status run_chunk(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    const problem *p = context;
    const batchlas_type type = p->a.type, real = batchlas_real_type(type);
    batchlas_call call = {.queue = queue};
    const batchlas_view a = batchlas_view_chunk(&p->a, first, count),
                        result = batchlas_view_chunk(&p->result, first, count);
    const batchlas_view v = batchlas_reserve_like(queue, &a);
    batchlas_prescale_task prescaling = {.from = a, .to = v};
    batchlas_prescale_hermitian(&call, &prescaling, p->uplo == BATCHLAS_UPPER);

    const batchlas_view w = batchlas_reserve_rows(queue, real, batchlas_cols_of(&a), count);
    const batchlas_syev_options options = {.uplo = p->uplo, .info = batchlas_reserve_infos(queue, count)};
    BATCHLAS_STEP(&call, batchlas_syev(queue, v, batchlas_row_as_vector(w), &options));
    const char *route = queue->last_route;

    const batchlas_find_weights_task spectrum = {.spectrum = w,
                                                 .weights = batchlas_reserve_like(queue, &w),
                                                 .function = p->function,
                                                 .safe_range = batchlas_safe_range(type, 15),
                                                 .of_spectrum = prescaling.scalings,
                                                 .of_weights = batchlas_reserve_scalings(queue, count)};
    batchlas_find_weights(&call, &spectrum);
    const batchlas_view scaled = batchlas_reserve_like(queue, &a);
    batchlas_scale_lines(&call,
                         &(batchlas_scale_lines_task){.from = v, .to = scaled, .factors = spectrum.weights});
    batchlas_multiply(&call, 1, batchlas_plain(scaled), batchlas_adjoint(v), 0, result);
    BATCHLAS_STEP(&call, batchlas_hermitize(queue, result, BATCHLAS_LOWER));

    const batchlas_finalise_task last_step = {
        .result = result,
        .infos = {.input = prescaling.scalings, .iterated = options.info.data, .weights = spectrum.of_weights},
        .batch = count,
        .report = batchlas_report_from(p->report, first)};
    return batchlas_finalise(&call, &last_step, route);
}

static batchlas_status run(batchlas_call call, batchlas_routine routine, batchlas_function function,
                           batchlas_view a, batchlas_view result,
                           const batchlas_hermitian_power_options *options) {
    static const batchlas_hermitian_power_options defaults;
    options = options ? options : &defaults;
    problem p = {.a = a, .result = result, .function = function};
    batchlas_check_view(&call, "a", &a, BATCHLAS_READ);
    batchlas_check_view(&call, "result", &result, BATCHLAS_WRITE);
    batchlas_check_alike(&call, "result", &result, "a", &a);
    batchlas_check_square(&call, "a", a.rows, a.cols);
    batchlas_check_equal(&call, "result", result.rows, "rows", "a", a.rows, "rows");
    batchlas_check_equal(&call, "result", result.cols, "columns", "a", a.cols, "columns");
    if (!batchlas_same_items(&a, &result))
        batchlas_check_distinct(&call, "result", &result, "a", &a);
    p.uplo = BATCHLAS_FLAG(&call, options->uplo, BATCHLAS_LOWER, BATCHLAS_UPPER);
    batchlas_require(&call, isfinite(function.exponent), "the exponent is %g", function.exponent);
    batchlas_require(&call, isfinite(options->floor) && options->floor >= 0,
                     "the floor is %g, but must be finite and not negative", options->floor);
    p.function.floor = options->floor;
    p.report = batchlas_check_info(&call, &options->info, a.batch, routine);
    const batchlas_size_classes_task classes = {
        .report = &p.report,
        .operands = {{&p.result, BATCHLAS_DIM_M, BATCHLAS_DIM_M}, {&p.a, BATCHLAS_DIM_M, BATCHLAS_DIM_M}},
        .writes_first = true};
    return batchlas_end_in_chunks(&call, (batchlas_composite){run_chunk, &p, classes});
}

batchlas_status batchlas_hermitian_power(batchlas_queue *queue, batchlas_view a, double exponent,
                                         batchlas_view result,
                                         const batchlas_hermitian_power_options *options) {
    return run(batchlas_begin(queue, __func__), BATCHLAS_ROUTINE_HERMITIAN_POWER,
               (batchlas_function){.kind = BATCHLAS_POWER, .exponent = exponent}, a, result, options);
}

batchlas_status batchlas_hermitian_exp(batchlas_queue *queue, batchlas_view a, batchlas_view result,
                                       const batchlas_hermitian_exp_options *options) {
    return run(batchlas_begin(queue, __func__), BATCHLAS_ROUTINE_HERMITIAN_EXP,
               (batchlas_function){.kind = BATCHLAS_EXPONENTIAL}, a, result, options);
}

batchlas_status batchlas_hermitian_log(batchlas_queue *queue, batchlas_view a, batchlas_view result,
                                       const batchlas_hermitian_log_options *options) {
    return run(batchlas_begin(queue, __func__), BATCHLAS_ROUTINE_HERMITIAN_LOG,
               (batchlas_function){.kind = BATCHLAS_LOGARITHM}, a, result, options);
}
