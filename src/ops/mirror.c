/* The calls that rewrite one triangle. */
#include "core/call.h"

static batchlas_status run(batchlas_call *call, batchlas_view a, batchlas_uplo uplo, batchlas_mirror kind) {
    batchlas_check_view(call, "a", &a, BATCHLAS_WRITE);
    const batchlas_mirror_task task = {
        a, BATCHLAS_FLAG(call, uplo, BATCHLAS_LOWER, BATCHLAS_UPPER) == BATCHLAS_UPPER, kind};
    if (kind >= BATCHLAS_MIRROR_PLAIN)
        batchlas_check_square(call, "a", a.rows, a.cols);
    if (batchlas_ready(call, !batchlas_view_is_empty(&a)))
        call->status = call->queue->backend->mirror(call->queue, &task);
    return batchlas_end(call);
}

batchlas_status batchlas_triangularize(batchlas_queue *queue, batchlas_view a, batchlas_uplo uplo,
                                       batchlas_diag diag) {
    batchlas_call call = batchlas_begin(queue, __func__);
    const bool unit = BATCHLAS_FLAG(&call, diag, BATCHLAS_NON_UNIT, BATCHLAS_UNIT) == BATCHLAS_UNIT;
    return run(&call, a, uplo, unit ? BATCHLAS_MIRROR_ZERO_UNIT : BATCHLAS_MIRROR_ZERO);
}

batchlas_status batchlas_symmetrize(batchlas_queue *queue, batchlas_view a, batchlas_uplo uplo) {
    batchlas_call call = batchlas_begin(queue, __func__);
    return run(&call, a, uplo, BATCHLAS_MIRROR_PLAIN);
}

batchlas_status batchlas_hermitize(batchlas_queue *queue, batchlas_view a, batchlas_uplo uplo) {
    batchlas_call call = batchlas_begin(queue, __func__);
    return run(&call, a, uplo, BATCHLAS_MIRROR_CONJUGATE);
}
