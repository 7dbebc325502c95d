/* The QR routines through cuBLAS and cuSOLVER, which see only finite, scaled columns and a packed tau. */
#include "cuda/operations.h"
#include "cuda/qr/job.h"
#include "cuda/vendor/qr.h"
#include "ptrarray/ptrarray.h"

static batchlas_qr_pointers point_at(batchlas_qr_job *job, const batchlas_view *a, const batchlas_view *other) {
    void **buffer = job->pointers.data;
    const batchlas_qr_pointers pointers = {buffer, buffer + a->batch, (int32_t *)(buffer + 2 * a->batch)};
    BATCHLAS_STEP(job, batchlas_ptrarray_fill(&job->gpu->base, a, pointers.a));
    BATCHLAS_STEP(job, batchlas_ptrarray_fill(&job->gpu->base, other, pointers.other));
    return pointers;
}

/* What is left of a dependent column can underflow when it is squared, and cuBLAS then makes a reflector that
 * is not unitary, or is NaN. geqrf redoes such items from a copy; gels has none, since it flags them anyway. */
void batchlas_geqrf_by_vendor(batchlas_qr_job *job, const batchlas_qr_task *t) {
    batchlas_queue *queue = &job->gpu->base;
    if (job->original.cols)
        BATCHLAS_STEP(job, batchlas_cuda_copy(queue, &(batchlas_copy_task){.from = t->a, .to = job->original}));
    if (job->factor_route == BATCHLAS_QR_CUBLAS) {
        const batchlas_qr_pointers pointers = point_at(job, &t->a, &job->vendor_tau);
        BATCHLAS_STEP(job, batchlas_cublas_geqrf(queue, &t->a, &pointers));
    }
    for (int64_t item = 0; job->factor_route == BATCHLAS_QR_CUSOLVER && item < t->a.batch; item++) {
        const batchlas_view a = batchlas_view_chunk(&t->a, item, 1);
        BATCHLAS_STEP(job, batchlas_cusolver_geqrf(queue, &a, batchlas_entry(&job->vendor_tau, 0, 0, item),
                                                   job->solver_work, job->pointers.data));
    }
    BATCHLAS_STEP(job, batchlas_cuda_copy(queue, &(batchlas_copy_task){.from = job->vendor_tau, .to = t->tau}));
    if (job->original.cols)
        BATCHLAS_STEP(job, batchlas_qr_stream(job->gpu, &t->a, &t->tau, &job->original));
}

void batchlas_ormqr_by_vendor(batchlas_qr_job *job, const batchlas_qr_task *t) {
    batchlas_queue *queue = &job->gpu->base;
    BATCHLAS_STEP(job, batchlas_cuda_copy(queue, &(batchlas_copy_task){.from = t->tau, .to = job->vendor_tau}));
    for (int64_t item = 0; item < t->a.batch; item++) {
        batchlas_qr_task one = *t;
        one.a = batchlas_view_chunk(&t->a, item, 1);
        one.tau = batchlas_view_chunk(&job->vendor_tau, item, 1);
        one.c = batchlas_view_chunk(&t->c, item, 1);
        BATCHLAS_STEP(
            job, batchlas_cusolver_ormqr(queue, &one, job->solver_work, job->solver_bytes, job->pointers.data));
    }
}

void batchlas_gels_by_vendor(batchlas_qr_job *job, const batchlas_qr_task *t) {
    const batchlas_qr_pointers pointers = point_at(job, &t->a, &t->c);
    BATCHLAS_STEP(job, batchlas_cublas_gels(&job->gpu->base, &t->a, &t->c, &pointers));
}
