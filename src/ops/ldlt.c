/* sytrf, sytrs, sysv and their Hermitian forms. */
#include "core/call.h"
#include "core/size_classes.h"

static batchlas_status dispatch(batchlas_queue *queue, const void *task) {
    return queue->backend->ldlt(queue, task);
}

/* b is NULL for a factorisation alone. */
static batchlas_status run(batchlas_call call, batchlas_routine routine, batchlas_view a,
                           batchlas_vector_view pivots, const batchlas_view *b,
                           const batchlas_sytrf_options *options) {
    static const batchlas_sytrf_options defaults;
    options = options ? options : &defaults;
    batchlas_ldlt_task t = {.a = a,
                            .pivots = batchlas_as_row(pivots),
                            .factors = routine != BATCHLAS_ROUTINE_SYTRS && routine != BATCHLAS_ROUTINE_HETRS,
                            .hermitian = routine == BATCHLAS_ROUTINE_HETRF ||
                                         routine == BATCHLAS_ROUTINE_HETRS ||
                                         routine == BATCHLAS_ROUTINE_HESV || !batchlas_is_complex(a.type)};
    const int use = t.factors ? BATCHLAS_WRITE : BATCHLAS_READ;
    batchlas_check_view(&call, "a", &a, use);
    batchlas_check_square(&call, "a", a.rows, a.cols);
    batchlas_check_view(&call, "pivots", &t.pivots, use | BATCHLAS_ALLOW_I32);
    batchlas_check_type(&call, "pivots", pivots.type, BATCHLAS_I32);
    batchlas_check_equal(&call, "pivots", pivots.size, "entries", "a", a.rows, "rows");
    batchlas_check_equal(&call, "pivots", pivots.batch, "items", "a", a.batch, "items");
    batchlas_check_distinct(&call, "pivots", &t.pivots, "a", &a);
    if (b) {
        t.b = *b;
        batchlas_check_view(&call, "b", b, BATCHLAS_WRITE);
        batchlas_check_alike(&call, "b", b, "a", &a);
        batchlas_check_equal(&call, "b", b->rows, "rows", "a", a.rows, "rows");
        batchlas_check_distinct(&call, "b", b, "a", &a);
        batchlas_check_distinct(&call, "b", b, "pivots", &t.pivots);
        if (b->cols > INT32_MAX / 2)
            batchlas_refuse(&call, BATCHLAS_UNSUPPORTED, "b has %" PRId64 " columns, above the limit of %d",
                            b->cols, INT32_MAX / 2);
    }
    if (batchlas_is_given(&options->inertia)) {
        batchlas_require(&call, t.hermitian, "complex symmetric items have no inertia; Hermitian ones do");
        t.inertia =
            batchlas_check_row(&call, "inertia", options->inertia, BATCHLAS_WRITE, BATCHLAS_I32, 3, a.batch);
        batchlas_check_distinct(&call, "inertia", &t.inertia, "pivots", &t.pivots);
    }
    t.upper = BATCHLAS_FLAG(&call, options->uplo, BATCHLAS_LOWER, BATCHLAS_UPPER) == BATCHLAS_UPPER;
    t.report = batchlas_check_info(&call, &options->info, a.batch, routine);
    const batchlas_size_classes_task classes = {dispatch, &t, &t.report,
                                                .operands = {{&t.a, BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                                                             {&t.pivots, BATCHLAS_DIM_ONE, BATCHLAS_DIM_M},
                                                             {&t.b, BATCHLAS_DIM_M, BATCHLAS_DIM_R},
                                                             {&t.inertia, BATCHLAS_DIM_ONE, BATCHLAS_DIM_S}},
                                                .writes_first = t.factors};
    if (batchlas_ready(&call, a.batch))
        call.status = batchlas_in_size_classes(call.queue, &classes);
    return batchlas_end(&call);
}

static batchlas_status solve(batchlas_call call, batchlas_routine routine, batchlas_view a,
                             batchlas_vector_view pivots, batchlas_view b,
                             const batchlas_sytrs_options *options) {
    return run(call, routine, a, pivots, &b,
               options ? &(batchlas_sytrf_options){.uplo = options->uplo, .info = options->info} : NULL);
}

batchlas_status batchlas_sytrf(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                               const batchlas_sytrf_options *options) {
    return run(batchlas_begin(queue, __func__), BATCHLAS_ROUTINE_SYTRF, a, pivots, NULL, options);
}

batchlas_status batchlas_sytrs(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                               batchlas_view b, const batchlas_sytrs_options *options) {
    return solve(batchlas_begin(queue, __func__), BATCHLAS_ROUTINE_SYTRS, a, pivots, b, options);
}

batchlas_status batchlas_sysv(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                              batchlas_view b, const batchlas_sysv_options *options) {
    return run(batchlas_begin(queue, __func__), BATCHLAS_ROUTINE_SYSV, a, pivots, &b, options);
}

batchlas_status batchlas_hetrf(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                               const batchlas_hetrf_options *options) {
    return run(batchlas_begin(queue, __func__), BATCHLAS_ROUTINE_HETRF, a, pivots, NULL, options);
}

batchlas_status batchlas_hetrs(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                               batchlas_view b, const batchlas_hetrs_options *options) {
    return solve(batchlas_begin(queue, __func__), BATCHLAS_ROUTINE_HETRS, a, pivots, b, options);
}

batchlas_status batchlas_hesv(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots,
                              batchlas_view b, const batchlas_hesv_options *options) {
    return run(batchlas_begin(queue, __func__), BATCHLAS_ROUTINE_HESV, a, pivots, &b, options);
}
