// The one way to launch a kernel. Kernels take a single struct, run on one-dimensional grids and blocks, and
// use dynamic shared memory alone, which is what lets the tests run them on a CPU.
#pragma once

#include "device/gpu.h"
#include "device/number.cuh"

namespace {

template <class T> BATCHLAS_ANYWHERE T from_scalar(batchlas_scalar x) {
    return number<T>(Real<T>(x.re), Real<T>(x.im));
}

// Calls `body` with a zero of the floating type `type`.
template <class Body> auto with_type(batchlas_type type, Body body) {
    switch (type) {
    case BATCHLAS_F32:
        return body(float{});
    case BATCHLAS_F64:
        return body(double{});
    case BATCHLAS_C64:
        return body(Complex<float>{});
    default:
        return body(Complex<double>{});
    }
}

// The converse.
template <class T>
constexpr batchlas_type type_of = batchlas_type(BATCHLAS_F32 + (sizeof(Real<T>) > 4) + 2 * is_complex<T>);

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
