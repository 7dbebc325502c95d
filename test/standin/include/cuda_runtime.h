// CUDA's keywords and built-in device functions, for a host compiler.
#pragma once

#include <cuda_runtime_api.h>

#ifdef __cplusplus
#include <standin_block.h>

#include <limits.h>
#include <math.h>
#include <string.h>
#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's
#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __noinline__ // empty, since libstdc++ writes __attribute__((__noinline__))
#define __align__(bytes) alignas(bytes)

constexpr int warpSize = 32;

namespace standin {

template <class To, class From> To bit_cast(From from) { return __builtin_bit_cast(To, from); }

template <class T> using Bits = std::conditional_t<sizeof(T) == 8, int64_t, int32_t>;
template <class T> using Same = std::common_type_t<T>; // keeps an argument out of deduction

inline int lane() { return int(threadIdx.x % warpSize); }

// Reads the lane at `place` in this lane's group of `width`, or this lane itself if there is no such place.
template <class T> T shuffle(unsigned mask, T value, int place, int width) {
    static_assert(std::is_arithmetic_v<T>);
    if (width < 1 || width > warpSize || (width & (width - 1)))
        fault("a shuffle has the width %d", width);
    using Wide = decltype(+value);
    const int source = place >= 0 && place < width ? (lane() & -width) + place : lane();
    const int64_t bits = warp_collective(Collective::shuffle, mask, bit_cast<Bits<Wide>>(+value), source);
    return T(bit_cast<Wide>(Bits<Wide>(bits)));
}

template <class T> T reduce(Collective kind, unsigned mask, T value) {
    static_assert(std::is_same_v<T, int> || std::is_same_v<T, unsigned>);
    return T(warp_collective(kind, mask, value));
}

// A fibre runs until it waits, so every update is atomic.
template <class T> T exchange(T *address, Same<T> value) {
    const T old = *address;
    *address = value;
    return old;
}

template <class T> T wrapping_sum(T x, T y) {
    if constexpr (std::is_integral_v<T>)
        return T(std::make_unsigned_t<T>(x) + std::make_unsigned_t<T>(y));
    else
        return x + y;
}

} // namespace standin

inline void __syncthreads(int line = __builtin_LINE()) { standin::block_barrier(false, line); }
inline int __syncthreads_count(int vote, int line = __builtin_LINE()) {
    return standin::block_barrier(vote, line).yes;
}
inline int __syncthreads_or(int vote, int line = __builtin_LINE()) {
    return __syncthreads_count(vote, line) > 0;
}
inline int __syncthreads_and(int vote, int line = __builtin_LINE()) { return !__syncthreads_or(!vote, line); }
inline void __syncwarp(unsigned mask = ~0U) { standin::warp_collective(standin::Collective::sync, mask, 0); }
inline void __threadfence() {}
inline void __threadfence_block() {}
inline void __threadfence_system() {}
[[noreturn]] inline void __trap() { standin::fault("the kernel trapped"); }

template <class T> T __shfl_sync(unsigned mask, T value, int lane, int width = warpSize) {
    return standin::shuffle(mask, value, lane & (width - 1), width);
}
template <class T> T __shfl_xor_sync(unsigned mask, T value, int bits, int width = warpSize) {
    const int source = standin::lane() ^ (bits & (warpSize - 1)); // earlier groups can be read, later ones not
    return standin::shuffle(mask, value, source < (standin::lane() & -width) + width ? source : -1, warpSize);
}
template <class T> T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
    return standin::shuffle(mask, value, (standin::lane() & (width - 1)) - int(delta % warpSize), width);
}
template <class T> T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = warpSize) {
    return standin::shuffle(mask, value, (standin::lane() & (width - 1)) + int(delta % warpSize), width);
}

inline unsigned __ballot_sync(unsigned mask, int vote) {
    return unsigned(standin::warp_collective(standin::Collective::ballot, mask, vote));
}
inline unsigned __activemask() { return 1U << threadIdx.x % 32; } // fibres never run together
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
template <class T> unsigned __match_any_sync(unsigned mask, T value) {
    return unsigned(
        standin::warp_collective(standin::Collective::match, mask, standin::bit_cast<standin::Bits<T>>(value)));
}

template <class T> T __reduce_add_sync(unsigned mask, T x) { return reduce(standin::Collective::add, mask, x); }
template <class T> T __reduce_min_sync(unsigned mask, T x) { return reduce(standin::Collective::min, mask, x); }
template <class T> T __reduce_max_sync(unsigned mask, T x) { return reduce(standin::Collective::max, mask, x); }
inline unsigned __reduce_or_sync(unsigned mask, unsigned x) {
    return reduce(standin::Collective::bit_or, mask, x);
}
inline unsigned __reduce_and_sync(unsigned mask, unsigned x) {
    return reduce(standin::Collective::bit_and, mask, x);
}
inline unsigned __reduce_xor_sync(unsigned mask, unsigned x) {
    return reduce(standin::Collective::bit_xor, mask, x);
}

template <class A, class B, class T = std::common_type_t<A, B>> T min(A x, B y) {
    if constexpr (std::is_floating_point_v<T>)
        return fmin(T(x), T(y));
    else
        return T(y) < T(x) ? T(y) : T(x);
}
template <class A, class B, class T = std::common_type_t<A, B>> T max(A x, B y) {
    if constexpr (std::is_floating_point_v<T>)
        return fmax(T(x), T(y));
    else
        return T(x) < T(y) ? T(y) : T(x);
}

template <class T> T atomicExch(T *p, standin::Same<T> x) { return standin::exchange(p, x); }
template <class T> T atomicAdd(T *p, standin::Same<T> x) { return atomicExch(p, standin::wrapping_sum(*p, x)); }
template <class T> T atomicSub(T *p, standin::Same<T> x) { return atomicAdd(p, -x); }
template <class T> T atomicMin(T *p, standin::Same<T> x) { return atomicExch(p, min(*p, x)); }
template <class T> T atomicMax(T *p, standin::Same<T> x) { return atomicExch(p, max(*p, x)); }
template <class T> T atomicAnd(T *p, standin::Same<T> x) { return atomicExch(p, *p & x); }
template <class T> T atomicOr(T *p, standin::Same<T> x) { return atomicExch(p, *p | x); }
template <class T> T atomicXor(T *p, standin::Same<T> x) { return atomicExch(p, *p ^ x); }
template <class T> T atomicCAS(T *p, standin::Same<T> expected, standin::Same<T> x) {
    return atomicExch(p, *p == expected ? x : *p);
}

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(unsigned(x)) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(uint64_t(x)) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned __brev(unsigned x) {
    unsigned reversed = 0;
    for (int bit = 0; bit < 32; bit++)
        reversed |= (x >> bit & 1) << (31 - bit);
    return reversed;
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return unsigned((uint64_t(high) << 32 | low) << shift % 32 >> 32);
}
inline unsigned __umulhi(unsigned x, unsigned y) { return unsigned(uint64_t(x) * y >> 32); }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
    return uint64_t(__uint128_t(x) * y >> 64);
}

template <class T> T __ldg(const T *p) { return *p; }
template <class T> T __ldcs(const T *p) { return *p; }
template <class T> T __ldcg(const T *p) { return *p; }
template <class T> void __stcs(T *p, standin::Same<T> x) { *p = x; }
template <class T> void __stcg(T *p, standin::Same<T> x) { *p = x; }

inline int __float_as_int(float x) { return standin::bit_cast<int>(x); }
inline unsigned __float_as_uint(float x) { return standin::bit_cast<unsigned>(x); }
inline float __int_as_float(int x) { return standin::bit_cast<float>(x); }
inline float __uint_as_float(unsigned x) { return standin::bit_cast<float>(x); }
inline long long __double_as_longlong(double x) { return standin::bit_cast<long long>(x); }
inline double __longlong_as_double(long long x) { return standin::bit_cast<double>(x); }
inline int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return int(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) {
    return standin::bit_cast<double>(uint64_t(unsigned(high)) << 32 | unsigned(low));
}

inline float rsqrtf(float x) { return float(1 / sqrt(double(x))); }
inline float rsqrt(float x) { return rsqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }

// The stand-in is compiled without contraction, so each of these rounds once.
inline float __fadd_rn(float x, float y) { return x + y; }
inline float __fsub_rn(float x, float y) { return x - y; }
inline float __fmul_rn(float x, float y) { return x * y; }
inline float __fdiv_rn(float x, float y) { return x / y; }
inline float __fdividef(float x, float y) { return x / y; }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline double __dadd_rn(double x, double y) { return x + y; }
inline double __dsub_rn(double x, double y) { return x - y; }
inline double __dmul_rn(double x, double y) { return x * y; }
inline double __ddiv_rn(double x, double y) { return x / y; }
inline double __drcp_rn(double x) { return 1 / x; }
inline double __dsqrt_rn(double x) { return sqrt(x); }
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }
// NOLINTEND(bugprone-reserved-identifier)
#endif
