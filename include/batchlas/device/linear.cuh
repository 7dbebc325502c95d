// Linear systems in one thread's registers. A solve that fails fills its result with NaN.
#pragma once

#include <batchlas/device/matrix.cuh>

namespace batchlas::device {

enum class Triangle { lower, upper, unit_lower, unit_upper };

} // namespace batchlas::device

namespace batchlas::detail {

BATCHLAS_ANYWHERE bool is_upper(device::Triangle t) {
    return t == device::Triangle::upper || t == device::Triangle::unit_upper;
}
BATCHLAS_ANYWHERE bool is_unit(device::Triangle t) {
    return t == device::Triangle::unit_lower || t == device::Triangle::unit_upper;
}

// Returns the first row, from 1, whose diagonal entry is zero. A triangle that is not finite shows in b.
template <class T, int N, int K, class Entry>
BATCHLAS_ANYWHERE int substitute_columns(device::Triangle triangle, Entry entry, device::Matrix<T, N, K> &b) {
    int info = 0;
    unrolled<N>([&](int step) {
        const int j = is_upper(triangle) ? N - 1 - step : step;
        if (!is_unit(triangle)) {
            const auto divide = PivotDivider<T>::of(entry(j, j));
            info = is_zero(entry(j, j)) && (!info || j < info) ? j + 1 : info;
            unrolled<K>([&](int c) { b(j, c) = divide(b(j, c)); });
        }
        unrolled<N * K>([&](int at) {
            if (is_upper(triangle) ? at % N < j : at % N > j)
                b[at] = multiply_add(-entry(at % N, j), b(j, at / N), b[at]);
        });
    });
    return info;
}

// Registers cannot be indexed, so every later row is offered the exchange.
template <class T, int M, int N>
BATCHLAS_ANYWHERE void exchange_rows(device::Matrix<T, M, N> &a, int k, int other) {
    unrolled<M * N>([&](int at) {
        if (at % M <= k)
            return;
        const T top = a(k, at / M);
        a(k, at / M) = choose(at % M == other, a[at], top);
        a[at] = choose(at % M == other, top, a[at]);
    });
}

} // namespace batchlas::detail

namespace batchlas::device {

// b = a^-1 b, for one triangle of a. The info is the first zero on its diagonal.
template <class T, int N, int K>
BATCHLAS_ANYWHERE int trsm(Triangle triangle, const Matrix<T, N, N> &a, Matrix<T, N, K> &b) {
    detail::require_small<N, N>();
    return detail::checked(detail::substitute_columns(
                               triangle, [&](int i, int j) { return a(i, j); }, b),
                           b);
}

// a = L L^H. Only the lower triangle is read, and L overwrites it. The info is the order of the first leading
// minor that is not positive definite.
template <class T, int N> BATCHLAS_ANYWHERE int potrf(Matrix<T, N, N> &a) {
    using namespace detail;
    require_small<N, N>();
    const bool finite = all_finite(make_matrix<N, N>(
        [&](int i, int j) { return i > j ? a(i, j) : number<T>(i == j ? real_part(a(i, j)) : 0); }));
    int info = 0;
    unrolled<N>([&](int j) {
        const auto pivot = real_part(a(j, j)), inverse = inverse_root_of_pivot(pivot);
        info = info || pivot > 0 ? info : j + 1;
        unrolled<N>([&](int i) {
            a(i, j) = i < j ? a(i, j) : i > j ? inverse * a(i, j) : number<T>(inverse * pivot);
        });
        unrolled<N * N>([&](int at) {
            if (at / N > j && at % N >= at / N)
                a[at] = multiply_add(-a(at % N, j), conjugate(a(at / N, j)), a[at]);
        });
    });
    return finite ? info : +not_finite;
}

// b = (L L^H)^-1 b, from potrf's factor.
template <class T, int N, int K> BATCHLAS_ANYWHERE int potrs(const Matrix<T, N, N> &l, Matrix<T, N, K> &b) {
    detail::require_small<N, N>();
    detail::substitute_columns(
        Triangle::lower, [&](int i, int j) { return l(i, j); }, b);
    return trsm(Triangle::upper, adjoint(l), b);
}

// Both in turn.
template <class T, int N, int K> BATCHLAS_ANYWHERE int posv(Matrix<T, N, N> &a, Matrix<T, N, K> &b) {
    const int info = potrf(a);
    return info ? detail::fill_nan_if(info, b) : potrs(a, b);
}

// a = P L U, with LAPACK's factors and pivots, which count from 1. The info is the first pivot that is zero.
template <class T, int N> BATCHLAS_ANYWHERE int getrf(Matrix<T, N, N> &a, Vector<int, N> &pivots) {
    using namespace detail;
    require_small<N, N>();
    int info = 0;
    unrolled<N>([&](int k) {
        int best = k;
        auto weight = weight_of(a(k, k));
        unrolled<N>([&](int i) {
            if (i > k && weight_of(a(i, k)) > weight)
                best = i, weight = weight_of(a(i, k));
        });
        pivots[k] = best + 1;
        exchange_rows(a, k, best);
        info = !info && weight == 0 ? k + 1 : info;
        const auto divide = PivotDivider<T>::of(a(k, k));
        unrolled<N * N>([&](int at) {
            if (at % N > k && at / N >= k)
                a[at] = at / N == k ? divide(a[at]) : multiply_add(-a(at % N, k), a(k, at / N), a[at]);
        });
    });
    return all_finite(a) ? info : +not_finite;
}

// b = A^-1 b, from getrf's factors of A. The info is shapes_disagree for pivots that getrf cannot have given.
template <class T, int N, int K>
BATCHLAS_ANYWHERE int getrs(const Matrix<T, N, N> &a, const Vector<int, N> &pivots, Matrix<T, N, K> &b) {
    bool valid = true;
    detail::unrolled<N>([&](int k) {
        valid &= pivots[k] > k && pivots[k] <= N;
        detail::exchange_rows(b, k, valid ? pivots[k] - 1 : k);
    });
    detail::substitute_columns(
        Triangle::unit_lower, [&](int i, int j) { return a(i, j); }, b);
    return valid ? trsm(Triangle::upper, a, b) : detail::fill_nan_if(shapes_disagree, b);
}

// Both in turn.
template <class T, int N, int K>
BATCHLAS_ANYWHERE int gesv(Matrix<T, N, N> &a, Vector<int, N> &pivots, Matrix<T, N, K> &b) {
    const int info = getrf(a, pivots);
    return info ? detail::fill_nan_if(info, b) : getrs(a, pivots, b);
}

template <class T, int N> BATCHLAS_ANYWHERE int inverse(Matrix<T, N, N> a, Matrix<T, N, N> &result) {
    Vector<int, N> pivots;
    result = identity<T, N>();
    return gesv(a, pivots, result);
}

// By LU. No partial product overflows or underflows. It is NaN if a is not finite.
template <class T, int N> BATCHLAS_ANYWHERE T determinant(Matrix<T, N, N> a) {
    using namespace detail;
    Vector<int, N> pivots;
    T product = getrf(a, pivots) < 0 ? not_a_number<T>() : number<T>(1);
    int exponent = 0;
    unrolled<N>([&](int k) {
        const auto scaling = Scaling<detail::Real<T>>::of(magnitude_of(a(k, k)));
        product = product * ((pivots[k] == k + 1 ? scaling.scale : -scaling.scale) * a(k, k));
        exponent += exponent_of<detail::Real<T>>(magnitude_of(scaling.unscale));
    });
    return times_power_of_two(product, exponent);
}

// b = A^-1 b, for the tridiagonal A with d on its diagonal, dl below and du above, with partial pivoting. The
// info is the first pivot that is zero.
template <class T, int N, int K>
BATCHLAS_ANYWHERE int gtsv(Vector<T, N - 1> dl, Vector<T, N> d, Vector<T, N - 1> du, Matrix<T, N, K> &b) {
    using namespace detail;
    static_assert(N <= 32, "one thread serves tridiagonal systems of up to 32 rows");
    // Afterwards dl holds U's second superdiagonal.
    unrolled<N - 1>([&](int k) {
        const bool swaps = weight_of(dl[k]) > weight_of(d[k]);
        const T further = k + 2 < N ? du[min_of(k + 1, N - 2)] : T{}, pivot = choose(swaps, dl[k], d[k]),
                factor = -PivotDivider<T>::of(pivot)(choose(swaps, d[k], dl[k]));
        const auto eliminate = [&](T &upper, T &lower) {
            const T kept = choose(swaps, lower, upper);
            lower = multiply_add(factor, kept, choose(swaps, upper, lower));
            upper = kept;
        };
        T below = further;
        d[k] = pivot, dl[k] = T{};
        eliminate(du[k], d[k + 1]);
        eliminate(dl[k], below);
        if (k + 2 < N)
            du[min_of(k + 1, N - 2)] = below;
        unrolled<K>([&](int c) { eliminate(b(k, c), b(k + 1, c)); });
    });
    int info = 0;
    unrolled<N>([&](int step) {
        const int k = N - 1 - step, above = min_of(k, N - 2);
        info = is_zero(d[k]) ? k + 1 : info;
        unrolled<K>([&](int c) {
            T x = step > 0 ? multiply_add(-du[above], b(above + 1, c), b(k, c)) : b(k, c);
            x = step > 1 ? multiply_add(-dl[above], b(min_of(k + 2, N - 1), c), x) : x;
            b(k, c) = PivotDivider<T>::of(d[k])(x);
        });
    });
    return checked(info, b);
}

} // namespace batchlas::device
