/* gemm and gemv through cuBLAS. */
#include "cuda/blas/gemm_vendor.h"
#include "cuda/blas/kernels.h"
#include "cuda/operations.h"
#include "cuda/vendor/blas.h"
#include "ptrarray/ptrarray.h"

static batchlas_status report_success(batchlas_queue *queue, const batchlas_gemm_task *t) {
    return batchlas_cuda_report_success(queue, &(batchlas_success_task){t->report, t->c.batch});
}

static batchlas_status by_pointers(batchlas_queue *queue, batchlas_cublas_product *routine,
                                   const batchlas_gemm_task *t, int64_t first, int count, void **buffer) {
    const batchlas_gemm_pointers pointers = {buffer, buffer + count, buffer + 2 * (int64_t)count};
    const batchlas_view *const views[] = {&t->a, &t->b, &t->c};
    for (int64_t operand = 0; operand < 3; operand++) {
        const batchlas_view chunk = batchlas_view_chunk(views[operand], first, count);
        const batchlas_status status = batchlas_ptrarray_fill(queue, &chunk, buffer + operand * count);
        if (status)
            return status;
    }
    return routine(queue, t, first, count, &pointers);
}

static batchlas_status in_chunks(batchlas_queue *queue, batchlas_cublas_product *routine,
                                 const batchlas_gemm_task *t, bool pointers) {
    pointers |= batchlas_gemm_is_indirect(t);
    queue->last_route = pointers ? "cublas_pointers" : "cublas";
    batchlas_chunks chunks =
        batchlas_acquire(queue, (batchlas_need){.batch = t->c.batch,
                                                .most_items = BATCHLAS_GEMM_VENDOR_ITEMS,
                                                .per_item = pointers ? BATCHLAS_GEMM_POINTER_BYTES : 0});
    while (batchlas_next_chunk(&chunks))
        chunks.status = pointers ? by_pointers(queue, routine, t, chunks.first, (int)chunks.count,
                                               (void **)chunks.workspace)
                                 : routine(queue, t, chunks.first, (int)chunks.count, NULL);
    return chunks.status;
}

/* Whether the columns of all the items are those of one matrix, which `view` then becomes. */
static bool join_columns(batchlas_view *view) {
    const int64_t ld = view->cols == 1 ? view->stride : view->ld;
    const bool even = view->stride == ld * view->cols && ld >= view->rows;
    *view = (batchlas_view){.data = view->data,
                            .type = view->type,
                            .rows = view->rows,
                            .cols = view->cols * view->batch,
                            .batch = 1,
                            .ld = ld};
    return even && batchlas_fits_int(view);
}

bool batchlas_gemm_joins(const batchlas_gemm_task *t, batchlas_gemm_task *wide) {
    *wide = *t;
    return batchlas_view_is_shared(&t->a) && t->trans_b == BATCHLAS_NO_TRANS && !batchlas_gemm_is_indirect(t) &&
           join_columns(&wide->b) && join_columns(&wide->c);
}

batchlas_status batchlas_gemm_by_vendor(batchlas_queue *queue, const batchlas_gemm_task *t, bool pointers) {
    batchlas_gemm_task wide;
    const bool joins = !pointers && batchlas_gemm_joins(t, &wide);
    const batchlas_status status = in_chunks(queue, batchlas_cublas_gemm, joins ? &wide : t, pointers);
    return status ? status : report_success(queue, t);
}

batchlas_status batchlas_gemm_by_pointers(batchlas_queue *queue, const batchlas_gemm_task *t, void **buffer) {
    const batchlas_status status = by_pointers(queue, batchlas_cublas_gemm, t, 0, (int)t->c.batch, buffer);
    return status ? status : report_success(queue, t);
}

batchlas_status batchlas_gemv_by_vendor(batchlas_queue *queue, const batchlas_gemv_task *t, bool pointers) {
    const batchlas_gemm_task product = {.a = t->a,
                                        .b = t->x,
                                        .c = t->y,
                                        .alpha = t->alpha,
                                        .beta = t->beta,
                                        .trans_a = t->trans,
                                        .report = t->report};
    const batchlas_status status = in_chunks(queue, batchlas_cublas_gemv, &product, pointers);
    return status ? status : report_success(queue, &product);
}
