/* gels through every route, and the QR routines on public matrices. */
#include "support/qr_problem.h"
#include "support/routes.h"
#include "support/trial.h"

#include <glob.h>

static const qr_shape shapes[] = {{1, 1},    {5, 1},    {1, 5},     {4, 4},    {9, 6},   {6, 9},
                                  {32, 32},  {128, 8},  {8, 128},   {70, 45},  {45, 70}, {2048, 32},
                                  {4100, 3}, {3, 4100}, {300, 230}, {230, 300}};

/* For a wide item the rows after the first m keep their NaN. Where the kinds scale a, b is scaled alike, so
 * that x is in range. */
static operand *new_b(batchlas_queue *queue, const qr_problem *p, int64_t count) {
    operand *b = operand_new(queue, p->type, p->m > p->n ? p->m : p->n, count, p->batch, qr_layout(p));
    FOR_EACH_ENTRY(item_block(b->view, 0, p->m, count), i, j, unused)
        for (int64_t item = 0; item < p->batch; item++) {
            const bool follows = p->kinds && (p->m < p->n || item % p->kinds != QR_GRADED_COLUMNS);
            const double complex a = operand_sent(p->a, i, p->n - 1, item);
            operand_set(b, i, j, item, random_entry(p->type) * (follows && a != 0 ? cabs(a / 4) : 1));
        }
    operand_send(b);
    return b;
}

static void solve_and_check(batchlas_queue *queue, const qr_problem *p, operand *b, int64_t bad,
                            int32_t wanted) {
    assert_ok(batchlas_gels(queue, p->a->view, b->view, &(batchlas_gels_options){operand_vector(p->info)}));
    qr_check_info(p, bad, wanted);
    assert_canaries(p->a);
    assert_canaries(b);
    for (int64_t item = 0; item < p->batch; item++)
        if (item != bad && qr_is_sampled(p, item))
            qr_check_solution(p, b, item);
    FOR_EACH_ENTRY(item_block(b->view, 0, bad < 0 ? 0 : b->view.rows, b->view.cols), i, j, unused)
        assert_true(isnan(creal(operand_get(b, i, j, bad))));
}

/* The line through (0, 6), (1, 0) and (2, 0) is 5 - 3 t, and misses by sqrt(6). The transposed system, with the
 * right-hand side (6, 0), has the shortest solution (5, 2, -1). */
ROUTE_TEST(gels_gives_known_solutions) {
    static double given[2][6] = {{1, 1, 1, 0, 1, 2}, {1, 0, 1, 1, 1, 2}};
    FOR_EACH_TYPE(type) {
        for (int wide = 0; wide < 2; wide++) {
            const batchlas_view matrix =
                batchlas_view_packed(BATCHLAS_PTR(given[wide]), 3 - wide, 2 + wide, batchlas_batch(1));
            qr_problem p = {type, matrix.rows, matrix.cols, 1, .given = &matrix};
            qr_prepare(queue, &p);
            operand *b = new_b(queue, &p, 1);
            for (int64_t i = 0; i < p.m; i++)
                operand_set(b, i, 0, 0, i ? 0 : 6);
            operand_send(b);
            assert_ok(batchlas_gels(queue, p.a->view, b->view, NULL));
            assert_ok(batchlas_queue_wait(queue));
            operand_fetch(b);
            const double near = 60 * type_epsilon(type);
            expect_near(b, 0, 0, 0, 5, near);
            expect_near(b, 1, 0, 0, wide ? 2 : -3, near);
            expect_near(b, 2, 0, 0, wide ? -1 : copysign(sqrt(6), creal(operand_get(b, 2, 0, 0))), near);
        }
    }
}

ROUTE_TEST(gels_solves_tall_and_wide_systems) {
    static const int64_t counts[] = {1, 3, 1, 10, 40};
    for (int i = 0; i < COUNT(shapes); i++) {
        FOR_EACH_TYPE(type) {
            if (!qr_is_affordable(type, shapes[i], route + i))
                continue;
            const int64_t entries = shapes[i].m * shapes[i].n;
            qr_problem p = {type, shapes[i].m, shapes[i].n,
                            entries < 60     ? by_place(9, 300, 70)
                            : entries < 4000 ? 3
                                             : 1,
                            .any_layout = i % 2};
            qr_prepare(queue, &p);
            /* Among so many small square items in float, one could be singular. */
            for (int64_t item = 0; p.m == p.n && item < p.batch; item++)
                for (int64_t j = 0; j < p.n; j++)
                    operand_set(p.a, j, j, item, operand_sent(p.a, j, j, item) + 4);
            operand_send(p.a);
            solve_and_check(queue, &p,
                            new_b(queue, &p, counts[(i + type) % (entries < 4000 ? COUNT(counts) : 3)]), -1, 0);
            test_release();
        }
    }
}

ROUTE_TEST(gels_scales_systems_at_the_ends_of_the_range) {
    static const qr_shape sizes[] = {{1, 1}, {3, 3}, {7, 4}, {4, 7}, {128, 8}, {20, 33}, {4100, 2}};
    for (int i = 0; i < COUNT(sizes); i++) {
        FOR_EACH_TYPE(type) {
            qr_problem p = {type, sizes[i].m, sizes[i].n, QR_ZERO, .kinds = QR_ZERO};
            if (!qr_is_affordable(type, sizes[i], route + i))
                continue;
            qr_prepare(queue, &p);
            solve_and_check(queue, &p, new_b(queue, &p, 2), -1, 0);
            test_release();
        }
    }
}

ROUTE_TEST(gels_flags_a_rank_deficient_item) {
    static double nine[] = {1, 4, 7, 2, 5, 8, 3, 6, 9};
    static const qr_shape sizes[] = {{3, 3}, {10, 4}, {4, 10}, {128, 8}, {512, 32}, {4100, 3}};
    for (int i = 0; i < COUNT(sizes); i++) {
        FOR_EACH_TYPE(type) {
            for (int zero = 0; zero < 2 && qr_is_affordable(type, sizes[i], route + i); zero++) {
                qr_problem p = {type, sizes[i].m, sizes[i].n, .batch = 3};
                qr_prepare(queue, &p);
                /* The third column, or row, is the first and a third of the second; or else the second is zero.
                 */
                const int64_t wide = p.m < p.n, line = 2 - zero;
                for (int64_t at = 0; at < (wide ? p.n : p.m); at++) {
                    const double complex sum = operand_sent(p.a, wide ? 0 : at, wide ? at : 0, 1) +
                                               operand_sent(p.a, wide ? 1 : at, wide ? at : 1, 1) / 3;
                    operand_set(p.a, wide ? line : at, wide ? at : line, 1, zero ? 0 : sum);
                }
                for (int at = 0; !i && !zero && at < COUNT(nine); at++)
                    operand_set(p.a, at % 3, at / 3, 1, nine[at]);
                operand_send(p.a);
                operand *b = new_b(queue, &p, 3);
                solve_and_check(queue, &p, b, 1, (int32_t)line + 1);
                operand_send(p.a);
                operand_send(b);
                assert_ok(batchlas_gels(queue, p.a->view, b->view, NULL));
                assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE,
                              "1 item failed; the first, item 1 of batchlas_gels");
                test_release();
            }
        }
    }
}

ROUTE_TEST(gels_flags_an_item_that_is_not_finite) {
    static const qr_shape sizes[] = {{3, 2}, {2, 3}, {128, 8}, {9, 40}, {4100, 2}};
    for (int turn = 0; turn < 4 * COUNT(sizes); turn++) {
        qr_problem p = {type_for(turn + turn / 4), sizes[turn / 4].m, sizes[turn / 4].n, 3, .any_layout = true};
        qr_prepare(queue, &p);
        operand *b = new_b(queue, &p, 2), *spoilt = turn % 2 ? b : p.a;
        operand_set(spoilt, p.m - 1, 1, 1, turn / 2 % 2 ? NAN : INFINITY);
        operand_send(spoilt);
        solve_and_check(queue, &p, b, 1, BATCHLAS_INFO_NOT_FINITE);
        test_release();
    }
}

/* Some of the matrices are singular, in float at least. A flag must then be borne out by geqrf's R, which has
 * been checked on its own. */
static void solve_file(batchlas_queue *queue, const batchlas_view *matrix, batchlas_type type) {
    qr_problem p = {type, matrix->rows, matrix->cols, 1, .given = matrix};
    qr_prepare(queue, &p);
    assert_ok(qr_factor(queue, &p));
    qr_check_factors(&p, -1);
    precise *r = precise_copy(p.a->fetched);
    long double least = 1;
    for (int64_t j = 0; j < p.n; j++)
        least = fminl(least, cabsl(r[j * p.m + j]) / precise_norm(j + 1, r + j * p.m));
    free(r);
    operand_send(p.a);
    operand *b = new_b(queue, &p, 2);
    assert_ok(batchlas_gels(queue, p.a->view, b->view, &(batchlas_gels_options){operand_vector(p.info)}));
    assert_canaries(p.a);
    assert_canaries(b);
    assert_canaries(p.info);
    const double info = creal(operand_get(p.info, 0, 0, 0)), unit = sqrt((double)p.m) * type_epsilon(type);
    assert_that(info ? info > 0 && least < 32 * unit : least > type_epsilon(type),
                "info is %g, with R's least diagonal at %Lg", info, least);
    if (!info)
        qr_check_solution(&p, b, 0);
}

static void solve_large_file(batchlas_queue *queue, const batchlas_view *matrix) {
    qr_problem p = {matrix->type, matrix->rows, matrix->cols, .batch = 1, .given = matrix};
    qr_prepare(queue, &p);
    operand *b = new_b(queue, &p, 1);
    assert_ok(batchlas_gels(queue, p.a->view, b->view, NULL));
    assert_ok(batchlas_queue_wait(queue));
    assert_canaries(b);
    assert_qr_ratio(least_squares_ratio(*matrix, b->sent, b->fetched), 0);
}

ROUTE_TEST(gels_and_geqrf_on_the_data_files) {
    static glob_t files;
    globfree(&files);
    assert_that(!glob(test_data("collection/*.mtx"), 0, NULL, &files), "the collection is missing");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        batchlas_queue *host;
        assert_ok(batchlas_queue_create_host(&host));
        batchlas_matrix read = batchlas_matrix_read(host, files.gl_pathv[i], NULL);
        batchlas_queue_destroy(host);
        assert_ok(read.view.error.status);
        const batchlas_view matrix =
            qr_copy(read.view, type_is_complex(read.view.type) ? BATCHLAS_C128 : BATCHLAS_F64, false);
        batchlas_matrix_free(&read);
        /* Checking factors costs n^3 on the host, so the largest have only their solutions checked. */
        const bool large = matrix.rows > 256;
        FOR_EACH_TYPE(type) {
            test_case("%s in %s", files.gl_pathv[i], type_name(type));
            if (large && type == matrix.type && test_place() == ON_GPU && !is_vendor(route))
                solve_large_file(queue, &matrix);
            else if (!large && qr_is_affordable(type, (qr_shape){matrix.rows, matrix.cols}, route + (int64_t)i))
                solve_file(queue, &matrix, type);
        }
        if (matrix.rows > matrix.cols) {
            const batchlas_view wide = qr_copy(matrix, matrix.type, true);
            qr_problem p = {matrix.type, wide.rows, wide.cols, 1, .given = &wide};
            qr_prepare(queue, &p);
            solve_and_check(queue, &p, new_b(queue, &p, 1), -1, 0);
        }
        test_release();
    }
}
