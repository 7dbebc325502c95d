// The traversal that entry-by-entry kernels share. A batch is cut into boxes of rows x columns x items, and a
// block owns one: a run of small items, or a part of a large one. Only a box's corner needs 64 bits, and an
// entry's place in the box takes two multiplications.
#pragma once

#include "device/batch.cuh"
#include "device/launch.cuh"

namespace {

constexpr int tile_threads = 256;

struct Tile {
    int64_t row, col, item; // the corner
    int rows, cols, items;  // less than the tiling's at the batch's edges
};

// An entry, counted from its tile's corner.
struct Place {
    Tile tile;
    unsigned i, j, b;

    BATCHLAS_DEVICE_FUNCTION int64_t row() const { return tile.row + i; }
    BATCHLAS_DEVICE_FUNCTION int64_t col() const { return tile.col + j; }
    BATCHLAS_DEVICE_FUNCTION int64_t item() const { return tile.item + b; }
    BATCHLAS_DEVICE_FUNCTION bool in_tile() const {
        return int(i) < tile.rows && int(j) < tile.cols && int(b) < tile.items;
    }
    BATCHLAS_DEVICE_FUNCTION Place transposed() const {
        return {{tile.col, tile.row, tile.item, tile.cols, tile.rows, tile.items}, j, i, b};
    }
};

struct Tiling {
    int64_t rows, cols, batch;
    Divisor tile_rows, tile_cols;
    int tile_items;
    int64_t row_tiles, col_tiles;

    // Tiles of up to `capacity` entries, which take whole columns of up to `height` rows. Cuts fall on
    // multiples of `grain` where they can.
    static Tiling of(const batchlas_view &v, int capacity, int height, int grain) {
        const int rows = even_part(v.rows, int(max_of<int64_t>(height, capacity / v.cols)), grain);
        const int cols = even_part(v.cols, capacity / rows, grain);
        const bool whole = rows == v.rows && cols == v.cols;
        return {v.rows,
                v.cols,
                v.batch,
                Divisor::of(rows),
                Divisor::of(cols),
                whole ? int(min_of<int64_t>(v.batch, capacity / (rows * cols))) : 1,
                ceil_div<int64_t>(v.rows, rows),
                ceil_div<int64_t>(v.cols, cols)};
    }

    static int even_part(int64_t length, int most, int grain) {
        if (length <= most)
            return int(length);
        grain = most < grain ? 1 : grain;
        return round_up(int(ceil_div(length, ceil_div<int64_t>(length, most / grain * grain))), grain);
    }

    int64_t blocks() const { return row_tiles * col_tiles * ceil_div<int64_t>(batch, tile_items); }

    BATCHLAS_DEVICE_FUNCTION Tile tile() const {
        const unsigned strip = blockIdx.x / unsigned(row_tiles), run = strip / unsigned(col_tiles);
        const int64_t row = int64_t(blockIdx.x - strip * unsigned(row_tiles)) * tile_rows.value,
                      col = int64_t(strip - run * unsigned(col_tiles)) * tile_cols.value,
                      item = int64_t(run) * tile_items;
        return {row,
                col,
                item,
                int(min_of<int64_t>(tile_rows.value, rows - row)),
                int(min_of<int64_t>(tile_cols.value, cols - col)),
                int(min_of<int64_t>(tile_items, batch - item))};
    }

    // The same for one tile alone, so that none of its places falls outside it.
    BATCHLAS_DEVICE_FUNCTION Tiling fitted(const Tile &tile) const {
        return {rows,       cols,      batch,    Divisor::of(tile.rows), Divisor::of(tile.cols),
                tile_items, row_tiles, col_tiles};
    }

    // The numbers that `down` and `across` take for a tile lie below this.
    BATCHLAS_DEVICE_FUNCTION int places(const Tile &tile) const {
        return tile_rows.value * tile_cols.value * tile.items;
    }

    // The index-th place of a full tile, going down its columns or across its rows.
    BATCHLAS_DEVICE_FUNCTION Place down(const Tile &tile, int index) const {
        const int line = tile_rows.quotient(index), b = tile_cols.quotient(line);
        return {tile, unsigned(index - line * tile_rows.value), unsigned(line - b * tile_cols.value),
                unsigned(b)};
    }

    BATCHLAS_DEVICE_FUNCTION Place across(const Tile &tile, int index) const {
        const int line = tile_cols.quotient(index), b = tile_rows.quotient(line);
        return {tile, unsigned(line - b * tile_rows.value), unsigned(index - line * tile_cols.value),
                unsigned(b)};
    }
};

// A strided batch, addressed by tiles.
template <class T> struct Operand {
    Batch<T> batch;

    static Operand of(const batchlas_view &v) { return {Batch<T>::of(v)}; }

    BATCHLAS_DEVICE_FUNCTION T *corner(const Tile &t) const { return batch.strided_at(t.row, t.col, t.item); }

    BATCHLAS_DEVICE_FUNCTION T *strided(const Place &p) const {
        return corner(p.tile) + (p.b * batch.shape.stride + p.j * batch.shape.ld + p.i);
    }

    // Whether offsets within a tile fit in 32 bits, as `near` needs.
    bool is_compact(int rows, int cols, int items) const {
        return rows + double(batch.shape.ld) * (cols - 1) + double(batch.shape.stride) * (items - 1) <
               double(UINT32_MAX);
    }

    BATCHLAS_DEVICE_FUNCTION T *near(const Place &p) const {
        return corner(p.tile) + (p.b * unsigned(batch.shape.stride) + p.j * unsigned(batch.shape.ld) + p.i);
    }
};

// The active extents that an entry of a transpose must lie within.
struct Limits {
    batchlas_extent rows[2], cols[2];

    static Limits of(const batchlas_view &to, const batchlas_view &from) {
        return {{to.active_rows, from.active_cols}, {to.active_cols, from.active_rows}};
    }

    BATCHLAS_DEVICE_FUNCTION bool contain(const Place &p) const {
        const auto within = [&](const batchlas_extent &extent, int64_t index) {
            return batchlas_extent_of(extent, INT64_MAX, p.item()) > index;
        };
        return within(rows[0], p.row()) && within(rows[1], p.row()) && within(cols[0], p.col()) &&
               within(cols[1], p.col());
    }
};

} // namespace
