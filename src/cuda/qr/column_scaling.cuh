// What the threads that share a column do together: reductions, scaling, and finding its reflector.
#pragma once

#include "cuda/qr/kernels.h"
#include "device/launch.cuh"
#include "device/precision.cuh"

namespace {

// An aligned run of threads, whose count is a power of two. The whole warp takes part in each of its
// operations, or the whole block if the run is longer than a warp.
struct Group {
    static constexpr int slot_bytes = 128, most_warps = 16;

    int count;
    char *exchange;
    int turn = 0; // two sets of slots in turn save a second barrier

    static int covering(int64_t length, int most) {
        int count = 1;
        while (count < length && count < most)
            count *= 2;
        return count;
    }

    BATCHLAS_ANYWHERE static int exchange_bytes(int count) {
        return count > warp_size ? 2 * most_warps * slot_bytes : 0;
    }

    // Whether any thread that takes part votes yes, in this run or another.
    BATCHLAS_DEVICE_FUNCTION bool any(bool vote) const {
        return count > warp_size ? __syncthreads_or(vote) : __any_sync(all_lanes, vote);
    }

    // Combines the values from `First` on. Every thread gets the same bits.
    template <int First, class U, int N, class Combine>
    BATCHLAS_DEVICE_FUNCTION void reduce(U (&x)[N], Combine combine) {
        static_assert(sizeof x <= slot_bytes);
#pragma unroll
        for (int bit = 1; bit < warp_size; bit *= 2) {
            if (bit >= count)
                return;
#pragma unroll
            for (int i = First; i < N; i++)
                x[i] = combine(x[i], shuffle_xor(x[i], bit));
        }
        if (count == warp_size)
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
        reduce<First>(x, [](U y, U z) { return y + z; });
    }

    template <int N> BATCHLAS_DEVICE_FUNCTION void maximum(int (&x)[N]) {
        reduce<0>(x, [](int y, int z) { return max_of(y, z); });
    }
};

// How a column with the given magnitude is scaled: not at all while its squares are far from both ends of the
// range.
template <class R> BATCHLAS_DEVICE_FUNCTION Scaling<R> scaling_for(int magnitude) {
    constexpr R bound = R(is_single<R> ? 0x1p20 : 0x1p200);
    const bool safe = magnitude > magnitude_of(1 / bound) && magnitude < magnitude_of(bound);
    return Scaling<R>::of(safe ? magnitude_of(R(1)) : magnitude);
}

template <class T> BATCHLAS_DEVICE_FUNCTION Real<T> add_square(T x, Real<T> sum) {
    sum = multiply_add(real_part(x), real_part(x), sum);
    return is_complex<T> ? multiply_add(imaginary_part(x), imaginary_part(x), sum) : sum;
}

// LAPACK's I - tau v v^H, whose adjoint takes a vector to beta times its first unit vector. Below its leading
// 1, v is the vector times `factor`.
template <class T> struct Reflector {
    using R = Real<T>;

    // A thread's share of a vector: the first entry, and the sum of the squares of the others.
    struct Share {
        T head;
        R tail;
    };

    // Below this, a sum of squares may have lost digits to underflow.
    static constexpr R least_squares = R(is_single<R> ? 0x1p-80 : 0x1p-800);

    T tau, factor;
    R beta;

    // `measure` gives this thread's Share. What is left of a column can be so small that its squares underflow;
    // `enlarge` then multiplies it by a power of two, unless it is not `wanted`.
    template <class Measure, class Enlarge>
    BATCHLAS_DEVICE_FUNCTION static Reflector find(Group &subgroup, bool wanted, Measure measure,
                                                   Enlarge enlarge) {
        constexpr R gain = R(is_single<R> ? 0x1p96 : 0x1p700);
        const auto total = [&] {
            const Share share = measure();
            R parts[is_complex<T> ? 3 : 2] = {share.tail, real_part(share.head)};
            if constexpr (is_complex<T>)
                parts[2] = imaginary_part(share.head);
            subgroup.sum(parts);
            return Share{number<T>(parts[1], parts[is_complex<T> ? 2 : 1]), parts[0]};
        };
        Share whole = total();
        const bool underflows = wanted && add_square(whole.head, whole.tail) < least_squares;
        if (lanes.any(underflows)) {
            enlarge(underflows ? gain : 1);
            whole = total();
        }
        return of(whole.head, add_square(whole.head, whole.tail),
                  whole.tail == 0 && imaginary_part(whole.head) == 0, underflows ? 1 / gain : 1);
    }

  private:
    BATCHLAS_DEVICE_FUNCTION static Reflector of(T head, R squared, bool identity, R loss) {
        const R inverse = copysign(inverse_root(squared), real_part(head)), norm = squared * inverse;
        return {choose(identity, T{}, number<T>(1) + inverse * head),
                choose(identity, T{}, reciprocal(head + number<T>(norm))),
                loss * (identity ? real_part(head) : -norm)};
    }
};

// A view, or its transpose, as a kernel addresses it.
template <class T> struct Entries {
    T *data;
    int64_t rows, cols, down, across, stride;

    static Entries of(const batchlas_view &v, bool transposed = false) {
        T *const data = static_cast<T *>(v.data);
        return transposed ? Entries{data, v.cols, v.rows, v.ld, 1, v.stride}
                          : Entries{data, v.rows, v.cols, 1, v.ld, v.stride};
    }

    BATCHLAS_DEVICE_FUNCTION T &operator()(int64_t row, int64_t col, int64_t item) const {
        return data[item * stride + col * across + row * down];
    }
};

} // namespace
