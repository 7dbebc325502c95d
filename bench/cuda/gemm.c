/* cuBLAS's batched products. */
#include "machine.h"
#include "vendor.h"

#include <stdlib.h>

static bool transposes(const problem *p) {
    return p->op == &gemm_padded_op ||
           (p->op->depth && (p->op->variant == GEMM_TRANSPOSED || p->op->variant == GEMM_GRAM));
}

bool strided_gemm(void *gemm_problem) {
    const problem *p = gemm_problem;
    const int m = (int)p->c.rows, n = (int)p->c.cols, k = (int)p->b.rows;
    const void *one = scalar_one(p->type), *beta = p->op == &gemm_padded_op ? one : scalar_zero();
    return !BY_TYPE(p->type, cublas, gemmStridedBatched, blas_handle(),
                    transposes(p) ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, one, p->a.data,
                    (int)p->a.ld, p->a.stride, p->b.data, (int)p->b.ld, p->b.stride, beta, p->c.data,
                    (int)p->c.ld, p->c.stride, (int)p->batch);
}

/* With a shared a, the items side by side are one product. */
static bool wide_gemm(void *gemm_problem) {
    const problem *p = gemm_problem;
    return !BY_TYPE(p->type, cublas, gemm, blas_handle(), CUBLAS_OP_N, CUBLAS_OP_N, (int)p->c.rows,
                    (int)(p->c.cols * p->batch), (int)p->b.rows, scalar_one(p->type), p->a.data, (int)p->a.ld,
                    p->b.data, (int)p->b.ld, scalar_zero(), p->c.data, (int)p->c.ld);
}

static bool pointer_gemm(void *gemm_problem) {
    const problem *p = gemm_problem;
    const batchlas_view *given = p->state;
    const int n = (int)p->n;
    return !BY_TYPE(p->type, cublas, gemmBatched, blas_handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n,
                    scalar_one(p->type), pointers_of(given[0]), n, pointers_of(given[1]), n, scalar_zero(),
                    pointers_of(given[2]), n, (int)p->batch);
}

#if CUBLAS_VERSION >= 120500
/* The arguments of gemmGroupedBatched, with one group for each shape that occurs. */
typedef struct grouping {
    batchlas_type type;
    int count;
    int *m, *n, *k, *ld, *sizes;
    cublasOperation_t *trans;
    void *alpha, *beta;
    void *a, *b, *c; /* device arrays of pointers, in the order of the groups */
} grouping;

typedef struct shaped_item {
    int64_t shape, item;
} shaped_item;

static int by_shape(const void *a, const void *b) {
    const shaped_item *x = a, *y = b;
    return x->shape != y->shape ? (x->shape > y->shape) - (x->shape < y->shape) : (int)(x->item - y->item);
}

static void *pointers_in_order(const problem *p, batchlas_view view, const shaped_item *order) {
    const size_t bytes = (size_t)p->batch * sizeof(char *),
                 step = (size_t)view.stride * batchlas_type_size(view.type);
    char **host = host_memory(bytes);
    for (int64_t i = 0; i < p->batch; i++)
        host[i] = (char *)view.data + (size_t)order[i].item * step;
    return device_copy(p, host, bytes);
}

static grouping group_by_shape(const problem *p) {
    const size_t most = (size_t)p->batch;
    shaped_item *order = host_memory(most * sizeof *order);
    for (int64_t i = 0; i < p->batch; i++)
        order[i] = (shaped_item){(p->active_m[i] * p->n + p->active_n[i]) * p->n + p->active_k[i], i};
    qsort(order, most, sizeof *order, by_shape);

    int *ints = host_memory(5 * most * sizeof(int));
    grouping g = {.type = p->type,
                  .m = ints,
                  .n = ints + most,
                  .k = ints + 2 * most,
                  .ld = ints + 3 * most,
                  .sizes = ints + 4 * most,
                  .trans = host_memory(most * sizeof(cublasOperation_t)),
                  .alpha = host_memory(most * sizeof(double)),
                  .beta = host_memory(most * sizeof(double))};
    for (int64_t i = 0; i < p->batch; i++) {
        if (i == 0 || order[i].shape != order[i - 1].shape) {
            const int64_t item = order[i].item;
            const int at = g.count++;
            g.m[at] = p->active_m[item], g.n[at] = p->active_n[item], g.k[at] = p->active_k[item];
            g.ld[at] = (int)p->n;
            g.trans[at] = CUBLAS_OP_N;
            if (p->type == BATCHLAS_F32)
                ((float *)g.alpha)[at] = 1;
            else
                ((double *)g.alpha)[at] = 1;
        }
        g.sizes[g.count - 1]++;
    }
    g.a = pointers_in_order(p, p->a, order);
    g.b = pointers_in_order(p, p->b, order);
    g.c = pointers_in_order(p, p->c, order);
    return g;
}

static bool grouped_gemm(void *state) {
    const grouping *g = state;
#define GEMM(X)                                                                                                \
    cublas##X##gemmGroupedBatched(blas_handle(), g->trans, g->trans, g->m, g->n, g->k, g->alpha, g->a, g->ld,  \
                                  g->b, g->ld, g->beta, g->c, g->ld, g->count, g->sizes)
    return (g->type == BATCHLAS_F32 ? GEMM(S) : GEMM(D)) == CUBLAS_STATUS_SUCCESS;
#undef GEMM
}
#endif

void compete_gemm(problem *p) {
    if (p->op == &gemm_pointers_op) {
        race(p, "gemmBatched", pointer_gemm, p);
        return;
    }
    if (!p->a.stride)
        race(p, "gemm", wide_gemm, p);
    race(p, "gemmStridedBatched", strided_gemm, p);
#if CUBLAS_VERSION >= 120500
    if (p->active_m && !type_is_complex(p->type)) { /* the grouped routine has no complex form */
        grouping g = group_by_shape(p);
        race(p, "gemmGroupedBatched", grouped_gemm, &g);
    }
#endif
}
