/* The tridiagonal and banded solvers on items that have a solution. */
#include "support/band_problem.h"

static band_problem random_problem(band_kind kind, int round, int64_t n, int64_t width, int64_t batch) {
    band_problem p = {kind, type_for(round), .n = n, .batch = batch};
    p.rhs_count = random_int(0, 1) ? 1 : random_int(0, 3);
    p.kl = random_int(0, width);
    p.ku = random_int(0, 1) ? p.kl : random_int(0, width);
    p.dominant = random_int(0, 1);
    p.separate = random_int(0, 1);
    p.trans = BATCHLAS_NO_TRANS + random_int(0, 2);
    p.mixed = n > 2 && !random_int(0, 3);
    p.row_major = !random_int(0, 2);
    return p;
}

TEST(band_solvers_on_every_small_order) {
    FOR_EACH_BAND_KIND(kind)
    for (int round = 0; round < by_place(200, 200, 80); round++)
        band_test(queue, random_problem(kind, round + round / 40, 1 + round % 40, round % 3 ? 3 : 12,
                                        random_int(1, by_place(9, 70, 9))));
}

TEST(band_solvers_on_longer_and_wider_items) {
    FOR_EACH_BAND_KIND(kind)
    for (int round = 0; round < by_place(24, 100, 24); round++)
        band_test(queue,
                  random_problem(kind, round, random_int(41, by_place(600, 1200, kind <= PERIODIC ? 600 : 160)),
                                 round % 2 ? 40 : 70, random_int(1, 3)));
}

/* Neither these diagonals nor this window of the band fit in shared memory. */
TEST(band_solvers_on_items_too_large_for_the_chip) {
    for (int round = 0; round < by_place(4, 16, 4); round++)
        band_test(queue, (band_problem){round % 2 ? PERIODIC : TRIDIAGONAL, type_for(3 - round / 4),
                                        .n = by_place(20000, 20000, 3700), .rhs_count = 1, .batch = 2,
                                        .dominant = round / 2 % 2});
    for (band_kind kind = GENERAL_BAND; kind < BAND_KINDS; kind++) {
        band_test(queue, (band_problem){kind, BATCHLAS_C128, .n = by_place(300, 300, 20), .rhs_count = 1,
                                        .batch = 2, .kl = 130, .ku = 130});
        if (test_place() == ON_GPU)
            band_test(queue, (band_problem){kind, BATCHLAS_F64, .n = 10000, .rhs_count = 2, .batch = 2,
                                            .kl = 64, .ku = 64});
    }
}

/* Item i of such an operand is its row i. */
static batchlas_vector_view interleaved(const operand *o, int64_t size, int64_t batch, bool shared) {
    const batchlas_vector_view items = batchlas_vector_view_strided(
        batchlas_ptr_as(o->view.data, o->view.type), size, batchlas_batch(shared ? 1 : batch),
        batchlas_inc(o->view.ld), batchlas_stride(1));
    return shared ? batchlas_view_row(batchlas_view_broadcast(batchlas_as_row(items), batchlas_batch(batch)), 0,
                                      batchlas_all())
                  : items;
}

static void solve_interleaved(batchlas_queue *queue, band_problem p, bool shared) {
    band_draw(&p);
    operand *o[4];
    for (int k = 0; k < COUNT(o); k++) {
        o[k] = operand_new(queue, p.type, p.batch, p.n, 1, PACKED);
        for (int64_t item = 0; item < p.batch; item++)
            for (int64_t i = 0; i < p.n; i++)
                operand_set(o[k], item, i, 0,
                            k == 3 ? p.b[item].at[i] : *band_at(p.a[item], k ? i : (i + 1) % p.n, k - 1));
        operand_send(o[k]);
    }
    const int64_t beside = p.n - (p.kind != PERIODIC);
    assert_ok(batchlas_gtsv(
        queue, interleaved(o[0], beside, p.batch, shared), interleaved(o[1], p.n, p.batch, shared),
        interleaved(o[2], beside, p.batch, shared), batchlas_as_row(interleaved(o[3], p.n, p.batch, false)),
        &(batchlas_gtsv_options){.order = BATCHLAS_ROW_MAJOR, .periodic = p.kind == PERIODIC}));
    assert_ok(batchlas_queue_wait(queue));
    assert_untouched(o[1]);
    assert_canaries(o[3]);
    const dense x = dense_zeros(p.n, 1);
    for (int64_t item = 0; item < p.batch; item++) {
        for (int64_t i = 0; i < p.n; i++)
            x.at[i] = operand_get(o[3], item, i, 0);
        assert_true(band_ratio(p.type, p.a[shared ? 0 : item], BATCHLAS_NO_TRANS, x.at, p.b[item].at) < 30);
    }
    test_release();
}

TEST(gtsv_on_interleaved_and_shared_diagonals) {
    for (int round = 0; round < by_place(32, 128, 16); round++)
        solve_interleaved(queue,
                          (band_problem){round % 3 ? TRIDIAGONAL : PERIODIC, type_for(round),
                                         .n = random_int(2, round % 2 ? 40 : 600), .rhs_count = 1,
                                         .batch = random_int(1, by_place(40, 300, 20)),
                                         .dominant = round / 4 % 2},
                          round % 5 == 0);
}

/* Weakly dominant, with a condition number of n^2. */
TEST(gtsv_on_the_second_difference) {
    FOR_EACH_TYPE(type) {
        band_problem p = {TRIDIAGONAL, type, .n = 1000, .rhs_count = 1, .batch = 1};
        band_draw(&p);
        FOR_EACH_IN_BAND(p.a[0], row, d)
        *band_at(p.a[0], row, d) = !d ? 2 : -(row + d >= 0 && row + d < p.n);
        band_solve(queue, &p);
        band_check(&p, 0);
    }
}

typedef struct known {
    double rows[3][3], b[3], x[3]; /* a row has the entries before, on and after the diagonal */
} known;

static void solve_known(batchlas_queue *queue, band_problem p, double scale, const known *k) {
    band_draw(&p);
    for (int row = 0; row < COUNT(k->b) && row < p.n; row++) {
        for (int d = -1; d <= 1; d++)
            *band_at(p.a[0], row, d) = scale * k->rows[row][d + 1];
        p.b[0].at[row] = scale * k->b[row];
    }
    band_solve(queue, &p);
    assert_int_equal(band_info(&p, 0), 0);
    for (int i = 0; i < COUNT(k->x) && i < p.n; i++)
        assert_true(cabs(band_solution(&p, 0).at[i] - k->x[i]) < 1e-12);
    test_release();
}

TEST(band_solvers_on_the_shortest_and_on_subnormal_items) {
    FOR_EACH_BAND_KIND(kind) {
        for (int form = 0; form < 4; form++) {
            band_problem p = {kind,       form % 2 ? BATCHLAS_F64 : BATCHLAS_C128,
                              .n = 3,     .rhs_count = 1,
                              .batch = 1, .kl = 1,
                              .ku = 1,    .separate = form / 2};
            for (int exponent = -1030; exponent < 1020; exponent += 1024)
                solve_known(queue, p, ldexp(1, exponent),
                            &(known){{{0, 4, 1}, {1, 4, 1}, {1, 4, 0}}, {5, 6, 5}, {1, 1, 1}});
            p.n = 1;
            solve_known(queue, p, 1, &(known){{{0, 4, 0}}, {2}, {0.5}});
            p.n = 2;
            if (kind >= LOWER_BAND)
                continue;
            solve_known(queue, p, 1, &(known){{{0, 1, 2}, {1, 3, 0}}, {1, 4}, {-5, 3}});
            solve_known(queue, p, 1, &(known){{{0, 0, 1}, {1, 0, 0}}, {1, 2}, {2, 1}});
        }
    }
}

DEVICE_TEST(smoke_test_of_the_band_kernels) {
    static const int widths[] = {4, 7, 12, 20, 33, 41, 130};
    for (int i = 0; i < COUNT(widths); i++)
        for (band_kind kind = GENERAL_BAND; kind <= LOWER_BAND; kind++)
            band_test(queue, (band_problem){kind, type_for(i + 1), .n = 50, .rhs_count = 1, .batch = 2,
                                            .kl = widths[i], .ku = widths[i]});
    FOR_EACH_BAND_KIND(kind)
    for (int form = 0; form < 4; form++)
        band_test(queue, (band_problem){kind, type_for(kind + form), .n = form == 3 ? 60 : 37,
                                        .rhs_count = 1 + form / 2, .batch = 3, .kl = form == 3 ? 20 : 2,
                                        .ku = form == 3 ? 20 : 3, .dominant = form % 2, .separate = form / 2,
                                        .trans = BATCHLAS_NO_TRANS + form % 3});
}
