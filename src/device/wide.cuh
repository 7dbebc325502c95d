// Double precision for data of either precision, and a warp's sums of products in it, on the tensor cores.
#pragma once

#include "core/random.h"
#include "device/number.cuh"

namespace {

template <class T> struct WideOf { using type = double; };
template <class R> struct WideOf<Complex<R>> { using type = Complex<double>; };
template <class T> using Wide = typename WideOf<T>::type;

template <class To, class From> BATCHLAS_DEVICE_FUNCTION To convert(From x) {
    return number<To>(Real<To>(real_part(x)), Real<To>(imaginary_part(x)));
}

template <class T> BATCHLAS_DEVICE_FUNCTION Wide<T> widen(T x) { return convert<Wide<T>>(x); }

// The entry of a random block, with parts in [-1, 1).
template <class W> BATCHLAS_DEVICE_FUNCTION W random_entry(uint64_t key, int64_t row, int64_t col) {
    const uint64_t counter = batchlas_random_counter(key, row, col, 0);
    return number<W>(batchlas_uniform_f64(batchlas_random_bits(counter, BATCHLAS_REAL_PART)),
                     batchlas_uniform_f64(batchlas_random_bits(counter, BATCHLAS_IMAGINARY_PART)));
}

// A lane's two entries of an 8 x 8 block of sums. See multiply_blocks for the places of the factors.
template <class W> struct BlockSum {
    double re[2] = {}, im[2] = {};

    BATCHLAS_DEVICE_FUNCTION W operator[](int which) const { return number<W>(re[which], im[which]); }

    BATCHLAS_DEVICE_FUNCTION void add(W x, W y) {
        multiply_blocks(re, real_part(x), real_part(y));
        if constexpr (is_complex<W>) {
            multiply_blocks(im, x.re, y.im);
            multiply_blocks(re, -x.im, y.im);
            multiply_blocks(im, x.im, y.re);
        }
    }

    // The same for this block and the one below it.
    BATCHLAS_DEVICE_FUNCTION void add(BlockSum &below, W x, W x_below, W y) {
        multiply_block_pair(re, below.re, real_part(x), real_part(x_below), real_part(y));
        if constexpr (is_complex<W>) {
            multiply_block_pair(im, below.im, x.re, x_below.re, y.im);
            multiply_block_pair(re, below.re, -x.im, -x_below.im, y.im);
            multiply_block_pair(im, below.im, x.im, x_below.im, y.re);
        }
    }
};

} // namespace
