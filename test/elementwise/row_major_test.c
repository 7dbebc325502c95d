/* Row-major data at the edge. */
#include "support/held.h"

TEST(row_major_round_trips) {
    FOR_EACH_TYPE(type) {
        const operand *source = operand_random(queue, type, 35, 6, 3, PADDED);
        const batchlas_matrix *rows = held_matrix(batchlas_matrix_to_row_major(queue, source->view, NULL));
        assert_layout(rows->view, 35, 6, 3, 35, 210);
        FOR_EACH_ENTRY(source->view, i, j, b)
            assert_entry(rows->view, 210 * b + 6 * i + j, 0, 0, operand_sent(source, i, j, b));
        const batchlas_view back =
            held_matrix(batchlas_matrix_to_column_major(queue, rows, batchlas_ld(0), NULL))->view;
        assert_layout(back, 35, 6, 3, 35, 210);
        FOR_EACH_ENTRY(back, i, j, b)
            assert_entry(back, i, j, b, operand_sent(source, i, j, b));
    }
}

/* 3 x 2 items with ld 5 and stride 12, whose every address holds its own index. */
static const batchlas_matrix *numbered(batchlas_queue *queue, int64_t batch) {
    const batchlas_matrix *m = held_matrix(batchlas_matrix_create(
        queue, BATCHLAS_F64, 3, 2, batchlas_batch(batch), &(batchlas_matrix_options){.ld = 5, .stride = 12}));
    for (int64_t at = 0; at < 12 * batch; at++)
        ((double *)m->view.data)[at] = (double)at;
    return m;
}

TEST(row_major_pitch_is_explicit) {
    for (int64_t pitch = 2; pitch <= 5; pitch++) {
        const batchlas_view m =
            held_matrix(batchlas_matrix_to_column_major(queue, numbered(queue, 2), batchlas_ld(pitch), NULL))
                ->view;
        assert_layout(m, 3, 2, 2, 3, 6);
        FOR_EACH_ENTRY(m, i, j, b)
            assert_entry(m, i, j, b, (double)(12 * b + pitch * i + j));
    }
}

static batchlas_status pitch_status(batchlas_queue *queue, int64_t batch, int64_t pitch) {
    return batchlas_matrix_to_column_major(queue, numbered(queue, batch), batchlas_ld(pitch), NULL)
        .view.error.status;
}

TEST(row_major_refuses_a_pitch_that_does_not_fit) {
    assert_invalid(pitch_status(queue, 2, 0), "the pitch is 0, but the matrix is not packed (ld 5, stride 12)");
    assert_invalid(pitch_status(queue, 2, 1), "the pitch is 1, below the 2 columns");
    assert_invalid(pitch_status(queue, 2, -3), "the pitch is -3");
    assert_invalid(pitch_status(queue, 1, 6), "need 14 entries, which runs past the 12");
    assert_invalid(pitch_status(queue, 2, 6), "a pitch of 6 runs into the next item, at stride 12");
    assert_invalid(pitch_status(queue, 2, INT64_MAX), "overflows");
    const batchlas_view v = numbered(queue, 2)->view;
    assert_layout(batchlas_view_as_row_major(v, batchlas_ld(3)), 2, 3, 2, 3, 12);
    assert_invalid(batchlas_view_as_row_major(v, batchlas_ld(4)).error.status, "runs past the 20");
    assert_invalid(
        batchlas_matrix_to_row_major(queue, v, &(batchlas_matrix_options){.ld = 4}).view.error.status,
        "packed");
}

TEST(row_major_views_multiply_without_a_copy) {
    const double data[] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, product[] = {30, 36, 42, 66, 81, 96};
    batchlas_view views[3];
    for (int k = 0; k < 3; k++) {
        const batchlas_view host =
            batchlas_view_packed(BATCHLAS_PTR(data), k == 1 ? 3 : 2, 3, batchlas_batch(1));
        views[k] = batchlas_view_as_row_major(
            held_matrix(batchlas_matrix_copy_of(queue, host, ON_DEVICE))->view, batchlas_ld(0));
    }
    assert_ok(batchlas_gemm(queue, batchlas_real(1), views[0], views[1], batchlas_real(0), views[2],
                            &(batchlas_gemm_options){.order = BATCHLAS_ROW_MAJOR}));
    assert_memory_equal(downloaded(queue, views[2]).data, product, sizeof product);
}
