// Launching the groups of lockstep.cuh. Each gets a slot of memory in two parts, of which the hot one has the
// first claim on shared memory. A kernel is compiled twice: for slots that fit on chip whole, and for the rest,
// whose blocks reuse a bounded number of slots in the workspace.
#pragma once

#include "device/launch.cuh"
#include "device/lockstep.cuh"
#include "device/vacancy.cuh"

namespace {

struct Slot {
    int64_t item; // it may lie past the batch
    char *hot, *cold;
};

struct LockstepLayout {
    static constexpr int most_lanes = LockstepGroup::most_lanes, exchange = LockstepGroup::exchange_bytes;

    int lanes, log_lanes, items; // the last of a block
    int hot_bytes, slot_bytes;
    bool on_chip, hot_on_chip;
    int64_t batch, first_block, block_step;
    char *workspace;
    Vacancy vacancy;

    // For the items of a view. The parts are aligned to `unit` bytes. An odd number of a unit for each lane
    // puts neighbouring groups in different banks.
    static LockstepLayout of(const batchlas_gpu *gpu, const batchlas_view &view, int lanes, int hot_bytes,
                             int cold_bytes, int unit) {
        hot_bytes = round_up(hot_bytes, unit);
        for (;; lanes *= 2) {
            const int items = max_of(warp_size / lanes, 1), bytes = hot_bytes + cold_bytes,
                      slot = items > 1 ? (ceil_div(bytes, unit * lanes) | 1) * unit * lanes
                                       : round_up(bytes + 1, 16),
                      room = gpu->card.shared_per_block - exchange;
            if (items == 1 || items * slot <= room)
                return {lanes,
                        __builtin_ctz(unsigned(lanes)),
                        items,
                        hot_bytes,
                        slot,
                        items * slot <= room,
                        hot_bytes <= room,
                        view.batch,
                        0,
                        0,
                        nullptr,
                        Vacancy::of(gpu, view)};
        }
    }

    // The plan has this as its `layout`.
    template <class Plan>
    static batchlas_status run(batchlas_queue *queue, void (*on_chip)(Plan), void (*off_chip)(Plan), Plan plan,
                               int blocks_off_chip) {
        batchlas_gpu *gpu = batchlas_gpu_of(queue);
        LockstepLayout &l = plan.layout;
        const int threads = l.items * l.lanes;
        if (l.on_chip) {
            l.block_step =
                l.vacancy.grid(gpu, min_of<int64_t>(ceil_div<int64_t>(l.batch, l.items), INT32_MAX), threads);
            return launch(gpu, on_chip, l.block_step, threads, exchange + l.items * l.slot_bytes, plan);
        }
        l.block_step = min_of<int64_t>(l.batch, blocks_off_chip);
        batchlas_chunks chunks = batchlas_acquire(queue, {l.block_step, 0, 0, size_t(l.slot_bytes), 0});
        while (batchlas_next_chunk(&chunks)) {
            l.first_block = chunks.first;
            l.workspace = chunks.workspace;
            chunks.status = launch(gpu, off_chip, chunks.count, threads,
                                   exchange + (l.hot_on_chip ? l.hot_bytes : 0), plan);
        }
        return chunks.status;
    }

    // Calls body(group, slot) for each of this thread's turns. A block's slots follow one another.
    template <bool OnChip, class Body> BATCHLAS_DEVICE_FUNCTION void each_slot(Body body) const {
        const LockstepGroup group = {lanes, int(threadIdx.x) & (lanes - 1), shared_memory()};
        const int place = int(threadIdx.x) >> log_lanes;
        char *const shared = shared_memory() + exchange + place * slot_bytes,
                    *const whole = OnChip ? shared : workspace + int64_t(blockIdx.x) * slot_bytes;
#pragma unroll 1
        for (int64_t first = (first_block + blockIdx.x) * items; first < batch && !vacancy(first);
             first += block_step * items) {
            body(group, Slot{first + place, OnChip || hot_on_chip ? shared : whole, whole + hot_bytes});
            group.sync();
        }
    }
};

} // namespace
