// Eigenvalues, singular values and functions of a matrix in one thread's registers. Errors are small relative
// to the matrix's norm. A positive info says that an iteration did not converge. After any failure the results
// are NaN.
#pragma once

#include <batchlas/detail/svd_rotations.cuh>
#include <batchlas/detail/syev_jacobi.cuh>
#include <batchlas/detail/taylor.cuh>
#include <batchlas/device/matrix.cuh>

namespace batchlas::detail {

template <bool Vectors, class T, int N>
BATCHLAS_ANYWHERE int find_eigenpairs(device::Matrix<T, N, N> &a, device::Vector<Real<T>, N> &w) {
    require_small<N, N>();
    Jacobi<T, N, Vectors> jacobi;
    const auto scaling = jacobi.scale(jacobi.fetch(
        [&](int i, int j) { return i == j ? number<T>(real_part(a(i, i))) : conjugate(a(j, i)); }));
    const int info = scaling.finite ? jacobi.diagonalise() : +device::not_finite;
    w = {};
    unrolled<N>([&](int j) {
        const int rank = jacobi.rank_of(j, N);
        unrolled<N>([&](int place) {
            w[place] = choose(rank == place, scaling.unscale * jacobi.d[j], w[place]);
            if constexpr (Vectors)
                unrolled<N>([&](int i) { a(i, place) = choose(rank == place, jacobi.v[i][j], a(i, place)); });
        });
    });
    return fill_nan_if(fill_nan_if(info, a), w);
}

// Returns the info. Without `rotation`, the singular values are made positive.
template <class T, int M, int N, class Entry>
BATCHLAS_ANYWHERE int find_svd(RotationSvd<T, M, N> &svd, Entry entry, bool rotation) {
    require_small<M, N>();
    static_assert(
        M >= N,
        "the SVD and the polar decomposition take square or tall matrices: pass the adjoint of a wide one");
    const int unconverged = svd.decompose(entry);
    if (!rotation)
        svd.make_values_positive();
    return svd.scaling.finite ? unconverged : +device::not_finite;
}

template <class T, int M, int N, class Entry>
BATCHLAS_ANYWHERE int find_polar_factors(Entry entry, bool rotation, device::Matrix<T, M, N> &u,
                                         device::Matrix<T, N, N> &p, bool with_p) {
    RotationSvd<T, M, N> svd;
    const int info = find_svd(svd, entry, rotation);
    u = device::make_matrix<M, N>([&](int i, int j) { return svd.unitary_factor(i, j); });
    if (!with_p)
        return fill_nan_if(info, u);
    p = device::make_matrix<N, N>([&](int i, int j) { return svd.hermitian_factor(i, j); });
    return checked(fill_nan_if(info, u), p);
}

template <class T, int M, int N>
BATCHLAS_ANYWHERE int find_singular_triplets(const device::Matrix<T, M, N> &a, bool rotation,
                                             device::Vector<Real<T>, N> &s, device::Matrix<T, M, N> &u,
                                             device::Matrix<T, N, N> &vh) {
    RotationSvd<T, M, N> svd;
    const int info = find_svd(svd, a, rotation);
    s = device::make_matrix<N, 1>([&](int k, int) { return svd.value(k); });
    unrolled<N - 1>([&](int k) { // under fast math a root need not keep the order of the squares
        s[k + 1] = fabs(s[k + 1]) > s[k] ? Real<T>(copysign(s[k], s[k + 1])) : s[k + 1];
    });
    u = device::make_matrix<M, N>([&](int i, int j) { return svd.u[j][i]; });
    vh = device::make_matrix<N, N>([&](int i, int j) { return conjugate(svd.v[i][j]); });
    return fill_nan_if(fill_nan_if(fill_nan_if(info, vh), u), s);
}

} // namespace batchlas::detail

namespace batchlas::device {

// a = V diag(w) V^H, from the lower triangle. w ascends, and V overwrites a.
template <class T, int N> BATCHLAS_ANYWHERE int syev(Matrix<T, N, N> &a, Vector<Real<T>, N> &w) {
    return detail::find_eigenpairs<true>(a, w);
}

template <class T, int N> BATCHLAS_ANYWHERE int syev_values(Matrix<T, N, N> a, Vector<Real<T>, N> &w) {
    return detail::find_eigenpairs<false>(a, w);
}

// a = u diag(s) vh, for M >= N. s descends. The compiler drops the work for factors that are not used.
template <class T, int M, int N>
BATCHLAS_ANYWHERE int gesvd(const Matrix<T, M, N> &a, Vector<Real<T>, N> &s, Matrix<T, M, N> &u,
                            Matrix<T, N, N> &vh) {
    return detail::find_singular_triplets(a, false, s, u, vh);
}

// The same with det u = det vh = 1, so that the last value has the sign of det a.
template <class T, int N>
BATCHLAS_ANYWHERE int gesvd_rotations(const Matrix<T, N, N> &a, Vector<T, N> &s, Matrix<T, N, N> &u,
                                      Matrix<T, N, N> &vh) {
    static_assert(!detail::is_complex<T>, "rotations are real");
    return detail::find_singular_triplets(a, true, s, u, vh);
}

// a = u p, for M >= N, where u has orthonormal columns and p is Hermitian and positive semi-definite.
template <class T, int M, int N>
BATCHLAS_ANYWHERE int polar(const Matrix<T, M, N> &a, Matrix<T, M, N> &u, Matrix<T, N, N> &p) {
    return detail::find_polar_factors(a, false, u, p, true);
}

// The rotation that is nearest to a, even if a is a reflection or singular.
template <class T, int N>
BATCHLAS_ANYWHERE int nearest_rotation(const Matrix<T, N, N> &a, Matrix<T, N, N> &rotation) {
    static_assert(!detail::is_complex<T>, "rotations are real");
    return detail::find_polar_factors(a, true, rotation, rotation, false);
}

template <class T, int N> BATCHLAS_ANYWHERE int expm(const Matrix<T, N, N> &a, Matrix<T, N, N> &result) {
    using detail::largest_magnitude;
    detail::require_small<N, N>();
    if (!detail::all_finite(a))
        return detail::fill_nan_if(not_finite, result);
    const detail::TaylorScaling<T> scaling = {N};
    const int first = scaling.first_halvings(largest_magnitude(a));
    const Matrix<T, N, N> x = scaling.factor(first) * a, square = x * x, cube = square * x, sixth = cube * cube;
    const int more = scaling.halvings(largest_magnitude(x), largest_magnitude(square), largest_magnitude(cube),
                                      largest_magnitude(sixth));
    Matrix<T, N, N> b1, b2, b3, b4, b5;
    detail::unrolled<N * N>([&](int at) {
        const auto terms = detail::TaylorTerms<T>::of(x[at], square[at], cube[at], sixth[at],
                                                      scaling.factor(more), at % N == at / N);
        b1[at] = terms.b1, b2[at] = terms.b2, b3[at] = terms.b3, b4[at] = terms.b4, b5[at] = terms.b5;
    });
    const Matrix<T, N, N> y = b1 * b5 + b4;
    result = (y + b3) * y + b2 + identity<T, N>();
#pragma unroll 1
    for (int round = 0; round < first + more; round++)
        result = result * result;
    return detail::checked(0, result);
}

} // namespace batchlas::device
