/* gesvd through the Gram matrix, and the items that this route hands on to Jacobi. */
#include "support/svd_problem.h"

/* The first two stay on chip, and the others take gemm. */
static const int64_t shapes[][2] = {{41, 12}, {13, 43}, {70, 12}, {13, 67}};

DEVICE_TEST(smoke_test_of_gesvd_through_the_gram_matrix) {
    for (int i = 0; i < COUNT(shapes); i++)
        svd_test(queue, (svd_problem){type_for(i), shapes[i][0], shapes[i][1], 3, .all_kinds = true});
}

DEVICE_TEST(gesvd_through_the_gram_matrix_of_every_kind) {
    for (int i = 0; i < 4 * COUNT(shapes); i++) {
        svd_problem p = random_svd_problem(type_for(i), shapes[i / 4][0], shapes[i / 4][1], SVD_KIND_COUNT);
        p.form = (i + i / 4) % 4 ? SVD_THIN : SVD_VALUES;
        svd_test(queue, p);
    }
}

/* The values fall evenly to 1 / condition, but come in pairs that differ by the fraction `gap`. */
static void test_pairs(batchlas_queue *queue, svd_problem p, double condition, double gap) {
    const int64_t k = p.m < p.n ? p.m : p.n;
    double complex *a = test_memory((size_t)(p.m * p.n), sizeof *a);
    double *values = test_memory((size_t)k, sizeof *values);
    for (int64_t i = 0; i < k; i++)
        a[i * p.m + i] = values[i] =
            i % 2 ? values[i - 1] * (1 - gap) : pow(condition, (double)i / (double)(1 - k));
    svd_hide(p.type, p.m, p.n, a);
    p.given = a;
    test_case("condition %g, gap %g", condition, gap);
    svd_solve(queue, &p);
    svd_check_values(&p, 0, values, 0);
    test_release();
}

/* The correction either rotates a pair, or moves it apart, or gives the item up. These cross each border. */
DEVICE_TEST(gesvd_through_the_gram_matrix_of_close_values) {
    for (int round = 0; round < by_place(0, 640, 48); round++) {
        const int64_t *shape = shapes[round / 4 % COUNT(shapes)];
        const double epsilon = type_epsilon(type_for(round));
        test_pairs(queue, (svd_problem){type_for(round), shape[0], shape[1], .batch = 1},
                   2 * pow(epsilon, -0.7 * fabs(random_real())), 0.01 * pow(epsilon, fabs(random_real())));
    }
}

/* Above 64, the Gram matrix of a single-precision item is in double. */
DEVICE_TEST(gesvd_through_a_promoted_gram_matrix) {
    static const svd_kind kinds[] = {SVD_RANDOM, SVD_HUGE, SVD_SUBNORMAL, SVD_HALF_RANK};
    for (int i = 0; i < by_place(0, 8, 2); i++)
        svd_test(queue, (svd_problem){i % 2 ? BATCHLAS_C64 : BATCHLAS_F32, 66 + i % 3, 67, .batch = 1,
                                      .kind = kinds[(i + i / 4) % 4]});
}

/* With 99 KB of shared memory, syev's own kernels stop short of this order, so Jacobi must take over. */
DEVICE_TEST(smoke_test_of_planning_the_largest_own_svd) {
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    FOR_EACH_TYPE(type) {
        const batchlas_view a = batchlas_view_packed(batchlas_ptr_as(NULL, type), OWN_GESVD_LIMIT,
                                                     OWN_GESVD_LIMIT, batchlas_batch(1));
        const batchlas_vector_view s = batchlas_vector_view_packed(
            batchlas_ptr_as(NULL, type_is_single(type) ? BATCHLAS_F32 : BATCHLAS_F64), OWN_GESVD_LIMIT,
            batchlas_batch(1));
        size_t bytes = 0;
        assert_ok(batchlas_queue_begin_sizing(queue));
        assert_ok(batchlas_gesvd(queue, a, s, a, a, NULL));
        assert_ok(batchlas_queue_end_sizing(queue, &bytes));
        assert_true(bytes > 0);
    }
}
