// A matrix in one thread's registers, with its arithmetic and its norms.
#pragma once

#include <batchlas/detail/division.cuh>

namespace batchlas::device {

// The scalar types are float, double, Complex<float> and Complex<double>. A Complex has the fields re and im,
// and the operators +, -, * and /.
template <class R> using Complex = detail::Complex<R>;
template <class T> using Real = detail::Real<T>;

// The infos BATCHLAS_INFO_NOT_FINITE and BATCHLAS_INFO_SHAPES_DISAGREE.
constexpr int not_finite = -2001, shapes_disagree = -2002;

// Indices must be known at compile time, as in unrolled loops, or the entries leave the registers.
template <class T, int M, int N> struct Matrix {
    static_assert(M > 0 && N > 0, "a Matrix has at least one row and one column");

    T columns[N][M];

    BATCHLAS_ANYWHERE T &operator()(int i, int j) { return columns[j][i]; }
    BATCHLAS_ANYWHERE const T &operator()(int i, int j) const { return columns[j][i]; }

    // Entry i in column-major order, which is mainly for vectors.
    BATCHLAS_ANYWHERE T &operator[](int i) { return columns[i / M][i % M]; }
    BATCHLAS_ANYWHERE const T &operator[](int i) const { return columns[i / M][i % M]; }
};

template <class T, int N> using Vector = Matrix<T, N, 1>;

// The matrix of entry(i, j).
template <int M, int N, class Entry> BATCHLAS_ANYWHERE auto make_matrix(Entry entry) {
    Matrix<decltype(detail::by_value(entry(0, 0))), M, N> a;
    detail::unrolled<M * N>([&](int at) { a[at] = entry(at % M, at / M); });
    return a;
}

template <class T, int N> BATCHLAS_ANYWHERE Matrix<T, N, N> identity() {
    return make_matrix<N, N>([](int i, int j) { return detail::number<T>(Real<T>(i == j)); });
}

template <class T, int M, int N> BATCHLAS_ANYWHERE Matrix<T, N, M> transpose(const Matrix<T, M, N> &a) {
    return make_matrix<N, M>([&](int i, int j) { return a(j, i); });
}

template <class T, int M, int N> BATCHLAS_ANYWHERE Matrix<T, N, M> adjoint(const Matrix<T, M, N> &a) {
    return make_matrix<N, M>([&](int i, int j) { return detail::conjugate(a(j, i)); });
}

// The Rows x Cols block whose corner is (row, col).
template <int Rows, int Cols, class T, int M, int N>
BATCHLAS_ANYWHERE Matrix<T, Rows, Cols> block(const Matrix<T, M, N> &a, int row = 0, int col = 0) {
    static_assert(Rows <= M && Cols <= N, "the block is larger than the matrix");
    return make_matrix<Rows, Cols>([&](int i, int j) { return a(row + i, col + j); });
}

template <class T, int M, int N>
BATCHLAS_ANYWHERE Matrix<T, M, N> operator+(const Matrix<T, M, N> &a, const Matrix<T, M, N> &b) {
    return make_matrix<M, N>([&](int i, int j) { return a(i, j) + b(i, j); });
}

template <class T, int M, int N>
BATCHLAS_ANYWHERE Matrix<T, M, N> operator-(const Matrix<T, M, N> &a, const Matrix<T, M, N> &b) {
    return make_matrix<M, N>([&](int i, int j) { return a(i, j) - b(i, j); });
}

template <class T, int M, int N>
BATCHLAS_ANYWHERE Matrix<T, M, N> operator*(Real<T> factor, const Matrix<T, M, N> &a) {
    return make_matrix<M, N>([&](int i, int j) { return factor * a(i, j); });
}

template <class R, int M, int N>
BATCHLAS_ANYWHERE Matrix<Complex<R>, M, N> operator*(Complex<R> factor, const Matrix<Complex<R>, M, N> &a) {
    return make_matrix<M, N>([&](int i, int j) { return factor * a(i, j); });
}

template <class T, int M, int K, int N>
BATCHLAS_ANYWHERE Matrix<T, M, N> operator*(const Matrix<T, M, K> &a, const Matrix<T, K, N> &b) {
    return make_matrix<M, N>([&](int i, int j) {
        T sum = a(i, 0) * b(0, j);
        detail::unrolled<K - 1>([&](int k) { sum = detail::multiply_add(a(i, k + 1), b(k + 1, j), sum); });
        return sum;
    });
}

template <class T, int N> BATCHLAS_ANYWHERE T trace(const Matrix<T, N, N> &a) {
    T sum = {};
    detail::unrolled<N>([&](int i) { sum = sum + a(i, i); });
    return sum;
}

} // namespace batchlas::device

namespace batchlas::detail {

template <int M, int N> BATCHLAS_ANYWHERE void require_small() {
    static_assert(M <= 8 && N <= 8, "one thread serves matrices of up to 8 x 8; a Group serves up to 32 x 32");
}

template <class T, int M, int N> BATCHLAS_ANYWHERE int largest_magnitude(const device::Matrix<T, M, N> &a) {
    int magnitude = 0;
    unrolled<M * N>([&](int at) { magnitude = max_of(magnitude, magnitude_of(a[at])); });
    return magnitude;
}

template <class T, int M, int N> BATCHLAS_ANYWHERE bool all_finite(const device::Matrix<T, M, N> &a) {
    return Scaling<Real<T>>::of(largest_magnitude(a)).finite;
}

// Returns the info, and fills the result with NaN if it is not 0.
template <class T, int M, int N> BATCHLAS_ANYWHERE int fill_nan_if(int info, device::Matrix<T, M, N> &result) {
    if (info)
        unrolled<M * N>([&](int at) { result[at] = not_a_number<T>(); });
    return info;
}

// The same where a result that is not finite is a failure too.
template <class T, int M, int N> BATCHLAS_ANYWHERE int checked(int info, device::Matrix<T, M, N> &result) {
    return fill_nan_if(info ? info : all_finite(result) ? 0 : +device::not_finite, result);
}

} // namespace batchlas::detail

namespace batchlas::device {

// Frobenius's norm, which neither overflows nor underflows unless the result does. Each norm of a matrix that
// holds a NaN is NaN.
template <class T, int M, int N> BATCHLAS_ANYWHERE Real<T> norm(const Matrix<T, M, N> &a) {
    const auto scaling = detail::Scaling<Real<T>>::of(detail::largest_magnitude(a));
    Real<T> squares = 0;
    detail::unrolled<M * N>([&](int at) { squares = detail::add_square(scaling.scale * a[at], squares); });
    return scaling.unscale * sqrt(squares);
}

// The largest column sum, the largest row sum, and the largest modulus.
template <class T, int M, int N> BATCHLAS_ANYWHERE Real<T> norm_one(const Matrix<T, M, N> &a) {
    Real<T> largest = 0;
    detail::unrolled<N>([&](int j) {
        Real<T> sum = 0;
        detail::unrolled<M>([&](int i) { sum += detail::modulus_of(a(i, j)); });
        largest = sum > largest || !(sum >= 0) ? sum : largest; // a NaN stays
    });
    return largest;
}

template <class T, int M, int N> BATCHLAS_ANYWHERE Real<T> norm_infinity(const Matrix<T, M, N> &a) {
    return norm_one(transpose(a));
}

template <class T, int M, int N> BATCHLAS_ANYWHERE Real<T> norm_max(const Matrix<T, M, N> &a) {
    return norm_one(make_matrix<1, M * N>([&](int, int at) { return a[at]; }));
}

} // namespace batchlas::device
