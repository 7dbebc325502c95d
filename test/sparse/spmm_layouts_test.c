/* The sparse product on mixed sizes and indirect views, with either operand transposed. */
#include "support/csr_mirror.h"
#include "support/product.h"
#include "support/ratios.h"
#include "support/scattered.h"

enum { BATCH = 6, BAD = 2 };

static scattered *random_batch(batchlas_queue *queue, scattered description) {
    description.how = random_holding(false);
    scattered *s = scattered_new(queue, description);
    for (int64_t item = 0; item < BATCH; item++) {
        const batchlas_view v = scattered_sent(s, item);
        for (int64_t at = 0; at < v.rows * v.cols; at++)
            entry_set(&v, at % v.rows, at / v.rows, 0, random_entry(v.type));
    }
    operand_send(s->memory);
    return s;
}

/* Outside an item's block, a holds NaN. */
static void test_product(batchlas_queue *queue, batchlas_type type, int64_t rows, int64_t depth, int64_t cols,
                         double threshold) {
    const batchlas_trans trans = BATCHLAS_NO_TRANS + random_int(0, 2),
                         trans_b = BATCHLAS_NO_TRANS + random_int(0, 2);
    const bool plain = trans == BATCHLAS_NO_TRANS;
    int32_t m[BATCH], n[BATCH], k[BATCH];
    test_case("%s, %d x %d x %d, trans %d and %d", type_name(type), (int)rows, (int)cols, (int)depth, trans,
              trans_b);
    operand *a = operand_new(queue, type, plain ? rows : depth, plain ? depth : rows, BATCH, PACKED),
            *info = operand_new(queue, BATCHLAS_I32, 1, 1, BATCH, PADDED);
    for (int item = 0; item < BATCH; item++) {
        m[item] = (int32_t)random_extent(rows);
        n[item] = (int32_t)random_extent(cols);
        k[item] = (int32_t)random_extent(depth);
        for (int64_t at = 0; at < rows * depth; at++) {
            const int64_t i = at % rows, j = at / rows;
            operand_set(a, plain ? i : j, plain ? j : i, item,
                        random_real() < threshold    ? 0
                        : i < m[item] && j < k[item] ? random_entry(type)
                                                     : NAN);
        }
    }
    operand_set(a, 0, 0, BAD, 1);
    operand_send(a);
    const batchlas_csr *sparse = held_csr(
        batchlas_csr_from_dense(queue, a->view, &(batchlas_sparsify_options){.keep_nonzeros = true}, NULL));
    const scattered *b = random_batch(
        queue, trans_b == BATCHLAS_NO_TRANS
                   ? (scattered){type, depth, cols, BATCH, k, n, .extents = true, .bad_item = BAD + 1}
                   : (scattered){type, cols, depth, BATCH, n, k, .extents = true, .bad_item = BAD + 1});
    scattered *c = random_batch(queue, (scattered){type, rows, cols, BATCH, m, n, .extents = true});
    const batchlas_scalar alpha = batchlas_real(2), beta = batchlas_real(-1);
    assert_ok(batchlas_spmm(
        queue, alpha, sparse->view, b->view, beta, c->view,
        &(batchlas_spmm_options){.trans_a = trans, .info = operand_vector(info), .trans_b = trans_b}));
    scattered_fetch(c, true, BAD);
    assert_canaries(info);
    for (int item = 0; item < BATCH; item++) {
        assert_true(operand_get(info, 0, 0, item) == (item == BAD ? BATCHLAS_INFO_SHAPES_DISAGREE : 0));
        const batchlas_view block =
            item_block(a->sent, item, plain ? m[item] : k[item], plain ? k[item] : m[item]);
        assert_true(item == BAD ||
                    gemm_ratio(alpha, block, trans, scattered_sent(b, item), trans_b, beta,
                               scattered_sent(c, item), scattered_fetched(c, item)) < GEMM_RATIO_LIMIT);
    }
    test_release();
}

TEST(smoke_test_of_spmm_on_any_layout) {
    static const int64_t shapes[][3] = {{5, 4, 1}, {40, 30, 1}, {33, 40, 11}, {3, 90, 3}, {2, 1700, 2}};
    for (int round = 0; round < by_place(8, 8, 4) * COUNT(shapes); round++) {
        const int64_t *s = shapes[round % COUNT(shapes)];
        test_product(queue, type_for(round), s[0], s[1], s[2], s[1] > 50 ? -1 : 0.5);
    }
}
