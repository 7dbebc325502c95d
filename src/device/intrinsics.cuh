// Everything in launching, staging and products that is neither C++ nor one of CUDA's documented built-in
// functions. The tests' stand-in has a twin of this header.
#pragma once

#include <cuda_pipeline_primitives.h>
#include <cuda_runtime.h>
#include <math.h>
#include <stdint.h>

namespace {

template <class Parameter> const void *kernel_address(void (*kernel)(Parameter)) {
    return reinterpret_cast<const void *>(kernel);
}

// The block's shared memory, aligned to 16 bytes.
template <class T = char> __device__ __forceinline__ T *shared_memory() {
    extern __shared__ __align__(16) char bytes[];
    return reinterpret_cast<T *>(bytes);
}

// A number as a pointer that the compiler knows to be in global memory, for which it has faster loads.
template <class T> __device__ __forceinline__ T *global_address(uintptr_t address) {
    return static_cast<T *>(__cvta_global_to_generic(address));
}

// Starts a copy of 4, 8 or 16 aligned bytes from global to shared memory.
template <int Bytes> __device__ __forceinline__ void copy_async(void *to, const void *from) {
    __pipeline_memcpy_async(to, from, Bytes);
}

// The same through the L1 cache, which 16-byte copies otherwise bypass. That is faster where neighbouring
// threads write far apart.
template <int Bytes> __device__ __forceinline__ void scatter_async(void *to, const void *from) {
    const unsigned address = unsigned(__cvta_generic_to_shared(to));
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address), "l"(from), "n"(Bytes) : "memory");
}

// Closes this thread's group of copies.
__device__ __forceinline__ void commit_copies() { __pipeline_commit(); }

// Waits for all but this thread's latest `Pending` groups. Other threads see the data after a barrier.
template <int Pending = 0> __device__ __forceinline__ void wait_for_copies() { __pipeline_wait_prior(Pending); }

// Asks for the 32 bytes around a global address to be brought into the L2 cache.
__device__ __forceinline__ void prefetch(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// c += a b for a warp's 8 x 4 and 4 x 8 blocks. Lane 4 i + j holds a(i, j), b(j, i), c(i, 2 j) and c(i, 2 j +
// 1).
__device__ __forceinline__ void multiply_blocks(double (&c)[2], double a, double b) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(c[0]), "+d"(c[1])
                 : "d"(a), "d"(b));
}

// The same for two blocks of a and c at once, which is twice as fast from sm_90 on.
__device__ __forceinline__ void multiply_block_pair(double (&c)[2], double (&d)[2], double of_c, double of_d,
                                                    double b) {
#if __CUDA_ARCH__ >= 900
    asm volatile(
        "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(c[0]), "+d"(c[1]), "+d"(d[0]), "+d"(d[1])
        : "d"(of_c), "d"(of_d), "d"(b));
#else
    multiply_blocks(c, of_c, b);
    multiply_blocks(d, of_d, b);
#endif
}

} // namespace
