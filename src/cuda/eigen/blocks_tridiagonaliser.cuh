// Householder reduction to a real tridiagonal, from the last column to the first.
//
// The upper triangle is kept as strips of a few columns, each down to the end of its diagonal block. The
// leading strips, which live longest, are in shared memory, and any others in the workspace. A warp takes a
// strip at a time, with a lane for each row. A step makes one pass, which applies the last reflector and
// multiplies by the next column x, and so touches each entry once. The reflector's vector differs from x only
// at the pivot, by x's norm. So the pass forms A x before that norm is known, and a multiple of A's pivot
// column corrects it afterwards. A step then needs only two barriers.
#pragma once

#include "cuda/eigen/blocks_stage.cuh"
#include <batchlas/detail/group.cuh>
#include <batchlas/detail/reflector.cuh>

namespace {

using T = BATCHLAS_SCALAR;
using R = Real<T>;

constexpr int width = sizeof(T) == 4 ? 8 : 4, per_vector = per_16_bytes<T>, vecs = width / per_vector;
using Entries = Vec<T, per_vector>;

// A row of a strip. In memory a strip is [vector][row].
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

// Lane l gets the warp's sum of sums[l / (32 / width)]. Each step hands over half of the sums that are left,
// which takes a quarter or less of the shuffles of a butterfly for each.
BATCHLAS_DEVICE_FUNCTION T fold(T (&sums)[width], int lane) {
#pragma unroll
    for (int half = width / 2; half; half /= 2) {
        const int bit = half * (warp_size / width);
        const bool second = lane & bit;
#pragma unroll
        for (int j = 0; j < half; j++)
            sums[j] = choose(second, sums[j + half], sums[j]) +
                      shuffle_xor(choose(second, sums[j], sums[j + half]), bit);
    }
    return group_sum<warp_size / width>(sums[0]);
}

using Totals = Vec<R, 2>; // of x^H x and x^H A x

// What a pass leaves for the next reflector. A x is the sum of `down`, from each column's strip, and of a row
// of `across` from each of `count` warps or blocks.
struct Sums {
    T head;        // x's entry at the pivot
    const T *next; // A's pivot column, whose entries are `step` apart
    int step, count;
    const T *x, *down, *across;
    const Totals *totals;
};

// With `Shared`, several blocks have an item, and its strips are dealt out to all their warps.
template <bool Spills, bool Shared = false> struct Tridiagonaliser {
    const Stage<T> &stage;
    const int blocks = Shared ? stage.blocks_per_item : 1, block = int(blockIdx.x) % blocks;
    const int64_t item = blockIdx.x / blocks;
    const int lane = int(threadIdx.x) % warp_size, warp = int(threadIdx.x) / warp_size,
              warps = stage.work.warps;
    const int pitch = round_up(stage.work.n, 8);

    // The update A -= v w^H + w v^H is pending. All these are zero past the live rows.
    T *const heads = shared_memory<T>(), *const v = heads + 48, *const w = v + pitch, *const x = w + pitch,
             *const down = x + pitch, *const across = down + pitch, *const resident = across + warps * pitch;
    Totals *const totals = reinterpret_cast<Totals *>(heads + 4);

    BATCHLAS_DEVICE_FUNCTION explicit Tridiagonaliser(const Stage<T> &stage) : stage(stage) {}

    BATCHLAS_DEVICE_FUNCTION bool is_spilled(int strip) const {
        return Spills && strip >= stage.work.resident_strips;
    }

    BATCHLAS_DEVICE_FUNCTION T *spilled(int strip) const {
        return static_cast<T *>(stage.work.spilled) + item * stage.work.spilled_entries +
               (batchlas_strip_start(width, strip) - batchlas_strip_start(width, stage.work.resident_strips));
    }

    BATCHLAS_DEVICE_FUNCTION T *entries(int strip) const {
        return is_spilled(strip) ? spilled(strip) : resident + batchlas_strip_start(width, strip);
    }

    // Its entries are per_vector apart.
    BATCHLAS_DEVICE_FUNCTION const T *column(int j) const {
        return entries(j / width) + j % width / per_vector * per_vector * (j / width + 1) * width +
               j % per_vector;
    }

    // The longest strips come first, and are dealt back and forth to even out the work.
    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_strip(int order, Body body) const {
        const int rank = warp * blocks + block, ranks = warps * blocks;
        int step = 2 * (ranks - rank) - 1;
        for (int strip = ceil_div(order, width) - 1 - rank; strip >= 0; strip -= step, step = 2 * ranks - step)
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

    BATCHLAS_DEVICE_FUNCTION void start(int last, const T *given, int step) {
        for (int i = int(threadIdx.x); i < pitch; i += int(blockDim.x)) {
            v[i] = w[i] = T{};
            x[i] = i < last ? given[i * step] : T{};
            if (i == last - 1)
                heads[i % 2] = x[i];
            if (i == last && !block)
                stage.tridiagonal(item)[i] = {real_part(given[i * step]), 0};
        }
    }

    // A lane has `Depth` rows in flight.
    template <int Depth>
    BATCHLAS_DEVICE_FUNCTION void sweep(T *first, int length, bool adds, Totals &total, T *products) {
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
                const T v_i = v[i], w_i = w[i], x_i = x[i], before = adds && i < corner ? own[i] : T{};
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
        const T sum = fold(sums, lane);
        if (lane % (warp_size / width) == 0)
            products[corner + lane / (warp_size / width)] = sum;
    }

    // `products` receives the sums down the columns.
    BATCHLAS_DEVICE_FUNCTION void pass(int order, T *products) {
        Totals total = {};
        bool adds = false;
        each_strip(order, [&](int strip, int length) {
            if (is_spilled(strip))
                sweep<vecs == 2 ? 4 : 3>(spilled(strip), length, adds, total, products);
            else
                sweep<1>(resident + batchlas_strip_start(width, strip), length, adds, total, products);
            adds = true;
        });
        if (!adds)
            return;
        // The two sums go to the two halves of the warp.
        const bool second = lane >= warp_size / 2;
        R sum = choose(second, total.at[1], total.at[0]) +
                shuffle_xor(choose(second, total.at[0], total.at[1]), warp_size / 2);
        sum = group_sum<warp_size / 2>(sum);
        if (lane % (warp_size / 2) == 0)
            totals[warp].at[second] = sum;
    }

    BATCHLAS_DEVICE_FUNCTION Sums own_sums(int pivot) const {
        return {heads[pivot % 2], column(pivot), per_vector, warps, x, down, across, totals};
    }

    // Makes the reflector for x, its update, and the next x, with a thread for each row.
    BATCHLAS_DEVICE_FUNCTION void reflect(int pivot, const Sums &sums) {
        const int last_strip = pivot / width;
        const R corner = real_part(sums.next[pivot * sums.step]);
        const T head = sums.head, product = sums.down[pivot];
        Totals total = sums.totals[0];
#pragma unroll 4
        for (int other = 1; other < min_of(sums.count, last_strip + 1); other++)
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
        for (int i = int(threadIdx.x); i < pivot; i += int(blockDim.x)) {
            const T a = sums.next[i * sums.step], v_i = h.inverse * sums.x[i];
            T sum = sums.down[i];
#pragma unroll 4
            for (int other = 0; other < min_of(sums.count, last_strip - i / width); other++)
                sum = sum + sums.across[other * pitch + i];
            const T w_i = tau * (h.inverse * sum + a) - half * v_i;
            const T x_i = multiply_add(-v_i, conjugate(w_pivot), multiply_add(-w_i, conjugate(v_pivot), a));
            v[i] = v_i;
            w[i] = w_i;
            x[i] = x_i;
            if (i == pivot - 1)
                heads[i % 2] = x_i;
            if (saved)
                saved[start + i] = v_i;
        }
        if (threadIdx.x == 0) {
            v[pivot] = w[pivot] = x[pivot] = T{};
            if (!block)
                stage.tridiagonal(item)[pivot] = {corner - 2 * real_part(v_pivot * conjugate(w_pivot)),
                                                  -h.norm};
            if (saved) {
                saved[pivot] = tau;
                saved[start + pivot] = v_pivot;
            }
        }
    }

    // The last warp has the least else to do.
    BATCHLAS_DEVICE_FUNCTION void pad_reflector(int pivot) const {
        if (block || warp != warps - 1 || !stage.work.reflectors)
            return;
        T *const saved = stage.reflectors(item) + batchlas_reflector_start(&stage.work, pivot);
        for (int i = pivot + 1 + lane; i <= (pivot | (stage.work.phase_step - 1)); i += warp_size)
            saved[i] = T{};
    }
};

} // namespace
