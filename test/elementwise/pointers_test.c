/* Arrays of one pointer per item. */
#include "support/held.h"

/* Pointers are as wide as doubles, so an F64 operand holds them. */
static operand *pointer_array(batchlas_queue *queue, int64_t count) {
    return operand_new(queue, BATCHLAS_F64, count, 1, 1, PACKED);
}

static void assert_points_at(batchlas_queue *queue, void **pointers, batchlas_view view) {
    void **host = downloaded(queue, batchlas_view_packed(batchlas_ptr_as(pointers, BATCHLAS_F64), view.batch, 1,
                                                         batchlas_batch(1)))
                      .data;
    for (int64_t item = 0; item < view.batch; item++)
        assert_ptr_equal(host[item], item_block(view, item, 0, 0).data);
}

TEST(pointers_fill_a_users_array) {
    FOR_EACH_TYPE(type) {
        const batchlas_view view = operand_new(queue, type, 2, 3, 257, PADDED)->view;
        operand *array = pointer_array(queue, view.batch);
        assert_ok(batchlas_fill_pointers(queue, view, array->view.data));
        assert_canaries(array);
        assert_points_at(queue, array->view.data, view);
        assert_invalid(batchlas_fill_pointers(queue, view, NULL), "pointers has null data");
    }
}

TEST(pointers_of_an_owner_are_right_after_slicing) {
    batchlas_matrix *m =
        held_matrix(batchlas_matrix_create(queue, BATCHLAS_C64, 6, 5, batchlas_batch(9), ON_DEVICE));
    const batchlas_view block = batchlas_view_block(m->view, batchlas_from(2), batchlas_from(1));
    const batchlas_view views[] = {batchlas_view_item(block, 8), m->view, block,
                                   batchlas_view_items(block, batchlas_range(3, 7)), m->view};
    void **first = NULL, **pointers = NULL;
    for (int k = 0; k < COUNT(views); k++) {
        assert_ok(batchlas_matrix_pointers(queue, m, views[k], &pointers));
        assert_points_at(queue, pointers, views[k]);
        first = first ? first : pointers;
        assert_ptr_equal(pointers, first);
    }
    assert_invalid(
        batchlas_matrix_pointers(queue, m, operand_new(queue, BATCHLAS_C64, 6, 5, 9, PACKED)->view, &pointers),
        "does not lie in the matrix");
    assert_invalid(
        batchlas_matrix_pointers(queue, m, batchlas_view_broadcast(views[0], batchlas_batch(10)), &pointers),
        "10 items, but the matrix has 9");
    assert_invalid(batchlas_matrix_pointers(queue, m, m->view, NULL), "NULL");
    assert_points_at(queue, pointers, m->view);
}

/* The separate items are those of another operand, in reverse order. */
static void exchange_trials(batchlas_queue *queue, bool gather) {
    FOR_EACH_TRIAL(t) {
        const subject view = subject_new(queue, &t, t.type, t.rows, t.cols, !gather);
        t.mixed = false;
        operand *items = subject_new(queue, &t, t.type, t.rows, t.cols, gather).o,
                *array = pointer_array(queue, t.batch);
        for (int64_t item = 0; item < t.batch; item++)
            ((void **)array->sent.data)[item] = item_block(items->view, t.batch - 1 - item, 0, 0).data;
        operand_send(array);
        const batchlas_ld_tag ld = batchlas_ld(items->view.ld == t.rows ? 0 : items->view.ld);
        assert_ok(gather ? batchlas_gather(queue, array->view.data, ld, view.view)
                         : batchlas_scatter(queue, view.view, array->view.data, ld));
        operand_fetch(gather ? view.o : items);
        FOR_EACH_ACTIVE(view, i, j, b) {
            if (gather)
                expect(view.o, i, j, b, operand_sent(items, i, j, t.batch - 1 - b));
            else
                expect(items, i, j, t.batch - 1 - b, operand_sent(view.o, i, j, b));
        }
        assert_untouched(view.o);
        assert_untouched(items);
    }
}

TEST(pointers_gather) { exchange_trials(queue, true); }
TEST(pointers_scatter) { exchange_trials(queue, false); }

TEST(pointers_exchange_refusals_change_nothing) {
    operand *a = operand_new(queue, BATCHLAS_F32, 3, 3, 2, PACKED);
    void **array = pointer_array(queue, 2)->view.data, *on_host[2] = {0};
    assert_invalid(batchlas_gather(queue, array, batchlas_ld(2), a->view), "ld is 2, below the 3 rows");
    assert_invalid(batchlas_gather(queue, array, batchlas_ld(INT64_MAX), a->view), "overflows");
    assert_invalid(batchlas_scatter(queue, a->view, NULL, batchlas_ld(0)), "to has null data");
    if (test_place() != ON_HOST)
        assert_invalid(batchlas_gather(queue, on_host, batchlas_ld(0), a->view), "plain host memory");
    assert_untouched(a);
}
