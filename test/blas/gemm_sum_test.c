/* Sums of products. */
#include "support/held.h"
#include "support/product.h"
#include "support/scattered.h"

enum { FACTORS = 6, OUTPUTS = 7, MOST_TERMS = 9 };

static double complex op_entry(batchlas_view v, batchlas_trans trans, int64_t i, int64_t j) {
    const double complex x = trans == BATCHLAS_NO_TRANS ? entry_get(&v, i, j, 0) : entry_get(&v, j, i, 0);
    return trans == BATCHLAS_CONJ_TRANS ? conj(x) : x;
}

static scattered *random_batch(batchlas_queue *queue, batchlas_type type, const int32_t *rows,
                               const int32_t *cols, int64_t batch, int64_t capacity) {
    scattered *s = scattered_new(queue, (scattered){type, capacity, capacity, batch, rows, cols,
                                                    .extents = true, .how = random_holding(false)});
    for (int64_t item = 0; item < batch; item++) {
        const batchlas_view v = scattered_sent(s, item);
        for (int64_t at = 0; at < v.rows * v.cols; at++)
            entry_set(&v, at % v.rows, at / v.rows, 0, random_entry(type));
    }
    operand_send(s->memory);
    return s;
}

/* Even items are of one shape, and odd ones of another. Each factor has an inner dimension of its own. */
static void test_sums(batchlas_queue *queue, batchlas_type type, int64_t largest) {
    const batchlas_trans ta = BATCHLAS_NO_TRANS + random_int(0, 2), tb = BATCHLAS_NO_TRANS + random_int(0, 2);
    const double alpha = 1.5, beta = random_int(0, 1) ? 0 : -0.5;
    int32_t m[OUTPUTS], n[OUTPUTS], k[OUTPUTS], starts[OUTPUTS + 1] = {0}, of_a[OUTPUTS * MOST_TERMS],
                                                                 of_b[OUTPUTS * MOST_TERMS];
    for (int item = 0; item < OUTPUTS; item++) {
        m[item] = item < 2 ? (int32_t)random_int(1, largest) : m[item - 2];
        n[item] = item < 2 ? (int32_t)random_int(1, largest) : n[item - 2];
        k[item] = (int32_t)random_extent(largest);
        starts[item + 1] = starts[item] + (item == 1 ? 2 : (int32_t)random_extent(MOST_TERMS));
        for (int t = starts[item]; t < starts[item + 1]; t++)
            of_a[t] = of_b[t] = (int32_t)(item % 2 + 2 * random_int(0, FACTORS / 2 - 1));
    }
    of_b[starts[1] + 1] = random_int(0, 1) ? FACTORS : -1;
    test_case("%s to %d, trans %d and %d", type_name(type), (int)largest, ta, tb);
    const scattered *a = random_batch(queue, type, ta == BATCHLAS_NO_TRANS ? m : k,
                                      ta == BATCHLAS_NO_TRANS ? k : m, FACTORS, largest);
    const scattered *b = random_batch(queue, type, tb == BATCHLAS_NO_TRANS ? k : n,
                                      tb == BATCHLAS_NO_TRANS ? n : k, FACTORS, largest);
    scattered *c = random_batch(queue, type, m, n, OUTPUTS, largest);
    const batchlas_gemm_terms terms = {device_ints(queue, starts, OUTPUTS + 1),
                                       device_ints(queue, of_a, starts[OUTPUTS]),
                                       device_ints(queue, of_b, starts[OUTPUTS])};
    const void *first_run = NULL;
    for (int run = 0; run < 2; run++) {
        operand_send(c->memory);
        assert_ok(batchlas_gemm_sum(queue, batchlas_real(alpha), a->view, b->view, terms, batchlas_real(beta),
                                    c->view, &(batchlas_gemm_options){.trans_a = ta, .trans_b = tb}));
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE,
                      "1 item failed; the first, item 1 of batchlas_gemm_sum");
        scattered_fetch(c, true, 1);
        assert_true(!run || operand_matches(c->memory, first_run));
        first_run = operand_snapshot(c->memory);
    }
    for (int item = 0; item < OUTPUTS; item += item ? 1 : 2) {
        const batchlas_view before = scattered_sent(c, item), after = scattered_fetched(c, item);
        for (int64_t at = 0; at < after.rows * after.cols; at++) {
            const int64_t i = at % after.rows, j = at / after.rows;
            long double complex sum = beta * entry_get(&before, i, j, 0);
            long double size = cabsl(sum);
            for (int t = starts[item]; t < starts[item + 1]; t++) {
                const batchlas_view x = scattered_sent(a, of_a[t]), y = scattered_sent(b, of_b[t]);
                for (int l = 0; l < k[of_a[t]]; l++) {
                    const long double complex term =
                        alpha * (long double complex)op_entry(x, ta, i, l) * op_entry(y, tb, l, j);
                    sum += term;
                    size += cabsl(term);
                }
            }
            assert_that(cabsl(entry_get(&after, i, j, 0) - sum) <= 16 * type_epsilon(type) * size,
                        "entry (%d, %d) of item %d is wrong", (int)i, (int)j, item);
        }
    }
    test_release();
}

TEST(smoke_test_of_sums_of_products) {
    for (int round = 0; round < by_place(16, 32, 12); round++)
        test_sums(queue, type_for(round), round < 4 ? 5 : round == 9 ? 70 : 20);
}

TEST(gemm_sum_takes_terms_in_order_without_lists) {
    operand *a = operand_new(queue, BATCHLAS_F32, 1, 1, 5, PACKED),
            *c = operand_new(queue, BATCHLAS_F32, 1, 1, 4, PACKED);
    for (int item = 0; item < 5; item++)
        operand_set(a, 0, 0, item, item + 1);
    operand_send(a);
    const batchlas_scalar one = batchlas_real(1), zero = batchlas_real(0);
    const batchlas_gemm_terms terms = {.starts = device_ints(queue, (const int32_t[]){0, 2, 2, 5, 6}, 5)};
    assert_ok(batchlas_gemm_sum(queue, one, a->view, a->view, terms, zero, c->view, NULL));
    assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, "item 3");
    operand_fetch(c);
    assert_true(operand_get(c, 0, 0, 0) == 5 && operand_get(c, 0, 0, 1) == 0 && operand_get(c, 0, 0, 2) == 50 &&
                operand_kept(c, 0, 0, 3));
    assert_invalid(
        batchlas_gemm_sum(queue, one, a->view, a->view, terms, zero, batchlas_view_item(c->view, 0), NULL),
        "terms.starts has 5 entries");
    assert_invalid(
        batchlas_gemm_sum(queue, one, a->view, a->view, (batchlas_gemm_terms){0}, zero, c->view, NULL),
        "terms.starts is missing");
}
