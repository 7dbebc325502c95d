// trmm, symm, hemm and the rank updates: the blocks of gemm_block.cuh, with one operand of which only a
// triangle travels. A factor is completed in shared memory, with zeros or its mirror image. Of c, a block
// computes whole tiles and stores the triangle. On mixed sizes a block takes one item.
#include "cuda/blas/trmm_symm_syrk_triangle.cuh"

namespace {

using T = BATCHLAS_SCALAR;
using Tile = Staged<T>;

struct Structured {
    static constexpr bool takes_scalars = false, has_plain_kernels = false;

    // Left alone, the compiler keeps each_entry's set-up in registers through the product, and halves the
    // occupancy.
    static constexpr int least_blocks(size_t tile_bytes) { return tile_bytes > 64 ? 3 : 4; }

    Triangle<T> triangle;
    Role role; // the operand with the triangle
    batchlas_form form;
    bool mixed, quiet;
    batchlas_shape a, b, c;
    bool a_transposed, b_transposed;

    BATCHLAS_DEVICE_FUNCTION batchlas_product size(batchlas_product capacity, int64_t item) const {
        if (!mixed)
            return capacity;
        const batchlas_product own = batchlas_if_square(
            batchlas_product_of(&a, a_transposed, &b, b_transposed, &c, item), form, role == Role::b);
        return {own.m, own.n, min_of(own.k, capacity.k), quiet ? 0 : own.info};
    }

    BATCHLAS_ANYWHERE bool folds() const { return form == BATCHLAS_FOLDED_TRIANGLE; }
    bool pads_c() const { return folds(); } // the fold reads along rows
    BATCHLAS_DEVICE_FUNCTION bool skips(const Tile &tile) const {
        return role == Role::c && triangle.excludes(tile);
    }
    BATCHLAS_DEVICE_FUNCTION void fetch(Role which, const Tile &tile) const {
        triangle.fetch(tile, which != role);
    }

    // The fold adds the diagonal to itself, so it begins with half of c's.
    BATCHLAS_DEVICE_FUNCTION void settle(const Tile &of_a, const Tile &of_b, const Tile &of_c,
                                         bool c_is_new) const {
        const bool hermitian = is_complex<T> && triangle.hermitian;
        if (role == Role::c && c_is_new && (hermitian || folds()))
            triangle.settle(of_c, folds() ? 0.5 : 1);
        else if (role == Role::a && hermitian)
            triangle.settle(of_a, 1);
        else if (role == Role::b && hermitian)
            triangle.settle(of_b, 1);
    }

    BATCHLAS_DEVICE_FUNCTION void store(const Tile &tile) const {
        if (role == Role::c)
            triangle.store(tile, folds());
        else
            tile.store();
    }
};

Triangle<T> triangle_of(const batchlas_structured_task &t, bool turned) {
    return {t.upper != turned ? -1 : 1, t.form == BATCHLAS_SYMMETRIC_FACTOR, t.unit, t.hermitian};
}

// A `quiet` task leaves the reports to an earlier one.
batchlas_status run(batchlas_gpu *gpu, const batchlas_structured_task &t, bool quiet) {
    const batchlas_gemm_task &g = t.product;
    const bool a_transposed = g.trans_a != BATCHLAS_NO_TRANS, b_transposed = g.trans_b != BATCHLAS_NO_TRANS;
    const Role role = batchlas_is_update(t.form) ? Role::c : t.right ? Role::b : Role::a;
    const bool turned = role != Role::c && (t.right ? b_transposed : a_transposed);
    const bool mixed = batchlas_gemm_is_mixed(&g);
    const Structured form = {triangle_of(t, turned),
                             role,
                             t.form,
                             mixed,
                             quiet,
                             batchlas_shape_of(&g.a),
                             batchlas_shape_of(&g.b),
                             batchlas_shape_of(&g.c),
                             a_transposed,
                             b_transposed};
    const int tile = batchlas_gemm_tile(g.c.type);
    Plan<T, Structured> plan = plan_for<T>(gpu, g, form, mixed, {tile, tile}, usual_slab<T>);
    plan.report.info = quiet ? nullptr : plan.report.info;
    return multiply_in_blocks(gpu, plan, batchlas_tuning_for(&gpu->card, g.c.type));
}

struct Expansion {
    Triangle<T> triangle;
    TileMover<T> from, to;
    Tiling tiling;
    int64_t order;
};

// A block stages one tile of a factor as for a product, and stores it whole.
__global__ void __launch_bounds__(most_threads) expand(const __grid_constant__ Expansion e) {
    const Corner corner = e.tiling.corner(blockIdx.x);
    const Extent active = {int(min_of<int64_t>(e.tiling.rows, e.order - corner.row)),
                           int(min_of<int64_t>(e.tiling.cols, e.order - corner.col))};
    const Tile tile = {e.from, shared_memory<T>(), corner, 1, active};
    e.triangle.fetch(tile, false);
    await_copies_in_block();
    if (is_complex<T> && e.triangle.hermitian)
        e.triangle.settle(tile, 1);
    Tile{e.to, tile.shared, corner, 1, active}.store();
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_expand_factor)(batchlas_gpu *gpu, const batchlas_structured_task *task,
                                                       const batchlas_view *whole) {
    const int most = batchlas_gemm_tile(whole->type);
    const Tiling tiling = Tiling::of(*whole, {most, most});
    const Extent tile = {tiling.rows, tiling.cols};
    Expansion e = {triangle_of(*task, false),
                   TileMover<T>::of(task->right ? task->product.b : task->product.a, false, tile, false),
                   TileMover<T>::of(*whole, false, tile, false), tiling, whole->rows};
    constexpr int threads = most_threads / 2;
    e.from.share(1, threads);
    e.to.share(1, threads);
    return launch(gpu, expand, (whole->stride ? whole->batch : 1) * tiling.count, threads,
                  e.to.shared_stride * sizeof(T), e);
}

batchlas_status BATCHLAS_TYPED(batchlas_gemm_structured)(batchlas_gpu *gpu,
                                                         const batchlas_structured_task *task) {
    batchlas_structured_task t = *task;
    batchlas_gemm_task &g = t.product;
    const bool multiplies = g.k && !batchlas_is_zero(g.alpha);
    if (t.form != BATCHLAS_FOLDED_TRIANGLE || (multiplies && g.c.rows <= batchlas_gemm_tile(g.c.type)))
        return run(gpu, t, false);
    // A tile's image belongs to another block, so the two products are made in turn.
    t.form = BATCHLAS_ONE_TRIANGLE;
    const batchlas_status status = run(gpu, t, false);
    g.a = task->product.b;
    g.b = task->product.a;
    g.alpha.im = t.hermitian ? -g.alpha.im : g.alpha.im;
    g.beta = batchlas_real(1);
    return status || !multiplies ? status : run(gpu, t, true);
}
