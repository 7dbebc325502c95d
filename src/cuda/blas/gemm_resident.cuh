// The product for items that have a register tile for every thread of a block. The sums stay in registers from
// slab to slab, so the next slab can load during the arithmetic, and c takes over the shared memory of a and b
// when they are done.
#pragma once

#include "cuda/blas/gemm_block.cuh"

namespace {

template <class T, class Form, class RegisterTile> struct ResidentBlock : Block<T, Form, RegisterTile> {
    using Base = Block<T, Form, RegisterTile>;
    using Base::a, Base::b, Base::c, Base::corner, Base::first_item, Base::items, Base::m, Base::n, Base::plan;
    using Base::Base;
    using Tile = typename Base::Tile;

    BATCHLAS_DEVICE_FUNCTION int depth(int64_t done) const {
        return int(min_of<int64_t>(plan.slab, plan.k - done));
    }

    BATCHLAS_DEVICE_FUNCTION void fetch(int64_t done, int stage) const {
        Staged<T>{plan.a, a + stage, {first_item, corner.row, done}, items, {m, depth(done)}}.fetch();
        Staged<T>{plan.b, b + stage, {first_item, done, corner.col}, items, {depth(done), n}}.fetch();
    }

    BATCHLAS_DEVICE_FUNCTION void run() const {
        if (plan.vacancy(first_item))
            return;
        this->begin();
        const Staged<T> of_c = {plan.c, c, {first_item, corner.row, corner.col}, items, {m, n}};
        if (plan.factors.reads_c)
            of_c.fetch();
        const int index = int(threadIdx.x) / RegisterTile::threads, across = ceil_div(n, RegisterTile::cols);
        const int slot = plan.register_tiles.quotient(index), within = index - slot * plan.register_tiles.value;
        const int j = plan.down.quotient(within), i = within - j * plan.down.value;
        const bool busy = slot < items && j < across && i * RegisterTile::width < m;
        RegisterTile register_tile(i, j, plan.down.value, across, m, n);
        // Each round starts a slab's loads, and multiplies the slab before.
        int stage = 0;
        for (int64_t next = 0; next < plan.k + plan.slab; next += plan.slab) {
            if (next < plan.k)
                fetch(next, stage);
            commit_copies();
            stage = plan.stage_entries - stage;
            if (!next)
                continue;
            wait_for_copies<1>();
            __syncthreads();
            if (busy)
                register_tile.template multiply<sizeof(T) < 16 ? 2 : 1>(
                    Tile{a + stage + slot * plan.a.shared_stride, 1, plan.a.shared_ld},
                    Tile{b + stage + slot * plan.b.shared_stride, 1, plan.b.shared_ld},
                    this->depth_of(slot, depth(next - plan.slab)), plan.factors.conjugates_b);
            __syncthreads();
        }
        if (busy)
            this->finish(register_tile, slot, plan.factors);
        __syncthreads();
        of_c.store();
    }
};

// Two blocks of the most threads have so many registers for each.
template <class T, class Form, class RegisterTile, int Registers, bool Plain>
__global__ void __launch_bounds__(32768 / Registers / warp_size * warp_size, 2)
    resident_product(const __grid_constant__ Plan<T, Form> plan) {
    ResidentBlock<T, Form, RegisterTile>(as_compiled<Plain>(plan)).run();
}

// For a product that is not empty.
template <class RegisterTile, int Registers, class T, class Form>
batchlas_status start_resident(batchlas_gpu *gpu, Plan<T, Form> &plan) {
    count_tiles<RegisterTile>(plan);
    const int item_threads = plan.register_tiles.value * RegisterTile::threads, multiple = run_multiple(plan);
    plan.items = max_of(2 * warp_size / item_threads / multiple, 1) * multiple;
    plan.b_offset = plan.a.shared_entries(plan.items);
    plan.stage_entries = plan.b_offset + plan.b.shared_entries(plan.items);
    const int stages = plan.stage_entries * (plan.k > plan.slab ? 2 : 1);
    plan.c_offset = plan.factors.reads_c ? stages : 0;
    const int threads = round_up(plan.items * item_threads, warp_size);
    share_copies(plan, threads);
    return launch(gpu,
                  plan.is_plain() ? resident_product<T, Form, RegisterTile, Registers, true>
                                  : resident_product<T, Form, RegisterTile, Registers, false>,
                  ceil_div<int64_t>(plan.batch, plan.items) * plan.tiling.count, threads,
                  max_of(stages, plan.c_offset + plan.items * plan.c.shared_stride) * sizeof(T), plan);
}

} // namespace
