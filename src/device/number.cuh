// The four scalar types on the device. Complex products are written out, without C's checks for infinities.
#pragma once

#include "device/intrinsics.cuh"

#define BATCHLAS_DEVICE_FUNCTION __device__ __forceinline__
#define BATCHLAS_ANYWHERE __host__ __device__ __forceinline__

namespace {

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

// Stores the first `count` entries, or all of them.
template <class T, int N>
BATCHLAS_DEVICE_FUNCTION void store_leading(Vec<T, N> &to, Vec<T, N> from, int count) {
    if (N == 1 || count >= N) {
        to = from;
    } else if constexpr (N > 1) {
#pragma unroll
        for (int i = 0; i < N - 1; i++)
            if (i < count)
                to.at[i] = from.at[i];
    }
}

// The u-th 16-byte vector of an array in registers.
template <class T, int N> BATCHLAS_DEVICE_FUNCTION Vec<T, per_16_bytes<T>> vec_of(const T (&x)[N], int u) {
    Vec<T, per_16_bytes<T>> vec;
#pragma unroll
    for (int i = 0; i < per_16_bytes<T>; i++)
        vec.at[i] = x[u * per_16_bytes<T> + i];
    return vec;
}

// x y + z
BATCHLAS_DEVICE_FUNCTION float multiply_add(float x, float y, float z) { return fmaf(x, y, z); }
BATCHLAS_DEVICE_FUNCTION double multiply_add(double x, double y, double z) { return fma(x, y, z); }
template <class R> BATCHLAS_DEVICE_FUNCTION Complex<R> multiply_add(Complex<R> x, Complex<R> y, Complex<R> z) {
    return {multiply_add(-x.im, y.im, multiply_add(x.re, y.re, z.re)),
            multiply_add(x.im, y.re, multiply_add(x.re, y.im, z.im))};
}

template <class T> BATCHLAS_DEVICE_FUNCTION Real<T> squared_modulus(T x) {
    if constexpr (is_complex<T>)
        return multiply_add(x.re, x.re, x.im * x.im);
    else
        return x * x;
}

// Chooses between values. On array entries, ?: would choose an address and force the array out of registers.
template <class T> BATCHLAS_DEVICE_FUNCTION T choose(bool first, T x, T y) {
    return number<T>(first ? real_part(x) : real_part(y), first ? imaginary_part(x) : imaginary_part(y));
}

template <class T> BATCHLAS_DEVICE_FUNCTION T conjugate_if(bool wanted, T x) {
    return choose(wanted, conjugate(x), x);
}
template <class T> BATCHLAS_DEVICE_FUNCTION bool is_zero(T x) {
    return real_part(x) == 0 && imaginary_part(x) == 0;
}
template <class T> BATCHLAS_DEVICE_FUNCTION T not_a_number() { return number<T>(NAN, NAN); }

// sum + |x|^2
template <class T> BATCHLAS_DEVICE_FUNCTION Real<T> add_square(T x, Real<T> sum) {
    sum = multiply_add(real_part(x), real_part(x), sum);
    return is_complex<T> ? multiply_add(imaginary_part(x), imaginary_part(x), sum) : sum;
}

// CUDA's min and max are not constexpr, and pass over NaN.
template <class T> BATCHLAS_ANYWHERE constexpr T min_of(T x, T y) { return y < x ? y : x; }
template <class T> BATCHLAS_ANYWHERE constexpr T max_of(T x, T y) { return x < y ? y : x; }
template <class T> BATCHLAS_ANYWHERE constexpr T ceil_div(T x, T y) { return (x + y - 1) / y; }
template <class T> BATCHLAS_ANYWHERE constexpr T round_up(T x, T y) { return ceil_div(x, y) * y; }

// Division by a constant of the launch. Exact while dividend * value stays below 2^31.
struct Divisor {
    int value;
    unsigned magic;

    BATCHLAS_ANYWHERE static Divisor of(int value) { return {value, 0x7fffffffU / unsigned(value) + 1}; }
    BATCHLAS_DEVICE_FUNCTION int quotient(int dividend) const {
        return int(__umulhi(2 * unsigned(dividend), magic));
    }
};

} // namespace
