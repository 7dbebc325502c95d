/* The spectral norm, condition numbers, and random items with a given spectrum, against LAPACK. */
#include "support/dense.h"

#include <lapacke.h>

static double *singular_values(dense a) {
    const dense copy = dense_shifted(a, 0);
    double *s = test_memory((size_t)(a.rows + a.cols), sizeof *s);
    assert_false(LAPACKE_zgesdd(LAPACK_COL_MAJOR, 'N', (int)a.rows, (int)a.cols, copy.at, (int)a.rows, s, NULL,
                                1, NULL, 1));
    return s;
}

static operand *reals(batchlas_queue *queue, batchlas_type type, int64_t batch) {
    return operand_new(queue, type_real(type), 1, 1, batch, PADDED);
}

static double real_in(const operand *o, int64_t item) { return creal(operand_get(o, 0, 0, item)); }

static void change_item(operand *a, int64_t item, double factor) {
    for (int64_t at = 0; at < a->view.rows * a->view.cols; at++)
        operand_set(a, at % a->view.rows, at / a->view.rows, item,
                    factor * operand_sent(a, at % a->view.rows, at / a->view.rows, 0));
    operand_send(a);
}

TEST(smoke_test_of_cond_and_the_spectral_norm) {
    enum { PLAIN, HUGE_ITEM, ZERO, BROKEN, BATCH };
    for (int turn = 0; turn < by_place(16, 16, 4); turn++) {
        const batchlas_type type = type_for(turn);
        const int64_t m = random_int(1, by_place(50, 90, 12)), n = random_int(1, by_place(50, 90, 12));
        const double far = type_is_single(type) ? 0x1p127 : 0x1p1023,
                     unit = 30 * (double)(m + n) * type_epsilon(type);
        test_case("%s, %" PRId64 " x %" PRId64, type_name(type), m, n);
        operand *a = operand_random(queue, type, m, n, BATCH, random_layout()),
                *norms = reals(queue, type, BATCH), *conditions = reals(queue, type, BATCH);
        operand_set(a, m - 1, 0, BROKEN, NAN);
        change_item(a, HUGE_ITEM, far);
        change_item(a, ZERO, 0);
        assert_ok(
            batchlas_norm(queue, a->view, operand_vector(norms), &(batchlas_norm_options){BATCHLAS_NORM_TWO}));
        assert_ok(batchlas_queue_wait(queue));
        assert_ok(batchlas_cond(queue, a->view, operand_vector(conditions), NULL));
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, "cond");
        assert_untouched(a);
        assert_canaries(norms);
        assert_canaries(conditions);
        const double *s = singular_values(dense_of(&a->sent, PLAIN, m, n)),
                     reciprocal = s[(m < n ? m : n) - 1] / s[0];
        assert_true(fabs(real_in(norms, PLAIN) / s[0] - 1) < unit && real_in(norms, ZERO) == 0 &&
                    isnan(real_in(norms, BROKEN)));
        assert_true(fabs(1 / real_in(conditions, PLAIN) - reciprocal) < unit &&
                    fabs(1 / real_in(conditions, HUGE_ITEM) - reciprocal) < unit);
        assert_true(real_in(conditions, ZERO) == INFINITY && isnan(real_in(conditions, BROKEN)));
        test_release();
    }
}

static double true_reciprocal(dense a, char norm) {
    const int n = (int)a.rows;
    const dense inverse = dense_identity(n);
    const double size = LAPACKE_zlange(LAPACK_COL_MAJOR, norm, n, n, a.at, n);
    assert_false(
        LAPACKE_zgesv(LAPACK_COL_MAJOR, n, n, a.at, n, test_memory((size_t)n, sizeof(int)), inverse.at, n));
    return 1 / size / LAPACKE_zlange(LAPACK_COL_MAJOR, norm, n, n, inverse.at, n);
}

/* The kinds are gecon in its two norms, and pocon on its two triangles. */
static void test_estimates(batchlas_queue *queue, batchlas_type type, int64_t n, int kind) {
    enum { PLAIN, HUGE_ITEM, TINY_ITEM, OTHER, SINGULAR, BROKEN, BATCH };
    const batchlas_norm_kind norm = kind == 1 ? BATCHLAS_NORM_INFINITY : BATCHLAS_NORM_ONE;
    const batchlas_uplo uplo = kind == 3 ? BATCHLAS_UPPER : BATCHLAS_LOWER;
    const double far = type_is_single(type) ? 0x1p100 : 0x1p1000;
    test_case("%s, n %" PRId64 ", kind %d", type_name(type), n, kind);
    operand *a = operand_new(queue, type, n, n, BATCH, random_layout()), *norms = reals(queue, type, BATCH),
            *result = reals(queue, type, BATCH), *info = operand_new(queue, BATCHLAS_I32, 1, 1, BATCH, PADDED);
    assert_ok(batchlas_fill_conditioned(
        queue, a->view, 300, random_bits(),
        &(batchlas_spectrum_options){.structure = kind > 1 ? BATCHLAS_HERMITIAN : BATCHLAS_GENERAL}));
    operand_fetch(a);
    const dense items[] = {dense_of(&a->fetched, PLAIN, n, n), dense_of(&a->fetched, OTHER, n, n)};
    assert_ok(batchlas_copy(queue, batchlas_view_item(a->view, PLAIN), batchlas_view_item(a->view, HUGE_ITEM)));
    assert_ok(batchlas_add(queue, batchlas_real(1 / far), batchlas_view_item(a->view, PLAIN), batchlas_real(0),
                           batchlas_view_item(a->view, TINY_ITEM), NULL));
    assert_ok(batchlas_scale(queue, batchlas_real(far), batchlas_view_item(a->view, HUGE_ITEM)));
    assert_ok(batchlas_norm(queue, a->view, operand_vector(norms), &(batchlas_norm_options){norm}));
    assert_ok(kind > 1 ? batchlas_potrf(queue, a->view, &(batchlas_potrf_options){.uplo = uplo})
                       : batchlas_getrf(queue, a->view,
                                        operand_vector(operand_new(queue, BATCHLAS_I32, 1, n, BATCH, PACKED)),
                                        NULL));
    const batchlas_view corner = batchlas_view_block(a->view, batchlas_from(n - 1), batchlas_from(n - 1));
    assert_ok(batchlas_fill(queue, batchlas_view_item(corner, SINGULAR), batchlas_real(0)));
    assert_ok(batchlas_fill(queue, batchlas_view_item(corner, BROKEN), batchlas_real(INFINITY)));
    if (kind > 1 && n > 1)
        assert_ok(batchlas_fill(queue,
                                batchlas_view_block(a->view, batchlas_range(kind - 2, kind - 1),
                                                    batchlas_range(3 - kind, 4 - kind)),
                                batchlas_real(NAN)));
    assert_ok(kind > 1 ? batchlas_pocon(queue, a->view, operand_vector(norms), operand_vector(result),
                                        &(batchlas_pocon_options){uplo, operand_vector(info)})
                       : batchlas_gecon(queue, a->view, operand_vector(norms), operand_vector(result),
                                        &(batchlas_gecon_options){kind ? norm : 0, operand_vector(info)}));
    assert_ok(batchlas_queue_wait(queue));
    assert_canaries(result);
    assert_canaries(info);
    for (int item = 0; item < BATCH; item++) {
        const double ratio =
            item > OTHER ? 1
                         : real_in(result, item) /
                               true_reciprocal(dense_shifted(items[item == OTHER], 0), kind == 1 ? 'I' : '1');
        assert_that(ratio > 0.99 && ratio < 10, "item %d's estimate is %g times the truth", item, ratio);
        assert_true(real_in(info, item) == (item == BROKEN ? BATCHLAS_INFO_NOT_FINITE : 0));
    }
    assert_true(real_in(result, SINGULAR) == 0 && isnan(real_in(result, BROKEN)));
    test_release();
}

TEST(smoke_test_of_gecon_and_pocon) {
    for (int turn = 0; turn < by_place(32, 32, 4); turn++)
        test_estimates(queue, type_for(turn + turn / 4), turn == 6 ? 300 : random_int(1, by_place(40, 70, 9)),
                       turn % 4);
}

/* The inverse's one heavy column is the last, so the constant start is far off, and only the rounds find it. */
TEST(gecon_finds_a_hidden_column_in_either_norm) {
    enum { N = 40 };
    for (int infinity = 0; infinity < 2; infinity++) {
        operand *a = operand_new(queue, BATCHLAS_F64, N, N, 1, PACKED), *norm = reals(queue, BATCHLAS_F64, 1),
                *result = reals(queue, BATCHLAS_F64, 1);
        for (int at = 0; at < N * N; at++)
            operand_set(a, at % N, at / N, 0, at % N == at / N ? 1 : at / N == N - 1 ? 2 : 0);
        operand_send(a);
        const batchlas_norm_kind kind = infinity ? BATCHLAS_NORM_INFINITY : BATCHLAS_NORM_ONE;
        assert_ok(batchlas_norm(queue, a->view, operand_vector(norm), &(batchlas_norm_options){kind}));
        assert_ok(batchlas_gecon(queue, a->view, operand_vector(norm), operand_vector(result),
                                 &(batchlas_gecon_options){.kind = kind}));
        operand_fetch(result);
        assert_true(fabs(real_in(result, 0) * (infinity ? 3 * 3 : (2 * N - 1) * (2 * N - 1)) - 1) < 1e-12);
        assert_invalid(batchlas_gecon(queue, a->view, operand_vector(norm), operand_vector(result),
                                      &(batchlas_gecon_options){.kind = BATCHLAS_NORM_MAX}),
                       "kind is 334");
        assert_invalid(batchlas_pocon(queue, a->view, batchlas_view_row(a->view, 0, batchlas_all()),
                                      operand_vector(result), NULL),
                       "norms has 40 entries");
    }
}

TEST(fills_give_the_spectrum_that_is_asked_for) {
    for (int turn = 0; turn < by_place(16, 16, 4); turn++) {
        const batchlas_type type = type_for(turn + turn / 4);
        const bool hermitian = turn % 2, graded = turn / 2 % 2;
        const int64_t m = random_int(2, by_place(40, 80, 10)),
                      n = hermitian ? m : random_int(1, by_place(40, 80, 10)), k = m < n ? m : n;
        test_case("%s, %" PRId64 " x %" PRId64 ", turn %d", type_name(type), m, n, turn);
        operand *a = operand_new(queue, type, m, n, 3, random_layout()),
                *last = operand_new(queue, type, m, n, 1, PACKED),
                *given = operand_new(queue, type_real(type), 1, k, 1, PADDED);
        for (int64_t j = 0; j < k; j++)
            operand_set(given, 0, j, 0,
                        graded ? pow(100, -(double)j / (double)(k > 1 ? k - 1 : 1))
                               : (double)(hermitian ? j - 2 : k - 1 - j) / (double)k);
        operand_send(given);
        for (int part = 0; part < 2; part++) {
            const batchlas_spectrum_options options = {hermitian ? BATCHLAS_HERMITIAN : BATCHLAS_GENERAL,
                                                       2 * part};
            const batchlas_view to = (part ? last : a)->view;
            assert_ok(graded ? batchlas_fill_conditioned(queue, to, 100, 5, &options)
                             : batchlas_fill_spectrum(queue, to, operand_vector(given), 5, &options));
        }
        assert_canaries(a);
        assert_canaries(last);
        const dense item = dense_of(&a->fetched, 2, m, n);
        const double unit = 30 * (double)(m + n) * type_epsilon(type);
        double *found = singular_values(item);
        assert_true(dense_norm(dense_difference(item, dense_of(&last->fetched, 0, m, n))) < unit);
        assert_true(k == 1 || dense_norm(dense_difference(item, dense_of(&a->fetched, 1, m, n))) > 0);
        if (hermitian) {
            assert_true(dense_norm(dense_difference(item, dense_adjoint(item))) == 0);
            assert_false(LAPACKE_zheev(LAPACK_COL_MAJOR, 'N', 'L', (int)n, item.at, (int)n, found));
        }
        for (int64_t j = 0; j < k; j++)
            assert_true(cabs(found[hermitian && graded ? k - 1 - j : j] - operand_sent(given, 0, j, 0)) < unit);
        assert_invalid(batchlas_fill_conditioned(queue, a->view, 0.5, 1, NULL), "the condition is 0.5");
        test_release();
    }
}
