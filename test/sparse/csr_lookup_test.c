/* Reading single entries of CSR batches: by the kernel view, and by batchlas_csr_lookup. */
#include "support/csr_mirror.h"

#include <batchlas/kernel_view.h>

static double complex typed_get(batchlas_csr_view v, int64_t row, int64_t col, int64_t item) {
    assert_that(!v.error.status && !v.base && v.type >= BATCHLAS_F32 && v.type <= BATCHLAS_C128 &&
                    item < v.batch,
                "a bad view");
    if (v.type == BATCHLAS_F32)
        return batchlas_f32_get(batchlas_f32_csr_of(v), row, col, item);
    if (v.type == BATCHLAS_F64)
        return batchlas_f64_get(batchlas_f64_csr_item(batchlas_f64_csr_of(v), item), row, col, 0);
    if (v.type == BATCHLAS_C64) {
        const batchlas_c64 z = batchlas_c64_get(batchlas_c64_csr_of(v), row, col, item);
        return CMPLX(z.re, z.im);
    }
    const batchlas_c128 z = batchlas_c128_get(batchlas_c128_csr_of(v), row, col, item);
    return CMPLX(z.re, z.im);
}

HOST_TEST(csr_get_sums_repeats_and_gives_zero_for_absent_entries) {
    FOR_EACH_TYPE(type) {
        for (int k = 0; k < 36; k++)
            assert_that(typed_get(uneven_sample(type), k % 3, k / 3 % 4, k / 12) ==
                            uneven_sample_entry(type, k % 3, k / 3 % 4, k / 12),
                        "%s, position %d", type_name(type), k);
    }
    const batchlas_f64_csr s = batchlas_f64_csr_of(uneven_sample(BATCHLAS_F64));
    assert_true(batchlas_item_nnz(s.pattern, 0) == 5 && batchlas_item_nnz(s.pattern, 1) == 0);
    assert_int_equal(batchlas_item_nnz(batchlas_f64_csr_item(s, 2).pattern, 0), 3);
    assert_int_equal(batchlas_f64_csr_item(s, 3).pattern.batch, 0);
    assert_int_equal(batchlas_f32_csr_of(uneven_sample(BATCHLAS_F64)).pattern.batch, 0);
}

static batchlas_span span_over(const operand *o) {
    return batchlas_span_of(batchlas_ptr_as(o->view.data, o->view.type), o->view.rows);
}

/* Looks up random positions, some of them just outside the batch. */
static void check_lookups(batchlas_queue *queue, batchlas_csr_view host, int64_t count) {
    const int64_t lengths[] = {host.rows, host.cols, host.batch};
    int32_t *at[3];
    batchlas_span indices[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = test_memory((size_t)count, sizeof(int32_t));
        for (int64_t t = 0; t < count; t++)
            at[axis][t] = (int32_t)(random_int(0, 20)  ? random_int(0, lengths[axis] - 1)
                                    : random_int(0, 1) ? lengths[axis]
                                                       : -1);
        indices[axis] = device_ints(queue, at[axis], count);
    }
    operand *values = operand_new(queue, host.type, count, 1, 1, PADDED);
    assert_ok(batchlas_csr_lookup(queue, csr_on_queue(queue, host), indices[0], indices[1], indices[2],
                                  span_over(values)));
    assert_canaries(values);
    for (int64_t t = 0; t < count; t++) {
        bool inside = true;
        for (int axis = 0; axis < 3; axis++)
            inside &= at[axis][t] >= 0 && at[axis][t] < lengths[axis];
        const double complex got = operand_get(values, t, 0, 0);
        assert_that(!operand_kept(values, t, 0, 0) &&
                        (inside ? got == csr_entry(&host, at[0][t], at[1][t], at[2][t]) : isnan(creal(got))),
                    "(%d, %d) of item %d is %g", at[0][t], at[1][t], at[2][t], creal(got));
    }
}

TEST(csr_lookup_finds_entries) {
    FOR_EACH_TYPE(type) {
        test_case("%s", type_name(type));
        const batchlas_csr_view sample = uneven_sample(type);
        check_lookups(queue, sample, by_place(3000, 100003, 1500));
        check_lookups(queue, batchlas_csr_view_broadcast(batchlas_csr_view_item(sample, 0), batchlas_batch(7)),
                      300);
        check_lookups(queue, sample, 0);
        const batchlas_csr *long_rows = held_csr(batchlas_csr_random_hermitian(
            queue, type, 90, 0.8, batchlas_batch(2), 1, NULL,
            &(batchlas_csr_options){BATCHLAS_DEVICE, {.shared_pattern = type_is_single(type)}}));
        check_lookups(queue, csr_mirror(queue, long_rows->view), 500);
    }
}

TEST(csr_lookup_refuses_spans_that_do_not_fit) {
    const batchlas_csr_view a = csr_on_queue(queue, uneven_sample(BATCHLAS_F64));
    const batchlas_span two = device_ints(queue, (int32_t[]){0, 0}, 2),
                        one = device_ints(queue, (int32_t[]){0}, 1);
    operand *values = operand_new(queue, BATCHLAS_F64, 2, 1, 1, PACKED);
    const batchlas_span floats = span_over(operand_new(queue, BATCHLAS_F32, 2, 1, 1, PACKED));
    assert_invalid(batchlas_csr_lookup(queue, a, two, one, two, span_over(values)), "cols has 1");
    assert_invalid(batchlas_csr_lookup(queue, a, two, two, floats, span_over(values)), "items");
    assert_invalid(batchlas_csr_lookup(queue, a, two, two, two, floats), "F32");
    assert_untouched(values);
}
