// The four scalar types. Complex products are written out, without C's checks for infinities.
#pragma once

#include <batchlas/detail/platform.cuh>

namespace batchlas::detail {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffffU;

template <class R> struct alignas(2 * sizeof(R)) Complex { R re, im; };

template <class T> struct RealOf { using type = T; };
template <class R> struct RealOf<Complex<R>> { using type = R; };
template <class T> using Real = typename RealOf<T>::type;
template <class T> constexpr bool is_complex = sizeof(T) != sizeof(Real<T>);

// N entries that move in one instruction.
template <class T, int N> struct alignas(N * sizeof(T)) Vec { T at[N]; };
template <class T> constexpr int per_16_bytes = 16 / sizeof(T);

template <class T> BATCHLAS_ANYWHERE T number(Real<T> re, [[maybe_unused]] Real<T> im = 0) {
    if constexpr (is_complex<T>)
        return {re, im};
    else
        return re;
}

template <class T> BATCHLAS_ANYWHERE Real<T> real_part(T x) {
    if constexpr (is_complex<T>)
        return x.re;
    else
        return x;
}

template <class T> BATCHLAS_ANYWHERE Real<T> imaginary_part([[maybe_unused]] T x) {
    if constexpr (is_complex<T>)
        return x.im;
    else
        return 0;
}

template <class T> BATCHLAS_ANYWHERE T conjugate(T x) { return number<T>(real_part(x), -imaginary_part(x)); }

template <class R> BATCHLAS_ANYWHERE Complex<R> operator-(Complex<R> x) { return {-x.re, -x.im}; }
template <class R> BATCHLAS_ANYWHERE Complex<R> operator+(Complex<R> x, Complex<R> y) {
    return {x.re + y.re, x.im + y.im};
}
template <class R> BATCHLAS_ANYWHERE Complex<R> operator-(Complex<R> x, Complex<R> y) {
    return {x.re - y.re, x.im - y.im};
}
template <class R> BATCHLAS_ANYWHERE Complex<R> operator*(R x, Complex<R> y) { return {x * y.re, x * y.im}; }
template <class R> BATCHLAS_ANYWHERE Complex<R> operator*(Complex<R> x, Complex<R> y) {
    return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
}

template <class R> BATCHLAS_ANYWHERE Complex<R> operator*(Complex<R> x, R y) { return y * x; }

// The u-th 16-byte vector of an array in registers.
template <class T, int N> BATCHLAS_ANYWHERE Vec<T, per_16_bytes<T>> vec_of(const T (&x)[N], int u) {
    Vec<T, per_16_bytes<T>> vec;
#pragma unroll
    for (int i = 0; i < per_16_bytes<T>; i++)
        vec.at[i] = x[u * per_16_bytes<T> + i];
    return vec;
}

// x y + z
BATCHLAS_ANYWHERE float multiply_add(float x, float y, float z) { return fmaf(x, y, z); }
BATCHLAS_ANYWHERE double multiply_add(double x, double y, double z) { return fma(x, y, z); }
template <class R> BATCHLAS_ANYWHERE Complex<R> multiply_add(Complex<R> x, Complex<R> y, Complex<R> z) {
    return {multiply_add(-x.im, y.im, multiply_add(x.re, y.re, z.re)),
            multiply_add(x.im, y.re, multiply_add(x.re, y.im, z.im))};
}

template <class T> BATCHLAS_ANYWHERE Real<T> squared_modulus(T x) {
    if constexpr (is_complex<T>)
        return multiply_add(x.re, x.re, x.im * x.im);
    else
        return x * x;
}

template <class T> BATCHLAS_ANYWHERE Real<T> modulus_of(T x) {
    if constexpr (is_complex<T>)
        return hypot(x.re, x.im);
    else
        return fabs(x);
}

template <class T> BATCHLAS_ANYWHERE void exchange_values(T &x, T &y) {
    const T old_x = x;
    x = y;
    y = old_x;
}

// Chooses between values. On array entries, ?: would choose an address and force the array out of registers.
template <class T> BATCHLAS_ANYWHERE T choose(bool first, T x, T y) {
    return number<T>(first ? real_part(x) : real_part(y), first ? imaginary_part(x) : imaginary_part(y));
}

template <class T> BATCHLAS_ANYWHERE T conjugate_if(bool wanted, T x) {
    return choose(wanted, conjugate(x), x);
}
template <class T> BATCHLAS_ANYWHERE bool is_zero(T x) { return real_part(x) == 0 && imaginary_part(x) == 0; }
template <class T> BATCHLAS_ANYWHERE T not_a_number() {
    return number<T>(quiet_nan<Real<T>>(), quiet_nan<Real<T>>());
}

// sum + |x|^2
template <class T> BATCHLAS_ANYWHERE Real<T> add_square(T x, Real<T> sum) {
    sum = multiply_add(real_part(x), real_part(x), sum);
    return is_complex<T> ? multiply_add(imaginary_part(x), imaginary_part(x), sum) : sum;
}

// What LAPACK maximises when it pivots.
template <class T> BATCHLAS_ANYWHERE Real<T> weight_of(T x) {
    if constexpr (is_complex<T>)
        return fabs(x.re) + fabs(x.im);
    else
        return fabs(x);
}

// CUDA's min and max are not constexpr, and pass over NaN.
template <class T> BATCHLAS_ANYWHERE constexpr T min_of(T x, T y) { return y < x ? y : x; }
template <class T> BATCHLAS_ANYWHERE constexpr T max_of(T x, T y) { return x < y ? y : x; }
template <class T> BATCHLAS_ANYWHERE constexpr T ceil_div(T x, T y) { return (x + y - 1) / y; }
template <class T> BATCHLAS_ANYWHERE constexpr T round_up(T x, T y) { return ceil_div(x, y) * y; }

// For decltype: the type without its reference and const.
template <class T> BATCHLAS_ANYWHERE T by_value(T x) { return x; }

// Calls body(i) for i from 0 to N - 1, unrolled, so that arrays stay in registers.
template <int N, class Body> BATCHLAS_ANYWHERE void unrolled(Body body) {
#pragma unroll
    for (int i = 0; i < N; i++)
        body(i);
}

} // namespace batchlas::detail
