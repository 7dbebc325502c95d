/* Lanczos's tridiagonalisation, and Rayleigh quotients. */
#include "core/random.h"
#include "ops/eigsh.h"

void batchlas_run_lanczos(batchlas_eigsh_chunk *c, const batchlas_operator *a, batchlas_view basis,
                          batchlas_view w, int32_t steps) {
    const int32_t end = c->call.queue->sizing && steps ? 1 : steps;
    for (int32_t step = -1; !c->call.status && step < end; step++) {
        if (step >= 0)
            batchlas_apply_operator(&c->call, a, c->first, batchlas_columns(basis, step % basis.cols, 1), w,
                                    c->unended);
        BATCHLAS_RUN(
            &c->call, lanczos_step,
            &(batchlas_lanczos_task){basis, w, c->control.items, step, step + 1 == steps, c->problem->key});
    }
}

static batchlas_status tridiagonalise(batchlas_queue *queue, const void *context, int64_t first,
                                      int64_t count) {
    const batchlas_eigsh_problem *p = context;
    batchlas_eigsh_chunk c = batchlas_open_chunk(queue, p, first, count, p->values.cols);
    const batchlas_view basis = batchlas_reserve_block(&c, p->values.cols), w = batchlas_reserve_block(&c, 1);
    BATCHLAS_STEP(&c.call, batchlas_fill(queue, w, batchlas_real(0)));
    batchlas_take_guess(&c, w);
    batchlas_run_lanczos(&c, &p->a, basis, w, (int32_t)basis.cols);
    return batchlas_close_chunk(&c, basis, batchlas_own_route(queue));
}

batchlas_status batchlas_lanczos(batchlas_queue *queue, batchlas_operator a, batchlas_vector_view d,
                                 batchlas_vector_view e, const batchlas_lanczos_options *options) {
    static const batchlas_lanczos_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_eigsh_problem p =
        batchlas_check_eigsh_problem(&call, &a, NULL, &options->info, BATCHLAS_ROUTINE_LANCZOS);
    const batchlas_type real = batchlas_real_type(p.shape.type);
    p.key = batchlas_random_key(options->seed);
    p.values = batchlas_check_row(&call, "d", d, BATCHLAS_WRITE, real, d.size, p.shape.batch);
    p.norms = batchlas_check_row(&call, "e", e, BATCHLAS_WRITE, real,
                                 e.size == d.size ? e.size : batchlas_max(d.size - 1, 0), p.shape.batch);
    batchlas_check_distinct(&call, "e", &p.norms, "d", &p.values);
    batchlas_require(&call, d.size <= p.shape.rows,
                     "d has %" PRId64 " entries, but a has only %" PRId64 " rows", d.size, p.shape.rows);
    if (batchlas_view_is_given(&options->start)) {
        p.guess = options->start;
        batchlas_check_block(&call, &p, "start", &p.guess, BATCHLAS_READ);
        batchlas_require(&call, p.guess.cols == 1, "start has %" PRId64 " columns, but needs 1", p.guess.cols);
    }
    if (batchlas_view_is_given(&options->basis)) {
        p.vectors = options->basis;
        batchlas_check_block(&call, &p, "basis", &p.vectors, BATCHLAS_WRITE);
        batchlas_check_equal(&call, "basis", p.vectors.cols, "columns", "d", d.size, "entries");
    }
    return batchlas_end_with_chunks(&call, &p, tridiagonalise);
}

static batchlas_status find_quotients(batchlas_queue *queue, const void *context, int64_t first,
                                      int64_t count) {
    const batchlas_eigsh_problem *p = context;
    const int64_t k = p->values.cols;
    batchlas_eigsh_chunk c = batchlas_open_chunk(queue, p, first, count, k);
    const batchlas_view x = batchlas_reserve_block(&c, k), ax = batchlas_reserve_block(&c, k),
                        bx = p->control.generalised ? batchlas_reserve_block(&c, k) : x;
    batchlas_take_guess(&c, x);
    batchlas_apply_operator(&c.call, &p->a, first, x, ax, c.unended);
    if (p->control.generalised)
        batchlas_apply_operator(&c.call, &p->b, first, x, bx, c.unended);
    BATCHLAS_RUN(
        &c.call, residuals,
        &(batchlas_residuals_task){x, ax, bx, .items = c.control.items, .quotients = true, .mask = c.unended});
    return batchlas_close_chunk(&c, x, batchlas_own_route(queue));
}

batchlas_status batchlas_rayleigh_quotients(batchlas_queue *queue, batchlas_operator a, batchlas_view x,
                                            batchlas_vector_view quotients,
                                            const batchlas_rayleigh_quotients_options *options) {
    static const batchlas_rayleigh_quotients_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_eigsh_problem p = batchlas_check_eigsh_problem(&call, &a, &options->b, &options->info,
                                                            BATCHLAS_ROUTINE_RAYLEIGH_QUOTIENTS);
    p.guess = x;
    batchlas_check_block(&call, &p, "x", &x, BATCHLAS_READ);
    batchlas_require(&call, x.rows || !x.cols, "x has no rows, so its columns have no quotients");
    p.values = batchlas_check_row(&call, "quotients", quotients, BATCHLAS_WRITE, batchlas_real_type(x.type),
                                  x.cols, x.batch);
    batchlas_check_distinct(&call, "quotients", &p.values, "x", &x);
    return batchlas_end_with_chunks(&call, &p, find_quotients);
}
