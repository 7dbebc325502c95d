#include "cuda/runtime/memory.h"

#include "cuda/runtime/queue.h"

#include <stdatomic.h>
#include <stdio.h>

/* The device and managed memory that this process holds through the library. Managed pages count as used only
 * once the card has touched them, so CUDA's own figure cannot tell how much has been promised. */
static atomic_size_t *bytes_promised(int device) {
    enum { MOST_DEVICES = 256 };
    static atomic_size_t bytes[MOST_DEVICES];
    return &bytes[device % MOST_DEVICES];
}

/* On the block's own device, since freeing waits for the work of the current one. */
static void release_with(cudaError_t (*deallocate)(void *), const batchlas_block *block) {
    batchlas_scope scope;
    const bool muted = batchlas_mute_errors(true), opened = !batchlas_scope_open(&scope, block->device);
    batchlas_mute_errors(muted);
    batchlas_cuda_succeeded(deallocate(block->data));
    if (opened)
        batchlas_scope_close(&scope);
}

static void release_device(const batchlas_block *block) {
    release_with(cudaFree, block);
    atomic_fetch_sub(bytes_promised(block->device), block->bytes);
}

static void release_pinned(const batchlas_block *block) { release_with(cudaFreeHost, block); }

size_t batchlas_cuda_free_bytes(batchlas_queue *queue) {
    size_t available = 0, total = 0;
    return batchlas_cuda_succeeded(cudaMemGetInfo(&available, &total)) ? available : 0;
}

batchlas_status batchlas_vendor_failure(const char *library, const char *what, int code, bool out_of_memory) {
    enum { NEARLY_FULL = 256 << 20 };
    size_t available = 0, total = 0;
    const bool known = batchlas_cuda_succeeded(cudaMemGetInfo(&available, &total));
    (void)cudaGetLastError(); /* the library's own */
    if (out_of_memory || (known && available < NEARLY_FULL))
        return batchlas_fail(BATCHLAS_OUT_OF_MEMORY,
                             "%s's %s failed with status %d; the card has %zu bytes free", library, what, code,
                             available);
    return batchlas_fail(BATCHLAS_BACKEND_FAILURE, "%s's %s failed with status %d", library, what, code);
}

/* CUDA would grant more managed memory than the card has, and paging it can hang the GPU. A single pinned block
 * in its place is held to the card's free memory too, so that a program behaves alike on both. An integrated
 * card counts the host's page cache as used, so there only the total is a limit. `promised` is 0 for pinned
 * memory. */
static batchlas_status check_shared_storage(const batchlas_card *card, size_t bytes, size_t promised) {
    size_t available = 0, total = 0;
    const batchlas_status status = BATCHLAS_CUDA_CALL(cudaMemGetInfo, &available, &total);
    const size_t unpromised = promised < total ? total - promised : 0;
    if (card->integrated || unpromised < available)
        available = unpromised;
    if (status || bytes <= available)
        return status;
    return batchlas_fail(BATCHLAS_OUT_OF_MEMORY, "%zu bytes of shared storage exceed the %zu free on the card",
                         bytes, available);
}

static batchlas_status allocate(size_t bytes, batchlas_memory memory, void **data) {
    const bool pinned = memory == BATCHLAS_PINNED, managed = memory == BATCHLAS_SHARED;
    const cudaError_t error = pinned ? cudaHostAlloc(data, bytes, cudaHostAllocMapped | cudaHostAllocPortable)
                              : managed ? cudaMallocManaged(data, bytes, cudaMemAttachGlobal)
                                        : cudaMalloc(data, bytes);
    char what[64] = "";
    if (error)
        snprintf(what, sizeof what, "allocating %zu bytes of %s memory", bytes,
                 pinned    ? "pinned"
                 : managed ? "managed"
                           : "device");
    return batchlas_cuda_status(error, what);
}

batchlas_status batchlas_cuda_allocate(batchlas_queue *queue, size_t bytes, batchlas_memory memory,
                                       batchlas_block *block) {
    const bool shared = memory == BATCHLAS_SHARED;
    memory = shared ? queue->shared_memory : memory;
    const bool pinned = memory == BATCHLAS_PINNED;
    /* Counted before the check, so that two threads cannot both pass it. */
    const size_t before = pinned ? 0 : atomic_fetch_add(bytes_promised(queue->device), bytes);
    void *data = NULL;
    batchlas_status status =
        shared ? check_shared_storage(&batchlas_gpu_of(queue)->card, bytes, before) : BATCHLAS_OK;
    if (!status)
        status = allocate(bytes, memory, &data);
    if (!status)
        *block = (batchlas_block){data, bytes, queue->device, pinned ? release_pinned : release_device};
    else if (!pinned)
        atomic_fetch_sub(bytes_promised(queue->device), bytes);
    return status;
}

batchlas_place batchlas_cuda_locate(batchlas_queue *queue, const void *address) {
    struct cudaPointerAttributes found;
    if (!batchlas_cuda_succeeded(cudaPointerGetAttributes(&found, address)))
        return BATCHLAS_PLACE_ELSEWHERE;
    const bool mapped = found.devicePointer == address;
    switch (found.type) {
    case cudaMemoryTypeManaged:
        return BATCHLAS_PLACE_QUEUE;
    case cudaMemoryTypeDevice:
        return found.device == queue->device || mapped ? BATCHLAS_PLACE_QUEUE : BATCHLAS_PLACE_ELSEWHERE;
    case cudaMemoryTypeHost:
        return mapped ? BATCHLAS_PLACE_QUEUE : BATCHLAS_PLACE_HOST_ONLY;
    default:
        return batchlas_gpu_of(queue)->card.reaches_pageable ? BATCHLAS_PLACE_PAGEABLE
                                                             : BATCHLAS_PLACE_HOST_ONLY;
    }
}

batchlas_status batchlas_cuda_transfer(batchlas_queue *queue, void *to, const void *from, size_t bytes) {
    const batchlas_status status =
        BATCHLAS_CUDA_CALL(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, queue->stream);
    return status ? status : queue->backend->wait(queue);
}

#if CUDART_VERSION >= 13000
#define LOCATION(queue) ((struct cudaMemLocation){.type = cudaMemLocationTypeDevice, .id = (queue)->device})
#define PREFETCH_TARGET(queue) LOCATION(queue), 0
#else
#define LOCATION(queue) ((queue)->device)
#define PREFETCH_TARGET(queue) LOCATION(queue)
#endif

batchlas_status batchlas_cuda_advise(batchlas_queue *queue, const void *data, size_t bytes,
                                     batchlas_advice advice) {
    static const struct {
        batchlas_advice ours;
        enum cudaMemoryAdvise theirs;
    } meanings[] = {
        {BATCHLAS_ADVISE_READ_MOSTLY, cudaMemAdviseSetReadMostly},
        {BATCHLAS_ADVISE_PREFER_DEVICE, cudaMemAdviseSetPreferredLocation},
        {BATCHLAS_ADVISE_ACCESSED_BY_DEVICE, cudaMemAdviseSetAccessedBy},
        {BATCHLAS_ADVISE_NOTHING, cudaMemAdviseUnsetReadMostly},
        {BATCHLAS_ADVISE_NOTHING, cudaMemAdviseUnsetPreferredLocation},
        {BATCHLAS_ADVISE_NOTHING, cudaMemAdviseUnsetAccessedBy},
    };
    if (!batchlas_gpu_of(queue)->card.concurrent_managed || queue->backend->capturing(queue))
        return BATCHLAS_OK;
    struct cudaPointerAttributes found;
    batchlas_status status = BATCHLAS_CUDA_CALL(cudaPointerGetAttributes, &found, data);
    if (status || found.type != cudaMemoryTypeManaged)
        return status;
    if (!advice)
        return BATCHLAS_CUDA_CALL(cudaMemPrefetchAsync, data, bytes, PREFETCH_TARGET(queue), queue->stream);
    for (size_t i = 0; i < sizeof meanings / sizeof *meanings && !status; i++)
        if (meanings[i].ours == advice)
            status = BATCHLAS_CUDA_CALL(cudaMemAdvise, data, bytes, meanings[i].theirs, LOCATION(queue));
    return status;
}
