// How the items of c are cut into tiles.
#pragma once

#include "core/view.h"
#include "device/staging.cuh"

namespace {

// The length of even cuts of at most `most`. Cuts begin on 16-byte vectors.
inline int cut(int64_t length, int most) {
    return int(length <= most ? max_of<int64_t>(length, 1)
                              : round_up<int64_t>(ceil_div(length, ceil_div<int64_t>(length, most)), 4));
}

// An empty item has one tile, which reports on it.
struct Tiling {
    int rows, cols;
    int64_t down, count; // tiles of an item

    static Tiling of(const batchlas_view &c, Extent most) {
        const int rows = cut(c.rows, most.rows), cols = cut(c.cols, most.cols);
        const int64_t down = max_of<int64_t>(ceil_div<int64_t>(c.rows, rows), 1);
        return {rows, cols, down, down * max_of<int64_t>(ceil_div<int64_t>(c.cols, cols), 1)};
    }

    // Tiles are numbered item by item.
    BATCHLAS_DEVICE_FUNCTION Corner corner(int64_t tile) const {
        if (count == 1)
            return {tile, 0, 0};
        const int64_t item = tile / count, within = tile - item * count, col = within / down;
        return {item, (within - col * down) * rows, col * cols};
    }
};

} // namespace
