/* Owners: allocation, copies and conversions. */
#include "support/held.h"

static batchlas_matrix create(batchlas_queue *queue, int64_t rows, int64_t cols, int64_t batch, int64_t ld,
                              int64_t stride) {
    return batchlas_matrix_create(queue, BATCHLAS_F64, rows, cols, batchlas_batch(batch),
                                  &(batchlas_matrix_options){BATCHLAS_DEVICE, ld, stride});
}

static batchlas_vector create_vector(batchlas_queue *queue, int64_t size, int64_t inc, int64_t stride) {
    return batchlas_vector_create(queue, BATCHLAS_F32, size, batchlas_batch(2),
                                  &(batchlas_vector_options){.inc = inc, .stride = stride});
}

static void assert_converted(batchlas_view host, const operand *source) {
    FOR_EACH_ENTRY(source->view, i, j, b)
        assert_entry(host, i, j, b, rounded_to(host.type, operand_sent(source, i, j, b)));
}

TEST(owner_takes_any_layout) {
    assert_layout(held_matrix(create(queue, 3, 4, 5, 0, 0))->view, 3, 4, 5, 3, 12);
    assert_layout(held_matrix(create(queue, 3, 4, 5, 7, 0))->view, 3, 4, 5, 7, 28);
    assert_layout(held_matrix(create(queue, 3, 4, 5, 7, 31))->view, 3, 4, 5, 7, 31);
    assert_layout(held_matrix(create(queue, 0, 4, 5, 0, 0))->view, 0, 4, 5, 0, 0);
    assert_layout(held_matrix(create(queue, 3, 4, 0, 0, 0))->view, 3, 4, 0, 3, 12);
    assert_vector_layout(held_vector(create_vector(queue, 4, 0, 0))->view, 4, 2, 1, 4);
    assert_vector_layout(held_vector(create_vector(queue, 4, 3, 0))->view, 4, 2, 3, 12);
    assert_vector_layout(held_vector(create_vector(queue, 4, 3, 14))->view, 4, 2, 3, 14);
}

TEST(owner_refusals_name_the_value) {
    assert_invalid(create(queue, -3, 4, 5, 0, 0).view.error.status, "batchlas_matrix_create: rows is -3");
    assert_invalid(create(queue, 3, 4, -5, 0, 0).view.error.status, "batch is -5");
    assert_invalid(create(queue, 3, 4, 5, 2, 0).view.error.status, "ld is 2, below the 3 rows");
    assert_invalid(create(queue, 3, 4, 1, 4, 15).view.error.status, "stride is 15, below the 16");
    assert_invalid(create(queue, 1 << 20, 1 << 20, 1 << 20, 0, 0).view.error.status, "overflows");
    assert_invalid(create(queue, 1, 1, 1, 0, INT64_C(1) << 61).view.error.status, "overflows");
    assert_invalid(create(NULL, 1, 1, 1, 0, 0).view.error.status, "the queue is NULL");
    assert_invalid(create_vector(queue, -4, 0, 0).view.error.status, "size is -4");
    assert_invalid(create_vector(queue, 4, 3, 9).view.error.status, "overlap: size 4 with inc 3 and stride 9");
}

TEST(owner_that_failed_is_harmless) {
    batchlas_matrix huge = create(queue, 1 << 16, 1 << 16, 1 << 16, 0, 0), zeroed = {0};
    assert_status(huge.view.error.status, BATCHLAS_OUT_OF_MEMORY, "2251799813685248");
    assert_status(batchlas_fill_identity(queue, huge.view), BATCHLAS_OUT_OF_MEMORY, "carries an error");
    assert_status(batchlas_matrix_clone(queue, &huge).view.error.status, BATCHLAS_OUT_OF_MEMORY, "");
    assert_invalid(batchlas_matrix_clone(queue, &zeroed).view.error.status, "holds nothing");
    assert_null(batchlas_matrix_at(&huge, 0, 0, 0));
    batchlas_matrix_free(&huge);
    batchlas_matrix_free(&zeroed);
    batchlas_matrix_free(NULL);
    batchlas_vector_free(NULL);
    batchlas_matrix *small =
        held_matrix(batchlas_matrix_ones(queue, BATCHLAS_F32, 1, 1, batchlas_batch(1), NULL));
    assert_entry(small->view, 0, 0, 0, 1);
    batchlas_matrix_free(small);
    assert_true(!small->storage && !small->view.data);
}

TEST(owner_outlives_its_queue) {
    batchlas_queue *brief = NULL;
    assert_ok(test_queue_create(&brief));
    const batchlas_matrix made = batchlas_matrix_ones(brief, BATCHLAS_F64, 2, 2, batchlas_batch(2), NULL);
    batchlas_queue_destroy(brief);
    const batchlas_matrix *m = held_matrix(made);
    *(double *)batchlas_matrix_at(m, 1, 0, 1) = 4;
    assert_ok(batchlas_scale(queue, batchlas_real(2), m->view));
    assert_ok(batchlas_queue_wait(queue));
    FOR_EACH_ENTRY(m->view, i, j, b)
        assert_entry(m->view, i, j, b, i == 1 && j == 0 && b == 1 ? 8 : 2);
}

DEVICE_TEST(owner_in_device_memory_gives_the_host_no_address) {
    const batchlas_matrix *m = held_matrix(create(queue, 2, 2, 1, 0, 0));
    assert_null(batchlas_matrix_at(m, 0, 0, 0));
    assert_null(batchlas_matrix_at(held_matrix(batchlas_matrix_clone(queue, m)), 0, 0, 0));
}

/* The source's padding is NaN. */
TEST(owner_copy_keeps_ld_packs_items_and_zeroes_padding) {
    FOR_EACH_TYPE(type) {
        const operand *source = operand_random(queue, type, 5, 4, 3, PADDED);
        for (batchlas_memory memory = BATCHLAS_SHARED; memory <= BATCHLAS_PINNED; memory++) {
            for (int on_host = 0; on_host < 2; on_host++) {
                const batchlas_view copy =
                    held_matrix(batchlas_matrix_copy_of(queue, on_host ? source->sent : source->view,
                                                        &(batchlas_matrix_options){.memory = memory}))
                        ->view;
                assert_layout(copy, 5, 4, 3, 8, 32);
                assert_converted(memory == BATCHLAS_DEVICE ? downloaded(queue, copy) : copy, source);
                assert_zero_padding(queue, copy);
            }
        }
        const batchlas_view other =
            held_matrix(
                batchlas_matrix_copy_of(queue, source->sent, &(batchlas_matrix_options){.ld = 5, .stride = 21}))
                ->view;
        assert_layout(other, 5, 4, 3, 5, 21);
        assert_converted(other, source);
    }
}

static batchlas_status copy_status(batchlas_queue *queue, const double *data, int64_t length, int64_t rows,
                                   int64_t batch, int64_t stride) {
    const batchlas_view source =
        batchlas_view_in_span(batchlas_span_of(BATCHLAS_PTR(data), length), rows, 2, batchlas_batch(batch),
                              batchlas_ld(3), batchlas_stride(stride));
    batchlas_matrix copy = batchlas_matrix_copy_of(queue, source, NULL);
    const batchlas_status status = copy.view.error.status;
    assert_false(copy.view.read_only);
    batchlas_matrix_free(&copy);
    return status;
}

TEST(owner_copy_checks_its_source) {
    const double data[11] = {0};
    assert_ok(copy_status(queue, data, 11, 2, 2, 0));
    assert_ok(copy_status(queue, data, 11, 2, 1, 1));
    assert_invalid(copy_status(queue, data, 10, 2, 2, 0), "needs 11 entries, but the span has 10");
    assert_invalid(copy_status(queue, NULL, 11, 2, 2, 0), "null data");
    assert_invalid(copy_status(queue, data, 11, 0, 2, 0), "2 items of 0 x 2");
    assert_invalid(copy_status(queue, data, 11, 2, 0, 0), "0 items of 2 x 2");
    assert_invalid(copy_status(queue, data, 11, 4, 1, 0), "ld is 3, below the 4 rows");
    assert_invalid(copy_status(queue, data, 11, 2, 2, 5), "stride is 5, below the 6");
}

TEST(owner_clone_is_deep_and_keeps_the_layout) {
    const operand *source = operand_random(queue, BATCHLAS_C64, 3, 4, 2, PACKED);
    const batchlas_matrix *first = held_matrix(
        batchlas_matrix_copy_of(queue, source->view, &(batchlas_matrix_options){.ld = 5, .stride = 23}));
    const batchlas_matrix *clone = held_matrix(batchlas_matrix_clone(queue, first));
    assert_ok(batchlas_fill_identity(queue, first->view));
    assert_ok(batchlas_queue_wait(queue));
    assert_layout(clone->view, 3, 4, 2, 5, 23);
    assert_converted(clone->view, source);
    assert_zero_padding(queue, clone->view);
}

TEST(owner_astype_packs_and_rounds) {
    FOR_EACH_TYPE(from) {
        const operand *source = operand_random(queue, from, 5, 3, 4, PADDED);
        FOR_EACH_TYPE(to) {
            const batchlas_matrix m = batchlas_matrix_astype(queue, source->view, to, NULL);
            if (type_is_complex(from) && !type_is_complex(to)) {
                assert_status(m.view.error.status, BATCHLAS_UNSUPPORTED, "no conversion");
                continue;
            }
            assert_layout(held_matrix(m)->view, 5, 3, 4, 5, 15);
            assert_converted(m.view, source);
        }
    }
}

TEST(owner_astype_takes_chosen_items_in_order) {
    const int32_t chosen[] = {3, 0, 3, 1, 2};
    const operand *source = operand_random(queue, BATCHLAS_F64, 5, 3, 4, PADDED);
    FOR_EACH_TYPE(to) {
        for (int places = 0; places < 4; places++) {
            const batchlas_span items =
                places & 1 ? device_ints(queue, chosen, 5) : batchlas_span_of(BATCHLAS_PTR(chosen), 5);
            const batchlas_view m =
                held_matrix(batchlas_matrix_astype_items(queue, places & 2 ? source->sent : source->view, to,
                                                         items, NULL))
                    ->view;
            assert_layout(m, 5, 3, 5, 5, 15);
            FOR_EACH_ENTRY(m, i, j, b)
                assert_entry(m, i, j, b, rounded_to(to, operand_sent(source, i, j, chosen[b])));
        }
    }
    const batchlas_span none = batchlas_span_of(BATCHLAS_PTR(chosen), 0),
                        ones = device_ints(queue, (int32_t[]){1, 1, 1, 1}, 4);
    assert_layout(
        held_matrix(batchlas_matrix_astype_items(queue, source->view, BATCHLAS_F32, none, NULL))->view, 5, 3, 0,
        5, 15);
    assert_status(
        batchlas_matrix_astype_items(queue, source->view, BATCHLAS_F32, INTS(0, 4), NULL).view.error.status,
        BATCHLAS_OUT_OF_RANGE, "item 4 is not within [0, 4)");
    assert_status(
        batchlas_matrix_astype_items(queue, source->view, BATCHLAS_F32, INTS(-1), NULL).view.error.status,
        BATCHLAS_OUT_OF_RANGE, "item -1");
    assert_invalid(batchlas_matrix_astype_items(queue, batchlas_view_with_active(source->view, ones, ones),
                                                BATCHLAS_F32, INTS(0), NULL)
                       .view.error.status,
                   "active extents");
}

TEST(owner_vectors_copy_clone_and_convert) {
    const operand *source = operand_random(queue, BATCHLAS_F64, 1, 6, 3, PADDED);
    const batchlas_vector *copy =
        held_vector(batchlas_vector_copy_of(queue, batchlas_view_row(source->sent, 0, batchlas_all()), NULL));
    const batchlas_vector *clone = held_vector(batchlas_vector_clone(queue, copy));
    const batchlas_vector *narrow =
        held_vector(batchlas_vector_astype(queue, operand_vector(source), BATCHLAS_C64, NULL));
    assert_vector_layout(copy->view, 6, 3, 4, 24);
    assert_vector_layout(clone->view, 6, 3, 4, 24);
    assert_vector_layout(narrow->view, 6, 3, 1, 6);
    assert_ptr_not_equal(copy->view.data, clone->view.data);
    assert_converted(batchlas_as_row(clone->view), source);
    assert_converted(batchlas_as_row(narrow->view), source);
    assert_zero_padding(queue, batchlas_as_row(copy->view));
}

TEST(owner_vectors_may_interleave) {
    const operand *source = operand_random(queue, BATCHLAS_F64, 1, 6, 3, PADDED);
    const batchlas_vector *first = held_vector(batchlas_vector_copy_of(
        queue, operand_vector(source), &(batchlas_vector_options){.inc = 4, .stride = 1}));
    const batchlas_vector *owners[] = {first, held_vector(batchlas_vector_clone(queue, first)),
                                       held_vector(batchlas_vector_copy_of(queue, first->view, NULL))};
    for (int k = 0; k < COUNT(owners); k++) {
        assert_vector_layout(owners[k]->view, 6, 3, 4, 1);
        assert_converted(batchlas_as_row(owners[k]->view), source);
        for (int gap = 3; gap < 23; gap += 4)
            assert_true(((const double *)owners[k]->view.data)[gap] == 0);
    }
    assert_invalid(batchlas_matrix_copy_of(queue, batchlas_as_row(first->view), NULL).view.error.status,
                   "stride is 1");
}
