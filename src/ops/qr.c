/* geqrf, orgqr, ormqr and gels. */
#include "core/call.h"
#include "core/size_classes.h"

static void check_operand(batchlas_call *call, const char *name, const batchlas_view *view, int use,
                          const batchlas_view *a) {
    batchlas_check_view(call, name, view, use);
    if (view != a) {
        batchlas_check_alike(call, name, view, "a", a);
        batchlas_check_distinct(call, name, view, "a", a);
    }
}

static void check_reflector_count(batchlas_call *call, const batchlas_qr_task *t) {
    batchlas_require(call, t->tau.cols <= batchlas_min(t->a.rows, t->a.cols),
                     "tau has %" PRId64 " entries, but a is only %" PRId64 " x %" PRId64, t->tau.cols,
                     t->a.rows, t->a.cols);
}

typedef struct request {
    batchlas_qr_task task;
    batchlas_routine routine;
} request;

/* Items that leave the back end nothing to do have succeeded. */
static batchlas_status dispatch(batchlas_queue *queue, const void *argument) {
    const request *r = argument;
    const batchlas_qr_task *t = &r->task;
    const batchlas_backend *backend = queue->backend;
    batchlas_call call = {.queue = queue};
    const bool solves = r->routine == BATCHLAS_ROUTINE_GELS, applies = r->routine == BATCHLAS_ROUTINE_ORMQR;
    const bool has_work = !batchlas_view_is_empty(applies ? &t->c : &t->a) && (!solves || t->c.cols);
    if (batchlas_ready(&call, has_work))
        return (solves                                 ? backend->gels
                : applies                              ? backend->ormqr
                : r->routine == BATCHLAS_ROUTINE_ORGQR ? backend->orgqr
                                                       : backend->geqrf)(queue, t);
    if (!has_work)
        call.status = backend->report_success(queue, &(batchlas_success_task){t->report, t->a.batch});
    /* With no equations, the shortest x is 0. */
    if (solves && !t->a.rows && batchlas_ready(&call, !batchlas_view_is_empty(&t->c)))
        call.status = backend->fill(queue, &(batchlas_fill_task){.a = t->c, .uniform = true});
    return call.status;
}

/* `classes` has the rules for the request's operands. */
static batchlas_status run(batchlas_call *call, request *r, const batchlas_vector_view *info,
                           batchlas_size_classes_task classes) {
    r->task.report = batchlas_check_info(call, info, r->task.a.batch, r->routine);
    classes.run = dispatch;
    classes.argument = r;
    classes.report = &r->task.report;
    classes.operands[0] = (batchlas_operand_rule){&r->task.a, BATCHLAS_DIM_M, BATCHLAS_DIM_N};
    BATCHLAS_STEP(call, batchlas_in_size_classes(call->queue, &classes));
    return batchlas_end(call);
}

batchlas_status batchlas_geqrf(batchlas_queue *queue, batchlas_view a, batchlas_vector_view tau,
                               const batchlas_geqrf_options *options) {
    static const batchlas_geqrf_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    request r = {{.a = a, .tau = batchlas_as_row(tau)}, BATCHLAS_ROUTINE_GEQRF};
    check_operand(&call, "a", &a, BATCHLAS_WRITE, &a);
    check_operand(&call, "tau", &r.task.tau, BATCHLAS_WRITE, &a);
    batchlas_check_smaller_side(&call, "tau", batchlas_cols_of(&r.task.tau), "entries", "a", &a);
    return run(&call, &r, &options->info,
               (batchlas_size_classes_task){.operands[1] = {&r.task.tau, BATCHLAS_DIM_ONE, BATCHLAS_DIM_MIN}});
}

batchlas_status batchlas_orgqr(batchlas_queue *queue, batchlas_view a, batchlas_vector_view tau,
                               const batchlas_orgqr_options *options) {
    static const batchlas_orgqr_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    request r = {{.a = a, .tau = batchlas_as_row(tau)}, BATCHLAS_ROUTINE_ORGQR};
    check_operand(&call, "a", &a, BATCHLAS_WRITE, &a);
    check_operand(&call, "tau", &r.task.tau, BATCHLAS_READ, &a);
    batchlas_require(&call, a.rows >= a.cols, "a is %" PRId64 " x %" PRId64 ", with more columns than Q has",
                     a.rows, a.cols);
    check_reflector_count(&call, &r.task);
    return run(&call, &r, &options->info,
               (batchlas_size_classes_task){.operands[1] = {&r.task.tau, BATCHLAS_DIM_ONE, BATCHLAS_DIM_R},
                                            .condition = BATCHLAS_Q_FITS});
}

batchlas_status batchlas_ormqr(batchlas_queue *queue, batchlas_view a, batchlas_vector_view tau,
                               batchlas_view c, const batchlas_ormqr_options *options) {
    static const batchlas_ormqr_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    request r = {{.a = a, .tau = batchlas_as_row(tau), .c = c}, BATCHLAS_ROUTINE_ORMQR};
    check_operand(&call, "a", &a, BATCHLAS_READ, &a);
    check_operand(&call, "tau", &r.task.tau, BATCHLAS_READ, &a);
    check_operand(&call, "c", &c, BATCHLAS_WRITE, &a);
    batchlas_check_distinct(&call, "c", &c, "tau", &r.task.tau);
    r.task.right = BATCHLAS_FLAG(&call, options->side, BATCHLAS_LEFT, BATCHLAS_RIGHT) == BATCHLAS_RIGHT;
    const batchlas_trans trans = BATCHLAS_FLAG(&call, options->trans, BATCHLAS_NO_TRANS, BATCHLAS_CONJ_TRANS);
    r.task.adjoint = trans != BATCHLAS_NO_TRANS;
    r.task.conjugated = trans == BATCHLAS_TRANS;
    batchlas_check_equal(&call, "c", r.task.right ? c.cols : c.rows, r.task.right ? "columns" : "rows", "a",
                         a.rows, "rows");
    check_reflector_count(&call, &r.task);
    const batchlas_operand_rule of_c = {&r.task.c, r.task.right ? BATCHLAS_DIM_S : BATCHLAS_DIM_M,
                                        r.task.right ? BATCHLAS_DIM_M : BATCHLAS_DIM_S};
    return run(
        &call, &r, &options->info,
        (batchlas_size_classes_task){.operands = {[1] = {&r.task.tau, BATCHLAS_DIM_ONE, BATCHLAS_DIM_R}, of_c},
                                     .condition = BATCHLAS_REFLECTORS_FIT});
}

batchlas_status batchlas_gels(batchlas_queue *queue, batchlas_view a, batchlas_view b,
                              const batchlas_gels_options *options) {
    static const batchlas_gels_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    request r = {{.a = a, .c = b}, BATCHLAS_ROUTINE_GELS};
    check_operand(&call, "a", &a, BATCHLAS_WRITE, &a);
    check_operand(&call, "b", &b, BATCHLAS_WRITE, &a);
    batchlas_check_equal(&call, "b", b.rows, "rows", "a", batchlas_max(a.rows, a.cols),
                         a.rows < a.cols ? "columns" : "rows");
    return run(&call, &r, &options->info,
               (batchlas_size_classes_task){.operands[1] = {&r.task.c, BATCHLAS_DIM_MAX, BATCHLAS_DIM_R},
                                            .oriented = true,
                                            .coarse = true});
}
