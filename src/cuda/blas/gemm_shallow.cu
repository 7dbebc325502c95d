// gemm with an inner dimension of at most 8, where storing c is most of the work. Nothing is staged. A thread
// keeps a strip of a's rows in registers, and takes it through a run of columns, so that a warp stores
// neighbouring addresses and its lanes read the same entries of b.
#include "cuda/blas/gemm_operands.cuh"
#include "cuda/blas/gemm_tiling.cuh"

namespace {

constexpr int threads = 128;

template <class T> struct Plan : Product<T> {
    int64_t strips, runs; // down and across an item
    int run;              // columns
};

template <class T, int Width, int Depth>
__global__ void __launch_bounds__(threads) shallow_product(const __grid_constant__ Plan<T> given) {
    const Plan<T> p = as_compiled<true>(given);
    using Strip = Vec<T, Width>;
    constexpr int together = Depth * sizeof(T) > 32 ? 2 : 4; // columns, whose loads start before any store
    const int64_t thread = int64_t(blockIdx.x) * threads + threadIdx.x, group = thread / p.strips,
                  strip = thread - group * p.strips;
    const int64_t item = p.runs == 1 ? group : group / p.runs, first = (group - item * p.runs) * p.run;
    if (item >= p.c.shape.batch)
        return;
    if (!strip && !first)
        p.report(item, 0);
    const int cols = int(min_of<int64_t>(p.run, p.n - first)), k = int(p.k);
    const Matrix<T> a = p.op_a(item).from(strip * Width, 0), b = p.op_b(item).from(0, first),
                    c = p.c.columns(item).from(strip * Width, first);
    if (const int ahead = int(strip) % warp_size; cols > together && ahead < cols)
        prefetch(&b(0, ahead));
    Strip of_a[Depth] = {};
#pragma unroll
    for (int l = 0; l < Depth; l++)
        if (l < k)
            of_a[l] = *reinterpret_cast<const Strip *>(&a(0, l));
#pragma unroll 1
    for (int col = 0; col < cols; col += together) {
        T sums[together][Width] = {};
        Strip old[together] = {};
#pragma unroll
        for (int j = 0; j < together; j++) {
            const int held = min_of(col + j, cols - 1);
            const T *entry = &b(0, held);
            if (p.factors.reads_c)
                old[j] = *reinterpret_cast<const Strip *>(&c(0, held));
#pragma unroll
            for (int l = 0; l < Depth; l++, entry += b.down) {
                const T x = l < k ? *entry : T{};
#pragma unroll
                for (int i = 0; i < Width; i++)
                    sums[j][i] = multiply_add(of_a[l].at[i], choose(p.factors.conjugates_b, conjugate(x), x),
                                              sums[j][i]);
            }
        }
#pragma unroll
        for (int j = 0; j < together; j++)
            if (col + j < cols)
                *reinterpret_cast<Strip *>(&c(0, col + j)) = p.factors.combine(sums[j], old[j]);
    }
}

template <class T, int Width> batchlas_status start(batchlas_gpu *gpu, const batchlas_gemm_task &t) {
    const int run = cut(t.c.cols, batchlas_tuning_for(&gpu->card, t.c.type).gemm.shallow_run);
    const Plan<T> plan = {Product<T>::of(gpu, t), t.c.rows / Width, ceil_div<int64_t>(t.c.cols, run), run};
    return launch(gpu,
                  t.k <= 2   ? shallow_product<T, Width, 2>
                  : t.k <= 4 ? shallow_product<T, Width, 4>
                             : shallow_product<T, Width, BATCHLAS_GEMM_SHALLOW_DEPTH>,
                  ceil_div<int64_t>(t.c.batch * plan.strips * plan.runs, threads), threads, 0, plan);
}

} // namespace

batchlas_status batchlas_gemm_shallow(batchlas_gpu *gpu, const batchlas_gemm_task *task) {
    return with_type(task->c.type, [&](auto zero) {
        using T = decltype(zero);
        const bool wide = task->trans_a == BATCHLAS_NO_TRANS && has_whole_vectors<T>(task->a) &&
                          has_whole_vectors<T>(task->c);
        return wide ? start<T, per_16_bytes<T>>(gpu, *task) : start<T, 1>(gpu, *task);
    });
}
