/* What gemm refuses, and what it says. A refused call changes nothing. */
#include "support/product.h"

static product prepared(batchlas_queue *queue) {
    product p = {
        .type = BATCHLAS_F64, .m = 2, .n = 4, .k = 3, .batch = 5, .alpha = 1, .beta = 1, .with_info = true};
    product_prepare(queue, &p);
    return p;
}

static batchlas_status multiply(batchlas_queue *queue, batchlas_view a, batchlas_view b, batchlas_view c,
                                batchlas_gemm_options options) {
    return batchlas_gemm(queue, batchlas_real(1), a, b, batchlas_real(1), c, &options);
}

static void assert_unharmed(batchlas_queue *queue, const product *p) {
    assert_untouched(p->c);
    assert_untouched(p->info);
    assert_ok(product_call(queue, p));
    assert_ok(batchlas_queue_wait(queue));
    product_check(p);
}

static const batchlas_gemm_options none;

TEST(gemm_refuses_shapes_that_do_not_fit) {
    const product p = prepared(queue);
    const batchlas_view a = p.a->view, b = p.b->view, c = p.c->view;
    const batchlas_slice one = batchlas_range(0, 1);
    assert_invalid(multiply(queue, a, batchlas_view_rows(b, one), c, none),
                   "batchlas_gemm: b has 1 rows, but a has 3 columns");
    assert_invalid(multiply(queue, a, b, batchlas_view_rows(c, one), none), "c has 1 rows, but a has 2 rows");
    assert_invalid(multiply(queue, a, b, batchlas_view_block(c, batchlas_all(), one), none),
                   "c has 1 columns, but b has 4 columns");
    assert_invalid(multiply(queue, a, b, c, (batchlas_gemm_options){.trans_a = BATCHLAS_TRANS}),
                   "b has 3 rows, but a has 2 rows");
    assert_invalid(multiply(queue, a, b, c, (batchlas_gemm_options){.order = BATCHLAS_ROW_MAJOR}),
                   "a has 2 columns, but b has 4 rows");
    assert_invalid(multiply(queue, a, batchlas_view_item(b, 0), c, none), "b has 1 items, but a has 5 items");
    assert_invalid(multiply(queue, a, b, batchlas_view_items(c, batchlas_from(1)), none), "c has 4 items");
    assert_unharmed(queue, &p);
}

TEST(gemm_refuses_wrong_types_flags_and_factors) {
    const product p = prepared(queue);
    const batchlas_view a = p.a->view, b = p.b->view, c = p.c->view;
    assert_invalid(multiply(NULL, a, b, c, none), "the queue is NULL");
    assert_invalid(multiply(queue, a, operand_new(queue, BATCHLAS_F32, 3, 4, 5, PACKED)->view, c, none),
                   "b is F32, but a is F64");
    assert_invalid(multiply(queue, operand_new(queue, BATCHLAS_I32, 2, 3, 5, PACKED)->view, b, c, none),
                   "a is I32");
    assert_invalid(multiply(queue, a, b, c, (batchlas_gemm_options){.trans_b = (batchlas_trans)BATCHLAS_UPPER}),
                   "trans_b is 212");
    assert_invalid(multiply(queue, a, b, c, (batchlas_gemm_options){.order = (batchlas_order)1}), "order is 1");
    assert_invalid(batchlas_gemm(queue, batchlas_complex(1, 2), a, b, batchlas_real(0), c, NULL),
                   "alpha has the imaginary part 2");
    assert_invalid(batchlas_gemm(queue, batchlas_real(1), a, b, batchlas_complex(0, -3), c, NULL),
                   "beta has the imaginary part -3");
    const batchlas_vector_view short_info =
        batchlas_vector_view_items(operand_vector(p.info), batchlas_from(1));
    assert_invalid(multiply(queue, a, b, c, (batchlas_gemm_options){.info = short_info}), "info has 4 items");
    const batchlas_vector_view real_info = operand_vector(operand_new(queue, BATCHLAS_F32, 1, 1, 5, PACKED));
    assert_invalid(multiply(queue, a, b, c, (batchlas_gemm_options){.info = real_info}), "info is F32");
    assert_unharmed(queue, &p);
}

TEST(gemm_refuses_an_output_that_it_may_not_write) {
    const product p = prepared(queue);
    const batchlas_view a = p.a->view, b = p.b->view, c = p.c->view;
    const batchlas_batch_tag batch = batchlas_batch(5);
    const double *constant = c.data;
    assert_invalid(multiply(queue, a, b, batchlas_view_packed(BATCHLAS_PTR(constant), 2, 4, batch), none),
                   "c is read-only");
    assert_invalid(multiply(queue, a, b, batchlas_view_broadcast(batchlas_view_item(c, 0), batch), none),
                   "c is read-only");
    const batchlas_view overlapping =
        batchlas_view_strided(batchlas_ptr_as(c.data, c.type), 2, 4, batch, batchlas_ld(2), batchlas_stride(7));
    assert_invalid(multiply(queue, a, b, overlapping, none), "the items of c overlap");
    assert_invalid(multiply(queue, a, b, batchlas_view_rows(b, batchlas_range(0, 2)), none),
                   "c and b are the same memory");
    assert_invalid(
        multiply(queue, a, b, batchlas_view_packed(batchlas_ptr_as(NULL, c.type), 2, 4, batch), none),
        "c has null data");
    assert_unharmed(queue, &p);
}

TEST(gemm_returns_a_carried_error_even_for_an_empty_batch) {
    const product p = prepared(queue);
    const batchlas_slice no_items = batchlas_range(0, 0);
    const batchlas_view a = batchlas_view_items(p.a->view, no_items),
                        c = batchlas_view_items(p.c->view, no_items);
    assert_status(multiply(queue, a, batchlas_view_rows(p.b->view, batchlas_range(0, 9)), c, none),
                  BATCHLAS_OUT_OF_RANGE, "b carries an error");
    assert_ok(multiply(queue, a, batchlas_view_items(p.b->view, no_items), c, none));
    assert_string_equal(batchlas_queue_last_route(queue), "");
    assert_unharmed(queue, &p);
}

/* C aligns a complex number as its parts, and the GPU as a whole. */
TEST(gemm_handles_or_refuses_a_complex_pointer_aligned_to_half_an_entry) {
    operand *parts = operand_new(queue, BATCHLAS_F64, 2, 1, 1, (layout){.misaligned = true});
    operand *c = operand_new(queue, BATCHLAS_C128, 1, 1, 1, PACKED);
    operand_set(parts, 0, 0, 0, 2);
    operand_set(parts, 1, 0, 0, 3);
    operand_send(parts);
    const batchlas_view a =
        batchlas_view_packed(batchlas_ptr_as(parts->view.data, BATCHLAS_C128), 1, 1, batchlas_batch(1));
    const batchlas_status status =
        batchlas_gemm(queue, batchlas_real(1), a, a, batchlas_real(0), c->view, NULL);
    if (test_place() == ON_HOST) {
        assert_ok(status);
        assert_canaries(c);
        assert_true(operand_get(c, 0, 0, 0) == -5 + 12 * I);
    } else {
        assert_invalid(status, "is not aligned to 16 bytes");
        assert_untouched(c);
    }
}
