// Plane rotations, for Jacobi's methods and QL.
#pragma once

#include <batchlas/detail/precision.cuh>

namespace batchlas::detail {

template <class T> struct Rotation {
    Real<T> c;
    T to_x, to_y;

    // The unitary one with the cosine c and the sine s.
    BATCHLAS_ANYWHERE static Rotation of(Real<T> c, T s) { return {c, -conjugate(s), s}; }

    // x, y = c x + to_x y, c y + to_y x
    BATCHLAS_ANYWHERE void apply(T &x, T &y) const {
        const T old_x = x;
        x = multiply_add(to_x, y, c * old_x);
        y = multiply_add(to_y, old_x, c * y);
    }
};

// For the Hermitian [p b; conj(b) q], given (q - p) / 2 and |b|^2. With this d, which has no cancellation,
// Jacobi's rotation has the tangent b / d, and the eigenvalues are p - |b|^2 / d and q + |b|^2 / d.
template <class R> BATCHLAS_ANYWHERE R jacobi_denominator(R half_gap, R squared) {
    const R radicand = multiply_add(half_gap, half_gap, squared);
    return multiply_add(radicand, R(copysign(inverse_root(radicand), half_gap)), half_gap);
}

} // namespace batchlas::detail
