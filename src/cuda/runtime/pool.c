/* A queue makes a pool of its own on first use, so that its settings do not touch the device's default one. */
#include "cuda/runtime/pool.h"

#include "cuda/runtime/queue.h"

#include <driver_types.h>

static batchlas_status open_pool(batchlas_cuda_queue *q) {
    const struct cudaMemPoolProps properties = {
        .allocType = cudaMemAllocationTypePinned,
        .location = {.type = cudaMemLocationTypeDevice, .id = q->gpu.base.device}};
    /* Otherwise each wait would hand the free memory back, and the next call would have to map it again. */
    uint64_t kept = UINT64_MAX;
    cudaMemPool_t pool = NULL;
    batchlas_status status = BATCHLAS_CUDA_CALL(cudaMemPoolCreate, &pool, &properties);
    if (status)
        return status;
    status = BATCHLAS_CUDA_CALL(cudaMemPoolSetAttribute, pool, cudaMemPoolAttrReleaseThreshold, &kept);
    if (status)
        batchlas_cuda_succeeded(cudaMemPoolDestroy(pool));
    else
        q->pool = pool;
    return status;
}

batchlas_status batchlas_cuda_allocate_pooled(batchlas_queue *queue, size_t bytes, batchlas_block *block) {
    batchlas_cuda_queue *q = batchlas_cuda_queue_of(queue);
    void *data = NULL;
    batchlas_status status = q->pool ? BATCHLAS_OK : open_pool(q);
    if (!status)
        status = BATCHLAS_CUDA_CALL(cudaMallocFromPoolAsync, &data, bytes, q->pool, queue->stream);
    if (!status)
        *block = (batchlas_block){.data = data, .bytes = bytes, .device = queue->device};
    return status;
}

batchlas_status batchlas_cuda_free_pooled(batchlas_queue *queue, batchlas_block *block) {
    return BATCHLAS_CUDA_CALL(cudaFreeAsync, block->data, queue->stream);
}

void batchlas_pool_close(batchlas_queue *queue) {
    if (batchlas_cuda_queue_of(queue)->pool)
        batchlas_cuda_succeeded(cudaMemPoolDestroy(batchlas_cuda_queue_of(queue)->pool));
}
