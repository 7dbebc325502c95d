/* orgqr and ormqr through every route. Their factors come from LAPACK, with NaN where R was. */
#include "support/qr_problem.h"
#include "support/routes.h"

#if TEST_WITH_CUDA
#include "support/graph.h"
#endif

/* But for a few large items, AUTO takes our own route. Both vendor settings mean the same. */
#define Q_TEST(places, name)                                                                                   \
    static void routed_##name(batchlas_queue *queue, batchlas_route route);                                    \
    ONE_ROUTE(places, name, name##_own, BATCHLAS_ROUTE_OWN)                                                    \
    ONE_ROUTE((places) & ~ON_HOST, name, name##_vendor, BATCHLAS_ROUTE_VENDOR)                                 \
    static void routed_##name(batchlas_queue *queue, batchlas_route route)

enum { EVERYWHERE = ON_HOST | ON_GPU | ON_STANDIN };

/* One thread, part of a warp, several warps, several panels, and blocks. */
static const qr_shape shapes[] = {{1, 1},   {2, 2},   {4, 3},    {8, 8},    {13, 5},    {23, 23}, {32, 32},
                                  {128, 8}, {65, 64}, {520, 19}, {300, 70}, {140, 140}, {4100, 3}};

static batchlas_vector_view first_taus(const qr_problem *p, int64_t k) {
    batchlas_vector_view tau = operand_vector(p->tau);
    tau.size = k;
    return tau;
}

static int64_t batch_for(qr_shape s) {
    return s.m <= 8 ? by_place(5, 300, 150) : s.m <= 32 ? 7 : by_place(1, 2, 1);
}

static void form_and_check(batchlas_queue *queue, const qr_problem *p, int64_t k, int64_t bad) {
    assert_ok(batchlas_orgqr(queue, p->a->view, first_taus(p, k),
                             &(batchlas_orgqr_options){operand_vector(p->info)}));
    qr_check_info(p, bad, BATCHLAS_INFO_NOT_FINITE);
    assert_canaries(p->a);
    assert_untouched(p->tau);
    for (int64_t item = 0; item < p->batch; item++)
        if (item != bad && qr_is_sampled(p, item))
            assert_qr_ratio(ormqr_ratio(sent_item(p->a, item), item_block(p->tau->sent, item, 1, k), false,
                                        BATCHLAS_NO_TRANS, (batchlas_view){0}, fetched_item(p->a, item)),
                            item);
}

Q_TEST(EVERYWHERE, orgqr_forms_lapacks_q) {
    for (int i = 0; i < COUNT(shapes); i++) {
        FOR_EACH_TYPE(type) {
            for (int partly = 0; partly < 2; partly++) {
                if (!qr_is_affordable(type, shapes[i], route + i + partly))
                    continue;
                qr_problem p = {type, shapes[i].m, shapes[i].n, batch_for(shapes[i]), .any_layout = partly};
                const int64_t k = partly ? random_int(0, p.n - 1) : p.n;
                qr_prepare(queue, &p);
                qr_take_lapacks_factors(&p, k);
                form_and_check(queue, &p, k, -1);
                test_release();
            }
        }
    }
    if (test_place() != ON_HOST)
        assert_string_equal(batchlas_queue_last_route(queue), is_vendor(route) ? "cublas" : "own");
}

static operand *new_c(batchlas_queue *queue, const qr_problem *p, batchlas_side side, int64_t vectors) {
    const bool right = side == BATCHLAS_RIGHT;
    return operand_random(queue, p->type, right ? vectors : p->m, right ? p->m : vectors, p->batch,
                          qr_layout(p));
}

static void apply_and_check(batchlas_queue *queue, const qr_problem *p, int64_t k, operand *c,
                            batchlas_ormqr_options options, int64_t bad) {
    options.info = operand_vector(p->info);
    assert_ok(batchlas_ormqr(queue, p->a->view, first_taus(p, k), c->view, &options));
    qr_check_info(p, bad, BATCHLAS_INFO_NOT_FINITE);
    assert_canaries(c);
    assert_untouched(p->a);
    assert_untouched(p->tau);
    for (int64_t item = 0; item < p->batch; item++)
        if (item != bad && qr_is_sampled(p, item))
            assert_qr_ratio(ormqr_ratio(sent_item(p->a, item), item_block(p->tau->sent, item, 1, k),
                                        options.side == BATCHLAS_RIGHT, options.trans, sent_item(c, item),
                                        fetched_item(c, item)),
                            item);
}

static batchlas_ormqr_options choice(int turn) {
    return (batchlas_ormqr_options){.side = BATCHLAS_LEFT + turn % 2, .trans = BATCHLAS_NO_TRANS + turn % 3};
}

Q_TEST(EVERYWHERE, ormqr_applies_lapacks_q) {
    static const int64_t widths[] = {1, 3, 9, 2, 37, 1, 140};
    for (int i = 0; i < COUNT(shapes); i++) {
        FOR_EACH_TYPE(type) {
            for (int turn = 0; turn < 6; turn++) {
                const int64_t vectors = widths[(i + turn + type) % (shapes[i].m < 500 ? COUNT(widths) : 3)];
                if (!qr_is_affordable(type, (qr_shape){shapes[i].m, shapes[i].n + vectors / 4},
                                      route + i + turn))
                    continue;
                qr_problem p = {type, shapes[i].m, shapes[i].n, batch_for(shapes[i]) / (vectors / 8 + 1) + 1,
                                .any_layout = i % 2};
                const int64_t k = random_int(0, 3) ? p.n : random_int(0, p.n);
                qr_prepare(queue, &p);
                qr_take_lapacks_factors(&p, k);
                test_case("%s, %d x %d, k %d, %d vectors, choice %d", type_name(type), (int)p.m, (int)p.n,
                          (int)k, (int)vectors, turn);
                apply_and_check(queue, &p, k, new_c(queue, &p, choice(turn).side, vectors), choice(turn), -1);
                test_release();
            }
        }
    }
}

DEVICE_TEST(orgqr_and_ormqr_of_a_few_large_items) {
    for (int turn = 0; turn < by_place(0, 12, 2); turn++) {
        const int64_t batch = turn == 3 ? 2 : 1, k = 256 * batch + 3;
        qr_problem p = {type_for(turn / 3), k + 9, k + 4, batch, .any_layout = true};
        qr_prepare(queue, &p);
        qr_take_lapacks_factors(&p, k);
        apply_and_check(queue, &p, k, new_c(queue, &p, choice(turn).side, 260), choice(turn), -1);
        form_and_check(queue, &p, k, -1);
        assert_string_equal(batchlas_queue_last_route(queue), "cusolver");
        test_release();
    }
}

#if TEST_WITH_CUDA
DEVICE_TEST(orgqr_and_ormqr_of_one_large_item_can_be_captured) {
    qr_problem p = {BATCHLAS_F64, 260, 256, .batch = 1};
    qr_prepare(queue, &p);
    qr_take_lapacks_factors(&p, p.n);
    operand *c = new_c(queue, &p, BATCHLAS_LEFT, 200);
    const void *q = NULL, *product = NULL;
    for (int captures = 0; captures < 2; captures++) {
        operand_send(p.a);
        operand_send(c);
        if (captures)
            begin_capture(queue);
        const batchlas_status applied = batchlas_ormqr(queue, p.a->view, first_taus(&p, p.n), c->view, NULL),
                              formed = batchlas_orgqr(queue, p.a->view, first_taus(&p, p.n), NULL);
        if (captures)
            replay(queue, end_capture(queue));
        assert_ok(applied ? applied : formed);
        assert_canaries(p.a);
        assert_canaries(c);
        q = captures ? q : operand_snapshot(p.a);
        product = captures ? product : operand_snapshot(c);
    }
    assert_true(operand_matches(p.a, q) && operand_matches(c, product));
}
#endif

Q_TEST(EVERYWHERE, ormqr_takes_wide_and_broadcast_factors) {
    FOR_EACH_TYPE(type) {
        qr_problem p = {type, 12, 20, .batch = 1};
        qr_prepare(queue, &p);
        qr_take_lapacks_factors(&p, p.m);
        operand *c = operand_random(queue, type, p.m, 5, 9, PADDED);
        const batchlas_batch_tag batch = batchlas_batch(9);
        assert_ok(batchlas_ormqr(
            queue, batchlas_view_broadcast(p.a->view, batch),
            batchlas_view_row(batchlas_view_broadcast(p.tau->view, batch), 0, batchlas_all()), c->view, NULL));
        assert_canaries(c);
        for (int64_t item = 0; item < 9; item++)
            assert_qr_ratio(ormqr_ratio(p.a->sent, p.tau->sent, false, BATCHLAS_NO_TRANS, sent_item(c, item),
                                        fetched_item(c, item)),
                            item);
    }
}

/* Unscaled, tau v^H c would overflow in the first vector, and lose its digits in the second. */
Q_TEST(EVERYWHERE, ormqr_scales_vectors_at_the_ends_of_the_range) {
    FOR_EACH_TYPE(type) {
        for (int turn = 0; turn < 4; turn++) {
            qr_problem p = {type, turn < 2 ? 2 : 30, turn < 2 ? 1 : 30, .batch = 3};
            qr_prepare(queue, &p);
            qr_take_lapacks_factors(&p, p.n);
            operand *c = new_c(queue, &p, choice(turn).side, 3);
            const double large = 0.99 * (type_is_single(type) ? FLT_MAX : DBL_MAX),
                         small = type_is_single(type) ? 0x1p-130 : 0x1p-1026;
            for (int64_t item = 0; item < p.batch; item++) {
                for (int64_t i = 0; i < p.m; i++) {
                    operand_set(c, turn % 2 ? 0 : i, turn % 2 ? i : 0, item, i ? 1 : large);
                    operand_set(c, turn % 2 ? 1 : i, turn % 2 ? i : 1, item, random_entry(type) * small);
                }
            }
            operand_send(c);
            apply_and_check(queue, &p, p.n, c, choice(turn), -1);
        }
    }
}

Q_TEST(EVERYWHERE, ormqr_and_orgqr_flag_an_item_that_is_not_finite) {
    static const qr_shape sizes[] = {{3, 2}, {20, 17}, {290, 9}, {4100, 2}};
    for (int turn = 0; turn < 3 * COUNT(sizes); turn++) {
        const qr_shape size = sizes[turn / 3];
        qr_problem p = {type_for(turn), size.m, size.n, 3, .any_layout = true};
        qr_prepare(queue, &p);
        qr_take_lapacks_factors(&p, p.n);
        operand *c = new_c(queue, &p, choice(turn).side, 2), *const operands[] = {p.a, p.tau, c},
                *spoilt = operands[turn % 3];
        operand_set(spoilt, spoilt->view.rows - 1, spoilt->view.cols - 1, 1, turn % 2 ? NAN : INFINITY);
        operand_send(spoilt);
        apply_and_check(queue, &p, p.n, c, choice(turn), 1);
        form_and_check(queue, &p, p.n, spoilt == c ? -1 : 1);
        test_release();
    }
}

Q_TEST(ON_HOST | ON_GPU, ormqr_of_524281_vectors) {
    for (int turn = 0; turn < 2; turn++) {
        qr_problem p = {BATCHLAS_F32, 2, 2, .batch = 1};
        qr_prepare(queue, &p);
        qr_take_lapacks_factors(&p, 2);
        apply_and_check(queue, &p, 2, new_c(queue, &p, choice(turn).side, 524281), choice(turn), -1);
    }
}
