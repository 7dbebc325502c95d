// The reduction of a triangle that is too large for the registers, until what is left of it fits them. The
// leading strips, which live longest, are in shared memory, and any others in the workspace. A warp takes a
// strip at a time, with a lane for each row.
#pragma once

#include "cuda/eigen/blocks_reduction.cuh"

namespace {

constexpr int vecs = width / per_vector;
using Entries = Vec<T, per_vector>;

// A row of a strip.
struct Row {
    Entries of[vecs];

    BATCHLAS_DEVICE_FUNCTION T &operator[](int j) { return of[j / per_vector].at[j % per_vector]; }

    BATCHLAS_DEVICE_FUNCTION void load(const T *first, int pitch) {
#pragma unroll
        for (int vec = 0; vec < vecs; vec++)
            of[vec] = reinterpret_cast<const Entries *>(first)[vec * pitch];
    }

    BATCHLAS_DEVICE_FUNCTION void store(T *first, int pitch) const {
#pragma unroll
        for (int vec = 0; vec < vecs; vec++)
            reinterpret_cast<Entries *>(first)[vec * pitch] = of[vec];
    }
};

// With `Shared`, several blocks have an item, and its strips are dealt out to all their warps.
template <bool Shared> struct Strips : Reduction {
    const int blocks = Shared ? stage.blocks_per_item : 1;
    T *const resident = across + warps * pitch;

    BATCHLAS_DEVICE_FUNCTION explicit Strips(const Stage<T> &stage)
        : Reduction{stage, Shared ? blockIdx.x / stage.blocks_per_item : blockIdx.x,
                    Shared ? int(blockIdx.x) % stage.blocks_per_item : 0, stage.work.warps,
                    round_up(stage.work.n, 8)} {}

    BATCHLAS_DEVICE_FUNCTION bool is_spilled(int strip) const {
        return Shared || strip >= stage.work.resident_strips;
    }

    BATCHLAS_DEVICE_FUNCTION T *spilled(int strip) const { return strip_in_workspace(stage.work, item, strip); }

    BATCHLAS_DEVICE_FUNCTION T *entries(int strip) const {
        return is_spilled(strip) ? spilled(strip) : resident + batchlas_strip_start(width, strip);
    }

    BATCHLAS_DEVICE_FUNCTION const T *column(int j) const { return entries(j / width) + column_in_strip(j); }

    // Strips are dealt back and forth from the longest on, to even out the work. A warp takes its own in that
    // order, or `backwards`.
    template <class Body>
    BATCHLAS_DEVICE_FUNCTION void each_strip(int order, Body body, bool backwards = false) const {
        const int rank = warp * blocks + block, ranks = warps * blocks,
                  longest = ceil_div(order, width) - 1 - rank;
        int strip = longest, step = 2 * (ranks - rank) - 1;
        for (; backwards && strip >= step; step = 2 * ranks - step)
            strip -= step;
        step = backwards ? step - 2 * ranks : step;
        const int turn = backwards ? -2 * ranks : 2 * ranks;
        for (; strip >= 0 && (!backwards || strip <= longest); strip -= step, step = turn - step)
            body(strip, (strip + 1) * width);
    }

    // Returns whether there is anything to reduce.
    BATCHLAS_DEVICE_FUNCTION bool load(batchlas_eigenpairs pairs) {
        const int n = int(pairs.n);
        const auto place = [&](int i) { return stage.problem.upper || i >= n ? i : n - 1 - i; };
        const Matrix<T> a = stage.problem.a.columns(item);
        int magnitude = 0;
        each_strip(n, [&](int strip, int length) {
            for (int i = lane; i < length; i += warp_size) {
                Row row;
#pragma unroll
                for (int j = 0; j < width; j++)
                    row[j] = stage.problem.entry(a, place(i), place(strip * width + j), n);
#pragma unroll
                for (int j = 0; j < width; j++)
                    magnitude = max_of(magnitude, magnitude_of(row[j]));
                row.store(entries(strip) + i * per_vector, length);
            }
        });
        const auto scaling = ItemScaling<R>::of(block_max(magnitude, reinterpret_cast<int *>(totals)));
        if (threadIdx.x == 0)
            stage.work.items[item] = item_state(pairs, scaling);
        each_strip(n, [&](int strip, int length) {
            T *const first = entries(strip);
            for (int i = lane; i < length * width; i += warp_size)
                first[i] = scaling(first[i]);
        });
        __syncthreads();
        return n > 0 && scaling.finite;
    }

    BATCHLAS_DEVICE_FUNCTION void start_from(int last, const T *given, int step) const {
        start(last, [&](int i) { return given[i * step]; });
        store_last_row(last, given[last * step]);
    }

    // A lane has `Depth` rows in flight. The warp has sums for the first `summed` rows already.
    template <int Depth>
    BATCHLAS_DEVICE_FUNCTION void sweep(T *first, int length, int summed, Totals &total, T *products) {
        const int corner = length - width;
        Row of_v, of_w, of_x, rows[Depth];
        of_v.load(v + corner, 1);
        of_w.load(w + corner, 1);
        of_x.load(x + corner, 1);
        T sums[width] = {};
        T *const own = across + warp * pitch;
#pragma unroll 1
        for (int top = lane; top < length; top += Depth * warp_size) {
#pragma unroll
            for (int k = 0; k < Depth; k++)
                if (const int i = top + k * warp_size; !k || i < length)
                    rows[k].load(first + i * per_vector, length);
#pragma unroll
            for (int k = 0; k < Depth; k++) {
                const int i = top + k * warp_size;
                if (k && i >= length)
                    break;
                const T v_i = v[i], w_i = w[i], x_i = x[i], before = i < min_of(summed, corner) ? own[i] : T{};
                T sum = {};
#pragma unroll
                for (int j = 0; j < width; j++) {
                    T &a = rows[k][j];
                    a = multiply_add(-v_i, conjugate(of_w[j]), multiply_add(-w_i, conjugate(of_v[j]), a));
                    sum = multiply_add(a, of_x[j], sum);
                    sums[j] = multiply_add(conjugate(a), x_i, sums[j]);
                }
                rows[k].store(first + i * per_vector, length);
                total.at[1] = multiply_add(real_part(conjugate(x_i) * sum), R(i < corner ? 2 : 1), total.at[1]);
                if (i < corner)
                    own[i] = before + sum;
                else
                    total.at[0] += squared_modulus(x_i);
            }
        }
        const T sum = fold<16, 8, 4, 2, 1>(sums, lane);
        if (lane % (warp_size / width) == 0)
            products[corner + lane / (warp_size / width)] = sum;
    }

    // `products` receives the sums down the columns. In real types, each pass over the workspace begins where
    // the last one ended, which is still in the cache.
    BATCHLAS_DEVICE_FUNCTION void pass(int order, T *products) {
        Totals total = {};
        int summed = 0;
        const auto take = [&](int strip, int length) {
            if (is_spilled(strip))
                sweep<vecs == 2 ? 4 : 3>(spilled(strip), length, summed, total, products);
            else
                sweep<1>(resident + batchlas_strip_start(width, strip), length, summed, total, products);
            summed = max_of(summed, length - width);
        };
        each_strip(order, take, !is_complex<T> && order % 2);
        store_totals(total);
    }

    // Of the `count` warps or blocks, only those with a strip to the right of a row have a sum for it.
    BATCHLAS_DEVICE_FUNCTION void reflect_from(int pivot, const Sums &sums) {
        reflect(pivot, sums, [&](int i) { return min_of(sums.count, pivot / width - i / width); });
    }

    // Leaves the live triangle of this order in the workspace, with x as its next column.
    BATCHLAS_DEVICE_FUNCTION void hand_over(int order) const {
        const int entries = batchlas_strip_start(width, min_of(stage.work.resident_strips, order / width));
        for (int i = int(threadIdx.x); i < entries; i += int(blockDim.x))
            spilled(0)[i] = resident[i];
        for (int i = int(threadIdx.x); i < order && !block; i += int(blockDim.x))
            spilled(order / width)[i * per_vector] = x[i];
    }
};

} // namespace
