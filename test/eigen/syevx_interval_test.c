/* syevx on an interval of values. */
#include "support/dense.h"

/* Item b has the eigenvalues (j - 2) 2^b, so the interval holds fewer and fewer. The last is not finite. */
static operand *spaced_items(batchlas_queue *queue, batchlas_type type, int64_t n, int64_t batch, bool upper) {
    operand *a = operand_new(queue, type, n, n, batch, random_layout());
    double *values = test_memory((size_t)n, sizeof *values);
    for (int64_t item = 0; item < batch - 1; item++) {
        for (int64_t j = 0; j < n; j++)
            values[j] = ldexp((double)j - 2, (int)item);
        const dense q = dense_orthonormal(type, n, n),
                    full = dense_product(dense_weighed(q, values), dense_adjoint(q));
        for (int64_t at = 0; at < n * n; at++)
            if (at % n == at / n || (at % n < at / n) == upper)
                operand_set(a, at % n, at / n, item, full.at[at]);
    }
    operand_send(a);
    return a;
}

TEST(smoke_test_of_syevx_on_an_interval) {
    enum { K = 3, BATCH = 5 };
    static const int counts[BATCH] = {6, 3, 1, 0, 0};
    for (int turn = 0; turn < by_place(16, 16, 4); turn++) {
        const batchlas_type type = type_for(turn + turn / 4);
        const int64_t n = random_int(9, by_place(40, 120, 14));
        const bool upper = turn % 2, vectors = turn % 4 < 3;
        operand *a = spaced_items(queue, type, n, BATCH, upper),
                *w = operand_new(queue, type_real(type), 1, K, BATCH, PADDED),
                *v = operand_new(queue, type, n, K, BATCH, PADDED),
                *found = operand_new(queue, BATCHLAS_I32, 1, 1, BATCH, PADDED),
                *info = operand_new(queue, BATCHLAS_I32, 1, 1, BATCH, PADDED);
        assert_ok(
            batchlas_syevx(queue, a->view, operand_vector(w), v->view,
                           &(batchlas_syevx_options){vectors ? BATCHLAS_VECTORS : BATCHLAS_VALUES_ONLY,
                                                     upper ? BATCHLAS_UPPER : BATCHLAS_LOWER, 0,
                                                     operand_vector(info), operand_vector(found), 0.5, 6.5}));
        assert_untouched(a);
        assert_canaries_outside(w, NULL, ((int32_t[]){K, K, 1, 0, K}));
        assert_canaries_outside(v, NULL, ((int32_t[]){K * vectors, K * vectors, vectors, 0, 0}));
        assert_canaries(found);
        assert_canaries(info);
        for (int item = 0; item < BATCH; item++) {
            const double unit = 30 * (double)(n * n << item) * type_epsilon(type);
            assert_true(operand_get(found, 0, 0, item) == counts[item]);
            assert_true(operand_get(info, 0, 0, item) == (!item               ? n + 1
                                                          : item == BATCH - 1 ? BATCHLAS_INFO_NOT_FINITE
                                                                              : 0));
            for (int j = 0; j < K && j < counts[item]; j++) {
                const double value = ldexp(j + 1, item);
                const dense x = dense_columns(dense_of(&v->fetched, item, n, K), j, 1);
                assert_true(cabs(operand_get(w, 0, j, item) - value) < unit);
                assert_true(
                    !vectors ||
                    (fabs(dense_norm(x) - 1) < unit &&
                     dense_norm(dense_difference(dense_product(dense_hermitian(&a->sent, item, n, upper), x),
                                                 dense_weighed(x, &value))) < unit));
            }
        }
        assert_true(isnan(creal(operand_get(w, 0, 0, BATCH - 1))));
        test_release();
    }
}

TEST(syevx_interval_is_open_below_and_closed_above) {
    operand *a = operand_new(queue, BATCHLAS_F32, 4, 4, 1, PACKED),
            *w = operand_new(queue, BATCHLAS_F32, 1, 4, 1, PACKED),
            *count = operand_new(queue, BATCHLAS_I32, 1, 1, 1, PACKED);
    assert_ok(batchlas_fill_identity(queue, a->view));
#define WITH(...)                                                                                              \
    batchlas_syevx(queue, a->view, operand_vector(w), (batchlas_view){0},                                      \
                   &(batchlas_syevx_options){BATCHLAS_VALUES_ONLY, __VA_ARGS__})
    for (int above = 0; above < 2; above++) {
        assert_ok(
            WITH(.counts = operand_vector(count), .low = above ? 1 : -INFINITY, .high = above ? INFINITY : 1));
        operand_fetch(count);
        assert_true(operand_get(count, 0, 0, 0) == (above ? 0 : 4));
    }
    assert_invalid(WITH(.counts = operand_vector(count), .low = 2, .high = NAN), "is empty");
    assert_invalid(WITH(.counts = operand_vector(count), .high = 1, .first = 1), "either first or an interval");
    assert_invalid(WITH(.high = 1), "an interval needs counts");
}
