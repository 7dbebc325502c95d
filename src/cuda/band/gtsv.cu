// gtsv. A block stages whole systems, so that each entry crosses the memory bus once. A group of lanes tries
// the partition method on each. Those that it cannot vouch for are staged again, and two threads solve each
// with pivoting. What is left has failed or is periodic, and takes one thread.
#include "cuda/band/gtsv_algorithms.cuh"
#include "cuda/band/tridiagonal.cuh"

namespace {

constexpr int most_threads = 256, staged_operands = 4;

template <class T> struct Plan : Tridiagonals<T> {
    LineMover mover;
    int lane_bits;
    int64_t tile_entries;
    T *workspace;
};

// A system's lines, those that are in use for a store, and whether it is solved.
constexpr int slot_bytes = (staged_operands + 1) * sizeof(Line<float>) + 8;

enum class Method { partition, both_ends, one_end };

template <class T, bool OnChip> struct Block {
    const Plan<T> &plan;
    const int thread = int(threadIdx.x), slots = plan.mover.slots;
    T *const tiles = OnChip ? shared_memory<T>() : plan.workspace + blockIdx.x * plan.tile_entries;
    Line<T> *const lines = reinterpret_cast<Line<T> *>(shared_memory<T>() + (OnChip ? plan.tile_entries : 0));
    Line<T> *const results = lines + staged_operands * slots;
    int *const solved = reinterpret_cast<int *>(results + slots);

    BATCHLAS_DEVICE_FUNCTION StagedSystem<T> staged(int slot) const {
        return {tiles + slot * plan.mover.pitch, slots * plan.mover.pitch,
                slot < slots ? lines[diagonal * slots + slot].length : 0};
    }

    // The subdiagonal moves down by a row. A periodic one's last entry then comes round to the first.
    BATCHLAS_DEVICE_FUNCTION void stage() const {
#pragma unroll 1
        for (int k = 0; k < staged_operands; k++) {
            T *const tile = staged(0).vector(k) + (k == sub);
            if constexpr (OnChip)
                plan.mover.fetch(tile, lines + k * slots, plan.apart[k], 0, INT32_MAX);
            else
                plan.mover.each_entry(tile, lines + k * slots, plan.apart[k], 0, INT32_MAX,
                                      [](T *near, const T *far) { *near = *far; });
        }
        if (const StagedSystem<T> s = staged(thread); s.n) {
            s.sub[0] = lines[sub * slots + thread].or_zero(s.n - 1); // 0 unless periodic
            if (!plan.periodic)
                s.vector(super)[s.n - 1] = T{};
            for (int i = lines[rhs * slots + thread].length; i < s.n; i++)
                s.vector(rhs)[i] = T{};
        }
        await_copies_in_block();
    }

    BATCHLAS_DEVICE_FUNCTION void store(const Line<T> *to) const {
        plan.mover.store(staged(0).vector(rhs), to, plan.apart[rhs], 0, INT32_MAX);
    }

    BATCHLAS_DEVICE_FUNCTION void record(int slot, bool done, bool leads) const {
        if (slot >= slots || !leads)
            return;
        solved[slot] = done;
        results[slot] = lines[rhs * slots + slot];
        results[slot].length *= done;
    }

    // Returns whether it has overwritten the staged vectors.
    BATCHLAS_DEVICE_FUNCTION bool try_partition() const {
        const int slot = thread >> plan.lane_bits;
        const bool takes_part = (thread & -warp_size) >> plan.lane_bits < slots;
        Partition<T> partition(staged(slot), 1 << plan.lane_bits);
        if (!__syncthreads_or(takes_part && partition.is_promising()))
            return false;
        if (takes_part)
            record(slot, partition.solve(), !partition.lane);
        return true;
    }

    BATCHLAS_DEVICE_FUNCTION void try_both_ends() const {
        if ((thread & -warp_size) / 2 >= slots)
            return;
        const StagedSystem<T> s = staged(thread / 2);
        record(thread / 2, TwoSidedElimination<T>{s}.solve(), thread % 2 == 0);
    }

    // Stores the systems that have been solved, and empties their slots. Returns whether any is left.
    BATCHLAS_DEVICE_FUNCTION bool retire() const {
        __syncthreads();
        store(results);
        const bool done = thread >= slots || !lines[diagonal * slots + thread].length || solved[thread];
        for (int k = 0; done && thread < slots && k < staged_operands; k++)
            lines[k * slots + thread].length = 0;
        return __syncthreads_or(!done);
    }

    BATCHLAS_DEVICE_FUNCTION int32_t solve_with_pivoting() const {
        const StagedSystem<T> s = staged(thread);
        const int32_t info = !s.n            ? 0
                             : plan.periodic ? PivotedElimination<T, 2>{s}.solve()
                                             : PivotedElimination<T, 1>{s}.solve();
        for (int i = 0; info && i < s.n; i++)
            s.vector(rhs)[i] = not_a_number<T>();
        __syncthreads();
        store(lines + rhs * slots);
        return info;
    }

    BATCHLAS_DEVICE_FUNCTION void run(int64_t first) const {
        const System<T> system =
            thread < slots ? plan.open(first + thread, lines + thread, slots) : System<T>{};
        __syncthreads();
        bool pending = true;
#pragma unroll 1
        for (Method method = Method::partition; pending; pending = retire()) {
            stage();
            if (method == Method::partition) {
                method = plan.periodic ? Method::one_end : Method::both_ends;
                if (try_partition())
                    continue;
            }
            if (method == Method::one_end)
                break;
            method = Method::one_end;
            try_both_ends();
        }
        plan.systems.report(system, pending ? solve_with_pivoting() : 0);
    }
};

template <class T, bool OnChip>
__global__ void __launch_bounds__(most_threads) gtsv(const __grid_constant__ Plan<T> plan) {
#pragma unroll 1
    for (int64_t first = int64_t(blockIdx.x) * plan.mover.slots; first < plan.systems.count;
         first += int64_t(gridDim.x) * plan.mover.slots) {
        Block<T, OnChip>{plan}.run(first);
        __syncthreads();
    }
}

} // namespace

// The lanes follow from the order alone, so that an item's bits do not depend on its batch.
batchlas_gtsv_plan batchlas_plan_gtsv(batchlas_gpu *gpu, const batchlas_tridiagonal_task *t) {
    const auto tuning = batchlas_tuning_for(&gpu->card, t->d.type).tridiagonal;
    const int64_t pitch = (t->d.cols + 1) | 1, systems = t->d.batch * batchlas_systems_of(&t->b, t->steps);
    const int64_t bytes = pitch * (t->periodic ? 6 : 4) * int64_t(batchlas_type_size(t->d.type));
    const int lanes =
        Group::covering(max_of<int64_t>(ceil_div<int64_t>(t->d.cols, tuning.rows_per_lane), 2), warp_size);
    if (bytes + slot_bytes > gpu->card.shared_per_block) {
        const int64_t affordable =
            max_of<int64_t>(int64_t(batchlas_workspace_limit(&gpu->base) / 2) / bytes, 1);
        return {lanes,
                1,
                most_threads,
                pitch,
                size_t(bytes),
                false,
                min_of(min_of<int64_t>(systems, tuning.blocks_off_chip), affordable)};
    }
    // Interleaved data needs so many neighbouring systems that they fill a sector.
    const bool apart = t->d.ld > 1 || (t->steps.row_major && t->b.ld > 1);
    const int sector = apart ? tuning.interleaved_bytes / int(batchlas_type_size(t->d.type)) : 1;
    int slots = 1;
    while (2 * slots * lanes <= most_threads && slots < systems &&
           2 * slots * (bytes + slot_bytes) <=
               (slots < sector ? gpu->card.shared_per_block / 3 : tuning.block_bytes))
        slots *= 2;
    const int threads = Group::covering(
        max_of<int64_t>(max_of(slots * lanes, warp_size), slots * t->d.cols / tuning.rows_per_thread),
        most_threads);
    return {lanes, slots, threads, pitch, size_t(slots * bytes), true, INT32_MAX};
}

batchlas_status batchlas_gtsv_own(batchlas_gpu *gpu, const batchlas_tridiagonal_task *task,
                                  const batchlas_gtsv_plan *p, void *workspace, batchlas_info_sink sink) {
    return with_type(task->d.type, [&](auto zero) {
        using T = decltype(zero);
        const Plan<T> plan = {
            Tridiagonals<T>::of(gpu, *task, sink), LineMover::of(p->slots, p->threads, p->pitch, task->d.cols),
            __builtin_ctz(unsigned(p->lanes)), int64_t(p->tile_bytes / sizeof(T)), static_cast<T *>(workspace)};
        return launch(gpu, p->on_chip ? gtsv<T, true> : gtsv<T, false>,
                      min_of(ceil_div<int64_t>(plan.systems.count, p->slots), p->most_blocks), p->threads,
                      (p->on_chip ? p->tile_bytes : 0) + size_t(p->slots) * slot_bytes, plan);
    });
}
