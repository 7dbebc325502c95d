// A small product is bound by memory, so the kernel is built like a copy. A block brings a run of items into
// shared memory with wide coalesced loads, multiplies there, and stores the same way. Larger items are cut into
// tiles of c, and their inner dimension into slabs. Many blocks share a multiprocessor, so some are always
// loading.
//
// A Form says how the operands are stored, and so how their tiles travel. gemm_uniform.typed.cu has the
// plainest.
#pragma once

#include "cuda/blas/gemm_tiling.cuh"
#include "cuda/blas/kernels.h"
#include "device/async.cuh"
#include "device/info.cuh"
#include "device/register_tile.cuh"
#include "device/vacancy.cuh"

namespace {

enum class Role { a, b, c };

// One tile of each of a block's items.
template <class T> struct Staged {
    const TileMover<T> &mover;
    T *shared;
    Corner corner;
    int items;
    Extent active;

    BATCHLAS_DEVICE_FUNCTION void fetch() const { mover.fetch(shared, corner, items, active); }
    BATCHLAS_DEVICE_FUNCTION void store() const { mover.store(shared, corner, items, active); }
};

constexpr int most_threads = 256;

template <class T, class Form> struct Plan {
    Form form;
    TileMover<T> a, b, c;
    Factors<T> factors;
    int64_t m, n, k, batch; // k is 0 if alpha is
    Tiling tiling;
    int slab;
    int items; // of a block
    int b_offset, c_offset, stage_entries;
    Divisor down, register_tiles; // in a full tile
    Reporter report;
    ItemScalars<T> alphas, betas;
    bool has_scalars;
    Vacancy vacancy;

    bool is_plain() const {
        return !a.irregular && !b.irregular && !c.irregular && !has_scalars && !report.items && !vacancy.sizes;
    }

    BATCHLAS_DEVICE_FUNCTION void make_plain() {
        a.make_plain();
        b.make_plain();
        c.make_plain();
        has_scalars = false;
        report.items = nullptr;
        vacancy = {};
    }
};

template <class T, class Form, class RegisterTile> struct Block {
    using Tile = Matrix<T, int>;

    const Plan<T, Form> &plan;
    const Corner corner = plan.tiling.corner(blockIdx.x);
    const int64_t first_item = corner.item * plan.items;
    const int items = int(min_of<int64_t>(plan.items, plan.batch - first_item));
    const batchlas_product size = plan.form.size({plan.m, plan.n, plan.k, 0}, first_item);
    const int m = int(min_of<int64_t>(plan.tiling.rows, size.m - corner.row));
    const int n = int(min_of<int64_t>(plan.tiling.cols, size.n - corner.col));
    T *const a = shared_memory<T>(), *const b = a + plan.b_offset, *const c = a + plan.c_offset;

    BATCHLAS_DEVICE_FUNCTION explicit Block(const Plan<T, Form> &plan) : plan(plan) {}

    // The depth to which an item is multiplied, which is 0 if its own alpha is.
    BATCHLAS_DEVICE_FUNCTION int depth_of(int slot, int k) const {
        return Form::takes_scalars && plan.has_scalars &&
                       is_zero(plan.alphas.times(plan.factors.alpha, first_item + slot))
                   ? 0
                   : k;
    }

    template <class Sums>
    BATCHLAS_DEVICE_FUNCTION void finish(const Sums &sums, int slot, const Factors<T> &factors) const {
        const Tile tile = {c + slot * plan.c.shared_stride, 1, plan.c.shared_ld};
        if (Form::takes_scalars && plan.has_scalars)
            sums.finish(tile, factors.for_item(plan.alphas, plan.betas, first_item + slot));
        else
            sums.finish(tile, factors);
    }

    BATCHLAS_DEVICE_FUNCTION void multiply(int k, const Factors<T> &factors) const {
        const Divisor down = plan.down;
        const int across = ceil_div(n, RegisterTile::cols);
        const int end = (items - 1) * plan.register_tiles.value + across * down.value;
        for (int index = int(threadIdx.x); index < end; index += int(blockDim.x)) {
            const int slot = plan.register_tiles.quotient(index),
                      within = index - slot * plan.register_tiles.value;
            const int j = down.quotient(within), i = within - j * down.value;
            if (j >= across || i * RegisterTile::width >= m)
                continue;
            RegisterTile register_tile(i, j, down.value, across, m, n);
            register_tile.template multiply<2>(Tile{a + slot * plan.a.shared_stride, 1, plan.a.shared_ld},
                                               Tile{b + slot * plan.b.shared_stride, 1, plan.b.shared_ld},
                                               depth_of(slot, k), factors.conjugates_b);
            finish(register_tile, slot, factors);
        }
    }

    BATCHLAS_DEVICE_FUNCTION void begin() const {
        plan.a.prefetch_pointers(first_item, items);
        plan.b.prefetch_pointers(first_item, items);
        plan.c.prefetch_pointers(first_item, items);
        if ((plan.report.info || size.info) && !corner.row && !corner.col)
            for (int slot = int(threadIdx.x); slot < items; slot += int(blockDim.x))
                plan.report(first_item + slot, size.info);
    }

    BATCHLAS_DEVICE_FUNCTION void run() const {
        begin();
        const Staged<T> of_c = {plan.c, c, {first_item, corner.row, corner.col}, items, {m, n}};
        if (m <= 0 || n <= 0 || plan.form.skips(of_c) || plan.vacancy(first_item))
            return;
        Factors<T> factors = plan.factors;
        factors.alpha = choose(size.k > 0, factors.alpha, T{});
        if (factors.reads_c)
            plan.form.fetch(Role::c, of_c);
        for (int64_t done = 0; !done || done < size.k; done += plan.slab) {
            const int k = int(min_of<int64_t>(plan.slab, size.k - done));
            const Staged<T> of_a = {plan.a, a, {first_item, corner.row, done}, items, {m, k}};
            const Staged<T> of_b = {plan.b, b, {first_item, done, corner.col}, items, {k, n}};
            if (k) {
                plan.form.fetch(Role::a, of_a);
                plan.form.fetch(Role::b, of_b);
            }
            await_copies_in_block();
            plan.form.settle(of_a, of_b, of_c, !done && factors.reads_c);
            multiply(k, factors);
            __syncthreads();
            factors.reads_c = true;
            factors.scales_c = false;
        }
        plan.form.store(of_c);
    }
};

template <class T, class Form, class RegisterTile, int LeastBlocks, bool Plain>
__global__ void __launch_bounds__(most_threads, LeastBlocks)
    product(const __grid_constant__ Plan<T, Form> plan) {
    Block<T, Form, RegisterTile>(as_compiled<Plain>(plan)).run();
}

template <class T> constexpr int usual_slab = sizeof(T) > 4 ? 32 : 64;

// The least number of items that keeps every block's run aligned.
template <class T, class Form> int run_multiple(const Plan<T, Form> &plan) {
    int multiple = 1;
    const TileMover<T> *const movers[] = {&plan.a, &plan.b, &plan.c};
    for (const TileMover<T> *mover : movers)
        while (multiple * mover->shared_stride % per_16_bytes<T>)
            multiple *= 2;
    return multiple;
}

template <class T, class Form> int item_bytes(const Plan<T, Form> &plan) {
    return int(sizeof(T)) * (plan.a.shared_stride + plan.b.shared_stride + plan.c.shared_stride);
}

template <class T, class Form> int block_bytes(const Plan<T, Form> &plan, int items) {
    return int(sizeof(T)) * (plan.a.shared_once + plan.b.shared_once) + items * item_bytes(plan);
}

// With `alone`, each block takes one item, whose size the form may reduce. The last two are upper limits.
template <class T, class Form>
Plan<T, Form> plan_for(const batchlas_gpu *gpu, const batchlas_gemm_task &task, const Form &form, bool alone,
                       Extent tile, int slab) {
    Plan<T, Form> plan = {};
    plan.form = form;
    plan.m = task.c.rows;
    plan.n = task.c.cols;
    plan.batch = task.c.batch;
    plan.k = batchlas_is_zero(task.alpha) ? 0 : task.k;
    plan.tiling = Tiling::of(task.c, tile);
    plan.slab = cut(plan.k, slab);
    const int rows = plan.tiling.rows, cols = plan.tiling.cols;
    const auto stage = [&](bool whole) {
        plan.a = TileMover<T>::of_input(task.a, task.trans_a != BATCHLAS_NO_TRANS, {rows, plan.slab}, whole);
        plan.b = TileMover<T>::of_input(task.b, task.trans_b != BATCHLAS_NO_TRANS, {plan.slab, cols}, whole);
        plan.c = TileMover<T>::of(task.c, false, {rows, cols}, whole && !form.pads_c());
    };
    stage(!alone && plan.tiling.count == 1 && plan.k <= plan.slab);
    // Items of an odd size travel in runs of two or four, for which a card may not have the shared memory.
    if (block_bytes(plan, run_multiple(plan)) > gpu->card.shared_per_block)
        stage(false);
    plan.factors = Factors<T>::of(task);
    plan.items = alone;
    plan.report = Reporter::of(gpu, task.report);
    plan.alphas = ItemScalars<T>::of(task.alphas);
    plan.betas = ItemScalars<T>::of(task.betas);
    plan.has_scalars = plan.alphas.exist() || plan.betas.exist();
    plan.vacancy = {task.vacancies, task.shift};
    return plan;
}

template <class T, class Form> void share_copies(Plan<T, Form> &plan, int threads) {
    plan.a.share(plan.items, threads);
    plan.b.share(plan.items, threads);
    plan.c.share(plan.items, threads);
}

template <class RegisterTile, class T, class Form> void count_tiles(Plan<T, Form> &plan) {
    plan.down = Divisor::of(ceil_div(plan.tiling.rows, RegisterTile::rows));
    plan.register_tiles = Divisor::of(plan.down.value * ceil_div(plan.tiling.cols, RegisterTile::cols));
}

template <class RegisterTile, class T, class Form>
batchlas_status start(batchlas_gpu *gpu, Plan<T, Form> &plan, const batchlas_tuning &tuning) {
    count_tiles<RegisterTile>(plan);
    // A small batch is spread over the card.
    const int64_t spread = ceil_div<int64_t>(plan.batch * plan.tiling.count, tuning.gemm.least_blocks);
    const int items = int(
        min_of<int64_t>(min_of(spread, plan.batch), min_of(tuning.gemm.block_bytes / item_bytes(plan), 1024)));
    plan.items = plan.items ? 1 : max_of(items / run_multiple(plan), 1) * run_multiple(plan);
    plan.b_offset = plan.a.shared_entries(plan.items);
    plan.c_offset = plan.b_offset + plan.b.shared_entries(plan.items);
    // Threads without a register tile would only take registers from other blocks.
    const int register_tiles = plan.items * plan.register_tiles.value;
    const int rounds = ceil_div(register_tiles, plan.items > 1 ? most_threads / 2 : most_threads);
    const int threads = round_up(ceil_div(register_tiles, rounds), warp_size);
    share_copies(plan, threads);
    constexpr int blocks = Form::least_blocks(sizeof(RegisterTile::sum));
    return launch(gpu,
                  plan.is_plain() ? product<T, Form, RegisterTile, blocks, Form::has_plain_kernels>
                                  : product<T, Form, RegisterTile, blocks, false>,
                  ceil_div<int64_t>(plan.batch, plan.items) * plan.tiling.count, threads,
                  block_bytes(plan, plan.items), plan);
}

template <int Width, class T, class Form>
batchlas_status start(batchlas_gpu *gpu, Plan<T, Form> &plan, const batchlas_tuning &tuning) {
    if constexpr (!is_complex<T>)
        if (min_of(plan.tiling.rows, plan.tiling.cols) >= tuning.gemm.square_tile_from)
            return start<RegisterTile<T, Width, 4, 4>>(gpu, plan, tuning);
    return start<RegisterTile<T, Width, 4, 2>>(gpu, plan, tuning);
}

// Whether every column in shared memory begins on a 16-byte vector.
template <class T, class Form> bool has_wide_columns(const Plan<T, Form> &plan) {
    return (plan.a.shared_ld | plan.b.shared_ld | plan.c.shared_ld) % per_16_bytes<T> == 0;
}

template <class T, class Form>
batchlas_status multiply_in_blocks(batchlas_gpu *gpu, Plan<T, Form> plan, const batchlas_tuning &tuning) {
    return has_wide_columns(plan) ? start<per_16_bytes<T>>(gpu, plan, tuning) : start<1>(gpu, plan, tuning);
}

} // namespace
