/* geqrf's results, through every route. */
#include "support/held.h"
#include "support/qr_problem.h"
#include "support/routes.h"

#include <lapacke.h>

static void factor_and_check(batchlas_queue *queue, qr_problem p) {
    qr_prepare(queue, &p);
    assert_ok(qr_factor(queue, &p));
    qr_check_factors(&p, -1);
    test_release();
}

/* One thread, part of a warp, several warps, several panels, and blocks. */
static const qr_shape shapes[] = {{1, 1},   {3, 3},   {2, 5},   {8, 8},    {7, 3},   {5, 21},  {13, 11},
                                  {19, 19}, {128, 8}, {40, 33}, {300, 20}, {70, 70}, {4100, 3}};

/* [3 1; 4 2] = [-0.6 -0.8; -0.8 0.6] [-5 -2.2; 0 0.4], with v = (1, 0.5) and no second reflection. */
ROUTE_TEST(geqrf_gives_known_factors) {
    static double given[] = {3, 4, 1, 2};
    static const double wanted[] = {-5, 0.5, -2.2, 0.4};
    const batchlas_view matrix = batchlas_view_packed(BATCHLAS_PTR(given), 2, 2, batchlas_batch(1));
    FOR_EACH_TYPE(type) {
        qr_problem p = {.type = type, .m = 2, .n = 2, .batch = 1, .given = &matrix};
        qr_prepare(queue, &p);
        assert_ok(batchlas_geqrf(queue, p.a->view, operand_vector(p.tau), NULL));
        assert_ok(batchlas_queue_wait(queue));
        operand_fetch(p.a);
        operand_fetch(p.tau);
        FOR_EACH_ENTRY(matrix, i, j, item)
            expect_near(p.a, i, j, 0, wanted[2 * j + i], 20 * type_epsilon(type));
        expect_near(p.tau, 0, 0, 0, 1.6, 4 * type_epsilon(type));
        expect(p.tau, 0, 1, 0, 0);
    }
    if (route != BATCHLAS_ROUTE_AUTO)
        assert_string_equal(batchlas_queue_last_route(queue), is_vendor(route) ? "cublas_pointers" : "own");
}

ROUTE_TEST(geqrf_at_every_size) {
    for (int64_t n = 1; n <= 70; n++)
        FOR_EACH_TYPE(type)
            if (qr_is_affordable(type, (qr_shape){n, n}, route + n))
                factor_and_check(queue, (qr_problem){type, n, n, n <= 16 ? 3 : 1, .any_layout = n % 3 == 0});
}

/* Each side of the heights at which a column takes more threads, or leaves the chip. */
ROUTE_TEST(geqrf_of_tall_and_wide_items) {
    static const qr_shape sizes[] = {{128, 8},   {129, 9},  {256, 5},  {257, 17}, {512, 32},  {1025, 2},
                                     {2048, 32}, {2049, 7}, {4096, 9}, {4097, 8}, {4130, 41}, {9000, 1},
                                     {1, 700},   {4, 2100}, {9, 530},  {33, 300}};
    for (int i = 0; i < COUNT(sizes); i++)
        FOR_EACH_TYPE(type)
            if (qr_is_affordable(type, sizes[i], route + i))
                factor_and_check(
                    queue, (qr_problem){type, sizes[i].m, sizes[i].n, by_place(1, 3, 1), .any_layout = i % 2});
}

ROUTE_TEST(geqrf_of_large_items) {
    static const qr_shape sizes[] = {{130, 130}, {1100, 70}, {100, 700}, {290, 260}};
    for (int i = 0; i < COUNT(sizes); i++) {
        const batchlas_type type = type_for(i + route);
        factor_and_check(queue, (qr_problem){type, sizes[i].m, sizes[i].n, i < 3 ? by_place(1, 2, 1) : 1,
                                             .any_layout = true});
    }
}

ROUTE_TEST(geqrf_on_random_shapes_and_layouts) {
    static const int64_t largest[] = {4, 8, 16, 40}, batches[] = {700, 300, 100, 20};
    FOR_EACH_TYPE(type)
        for (int round = 0; round < by_place(8, 12, 8); round++) {
            const int64_t size = largest[round % 4],
                          batch = random_int(1, batches[round % 4] * by_place(1, 3, 1));
            factor_and_check(
                queue, (qr_problem){type, random_int(1, size), random_int(1, size), batch, .any_layout = true});
        }
}

/* Hard and easy items lie side by side, and so share a warp. */
ROUTE_TEST(geqrf_of_every_kind) {
    for (int i = 0; i < COUNT(shapes); i++)
        FOR_EACH_TYPE(type)
            if (qr_is_affordable(type, shapes[i], route + i))
                factor_and_check(
                    queue, (qr_problem){type, shapes[i].m, shapes[i].n, QR_KIND_COUNT, .kinds = QR_KIND_COUNT});
}

/* The second column is (1, 3e, 0, ..., 4e), and the squares of what the first reflector leaves of it underflow.
 * The later ones are random. */
ROUTE_TEST(geqrf_keeps_a_faint_remainder) {
    static const qr_shape sizes[] = {{3, 2}, {11, 11}, {16, 16}, {22, 22}, {31, 31}};
    for (int i = 0; i < 4 * COUNT(sizes); i++) {
        const batchlas_type type = type_for(i);
        const int64_t m = sizes[i / 4].m, n = sizes[i / 4].n;
        const double e = type_is_single(type) ? 0x1p-100 : 0x1p-900;
        double *given = test_memory((size_t)(m * n), sizeof *given);
        given[0] = given[m] = 1, given[m + 1] = 3 * e, given[2 * m - 1] = 4 * e;
        for (int64_t k = 2 * m; k < m * n; k++)
            given[k] = random_real();
        const batchlas_view matrix = batchlas_view_packed(BATCHLAS_PTR(given), m, n, batchlas_batch(1));
        qr_problem p = {.type = type, .m = m, .n = n, .batch = 1, .given = &matrix};
        qr_prepare(queue, &p);
        assert_ok(qr_factor(queue, &p));
        qr_check_factors(&p, -1);
        if (!is_vendor(route))
            expect_near(p.a, 1, 1, 0, -5 * e, 20 * e * type_epsilon(type));
        test_release();
    }
}

ROUTE_TEST(geqrf_flags_an_item_that_is_not_finite) {
    for (int i = 0; i < COUNT(shapes); i++) {
        FOR_EACH_TYPE(type) {
            if (!qr_is_affordable(type, shapes[i], route + i + 1))
                continue;
            qr_problem p = {type, shapes[i].m, shapes[i].n, 3, .any_layout = true};
            qr_prepare(queue, &p);
            const double bad = i % 2 ? NAN : -INFINITY;
            operand_set(p.a, random_int(0, p.m - 1), i % 3 ? p.n - 1 : 0, 1,
                        type_is_complex(type) ? CMPLX(1, bad) : bad);
            operand_send(p.a);
            assert_ok(qr_factor(queue, &p));
            qr_check_factors(&p, 1);
            operand_send(p.a);
            assert_ok(batchlas_geqrf(queue, p.a->view, operand_vector(p.tau), NULL));
            assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE,
                          "1 item failed; the first, item 1 of batchlas_geqrf");
            test_release();
        }
    }
}

/* The same signs and normalisation, and LAPACK's ormqr takes our factors back to a. */
ROUTE_TEST(geqrf_factors_serve_lapack) {
    for (int i = 0; i < COUNT(shapes); i++) {
        FOR_EACH_TYPE(type) {
            if (!qr_is_affordable(type, shapes[i], route + i + 2))
                continue;
            qr_problem p = {type, shapes[i].m, shapes[i].n, .batch = 1};
            qr_prepare(queue, &p);
            assert_ok(qr_factor(queue, &p));
            qr_check_factors(&p, -1);
            const int m = (int)p.m, n = (int)p.n, k = (int)p.tau->view.cols;
            const batchlas_view theirs = qr_copy(p.a->sent, type, false),
                                tau = qr_copy(p.tau->fetched, type, false),
                                product = qr_copy(p.a->fetched, type, false);
            FOR_EACH_ENTRY(product, row, col, item)
                entry_set(&product, row, col, 0, row <= col ? entry_get(&product, row, col, 0) : 0);
            assert_lapack(type, ormqr, unmqr, 'L', 'N', m, n, k, p.a->fetched.data, m, tau.data, product.data,
                          m);
            FOR_EACH_ENTRY(product, row, col, item)
                check_entry(__FILE__, __LINE__, &product, row, col, 0, operand_sent(p.a, row, col, 0),
                            QR_RATIO_LIMIT * m * type_epsilon(type));
            /* Entries agree to the condition of a, so this looks for other conventions, not for rounding. */
            const double near = sqrt(type_epsilon(type) * m);
            assert_lapack(type, geqrf, geqrf, m, n, theirs.data, m, tau.data);
            FOR_EACH_ENTRY(theirs, row, col, item)
                expect_near(p.a, row, col, 0, entry_get(&theirs, row, col, 0), near);
            FOR_EACH_ENTRY(tau, row, col, item)
                expect_near(p.tau, 0, col, 0, entry_get(&tau, 0, col, 0), near);
            test_release();
        }
    }
}

DEVICE_TEST(geqrf_of_a_few_large_items_goes_to_cusolver) {
    for (int kind = 0; kind < by_place(0, QR_KIND_COUNT, 3); kind++) {
        const batchlas_type type = type_for(kind);
        qr_problem p = {type, 5000, 16, 2, .first_kind = kind, .kinds = QR_KIND_COUNT, .any_layout = true};
        qr_prepare(queue, &p);
        if (!kind)
            operand_set(p.a, 777, 5, 0, NAN);
        operand_send(p.a);
        assert_ok(qr_factor(queue, &p));
        assert_string_equal(batchlas_queue_last_route(queue), "cusolver");
        qr_check_factors(&p, kind ? -1 : 0);
        test_release();
    }
}

/* Item 8,192 starts 2^31 entries in. */
GPU_TEST(geqrf_of_8209_floats_of_512_by_512) {
    enum { N = 512, ITEMS = 8209 };
    const batchlas_view whole =
        held_matrix(batchlas_matrix_create(queue, BATCHLAS_F32, N, N, batchlas_batch(ITEMS + 1), ON_DEVICE))
            ->view;
    operand *tau = operand_new(queue, BATCHLAS_F32, 1, N, ITEMS, PACKED);
    /* All the columns, by blocks, and a few of them, on chip. */
    for (int64_t n = N; n >= 16; n /= 32) {
        assert_ok(batchlas_fill_random(queue, whole, 1, NULL));
        const batchlas_view a = batchlas_view_block(batchlas_view_items(whole, batchlas_range(0, ITEMS)),
                                                    batchlas_all(), batchlas_range(0, n));
        const batchlas_view last = batchlas_view_item(a, ITEMS - 1), given = downloaded(queue, last),
                            spare = downloaded(queue, batchlas_view_item(whole, ITEMS));
        assert_ok(batchlas_geqrf(queue, a,
                                 batchlas_vector_view_slice(operand_vector(tau), batchlas_range(0, n)), NULL));
        assert_ok(batchlas_queue_wait(queue));
        assert_canaries(tau);
        assert_qr_ratio(geqrf_ratio(given, downloaded(queue, last), item_block(tau->fetched, ITEMS - 1, 1, n)),
                        ITEMS - 1);
        assert_memory_equal(downloaded(queue, batchlas_view_item(whole, ITEMS)).data, spare.data,
                            sizeof(float) * N * N);
    }
}
