/* The queue's workspace: its cap, a supplied buffer, and the sizing mode. */
#include "support/eigenproblem.h"
#include "support/product.h"
#include "support/routes.h"

#define WORKSPACE_TEST(name) ROUTE_TEST_ON(ON_GPU | ON_STANDIN, name)

/* Every route needs workspace for it. A bad item late in the batch shows that pieces count items rightly. */
static eigenproblem prepared(batchlas_queue *queue, bool with_info) {
    eigenproblem e = {.type = BATCHLAS_F64,
                      .n = 81,
                      .batch = by_place(5, 201, 5),
                      .all_kinds = true,
                      .with_info = with_info,
                      .layout_w = PADDED};
    eigenproblem_prepare(queue, &e);
    eigenproblem_set(&e, 3, 2, e.batch - 2, NAN);
    operand_send(e.a);
    return e;
}

static void solve(batchlas_queue *queue, const eigenproblem *e) {
    operand_send(e->a);
    operand_send(e->w);
    assert_ok(eigenproblem_call(queue, e));
    if (e->info)
        assert_ok(batchlas_queue_wait(queue));
    else
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE,
                      test_place() == ON_GPU ? "1 item failed; the first, item 199 "
                                             : "1 item failed; the first, item 3 ");
    eigenproblem_check(e);
}

/* What the problem needs under a cap, from its shapes alone. The queue is left with the default cap. */
static size_t sized(batchlas_queue *queue, eigenproblem e, size_t cap) {
    size_t bytes = 1;
    e.a_view.data = e.w_view.data = NULL;
    assert_ok(batchlas_queue_set_workspace_cap(queue, cap));
    assert_ok(batchlas_queue_begin_sizing(queue));
    assert_ok(eigenproblem_call(queue, &e));
    assert_ok(batchlas_queue_end_sizing(queue, &bytes));
    assert_ok(batchlas_queue_set_workspace_cap(queue, 0));
    return bytes;
}

static operand *supply(batchlas_queue *queue, size_t bytes) {
    operand *buffer = operand_new(queue, BATCHLAS_F32, (int64_t)(bytes + 3) / 4, 1, 1, PACKED);
    assert_ok(batchlas_queue_set_workspace(queue, buffer->view.data, bytes));
    assert_int_equal(batchlas_queue_workspace_bytes(queue), bytes);
    return buffer;
}

ROUTE_TEST(workspace_sizing_runs_nothing_and_foretells_the_need) {
    const eigenproblem e = prepared(queue, true);
    const size_t bytes = sized(queue, e, 0);
    assert_true((bytes == 0) == (test_place() == ON_HOST));
    assert_int_equal(batchlas_queue_workspace_bytes(queue), 0);
    assert_untouched(e.info);
    solve(queue, &e);
    assert_int_equal(batchlas_queue_workspace_bytes(queue), bytes);
}

ROUTE_TEST(workspace_sizing_reports_the_largest_of_several_calls) {
    const eigenproblem e = prepared(queue, true);
    product p = {.type = BATCHLAS_C64, .m = 3, .n = 4, .k = 5, .batch = 2, .alpha = 1};
    product_prepare(queue, &p);
    size_t bytes = 0;
    assert_ok(batchlas_queue_begin_sizing(queue));
    assert_ok(eigenproblem_call(queue, &e));
    assert_ok(product_call(queue, &p));
    assert_ok(batchlas_queue_end_sizing(queue, &bytes));
    assert_int_equal(bytes, sized(queue, e, 0));
    assert_untouched(e.a);
    assert_untouched(e.w);
    assert_untouched(p.c);
}

TEST(workspace_sizing_refuses_calls_out_of_turn) {
    size_t bytes = 1;
    assert_invalid(batchlas_queue_end_sizing(queue, &bytes), "the queue is not sizing");
    assert_ok(batchlas_queue_begin_sizing(queue));
    assert_invalid(batchlas_queue_begin_sizing(queue), "already sizing");
    assert_status(batchlas_matrix_create(queue, BATCHLAS_F32, 2, 2, batchlas_batch(1), NULL).view.error.status,
                  BATCHLAS_UNSUPPORTED, "during sizing");
    assert_invalid(batchlas_queue_end_sizing(queue, NULL), "bytes is NULL");
    assert_ok(batchlas_queue_end_sizing(queue, &bytes));
    assert_int_equal(bytes, 0);
}

WORKSPACE_TEST(workspace_cap_cuts_the_batch) {
    const eigenproblem with_info = prepared(queue, true), without_info = prepared(queue, false);
    const size_t least = sized(queue, with_info, 1), most = sized(queue, with_info, 0);
    assert_true(least < most);
    const size_t cap = least + (most - least) / 3;
    assert_ok(batchlas_queue_set_workspace_cap(queue, cap));
    solve(queue, &with_info);
    solve(queue, &without_info);
    assert_in_range(batchlas_queue_workspace_bytes(queue), least, cap);
}

WORKSPACE_TEST(workspace_exceeds_a_tiny_cap_by_the_smallest_piece) {
    const eigenproblem e = prepared(queue, false);
    const size_t least = sized(queue, e, 1);
    assert_ok(batchlas_queue_set_workspace_cap(queue, 1));
    solve(queue, &e);
    assert_int_equal(batchlas_queue_workspace_bytes(queue), least);
}

DEVICE_TEST(workspace_cap_cuts_the_pointer_arrays_of_gemm) {
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_VENDOR_POINTERS));
    assert_ok(batchlas_queue_set_workspace_cap(queue, 2048));
    product_test(queue, (product){.type = BATCHLAS_C64,
                                  .m = 3,
                                  .n = 2,
                                  .k = 4,
                                  .batch = 500,
                                  .alpha = I,
                                  .beta = 1,
                                  .broadcast_b = true,
                                  .with_info = true,
                                  .layout_c = PADDED});
    assert_in_range(batchlas_queue_workspace_bytes(queue), 1, 2048);
}

WORKSPACE_TEST(workspace_may_be_supplied) {
    const eigenproblem e = prepared(queue, true);
    const size_t least = sized(queue, e, 1);
    const size_t sizes[] = {sized(queue, e, (size_t)16 << 20), 2 * least + 12};
    for (int i = 0; i < COUNT(sizes); i++) {
        operand *buffer = supply(queue, sizes[i]);
        solve(queue, &e);
        assert_canaries(buffer);
        assert_memory_not_equal(buffer->sent.data, buffer->fetched.data, sizes[i]);
    }
    assert_ok(batchlas_queue_set_workspace(queue, NULL, 0));
    assert_int_equal(batchlas_queue_workspace_bytes(queue), 0);
}

WORKSPACE_TEST(workspace_that_is_too_small_is_refused) {
    const eigenproblem e = prepared(queue, true);
    operand *buffer = supply(queue, sized(queue, e, 1) - 1);
    assert_status(eigenproblem_call(queue, &e), BATCHLAS_OUT_OF_MEMORY, "the supplied workspace has");
    assert_untouched(buffer);
    assert_untouched(e.a);
    assert_untouched(e.w);
    assert_untouched(e.info);
    assert_ok(batchlas_queue_set_workspace(queue, NULL, 0));
    solve(queue, &e);
}

DEVICE_TEST(workspace_must_be_aligned_device_memory) {
    static _Alignas(256) char on_host[256];
    const operand *misaligned = operand_new(queue, BATCHLAS_F32, 64, 1, 1, (layout){.misaligned = true});
    assert_invalid(batchlas_queue_set_workspace(queue, misaligned->view.data, 256), "not aligned to 256 bytes");
    assert_invalid(batchlas_queue_set_workspace(queue, on_host, 256), "plain host memory");
    assert_int_equal(batchlas_queue_workspace_bytes(queue), 0);
}
