/* What the QR routines refuse, and what they promise whatever the numbers. */
#include "support/qr_problem.h"
#include "support/routes.h"
#include "support/trial.h"

TEST(qr_refuses_bad_arguments) {
    qr_problem p = {BATCHLAS_C64, 5, 3, .batch = 2};
    qr_prepare(queue, &p);
    operand *other = operand_random(queue, p.type, 5, 4, 2, PACKED);
    const batchlas_view a = p.a->view, c = other->view;
    const batchlas_vector_view tau = operand_vector(p.tau);
    const batchlas_slice one = batchlas_range(0, 1), two = batchlas_range(0, 2);
    const batchlas_view broadcast = batchlas_view_broadcast(batchlas_view_item(c, 0), batchlas_batch(2));
    const batchlas_vector_view short_info = batchlas_vector_view_items(operand_vector(p.info), one);

    assert_invalid(batchlas_geqrf(NULL, a, tau, NULL), "the queue is NULL");
    assert_invalid(batchlas_geqrf(queue, c, tau, NULL),
                   "batchlas_geqrf: tau has 3 entries, but a has 4 columns");
    assert_invalid(batchlas_geqrf(queue, batchlas_view_rows(a, two), tau, NULL), "but a has 2 rows");
    assert_invalid(batchlas_geqrf(queue, a, batchlas_vector_view_items(tau, one), NULL), "tau has 1 items");
    assert_invalid(
        batchlas_geqrf(queue, a, operand_vector(operand_new(queue, BATCHLAS_F32, 1, 3, 2, PACKED)), NULL),
        "tau is F32, but a is C64");
    assert_invalid(batchlas_geqrf(queue, a, batchlas_view_row(a, 0, batchlas_all()), NULL),
                   "tau and a are the same memory");
    assert_invalid(batchlas_geqrf(queue, broadcast, tau, NULL), "a is read-only");
    assert_invalid(batchlas_geqrf(queue, a, batchlas_view_row(broadcast, 0, batchlas_range(0, 3)), NULL),
                   "tau is read-only");
    assert_invalid(batchlas_geqrf(queue, a, tau, &(batchlas_geqrf_options){short_info}), "info has 1 items");
    assert_status(batchlas_geqrf(queue, batchlas_view_item(a, 2), tau, NULL), BATCHLAS_OUT_OF_RANGE,
                  "a carries an error");

    assert_invalid(batchlas_orgqr(queue, batchlas_view_rows(a, two), tau, NULL),
                   "batchlas_orgqr: a is 2 x 3, with more columns");
    assert_invalid(batchlas_orgqr(queue, batchlas_view_block(a, batchlas_all(), two), tau, NULL),
                   "tau has 3 entries, but a is only 5 x 2");
    assert_invalid(batchlas_orgqr(queue, broadcast, tau, NULL), "a is read-only");

    assert_invalid(batchlas_ormqr(queue, a, tau, batchlas_view_rows(c, two), NULL),
                   "batchlas_ormqr: c has 2 rows, but a has 5 rows");
    assert_invalid(batchlas_ormqr(queue, a, tau, c, &(batchlas_ormqr_options){.side = BATCHLAS_RIGHT}),
                   "c has 4 columns, but a has 5 rows");
    assert_invalid(batchlas_ormqr(queue, batchlas_view_block(a, batchlas_all(), two), tau, c, NULL),
                   "tau has 3 entries");
    assert_invalid(batchlas_ormqr(queue, a, tau, a, NULL), "c and a are the same memory");
    assert_invalid(batchlas_ormqr(queue, a, tau, broadcast, NULL), "c is read-only");
    assert_invalid(
        batchlas_ormqr(queue, a, tau, c, &(batchlas_ormqr_options){.side = (batchlas_side)BATCHLAS_TRANS}),
        "side is 202");
    assert_invalid(batchlas_ormqr(queue, a, tau, c, &(batchlas_ormqr_options){.trans = (batchlas_trans)'T'}),
                   "trans is 84");

    assert_invalid(batchlas_gels(queue, a, batchlas_view_rows(c, two), NULL),
                   "batchlas_gels: b has 2 rows, but a has 5 rows");
    assert_invalid(batchlas_gels(queue, batchlas_view_rows(a, two), batchlas_view_rows(c, two), NULL),
                   "b has 2 rows, but a has 3 columns");
    assert_invalid(batchlas_gels(queue, a, a, NULL), "b and a are the same memory");
    assert_invalid(batchlas_gels(queue, a, broadcast, NULL), "b is read-only");
    assert_invalid(batchlas_gels(queue, a, batchlas_view_items(c, one), NULL), "b has 1 items");

    assert_untouched(p.a);
    assert_untouched(p.tau);
    assert_untouched(p.info);
    assert_untouched(other);
    assert_ok(qr_factor(queue, &p));
    qr_check_factors(&p, -1);
}

ROUTE_TEST(qr_of_empty_items_succeeds) {
    static const int64_t sizes[][3] = {{0, 0, 2}, {3, 0, 2}, {0, 3, 2}, {3, 3, 0}};
    for (int i = 0; i < COUNT(sizes); i++) {
        qr_problem p = {BATCHLAS_F64, sizes[i][0], sizes[i][1], .batch = sizes[i][2]};
        qr_prepare(queue, &p);
        assert_ok(qr_factor(queue, &p));
        qr_check_info(&p, -1, 0);
        if (p.m >= p.n)
            assert_ok(batchlas_orgqr(queue, p.a->view, operand_vector(p.tau), NULL));
        operand *c = operand_random(queue, p.type, p.m, 2, p.batch, PADDED),
                *b = operand_random(queue, p.type, i ? 3 : 0, 2, p.batch, PADDED);
        assert_ok(batchlas_ormqr(queue, p.a->view, operand_vector(p.tau), c->view, NULL));
        assert_untouched(c);
        operand_send(p.info);
        assert_ok(batchlas_gels(queue, p.a->view, b->view, &(batchlas_gels_options){operand_vector(p.info)}));
        qr_check_info(&p, -1, 0);
        operand_fetch(b);
        FOR_EACH_ENTRY(b->view, row, col, item)
            expect(b, row, col, item, p.m ? operand_sent(b, row, col, item) : 0);
        assert_untouched(b);
        assert_untouched(p.a);
    }
}

/* All four routines on one batch of tall items. */
typedef struct chain {
    qr_problem p;
    operand *c, *system, *b;
} chain;

static chain new_chain(batchlas_queue *queue, qr_problem p) {
    qr_prepare(queue, &p);
    const chain x = {p, operand_random(queue, p.type, p.m, 2, p.batch, PACKED),
                     operand_random(queue, p.type, p.m, p.n, p.batch, PACKED),
                     operand_random(queue, p.type, p.m, 1, p.batch, PACKED)};
    for (int64_t item = 0; item < p.batch; item++)
        for (int64_t j = 0; j < p.n; j++)
            operand_set(x.system, j, j, item, 4);
    operand_send(x.system);
    return x;
}

static void run_chain(batchlas_queue *queue, const chain *x) {
    const batchlas_vector_view tau = operand_vector(x->p.tau);
    assert_ok(qr_factor(queue, &x->p));
    assert_ok(batchlas_ormqr(queue, x->p.a->view, tau, x->c->view,
                             &(batchlas_ormqr_options){.trans = BATCHLAS_CONJ_TRANS}));
    assert_ok(batchlas_orgqr(queue, x->p.a->view, tau, NULL));
    assert_ok(batchlas_gels(queue, x->system->view, x->b->view, NULL));
}

/* The columns of Q are orthonormal and span those of a, and Q^H c begins with their products with c. */
static void check_chain(const chain *x) {
    const qr_problem *p = &x->p, solved = {p->type, p->m, p->n, .a = x->system};
    qr_check_info(p, -1, 0);
    operand *const outputs[] = {p->a, p->tau, x->c, x->system, x->b};
    for (int i = 0; i < COUNT(outputs); i++)
        assert_canaries(outputs[i]);
    for (int64_t item = 0; item < p->batch; item++) {
        if (!qr_is_sampled(p, item))
            continue;
        precise *q = precise_copy(fetched_item(p->a, item)), *a = precise_copy(sent_item(p->a, item)),
                *c = precise_copy(sent_item(x->c, item));
        double ratio = 0;
        for (int64_t j = 0; j < p->n; j++) {
            const precise *column = q + j * p->m;
            for (int64_t i = 0; i <= j; i++) {
                ratio = qr_worse(ratio, cabsl(precise_dot(p->m, column, q + i * p->m) - (i == j)), 1, p->m,
                                 p->type);
                ratio = qr_worse(ratio, i < j ? cabsl(precise_dot(p->m, column, a + i * p->m)) : 0,
                                 precise_norm(p->m, a + i * p->m), p->m, p->type);
            }
            ratio = qr_worse(ratio, cabsl(precise_dot(p->m, column, c) - operand_get(x->c, j, 0, item)),
                             precise_norm(p->m, c), p->m, p->type);
        }
        free(q), free(a), free(c);
        assert_qr_ratio(ratio, item);
        qr_check_solution(&solved, x->b, item);
    }
}

ROUTE_TEST(qr_of_many_tiny_items) {
    static const int64_t batches[] = {65536, 524281};
    for (int i = 0; i < by_place(1, 2, 1); i++) {
        const chain x = new_chain(queue, (qr_problem){i ? BATCHLAS_F32 : BATCHLAS_C64, 2, 2,
                                                      .batch = by_place(batches[i], batches[i], 700)});
        run_chain(queue, &x);
        assert_ok(batchlas_queue_wait(queue));
        check_chain(&x);
        test_release();
    }
}

/* The supplied workspace is full of NaN, and is just as large as sizing said, under a cap that cuts the batch.
 */
ROUTE_TEST_ON(ON_GPU | ON_STANDIN, qr_repeats_its_bits_in_a_small_workspace) {
    static const qr_shape sizes[] = {{9, 7}, {4100, 9}};
    for (int i = 0; i < COUNT(sizes); i++) {
        const chain x = new_chain(
            queue, (qr_problem){i ? BATCHLAS_F32 : BATCHLAS_C128, sizes[i].m, sizes[i].n, .batch = i ? 3 : 50});
        size_t bytes = 0;
        assert_ok(batchlas_queue_set_workspace_cap(queue, 5000));
        assert_ok(batchlas_queue_begin_sizing(queue));
        run_chain(queue, &x);
        assert_ok(batchlas_queue_end_sizing(queue, &bytes));
        assert_untouched(x.p.a);
        assert_true(bytes > 0 && (i || bytes <= 7000));
        operand *room = operand_new(queue, BATCHLAS_F32, (int64_t)bytes / 4, 1, 1, PACKED);
        assert_ok(batchlas_queue_set_workspace(queue, room->view.data, bytes));
        run_chain(queue, &x);
        check_chain(&x);
        operand *const outputs[] = {x.p.a, x.p.tau, x.c, x.system, x.b};
        const void *first[COUNT(outputs)];
        for (int k = 0; k < COUNT(outputs); k++) {
            first[k] = operand_snapshot(outputs[k]);
            operand_send(outputs[k]);
        }
        run_chain(queue, &x);
        for (int k = 0; k < COUNT(outputs); k++)
            assert_true(operand_matches(outputs[k], first[k]));
        assert_canaries(room);
        /* The last item is in the last part of the batch. */
        operand_set(x.system, 0, 0, x.p.batch - 1, NAN);
        operand_send(x.system);
        assert_ok(batchlas_gels(queue, x.system->view, x.b->view, NULL));
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, i ? "item 2" : "item 49");
        assert_ok(batchlas_queue_set_workspace(queue, NULL, 0));
    }
}
