/* alpha and beta for each item, in gemm, gemv, spmm and add. */
#include "support/csr_mirror.h"
#include "support/product.h"
#include "support/ratios.h"

typedef enum scaled_routine { GEMM, GEMV, SPMM, ADD } scaled_routine;

static const batchlas_scalar alpha = {-2, 0}, beta = {0.5, 0};

/* A third of the scalars are 0, and what they multiply is then NaN. */
static operand *scalars_for(batchlas_queue *queue, operand *unread) {
    operand *scalars = operand_random(queue, unread->view.type, 1, 1, unread->view.batch, random_layout());
    for (int64_t item = 0; item < unread->view.batch; item++) {
        if (random_int(0, 2))
            continue;
        operand_set(scalars, 0, 0, item, 0);
        for (int64_t at = 0; at < unread->view.rows * unread->view.cols; at++)
            operand_set(unread, at % unread->view.rows, at / unread->view.rows, item, NAN);
    }
    operand_send(unread);
    operand_send(scalars);
    return scalars;
}

static batchlas_scalar factor_of(batchlas_scalar common, const operand *scalars, int64_t item) {
    return scalars ? as_scalar(common.re * operand_sent(scalars, 0, 0, item)) : common;
}

static batchlas_view mirrored(const batchlas_view *mirror, int64_t item) {
    return item_block(*mirror, item, mirror->rows, mirror->cols);
}

static void test_scalars(batchlas_queue *queue, scaled_routine routine, batchlas_type type, int64_t m,
                         int64_t n, int64_t k, int64_t batch) {
    const batchlas_trans trans = routine == ADD ? BATCHLAS_NO_TRANS : BATCHLAS_NO_TRANS + random_int(0, 2);
    const int given = (int)random_int(1, 3);
    test_case("routine %d, %s, %d x %d x %d, trans %d", routine, type_name(type), (int)m, (int)n, (int)k,
              trans);
    operand *a = operand_random(queue, type, trans == BATCHLAS_NO_TRANS ? m : k,
                                trans == BATCHLAS_NO_TRANS ? k : m, batch, random_layout());
    operand *b = operand_random(queue, type, k, n, batch, random_layout()),
            *c = operand_random(queue, type, m, n, batch, random_layout());
    const operand *alphas = given & 1 ? scalars_for(queue, b) : NULL,
                  *betas = given & 2 ? scalars_for(queue, c) : NULL;
    const batchlas_vector_view of_alpha = alphas ? operand_vector(alphas) : (batchlas_vector_view){0},
                               of_beta = betas ? operand_vector(betas) : (batchlas_vector_view){0};
    if (routine == GEMM) {
        assert_ok(
            batchlas_gemm(queue, alpha, a->view, b->view, beta, c->view,
                          &(batchlas_gemm_options){.trans_a = trans, .alphas = of_alpha, .betas = of_beta}));
    } else if (routine == GEMV) {
        assert_ok(
            batchlas_gemv(queue, alpha, a->view, batchlas_view_column(b->view, batchlas_all(), 0), beta,
                          batchlas_view_column(c->view, batchlas_all(), 0),
                          &(batchlas_gemv_options){.trans = trans, .alphas = of_alpha, .betas = of_beta}));
    } else if (routine == SPMM) {
        const batchlas_csr *sparse = held_csr(
            batchlas_csr_from_dense(queue, a->view, &(batchlas_sparsify_options){.keep_nonzeros = true}, NULL));
        assert_ok(
            batchlas_spmm(queue, alpha, sparse->view, b->view, beta, c->view,
                          &(batchlas_spmm_options){.trans_a = trans, .alphas = of_alpha, .betas = of_beta}));
    } else {
        for (int64_t at = 0; at < m * m * batch; at++)
            operand_set(a, at % m, at / m % m, at / m / m, at % m == at / m % m);
        assert_ok(batchlas_add(queue, alpha, b->view, beta, c->view,
                               &(batchlas_add_options){.alphas = of_alpha, .betas = of_beta}));
    }
    assert_ok(batchlas_queue_wait(queue));
    assert_canaries(c);
    for (int64_t item = 0; item < batch; item++) {
        const double ratio =
            gemm_ratio(factor_of(alpha, alphas, item), mirrored(&a->sent, item), trans,
                       mirrored(&b->sent, item), BATCHLAS_NO_TRANS, factor_of(beta, betas, item),
                       mirrored(&c->sent, item), mirrored(&c->fetched, item));
        assert_that(ratio < GEMM_RATIO_LIMIT, "item %d has the ratio %g", (int)item, ratio);
    }
    test_release();
}

TEST(smoke_test_of_scalars_for_each_item) {
    static const int64_t shapes[][3] = {{3, 4, 2}, {13, 9, 70}, {30, 33, 40}, {4, 3, 200}, {70, 26, 5}};
    for (int round = 0; round < by_place(8, 8, 4) * COUNT(shapes); round++) {
        const int64_t *s = shapes[round % COUNT(shapes)], batch = random_int(3, 7);
        const batchlas_type type = type_for(round / COUNT(shapes));
        test_scalars(queue, GEMM, type, s[0], s[1], s[2], batch);
        test_scalars(queue, GEMV, type, s[0], 1, s[2], batch);
        test_scalars(queue, SPMM, type, s[0], round % 2 ? 1 : s[1], s[2], batch);
        test_scalars(queue, ADD, type, s[0], s[1], s[0], batch);
    }
}

/* The scalars must follow their items into the size classes. */
DEVICE_TEST(item_scalars_follow_mixed_sizes) {
    enum { CAPACITY = 70, BATCH = 6 };
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    static const int32_t orders[BATCH] = {70, 2, 9, 0, 20, 3};
    const batchlas_span sizes = device_ints(queue, orders, BATCH);
    operand *a = operand_random(queue, BATCHLAS_F64, CAPACITY, CAPACITY, BATCH, PACKED),
            *c = operand_random(queue, BATCHLAS_F64, CAPACITY, CAPACITY, BATCH, PACKED);
    const operand *alphas = scalars_for(queue, a), *betas = scalars_for(queue, c);
    const batchlas_view factor = batchlas_view_with_active(a->view, sizes, sizes);
    assert_ok(batchlas_gemm(
        queue, alpha, factor, factor, beta, batchlas_view_with_active(c->view, sizes, sizes),
        &(batchlas_gemm_options){.alphas = operand_vector(alphas), .betas = operand_vector(betas)}));
    assert_canaries_outside(c, orders, orders);
    for (int item = 0; item < BATCH; item++) {
        const batchlas_view x = item_block(a->sent, item, orders[item], orders[item]);
        assert_true(gemm_ratio(factor_of(alpha, alphas, item), x, BATCHLAS_NO_TRANS, x, BATCHLAS_NO_TRANS,
                               factor_of(beta, betas, item), item_block(c->sent, item, x.rows, x.cols),
                               item_block(c->fetched, item, x.rows, x.cols)) < GEMM_RATIO_LIMIT);
    }
}

TEST(item_scalars_are_checked) {
    const batchlas_view a = operand_random(queue, BATCHLAS_F64, 2, 2, 3, PACKED)->view,
                        c = operand_new(queue, BATCHLAS_F64, 2, 2, 3, PACKED)->view;
    const batchlas_vector_view wide = operand_vector(operand_random(queue, BATCHLAS_F64, 1, 2, 3, PACKED)),
                               few = operand_vector(operand_random(queue, BATCHLAS_F64, 1, 1, 2, PACKED));
    assert_invalid(batchlas_gemm(queue, alpha, a, a, beta, c, &(batchlas_gemm_options){.alphas = wide}),
                   "alphas has size 2");
    assert_invalid(batchlas_add(queue, alpha, a, beta, c, &(batchlas_add_options){.betas = few}),
                   "betas has 2 items, but b has 3");
}
