#include "host/blas.h"

/* One product, with the items of its factors and its own scalars. */
typedef struct term {
    int64_t of_a, of_b, of_c;
    batchlas_product size;
    batchlas_scalar alpha, beta;
} term;

/* So many such products, from the term's items on. More than one needs strided views. */
static void multiply(const batchlas_gemm_task *t, const term *x, int64_t count) {
    const int m = (int)x->size.m, n = (int)x->size.n, k = (int)x->size.k;
    const char *a = batchlas_entry(&t->a, 0, 0, x->of_a), *b = batchlas_entry(&t->b, 0, 0, x->of_b);
    char *c = batchlas_entry(&t->c, 0, 0, x->of_c);
    const int lda = (int)batchlas_item_ld(&t->a, x->of_a), ldb = (int)batchlas_item_ld(&t->b, x->of_b),
              ldc = (int)batchlas_item_ld(&t->c, x->of_c);
    const enum CBLAS_TRANSPOSE ta = batchlas_cblas_trans(t->trans_a), tb = batchlas_cblas_trans(t->trans_b);
    const batchlas_cblas_factor alpha = batchlas_cblas_factor_of(t->c.type, x->alpha),
                                beta = batchlas_cblas_factor_of(t->c.type, x->beta);
    for (int64_t at = 0, size = batchlas_entry_bytes(t->c.type); at < count * size; at += size)
        batchlas_cblas_gemm(t->c.type, ta, tb, m, n, k, alpha, a + at * t->a.stride, lda, b + at * t->b.stride,
                            ldb, beta, c + at * t->c.stride, ldc);
}

static void update(const batchlas_gemm_task *t, const term *x) {
    if (!x->size.k || batchlas_is_zero(x->alpha))
        for (int64_t j = 0; j < x->size.n; j++)
            batchlas_host_scale(&t->c, 0, x->size.m, j, x->of_c, x->beta);
    else if (x->size.m && x->size.n)
        multiply(t, x, 1);
}

static term term_of(const batchlas_gemm_task *t, int64_t item, batchlas_product size) {
    return (term){item,
                  item,
                  item,
                  size,
                  batchlas_host_item_scalar(t->alpha, &t->alphas, item),
                  batchlas_host_item_scalar(t->beta, &t->betas, item)};
}

batchlas_status batchlas_host_gemm(batchlas_queue *queue, const batchlas_gemm_task *t) {
    const batchlas_status status = batchlas_cblas_takes(&t->a, &t->b, &t->c);
    const bool uniform = !batchlas_view_is_irregular(&t->a) && !batchlas_view_is_irregular(&t->b) &&
                         !batchlas_view_is_irregular(&t->c) && !t->alphas.type && !t->betas.type;
    const term first = t->c.batch ? term_of(t, 0, batchlas_host_product(t, 0)) : (term){0};
    if (!status && uniform && first.size.m && first.size.n && first.size.k && !batchlas_is_zero(t->alpha)) {
        multiply(t, &first, t->c.batch);
        for (int64_t item = 0; t->report.info && item < t->c.batch; item++)
            batchlas_host_report(queue, &t->report, item, 0);
        return BATCHLAS_OK;
    }
    for (int64_t item = 0; !status && item < t->c.batch; item++) {
        const term x = term_of(t, item, batchlas_host_product(t, item));
        batchlas_host_report(queue, &t->report, item, x.size.info);
        update(t, &x);
    }
    return status;
}

batchlas_status batchlas_host_gemm_sum(batchlas_queue *queue, const batchlas_gemm_sum_task *task) {
    const batchlas_gemm_task *t = &task->product;
    const batchlas_terms *terms = &task->terms;
    const batchlas_shape a = batchlas_shape_of(&t->a), b = batchlas_shape_of(&t->b),
                         c = batchlas_shape_of(&t->c);
    const bool ta = t->trans_a != BATCHLAS_NO_TRANS, tb = t->trans_b != BATCHLAS_NO_TRANS;
    const batchlas_status status = batchlas_cblas_takes(&t->a, &t->b, &t->c);
    for (int64_t item = 0; !status && item < t->c.batch; item++) {
        term x = term_of(t, item, batchlas_sum_of(&a, ta, &b, tb, &c, terms, item));
        batchlas_host_report(queue, &t->report, item, x.size.info);
        x.size.k = 0;
        update(t, &x);
        x.beta = batchlas_real(1);
        for (int64_t k = terms->starts[item]; !x.size.info && k < terms->starts[item + 1]; k++) {
            x.of_a = batchlas_term_item(terms->a_items, k);
            x.of_b = batchlas_term_item(terms->b_items, k);
            x.size.k = batchlas_term_depth(&a, ta, x.of_a, &b, tb, x.of_b, x.size.m, x.size.n);
            update(t, &x);
        }
    }
    return status;
}
