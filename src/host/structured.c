/* trmm, symm, hemm and the rank updates, by CBLAS. */
#include "host/blas.h"

#include <string.h>

/* One item, in CBLAS's terms: for trmm and symm, `a` is the square factor whichever its side. */
typedef struct arguments {
    batchlas_type type;
    bool hermitian;
    enum CBLAS_SIDE side;
    enum CBLAS_UPLO uplo;
    enum CBLAS_TRANSPOSE trans;
    enum CBLAS_DIAG diag;
    int m, n, k, lda, ldb, ldc;
    const void *a, *b;
    void *c;
    batchlas_cblas_factor alpha, beta;
} arguments;

/* Calls the routine `name` for the type. CALL gets the function and the two factors as it takes them. */
#define BY_TYPE(x, CALL, name)                                                                                 \
    ((x)->type == BATCHLAS_F32   ? CALL(cblas_s##name, (x)->alpha.singles[0], (x)->beta.singles[0])            \
     : (x)->type == BATCHLAS_F64 ? CALL(cblas_d##name, (x)->alpha.doubles[0], (x)->beta.doubles[0])            \
     : (x)->type == BATCHLAS_C64 ? CALL(cblas_c##name, &(x)->alpha, &(x)->beta)                                \
                                 : CALL(cblas_z##name, &(x)->alpha, &(x)->beta))

static void triangular(const arguments *x) {
    const size_t size = batchlas_type_size(x->type);
    for (size_t j = 0; x->c != x->b && j < (size_t)x->n; j++)
        memcpy((char *)x->c + j * x->ldc * size, (const char *)x->b + j * x->ldb * size, x->m * size);
#define TRMM(function, alpha, beta)                                                                            \
    function(CblasColMajor, x->side, x->uplo, x->trans, x->diag, x->m, x->n, alpha, x->a, x->lda, x->c, x->ldc)
    BY_TYPE(x, TRMM, trmm);
}

static void symmetric(const arguments *x) {
#define SYMM(function, alpha, beta)                                                                            \
    function(CblasColMajor, x->side, x->uplo, x->m, x->n, alpha, x->a, x->lda, x->b, x->ldb, beta, x->c, x->ldc)
    if (x->hermitian)
        SYMM((x->type == BATCHLAS_C64 ? cblas_chemm : cblas_zhemm), &x->alpha, &x->beta);
    else
        BY_TYPE(x, SYMM, symm);
}

static void rank_k(const arguments *x) {
#define SYRK(function, alpha, beta)                                                                            \
    function(CblasColMajor, x->uplo, x->trans, x->n, x->k, alpha, x->a, x->lda, beta, x->c, x->ldc)
    if (!x->hermitian)
        BY_TYPE(x, SYRK, syrk);
    else if (x->type == BATCHLAS_C64)
        SYRK(cblas_cherk, x->alpha.singles[0], x->beta.singles[0]);
    else
        SYRK(cblas_zherk, x->alpha.doubles[0], x->beta.doubles[0]);
}

static void rank_2k(const arguments *x) {
#define SYR2K(function, alpha, beta)                                                                           \
    function(CblasColMajor, x->uplo, x->trans, x->n, x->k, alpha, x->a, x->lda, x->b, x->ldb, beta, x->c,      \
             x->ldc)
    if (!x->hermitian)
        BY_TYPE(x, SYR2K, syr2k);
    else if (x->type == BATCHLAS_C64)
        SYR2K(cblas_cher2k, &x->alpha, x->beta.singles[0]);
    else
        SYR2K(cblas_zher2k, &x->alpha, x->beta.doubles[0]);
}

static void multiply(const batchlas_structured_task *t, int64_t item, batchlas_product p) {
    static void (*const routines[])(const arguments *) = {[BATCHLAS_TRIANGULAR_FACTOR] = triangular,
                                                          [BATCHLAS_SYMMETRIC_FACTOR] = symmetric,
                                                          [BATCHLAS_ONE_TRIANGLE] = rank_k,
                                                          [BATCHLAS_FOLDED_TRIANGLE] = rank_2k};
    const batchlas_gemm_task *g = &t->product;
    const batchlas_view *a = t->right ? &g->b : &g->a, *b = t->right ? &g->a : &g->b;
    routines[t->form](&(arguments){.type = a->type,
                                   .hermitian = t->hermitian,
                                   .side = batchlas_cblas_side(t->right),
                                   .uplo = batchlas_cblas_uplo(t->upper),
                                   .trans = batchlas_cblas_trans(t->right ? g->trans_b : g->trans_a),
                                   .diag = batchlas_cblas_diag(t->unit),
                                   .m = (int)p.m,
                                   .n = (int)p.n,
                                   .k = (int)p.k,
                                   .lda = (int)batchlas_item_ld(a, item),
                                   .ldb = (int)batchlas_item_ld(b, item),
                                   .ldc = (int)batchlas_item_ld(&g->c, item),
                                   .a = batchlas_entry(a, 0, 0, item),
                                   .b = batchlas_entry(b, 0, 0, item),
                                   .c = batchlas_entry(&g->c, 0, 0, item),
                                   .alpha = batchlas_cblas_factor_of(a->type, g->alpha),
                                   .beta = batchlas_cblas_factor_of(a->type, g->beta)});
}

static void scale(const batchlas_structured_task *t, int64_t item, batchlas_product p) {
    const bool update = batchlas_is_update(t->form);
    for (int64_t j = 0; j < p.n; j++)
        batchlas_host_scale(&t->product.c, update && !t->upper ? j : 0, update && t->upper ? j + 1 : p.m, j,
                            item, t->product.beta);
}

batchlas_status batchlas_host_structured(batchlas_queue *queue, const batchlas_structured_task *t) {
    const batchlas_gemm_task *g = &t->product;
    const batchlas_status status = batchlas_cblas_takes(&g->a, &g->b, &g->c);
    for (int64_t item = 0; !status && item < g->c.batch; item++) {
        const batchlas_product p = batchlas_if_square(batchlas_host_product(g, item), t->form, t->right);
        batchlas_host_report(queue, &g->report, item, p.info);
        for (int64_t i = 0; t->hermitian && batchlas_is_update(t->form) && i < p.n; i++)
            batchlas_host_set(&g->c, i, i, item, creal(batchlas_host_get(&g->c, i, i, item)));
        if (!p.k || batchlas_is_zero(g->alpha))
            scale(t, item, p);
        else if (p.m && p.n)
            multiply(t, item, p);
    }
    return status;
}
