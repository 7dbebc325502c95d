// The record of calls, errors, devices and launches.
#include "runtime.h"

#include "block.h"

#include <cstdlib>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

// clang-format off
constexpr standin_machine
    standin_sm90 = {2, 9, 0, size_t(4) << 30, 132, 227 << 10, 2048, 32, true, false, false, false},
    standin_sm80 = {2, 8, 0, size_t(4) << 30, 108, 163 << 10, 2048, 32, true, false, false, false},
    standin_sm86 = {2, 8, 6, size_t(4) << 30,  82,  99 << 10, 1536, 16, true, false, false, false};
// clang-format on

standin_machine standin_hardware = []() noexcept {
    const char *name = getenv("BATCHLAS_TEST_CARD");
    const std::string_view card = name ? name : "sm90";
    if (card != "sm90" && card != "sm80" && card != "sm86")
        standin::fault("BATCHLAS_TEST_CARD is %s, not sm90, sm80 or sm86", name);
    return card == "sm80" ? standin_sm80 : card == "sm86" ? standin_sm86 : standin_sm90;
}();

namespace standin {

std::recursive_mutex mutex;
thread_local int current_device;
int64_t live_objects;

namespace {

constexpr int shared_without_opt_in = 48 << 10;

thread_local cudaError_t last_error;
std::map<std::string_view, int64_t> calls;
int64_t fallible_calls, call_to_fail;
const char *failed_call;
std::set<int> started_contexts;
std::set<const void *> launched_kernels;
standin_plan launched;
thread_local std::vector<int> pushed_over; // the devices under the top of the stack of contexts

struct Kernel {
    Trampoline trampoline;
    size_t parameter_bytes;
    std::map<int, int> opted_in; // bytes of shared memory, by device
};

std::map<const void *, Kernel> kernels;

bool is_device(int device) { return device >= 0 && device < standin_hardware.devices; }

bool needs_context(std::string_view name) {
    return name != "cudaGetDevice" && name != "cudaGetDeviceCount" && name != "cudaDeviceGetAttribute" &&
           name != "cudaInitDevice";
}

uint64_t mixed(uint64_t hash, uint64_t value) { return (hash ^ hash >> 29 ^ value) * 0x9e3779b97f4a7c15U; }

void record_launch(const Grid &grid) {
    if (launched_kernels.insert(grid.kernel).second)
        launched.kernels = mixed(launched.kernels, uintptr_t(grid.kernel));
    launched.launches =
        mixed(mixed(mixed(launched.launches, uintptr_t(grid.kernel)), grid.threads), grid.shared_bytes);
}

} // namespace

cudaError_t call(const char *name, const std::function<cudaError_t()> &body, cudaError_t planned_error) {
    const Lock lock(mutex);
    if (!planned_error)
        calls[name]++;
    const cudaError_t error = planned_error && standin_call_fails(name) ? planned_error : body();
    if (error)
        last_error = error;
    if (needs_context(name))
        started_contexts.insert(current_device);
    return error;
}

void register_kernel(const void *kernel, Trampoline trampoline, size_t parameter_bytes) {
    const Lock lock(mutex);
    kernels.try_emplace(kernel, Kernel{trampoline, parameter_bytes, {}});
}

} // namespace standin

using namespace standin;

bool standin_call_fails(const char *name) {
    const Lock lock(mutex);
    calls[name]++;
    if (++fallible_calls != call_to_fail)
        return false;
    failed_call = name;
    return true;
}

void standin_forget_calls() {
    const Lock lock(mutex);
    calls.clear();
    started_contexts.clear();
    launched_kernels.clear();
    launched = {};
    fallible_calls = call_to_fail = 0;
    failed_call = nullptr;
}

int64_t standin_calls(const char *name) {
    const Lock lock(mutex);
    const auto found = calls.find(name ? name : "");
    return !name ? fallible_calls : found == calls.end() ? 0 : found->second;
}

void standin_fail_call(int64_t nth) {
    const Lock lock(mutex);
    call_to_fail = fallible_calls + nth;
    failed_call = nullptr;
}

const char *standin_failed_call() { return failed_call; }

int64_t standin_live_objects() { return live_objects; }

standin_plan standin_launched() { return launched; }

bool standin_started_context(int device) { return started_contexts.count(device); }

cudaError_t standin_push_device(int device) {
    return call("cuCtxPushCurrent", [=] {
        pushed_over.push_back(std::exchange(current_device, device));
        return cudaSuccess;
    });
}

void standin_pop_device() {
    current_device = pushed_over.back();
    pushed_over.pop_back();
}

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

cudaError_t cudaPeekAtLastError() { return last_error; }

const char *cudaGetErrorString(cudaError_t error) {
    switch (error) {
    case cudaSuccess:
        return "no error";
    case cudaErrorInvalidValue:
        return "invalid argument";
    case cudaErrorMemoryAllocation:
        return "out of memory";
    case cudaErrorInvalidConfiguration:
        return "invalid launch geometry";
    case cudaErrorNoDevice:
    case cudaErrorInvalidDevice:
        return "no such device";
    case cudaErrorInvalidResourceHandle:
        return "the stream belongs to another device";
    case cudaErrorIllegalState:
    case cudaErrorStreamCaptureUnsupported:
    case cudaErrorStreamCaptureInvalidated:
        return "not allowed in this state of capture";
    default:
        return "planned failure";
    }
}

cudaError_t cudaGetDeviceCount(int *count) {
    return call(__func__,
                [=] { return (*count = standin_hardware.devices) ? cudaSuccess : cudaErrorNoDevice; });
}

cudaError_t cudaGetDevice(int *device) {
    return call(__func__,
                [=] { return is_device(*device = current_device) ? cudaSuccess : cudaErrorNoDevice; });
}

cudaError_t cudaSetDevice(int device) {
    return call(__func__, [=] {
        if (!is_device(device))
            return cudaErrorInvalidDevice;
        current_device = device;
        return cudaSuccess;
    });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
    return call(__func__, [=] {
        started_contexts.insert(device);
        return is_device(device) ? cudaSuccess : cudaErrorInvalidDevice;
    });
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    return call(__func__, [=] {
        const standin_machine &card = standin_hardware;
        const std::map<cudaDeviceAttr, int> values = {
            {cudaDevAttrMultiProcessorCount, card.multiprocessors},
            {cudaDevAttrComputeCapabilityMajor, card.major},
            {cudaDevAttrComputeCapabilityMinor, card.minor},
            {cudaDevAttrMaxSharedMemoryPerMultiprocessor, card.shared_per_block + 1024},
            {cudaDevAttrMaxSharedMemoryPerBlockOptin, card.shared_per_block},
            {cudaDevAttrMaxThreadsPerMultiProcessor, card.threads_per_multiprocessor},
            {cudaDevAttrMaxBlocksPerMultiprocessor, card.blocks_per_multiprocessor},
            {cudaDevAttrConcurrentManagedAccess, card.concurrent_managed},
            {cudaDevAttrPageableMemoryAccess, card.reaches_pageable},
            {cudaDevAttrSingleToDoublePrecisionPerfRatio, card.minor ? 64 : 2},
            {cudaDevAttrIntegrated, card.integrated}};
        *value = values.at(attribute);
        return is_device(device) ? cudaSuccess : cudaErrorInvalidDevice;
    });
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
    return call(__func__, [=] {
        if (value < 0 || value > standin_hardware.shared_per_block)
            return cudaErrorInvalidValue;
        kernels.at(kernel).opted_in[current_device] = value;
        return cudaSuccess;
    });
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **parameters, size_t shared_bytes,
                             cudaStream_t stream) {
    return call(__func__, [=] {
        if (grid.y != 1 || grid.z != 1 || block.y != 1 || block.z != 1 || !grid.x || grid.x > INT32_MAX ||
            !block.x || block.x > most_threads)
            return cudaErrorInvalidConfiguration;
        Kernel &known = kernels.at(kernel);
        if (shared_bytes >
            size_t(known.opted_in.try_emplace(current_device, shared_without_opt_in).first->second))
            return cudaErrorInvalidValue;
        const Grid launch = {kernel, known.trampoline, grid.x, block.x, shared_bytes};
        record_launch(launch);
        const char *first = static_cast<const char *>(parameters[0]);
        return enqueue(stream, [launch, parameter = std::vector<char>(first, first + known.parameter_bytes)] {
            run_grid(launch, parameter.data());
        });
    });
}
