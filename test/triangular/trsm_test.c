/* trsm against its residuals: options, sizes, layouts and bad items. */
#include "support/triangular_problem.h"

ROUTE_TEST(trsm_takes_every_combination_of_options) {
    static const int shapes[][2] = {{3, 1}, {7, 3}, {18, 19}, {35, 1}, {67, 6}};
    for (int s = 0; s < COUNT(shapes); s++) {
        FOR_EACH_TYPE(type) {
            const bool affordable = (route == BATCHLAS_ROUTE_AUTO && shapes[s][0] < 20) || type == BATCHLAS_C64;
            for (int options = 0; affordable && options < 24; options++) {
                triangular_problem p = triangular_draw(TRSM, type, shapes[s][0], shapes[s][1], 2);
                p.right = options & 1;
                p.upper = options & 2;
                p.unit = options & 4;
                p.trans = (batchlas_trans)(BATCHLAS_NO_TRANS + options / 8);
                triangular_run(queue, p);
            }
        }
    }
}

ROUTE_TEST(trsm_solves_every_order_to_70) {
    for (int64_t n = 1; n <= 70; n += route == BATCHLAS_ROUTE_AUTO ? 1 : 5) {
        for (int64_t k = 0; k < by_place(1, 2, 1); k++) {
            const int64_t batch = n <= 16 ? 19 : 2;
            triangular_run(queue, triangular_draw(TRSM, type_for(n + k), n, random_int(1, 4), batch));
            triangular_run(queue, triangular_draw(TRSM, type_for(n + k), n, random_int(5, 35), batch));
        }
    }
}

ROUTE_TEST(trsm_solves_large_triangles) {
    static const int shapes[][2] = {{128, 1}, {129, 2}, {128, 17}, {200, 5}, {301, 1}, {290, 33}};
    for (int s = 0; s < by_place(COUNT(shapes), COUNT(shapes), 4); s++)
        for (int64_t k = 0; k < by_place(1, 2, 1); k++)
            triangular_run(queue, triangular_draw(TRSM, type_for(s + k), shapes[s][0], shapes[s][1], 2));
}

ROUTE_TEST(trsm_takes_one_triangle_for_all_items) {
    for (int64_t n = 5; n < 100; n *= 4) {
        triangular_problem p = triangular_draw(TRSM, type_for(n / 4), n, 7, 5);
        p.shared_a = true;
        triangular_run(queue, p);
    }
}

ROUTE_TEST(trsm_reads_nothing_when_alpha_is_0) {
    for (int round = 0; round < 12; round++) {
        triangular_problem p = triangular_draw(TRSM, type_for(round), 1 + 7 * round, 1 + round % 3 * 9, 4);
        p.alpha = 0;
        p.mixed = round % 2;
        triangular_run(queue, p);
    }
}

ROUTE_TEST(trsm_divides_by_diagonals_at_the_ends_of_the_range) {
    FOR_EACH_TYPE(type) {
        const double ends[] = {type_is_single(type) ? 0x1p125 : 0x1p1021,
                               type_is_single(type) ? 0x1p-135 : 0x1p-1040};
        /* cuBLAS has no such promise. */
        for (int round = 0; round < 4 && !is_vendor(route); round++) {
            const double end = ends[round % 2];
            triangular_problem p = {TRSM, type, 2, round < 2 ? 1 : 5, 1, .alpha = 1};
            triangular_prepare(queue, &p);
            triangular_set(&p, 0, 0, 0, end);
            triangular_set(&p, 1, 0, 0, end);
            triangular_set(&p, 1, 1, 0, -2 * end);
            for (int c = 0; c < p.count; c++) {
                operand_set(p.b, 0, c, 0, 2 * end);
                operand_set(p.b, 1, c, 0, end);
            }
            triangular_solve(queue, &p);
        }
    }
}

ROUTE_TEST(trsm_flags_bad_items_and_spares_their_neighbours) {
    static const int shapes[][2] = {{2, 1}, {3, 9}, {13, 4}, {16, 16}, {40, 1}, {40, 20}, {70, 5}, {130, 1}};
    for (int round = 0; round < by_place(6, 6, 1) * COUNT(shapes); round++) {
        const int *shape = shapes[round % COUNT(shapes)], n = shape[0];
        triangular_problem p = triangular_draw(TRSM, type_for(random_int(0, 3)), n, shape[1], 7);
        p.unit = false;
        triangular_prepare(queue, &p);
        const int64_t i = random_int(1, n - 1), j = random_int(0, i - 1), c = random_int(0, p.count - 1);
        triangular_set(&p, i, i, 1, 0);
        triangular_set(&p, j, j, 1, 0);
        p.wanted[1] = (int32_t)j + 1;
        triangular_set(&p, i, j, 2, round % 2 ? NAN : INFINITY);
        triangular_set(&p, i, i, 4, INFINITY);
        operand_set(p.b, p.right ? c : j, p.right ? j : c, 5, round % 2 ? -INFINITY : NAN);
        /* A solution of zeros must not hide the triangle's fault. */
        for (int64_t at = 0; at < n * p.count; at++)
            operand_set(p.b, at % p.b->view.rows, at / p.b->view.rows, 2, 0);
        p.wanted[2] = p.wanted[4] = p.wanted[5] = BATCHLAS_INFO_NOT_FINITE;
        triangular_solve(queue, &p);
        assert_ok(batchlas_queue_wait(queue));

        p.without_info = true;
        triangular_solve(queue, &p);
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, "trsm");
        test_release();
    }
}

ROUTE_TEST(trsm_flags_a_solution_that_overflows) {
    triangular_problem p = {TRSM, BATCHLAS_F32, 1, 1, 3, .alpha = 1};
    triangular_prepare(queue, &p);
    triangular_set(&p, 0, 0, 1, 1e-30);
    operand_set(p.b, 0, 0, 1, 1e30);
    p.wanted[1] = BATCHLAS_INFO_NOT_FINITE;
    triangular_solve(queue, &p);
}

ROUTE_TEST(trsm_reaches_the_last_of_524281_right_hand_sides) {
    /* The stand-in would take minutes over our kernels' threads. */
    const int64_t count = test_place() == ON_STANDIN && !is_vendor(route) ? 1001 : 524281;
    for (int right = 0; right < 2; right++)
        triangular_run(queue,
                       (triangular_problem){TRSM, BATCHLAS_F32, 2, count, 1, .right = right, .alpha = 2});
}

/* In these batches a warp takes one right-hand side, or four. Any of them can find that the item has failed. */
DEVICE_TEST(solves_that_spread_a_few_items_over_the_card) {
    static const int shapes[][3] = {{19, 18, 2}, {17, 19, 57}, {130, 35, 3}, {131, 34, 32}};
    for (int round = 0; round < by_place(0, 32, 2); round++) {
        const int *shape = shapes[round % COUNT(shapes)];
        triangular_problem p =
            triangular_draw(round >= 16 ? POTRS : TRSM, type_for(round / 4), shape[0], shape[1], shape[2]);
        p.mixed = p.shared_a = false;
        p.alpha = 2;
        triangular_prepare(queue, &p);
        triangular_solve(queue, &p);
        triangular_set(&p, 16, 7, 1, NAN);
        p.wanted[1] = BATCHLAS_INFO_NOT_FINITE;
        p.without_info = false;
        triangular_solve(queue, &p);
        test_release();
    }
}

/* In the real types, cuBLAS's routine for one matrix takes it. */
DEVICE_TEST(solves_of_one_large_item) {
    for (int round = 0; round < by_place(0, 32, 4); round++) {
        triangular_problem p =
            triangular_draw(round / 2 % 2 ? POTRS : TRSM, type_for(round % 2), 259, round % 3 ? 1 : 12, 1);
        p.mixed = false;
        p.unit = p.routine == TRSM;
        p.alpha = 2;
        triangular_prepare(queue, &p);
        triangular_solve(queue, &p);
        assert_string_equal(batchlas_queue_last_route(queue), "cublas");
        triangular_set(&p, 200, 7, 0, NAN);
        p.wanted[0] = BATCHLAS_INFO_NOT_FINITE;
        p.without_info = false;
        triangular_solve(queue, &p);
        test_release();
    }
}

/* Their reciprocals overflow. */
DEVICE_TEST(trsm_of_one_large_item_divides_by_subnormals) {
    enum { N = 256 };
    for (int round = 0; round < 4; round++) {
        const batchlas_type type = type_for(round % 2);
        const int64_t count = round < 2 ? 1 : 40;
        const double least = (type == BATCHLAS_F32 ? FLT_MIN : DBL_MIN) / 64;
        operand *a = operand_new(queue, type, N, N, 1, PACKED),
                *b = operand_new(queue, type, N, count, 1, PACKED);
        for (int64_t at = 0; at < N * N; at++) {
            operand_set(a, at % N, at / N, 0, at % N == at / N ? least : 0);
            operand_set(b, at % N, at / N % count, 0, 3 * least);
        }
        operand_send(a);
        operand_send(b);
        test_case("%s, %d right-hand sides", type_name(type), (int)count);
        assert_ok(batchlas_trsm(queue, batchlas_real(1), a->view, b->view, NULL));
        assert_ok(batchlas_queue_wait(queue));
        assert_canaries(b);
        assert_true(cabs(operand_get(b, N - 1, count - 1, 0) - 3) < 12 * type_epsilon(type));
    }
}
