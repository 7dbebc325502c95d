// A word with a bit for each row of an item.
#pragma once

#include <batchlas/detail/group.cuh>

namespace batchlas::detail {

template <bool Wide> struct Word { using type = uint64_t; };
template <int N> using BitsFor = typename Word<(N > 64)>::type;

// -1 if there is none.
BATCHLAS_DEVICE_FUNCTION int lowest_bit(uint64_t bits) { return __ffsll(int64_t(bits)) - 1; }
BATCHLAS_DEVICE_FUNCTION int count_bits(uint64_t bits) { return __popcll(bits); }

#ifndef __CUDACC_RTC__ // which has these only by an option; users' kernels do not need them

template <> struct Word<true> { using type = __uint128_t; };

BATCHLAS_DEVICE_FUNCTION int lowest_bit(__uint128_t bits) {
    const auto low = uint64_t(bits), high = uint64_t(bits >> 64);
    return low || !high ? lowest_bit(low) : 64 + lowest_bit(high);
}

BATCHLAS_DEVICE_FUNCTION int count_bits(__uint128_t bits) {
    return count_bits(uint64_t(bits)) + count_bits(uint64_t(bits >> 64));
}

#endif

} // namespace batchlas::detail
