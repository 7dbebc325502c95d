// The kernels that begin the reduction of large items. Usually a block has an item. A few items would leave the
// card idle, so several blocks share each, with a launch for every step in place of a barrier.
#include "cuda/eigen/blocks_strips.cuh"

namespace {

constexpr int most_threads = BATCHLAS_STRIP_MOST_WARPS(sizeof(T)) * warp_size,
              left_over = BATCHLAS_TILED_ORDER(sizeof(T));

__global__ void __launch_bounds__(most_threads) reduce_strips(const __grid_constant__ Stage<T> stage) {
    Strips<false> own(stage);
    const batchlas_eigenpairs pairs = stage.problem.pairs(own.item);
    const int last = int(pairs.n) - 1;
    if (last <= left_over || !own.load(pairs) || stage.work.blocks > 1)
        return;
    own.start_from(last, own.column(last), per_vector);
    for (int pivot = last - 1;; pivot--) {
        __syncthreads();
        own.pass(pivot + 1, own.down);
        __syncthreads();
        if (pivot < left_over)
            return own.hand_over(left_over);
        own.reflect_from(pivot, {own.heads[pivot % 2], own.column(pivot), per_vector, own.x, own.down,
                                 own.across, own.totals, own.warps});
    }
}

using SharingBlock = Strips<true>;

// Where the blocks of an item leave their sums for a pivot. Two such buffers follow its strips, and take turns.
struct Exchange {
    Totals *totals;
    T *next, *x, *down, *across;

    BATCHLAS_DEVICE_FUNCTION static Exchange of(const SharingBlock &own, int pivot) {
        const batchlas_blocks_work &work = own.stage.work;
        T *const first = own.spilled(ceil_div(work.n, width)) + pivot % 2 * batchlas_exchange_entries(&work),
                 *const rows = first + 2 * round_up(work.blocks, 2);
        return {reinterpret_cast<Totals *>(first), rows, rows + own.pitch, rows + 2 * own.pitch,
                rows + 3 * own.pitch};
    }
};

// Adds up the sums of this block's warps, of which only those that had a strip below a row have one for it.
BATCHLAS_DEVICE_FUNCTION void publish(const SharingBlock &own, int pivot, const Exchange &to) {
    const auto warps_before = [&](int rank) {
        return min_of(own.warps, ceil_div(rank - own.block, own.blocks));
    };
    for (int i = int(threadIdx.x); i <= pivot; i += int(blockDim.x)) {
        T sum = {};
        for (int warp = 0; warp < warps_before(pivot / width - i / width); warp++)
            sum = sum + own.across[warp * own.pitch + i];
        to.across[own.block * own.pitch + i] = sum;
        if (!own.block) {
            to.x[i] = own.x[i];
            to.next[i] = own.column(pivot)[i * per_vector];
        }
    }
    if (threadIdx.x != blockDim.x - 1)
        return;
    Totals total = {};
    for (int warp = 0; warp < own.warps; warp++)
        total = {total.at[0] + own.totals[warp].at[0], total.at[1] + own.totals[warp].at[1]};
    to.totals[own.block] = total;
}

struct Step {
    Stage<T> stage;
    int pivot; // n only hands the last column over
};

// Every block makes the pivot's reflector for itself, and then takes its share of the next pass.
__global__ void __launch_bounds__(most_threads) reduce_one_column(const __grid_constant__ Step step) {
    SharingBlock own(step.stage);
    const int n = step.stage.work.n, pivot = step.pivot;
    if (step.stage.work.items[own.item].info)
        return;
    const Exchange from = Exchange::of(own, pivot), to = Exchange::of(own, pivot + 1);
    if (pivot == n) {
        for (int i = int(threadIdx.x); i < n && !own.block; i += int(blockDim.x))
            to.next[i] = own.column(n - 1)[i * per_vector];
        return;
    }
    if (pivot == n - 1) {
        own.start_from(pivot, from.next, 1);
    } else {
        if (const int i = pivot + 1 + int(threadIdx.x); i < round_up(pivot, width))
            own.v[i] = own.w[i] = own.x[i] = T{};
        own.reflect_from(
            pivot, {from.x[pivot], from.next, 1, from.x, from.down, from.across, from.totals, own.blocks});
    }
    __syncthreads();
    own.pass(pivot, to.down);
    __syncthreads();
    if (pivot > left_over)
        publish(own, pivot - 1, to);
    else
        own.hand_over(left_over);
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_syev_reduce_strips)(batchlas_gpu *gpu, const batchlas_syevx_task *task,
                                                            const batchlas_blocks_work *work) {
    const int threads = work->warps * warp_size;
    const size_t bytes = sizeof(T) * size_t(batchlas_reduction_extras(work->n, work->warps) +
                                            batchlas_strip_start(width, work->resident_strips));
    Step step = {Stage<T>::of(gpu, task, work, work->blocks), work->n};
    batchlas_status status = launch(gpu, reduce_strips, work->count, threads, bytes, step.stage);
    for (; !status && work->blocks > 1 && step.pivot >= left_over; step.pivot--)
        status = launch(gpu, reduce_one_column, work->count * work->blocks, threads, bytes, step);
    return status;
}
