/* CSR views, owners, copies and validation. */
#include "support/csr_mirror.h"

static const batchlas_csr_options on_device = {.memory = BATCHLAS_DEVICE};

static batchlas_csr_view shape_only(int64_t rows, int64_t cols, int64_t capacity, int64_t batch,
                                    batchlas_csr_layout l) {
    const batchlas_ptr indices = batchlas_ptr_as(NULL, BATCHLAS_I32);
    return batchlas_csr_view_of(batchlas_ptr_as(NULL, BATCHLAS_F64), indices, indices, rows, cols,
                                batchlas_nnz(capacity), batchlas_batch(batch), &l);
}

static void assert_strides(batchlas_csr_view v, int64_t values, int64_t offsets, int64_t columns) {
    assert_ok(v.error.status);
    assert_int_equal(v.value_stride, values);
    assert_int_equal(v.offset_stride, offsets);
    assert_int_equal(v.column_stride, columns);
}

/* The view holds the sample's items from `first` on, as they are in the type `source`. */
static void assert_sample(batchlas_queue *queue, batchlas_csr_view view, batchlas_type source, int64_t first) {
    const batchlas_csr_view v = csr_mirror(queue, view);
    for (int64_t item = 0; item < v.batch; item++)
        for (int k = 0; k < 12; k++)
            assert_that(csr_entry(&v, k % 3, k / 3, item) ==
                            uneven_sample_entry(source, k % 3, k / 3, first + item),
                        "entry (%d, %d) of item %" PRId64 " is wrong", k % 3, k / 3, item);
}

static void assert_spare_slots_zero(batchlas_queue *queue, batchlas_csr_view view) {
    const batchlas_csr_view v = csr_mirror(queue, view);
    for (int64_t item = 0; item < v.batch; item++)
        for (int64_t slot = csr_offset(&v, v.rows, item); slot < v.capacity; slot++)
            assert_true(csr_value(&v, slot, item) == 0 && csr_column(&v, slot, item) == 0);
}

HOST_TEST(csr_view_resolves_strides) {
    assert_strides(shape_only(3, 4, 6, 2, (batchlas_csr_layout){0}), 6, 4, 6);
    assert_strides(shape_only(3, 4, 6, 2, (batchlas_csr_layout){9, 7, false}), 9, 7, 9);
    assert_strides(shape_only(3, 4, 6, 2, (batchlas_csr_layout){9, 0, true}), 9, 0, 0);
    assert_strides(shape_only(0, 0, 0, 0, (batchlas_csr_layout){0}), 0, 1, 0);
    assert_strides(shape_only(1, 1, 1 << 30, 1 << 20, (batchlas_csr_layout){0}), 1 << 30, 2, 1 << 30);
}

HOST_TEST(csr_view_refuses_bad_shapes) {
    static const struct {
        int64_t rows, cols, capacity, batch;
        batchlas_csr_layout layout;
        const char *cause;
    } cases[] = {
        {-1, 4, 6, 2, {0}, "rows is -1"},
        {3, -4, 6, 2, {0}, "cols is -4"},
        {3, 4, -6, 2, {0}, "the capacity is -6"},
        {3, 4, 6, -2, {0}, "-2"},
        {INT32_MAX, 4, 6, 2, {0}, "rows is 2147483647"},
        {3, 4, INT64_MAX, 2, {0}, "the capacity"},
        {3, 4, 6, 2, {.matrix_stride = 5}, "matrix_stride is 5, below the 6"},
        {3, 4, 6, 2, {.offset_stride = 3}, "offset_stride is 3, below the 4"},
        {3, 4, 6, 2, {.matrix_stride = -7}, "-7"},
        {3, 4, 6, 2, {.offset_stride = -7}, "-7"},
        {3, 4, 6, INT64_MAX / 2, {0}, "overflow"},
    };
    for (int k = 0; k < COUNT(cases); k++) {
        test_case("%s", cases[k].cause);
        const batchlas_csr_view v =
            shape_only(cases[k].rows, cases[k].cols, cases[k].capacity, cases[k].batch, cases[k].layout);
        assert_invalid(batchlas_csr_validate(queue, batchlas_csr_view_item(v, 0)), cases[k].cause);
        const batchlas_csr csr = batchlas_csr_create(
            queue, BATCHLAS_F64, cases[k].rows, cases[k].cols, batchlas_nnz(cases[k].capacity),
            batchlas_batch(cases[k].batch), &(batchlas_csr_options){.layout = cases[k].layout});
        assert_invalid(csr.view.error.status, cases[k].cause);
        assert_null(csr.storage);
    }
}

HOST_TEST(csr_view_reads_types_and_constness) {
    float values[1] = {0};
    int32_t indices[2] = {0};
    const int32_t *fixed = indices;
#define VIEW(v, o, c) batchlas_csr_view_of(v, o, c, 1, 1, batchlas_nnz(1), batchlas_batch(1), NULL)
    const batchlas_csr_view v = VIEW(BATCHLAS_PTR(&values[0]), BATCHLAS_PTR(fixed), BATCHLAS_PTR(&indices[0]));
    assert_true(v.type == BATCHLAS_F32 && !v.read_only && v.pattern_read_only);
    assert_invalid(batchlas_sparsify(queue, operand_random(queue, v.type, 1, 1, 1, PACKED)->view, v, NULL),
                   "read-only");
    assert_invalid(VIEW(BATCHLAS_PTR(fixed), BATCHLAS_PTR(fixed), BATCHLAS_PTR(fixed)).error.status,
                   "values are I32");
    assert_invalid(VIEW(BATCHLAS_PTR(&values[0]), BATCHLAS_PTR(&values[0]), BATCHLAS_PTR(fixed)).error.status,
                   "must be I32");
#undef VIEW
    assert_invalid(batchlas_csr_validate(queue, shape_only(3, 4, 6, 2, (batchlas_csr_layout){0})),
                   "the source");
}

TEST(csr_view_selects_items) {
    const batchlas_csr_view all = csr_on_queue(queue, uneven_sample(BATCHLAS_C64));
    const batchlas_csr_view tail = batchlas_csr_view_items(all, batchlas_from(1));
    assert_int_equal(tail.batch, 2);
    assert_sample(queue, tail, all.type, 1);
    assert_sample(queue, batchlas_csr_view_item(tail, 1), all.type, 2);
    const batchlas_csr_view none = batchlas_csr_view_items(all, batchlas_range(3, 3));
    assert_int_equal(none.batch, 0);
    assert_int_equal(held_csr(batchlas_csr_copy_of(queue, none, &on_device))->view.batch, 0);
    assert_status(batchlas_csr_view_item(all, 3).error.status, BATCHLAS_OUT_OF_RANGE, "3");
    assert_status(batchlas_csr_view_item(all, -1).error.status, BATCHLAS_OUT_OF_RANGE, "-1");
    assert_status(batchlas_csr_view_items(all, batchlas_range(2, 4)).error.status, BATCHLAS_OUT_OF_RANGE, "4");

    const batchlas_csr_view repeated =
        batchlas_csr_view_broadcast(batchlas_csr_view_item(all, 2), batchlas_batch(5));
    assert_true(repeated.read_only && repeated.pattern_read_only);
    assert_sample(queue, batchlas_csr_view_item(repeated, 4), all.type, 2);
    const batchlas_csr_view copy = held_csr(batchlas_csr_copy_of(queue, repeated, &on_device))->view;
    assert_strides(copy, 6, 0, 0);
    assert_sample(queue, batchlas_csr_view_item(copy, 4), all.type, 2);
    assert_invalid(batchlas_csr_view_broadcast(all, batchlas_batch(5)).error.status, "3 items");
}

TEST(csr_counts_differ_from_the_capacity) {
    const batchlas_csr_view v = csr_on_queue(queue, uneven_sample(BATCHLAS_F32));
    const batchlas_vector_view counts = batchlas_csr_view_counts(v);
    int32_t got[3] = {0};
    assert_ok(batchlas_copy(queue, batchlas_as_row(counts),
                            batchlas_view_packed(BATCHLAS_PTR(&got[0]), 1, 1, batchlas_batch(3))));
    assert_memory_equal(got, ((int32_t[]){5, 0, 3}), sizeof got);
    assert_true(counts.read_only && v.capacity == 6);
    assert_int_equal(batchlas_csr_view_counts(batchlas_csr_view_item(v, 9)).error.status,
                     BATCHLAS_OUT_OF_RANGE);
}

TEST(csr_create_makes_empty_items) {
    static const batchlas_csr_layout layouts[] = {{0}, {9, 7, false}, {0, 0, true}};
    FOR_EACH_TYPE(type) {
        for (int k = 0; k < 4 * COUNT(layouts); k++) {
            const int64_t capacity = k % 2 ? 6 : 0, batch = k / 2 % 2 ? 3 : 0;
            test_case("%s, case %d", type_name(type), k);
            const batchlas_csr *csr =
                held_csr(batchlas_csr_create(queue, type, 5, 2, batchlas_nnz(capacity), batchlas_batch(batch),
                                             &(batchlas_csr_options){BATCHLAS_DEVICE, layouts[k / 4]}));
            const batchlas_csr_view v = csr_mirror(queue, csr->view);
            assert_true(v.type == type && v.rows == 5 && v.cols == 2 && v.capacity == capacity &&
                        v.batch == batch);
            assert_canonical(&v);
            for (int64_t item = 0; item < batch; item++)
                assert_int_equal(csr_offset(&v, 5, item), 0);
            assert_ok(batchlas_csr_validate(queue, csr->view));
            assert_int_equal(held_csr(batchlas_csr_clone(queue, csr))->view.capacity, capacity);
        }
    }
}

TEST(csr_owners_fail_and_free_harmlessly) {
    batchlas_csr csr = batchlas_csr_create(queue, BATCHLAS_C128, 4, 4, batchlas_nnz(1 << 30),
                                           batchlas_batch(1 << 20), &on_device);
    assert_status(csr.view.error.status, BATCHLAS_OUT_OF_MEMORY, "batchlas_csr_create");
    assert_int_equal(batchlas_csr_clone(queue, &csr).view.error.status, BATCHLAS_OUT_OF_MEMORY);
    batchlas_csr_free(&csr);
    batchlas_csr_free(&csr);
    batchlas_csr_free(NULL);
    assert_invalid(batchlas_csr_clone(queue, &csr).view.error.status, "holds nothing");
    assert_invalid(batchlas_csr_clone(queue, NULL).view.error.status, "holds nothing");
    assert_invalid(batchlas_csr_copy_of(NULL, uneven_sample(BATCHLAS_F32), NULL).view.error.status, "queue");
    assert_ok(batchlas_queue_wait(queue));
}

TEST(csr_copy_keeps_entries_and_clears_spare_slots) {
    FOR_EACH_TYPE(type) {
        const batchlas_csr_view host = uneven_sample(type), sources[] = {host, csr_on_queue(queue, host)};
        for (int k = 0; k < 2; k++) {
            test_case("%s from the %s", type_name(type), k ? "queue" : "host");
            const batchlas_csr *same = held_csr(batchlas_csr_copy_of(queue, sources[k], &on_device));
            const batchlas_csr *packed = held_csr(batchlas_csr_copy_of(
                queue, sources[k], &(batchlas_csr_options){BATCHLAS_DEVICE, {6, 4, false}}));
            const batchlas_csr *copies[] = {same, packed, held_csr(batchlas_csr_clone(queue, same))};
            for (int c = 0; c < 3; c++) {
                assert_strides(copies[c]->view, c == 1 ? 6 : 7, c == 1 ? 4 : 5, c == 1 ? 6 : 7);
                assert_sample(queue, copies[c]->view, type, 0);
                assert_spare_slots_zero(queue, copies[c]->view);
            }
            assert_true(copies[2]->view.values != same->view.values &&
                        copies[2]->view.offsets != same->view.offsets);
        }
    }
}

TEST(csr_shared_storage_can_be_read_at_once) {
    const batchlas_csr *csr = held_csr(batchlas_csr_copy_of(queue, uneven_sample(BATCHLAS_F64), NULL));
    assert_true(csr_entry(&csr->view, 2, 3, 2) == 8);
    assert_true(csr_entry(&held_csr(batchlas_csr_clone(queue, csr))->view, 0, 3, 0) == 4);
}

TEST(csr_astype_converts_or_refuses) {
    FOR_EACH_TYPE(from) {
        FOR_EACH_TYPE(to) {
            test_case("%s to %s", type_name(from), type_name(to));
            const batchlas_csr csr = batchlas_csr_astype(queue, uneven_sample(from), to, &on_device);
            if (type_is_complex(from) && !type_is_complex(to)) {
                assert_status(csr.view.error.status, BATCHLAS_UNSUPPORTED, "no conversion");
                continue;
            }
            assert_int_equal(held_csr(csr)->view.type, to);
            assert_sample(queue, csr.view, from, 0);
            assert_spare_slots_zero(queue, csr.view);
        }
    }
}

TEST(csr_items_share_a_pattern) {
    const int32_t offsets[] = {0, 2, 3}, columns[] = {1, 0, 1, -5};
    const double values[] = {1, 2, 3, NAN, 4, 5, 6, NAN, 7, 8, 9, NAN};
    const batchlas_csr_options sharing = {BATCHLAS_DEVICE, {.shared_pattern = true}};
    const batchlas_csr_view host =
        batchlas_csr_view_of(BATCHLAS_PTR(&values[0]), BATCHLAS_PTR(&offsets[0]), BATCHLAS_PTR(&columns[0]), 2,
                             2, batchlas_nnz(4), batchlas_batch(3), &sharing.layout);
    const batchlas_csr *copy = held_csr(batchlas_csr_astype(queue, host, BATCHLAS_C64, &on_device));
    const batchlas_csr_view v = csr_mirror(queue, held_csr(batchlas_csr_clone(queue, copy))->view);
    assert_strides(v, 4, 0, 0);
    assert_spare_slots_zero(queue, copy->view);
    for (int item = 0; item < 3; item++)
        assert_true(csr_entry(&v, 0, 1, item) == 3 * item + 1 && csr_entry(&v, 0, 0, item) == 3 * item + 2 &&
                    csr_entry(&v, 1, 0, item) == 0 && csr_entry(&v, 1, 1, item) == 3 * item + 3);

    /* A new pattern for one item would change the others. */
    const batchlas_view dense = operand_random(queue, BATCHLAS_C64, 2, 2, 1, PACKED)->view;
    assert_invalid(batchlas_sparsify(queue, dense, batchlas_csr_view_item(copy->view, 1), NULL), "read-only");
    assert_invalid(batchlas_csr_copy_of(queue, uneven_sample(BATCHLAS_F64), &sharing).view.error.status,
                   "cannot share");
}

TEST(csr_validate_names_the_item_and_row) {
    static const struct {
        bool is_offset;
        int at;
        int32_t value;
        const char *message;
    } faults[] = {
        {true, 5, 1, "item 1, row 0: the first offset is 1"},
        {true, 2, 2, "item 0, row 1: the offsets decrease from 3 to 2"},
        {true, 11, -1, "item 2, row 0: the offsets decrease from 0 to -1"},
        {true, 13, 7, "item 2, row 2: the count reaches 7, above the capacity 6"},
        {true, 6, INT32_MAX, "item 1, row 0: the count reaches 2147483647"},
        {false, 4, 4, "item 0, row 2: column 4 is not within [0, 4)"},
        {false, 15, -1, "item 2, row 1: column -1"},
    };
    assert_ok(batchlas_csr_validate(queue, uneven_sample(BATCHLAS_F32)));
    for (int k = 0; k < COUNT(faults); k++) {
        const batchlas_csr_view v = uneven_sample(BATCHLAS_F32);
        (faults[k].is_offset ? v.offsets : v.columns)[faults[k].at] = faults[k].value;
        assert_invalid(batchlas_csr_validate(queue, v), faults[k].message);
        assert_invalid(batchlas_csr_validate(queue, csr_on_queue(queue, v)), faults[k].message);
        assert_invalid(batchlas_csr_copy_of(queue, v, NULL).view.error.status, faults[k].message);
        assert_invalid(batchlas_csr_astype(queue, v, BATCHLAS_F64, NULL).view.error.status, faults[k].message);
    }
}

TEST(csr_copy_fills_existing_storage) {
    const batchlas_csr_view host = uneven_sample(BATCHLAS_F32), from = csr_on_queue(queue, host);
    FOR_EACH_TYPE(type) {
        const batchlas_csr_view to =
            held_csr(batchlas_csr_create(queue, type, 3, 4, batchlas_nnz(from.capacity + 2), batchlas_batch(3),
                                         &on_device))
                ->view;
        assert_ok(batchlas_csr_copy(queue, type % 2 ? from : host, to));
        assert_sample(queue, to, BATCHLAS_F32, 0);
        assert_invalid(batchlas_csr_copy(queue, batchlas_csr_view_items(from, batchlas_from(1)), to), "items");
    }
    const batchlas_csr_options shared = {.layout.shared_pattern = true};
    const batchlas_csr *small = held_csr(batchlas_csr_create(queue, BATCHLAS_F32, 3, 4, batchlas_nnz(2),
                                                             batchlas_batch(3), NULL)),
                       *one_pattern = held_csr(batchlas_csr_create(
                           queue, BATCHLAS_F32, 3, 4, batchlas_nnz(from.capacity), batchlas_batch(3), &shared));
    assert_invalid(batchlas_csr_copy(queue, from, small->view), "to has a capacity of 2");
    assert_invalid(batchlas_csr_copy(queue, from, one_pattern->view), "cannot share one");
    assert_ok(batchlas_csr_copy(queue, one_pattern->view, from));
    const batchlas_csr_view emptied = csr_mirror(queue, from);
    assert_int_equal(csr_offset(&emptied, 3, 0) + csr_offset(&emptied, 3, 2), 0);
}
