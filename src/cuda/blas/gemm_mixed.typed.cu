// The product on mixed sizes. Shared memory would have to be reserved for the capacity, and stand mostly empty,
// so threads read their register tiles straight from global memory, and the caches hold what is active.
#include "cuda/blas/gemm_warp_tile.cuh"
#include "cuda/blas/kernels.h"
#include "device/batch.cuh"
#include "device/info.cuh"
#include "device/precision.cuh"

namespace {

using T = BATCHLAS_SCALAR;

constexpr int largest_tile = 64;
constexpr int most_threads = 128;
constexpr int rounds = 4; // of register tiles, in a full tile

struct Operand : Batch<T> {
    bool transposed;

    static Operand of(const batchlas_view &view, batchlas_trans trans) {
        return {Batch<T>::of(view), trans != BATCHLAS_NO_TRANS};
    }

    // op(item), from the given entry on.
    // Going through `matrix` instead costs the tensor-core kernel eight registers, and 8% of its speed.
    template <bool Plain>
    BATCHLAS_DEVICE_FUNCTION Matrix<T> from(int64_t row, int64_t col, int64_t item) const {
        const bool turned = !Plain && transposed;
        return {at(turned ? col : row, turned ? row : col, item), turned ? ld(item) : 1, turned ? 1 : ld(item)};
    }
};

// Starts all of a tile's loads at once. The loop over k would meet them one after another.
BATCHLAS_DEVICE_FUNCTION void prefetch_tile(Matrix<T> x, bool transposed, int rows, int cols, int rank,
                                            int group) {
    constexpr int sector = 64 / sizeof(T); // what the L2 cache fetches at a time
    const Divisor sectors = Divisor::of(ceil_div(transposed ? cols : rows, sector));
    for (int i = rank; i < sectors.value * (transposed ? rows : cols); i += group) {
        const int line = sectors.quotient(i);
        prefetch(x.data + line * (transposed ? x.down : x.across) + (i - line * sectors.value) * sector);
    }
}

struct Plan {
    Operand a, b, c;
    Factors<T> factors;
    bool multiplies;
    Tiling tiling;
    int group_bits; // a tile has 2^group_bits threads
    Reporter report;
};

// Plain operands are not transposed, and are read 16 bytes at a time.
template <class RegisterTile, int Unroll, bool Plain>
__global__ void __launch_bounds__(most_threads) product(const __grid_constant__ Plan plan) {
    const int64_t thread = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    const Corner corner = plan.tiling.corner(thread >> plan.group_bits);
    if (corner.item >= plan.c.shape.batch)
        return;
    const int group = 1 << plan.group_bits, rank = int(thread & (group - 1));
    const batchlas_product size = batchlas_product_of(&plan.a.shape, plan.a.transposed, &plan.b.shape,
                                                      plan.b.transposed, &plan.c.shape, corner.item);
    if (!rank && !corner.row && !corner.col)
        plan.report(corner.item, size.info);
    if (size.m <= corner.row || size.n <= corner.col)
        return;
    const int m = int(min_of<int64_t>(plan.tiling.rows, size.m - corner.row));
    const int n = int(min_of<int64_t>(plan.tiling.cols, size.n - corner.col));
    const int64_t k = plan.multiplies ? size.k : 0;
    Factors<T> factors = plan.factors;
    factors.alpha = k ? factors.alpha : T{};
    const auto a = [&] { return plan.a.from<Plain>(corner.row, 0, corner.item); };
    const auto b = [&] { return plan.b.from<Plain>(0, corner.col, corner.item); };
    if (const int depth = int(min_of<int64_t>(k, largest_tile))) {
        prefetch_tile(a(), !Plain && plan.a.transposed, m, depth, rank, group);
        prefetch_tile(b(), !Plain && plan.b.transposed, depth, n, rank, group);
    }

    // The register tiles cover the active part alone.
    const Divisor down = Divisor::of(ceil_div(m, RegisterTile::rows));
    const int across = ceil_div(n, RegisterTile::cols);
    for (int index = rank / RegisterTile::threads; index < down.value * across;
         index += group / RegisterTile::threads) {
        const int j = down.quotient(index);
        RegisterTile register_tile(index - j * down.value, j, down.value, across, m, n);
        if (k)
            register_tile.template multiply<Unroll>(a(), b(), k, factors.conjugates_b);
        register_tile.finish(plan.c.from<true>(corner.row, corner.col, corner.item), factors, m);
    }
}

template <class RegisterTile, int Unroll, bool Plain> batchlas_status start(batchlas_gpu *gpu, Plan &plan) {
    const int register_tiles =
        ceil_div(plan.tiling.rows, RegisterTile::rows) * ceil_div(plan.tiling.cols, RegisterTile::cols);
    while (1 << plan.group_bits <
           RegisterTile::threads * max_of(ceil_div(register_tiles, rounds), min_of(register_tiles, 2)))
        plan.group_bits++;
    // A block holds its registers until its largest item is done, so it takes as few items as it can.
    const int threads = min_of(max_of(1 << plan.group_bits, warp_size), most_threads);
    const int64_t tiles = plan.c.shape.batch * plan.tiling.count;
    return launch(gpu, product<RegisterTile, Unroll, Plain>,
                  ceil_div<int64_t>(tiles << plan.group_bits, threads), threads, 0, plan);
}

template <class U> batchlas_status start(batchlas_gpu *gpu, Plan &plan, bool plain, int warp_tile_above) {
    constexpr int wide = per_16_bytes<U>;
    if constexpr (is_single<Real<U>>) {
        if (plain)
            return start<RegisterTile<U, wide, wide, 2>, 8 / wide, true>(gpu, plan);
    } else if (min_of(plan.tiling.rows, plan.tiling.cols) > warp_tile_above) {
        return start<WarpTile<U>, 2, false>(gpu, plan);
    }
    return start<RegisterTile<U, 1, max_of(wide, 2), 2>, 4, false>(gpu, plan);
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_gemm_mixed)(batchlas_gpu *gpu, const batchlas_gemm_task *task) {
    Plan plan = {Operand::of(task->a, task->trans_a),
                 Operand::of(task->b, task->trans_b),
                 Operand::of(task->c, BATCHLAS_NO_TRANS),
                 Factors<T>::of(*task),
                 !batchlas_is_zero(task->alpha),
                 Tiling::of(task->c, largest_tile),
                 0,
                 Reporter::of(gpu, task->report)};
    const bool plain = !plan.a.transposed && !plan.b.transposed && has_whole_vectors<T>(task->a) &&
                       has_whole_vectors<T>(task->b) && has_whole_vectors<T>(task->c);
    return start<T>(gpu, plan, plain, batchlas_tuning_for(&gpu->card, task->c.type).gemm.mixed_warp_tile_above);
}
