/* Making views and spans: how layouts resolve, and what is refused. */
#include "support/held.h"

#include <string.h>

static batchlas_view shape(int64_t rows, int64_t cols, int64_t batch, int64_t ld, int64_t stride) {
    return batchlas_view_strided(batchlas_ptr_as(NULL, BATCHLAS_F64), rows, cols, batchlas_batch(batch),
                                 batchlas_ld(ld), batchlas_stride(stride));
}

static batchlas_vector_view vectors(double *data, int64_t size, int64_t batch, int64_t inc, int64_t stride) {
    return batchlas_vector_view_strided(BATCHLAS_PTR(data), size, batchlas_batch(batch), batchlas_inc(inc),
                                        batchlas_stride(stride));
}

TEST(view_zero_means_packed) {
    assert_layout(shape(3, 4, 5, 0, 0), 3, 4, 5, 3, 12);
    assert_layout(shape(3, 4, 5, 7, 0), 3, 4, 5, 7, 28);
    assert_layout(shape(3, 4, 5, 0, 13), 3, 4, 5, 3, 13);
    assert_layout(batchlas_view_packed(batchlas_ptr_as(NULL, BATCHLAS_C64), 2, 6, batchlas_batch(3)), 2, 6, 3,
                  2, 12);
    assert_vector_layout(vectors(NULL, 4, 5, 0, 0), 4, 5, 1, 4);
    assert_vector_layout(vectors(NULL, 4, 5, 3, 0), 4, 5, 3, 12);
    assert_vector_layout(vectors(NULL, 4, 5, 5, 1), 4, 5, 5, 1);
}

TEST(view_accepts_null_data_zero_extents_and_overlap) {
    assert_layout(shape(0, 4, 5, 0, 0), 0, 4, 5, 0, 0);
    assert_layout(shape(3, 0, 5, 0, 0), 3, 0, 5, 3, 0);
    assert_layout(shape(3, 4, 0, 0, 0), 3, 4, 0, 3, 12);
    assert_layout(shape(3, 4, 5, 3, 1), 3, 4, 5, 3, 1);
    assert_ok(batchlas_fill(queue, shape(0, 4, 5, 0, 0), batchlas_real(1)));
    assert_ok(batchlas_fill(queue, shape(3, 4, 0, 0, 0), batchlas_real(1)));
    assert_invalid(batchlas_fill(queue, shape(3, 4, 5, 0, 0), batchlas_real(1)),
                   "batchlas_fill: a has null data");
}

TEST(view_without_data_serves_for_sizing) {
    const batchlas_view a = shape(300, 300, 7, 0, 0);
    size_t bytes = 0;
    assert_ok(batchlas_queue_begin_sizing(queue));
    assert_ok(batchlas_fill_random(queue, a, 1, NULL));
    assert_ok(batchlas_fill_diagonal(queue, a, vectors(NULL, 300, 1, 0, 0), -1));
    assert_ok(batchlas_copy(queue, a, shape(300, 300, 7, 301, 0)));
    assert_ok(batchlas_transpose(queue, a, a));
    assert_ok(batchlas_symmetrize(queue, a, BATCHLAS_UPPER));
    assert_ok(batchlas_fill_pointers(queue, a, NULL));
    assert_ok(batchlas_gather(queue, NULL, batchlas_ld(0), a));
    assert_ok(batchlas_norm(queue, a, vectors(NULL, 1, 7, 0, 0), NULL));
    assert_ok(batchlas_queue_end_sizing(queue, &bytes));
    assert_int_equal(batchlas_queue_workspace_bytes(queue), 0);
    assert_ok(batchlas_queue_wait(queue));
}

TEST(view_refusals_name_the_value) {
    assert_invalid(shape(-3, 4, 5, 0, 0).error.status, "batchlas_view_strided: rows is -3");
    assert_invalid(shape(3, -4, 5, 0, 0).error.status, "cols is -4");
    assert_invalid(shape(3, 4, -5, 0, 0).error.status, "batch is -5");
    assert_invalid(shape(3, 4, 5, -6, 0).error.status, "ld is -6");
    assert_invalid(shape(3, 4, 5, 0, -7).error.status, "stride is -7");
    assert_invalid(shape(3, 4, 5, 2, 0).error.status, "ld is 2, below the 3 rows");
    assert_invalid(vectors(NULL, -1, 1, 0, 0).error.status, "size is -1");
    assert_invalid(vectors(NULL, 1, 1, -2, 0).error.status, "inc is -2");
    assert_invalid(vectors(NULL, 1, 1, 0, -3).error.status, "stride is -3");
    assert_invalid(batchlas_span_of(batchlas_ptr_as(NULL, BATCHLAS_F32), -4).error.status, "size is -4");
    assert_invalid(batchlas_span_of(batchlas_ptr_as(NULL, (batchlas_type)7), 1).error.status,
                   "7 is not a scalar type");
}

TEST(view_refuses_sizes_that_overflow) {
    const int64_t one = 1;
    assert_ok(shape(one << 20, one << 20, (one << 20) - 1, 0, 0).error.status);
    assert_invalid(shape(one << 20, one << 20, one << 20, 0, 0).error.status, "overflows: 1048576 items");
    assert_invalid(shape(one << 32, one << 32, 1, 0, 0).error.status, "overflows");
    assert_invalid(shape(2, 3, 1, INT64_MAX, 0).error.status, "overflows");
    assert_invalid(shape(2, 2, 5, 0, one << 62).error.status, "overflows");
    assert_invalid(vectors(NULL, 5, 1, one << 62, 0).error.status, "overflows");
    assert_invalid(batchlas_span_of(batchlas_ptr_as(NULL, BATCHLAS_C128), one << 60).error.status, "overflows");
    assert_invalid(batchlas_view_broadcast(shape(4, 4, 1, 0, 0), batchlas_batch(INT64_MAX)).error.status,
                   "overflows");
}

TEST(view_error_reaches_the_operation) {
    const batchlas_view bad = shape(3, 4, 5, 2, 0);
    assert_true(!bad.data && !bad.rows && !bad.cols && !bad.batch);
    assert_non_null(strstr(bad.error.reason, "ld is 2"));
    const batchlas_view nested = batchlas_as_row(batchlas_vector_view_item(
        batchlas_view_column(batchlas_view_items(batchlas_view_rows(bad, batchlas_all()), batchlas_all()),
                             batchlas_all(), 0),
        0));
    const batchlas_view outside = batchlas_view_item(shape(3, 4, 5, 0, 0), 9);
    assert_invalid(batchlas_fill_identity(queue, nested), "batchlas_view_strided: ld is 2");
    assert_status(batchlas_scale(queue, batchlas_real(1), outside), BATCHLAS_OUT_OF_RANGE, "[9, 10)");
    assert_invalid(batchlas_prefetch(queue, batchlas_view_span(bad)), "ld is 2");
}

TEST(view_reads_type_and_constness_off_the_pointer) {
    float f32[1];
    const double complex c128[1] = {0};
    batchlas_c64 c64[1];
    const int32_t i32[1] = {0};
    assert_true(BATCHLAS_PTR(f32).type == BATCHLAS_F32 && !BATCHLAS_PTR(f32).read_only);
    assert_true(BATCHLAS_PTR(c128).type == BATCHLAS_C128 && BATCHLAS_PTR(c128).read_only);
    assert_true(BATCHLAS_PTR(c64).type == BATCHLAS_C64 && !BATCHLAS_PTR(c64).read_only);
    assert_true(BATCHLAS_PTR(i32).type == BATCHLAS_I32 && BATCHLAS_PTR(i32).read_only);
    operand *a = operand_new(queue, BATCHLAS_F64, 2, 2, 1, PACKED);
    const batchlas_view fixed =
        batchlas_view_packed(BATCHLAS_PTR((const double *)a->view.data), 2, 2, batchlas_batch(1));
    assert_invalid(batchlas_fill_identity(queue, batchlas_as_row(batchlas_view_row(fixed, 0, batchlas_all()))),
                   "read-only");
    assert_untouched(a);
}

TEST(view_span_runs_from_first_entry_to_last) {
    assert_int_equal(batchlas_view_span(shape(3, 2, 2, 4, 10)).size, 17);
    assert_int_equal(batchlas_view_span(shape(3, 0, 2, 4, 10)).size, 0);
    assert_int_equal(batchlas_vector_view_span(vectors(NULL, 4, 3, 2, 11)).size, 2 * 11 + 3 * 2 + 1);
    double data[17];
    const batchlas_span span = batchlas_span_of(BATCHLAS_PTR(data), 17);
    assert_layout(batchlas_view_in_span(span, 3, 2, batchlas_batch(2), batchlas_ld(4), batchlas_stride(10)), 3,
                  2, 2, 4, 10);
    const batchlas_span rest = batchlas_span_slice(span, batchlas_from(1));
    assert_true(rest.data == data + 1 && rest.size == 16);
    assert_invalid(
        batchlas_view_in_span(rest, 3, 2, batchlas_batch(2), batchlas_ld(4), batchlas_stride(10)).error.status,
        "needs 17 entries, but the span has 16");
    assert_invalid(batchlas_span_slice(span, batchlas_range(3, 3)).error.status, "[3, 3) is empty");
    assert_status(batchlas_span_slice(span, batchlas_range(3, 18)).error.status, BATCHLAS_OUT_OF_RANGE,
                  "[3, 18)");
}

TEST(view_at_gives_the_address) {
    double data[17];
    const batchlas_view v =
        batchlas_view_strided(BATCHLAS_PTR(data), 3, 2, batchlas_batch(2), batchlas_ld(4), batchlas_stride(10));
    FOR_EACH_ENTRY(v, i, j, b)
        assert_ptr_equal(batchlas_view_at(v, i, j, b), data + 10 * b + 4 * j + i);
    assert_true(!batchlas_view_at(v, 3, 0, 0) && strstr(batchlas_last_error(), "row 3"));
    assert_true(!batchlas_view_at(v, 0, -1, 0) && strstr(batchlas_last_error(), "column -1"));
    assert_true(!batchlas_view_at(v, 0, 0, 2) && strstr(batchlas_last_error(), "item 2"));
    assert_null(batchlas_view_at(v, 0, 0, INT64_C(1) << 32));
    assert_ptr_equal(batchlas_vector_view_at(vectors(data, 3, 2, 2, 7), 2, 1), data + 11);
    assert_null(batchlas_vector_view_at(vectors(data, 3, 2, 2, 7), 3, 1));
}

TEST(view_of_vectors_as_matrices) {
    assert_layout(batchlas_as_column(vectors(NULL, 4, 3, 1, 9)), 4, 1, 3, 4, 9);
    assert_invalid(batchlas_as_column(vectors(NULL, 4, 3, 2, 9)).error.status, "inc is 2");
}

TEST(view_broadcast_repeats_one_item_read_only) {
    operand *one = operand_random(queue, BATCHLAS_C64, 5, 3, 1, PADDED),
            *to = operand_new(queue, BATCHLAS_C64, 5, 3, 70, PACKED);
    const batchlas_view repeated = batchlas_view_broadcast(one->view, batchlas_batch(70));
    assert_layout(repeated, 5, 3, 70, one->view.ld, 0);
    assert_ok(batchlas_copy(queue, repeated, to->view));
    assert_canaries(to);
    FOR_EACH_ENTRY(to->view, i, j, b)
        expect(to, i, j, b, operand_sent(one, i, j, 0));
    assert_invalid(batchlas_fill_identity(queue, repeated), "read-only");
    assert_invalid(batchlas_view_broadcast(to->view, batchlas_batch(2)).error.status, "70 items, not 1");
}

/* Counts how often each address is used. Items that interleave without sharing an entry are a valid output. */
TEST(view_is_refused_as_output_exactly_when_items_overlap) {
    for (int round = 0; round < 300; round++, test_release()) {
        operand *memory = operand_new(queue, BATCHLAS_F32, 128, 1, 1, PACKED);
        const int64_t rows = random_int(1, 3), cols = random_int(1, 4), batch = random_int(1, 5);
        const int64_t ld = rows + random_int(0, 12), stride = random_int(1, 14);
        const batchlas_view v =
            batchlas_view_strided(batchlas_ptr_as(memory->view.data, BATCHLAS_F32), rows, cols,
                                  batchlas_batch(batch), batchlas_ld(ld), batchlas_stride(stride));
        test_case("round %d", round);
        bool used[128] = {0}, overlap = false;
        FOR_EACH_ENTRY(v, i, j, b) {
            overlap |= used[b * stride + j * ld + i];
            used[b * stride + j * ld + i] = true;
        }
        assert_status(batchlas_fill(queue, v, batchlas_real(2)),
                      overlap ? BATCHLAS_INVALID_ARGUMENT : BATCHLAS_OK, overlap ? "overlap" : "");
        operand_fetch(memory);
        for (int at = 0; !overlap && at < COUNT(used); at++)
            if (used[at])
                expect(memory, at, 0, 0, 2);
        assert_untouched(memory);
    }
}

DEVICE_TEST(view_of_unusable_memory_is_refused) {
    double host[4] = {0};
    assert_invalid(
        batchlas_fill_identity(queue, batchlas_view_packed(BATCHLAS_PTR(host), 2, 2, batchlas_batch(1))),
        "plain host memory");
    operand *a = operand_new(queue, BATCHLAS_F64, 9, 1, 1, PACKED);
    const batchlas_ptr odd = batchlas_ptr_as((double *)a->view.data + 1, BATCHLAS_C128);
    assert_invalid(batchlas_fill_identity(queue, batchlas_view_packed(odd, 2, 2, batchlas_batch(1))),
                   "not aligned to 16");
    assert_invalid(batchlas_fill_identity(queue, batchlas_view_with_active(a->view, INTS(1), INTS(1))),
                   "active extents");
    assert_untouched(a);
}
