// Householder reduction to a real tridiagonal, from the last column to the first: what does not depend on where
// the matrix is kept.
//
// A step makes one pass over the upper triangle, which applies the last reflector and multiplies by the next
// column x, and so touches each entry once. The reflector's vector differs from x only at the pivot, by x's
// norm. So the pass forms A x before that norm is known, and a multiple of A's pivot column corrects it
// afterwards. A step then needs only two barriers.
#pragma once

#include "cuda/eigen/blocks_stage.cuh"
#include <batchlas/detail/group.cuh>
#include <batchlas/detail/reflector.cuh>

namespace {

using T = BATCHLAS_SCALAR;
using R = Real<T>;

// Adds up each of the sums over the lanes whose numbers differ in these bits. While there are several, a step
// hands over half of them, which takes far fewer shuffles than a butterfly for each. So a lane gets the one
// whose index the leading `Bits` of its number spell.
template <int Bit, int... Bits, int N> BATCHLAS_DEVICE_FUNCTION T fold(const T (&sums)[N], int lane) {
    constexpr int half = N / 2;
    const bool second = lane & Bit;
    T kept[max_of(half, 1)];
#pragma unroll
    for (int j = 0; j < max_of(half, 1); j++)
        kept[j] =
            choose(second, sums[j + half], sums[j]) + shuffle_xor(choose(second, sums[j], sums[j + half]), Bit);
    if constexpr (sizeof...(Bits) > 0)
        return fold<Bits...>(kept, lane);
    else
        return kept[0];
}

using Totals = Vec<R, 2>; // of x^H x and x^H A x

// What a pass leaves for the next reflector. A x is the sum of `down` and of some rows of `across`.
struct Sums {
    T head;        // x's entry at the pivot
    const T *next; // A's pivot column, whose entries are `step` apart
    int step;
    const T *x, *down, *across;
    const Totals *totals; // from each of `count` warps or blocks
    int count;
};

// The vectors of a step, in shared memory. Of several blocks that share an item, only the first writes results.
struct Reduction {
    const Stage<T> &stage;
    const int64_t item;
    const int block, warps, pitch;
    const int lane = int(threadIdx.x) % warp_size, warp = int(threadIdx.x) / warp_size;

    // The update A -= v w^H + w v^H is pending. All these are zero past the live rows.
    T *const heads = shared_memory<T>(), *const v = heads + BATCHLAS_REDUCTION_SCALARS, *const w = v + pitch,
             *const x = w + pitch, *const down = x + pitch, *const across = down + pitch;
    Totals *const totals = reinterpret_cast<Totals *>(heads + 4);

    // Makes x of the column `last`, whose entries come from `given`, with no update pending.
    template <class Given> BATCHLAS_DEVICE_FUNCTION void start(int last, Given given) const {
        for (int i = int(threadIdx.x); i < pitch; i += int(blockDim.x)) {
            v[i] = w[i] = T{};
            x[i] = i < last ? given(i) : T{};
            if (i == last - 1)
                heads[i % 2] = x[i];
        }
    }

    BATCHLAS_DEVICE_FUNCTION void store_last_row(int last, T diagonal) const {
        if (!block && !threadIdx.x)
            stage.tridiagonal(item)[last] = {real_part(diagonal), 0};
    }

    // The two sums go to the two halves of the warp.
    BATCHLAS_DEVICE_FUNCTION void store_totals(Totals total) const {
        const bool second = lane >= warp_size / 2;
        const R sum =
            group_sum<warp_size / 2>(choose(second, total.at[1], total.at[0]) +
                                     shuffle_xor(choose(second, total.at[0], total.at[1]), warp_size / 2));
        if (lane % (warp_size / 2) == 0)
            totals[warp].at[second] = sum;
    }

    // Makes the reflector for x, its update, and the next x, with a thread for each row.
    // `shares(i)` counts the rows of `across` that have a share of entry i.
    template <class Shares> BATCHLAS_DEVICE_FUNCTION void reflect(int pivot, const Sums &sums, Shares shares) {
        const bool closes = warp == warps - 1; // it has the least else to do
        if (warp * warp_size >= pivot && !closes)
            return;
        const auto product_at = [&](int i) {
            T sum = sums.down[i];
#pragma unroll 8
            for (int other = 0; other < shares(i); other++)
                sum = sum + sums.across[other * pitch + i];
            return sum;
        };
        const R corner = real_part(sums.next[pivot * sums.step]);
        const T head = sums.head, product = product_at(pivot);
        Totals total = sums.totals[0];
#pragma unroll 8
        for (int other = 1; other < sums.count; other++)
            total = {total.at[0] + sums.totals[other].at[0], total.at[1] + sums.totals[other].at[1]};
        const auto h = Reflector<T>::of(head, total.at[0]);
        const T tau = h.normalised_tau();
        const R form =
            multiply_add(multiply_add(total.at[1], h.inverse, 2 * real_part(product)), h.inverse, corner);
        const R half = R(0.5) * squared_modulus(tau) * form;
        const T v_pivot = h.inverse * head + number<T>(1);
        const T w_pivot = tau * (h.inverse * product + number<T>(corner)) - half * v_pivot;
        T *const saved = stage.work.reflectors && !block ? stage.reflectors(item) : nullptr;
        const int start = saved ? batchlas_reflector_start(&stage.work, pivot) : 0;
        for (int i = int(threadIdx.x); i < pivot; i += warps * warp_size) {
            const T a = sums.next[i * sums.step], v_i = h.inverse * sums.x[i];
            const T w_i = tau * (h.inverse * product_at(i) + a) - half * v_i;
            const T x_i = multiply_add(-v_i, conjugate(w_pivot), multiply_add(-w_i, conjugate(v_pivot), a));
            v[i] = v_i;
            w[i] = w_i;
            x[i] = x_i;
            if (i == pivot - 1)
                heads[i % 2] = x_i;
            if (saved)
                saved[start + i] = v_i;
        }
        if (closes && saved) {
#pragma unroll 1
            for (int i = pivot + lane; i <= (pivot | (batchlas_phase_step(&stage.work) - 1)); i += warp_size)
                saved[start + i] = choose(i == pivot, v_pivot, T{});
        }
        if (closes && !lane) {
            v[pivot] = w[pivot] = x[pivot] = T{};
            if (!block)
                stage.tridiagonal(item)[pivot] = {corner - 2 * real_part(v_pivot * conjugate(w_pivot)),
                                                  -h.norm};
            if (saved)
                saved[pivot] = tau;
        }
    }
};

// The layout of the triangle in memory: strips of a few columns, each down to the end of its diagonal block. A
// strip is [vector][row], with vectors of 16 bytes along the rows.
constexpr int width = sizeof(T) == 4 ? 8 : 4, per_vector = per_16_bytes<T>;

// Where column j begins in its strip. Its entries are per_vector apart.
BATCHLAS_DEVICE_FUNCTION int column_in_strip(int j) {
    return j % width / per_vector * per_vector * (j / width + 1) * width + j % per_vector;
}

BATCHLAS_DEVICE_FUNCTION T *strip_in_workspace(const batchlas_blocks_work &work, int64_t item, int strip) {
    return static_cast<T *>(work.spilled) + item * work.spilled_entries + batchlas_strip_start(width, strip);
}

} // namespace
