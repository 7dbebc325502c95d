// Magnitudes, tests for finite numbers, and scaling by powers of two.
#pragma once

#include <batchlas/detail/precision.cuh>

namespace batchlas::detail {

// An integer that grows with |x|, and is largest for Inf and NaN.
template <class R> BATCHLAS_ANYWHERE int magnitude_of(R x) { return leading_bits(x) & largest_int; }
template <class R> BATCHLAS_ANYWHERE int magnitude_of(Complex<R> x) {
    return max_of(magnitude_of(x.re), magnitude_of(x.im));
}

// The power of two that brings a number of the given magnitude near 1, and its inverse.
template <class R> struct Scaling {
    static constexpr int shift = is_single<R> ? 23 : 20, bias = is_single<R> ? 127 : 1023; // of the exponent

    bool finite;
    R scale, unscale;

    BATCHLAS_ANYWHERE static Scaling of(int magnitude) {
        const int exponent = magnitude >> shift, usable = max_of(1, min_of(exponent, 2 * bias - 1));
        return {exponent <= 2 * bias, power(2 * bias - usable), power(usable)};
    }

    // 2^(biased - bias)
    BATCHLAS_ANYWHERE static R power(int biased) { return with_leading_bits<R>(biased << shift); }
};

// The same for a whole item, whose algorithm counts on entries near 1 even if all of them were subnormal. The
// scale is then beyond the range, so it comes in two factors.
template <class R> struct ItemScaling {
    bool finite;
    R scale, lift, unscale;

    BATCHLAS_ANYWHERE static ItemScaling of(int magnitude) {
        using Format = Scaling<R>;
        const Format first = Format::of(magnitude);
        const int bits = max_of(leading_zeros(magnitude) - (31 - Format::shift),
                                0); // by which it is below the normal numbers
        return {first.finite, first.scale, Format::power(Format::bias + min_of(bits, +Format::shift)),
                first.unscale * Format::power(Format::bias - min_of(bits, +Format::shift))};
    }

    template <class T> BATCHLAS_ANYWHERE T operator()(T x) const { return lift * (scale * x); }
};

// Of a magnitude. Subnormal numbers all get the least.
template <class R> BATCHLAS_ANYWHERE int exponent_of(int magnitude) {
    return (magnitude >> Scaling<R>::shift) - Scaling<R>::bias;
}

// x 2^exponent, with one rounding.
template <class T> BATCHLAS_ANYWHERE T times_power_of_two(T x, int exponent) {
    return number<T>(ldexp(real_part(x), exponent), is_complex<T> ? ldexp(imaginary_part(x), exponent) : 0);
}

template <class T> BATCHLAS_ANYWHERE bool is_finite(T x) {
    return Scaling<Real<T>>::of(magnitude_of(x)).finite;
}

// The same test for many numbers, at one instruction each: a sum of x times 0 stays 0 while every x is finite.
template <class T> struct FiniteCheck {
    Real<T> sum = 0;

    BATCHLAS_ANYWHERE void see(T x) {
        sum = multiply_add(real_part(x), Real<T>(0), sum);
        if constexpr (is_complex<T>)
            sum = multiply_add(x.im, Real<T>(0), sum);
    }
    BATCHLAS_ANYWHERE bool failed() const { return sum != 0; }
};

} // namespace batchlas::detail
