// Reductions over each aligned run of `Lanes` lanes. The whole warp takes part, and every lane gets the result.
#pragma once

#include "device/number.cuh"

namespace {

template <int Lanes = warp_size, class T> BATCHLAS_DEVICE_FUNCTION T group_sum(T x) {
#pragma unroll
    for (int bit = 1; bit < Lanes; bit *= 2)
        x = x + shuffle_xor(x, bit);
    return x;
}

template <int Lanes = warp_size, class T> BATCHLAS_DEVICE_FUNCTION T group_max(T x) {
#pragma unroll
    for (int bit = 1; bit < Lanes; bit *= 2)
        x = max_of(x, shuffle_xor(x, bit));
    return x;
}

} // namespace
