// expm in one kernel. A group of device/lockstep.cuh owns an item, with a lane for each register tile up to
// n = 64. Larger items lie in the workspace, and a lane goes through many tiles. See also expm_by_products.c.
#include "cuda/nonsymmetric/expm_algorithm.cuh"
#include "cuda/nonsymmetric/kernels.h"
#include "cuda/tuning/tuning.h"
#include "device/async.cuh"
#include "device/info.cuh"
#include "device/lockstep_launch.cuh"
#include "device/staging.cuh"

namespace {

template <class T> struct Plan {
    LockstepLayout layout;
    TileMover<T> a, results[2]; // the exponential and phi1
    ItemScalars<Real<T>> times;
    int result_count, tiles, ld;
    Reporter report;
};

// Shared memory serves two neighbouring lanes that read the same 16 bytes at once, so each four take a square
// of tiles.
template <class Algorithm> BATCHLAS_DEVICE_FUNCTION void take_tile(Algorithm &e) {
    const int lane = e.group.lane, side = e.tiles % 2 ? 1 : 2, square = lane / (side * side),
              squares = e.tiles / side;
    e.tile_row = lane < e.tiles * e.tiles ? square % squares * side + lane % side : -1;
    e.tile_col = square / squares * side + lane / side % side;
}

// Checks the results, and leaves them, or NaN, in `home` and in `second`. Returns whether they are finite.
template <class T, class Algorithm>
BATCHLAS_DEVICE_FUNCTION bool finalise(Algorithm &e, Stored<T> home, int result_count, bool finite) {
    int magnitude = 0;
    e.each_strip([&](Place at) {
        const Strip<T> x = e.first[at];
        magnitude =
            raised_magnitude<T>(x, result_count > 1 ? raised_magnitude<T>(e.second[at], magnitude) : magnitude);
        if (e.first.matrix.data != home.matrix.data)
            home[at] = x;
    });
    finite &= Scaling<Real<T>>::of(e.group.largest(magnitude)).finite;
    e.each_strip(
        [&](Place at) { home[at] = e.second[at] = strip_of<T>([](int) { return not_a_number<T>(); }); },
        !finite);
    e.group.sync();
    return finite;
}

template <class T, bool OnChip>
BATCHLAS_DEVICE_FUNCTION void solve_item(const Plan<T> &plan, const LockstepGroup &group, Slot slot) {
    const LockstepLayout &layout = plan.layout;
    const int place = int(threadIdx.x) >> layout.log_lanes, entries = 4 * plan.tiles * plan.ld,
              n = slot.item < layout.batch ? int(plan.a.batch.sound_rows(slot.item)) : -1;
    const auto stored = [&](int which) {
        return Stored<T>{{reinterpret_cast<T *>(slot.cold) + which * entries, 1, plan.ld}};
    };
    T *const of_block = reinterpret_cast<T *>(slot.cold - place * layout.slot_bytes);
    const Corner corner = {slot.item - place, 0, 0};
    const int items = int(min_of<int64_t>(layout.batch - corner.item, layout.items));
    const Real<T> time = plan.times.exist() && n > 0 ? plan.times[slot.item] : 1;
    bool finite;
    if constexpr (OnChip) {
        Exponential<T, true, InRegisters<T>> e = {group,     max_of(n, 1), plan.tiles, 0,  0,
                                                  stored(0), stored(1),    stored(2),  {}, {}};
        plan.a.fetch(of_block, corner, items, plan.a.tile);
        take_tile(e);
        await_copies_in_block();
        finite = e.run(
            [&](Place at) {
                const Strip<T> x = e.first[at];
                return strip_of<T>(
                    [&](int i) { return choose(at.row + i < n && at.col < n, time * x.at[i], T{}); });
            },
            time == 1 && n == 4 * plan.tiles, plan.result_count > 1);
        finite = finalise(e, stored(0), plan.result_count, finite);
#pragma unroll 1
        for (int which = 0; which < plan.result_count; which++)
            plan.results[which].store(of_block + which * entries, corner, items, plan.a.tile);
    } else {
        Exponential<T, false, Stored<T>> e = {group,     max_of(n, 1), ceil_div(n, 4), 0,         0,
                                              stored(0), stored(1),    stored(2),      stored(3), stored(4)};
        const Matrix<T> a = plan.a.batch.columns(slot.item);
        finite = e.run(
            [&](Place at) {
                return strip_of<T>(
                    [&](int i) { return at.row + i < n && at.col < n ? time * a(at.row + i, at.col) : T{}; });
            },
            false, plan.result_count > 1);
        finite = finalise(e, stored(0), plan.result_count, finite);
#pragma unroll 1
        for (int which = 0; which < plan.result_count; which++) {
            const Matrix<T> to = plan.results[which].batch.columns(slot.item);
            group.each(0, n * n, [&](int at) { to(at % n, at / n) = stored(which).matrix(at % n, at / n); });
        }
    }
    if (n >= 0 && !group.lane)
        plan.report(slot.item, finite ? 0 : BATCHLAS_INFO_NOT_FINITE);
}

template <class T, bool OnChip>
__global__ void __launch_bounds__(LockstepLayout::most_lanes, sizeof(T) > 8 ? 1 : 2)
    solve(const __grid_constant__ Plan<T> plan) {
    plan.layout.template each_slot<OnChip>(
        [&](const LockstepGroup &group, Slot slot) { solve_item<T, OnChip>(plan, group, slot); });
}

template <class T> batchlas_status start(batchlas_queue *queue, const batchlas_expm_task &t) {
    constexpr int wide = per_16_bytes<T>;
    const batchlas_gpu *gpu = batchlas_gpu_of(queue);
    // Longer columns are padded to an odd number of strips, against bank conflicts.
    const int n = int(t.a.rows), tiles = ceil_div(n, 4),
              ld = tiles == 1 || 4 * tiles <= 2 * wide ? 4 * tiles : (4 * tiles / wide | 1) * wide,
              bytes = 4 * tiles * ld * int(sizeof(T)),
              lanes = Group::covering(tiles * tiles, LockstepLayout::most_lanes);
    LockstepLayout layout = LockstepLayout::of(gpu, t.a, lanes, 0, 3 * bytes, 16);
    if (!layout.on_chip || lanes < tiles * tiles) {
        layout = LockstepLayout::of(gpu, t.a, LockstepLayout::most_lanes, 0, 5 * bytes, 16);
        layout.on_chip = false;
    }
    const auto mover = [&](const batchlas_view &view) {
        auto m = TileMover<T>::of(view, false, {n, n}, false);
        m.shared_ld = ld;
        m.shared_stride = layout.slot_bytes / int(sizeof(T));
        m.share(layout.items, layout.items * layout.lanes);
        return m;
    };
    const Plan<T> plan = {layout,
                          mover(t.a),
                          {mover(t.result), mover(t.phi1)},
                          ItemScalars<Real<T>>::of(t.times),
                          t.phi1.type ? 2 : 1,
                          tiles,
                          ld,
                          Reporter::of(gpu, t.report)};
    return LockstepLayout::run(queue, solve<T, true>, solve<T, false>, plan,
                               batchlas_tuning_of(queue, t.a.type).lockstep.blocks_off_chip);
}

} // namespace

batchlas_status batchlas_expm_kernel(batchlas_queue *queue, const batchlas_expm_task *task) {
    return with_type(task->a.type, [&](auto zero) { return start<decltype(zero)>(queue, *task); });
}
