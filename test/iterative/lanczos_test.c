/* Lanczos's tridiagonalisation, and Rayleigh quotients. */
#include "support/eigsh_problem.h"

typedef struct tridiagonal {
    operand *d, *e, *basis, *info;
} tridiagonal;

static tridiagonal run_lanczos(batchlas_queue *queue, krylov_problem *a, operator_form form, int64_t m,
                               batchlas_view start) {
    test_case("%s, n %" PRId64 ", m %" PRId64 ", form %d", type_name(a->type), a->n, m, form);
    const tridiagonal t = {
        operand_new(queue, type_real(a->type), 1, m, a->batch, random_layout()),
        operand_new(queue, type_real(a->type), 1, m - random_int(0, 1), a->batch, random_layout()),
        operand_new(queue, a->type, a->n, m, a->batch, random_layout()),
        operand_new(queue, BATCHLAS_I32, 1, 1, a->batch, PADDED)};
    assert_ok(batchlas_lanczos(
        queue, operator_in_form(queue, a, form, NULL), operand_vector(t.d), operand_vector(t.e),
        &(batchlas_lanczos_options){start, random_bits(), t.basis->view, operand_vector(t.info)}));
    assert_canaries(t.d);
    assert_canaries(t.e);
    assert_canaries(t.basis);
    assert_canaries(t.info);
    return t;
}

/* Q is orthonormal, and A Q - Q T is 0 but for a last column that is orthogonal to Q. */
static void check_lanczos(const krylov_problem *p, const tridiagonal *t, int64_t item) {
    const int64_t m = t->d->view.cols;
    const int exponent = dense_exponent(krylov_matrix(p, item));
    const dense a = dense_shifted(krylov_matrix(p, item), -exponent),
                q = dense_of(&t->basis->fetched, item, p->n, m), band = dense_zeros(m, m);
    const double unit = 30 * (double)p->n * type_epsilon(p->type), error = unit * dense_norm(a);
    for (int64_t j = 0; j < m; j++) {
        AT(band, j, j) = operand_get(t->d, 0, j, item);
        if (j)
            AT(band, j, j - 1) = AT(band, j - 1, j) = operand_get(t->e, 0, j - 1, item);
    }
    const dense rest = dense_difference(dense_product(a, q), dense_product(q, dense_shifted(band, -exponent)));
    assert_int_equal(integer_in(t->info, item), 0);
    assert_true(dense_norm(dense_difference(dense_product(dense_adjoint(q), q), dense_identity(m))) <= unit);
    assert_true(dense_norm(dense_columns(rest, 0, m - 1)) <= error &&
                dense_norm(dense_product(dense_adjoint(q), rest)) <= error);
    if (t->e->view.cols == m)
        assert_true(fabs(dense_norm(rest) - ldexp(creal(operand_get(t->e, 0, m - 1, item)), -exponent)) <=
                    error);
}

TEST(smoke_test_of_lanczos_on_every_form) {
    for (int turn = 0; turn < by_place(32, 32, 8); turn++) {
        const int64_t n = turn == 5 ? 300 : random_int(1, by_place(60, 90, 20));
        krylov_problem a = random_hermitian_items(queue, type_for(turn + turn / 4), n, 2, 2);
        const tridiagonal t = run_lanczos(queue, &a, turn % OPERATOR_FORMS,
                                          turn % 3 ? random_int(1, n < 9 ? n : 9) : n, (batchlas_view){0});
        check_lanczos(&a, &t, 0);
        check_lanczos(&a, &t, 1);
        test_release();
    }
}

/* The start spans an invariant subspace of the first three items. */
TEST(lanczos_goes_on_past_an_invariant_subspace) {
    enum { N = 12 };
    FOR_EACH_TYPE(type) {
        double values[N];
        const int far = type_is_single(type) ? 100 : 997;
        const dense grid = grid_laplacian(4, 3, values), split = grid_laplacian(4, 3, values),
                    broken = dense_identity(N);
        AT(split, 0, 1) = AT(split, 1, 0) = AT(split, 0, 4) = AT(split, 4, 0) = 0;
        AT(broken, 7, 7) = NAN;
        const dense items[] = {dense_zeros(N, N),        dense_identity(N),         split,
                               dense_shifted(grid, far), dense_shifted(grid, -far), broken};
        krylov_problem a = items_of_matrices(queue, type, items, COUNT(items));
        operand *start = operand_new(queue, type, N, 1, 1, PACKED);
        for (int i = 0; i < N; i++)
            operand_set(start, i, 0, 0, i ? 0 : ldexp(-3, far));
        operand_send(start);
        const tridiagonal t =
            run_lanczos(queue, &a, AS_CSR, N, batchlas_view_broadcast(start->view, batchlas_batch(a.batch)));
        for (int item = 0; item < 5; item++) {
            check_lanczos(&a, &t, item);
            assert_true(cabs(operand_get(t.basis, 0, 0, item) + 1) <= type_epsilon(type) &&
                        (operand_get(t.e, 0, 0, item) == 0) == (item < 3));
        }
        assert_int_equal(integer_in(t.info, 5), BATCHLAS_INFO_NOT_FINITE);
        assert_true(isnan(creal(operand_get(t.d, 0, 0, 5))) && operand_kept(t.basis, 0, 0, 5));
    }
}

static double complex form_of(dense a, dense x) {
    return dense_product(dense_adjoint(x), dense_product(a, x)).at[0];
}

TEST(smoke_test_of_rayleigh_quotients) {
    enum { K = 3 };
    for (int turn = 0; turn < by_place(16, 16, 4); turn++) {
        const batchlas_type type = type_for(turn + turn / 4);
        const int64_t n = random_int(1, 70);
        const bool generalised = turn % 3;
        krylov_problem a = random_hermitian_items(queue, type, n, 2, 2),
                       b = random_hermitian_items(queue, type, n, 2, 1);
        operand *x = operand_random(queue, type, n, K, 2, PADDED),
                *quotients = operand_new(queue, type_real(type), 1, K, 2, PADDED);
        const dense plain = dense_of(&x->sent, 0, n, K);
        for (int64_t i = 0; i < n; i++) {
            operand_set(x, i, 0, 0, AT(plain, i, 0) * (type_is_single(type) ? 0x1p120 : 0x1p1000));
            operand_set(x, i, 1, 1, 0);
        }
        operand_send(x);
        batchlas_rayleigh_quotients_options options = {0};
        if (generalised)
            options.b = operator_in_form(queue, &b, turn % OPERATOR_FORMS, NULL);
        assert_ok(batchlas_rayleigh_quotients(queue, operator_in_form(queue, &a, turn % OPERATOR_FORMS, NULL),
                                              x->view, operand_vector(quotients), &options));
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, "rayleigh_quotients");
        assert_canaries(quotients);
        assert_untouched(x);
        for (int j = 0; j < K; j++) {
            const dense column = dense_columns(plain, j, 1);
            const double complex wanted =
                form_of(krylov_matrix(&a, 0), column) /
                form_of(generalised ? krylov_matrix(&b, 0) : dense_identity(n), column);
            assert_true(cabs(operand_get(quotients, 0, j, 0) - wanted) <=
                        30 * type_epsilon(type) * cabs(wanted));
            assert_true(isnan(creal(operand_get(quotients, 0, j, 1))));
        }
        test_release();
    }
}

TEST(lanczos_refuses_bad_arguments) {
    krylov_problem items = random_hermitian_items(queue, BATCHLAS_F64, 4, 1, 1);
    const batchlas_operator a = operator_in_form(queue, &items, AS_CSR, NULL);
    operand *room = operand_new(queue, BATCHLAS_F64, 4, 5, 1, PACKED);
#define ROW(i, size) batchlas_view_row(room->view, i, batchlas_range(0, size))
    assert_invalid(batchlas_lanczos(queue, a, ROW(0, 5), ROW(1, 4), NULL),
                   "d has 5 entries, but a has only 4 rows");
    assert_invalid(batchlas_lanczos(queue, a, ROW(0, 4), ROW(1, 2), NULL), "e has 2 entries, but needs 3");
    assert_invalid(batchlas_lanczos(queue, a, ROW(0, 4), ROW(0, 3), NULL), "e and d are the same memory");
    assert_invalid(
        batchlas_lanczos(queue, a, ROW(0, 4), ROW(1, 3), &(batchlas_lanczos_options){.start = room->view}),
        "start has 5 columns");
    assert_invalid(
        batchlas_lanczos(queue, a, ROW(0, 4), ROW(1, 3), &(batchlas_lanczos_options){.basis = room->view}),
        "basis has 5 columns");
    assert_invalid(batchlas_rayleigh_quotients(queue, a, room->view, ROW(1, 3), NULL),
                   "quotients has 3 entries, but needs 5");
    assert_untouched(room);
}
