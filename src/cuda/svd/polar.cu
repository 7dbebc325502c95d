// The polar decomposition of real items of 2 x 2 and 3 x 3, with a thread for each. A block stages its items
// through shared memory, so that loads and stores coalesce. Also the step that turns an SVD's factors into
// rotations.
#include "cuda/operations.h"
#include "device/async.cuh"
#include "device/info.cuh"
#include "device/launch.cuh"
#include "device/staging.cuh"
#include <batchlas/device/spectral.cuh>

namespace {

constexpr int threads = 128;

template <class R> struct Plan {
    TileMover<R> a, factors[2];
    int starts[2], factor_count; // in shared memory, where a comes first
    bool rotation;
    Reporter report;
};

template <class R> BATCHLAS_DEVICE_FUNCTION Matrix<R, int> own_tile(const TileMover<R> &mover, int start) {
    return {shared_memory<R>() + start + int(threadIdx.x) * mover.shared_stride, 1, mover.shared_ld};
}

// Returns the item's info.
template <class R, int N> BATCHLAS_DEVICE_FUNCTION int decompose_item(const Plan<R> &plan) {
    const Matrix<R, int> a = own_tile(plan.a, 0);
    batchlas::device::Matrix<R, N, N> factors[2];
    const auto store = [&](int which) {
        const Matrix<R, int> tile = own_tile(plan.factors[which], plan.starts[which]);
        unrolled<N * N>([&](int at) { tile(at % N, at / N) = factors[which](at % N, at / N); });
    };
    const int info = find_polar_factors(a, plan.rotation, factors[0], factors[1], plan.factor_count > 1);
    store(0);
    if (plan.factor_count > 1)
        store(1);
    return info;
}

template <class R> __global__ void __launch_bounds__(threads) decompose(const __grid_constant__ Plan<R> plan) {
    const Corner corner = {int64_t(blockIdx.x) * threads, 0, 0};
    const int items = int(min_of<int64_t>(plan.a.batch.shape.batch - corner.item, threads));
    plan.a.fetch(shared_memory<R>(), corner, items, plan.a.tile);
    await_copies_in_block();
    if (int(threadIdx.x) < items)
        plan.report(corner.item + threadIdx.x,
                    plan.a.tile.rows == 2 ? decompose_item<R, 2>(plan) : decompose_item<R, 3>(plan));
    __syncthreads();
#pragma unroll 1
    for (int which = 0; which < plan.factor_count; which++)
        plan.factors[which].store(shared_memory<R>() + plan.starts[which], corner, items, plan.a.tile);
}

template <class R> batchlas_status start(batchlas_gpu *gpu, const batchlas_polar_task &t) {
    const Extent tile = {int(t.a.rows), int(t.a.cols)};
    Plan<R> plan = {TileMover<R>::of_input(t.a, false, tile, true),
                    {TileMover<R>::of(t.u, false, tile, true), TileMover<R>::of(t.p, false, tile, true)},
                    {},
                    t.p.type ? 2 : 1,
                    t.rotation,
                    Reporter::of(gpu, t.report)};
    plan.a.share(threads, threads);
    int entries = plan.a.shared_entries(threads);
    for (int which = 0; which < plan.factor_count; which++) {
        plan.factors[which].share(threads, threads);
        plan.starts[which] = entries;
        entries += plan.factors[which].shared_entries(threads);
    }
    return launch(gpu, decompose<R>, ceil_div<int64_t>(t.a.batch, threads), threads, entries * sizeof(R), plan);
}

template <class R> struct Orientation { Batch<R> s, u, vh, u_signs, vh_signs; };

// A thread takes an item.
template <class R> __global__ void __launch_bounds__(threads) orient(const __grid_constant__ Orientation<R> o) {
    const int64_t item = int64_t(blockIdx.x) * threads + threadIdx.x,
                  last = item < o.s.shape.batch ? o.u.sound_rows(item) - 1 : -1;
    if (last < 0)
        return;
    const bool of_u = o.u_signs(0, 0, item) < 0, of_vh = o.vh_signs(0, 0, item) < 0;
    const Matrix<R> u = o.u.matrix(item), vh = o.vh.matrix(item);
    for (int64_t i = 0; of_u && i <= last; i++)
        u(i, last) = -u(i, last);
    for (int64_t j = 0; of_vh && j <= last; j++)
        vh(last, j) = -vh(last, j);
    if (of_u != of_vh)
        o.s(0, last, item) = -o.s(0, last, item);
}

template <class R> batchlas_status start(batchlas_gpu *gpu, const batchlas_orient_task &t) {
    using B = Batch<R>;
    return launch(gpu, orient<R>, ceil_div<int64_t>(t.s.batch, threads), threads, 0,
                  Orientation<R>{B::of(t.s), B::of(t.u), B::of(t.vh), B::of(t.u_signs), B::of(t.vh_signs)});
}

} // namespace

batchlas_status batchlas_cuda_polar(batchlas_queue *queue, const batchlas_polar_task *t) {
    const batchlas_view &a = t->a;
    *t->served = (queue->route == BATCHLAS_ROUTE_AUTO || queue->route == BATCHLAS_ROUTE_OWN) &&
                 !batchlas_is_complex(a.type) && !batchlas_view_is_mixed(&a) && a.rows == a.cols &&
                 (a.rows == 2 || a.rows == 3);
    if (!*t->served)
        return BATCHLAS_OK;
    queue->last_route = "own_rotations";
    return a.type == BATCHLAS_F32 ? start<float>(batchlas_gpu_of(queue), *t)
                                  : start<double>(batchlas_gpu_of(queue), *t);
}

batchlas_status batchlas_cuda_orient(batchlas_queue *queue, const batchlas_orient_task *t) {
    return t->s.type == BATCHLAS_F32 ? start<float>(batchlas_gpu_of(queue), *t)
                                     : start<double>(batchlas_gpu_of(queue), *t);
}
