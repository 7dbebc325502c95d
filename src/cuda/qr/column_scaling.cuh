// What the QR kernels share: the scaling of a column near the ends of the range.
#pragma once

#include "cuda/qr/kernels.h"
#include "device/batch.cuh"
#include "device/launch.cuh"
#include <batchlas/detail/group.cuh>
#include <batchlas/detail/reflector.cuh>
#include <batchlas/detail/scaling.cuh>

namespace {

// How a column with the given magnitude is scaled: not at all while its squares are far from both ends of the
// range.
template <class R> BATCHLAS_DEVICE_FUNCTION Scaling<R> scaling_for(int magnitude) {
    constexpr R bound = R(is_single<R> ? 0x1p20 : 0x1p200);
    const bool safe = magnitude > magnitude_of(1 / bound) && magnitude < magnitude_of(bound);
    return Scaling<R>::of(safe ? magnitude_of(R(1)) : magnitude);
}

} // namespace
