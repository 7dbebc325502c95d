/* The growable array, and hints about shared storage. */
#include "support/held.h"

static void free_array(void *array) { batchlas_array_free(array); }

static batchlas_array *held_array(batchlas_queue *queue, batchlas_type type, int64_t size) {
    batchlas_array *array = test_memory(1, sizeof *array);
    *array = batchlas_array_create(queue, type, size);
    test_defer(free_array, array);
    assert_ok(array->span.error.status);
    return array;
}

static void assert_holds(const batchlas_array *array, const double *values, int64_t size) {
    assert_int_equal(array->span.size, size);
    const batchlas_view v =
        batchlas_view_in_span(array->span, size, 1, batchlas_batch(1), batchlas_ld(0), batchlas_stride(0));
    for (int64_t i = 0; i < size; i++)
        assert_entry(v, i, 0, 0, values[i]);
}

TEST(array_resize_always_resizes_and_keeps_entries) {
    for (batchlas_type type = BATCHLAS_F32; type <= BATCHLAS_I32; type++) {
        batchlas_array *array = held_array(queue, type, 3);
        assert_holds(array, (double[]){0, 0, 0}, 3);
        assert_ok(batchlas_array_resize(queue, array, 4, batchlas_real(7)));
        assert_holds(array, (double[]){0, 0, 0, 7}, 4);
        assert_true(array->capacity >= 6);
        const void *data = array->span.data;
        assert_ok(batchlas_array_resize(queue, array, 2, batchlas_real(8)));
        assert_ok(batchlas_array_resize(queue, array, 5, batchlas_real(9)));
        assert_ok(batchlas_array_reserve(queue, array, 1));
        assert_holds(array, (double[]){0, 0, 9, 9, 9}, 5);
        assert_ptr_equal(array->span.data, data);
        assert_ok(batchlas_array_reserve(queue, array, 100));
        assert_int_equal(array->capacity, 100);
        assert_holds(array, (double[]){0, 0, 9, 9, 9}, 5);
    }
}

TEST(array_grows_from_empty_and_survives_refusals) {
    batchlas_array *array = held_array(queue, BATCHLAS_F64, 0);
    assert_ok(batchlas_array_resize(queue, array, 2, batchlas_real(4)));
    assert_invalid(batchlas_array_resize(queue, array, -1, batchlas_real(0)), "size is -1");
    assert_invalid(batchlas_array_resize(queue, array, 9, batchlas_complex(0, 1)), "imaginary part");
    assert_invalid(batchlas_array_reserve(queue, array, INT64_MAX / 2), "overflows");
    assert_invalid(batchlas_array_create(queue, BATCHLAS_F32, -2).span.error.status, "size is -2");
    assert_holds(array, (double[]){4, 4}, 2);
    batchlas_array_free(array);
    assert_invalid(batchlas_array_reserve(queue, array, 1), "no scalar type");
}

TEST(advice_is_accepted_for_any_memory_and_changes_no_entry) {
    double plain[3] = {1, 2, 3};
    batchlas_array *shared = held_array(queue, BATCHLAS_F64, 0);
    assert_ok(batchlas_array_resize(queue, shared, 2, batchlas_real(6)));
    operand *device = operand_random(queue, BATCHLAS_F32, 4, 4, 2, PADDED);
    const batchlas_span spans[] = {
        shared->span, batchlas_view_span(device->view), batchlas_span_of(BATCHLAS_PTR(plain), 3), {0}};
    for (int k = 0; k < COUNT(spans); k++) {
        assert_ok(batchlas_prefetch(queue, spans[k]));
        for (batchlas_advice advice = BATCHLAS_ADVISE_READ_MOSTLY; advice <= BATCHLAS_ADVISE_NOTHING; advice++)
            assert_ok(batchlas_advise(queue, spans[k], advice));
    }
    assert_invalid(batchlas_advise(queue, shared->span, (batchlas_advice)BATCHLAS_DEVICE), "advice is 252");
    assert_invalid(batchlas_prefetch(NULL, shared->span), "the queue is NULL");
    assert_ok(batchlas_queue_wait(queue));
    assert_holds(shared, (double[]){6, 6}, 2);
    assert_untouched(device);
}
