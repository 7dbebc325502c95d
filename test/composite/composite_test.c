/* What sygv, the Hermitian functions, gelss, pinv and ortho all promise. */
#include "support/composite.h"

#include <stdio.h>

/* Where time is short, the routines take turns at the larger orders. */
COMPOSITE_TEST(composite_at_every_order) {
    for (int64_t n = 1; n <= 70; n++)
        FOR_EACH_COMPOSITE(routine)
            if (n <= by_place(34, is_vendor(route) ? 34 : 70, 12) || routine == n % 7)
                composite_test(
                    queue, random_composite(routine, type_for(n + routine), n, n > 16 ? by_place(2, 2, 1) : 5));
}

TEST_ON(ON_HOST | ON_GPU, composite_of_large_items) {
    FOR_EACH_COMPOSITE(routine) {
        composite_test(queue, random_composite(routine, type_for(routine), 129, 2));
        if (test_place() == ON_GPU)
            composite_test(queue, random_composite(routine, type_for(routine + 1), 260, 1));
    }
}

/* A run of lanes that spans warps looks for the scaling. */
TEST(composite_of_tall_items) {
    const int64_t m = by_place(2500, 20000, 2500);
    composite_test(queue, (composite){GELSS, BATCHLAS_F32, m, 3, 2, .batch = 3, .shift_a = 100, .shift_b = 90});
    composite_test(queue, (composite){ORTHO, BATCHLAS_C128, m, 3, 2, .batch = 3, .shift_a = -1000});
    composite_test(queue, (composite){PINV, BATCHLAS_F64, 3, m, .batch = 3, .shift_a = -1000});
}

COMPOSITE_TEST(composite_of_empty_items_succeeds) {
    FOR_EACH_COMPOSITE(routine) {
        composite_test(queue, (composite){routine, BATCHLAS_F64, 0, 0, .batch = 2});
        composite_test(queue, (composite){routine, BATCHLAS_C64, 0, 0, .batch = 2, .without_info = true});
        composite_test(queue, (composite){routine, BATCHLAS_F64, 3, 3, .batch = 0});
    }
    static const int64_t sizes[][3] = {{0, 3, 1}, {0, 3, 2}, {3, 0, 1}, {3, 0, 2}, {3, 2, 0}};
    for (int i = 0; i < COUNT(sizes); i++)
        for (composite_routine routine = GELSS; routine <= (sizes[i][0] ? ORTHO : PINV); routine++)
            composite_test(
                queue, (composite){routine, type_for(i), sizes[i][0], sizes[i][1], sizes[i][2], .batch = 2});
}

/* Puts a NaN or an Inf where it is read, in a or in b. */
static void spoil(composite *p, int64_t item, bool in_b) {
    operand *o = in_b && p->b->view.cols && !p->shared_b ? p->b : p->a;
    const int64_t i = random_int(0, o->view.rows - 1), j = random_int(0, o->view.cols - 1);
    const bool mirrored = p->routine < GELSS && (i < j) != p->upper;
    operand_set(o, mirrored ? j : i, mirrored ? i : j, item, random_int(0, 1) ? NAN : INFINITY);
    operand_send(o);
    p->infos[item] = BATCHLAS_INFO_NOT_FINITE;
}

static void solve_with_a_failure(batchlas_queue *queue, const composite *p, int64_t item) {
    char message[100];
    snprintf(message, sizeof message, "1 item failed; the first, item %" PRId64 " of %s", item,
             composite_name(p->routine));
    assert_ok(composite_call(queue, p));
    assert_status(batchlas_queue_wait(queue), p->without_info ? BATCHLAS_NUMERICAL_FAILURE : BATCHLAS_OK,
                  p->without_info ? message : "");
    composite_check(p);
}

COMPOSITE_TEST(composite_flags_an_item_that_is_not_finite) {
    static const int64_t orders[] = {1, 3, 9, 34};
    for (int i = 0; i < 4 * COUNT(orders); i++) {
        FOR_EACH_COMPOSITE(routine) {
            composite p = random_composite(routine, type_for(i + routine), orders[i / 4], 3);
            composite_prepare(queue, &p);
            spoil(&p, 1, i % 2);
            solve_with_a_failure(queue, &p, 1);
            test_release();
        }
    }
}

TEST(composite_of_hermitian_items_honours_mixed_sizes) {
    static const int32_t orders[] = {5, 0, 12, -1, 1, 7, 11};
    for (composite_routine routine = SYGV; routine <= LOGARITHM; routine++) {
        FOR_EACH_TYPE(type) {
            composite p = random_composite(routine, type, 12, COUNT(orders));
            p.orders = orders;
            p.in_place = false;
            p.shift_a = routine == SYGV || routine == LOGARITHM ? 120 : 0;
            composite_prepare(queue, &p);
            solve_with_a_failure(queue, &p, 3);
            test_release();
        }
    }
}

static size_t need_of(batchlas_queue *queue, const composite *p, size_t cap) {
    composite shapes = *p;
    operand **const parts[] = {&shapes.a, &shapes.b, &shapes.x, &shapes.values, &shapes.rank, &shapes.info};
    operand bare[COUNT(parts)];
    for (int i = 0; i < COUNT(parts); i++) {
        bare[i] = **parts[i];
        bare[i].view.data = NULL;
        *parts[i] = &bare[i];
    }
    size_t bytes = 0;
    assert_ok(batchlas_queue_set_workspace_cap(queue, cap));
    assert_ok(batchlas_queue_begin_sizing(queue));
    assert_ok(composite_call(queue, &shapes));
    assert_ok(batchlas_queue_end_sizing(queue, &bytes));
    return bytes;
}

/* The supplied workspace is full of NaN, and just as large as sizing said, under a cap that cuts the batch. */
COMPOSITE_TEST(composite_repeats_its_bits_in_a_small_workspace) {
    FOR_EACH_COMPOSITE(routine) {
        composite p = random_composite(routine, type_for(routine), 9, 83);
        p.m += routine >= GELSS ? 40 : 0;
        p.without_info = routine % 2 == 0;
        composite_prepare(queue, &p);
        spoil(&p, p.batch - 2, false);
        const size_t least = need_of(queue, &p, 1), most = need_of(queue, &p, 0),
                     cap = least + (most - least) / 3, bytes = need_of(queue, &p, cap);
        assert_true(least < most);
        assert_in_range(bytes, least, cap);

        operand *room = operand_new(queue, BATCHLAS_F32, (int64_t)bytes / 4 + 1, 1, 1, PACKED);
        assert_ok(batchlas_queue_set_workspace(queue, room->view.data, least - 1));
        assert_status(composite_call(queue, &p), BATCHLAS_OUT_OF_MEMORY, "the supplied workspace has");
        composite_assert_untouched(&p);

        assert_ok(batchlas_queue_set_workspace(queue, room->view.data, bytes));
        solve_with_a_failure(queue, &p, p.batch - 2);
        const void *x = operand_snapshot(p.x), *values = operand_snapshot(p.values);
        composite_restore(&p);
        solve_with_a_failure(queue, &p, p.batch - 2);
        assert_true(operand_matches(p.x, x) && operand_matches(p.values, values));
        assert_canaries(room);
        assert_ok(batchlas_queue_set_workspace(queue, NULL, 0));
        test_release();
    }
}

TEST(composite_of_many_small_items) {
    FOR_EACH_COMPOSITE(routine) {
        composite p = {routine, type_for(routine), 2, routine == ORTHO ? 1 : 2, 1, .exponent = -0.5};
        p.batch = by_place(3000, routine % 2 ? 65536 : 524281, 300);
        composite_test(queue, p);
    }
}

DEVICE_TEST(smoke_test_of_the_composite_kernels) {
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    FOR_EACH_COMPOSITE(routine) {
        composite p = random_composite(routine, type_for(routine), routine % 2 ? 3 : 10, 5);
        p.exponent = -0.5;
        p.shift_a = routine == EXPONENTIAL ? 0 : type_is_single(p.type) ? 122 : 1018;
        composite_prepare(queue, &p);
        spoil(&p, 2, true);
        solve_with_a_failure(queue, &p, 2);
        test_release();
    }
    composite_test(queue,
                   (composite){GELSS, BATCHLAS_F32, 2100, 2, 1, .batch = 2, .shift_a = 100, .shift_b = 90});
    composite_test(queue, (composite){PINV, BATCHLAS_F32, 2, 17000, .batch = 1, .shift_a = -122});
}
