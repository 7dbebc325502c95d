// What the parts of the fake runtime share.
#pragma once

#include <standin.h>

#include <functional>
#include <mutex>

namespace standin {

// Guards all state, and lets one kernel run at a time.
using Lock = std::lock_guard<std::recursive_mutex>;
extern std::recursive_mutex mutex;

extern thread_local int current_device;
extern int64_t live_objects;

// Records and makes a call, unless it is the one that must fail with `planned_error`.
cudaError_t call(const char *name, const std::function<cudaError_t()> &body,
                 cudaError_t planned_error = cudaErrorUnknown);

// The same for a call that frees or destroys.
inline cudaError_t release(const char *name, const std::function<cudaError_t()> &body) {
    return call(name, body, cudaSuccess);
}

cudaError_t enqueue(cudaStream_t stream, const std::function<void()> &work);

// For calls that CUDA forbids during a capture, unless the thread has relaxed its mode: spoils the capture, and
// returns the error.
cudaError_t refuse_during_capture();

} // namespace standin
