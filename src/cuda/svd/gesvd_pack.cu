// The copies on either side of gesvd's QR factorisation, and of cuSOLVER. A block owns an item.
#include "cuda/svd/operand.cuh"
#include <batchlas/detail/group.cuh>

#include <type_traits>

namespace {

constexpr int most_threads = 1024;

int threads_for(int64_t entries) {
    return int(batchlas_min(batchlas_round_up(batchlas_ceil_div(entries, 8), warp_size), most_threads));
}

template <class T, class To> struct Packing {
    AdjointBatch<T> from;
    AdjointBatch<To> to;
    int32_t *magnitudes;
};

// Calls body(row, col) for this thread's entries, without a division for each.
template <class T, class Body> BATCHLAS_DEVICE_FUNCTION void each_entry(const AdjointMatrix<T> &x, Body body) {
    if (!x.rows)
        return;
    const auto height = unsigned(min_of<int64_t>(x.rows, most_threads + 1));
    const unsigned across = blockDim.x / height, down = blockDim.x % height;
    int64_t row = threadIdx.x % height, col = threadIdx.x / height;
#pragma unroll 4
    for (int64_t at = threadIdx.x; at < x.rows * x.cols; at += blockDim.x) {
        body(row, col);
        row += down;
        col += across + (row >= x.rows);
        row -= row >= x.rows ? x.rows : 0;
    }
}

template <class T, class To>
__global__ void __launch_bounds__(most_threads) pack(const __grid_constant__ Packing<T, To> p) {
    using R = Real<T>;
    const int64_t item = blockIdx.x;
    const AdjointMatrix<T> from = p.from[item];
    const AdjointMatrix<To> to = p.to[item];
    int magnitude = magnitude_of(R(1));
    if (p.magnitudes) {
        int own = 0;
        each_entry(from,
                   [&](int64_t row, int64_t col) { own = max_of(own, magnitude_of(from.get(row, col))); });
        magnitude = block_max(own, shared_memory<int>());
        if (!threadIdx.x)
            p.magnitudes[item] = magnitude;
    }
    const auto scaling = ItemScaling<R>::of(magnitude);
    each_entry(from, [&](int64_t row, int64_t col) {
        const T x = scaling(from.get(row, col));
        const bool kept = scaling.finite && magnitude_of(x) >= magnitude_of(epsilon<R> * epsilon<R>);
        to.set(row, col, choose(kept, number<To>(Real<To>(real_part(x)), Real<To>(imaginary_part(x))), To{}));
    });
}

template <class R> struct Unpacking {
    const R *values;
    const int32_t *info, *magnitudes;
    AdjointBatch<R> s;
    Reporter report;
};

template <class R>
__global__ void __launch_bounds__(most_threads) unpack(const __grid_constant__ Unpacking<R> p) {
    const int64_t item = blockIdx.x;
    const R *values = p.values + item * p.s.cols;
    bool unsound = false;
    for (int64_t i = threadIdx.x; i < p.s.cols; i += blockDim.x)
        unsound |= !(values[i] < INFINITY && values[i] <= values[max_of<int64_t>(i - 1, 0)]);
    const bool failed = __syncthreads_or(unsound) || p.info[item];
    const auto scaling = ItemScaling<R>::of(p.magnitudes[item]);
    const int info = scaling.finite ? int(failed) : BATCHLAS_INFO_NOT_FINITE;
    if (!threadIdx.x)
        p.report(item, info);
    for (int64_t i = threadIdx.x; i < p.s.cols; i += blockDim.x)
        p.s[item].set(int64_t(0), i, info ? R(NAN) : values[i] * scaling.unscale);
}

} // namespace

batchlas_status batchlas_svd_pack(batchlas_gpu *gpu, const batchlas_svd_source *from, const batchlas_view *to,
                                  int32_t *magnitudes) {
    return with_type(from->view.type, [&](auto zero) {
        return with_type(to->type, [&](auto other) {
            using T = decltype(zero);
            using To = std::conditional_t<is_complex<T> == is_complex<decltype(other)>, decltype(other), T>;
            return launch(gpu, pack<T, To>, to->batch, threads_for(to->rows * to->cols),
                          most_threads / warp_size * sizeof(int),
                          Packing<T, To>{AdjointBatch<T>::of(*from), AdjointBatch<To>::of(*to), magnitudes});
        });
    });
}

batchlas_status batchlas_svd_unpack(batchlas_gpu *gpu, const batchlas_svd_problem *problem, const void *values,
                                    const int32_t *info) {
    const batchlas_gesvd_task *task = &problem->task;
    return with_type(task->s.type, [&](auto zero) {
        using R = Real<decltype(zero)>;
        return launch(gpu, unpack<R>, task->s.batch, threads_for(task->s.cols), 0,
                      Unpacking<R>{static_cast<const R *>(values), info, problem->magnitudes,
                                   AdjointBatch<R>::of(task->s), Reporter::of(gpu, task->report)});
    });
}
