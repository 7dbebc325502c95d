// Constants of the two precisions, and fast reciprocals.
#pragma once

#include <batchlas/detail/approximate.cuh>
#include <batchlas/detail/number.cuh>

namespace batchlas::detail {

template <class R> constexpr bool is_single = sizeof(R) == sizeof(float);

// The unit roundoff.
template <class R> constexpr R epsilon = is_single<R> ? R(0x1p-24) : R(0x1p-53);

// Far below epsilon^2, but with a square that is still a normal number.
template <class R> constexpr R tiny = R(is_single<R> ? 0x1p-60 : 0x1p-500);

// 1 / sqrt(x) and 1 / x for a normal x, to about one unit in the last place. They skip the branches for special
// values that make the standard ones several times slower.
template <class R> BATCHLAS_ANYWHERE R inverse_root(R x) {
    const R y = rough_rsqrt(x), error = multiply_add(-(x * y), y, R(1));
    if constexpr (is_single<R>)
        return multiply_add(R(0.5) * y, error, y);
    else
        return multiply_add(y * error, multiply_add(error, R(0.375), R(0.5)), y);
}

// The same for a Cholesky pivot, which may be subnormal. It is NaN unless that is positive.
template <class R> BATCHLAS_ANYWHERE R inverse_root_of_pivot(R pivot) {
    const R lift = pivot < tiny<R> ? R(0x1p40) : R(1);
    return lift * inverse_root(pivot * (lift * lift));
}

template <class R> BATCHLAS_ANYWHERE R reciprocal(R x) {
    const R y = rough_reciprocal(x), error = multiply_add(-x, y, R(1));
    return multiply_add(y, is_single<R> ? error : multiply_add(error, error, error), y);
}

template <class R> BATCHLAS_ANYWHERE Complex<R> reciprocal(Complex<R> x) {
    return reciprocal(squared_modulus(x)) * conjugate(x);
}

} // namespace batchlas::detail
