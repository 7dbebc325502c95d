#include "cuda/runtime/queue.h"

#include "cuda/operations.h"
#include "cuda/runtime/memory.h"
#include "cuda/runtime/pool.h"
#include "cuda/vendor/nvtx.h"
#include "ptrarray/ptrarray.h"

#include <stdlib.h>

enum { OLDEST_MAJOR = 8 };

/* Only the destructor sets none, since it has no message to give. */
static const char *call_name(void) {
    const char *name = batchlas_swap_call_name(NULL);
    batchlas_swap_call_name(name);
    return name ? name : "batchlas_queue_destroy";
}

static batchlas_status enter(batchlas_queue *queue) {
    batchlas_cuda_queue *q = batchlas_cuda_queue_of(queue);
    q->gpu.serial += q->gpu.serial < BATCHLAS_LAST_SERIAL;
    const batchlas_status status = q->depth ? BATCHLAS_OK : batchlas_scope_open(&q->scope, queue->device);
    if (!status && !q->depth++)
        batchlas_nvtx_push(call_name());
    return status;
}

static void leave(batchlas_queue *queue) {
    batchlas_cuda_queue *q = batchlas_cuda_queue_of(queue);
    if (--q->depth)
        return;
    batchlas_nvtx_pop();
    batchlas_scope_close(&q->scope);
}

static batchlas_status wait(batchlas_queue *queue) {
    return BATCHLAS_CUDA_CALL(cudaStreamSynchronize, queue->stream);
}

static bool capturing(batchlas_queue *queue) {
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    return batchlas_cuda_succeeded(cudaStreamIsCapturing(queue->stream, &status)) &&
           status != cudaStreamCaptureStatusNone;
}

/* Frees what a whole or a half-made queue holds on its device. */
static void release(batchlas_cuda_queue *q) {
    batchlas_queue *queue = &q->gpu.base;
    for (int vendor = 0; vendor < BATCHLAS_VENDOR_COUNT; vendor++)
        if (q->handles[vendor].state)
            q->handles[vendor].release(q->handles[vendor].state);
    batchlas_workspace_free(&queue->workspace);
    batchlas_pool_close(queue);
    batchlas_failures_close(queue);
    if (q->owns_stream)
        batchlas_cuda_succeeded(cudaStreamDestroy(queue->stream));
}

static void destroy(batchlas_queue *queue) {
    const bool entered = !enter(queue);
    batchlas_cuda_succeeded(cudaStreamSynchronize(queue->stream));
    release(batchlas_cuda_queue_of(queue));
    if (entered)
        leave(queue);
    free(queue);
}

#define ENTRY(name, task) .name = batchlas_cuda_##name,

static const batchlas_backend backend = {.destroy = destroy,
                                         .enter = enter,
                                         .leave = leave,
                                         .wait = wait,
                                         .take_failures = batchlas_cuda_take_failures,
                                         .capturing = capturing,
                                         .allocate = batchlas_cuda_allocate,
                                         .free_bytes = batchlas_cuda_free_bytes,
                                         .allocate_pooled = batchlas_cuda_allocate_pooled,
                                         .free_pooled = batchlas_cuda_free_pooled,
                                         .locate = batchlas_cuda_locate,
                                         .transfer = batchlas_cuda_transfer,
                                         .advise = batchlas_cuda_advise,
                                         .pointers = batchlas_ptrarray_fill,
                                         BATCHLAS_OPERATIONS(ENTRY)};

static batchlas_status read_card(int device, batchlas_card *card) {
    int count = 0, major = 0, minor = 0;
    batchlas_status status = BATCHLAS_CUDA_CALL(cudaGetDeviceCount, &count);
    if (!status && (device < 0 || device >= count))
        return batchlas_fail(BATCHLAS_INVALID_ARGUMENT, "device is %d, but the devices are 0 to %d", device,
                             count - 1);
    const struct {
        int *value;
        enum cudaDeviceAttr attribute;
    } facts[] = {
        {&major, cudaDevAttrComputeCapabilityMajor},
        {&minor, cudaDevAttrComputeCapabilityMinor},
        {&card->multiprocessors, cudaDevAttrMultiProcessorCount},
        {&card->shared_per_block, cudaDevAttrMaxSharedMemoryPerBlockOptin},
        {&card->concurrent_managed, cudaDevAttrConcurrentManagedAccess},
        {&card->reaches_pageable, cudaDevAttrPageableMemoryAccess},
        {&card->integrated, cudaDevAttrIntegrated},
        {&card->cost_of_doubles, cudaDevAttrSingleToDoublePrecisionPerfRatio},
    };
    for (size_t i = 0; i < sizeof facts / sizeof *facts && !status; i++)
        status = BATCHLAS_CUDA_CALL(cudaDeviceGetAttribute, facts[i].value, facts[i].attribute, device);
    if (!status && major < OLDEST_MAJOR)
        return batchlas_fail(BATCHLAS_UNSUPPORTED, "device %d is sm_%d%d, but sm_%d0 or newer is needed",
                             device, major, minor, OLDEST_MAJOR);
    return status;
}

static batchlas_status acquire(batchlas_cuda_queue *q, bool wrap, cudaStream_t stream) {
    batchlas_queue *queue = &q->gpu.base;
    batchlas_status status = BATCHLAS_CUDA_CALL(cudaInitDevice, queue->device, 0, 0);
    if (!status)
        status = enter(queue);
    if (status)
        return status;
    if (wrap) {
        queue->stream = stream;
        if (capturing(queue))
            status = batchlas_fail(BATCHLAS_UNSUPPORTED, "cannot make a queue during graph capture");
    } else {
        status = BATCHLAS_CUDA_CALL(cudaStreamCreateWithFlags, &queue->stream, cudaStreamNonBlocking);
        q->owns_stream = !status;
    }
    if (!status)
        status = batchlas_failures_open(queue);
    if (status)
        release(q);
    leave(queue);
    return status;
}

batchlas_status batchlas_cuda_open(batchlas_queue **queue, int device, bool wrap, struct CUstream_st *stream) {
    batchlas_cuda_queue *q = calloc(1, sizeof *q);
    if (!q)
        return batchlas_fail(BATCHLAS_OUT_OF_MEMORY, "no host memory is left");
    batchlas_status status = read_card(device, &q->gpu.card);
    /* Without concurrent access, the host would fault on managed memory while any queue's kernel runs. */
    if (!status)
        status = batchlas_queue_init(&q->gpu.base, &backend, device, !q->gpu.card.concurrent_managed);
    if (!status)
        status = acquire(q, wrap, stream);
    if (status)
        free(q);
    else
        *queue = &q->gpu.base;
    return status;
}

int batchlas_cuda_current_device(void) {
    int device = -1, major = 0;
    const bool found =
        batchlas_cuda_succeeded(cudaGetDevice(&device)) &&
        batchlas_cuda_succeeded(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
    return found && major >= OLDEST_MAJOR ? device : -1;
}
