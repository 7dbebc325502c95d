/* Chebyshev-filtered subspace iteration, and LOBPCG. Both go in rounds. A round ends on true residuals, and the
 * host then waits to learn whether any item goes on. Every step skips the items that have ended.
 *
 * Each item's basis S lies beside its images B S and A S. For the filter S is the block X of Ritz vectors. For
 * LOBPCG it is [X W P], with the preconditioned residuals and the last step's directions. S is not kept
 * orthonormal. Instead, Rayleigh-Ritz drops the columns that it cannot separate from earlier ones (Duersch,
 * Shao, Yang and Gu), and random ones replace those that X loses. */
#include "csr/csr.h"
#include "ops/eigsh.h"

enum { BOUND_STEPS = 16, LOBPCG_ROUND = 12 };

typedef struct iteration {
    batchlas_eigsh_chunk chunk;
    int64_t m;                 /* columns of X */
    batchlas_view s, bs, as;   /* without B, bs is s */
    batchlas_view grams, c, z; /* wide: [S^H B S, S^H A S], and two more squares of that order */
    batchlas_vector_view infos;
} iteration;

static batchlas_view x_of(const iteration *it, batchlas_view v) { return batchlas_columns(v, 0, it->m); }
static batchlas_view w_of(const iteration *it, batchlas_view v) { return batchlas_columns(v, it->m, it->m); }
static batchlas_view p_of(const iteration *it, batchlas_view v) {
    return batchlas_columns(v, 2 * it->m, it->m);
}
static batchlas_view square_of(const iteration *it, batchlas_view v) {
    return batchlas_block_at(v, 0, 0, it->m, it->m);
}

static void gram(iteration *it, batchlas_gram_task t) { BATCHLAS_RUN_OR_SIZE(&it->chunk.call, gram, &t); }
static void combine(iteration *it, batchlas_combine_task t) {
    BATCHLAS_RUN_OR_SIZE(&it->chunk.call, combine, &t);
}

static void apply_a(iteration *it, batchlas_view x, batchlas_view y, batchlas_mask mask) {
    batchlas_apply_operator(&it->chunk.call, &it->chunk.problem->a, it->chunk.first, x, y, mask);
}

static void apply_b(iteration *it, batchlas_view x, batchlas_view y, batchlas_mask mask) {
    if (it->chunk.control.generalised)
        batchlas_apply_operator(&it->chunk.call, &it->chunk.problem->b, it->chunk.first, x, y, mask);
}

/* Estimates the ends of an operator's spectrum by a few steps of Lanczos, in three columns of `scratch`. */
static void bound(iteration *it, const batchlas_operator *a, batchlas_view scratch,
                  batchlas_eigsh_stage stage) {
    batchlas_eigsh_chunk *c = &it->chunk;
    batchlas_queue *queue = c->call.queue;
    const int32_t steps = c->control.count = (int32_t)batchlas_min(BOUND_STEPS, scratch.rows);
    const batchlas_view w = batchlas_columns(scratch, 2, 1),
                        d = batchlas_item_reals(c, c->control.items.values, steps),
                        ritz = batchlas_reserve_like(queue, &d);
    BATCHLAS_STEP(&c->call, batchlas_fill(queue, w, batchlas_real(0)));
    batchlas_run_lanczos(c, a, batchlas_columns(scratch, 0, 2), w, steps);
    BATCHLAS_STEP(&c->call, batchlas_stev(queue, batchlas_row_as_vector(d),
                                          batchlas_row_as_vector(
                                              batchlas_item_reals(c, c->control.items.norms, steps - 1)),
                                          batchlas_row_as_vector(ritz), (batchlas_view){0},
                                          &(batchlas_stev_options){BATCHLAS_VALUES_ONLY, it->infos}));
    BATCHLAS_STEP(&c->call, batchlas_copy(queue, ritz, d));
    batchlas_control(c, stage);
}

/* For a basis of so many blocks. */
static iteration open_iteration(batchlas_queue *queue, const batchlas_eigsh_problem *p, int64_t first,
                                int64_t count, int64_t blocks) {
    const int64_t m = p->control.block, order = blocks * m, images = p->control.generalised ? 2 : 1;
    iteration it = {batchlas_open_chunk(queue, p, first, count, batchlas_max(order, BOUND_STEPS)), .m = m};
    it.chunk.ranks.length = it.chunk.ranks.active.capacity = order;
    const batchlas_view all = batchlas_reserve_block(&it.chunk, (1 + images) * order);
    it.s = batchlas_columns(all, 0, order);
    it.bs = batchlas_columns(all, (images - 1) * order, order);
    it.as = batchlas_columns(all, images * order, order);
    it.grams = batchlas_reserve_view(queue, batchlas_wide_type(all.type), order, 2 * order, count);
    it.c = batchlas_reserve_view(queue, it.grams.type, order, order, count);
    it.z = batchlas_reserve_like(queue, &it.c);
    it.infos = batchlas_reserve_infos(queue, count);
    bound(&it, &p->a, all, BATCHLAS_BOUND_A);
    if (p->control.generalised)
        bound(&it, &p->b, all, BATCHLAS_BOUND_B);
    if (blocks > 1)
        BATCHLAS_STEP(&it.chunk.call, batchlas_fill(queue, all, batchlas_real(0)));
    return it;
}

/* Finds the residuals of X. See batchlas_residuals_task. */
static void find_residuals(iteration *it, batchlas_view to, batchlas_view fresh, bool preconditioned,
                           batchlas_mask mask) {
    BATCHLAS_RUN(&it->chunk.call, residuals,
                 &(batchlas_residuals_task){x_of(it, it->s), x_of(it, it->as), x_of(it, it->bs), to, fresh,
                                            it->chunk.control.items, preconditioned,
                                            .key = it->chunk.problem->key, .mask = mask});
}

/* No column is a Ritz vector yet, so all become random, and then the guess replaces some. */
static void start_from(iteration *it, batchlas_view block) {
    find_residuals(it, (batchlas_view){0}, block, false, it->chunk.unended);
    batchlas_take_guess(&it->chunk, block);
}

static void find_basis(iteration *it, batchlas_view g, batchlas_view c, double most_amplification,
                       batchlas_mask mask) {
    BATCHLAS_RUN(&it->chunk.call, inverse_cholesky,
                 &(batchlas_inverse_cholesky_task){g, c, most_amplification, INFINITY,
                                                   it->chunk.control.items.ranks, .mask = mask});
}

/* One pass of Cholesky QR on X, in B's inner product. */
static void orthonormalise(iteration *it) {
    const batchlas_mask mask = it->chunk.unended;
    const batchlas_view x = x_of(it, it->s), bx = x_of(it, it->bs), g = square_of(it, it->grams),
                        c = square_of(it, it->c);
    apply_b(it, x, bx, mask);
    gram(it, (batchlas_gram_task){x, bx, g, 1, true, mask});
    find_basis(it, g, c, 1e11, mask);
    combine(it, (batchlas_combine_task){x, c, x, true, .mask = mask});
    apply_b(it, x, bx, mask);
}

/* Leaves the Ritz values as the items' values. S c is orthonormal, and z holds the Ritz vectors in that basis.
 * Returns the coefficients of the new X in S, with room for as many more. */
static batchlas_view rayleigh_ritz(iteration *it, batchlas_mask mask) {
    batchlas_eigsh_chunk *c = &it->chunk;
    const int64_t order = it->s.cols;
    const batchlas_view left = batchlas_columns(it->grams, 0, order),
                        right = batchlas_columns(it->grams, order, order),
                        values = batchlas_leading_block(batchlas_item_reals(c, c->control.items.values, order),
                                                        batchlas_axis_of_length(1), c->ranks);
    gram(it, (batchlas_gram_task){it->s, batchlas_columns(it->bs, 0, 2 * order), it->grams, 1, true, mask});
    find_basis(it, left, it->c, 1 / sqrt(c->control.epsilon), mask);
    combine(it, (batchlas_combine_task){right, it->c, left, .mask = mask});
    gram(it, (batchlas_gram_task){it->c, left, it->z, c->control.items.sign, true, mask});
    BATCHLAS_STEP(&c->call,
                  batchlas_syev(c->call.queue, batchlas_leading_block(it->z, c->ranks, c->ranks),
                                batchlas_row_as_vector(values), &(batchlas_syev_options){.info = it->infos}));
    combine(it, (batchlas_combine_task){it->c, x_of(it, it->z), x_of(it, it->grams), .mask = mask});
    return it->grams;
}

/* Waits. Returns 0 if every item has ended, and otherwise 1 more than the highest degree. Sizing takes one more
 * round. */
static int32_t end_round(iteration *it, bool first) {
    batchlas_eigsh_chunk *c = &it->chunk;
    batchlas_queue *queue = c->call.queue;
    int32_t progress = 0;
    if (queue->sizing)
        return first && !c->call.status ? 2 : 0;
    BATCHLAS_STEP(
        &c->call,
        batchlas_fill(queue, batchlas_view_packed(BATCHLAS_PTR(c->control.progress), 1, 1, batchlas_batch(1)),
                      batchlas_real(0)));
    batchlas_control(c, BATCHLAS_END_ROUND);
    BATCHLAS_STEP(&c->call, queue->backend->transfer(queue, &progress, c->control.progress, sizeof progress));
    return c->call.status ? 0 : progress;
}

/* Degrees are even, so the last term of every item lands in X. */
static void filter(iteration *it, batchlas_view spare, int32_t degree) {
    batchlas_eigsh_chunk *c = &it->chunk;
    const batchlas_view terms[2] = {it->s, spare};
    for (int32_t step = 0; !c->call.status && step < degree; step++) {
        apply_a(it, terms[step % 2], it->as, (batchlas_mask){c->control.items.degrees, step});
        BATCHLAS_RUN(
            &c->call, recurrence,
            &(batchlas_recurrence_task){terms[step % 2], it->as, terms[1 - step % 2], c->control.items, step});
    }
}

/* Returns whether the back end has one kernel for the whole filter. While sizing, it only answers. */
static bool filter_at_once(iteration *it) {
    batchlas_eigsh_chunk *c = &it->chunk;
    batchlas_filter_task t = {.x = it->s, .items = c->control.items, .done = &(bool){false}};
    t.a.sparse = batchlas_csr_chunk(&c->problem->a.sparse, c->first, c->count);
    BATCHLAS_STEP(&c->call, c->call.queue->backend->filter(c->call.queue, &t));
    return *t.done;
}

batchlas_status batchlas_eigsh_by_chebyshev(batchlas_queue *queue, const void *context, int64_t first,
                                            int64_t count) {
    iteration it = open_iteration(queue, context, first, count, 1);
    const batchlas_mask mask = it.chunk.unended;
    batchlas_view spare = {0};
    start_from(&it, it.s);
    for (bool first_round = true;; first_round = false) {
        orthonormalise(&it);
        apply_a(&it, it.s, it.as, mask);
        combine(&it,
                (batchlas_combine_task){it.s, x_of(&it, rayleigh_ritz(&it, mask)), it.s, true, .mask = mask});
        apply_a(&it, it.s, it.as, mask);
        find_residuals(&it, (batchlas_view){0}, it.s, false, mask);
        const int32_t progress = end_round(&it, first_round);
        if (!progress)
            return batchlas_close_chunk(&it.chunk, it.s, "chebyshev");
        if (filter_at_once(&it))
            continue;
        spare = spare.type ? spare : batchlas_reserve_block(&it.chunk, it.m);
        filter(&it, spare, progress - 1);
    }
}

/* The residuals go to W, or first to the place of its image, if they are to be preconditioned. */
static void find_search_directions(iteration *it, batchlas_mask mask) {
    const bool preconditioned = it->chunk.control.m.kind;
    const batchlas_view to = w_of(it, preconditioned ? it->as : it->s);
    find_residuals(it, to, to, preconditioned, mask);
}

/* Plain residuals are already orthogonal to X. A good preconditioner leaves little else, which must not be
 * dropped. */
static void precondition(iteration *it) {
    batchlas_eigsh_chunk *c = &it->chunk;
    const batchlas_view w = w_of(it, it->s), g = square_of(it, it->grams);
    if (c->control.m.kind)
        BATCHLAS_RUN(&c->call, precondition,
                     &(batchlas_precondition_task){c->control.m, w_of(it, it->as), w, .mask = c->iterating});
    if (c->control.m.kind || c->control.generalised) {
        gram(it, (batchlas_gram_task){x_of(it, it->bs), w, g, 1, false, c->iterating});
        combine(it, (batchlas_combine_task){x_of(it, it->s), g, w, .subtracts = true, .mask = c->iterating});
    }
}

/* From W, finds the new X, and as P its part outside the old one. Their images follow without products. */
static void lobpcg_step(iteration *it) {
    const batchlas_mask mask = it->chunk.iterating;
    const int64_t m = it->m;
    apply_a(it, w_of(it, it->s), w_of(it, it->as), mask);
    apply_b(it, w_of(it, it->s), w_of(it, it->bs), mask);
    const batchlas_view coefficients = batchlas_columns(rayleigh_ritz(it, mask), 0, 2 * m),
                        blocks[] = {it->s, it->as, it->bs};
    combine(it,
            (batchlas_combine_task){batchlas_columns(it->c, m, 2 * m), batchlas_block_at(it->z, m, 0, 2 * m, m),
                                    w_of(it, coefficients), .mask = mask});
    for (int k = 0; k < (it->chunk.control.generalised ? 3 : 2); k++)
        combine(it, (batchlas_combine_task){blocks[k], coefficients, blocks[k], true, .split = m, .gap = m,
                                            .mask = mask});
}

batchlas_status batchlas_eigsh_by_lobpcg(batchlas_queue *queue, const void *context, int64_t first,
                                         int64_t count) {
    iteration it = open_iteration(queue, context, first, count, 3);
    const batchlas_mask unended = it.chunk.unended;
    start_from(&it, w_of(&it, it.s));
    for (bool first_round = true;; first_round = false) {
        lobpcg_step(&it);
        for (int step = 1; step < (queue->sizing ? 1 : LOBPCG_ROUND); step++) {
            find_search_directions(&it, it.chunk.iterating);
            batchlas_control(&it.chunk, BATCHLAS_END_STEP);
            precondition(&it);
            lobpcg_step(&it);
        }
        /* Rounding errors have gathered in the images, so they are made afresh. */
        orthonormalise(&it);
        apply_a(&it, x_of(&it, it.s), x_of(&it, it.as), unended);
        find_search_directions(&it, unended);
        if (!end_round(&it, first_round))
            return batchlas_close_chunk(&it.chunk, it.s, "lobpcg");
        apply_a(&it, p_of(&it, it.s), p_of(&it, it.as), unended);
        apply_b(&it, p_of(&it, it.s), p_of(&it, it.bs), unended);
        precondition(&it);
    }
}
