// A group of up to a block walks down one stored column, so that a few large items still fill the card.
#include "cuda/triangular/triangular.h"
#include "cuda/tuning/tuning.h"
#include "device/batch.cuh"
#include "device/info.cuh"
#include "device/launch.cuh"
#include "device/tile_copy.cuh"
#include <batchlas/detail/group.cuh>
#include <batchlas/detail/scaling.cuh>

namespace {

constexpr int threads = 256;

template <class T> struct Columns {
    batchlas_sweep_kind kind;
    Batch<T> a;
    T *lower;
    bool upper;
    int lanes;
    const int32_t *vendor_info;
    InfoSink sink;
};

template <class T> __global__ void sweep_columns(const __grid_constant__ Columns<T> s) {
    const int64_t group = int64_t(blockIdx.x) * (threads / s.lanes) + threadIdx.x / s.lanes;
    const int64_t item = group / s.a.shape.cols, j = group - item * s.a.shape.cols;
    if (item >= s.a.shape.batch || j >= s.a.cols(item))
        return;
    const int64_t n = s.a.sound_rows(item);
    const bool all = s.kind == BATCHLAS_SWEEP_ALL, strict = s.kind == BATCHLAS_SWEEP_STRICT;
    const int64_t begin = all || s.upper ? 0 : j + strict, end = all || !s.upper ? n : j + !strict;
    T *const column = &s.a.columns(item)(0, j);
    const auto twin = [&](int64_t i) -> T & {
        return s.lower[item * n * n + (s.upper ? i * n + j : j * n + i)];
    };
    const auto turned = [&](int64_t i, T x) {
        return i == j ? number<T>(real_part(x)) : choose(s.upper, conjugate(x), x);
    };

    int32_t info = 0;
    for (int64_t i = begin + threadIdx.x % s.lanes; i < end; i += s.lanes) {
        if (s.kind == BATCHLAS_SWEEP_FACTOR) {
            const T x = turned(i, twin(i));
            column[i] = x;
            // cuSOLVER lets a pivot pass that overflow has made NaN. An item that was not finite stays so.
            const bool failed = i == j && (s.vendor_info[item] == j + 1 || !(real_part(x) > 0));
            if (failed && atomicCAS(s.sink.info_buffer + item, 0, 0) >= 0)
                info = int32_t(j + 1);
            continue;
        }
        const T x = s.kind == BATCHLAS_SWEEP_HERMITIAN ? turned(i, column[i]) : column[i];
        if (s.lower)
            twin(i) = x;
        if (s.kind == BATCHLAS_SWEEP_TRIANGLE && s.sink.indexes && i == j && is_zero(x))
            info = int32_t(j + 1);
        if (!info && !is_finite(x))
            info = BATCHLAS_INFO_NOT_FINITE;
    }
    s.sink(item, info);
}

template <class T> struct Solutions {
    Batch<T> b;
    const int32_t *info_buffer;
};

// A lane looks at one item, and the warp fills those that failed.
template <class T> __global__ void spoil_solutions(const __grid_constant__ Solutions<T> s) {
    const int64_t own = int64_t(blockIdx.x) * threads + threadIdx.x;
    const int32_t info = own < s.b.shape.batch ? s.info_buffer[own] : 0;
    for (unsigned failed = __ballot_sync(all_lanes, info && info != BATCHLAS_INFO_SHAPES_DISAGREE); failed;
         failed &= failed - 1) {
        const int64_t item = own - threadIdx.x % warp_size + __ffs(int(failed)) - 1;
        fill_rhs(s.b.matrix(item), s.b.rows(item), s.b.cols(item), warp_size, NAN);
    }
}

} // namespace

batchlas_status batchlas_spoil_solutions(batchlas_queue *queue, const batchlas_view *b,
                                         const int32_t *info_buffer) {
    return with_type(b->type, [&](auto zero) {
        using T = decltype(zero);
        return launch(batchlas_gpu_of(queue), spoil_solutions<T>, ceil_div<int64_t>(b->batch, threads), threads,
                      0, Solutions<T>{Batch<T>::of(*b), info_buffer});
    });
}

batchlas_status batchlas_sweep_triangles(batchlas_queue *queue, const batchlas_sweep *sweep,
                                         const batchlas_info_sink *sink) {
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const batchlas_view &a = sweep->a;
    const int64_t to_spare =
        batchlas_tuning_of(queue, a.type).resident_threads / max_of<int64_t>(a.batch * a.cols, 1);
    const int lanes =
        Group::covering(ceil_div<int64_t>(a.rows, 2), min_of<int>(max_of<int>(to_spare, warp_size), threads));
    return with_type(a.type, [&](auto zero) {
        using T = decltype(zero);
        return launch(gpu, sweep_columns<T>, ceil_div<int64_t>(a.batch * a.cols, threads / lanes), threads, 0,
                      Columns<T>{sweep->kind, Batch<T>::of(a), static_cast<T *>(sweep->lower), sweep->upper,
                                 lanes, sweep->vendor_info, InfoSink::of(gpu, *sink)});
    });
}
