/* The log-determinant, on matrices whose determinant is known. */
#include "support/lu_problem.h"
#include "support/trial.h"

typedef struct results {
    operand *log_modulus, *sign;
} results;

static results logdet(batchlas_queue *queue, const lu_problem *p) {
    const results r = {operand_new(queue, type_real(p->type), 1, 1, p->batch, random_layout()),
                       operand_new(queue, p->type, 1, 1, p->batch, random_layout())};
    assert_ok(batchlas_logdet(queue, p->a_view, operand_vector(p->pivots), operand_vector(r.log_modulus),
                              operand_vector(r.sign),
                              &(batchlas_logdet_options){.info = operand_vector(p->info)}));
    assert_canaries(r.log_modulus);
    assert_canaries(r.sign);
    assert_canaries(p->info);
    return r;
}

/* d (I + u v^T) with its rows reversed has the determinant (-1)^(n / 2) d^n (1 + v^T u). */
static double complex make_known(lu_problem *p, int64_t item, double d, double *log_modulus) {
    const int64_t n = p->rows[item];
    double complex *u = test_memory((size_t)(2 * n + 1), sizeof *u), *v = u + n, sum = 1;
    for (int64_t i = 0; i < n; i++) {
        u[i] = random_entry(p->type) / 2;
        v[i] = random_entry(p->type) / (double)n;
        sum += u[i] * v[i];
    }
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < n; i++)
            entry_set(&p->original, n - 1 - i, j, item, d * ((i == j) + u[i] * v[j]));
    *log_modulus = (double)n * log(fabs(d)) + log(cabs(sum));
    return ((n / 2 + (d < 0 ? n : 0)) % 2 ? -sum : sum) / cabs(sum);
}

TEST(logdet_of_known_determinants) {
    static const int64_t orders[] = {0, 1, 2, 7, 9, 40};
    enum { BATCH = 18 };
    for (int i = 0; i < COUNT(orders); i++)
        FOR_EACH_TYPE(type) {
            const double scales[] = {1, -3, type_is_single(type) ? 1e30 : 1e300,
                                     type_is_single(type) ? -1e-30 : -1e-300};
            lu_problem p = {GESV, type, .n = orders[i], .batch = orders[i] > 9 ? 4 : BATCH,
                            .mixed = (i + type) % 2};
            lu_prepare(queue, &p);
            double log_modulus[BATCH] = {0};
            double complex sign[BATCH] = {0};
            for (int64_t item = 0; item < p.batch; item++)
                sign[item] = make_known(&p, item, scales[item % 4], &log_modulus[item]);
            lu_run(queue, &p);
            const results r = logdet(queue, &p);
            for (int64_t item = 0; item < p.batch; item++) {
                const double error = 30 * (double)p.n * type_epsilon(type);
                assert_entry(p.info->fetched, 0, 0, item, 0);
                expect_near(r.sign, 0, 0, item, sign[item], error);
                expect_near(r.log_modulus, 0, 0, item, log_modulus[item],
                            error + 2 * type_epsilon(type) * fabs(log_modulus[item]));
            }
            test_release();
        }
}

/* Only the diagonal is set, so all else is NaN. */
TEST(logdet_of_singular_extreme_and_bad_items) {
    enum { SINGULAR, EXTREME, INFINITE, BAD_PIVOT, NOT_SQUARE, BATCH };
    FOR_EACH_TYPE(type) {
        const double least = type_is_single(type) ? FLT_TRUE_MIN : DBL_TRUE_MIN;
        const double largest = type_is_single(type) ? FLT_MAX : DBL_MAX;
        lu_problem p = {GETRF, type, .n = 10, .batch = BATCH};
        lu_prepare(queue, &p);
        FOR_EACH_ENTRY(p.pivots->view, row, k, item) {
            operand_set(p.a, k, k, item, item != EXTREME ? 2 : k < 8 ? least : CMPLX(largest, largest));
            operand_set(p.pivots, 0, k, item, (double)k + 1);
        }
        operand_set(p.a, 9, 9, SINGULAR, 0);
        operand_set(p.a, 3, 3, INFINITE, INFINITY);
        operand_set(p.pivots, 0, 8, BAD_PIVOT, 11);
        p.cols[NOT_SQUARE] = 9;
        p.a_view = batchlas_view_with_active(p.a_view, device_ints(queue, p.rows, BATCH),
                                             device_ints(queue, p.cols, BATCH));
        lu_send(&p);
        const results r = logdet(queue, &p);
        const int32_t wanted[] = {0, 0, BATCHLAS_INFO_NOT_FINITE, BATCHLAS_INFO_SHAPES_DISAGREE,
                                  BATCHLAS_INFO_SHAPES_DISAGREE};
        for (int item = 0; item < BATCH; item++)
            assert_entry(p.info->fetched, 0, 0, item, wanted[item]);
        assert_true(operand_get(r.log_modulus, 0, 0, SINGULAR) == -INFINITY);
        assert_entry(r.sign->fetched, 0, 0, SINGULAR, 0);
        const double extreme = 8 * log(least) + 2 * log(largest) + (type_is_complex(type) ? log(2) : 0);
        expect_near(r.log_modulus, 0, 0, EXTREME, extreme, 4 * type_epsilon(type) * fabs(extreme));
        expect_near(r.sign, 0, 0, EXTREME, type_is_complex(type) ? I : 1, 4 * type_epsilon(type));
        for (int item = INFINITE; item <= BAD_PIVOT; item++)
            assert_true(isnan(creal(operand_get(r.log_modulus, 0, 0, item))) &&
                        !operand_kept(r.log_modulus, 0, 0, item) &&
                        isnan(creal(operand_get(r.sign, 0, 0, item))) && !operand_kept(r.sign, 0, 0, item));
        assert_true(operand_kept(r.log_modulus, 0, 0, NOT_SQUARE) && operand_kept(r.sign, 0, 0, NOT_SQUARE));
        assert_untouched(p.a);
    }
}
