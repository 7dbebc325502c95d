// geev and gees in one kernel. A group of device/lockstep.cuh owns an item, from a lane for the smallest to
// several warps. It balances the item, finds its Schur form, and then sorts that or finds its eigenvectors.
#include "cuda/nonsymmetric/balance.cuh"
#include "cuda/nonsymmetric/eigenvectors.cuh"
#include "cuda/nonsymmetric/francis.cuh"
#include "cuda/nonsymmetric/hessenberg.cuh"
#include "cuda/nonsymmetric/kernels.h"
#include "cuda/nonsymmetric/reorder.cuh"
#include "cuda/tuning/tuning.h"
#include "device/info.cuh"
#include "device/line.cuh"
#include "device/lockstep_launch.cuh"

namespace {

enum Side { right_side, left_side };

template <class T> struct Plan {
    LockstepLayout layout;
    Batch<T> a, z;
    Batch<Complex<Real<T>>> w, vectors[2];
    Batch<int32_t> counts;
    bool schur_form, keeps_z, sides[2];
    batchlas_balance balance;
    batchlas_sort sort;
    int capacity, ld;
    Reporter report;
};

// What a group knows of its item.
template <class T> struct Item {
    using R = Real<T>;

    int64_t index;
    Matrix<T> a;
    int *order, *exponents; // of the balancing
    R scales[2];            // h is a times these: one before the balancing, and one after
    int exponent;           // that undoes both
};

template <class T> BATCHLAS_DEVICE_FUNCTION void scale_item(const Schur<T> &s, Real<T> scale) {
    s.group.each(0, s.n, [&](int i) {
        update_range(
            0, s.n, [&](int j) { return scale * s.h(i, j); }, [&](int j, T x) { s.h(i, j) = x; });
    });
    s.group.sync();
}

// Copies the item, and returns its largest magnitude. Given h itself, it only measures.
template <class T, class Source> BATCHLAS_DEVICE_FUNCTION int fetch(const Schur<T> &s, Source from) {
    int magnitude = 0;
    s.group.each(0, s.n, [&](int i) {
        update_range(
            0, s.n, [&](int j) { return from(i, j); },
            [&](int j, T x) {
                s.h(i, j) = x;
                magnitude = max_of(magnitude, magnitude_of(x));
            });
    });
    return s.group.largest(magnitude);
}

// Loads and balances the item, and scales it to entries near 1. Returns whether the balancing scaled it. One
// that is not finite is left with n = 0.
template <class T> BATCHLAS_DEVICE_FUNCTION bool prepare(Schur<T> &s, Item<T> &item, bool balances) {
    using R = Real<T>;
    using Format = Scaling<R>;
    int magnitude = fetch(s, item.a);
    s.n = Format::of(magnitude).finite ? s.n : 0;
    s.high = s.n - 1;
    s.z_rows = min_of(s.z_rows, s.n);
    s.group.each(0, s.n, [&](int i) {
        item.order[i] = i;
        item.exponents[i] = 0;
        s.h(s.n, i) = T{};
    });
    s.group.each(0, s.z_rows, [&](int i) {
        for (int j = 0; j < s.n; j++)
            s.z(i, j) = number<T>(R(i == j));
    });
    // The balancing works near the top of the range, where the smallest entries survive.
    const int lift = min_of(balanced_top<R> - exponent_of<R>(magnitude), +Format::bias);
    item.scales[0] = Format::power(Format::bias + lift);
    scale_item(s, item.scales[0]);
    isolate_eigenvalues(s, item.order);
    const bool scaled = equilibrate(s, item.exponents, balances);
    s.group.sync();
    item.scales[1] = Format::of(fetch(s, s.h)).scale;
    item.exponent = -lift - exponent_of<R>(magnitude_of(item.scales[1]));
    scale_item(s, item.scales[1]);
    return scaled;
}

// Returns the item's info, and sets `count` to the number of eigenvalues that the sort chose.
template <bool OnChip, class T>
BATCHLAS_DEVICE_FUNCTION int find_schur_form(Schur<T> &s, const Item<T> &item, T *scratch, batchlas_sort sort,
                                             int &count) {
    reduce_to_hessenberg(s, scratch);
    int info = iterate<OnChip>(s, scratch);
    for (bool sorts = sort != BATCHLAS_UNSORTED;; sorts = false) {
        s.n = info ? 0 : s.n;
        standardise(s);
        if (!sorts)
            return info;
        count = reorder(s, [&](Complex<Real<T>> x) {
            return sort == BATCHLAS_UNIT_DISC ? squared_modulus(times_power_of_two(x, item.exponent)) < 1
                                              : x.re < 0;
        });
        info = count < 0 ? s.n + 1 : info;
    }
}

template <class T>
BATCHLAS_DEVICE_FUNCTION void store_schur_form(const Plan<T> &plan, const Schur<T> &s, const Item<T> &item) {
    s.group.each(0, s.n, [&](int i) {
#pragma unroll 1
        for (int j = 0; j < s.n; j++)
            item.a(i, j) = unscaled(s.h(i, j), item.exponent);
    });
    s.group.each(0, s.z_rows, [&](int i) {
        const Matrix<T> row = plan.z.columns(item.index).from(item.order[i], 0);
        update_range(
            0, s.n, [&](int j) { return s.z(i, j); }, [&](int j, T x) { row(0, j) = x; });
    });
}

// Whether one of the vectors in v has a large residual for the item itself, or on the left side for its
// adjoint.
template <class T>
BATCHLAS_DEVICE_FUNCTION bool has_large_residual(const Schur<T> &s, const Item<T> &item, Matrix<T, int> v,
                                                 bool left, bool wanted) {
    using R = Real<T>;
    const Matrix<T> a = {item.a.data, left ? item.a.across : 1, left ? 1 : item.a.across};
    const R unscale = Scaling<R>::of(magnitude_of(item.scales[1])).scale;
    R found[2] = {}; // the item's norm, and the largest residual
    s.group.each(0, wanted ? s.n : 0, [&](int k) {
        const int first = k - s.has_pair_at(k - 1);
        const auto x = PackedVector<T>::of(v, first, s.has_pair_at(first));
        const Complex<R> value = -unscale * s.eigenvalue(first);
        R column = 0, residual = 0;
#pragma unroll 1
        for (int i = 0; i < s.n; i++) {
            const Matrix<T> row = a.from(item.order[i], 0);
            Complex<R> sum = value * x[i];
#pragma unroll 2
            for (int j = 0; j < s.n; j++)
                sum = add_multiple(item.scales[0] * conjugate_if(left, row(0, item.order[j])), x[j], sum);
            residual += weight_of(sum);
            column += weight_of(item.scales[0] * item.a(i, k));
        }
        found[0] = max_of(found[0], column);
        found[1] = max_of(found[1], is_finite(residual) ? residual : R(INFINITY));
    });
    s.group.maximum(found);
    return found[1] > R(BATCHLAS_BALANCED_RESIDUAL * 2 * s.n) * epsilon<R> * found[0];
}

template <class T>
BATCHLAS_DEVICE_FUNCTION void store_vectors(const Plan<T> &plan, const Schur<T> &s, const Item<T> &item,
                                            Matrix<T, int> v, bool left) {
    s.group.each(0, s.n, [&](int i) {
        const auto row = plan.vectors[left].columns(item.index).from(item.order[i], left ? s.n - 1 : 0);
        const int64_t step = left ? -row.across : row.across;
#pragma unroll 1
        for (int k = 0; k < s.n; k++) {
            const bool pair = s.has_pair_at(k);
            const auto x = PackedVector<T>::of(v, k, pair)[i];
            row.data[k * step] = x;
            if (pair)
                row.data[++k * step] = conjugate(x);
        }
    });
}

// Returns whether the balancing has spoilt them, if it is asked to check.
template <class T>
BATCHLAS_DEVICE_FUNCTION bool find_vectors(const Plan<T> &plan, Schur<T> &s, const Item<T> &item, bool checks) {
    using Format = Scaling<Real<T>>;
    bool spoilt = false;
#pragma unroll 1
    for (int side = right_side; side <= left_side; side++) {
        if (!plan.sides[side])
            continue;
        const bool left = side == left_side;
        s.group.sync();
        if (left)
            take_adjoint(s);
        // The last side overwrites z. The other has a matrix of its own, which follows.
        const Matrix<T, int> v = !left && plan.sides[left_side] ? s.z.from(0, plan.capacity) : s.z;
        find_eigenvectors(
            s, v, [&](int i) { return Format::power(Format::bias + (left ? -1 : 1) * item.exponents[i]); });
        if (s.group.any(checks))
            spoilt |= has_large_residual(s, item, v, left, checks);
        store_vectors(plan, s, item, v, left);
    }
    return spoilt;
}

template <bool OnChip> constexpr int scratch_columns = OnChip ? 1 : 3;

template <bool OnChip, class T>
BATCHLAS_DEVICE_FUNCTION void solve_item(const Plan<T> &plan, const LockstepGroup &group, Slot slot) {
    const int capacity = plan.capacity;
    T *const h = reinterpret_cast<T *>(slot.hot), *const scratch = h + capacity * plan.ld;
    int *const order = reinterpret_cast<int *>(scratch + scratch_columns<OnChip> * capacity);
    int n = slot.item < plan.layout.batch ? int(plan.a.sound_rows(slot.item)) : -1; // until the item is done
    Item<T> item = {slot.item, n > 0 ? plan.a.columns(slot.item) : Matrix<T>{}, order, order + capacity, {}, 0};
    item.a.down = 1;
    for (bool balances = plan.balance != BATCHLAS_BALANCE_NEVER; group.any(n >= 0); balances = false) {
        Schur<T> s = {group,
                      {h, 1, plan.ld},
                      {reinterpret_cast<T *>(slot.cold), 1, plan.ld},
                      max_of(n, 0),
                      plan.keeps_z ? n : 0,
                      plan.keeps_z || plan.schur_form,
                      0,
                      0};
        const bool scaled = prepare(s, item, balances), finite = s.n >= n;
        int count = 0;
        const int failure = find_schur_form<OnChip>(s, item, scratch, plan.sort, count),
                  info = finite ? failure : BATCHLAS_INFO_NOT_FINITE;
        s.z_rows = min_of(s.z_rows, s.n);
        group.each(0, n, [&](int k) {
            plan.w(0, k, item.index) =
                info ? not_a_number<Complex<Real<T>>>() : unscaled(s.eigenvalue(k), item.exponent);
        });
        if (plan.schur_form)
            store_schur_form(plan, s, item);
        const bool checks = scaled && plan.balance == BATCHLAS_BALANCE_CHECKED,
                   again = find_vectors(plan, s, item, checks) || (checks && info);
        if (n >= 0 && !again && !group.lane) {
            plan.report(item.index, info);
            if (plan.counts.exists())
                plan.counts(0, 0, item.index) = max_of(count, 0);
        }
        n = again ? n : -1;
        group.sync();
    }
}

template <class T, bool OnChip>
__global__ void __launch_bounds__(LockstepLayout::most_lanes, 2) solve(const __grid_constant__ Plan<T> plan) {
    plan.layout.template each_slot<OnChip>(
        [&](const LockstepGroup &group, Slot slot) { solve_item<OnChip>(plan, group, slot); });
}

template <class T>
batchlas_status start(batchlas_queue *queue, const batchlas_geev_task &geev, const batchlas_gees_task &gees) {
    using Vectors = Batch<Complex<Real<T>>>;
    const bool schur_form = gees.a.type;
    const batchlas_view &a = schur_form ? gees.a : geev.a;
    const batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const auto tuning = batchlas_tuning_of(queue, a.type).lockstep;
    const int n = int(a.rows), ld = (n + 2) | 1, size = sizeof(T),
              matrices = !!gees.z.type + !!geev.right.type + !!geev.left.type,
              hot = n * ((ld + scratch_columns<true>)*size + 2 * int(sizeof(int))),
              cold = matrices * n * ld * size,
              lanes = Group::covering(min_of(ceil_div(hot + cold, tuning.geev_bytes_per_lane), n),
                                      LockstepLayout::most_lanes);
    LockstepLayout layout = LockstepLayout::of(gpu, a, lanes, hot, cold, size);
    // The steps wait on h alone. So where few items would fit on chip whole, the vectors make room for more.
    const int room = gpu->card.shared_per_block;
    if (!layout.on_chip ||
        (layout.items == 1 && cold && 2 * hot < room && room / layout.slot_bytes < tuning.geev_least_items)) {
        const int more_scratch = (scratch_columns<false> - scratch_columns<true>)*n * size;
        layout = LockstepLayout::of(gpu, a, layout.lanes, hot + more_scratch, cold, size);
        layout.on_chip = false;
    }
    const Plan<T> plan = {layout,
                          Batch<T>::of(a),
                          Batch<T>::of(gees.z),
                          Vectors::of(schur_form ? gees.w : geev.w),
                          {Vectors::of(geev.right), Vectors::of(geev.left)},
                          Batch<int32_t>::of(gees.counts),
                          schur_form,
                          matrices > 0,
                          {!!geev.right.type, !!geev.left.type},
                          schur_form ? BATCHLAS_BALANCE_NEVER : geev.balance,
                          schur_form ? gees.sort : BATCHLAS_UNSORTED,
                          n,
                          ld,
                          Reporter::of(gpu, schur_form ? gees.report : geev.report)};
    return LockstepLayout::run(queue, solve<T, true>, solve<T, false>, plan,
                               tuning.blocks_off_chip * max_of(room / (hot + 1), 1));
}

} // namespace

batchlas_status batchlas_schur_kernel(batchlas_queue *queue, const batchlas_geev_task *geev,
                                      const batchlas_gees_task *gees) {
    return with_type(geev ? geev->a.type : gees->a.type, [&](auto zero) {
        return start<decltype(zero)>(queue, geev ? *geev : batchlas_geev_task{},
                                     gees ? *gees : batchlas_gees_task{});
    });
}
