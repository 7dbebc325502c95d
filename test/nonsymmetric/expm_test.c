/* expm and phi1, against Taylor's series in long double. */
#include "support/card.h"
#include "support/general_matrices.h"

#include <string.h>

typedef long double complex wide;

static wide *wide_product(const wide *a, const wide *b, wide *to, int64_t n) {
    memset(to, 0, (size_t)(n * n) * sizeof *to);
    for (int64_t j = 0; j < n; j++)
        for (int64_t k = 0; k < n; k++)
            for (int64_t i = 0; b[k + j * n] != 0 && i < n; i++)
                to[i + j * n] += a[i + k * n] * b[k + j * n];
    return to;
}

/* The exponential, and beside it phi1. */
static dense reference(dense a) {
    enum { TERMS = 12 };
    const int64_t n = a.rows, size = n * n;
    const int squarings = (int)fmax(ceil(log2(dense_norm(a))) + 3, 0);
    wide *x = test_memory(4 * (size_t)size + 1, sizeof *x), *e = x + size, *phi = e + size, *spare = phi + size;
    for (int64_t at = 0; at < size; at++)
        x[at] = a.at[at] * ldexpl(1, -squarings);
    for (int k = TERMS; k >= 1; k--) {
        memcpy(phi, e, (size_t)size * sizeof *e);
        wide_product(x, phi, e, n);
        for (int64_t at = 0; at < size; at++)
            e[at] = e[at] / k + (at % (n + 1) == 0);
    }
    for (int round = 0; round < squarings; round++) {
        wide_product(phi, e, spare, n);
        for (int64_t at = 0; at < size; at++)
            phi[at] = (phi[at] + spare[at]) / 2;
        memcpy(e, wide_product(e, e, spare, n), (size_t)size * sizeof *e);
    }
    const dense both = dense_zeros(n, 2 * n);
    for (int64_t at = 0; at < 2 * size; at++)
        both.at[at] = (double complex)e[at];
    return both;
}

typedef struct problem {
    batchlas_type type;
    int64_t n, batch;
    bool with_phi1, in_place;
    const int32_t *orders;
} problem;

/* The condition number is at least |t a|, which stands for it here. The times bring that from 1/64 to 32, and
 * the last item is not finite. */
static void test_kinds(batchlas_queue *queue, problem p) {
    test_case("%s, n %" PRId64 ", phi1 %d", type_name(p.type), p.n, p.with_phi1);
    const int64_t batch = p.batch + 1;
    operand *a = operand_new(queue, p.type, p.n, p.n, batch, random_layout()),
            *results[] = {p.in_place ? a : operand_new(queue, p.type, p.n, p.n, batch, random_layout()),
                          operand_new(queue, p.type, p.n, p.n, batch, random_layout())},
            *times = operand_random(queue, type_real(p.type), 1, 1, batch, PADDED),
            *info = operand_new(queue, BATCHLAS_I32, 1, 1, batch, PADDED);
    for (int item = 0; item < p.batch; item++) {
        const dense d = general_matrix(p.type, p.orders ? p.orders[item] : p.n, item % GENERAL_KINDS);
        const int exponent = dense_exponent(d);
        operand_set_item(a, item, d);
        operand_set(times, 0, 0, item,
                    ldexp(item % 2 ? -1 : 1, (item ? (int)random_int(-6, 5) : 4) - exponent -
                                                 ilogb(dense_norm(dense_shifted(d, -exponent)) + 1)));
    }
    operand_send(a);
    operand_send(times);
    assert_ok(batchlas_expm(
        queue, with_orders(a, p.orders), with_orders(results[0], p.orders),
        &(batchlas_expm_options){operand_vector(times),
                                 p.with_phi1 ? with_orders(results[1], p.orders) : (batchlas_view){0},
                                 operand_vector(info)}));
    assert_canaries(info);
    for (int which = 0; which < 2; which++)
        operand_check(__FILE__, __LINE__, results[which], which <= p.with_phi1, p.orders, p.orders);
    assert_true(operand_get(info, 0, 0, p.batch) == BATCHLAS_INFO_NOT_FINITE &&
                isnan(creal(operand_get(results[p.with_phi1], 0, 0, p.batch))));
    for (int item = 0; item < p.batch; item++) {
        const int64_t n = p.orders ? p.orders[item] : p.n;
        const dense x = dense_of(&a->sent, item, n, n);
        for (int64_t at = 0; at < n * n; at++)
            x.at[at] *= creal(operand_sent(times, 0, 0, item));
        const dense both = reference(x);
        assert_true(operand_get(info, 0, 0, item) == 0);
        for (int which = 0; which <= p.with_phi1; which++) {
            const dense wanted = dense_columns(both, which * n, n);
            const double ratio =
                ratio_of(p.type, dense_difference(dense_of(&results[which]->fetched, item, n, n), wanted),
                         dense_norm(wanted) * fmax(dense_norm(x), 1));
            assert_that(ratio < 30, "result %d of item %d has the ratio %g", which, item, ratio);
        }
    }
    test_release();
}

TEST(expm_of_every_kind_and_order) {
    for (int n = 1; n <= by_place(20, 70, 13); n++)
        for (int turn = n; turn < n + (n < 20 ? by_place(4, 4, 2) : 1); turn++)
            test_kinds(
                queue,
                (problem){
                    .type = type_for(turn), n, n < 20 ? GENERAL_KINDS : 1, (n + turn / 2) % 2, turn % 3 == 0});
}

TEST(smoke_test_of_expm) {
    test_kinds(queue, (problem){.type = BATCHLAS_F32, 3, 40, true});
    test_kinds(queue, (problem){.type = BATCHLAS_F64, 8, 9});
    test_kinds(queue, (problem){.type = BATCHLAS_C64, 22, 1, true});
    test_kinds(queue, (problem){.type = BATCHLAS_C128, 9, 3, true, .orders = (const int32_t[]){9, 0, 4, 2}});
}

DEVICE_TEST(smoke_test_of_expm_off_chip) {
    hold_shared_memory(queue, 4);
    test_kinds(queue, (problem){.type = BATCHLAS_F64, 18, 2, true, true});
    test_kinds(queue, (problem){.type = BATCHLAS_C64, 17, 2, .orders = (const int32_t[]){5, 17, 1}});
}

GPU_TEST(expm_of_large_items) {
    FOR_EACH_TYPE(type)
        test_kinds(queue, (problem){.type = type, random_int(65, 131), 1, type % 2});
}

/* An item that turns each plane of the axes i and n - 1 - i by an angle has a cosine and a sine in each row of
 * its exponential. The angles need no squaring, an odd and an even number, and more than gemm's rounds. The
 * last two items overflow, and are not finite. */
static void test_turns(batchlas_queue *queue, batchlas_type type, int64_t n, bool in_place) {
    const double angles[] = {0, type_is_single(type) ? 3e4 : 1e7, 0.01, 3, 6, 200};
    enum { GOOD = COUNT(angles), BATCH = GOOD + 2 };
    test_case("%s, n %" PRId64, type_name(type), n);
    operand *a = operand_new(queue, type, n, n, BATCH, random_layout()),
            *result = in_place ? a : operand_new(queue, type, n, n, BATCH, random_layout()),
            *info = operand_new(queue, BATCHLAS_I32, 1, 1, BATCH, PADDED);
    for (int item = 0; item < GOOD; item++) {
        const dense d = dense_zeros(n, n);
        for (int64_t i = 0; i < n; i++)
            AT(d, i, n - 1 - i) = i < n / 2 ? angles[item] : -angles[item];
        operand_set_item(a, item, d);
    }
    operand_set_item(a, GOOD, dense_shifted(dense_identity(n), 10));
    operand_send(a);
    assert_ok(
        batchlas_expm(queue, a->view, result->view, &(batchlas_expm_options){.info = operand_vector(info)}));
    assert_canaries(info);
    assert_canaries(result);
    for (int item = GOOD; item < BATCH; item++)
        assert_true(operand_get(info, 0, 0, item) == BATCHLAS_INFO_NOT_FINITE &&
                    isnan(creal(operand_get(result, n - 1, 0, item))));
    for (int item = 0; item < GOOD; item++) {
        const double angle = creal(operand_sent(a, 0, n - 1, item));
        const dense wanted = dense_zeros(n, n);
        for (int64_t i = 0; i < n; i++) {
            AT(wanted, i, i) = cos(angle);
            AT(wanted, i, n - 1 - i) = sin(i < n / 2 ? angle : -angle);
        }
        const double error = dense_norm(dense_difference(dense_of(&result->fetched, item, n, n), wanted));
        assert_that(operand_get(info, 0, 0, item) == 0 &&
                        error <= (item ? 30 * fmax(angle, 1) * type_epsilon(type) : 0),
                    "item %d is off by %g", item, error);
    }
    test_release();
}

DEVICE_TEST(smoke_test_of_expm_by_products) { test_turns(queue, BATCHLAS_C128, 72, true); }

GPU_TEST(expm_by_products) {
    FOR_EACH_TYPE(type) {
        test_turns(queue, type, 2 * random_int(72, 150), type % 2);
        test_kinds(queue, (problem){.type = type, random_int(144, 150), 1, .in_place = type % 2 == 0});
    }
    test_kinds(queue, (problem){.type = BATCHLAS_F64, 97, GENERAL_KINDS});
}

/* Each entry must have the relative `tolerance`, with a stiff neighbour or without. */
static void test_entries(batchlas_queue *queue, dense a, dense wanted, double tolerance) {
    operand *items = operand_new(queue, BATCHLAS_F64, a.rows, a.rows, 2, PACKED);
    operand_set_item(items, 0, a);
    operand_set_item(items, 1,
                     dense_shifted(dense_difference(dense_zeros(a.rows, a.rows), dense_identity(a.rows)), 900));
    operand_send(items);
    assert_ok(batchlas_expm(queue, items->view, items->view, NULL));
    assert_ok(batchlas_queue_wait(queue));
    operand_fetch(items);
    assert_true(dense_norm(dense_of(&items->fetched, 1, a.rows, a.rows)) == 0);
    const dense found = dense_of(&items->fetched, 0, a.rows, a.rows);
    for (int at = 0; at < a.rows * a.rows; at++)
        assert_that(cabs(found.at[at] - wanted.at[at]) <= tolerance * cabs(wanted.at[at]), "entry %d is %.17g",
                    at, creal(found.at[at]));
}

TEST(expm_of_known_items) {
    test_entries(queue, dense_zeros(3, 3), dense_identity(3), 0);
    test_entries(
        queue, dense_shifted(dense_by_rows(2, (const double[]){-494.08845191, 0, 12566.3706, -12566.3706}), -1),
        dense_by_rows(2, (const double[]){5.129273793069993e-108, 0, 5.339202199045946e-108, 0}), 1e-11);
    test_entries(queue, dense_by_rows(2, (const double[]){1, 1e8, 0, -1}),
                 dense_by_rows(2, (const double[]){exp(1), 1e8 * sinh(1), 0, exp(-1)}), 1e-14);
    const dense chain = dense_zeros(7, 7), limit = dense_zeros(7, 7);
    for (int i = 0; i < 3; i++) {
        AT(chain, i, i) = -2000;
        AT(chain, i, 2 * i + 1) = AT(chain, i, 2 * i + 2) = 1000;
    }
    for (int j = 3; j < 7; j++) {
        AT(limit, 0, j) = 0.25;
        AT(limit, (j - 1) / 2, j) = 0.5;
        AT(limit, j, j) = 1;
    }
    test_entries(queue, chain, limit, 1e-14);
}

TEST(expm_flags_an_overflow_and_refuses_bad_arguments) {
    operand *a = operand_new(queue, BATCHLAS_F32, 2, 2, 2, PADDED),
            *result = operand_new(queue, BATCHLAS_F32, 2, 2, 2, PACKED);
    operand_set_item(a, 0, dense_shifted(dense_identity(2), 7));
    operand_set_item(a, 1, dense_identity(2));
    operand_send(a);
    assert_invalid(batchlas_expm(queue, a->view, (batchlas_view){0}, NULL), "result is missing");
    assert_invalid(batchlas_expm(queue, a->view, result->view, &(batchlas_expm_options){.phi1 = a->view}),
                   "the same memory");
    assert_invalid(
        batchlas_expm(queue, a->view, result->view,
                      &(batchlas_expm_options){.times = batchlas_view_row(a->view, 0, batchlas_all())}),
        "times has 2 entries");
    assert_untouched(result);
    assert_ok(batchlas_expm(queue, a->view, result->view, NULL));
    assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, "1 item failed");
    operand_fetch(result);
    assert_true(isnan(creal(operand_get(result, 0, 1, 0))) &&
                cabs(operand_get(result, 1, 1, 1) - exp(1)) < 1e-6);
}
