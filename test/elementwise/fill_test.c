/* The constant fills. None may touch padding, a neighbour or an inactive entry. */
#include "support/held.h"

static void expect_bands(const subject *a, double complex far_below, double complex below,
                         double complex diagonal, double complex above, double complex far_above) {
    operand_fetch(a->o);
    FOR_EACH_ACTIVE(*a, i, j, b)
        expect(a->o, i, j, b,
               i == j       ? diagonal
               : i == j + 1 ? below
               : j == i + 1 ? above
               : i > j      ? far_below
                            : far_above);
    assert_untouched(a->o);
}

TEST(fill_value) {
    FOR_EACH_TRIAL(t) {
        const batchlas_type type = t.round % 5 ? t.type : BATCHLAS_I32;
        const subject a = subject_new(queue, &t, type, t.rows, t.cols, false);
        const double complex x = !random_int(0, 3)      ? 0
                                 : type == BATCHLAS_I32 ? (int32_t)random_bits()
                                                        : random_entry(type);
        assert_ok(batchlas_fill(queue, a.view, as_scalar(x)));
        expect_bands(&a, x, x, x, x, x);
    }
}

TEST(fill_identity) {
    FOR_EACH_TRIAL(t) {
        const subject a = subject_new(queue, &t, t.type, t.rows, t.cols, false);
        assert_ok(batchlas_fill_identity(queue, a.view));
        expect_bands(&a, 0, 0, 1, 0, 0);
    }
}

TEST(fill_tridiagonal_honours_ld_and_stride) {
    FOR_EACH_TRIAL(t) {
        const subject a = subject_new(queue, &t, t.type, t.rows, t.cols, false);
        const double complex below = random_entry(t.type), diagonal = random_entry(t.type),
                             above = random_entry(t.type);
        assert_ok(
            batchlas_fill_tridiagonal(queue, a.view, as_scalar(below), as_scalar(diagonal), as_scalar(above)));
        expect_bands(&a, 0, below, diagonal, above, 0);
    }
}

TEST(fill_triangular) {
    FOR_EACH_TRIAL(t) {
        const subject a = subject_new(queue, &t, t.type, t.rows, t.cols, false);
        const bool upper = random_int(0, 1);
        const double complex diagonal = random_entry(t.type), x = random_entry(t.type);
        assert_ok(batchlas_fill_triangular(queue, a.view, upper ? BATCHLAS_UPPER : BATCHLAS_LOWER,
                                           as_scalar(diagonal), as_scalar(x)));
        const double complex below = upper ? 0 : x, above = upper ? x : 0;
        expect_bands(&a, below, below, diagonal, above, above);
    }
}

/* Half of the rounds give exactly as many values as the diagonal has: n - |k| of them in a square. */
TEST(fill_diagonal_at_any_offset_from_shared_or_own_values) {
    FOR_EACH_TRIAL(t) {
        const subject a = subject_new(queue, &t, t.type, t.rows, t.cols, false);
        const int64_t k = random_int(0, 3) ? random_int(1 - t.rows, t.cols - 1) : 0;
        int64_t length = 0;
        for (int64_t i = 0; i < t.rows; i++)
            length += i + k >= 0 && i + k < t.cols;
        const bool shared = random_int(0, 1);
        trial of_values = t;
        of_values.batch = shared ? 1 : t.batch;
        of_values.mixed = t.mixed && !shared;
        const subject values = subject_new(queue, &of_values, t.type, 1, length + random_int(0, 1), true);
        assert_ok(batchlas_fill_diagonal(queue, a.view, batchlas_view_row(values.view, 0, batchlas_all()), k));
        operand_fetch(a.o);
        FOR_EACH_ACTIVE(a, i, j, b)
            if (j - i == k && is_active(&values, 0, k < 0 ? j : i, shared ? 0 : b))
                expect(a.o, i, j, b, operand_sent(values.o, 0, k < 0 ? j : i, shared ? 0 : b));
        assert_untouched(a.o);
    }
}

TEST(fill_refusals_change_nothing) {
    operand *a = operand_new(queue, BATCHLAS_F32, 4, 5, 3, PADDED),
            *ints = operand_new(queue, BATCHLAS_I32, 2, 2, 1, PACKED);
    const batchlas_vector_view values = operand_vector(operand_random(queue, BATCHLAS_F32, 1, 3, 3, PACKED));
    const batchlas_scalar one = batchlas_real(1);
    assert_invalid(batchlas_fill(queue, a->view, batchlas_complex(1, 2)),
                   "imaginary part 2, but the type is F32");
    assert_invalid(batchlas_fill(queue, ints->view, batchlas_real(0.5)), "0.5, which I32 cannot hold");
    assert_invalid(batchlas_fill(queue, ints->view, batchlas_real(3e9)), "3e+09");
    assert_invalid(batchlas_fill(NULL, a->view, one), "the queue is NULL");
    assert_invalid(batchlas_fill_identity(queue, ints->view), "a is I32");
    assert_invalid(batchlas_fill_triangular(queue, a->view, (batchlas_uplo)BATCHLAS_UNIT, one, one),
                   "uplo is 222");
    assert_invalid(batchlas_fill_diagonal(queue, a->view, values, 1),
                   "values has 3 entries, but the diagonal has 4");
    assert_invalid(
        batchlas_fill_diagonal(queue, a->view, batchlas_vector_view_items(values, batchlas_from(1)), 2),
        "values has 2 items, but a has 3");
    assert_invalid(batchlas_fill_diagonal(queue, a->view,
                                          operand_vector(operand_new(queue, BATCHLAS_F64, 1, 4, 1, PACKED)), 0),
                   "values is F64, but a is F32");
    assert_status(batchlas_fill_diagonal(queue, a->view, values, 5), BATCHLAS_OUT_OF_RANGE, "no diagonal 5");
    assert_status(batchlas_fill_diagonal(queue, a->view, values, -4), BATCHLAS_OUT_OF_RANGE, "no diagonal -4");
    assert_status(batchlas_fill_diagonal(queue, a->view, values, INT64_MIN), BATCHLAS_OUT_OF_RANGE,
                  "no diagonal");
    assert_untouched(a);
    assert_untouched(ints);
}
