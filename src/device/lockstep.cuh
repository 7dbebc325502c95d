// Groups that keep an item in memory, and whose steps depend on its values. A block is either one warp with a
// group for each of several items, or one group of several warps.
//
// Barriers and shuffles on part of a warp run one part after another. So the block goes through every loop that
// holds one together, for as long as any of its items needs, and a group with nothing to do has empty ranges.
#pragma once

#include "device/number.cuh"
#include <batchlas/detail/group.cuh>

namespace {

// Unlike Group, it has no branch for its size in a vote or a barrier, and its reductions are not unrolled:
// these kernels hold dozens of them, and wait on their instructions' latency.
struct LockstepGroup {
    static constexpr int most_lanes = 256, exchange_bytes = 32 * most_lanes / warp_size;

    int count, lane; // the former is a power of two
    char *exchange;  // shared memory, for a group of several warps

    BATCHLAS_DEVICE_FUNCTION void sync() const { __syncthreads(); }

    // Whether any thread of the block votes yes. It is a barrier too.
    BATCHLAS_DEVICE_FUNCTION bool any(bool vote) const { return __syncthreads_or(vote); }

    // The most steps that any of the block's items takes.
    BATCHLAS_DEVICE_FUNCTION int longest(int steps) const { return __reduce_max_sync(all_lanes, steps); }

    template <class U, int N, class Combine>
    BATCHLAS_DEVICE_FUNCTION void reduce(U (&x)[N], Combine combine) const {
        static_assert(sizeof x * (most_lanes / warp_size) <= exchange_bytes);
#pragma unroll 1
        for (int size = count;; size /= warp_size) {
            butterfly<false>(x, 1, min_of(size, +warp_size), combine);
            if (size <= warp_size)
                return;
            U *const of_warps = reinterpret_cast<U *>(exchange);
            sync();
#pragma unroll
            for (int i = 0; i < N; i++)
                if (lane % warp_size == 0)
                    of_warps[lane / warp_size * N + i] = x[i];
            sync();
#pragma unroll
            for (int i = 0; i < N; i++)
                x[i] = of_warps[(lane & (size / warp_size - 1)) * N + i];
        }
    }

    template <class U, int N> BATCHLAS_DEVICE_FUNCTION void sum(U (&x)[N]) const { reduce(x, Plus{}); }
    template <class U, int N> BATCHLAS_DEVICE_FUNCTION void maximum(U (&x)[N]) const { reduce(x, Maximum{}); }

    template <class U, class Combine> BATCHLAS_DEVICE_FUNCTION U reduced(U x, Combine combine) const {
        U one[1] = {x};
        reduce(one, combine);
        return one[0];
    }
    template <class U> BATCHLAS_DEVICE_FUNCTION U largest(U x) const { return reduced(x, Maximum{}); }

    // Deals the indices of a range out to the lanes. Which lane gets an index depends on `first`.
    template <class Body> BATCHLAS_DEVICE_FUNCTION void each(int first, int end, Body body) const {
#pragma unroll 1
        for (int i = first + lane; i < end; i += count)
            body(i);
    }
};

// One lane calls store(i, load(i)) over a range, with several loads in flight. The compiler would not move a
// load above a store itself.
template <int AtOnce = 4, class Load, class Store>
BATCHLAS_DEVICE_FUNCTION void update_range(int first, int end, Load load, Store store) {
#pragma unroll 1
    for (; first < end; first += AtOnce) {
        decltype(load(first)) x[AtOnce] = {};
#pragma unroll
        for (int u = 0; u < AtOnce; u++)
            if (first + u < end)
                x[u] = load(first + u);
#pragma unroll
        for (int u = 0; u < AtOnce; u++)
            if (first + u < end)
                store(first + u, x[u]);
    }
}

} // namespace
