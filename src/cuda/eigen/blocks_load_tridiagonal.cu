// Checks and scales stev's input, with a warp for each item.
#include "cuda/eigen/blocks_stage.cuh"

namespace {

constexpr int warps = 4;

template <class R>
__global__ void __launch_bounds__(warps *warp_size) load_tridiagonal(const __grid_constant__ Stage<R> stage) {
    const int64_t item = int64_t(blockIdx.x) * warps + threadIdx.x / warp_size;
    if (item >= stage.work.count)
        return;
    const batchlas_eigenpairs pairs = stage.problem.pairs(item);
    const int lane = int(threadIdx.x) % warp_size;
    const ItemScaling<R> scaling = stage.problem.template load_tridiagonal<warp_size>(
        item, int(pairs.n), stage.tridiagonal(item), lane, warp_size);
    if (lane == 0)
        stage.work.items[item] = item_state(pairs, scaling);
}

template <class R>
batchlas_status start(batchlas_gpu *gpu, const batchlas_syevx_task *task, const batchlas_blocks_work *work) {
    return launch(gpu, load_tridiagonal<R>, batchlas_ceil_div(work->count, warps), warps * warp_size, 0,
                  Stage<R>::of(gpu, task, work));
}

} // namespace

batchlas_status batchlas_syev_load_tridiagonal(batchlas_gpu *gpu, const batchlas_syevx_task *task,
                                               const batchlas_blocks_work *work) {
    return batchlas_is_single(task->a.type) ? start<float>(gpu, task, work) : start<double>(gpu, task, work);
}
