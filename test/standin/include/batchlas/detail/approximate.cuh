// The twin of include/batchlas/detail/approximate.cuh. It gives no more than that header promises.
#pragma once

#include <cuda_runtime.h>

namespace batchlas::detail {

template <class R> R flushed(R x) { return fpclassify(x) == FP_SUBNORMAL ? copysign(R(0), x) : x; }

// Keeps 22 bits of a float's fraction, and 20 of a double's.
inline float roughened(float x) { return __uint_as_float(__float_as_uint(flushed(x)) & ~1U); }
inline double roughened(double x) { return __hiloint2double(__double2hiint(flushed(x)), 0); }

inline float rough_rsqrt(float x) { return roughened(rsqrt(flushed(x))); }
inline double rough_rsqrt(double x) { return roughened(rsqrt(flushed(x))); }
inline float rough_reciprocal(float x) { return roughened(1 / flushed(x)); }
inline double rough_reciprocal(double x) { return roughened(1 / flushed(x)); }

} // namespace batchlas::detail
