/* sygv's results and failures. */
#include "support/composite.h"
#include "support/spectra.h"

COMPOSITE_TEST(sygv_of_every_kind) {
    static const int64_t orders[] = {1, 2, 5, 12, 33};
    for (int i = 0; i < COUNT(orders) - by_place(0, 0, 1); i++) {
        FOR_EACH_TYPE(type) {
            composite p = random_composite(SYGV, type, orders[i], SPECTRUM_COUNT);
            p.all_kinds = true;
            composite_test(queue, p);
        }
    }
}

/* The stiffness and mass matrices of linear elements on a uniform mesh. */
COMPOSITE_TEST(sygv_finds_the_modes_of_a_string) {
    enum { N = 20 };
    FOR_EACH_TYPE(type) {
        composite p = {SYGV, type, N, N, .batch = 1, .upper = type % 2};
        const dense stiffness = dense_zeros(N, N), mass = dense_zeros(N, N);
        for (int at = 0; at < N * N; at++) {
            const int apart = at % N - at / N;
            stiffness.at[at] = !apart ? 2 : -(apart * apart == 1);
            mass.at[at] = !apart ? 4 : apart * apart == 1;
        }
        composite_prepare(queue, &p);
        composite_set(&p, p.a, 0, stiffness);
        composite_set(&p, p.b, 0, mass);
        composite_solve(queue, &p);
        for (int i = 0; i < N; i++) {
            const double c = cos((i + 1) * acos(-1) / (N + 1));
            assert_true(cabs(operand_get(p.values, 0, i, 0) - (1 - c) / (2 + c)) < 2 * N * type_epsilon(type));
        }
    }
}

COMPOSITE_TEST(sygv_with_an_ill_conditioned_b) {
    FOR_EACH_TYPE(type)
        composite_test(queue,
                       (composite){SYGV, type, 10, 10, .batch = 3, .condition = 1 / sqrt(type_epsilon(type))});
}

COMPOSITE_TEST(sygv_near_the_ends_of_the_range) {
    static const int signs[][2] = {{1, 1}, {-1, -1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {-1, 1}};
    FOR_EACH_TYPE(type) {
        for (int i = 0; i < COUNT(signs); i++) {
            composite p = random_composite(SYGV, type, 6, 2);
            p.shift_a = signs[i][0] * (type_is_single(type) ? 118 : 1014);
            p.shift_b = signs[i][1] * (type_is_single(type) ? 118 : 1014);
            composite_test(queue, p);
        }
    }
}

/* One eigenvalue overflows, and the other does not. */
COMPOSITE_TEST(sygv_overflows_only_where_the_true_value_does) {
    FOR_EACH_TYPE(type) {
        const double largest = type_is_single(type) ? FLT_MAX : DBL_MAX;
        composite p = {SYGV, type, 2, 2, .batch = 1};
        composite_prepare(queue, &p);
        composite_set(&p, p.a, 0, (dense){2, 2, (double complex[]){largest, 0, 0, largest}});
        composite_set(&p, p.b, 0, (dense){2, 2, (double complex[]){0.25, 0, 0, 4}});
        assert_ok(composite_call(queue, &p));
        assert_canaries(p.values);
        assert_true(cabs(operand_get(p.values, 0, 0, 0) / (largest / 4) - 1) < 30 * type_epsilon(type));
        assert_true(operand_get(p.values, 0, 1, 0) == INFINITY);
    }
}

COMPOSITE_TEST(sygv_names_the_minor_of_b_that_is_not_definite) {
    static const int64_t orders[] = {2, 7, 40};
    for (int i = 0; i < 4 * COUNT(orders); i++) {
        const int64_t n = orders[i / 4], minor = random_int(1, n);
        composite p = random_composite(SYGV, type_for(i), n, 4);
        p.without_info = false;
        composite_prepare(queue, &p);
        operand_set(p.b, minor - 1, minor - 1, 1, -1);
        p.infos[1] = (int32_t)(n + minor);
        const dense ones = dense_identity(n);
        AT(ones, 0, 1) = AT(ones, 1, 0) = 1;
        composite_set(&p, p.b, 2, ones);
        p.infos[2] = (int32_t)(n + 2);
        composite_solve(queue, &p);
        test_release();
    }
}

TEST(sygv_refuses_bad_arguments) {
    composite p = {SYGV, BATCHLAS_C64, 3, 3, .batch = 2};
    composite_prepare(queue, &p);
    const batchlas_view a = p.a->view, b = p.b->view,
                        real = operand_new(queue, BATCHLAS_F32, 3, 3, 2, PACKED)->view;
    const batchlas_vector_view w = operand_vector(p.values);
    const batchlas_slice one = batchlas_range(0, 1), two = batchlas_range(0, 2);
    assert_invalid(batchlas_sygv(NULL, a, b, w, NULL), "the queue is NULL");
    assert_invalid(batchlas_sygv(queue, batchlas_view_rows(a, two), b, w, NULL),
                   "batchlas_sygv: a is 2 x 3, not square");
    assert_invalid(batchlas_sygv(queue, a, batchlas_view_block(b, two, two), w, NULL), "b has 2 rows");
    assert_invalid(batchlas_sygv(queue, a, real, w, NULL), "b is F32, but a is C64");
    assert_invalid(batchlas_sygv(queue, a, a, w, NULL), "b and a are the same memory");
    assert_invalid(
        batchlas_sygv(queue, a, batchlas_view_broadcast(batchlas_view_item(b, 0), batchlas_batch(2)), w, NULL),
        "b is read-only");
    assert_invalid(batchlas_sygv(queue, a, b, batchlas_vector_view_slice(w, two), NULL), "w has 2 entries");
    assert_invalid(batchlas_sygv(queue, a, b, batchlas_vector_view_items(w, one), NULL), "w has 1 items");
    assert_invalid(batchlas_sygv(queue, a, b, batchlas_view_row(a, 1, batchlas_all()), NULL),
                   "w is C64, but must be F32");
    assert_invalid(batchlas_sygv(queue, a, b, w, &(batchlas_sygv_options){.uplo = (batchlas_uplo)'U'}),
                   "uplo is 85");
    composite_assert_untouched(&p);
}

COMPOSITE_TEST(sygv_of_both_products) {
    for (int turn = 0; turn < by_place(16, 16, 4); turn++) {
        const int64_t n = random_int(1, by_place(40, 90, 12));
        const bool b_first = turn / 4 % 2 != turn % 2;
        composite p = {SYGV, type_for(turn), n, n, .batch = 2, .upper = random_int(0, 1), .any_layout = true};
        composite_prepare(queue, &p);
        assert_ok(batchlas_sygv(
            queue, p.a->view, p.b->view, operand_vector(p.values),
            &(batchlas_sygv_options){.uplo = p.upper ? BATCHLAS_UPPER : BATCHLAS_LOWER,
                                     .form = b_first ? BATCHLAS_BAX_LAMBDA_X : BATCHLAS_ABX_LAMBDA_X}));
        assert_ok(batchlas_queue_wait(queue));
        assert_canaries(p.a);
        assert_canaries(p.values);
        const dense a = dense_hermitian(&p.a->sent, 1, n, p.upper),
                    b = dense_hermitian(&p.b->sent, 1, n, p.upper), x = dense_of(&p.a->fetched, 1, n, n);
        double *w = test_memory((size_t)n, sizeof *w);
        for (int64_t j = 0; j < n; j++)
            w[j] = creal(operand_get(p.values, 0, j, 1));
        const double unit = COMPOSITE_RATIO_LIMIT * (double)n * type_epsilon(p.type);
        const dense image = dense_product(b_first ? dense_product(b, a) : dense_product(a, b), x);
        assert_true(dense_norm(dense_difference(image, dense_weighed(x, w))) <=
                    unit * dense_norm(a) * dense_norm(b) * dense_norm(x));
        /* X^H b^-1 X = I is X X^H = b. */
        const dense excess =
            b_first ? dense_difference(dense_product(x, dense_adjoint(x)), b)
                    : dense_difference(dense_product(dense_adjoint(x), dense_product(b, x)), dense_identity(n));
        assert_true(dense_norm(excess) <= unit * sqrt((double)n));
        test_release();
    }
}
