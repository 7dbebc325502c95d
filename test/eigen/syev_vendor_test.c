/* What only the route through cuSOLVER does: items shared among blocks, padding, and chunks of uneven size. */
#include "support/eigenproblem.h"

DEVICE_TEST(syev_by_vendor_pads_and_flags_items_that_several_blocks_share) {
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_VENDOR));
    const int32_t orders[] = {190, 185, 2, -1, 0, 97};
    FOR_EACH_TYPE(type) {
        eigenproblem e = random_eigenproblem(type, orders[0], COUNT(orders));
        e.orders = orders;
        e.with_info = true;
        e.values_only = type == BATCHLAS_C128;
        eigenproblem_prepare(queue, &e);
        eigenproblem_set(&e, 184, 150, 1, NAN);
        operand_send(e.a);
        assert_ok(eigenproblem_call(queue, &e));
        assert_ok(batchlas_queue_wait(queue));
        eigenproblem_check(&e);
        test_release();
    }
}

DEVICE_TEST(syev_by_vendor_stays_within_every_cap) {
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_VENDOR));
    const eigenproblem problem = {.type = BATCHLAS_F64, .n = 6, .batch = 41, .all_kinds = true};
    eigenproblem e = problem;
    eigenproblem_prepare(queue, &e);
    size_t bytes[2];
    for (size_t cap = 0; cap < 2; cap++) {
        assert_ok(batchlas_queue_set_workspace_cap(queue, cap));
        assert_ok(batchlas_queue_begin_sizing(queue));
        assert_ok(eigenproblem_call(queue, &e));
        assert_ok(batchlas_queue_end_sizing(queue, &bytes[cap]));
    }
    const size_t most = bytes[0], least = bytes[1];
    for (size_t sixteenths = 0; sixteenths <= 16; sixteenths++) {
        const size_t cap = least + (most - least) * sixteenths / 16;
        assert_ok(batchlas_queue_set_workspace_cap(queue, cap));
        eigenproblem_test(queue, problem);
        assert_in_range(batchlas_queue_workspace_bytes(queue), least, cap);
    }
}

/* Reducing such a matrix leaves rounding errors of the same form, smaller at each step. */
DEVICE_TEST(syev_by_vendor_solves_constant_matrices_of_every_order) {
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_VENDOR));
    int32_t orders[100];
    const int64_t n = by_place(0, COUNT(orders), 12);
    for (int32_t item = 0; item < n; item++)
        orders[item] = item + 1;
    FOR_EACH_TYPE(type)
        eigenproblem_test(
            queue, (eigenproblem){.type = type, .n = n, .batch = n, .kind = SPECTRUM_ONES, .orders = orders});
}
