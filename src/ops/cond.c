/* The condition number and the spectral norm, from gesvd. */
#include "ops/spectra.h"

typedef struct problem {
    batchlas_view a, result;
    bool condition;
    batchlas_report report;
} problem;

static batchlas_status run_chunk(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    const problem *p = context;
    batchlas_call call = {.queue = queue};
    batchlas_view a = batchlas_view_chunk(&p->a, first, count);
    const batchlas_view values = batchlas_reserve_rows(
                            queue, p->result.type,
                            a.rows < a.cols ? batchlas_rows_of(&a) : batchlas_cols_of(&a), count),
                        none = {0};
    if (p->condition) { /* the singular values may lie outside the range where their quotient does not */
        const batchlas_view scaled = batchlas_reserve_like(queue, &a);
        batchlas_prescale(&call,
                          &(batchlas_prescale_task){a, scaled, .safe_range = batchlas_safe_range(a.type, 4),
                                                    .scalings = batchlas_reserve_scalings(queue, count)});
        a = scaled;
    }
    const batchlas_gesvd_options options = {.job = BATCHLAS_VALUES_ONLY,
                                            .info = batchlas_reserve_infos(queue, count)};
    BATCHLAS_STEP(&call, batchlas_gesvd(queue, a, batchlas_row_as_vector(values), none, none, &options));
    return BATCHLAS_RUN(&call, extremes,
                        &(batchlas_extremes_task){values, batchlas_view_chunk(&p->result, first, count),
                                                  options.info.data, p->condition,
                                                  batchlas_report_from(p->report, first)});
}

batchlas_status batchlas_end_with_extremes(batchlas_call *call, batchlas_view a, batchlas_view result,
                                           bool condition, batchlas_report report) {
    problem p = {a, result, condition, report};
    const batchlas_size_classes_task classes = {
        .report = &p.report,
        .operands = {{&p.a, BATCHLAS_DIM_M, BATCHLAS_DIM_N}, {&p.result, BATCHLAS_DIM_ONE, BATCHLAS_DIM_ONE}},
        .oriented = true};
    return batchlas_end_in_chunks(call, (batchlas_composite){run_chunk, &p, classes});
}

batchlas_status batchlas_cond(batchlas_queue *queue, batchlas_view a, batchlas_vector_view conditions,
                              const batchlas_cond_options *options) {
    static const batchlas_cond_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_view(&call, "a", &a, BATCHLAS_READ);
    const batchlas_view result = batchlas_check_row(&call, "conditions", conditions, BATCHLAS_WRITE,
                                                    batchlas_real_type(a.type), 1, a.batch);
    batchlas_check_distinct(&call, "conditions", &result, "a", &a);
    return batchlas_end_with_extremes(
        &call, a, result, true, batchlas_check_info(&call, &options->info, a.batch, BATCHLAS_ROUTINE_COND));
}
