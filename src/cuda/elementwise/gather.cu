// A copy between any strides, on the tiles of map_tiles.cuh. Consecutive threads own consecutive entries down
// the columns, and each has `depth` loads in flight.
#include "cuda/operations.h"
#include "device/map_tiles.cuh"

namespace {

constexpr int depth = 4;

template <class T> struct Gather {
    Tiling tiling;
    const T *from;
    T *to;
    batchlas_strides from_strides, to_strides;
    bool conjugates;
    batchlas_uplo triangle;
    batchlas_item_factors factors;

    BATCHLAS_DEVICE_FUNCTION T scaled(T x, int64_t item) const {
        const auto part = [&](double y) {
            return Real<T>(batchlas_scaled_part(factors, sizeof(Real<T>) == sizeof(float), item, y));
        };
        return number<T>(part(real_part(x)), part(imaginary_part(x)));
    }
};

template <class T, bool Scales> __global__ void __launch_bounds__(tile_threads) gather(Gather<T> g) {
    const Tile tile = g.tiling.tile();
    T x[depth] = {}, *to[depth] = {};
#pragma unroll
    for (int k = 0; k < depth; k++) {
        const Place p = g.tiling.down(tile, int(threadIdx.x) + k * tile_threads);
        if (!p.in_tile())
            continue;
        to[k] = g.to + batchlas_offset(g.to_strides, p.row(), p.col(), p.item());
        if (batchlas_gathers(g.triangle, p.row(), p.col()))
            x[k] = g.from[batchlas_offset(g.from_strides, p.row(), p.col(), p.item())];
        if (Scales)
            x[k] = g.scaled(x[k], p.item());
    }
#pragma unroll
    for (int k = 0; k < depth; k++)
        if (to[k])
            *to[k] = g.conjugates ? conjugate(x[k]) : x[k];
}

} // namespace

batchlas_status batchlas_cuda_gather(batchlas_queue *queue, const batchlas_gather_task *t) {
    // Short columns leave space for several in a tile, so that reads along the rows share their sectors.
    constexpr int height = 64;
    batchlas_view shape = {};
    shape.rows = t->to.rows;
    shape.cols = t->to.cols;
    shape.batch = t->to.batch;
    // A copy does no arithmetic, so integers can travel as floats.
    return with_type(t->to.type == BATCHLAS_I32 ? BATCHLAS_F32 : t->to.type, [&](auto zero) {
        using T = decltype(zero);
        const Gather<T> g = {Tiling::of(shape, tile_threads * depth, height, 2 * per_16_bytes<T>),
                             static_cast<const T *>(t->from.data),
                             static_cast<T *>(t->to.data),
                             t->from.strides,
                             t->to.strides,
                             t->conjugates,
                             t->triangle,
                             t->factors};
        return launch(batchlas_gpu_of(queue),
                      t->factors.info || t->factors.logarithms ? gather<T, true> : gather<T, false>,
                      g.tiling.blocks(), tile_threads, 0, g);
    });
}
