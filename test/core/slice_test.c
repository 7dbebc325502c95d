/* Parts of views. */
#include "support/held.h"

#define assert_out_of_range(view, text) assert_status((view).error.status, BATCHLAS_OUT_OF_RANGE, text)

/* 4 items of 5 x 6, with ld 8 and stride 53. */
static batchlas_view parent(batchlas_queue *queue) {
    return operand_new(queue, BATCHLAS_F64, 5, 6, 4, PADDED)->view;
}

static int64_t offset(const void *data, batchlas_view from) {
    return (const double *)data - (double *)from.data;
}

TEST(slice_blocks_keep_ld_and_stride) {
    const batchlas_view v = parent(queue),
                        block = batchlas_view_block(v, batchlas_range(1, 4), batchlas_from(2));
    assert_layout(block, 3, 4, 4, 8, 53);
    assert_int_equal(offset(block.data, v), 17);
    const batchlas_view rows = batchlas_view_rows(block, batchlas_from(2));
    assert_layout(rows, 1, 4, 4, 8, 53);
    assert_int_equal(offset(rows.data, v), 19);
    assert_layout(batchlas_view_block(v, batchlas_all(), batchlas_all()), 5, 6, 4, 8, 53);
}

TEST(slice_rows_and_columns_are_vectors) {
    const batchlas_view v = parent(queue);
    const batchlas_vector_view row = batchlas_view_row(v, 2, batchlas_range(1, 5)),
                               column = batchlas_view_column(v, batchlas_from(3), 5);
    assert_vector_layout(row, 4, 4, 8, 53);
    assert_int_equal(offset(row.data, v), 10);
    assert_vector_layout(column, 2, 4, 1, 53);
    assert_int_equal(offset(column.data, v), 43);
    const batchlas_vector_view part =
        batchlas_vector_view_items(batchlas_vector_view_slice(row, batchlas_from(1)), batchlas_range(1, 3));
    assert_vector_layout(part, 3, 2, 8, 53);
    assert_int_equal(offset(part.data, v), 71);
    assert_int_equal(offset(batchlas_vector_view_item(part, 1).data, v), 124);
}

TEST(slice_items) {
    const batchlas_view v = parent(queue), last = batchlas_view_item(v, 3);
    assert_layout(last, 5, 6, 1, 8, 53);
    assert_int_equal(offset(last.data, v), 159);
    assert_layout(batchlas_view_items(v, batchlas_from(1)), 5, 6, 3, 8, 53);
    const batchlas_view none = batchlas_view_items(v, batchlas_range(4, 4));
    assert_layout(none, 5, 6, 0, 8, 53);
    assert_ok(batchlas_fill_identity(queue, none));
    assert_out_of_range(batchlas_view_item(v, 4), "items [4, 5) are not within [0, 4)");
    assert_out_of_range(batchlas_view_item(v, -1), "[-1, 0)");
    assert_out_of_range(batchlas_view_item(v, INT64_MAX), "9223372036854775807");
    assert_invalid(batchlas_view_items(v, batchlas_range(3, 2)).error.status, "inverted");
}

TEST(slice_empty_is_invalid_and_outside_is_out_of_range) {
    const batchlas_view v = parent(queue);
    const batchlas_slice all = batchlas_all();
    assert_invalid(batchlas_view_block(v, batchlas_range(2, 2), all).error.status, "rows [2, 2) is empty");
    assert_invalid(batchlas_view_block(v, all, batchlas_from(6)).error.status, "columns [6, 6) is empty");
    assert_invalid(batchlas_view_rows(v, batchlas_range(3, 1)).error.status, "[3, 1) is inverted");
    assert_invalid(batchlas_view_row(v, 0, batchlas_range(0, 0)).error.status, "empty");
    assert_invalid(batchlas_view_column(v, batchlas_range(4, 4), 0).error.status, "empty");
    assert_out_of_range(batchlas_view_block(v, batchlas_range(0, 6), all), "rows [0, 6) are not within [0, 5)");
    assert_out_of_range(batchlas_view_block(v, all, batchlas_range(-1, 2)), "columns [-1, 2)");
    assert_out_of_range(batchlas_view_block(v, all, batchlas_range(0, -1)), "columns [0, -1)");
    assert_out_of_range(batchlas_view_rows(v, batchlas_from(6)), "rows [6, 5)");
    assert_out_of_range(batchlas_view_row(v, 5, all), "rows [5, 6)");
    assert_out_of_range(batchlas_view_row(v, -1, all), "rows [-1, 0)");
    assert_out_of_range(batchlas_view_column(v, all, 6), "columns [6, 7)");
    assert_out_of_range(batchlas_vector_view_slice(batchlas_view_row(v, 0, all), batchlas_range(0, 7)),
                        "[0, 7)");
}

TEST(slice_leading_block_may_take_another_layout) {
    const batchlas_view v = parent(queue);
    assert_layout(batchlas_view_leading(v, 2, 3, batchlas_ld(0), batchlas_stride(-1)), 2, 3, 4, 8, 53);
    assert_layout(batchlas_view_leading(v, 2, 3, batchlas_ld(2), batchlas_stride(0)), 2, 3, 4, 2, 53);
    const batchlas_view tall = batchlas_view_leading(v, 10, 3, batchlas_ld(10), batchlas_stride(30));
    assert_layout(tall, 10, 3, 4, 10, 30);
    assert_ptr_equal(tall.data, v.data);
    assert_out_of_range(batchlas_view_leading(v, 6, 3, batchlas_ld(0), batchlas_stride(0)), "[0, 6)");
    assert_invalid(batchlas_view_leading(v, 3, 3, batchlas_ld(2), batchlas_stride(0)).error.status, "ld is 2");
    assert_invalid(batchlas_view_leading(v, 5, 6, batchlas_ld(0), batchlas_stride(54)).error.status,
                   "need 207 entries");
}

static batchlas_slice random_slice(int64_t length) {
    const int64_t begin = random_int(0, length - 1);
    return batchlas_range(begin, random_int(begin + 1, length));
}

static bool contains(batchlas_slice slice, int64_t index) { return index >= slice.begin && index < slice.end; }

/* A fill through nested slices reaches exactly the parent's active entries that lie inside them. */
TEST(slice_reaches_its_own_entries_alone) {
    FOR_EACH_TRIAL(t) {
        const subject a = subject_new(queue, &t, t.type, t.rows, t.cols, false);
        batchlas_slice rows = random_slice(t.rows), cols = random_slice(t.cols);
        const batchlas_slice items = random_slice(t.batch);
        batchlas_view part =
            batchlas_view_block(batchlas_view_items(a.view, items), batchlas_from(rows.begin), cols);
        const batchlas_slice height = batchlas_range(0, rows.end - rows.begin);
        const int64_t kind = random_int(0, 3);
        if (kind == 0) {
            part = batchlas_view_rows(part, height);
        } else if (kind == 1) {
            part = batchlas_as_row(batchlas_view_row(part, height.end - 1, batchlas_all()));
            rows.begin = rows.end - 1;
        } else {
            const batchlas_vector_view column = batchlas_view_column(part, height, part.cols - 1);
            part = kind == 2 ? batchlas_as_column(column) : batchlas_as_row(column);
            cols.begin = cols.end - 1;
        }
        assert_ok(batchlas_fill(queue, part, batchlas_real(3)));
        operand_fetch(a.o);
        FOR_EACH_ACTIVE(a, i, j, b)
            if (contains(rows, i) && contains(cols, j) && contains(items, b))
                expect(a.o, i, j, b, 3);
        assert_untouched(a.o);
    }
}
