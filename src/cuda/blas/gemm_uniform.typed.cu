// gemm on items of one size, with operands that are stored whole: the choice of block and register_tile.
#include "cuda/blas/gemm_resident.cuh"
#include "cuda/blas/gemm_warp_tile.cuh"
#include "device/precision.cuh"

namespace {

using T = BATCHLAS_SCALAR;

struct General {
    // Blocks on a multiprocessor, given the bytes of a register_tile, as a limit on registers; 0 sets none. The
    // smallest register_tiles serve the smallest items, which need many loads in flight.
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

// Resident blocks lead above these sizes of c, by measurement. Smaller items leave their register_tiles part
// empty.
template <class U> constexpr int resident_above = is_single<Real<U>> ? 16 : is_complex<U> ? 20 : 22;

// Items whose register_tiles one block can hold are best left whole, if there are enough to fill the card.
constexpr int usual_tile = sizeof(T) < 16 ? 64 : 48;
constexpr int largest_whole = !is_single<Real<T>> ? usual_tile : is_complex<T> ? 72 : 96;

// The register_tile that was fastest on square items of each size.
template <int Width, class U> batchlas_status multiply_resident(batchlas_gpu *gpu, Plan<U, General> &plan) {
    const int size = max_of(plan.tiling.rows, plan.tiling.cols);
    if constexpr (is_single<U>) {
        return size > 24 && size <= 32 ? start_resident<RegisterTile<U, Width, 8, 4>, 80>(gpu, plan)
                                       : start_resident<RegisterTile<U, Width, 4, 6>, 72>(gpu, plan);
    } else if constexpr (!is_complex<U>) {
        return size > 32 && size <= 40 ? start_resident<RegisterTile<U, Width, 4, 4>, 80>(gpu, plan)
                                       : start_resident<WarpTile<U>, 56>(gpu, plan);
    } else if constexpr (is_single<Real<U>>) {
        return start_resident<RegisterTile<U, Width, 4, 3>, 72>(gpu, plan);
    } else {
        return start_resident<WarpTile<U>, 72>(gpu, plan);
    }
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_gemm_uniform)(batchlas_gpu *gpu, const batchlas_gemm_task *task) {
    const batchlas_view &c = task->c;
    const bool full_floats =
        is_single<T> && c.rows == 32 && c.cols == 32; // no register_tile of 4 x 4 is wasted
    if (min_of(c.rows, c.cols) <= resident_above<T> || full_floats || !task->k || batchlas_is_zero(task->alpha))
        return multiply_in_blocks(
            gpu, plan_for<T>(gpu, *task, General{}, false, batchlas_gemm_tile(c.type), usual_slab<T>));
    // Two slabs, and any tile of c that is read, fit the 99 KiB of shared memory that every card gives a block.
    const bool large = max_of(c.rows, c.cols) > 32;
    const bool whole = max_of(c.rows, c.cols) <= largest_whole && c.batch > gpu->card.multiprocessors;
    const int tile = whole ? largest_whole : usual_tile;
    const int slab = large && !batchlas_is_zero(task->beta) ? 16 : 32;
    Plan<T, General> plan = plan_for<T>(gpu, *task, General{}, large, tile, slab);
    if (has_wide_columns(plan))
        return multiply_resident<per_16_bytes<T>>(gpu, plan);
    return multiply_resident<1>(gpu, plan);
}
