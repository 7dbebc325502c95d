/* Orthonormal columns. Tall items try Cholesky QR first. The others, and those that it would serve badly, take
 * Householder reflections, to which neither conditioning nor rank matters.
 *
 * Against a basis Q = [Q1; Q2], whose top block is square, one block reflector H takes the first k coordinates
 * to the span of Q. Then H [0; Z] is orthogonal to Q for any Z, and Z comes from the lower rows of H^H a. Where
 * E is the unitary factor of Q1 = E R with R's diagonal not negative, W = [E + Q1; Q2] and S = I + R,
 *
 *     H = I - W S^-H W^H.
 *
 * The choice of signs keeps S well conditioned. This takes O(m k n + k^3) operations, where a QR of [Q a] takes
 * O(m (k + n)^2). */
#include "ops/composite.h"

typedef struct problem {
    batchlas_view a, against;
    batchlas_view lower_a, lower_against; /* their rows below the square block of `against` */
    batchlas_report report;
} problem;

typedef struct reflector {
    batchlas_view w1, w2, s; /* W's upper and lower block, and S in its upper triangle */
} reflector;

/* Overwrites a with the Q of a = Q R, where R's diagonal is not negative. Returns the factorisation's route. */
static const char *keep_q_by_reflectors(batchlas_call *call, batchlas_view a, batchlas_vector_view info) {
    batchlas_queue *queue = call->queue;
    const batchlas_vector_view tau =
        batchlas_row_as_vector(batchlas_reserve_rows(queue, a.type, batchlas_cols_of(&a), a.batch));
    const batchlas_view signs =
        batchlas_reserve_rows(queue, batchlas_real_type(a.type), batchlas_cols_of(&a), a.batch);
    BATCHLAS_STEP(call, batchlas_geqrf(queue, a, tau, &(batchlas_geqrf_options){info}));
    const char *route = queue->last_route;
    batchlas_find_weights(call, &(batchlas_find_weights_task){.spectrum = a,
                                                              .weights = signs,
                                                              .of_diagonal = true,
                                                              .function = {.kind = BATCHLAS_SIGN},
                                                              .safe_range = 1});
    /* An item that geqrf has flagged has NaN in tau, so orgqr flags it again. */
    BATCHLAS_STEP(call, batchlas_orgqr(queue, a, tau, &(batchlas_orgqr_options){info}));
    batchlas_scale_lines(call, &(batchlas_scale_lines_task){.from = a, .to = a, .factors = signs});
    return route;
}

/* One or two passes, as each item needs. Returns the columns of the items that are left for reflectors; the
 * others have none. A pass loses orthogonality as its amplification times double's epsilon, which the second
 * must be able to mend. */
static batchlas_axis try_cholesky_qr(batchlas_call *call, batchlas_view a) {
    batchlas_queue *queue = call->queue;
    const double spare_precision = batchlas_epsilon(a.type) / DBL_EPSILON;
    const batchlas_axis left = batchlas_reserve_axis(queue, a.cols, a.batch);
    batchlas_inverse_cholesky_task t = {.most_amplification = 1e11,
                                        .most_growth = 1024 * spare_precision * spare_precision,
                                        .deficient = (int32_t *)left.active.sizes,
                                        .one_pass_amplification = fmax(1.5, spare_precision / 1024)};
    t.g = batchlas_reserve_view(queue, batchlas_wide_type(a.type), a.cols, a.cols, a.batch);
    t.c = batchlas_reserve_like(queue, &t.g);
    int32_t *levels[2] = {batchlas_reserve_infos(queue, a.batch).data,
                          batchlas_reserve_infos(queue, a.batch).data};
    BATCHLAS_STEP(
        call, batchlas_fill(queue, batchlas_view_packed(BATCHLAS_PTR(levels[1]), 1, 1, batchlas_batch(a.batch)),
                            batchlas_real(0)));
    for (int pass = 0; pass < 2; pass++) {
        t.levels = levels[pass];
        BATCHLAS_RUN_OR_SIZE(call, gram, &(batchlas_gram_task){a, a, t.g, 1, true, t.mask});
        BATCHLAS_RUN(call, inverse_cholesky, &t);
        BATCHLAS_RUN_OR_SIZE(
            call, combine,
            &(batchlas_combine_task){a, t.c, a, true, .mask = {t.levels, BATCHLAS_RANK_DEFICIENT}});
        t.mask = (batchlas_mask){t.levels, BATCHLAS_ONE_PASS};
    }
    return left;
}

static const char *keep_q(batchlas_call *call, batchlas_view a, batchlas_vector_view info) {
    batchlas_queue *queue = call->queue;
    bool faster = false;
    BATCHLAS_STEP(call, queue->backend->choose_ortho(queue, &(batchlas_ortho_route_task){a, &faster}));
    if (!faster)
        return keep_q_by_reflectors(call, a, info);
    const batchlas_axis left = try_cholesky_qr(call, a);
    /* The items that are left have one size, so they are a size class as they stand. */
    const bool outer = queue->in_size_class;
    queue->in_size_class = true;
    keep_q_by_reflectors(call, batchlas_leading_block(a, batchlas_rows_of(&a), left), info);
    queue->in_size_class = outer;
    return "own_cholesky";
}

/* A basis that is not finite needs no flag here: it spreads to the lower rows of a. */
static reflector reflector_to(batchlas_call *call, batchlas_view q, batchlas_view q2) {
    batchlas_queue *queue = call->queue;
    const int64_t distinct = batchlas_view_is_shared(&q) ? 1 : q.batch;
    const batchlas_view top = batchlas_leading_block(q, batchlas_cols_of(&q), batchlas_cols_of(&q)),
                        q1 = batchlas_view_chunk(&top, 0, distinct), e = batchlas_reserve_like(queue, &q1);
    reflector h = {.w2 = q2};
    h.w1 = batchlas_reserve_like(queue, &q1);
    h.s = batchlas_reserve_like(queue, &q1);
    BATCHLAS_STEP(call, batchlas_copy(queue, q1, e));
    keep_q(call, e, batchlas_reserve_infos(queue, distinct));
    BATCHLAS_STEP(call, batchlas_copy(queue, e, h.w1));
    BATCHLAS_STEP(call, batchlas_add(queue, batchlas_real(1), q1, batchlas_real(1), h.w1, NULL));
    batchlas_multiply(call, 1, batchlas_adjoint(e), batchlas_plain(h.w1), 0, h.s);
    if (distinct < q.batch) {
        h.w1 = batchlas_view_broadcast(h.w1, batchlas_batch(q.batch));
        h.s = batchlas_view_broadcast(h.s, batchlas_batch(q.batch));
    }
    return h;
}

static const char *keep_complement(batchlas_call *call, const problem *p, batchlas_vector_view info) {
    const reflector h = reflector_to(call, p->against, p->lower_against);
    const batchlas_view a = p->a,
                        a1 = batchlas_leading_block(a, batchlas_cols_of(&p->against), batchlas_cols_of(&a)),
                        a2 = p->lower_a;
    const batchlas_view g = batchlas_reserve_like(call->queue, &a1);
    /* The length of a column does not matter, so its scaling is never undone. */
    batchlas_prescale(
        call, &(batchlas_prescale_task){.from = a,
                                        .to = a,
                                        .prescaled = BATCHLAS_PRESCALE_COLUMNS,
                                        .safe_range = batchlas_safe_range(a.type, 8),
                                        .scalings = batchlas_reserve_scalings(call->queue, a.cols * a.batch)});

    batchlas_multiply(call, 1, batchlas_adjoint(h.w2), batchlas_plain(a2), 0, g);
    batchlas_multiply(call, 1, batchlas_adjoint(h.w1), batchlas_plain(a1), 1, g);
    batchlas_substitute(call,
                        (batchlas_trsm_task){.a = h.s, .b = g, .trans = BATCHLAS_NO_TRANS, .upper = true});
    batchlas_multiply(call, -1, batchlas_plain(h.w2), batchlas_plain(g), 1, a2);

    const char *route = keep_q(call, a2, info);

    batchlas_multiply(call, 1, batchlas_adjoint(h.w2), batchlas_plain(a2), 0, g);
    batchlas_substitute(call,
                        (batchlas_trsm_task){.a = h.s, .b = g, .trans = BATCHLAS_CONJ_TRANS, .upper = true});
    batchlas_multiply(call, -1, batchlas_plain(h.w2), batchlas_plain(g), 1, a2);
    batchlas_multiply(call, -1, batchlas_plain(h.w1), batchlas_plain(g), 0, a1);
    return route;
}

static batchlas_status run_chunk(batchlas_queue *queue, const void *context, int64_t first, int64_t count) {
    const problem *p = context;
    batchlas_call call = {.queue = queue};
    const batchlas_view a = batchlas_view_chunk(&p->a, first, count);
    const batchlas_vector_view info = batchlas_reserve_infos(queue, count);
    const problem chunk = {.a = a,
                           .against = batchlas_view_chunk(&p->against, first, count),
                           .lower_a = batchlas_view_chunk(&p->lower_a, first, count),
                           .lower_against = batchlas_view_chunk(&p->lower_against, first, count)};
    const char *route =
        p->against.cols && a.cols ? keep_complement(&call, &chunk, info) : keep_q(&call, a, info);
    const batchlas_finalise_task last_step = {.result = a,
                                              .infos = {.solved = info.data},
                                              .batch = count,
                                              .report = batchlas_report_from(p->report, first)};
    return batchlas_finalise(&call, &last_step, route);
}

batchlas_status batchlas_ortho(batchlas_queue *queue, batchlas_view a, const batchlas_ortho_options *options) {
    static const batchlas_ortho_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    problem p = {.a = a};
    const batchlas_view *q = &options->against;
    batchlas_check_view(&call, "a", &a, BATCHLAS_WRITE);
    if (batchlas_view_is_given(q)) {
        batchlas_check_view(&call, "against", q, BATCHLAS_READ);
        batchlas_check_alike(&call, "against", q, "a", &a);
        batchlas_check_distinct(&call, "a", &a, "against", q);
        batchlas_check_equal(&call, "against", q->rows, "rows", "a", a.rows, "rows");
        p.against = *q;
    }
    const bool mixed = batchlas_view_is_mixed(&a) || batchlas_view_is_mixed(&p.against);
    batchlas_require(&call, (mixed ? batchlas_max(a.cols, p.against.cols) : a.cols + p.against.cols) <= a.rows,
                     "a has %" PRId64 " columns and against %" PRId64 ", but only %" PRId64
                     " can be orthonormal",
                     a.cols, p.against.cols, a.rows);
    p.report = batchlas_check_info(&call, &options->info, a.batch, BATCHLAS_ROUTINE_ORTHO);
    const batchlas_size_classes_task classes = {
        .report = &p.report,
        .operands = {{&p.a, BATCHLAS_DIM_M, BATCHLAS_DIM_N},
                     {&p.against, BATCHLAS_DIM_M, BATCHLAS_DIM_R},
                     {&p.lower_a, BATCHLAS_DIM_M_LESS_R, BATCHLAS_DIM_N},
                     {&p.lower_against, BATCHLAS_DIM_M_LESS_R, BATCHLAS_DIM_R}},
        .condition = BATCHLAS_ORTHONORMAL_FIT};
    if (!call.status && p.against.cols) {
        /* Size classes skip each item's own number of rows. */
        const int64_t top = batchlas_needs_size_classes(queue, &classes) ? 0 : q->cols;
        p.lower_a = batchlas_block_at(a, top, 0, a.rows - top, a.cols);
        p.lower_against = batchlas_block_at(*q, top, 0, a.rows - top, q->cols);
    }
    return batchlas_end_in_chunks(&call, (batchlas_composite){run_chunk, &p, classes});
}
