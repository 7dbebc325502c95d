/* Attaching active extents. The trials of each routine cover what it does with them. */
#include "support/held.h"

static batchlas_matrix *mixed_ones(batchlas_queue *queue) {
    batchlas_matrix *m = held_matrix(batchlas_matrix_ones(queue, BATCHLAS_F64, 4, 3, batchlas_batch(3),
                                                          &(batchlas_matrix_options){.ld = 5}));
    assert_ok(batchlas_matrix_set_active(queue, m, INTS(2, 4, 0), INTS(3, 1, 2)));
    return m;
}

/* For extents in shared storage. */
static void assert_extents(batchlas_view view, const int32_t *rows, const int32_t *cols) {
    assert_ok(view.error.status);
    for (int64_t item = 0; item < view.batch; item++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the callers give one extent for each item */
        assert_int_equal(batchlas_extent_of(view.active_rows, view.rows, item), rows[item]);
        assert_int_equal(batchlas_extent_of(view.active_cols, view.cols, item), cols[item]);
    }
}

static const int32_t mixed_rows[] = {2, 4, 0}, mixed_cols[] = {3, 1, 2};

static void assert_inside_and_outside(batchlas_view host, double inside, double outside) {
    FOR_EACH_ENTRY(host, i, j, b)
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the view has three items */
        assert_entry(host, i, j, b, i < mixed_rows[b] && j < mixed_cols[b] ? inside : outside);
}

TEST(active_set_copies_the_extents_and_keeps_the_capacity) {
    for (batchlas_memory memory = BATCHLAS_SHARED; memory <= BATCHLAS_DEVICE; memory++) {
        batchlas_matrix *m = held_matrix(batchlas_matrix_ones(queue, BATCHLAS_F32, 4, 3, batchlas_batch(3),
                                                              &(batchlas_matrix_options){.memory = memory}));
        int32_t rows[] = {2, 4, 0};
        assert_ok(batchlas_matrix_set_active(queue, m, batchlas_span_of(BATCHLAS_PTR(rows), 3),
                                             device_ints(queue, mixed_cols, 3)));
        rows[0] = rows[2] = 4;
        assert_layout(m->view, 4, 3, 3, 4, 12);
        assert_ok(batchlas_fill(queue, m->view, batchlas_real(2)));
        assert_inside_and_outside(downloaded(queue, m->view), 2, 1);
        assert_ok(batchlas_matrix_set_active(queue, m, (batchlas_span){0}, (batchlas_span){0}));
        assert_ok(batchlas_scale(queue, batchlas_real(3), m->view));
        assert_inside_and_outside(downloaded(queue, m->view), 6, 3);
    }
}

TEST(active_set_refusals_keep_the_old_extents) {
    batchlas_matrix *m = mixed_ones(queue);
    const float floats[3] = {0};
    assert_invalid(batchlas_matrix_set_active(queue, m, INTS(1, 1), INTS(1, 1, 1)),
                   "2 row and 3 column extents for 3 items");
    assert_invalid(batchlas_matrix_set_active(queue, m, INTS(1, 1, 1), (batchlas_span){0}), "0 column extents");
    assert_invalid(batchlas_matrix_set_active(queue, m, INTS(1, 5, 1), INTS(1, 1, 1)),
                   "item 1 has 5 active rows, outside 0 to 4");
    assert_invalid(batchlas_matrix_set_active(queue, m, INTS(1, 1, 1), INTS(1, 1, -1)),
                   "item 2 has -1 active columns");
    assert_invalid(
        batchlas_matrix_set_active(queue, m, batchlas_span_of(BATCHLAS_PTR(floats), 3), INTS(1, 1, 1)), "I32");
    assert_invalid(batchlas_matrix_set_active(queue, NULL, INTS(1), INTS(1)), "holds nothing");
    assert_extents(m->view, mixed_rows, mixed_cols);
}

TEST(active_with_borrows_and_is_read_in_stream_order) {
    operand *a = operand_new(queue, BATCHLAS_F32, 4, 4, 3, PADDED),
            *sizes = operand_new(queue, BATCHLAS_I32, 3, 1, 1, PACKED);
    const batchlas_span span = batchlas_view_span(sizes->view);
    const batchlas_view mixed = batchlas_view_with_active(a->view, span, span);
    assert_ptr_equal(mixed.active_rows.sizes, span.data);
    assert_ok(batchlas_fill(queue, sizes->view, batchlas_real(3)));
    assert_ok(batchlas_fill(queue, mixed, batchlas_real(1)));
    assert_ok(batchlas_fill(queue, sizes->view, batchlas_real(2)));
    assert_ok(batchlas_fill(queue, mixed, batchlas_real(5)));
    operand_fetch(a);
    FOR_EACH_ENTRY(a->view, i, j, b)
        if (i < 3 && j < 3)
            expect(a, i, j, b, i < 2 && j < 2 ? 5 : 1);
    assert_untouched(a);
    assert_null(batchlas_view_with_active(mixed, (batchlas_span){0}, (batchlas_span){0}).active_rows.sizes);
}

TEST(active_vectors_serve_as_right_hand_sides) {
    const batchlas_span sizes = device_ints(queue, (int32_t[]){2, 4, 0}, 3);
    const batchlas_batch_tag batch = batchlas_batch(3);
    const batchlas_view a = batchlas_view_with_active(
        held_matrix(batchlas_matrix_identity(queue, BATCHLAS_F64, 4, batch, NULL))->view, sizes, sizes);
    const batchlas_view whole = held_matrix(batchlas_matrix_ones(queue, BATCHLAS_F64, 4, 1, batch, NULL))->view;
    const batchlas_vector_view x =
        batchlas_vector_view_with_active(batchlas_view_column(whole, batchlas_all(), 0), sizes);
    assert_ok(batchlas_trsm(queue, batchlas_real(3), a, batchlas_as_column(x), NULL));
    assert_ok(batchlas_queue_wait(queue));
    FOR_EACH_ENTRY(whole, i, j, b)
        assert_entry(whole, i, j, b, b == 1 || (b == 0 && i < 2) ? 3 : 1);

    const batchlas_vector_view cleared = batchlas_vector_view_with_active(x, (batchlas_span){0});
    assert_true(!cleared.active_size.sizes && !cleared.active_across.sizes);
    assert_invalid(batchlas_vector_view_with_active(x, INTS(1, 2)).error.status, "for 3 items");
}

TEST(active_extents_limit_the_views_access_but_not_the_owners) {
    const batchlas_matrix *m = mixed_ones(queue);
    FOR_EACH_ENTRY(m->view, i, j, b) {
        double *entry = (double *)m->view.data + 15 * b + 5 * j + i;
        assert_ptr_equal(batchlas_matrix_at(m, i, j, b), entry);
        assert_ptr_equal(batchlas_view_at(m->view, i, j, b),
                         i < mixed_rows[b] && j < mixed_cols[b] ? entry : NULL);
    }
    assert_null(batchlas_matrix_at(m, 4, 0, 0));
}

TEST(active_extents_follow_slices) {
    const batchlas_view v = mixed_ones(queue)->view;
    assert_extents(batchlas_view_block(v, batchlas_range(1, 3), batchlas_from(1)), (int32_t[]){1, 2, 0},
                   (int32_t[]){2, 0, 1});
    assert_extents(batchlas_view_items(v, batchlas_from(1)), mixed_rows + 1, mixed_cols + 1);
    assert_extents(batchlas_view_leading(v, 3, 2, batchlas_ld(0), batchlas_stride(0)), (int32_t[]){2, 3, 0},
                   (int32_t[]){2, 1, 2});
    assert_extents(batchlas_as_row(batchlas_view_row(v, 2, batchlas_all())), (int32_t[]){0, 1, 0}, mixed_cols);
    assert_extents(batchlas_as_column(batchlas_view_column(v, batchlas_all(), 1)), mixed_rows,
                   (int32_t[]){1, 0, 1});
    assert_invalid(batchlas_view_leading(v, 2, 2, batchlas_ld(2), batchlas_stride(0)).error.status,
                   "active extents");

    assert_invalid(batchlas_view_broadcast(batchlas_view_item(v, 0), batchlas_batch(2)).error.status,
                   "active extents");
}

TEST(active_extents_survive_row_major_conversions) {
    const batchlas_view v = mixed_ones(queue)->view;
    assert_ok(batchlas_fill_random(queue, v, 5, NULL));
    const batchlas_matrix *by_rows = held_matrix(batchlas_matrix_to_row_major(queue, v, NULL));
    const batchlas_view transposes = batchlas_view_as_row_major(by_rows->view, batchlas_ld(0));
    const batchlas_view back =
        held_matrix(batchlas_matrix_to_column_major(queue, by_rows, batchlas_ld(0), NULL))->view;
    assert_extents(transposes, mixed_cols, mixed_rows);
    assert_extents(back, mixed_rows, mixed_cols);
    assert_ok(batchlas_queue_wait(queue));
    for (int item = 0; item < v.batch; item++)
        for (int j = 0; j < mixed_cols[item]; j++)
            for (int i = 0; i < mixed_rows[item]; i++) {
                assert_true(entry_get(&transposes, j, i, item) == entry_get(&v, i, j, item));
                assert_true(entry_get(&back, i, j, item) == entry_get(&v, i, j, item));
            }
}

TEST(active_extents_are_owned_by_copies) {
    batchlas_matrix *m = mixed_ones(queue);
    const batchlas_view clone = held_matrix(batchlas_matrix_clone(queue, m))->view;
    const batchlas_view copy = held_matrix(batchlas_matrix_copy_of(queue, m->view, NULL))->view;
    const batchlas_view narrow = held_matrix(batchlas_matrix_astype(queue, m->view, BATCHLAS_F32, NULL))->view;
    const batchlas_view part =
        held_matrix(batchlas_matrix_copy_of(queue, batchlas_view_rows(m->view, batchlas_from(1)), NULL))->view;
    const batchlas_view earlier = m->view;
    assert_ok(batchlas_matrix_set_active(queue, m, INTS(1, 1, 1), INTS(2, 2, 2)));
    assert_extents(earlier, (int32_t[]){1, 1, 1}, (int32_t[]){2, 2, 2});
    batchlas_matrix_free(m);
    assert_extents(clone, mixed_rows, mixed_cols);
    assert_extents(copy, mixed_rows, mixed_cols);
    assert_extents(narrow, mixed_rows, mixed_cols);
    assert_extents(part, (int32_t[]){1, 3, 0}, mixed_cols);
    assert_inside_and_outside(clone, 1, 1);
    assert_inside_and_outside(copy, 1, 0);
    assert_inside_and_outside(narrow, 1, 0);
}
