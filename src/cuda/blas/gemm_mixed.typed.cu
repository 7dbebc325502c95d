// The product on mixed sizes. Shared memory would have to be reserved for the capacity, and stand mostly empty,
// so threads read their patches straight from global memory, and the caches hold what is active.
#include "cuda/blas/kernels.h"

#include "core/shapes.h"
#include "cuda/blas/gemm_warp_tile.cuh"
#include "device/launch.cuh"
#include "device/precision.cuh"
#include "device/info.cuh"

namespace {

using T = BATCHLAS_SCALAR;
using Matrix = Strided<T, int64_t>;

constexpr int largest_tile = 64;
constexpr int most_threads = 128;
constexpr int rounds = 4; // of patches, in a full tile

struct Operand {
    T *data;
    batchlas_shape shape;
    bool transposed;

    static Operand of(const batchlas_view &view, batchlas_trans trans) {
        return {static_cast<T *>(view.data), batchlas_shape_of(&view), trans != BATCHLAS_NO_TRANS};
    }

    // op(item), from the given entry on.
    template <bool Plain> BATCHLAS_DEVICE_FUNCTION Matrix from(int64_t item, int64_t row, int64_t col) const {
        const bool turned = !Plain && transposed;
        const int64_t row_step = turned ? shape.ld : 1, col_step = turned ? 1 : shape.ld;
        return {data + item * shape.stride + row * row_step + col * col_step, row_step, col_step};
    }
};

// Starts all of a tile's loads at once. The loop over k would meet them one after another.
BATCHLAS_DEVICE_FUNCTION void warm(Matrix x, bool transposed, int rows, int cols, int rank, int team) {
    constexpr int sector = 64 / sizeof(T); // what the L2 cache fetches at a time
    const Divisor sectors = Divisor::of(ceil_div(transposed ? cols : rows, sector));
    for (int i = rank; i < sectors.value * (transposed ? rows : cols); i += team) {
        const int line = sectors.quotient(i);
        prefetch(x.data + line * (transposed ? x.row_step : x.col_step) + (i - line * sectors.value) * sector);
    }
}

struct Plan {
    Operand a, b, c;
    Factors<T> factors;
    bool multiplies;
    Tiling tiling;
    int team_bits; // a tile has 2^team_bits threads
    Reporter report;
};

// Plain operands are not transposed, and are read 16 bytes at a time.
template <class Patch, int Unroll, bool Plain>
__global__ void __launch_bounds__(most_threads) product(const __grid_constant__ Plan plan) {
    const int64_t thread = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    const Corner corner = plan.tiling.corner(thread >> plan.team_bits);
    if (corner.item >= plan.c.shape.batch)
        return;
    const int team = 1 << plan.team_bits, rank = int(thread & (team - 1));
    const batchlas_product size = batchlas_product_of(&plan.a.shape, plan.a.transposed, &plan.b.shape,
                                                      plan.b.transposed, &plan.c.shape, corner.item);
    if (!rank && !corner.row && !corner.col)
        plan.report(corner.item, size.info);
    if (size.m <= corner.row || size.n <= corner.col)
        return;
    const int m = int(lesser<int64_t>(plan.tiling.rows, size.m - corner.row));
    const int n = int(lesser<int64_t>(plan.tiling.cols, size.n - corner.col));
    const int64_t k = plan.multiplies ? size.k : 0;
    Factors<T> factors = plan.factors;
    factors.alpha = k ? factors.alpha : T{};
    const auto a = [&] { return plan.a.from<Plain>(corner.item, corner.row, 0); };
    const auto b = [&] { return plan.b.from<Plain>(corner.item, 0, corner.col); };
    if (const int depth = int(lesser<int64_t>(k, largest_tile))) {
        warm(a(), !Plain && plan.a.transposed, m, depth, rank, team);
        warm(b(), !Plain && plan.b.transposed, depth, n, rank, team);
    }

    // The patches cover the active part alone.
    const Divisor down = Divisor::of(ceil_div(m, Patch::rows));
    const int across = ceil_div(n, Patch::cols);
    for (int index = rank / Patch::threads; index < down.value * across; index += team / Patch::threads) {
        const int j = down.quotient(index);
        Patch patch(index - j * down.value, j, down.value, across, m, n);
        if (k)
            patch.template multiply<Unroll>(a(), b(), k, factors.conjugates_b);
        patch.finish(plan.c.from<true>(corner.item, corner.row, corner.col), factors, m);
    }
}

template <class Patch, int Unroll, bool Plain> batchlas_status start(batchlas_gpu *gpu, Plan &plan) {
    const int patches = ceil_div(plan.tiling.rows, Patch::rows) * ceil_div(plan.tiling.cols, Patch::cols);
    while (1 << plan.team_bits < Patch::threads * greater(ceil_div(patches, rounds), lesser(patches, 2)))
        plan.team_bits++;
    // A block holds its registers until its largest item is done, so it takes as few items as it can.
    const int threads = lesser(greater(1 << plan.team_bits, warp_size), most_threads);
    const int64_t tiles = plan.c.shape.batch * plan.tiling.count;
    return launch(gpu, product<Patch, Unroll, Plain>, ceil_div<int64_t>(tiles << plan.team_bits, threads),
                  threads, 0, plan);
}

template <class U> batchlas_status start(batchlas_gpu *gpu, Plan &plan, bool plain) {
    constexpr int wide = per_16_bytes<U>;
    if constexpr (is_single<Real<U>>) {
        if (plain)
            return start<Patch<U, wide, wide, 2>, 8 / wide, true>(gpu, plan);
    } else if (lesser(plan.tiling.rows, plan.tiling.cols) > 12) {
        return start<WarpPatch<U>, 2, false>(gpu, plan);
    }
    return start<Patch<U, 1, greater(wide, 2), 2>, 4, false>(gpu, plan);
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
    const bool plain = !plan.a.transposed && !plan.b.transposed && has_whole_units<T>(task->a) &&
                       has_whole_units<T>(task->b) && has_whole_units<T>(task->c);
    return start<T>(gpu, plan, plain);
}
