// CSR items to band storage. A block owns an item: it clears the band, and then each thread adds rows, whose
// repeated columns so add up in their order.
#include "cuda/operations.h"
#include "cuda/sparse/csr.cuh"

namespace {

struct Plan : batchlas_to_band_task {
    Reporter reporter;
};

template <class T> __global__ void to_band(const __grid_constant__ Plan p) {
    const int64_t item = blockIdx.x;
    const Batch<T> bands = Batch<T>::of(p.ab);
    const int64_t n = batchlas_band_order(&bands.shape, nullptr, true, item);
    const Matrix<T> ab = bands.columns(item);
    int32_t *const info = shared_memory<int32_t>();
    if (!threadIdx.x)
        *info = n < 0 ? BATCHLAS_INFO_SHAPES_DISAGREE : 0;
    for (int64_t at = threadIdx.x; at < p.ab.rows * n; at += blockDim.x)
        ab(at % p.ab.rows, at / p.ab.rows) = T{};
    __syncthreads();
    const CsrItem<T> a = item_of<T>(p.sparse, item);
    for (int64_t i = threadIdx.x; i < n; i += blockDim.x) {
        for (int k = a.offsets[i] - p.sparse.base; k < a.offsets[i + 1] - p.sparse.base; k++) {
            const int64_t j = a.columns[k] - p.sparse.base, row = p.ab.rows - 1 - p.kl + i - j;
            if (j < n && i - j <= p.kl && j - i <= p.ku)
                ab(row, j) = ab(row, j) + a.values[k];
            else if (j < n && !is_zero(a.values[k]) && !p.drops)
                merge_info_into(info, int32_t(i + 1));
        }
    }
    __syncthreads();
    if (!threadIdx.x)
        p.reporter(item, *info);
}

} // namespace

extern "C" batchlas_status batchlas_cuda_to_band(batchlas_queue *queue, const batchlas_to_band_task *task) {
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const int threads = max_of(Group::covering(task->ab.cols, 512), warp_size);
    return with_type(task->ab.type, [&](auto zero) {
        return launch(gpu, to_band<decltype(zero)>, task->ab.batch, threads, sizeof(int32_t),
                      Plan{*task, Reporter::of(gpu, task->report)});
    });
}
