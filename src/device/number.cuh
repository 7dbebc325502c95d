// What every kernel starts from: the scalar types and the other names of include/batchlas/detail, and the
// intrinsics.
#pragma once

#include "device/intrinsics.cuh"

#include <batchlas/detail/number.cuh>

using namespace batchlas::detail;

namespace {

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
