// Constants of the two precisions, fast reciprocals, and scaling by powers of two.
#pragma once

#include "device/number.cuh"

namespace {

template <class R> constexpr bool is_single = sizeof(R) == sizeof(float);

// The unit roundoff.
template <class R> constexpr R epsilon = is_single<R> ? R(0x1p-24) : R(0x1p-53);

// Far below epsilon^2, but with a square that is still a normal number.
template <class R> constexpr R tiny = R(is_single<R> ? 0x1p-60 : 0x1p-500);

// 1 / sqrt(x) and 1 / x for a normal x, to about one unit in the last place. They skip the branches for special
// values that make the standard ones several times slower.
template <class R> BATCHLAS_DEVICE_FUNCTION R inverse_root(R x) {
    const R y = rough_rsqrt(x), error = multiply_add(-(x * y), y, R(1));
    if constexpr (is_single<R>)
        return multiply_add(R(0.5) * y, error, y);
    else
        return multiply_add(y * error, multiply_add(error, R(0.375), R(0.5)), y);
}

template <class R> BATCHLAS_DEVICE_FUNCTION R reciprocal(R x) {
    const R y = rough_reciprocal(x), error = multiply_add(-x, y, R(1));
    return multiply_add(y, is_single<R> ? error : multiply_add(error, error, error), y);
}

template <class R> BATCHLAS_DEVICE_FUNCTION Complex<R> reciprocal(Complex<R> x) {
    return reciprocal(squared_modulus(x)) * conjugate(x);
}

// The sign, the exponent, and the start of the fraction.
BATCHLAS_DEVICE_FUNCTION int leading_bits(float x) { return __float_as_int(x); }
BATCHLAS_DEVICE_FUNCTION int leading_bits(double x) { return __double2hiint(x); }

// An integer that grows with |x|, and is largest for Inf and NaN.
template <class R> BATCHLAS_DEVICE_FUNCTION int magnitude_of(R x) { return leading_bits(x) & INT32_MAX; }
template <class R> BATCHLAS_DEVICE_FUNCTION int magnitude_of(Complex<R> x) {
    return max_of(magnitude_of(x.re), magnitude_of(x.im));
}

// The power of two that brings a number of the given magnitude near 1, and its inverse.
template <class R> struct Scaling {
    static constexpr int shift = is_single<R> ? 23 : 20, bias = is_single<R> ? 127 : 1023; // of the exponent

    bool finite;
    R scale, unscale;

    BATCHLAS_DEVICE_FUNCTION static Scaling of(int magnitude) {
        const int exponent = magnitude >> shift, usable = max_of(1, min_of(exponent, 2 * bias - 1));
        return {exponent <= 2 * bias, power(2 * bias - usable), power(usable)};
    }

    // 2^(biased - bias)
    BATCHLAS_DEVICE_FUNCTION static R power(int biased) {
        if constexpr (is_single<R>)
            return __int_as_float(biased << shift);
        else
            return __hiloint2double(biased << shift, 0);
    }
};

// The same for a whole item, whose algorithm counts on entries near 1 even if all of them were subnormal. The
// scale is then beyond the range, so it comes in two factors.
template <class R> struct ItemScaling {
    bool finite;
    R scale, lift, unscale;

    BATCHLAS_DEVICE_FUNCTION static ItemScaling of(int magnitude) {
        using Format = Scaling<R>;
        const Format first = Format::of(magnitude);
        const int bits =
            max_of(__clz(magnitude) - (31 - Format::shift), 0); // by which it is below the normal numbers
        return {first.finite, first.scale, Format::power(Format::bias + min_of(bits, +Format::shift)),
                first.unscale * Format::power(Format::bias - min_of(bits, +Format::shift))};
    }

    template <class T> BATCHLAS_DEVICE_FUNCTION T operator()(T x) const { return lift * (scale * x); }
};

} // namespace
