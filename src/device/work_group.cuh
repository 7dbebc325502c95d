// A group that owns one work item, which is an item or a column of one, and goes through its entries.
#pragma once

#include "device/batch.cuh"
#include "device/launch.cuh"
#include <batchlas/detail/group.cuh>
#include <batchlas/detail/scaling.cuh>

namespace {

constexpr int least_block = 128, most_lanes = 512;

// How a launch deals out its work items.
struct GroupLayout {
    int64_t work_items;
    int lanes, log_lanes;

    // A lane takes about four entries until the group is a warp, and more from there on.
    static GroupLayout of(int64_t work_items, int64_t entries) {
        const int lanes =
            max_of(Group::covering(entries / 4, warp_size), Group::covering(entries / 32, most_lanes));
        return {work_items, lanes, __builtin_ctz(unsigned(lanes))};
    }

    template <class Plan>
    batchlas_status run(batchlas_queue *queue, void (*kernel)(Plan), const Plan &plan) const {
        const int threads = max_of(least_block, lanes);
        return launch(batchlas_gpu_of(queue), kernel, ceil_div<int64_t>(work_items, threads / lanes), threads,
                      Group::exchange_bytes(lanes), plan);
    }
};

// Every thread of the block takes part in the reductions, whether its work item exists or not.
struct WorkGroup : Group {
    int64_t work_item;
    int lane;
    bool exists;

    BATCHLAS_DEVICE_FUNCTION explicit WorkGroup(const GroupLayout &layout)
        : Group{layout.lanes, shared_memory()},
          work_item((int64_t(blockIdx.x) * blockDim.x + threadIdx.x) >> layout.log_lanes),
          lane(int(threadIdx.x) & (layout.lanes - 1)), exists(work_item < layout.work_items) {}

    // Calls store(i, j, load(i, j)) for this lane's entries, down the columns, with `Depth` loads in flight. A
    // lane gets the same entries each time.
    template <int Depth, class Load, class Store>
    BATCHLAS_DEVICE_FUNCTION void each_entry(int64_t rows, int64_t cols, Load load, Store store) const {
        if (rows <= 0)
            return;
        const int height = int(min_of<int64_t>(rows, count + 1)), down = count % height,
                  across = count / height;
        for (int64_t i = lane % height, j = lane / height; j < cols;) {
            int64_t is[Depth], js[Depth];
            decltype(load(i, j)) x[Depth] = {};
#pragma unroll
            for (int k = 0; k < Depth; k++) {
                is[k] = i;
                js[k] = j;
                if (j < cols)
                    x[k] = load(i, j);
                const bool wraps = i + down >= rows;
                i += wraps ? down - rows : down;
                j += across + wraps;
            }
#pragma unroll
            for (int k = 0; k < Depth; k++)
                if (js[k] < cols)
                    store(is[k], js[k], x[k]);
        }
    }
};

} // namespace
