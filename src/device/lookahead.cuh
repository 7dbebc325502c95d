// A kernel that loads, computes and stores in turn, with few warps, leaves memory idle while it computes. So
// each block asks the L2 cache for the items of one that will start a little later.
#pragma once

#include "device/batch.cuh"

namespace {

struct Lookahead {
    static constexpr int step = 64; // bytes between prefetches

    const char *first, *end; // from the first block's target on
    int block_bytes;

    // For blocks that each take so many items in turn, and look so many bytes ahead. It does nothing unless
    // they are packed.
    static Lookahead of(const batchlas_view &view, int items, int distance) {
        if (batchlas_view_is_irregular(&view) || !batchlas_view_is_packed(&view))
            return {};
        const char *data = static_cast<const char *>(view.data);
        const int64_t item_bytes = view.rows * view.cols * int64_t(batchlas_type_size(view.type));
        return {data + min_of<int64_t>(distance, view.batch * item_bytes), data + view.batch * item_bytes,
                int(items * item_bytes)};
    }

    BATCHLAS_DEVICE_FUNCTION void operator()() const {
        const int64_t start = int64_t(blockIdx.x) * block_bytes;
        const int bytes = int(max_of<int64_t>(min_of<int64_t>(block_bytes, end - first - start), 0));
#pragma unroll 1
        for (int i = int(threadIdx.x) * step; i < bytes; i += int(blockDim.x) * step)
            prefetch(first + start + i);
    }
};

} // namespace
