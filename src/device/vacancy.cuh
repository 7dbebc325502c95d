// The vacant slots of a size class, which follow all its items: see core/tasks/size_classes.h.
#pragma once

#include "device/gpu.h"
#include "device/number.cuh"

namespace {

struct Vacancy {
    const int32_t *sizes; // null outside a size class
    int shift = 0;        // where each slot has 2^shift of the kernel's items

    // From any view that has the class's extents.
    static Vacancy of(const batchlas_gpu *gpu, const batchlas_view &view) {
        return {gpu->base.in_size_class ? view.active_cols.sizes : nullptr};
    }

    // Whether this slot, and so every later one, is vacant.
    BATCHLAS_DEVICE_FUNCTION bool operator()(int64_t slot) const { return sizes && sizes[slot >> shift] < 0; }

    // The grid for a kernel that goes on by gridDim.x to the first vacant slot. Starting a block for each
    // vacant slot could take longer than the class's items do.
    int64_t grid(const batchlas_gpu *gpu, int64_t blocks, int threads) const {
        constexpr int threads_per_multiprocessor = 8192;
        return sizes ? min_of<int64_t>(blocks, int64_t(gpu->card.multiprocessors) *
                                                   (threads_per_multiprocessor / threads))
                     : blocks;
    }
};

} // namespace
