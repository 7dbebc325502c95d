/* The functions of a Hermitian matrix: their results, their domains and their range. */
#include "support/composite.h"
#include "support/spectra.h"

/* The first power gives a itself, whatever its spectrum. */
COMPOSITE_TEST(function_of_every_kind) {
    static const int64_t orders[] = {1, 3, 12, 33};
    for (int i = 0; i < COUNT(orders) - by_place(0, 0, 1); i++) {
        FOR_EACH_TYPE(type) {
            composite p = random_composite(POWER, type, orders[i], SPECTRUM_COUNT);
            p.all_kinds = true;
            p.exponent = 1;
            p.shift_a = -1;
            composite_test(queue, p);
        }
    }
}

COMPOSITE_TEST(function_powers_at_any_condition) {
    static const double exponents[] = {0.5, -0.5, -1, 0, 2, 3, -0.25, 1.0 / 3, 40};
    FOR_EACH_TYPE(type)
        for (int i = 0; i < COUNT(exponents); i++)
            composite_test(queue, (composite){POWER, type, 7, 7, .batch = 2, .exponent = exponents[i],
                                              .condition = i % 2 ? 1e-3 / type_epsilon(type) : 10});
}

/* Solves for a real 2 x 2 item, and compares with its symmetric result: two diagonal entries and the other. */
static void assert_function(batchlas_queue *queue, composite p, const double a[3], const double wanted[3]) {
    FOR_EACH_TYPE(type) {
        p.type = type;
        p.m = p.n = 2;
        p.batch = 1;
        composite_prepare(queue, &p);
        composite_set(&p, p.a, 0, (dense){2, 2, (double complex[]){a[0], a[2], a[2], a[1]}});
        composite_solve(queue, &p);
        const dense exact = {2, 2, (double complex[]){wanted[0], wanted[2], wanted[2], wanted[1]}};
        assert_true(dense_norm(dense_difference(dense_of(&p.x->fetched, 0, 2, 2), exact)) <=
                    30 * type_epsilon(type) * dense_norm(exact));
    }
}

#define SYMMETRIC(...) ((const double[]){__VA_ARGS__})

COMPOSITE_TEST(function_values_in_closed_form) {
    const double *a = SYMMETRIC(5, 5, 4), *swap = SYMMETRIC(0, 0, 1), *zero = SYMMETRIC(0, 0, 0),
                 *one = SYMMETRIC(1, 1, 0);
    assert_function(queue, (composite){POWER, .exponent = 0.5}, a, SYMMETRIC(2, 2, 1));
    assert_function(queue, (composite){POWER, .exponent = -0.5}, a, SYMMETRIC(2. / 3, 2. / 3, -1. / 3));
    assert_function(queue, (composite){POWER, .exponent = -3}, swap, swap);
    assert_function(queue, (composite){POWER, .exponent = 2}, swap, one);
    assert_function(queue, (composite){POWER, .exponent = 0}, zero, one);
    assert_function(queue, (composite){POWER, .exponent = 0.5}, zero, zero);
    assert_function(queue, (composite){.routine = EXPONENTIAL}, swap, SYMMETRIC(cosh(1), cosh(1), sinh(1)));
    assert_function(queue, (composite){.routine = EXPONENTIAL}, zero, one);
    assert_function(queue, (composite){.routine = LOGARITHM}, a, SYMMETRIC(log(3), log(3), log(3)));
    assert_function(queue, (composite){POWER, .exponent = -0.5, .floor = 0.25}, swap,
                    SYMMETRIC(1.5, 1.5, -0.5));
    assert_function(queue, (composite){LOGARITHM, .floor = exp(-2)}, zero, SYMMETRIC(-2, -2, 0));
}

/* Rounding puts some of their eigenvalues below 0. */
COMPOSITE_TEST(function_of_semi_definite_items) {
    FOR_EACH_TYPE(type) {
        composite p = {POWER, type, 9, 9, .batch = 6, .exponent = 0.5, .deficiency = 6};
        composite_test(queue, p);
        p.exponent = -0.25;
        p.floor = 1e-3;
        composite_test(queue, p);
        p.routine = LOGARITHM;
        composite_test(queue, p);
    }
}

COMPOSITE_TEST(function_counts_the_eigenvalues_outside_its_domain) {
    static const struct {
        composite_routine routine;
        double exponent;
        int outside;
    } cases[] = {{POWER, 0.5, 2}, {POWER, -0.5, 2},  {POWER, -1, 0},
                 {POWER, 3, 0},   {LOGARITHM, 0, 2}, {EXPONENTIAL, 0, 0}};
    enum { N = 5 };
    for (int i = 0; i < 4 * COUNT(cases); i++) {
        composite p = random_composite(cases[i / 4].routine, type_for(i), N, 4);
        p.exponent = cases[i / 4].exponent;
        p.without_info = false;
        composite_prepare(queue, &p);
        const dense v = dense_orthonormal(p.type, N, N);
        composite_set(&p, p.a, 1,
                      dense_product(dense_weighed(v, (double[]){-1, -0.01, 1, 2, 3}), dense_adjoint(v)));
        composite_set(&p, p.a, 2, dense_zeros(N, N));
        p.infos[1] = cases[i / 4].outside ? N + cases[i / 4].outside : 0;
        p.infos[2] = p.routine == LOGARITHM || (p.routine == POWER && p.exponent < 0) ? N + N : 0;
        composite_solve(queue, &p);
        test_release();
    }
}

COMPOSITE_TEST(function_near_the_ends_of_the_range) {
    FOR_EACH_TYPE(type) {
        const int top = type_is_single(type) ? FLT_MAX_EXP : DBL_MAX_EXP;
        const int shifts[] = {top - 1, 6 - top, -4 - top}; /* the last makes the entries subnormal */
        for (int i = 0; i < COUNT(shifts); i++) {
            composite p = {POWER, type, 6, 6, .batch = 2, .shift_a = shifts[i]};
            for (int halves = i < 2 ? -2 : -1; halves <= 2; halves++) {
                p.exponent = halves / 2.0;
                composite_test(queue, p);
            }
            p.routine = LOGARITHM;
            composite_test(queue, p);
        }
    }
}

/* The first item's largest eigenvalue has an exponential past the range, but its result lies within. The
 * second's result overflows, and the third's underflows. */
COMPOSITE_TEST(function_flags_only_a_result_that_overflows) {
    enum { N = 4 };
    FOR_EACH_TYPE(type) {
        const double edge = log(type_is_single(type) ? FLT_MAX : DBL_MAX);
        composite p = {EXPONENTIAL, type, N, N, .batch = 3};
        composite_prepare(queue, &p);
        for (int item = 0; item < 3; item++) {
            const dense a = dense_zeros(N, N);
            for (int at = 0; at < N * N; at++)
                a.at[at] = item == 2 ? -4 * edge * (at % N == at / N) : (edge + (item ? 2 : 1)) / N;
            composite_set(&p, p.a, item, a);
        }
        p.infos[1] = BATCHLAS_INFO_NOT_FINITE;
        composite_solve(queue, &p);
    }
}

TEST(function_refuses_bad_arguments) {
    composite p = {POWER, BATCHLAS_F64, 3, 3, .batch = 2};
    composite_prepare(queue, &p);
    const batchlas_view a = p.a->view, x = p.x->view;
    const batchlas_slice two = batchlas_range(0, 2);
    assert_invalid(batchlas_hermitian_exp(NULL, a, x, NULL), "the queue is NULL");
    assert_invalid(batchlas_hermitian_power(queue, a, NAN, x, NULL),
                   "batchlas_hermitian_power: the exponent is");
    assert_invalid(batchlas_hermitian_log(queue, a, x, &(batchlas_hermitian_log_options){.floor = -1}),
                   "batchlas_hermitian_log: the floor is -1");
    assert_invalid(batchlas_hermitian_exp(queue, batchlas_view_rows(a, two), x, NULL), "not square");
    assert_invalid(batchlas_hermitian_exp(queue, a, batchlas_view_block(x, two, two), NULL),
                   "result has 2 rows");
    assert_invalid(batchlas_hermitian_exp(queue, a, batchlas_view_item(x, 0), NULL), "result has 1 items");
    const batchlas_view repeated = batchlas_view_broadcast(batchlas_view_item(a, 0), batchlas_batch(2));
    assert_invalid(batchlas_hermitian_exp(queue, repeated, a, NULL), "result and a are the same memory");
    assert_invalid(batchlas_hermitian_exp(queue, x, repeated, NULL), "result is read-only");
    composite_assert_untouched(&p);
}
