// gemm with a small c and a long inner dimension, where a thread for each register tile would leave most of the
// card idle. A warp owns a register tile of c. Its lanes take turns along the inner dimension, and add up by
// shuffles at the end.
#include "cuda/blas/gemm_operands.cuh"

namespace {

constexpr int threads = 128, side = 4;

template <class T>
__global__ void __launch_bounds__(threads) long_product(const __grid_constant__ Product<T> p) {
    const int m = int(p.m), n = int(p.n), down = ceil_div(m, side), across = ceil_div(n, side),
              lane = int(threadIdx.x) % warp_size;
    const int64_t warp = (int64_t(blockIdx.x) * threads + threadIdx.x) / warp_size,
                  item = warp / (down * across);
    if (item >= p.c.shape.batch)
        return;
    const int index = int(warp - item * (down * across));
    if (!index && !lane)
        p.report(item, 0);
    const Factors<T> factors = p.factors_of(item);
    Matrix<T> a = p.op_a(item).from(0, lane), b = p.op_b(item).from(lane, 0);
    a.across *= warp_size;
    b.down *= warp_size;
    RegisterTile<T, 1, side, side> tile(index % down, index / down, down, across, m, n);
    tile.template multiply<sizeof(T) < 16 ? 2 : 1>(
        a, b, is_zero(factors.alpha) ? 0 : ceil_div<int64_t>(p.k - lane, warp_size), factors.conjugates_b);
#pragma unroll
    for (auto &column : tile.sum)
        butterfly<false>(column, 1, warp_size, Plus{});
    if (!lane)
        tile.finish(p.c.matrix(item), factors);
}

} // namespace

batchlas_status batchlas_gemm_long(batchlas_gpu *gpu, const batchlas_gemm_task *task) {
    const int64_t warps =
        task->c.batch * ceil_div<int64_t>(task->c.rows, side) * ceil_div<int64_t>(task->c.cols, side);
    return with_type(task->c.type, [&](auto zero) {
        using T = decltype(zero);
        return launch(gpu, long_product<T>, ceil_div<int64_t>(warps, threads / warp_size), threads, 0,
                      Product<T>::of(gpu, *task));
    });
}
