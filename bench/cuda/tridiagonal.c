/* cuSPARSE's batched tridiagonal solvers. Only those for interleaved data can pivot. */
#include "vendor.h"

typedef struct solver {
    const problem *p;
    int algorithm;
    void *work;
} solver;

#define OPERANDS(p)                                                                                            \
    (int)(p)->n, system_array(p, (p)->a, 0), system_array(p, (p)->a, 1), system_array(p, (p)->a, 2),           \
        (p)->b.data, (int)(p)->batch

static bool strided(void *state) {
    const solver *s = state;
    return !BY_TYPE(s->p->type, cusparse, gtsv2StridedBatch, sparse_handle(), OPERANDS(s->p), (int)s->p->n,
                    s->work);
}

static bool interleaved(void *state) {
    const solver *s = state;
    return !BY_TYPE(s->p->type, cusparse, gtsvInterleavedBatch, sparse_handle(), s->algorithm, OPERANDS(s->p),
                    s->work);
}

static void enter_strided(problem *p) {
    size_t bytes = 0;
    if (BY_TYPE(p->type, cusparse, gtsv2StridedBatch_bufferSizeExt, sparse_handle(), OPERANDS(p), (int)p->n,
                &bytes))
        return;
    solver s = {p, .work = vendor_workspace(bytes)};
    if (s.work)
        race(p, "gtsv2StridedBatch", strided, &s);
}

static void enter_interleaved(problem *p, const char *name, int algorithm) {
    size_t bytes = 0;
    if (BY_TYPE(p->type, cusparse, gtsvInterleavedBatch_bufferSizeExt, sparse_handle(), algorithm, OPERANDS(p),
                &bytes))
        return;
    solver s = {p, algorithm, vendor_workspace(bytes)};
    if (s.work)
        race(p, name, interleaved, &s);
}

void compete_tridiagonal(problem *p) {
    if (p->op->variant == BAND_DOMINANT)
        enter_strided(p);
    if (!(p->op->variant & BAND_INTERLEAVED))
        return;
    if (p->op->variant & BAND_DOMINANT)
        enter_interleaved(p, "gtsvInterleavedBatch_Thomas", 0);
    enter_interleaved(p, "gtsvInterleavedBatch_LU", 1);
    enter_interleaved(p, "gtsvInterleavedBatch_QR", 2);
}
