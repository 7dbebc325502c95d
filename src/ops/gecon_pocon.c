/* Estimates of condition, by Hager's method as Higham refined it. The host does not look at the items, so each
 * takes all the rounds that LAPACK allows. Row exchanges do not change either norm of the inverse, so no pivots
 * are needed. */
#include "ops/composite.h"

enum { ROUNDS = 4 };

typedef struct problem {
    batchlas_view factors, norms, reciprocals;
    batchlas_prescaled held; /* the part of the items that holds the factors */
    bool infinity;           /* that norm of A^-1 is the 1-norm of A^-H */
    batchlas_report report;
} problem;

static void solve(batchlas_call *call, const problem *p, batchlas_view factors, batchlas_view x, bool adjoint) {
    const bool lu = p->held == BATCHLAS_PRESCALE_ITEMS;
    adjoint = adjoint != p->infinity;
    for (int second = 0; second < 2; second++) {
        const bool upper = lu ? second != adjoint : p->held == BATCHLAS_PRESCALE_UPPER,
                   transposed = lu ? adjoint : second != upper;
        batchlas_substitute(call,
                            (batchlas_trsm_task){.a = factors,
                                                 .b = x,
                                                 .trans = transposed ? BATCHLAS_CONJ_TRANS : BATCHLAS_NO_TRANS,
                                                 .upper = upper,
                                                 .unit = lu && !upper});
    }
}

static batchlas_status run_chunk(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    const problem *p = context;
    batchlas_call call = {.queue = queue};
    const batchlas_view a = batchlas_view_chunk(&p->factors, first, count);
    batchlas_scaling *input = batchlas_reserve_scalings(queue, count);
    batchlas_estimate_task t = {BATCHLAS_START_ESTIMATE,
                                a,
                                batchlas_view_chunk(&p->norms, first, count),
                                .reciprocals = batchlas_view_chunk(&p->reciprocals, first, count),
                                .input = input,
                                .report = batchlas_report_from(p->report, first)};
    t.x = batchlas_reserve_items(queue, a.type, batchlas_rows_of(&a), batchlas_axis_of_length(2), count);
    t.estimates = batchlas_reserve(queue, (size_t)count * sizeof(double));
    const batchlas_view column = batchlas_block_at(t.x, 0, 0, a.rows, 1);
    batchlas_prescale(&call, &(batchlas_prescale_task){a, a, p->held, BATCHLAS_ANY_RANGE, .scalings = input});
    BATCHLAS_RUN(&call, estimate, &t);
    solve(&call, p, a, t.x, false);
    for (int round = 0; round < ROUNDS; round++) {
        t.stage = round ? BATCHLAS_TAKE_SIGNS : BATCHLAS_TAKE_FIRST_SIGNS;
        BATCHLAS_RUN(&call, estimate, &t);
        solve(&call, p, a, column, true);
        t.stage = BATCHLAS_TAKE_PEAK;
        BATCHLAS_RUN(&call, estimate, &t);
        solve(&call, p, a, column, false);
    }
    t.stage = BATCHLAS_END_ESTIMATE;
    return BATCHLAS_RUN(&call, estimate, &t);
}

static batchlas_status run(batchlas_call *call, problem p, batchlas_vector_view norms,
                           batchlas_vector_view reciprocals) {
    const batchlas_view *a = &p.factors;
    batchlas_check_view(call, "factors", a, BATCHLAS_READ);
    batchlas_check_square(call, "factors", a->rows, a->cols);
    p.norms = batchlas_check_row(call, "norms", norms, BATCHLAS_READ, batchlas_real_type(a->type), 1, a->batch);
    p.reciprocals = batchlas_check_row(call, "reciprocals", reciprocals, BATCHLAS_WRITE,
                                       batchlas_real_type(a->type), 1, a->batch);
    batchlas_check_distinct(call, "reciprocals", &p.reciprocals, "factors", a);
    const batchlas_size_classes_task classes = {
        .report = &p.report,
        .operands = {{&p.factors, BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                     {&p.norms, BATCHLAS_DIM_ONE, BATCHLAS_DIM_ONE},
                     {&p.reciprocals, BATCHLAS_DIM_ONE, BATCHLAS_DIM_ONE}}};
    return batchlas_end_in_chunks(call, (batchlas_composite){run_chunk, &p, classes});
}

batchlas_status batchlas_gecon(batchlas_queue *queue, batchlas_view factors, batchlas_vector_view norms,
                               batchlas_vector_view reciprocals, const batchlas_gecon_options *options) {
    static const batchlas_gecon_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    problem p = {factors, .held = BATCHLAS_PRESCALE_ITEMS};
    p.infinity = BATCHLAS_FLAG(&call, options->kind, BATCHLAS_NORM_ONE, BATCHLAS_NORM_INFINITY) ==
                 BATCHLAS_NORM_INFINITY;
    p.report = batchlas_check_info(&call, &options->info, factors.batch, BATCHLAS_ROUTINE_GECON);
    return run(&call, p, norms, reciprocals);
}

batchlas_status batchlas_pocon(batchlas_queue *queue, batchlas_view factors, batchlas_vector_view norms,
                               batchlas_vector_view reciprocals, const batchlas_pocon_options *options) {
    static const batchlas_pocon_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    const bool upper = BATCHLAS_FLAG(&call, options->uplo, BATCHLAS_LOWER, BATCHLAS_UPPER) == BATCHLAS_UPPER;
    problem p = {factors, .held = upper ? BATCHLAS_PRESCALE_UPPER : BATCHLAS_PRESCALE_LOWER};
    p.report = batchlas_check_info(&call, &options->info, factors.batch, BATCHLAS_ROUTINE_POCON);
    return run(&call, p, norms, reciprocals);
}
