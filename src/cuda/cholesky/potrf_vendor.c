/* cuSOLVER may use the other triangle as workspace, and passes NaN. So it gets copies, and sweeps judge them.
 */
#include "cuda/cholesky/potrf_vendor.h"
#include "cuda/triangular/triangular.h"
#include "cuda/vendor/triangular.h"
#include "ptrarray/ptrarray.h"

enum { ARRAYS = 3, ALIGNMENT = 256 };

batchlas_status batchlas_potrf_vendor_needs(batchlas_queue *queue, const batchlas_view *a, bool singles,
                                            batchlas_info_job *job) {
    size_t work = 0;
    const batchlas_status status = singles ? batchlas_cusolver_potrf_bytes(queue, a, &work) : BATCHLAS_OK;
    job->fixed = work + (size_t)ARRAYS * ALIGNMENT;
    /* The second pointer is for a solve that may follow. */
    job->per_item = batchlas_item_bytes(a) + sizeof(int32_t) + 2 * sizeof(void *);
    job->most_items = BATCHLAS_TRSM_VENDOR_ITEMS;
    return status;
}

batchlas_status batchlas_potrf_by_vendor(batchlas_queue *queue, const batchlas_cholesky_task *t, bool singles,
                                         batchlas_info_chunk chunk) {
    const size_t count = (size_t)chunk.count;
    const batchlas_view copies = batchlas_view_packed(
        batchlas_ptr_as(batchlas_carve(&chunk.workspace, count * batchlas_item_bytes(&t->a)), t->a.type),
        t->a.rows, t->a.rows, batchlas_batch(chunk.count));
    int32_t *info = batchlas_carve(&chunk.workspace, count * sizeof *info);
    void **pointers = batchlas_carve(&chunk.workspace, count * sizeof *pointers);
    const batchlas_info_sink sink = {.info_buffer = chunk.info_buffer};
    batchlas_sweep sweep = {BATCHLAS_SWEEP_HERMITIAN, t->a, t->upper, copies.data, info};

    batchlas_status status = batchlas_sweep_triangles(queue, &sweep, &sink);
    for (int64_t item = 0; singles && !status && item < chunk.count; item++) {
        const batchlas_view one = batchlas_view_chunk(&copies, item, 1);
        status = batchlas_cusolver_potrf(queue, &one, info + item, chunk.workspace);
    }
    if (!singles && !status)
        status = batchlas_ptrarray_fill(queue, &copies, pointers);
    if (!singles && !status)
        status = batchlas_cusolver_potrf_batched(queue, &copies, pointers, info);
    sweep.kind = BATCHLAS_SWEEP_FACTOR;
    return status ? status : batchlas_sweep_triangles(queue, &sweep, &sink);
}
