// QR and least squares in one thread's registers, for M >= N, with LAPACK's reflectors and tau.
#pragma once

#include <batchlas/detail/reflector.cuh>
#include <batchlas/device/linear.cuh>

namespace batchlas::detail {

// A group that has nothing to reduce.
struct OneThread {
    template <class U> BATCHLAS_ANYWHERE void sum(U &) const {}
    BATCHLAS_ANYWHERE bool any(bool vote) const { return vote; }
};

// x = (I - tau v v^H) x, where v has a 1 in row k, and below it the entries of `stored`.
template <class T, int M> BATCHLAS_ANYWHERE void reflect_column(const T (&stored)[M], int k, T tau, T (&x)[M]) {
    T sum = x[k];
    unrolled<M>([&](int i) { sum = i > k ? multiply_add(conjugate(stored[i]), x[i], sum) : sum; });
    sum = -tau * sum;
    unrolled<M>([&](int i) { x[i] = i > k ? multiply_add(stored[i], sum, x[i]) : i == k ? x[i] + sum : x[i]; });
}

} // namespace batchlas::detail

namespace batchlas::device {

// a = Q R. R overwrites the upper triangle, and Q's reflectors the rest.
template <class T, int M, int N> BATCHLAS_ANYWHERE int geqrf(Matrix<T, M, N> &a, Vector<T, N> &tau) {
    using namespace detail;
    using R = detail::Real<T>;
    require_small<M, N>();
    static_assert(M >= N, "QR takes square or tall matrices");
    bool finite = true;
    unrolled<N>([&](int k) {
        T(&x)[M] = a.columns[k];
        const auto scaling = Scaling<R>::of(largest_magnitude(block<M, 1>(a, 0, k)));
        finite &= scaling.finite;
        unrolled<M>([&](int i) { x[i] = scaling.scale * x[i]; });
        unrolled<N>([&](int j) {
            if (j < k)
                reflect_column(a.columns[j], j, conjugate(tau[j]), x);
        });
        OneThread alone;
        const auto h = ColumnReflector<T>::find(
            alone, true,
            [&] {
                R tail = 0;
                unrolled<M>([&](int i) { tail = i > k ? add_square(x[i], tail) : tail; });
                return typename ColumnReflector<T>::Share{x[k], tail};
            },
            [&](R gain) { unrolled<M>([&](int i) { x[i] = i >= k ? gain * x[i] : x[i]; }); });
        tau[k] = h.tau;
        unrolled<M>([&](int i) {
            x[i] = i > k ? h.factor * x[i] : scaling.unscale * (i < k ? x[i] : number<T>(h.beta));
        });
    });
    return fill_nan_if(finite ? 0 : +not_finite, tau);
}

// c = Q c, or Q^H c, from geqrf's results.
template <class T, int M, int N, int K>
BATCHLAS_ANYWHERE int ormqr(const Matrix<T, M, N> &a, const Vector<T, N> &tau, Matrix<T, M, K> &c,
                            bool by_adjoint = false) {
    using namespace detail;
    require_small<M, N>();
    unrolled<K>([&](int j) {
        T(&x)[M] = c.columns[j];
        const auto scaling = Scaling<detail::Real<T>>::of(largest_magnitude(block<M, 1>(c, 0, j)));
        unrolled<M>([&](int i) { x[i] = scaling.scale * x[i]; });
        if (by_adjoint)
            unrolled<N>([&](int k) { reflect_column(a.columns[k], k, conjugate(tau[k]), x); });
        else
            unrolled<N>([&](int k) { reflect_column(a.columns[N - 1 - k], N - 1 - k, tau[N - 1 - k], x); });
        unrolled<M>([&](int i) { x[i] = scaling.unscale * x[i]; });
    });
    return checked(0, c);
}

// Overwrites geqrf's a with the first N columns of Q.
template <class T, int M, int N> BATCHLAS_ANYWHERE int orgqr(Matrix<T, M, N> &a, const Vector<T, N> &tau) {
    const Matrix<T, M, N> reflectors = a;
    a = block<M, N>(identity<T, M>());
    return ormqr(reflectors, tau, a);
}

// The x that minimises |a x - b|. The info is the first zero on R's diagonal, and x is then NaN.
template <class T, int M, int N, int K>
BATCHLAS_ANYWHERE int gels(Matrix<T, M, N> a, Matrix<T, M, K> b, Matrix<T, N, K> &x) {
    Vector<T, N> tau;
    geqrf(a, tau);
    const int info = ormqr(a, tau, b, true);
    x = block<N, K>(b);
    return info ? info : trsm(Triangle::upper, block<N, N>(a), x);
}

} // namespace batchlas::device
