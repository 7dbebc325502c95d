// gemm on items of one size, with operands that are stored whole: the choice of block and register tile.
#include "cuda/blas/gemm_resident.cuh"
#include "device/warp_tile.cuh"
#include <batchlas/detail/precision.cuh>

namespace {

using T = BATCHLAS_SCALAR;

struct General {
    static constexpr bool takes_scalars = true, has_plain_kernels = true;

    // Blocks on a multiprocessor, given the bytes of a register tile, as a limit on registers; 0 sets none. The
    // smallest register tiles serve the smallest items, which need many loads in flight.
    static constexpr int least_blocks(size_t bytes) { return bytes <= 32 ? 4 : 0; }

    // Whether c's columns must be padded in shared memory, even where whole items could be copied as they lie.
    bool pads_c() const { return false; }

    // The size of a block's items, given that of the views.
    BATCHLAS_DEVICE_FUNCTION batchlas_product size(batchlas_product capacity, int64_t) const {
        return capacity;
    }
    // Whether a tile of c has nothing to store.
    BATCHLAS_DEVICE_FUNCTION bool skips(const Staged<T> &) const { return false; }
    BATCHLAS_DEVICE_FUNCTION void fetch(Role, const Staged<T> &tile) const { tile.fetch(); }
    // May change tiles that have just arrived: those of a and b, and with the flag that of c.
    BATCHLAS_DEVICE_FUNCTION void settle(const Staged<T> &, const Staged<T> &, const Staged<T> &, bool) const {}
    BATCHLAS_DEVICE_FUNCTION void store(const Staged<T> &tile) const { tile.store(); }
};

// Tiles and slabs grow until a block has its share of bytes: first to the whole inner dimension, and then along
// the longer side of c.
Plan<T, General> plan_thin(const batchlas_gpu *gpu, const batchlas_gemm_task &task,
                           const batchlas_tuning &tuning) {
    const int least = batchlas_gemm_tile(task.c.type), entries = tuning.gemm.block_bytes / int(sizeof(T));
    const int rows = cut(task.c.rows, least), cols = cut(task.c.cols, least);
    const int slab = max_of(usual_slab<T>, (entries - rows * cols) / (rows + cols) / 4 * 4),
              k = cut(task.k, slab);
    const auto longest = [&](int other) {
        return max_of(least, (entries - other * k) / (other + k + 1) / 4 * 4);
    };
    const Extent tile = task.c.rows > task.c.cols ? Extent{longest(cols), least} : Extent{least, longest(rows)};
    const Plan<T, General> plan = plan_for<T>(gpu, task, General{}, false, tile, slab);
    // Padding can make short columns several times as long in shared memory.
    return block_bytes(plan, 1) <= 2 * tuning.gemm.block_bytes
               ? plan
               : plan_for<T>(gpu, task, General{}, false, {least, least}, usual_slab<T>);
}

// The register tiles are those that were fastest on square items.
template <int Width, class U>
batchlas_status multiply_resident(batchlas_gpu *gpu, Plan<U, General> &plan, const batchlas_tuning &tuning) {
    const int size = max_of(plan.tiling.rows, plan.tiling.cols);
    const bool other = size > tuning.gemm.other_tile_above && size <= tuning.gemm.other_tile_to;
    if constexpr (is_single<U>) {
        return other ? start_resident<RegisterTile<U, Width, 8, 4>, 80>(gpu, plan)
                     : start_resident<RegisterTile<U, Width, 4, 6>, 72>(gpu, plan);
    } else if constexpr (!is_complex<U>) {
        return other ? start_resident<RegisterTile<U, Width, 4, 4>, 80>(gpu, plan)
                     : start_resident<WarpTile<U>, 64>(gpu, plan);
    } else if constexpr (is_single<Real<U>>) {
        return start_resident<RegisterTile<U, Width, 4, 3>, 72>(gpu, plan);
    } else {
        return start_resident<WarpTile<U>, 72>(gpu, plan);
    }
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_gemm_uniform)(batchlas_gpu *gpu, const batchlas_gemm_task *task) {
    const batchlas_view &c = task->c;
    batchlas_tuning tuning = batchlas_tuning_for(&gpu->card, c.type);
    if ((c.rows != c.cols || batchlas_gemm_is_indirect(task)) && !batchlas_view_is_shared(&task->a))
        tuning.gemm.block_bytes = tuning.gemm.thin_bytes;
    const bool full_floats =
        is_single<T> && c.rows == 32 && c.cols == 32; // no register tile of 4 x 4 is wasted
    if (min_of(c.rows, c.cols) <= tuning.gemm.resident_above || full_floats || !task->k ||
        batchlas_is_zero(task->alpha))
        return multiply_in_blocks(gpu, plan_thin(gpu, *task, tuning), tuning);
    // Two slabs, and any tile of c that is read, fit the 99 KiB of shared memory that every card gives a block.
    const bool large = max_of(c.rows, c.cols) > 32;
    // Items that one block can hold are best left whole, if there are enough to fill the card.
    const bool whole =
        max_of(c.rows, c.cols) <= tuning.gemm.whole_item_to && c.batch > gpu->card.multiprocessors;
    const int tile = whole ? tuning.gemm.whole_item_to : tuning.gemm.tile;
    const int slab = large && !batchlas_is_zero(task->beta) ? 16 : 32;
    Plan<T, General> plan = plan_for<T>(gpu, *task, General{}, large, {tile, tile}, slab);
    if (has_wide_columns(plan))
        return multiply_resident<per_16_bytes<T>>(gpu, plan, tuning);
    return multiply_resident<1>(gpu, plan, tuning);
}
