// 1 / sqrt(x) and 1 / x for a normal x, to 22 bits in float and 20 in double, in one instruction. The tests'
// stand-in has a twin of this header.
#pragma once

#include <batchlas/detail/platform.cuh>

namespace batchlas::detail {

BATCHLAS_ANYWHERE float rough_rsqrt(float x) {
#ifdef __CUDA_ARCH__
    float y;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
    return y;
#else
    return 1 / sqrt(x);
#endif
}

BATCHLAS_ANYWHERE double rough_rsqrt(double x) {
#ifdef __CUDA_ARCH__
    double y;
    asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
    return y;
#else
    return 1 / sqrt(x);
#endif
}

BATCHLAS_ANYWHERE float rough_reciprocal(float x) {
#ifdef __CUDA_ARCH__
    float y;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
    return y;
#else
    return 1 / x;
#endif
}

BATCHLAS_ANYWHERE double rough_reciprocal(double x) {
#ifdef __CUDA_ARCH__
    double y;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(y) : "d"(x));
    return y;
#else
    return 1 / x;
#endif
}

} // namespace batchlas::detail
