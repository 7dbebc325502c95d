// Moves the tiles of a square operand of which one triangle is stored, never touching the other in global
// memory.
#pragma once

#include "cuda/blas/gemm_block.cuh"

namespace {

template <class T> struct Triangle {
    int side; // 1 if the product sees a lower triangle, and -1 for an upper one
    bool mirrors, unit, hermitian;

    // Beyond any tile's own extent.
    static constexpr int far = 1024;

    // How many diagonals the tile's corner lies inside the triangle.
    BATCHLAS_DEVICE_FUNCTION int depth(const Staged<T> &tile) const {
        return side * int(max_of<int64_t>(min_of<int64_t>(tile.corner.row - tile.corner.col, far), -far));
    }

    BATCHLAS_DEVICE_FUNCTION bool excludes(const Staged<T> &tile) const {
        return depth(tile) + (side > 0 ? tile.active.rows : tile.active.cols) <= 0;
    }

    // Off the diagonal, too.
    BATCHLAS_DEVICE_FUNCTION bool includes(const Staged<T> &tile) const {
        return depth(tile) >= (side > 0 ? tile.active.cols : tile.active.rows);
    }

    // Calls body(depth, in shared memory, in global memory) for each entry of the tile at `place`, which with
    // `turned` is stored transposed.
    template <class Body>
    BATCHLAS_DEVICE_FUNCTION void each_entry(const Staged<T> &tile, int corner, Corner place, bool turned,
                                             Body body) const {
        const int deeper = turned ? -side : side;
        tile.mover.each_entry(tile.shared, place, tile.items, tile.active, turned,
                              [&](int row, int col, T *shared, T *global) {
                                  body(corner + deeper * (row - col), shared, global);
                              });
    }

    // Fills the rest of the tile with zeros or the mirror image. An operand that is stored `whole` has no rest.
    BATCHLAS_DEVICE_FUNCTION void fetch(const Staged<T> &tile, bool whole) const {
        if (whole || includes(tile))
            return tile.fetch();
        if (!mirrors || !excludes(tile))
            each_entry(tile, depth(tile), tile.corner, tile.mover.transposed, [&](int inside, T *to, T *from) {
                if (inside >= int(unit))
                    copy_async<sizeof(T)>(to, from);
                else if (!mirrors)
                    *to = number<T>(inside ? 0 : 1);
            });
        if (mirrors)
            each_entry(tile, depth(tile), {tile.corner.item, tile.corner.col, tile.corner.row}, true,
                       [](int inside, T *to, T *from) {
                           if (inside < 0)
                               copy_async<sizeof(T)>(to, from);
                       });
    }

    // For a tile that has arrived: makes it Hermitian if it stands for such, and scales its diagonal. Ends in a
    // barrier.
    BATCHLAS_DEVICE_FUNCTION void settle(const Staged<T> &tile, Real<T> scale) const {
        if (!tile.active.rows || !tile.active.cols || includes(tile))
            return;
        each_entry(tile, depth(tile), tile.corner, false, [&](int inside, T *entry, T *) {
            if (inside == 0)
                *entry = scale * choose(hermitian, number<T>(real_part(*entry)), *entry);
            else if (inside < 0 && hermitian && mirrors)
                *entry = conjugate(*entry);
        });
        __syncthreads();
    }

    // `folds` adds the transpose, and needs the whole square in one tile.
    BATCHLAS_DEVICE_FUNCTION void store(const Staged<T> &tile, bool folds) const {
        if (includes(tile))
            return tile.store();
        const int to_image = side * (tile.mover.shared_ld - 1);
        each_entry(tile, depth(tile), tile.corner, false, [&](int inside, const T *from, T *to) {
            if (inside < 0)
                return;
            T x = *from;
            if (folds)
                x = x + choose(hermitian, conjugate(from[inside * to_image]), from[inside * to_image]);
            *to = choose(hermitian && !inside, number<T>(real_part(x)), x);
        });
    }
};

} // namespace
