// The product on mixed sizes, and sums of products. Shared memory would have to be reserved for the capacity,
// and stand mostly empty, so threads read their register tiles straight from global memory, and the caches hold
// what is active. A group owns a tile of c, and a thread, or in double a warp, takes its register tiles in
// turn.
#include "cuda/blas/gemm_tiling.cuh"
#include "cuda/blas/kernels.h"
#include "device/info.cuh"
#include "device/vacancy.cuh"
#include "device/warp_tile.cuh"
#include <batchlas/detail/precision.cuh>

namespace {

using T = BATCHLAS_SCALAR;

constexpr int largest_tile = 64;
constexpr int most_threads = 128;

constexpr int prefetched_terms = 4; // ahead of the one in hand

struct Operand : Batch<T> {
    bool transposed;

    static Operand of(const batchlas_view &view, batchlas_trans trans) {
        return {Batch<T>::of(view), trans != BATCHLAS_NO_TRANS};
    }

    // The columns of op(item).
    BATCHLAS_DEVICE_FUNCTION int64_t depth(int64_t item) const {
        return transposed ? sound_rows(item) : cols(item);
    }

    // op(item), from the given entry on.
    template <bool Wide> BATCHLAS_DEVICE_FUNCTION Matrix<T> from(int64_t row, int64_t col, int64_t item) const {
        const bool turned = !Wide && transposed;
        const int64_t step = ld(item);
        return {start(item) + (turned ? row * step + col : col * step + row), turned ? step : 1,
                turned ? 1 : step};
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
    ItemScalars<T> alphas, betas;
    batchlas_terms terms;
    Tiling tiling;
    int group_bits; // a tile has 2^group_bits threads
    Reporter report;
    Vacancy vacancy;

    bool is_plain() const {
        return !a.is_listed() && !b.is_listed() && !c.is_listed() && !alphas.exist() && !betas.exist() &&
               !report.items && !vacancy.sizes;
    }

    BATCHLAS_DEVICE_FUNCTION void make_plain() {
        a.make_plain();
        b.make_plain();
        c.make_plain();
        alphas = betas = {};
        report.items = nullptr;
        vacancy = {};
    }
};

// Wide operands are not transposed, and are read 16 bytes at a time.
template <class RegisterTile, int Unroll, bool Wide, bool Sums> struct TileGroup {
    const Plan &plan;
    const Corner corner;
    const int rank, group = 1 << plan.group_bits;
    int m = 0, n = 0;

    struct Term {
        Matrix<T> a, b;
        int64_t k;
    };

    BATCHLAS_DEVICE_FUNCTION Term term(int64_t of_a, int64_t of_b, int64_t k) const {
        return {plan.a.from<Wide>(corner.row, 0, of_a), plan.b.from<Wide>(0, corner.col, of_b), k};
    }

    BATCHLAS_DEVICE_FUNCTION Term listed_term(int64_t t) const {
        const int64_t of_a = batchlas_term_item(plan.terms.a_items, t);
        return term(of_a, batchlas_term_item(plan.terms.b_items, t), plan.a.depth(of_a));
    }

    BATCHLAS_DEVICE_FUNCTION void prefetch_term(const Term &x) const {
        if (const int depth = int(min_of<int64_t>(x.k, largest_tile))) {
            prefetch_tile(x.a, !Wide && plan.a.transposed, m, depth, rank, group);
            prefetch_tile(x.b, !Wide && plan.b.transposed, depth, n, rank, group);
        }
    }

    BATCHLAS_DEVICE_FUNCTION void add_terms(RegisterTile &sums, bool prefetches) const {
        const int64_t begin = plan.terms.starts[corner.item], end = plan.terms.starts[corner.item + 1];
#pragma unroll 1
        for (int64_t t = begin - prefetched_terms; t < end; t++) {
            if (prefetches && t + prefetched_terms < end)
                prefetch_term(listed_term(t + prefetched_terms));
            if (t >= begin) {
                const Term x = listed_term(t);
                sums.template multiply<Unroll>(x.a, x.b, x.k, plan.factors.conjugates_b);
            }
        }
    }

    // The items of a size class have been checked.
    BATCHLAS_DEVICE_FUNCTION batchlas_product size_of(int64_t item) const {
        const batchlas_shape &a = plan.a.shape, &b = plan.b.shape, &c = plan.c.shape;
        if (Sums)
            return batchlas_sum_of(&a, plan.a.transposed, &b, plan.b.transposed, &c, &plan.terms, item);
        if (plan.report.items)
            return {plan.c.sound_rows(item), plan.c.cols(item), plan.a.depth(item), 0};
        return batchlas_product_of(&a, plan.a.transposed, &b, plan.b.transposed, &c, item);
    }

    BATCHLAS_DEVICE_FUNCTION void run() {
        const batchlas_product size = size_of(corner.item);
        if (!rank && !corner.row && !corner.col)
            plan.report(corner.item, size.info);
        if (size.m <= corner.row || size.n <= corner.col)
            return;
        m = int(min_of<int64_t>(plan.tiling.rows, size.m - corner.row));
        n = int(min_of<int64_t>(plan.tiling.cols, size.n - corner.col));
        Factors<T> factors = plan.factors.for_item(plan.alphas, plan.betas, corner.item);
        const int64_t k = is_zero(factors.alpha) ? 0 : size.k;
        factors.alpha = k ? factors.alpha : T{};
        const Term only = Sums ? Term{} : term(corner.item, corner.item, k);
        const Matrix<T> c = plan.c.from<true>(corner.row, corner.col, corner.item);
        prefetch_term(only);
        if (factors.reads_c)
            prefetch_tile(c, false, m, n, rank, group);

        // The register tiles cover the active part alone.
        const Divisor down = Divisor::of(ceil_div(m, RegisterTile::rows));
        const int across = ceil_div(n, RegisterTile::cols), step = group / RegisterTile::threads;
        for (int index = rank / RegisterTile::threads; index < down.value * across; index += step) {
            const int j = down.quotient(index);
            RegisterTile sums(index - j * down.value, j, down.value, across, m, n);
            if (Sums && k)
                add_terms(sums, index < step);
            else if (k)
                sums.template multiply<Unroll>(only.a, only.b, k, factors.conjugates_b);
            sums.finish(c, factors, m);
        }
    }
};

template <class RegisterTile, int Unroll, bool Wide, bool Sums, bool Plain>
__global__ void __launch_bounds__(most_threads) product(const __grid_constant__ Plan given) {
    const Plan &plan = as_compiled<Plain>(given);
#pragma unroll 1
    for (unsigned block = blockIdx.x;; block += gridDim.x) {
        const int64_t thread = int64_t(block) * blockDim.x + threadIdx.x;
        const Corner corner = plan.tiling.corner(thread >> plan.group_bits);
        if (corner.item >= plan.c.shape.batch || plan.vacancy(corner.item))
            return;
        TileGroup<RegisterTile, Unroll, Wide, Sums>{plan, corner, int(thread & ((1 << plan.group_bits) - 1))}
            .run();
        if (!plan.vacancy.sizes)
            return;
    }
}

template <class RegisterTile, int Unroll, bool Wide, bool Sums>
batchlas_status start(batchlas_gpu *gpu, Plan &plan, int rounds) {
    const int register_tiles =
        ceil_div(plan.tiling.rows, RegisterTile::rows) * ceil_div(plan.tiling.cols, RegisterTile::cols);

    while (1 << plan.group_bits <
           RegisterTile::threads * max_of(ceil_div(register_tiles, rounds), min_of(register_tiles, 2)))
        plan.group_bits++;
    // A block holds its registers until its largest item is done, so it takes as few items as it can.
    const int threads = min_of(max_of(1 << plan.group_bits, warp_size), most_threads);
    const int64_t tiles = plan.c.shape.batch * plan.tiling.count;
    return launch(gpu,
                  plan.is_plain() ? product<RegisterTile, Unroll, Wide, Sums, !Sums>
                                  : product<RegisterTile, Unroll, Wide, Sums, Wide>,
                  plan.vacancy.grid(gpu, ceil_div<int64_t>(tiles << plan.group_bits, threads), threads),
                  threads, 0, plan);
}

template <bool Sums, class U>
batchlas_status start(batchlas_gpu *gpu, const batchlas_gemm_task &task, batchlas_terms terms) {
    Plan plan = {Operand::of(task.a, task.trans_a),
                 Operand::of(task.b, task.trans_b),
                 Operand::of(task.c, BATCHLAS_NO_TRANS),
                 Factors<T>::of(task),
                 ItemScalars<T>::of(task.alphas),
                 ItemScalars<T>::of(task.betas),
                 terms,
                 Tiling::of(task.c, {largest_tile, largest_tile}),
                 0,
                 Reporter::of(gpu, task.report),
                 Vacancy::of(gpu, task.c)};
    constexpr int wide = per_16_bytes<U>;
    const auto tuning = batchlas_tuning_for(&gpu->card, task.c.type).gemm;
    if constexpr (!is_single<Real<U>>) {
        if (min_of(plan.tiling.rows, plan.tiling.cols) > tuning.mixed_warp_tile_above)
            return start<WarpTile<U>, 2, false, Sums>(gpu, plan, tuning.mixed_rounds);
    } else if constexpr (!Sums) {
        if (plan.is_plain() && !plan.a.transposed && !plan.b.transposed && has_whole_vectors<T>(task.a) &&
            has_whole_vectors<T>(task.b) && has_whole_vectors<T>(task.c))
            return start<RegisterTile<U, wide, wide, 2>, 8 / wide, true, false>(gpu, plan, tuning.mixed_rounds);
    }
    return start<RegisterTile<U, 1, max_of(wide, 2), 2>, 4, false, Sums>(gpu, plan, tuning.mixed_rounds);
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_gemm_mixed)(batchlas_gpu *gpu, const batchlas_gemm_task *task) {
    return start<false, T>(gpu, *task, {});
}

batchlas_status BATCHLAS_TYPED(batchlas_gemm_sums)(batchlas_gpu *gpu, const batchlas_gemm_sum_task *task) {
    return start<true, T>(gpu, task->product, task->terms);
}
