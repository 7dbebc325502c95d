#include "csr/csr.h"
#include "ops/iterative.h"

#include <math.h>

/* The kernels count rows in an int, and look some way past the end. */
enum { LARGEST = 1 << 30, LONGEST_RESTART = 500 };

batchlas_operator batchlas_operator_of_csr(batchlas_csr_view a) { return (batchlas_operator){.sparse = a}; }
batchlas_operator batchlas_operator_of_dense(batchlas_view a) { return (batchlas_operator){.dense = a}; }

static void refuse_mixed(batchlas_call *call, const char *name, const batchlas_view *view) {
    if (batchlas_view_is_mixed(view))
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED,
                        "%s has active extents, but the iterative routines take items of one size", name);
}

batchlas_view batchlas_check_operator(batchlas_call *call, const batchlas_operator *a) {
    const batchlas_csr_view *s = &a->sparse;
    const batchlas_view *d = &a->dense;
    const bool sparse = s->type || s->error.status;
    if (sparse)
        batchlas_check_csr(call, "a", s, BATCHLAS_READ | BATCHLAS_ALLOW_ONE_BASED);
    else
        batchlas_check_view(call, "a", d, BATCHLAS_READ);
    refuse_mixed(call, "a", d);
    const batchlas_view shape = {.type = sparse ? s->type : d->type,
                                 .rows = sparse ? s->rows : d->rows,
                                 .cols = sparse ? s->cols : d->cols,
                                 .batch = sparse ? s->batch : d->batch};
    batchlas_check_square(call, "a", shape.rows, shape.cols);
    if (shape.rows > LARGEST)
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED, "a has %" PRId64 " rows, above the limit of %d", shape.rows,
                        LARGEST);
    return shape;
}

void batchlas_check_system(batchlas_call *call, const char *name, const batchlas_view *shape,
                           const batchlas_view *b, const batchlas_view *x) {
    batchlas_check_view(call, "b", b, BATCHLAS_READ);
    batchlas_check_view(call, "x", x, BATCHLAS_WRITE);
    refuse_mixed(call, "b", b);
    refuse_mixed(call, "x", x);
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
    const double relative = o->relative_tolerance, absolute = o->absolute_tolerance,
                 usual = batchlas_is_single(b->type) ? 1e-5 : 1e-10;
    batchlas_require(call, relative >= 0 && absolute >= 0 && isfinite(relative + absolute),
                     "the tolerances are %g and %g, but must be finite and not negative", relative, absolute);
    batchlas_require(call, o->most_steps >= 0, "most_steps is %d, and must not be negative", o->most_steps);
    batchlas_require(call, o->restart >= 0 && o->restart <= LONGEST_RESTART, "restart is %d, outside 0 to %d",
                     o->restart, LONGEST_RESTART);
    return (batchlas_krylov_limits){
        relative || absolute ? relative : usual, absolute, o->most_steps ? o->most_steps : 1000,
        (int32_t)batchlas_min(o->restart ? o->restart : 30, batchlas_max(b->rows, 1)), o->guess};
}

static batchlas_status solve(batchlas_call call, batchlas_krylov_task t, const batchlas_krylov_options *options,
                             batchlas_routine routine) {
    static const batchlas_krylov_options defaults;
    options = options ? options : &defaults;
    const batchlas_view shape = batchlas_check_operator(&call, &t.a);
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
