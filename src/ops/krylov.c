#include "ops/iterative.h"

enum { LONGEST_RESTART = 500 };

void batchlas_check_system(batchlas_call *call, const char *name, const batchlas_view *shape,
                           const batchlas_view *b, const batchlas_view *x) {
    batchlas_check_view(call, "b", b, BATCHLAS_READ);
    batchlas_check_view(call, "x", x, BATCHLAS_WRITE);
    batchlas_refuse_mixed(call, "b", b);
    batchlas_refuse_mixed(call, "x", x);
    batchlas_check_alike(call, "b", b, name, shape);
    batchlas_check_alike(call, "x", x, "b", b);
    batchlas_check_equal(call, "b", b->rows, "rows", name, shape->rows, "rows");
    batchlas_check_equal(call, "x", x->rows, "rows", "b", b->rows, "rows");
    batchlas_check_equal(call, "x", x->cols, "columns", "b", b->cols, "columns");
    batchlas_check_distinct(call, "x", x, "b", b);
}

static batchlas_view check_output(batchlas_call *call, const char *name, const batchlas_vector_view *given,
                                  batchlas_type type, const batchlas_view *x) {
    if (!batchlas_is_given(given))
        return (batchlas_view){0};
    const batchlas_view row = batchlas_as_row(*given);
    batchlas_check_view(call, name, &row, BATCHLAS_WRITE | BATCHLAS_ALLOW_I32);
    batchlas_check_type(call, name, row.type, type);
    batchlas_check_equal(call, name, row.cols, "entries", "x", x->cols, "columns");
    batchlas_check_equal(call, name, row.batch, "items", "x", x->batch, "items");
    batchlas_check_distinct(call, name, &row, "x", x);
    if (batchlas_view_is_irregular(&row))
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED, "%s must be a strided view without active extents", name);
    return row;
}

static batchlas_krylov_limits check_limits(batchlas_call *call, const batchlas_krylov_options *o,
                                           const batchlas_view *b) {
    const double relative =
        batchlas_check_limits(call, b->type, o->relative_tolerance, o->absolute_tolerance, o->most_steps);
    batchlas_require(call, o->restart >= 0 && o->restart <= LONGEST_RESTART, "restart is %d, outside 0 to %d",
                     o->restart, LONGEST_RESTART);
    return (batchlas_krylov_limits){
        relative, o->absolute_tolerance, o->most_steps ? o->most_steps : 1000,
        (int32_t)batchlas_min(o->restart ? o->restart : 30, batchlas_max(b->rows, 1)), o->guess};
}

static batchlas_status solve(batchlas_call call, batchlas_krylov_task t, const batchlas_krylov_options *options,
                             batchlas_routine routine) {
    static const batchlas_krylov_options defaults;
    options = options ? options : &defaults;
    const batchlas_view shape = batchlas_check_stored_operator(&call, &t.a);
    batchlas_check_system(&call, "a", &shape, &t.b, &t.x);
    batchlas_check_distinct(&call, "x", &t.x, "a", &t.a.dense);
    t.limits = check_limits(&call, options, &t.b);
    t.steps = check_output(&call, "steps", &options->steps, BATCHLAS_I32, &t.x);
    t.residuals = check_output(&call, "residuals", &options->residuals, batchlas_real_type(t.x.type), &t.x);
    t.report = batchlas_check_info(&call, &options->info, t.b.batch, routine);
    batchlas_require(&call, !options->jacobi || !options->preconditioner,
                     "give either jacobi or a preconditioner, not both");
    if (options->preconditioner) {
        batchlas_check_preconditioner(&call, options->preconditioner, &t.b);
        t.m = options->preconditioner->m;
    } else if (options->jacobi) {
        t.m = (batchlas_approximate_inverse){.kind = BATCHLAS_JACOBI, .block = 1};
    }
    if (batchlas_ready(&call, t.b.batch > 0))
        call.status = t.b.cols ? call.queue->backend->krylov(call.queue, &t)
                               : call.queue->backend->report_success(
                                     call.queue, &(batchlas_success_task){t.report, t.b.batch});
    return batchlas_end(&call);
}

batchlas_status batchlas_cg(batchlas_queue *queue, batchlas_operator a, batchlas_view b, batchlas_view x,
                            const batchlas_krylov_options *options) {
    return solve(batchlas_begin(queue, __func__), (batchlas_krylov_task){BATCHLAS_BY_CG, a, .b = b, .x = x},
                 options, BATCHLAS_ROUTINE_CG);
}

batchlas_status batchlas_bicgstab(batchlas_queue *queue, batchlas_operator a, batchlas_view b, batchlas_view x,
                                  const batchlas_krylov_options *options) {
    return solve(batchlas_begin(queue, __func__),
                 (batchlas_krylov_task){BATCHLAS_BY_BICGSTAB, a, .b = b, .x = x}, options,
                 BATCHLAS_ROUTINE_BICGSTAB);
}

batchlas_status batchlas_gmres(batchlas_queue *queue, batchlas_operator a, batchlas_view b, batchlas_view x,
                               const batchlas_krylov_options *options) {
    return solve(batchlas_begin(queue, __func__), (batchlas_krylov_task){BATCHLAS_BY_GMRES, a, .b = b, .x = x},
                 options, BATCHLAS_ROUTINE_GMRES);
}
