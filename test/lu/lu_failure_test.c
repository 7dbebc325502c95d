/* The LU routines on items that are singular, not finite, badly scaled or ill-formed. */
#include "support/lu_problem.h"
#include "support/routes.h"
#include "support/trial.h"

/* Orders for groups of lanes, for a warp, for two rows a lane, for a block, and for the route through gemm. */
static const int64_t orders[] = {3, 20, 35, 66, 300};

static int order_count(lu_routine routine) {
    return COUNT(orders) - (test_place() == ON_STANDIN || (routine != GETRF && routine != GESV));
}

static lu_problem three_items(batchlas_queue *queue, lu_routine routine, batchlas_type type, int64_t n) {
    lu_problem p = {routine, type, .n = n, .sides = n % 2 ? 1 + 17 * random_int(0, 1) : 2, .batch = 3};
    p.trans = (batchlas_trans)random_int(BATCHLAS_NO_TRANS, BATCHLAS_CONJ_TRANS);
    p.in_place = random_int(0, 1);
    lu_prepare(queue, &p);
    return p;
}

static void call_and_check(batchlas_queue *queue, lu_problem *p) {
    lu_send(p);
    assert_ok(lu_call(queue, p));
    lu_check(p);
    test_release();
}

#define FOR_EACH_CASE(routine, i, type)                                                                        \
    FOR_EACH_LU_ROUTINE(routine)                                                                               \
    for (int i = 0, type = BATCHLAS_F32 + (int)random_int(0, 3); i < order_count(routine);                     \
         i++, type = BATCHLAS_F32 + (type - BATCHLAS_F32 + 1) % 4)

ROUTE_TEST(lu_flags_an_item_that_is_not_finite) {
    FOR_EACH_CASE(routine, i, type) {
        const int64_t n = orders[i], row = random_int(0, n - 1),
                      col = random_int(0, 1) ? row : random_int(0, n - 1);
        lu_problem p = three_items(queue, routine, type, n);
        lu_load(&p);
        const double bad = random_int(0, 1) ? NAN : -INFINITY;
        operand_set(p.a, row, col, 1, type_is_complex(type) && row % 2 ? CMPLX(1, bad) : bad);
        p.wanted[1] = BATCHLAS_INFO_NOT_FINITE;
        if (routine == GETRS || routine == GESV) {
            operand_set(p.b, row, p.sides - 1, 2, bad);
            p.wanted[2] = BATCHLAS_INFO_NOT_FINITE;
        }
        call_and_check(queue, &p);
    }
}

ROUTE_TEST(lu_flags_a_nan_that_is_never_a_pivot) {
    static const double matrix[3][3] = {{-1, 2, 3}, {NAN, 5, 6}, {7, 8, 10}};
    FOR_EACH_TYPE(type) {
        lu_problem p = three_items(queue, GETRF, type, 3);
        for (int at = 0; at < 9; at++)
            entry_set(&p.original, at / 3, at % 3, 1, matrix[at / 3][at % 3]);
        p.wanted[1] = BATCHLAS_INFO_NOT_FINITE;
        lu_run(queue, &p);
    }
}

ROUTE_TEST(lu_flags_the_first_zero_pivot) {
    FOR_EACH_CASE(routine, i, type) {
        const int64_t n = orders[i], zero = random_int(0, n - 2);
        lu_problem p = three_items(queue, routine, type, n);
        for (int64_t row = 0; row < n; row++) {
            entry_set(&p.original, row, zero, 1, 0);
            entry_set(&p.original, row, n - 1, 1, 0);
        }
        p.wanted[1] = (int32_t)zero + 1;
        lu_load(&p);
        call_and_check(queue, &p);
    }
}

ROUTE_TEST(lu_of_all_ones_is_finite_and_has_no_inverse) {
    FOR_EACH_TYPE(type) {
        lu_problem p = {GETRF, type, .n = 3, .batch = 1};
        lu_prepare(queue, &p);
        FOR_EACH_ENTRY(p.original, i, j, item)
            entry_set(&p.original, i, j, item, 1);
        p.wanted[0] = 2;
        lu_run(queue, &p);
        FOR_EACH_ENTRY(p.original, i, j, item) {
            assert_entry(p.a->fetched, i, j, item, !i || !j);
            assert_entry(p.pivots->fetched, 0, j, item, (double)j + 1);
        }
        assert_ok(batchlas_getri(queue, p.a_view, operand_vector(p.pivots), NULL));
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, "getri");
    }
}

/* The route for these is cuSOLVER's. */
DEVICE_TEST(lu_flags_one_large_item) {
    const double entries[] = {0, NAN, 1e-42};
    const int32_t infos[] = {78, BATCHLAS_INFO_NOT_FINITE, 0};
    for (int i = 0; i < COUNT(entries); i++) {
        lu_problem p = {GETRF, BATCHLAS_F32, 530, 520, .batch = 1};
        lu_prepare(queue, &p);
        for (int64_t row = 0; row < p.m; row++)
            entry_set(&p.original, row, 77, 0, entries[i] * random_real());
        p.wanted[0] = infos[i];
        lu_run(queue, &p);
        assert_string_equal(batchlas_queue_last_route(queue), "cusolver");
    }
}

/* An Inf outranks a zero pivot. The last shape's panel is too tall for the registers. */
TEST(lu_flags_rectangles) {
    static const int64_t shapes[][2] = {{7, 3}, {3, 7}, {40, 18}, {18, 40}, {540, 4}};
    for (int i = 0; i < COUNT(shapes); i++) {
        lu_problem p = {GETRF, type_for(i), shapes[i][0], shapes[i][1], .batch = 3};
        lu_prepare(queue, &p);
        FOR_EACH_ENTRY(p.original, row, col, item)
            if (col == 1 && item)
                entry_set(&p.original, row, col, item, 0);
        entry_set(&p.original, p.m - 1, p.n - 1, 2, INFINITY);
        p.wanted[1] = 2;
        p.wanted[2] = BATCHLAS_INFO_NOT_FINITE;
        lu_run(queue, &p);
    }
}

ROUTE_TEST(lu_survives_pivots_out_of_range) {
    static const double pivots[] = {0, -1, INT32_MAX, INT32_MIN};
    FOR_EACH_CASE(routine, i, type) {
        if (routine != GETRS && routine != GETRI)
            continue;
        lu_problem p = three_items(queue, routine, type, orders[i]);
        lu_load(&p);
        operand_set(p.pivots, 0, random_int(0, p.n - 1), 0, pivots[random_int(0, COUNT(pivots) - 1)]);
        operand_set(p.pivots, 0, random_int(0, p.n - 1), 2, (double)p.n + 1);
        p.wanted[0] = p.wanted[2] = BATCHLAS_INFO_SHAPES_DISAGREE;
        call_and_check(queue, &p);
    }
}

static void scale_item(const batchlas_view *v, int64_t item, double factor) {
    for (int64_t j = 0; j < v->cols; j++)
        for (int64_t i = 0; i < v->rows; i++)
            entry_set(v, i, j, item, factor * entry_get(v, i, j, item));
}

/* The last item's entries are subnormal, which leaves its inverse out of range but not its solutions. */
ROUTE_TEST(lu_keeps_the_whole_range) {
    FOR_EACH_CASE(routine, i, type) {
        lu_problem p = three_items(queue, routine, type, orders[i]);
        const bool single = type_is_single(type), inverts = routine == GETRI || routine == INVERSE;
        const double factors[] = {single ? 1e30 : 1e300, single ? 1e-30 : 1e-300,
                                  single ? 0x1p-135 : 0x1p-1035};
        for (int64_t item = 0; item < COUNT(factors); item++) {
            scale_item(&p.original, item, factors[item]);
            if (!inverts)
                scale_item(&p.b->sent, item, factors[item]);
        }
        p.wanted[2] = inverts ? BATCHLAS_INFO_NOT_FINITE : 0;
        lu_load(&p);
        call_and_check(queue, &p);
    }
}

/* The least subnormal and the largest finite number, as pivots beside ordinary ones. Each step is exact. */
ROUTE_TEST(lu_divides_by_the_ends_of_the_range) {
    for (int64_t n = 4; n < 50; n += 32)
        FOR_EACH_TYPE(type) {
            const double least = type_is_single(type) ? FLT_TRUE_MIN : DBL_TRUE_MIN;
            const double largest = type_is_single(type) ? FLT_MAX : DBL_MAX;
            lu_problem p = {GESV, type, .n = n, .sides = 1, .batch = 1};
            lu_prepare(queue, &p);
            FOR_EACH_ENTRY(p.original, i, j, item) {
                entry_set(&p.original, i, j, item, i != j ? 0 : i == 0 ? least : i == 2 ? largest : 1);
                operand_set(p.b, i, 0, item,
                            i == 0   ? 3 * least
                            : i == 1 ? 6 * least
                            : i == 2 ? largest / 2
                                     : 1);
            }
            entry_set(&p.original, 1, 0, 0, 2 * least);
            lu_run(queue, &p);
            assert_entry(p.pivots->fetched, 0, 0, 0, 2);
            assert_entry(p.a->fetched, 1, 0, 0, 0.5);
            assert_entry(p.b->fetched, 0, 0, 0, 3);
            assert_true(cabs(operand_get(p.b, 2, 0, 0) - 0.5) <= 2 * type_epsilon(type));
        }
}

/* Item 1 has a size past the capacity, item 2 is not square, and item 3 has a b of another height. */
TEST(lu_leaves_alone_an_item_whose_shapes_disagree) {
    FOR_EACH_CASE(routine, i, type) {
        const int32_t n = (int32_t)orders[i];
        if (n > 100)
            continue;
        lu_problem p = {routine, type, .n = n, .sides = n, .batch = 4};
        lu_prepare(queue, &p);
        lu_load(&p);
        const batchlas_span full = device_ints(queue, p.cols, 4);
        p.a_view = batchlas_view_with_active(
            p.a_view, device_ints(queue, (int32_t[]){n, n + 1, n, n}, 4),
            device_ints(queue, (int32_t[]){n, n, routine == GETRF ? -1 : n - 1, n}, 4));
        p.b_view =
            batchlas_view_with_active(p.b_view, device_ints(queue, (int32_t[]){n, n, n, n - 1}, 4), full);
        for (int item = 1; item < (p.b == p.a || routine == GETRF ? 3 : 4); item++) {
            p.rows[item] = p.cols[item] = p.steps[item] = 0;
            p.wanted[item] = BATCHLAS_INFO_SHAPES_DISAGREE;
        }
        call_and_check(queue, &p);
    }
}

ROUTE_TEST(lu_without_info_tells_the_queue) {
    assert_ok(batchlas_queue_set_workspace_cap(queue, 1));
    lu_problem p = {INVERSE, BATCHLAS_F32, .n = 33, .batch = 3, .without_info = true};
    lu_prepare(queue, &p);
    scale_item(&p.original, 2, 0);
    p.wanted[2] = 1;
    lu_run(queue, &p);
    assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, "item 2");
    assert_ok(batchlas_queue_wait(queue));
}
