// Memory of all three kinds comes from the heap, so ASan guards it.
#include "runtime.h"

#include <driver_types.h>
#include <standin_block.h>

#include <cstdlib>
#include <cstring>
#include <map>

using namespace standin;

namespace {

struct Allocation {
    size_t bytes;
    cudaMemoryType type;
    int device;
    standin_hints hints;
};

std::map<uintptr_t, Allocation> allocations;

// The allocation that holds all of the range, if one does.
Allocation *holder(const void *address, size_t bytes = 1) {
    auto after = allocations.upper_bound(uintptr_t(address));
    if (after == allocations.begin())
        return nullptr;
    auto &[start, allocation] = *--after;
    return uintptr_t(address) - start + bytes <= allocation.bytes ? &allocation : nullptr;
}

// As on a real card, managed pages do not count before a kernel has touched them.
size_t available_bytes() {
    size_t used = 0;
    for (const auto &[start, allocation] : allocations)
        if (allocation.type == cudaMemoryTypeDevice && allocation.device == current_device)
            used += allocation.bytes;
    return used < standin_hardware.memory_bytes ? standin_hardware.memory_bytes - used : 0;
}

// As on a real card, managed memory may exceed what the device has.
cudaError_t allocate(const char *name, void **data, size_t bytes, cudaMemoryType type) {
    constexpr size_t host_bytes = size_t(8) << 30;
    const auto body = [=] {
        if (const cudaError_t error = refuse_during_capture())
            return error;
        *data = nullptr;
        if (!bytes)
            return cudaSuccess;
        if (bytes > (type == cudaMemoryTypeDevice ? available_bytes() : host_bytes) ||
            posix_memalign(data, 256, bytes))
            return cudaErrorMemoryAllocation;
        memset(*data, 0xff, standin_hardware.dry ? 0 : bytes);
        allocations[uintptr_t(*data)] = {bytes, type, current_device, {false, -1, -1, -1, 0}};
        live_objects++;
        return cudaSuccess;
    };
    return call(name, body, cudaErrorMemoryAllocation);
}

cudaError_t deallocate(const char *name, void *data, bool pinned) {
    return release(name, [=] {
        if (const cudaError_t error = refuse_during_capture(); error || !data)
            return error;
        const auto found = allocations.find(uintptr_t(data));
        if (found == allocations.end() || (found->second.type == cudaMemoryTypeHost) != pinned)
            fault("%s was given %p, which it cannot free", name, data);
        allocations.erase(found);
        live_objects--;
        free(data);
        return cudaSuccess;
    });
}

cudaError_t hint(const void *data, size_t bytes, cudaMemLocation location,
                 const std::function<void(standin_hints &)> &change) {
    Allocation *allocation = holder(data, bytes);
    if (!allocation || allocation->type != cudaMemoryTypeManaged || location.type != cudaMemLocationTypeDevice)
        return cudaErrorInvalidValue;
    if (!standin_hardware.concurrent_managed)
        return cudaErrorInvalidDevice;
    allocation->hints.bytes = bytes;
    change(allocation->hints);
    return cudaSuccess;
}

cudaError_t enqueue_copy(void *to, const void *from, size_t bytes, cudaStream_t stream) {
    return bytes ? enqueue(stream, [=] { memcpy(to, from, bytes); }) : cudaSuccess;
}

cudaError_t enqueue_set(void *data, int byte, size_t bytes, cudaStream_t stream) {
    if (!bytes)
        return cudaSuccess;
    return holder(data, bytes) ? enqueue(stream, [=] { memset(data, byte, bytes); }) : cudaErrorInvalidValue;
}

} // namespace

cudaError_t cudaMalloc(void **data, size_t bytes) {
    return allocate(__func__, data, bytes, cudaMemoryTypeDevice);
}

cudaError_t cudaMallocManaged(void **data, size_t bytes, unsigned flags) {
    return allocate(__func__, data, bytes, cudaMemoryTypeManaged);
}

cudaError_t cudaHostAlloc(void **data, size_t bytes, unsigned flags) {
    return allocate(__func__, data, bytes, cudaMemoryTypeHost);
}

cudaError_t cudaFree(void *data) { return deallocate(__func__, data, false); }

cudaError_t cudaFreeHost(void *data) { return deallocate(__func__, data, true); }

struct CUmemPoolHandle_st {
    int device;
};

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties) {
    return call(__func__, [=] {
        if (properties->allocType != cudaMemAllocationTypePinned ||
            properties->location.type != cudaMemLocationTypeDevice)
            return cudaErrorInvalidValue;
        *pool = new CUmemPoolHandle_st{properties->location.id};
        live_objects++;
        return cudaSuccess;
    });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
    return call(__func__, [=] { return pool && value ? cudaSuccess : cudaErrorInvalidValue; });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    return release(__func__, [=] {
        delete pool;
        live_objects--;
        return cudaSuccess;
    });
}

// Work runs at once, so stream order is the order of the calls.
cudaError_t cudaMallocFromPoolAsync(void **data, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
    if (pool->device != current_device)
        fault("the pool of device %d was used on device %d", pool->device, current_device);
    return allocate(__func__, data, bytes, cudaMemoryTypeDevice);
}

cudaError_t cudaFreeAsync(void *data, cudaStream_t stream) { return deallocate(__func__, data, false); }

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
    return call(__func__, [=] {
        *available = available_bytes() / (standin_hardware.integrated ? 100 : 1);
        *total = standin_hardware.memory_bytes;
        return cudaSuccess;
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *address) {
    return call(__func__, [=] {
        void *pointer = const_cast<void *>(address);
        const Allocation *a = holder(address);
        if (!a)
            *attributes = {cudaMemoryTypeUnregistered, -2,
                           standin_hardware.reaches_pageable ? pointer : nullptr, pointer};
        else if (a->type == cudaMemoryTypeDevice)
            *attributes = {a->type, a->device, a->device == current_device ? pointer : nullptr, nullptr};
        else
            *attributes = {a->type, a->device, pointer, pointer};
        return cudaSuccess;
    });
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    return call(__func__, [=] { return enqueue_copy(to, from, bytes, nullptr); });
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return call(__func__, [=] { return enqueue_copy(to, from, bytes, stream); });
}

cudaError_t cudaMemset(void *data, int byte, size_t bytes) {
    return call(__func__, [=] { return enqueue_set(data, byte, bytes, nullptr); });
}

cudaError_t cudaMemsetAsync(void *data, int byte, size_t bytes, cudaStream_t stream) {
    return call(__func__, [=] { return enqueue_set(data, byte, bytes, stream); });
}

cudaError_t cudaMemAdvise(const void *data, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
    const auto change = [=](standin_hints &hints) {
        if (advice == cudaMemAdviseSetReadMostly || advice == cudaMemAdviseUnsetReadMostly)
            hints.read_mostly = advice == cudaMemAdviseSetReadMostly;
        else if (advice == cudaMemAdviseSetPreferredLocation || advice == cudaMemAdviseUnsetPreferredLocation)
            hints.preferred_device = advice == cudaMemAdviseSetPreferredLocation ? location.id : -1;
        else
            hints.accessing_device = advice == cudaMemAdviseSetAccessedBy ? location.id : -1;
    };
    return call(__func__, [=] { return hint(data, bytes, location, change); });
}

cudaError_t cudaMemPrefetchAsync(const void *data, size_t bytes, cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream) {
    return call(__func__, [=] {
        if (const cudaError_t error = refuse_during_capture())
            return error;
        return hint(data, bytes, location, [=](standin_hints &hints) { hints.prefetched_to = location.id; });
    });
}

standin_hints standin_hints_at(const void *address) {
    const Lock lock(mutex);
    const Allocation *allocation = holder(address);
    if (!allocation)
        fault("%p is in no allocation", address);
    return allocation->hints;
}
