// gemm on interleaved items, where neighbouring addresses belong to neighbouring items. A thread owns an item,
// so that every load and store of a warp is one run of memory, and takes its register tiles in turn.
#include "cuda/blas/gemm_operands.cuh"

namespace {

constexpr int threads = 128;

template <class T, int Side>
__global__ void __launch_bounds__(threads) interleaved_product(const __grid_constant__ Product<T> p) {
    const int64_t item = int64_t(blockIdx.x) * threads + threadIdx.x;
    if (item >= p.c.shape.batch)
        return;
    p.report(item, 0);
    const int m = int(p.m), n = int(p.n), down = ceil_div(m, Side), across = ceil_div(n, Side);
    const Factors<T> factors = p.factors_of(item);
#pragma unroll 1
    for (int j = 0; j < across; j++)
#pragma unroll 1
        for (int i = 0; i < down; i++) {
            RegisterTile<T, 1, Side, Side> tile(i, j, down, across, m, n);
            tile.template multiply<sizeof(T) < 16 ? Side : 1>(
                p.op_a(item), p.op_b(item), is_zero(factors.alpha) ? 0 : p.k, factors.conjugates_b);
            tile.finish(p.c.matrix(item), factors);
        }
}

} // namespace

batchlas_status batchlas_gemm_interleaved(batchlas_gpu *gpu, const batchlas_gemm_task *task) {
    const int64_t size = max_of(task->c.rows, task->c.cols);
    return with_type(task->c.type, [&](auto zero) {
        using T = decltype(zero);
        return launch(
            gpu, size <= 3 || size == 5 || size == 6 ? interleaved_product<T, 3> : interleaved_product<T, 4>,
            ceil_div<int64_t>(task->c.batch, threads), threads, 0, Product<T>::of(gpu, *task));
    });
}
