/* Indirect views: their constructors, slices and kernel views, and the owners of unpadded items. */
#include "support/held.h"
#include "support/scattered.h"

static double numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

static double entry(batchlas_view v, int64_t row, int64_t col, int64_t item) {
    const double *at = batchlas_view_at(v, row, col, item);
    assert_ptr_equal(at, batchlas_f64_at(batchlas_f64_view_of(v), row, col, item));
    assert_ptr_equal(at, batchlas_f64_at(batchlas_f64_item(batchlas_f64_view_of(v), item), row, col, 0));
    return *at;
}

/* Items of 2 x 3 at entry 10, and of 3 x 2 at entry 1. */
static batchlas_view two_unpadded(bool pointers) {
    static double *starts[] = {numbers + 10, numbers + 1};
    static const int64_t offsets[] = {10, 1};
    static const int32_t rows[] = {2, 3}, cols[] = {3, 2};
    const batchlas_view view =
        pointers ? batchlas_view_of_pointers(BATCHLAS_PTRS(starts), 3, 3, batchlas_batch(2), batchlas_ld(0))
                 : batchlas_view_of_offsets(batchlas_span_of(BATCHLAS_PTR(numbers), COUNT(numbers)), offsets, 3,
                                            3, batchlas_batch(2), batchlas_ld(0));
    return batchlas_view_unpadded(view, batchlas_span_of(BATCHLAS_PTR(rows), 2),
                                  batchlas_span_of(BATCHLAS_PTR(cols), 2));
}

HOST_TEST(indirect_views_and_their_slices_find_their_entries) {
    for (int pointers = 0; pointers < 2; pointers++) {
        const batchlas_view v = two_unpadded(pointers),
                            block = batchlas_view_block(v, batchlas_from(1), batchlas_from(1));
        assert_null(v.data);
        assert_true(entry(v, 1, 2, 0) == 15 && entry(v, 2, 1, 1) == 6);
        assert_true(entry(block, 0, 1, 0) == 15 && entry(block, 1, 0, 1) == 6);
        assert_true(entry(batchlas_view_item(block, 1), 0, 0, 0) == 5);
        assert_true(entry(batchlas_as_row(batchlas_view_row(v, 1, batchlas_from(1))), 0, 1, 0) == 15);
        assert_true(entry(batchlas_as_column(batchlas_view_column(v, batchlas_from(1), 1)), 1, 0, 1) == 6);
        assert_true(entry(batchlas_view_as_row_major(v, batchlas_ld(0)), 2, 1, 0) == 15);
        const batchlas_f64_view typed = batchlas_f64_view_of(v);
        assert_true(*batchlas_f64_entry(batchlas_f64_column(typed, batchlas_from(1), 1), 1, 1) == 6);
        assert_true(*batchlas_f64_entry(batchlas_f64_row(typed, 1, batchlas_from(1)), 1, 0) == 15);
        assert_null(batchlas_view_at(v, 2, 0, 0));
    }
}

HOST_TEST(indirect_vectors_find_their_entries) {
    const double *starts[] = {numbers + 7, numbers, NULL};
    const batchlas_vector_view v =
        batchlas_vector_view_of_pointers(BATCHLAS_PTRS(starts), 3, batchlas_batch(3), batchlas_inc(2));
    assert_true(v.read_only && *(double *)batchlas_vector_view_at(v, 2, 0) == 11);
    assert_null(batchlas_vector_view_at(v, 0, 2));
    assert_int_equal(batchlas_f64_item(batchlas_f64_view_of(batchlas_as_row(v)), 2).shape.cols, 0);
    const batchlas_vector_view w =
        batchlas_vector_view_of_offsets(batchlas_span_of(BATCHLAS_PTR(numbers), 16), (const int64_t[]){13, 14},
                                        3, batchlas_batch(2), batchlas_inc(0));
    assert_true(*(double *)batchlas_vector_view_at(w, 2, 0) == 15);
    assert_null(batchlas_vector_view_at(w, 0, 1));
}

HOST_TEST(indirect_views_refuse_what_they_cannot_describe) {
    const batchlas_view v = two_unpadded(true), block = batchlas_view_rows(v, batchlas_from(1));
    const batchlas_ptrs none = batchlas_ptrs_as(NULL, BATCHLAS_F64);
    assert_invalid(batchlas_view_of_pointers(none, 2, 2, batchlas_batch(1), batchlas_ld(0)).error.status,
                   "is NULL");
    assert_ok(batchlas_view_of_pointers(none, 2, 2, batchlas_batch(0), batchlas_ld(0)).error.status);
    assert_invalid(batchlas_view_of_pointers(none, 2, 2, batchlas_batch(0), batchlas_ld(1)).error.status,
                   "ld is 1");
    assert_invalid(batchlas_vector_view_of_pointers(none, 2, batchlas_batch(0), batchlas_inc(-1)).error.status,
                   "inc is -1");
    assert_invalid(batchlas_view_with_lds(v, INTS(3)).error.status, "1 lds for 2 items");
    assert_invalid(batchlas_view_with_lds(block, INTS(3, 3)).error.status, "before slicing");
    assert_invalid(batchlas_view_span(v).error.status, "no span");
    assert_invalid(batchlas_view_leading(v, 2, 2, batchlas_ld(2), batchlas_stride(0)).error.status,
                   "another layout");
    assert_invalid(batchlas_view_as_row_major(block, batchlas_ld(0)).error.status, "a block");
    assert_invalid(batchlas_as_column(batchlas_view_row(v, 0, batchlas_all())).error.status, "inc");
    assert_invalid(batchlas_transpose(queue, v, v), "the same memory");
    int32_t info[2], *starts[] = {info, info + 1};
    assert_status(batchlas_potrf(queue, v,
                                 &(batchlas_potrf_options){
                                     .info = batchlas_vector_view_of_pointers(
                                         BATCHLAS_PTRS(starts), 1, batchlas_batch(2), batchlas_inc(0))}),
                  BATCHLAS_UNSUPPORTED, "info is an indirect view");
}

STANDIN_TEST(indirect_views_name_an_array_that_the_gpu_cannot_reach) {
    const batchlas_view good = operand_new(queue, BATCHLAS_F64, 2, 2, 1, PACKED)->view;
    void *starts[] = {good.data};
    const batchlas_batch_tag one = batchlas_batch(1);
    assert_invalid(batchlas_potrf(queue,
                                  batchlas_view_of_pointers(batchlas_ptrs_as(starts, BATCHLAS_F64), 2, 2, one,
                                                            batchlas_ld(0)),
                                  NULL),
                   "the pointers of a");
    assert_invalid(batchlas_potrf(queue,
                                  batchlas_view_of_offsets(batchlas_view_span(good), (const int64_t[]){0}, 2, 2,
                                                           one, batchlas_ld(0)),
                                  NULL),
                   "the offsets of a");
    assert_invalid(batchlas_potrf(queue, batchlas_view_with_lds(good, INTS(2)), NULL), "the lds of a");
}

static void assert_entries(batchlas_queue *queue, batchlas_view v, const double *wanted, int64_t count) {
    const batchlas_span span = batchlas_view_span(v);
    assert_int_equal(span.size, count);
    const batchlas_view all = downloaded(
        queue, batchlas_view_packed(batchlas_ptr_as(span.data, span.type), count, 1, batchlas_batch(1)));
    for (int64_t k = 0; k < count; k++)
        assert_that(entry_get(&all, k, 0, 0) == wanted[k], "entry %d is %g", (int)k,
                    creal(entry_get(&all, k, 0, 0)));
}

TEST(unpadded_owners_hold_their_items_end_to_end) {
    batchlas_matrix *m = held_matrix(
        batchlas_matrix_create_unpadded(queue, BATCHLAS_F64, INTS(2, 0, 1), INTS(3, 4, 2), ON_DEVICE));
    assert_true(m->view.rows == 2 && m->view.cols == 4 && m->view.batch == 3);
    const batchlas_batch_tag one = batchlas_batch(1);
    assert_ok(batchlas_copy(
        queue, batchlas_view_packed(BATCHLAS_PTR(numbers), 8, 1, one),
        batchlas_view_in_span(batchlas_view_span(m->view), 8, 1, one, batchlas_ld(0), batchlas_stride(0))));
    assert_entries(queue, held_matrix(batchlas_matrix_clone(queue, m))->view, numbers, 8);
    assert_entries(queue, held_matrix(batchlas_matrix_astype(queue, m->view, BATCHLAS_C64, NULL))->view,
                   numbers, 8);
    assert_entries(
        queue,
        held_matrix(batchlas_matrix_copy_of(queue, batchlas_view_rows(m->view, batchlas_from(1)), NULL))->view,
        (const double[]){1, 3, 5}, 3);
    const batchlas_matrix *by_rows = held_matrix(batchlas_matrix_to_row_major(queue, m->view, NULL));
    assert_entries(queue, by_rows->view, (const double[]){0, 2, 4, 1, 3, 5, 6, 7}, 8);
    const batchlas_matrix *back =
        held_matrix(batchlas_matrix_to_column_major(queue, by_rows, batchlas_ld(0), NULL));
    assert_entries(queue, back->view, numbers, 8);
    assert_true(*(double *)batchlas_matrix_at(back, 0, 1, 2) == 7);
    assert_null(batchlas_matrix_at(back, 1, 1, 2));
    const batchlas_matrix *padded = held_matrix(
        batchlas_matrix_copy_of(queue, batchlas_view_item(m->view, 2), &(batchlas_matrix_options){.ld = 2}));
    assert_entries(queue, padded->view, (const double[]){6, 0, 7, 0, 0, 0, 0, 0}, 8);
    assert_invalid(batchlas_matrix_set_active(queue, m, INTS(1, 0, 1), INTS(1, 1, 1)), "unpadded");
}

TEST(unpadded_vectors_hold_their_items_end_to_end) {
    const batchlas_vector *v = held_vector(batchlas_vector_create_unpadded(
        queue, BATCHLAS_F32, device_ints(queue, (const int32_t[]){1, 0, 3}, 3), NULL));
    assert_ok(batchlas_fill_identity(queue, batchlas_as_row(v->view)));
    assert_entries(queue, batchlas_as_row(held_vector(batchlas_vector_clone(queue, v))->view),
                   (const double[]){1, 1, 0, 0}, 4);
}

TEST(unpadded_owners_refuse_bad_sizes) {
    assert_invalid(
        batchlas_matrix_create_unpadded(queue, BATCHLAS_F64, INTS(2, -1), INTS(3, 4), NULL).view.error.status,
        "item 1 has -1 rows");
    assert_invalid(
        batchlas_matrix_create_unpadded(queue, BATCHLAS_F64, INTS(2, 1), INTS(3), NULL).view.error.status,
        "cols has 1 entries");
    assert_invalid(batchlas_matrix_create_unpadded(queue, BATCHLAS_F64, INTS(2), INTS(3),
                                                   &(batchlas_matrix_options){.ld = 4})
                       .view.error.status,
                   "no ld");
    const batchlas_span none = batchlas_span_of(batchlas_ptr_as(NULL, BATCHLAS_I32), 0);
    assert_int_equal(
        held_matrix(batchlas_matrix_create_unpadded(queue, BATCHLAS_F64, none, none, NULL))->view.batch, 0);
    assert_ok(batchlas_fill(
        queue,
        held_matrix(batchlas_matrix_create_unpadded(queue, BATCHLAS_F64, INTS(0, 2), INTS(2, 0), NULL))->view,
        batchlas_real(1)));
    assert_ok(batchlas_queue_wait(queue));
}
