/* The static condensation by cuBLAS, on bins of equal items that have been made beforehand. */
#include "condensation.h"
#include "vendor.h"

typedef struct bins {
    const problem *p;
    int starts[ELEMENT_KINDS + 1], interior[ELEMENT_KINDS], boundary[ELEMENT_KINDS];
    void **a, **b, **c, **d; /* in the order of the bins */
    int *info;
} bins;

static void **binned(const problem *p, const unpadded *u, bins *all) {
    const condensation *s = p->state;
    void **host = host_memory((size_t)p->batch * sizeof *host);
    for (int kind = 0, count = 0; kind < ELEMENT_KINDS; all->starts[++kind] = count)
        for (int64_t item = 0; item < p->batch; item++)
            if (s->kinds[item] == kind) {
                host[count++] = unpadded_item(u, item).data;
                all->interior[kind] = s->b.rows[item];
                all->boundary[kind] = s->b.cols[item];
            }
    return device_copy(p, host, (size_t)p->batch * sizeof *host);
}

static bool run_bins(void *state) {
    static _Alignas(16) const float single[2] = {-1, 0};
    static _Alignas(16) const double wide[2] = {-1, 0};
    const bins *all = state;
    const batchlas_type type = all->p->type;
    const void *minus_one = type_is_single(type) ? (const void *)single : wide;
    int *pivots = ((const condensation *)all->p->state)->pivots.data, refused = 0;
    for (int kind = 0; kind < ELEMENT_KINDS; kind++) {
        const int first = all->starts[kind], count = all->starts[kind + 1] - first, k = all->interior[kind],
                  n = all->boundary[kind];
        void *a = all->a + first, *b = all->b + first, *c = all->c + first, *d = all->d + first;
        if (count && (BY_TYPE(type, cublas, getrfBatched, blas_handle(), k, a, k, pivots, all->info, count) ||
                      BY_TYPE(type, cublas, getrsBatched, blas_handle(), CUBLAS_OP_N, k, n, a, k, pivots, b, k,
                              &refused, count) ||
                      BY_TYPE(type, cublas, gemmBatched, blas_handle(), CUBLAS_OP_N, CUBLAS_OP_N, n, n, k,
                              minus_one, c, n, b, k, scalar_one(type), d, n, count)))
            return false;
    }
    return true;
}

void compete_condense(problem *p) {
    const condensation *s = p->state;
    bins all = {.p = p, .info = device_memory(p, (size_t)p->batch * sizeof(int))};
    all.a = binned(p, &s->a, &all);
    all.b = binned(p, &s->b, &all);
    all.c = binned(p, &s->c, &all);
    all.d = binned(p, &s->d, &all);
    race(p, "cuBLAS_on_bins", run_bins, &all);
}
