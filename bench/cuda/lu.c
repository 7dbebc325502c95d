/* cuBLAS's batched LU routines, and for a few large items cuSOLVER's on one after another. */
#include "vendor.h"

enum { FEW_ITEMS = 32, LARGE_N = 200, MATINV_LARGEST = 32 };

typedef struct contest {
    const problem *p;
    void *a, *b; /* arrays of pointers */
    int *info;
    void *work;
} contest;

static bool has(const problem *p, int step) { return p->op->variant & step; }

static bool run_batched(void *state) {
    const contest *c = state;
    const problem *p = c->p;
    const int n = (int)p->n, batch = (int)p->batch;
    int refused = 0;
    if (has(p, LU_FACTORS | LU_INVERTS) &&
        BY_TYPE(p->type, cublas, getrfBatched, blas_handle(), n, c->a, n, p->pivots.data, c->info, batch))
        return false;
    if (has(p, LU_INVERTS))
        return !BY_TYPE(p->type, cublas, getriBatched, blas_handle(), n, c->a, n, p->pivots.data, c->b, n,
                        c->info, batch);
    return !has(p, LU_SOLVES) || !BY_TYPE(p->type, cublas, getrsBatched, blas_handle(), CUBLAS_OP_N, n,
                                          (int)p->b.cols, c->a, n, p->pivots.data, c->b, n, &refused, batch);
}

static bool run_matinv(void *state) {
    const contest *c = state;
    const int n = (int)c->p->n;
    return !BY_TYPE(c->p->type, cublas, matinvBatched, blas_handle(), n, c->a, n, c->b, n, c->info,
                    (int)c->p->batch);
}

static bool run_singly(void *state) {
    const contest *c = state;
    const problem *p = c->p;
    const int n = (int)p->n;
    for (int64_t item = 0; item < p->batch; item++) {
        void *a = item_data(p->a, item);
        int *pivots = (int *)p->pivots.data + item * n;
        if (has(p, LU_FACTORS) &&
            BY_TYPE(p->type, cusolverDn, getrf, solver_handle(), n, n, a, n, c->work, pivots, c->info))
            return false;
        if (has(p, LU_SOLVES) && BY_TYPE(p->type, cusolverDn, getrs, solver_handle(), CUBLAS_OP_N, n,
                                         (int)p->b.cols, a, n, pivots, item_data(p->b, item), n, c->info))
            return false;
    }
    return true;
}

void compete_lu(problem *p) {
    contest c = {.p = p,
                 .a = pointers_of(by_pointers(p, p->a)),
                 .b = has(p, LU_SOLVES | LU_INVERTS) ? pointers_of(by_pointers(p, p->b)) : NULL,
                 .info = device_memory(p, (size_t)p->batch * sizeof(int))};
    if (p->batch <= FEW_ITEMS && p->n >= LARGE_N && !has(p, LU_INVERTS)) {
        int entries = 0;
        MUST_CUDA(BY_TYPE(p->type, cusolverDn, getrf_bufferSize, solver_handle(), (int)p->n, (int)p->n,
                          p->a.data, (int)p->n, &entries));
        c.work = vendor_workspace((size_t)entries * batchlas_type_size(p->type));
        if (c.work)
            race(p, "cusolverDn", run_singly, &c);
    }
    if (has(p, LU_INVERTS) && p->n <= MATINV_LARGEST)
        race(p, "matinvBatched", run_matinv, &c);
    race(p,
         has(p, LU_INVERTS)    ? "getrf+getriBatched"
         : !has(p, LU_SOLVES)  ? "getrfBatched"
         : !has(p, LU_FACTORS) ? "getrsBatched"
                               : "getrf+getrsBatched",
         run_batched, &c);
}
