/* gemm and gemv through cuBLAS. */
#include "cuda/blas/gemm_vendor.h"
#include "cuda/operations.h"
#include "cuda/vendor/blas.h"
#include "ptrarray/ptrarray.h"

/* The largest batch that cuBLAS has been seen to take in one call. */
enum { MOST_ITEMS = 1 << 22 };

/* Gives every item the info 0, where there is an `info`. */
static batchlas_status report_success(batchlas_queue *queue, const batchlas_report *report, int64_t batch) {
    const batchlas_fill_task zeros = {.a = {.data = report->info,
                                            .type = BATCHLAS_I32,
                                            .rows = 1,
                                            .cols = 1,
                                            .batch = batch,
                                            .ld = 1,
                                            .stride = report->stride},
                                      .uniform = true};
    return report->info ? batchlas_cuda_fill(queue, &zeros) : BATCHLAS_OK;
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
    queue->last_route = pointers ? "cublas_pointers" : "cublas";
    batchlas_chunks chunks =
        batchlas_acquire(queue, (batchlas_need){.batch = t->c.batch,
                                                .most_items = MOST_ITEMS,
                                                .per_item = pointers ? 3 * sizeof(void *) : 0});
    while (batchlas_next_chunk(&chunks))
        chunks.status = pointers ? by_pointers(queue, routine, t, chunks.first, (int)chunks.count,
                                               (void **)chunks.workspace)
                                 : routine(queue, t, chunks.first, (int)chunks.count, NULL);
    return chunks.status ? chunks.status : report_success(queue, &t->report, t->c.batch);
}

batchlas_status batchlas_gemm_by_vendor(batchlas_queue *queue, const batchlas_gemm_task *t, bool pointers) {
    return in_chunks(queue, batchlas_cublas_gemm, t, pointers);
}

batchlas_status batchlas_gemv_by_vendor(batchlas_queue *queue, const batchlas_gemv_task *t, bool pointers) {
    const batchlas_gemm_task product = {.a = t->a,
                                        .b = t->x,
                                        .c = t->y,
                                        .alpha = t->alpha,
                                        .beta = t->beta,
                                        .trans_a = t->trans,
                                        .report = t->report};
    return in_chunks(queue, batchlas_cublas_gemv, &product, pointers);
}
