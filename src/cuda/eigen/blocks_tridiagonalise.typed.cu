// Householder reduction to a real tridiagonal, from the last column to the first, with a block for each item.
//
// The upper triangle is kept as strips of a few columns, each down to the end of its diagonal block. The
// leading strips, which live longest, are in shared memory, and any others in the workspace. A warp takes a
// strip at a time, with a lane for each row. A step makes one pass, which applies the last reflector and
// multiplies by the next column x, and so touches each entry once. The reflector's vector differs from x only
// at the pivot, by x's norm. So the pass forms A x before that norm is known, and a multiple of A's pivot
// column corrects it afterwards. A step then needs only two barriers.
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

template <bool Spills> struct Tridiagonaliser {
    using Totals = Vec<R, 2>; // of x^H x and x^H A x

    const Stage<T> &stage;
    const int64_t item = blockIdx.x;
    const int lane = int(threadIdx.x) % warp_size, warp = int(threadIdx.x) / warp_size,
              warps = stage.work.warps;
    const int pitch = round_up(stage.work.n, 8);

    // The update A -= v w^H + w v^H is pending. A x is the sum of `down`, from each column's strip, and of each
    // warp's `across`. All are zero past the live rows.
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
        int step = 2 * (warps - warp) - 1;
        for (int strip = ceil_div(order, width) - 1 - warp; strip >= 0; strip -= step, step = 2 * warps - step)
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

    BATCHLAS_DEVICE_FUNCTION void start(int last) {
        const T *const given = column(last);
        for (int i = int(threadIdx.x); i < pitch; i += int(blockDim.x)) {
            v[i] = w[i] = T{};
            x[i] = i < last ? given[i * per_vector] : T{};
            if (i == last - 1)
                heads[i % 2] = x[i];
            if (i == last)
                stage.tridiagonal(item)[i] = {real_part(given[i * per_vector]), 0};
        }
    }

    // A lane has `Depth` rows in flight.
    template <int Depth> BATCHLAS_DEVICE_FUNCTION void sweep(T *first, int length, bool adds, Totals &total) {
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
            down[corner + lane / (warp_size / width)] = sum;
    }

    BATCHLAS_DEVICE_FUNCTION void pass(int order) {
        Totals total = {};
        bool adds = false;
        each_strip(order, [&](int strip, int length) {
            if (is_spilled(strip))
                sweep<vecs == 2 ? 4 : 3>(spilled(strip), length, adds, total);
            else
                sweep<1>(resident + batchlas_strip_start(width, strip), length, adds, total);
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

    // Makes the reflector for x, its update, and the next x, with a thread for each row.
    BATCHLAS_DEVICE_FUNCTION void reflect(int pivot) {
        const int last_strip = pivot / width;
        const T *const next = column(pivot);
        const R corner = real_part(next[pivot * per_vector]);
        const T head = heads[pivot % 2], product = down[pivot];
        Totals total = totals[0];
#pragma unroll 4
        for (int other = 1; other < min_of(warps, last_strip + 1); other++)
            total = {total.at[0] + totals[other].at[0], total.at[1] + totals[other].at[1]};
        const auto h = Reflector<T>::of(head, total.at[0]);
        const T tau = h.normalised_tau();
        const R form =
            multiply_add(multiply_add(total.at[1], h.inverse, 2 * real_part(product)), h.inverse, corner);
        const R half = R(0.5) * squared_modulus(tau) * form;
        const T v_pivot = h.inverse * head + number<T>(1);
        const T w_pivot = tau * (h.inverse * product + number<T>(corner)) - half * v_pivot;
        T *const saved = stage.work.reflectors ? stage.reflectors(item) : nullptr;
        const int start = saved ? batchlas_reflector_start(&stage.work, pivot) : 0;
        for (int i = int(threadIdx.x); i < pivot; i += int(blockDim.x)) {
            const T a = next[i * per_vector], v_i = h.inverse * x[i];
            T sum = down[i];
#pragma unroll 4
            for (int other = 0; other < min_of(warps, last_strip - i / width); other++)
                sum = sum + across[other * pitch + i];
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
            stage.tridiagonal(item)[pivot] = {corner - 2 * real_part(v_pivot * conjugate(w_pivot)), -h.norm};
            if (saved) {
                saved[pivot] = tau;
                saved[start + pivot] = v_pivot;
            }
        }
    }

    // The last warp has the least else to do.
    BATCHLAS_DEVICE_FUNCTION void pad_reflector(int pivot) const {
        if (warp != warps - 1 || !stage.work.reflectors)
            return;
        T *const saved = stage.reflectors(item) + batchlas_reflector_start(&stage.work, pivot);
        for (int i = pivot + 1 + lane; i <= (pivot | (batchlas_phase_step(&stage.work) - 1)); i += warp_size)
            saved[i] = T{};
    }
};

template <bool Spills>
__global__ void __launch_bounds__(Spills && sizeof(T) == 16 ? 256 : 512)
    tridiagonalise(const __grid_constant__ Stage<T> stage) {
    Tridiagonaliser<Spills> tridiagonaliser(stage);
    const batchlas_eigenpairs pairs = stage.problem.pairs(tridiagonaliser.item);
    if (!tridiagonaliser.load(pairs))
        return;
    tridiagonaliser.start(int(pairs.n) - 1);
    for (int pivot = int(pairs.n) - 2; pivot >= 0; pivot--) {
        __syncthreads();
        tridiagonaliser.pass(pivot + 1);
        __syncthreads();
        if (tridiagonaliser.warp * warp_size <= pivot)
            tridiagonaliser.reflect(pivot);
        tridiagonaliser.pad_reflector(pivot);
    }
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_syev_tridiagonalise)(batchlas_gpu *gpu, const batchlas_syevx_task *task,
                                                             const batchlas_blocks_work *work) {
    const int entries =
        batchlas_reduction_extras(work->n, work->warps) + batchlas_strip_start(width, work->resident_strips);
    return launch(gpu, work->spilled_entries ? tridiagonalise<true> : tridiagonalise<false>, work->count,
                  work->warps * warp_size, entries * sizeof(T), Stage<T>::of(gpu, task, work));
}
