/* syev's results, through every route. */
#include "support/eigenproblem.h"
#include "support/ratios.h"
#include "support/routes.h"

/* One order for each of our kernels for small items, and one beyond them. */
static const int64_t orders[] = {1, 2, 3, 4, 7, 16, 19, 32, 41, 64, 67, 78, 93, 99};

/* The stand-in takes its time over our larger kernels, so there each such order gets one type in four. */
static bool affordable(batchlas_type type, int64_t n, int64_t turn) {
    return test_place() == ON_GPU || n <= 8 || (type + turn) % 4 == 0;
}

/* The second difference matrix has the eigenvalues 2 - 2 cos(k pi / (n + 1)). */
ROUTE_TEST(syev_gives_known_eigenvalues) {
    enum { N = 6 };
    double complex matrix[N * N] = {0};
    double wanted[N];
    for (int i = 0; i < N; i++) {
        matrix[i * N + i] = 2;
        if (i)
            matrix[(i - 1) * N + i] = -1;
        wanted[i] = 2 - 2 * cos((i + 1) * M_PI / (N + 1));
    }
    FOR_EACH_TYPE(type) {
        test_case("%s", type_name(type));
        eigenproblem e = {.type = type, .n = N, .batch = 1, .given = matrix};
        eigenproblem_prepare(queue, &e);
        assert_ok(batchlas_syev(queue, e.a_view, e.w_view, NULL));
        eigenproblem_check(&e);
        assert_true(eigenvalue_ratio(e.w->fetched, wanted) < SYEV_RATIO_LIMIT);
    }
    if (route != BATCHLAS_ROUTE_AUTO)
        assert_memory_equal(batchlas_queue_last_route(queue), is_vendor(route) ? "cus" : "own", 3);
}

ROUTE_TEST(syev_at_every_size) {
    for (int64_t n = 1; n <= by_place(70, 98, 82); n++) {
        FOR_EACH_TYPE(type) {
            if (!affordable(type, n, n))
                continue;
            eigenproblem e = {
                .type = type, .n = n, .batch = by_place(2, 3, n <= 16 ? 3 : 1), .with_info = true};
            eigenproblem_test(queue, e);
            e.values_only = e.upper = true;
            eigenproblem_test(queue, e);
        }
    }
}

/* Hard and easy items lie side by side, and so share a warp. */
static void test_every_spectrum(batchlas_queue *queue, bool values_only) {
    for (int i = 0; i < COUNT(orders); i++) {
        FOR_EACH_TYPE(type) {
            const int64_t n = orders[i], batch = n <= 8 ? 70 : n <= 32 ? by_place(33, 70, 33) : SPECTRUM_COUNT;
            if (affordable(type, n, i + values_only))
                eigenproblem_test(queue, (eigenproblem){.type = type,
                                                        .n = n,
                                                        .batch = batch,
                                                        .all_kinds = true,
                                                        .values_only = values_only,
                                                        .upper = i % 2,
                                                        .with_info = true});
        }
    }
}

ROUTE_TEST(syev_vectors_of_every_spectrum) { test_every_spectrum(queue, false); }

ROUTE_TEST(syev_values_of_every_spectrum) { test_every_spectrum(queue, true); }

ROUTE_TEST(syev_on_random_options_and_layouts) {
    static const int64_t largest[] = {4, 8, 16, 32, 100}, batches[] = {300, 100, 40, 10, 3};
    FOR_EACH_TYPE(type) {
        for (int round = 0; round < by_place(20, 30, 5); round++) {
            const int64_t n = random_int(1, largest[round % COUNT(largest)]);
            eigenproblem_test(queue,
                              random_eigenproblem(type, n, random_int(1, batches[round % COUNT(largest)])));
        }
    }
}

/* The automatic choice changes with the batch as well as with the order. */
GPU_TEST(syev_on_batches_of_every_magnitude) {
    static const int64_t batches[] = {1, 31, 257, 2049};
    for (int i = 3; i < COUNT(orders); i++) {
        for (int j = 0; j < COUNT(batches); j++) {
            eigenproblem e = random_eigenproblem(type_for(i + j), orders[i], batches[j]);
            e.all_kinds = e.batch < 1000;
            e.kind = SPECTRUM_RANDOM;
            e.sample = e.batch / 40 + 1;
            eigenproblem_test(queue, e);
        }
    }
}

ROUTE_TEST(syev_on_empty_batches_and_items) {
    FOR_EACH_TYPE(type) {
        for (int i = 0; i < 4; i++)
            eigenproblem_test(
                queue,
                (eigenproblem){.type = type, .n = i % 2 ? 0 : 5, .batch = i % 2 ? 3 : 0, .with_info = i / 2});
    }
}

ROUTE_TEST(syev_flags_an_item_that_is_not_finite) {
    const double complex spoilers[] = {NAN, INFINITY, -INFINITY, CMPLX(1, NAN)};
    for (int i = 0; i < COUNT(orders); i++) {
        FOR_EACH_TYPE(type) {
            const int64_t n = orders[i];
            for (int round = 0; affordable(type, n, i) && round < (n <= 16 ? 4 : 1); round++) {
                eigenproblem e = random_eigenproblem(type, n, 3);
                e.with_info = true;
                eigenproblem_prepare(queue, &e);
                const int64_t row = round == 0 ? n - 1 : random_int(0, n - 1);
                eigenproblem_set(&e, row, round == 1 ? row : random_int(0, row), 1, spoilers[round]);
                operand_send(e.a);
                assert_ok(eigenproblem_call(queue, &e));
                assert_ok(batchlas_queue_wait(queue));
                eigenproblem_check(&e);
                test_release();
            }
        }
    }
}

ROUTE_TEST(syev_without_info_reports_bad_items_at_the_wait) {
    for (int64_t n = 3; n < 10; n += 6) {
        eigenproblem e = {.type = BATCHLAS_F32, .n = n, .batch = 70};
        eigenproblem_prepare(queue, &e);
        for (int64_t item = 37; item < 70; item += 16)
            eigenproblem_set(&e, 2, 1, item, NAN);
        operand_send(e.a);
        assert_ok(eigenproblem_call(queue, &e));
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE,
                      "3 items failed; the first, item 37 of batchlas_syev, is not finite");
        assert_ok(batchlas_queue_wait(queue));
        eigenproblem_check(&e);
    }
}

ROUTE_TEST(syev_values_of_a_broadcast_item) {
    for (int64_t n = 3; n < 20; n += 9) {
        eigenproblem e = {.type = BATCHLAS_C64, .n = n, .batch = 1, .values_only = true};
        eigenproblem_solve(queue, &e);
        double wanted[20];
        for (int i = 0; i < n; i++)
            wanted[i] = creal(operand_get(e.w, 0, i, 0));
        operand *w = operand_new(queue, BATCHLAS_F32, 1, n, 35, PADDED);
        assert_ok(batchlas_syev(queue, batchlas_view_broadcast(e.a_view, batchlas_batch(35)), operand_vector(w),
                                &(batchlas_syev_options){.job = BATCHLAS_VALUES_ONLY}));
        assert_untouched(e.a);
        assert_canaries(w);
        for (int item = 0; item < 35; item++)
            assert_true(eigenvalue_ratio(item_block(w->fetched, item, 1, n), wanted) < SYEV_RATIO_LIMIT);
    }
}

ROUTE_TEST(syev_on_mixed_sizes) {
    for (int i = 0; i < COUNT(orders); i++) {
        FOR_EACH_TYPE(type) {
            if (!affordable(type, orders[i], i))
                continue;
            eigenproblem e = random_eigenproblem(type, orders[i], orders[i] <= 16 ? 70 : by_place(9, 40, 5));
            e.orders = random_orders(e.n, e.batch, e.with_info);
            eigenproblem_test(queue, e);
        }
    }
}

TEST(syev_flags_an_item_whose_w_has_another_size) {
    for (int32_t n = 4; n < 20; n += 9) {
        const int32_t sizes[] = {n, 2, 3, 0}, w_sizes[] = {n, 2, 2, 0}, ones[] = {1, 1, 1, 1};
        const int32_t outcome[] = {n, 2, -1, 0};
        eigenproblem e = {.type = BATCHLAS_F64, .n = n, .batch = 4, .orders = sizes};
        eigenproblem_prepare(queue, &e);
        const batchlas_view w =
            batchlas_view_with_active(e.w->view, device_ints(queue, ones, 4), device_ints(queue, w_sizes, 4));
        e.w_view = batchlas_view_row(w, 0, batchlas_all());
        assert_ok(eigenproblem_call(queue, &e));
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE,
                      "1 item failed; the first, item 2 of batchlas_syev, has shapes that disagree");
        e.orders = outcome;
        eigenproblem_check(&e);
    }
}

/* The second run follows a call of another size, and finds NaN in the workspace. */
ROUTE_TEST(syev_gives_the_same_bits_whatever_came_before) {
    assert_ok(batchlas_queue_set_workspace_cap(queue, (size_t)32 << 20));
    for (int64_t n = 17; n <= 98; n += 27) {
        eigenproblem e = {
            .type = BATCHLAS_C64, .n = n, .batch = by_place(4, 512, 3), .sample = by_place(1, 7, 1)};
        eigenproblem other = {.type = BATCHLAS_F64, .n = 9, .batch = 5};
        eigenproblem_solve(queue, &e);
        const void *vectors = operand_snapshot(e.a), *values = operand_snapshot(e.w);
        const size_t bytes = batchlas_queue_workspace_bytes(queue);
        eigenproblem_solve(queue, &other);
        operand *workspace = operand_new(queue, BATCHLAS_F32, (int64_t)bytes / 4 + 1, 1, 1, PACKED);
        for (int poisoned = 0; poisoned < 2; poisoned++) {
            if (poisoned)
                assert_ok(batchlas_queue_set_workspace(queue, workspace->view.data, bytes));
            operand_send(e.a);
            operand_send(e.w);
            assert_ok(eigenproblem_call(queue, &e));
            assert_that(operand_matches(e.a, vectors) && operand_matches(e.w, values),
                        "n = %d differs in run %d", (int)n, poisoned + 2);
        }
        assert_ok(batchlas_queue_set_workspace(queue, NULL, 0));
        test_release();
    }
}

TEST(syev_of_a_large_matrix_of_low_rank) {
    enum { N = 512 };
    double complex *matrix = test_memory((size_t)N * N, sizeof *matrix);
    for (int i = 0; i < N * N; i++)
        matrix[i] = i == 0 ? 1e-5 : i == N * N - 1 ? 1e5 : 1;
    const double wanted[N] = {-0.998037, [N - 2] = 510.992911, 100000.005136};
    eigenproblem e = {
        .type = BATCHLAS_F32, .n = N, .batch = 1, .given = matrix, .values_only = test_place() != ON_GPU};
    eigenproblem_solve(queue, &e);
    assert_true(eigenvalue_ratio(e.w->fetched, wanted) < 1);
}

ROUTE_TEST_ON(ON_GPU, syev_beyond_the_grid_limits) {
    eigenproblem e = {.n = 2, .batch = 65536, .with_info = true, .sample = 17};
    for (e.type = BATCHLAS_F32; e.type <= BATCHLAS_C128; e.type++)
        eigenproblem_test(queue, e);
    e.type = BATCHLAS_F32;
    e.n = 5;
    eigenproblem_test(queue, e);
    e.n = 2;
    e.batch = 524281;
    eigenproblem_test(queue, e);
}

GPU_TEST(syev_of_two_million_items_stays_within_the_cap) {
    eigenproblem e = {.type = BATCHLAS_F32, .n = 4, .batch = 2100000, .sample = 101};
    eigenproblem_prepare(queue, &e);
    for (batchlas_route route = BATCHLAS_ROUTE_AUTO; route <= BATCHLAS_ROUTE_VENDOR; route++) {
        assert_ok(batchlas_queue_set_route(queue, route));
        operand_send(e.a);
        operand_send(e.w);
        assert_ok(eigenproblem_call(queue, &e));
        assert_ok(batchlas_queue_wait(queue));
        eigenproblem_check(&e);
        assert_true(batchlas_queue_workspace_bytes(queue) <= (size_t)1 << 30);
    }
}
