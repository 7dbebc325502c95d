/* The suite's own instruments must notice what they are there to notice. */
#include "support/operand.h"
#include "support/ratios.h"

TEST(operand_starts_as_nan_and_shows_a_write) {
    FOR_EACH_TYPE(type) {
        operand *o = operand_new(queue, type, 2, 3, 2, PADDED);
        assert_untouched(o);
        assert_true(isnan(creal(operand_get(o, 3, 1, 0))));
        const void *before = operand_snapshot(o);
        operand_set(o, 1, 2, 1, 7);
        assert_false(operand_kept(o, 1, 2, 1));
        assert_canaries(o);
        operand_send(o);
        assert_false(operand_matches(o, before));
        assert_true(operand_get(o, 1, 2, 1) == 7);
    }
}

static batchlas_view matrix(double *data, int64_t rows, int64_t cols) {
    return batchlas_view_packed(BATCHLAS_PTR(data), rows, cols, batchlas_batch(1));
}

HOST_TEST(ratios_tell_a_right_product_from_a_wrong_one) {
    double a[] = {1, 2, 3, 4}, b[] = {5, 6}, c[] = {1, -1};
    const double first_entries[] = {37, 37 + 1e-12, NAN};
    for (int i = 0; i < COUNT(first_entries); i++) {
        double result[] = {first_entries[i], 75};
        const double ratio =
            gemm_ratio(batchlas_real(2), matrix(a, 2, 2), BATCHLAS_TRANS, matrix(b, 2, 1), BATCHLAS_NO_TRANS,
                       batchlas_real(3), matrix(c, 2, 1), matrix(result, 2, 1));
        assert_true(i ? ratio > GEMM_RATIO_LIMIT : ratio == 0);
    }
}

HOST_TEST(ratios_tell_a_right_eigensystem_from_a_wrong_one) {
    const double s = sqrt(0.5);
    double a[] = {2, 1, NAN, 2}, v[] = {s, -s, s, s}, w[] = {1, 3};
    syev_ratios r = syev_ratios_of(matrix(a, 2, 2), BATCHLAS_LOWER, matrix(v, 2, 2), matrix(w, 1, 2));
    assert_true(r.residual < 2 && r.orthogonality < 2);
    w[0] += 1e-12;
    r = syev_ratios_of(matrix(a, 2, 2), BATCHLAS_LOWER, matrix(v, 2, 2), matrix(w, 1, 2));
    assert_true(r.residual > SYEV_RATIO_LIMIT && r.orthogonality < 2);
    assert_true(eigenvalue_ratio(matrix(w, 1, 2), (const double[]){1, 3}) > SYEV_RATIO_LIMIT);
    v[0] += 1e-12;
    r = syev_ratios_of(matrix(a, 2, 2), BATCHLAS_UPPER, matrix(v, 2, 2), matrix(w, 1, 2));
    assert_true(isinf(r.residual) && r.orthogonality > SYEV_RATIO_LIMIT);
}
