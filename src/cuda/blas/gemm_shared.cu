// gemm with one a for the whole batch, in double on the tensor cores. The columns of all the items of b and c
// count as those of one wide matrix. A block keeps a in shared memory, in the order in which the lanes read it.
// Each of its warps takes 16 columns of b at a time into registers, and multiplies them by each strip of 16
// rows of a, so the warps never wait for each other.
#include "cuda/blas/gemm_operands.cuh"

namespace {

constexpr int side = 16, depth = 4; // of a step

// `Steps` of the inner dimension fit a lane's registers.
template <int Steps> constexpr int threads = Steps > 16 && Steps < 32 ? 384 : 256;
template <int Steps> constexpr int least_blocks = Steps > 16 ? 1 : Steps > 6 ? 2 : 3;

struct Plan : Product<double> {
    int columns; // in the batch

    struct Column {
        int item, index;
    };

    BATCHLAS_DEVICE_FUNCTION Column column(int number) const {
        const int item = n == 1 ? number : int(unsigned(number) / unsigned(n));
        return {item, number - item * int(n)};
    }
};

template <int Steps, bool Plain>
__global__ void __launch_bounds__(threads<Steps>, least_blocks<Steps>)
    shared_product(const __grid_constant__ Plan given) {
    const Plan &p = as_compiled<Plain>(given);
    const int lane = int(threadIdx.x) % warp_size, major = lane / 4, minor = lane % 4;
    const int m = int(p.m), k = int(p.k), strips = ceil_div(m, side);
    auto *const staged = shared_memory<Vec<double, 2>>() + lane;
    const Matrix<double> a = p.op_a(0);
    constexpr int warps = threads<Steps> / warp_size;
    for (int at = int(threadIdx.x) / warp_size; at < strips * Steps; at += warps) {
        const int row = at / Steps * side + major, col = at % Steps * depth + minor;
        staged[at * warp_size] = {row < m && col < k ? a(row, col) : 0,
                                  row + 8 < m && col < k ? a(row + 8, col) : 0};
    }
    __syncthreads();

#pragma unroll 1
    for (int first = int(blockIdx.x * warps + threadIdx.x / warp_size) * side; first < p.columns;
         first += int(gridDim.x) * warps * side) {
        double b[2][Steps];
#pragma unroll
        for (int half = 0; half < 2; half++) {
            const int number = first + 8 * half + major;
            const auto [item, index] = p.column(min_of(number, p.columns - 1));
            const double *const x = &p.b.columns(item)(0, index) + minor;
#pragma unroll
            for (int s = 0; s < Steps; s++)
                b[half][s] = s * depth < k - minor ? x[s * depth] : 0;
        }
        // Four lanes hold each pair of columns of b, and two of them find the columns of c.
        uintptr_t own = 0;
        if (const int number = first + 8 * minor + major; minor < 2 && number < p.columns) {
            const auto [item, index] = p.column(number);
            own = reinterpret_cast<uintptr_t>(&p.c.columns(item)(0, index));
            if (!index)
                p.report(item, 0);
        }
        uintptr_t c[2][2];
#pragma unroll
        for (int at = 0; at < 4; at++)
            c[at / 2][at % 2] = shuffle(own, 4 * (2 * minor + at % 2) + at / 2);
#pragma unroll 1
        for (int strip = 0; strip < strips; strip++) {
            double sums[2][2][2] = {}; // by halves of the columns, halves of the rows, and neighbouring columns
#pragma unroll
            for (int s = 0; s < Steps; s++) {
                // The branch also keeps ptxas from starting all the loads at once, which would spill.
                if (s % 2 == 0 && s * depth >= k)
                    break;
                const Vec<double, 2> x = staged[(strip * Steps + s) * warp_size];
                multiply_block_pair(sums[0][0], sums[0][1], x.at[0], x.at[1], b[0][s]);
                multiply_block_pair(sums[1][0], sums[1][1], x.at[0], x.at[1], b[1][s]);
            }
#pragma unroll
            for (int at = 0; at < 8; at++) {
                const uintptr_t column = c[at / 4][at / 2 % 2];
                if (const int row = strip * side + 8 * (at % 2) + major; column && row < m) {
                    auto &stored = *global_address<Vec<double, 1>>(column + row * sizeof(double));
                    stored = p.factors.combine(&sums[at / 4][at % 2][at / 2 % 2], stored);
                }
            }
        }
    }
}

template <int Steps, int... Larger> batchlas_status start(batchlas_gpu *gpu, const batchlas_gemm_task &task) {
    if constexpr (sizeof...(Larger) > 0)
        if (batchlas_gemm_shared_depth(task.k) > Steps * depth)
            return start<Larger...>(gpu, task);
    const Plan plan = {Product<double>::of(gpu, task), int(task.c.batch * task.c.cols)};
    const int64_t bytes = batchlas_gemm_shared_bytes(&task);
    const int64_t resident =
        min_of<int64_t>(least_blocks<Steps>, gpu->card.shared_per_block / bytes) * gpu->card.multiprocessors;
    return launch(gpu, plan.is_plain() ? shared_product<Steps, true> : shared_product<Steps, false>,
                  min_of(resident, ceil_div<int64_t>(plan.columns, threads<Steps> / warp_size * side)),
                  threads<Steps>, bytes, plan);
}

} // namespace

batchlas_status batchlas_gemm_shared(batchlas_gpu *gpu, const batchlas_gemm_task *task) {
    return start<6, 10, 16, 21, 26, BATCHLAS_GEMM_SHARED_DEPTH / depth>(gpu, *task);
}
