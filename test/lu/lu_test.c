/* The LU routines on regular items: every size, shape and route. */
#include "support/lu_problem.h"
#include "support/lu_ratios.h"
#include "support/routes.h"
#include "support/trial.h"

static batchlas_type any_type(void) { return (batchlas_type)random_int(BATCHLAS_F32, BATCHLAS_C128); }
static batchlas_trans any_trans(void) {
    return (batchlas_trans)random_int(BATCHLAS_NO_TRANS, BATCHLAS_CONJ_TRANS);
}

static void solve(batchlas_queue *queue, lu_problem p) {
    p.in_place = random_int(0, 1);
    p.trans = p.trans ? p.trans : any_trans();
    lu_solve(queue, &p);
    test_release();
}

/* Each routine meets each type at every fourth order. The stand-in's shuffles are slow, so it skips some. */
ROUTE_TEST(lu_of_every_order_to_70) {
    const bool thins = test_place() == ON_STANDIN;
    for (int64_t n = 1 + (thins ? route % 4 : 0); n <= 70; n += thins && route != BATCHLAS_ROUTE_AUTO ? 7 : 1)
        FOR_EACH_LU_ROUTINE(routine)
    if (!thins || n <= 17 || (routine != GETRI && routine != INVERSE) || n % 8 == routine / 4)
        solve(queue, (lu_problem){routine, type_for(n + routine), .n = n, .sides = 1 + n % 3,
                                  .batch = n <= 8    ? by_place(3, 67, 9)
                                           : n <= 16 ? 5
                                                     : by_place(2, 2, 1)});
}

/* Each side of every kernel with two rows for a lane. */
DEVICE_TEST(lu_in_registers_above_a_warp) {
    static const int64_t orders[] = {33, 36, 37, 40, 41, 44, 45};
    for (int i = 0; i < COUNT(orders); i++)
        for (batchlas_type type = BATCHLAS_F32; type <= BATCHLAS_F64; type++) {
            const int64_t n = orders[i], less = random_int(1, n - 1);
            solve(queue, (lu_problem){GESV, type, .n = n, .sides = 1 + i % 3, .batch = by_place(1, 9, 1)});
            solve(queue, (lu_problem){GETRF, type, .m = i % 2 ? n : less, .n = i % 2 ? less : n, .batch = 2});
        }
}

/* Around the ends of shared memory, of a block for each item, and of a thread for each row. */
ROUTE_TEST_ON(ON_HOST | ON_GPU, lu_of_large_orders) {
    static const int64_t orders[][4] = {{89, 128, 128, 89},   {128, 168, 169, 119}, {239, 169, 168, 120},
                                        {241, 200, 200, 128}, {257, 257, 257, 257}, {520, 513, 400, 400}};
    for (int i = 0; i < COUNT(orders); i++)
        FOR_EACH_TYPE(type) {
            const int64_t n = orders[i][type - BATCHLAS_F32];
            solve(queue, (lu_problem){GESV, type, .n = n, .sides = 2, .batch = 3});
            solve(queue, (lu_problem){GETRS, type, .n = n, .sides = 1, .batch = 1});
            if (!i)
                solve(queue, (lu_problem){type % 2 ? GETRI : INVERSE, type, .n = n, .batch = 1});
        }
}

ROUTE_TEST(lu_of_one_large_item) {
    const int64_t n = by_place(300, 700, 520);
    solve(queue, (lu_problem){GESV, any_type(), .n = n, .sides = 1, .batch = 1});
    const char *const routes[] = {"cusolver", "own", "cusolver", "cublas_pointers"};
    if (test_place() != ON_HOST)
        assert_string_equal(batchlas_queue_last_route(queue), routes[route - BATCHLAS_ROUTE_AUTO]);
}

TEST(lu_of_rectangles) {
    static const int64_t shapes[][2] = {{1, 4},   {4, 1},    {3, 2},   {2, 7},     {8, 5},
                                        {16, 9},  {5, 31},   {32, 17}, {33, 1},    {1, 33},
                                        {40, 16}, {16, 40},  {20, 70}, {75, 35},   {35, 75},
                                        {600, 5}, {530, 20}, {7, 600}, {1500, 40}, {40, 1500}};
    for (int i = 0; i < COUNT(shapes); i++)
        for (int round = 0; round < by_place(4, 4, 1); round++)
            solve(queue, (lu_problem){GETRF, type_for(i + round), shapes[i][0], shapes[i][1],
                                      .batch = shapes[i][0] + shapes[i][1] < 64 ? 9 : by_place(2, 2, 1)});
}

ROUTE_TEST(lu_with_every_transpose_and_count_of_sides) {
    static const int64_t sizes[][2] = {{3, 0},  {3, 1},  {7, 5},  {5, 70}, {20, 1},
                                       {37, 0}, {37, 1}, {50, 9}, {35, 20}};
    for (int i = 0; i < COUNT(sizes); i++) {
        lu_problem p = {GESV, any_type(), .n = sizes[i][0], .sides = sizes[i][1], .batch = 2};
        solve(queue, p);
        p.routine = GETRS;
        for (p.trans = BATCHLAS_NO_TRANS; p.trans <= BATCHLAS_CONJ_TRANS; p.trans++) {
            p.type = p.trans == BATCHLAS_NO_TRANS ? any_type() : i % 2 ? BATCHLAS_C64 : BATCHLAS_C128;
            solve(queue, p);
        }
    }
}

/* Eight such columns are more than the solver's share of shared memory, so it works on them in place. */
TEST(lu_solves_long_columns) {
    solve(queue, (lu_problem){GETRS, BATCHLAS_C128, .n = 460, .sides = 8, .batch = 1});
}

TEST(lu_of_mixed_sizes) {
    static const int64_t orders[] = {3, 8, 13, 32, 45, 66, 130};
    for (int i = 0; i < COUNT(orders); i++)
        FOR_EACH_LU_ROUTINE(routine) {
            const int64_t n = orders[i], batch = n <= 13   ? by_place(20, 300, 20)
                                                 : n <= 45 ? by_place(9, 20, 4)
                                                           : 3;
            if (test_place() != ON_STANDIN || n < 130 || routine == GETRF || routine == GESV)
                solve(queue, (lu_problem){routine, n < 130 ? any_type() : BATCHLAS_C128, .n = n, .sides = 3,
                                          .batch = batch, .mixed = true});
        }
}

ROUTE_TEST(lu_of_nothing) {
    FOR_EACH_LU_ROUTINE(routine) {
        solve(queue, (lu_problem){routine, any_type(), .n = 0, .sides = 2, .batch = 3});
        solve(queue, (lu_problem){routine, any_type(), .n = 4, .sides = 2, .batch = 0});
    }
    solve(queue, (lu_problem){GETRF, any_type(), .m = 40, .n = 0, .batch = 3});
}

/* Every other test gives getrs and getri the factors of LAPACK. This one goes the other way. */
ROUTE_TEST(lu_factors_serve_lapack) {
    static const int64_t orders[] = {4, 15, 32, 67};
    for (int i = 0; i < COUNT(orders); i++) {
        const int64_t n = orders[i];
        lu_problem p = {GETRF, type_for(i + route), .n = n, .batch = 1, .packed = true};
        lu_solve(queue, &p);
        operand *b = operand_random(queue, p.type, n, 2, 1, PACKED);
        operand_fetch(b);
        lapack_getrs(p.a->fetched, p.pivots->fetched.data, b->fetched);
        assert_true(getrs_ratio(p.original, BATCHLAS_NO_TRANS, b->fetched, b->sent) < LU_RATIO_LIMIT);
    }
}

/* A Hadamard matrix ties at every step, and is factored exactly. The second item has a first column whose
 * entries differ in their last bits. */
TEST(lu_chooses_the_pivots_of_lapack) {
    static const int64_t orders[] = {4, 8, 16, 32, 64};
    for (int i = 0; i < COUNT(orders); i++)
        FOR_EACH_TYPE(type) {
            const int64_t n = orders[i];
            lu_problem p = {GETRF, type, .n = n, .batch = 2};
            lu_prepare(queue, &p);
            FOR_EACH_ENTRY(p.original, row, col, item) {
                const int64_t rank = (5 * row + 3) % n; /* a permutation, since n is a power of two */
                const double near_one = 1 + (double)(rank % 3) * type_epsilon(type);
                const double hadamard = __builtin_parityll((uint64_t)(rank & col)) ? -1 : 1;
                entry_set(&p.original, row, col, item, !item ? hadamard : !col ? near_one : row == col ? 8 : 0);
            }
            lu_run(queue, &p);
            int32_t *pivots = test_memory((size_t)n, sizeof *pivots);
            for (int64_t item = 0; item < p.batch; item++) {
                assert_int_equal(lapack_getrf(item_block(p.original, item, n, n), pivots), 0);
                for (int64_t k = 0; k < (item ? 1 : n); k++)
                    assert_entry(p.pivots->fetched, 0, k, item, pivots[k]);
            }
            test_release();
        }
}

TEST(lu_solves_with_broadcast_factors) {
    for (int64_t n = 6; n < 50; n += 30) {
        lu_problem p = {GETRS, any_type(), .n = n, .sides = 1, .batch = 3};
        lu_prepare(queue, &p);
        FOR_EACH_ENTRY(p.original, i, j, item)
            entry_set(&p.original, i, j, item, entry_get(&p.original, i, j, 0));
        p.a_view = batchlas_view_broadcast(batchlas_view_item(p.a_view, 0), batchlas_batch(p.batch));
        lu_run(queue, &p);
    }
}

ROUTE_TEST(lu_cuts_the_batch_to_the_workspace_and_repeats_its_bits) {
    FOR_EACH_LU_ROUTINE(routine) {
        lu_problem p = {routine, BATCHLAS_F64, .n = 34, .sides = 18, .batch = 5, .in_place = true};
        size_t bytes = 0;
        assert_ok(batchlas_queue_set_workspace_cap(queue, 25000));
        lu_solve(queue, &p);
        const void *a = operand_snapshot(p.a), *b = operand_snapshot(p.b);
        assert_ok(batchlas_queue_begin_sizing(queue));
        assert_ok(lu_call(queue, &p));
        assert_ok(batchlas_queue_end_sizing(queue, &bytes));
        assert_true(bytes <= batchlas_queue_workspace_bytes(queue));
        assert_true(batchlas_queue_workspace_bytes(queue) <= 25000);
        assert_that(operand_matches(p.a, a) && operand_matches(p.b, b), "sizing wrote to an operand");

        /* Now with exactly that much, and full of NaN. */
        operand *workspace = operand_new(queue, BATCHLAS_F32, (int64_t)bytes / 4 + 1, 1, 1, PACKED);
        assert_ok(batchlas_queue_set_workspace(queue, workspace->view.data, bytes));
        lu_send(&p);
        assert_ok(lu_call(queue, &p));
        assert_that(operand_matches(p.a, a) && operand_matches(p.b, b), "a second call gave other bits");
        assert_canaries(workspace);
        assert_ok(batchlas_queue_set_workspace(queue, NULL, 0));
        test_release();
    }
}
