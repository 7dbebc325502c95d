// sytrf, sytrs and sysv in one kernel. A group of device/lockstep.cuh owns an item, and keeps its triangle in
// shared memory if that fits. An upper triangle is loaded in reverse order, which makes it a lower one.
#include "cuda/ldlt/bunch_kaufman.cuh"
#include "cuda/ldlt/kernels.h"
#include "cuda/tuning/tuning.h"
#include "device/info.cuh"
#include "device/line.cuh"
#include "device/lockstep_launch.cuh"

namespace {

constexpr int most_rhs = 4; // at a time

// An item off chip waits on its loads, so it takes these where it has a multiprocessor to itself.
constexpr int most_lanes_off_chip = 2 * LockstepLayout::most_lanes;
static_assert(sizeof(PivotCandidate<Complex<double>>) * most_lanes_off_chip / warp_size <=
                  LockstepLayout::exchange,
              "the largest reduction must fit");

template <class T> struct Plan {
    LockstepLayout layout;
    Batch<T> a, b;
    Batch<int32_t> pivots, inertia;
    bool factors, upper, hermitian;
    int capacity, scratch_cols;
    Reporter report;
};

template <class T, bool OnChip> struct Item {
    const Plan<T> &plan;
    BunchKaufman<T, OnChip> f;
    int64_t index;

    BATCHLAS_DEVICE_FUNCTION int outside(int i) const { return batchlas_ldlt_index(plan.upper, f.n, i); }

    // Calls move(in the triangle, in the item) for each entry. A lane takes whole rows.
    template <class Move> BATCHLAS_DEVICE_FUNCTION void each_entry(Move move) const {
        f.group.each(0, f.n, [&](int i) {
            const Matrix<T> item = plan.a.columns(index);
            const int64_t step = plan.upper ? -item.across : item.across;
            T *const row = &item(outside(i), outside(0));
#pragma unroll 4
            for (int j = 0; j <= i; j++)
                move(&f.a(i, j), row + j * step);
        });
    }

    BATCHLAS_DEVICE_FUNCTION void load() const {
        each_entry([](T *near, T *far) {
            if constexpr (OnChip)
                copy_async<sizeof(T)>(near, far);
            else
                *near = *far;
        });
        commit_copies();
        wait_for_copies();
        f.group.each(0, is_complex<T> && plan.hermitian ? f.n : 0,
                     [&](int i) { f.a(i, i) = number<T>(real_part(f.a(i, i))); });
        f.group.sync();
    }

    // Returns whether a factorisation could have them.
    BATCHLAS_DEVICE_FUNCTION bool load_pivots(int *raw) const {
        f.group.each(0, f.n, [&](int k) { raw[k] = plan.pivots(0, outside(k), index); });
        f.group.sync();
        bool valid = true;
#pragma unroll 1
        for (int k = 0; valid && k < f.n; k++) {
            const int row = batchlas_ldlt_row(plan.upper, f.n, raw[k]), two = raw[k] < 0;
            valid = row >= k + two && raw[k + two] == raw[k];
            if (valid && !f.group.lane) {
                f.partners[k] = k;
                f.partners[k + two] = two ? ~row : row;
            }
            k += two;
        }
        f.group.sync();
        return valid;
    }

    // Returns whether the lane's share is finite.
    BATCHLAS_DEVICE_FUNCTION bool store() const {
        FiniteCheck<T> check;
        each_entry([&](T *near, T *far) {
            check.see(*near);
            if (plan.factors)
                *far = *near;
        });
        f.group.each(0, plan.factors ? f.n : 0, [&](int k) {
            const int last = k + f.is_second(k + 1), row = outside(f.partner(last)) + 1;
            plan.pivots(0, outside(k), index) = f.is_second(last) ? -row : row;
        });
        return !check.failed();
    }

    // Stores the inertia, and returns the info. A 2 x 2 pivot has an eigenvalue of each sign.
    BATCHLAS_DEVICE_FUNCTION int inspect(bool finite, bool exists) const {
        enum { positive, negative, broken };
        int counts[3] = {0, 0, !finite}, singular = 0; // the latter counts from the end
        f.group.each(0, f.n, [&](int k) {
            const bool first = f.is_second(k + 1), second = f.is_second(k);
            counts[positive] += first || (!second && real_part(f.a(k, k)) > 0);
            counts[negative] += second || (!first && real_part(f.a(k, k)) < 0);
            singular = max_of(singular, !second && is_zero(f.a(k + first, k)) ? f.n - k : 0);
        });
        f.group.sum(counts);
        singular = f.group.largest(singular);
        if (exists && plan.inertia.exists() && !f.group.lane) {
            const auto inertia = Line<int32_t>::of(plan.inertia, index, 3);
            inertia[0] = counts[broken] ? 0 : counts[positive];
            inertia[1] = counts[broken] ? 0 : counts[negative];
            inertia[2] = counts[broken] ? 0 : f.n - counts[positive] - counts[negative];
        }
        return counts[broken] ? BATCHLAS_INFO_NOT_FINITE : singular ? outside(f.n - singular) + 1 : 0;
    }

    // Returns whether the solution is finite.
    BATCHLAS_DEVICE_FUNCTION bool solve(Matrix<T> b, int rhs_count, T *scratch, int *order) const {
        const Matrix<T, int> x = {scratch, 1, plan.capacity};
        FiniteCheck<T> check;
        f.make_triangular(order);
#pragma unroll 1
        for (int first = 0, end = f.group.longest(rhs_count); first < end; first += most_rhs) {
            const int cols = min_of(rhs_count - first, +most_rhs);
            f.group.each(0, f.n, [&](int i) {
                update_range(
                    0, cols, [&](int c) { return b(outside(order[i]), first + c); },
                    [&](int c, T y) { x(i, c) = y; });
            });
            f.group.sync();
            f.solve(x, cols);
            f.group.each(0, f.n, [&](int i) {
#pragma unroll 1
                for (int c = 0; c < cols; c++) {
                    check.see(x(i, c));
                    b(outside(order[i]), first + c) = x(i, c);
                }
            });
        }
        f.group.sync();
        return !f.group.largest(int(check.failed()));
    }
};

template <class T, bool OnChip>
BATCHLAS_DEVICE_FUNCTION void solve_item(const Plan<T> &plan, const LockstepGroup &group, Slot slot) {
    T *const scratch = reinterpret_cast<T *>(slot.hot);
    int *const partners = reinterpret_cast<int *>(scratch + plan.scratch_cols * plan.capacity),
               *const order = partners + plan.capacity;
    const int n = slot.item < plan.layout.batch ? int(plan.a.sound_rows(slot.item)) : -1;
    T *const cold = reinterpret_cast<T *>(slot.cold), *const triangle =
                                                          cold +
                                                          (OnChip ? 0
                                                                  : DelayedUpdates<T>::entries(plan.capacity));
    Item<T, OnChip> item = {plan,
                            {group,
                             {triangle, plan.capacity},
                             partners,
                             max_of(n, 0),
                             plan.hermitian,
                             {cold, plan.capacity, plan.hermitian}},
                            slot.item};
    item.load();
    bool valid = true;
    if (plan.factors)
        item.f.factor(reinterpret_cast<TwoEntries<T> *>(scratch));
    else
        valid = item.load_pivots(order);
    item.f.n = valid ? item.f.n : 0;
    const int found = item.inspect(item.store(), n >= 0);
    int info = valid ? found : BATCHLAS_INFO_SHAPES_DISAGREE;
    if (plan.b.shape.cols) {
        const int rhs_count = n > 0 ? int(plan.b.cols(slot.item)) : 0;
        const Matrix<T> b = rhs_count ? plan.b.columns(slot.item) : Matrix<T>{};
        group.sync();
        if (!item.solve(b, info ? 0 : rhs_count, scratch, order))
            info = BATCHLAS_INFO_NOT_FINITE;
        group.each(0, info ? n : 0, [&](int i) {
#pragma unroll 1
            for (int c = 0; c < rhs_count; c++)
                b(i, c) = not_a_number<T>();
        });
    }
    if (n >= 0 && !group.lane)
        plan.report(slot.item, info);
}

template <class T> constexpr int blocks_on_chip = sizeof(T) > 8 ? 2 : 3;

template <class T, bool OnChip>
__global__ void __launch_bounds__(OnChip ? LockstepLayout::most_lanes : most_lanes_off_chip,
                                  OnChip ? blocks_on_chip<T> : 1) solve(const __grid_constant__ Plan<T> plan) {
    plan.layout.template each_slot<OnChip>(
        [&](const LockstepGroup &group, Slot slot) { solve_item<T, OnChip>(plan, group, slot); });
}

template <class T> batchlas_status start(batchlas_queue *queue, const batchlas_ldlt_task &t) {
    const batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const auto tuning = batchlas_tuning_of(queue, t.a.type).lockstep;
    const int n = int(t.a.rows), size = sizeof(T),
              scratch_cols = int(max_of<int64_t>(2, min_of<int64_t>(t.b.cols, most_rhs))),
              hot = n * (scratch_cols * size + 2 * int(sizeof(int))), unit = alignof(TwoEntries<T>);
    LockstepLayout layout = LockstepLayout::of(
        gpu, t.a, Group::covering(ceil_div(n, tuning.ldlt_rows_per_lane), LockstepLayout::most_lanes), hot,
        n * (n + 1) / 2 * size, unit);
    const int off_chip_lanes =
        t.a.batch <= gpu->card.multiprocessors ? most_lanes_off_chip : LockstepLayout::most_lanes;
    if (!layout.on_chip)
        layout = LockstepLayout::of(gpu, t.a, Group::covering(n, off_chip_lanes), hot,
                                    (DelayedUpdates<T>::entries(n) + n * n) * size, unit);
    const Plan<T> plan = {layout,
                          Batch<T>::of(t.a),
                          Batch<T>::of(t.b),
                          Batch<int32_t>::of(t.pivots),
                          Batch<int32_t>::of(t.inertia),
                          t.factors,
                          t.upper,
                          t.hermitian,
                          n,
                          scratch_cols,
                          Reporter::of(gpu, t.report)};
    return LockstepLayout::run(queue, solve<T, true>, solve<T, false>, plan, tuning.blocks_off_chip);
}

} // namespace

batchlas_status batchlas_ldlt_kernel(batchlas_queue *queue, const batchlas_ldlt_task *task) {
    return with_type(task->a.type, [&](auto zero) { return start<decltype(zero)>(queue, *task); });
}
