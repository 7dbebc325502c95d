/* potrf, potrs and posv against their residuals: sizes, layouts, the range, and bad items. */
#include "support/held.h"
#include "support/triangular_problem.h"

#include <string.h>

ROUTE_TEST(cholesky_serves_every_order_to_70) {
    for (int64_t n = 1; n <= 70; n += route == BATCHLAS_ROUTE_AUTO ? 1 : 5) {
        for (int64_t k = 0; k < (n <= 33 && route == BATCHLAS_ROUTE_AUTO ? 4 : 1); k++) {
            const batchlas_type type = type_for(n + k);
            const int64_t batch = n <= 16 ? 19 : 3;
            triangular_problem p = triangular_draw(POTRF, type, n, 0, batch);
            triangular_run(queue, p);
            const bool upper = !p.upper;
            p = triangular_draw(POSV, type, n, random_int(1, 3), batch);
            p.upper = upper;
            triangular_run(queue, p);
            triangular_run(queue, triangular_draw(POTRS, type, n, random_int(1, 6), 2));
        }
    }
}

ROUTE_TEST(cholesky_solves_any_number_of_right_hand_sides) {
    static const int orders[] = {3, 8, 20, 67}, counts[] = {0, 1, 4, 5, 8, 9, 17, 70};
    for (int k = 0; k < COUNT(orders) * COUNT(counts); k++)
        for (triangular_routine routine = POTRS; routine <= POSV; routine++)
            triangular_run(queue, triangular_draw(routine, type_for(random_int(0, 3)),
                                                  orders[k % COUNT(orders)], counts[k / COUNT(orders)], 3));
}

/* Each side of where an item stops fitting on chip, and of the blocked route's threshold and blocks. Active
 * extents keep an item off that route. */
DEVICE_TEST(cholesky_serves_large_items) {
    static const struct {
        batchlas_type type;
        int n;
        bool mixed;
    } cases[] = {{BATCHLAS_C128, 161, true},  {BATCHLAS_F32, 257, false},  {BATCHLAS_C64, 290, false},
                 {BATCHLAS_C128, 160, false}, {BATCHLAS_C128, 161, false}, {BATCHLAS_F64, 224, false},
                 {BATCHLAS_F64, 225, true},   {BATCHLAS_C64, 225, true},   {BATCHLAS_F32, 256, false},
                 {BATCHLAS_F32, 321, true},   {BATCHLAS_F64, 385, false}};
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    for (int k = 0; k < 2 * by_place(0, COUNT(cases), 3); k++) {
        triangular_problem p = triangular_draw(POSV, cases[k / 2].type, cases[k / 2].n, 1 + k % 3 * 3, 1);
        p.upper = k % 2;
        p.mixed = cases[k / 2].mixed;
        triangular_run(queue, p);
    }
}

/* A batch that fills the card gets fewer threads than rows, on chip and in place. */
DEVICE_TEST(cholesky_serves_full_batches_of_medium_items) {
    for (int round = 0; round < 4; round++) {
        triangular_problem p = triangular_draw(POTRF, BATCHLAS_C128, round < 2 ? 40 : 81, 0, 400);
        p.upper = round % 2;
        p.mixed = true;
        triangular_run(queue, p);
    }
}

DEVICE_TEST(cholesky_gives_a_few_large_items_to_cusolver) {
    triangular_problem p = triangular_draw(POTRF, BATCHLAS_F32, 256, 0, 1);
    triangular_run(queue, p);
    assert_string_equal(batchlas_queue_last_route(queue), "cusolver");
    triangular_run(queue, triangular_draw(POTRF, BATCHLAS_F32, 33, 0, 4));
    assert_string_equal(batchlas_queue_last_route(queue), "own");
}

ROUTE_TEST(cholesky_of_known_matrices) {
    static const double given[][3] = {{4, 2, 10}, {1, 1, 1}, {0, 0, 1}, {-1, 0, -1}, {1, 2, 1}};
    static const int32_t infos[] = {0, 2, 1, 1, 2};
    FOR_EACH_TYPE(type) {
        for (int upper = 0; upper < 2; upper++) {
            triangular_problem p = {POTRF, type, 2, 0, COUNT(infos), .upper = upper};
            triangular_prepare(queue, &p);
            for (int item = 0; item < p.batch; item++)
                for (int k = 0; k < 3; k++)
                    triangular_set(&p, k > 0, k > 1, item, given[item][k]);
            memcpy(p.wanted, infos, sizeof infos);
            triangular_solve(queue, &p);
            const double complex corner = operand_get(p.a, 1, 1, 0);
            assert_that(cabs(corner - 3) <= 6 * type_epsilon(type), "the last entry is %g, not 3",
                        creal(corner));
        }
    }
}

static double complex stored(const triangular_problem *p, int64_t i, int64_t j, int64_t item) {
    return p->upper ? conj(operand_sent(p->a, j, i, item)) : operand_sent(p->a, i, j, item);
}

ROUTE_TEST(cholesky_keeps_its_accuracy_at_the_ends_of_the_range) {
    static const int orders[] = {6, 37, 256}; /* the last for cuSOLVER's potrf */
    for (int round = 0; round < (test_place() == ON_GPU && route == BATCHLAS_ROUTE_AUTO ? 24 : 16); round++) {
        const batchlas_type type = type_for(round);
        const double end = type_is_single(type) ? 1e30 : 1e300, scale = round & 4 ? end : 1 / end;
        triangular_problem p = triangular_draw(POSV, type, orders[round / 8], 1, 1);
        triangular_prepare(queue, &p);
        for (int64_t j = 0; j < p.n; j++) {
            operand_set(p.b, j, 0, 0, scale * operand_sent(p.b, j, 0, 0));
            for (int64_t i = j; i < p.n; i++)
                triangular_set(&p, i, j, 0,
                               i == j ? scale * creal(stored(&p, i, j, 0)) : scale * stored(&p, i, j, 0));
        }
        triangular_solve(queue, &p);
    }
}

TEST(cholesky_takes_subnormal_and_largest_pivots) {
    FOR_EACH_TYPE(type) {
        triangular_problem p = triangular_draw(POTRF, type, 1, 0, 2);
        triangular_prepare(queue, &p);
        triangular_set(&p, 0, 0, 0, type_is_single(type) ? FLT_TRUE_MIN : DBL_TRUE_MIN);
        triangular_set(&p, 0, 0, 1, type_is_single(type) ? FLT_MAX : DBL_MAX);
        triangular_solve(queue, &p);
    }
}

/* Items 0 and 7 stay good. */
static void spoil(triangular_problem *p) {
    const int64_t i = random_int(1, p->n - 1), j = random_int(0, i - 1), last = p->n - 1;
    const double huge = type_is_single(p->type) ? 1e37 : 1e307;
    triangular_set(p, i, i, 1, -1);
    p->wanted[1] = (int32_t)i + 1;
    triangular_set(p, i, j, 2, NAN);
    triangular_set(p, j, j, 3, INFINITY);
    /* An earlier pivot that fails must not hide it. */
    triangular_set(p, 0, 0, 4, 0);
    triangular_set(p, last, last - 1, 4, type_is_complex(p->type) ? CMPLX(0, -INFINITY) : -INFINITY);
    p->wanted[2] = p->wanted[3] = p->wanted[4] = BATCHLAS_INFO_NOT_FINITE;
    /* Finite, and so merely indefinite, though its factor overflows. */
    for (int64_t row = 1; row < p->n; row++)
        triangular_set(p, row, 0, 5, row == last ? huge : 0);
    triangular_set(p, 0, 0, 5, 1e-6);
    for (int64_t row = 1; row < last; row++)
        triangular_set(p, row, row, 5, 100);
    p->wanted[5] = (int32_t)p->n;
    if (p->count) {
        operand_set(p->b, j, p->count - 1, 6, NAN);
        p->wanted[6] = BATCHLAS_INFO_NOT_FINITE;
    }
}

ROUTE_TEST(cholesky_flags_bad_items_and_spares_their_neighbours) {
    static const int orders[] = {2, 3, 7, 12, 16, 23, 32, 33, 70, 161, 260};
    const int rounds = (int)by_place(1, route == BATCHLAS_ROUTE_OWN ? 2 : 1, 1) * COUNT(orders);
    for (int round = 0; round < rounds; round++) {
        const int n = orders[round % COUNT(orders)];
        if (n > 100 && route != BATCHLAS_ROUTE_OWN)
            continue;
        const batchlas_type type = n == 161 ? BATCHLAS_C128 : type_for(round + 2);
        triangular_problem p = triangular_draw(round % 3 ? POSV : POTRF, type, n, round % 5 ? 2 : 19, 8);
        triangular_prepare(queue, &p);
        spoil(&p);
        triangular_solve(queue, &p);
        assert_ok(batchlas_queue_wait(queue));
        if (n < 100) {
            p.without_info = true;
            triangular_solve(queue, &p);
            assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, p.count ? "posv" : "potrf");
        }
        test_release();
    }
}

DEVICE_TEST(cholesky_flags_the_items_that_go_to_cusolver_one_at_a_time) {
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_VENDOR));
    triangular_problem p = triangular_draw(POSV, BATCHLAS_F64, 512, 1, 2);
    triangular_prepare(queue, &p);
    triangular_set(&p, 300, 300, 0, -1);
    triangular_set(&p, 400, 7, 1, NAN);
    p.wanted[0] = 301;
    p.wanted[1] = BATCHLAS_INFO_NOT_FINITE;
    triangular_solve(queue, &p);
}

ROUTE_TEST(cholesky_solve_flags_a_bad_factor_or_right_hand_side) {
    for (int round = 0; round < 8; round++) {
        triangular_problem p = triangular_draw(POTRS, type_for(round), 3 + 11 * round, 1 + round % 3 * 9, 5);
        triangular_prepare(queue, &p);
        triangular_set(&p, 1, 1, 1, 0);
        triangular_set(&p, 2, 0, 2, NAN);
        operand_set(p.b, 2, 0, 3, INFINITY);
        p.wanted[1] = 2;
        p.wanted[2] = p.wanted[3] = BATCHLAS_INFO_NOT_FINITE;
        p.without_info = round % 2;
        triangular_solve(queue, &p);
        assert_status(batchlas_queue_wait(queue), p.without_info ? BATCHLAS_NUMERICAL_FAILURE : BATCHLAS_OK,
                      p.without_info ? "potrs" : "");
    }
}

ROUTE_TEST(cholesky_solves_the_positive_definite_data_files) {
    static const char *const files[] = {"collection/LFAT5.mtx", "collection/bcsstk01.mtx",
                                        "collection/bcsstk02.mtx", "collection/nos4.mtx"};
    /* Complex types get D a D^H with D = diag(i^k), which is exact and stays definite. */
    static const double complex phases[] = {1, I, -1, -I};
    for (int k = 0; k < 4 * COUNT(files); k++) {
        const char *path = test_data(files[k / 4]);
        batchlas_queue *host;
        assert_ok(batchlas_queue_create_host(&host));
        const batchlas_matrix read = batchlas_matrix_read(host, path, NULL);
        batchlas_queue_destroy(host);
        const batchlas_view file = held_matrix(read)->view;
        triangular_problem p = triangular_draw(POSV, type_for(k), file.rows, 2, 1);
        triangular_prepare(queue, &p);
        for (int64_t j = 0; j < p.n; j++)
            for (int64_t i = j; i < p.n; i++)
                triangular_set(&p, i, j, 0,
                               entry_get(&file, i, j, 0) * phases[type_is_complex(p.type) ? (i - j) % 4 : 0]);
        triangular_solve(queue, &p);
    }
}
