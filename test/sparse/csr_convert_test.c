/* Dense to CSR and back. */
#include "support/csr_mirror.h"

#include <string.h>

static const batchlas_csr_options on_device = {.memory = BATCHLAS_DEVICE};

/* Dense items that grow fuller along the batch, from an empty first one; NaN outside the active extents. */
typedef struct source {
    operand *dense;
    batchlas_view view;
    int32_t *rows, *cols, *counts, largest;
} source;

static source thinned(batchlas_queue *queue, batchlas_type type, int64_t rows, int64_t cols, int64_t batch,
                      bool mixed) {
    source s = {.dense = operand_new(queue, type, rows, cols, batch, random_layout())};
    s.rows = test_memory(3 * (size_t)batch, sizeof(int32_t));
    s.cols = s.rows + batch, s.counts = s.cols + batch;
    for (int64_t item = 0; item < batch; item++) {
        s.rows[item] = (int32_t)(mixed ? random_int(0, rows) : rows);
        s.cols[item] = (int32_t)(mixed ? random_int(0, cols) : cols);
        for (int64_t j = 0; j < s.cols[item]; j++) {
            for (int64_t i = 0; i < s.rows[item]; i++) {
                const bool present = random_int(0, 2) < item % 4;
                operand_set(s.dense, i, j, item, present ? rounded_to(type, 2 + random_entry(type)) : 0);
                s.counts[item] += present;
            }
        }
        s.largest = s.counts[item] > s.largest ? s.counts[item] : s.largest;
    }
    operand_send(s.dense);
    s.view = mixed ? batchlas_view_with_active(s.dense->view, device_ints(queue, s.rows, batch),
                                               device_ints(queue, s.cols, batch))
                   : s.dense->view;
    return s;
}

static double complex source_entry(const source *s, int64_t row, int64_t col, int64_t item) {
    return row < s->rows[item] && col < s->cols[item] ? operand_sent(s->dense, row, col, item) : 0;
}

/* With ascending columns, the right count and no zeros among the entries, none can be missing. */
static void assert_item_holds(const batchlas_csr_view *v, const source *s, int64_t item) {
    assert_int_equal(csr_offset(v, v->rows, item), s->counts[item]);
    for (int64_t row = 0; row < v->rows; row++) {
        for (int64_t slot = csr_offset(v, row, item); slot < csr_offset(v, row + 1, item); slot++) {
            const double complex x = csr_value(v, slot, item);
            assert_that(x != 0 && x == source_entry(s, row, csr_column(v, slot, item), item),
                        "slot %" PRId64 " of item %" PRId64 " is wrong", slot, item);
        }
    }
}

static void check_round_trip(batchlas_queue *queue, batchlas_type type, int64_t rows, int64_t cols,
                             int64_t batch, bool mixed) {
    test_case("%s, %" PRId64 " of %" PRId64 " x %" PRId64 ", mixed %d", type_name(type), batch, rows, cols,
              mixed);
    const source s = thinned(queue, type, rows, cols, batch, mixed);
    const batchlas_csr *csr = held_csr(batchlas_csr_from_dense(queue, s.view, NULL, &on_device));
    const batchlas_csr_view v = csr_mirror(queue, csr->view);
    assert_true(v.type == type && v.rows == rows && v.cols == cols && v.batch == batch);
    assert_int_equal(v.capacity, s.largest);
    assert_canonical(&v);
    assert_untouched(s.dense);

    operand *back = operand_new(queue, type, rows, cols, batch, random_layout());
    assert_ok(batchlas_densify(queue, csr->view, back->view));
    assert_canaries(back);
    for (int64_t item = 0; item < batch; item++) {
        assert_item_holds(&v, &s, item);
        for (int64_t k = 0; k < rows * cols; k++)
            assert_that(operand_get(back, k % rows, k / rows, item) ==
                            source_entry(&s, k % rows, k / rows, item),
                        "entry %" PRId64 " of item %" PRId64 " came back changed", k, item);
    }
    assert_ok(batchlas_queue_wait(queue));
    test_release();
}

TEST(csr_from_dense_and_back) {
    /* Rows on each side of a warp's width, and more rows than a block has threads. */
    static const int64_t shapes[][3] = {{1, 1, 9},  {5, 3, 70},  {3, 31, 4},  {33, 32, 4},
                                        {4, 33, 4}, {2, 300, 4}, {257, 5, 4}, {1100, 2, 3},
                                        {0, 4, 2},  {4, 0, 2},   {4, 4, 0},   {4, 4, 1}};
    FOR_EACH_TYPE(type) {
        for (int k = 0; k < 2 * COUNT(shapes); k++)
            check_round_trip(queue, type, shapes[k / 2][0], shapes[k / 2][1], shapes[k / 2][2],
                             k % 2 && shapes[k / 2][2]);
    }
}

TEST(csr_from_dense_passes_the_grid_limits) {
    check_round_trip(queue, BATCHLAS_F32, 2, 2, by_place(65536, 524281, 700), false);
    check_round_trip(queue, BATCHLAS_F64, by_place(70001, 70001, 3001), 2, 3, false);
}

/* Which entries of one row survive, as a string of 0 and 1. */
static void assert_survivors(batchlas_queue *queue, batchlas_type type, const double complex *row,
                             batchlas_sparsify_options options, const char *wanted) {
    const int64_t cols = (int64_t)strlen(wanted);
    operand *dense = operand_new(queue, type, 1, cols, 1, PADDED);
    for (int64_t j = 0; j < cols; j++)
        operand_set(dense, 0, j, 0, row[j]);
    operand_send(dense);
    const batchlas_csr_view v =
        csr_mirror(queue, held_csr(batchlas_csr_from_dense(queue, dense->view, &options, &on_device))->view);
    char *got = test_memory((size_t)cols + 1, 1);
    for (int64_t j = 0; j < cols; j++)
        got[j] = '0';
    for (int64_t slot = 0; slot < csr_offset(&v, 1, 0); slot++) {
        got[v.columns[slot]] = '1';
        assert_true(same_entry(csr_value(&v, slot, 0), operand_sent(dense, 0, v.columns[slot], 0)));
    }
    assert_that(!strcmp(got, wanted), "%s kept %s, not %s", type_name(type), got, wanted);
}

TEST(csr_from_dense_applies_the_threshold) {
    const double complex reals[] = {0, -0.0, 1e-40, 1e-7, -1e-7, 1.01e-7, -1.01e-7, 0.5, -0.6, NAN, -INFINITY};
    const double complex pairs[] = {CMPLX(1e-7, -1e-7), CMPLX(0, 2e-7), CMPLX(2e-7, 0), CMPLX(0, NAN),
                                    CMPLX(NAN, 0)};
    FOR_EACH_TYPE(type) {
        assert_survivors(queue, type, reals, (batchlas_sparsify_options){0}, "00000111111");
        assert_survivors(queue, type, reals, (batchlas_sparsify_options){.threshold = 0.5}, "00000000111");
        assert_survivors(queue, type, reals, (batchlas_sparsify_options){.threshold = 9, .keep_nonzeros = true},
                         "00111111111");
        if (type_is_complex(type))
            assert_survivors(queue, type, pairs, (batchlas_sparsify_options){0}, "01111");
    }
}

TEST(csr_sparsify_reports_items_that_do_not_fit) {
    FOR_EACH_TYPE(type) {
        test_case("%s", type_name(type));
        const source s = thinned(queue, type, 6, 40, 7, false); /* item 3 alone is full */
        const int64_t capacity = s.largest - 1;
        operand *values = operand_new(queue, type, capacity, 1, 7, PADDED),
                *columns = operand_new(queue, BATCHLAS_I32, capacity, 1, 7, PADDED),
                *offsets = operand_new(queue, BATCHLAS_I32, 7, 1, 7, PADDED),
                *info = operand_new(queue, BATCHLAS_I32, 1, 1, 7, PADDED);
        const batchlas_csr_view to = batchlas_csr_view_of(
            batchlas_ptr_as(values->view.data, type), batchlas_ptr_as(offsets->view.data, BATCHLAS_I32),
            batchlas_ptr_as(columns->view.data, BATCHLAS_I32), 6, 40, batchlas_nnz(capacity), batchlas_batch(7),
            &(batchlas_csr_layout){values->view.stride, offsets->view.stride, false});
        assert_ok(
            batchlas_sparsify(queue, s.view, to, &(batchlas_sparsify_options){.info = operand_vector(info)}));
        assert_ok(batchlas_queue_wait(queue));
        assert_canaries(values);
        assert_canaries(columns);
        assert_canaries(offsets);
        assert_canaries(info);
        const batchlas_csr_view v = csr_mirror(queue, to);
        assert_canonical(&v);
        assert_int_equal(csr_offset(&v, 6, 3), 0);
        for (int item = 0; item < 7; item++) {
            assert_true(operand_get(info, 0, 0, item) == (item == 3 ? 240 : 0));
            if (item != 3)
                assert_item_holds(&v, &s, item);
        }
        assert_ok(batchlas_sparsify(queue, s.view, to, NULL));
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, "item 3 of batchlas_sparsify");
    }
}

TEST(csr_densify_sums_repeats_and_keeps_to_active_extents) {
    static const int32_t rows[] = {3, 1, 2}, cols[] = {2, 0, 4};
    FOR_EACH_TYPE(type) {
        test_case("%s", type_name(type));
        const batchlas_csr_view sparse = csr_on_queue(queue, uneven_sample(type));
        const batchlas_matrix_options padded = {.memory = BATCHLAS_DEVICE, .ld = 4};
        const batchlas_view whole =
            downloaded(queue, held_matrix(batchlas_matrix_from_csr(queue, sparse, &padded))->view);
        operand *part = operand_new(queue, type, 3, 4, 3, PADDED);
        assert_ok(batchlas_densify(
            queue, sparse,
            batchlas_view_with_active(part->view, device_ints(queue, rows, 3), device_ints(queue, cols, 3))));
        assert_canaries_outside(part, rows, cols);
        for (int k = 0; k < 36; k++) {
            const int i = k % 3, j = k / 3 % 4, item = k / 12;
            const double complex wanted = uneven_sample_entry(type, i, j, item);
            assert_true(entry_get(&whole, i, j, item) == wanted);
            assert_true(i >= rows[item] || j >= cols[item] || operand_get(part, i, j, item) == wanted);
        }
        assert_true(whole.ld == 4 && entry_get(&whole, 3, 0, 0) == 0);
    }
}

TEST(csr_conversions_refuse_bad_arguments) {
    const batchlas_csr_view sparse = csr_on_queue(queue, uneven_sample(BATCHLAS_F64));
    operand *right = operand_random(queue, BATCHLAS_F64, 3, 4, 3, PACKED);
    operand *wrong[] = {
        operand_new(queue, BATCHLAS_F32, 3, 4, 3, PACKED), operand_new(queue, BATCHLAS_F64, 2, 4, 3, PACKED),
        operand_new(queue, BATCHLAS_F64, 3, 5, 3, PACKED), operand_new(queue, BATCHLAS_F64, 3, 4, 2, PACKED)};
    const char *const causes[] = {"F32", "2 rows", "5 columns", "2 items"};
    for (int k = 0; k < COUNT(causes); k++) {
        assert_invalid(batchlas_densify(queue, sparse, wrong[k]->view), causes[k]);
        assert_invalid(batchlas_sparsify(queue, wrong[k]->view, sparse, NULL), causes[k]);
        assert_untouched(wrong[k]);
    }
    assert_invalid(batchlas_sparsify(queue, right->view, sparse, &(batchlas_sparsify_options){.threshold = -1}),
                   "threshold");
    assert_invalid(
        batchlas_sparsify(queue, right->view, sparse, &(batchlas_sparsify_options){.threshold = NAN}),
        "threshold");
    const batchlas_csr_options sharing = {.layout.shared_pattern = true}, narrow = {.layout.matrix_stride = 11};
    assert_status(batchlas_csr_from_dense(queue, right->view, NULL, &sharing).view.error.status,
                  BATCHLAS_UNSUPPORTED, "shared pattern");
    assert_invalid(batchlas_csr_from_dense(queue, right->view, NULL, &narrow).view.error.status,
                   "below the 12");
    assert_status(
        batchlas_csr_from_dense(queue, batchlas_view_item(right->view, 5), NULL, NULL).view.error.status,
        BATCHLAS_OUT_OF_RANGE, "5");
    assert_status(batchlas_matrix_from_csr(queue, batchlas_csr_view_item(sparse, 5), NULL).view.error.status,
                  BATCHLAS_OUT_OF_RANGE, "5");
    assert_ok(batchlas_queue_wait(queue));
}

DEVICE_TEST(csr_conversions_refuse_plain_host_arrays) {
    operand *dense = operand_new(queue, BATCHLAS_F64, 3, 4, 3, PACKED);
    assert_invalid(batchlas_densify(queue, uneven_sample(BATCHLAS_F64), dense->view), "host");
    assert_untouched(dense);
}
