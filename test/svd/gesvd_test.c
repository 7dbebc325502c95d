/* gesvd's results, on every route. */
#include "support/card.h"
#include "support/svd_problem.h"

SVD_TEST(gesvd_of_every_kind) {
    static const int64_t shapes[][2] = {{1, 1}, {2, 2},  {3, 3},   {4, 4},   {1, 5},   {7, 2},  {7, 7},
                                        {5, 9}, {60, 3}, {12, 44}, {32, 32}, {40, 40}, {65, 64}};
    for (int i = 0; i < COUNT(shapes) - by_place(0, is_vendor(route), 3); i++)
        FOR_EACH_TYPE(type)
            for (svd_form form = SVD_THIN; form <= SVD_VALUES; form++)
                if (shapes[i][1] < 9 || form == (type + i) % 3)
                    svd_test(queue, (svd_problem){type, shapes[i][0], shapes[i][1], SVD_KIND_COUNT, form,
                                                  .all_kinds = true});
}

SVD_TEST(gesvd_at_every_order) {
    for (int64_t n = 1; n <= 70; n++)
        FOR_EACH_TYPE(type)
            if (type % 4 == n % 4 || (test_place() == ON_GPU && !is_vendor(route)))
                svd_test(queue, random_svd_problem(type, n, n, n > 34 ? by_place(2, 2, 1) : n > 16 ? 2 : 5));
}

/* Each side of the limits of the direct route. */
SVD_TEST(gesvd_of_tall_and_wide_items) {
    static const int64_t shapes[][2] = {{256, 4}, {257, 4}, {256, 5}, {64, 8},   {65, 8},  {64, 9},
                                        {40, 9},  {41, 9},  {41, 32}, {4200, 3}, {300, 1}, {2048, 32}};
    for (int i = 0; i < 2 * (COUNT(shapes) - by_place(0, 0, 1)); i++) {
        const int64_t *shape = shapes[i / 2];
        svd_problem p = random_svd_problem(type_for(i + i / 4), shape[i % 2], shape[1 - i % 2], 2);
        p.form = p.form == SVD_FULL && shape[0] > 100 ? SVD_THIN : p.form;
        svd_test(queue, p);
    }
}

/* Many items get fewer lanes each than a few do, and so other kernels. */
DEVICE_TEST(gesvd_of_batches_that_fill_the_card) {
    static const int64_t orders[] = {3, 6, 8, 11, 16, 17, 24, 32, 35, 48, 67, 83};
    for (int i = 0; i < COUNT(orders) - by_place(0, 0, 3); i++) {
        FOR_EACH_TYPE(type) {
            for (int values = 0; values < 2; values++) {
                const int64_t n = orders[i], batch = 1 + fill_the_card(queue, n > 16 ? 130 : 260) / n;
                double complex *a = test_memory((size_t)(n * n), sizeof *a);
                svd_fill(values ? SVD_GEOMETRIC : SVD_ZERO_ROWS, type, n, n, a);
                svd_test(queue, (svd_problem){type, n, n, batch, values ? SVD_VALUES : SVD_THIN, .given = a});
            }
        }
    }
}

/* Most of these are too wide for the registers of one block. */
SVD_TEST(gesvd_of_large_items) {
    static const svd_problem problems[] = {
        {BATCHLAS_C128, 67, 66, .batch = 1, SVD_FULL, SVD_ZERO_ROWS},
        {BATCHLAS_F64, 97, 100, .batch = 1, SVD_THIN, SVD_GEOMETRIC},
        {BATCHLAS_C128, 70, 70, .batch = 1, SVD_VALUES, SVD_GRADED_ROWS},
        {BATCHLAS_F32, 128, 128, .batch = 6, SVD_THIN, SVD_RANDOM, true},
        {BATCHLAS_F64, 128, 128, .batch = 6, SVD_THIN, SVD_CLUSTERED, true},
        {BATCHLAS_C64, 128, 128, .batch = 6, SVD_THIN, SVD_SUBNORMAL, true},
        {BATCHLAS_C128, 128, 128, .batch = 6, SVD_THIN, SVD_SHIFT, true},
        {BATCHLAS_F32, 129, 200, .batch = 2, SVD_FULL, SVD_HALF_RANK, true},
        {BATCHLAS_C128, 257, 257, .batch = 1, SVD_THIN, SVD_GEOMETRIC},
        {BATCHLAS_C64, 300, 290, .batch = 1, SVD_VALUES},
        {BATCHLAS_F32, OWN_GESVD_LIMIT, OWN_GESVD_LIMIT, .batch = 1, SVD_THIN},
        {BATCHLAS_F64, OWN_GESVD_LIMIT + 1, OWN_GESVD_LIMIT + 2, .batch = 1, SVD_VALUES}};
    for (int i = 0; i < by_place(8, is_vendor(route) ? 4 : COUNT(problems), 3); i++)
        svd_test(queue, problems[i]);
}

SVD_TEST(gesvd_finds_known_values_at_any_condition) {
    static const int64_t shapes[][2] = {{6, 6}, {5, 14}, {44, 10}};
    FOR_EACH_TYPE(type) {
        for (int round = 0; round < 4 * COUNT(shapes); round++) {
            const int64_t m = shapes[round / 4][0], n = shapes[round / 4][1], k = m < n ? m : n;
            const double condition = 10 * pow(0.1 / type_epsilon(type), round % 4 / 3.0);
            double complex *a = test_memory((size_t)(m * n), sizeof *a);
            double *values = test_memory((size_t)k, sizeof *values);
            for (int64_t i = 0; i < k; i++)
                a[i * m + i] = values[i] = pow(condition, (double)i / (double)(1 - k));
            svd_hide(type, m, n, a);
            svd_problem p = {type, m, n, .batch = 1, round % 2 ? SVD_FULL : SVD_THIN, .given = a};
            svd_solve(queue, &p);
            svd_check_values(&p, 0, values, 0);
            test_release();
        }
    }
}

SVD_TEST(gesvd_ends_on_a_matrix_that_has_hung_others) {
    static const double complex a[9] = {
        [1] = 3.58442287931538747e-2, [4] = 3.81743062695684907e-2, [8] = -5.55555555555555733e-2};
    FOR_EACH_TYPE(type) {
        for (svd_form form = SVD_THIN; form <= SVD_VALUES; form++) {
            svd_problem p = {type, 3, 3, .batch = 1, form, .given = a};
            svd_solve(queue, &p);
            svd_check_values(&p, 0, (const double[]){0.0555555555555556, 0.0523649348031560, 0}, 0);
        }
    }
}

SVD_TEST(gesvd_gives_exact_zeros_for_a_zero_item) {
    FOR_EACH_TYPE(type) {
        svd_problem p = {type, type % 2 ? 44 : 6, 10, .batch = 1, SVD_THIN, SVD_ZERO};
        svd_solve(queue, &p);
        assert_true(operand_get(p.s, 0, 0, 0) == 0);
    }
}

/* Only the largest singular value is past the range. */
SVD_TEST(gesvd_overflows_only_where_the_true_value_does) {
    FOR_EACH_TYPE(type) {
        const double largest = type_is_single(type) ? FLT_MAX : DBL_MAX;
        const double complex a[6] = {largest, largest, 0, 0, 0, largest / 4};
        svd_problem p = {type, 3, 2, .batch = 1, type % 2 ? SVD_FULL : SVD_THIN, .given = a};
        svd_prepare(queue, &p);
        assert_ok(svd_call(queue, &p));
        assert_canaries(p.s);
        assert_canaries(p.u);
        assert_true(operand_get(p.s, 0, 0, 0) == INFINITY);
        assert_true(cabs(operand_get(p.s, 0, 1, 0) / (largest / 4) - 1) < 8 * type_epsilon(type));
        assert_true(fabs(cabs(operand_get(p.u, 0, 0, 0)) - sqrt(0.5)) < 8 * type_epsilon(type));
    }
}

SVD_TEST(gesvd_flags_an_item_that_is_not_finite) {
    static const int64_t shapes[][2] = {{1, 1}, {3, 3}, {4, 9}, {44, 9}, {41, 42}};
    for (int i = 0; i < 4 * COUNT(shapes); i++) {
        svd_problem p = random_svd_problem(type_for(i), shapes[i / 4][0], shapes[i / 4][1], 3);
        svd_prepare(queue, &p);
        const double bad = i % 3 ? -INFINITY : NAN;
        operand_set(p.a, random_int(0, p.m - 1), random_int(0, p.n - 1), 1,
                    p.type == BATCHLAS_C64 ? CMPLX(1, bad) : bad);
        operand_send(p.a);
        assert_ok(svd_call(queue, &p));
        assert_status(batchlas_queue_wait(queue), p.without_info ? BATCHLAS_NUMERICAL_FAILURE : BATCHLAS_OK,
                      p.without_info ? "batchlas_gesvd" : "");
        svd_check(&p);
        test_release();
    }
}

SVD_TEST(gesvd_of_many_small_items) {
    svd_test(queue, (svd_problem){BATCHLAS_F64, 60, 3, .batch = by_place(1000, 1000, 50)});
    svd_test(queue, (svd_problem){BATCHLAS_C64, 2, 2, .batch = by_place(65536, 65536, 700)});
    if (test_place() == ON_GPU) {
        svd_test(queue, (svd_problem){BATCHLAS_F32, 2, 2, .batch = 524281});
        svd_test(queue, (svd_problem){BATCHLAS_F32, 2, 1, .batch = 65536, SVD_FULL});
    }
}
