/* trsm through cuBLAS, which checks nothing. */
#include "cuda/triangular/kernels.h"
#include "cuda/triangular/triangular.h"
#include "cuda/vendor/triangular.h"
#include "ptrarray/ptrarray.h"

/* trsmBatched has run past the limits of its grid on 524,281 right-hand sides. */
enum { MOST_RHS = 65520 };

static batchlas_status by_pointers(batchlas_queue *queue, const batchlas_trsm_task *t, bool and_adjoint,
                                   void **pointers) {
    void **of_b = pointers + t->a.batch;
    const int64_t count = batchlas_trsm_count(t);
    batchlas_status status = batchlas_ptrarray_fill(queue, &t->a, pointers);
    for (int64_t first = 0; !status && first < count; first += MOST_RHS) {
        const batchlas_slice rhs = batchlas_range(first, batchlas_min(first + MOST_RHS, count));
        batchlas_trsm_task some = *t;
        some.b = batchlas_view_block(t->b, t->right ? rhs : batchlas_all(), t->right ? batchlas_all() : rhs);
        status = batchlas_ptrarray_fill(queue, &some.b, of_b);
        for (int pass = 0; !status && pass <= and_adjoint; pass++, some = batchlas_trsm_adjoint(some))
            status = batchlas_cublas_trsm(queue, &some, pointers, of_b);
    }
    return status;
}

batchlas_status batchlas_trsm_singly(batchlas_queue *queue, const batchlas_trsm_task *t, bool and_adjoint) {
    batchlas_status status = BATCHLAS_OK;
    batchlas_trsm_task next = *t;
    for (int pass = 0; !status && !queue->sizing && pass <= and_adjoint;
         pass++, next = batchlas_trsm_adjoint(next))
        status = batchlas_cublas_trsm(queue, &next, NULL, NULL);
    return status;
}

batchlas_status batchlas_trsm_by_vendor(batchlas_queue *queue, const batchlas_trsm_task *t, bool and_adjoint,
                                        batchlas_info_sink sink, void **pointers) {
    batchlas_status status =
        pointers ? by_pointers(queue, t, and_adjoint, pointers) : batchlas_trsm_singly(queue, t, and_adjoint);
    const batchlas_sweep sweeps[] = {
        {.kind = t->unit ? BATCHLAS_SWEEP_STRICT : BATCHLAS_SWEEP_TRIANGLE, .a = t->a, .upper = t->upper},
        {.kind = BATCHLAS_SWEEP_ALL, .a = t->b}};
    for (int i = 0; !status && i < 2; i++)
        status = batchlas_sweep_triangles(queue, &sweeps[i], &sink);
    return status;
}
