// syrk with a long inner dimension, in double on the tensor cores. A block owns an item, and its warps take
// turns along the inner dimension. Each keeps the sums of the whole triangle, in blocks of 8 x 8, and reads an
// entry of a once, straight into registers, where it serves as both factors. The warps' sums meet in shared
// memory.
#include "cuda/blas/gemm_operands.cuh"

namespace {

constexpr int most_warps = 8, steps = 4, run = 4 * steps; // a warp's turn along the inner dimension

struct Plan : Product<double> {
    bool upper;
};

// The triangle has `Blocks` along a side.
template <int Blocks, bool Transposed>
__global__ void __launch_bounds__(most_warps *warp_size, Blocks > 5 ? 1 : 2)
    long_update(const __grid_constant__ Plan p) {
    constexpr int count = Blocks * (Blocks + 1) / 2;
    const int lane = int(threadIdx.x) % warp_size, warp = int(threadIdx.x) / warp_size,
              warps = int(blockDim.x) / warp_size;
    const int n = int(p.m), major = lane / 4, minor = lane % 4;
    const Matrix<double> stored = p.a.columns(blockIdx.x),
                         a = {stored.data, Transposed ? stored.across : 1, Transposed ? 1 : stored.across};
    const int last =
        min_of(8 * (Blocks - 1) + major, n - 1); // rows past the item repeat its last, and are not stored
    Vec<double, 2> sums[count] = {};
#pragma unroll 1
    for (int64_t first = warp * run; first < p.k; first += warps * run) {
        double x[steps][Blocks];
#pragma unroll
        for (int i = 0; i < Blocks; i++)
#pragma unroll
            for (int s = 0; s < steps; s++)
                x[s][i] = first + 4 * s + minor < p.k
                              ? a(i + 1 < Blocks ? 8 * i + major : last, first + 4 * s + minor)
                              : 0;
#pragma unroll
        for (int s = 0; s < steps; s++)
#pragma unroll
            for (int j = 0; j < Blocks; j++)
#pragma unroll
                for (int i = j; i < Blocks; i += 2) {
                    double(&upper)[2] = sums[i * (i + 1) / 2 + j].at;
                    if (i + 1 < Blocks)
                        multiply_block_pair(upper, sums[(i + 1) * (i + 2) / 2 + j].at, x[s][i], x[s][i + 1],
                                            x[s][j]);
                    else
                        multiply_blocks(upper, x[s][i], x[s][j]);
                }
    }
    // A block lies there row by row.
#pragma unroll
    for (int block = 0; block < count; block++)
        shared_memory<Vec<double, 2>>()[(warp * count + block) * warp_size + lane] = sums[block];
    __syncthreads();
    const Matrix<double> c = p.c.columns(blockIdx.x);
    const Divisor rows = Divisor::of(n);
    for (int at = int(threadIdx.x); at < n * n; at += int(blockDim.x)) {
        const int col = rows.quotient(at), row = at - col * n, i = p.upper ? col : row, j = p.upper ? row : col;
        if (i < j)
            continue;
        const double *part =
            shared_memory<double>() + ((i / 8 * (i / 8 + 1) / 2 + j / 8) * 64 + i % 8 * 8 + j % 8);
        double sum = 0;
        for (int other = 0; other < warps; other++)
            sum += part[other * count * 64];
        auto &stored = c.strip<1>(row, col);
        stored = p.factors.combine(&sum, stored);
    }
    if (!threadIdx.x)
        p.report(blockIdx.x, 0);
}

template <int Blocks> batchlas_status start(batchlas_gpu *gpu, const Plan &plan) {
    if constexpr (8 * Blocks < BATCHLAS_SYRK_LONG_ORDER)
        if (plan.m > 8 * Blocks)
            return start<Blocks + 1>(gpu, plan);
    const int warps = int(min_of<int64_t>(
        ceil_div<int64_t>(plan.k, batchlas_tuning_for(&gpu->card, BATCHLAS_F64).syrk.depth_per_warp),
        most_warps));
    return launch(gpu, plan.a_transposed ? long_update<Blocks, true> : long_update<Blocks, false>,
                  plan.c.shape.batch, warps * warp_size, sizeof(double) * warps * 32 * Blocks * (Blocks + 1),
                  plan);
}

} // namespace

batchlas_status batchlas_syrk_long(batchlas_gpu *gpu, const batchlas_structured_task *task) {
    return start<1>(gpu, Plan{Product<double>::of(gpu, task->product), task->upper});
}
