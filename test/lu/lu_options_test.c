/* LU without pivoting, and solves with many right-hand sides or shared factors. */
#include "support/lu_problem.h"
#include "support/routes.h"

/* max |a - L U| / (eps max |L| |U|), per step of the elimination. */
static double ratio_to_factors(const operand *a, int64_t item) {
    const int64_t m = a->view.rows, n = a->view.cols, steps = m < n ? m : n;
    long double error = 0, size = 0;
    for (int64_t at = 0; at < m * n; at++) {
        const int64_t i = at % m, j = at / m;
        long double complex sum = -operand_sent(a, i, j, item);
        long double bound = 0;
        for (int64_t k = 0; k <= i && k <= j; k++) {
            const long double complex term =
                (long double complex)(k == i ? 1 : operand_get(a, i, k, item)) * operand_get(a, k, j, item);
            sum += term;
            bound += cabsl(term);
        }
        error = cabsl(sum) <= error ? error : cabsl(sum);
        size = fmaxl(size, bound);
    }
    return (double)(error / (size * steps * type_epsilon(a->view.type)));
}

TEST(lu_without_pivoting_keeps_the_rows_in_order) {
    static const int64_t shapes[][2] = {{1, 1},   {3, 3},   {7, 5},   {9, 14},   {20, 20},  {32, 32},
                                        {35, 36}, {44, 41}, {70, 70}, {600, 18}, {1300, 66}};
    for (int round = 0; round < by_place(4, 4, 1) * COUNT(shapes); round++) {
        const int64_t m = shapes[round % COUNT(shapes)][0], n = shapes[round % COUNT(shapes)][1],
                      steps = m < n ? m : n, batch = m < 100 ? 3 : 1;
        test_case("%s, %d x %d", type_name(type_for(round)), (int)m, (int)n);
        operand *a = operand_random(queue, type_for(round), m, n, batch, random_layout()),
                *pivots = operand_new(queue, BATCHLAS_I32, 1, steps, batch, random_layout());
        assert_ok(batchlas_getrf(queue, a->view, operand_vector(pivots),
                                 &(batchlas_getrf_options){.no_pivoting = true}));
        assert_ok(batchlas_queue_wait(queue));
        assert_canaries(a);
        assert_canaries(pivots);
        for (int64_t item = 0; item < batch; item++) {
            for (int64_t k = 0; k < steps; k++)
                assert_true(operand_get(pivots, 0, k, item) == k + 1);
            assert_that(ratio_to_factors(a, item) < 30, "item %d has the ratio %g", (int)item,
                        ratio_to_factors(a, item));
        }
        test_release();
    }
}

/* The middle item is the identity with its last two rows exchanged, which pivoting would solve. */
TEST(lu_without_pivoting_flags_a_zero_pivot) {
    static const int64_t orders[] = {2, 13, 30, 50};
    for (int round = 0; round < 2 * COUNT(orders); round++) {
        const int64_t n = orders[round / 2];
        operand *a = operand_new(queue, type_for(round), n, n, 3, PADDED),
                *b = operand_random(queue, type_for(round), n, n, 3, PACKED);
        operand *pivots = operand_new(queue, BATCHLAS_I32, 1, n, 3, PACKED),
                *info = operand_new(queue, BATCHLAS_I32, 1, 1, 3, PACKED);
        for (int64_t at = 0; at < 3 * n * n; at++) {
            const int64_t i = at % n, j = at / n % n, item = at / n / n;
            operand_set(a, i, j, item, item == 1 && j >= n - 2 ? i + j == 2 * n - 3 : i == j);
        }
        operand_send(a);
        const batchlas_gesv_options options = {operand_vector(info), true};
        assert_ok(round % 2 ? batchlas_inverse(queue, a->view, b->view, &options)
                            : batchlas_gesv(queue, a->view, operand_vector(pivots), b->view, &options));
        operand_fetch(info);
        operand_fetch(b);
        assert_true(operand_get(info, 0, 0, 0) == 0 && operand_get(info, 0, 0, 1) == n - 1 &&
                    operand_get(info, 0, 0, 2) == 0);
        assert_true(isnan(creal(operand_get(b, 0, 0, 1))) &&
                    operand_get(b, 1, 1, 2) == (round % 2 ? 1 : operand_sent(b, 1, 1, 2)));
        test_release();
    }
}

DEVICE_TEST(smoke_test_of_solves_on_chip) {
    static const int64_t shapes[][2] = {{3, 300}, {4, 6}, {9, 17}, {16, 168}, {33, 32}, {70, 16}};
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    for (int round = 0; round < by_place(0, 4, 2) * COUNT(shapes); round++) {
        const int64_t *shape = shapes[round % COUNT(shapes)];
        lu_solve(queue,
                 &(lu_problem){GETRS, type_for(round + round / COUNT(shapes)), .n = shape[0], .sides = shape[1],
                               .batch = 2, .trans = BATCHLAS_NO_TRANS + random_int(0, 2)});
        test_release();
    }
}

/* A block solves for several items at once, and must still tell them apart. */
ROUTE_TEST(shared_factors_flag_only_the_item_that_is_not_finite) {
    enum { N = 11, BATCH = 90, BAD = 47 };
    for (int round = 0; round < 4; round++) {
        operand *a = operand_new(queue, type_for(round), N, N, 1, PACKED),
                *pivots = operand_new(queue, BATCHLAS_I32, 1, N, 1, PACKED);
        operand *b = operand_random(queue, type_for(round), N, 3, BATCH, random_layout()),
                *info = operand_new(queue, BATCHLAS_I32, 1, 1, BATCH, PACKED);
        operand_set(b, 4, 2, BAD, INFINITY);
        operand_send(b);
        assert_ok(
            batchlas_fill_tridiagonal(queue, a->view, batchlas_real(0), batchlas_real(2), batchlas_real(0)));
        assert_ok(batchlas_getrf(queue, a->view, operand_vector(pivots), NULL));
        const batchlas_view factors = batchlas_view_broadcast(a->view, batchlas_batch(BATCH));
        const batchlas_vector_view rows =
            batchlas_view_row(batchlas_view_broadcast(pivots->view, batchlas_batch(BATCH)), 0, batchlas_all());
        assert_ok(round % 2 ? batchlas_getrs(queue, factors, rows, b->view,
                                             &(batchlas_getrs_options){.info = operand_vector(info)})
                            : batchlas_trsm(queue, batchlas_real(1), factors, b->view,
                                            &(batchlas_trsm_options){.info = operand_vector(info)}));
        assert_canaries(b);
        operand_fetch(info);
        for (int item = 0; item < BATCH; item++) {
            assert_true(operand_get(info, 0, 0, item) == (item == BAD ? BATCHLAS_INFO_NOT_FINITE : 0));
            assert_true(item == BAD ? isnan(creal(operand_get(b, 0, 0, item)))
                                    : 2 * operand_get(b, 7, 1, item) == operand_sent(b, 7, 1, item));
        }
        test_release();
    }
}
