/* syevx and stev, through every route. They share syev's kernels, whose tests go further. */
#include "support/eigenproblem.h"
#include "support/ratios.h"
#include "support/routes.h"

static const int64_t orders[] = {1, 2, 3, 4, 7, 16, 19, 41, 67, 99};

/* Calls `test` on a random call of each routine at each order: in every type on a GPU, and elsewhere in turn.
 */
static void each_call(batchlas_queue *queue, void (*test)(batchlas_queue *, eigenproblem)) {
    for (int i = 0; i < COUNT(orders); i++)
        for (int turn = 0; turn < by_place(2, 4, 1); turn++)
            for (eigen_routine routine = SYEVX; routine <= STEV; routine++)
                test(queue, random_call(routine, type_for(i + turn), orders[i], 3));
}

static void test_every_spectrum(batchlas_queue *queue, eigenproblem e) {
    e.batch = e.n <= 8 ? 70 : SPECTRUM_COUNT;
    for (int round = 0; round < 2; round++) {
        e.values_only = round;
        eigenproblem_test(queue, e);
    }
}

ROUTE_TEST(syevx_and_stev_on_every_spectrum) { each_call(queue, test_every_spectrum); }

static void test_mixed_sizes(batchlas_queue *queue, eigenproblem e) {
    e.batch = e.n <= 16 ? 40 : 9;
    e.with_info = true;
    e.orders = random_orders(e.n, e.batch, e.n > 1);
    eigenproblem_test(queue, e);
}

ROUTE_TEST(syevx_and_stev_on_mixed_sizes) { each_call(queue, test_mixed_sizes); }

static void test_not_finite(batchlas_queue *queue, eigenproblem e) {
    e.with_info = true;
    eigenproblem_prepare(queue, &e);
    const int64_t row = random_int(0, e.n - 1);
    eigenproblem_set(&e, row, row - random_int(0, row > 0), 1, row % 2 ? NAN : INFINITY);
    eigenproblem_send(&e);
    assert_ok(eigenproblem_call(queue, &e));
    assert_ok(batchlas_queue_wait(queue));
    eigenproblem_check(&e);
    e.info = NULL;
    assert_ok(eigenproblem_call(queue, &e));
    assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE,
                  e.routine == STEV ? "item 1 of batchlas_stev, is not finite"
                                    : "item 1 of batchlas_syevx, is not finite");
    test_release();
}

ROUTE_TEST(syevx_and_stev_flag_an_item_that_is_not_finite) { each_call(queue, test_not_finite); }

ROUTE_TEST(syevx_on_the_ends_of_the_spectrum) {
    for (int64_t n = 3; n < 40; n += 17) {
        const int64_t ranges[][2] = {{0, 0}, {n, 0}, {0, 1}, {n - 1, 1}, {0, n}};
        for (int i = 0; i < 2 * COUNT(ranges); i++)
            eigenproblem_test(queue, (eigenproblem){.routine = SYEVX,
                                                    .type = type_for(i),
                                                    .n = n,
                                                    .first = ranges[i / 2][0],
                                                    .k = ranges[i / 2][1],
                                                    .batch = 2,
                                                    .values_only = i % 2,
                                                    .with_info = true});
    }
}

ROUTE_TEST(syevx_and_stev_on_empty_batches_and_items) {
    for (int i = 0; i < 8; i++)
        eigenproblem_test(queue, (eigenproblem){.routine = i / 4 ? STEV : SYEVX,
                                                .type = BATCHLAS_F64,
                                                .n = i % 2 ? 0 : 5,
                                                .batch = i % 2 ? 3 : 0,
                                                .with_info = i / 2 % 2});
}

static batchlas_vector_view twice(const operand *row) {
    return batchlas_view_row(batchlas_view_broadcast(row->view, batchlas_batch(2)), 0, batchlas_all());
}

/* Entries of 2 and -1 give the eigenvalues 2 - 2 cos(k pi / (n + 1)). Without vectors, our own kernels serve
 * far more than OWN_SYEV_LIMIT. */
TEST(stev_gives_known_eigenvalues_of_a_long_tridiagonal) {
    enum { N = OWN_SYEV_LIMIT + 76 };
    double wanted[N];
    for (int i = 0; i < N; i++)
        wanted[i] = 2 - 2 * cos((i + 1) * M_PI / (N + 1));
    for (batchlas_type type = BATCHLAS_F32; type <= BATCHLAS_F64; type++) {
        operand *d = operand_new(queue, type, 1, N, 1, PACKED),
                *e = operand_new(queue, type, 1, N - 1, 1, PADDED),
                *w = operand_new(queue, type, 1, N, 2, PADDED);
        assert_ok(batchlas_fill(queue, d->view, batchlas_real(2)));
        assert_ok(batchlas_fill(queue, e->view, batchlas_real(-1)));
        assert_ok(batchlas_stev(queue, twice(d), twice(e), operand_vector(w), (batchlas_view){0},
                                &(batchlas_stev_options){.job = BATCHLAS_VALUES_ONLY}));
        assert_memory_equal(batchlas_queue_last_route(queue), test_place() == ON_HOST ? "hos" : "own", 3);
        assert_canaries(w);
        assert_true(eigenvalue_ratio(item_block(w->fetched, 1, 1, N), wanted) < 1);
    }
}

DEVICE_TEST(syevx_and_stev_beyond_our_own_kernels) {
    for (eigen_routine routine = SYEVX; routine <= STEV; routine++) {
        eigenproblem e = {.routine = routine, .type = BATCHLAS_F32, .n = OWN_SYEV_LIMIT + 1, .batch = 1};
        e.first = e.k = routine == SYEVX ? 9 : 0;
        eigenproblem_test(queue, e);
        assert_string_equal(batchlas_queue_last_route(queue), "cusolver");
    }
}

ROUTE_TEST_ON(ON_GPU, syevx_and_stev_beyond_the_grid_limits) {
    for (eigen_routine routine = SYEVX; routine <= STEV; routine++) {
        for (int64_t n = 2; n <= 5; n += 3) {
            eigenproblem e = {.routine = routine, .type = BATCHLAS_F32, .n = n, .k = 1, .sample = 997};
            e.batch = n == 2 && route == BATCHLAS_ROUTE_AUTO ? 524281 : 65536;
            eigenproblem_test(queue, e);
        }
    }
}
