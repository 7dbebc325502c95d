// What differs between nvcc, NVRTC and a host compiler. Nothing in this folder is part of the interface: it
// holds the algorithms that the library's small kernels share with <batchlas/device.cuh>.
#pragma once

#ifdef __CUDACC__
#define BATCHLAS_DEVICE_FUNCTION __device__ __forceinline__
#define BATCHLAS_ANYWHERE __host__ __device__ __forceinline__
#else
#define BATCHLAS_DEVICE_FUNCTION inline
#define BATCHLAS_ANYWHERE inline
#endif

#ifndef __CUDACC_RTC__
#include <math.h>
#include <stdint.h>
#include <string.h>
#endif

namespace batchlas::detail {

#ifdef __CUDACC_RTC__ // NVRTC has no standard headers
using int64_t = long long;
using uint64_t = unsigned long long;
using size_t = decltype(sizeof 0);
#endif

constexpr int largest_int = 0x7fffffff;

// These are CUDA's __float_as_int, __double2hiint and their inverses: the sign, the exponent, and the start of
// the fraction.
BATCHLAS_ANYWHERE int leading_bits(float x) {
#ifdef __CUDA_ARCH__
    return __float_as_int(x);
#else
    int bits;
    memcpy(&bits, &x, sizeof x);
    return bits;
#endif
}

BATCHLAS_ANYWHERE int leading_bits(double x) {
#ifdef __CUDA_ARCH__
    return __double2hiint(x);
#else
    int64_t bits;
    memcpy(&bits, &x, sizeof x);
    return int(bits >> 32);
#endif
}

template <class R> BATCHLAS_ANYWHERE R with_leading_bits(int bits) {
#ifdef __CUDA_ARCH__
    return sizeof(R) == sizeof(float) ? R(__int_as_float(bits)) : R(__hiloint2double(bits, 0));
#else
    const uint64_t wide = uint64_t(bits) << 32;
    R x;
    memcpy(&x, sizeof x == sizeof bits ? static_cast<const void *>(&bits) : &wide, sizeof x);
    return x;
#endif
}

BATCHLAS_ANYWHERE int leading_zeros(int bits) {
#ifdef __CUDA_ARCH__
    return __clz(bits);
#else
    return bits ? __builtin_clz(unsigned(bits)) : 32;
#endif
}

template <class R> BATCHLAS_ANYWHERE R infinity() { return R(with_leading_bits<float>(0x7f800000)); }
template <class R> BATCHLAS_ANYWHERE R quiet_nan() { return R(with_leading_bits<float>(0x7fc00000)); }

} // namespace batchlas::detail
