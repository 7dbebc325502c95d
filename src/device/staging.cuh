// Staged loads and stores for a whole block. It moves one tile of each of a block's items between global and
// shared memory. In shared memory a tile is always column-major as the kernel sees it, so a transposed operand
// is turned on its way in.
#pragma once

#include "device/batch.cuh"
#include "device/thread_map.cuh"

namespace {

enum class Movement {
    run,     // whole packed items, as one run of 16-byte vectors, whatever their size
    columns, // 16-byte vectors within each column
    entries
};

// Of the first of a block's tiles, as the kernel sees it.
struct Corner {
    int64_t item, row, col;
};

template <class T> struct TileMover {
    static constexpr int wide = per_16_bytes<T>;
    using Vec16 = Vec<T, wide>;

    Batch<T> batch;
    bool transposed;
    bool irregular; // each item is looked up. Entries past its extents arrive as zeros, and are not stored.
    Movement movement;
    Extent tile;
    int shared_ld, shared_stride;
    int shared_once = 0;                            // the entries of a tile that all of a block's items share
    ThreadMap by_entries[2] = {}, by_movement = {}; // from `share`

    // For tiles of op(view) of the given extent. `whole` promises that they are whole items of one size, taken
    // in runs whose length is a multiple of `wide`.
    static TileMover of(const batchlas_view &view, bool transposed, Extent tile, bool whole) {
        const bool irregular = batchlas_view_is_irregular(&view);
        const bool runs = whole && !irregular && batchlas_view_is_packed(&view) &&
                          reinterpret_cast<uintptr_t>(view.data) % 16 == 0;
        // Padding columns of under 128 bytes costs more, in scattered copies, than the bank conflicts it
        // avoids.
        const bool short_columns = tile.rows < 8 * wide;
        const bool columns = irregular ? !batchlas_view_is_interleaved(&view)
                                       : has_whole_vectors<T>(view) && !(runs && short_columns);
        const Movement movement = transposed ? Movement::entries
                                  : columns  ? Movement::columns
                                  : runs     ? Movement::run
                                             : Movement::entries;
        // Odd numbers of vectors put neighbouring columns and items in different banks.
        const bool pads = !(irregular && whole && short_columns && movement == Movement::columns);
        const int shared_ld = movement == Movement::run ? tile.rows : (ceil_div(tile.rows, wide) | pads) * wide;
        const int entries = shared_ld * tile.cols;
        return {Batch<T>::of(view),
                transposed,
                irregular,
                movement,
                tile,
                shared_ld,
                movement == Movement::run ? entries : (entries / wide | 1) * wide};
    }

    // The same for an input, which a block fetches only once if it is a broadcast.
    static TileMover of_input(const batchlas_view &view, bool transposed, Extent tile, bool whole) {
        const bool shared = batchlas_view_is_shared(&view);
        TileMover mover = of(view, transposed, tile, whole && !shared);
        mover.shared_once = shared ? mover.shared_stride : 0;
        mover.shared_stride -= mover.shared_once;
        return mover;
    }

    BATCHLAS_DEVICE_FUNCTION void make_plain() { irregular = false; }

    // Starts to load the pointers of a block's items, which the copies would otherwise wait for one after
    // another.
    BATCHLAS_DEVICE_FUNCTION void prefetch_pointers(int64_t first_item, int items) const {
        if (irregular && batch.shape.indirection.pointers && int(threadIdx.x) < items)
            prefetch(batch.shape.indirection.pointers + first_item + threadIdx.x);
    }

    int shared_entries(int items) const { return shared_once + items * shared_stride; }

    // Deals the tiles of a block's items out to its threads.
    void share(int items, int threads) {
        const int64_t ld = batch.shape.ld, stride = batch.shape.stride;
        const Steps straight = {1, shared_ld, shared_stride}, turned = {shared_ld, 1, shared_stride};
        items = shared_once ? 1 : items;
        by_entries[0] = ThreadMap::of(tile, 1, items, threads, straight, ld, stride);
        by_entries[1] = ThreadMap::of({tile.cols, tile.rows}, 1, items, threads, turned, ld, stride);
        by_movement = movement == Movement::columns
                          ? ThreadMap::of(tile, wide, items, threads, straight, ld, stride)
                          : by_entries[transposed];
    }

    // Moves the `active` part of each tile. A vector that is read may reach past that, but not past the view.
    BATCHLAS_DEVICE_FUNCTION void fetch(T *shared, Corner corner, int items, Extent active) const {
        if (!irregular)
            return visit(
                shared, strided(corner), shared_once ? 1 : items, active,
                [](T *to, T *from, int) { copy_async<16>(to, from); },
                [](T *to, T *from) { scatter_async<sizeof(T)>(to, from); });
        visit_irregular(
            shared, corner, items, active, [](T *to, T *from) { copy_async<16>(to, from); },
            [](T *to, T *from, bool present) {
                if (present)
                    scatter_async<sizeof(T)>(to, from);
                else
                    *to = T{};
            });
    }

    BATCHLAS_DEVICE_FUNCTION void store(T *shared, Corner corner, int items, Extent active) const {
        if (!irregular)
            return visit(
                shared, strided(corner), items, active,
                [](T *from, T *to, int count) {
                    store_leading(*reinterpret_cast<Vec16 *>(to), *reinterpret_cast<Vec16 *>(from), count);
                },
                [](T *from, T *to) { *to = *from; });
        visit_irregular(
            shared, corner, items, active,
            [](T *from, T *to) { *reinterpret_cast<Vec16 *>(to) = *reinterpret_cast<Vec16 *>(from); },
            [](T *from, T *to, bool present) {
                if (present)
                    *to = *from;
            });
    }

    // As ThreadMap, for every entry of tiles that are stored as the kernel sees them, or with `turned`
    // transposed. The entries must lie within the items' extents.
    template <class Body>
    BATCHLAS_DEVICE_FUNCTION void each_entry(T *shared, Corner corner, int items, Extent active, bool turned,
                                             Body body) const {
        const Extent stored = turned ? Extent{active.cols, active.rows} : active;
        if (irregular)
            each_looked_up(by_entries[turned], shared, corner, items, stored,
                           [&](int row, int col, T *near, T *far, int) { body(row, col, near, far); });
        else
            by_entries[turned](shared, strided(corner), shared_once ? 1 : items, stored, body);
    }

  private:
    BATCHLAS_DEVICE_FUNCTION Corner as_stored(Corner c) const {
        return transposed ? Corner{c.item, c.col, c.row} : c;
    }

    BATCHLAS_DEVICE_FUNCTION T *strided(Corner corner) const {
        const Corner c = as_stored(corner);
        return batch.strided_at(c.row, c.col, c.item);
    }

    template <class MoveVec, class MoveEntry>
    BATCHLAS_DEVICE_FUNCTION void visit(T *shared, T *global, int items, Extent active, MoveVec move_vec,
                                        MoveEntry move_entry) const {
        if (movement == Movement::run) {
            const int entries = items * shared_stride, tail = entries / wide * wide + int(threadIdx.x);
#pragma unroll 2
            for (int i = int(threadIdx.x) * wide; i + wide <= entries; i += int(blockDim.x) * wide)
                move_vec(shared + i, global + i, wide);
            if (tail < entries)
                move_entry(shared + tail, global + tail);
        } else if (wide > 1 && movement == Movement::columns) {
            by_movement(shared, global, items, active,
                        [&](int row, int, T *inner, T *outer) { move_vec(inner, outer, active.rows - row); });
        } else {
            by_movement(shared, global, items, transposed ? Extent{active.cols, active.rows} : active,
                        [&](int, int, T *inner, T *outer) { move_entry(inner, outer); });
        }
    }

    // The threads of `map`, with the items outermost. The body's last argument is how many entries the item has
    // from there to the end of the tile's column.
    template <class Body>
    BATCHLAS_DEVICE_FUNCTION void each_looked_up(const ThreadMap &map, T *shared, Corner corner, int items,
                                                 Extent stored, Body body) const {
        const int group = map.vecs.quotient(int(threadIdx.x)), first = map.columns.quotient(group);
        const Corner c = as_stored(corner);
#pragma unroll 1
        for (int slot = first; first < map.items && slot < items; slot += map.items) {
            const Matrix<T> item = batch.matrix(c.item + slot).from(c.row, c.col);
            const int rows = int(min_of<int64_t>(batch.sound_rows(c.item + slot) - c.row, stored.rows));
            const int cols = int(min_of<int64_t>(batch.cols(c.item + slot) - c.col, stored.cols));
#pragma unroll 1
            for (int row = (int(threadIdx.x) - group * map.vecs.value) * map.width; row < stored.rows;
                 row += map.vecs.value * map.width) {
                int col = group - first * map.columns.value;
                T *near = shared + (slot * map.shared_item + col * map.shared_col + row * map.shared_row),
                  *far = &item(row, col);
#pragma unroll 1
                for (; col < stored.cols; col += map.columns.value, near += map.columns.value * map.shared_col,
                                          far += map.columns.value * item.across)
                    body(row, col, near, far, col < cols ? rows - row : 0);
            }
        }
    }

    // Only here can it be seen whether an item is aligned.
    template <class MoveVec, class MoveEntry>
    BATCHLAS_DEVICE_FUNCTION void visit_irregular(T *shared, Corner corner, int items, Extent active,
                                                  MoveVec move_vec, MoveEntry move_entry) const {
        const Extent stored = transposed ? Extent{active.cols, active.rows} : active;
        const auto move = [&](T *near, T *far, int present) {
            if (wide > 1 && by_movement.width > 1 && present >= wide &&
                reinterpret_cast<uintptr_t>(far) % 16 == 0)
                return move_vec(near, far);
#pragma unroll 1
            for (int i = 0; i < by_movement.width; i++)
                move_entry(near + i, far + i, i < present);
        };
        const batchlas_indirection &x = batch.shape.indirection;
        const Corner c = as_stored(corner);
        if (x.pointers && !x.lds && !batchlas_is_heterogeneous(batch.shape))
            by_movement.each_pointed(shared, x.pointers + c.item, x.skipped + c.col * batch.shape.ld + c.row,
                                     items, stored,
                                     [&](int row, T *near, T *far) { move(near, far, stored.rows - row); });
        else
            each_looked_up(by_movement, shared, corner, items, stored,
                           [&](int, int, T *near, T *far, int present) { move(near, far, present); });
    }
};

} // namespace
