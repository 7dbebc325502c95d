// The copies on either side of gesvd's QR factorisation, and of cuSOLVER. A block owns an item, or a slab
// of the rows of a large one.
#include "cuda/svd/operand.cuh"
#include "cuda/tuning/tuning.h"
#include <batchlas/detail/group.cuh>

#include <type_traits>

namespace {

template <class T, class To> struct Packing {
    AdjointBatch<T> from;
    AdjointBatch<To> to;
    int32_t *magnitudes;
    int slabs;
    bool signs, measures, copies; // several slabs need a launch for each of the last two
};

template <class T, class To>
__global__ void __launch_bounds__(most_threads) pack(const __grid_constant__ Packing<T, To> p) {
    using R = Real<T>;
    const int64_t item = blockIdx.x / p.slabs;
    const AdjointMatrix<T> from = p.from[item];
    const AdjointMatrix<To> to = p.to[item];
    const int64_t height = ceil_div<int64_t>(from.rows, p.slabs), top = blockIdx.x % p.slabs * height,
                  rows = min_of(height, from.rows - top);
    int magnitude = p.magnitudes && !p.measures ? p.magnitudes[item] : magnitude_of(R(1));
    if (p.measures) {
        int own = 0;
        each_entry(rows, from.cols, [&](int64_t row, int64_t col) {
            own = max_of(own, magnitude_of(from.get(top + row, col)));
        });
        magnitude = block_max(own, shared_memory<int>());
        if (!threadIdx.x && p.copies)
            p.magnitudes[item] = magnitude;
        else if (!threadIdx.x)
            atomicMax(&p.magnitudes[item], magnitude);
    }
    const auto scaling = ItemScaling<R>::of(magnitude);
    each_entry(p.copies ? rows : 0, from.cols, [&](int64_t below, int64_t col) {
        const int64_t row = top + below;
        const T x = !p.signs ? scaling(from.get(row, col))
                             : number<T>(row != col                      ? 0
                                         : real_part(from(row, col)) < 0 ? -1
                                                                         : 1);
        const bool kept = scaling.finite && magnitude_of(x) >= magnitude_of(epsilon<R> * epsilon<R>);
        to.set(row, col, choose(kept, number<To>(Real<To>(real_part(x)), Real<To>(imaginary_part(x))), To{}));
    });
}

template <class T, class To>
batchlas_status start_packing(batchlas_gpu *gpu, const batchlas_svd_source &from, const batchlas_view &to,
                              int32_t *magnitudes) {
    const int64_t entries = to.rows * to.cols,
                  least = batchlas_tuning_for(&gpu->card, to.type).svd.slab_entries;
    const int slabs =
        int(max_of<int64_t>(min_of(entries / least, 2 * gpu->card.multiprocessors / to.batch), 1));
    const auto start = [&](bool measures, bool copies) {
        return launch(gpu, pack<T, To>, to.batch * slabs, threads_for(entries),
                      most_threads / warp_size * sizeof(int),
                      Packing<T, To>{AdjointBatch<T>::of(from), AdjointBatch<To>::of(to), magnitudes, slabs,
                                     from.signs, measures, copies});
    };
    if (!magnitudes || slabs == 1)
        return start(magnitudes, true);
    batchlas_status status = batchlas_cuda_status(
        cudaMemsetAsync(magnitudes, 0, to.batch * sizeof(int32_t), gpu->base.stream), "cudaMemsetAsync");
    status = status ? status : start(true, false);
    return status ? status : start(false, true);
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
            return start_packing<T, To>(gpu, *from, *to, magnitudes);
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
