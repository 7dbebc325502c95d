// Groups: the neighbouring threads that share an item or a column, with their shuffles and reductions. Every
// lane of `mask` must make the call, whether its group has work or not, and every lane of a group gets the same
// bits.
#pragma once

#include <batchlas/detail/number.cuh>

#ifndef __CUDACC_RTC__
#include <cuda_runtime.h>
#endif

namespace batchlas::detail {

// `lane` counts within each aligned run of `width` lanes.
template <class T>
BATCHLAS_DEVICE_FUNCTION T shuffle(T x, int lane, int width = warp_size, unsigned mask = all_lanes) {
    if constexpr (is_complex<T>)
        return {shuffle(x.re, lane, width, mask), shuffle(x.im, lane, width, mask)};
    else
        return __shfl_sync(mask, x, lane, width);
}

// A struct that is to be reduced overloads this.
template <class T> BATCHLAS_DEVICE_FUNCTION T shuffle_xor(T x, int bits, unsigned mask = all_lanes) {
    if constexpr (is_complex<T>)
        return {shuffle_xor(x.re, bits, mask), shuffle_xor(x.im, bits, mask)};
    else
        return __shfl_xor_sync(mask, x, bits);
}

struct Plus {
    template <class T> BATCHLAS_DEVICE_FUNCTION T operator()(T x, T y) const { return x + y; }
};
struct Minimum {
    template <class T> BATCHLAS_DEVICE_FUNCTION T operator()(T x, T y) const { return min_of(x, y); }
};
struct Maximum {
    template <class T> BATCHLAS_DEVICE_FUNCTION T operator()(T x, T y) const { return max_of(x, y); }
};

// The butterfly reduction, of x[First] to x[N - 1] at once, over lanes whose numbers differ in the bits from
// `least` to below `end`. Unrolling suits inner loops and constant sizes. Elsewhere it would only crowd the
// instruction cache.
template <bool Unrolled, int First = 0, class T, int N, class Combine>
BATCHLAS_DEVICE_FUNCTION void butterfly(T (&x)[N], int least, int end, Combine combine,
                                        unsigned mask = all_lanes) {
    const auto step = [&](int bit) {
#pragma unroll
        for (int i = First; i < N; i++)
            x[i] = combine(x[i], shuffle_xor(x[i], bit, mask));
    };
    if constexpr (Unrolled) {
#pragma unroll
        for (int bit = least; bit < warp_size; bit *= 2) {
            if (bit >= end)
                return;
            step(bit);
        }
    } else {
#pragma unroll 1
        for (int bit = least; bit < end; bit *= 2)
            step(bit);
    }
}

// One value, over groups of `size` lanes that lie `step` apart. Both are powers of two.
template <bool Unrolled = false, class T, class Combine>
BATCHLAS_DEVICE_FUNCTION T group_reduce(T x, int size, Combine combine, unsigned mask = all_lanes,
                                        int step = 1) {
    T one[1] = {x};
    butterfly<Unrolled>(one, step, step * size, combine, mask);
    return one[0];
}

template <int Size = warp_size, class T> BATCHLAS_DEVICE_FUNCTION T group_sum(T x, unsigned mask = all_lanes) {
    return group_reduce<true>(x, Size, Plus{}, mask);
}

template <int Size = warp_size, class T> BATCHLAS_DEVICE_FUNCTION T group_max(T x, unsigned mask = all_lanes) {
    return group_reduce<true>(x, Size, Maximum{}, mask);
}

// Over the whole block, through one entry of shared memory for each warp. They must not be in use.
template <class T> BATCHLAS_DEVICE_FUNCTION T block_max(T x, T *of_warps) {
    const unsigned lane = threadIdx.x % warp_size;
    x = group_max(x);
    if (!lane)
        of_warps[threadIdx.x / warp_size] = x;
    __syncthreads();
    return group_max(lane < blockDim.x / warp_size ? of_warps[lane] : x);
}

// A group whose size is a power of two that is known only at run time. If it spans warps, the whole block takes
// part.
struct Group {
    static constexpr int slot_bytes = 128, most_warps = 16;

    int count;
    char *exchange; // shared memory, of exchange_bytes(count)
    unsigned mask = all_lanes;
    int turn = 0; // two sets of slots in turn save a second barrier

    // The least size, up to `most`, that has a thread for each of `length` things.
    BATCHLAS_ANYWHERE static int covering(int64_t length, int most) {
        int count = 1;
        while (count < length && count < most)
            count *= 2;
        return count;
    }

    BATCHLAS_ANYWHERE static int exchange_bytes(int count) {
        return count > warp_size ? 2 * most_warps * slot_bytes : 0;
    }

    // Whether any thread that takes part votes yes, in this group or another.
    BATCHLAS_DEVICE_FUNCTION bool any(bool vote) const {
        return count > warp_size ? __syncthreads_or(vote) : __any_sync(mask, vote);
    }

    template <int First, class U, int N, class Combine>
    BATCHLAS_DEVICE_FUNCTION void reduce(U (&x)[N], Combine combine) {
        static_assert(sizeof x <= slot_bytes);
        butterfly<true, First>(x, 1, count, combine, mask);
        if (count <= warp_size)
            return;
        turn ^= most_warps;
        const auto slot = [&](int warp) {
            return reinterpret_cast<U *>(exchange + (turn + warp) * slot_bytes);
        };
        if (threadIdx.x % warp_size == 0) {
#pragma unroll
            for (int i = First; i < N; i++)
                slot(threadIdx.x / warp_size)[i] = x[i];
        }
        __syncthreads();
        const int first = (int(threadIdx.x) & -count) / warp_size;
#pragma unroll
        for (int i = First; i < N; i++)
            x[i] = slot(first)[i];
#pragma unroll 1
        for (int warp = first + 1; warp < first + count / warp_size; warp++)
#pragma unroll
            for (int i = First; i < N; i++)
                x[i] = combine(x[i], slot(warp)[i]);
    }

    template <int First = 0, class U, int N> BATCHLAS_DEVICE_FUNCTION void sum(U (&x)[N]) {
        reduce<First>(x, Plus{});
    }
    template <class U, int N> BATCHLAS_DEVICE_FUNCTION void maximum(U (&x)[N]) { reduce<0>(x, Maximum{}); }
};

// A group of any size up to a warp. A warp has as many as fit. Its sum cannot be a butterfly.
struct UnevenGroup {
    int lanes;
    unsigned mask = all_lanes;
    int lane = int(threadIdx.x) % warp_size % lanes, first = int(threadIdx.x) % warp_size - lane;

    // Each step joins two halves, of which the second may be short or empty.
    template <class T> BATCHLAS_DEVICE_FUNCTION T sum(T x) const {
#pragma unroll 1
        for (int bit = 1; bit < lanes; bit *= 2) {
            const int other = (lane ^ bit) & -bit;
            const T half = shuffle(x, first + other, warp_size, mask);
            x = choose(other < lanes, x + half, x);
        }
        return x;
    }

    // The thread's number in the block, where the lanes that are left over in each warp come last.
    BATCHLAS_DEVICE_FUNCTION int thread() const {
        const int warp = int(threadIdx.x) / warp_size, spare = warp_size % lanes, used = warp_size - spare;
        return first < used ? warp * used + first + lane
                            : int(blockDim.x) / warp_size * used + warp * spare + lane;
    }
};

} // namespace batchlas::detail
