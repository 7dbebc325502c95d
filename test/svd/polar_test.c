/* The polar decomposition, and the SVD by rotations. */
#include "support/general_matrices.h"

#include <lapacke.h>

/* Of a matrix whose entries are near 1. */
static double determinant(dense a) {
    const int n = (int)a.rows;
    int *pivots = test_memory((size_t)n, sizeof *pivots);
    a = dense_shifted(a, 0);
    LAPACKE_zgetrf(LAPACK_COL_MAJOR, n, n, a.at, n, pivots);
    double product = 1;
    for (int k = 0; k < n; k++)
        product *= creal(AT(a, k, k)) * (pivots[k] == k + 1 ? 1 : -1);
    return product;
}

static double loss_of(batchlas_type type, dense q) {
    return ratio_of(type, dense_difference(dense_product(dense_adjoint(q), q), dense_identity(q.cols)),
                    (double)q.rows / (double)q.cols);
}

/* The last item keeps its NaN. */
static operand *every_kind(batchlas_queue *queue, batchlas_type type, int64_t m, int64_t n, layout how) {
    test_case("%s, %" PRId64 " x %" PRId64, type_name(type), m, n);
    operand *a = operand_new(queue, type, m, n, GENERAL_KINDS + 1, how);
    for (int item = 0; item < GENERAL_KINDS; item++)
        operand_set_item(a, item, dense_columns(general_matrix(type, m, item), 0, n));
    operand_send(a);
    return a;
}

/* U is the nearest if P has no negative eigenvalue; for a rotation, if none outweighs the next. */
static void check_factors(batchlas_type type, dense a, dense u, dense p, bool rotation, int item) {
    const int n = (int)a.cols, exponent = dense_exponent(a);
    a = dense_shifted(a, -exponent), p = dense_shifted(p, -exponent);
    const double residual = ratio_of(type, dense_difference(dense_product(u, p), a), dense_norm(a)),
                 loss = loss_of(type, u);
    assert_that(residual < 30 && loss < 30, "item %d has the ratios %g and %g", item, residual, loss);
    assert_true(dense_norm(dense_difference(p, dense_adjoint(p))) == 0);
    double *values = test_memory((size_t)n, sizeof *values);
    assert_false(LAPACKE_zheev(LAPACK_COL_MAJOR, 'N', 'L', n, p.at, n, values));
    const double least = !rotation ? values[0] : n > 1 ? values[0] + values[1] : 0;
    assert_that(least >= -30 * (double)a.rows * type_epsilon(type) * dense_norm(a) &&
                    (!rotation || determinant(u) > 0),
                "item %d's U is not the nearest", item);
}

static void test_polar(batchlas_queue *queue, batchlas_type type, int64_t m, int64_t n, bool rotation,
                       bool in_place) {
    const int batch = GENERAL_KINDS + 1;
    operand *a = every_kind(queue, type, m, n, random_layout()),
            *u = in_place ? a : operand_new(queue, type, m, n, batch, random_layout()),
            *alone = operand_new(queue, type, m, n, batch, PACKED),
            *p = operand_new(queue, type, n, n, batch, random_layout()),
            *info = operand_new(queue, BATCHLAS_I32, 1, 1, batch, PADDED);
    assert_ok(batchlas_polar(queue, a->view, alone->view, &(batchlas_polar_options){.rotation = rotation}));
    assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, "1 item failed");
    assert_untouched(a);
    assert_ok(batchlas_polar(queue, a->view, u->view,
                             &(batchlas_polar_options){p->view, rotation, operand_vector(info)}));
    assert_ok(batchlas_queue_wait(queue));
    operand *const written[] = {u, alone, p, info};
    for (int i = 0; i < COUNT(written); i++)
        assert_canaries(written[i]);
    for (int item = 0; item < GENERAL_KINDS; item++) {
        assert_true(operand_get(info, 0, 0, item) == 0);
        for (int which = 0; which < 2; which++)
            check_factors(type, dense_of(&a->sent, item, m, n), dense_of(&written[which]->fetched, item, m, n),
                          dense_of(&p->fetched, item, n, n), rotation, item);
    }
    assert_true(operand_get(info, 0, 0, GENERAL_KINDS) == BATCHLAS_INFO_NOT_FINITE &&
                isnan(creal(operand_get(u, 0, 0, GENERAL_KINDS))) &&
                isnan(creal(operand_get(p, n - 1, 0, GENERAL_KINDS))));
    test_release();
}

TEST(polar_of_every_kind_and_shape) {
    for (int turn = 0; turn < by_place(40, 80, 10); turn++) {
        const batchlas_type type = type_for(turn);
        const int64_t n = 1 + turn / 2, m = turn % 3 ? n : n + random_int(1, 2 * n);
        test_polar(queue, type, m, n, m == n && !type_is_complex(type), random_int(0, 1));
    }
}

TEST(smoke_test_of_polar) {
    for (int turn = 0; turn < 8; turn++) {
        test_polar(queue, type_for(turn % 2), 2 + turn / 2 % 2, 2 + turn / 2 % 2, turn / 4, turn % 3 == 0);
        assert_string_equal(batchlas_queue_last_route(queue),
                            test_place() == ON_HOST ? "host" : "own_rotations");
    }
    test_polar(queue, BATCHLAS_F32, 4, 4, true, false);
}

TEST(polar_turns_a_reflection_into_the_identity) {
    operand *a = operand_new(queue, BATCHLAS_F64, 3, 3, 1, PACKED);
    operand_set_item(a, 0, dense_by_rows(3, (const double[]){2, 0, 0, 0, 1, 0, 0, 0, -0.5}));
    operand_send(a);
    const batchlas_polar_options rotation = {.rotation = true};
    const batchlas_view tall = batchlas_view_block(a->view, batchlas_all(), batchlas_from(1)),
                        wide = batchlas_view_rows(a->view, batchlas_from(1));
    assert_invalid(batchlas_polar(queue, tall, tall, &rotation), "real square items");
    assert_invalid(batchlas_polar(queue, wide, wide, NULL), "square or tall");
    assert_invalid(batchlas_polar(queue, a->view, tall, NULL), "u is 3 x 2");
    assert_ok(batchlas_polar(queue, a->view, a->view, &rotation));
    operand_fetch(a);
    assert_true(dense_norm(dense_difference(dense_of(&a->fetched, 0, 3, 3), dense_identity(3))) < 1e-15);
}

TEST(gesvd_by_rotations) {
    for (int turn = 0; turn < by_place(24, 90, 8); turn++) {
        const batchlas_type type = type_for(turn % 2);
        const int n = 1 + turn / 2, batch = GENERAL_KINDS + 1;
        operand *a = every_kind(queue, type, n, n, PADDED),
                *u = operand_new(queue, type, n, n, batch, random_layout()),
                *vh = operand_new(queue, type, n, n, batch, random_layout()),
                *s = operand_new(queue, type, 1, n, batch, random_layout());
        assert_invalid(batchlas_gesvd(queue, a->view, operand_vector(s), u->view, vh->view,
                                      &(batchlas_gesvd_options){BATCHLAS_VALUES_ONLY, .rotations = true}),
                       "and their vectors");
        assert_ok(batchlas_gesvd(queue, a->view, operand_vector(s), u->view, vh->view,
                                 &(batchlas_gesvd_options){.rotations = true}));
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, "1 item failed");
        assert_canaries(u), assert_canaries(vh), assert_canaries(s);
        for (int item = 0; item < GENERAL_KINDS; item++) {
            const dense sent = dense_of(&a->sent, item, n, n), left = dense_of(&u->fetched, item, n, n),
                        right = dense_of(&vh->fetched, item, n, n),
                        scaled = dense_shifted(sent, -dense_exponent(sent));
            double *values = test_memory((size_t)n, sizeof *values);
            for (int k = 0; k < n; k++) {
                values[k] = ldexp(creal(operand_get(s, 0, k, item)), -dense_exponent(sent));
                assert_true(!k || values[k - 1] >= fabs(values[k]));
            }
            assert_true(determinant(left) > 0 && determinant(right) > 0 && loss_of(type, left) < 30 &&
                        loss_of(type, right) < 30);
            assert_true(ratio_of(type,
                                 dense_difference(dense_product(dense_weighed(left, values), right), scaled),
                                 dense_norm(scaled)) < 30);
        }
        test_release();
    }
}
