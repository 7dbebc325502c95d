// gemv uses each entry of a once, so it goes from memory straight to registers. A group of 1 to 32 lanes owns a
// few neighbouring entries of one item's y, shares out their inner dimension, and adds up by shuffles. Groups
// are numbered through the batch, so a warp may hold many items or a part of one. Loads run down a's stored
// columns, up to 16 bytes at a time, and a lane starts several before it uses the first. So they hold terms of
// one sum where a is transposed, which is the form called Dots here, and otherwise terms of neighbouring sums.
#include "cuda/blas/kernels.h"
#include "device/batch.cuh"
#include "device/info.cuh"
#include "device/register_tile.cuh"

namespace {

constexpr int threads = 64;

template <class T> struct Plan {
    Batch<T> a, x, y;
    Factors<T> factors;
    int64_t m, k;
    ItemScalars<T> alphas, betas;
    bool transposed, mixed, multiplies;
    int64_t groups; // of an item
    int group_bits; // a group has 2^group_bits lanes
    Reporter report;

    BATCHLAS_DEVICE_FUNCTION void make_plain() {
        a.make_plain();
        x.make_plain();
        y.make_plain();
        alphas = betas = {};
        report.items = nullptr;
    }
};

// A sign of -1 conjugates x and later the sum, which comes to conjugating a.
template <class T> BATCHLAS_DEVICE_FUNCTION T with_sign(T x, Real<T> sign) {
    return number<T>(real_part(x), sign * imaginary_part(x));
}

// One lane's part of the sums for `count` entries of y, of which there are up to `outputs`.
template <class T, int Width, bool Dots> struct Sums {
    using Vec16 = Vec<T, Width>;
    static constexpr int outputs = !Dots ? Width : sizeof(T) > 8 ? 2 : 4;
    static constexpr int loads = sizeof(Vec16) > 4 ? 4 : 8;
    static constexpr int steps = Dots ? loads / outputs : loads, step = max_of(Dots ? Width : 0, 1);

    T sum[outputs] = {};

    // Columns `first`, `first + lanes`, ... of a strip of rows.
    BATCHLAS_DEVICE_FUNCTION void add_columns(const T *a, int64_t ld, const T *x, int64_t inc, int64_t first,
                                              int lanes, int64_t k) {
        a += first * ld;
        x += first * inc;
#pragma unroll 1
        for (int64_t left = k - first; left > 0; left -= steps * lanes) {
            const int here = int(min_of<int64_t>(left, steps * lanes));
            Vec16 of_a[steps] = {};
            T of_x[steps] = {};
#pragma unroll
            for (int s = 0; s < steps; s++, a += lanes * ld, x += lanes * inc)
                if (s * lanes < here) {
                    of_a[s] = *reinterpret_cast<const Vec16 *>(a);
                    of_x[s] = *x;
                }
#pragma unroll
            for (int s = 0; s < steps; s++)
#pragma unroll
                for (int i = 0; i < Width; i++)
                    sum[i] = multiply_add(of_a[s].at[i], of_x[s], sum[i]);
        }
    }

    // Vectors `first`, `first + lanes`, ... of `count` sums. A vector may reach past k, but not past the view.
    BATCHLAS_DEVICE_FUNCTION void add_dots(const T *a, int64_t next_sum, int64_t next_term, const T *x,
                                           int64_t inc, int64_t first, int lanes, int64_t k, int count,
                                           Real<T> sign) {
        const int apart = lanes * Width;
        if (Width > 1)
            next_term = inc = 1;
        a += first * Width * next_term;
        x += first * Width * inc;
#pragma unroll 1
        for (int64_t left = k - first * Width; left > 0; left -= steps * apart) {
            const int here = int(min_of<int64_t>(left, steps * apart));
            Vec16 of_a[steps][outputs] = {}, of_x[steps] = {};
#pragma unroll
            for (int s = 0; s < steps; s++, a += apart * next_term, x += apart * inc) {
                if (s * apart >= here)
                    continue;
                of_x[s] = *reinterpret_cast<const Vec16 *>(x);
#pragma unroll
                for (int j = 0; j < outputs; j++)
                    if (j < count)
                        of_a[s][j] = *reinterpret_cast<const Vec16 *>(a + j * next_sum);
            }
#pragma unroll
            for (int s = 0; s < steps; s++)
#pragma unroll
                for (int i = 0; i < Width; i++)
#pragma unroll
                    for (int j = 0; j < outputs; j++)
                        if (!i || s * apart + i < here)
                            sum[j] = multiply_add(of_a[s][j].at[i], with_sign(of_x[s].at[i], sign), sum[j]);
        }
    }
};

template <class T, int Width, bool Dots, bool Plain>
__global__ void __launch_bounds__(threads) gemv(const __grid_constant__ Plan<T> given) {
    const Plan<T> &plan = as_compiled<Plain>(given);
    using Own = Sums<T, Width, Dots>;
    using Vec16 = typename Own::Vec16;
    // Neighbouring lanes take neighbouring addresses: they are of one group in dots, and else not.
    const int lanes = 1 << plan.group_bits, in_warp = warp_size >> plan.group_bits,
              lane = int(threadIdx.x) % warp_size;
    const int rank = Dots ? lane & (lanes - 1) : lane >> (5 - plan.group_bits);
    const int64_t warp = int64_t(blockIdx.x) * (threads / warp_size) + threadIdx.x / warp_size;
    const int64_t group = warp * in_warp + (Dots ? lane >> plan.group_bits : lane & (in_warp - 1));
    const int64_t item = plan.groups == 1 ? group : group / plan.groups,
                  first = (group - item * plan.groups) * Own::outputs;

    batchlas_product size = {};
    if (item < plan.a.shape.batch) {
        size = plan.mixed ? batchlas_gemv_of(&plan.a.shape, plan.transposed, &plan.x.shape, &plan.y.shape, item)
                          : batchlas_product{plan.m, 1, plan.k, 0};
        if (!first && !rank)
            plan.report(item, size.info);
    }
    const int count = int(max_of<int64_t>(min_of<int64_t>(size.m - first, Own::outputs), 0));
    Factors<T> factors = !count ? plan.factors : plan.factors.for_item(plan.alphas, plan.betas, item);
    const int64_t k = count && (Plain ? plan.multiplies : !is_zero(factors.alpha)) ? size.k : 0;

    const auto stored = [&](int vec) -> Vec16 & {
        return *reinterpret_cast<Vec16 *>(&plan.y.columns(item)(0, first + vec * Width));
    };
    const auto stores = [&](int vec) { return (vec & (lanes - 1)) == rank && vec * Width < count; };

    constexpr int vecs = Own::outputs / Width;
    Vec16 old[vecs] = {};
#pragma unroll
    for (int vec = 0; vec < vecs; vec++)
        if (factors.reads_c && stores(vec))
            old[vec] = stored(vec);

    Own own;
    if (k) {
        const Matrix<T> a = plan.a.columns(item), x = plan.x.columns(item);
        const int64_t next_sum = plan.transposed ? a.across : 1, next_term = plan.transposed ? 1 : a.across;
        if constexpr (Dots)
            own.add_dots(a.data + first * next_sum, next_sum, next_term, x.data, x.across, rank, lanes, k,
                         count, plan.factors.sum_sign);
        else
            own.add_columns(a.data + first, a.across, x.data, x.across, rank, lanes, k);
    }
    butterfly<false>(own.sum, Dots ? 1 : in_warp, Dots ? lanes : warp_size, Plus{});

    factors.alpha = choose(k > 0, factors.alpha, T{});
#pragma unroll
    for (int vec = 0; vec < vecs; vec++)
        if (stores(vec))
            store_leading(stored(vec), factors.combine(own.sum + vec * Width, old[vec]), count - vec * Width);
}

template <class T, int Width, bool Dots, bool Plain = true>
batchlas_status start(batchlas_gpu *gpu, Plan<T> plan) {
    using Own = Sums<T, Width, Dots>;
    const int64_t vecs = ceil_div<int64_t>(plan.k, Own::step);
    plan.groups = max_of<int64_t>(ceil_div<int64_t>(plan.m, Own::outputs), 1);
    const int64_t groups = plan.groups * plan.a.shape.batch,
                  planned = plan.groups * batchlas_planned_batch(gpu, plan.a.shape.batch);
    // A group grows while each lane keeps a round of loads and the group's addresses are too short a run, its
    // rounds too many or the card not full. Narrow loads are bound by instructions, and gain least from long
    // runs.
    constexpr int vec_bytes = sizeof(typename Own::Vec16), most_rounds = 8;
    const int64_t run = (Dots ? 1 : plan.groups) * vec_bytes,
                  resident = batchlas_tuning_for(&gpu->card, type_of<T>).resident_threads;
    const int long_run = vec_bytes < 16 ? 32 : Dots && !plan.mixed ? 512 : 128;
    const int64_t shared_out = (vec_bytes < 16 && vecs < 8 ? 0
                                : plan.mixed && Dots       ? ceil_div<int64_t>(vecs, 2)
                                                           : vecs);
    const auto grows = [&](int lanes) {
        return lanes < warp_size && 2 * lanes * Own::steps <= shared_out &&
               (run * lanes < long_run || lanes * Own::steps * most_rounds < vecs ||
                planned * lanes < resident);
    };
    while (grows(1 << plan.group_bits))
        plan.group_bits++;
    return launch(gpu, gemv<T, Width, Dots, Plain>, ceil_div<int64_t>(groups << plan.group_bits, threads),
                  threads, 0, plan);
}

// Whether every run of `length` entries is made of aligned vectors of `width`.
template <class T> bool has_vectors(int width, const batchlas_view &view, int64_t length, int64_t ld) {
    return reinterpret_cast<uintptr_t>(view.data) % (width * sizeof(T)) == 0 &&
           (length | ld | view.stride) % width == 0;
}

template <class T, int Width>
batchlas_status start_widest(batchlas_gpu *gpu, const batchlas_gemv_task &t, const Plan<T> &plan) {
    if constexpr (Width > 1) {
        const auto suits = [](const batchlas_view &v) {
            return v.ld == 1 && has_vectors<T>(Width, v, v.cols, 0);
        };
        if (!has_vectors<T>(Width, t.a, t.a.rows, t.a.ld) || !suits(t.y) || (plan.transposed && !suits(t.x)))
            return start_widest<T, Width / 2>(gpu, t, plan);
    }
    // A short column of floats is too little work for a lane, so it takes several as dots.
    const bool dots = plan.transposed || (Width * sizeof(T) == 4 && plan.m < 8);
    return dots ? start<T, Width, true>(gpu, plan) : start<T, Width, false>(gpu, plan);
}

} // namespace

batchlas_status batchlas_gemv_own(batchlas_gpu *gpu, const batchlas_gemv_task *t) {
    return with_type(t->a.type, [&](auto zero) {
        using T = decltype(zero);
        batchlas_gemm_task as_gemm = {};
        as_gemm.alpha = t->alpha;
        as_gemm.beta = t->beta;
        as_gemm.betas = t->betas;
        as_gemm.trans_a = t->trans;
        const bool transposed = t->trans != BATCHLAS_NO_TRANS;
        const Plan<T> plan = {Batch<T>::of(t->a),
                              Batch<T>::of(t->x),
                              Batch<T>::of(t->y),
                              Factors<T>::of(as_gemm),
                              t->y.cols,
                              t->x.cols,
                              ItemScalars<T>::of(t->alphas),
                              ItemScalars<T>::of(t->betas),
                              transposed,
                              batchlas_view_is_irregular(&t->a) || batchlas_view_is_irregular(&t->x) ||
                                  batchlas_view_is_irregular(&t->y),
                              !batchlas_is_zero(t->alpha),
                              0,
                              0,
                              Reporter::of(gpu, t->report)};
        // Only the kernel could tell whether a listed item is aligned, so those are read an entry at a time.
        if (plan.a.is_listed() || plan.x.is_listed() || plan.y.is_listed() || plan.report.items ||
            plan.alphas.exist() || plan.betas.exist())
            return transposed ? start<T, 1, true, false>(gpu, plan) : start<T, 1, false, false>(gpu, plan);
        return start_widest<T, per_16_bytes<T>>(gpu, *t, plan);
    });
}
