// Partial pivoting: the choice of a pivot among lanes.
#pragma once

#include <batchlas/detail/substitution.cuh>

namespace batchlas::detail {

// Whether the row at `position` may become the pivot of column k. A `reach` of 0 turns pivoting off.
BATCHLAS_DEVICE_FUNCTION bool may_pivot(int position, int k, unsigned reach) {
    return unsigned(position - k) <= reach;
}

// Orders weights as they are ordered themselves, with NaN last.
BATCHLAS_DEVICE_FUNCTION int order_of(float weight) { return magnitude_of(weight); }
BATCHLAS_DEVICE_FUNCTION long long order_of(double weight) {
    return __double_as_longlong(weight) & 0x7fffffffffffffffLL;
}

// A row that may become the pivot. Its tag holds its position and then its warp, and the least tag wins a tie.
template <class T> struct alignas(2 * sizeof(Real<T>)) PivotCandidate {
    static constexpr int most_warps = 16;

    decltype(order_of(Real<T>{})) order; // -1 for no row
    int tag;

    BATCHLAS_DEVICE_FUNCTION static PivotCandidate of(T x, int position, int warp, bool eligible) {
        return {eligible ? order_of(weight_of(x)) : -1, position * most_warps + warp};
    }
    BATCHLAS_DEVICE_FUNCTION int position() const { return int(unsigned(tag) / most_warps); }
    BATCHLAS_DEVICE_FUNCTION int warp() const { return tag & (most_warps - 1); }

    BATCHLAS_DEVICE_FUNCTION bool yields_to(PivotCandidate other) const {
        return (other.order > order) | ((other.order == order) & (other.tag < tag));
    }
    BATCHLAS_DEVICE_FUNCTION PivotCandidate against(PivotCandidate other) const {
        return {yields_to(other) ? other.order : order, yields_to(other) ? other.tag : tag};
    }

    // Has no branch, so that other work can fill the waits of its reductions.
    BATCHLAS_DEVICE_FUNCTION int best_tag_of_warp() const {
        const int high = int(order >> (8 * sizeof order - 32));
        bool leads = high == __reduce_max_sync(all_lanes, high);
        if constexpr (!is_single<Real<T>>)
            leads &= unsigned(order) == __reduce_max_sync(all_lanes, leads ? unsigned(order) : 0U);
        return __reduce_min_sync(all_lanes, leads ? tag : largest_int);
    }
    BATCHLAS_DEVICE_FUNCTION bool leads_warp() const { return tag == best_tag_of_warp(); }
};

template <class T>
BATCHLAS_DEVICE_FUNCTION PivotCandidate<T> shuffle_xor(PivotCandidate<T> x, int bits, unsigned mask) {
    return {shuffle_xor(x.order, bits, mask), shuffle_xor(x.tag, bits, mask)};
}

// The pivot of each group of `Lanes` lanes, as its position times 32 plus its lane in the warp. Where no row is
// eligible, it is one of the group's others.
template <int Lanes, class T>
BATCHLAS_DEVICE_FUNCTION int choose_pivot(T x, int position, bool eligible, unsigned mask) {
    const int lane = int(threadIdx.x) % warp_size;
    PivotCandidate<T> candidate = {eligible ? order_of(weight_of(x)) : -1, position * warp_size + lane};
    if constexpr (Lanes == warp_size)
        return candidate.best_tag_of_warp();
    // A weight's leading bits and its lane make one word, so that one reduction nearly always decides.
    const int key = (eligible ? magnitude_of(weight_of(x)) & -warp_size : -warp_size) | lane;
    const int best = group_max<Lanes>(key, mask);
    if (!__any_sync(mask, eligible && unsigned(key ^ best) - 1 < warp_size - 1))
        return shuffle(candidate.tag, best & (warp_size - 1), warp_size, mask);
    return group_reduce(
               candidate, Lanes, [](PivotCandidate<T> x, PivotCandidate<T> y) { return x.against(y); }, mask)
        .tag;
}

} // namespace batchlas::detail
