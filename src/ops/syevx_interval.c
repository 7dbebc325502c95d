/* syevx on an interval of values: syev of a copy, and then a choice among its pairs. */
#include "ops/spectra.h"

typedef struct problem {
    batchlas_syevx_task task;
    batchlas_view counts;
    double low, high;
} problem;

static batchlas_status run_chunk(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    const problem *p = context;
    const batchlas_syevx_task *t = &p->task;
    batchlas_call call = {.queue = queue};
    const batchlas_view a = batchlas_view_chunk(&t->a, first, count),
                        all_v = t->vectors ? batchlas_reserve_like(queue, &a) : a,
                        all_w = batchlas_reserve_rows(queue, t->w.type, batchlas_cols_of(&a), count);
    if (t->vectors)
        batchlas_prescale(&call, &(batchlas_prescale_task){
                                     a, all_v, t->upper ? BATCHLAS_PRESCALE_UPPER : BATCHLAS_PRESCALE_LOWER,
                                     BATCHLAS_ANY_RANGE, .scalings = batchlas_reserve_scalings(queue, count)});
    const batchlas_syev_options options = {t->vectors ? BATCHLAS_VECTORS : BATCHLAS_VALUES_ONLY,
                                           t->upper ? BATCHLAS_UPPER : BATCHLAS_LOWER,
                                           batchlas_reserve_infos(queue, count)};
    BATCHLAS_STEP(&call, batchlas_syev(queue, all_v, batchlas_row_as_vector(all_w), &options));
    return BATCHLAS_RUN(&call, select,
                        &(batchlas_select_task){all_w, all_v, batchlas_view_chunk(&t->w, first, count),
                                                batchlas_view_chunk(&t->v, first, count),
                                                batchlas_view_chunk(&p->counts, first, count), p->low, p->high,
                                                options.info.data, batchlas_report_from(t->report, first)});
}

batchlas_status batchlas_end_with_interval(batchlas_call *call, const batchlas_syevx_task *task,
                                           const batchlas_syevx_options *options) {
    problem p = {*task, .low = options->low, .high = options->high};
    p.counts =
        batchlas_check_row(call, "counts", options->counts, BATCHLAS_WRITE, BATCHLAS_I32, 1, task->a.batch);
    batchlas_require(call, !p.counts.data || p.counts.data != task->report.info,
                     "counts and info are the same memory");
    batchlas_require(call, p.low < p.high, "the interval from %g to %g is empty", p.low, p.high);
    batchlas_require(call, !options->first, "give either first or an interval, not both");
    const batchlas_size_classes_task classes = {.report = &p.task.report,
                                                .operands = {{&p.task.a, BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                                                             {&p.task.w, BATCHLAS_DIM_ONE, BATCHLAS_DIM_R},
                                                             {&p.task.v, BATCHLAS_DIM_M, BATCHLAS_DIM_R},
                                                             {&p.counts, BATCHLAS_DIM_ONE, BATCHLAS_DIM_ONE}},
                                                .lender = 3};
    return batchlas_end_in_chunks(call, (batchlas_composite){run_chunk, &p, classes});
}
