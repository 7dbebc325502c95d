// Division by a number anywhere in the range.
#pragma once

#include <batchlas/detail/scaling.cuh>

namespace batchlas::detail {

// 1 / d in two factors, since it may lie outside the range where x / d does not.
template <class T> struct Inverse {
    T fraction;
    Real<T> scale;

    BATCHLAS_ANYWHERE static Inverse of(T d) {
        const Real<T> scale = Scaling<Real<T>>::of(magnitude_of(d)).scale;
        return {reciprocal(scale * d), scale};
    }

    BATCHLAS_ANYWHERE T operator()(T x) const { return scale * (fraction * x); }
};

// Division by a pivot anywhere in the range. Unlike Inverse it scales x first, which keeps a subnormal
// column's digits. A zero pivot gives 0, so that a singular item stays finite, and an infinite one gives NaN.
template <class T> struct PivotDivider {
    Real<T> scale;
    T inverse;

    BATCHLAS_ANYWHERE static PivotDivider of(T pivot) {
        const Real<T> scale = Scaling<Real<T>>::of(magnitude_of(pivot)).scale;
        return {is_zero(pivot) ? 0 : scale, reciprocal(choose(is_zero(pivot), number<T>(1), scale * pivot))};
    }
    BATCHLAS_ANYWHERE T operator()(T x) const { return (scale * x) * inverse; }
};

template <class R> BATCHLAS_ANYWHERE Complex<R> operator/(Complex<R> x, R y) { return {x.re / y, x.im / y}; }

template <class R> BATCHLAS_ANYWHERE Complex<R> operator/(Complex<R> x, Complex<R> y) {
    return Inverse<Complex<R>>::of(y)(x);
}

} // namespace batchlas::detail
