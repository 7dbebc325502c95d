/* With b = L L^H, the eigenpairs (lambda, y) of L^-1 a L^-H give those of the pencil: (lambda, L^-H y).
 * Those of L^H a L give (lambda, L^-H y) for a b, and (lambda, L y) for b a. */
#include "ops/composite.h"

typedef struct problem {
    batchlas_view a, b, w;
    batchlas_job job;
    batchlas_uplo uplo;
    batchlas_sygv_form form;
    batchlas_report report;
} problem;

static void multiply_in_place(batchlas_call *call, batchlas_view factor, batchlas_view c,
                              batchlas_trmm_options how) {
    BATCHLAS_STEP(call, batchlas_trmm(call->queue, batchlas_real(1), factor, c, c, &how));
}

static batchlas_status run_chunk(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    const problem *p = context;
    const bool vectors = p->job == BATCHLAS_VECTORS, upper = p->uplo == BATCHLAS_UPPER,
               pencil = p->form == BATCHLAS_AX_LAMBDA_BX;
    const batchlas_trans as_l = upper ? BATCHLAS_CONJ_TRANS : BATCHLAS_NO_TRANS,
                         as_adjoint = upper ? BATCHLAS_NO_TRANS : BATCHLAS_CONJ_TRANS;
    batchlas_call call = {.queue = queue};
    const batchlas_view a = batchlas_view_chunk(&p->a, first, count),
                        b = batchlas_view_chunk(&p->b, first, count),
                        w = batchlas_view_chunk(&p->w, first, count),
                        c = vectors ? a : batchlas_reserve_like(queue, &a);
    batchlas_prescale_task prescaling = {.from = a, .to = c, .divisor = pencil ? b : (batchlas_view){0}};
    batchlas_prescale_hermitian(&call, &prescaling, upper);

    const batchlas_potrf_options factoring = {p->uplo, batchlas_reserve_infos(queue, count)};
    BATCHLAS_STEP(&call, batchlas_potrf(queue, b, &factoring));
    BATCHLAS_STEP(&call, batchlas_hermitize(queue, c, p->uplo));
    if (pencil) {
        batchlas_substitute(&call, (batchlas_trsm_task){.a = b, .b = c, .trans = as_l, .upper = upper});
        batchlas_substitute(
            &call, (batchlas_trsm_task){.a = b, .b = c, .trans = as_adjoint, .right = true, .upper = upper});
    } else {
        multiply_in_place(&call, b, c, (batchlas_trmm_options){.side = BATCHLAS_LEFT, p->uplo, as_adjoint});
        multiply_in_place(&call, b, c, (batchlas_trmm_options){.side = BATCHLAS_RIGHT, p->uplo, as_l});
    }

    const batchlas_syev_options iterating = {.job = p->job, .info = batchlas_reserve_infos(queue, count)};
    BATCHLAS_STEP(&call, batchlas_syev(queue, c, batchlas_row_as_vector(w), &iterating));
    const char *route = queue->last_route;

    batchlas_finalise_task last_step = {.values = w,
                                        .infos = {.input = prescaling.scalings,
                                                  .factored = factoring.info.data,
                                                  .iterated = iterating.info.data},
                                        .batch = count,
                                        .report = batchlas_report_from(p->report, first)};
    if (vectors && p->form == BATCHLAS_BAX_LAMBDA_X) {
        multiply_in_place(&call, b, c, (batchlas_trmm_options){.side = BATCHLAS_LEFT, p->uplo, as_l});
    } else if (vectors) {
        const batchlas_trsm_options solving = {
            .uplo = p->uplo, .trans = as_adjoint, .info = batchlas_reserve_infos(queue, count)};
        BATCHLAS_STEP(&call, batchlas_trsm(queue, batchlas_real(1), b, c, &solving));
        last_step.infos.solved = solving.info.data;
    }
    return batchlas_finalise(&call, &last_step, route);
}

batchlas_status batchlas_sygv(batchlas_queue *queue, batchlas_view a, batchlas_view b, batchlas_vector_view w,
                              const batchlas_sygv_options *options) {
    static const batchlas_sygv_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    problem p = {.a = a, .b = b, .w = batchlas_as_row(w)};
    p.job = BATCHLAS_FLAG(&call, options->job, BATCHLAS_VECTORS, BATCHLAS_VALUES_ONLY);
    p.uplo = BATCHLAS_FLAG(&call, options->uplo, BATCHLAS_LOWER, BATCHLAS_UPPER);
    p.form = BATCHLAS_FLAG(&call, options->form, BATCHLAS_AX_LAMBDA_BX, BATCHLAS_BAX_LAMBDA_X);
    batchlas_check_view(&call, "a", &a, p.job == BATCHLAS_VECTORS ? BATCHLAS_WRITE : BATCHLAS_READ);
    batchlas_check_view(&call, "b", &b, BATCHLAS_WRITE);
    batchlas_check_view(&call, "w", &p.w, BATCHLAS_WRITE);
    batchlas_check_alike(&call, "b", &b, "a", &a);
    batchlas_check_square(&call, "a", a.rows, a.cols);
    batchlas_check_equal(&call, "b", b.rows, "rows", "a", a.rows, "rows");
    batchlas_check_equal(&call, "b", b.cols, "columns", "a", a.cols, "columns");
    batchlas_check_type(&call, "w", w.type, batchlas_real_type(a.type));
    batchlas_check_equal(&call, "w", w.size, "entries", "a", a.rows, "rows");
    batchlas_check_equal(&call, "w", w.batch, "items", "a", a.batch, "items");
    batchlas_check_distinct(&call, "b", &b, "a", &a);
    batchlas_check_distinct(&call, "w", &p.w, "a", &a);
    batchlas_check_distinct(&call, "w", &p.w, "b", &b);
    p.report = batchlas_check_info(&call, &options->info, a.batch, BATCHLAS_ROUTINE_SYGV);
    const batchlas_size_classes_task classes = {.report = &p.report,
                                                .operands = {{&p.a, BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                                                             {&p.b, BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                                                             {&p.w, BATCHLAS_DIM_ONE, BATCHLAS_DIM_M}},
                                                .writes_first = p.job == BATCHLAS_VECTORS};
    return batchlas_end_in_chunks(&call, (batchlas_composite){run_chunk, &p, classes});
}
