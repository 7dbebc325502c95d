/* eigsh: its checks, the choice of method, and the dense one. */
#include "ops/eigsh.h"
#include "core/random.h"

enum { LARGEST_BLOCK = 1024, ROWS_PER_VECTOR = 4 };

/* The operator's entries, and an upper bound of its norm as the stage's only value. */
static batchlas_view entries_of(batchlas_eigsh_chunk *c, const batchlas_operator *a, batchlas_view identity,
                                batchlas_eigsh_stage stage) {
    batchlas_queue *queue = c->call.queue;
    const batchlas_view entries = batchlas_reserve_block(c, identity.cols),
                        norms = batchlas_reserve_view(queue, batchlas_real_type(identity.type), 1, 1, c->count);
    if (a->dense.type)
        BATCHLAS_RUN(&c->call, copy_columns,
                     &(batchlas_copy_columns_task){batchlas_view_chunk(&a->dense, c->first, c->count), entries,
                                                   .mask = c->unended});
    else
        batchlas_apply_operator(&c->call, a, c->first, identity, entries, c->unended);
    BATCHLAS_STEP(&c->call, batchlas_norm(queue, entries, batchlas_row_as_vector(norms),
                                          &(batchlas_norm_options){BATCHLAS_NORM_ONE}));
    BATCHLAS_STEP(&c->call, batchlas_copy(queue, norms, batchlas_item_reals(c, c->control.items.values, 1)));
    c->control.count = 1;
    batchlas_control(c, stage);
    return entries;
}

static batchlas_status solve_densely(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    const batchlas_eigsh_problem *p = context;
    const int64_t n = p->shape.rows, k = p->values.cols, lowest = p->control.items.sign > 0 ? 0 : n - k;
    const bool generalised = p->control.generalised;
    batchlas_eigsh_chunk c = batchlas_open_chunk(queue, p, first, count, k);
    batchlas_call *call = &c.call;
    c.control.items.sign = 1;
    const batchlas_view scratch = batchlas_reserve_block(&c, n), ax = batchlas_columns(scratch, 0, k);
    BATCHLAS_STEP(call, batchlas_fill_identity(queue, scratch));
    const batchlas_view a = entries_of(&c, &p->a, scratch, BATCHLAS_BOUND_A),
                        b = generalised ? entries_of(&c, &p->b, scratch, BATCHLAS_BOUND_B) : a,
                        x = generalised ? batchlas_columns(a, lowest, k) : batchlas_reserve_block(&c, k),
                        bx = generalised ? batchlas_columns(b, 0, k) : x,
                        w = batchlas_reserve_view(queue, p->values.type, 1, generalised ? n : k, count);
    const batchlas_vector_view info = batchlas_reserve_infos(queue, count);
    BATCHLAS_STEP(call, generalised ? batchlas_sygv(queue, a, b, batchlas_row_as_vector(w),
                                                    &(batchlas_sygv_options){.info = info})
                                    : batchlas_syevx(queue, a, batchlas_row_as_vector(w), x,
                                                     &(batchlas_syevx_options){.first = lowest, .info = info}));
    BATCHLAS_STEP(call, batchlas_copy(queue, batchlas_columns(w, generalised ? lowest : 0, k),
                                      batchlas_item_reals(&c, c.control.items.values, k)));
    BATCHLAS_STEP(call, batchlas_fill(queue,
                                      batchlas_view_packed(BATCHLAS_PTR(c.control.items.ranks), 1, 1,
                                                           batchlas_batch(count)),
                                      batchlas_real((double)k)));

    batchlas_apply_operator(call, &p->a, first, x, ax, c.unended);
    if (generalised)
        batchlas_apply_operator(call, &p->b, first, x, bx, c.unended);
    BATCHLAS_RUN(call, residuals,
                 &(batchlas_residuals_task){x, ax, bx, .items = c.control.items, .mask = c.unended});
    c.control.solved = info.data;
    c.control.order = (int32_t)n;
    batchlas_control(&c, BATCHLAS_END_ROUND);
    return batchlas_close_chunk(&c, x, "dense");
}

/* Guard vectors widen the gap that the wanted pairs converge by. A filter's columns are cheap, and come in
 * eights. */
static int64_t block_for(batchlas_eigsh_method method, int64_t k, int32_t guard_vectors) {
    if (guard_vectors)
        return k + guard_vectors;
    if (method == BATCHLAS_EIGSH_CHEBYSHEV)
        return batchlas_round_up(k + batchlas_max(5, k / 4), 8);
    return k + batchlas_max(batchlas_max(2, k / 4), batchlas_min(k / 2, 4));
}

static batchlas_chunk_function *choose_method(batchlas_call *call, batchlas_eigsh_problem *p,
                                              const batchlas_eigsh_options *o) {
    batchlas_eigsh_control_task *t = &p->control;
    const batchlas_eigsh_method asked =
        BATCHLAS_FLAG(call, o->method, BATCHLAS_EIGSH_AUTO, BATCHLAS_EIGSH_DENSE);
    const bool needs_lobpcg = t->generalised || o->preconditioner, automatic = asked == BATCHLAS_EIGSH_AUTO;
    const batchlas_eigsh_method method = !automatic     ? asked
                                         : needs_lobpcg ? BATCHLAS_EIGSH_LOBPCG
                                                        : BATCHLAS_EIGSH_CHEBYSHEV;
    const int64_t n = p->shape.rows, block = block_for(method, t->wanted, o->guard_vectors);
    batchlas_require(call, o->guard_vectors >= 0, "guard_vectors is %d, and must not be negative",
                     o->guard_vectors);
    batchlas_require(call, method != BATCHLAS_EIGSH_CHEBYSHEV || !needs_lobpcg,
                     "Chebyshev's filter takes neither b nor a preconditioner; LOBPCG does");
    t->direct = method == BATCHLAS_EIGSH_DENSE || n < ROWS_PER_VECTOR * block;
    if (automatic && !t->direct)
        BATCHLAS_STEP(
            call, call->queue->backend->choose_eigsh(
                      call->queue, &(batchlas_eigsh_route_task){p->shape, p->a.dense.type != 0, &t->direct}));
    t->block = t->direct ? t->wanted : (int32_t)block;
    t->filters = method == BATCHLAS_EIGSH_CHEBYSHEV;
    t->most_steps = o->most_steps ? (int32_t)batchlas_min(o->most_steps, 1 << 30) : t->filters ? 10000 : 1000;
    if (t->direct || call->status)
        return solve_densely;
    if (block > LARGEST_BLOCK)
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED,
                        "the block would have %" PRId64 " vectors, above the limit of %d", block,
                        LARGEST_BLOCK);
    if (!call->queue->sizing && call->queue->backend->capturing(call->queue))
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED,
                        "the iteration waits between rounds, which it cannot do during graph capture");
    if (call->queue->device >= 0 && call->queue->route > BATCHLAS_ROUTE_OWN)
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED, "the vendor has no iterative eigensolvers");
    return t->filters ? batchlas_eigsh_by_chebyshev : batchlas_eigsh_by_lobpcg;
}

static void check_outputs(batchlas_call *call, batchlas_eigsh_problem *p, batchlas_vector_view w,
                          batchlas_view v, const batchlas_eigsh_options *options) {
    const batchlas_type real = batchlas_real_type(p->shape.type);
    p->values = batchlas_check_row(call, "w", w, BATCHLAS_WRITE, real, w.size, p->shape.batch);
    if (batchlas_require(call, w.size <= p->shape.rows,
                         "w has %" PRId64 " entries, but a has %" PRId64 " eigenvalues", w.size, p->shape.rows))
        p->control.wanted = (int32_t)w.size;
    if (BATCHLAS_FLAG(call, options->job, BATCHLAS_VECTORS, BATCHLAS_VALUES_ONLY) == BATCHLAS_VECTORS) {
        p->vectors = v;
        batchlas_check_block(call, p, "v", &v, BATCHLAS_WRITE);
        batchlas_check_equal(call, "v", v.cols, "columns", "w", w.size, "entries");
        batchlas_check_distinct(call, "v", &v, "w", &p->values);
    }
    if (batchlas_is_given(&options->residuals))
        p->norms =
            batchlas_check_row(call, "residuals", options->residuals, BATCHLAS_WRITE, real, w.size, w.batch);
    if (batchlas_is_given(&options->steps))
        p->steps = batchlas_check_row(call, "steps", options->steps, BATCHLAS_WRITE, BATCHLAS_I32, 1, w.batch);
    batchlas_check_distinct(call, "residuals", &p->norms, "w", &p->values);
    batchlas_require(call, !p->steps.data || p->steps.data != p->control.report.info,
                     "steps and info are the same memory");
}

batchlas_status batchlas_eigsh(batchlas_queue *queue, batchlas_operator a, batchlas_vector_view w,
                               batchlas_view v, const batchlas_eigsh_options *options) {
    static const batchlas_eigsh_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_eigsh_problem p =
        batchlas_check_eigsh_problem(&call, &a, &options->b, &options->info, BATCHLAS_ROUTINE_EIGSH);
    batchlas_eigsh_control_task *t = &p.control;
    check_outputs(&call, &p, w, v, options);
    p.key = batchlas_random_key(options->seed);
    t->items.sign =
        BATCHLAS_FLAG(&call, options->which, BATCHLAS_LOWEST, BATCHLAS_HIGHEST) == BATCHLAS_LOWEST ? 1 : -1;
    t->absolute = options->absolute_tolerance;
    t->relative = batchlas_check_limits(&call, p.shape.type, options->relative_tolerance, t->absolute,
                                        options->most_steps);
    if (batchlas_view_is_given(&options->start)) {
        p.guess = options->start;
        batchlas_check_block(&call, &p, "start", &p.guess, BATCHLAS_READ);
    }
    batchlas_chunk_function *method = choose_method(&call, &p, options);
    if (options->preconditioner) {
        batchlas_check_preconditioner(&call, options->preconditioner, &p.shape);
        t->m = t->direct ? t->m : options->preconditioner->m;
    }
    return batchlas_end_with_chunks(&call, &p, method);
}
