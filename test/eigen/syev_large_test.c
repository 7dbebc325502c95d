/* syev past the orders that a group takes, and what only the kernels with a block for each item do. */
#include "support/eigenproblem.h"
#include "support/held.h"
#include "support/routes.h"

/* The tree gains a level, and a column takes twice the lanes, after each power of two. */
DEVICE_TEST(syev_on_each_side_of_every_boundary) {
    static const int64_t orders[] = {97,  127, 128, 129, 193, 255,  256,  257, 385,
                                     511, 512, 513, 641, 769, 1023, 1024, 1025};
    for (int i = 0; i < by_place(0, COUNT(orders), 4); i++) {
        FOR_EACH_TYPE(type) {
            if ((test_place() == ON_STANDIN || orders[i] > 200) && (type + i) % 4)
                continue;
            eigenproblem e = random_eigenproblem(type, orders[i], by_place(0, 2, 1));
            e.kind = SPECTRUM_RANDOM;
            e.values_only = false;
            eigenproblem_test(queue, e);
            assert_string_equal(batchlas_queue_last_route(queue),
                                e.n > own_syev_limit(queue, type) ? "cusolver" : "own_blocks");
        }
    }
}

DEVICE_TEST(syev_passes_from_groups_to_blocks) {
    static const int64_t largest[] = {96, 80, 80, 64};
    FOR_EACH_TYPE(type) {
        for (int more = 0; more < 2; more++) {
            eigenproblem e = random_eigenproblem(type, largest[type - BATCHLAS_F32] + more, by_place(0, 3, 1));
            e.values_only = false;
            eigenproblem_test(queue, e);
            assert_string_equal(batchlas_queue_last_route(queue), more ? "own_blocks" : "own");
        }
    }
}

/* The first item just fits the registers, and the second has one step by strips. */
DEVICE_TEST(syev_where_the_triangle_outgrows_the_registers) {
    static const int32_t largest[] = {257, 193, 193, 129};
    for (int turn = 0; turn < by_place(0, 16, 1); turn++) {
        const batchlas_type type = type_for(turn + 3);
        const int32_t n = largest[type - BATCHLAS_F32], orders[] = {n, n + 1, 0, 1, 2, 17};
        eigenproblem e = random_eigenproblem(type, n + 1, COUNT(orders));
        e.orders = orders;
        eigenproblem_test(queue, e);
    }
}

/* The last strips of the triangle leave shared memory first. The smaller item has none of them. */
DEVICE_TEST(syev_where_the_triangle_outgrows_shared_memory) {
    static const int32_t least[] = {322, 226, 226, 158};
    FOR_EACH_TYPE(type) {
        for (int32_t more = by_place(0, 0, 12); more <= 12; more += 4) {
            const int32_t n = least[type - BATCHLAS_F32] + more, orders[] = {n, 40};
            eigenproblem e = random_call(SYEVX, type, n, COUNT(orders));
            e.kind = SPECTRUM_RANDOM;
            e.orders = orders;
            e.values_only = false;
            e.first = 30;
            e.k = 4;
            eigenproblem_test(queue, e);
        }
    }
}

GPU_TEST(syev_of_every_spectrum_on_large_items) {
    FOR_EACH_TYPE(type) {
        for (int round = 0; round < 2; round++)
            eigenproblem_test(queue, (eigenproblem){.type = type,
                                                    .n = round                  ? 100
                                                         : type == BATCHLAS_F32 ? 340
                                                                                : 170,
                                                    .batch = SPECTRUM_COUNT,
                                                    .all_kinds = true,
                                                    .values_only = round});
    }
}

/* Above n = 512 the last two stages take their wide forms, and blocks share the reduction of a few items of one
 * size. The stand-in has time for one tridiagonal item. */
DEVICE_TEST(smoke_test_of_syev_on_wide_items) {
    for (int turn = 0; turn < by_place(0, 8, 1); turn++) {
        const int32_t n = (int32_t)random_int(513, by_place(0, 700, 516)), orders[] = {n, 40, 513};
        eigenproblem e =
            random_call(test_place() == ON_GPU ? SYEVX : STEV, type_for(turn), n, by_place(0, 3, 1));
        e.orders = turn >= 4 ? orders : NULL;
        e.all_kinds = true;
        e.values_only = false;
        e.first = turn >= 4 ? 30 : 0;
        e.k = turn >= 4 ? 6 : n;
        eigenproblem_test(queue, e);
        test_release();
    }
}

/* Fewer lanes share an eigenvalue as the batch grows. */
DEVICE_TEST(syev_by_blocks_on_batches_that_fill_the_card) {
    FOR_EACH_TYPE(type) {
        eigenproblem e = {.routine = SYEVX, .type = type, .batch = by_place(0, 700, 140), .sample = 50};
        e.k = e.n = 98;
        e.values_only = type % 2;
        if (test_place() == ON_STANDIN && type != BATCHLAS_F32)
            continue;
        eigenproblem_test(queue, e);
        assert_string_equal(batchlas_queue_last_route(queue), "own_blocks");
    }
}

TEST(syev_by_blocks_stays_within_every_cap) {
    eigenproblem problem = {.type = BATCHLAS_C64, .n = 97, .batch = 5, .all_kinds = true, .with_info = true};
    for (size_t cap = 200000; cap < 600000; cap *= 2) {
        assert_ok(batchlas_queue_set_workspace_cap(queue, cap));
        problem.orders = random_orders(problem.n, problem.batch, true);
        eigenproblem_test(queue, problem);
        assert_true(batchlas_queue_workspace_bytes(queue) <= cap);
    }
}

/* A block for each item would otherwise leave half of an H100 idle. */
DEVICE_TEST(syev_of_128_items_of_order_512_takes_one_piece) {
    const int64_t n = 512;
    const batchlas_view a =
        batchlas_view_packed(batchlas_ptr_as(NULL, BATCHLAS_C128), n, n, batchlas_batch(128));
    const batchlas_vector_view w =
        batchlas_vector_view_packed(batchlas_ptr_as(NULL, BATCHLAS_F64), n, batchlas_batch(128));
    size_t bytes = 0;
    assert_ok(batchlas_queue_set_workspace_cap(queue, SIZE_MAX));
    assert_ok(batchlas_queue_begin_sizing(queue));
    assert_ok(batchlas_syev(queue, a, w, NULL));
    assert_ok(batchlas_queue_end_sizing(queue, &bytes));
    assert_in_range(bytes, 1, (size_t)1 << 30);
}

/* Every item is the identity but the last, which is a random one. */
GPU_TEST(syev_past_32_bit_offsets) {
    enum { N = 512, BATCH = 8209 };
    eigenproblem last = {.type = BATCHLAS_F32, .n = N, .batch = 1};
    eigenproblem_prepare(queue, &last);
    const batchlas_view a =
        held_matrix(batchlas_matrix_create(queue, last.type, N, N, batchlas_batch(BATCH),
                                           &(batchlas_matrix_options){.memory = BATCHLAS_DEVICE}))
            ->view;
    operand *w = operand_new(queue, last.type, 1, N, BATCH, PACKED);
    assert_ok(batchlas_fill_triangular(queue, a, BATCHLAS_LOWER, batchlas_real(1), batchlas_real(0)));
    assert_ok(batchlas_copy(queue, last.a_view, batchlas_view_item(a, BATCH - 1)));
    assert_ok(batchlas_syev(queue, a, operand_vector(w), NULL));
    assert_ok(batchlas_copy(queue, batchlas_view_item(a, BATCH - 1), last.a_view));
    assert_ok(batchlas_copy(queue, batchlas_view_item(w->view, BATCH - 1), last.w->view));
    assert_ok(batchlas_queue_wait(queue));
    eigenproblem_check(&last);
    assert_canaries(w);
    for (int64_t item = 0; item < BATCH - 1; item++)
        assert_true(operand_get(w, 0, item % N, item) == 1);
}
