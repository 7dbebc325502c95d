// The one way to launch a kernel. Kernels take a single struct, run on one-dimensional grids and blocks, and
// use dynamic shared memory alone, which is what lets the tests run them on a CPU.
#pragma once

#include "device/gpu.h"
#include "device/intrinsics.cuh"

namespace {

// For launch bounds: `wanted` blocks of so many threads, or as many as a multiprocessor of the architecture
// holds.
constexpr int resident_blocks(int threads, int wanted) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ / 100 == 9 || __CUDA_ARCH__ / 100 == 10
    constexpr int most_blocks = 32, most_threads = 2048;
#else
    constexpr int most_blocks = 16, most_threads = 1536;
#endif
    const int most = most_threads / threads < most_blocks ? most_threads / threads : most_blocks;
    return wanted < most ? wanted : most;
}

template <class Parameter>
batchlas_status launch(batchlas_gpu *gpu, void (*kernel)(Parameter), int64_t blocks, int threads,
                       size_t shared_bytes, Parameter parameter) {
    return batchlas_launch(gpu, kernel_address(kernel), blocks, threads, shared_bytes, &parameter);
}

} // namespace
