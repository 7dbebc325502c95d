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

template <class T> struct TileMover {
    static constexpr int wide = per_16_bytes<T>;
    using Vec16 = Vec<T, wide>;

    Batch<T> batch;
    bool transposed;
    Movement movement;
    Extent tile;
    int shared_ld, shared_stride;
    ThreadMap by_entries[2] = {}, by_movement = {}; // from `share`

    // For tiles of op(view) of the given extent. `whole` promises that they are whole items of one size, taken
    // in runs whose length is a multiple of `wide`.
    static TileMover of(const batchlas_view &view, bool transposed, Extent tile, bool whole) {
        const bool runs =
            whole && batchlas_view_is_packed(&view) && reinterpret_cast<uintptr_t>(view.data) % 16 == 0;
        // Padding columns of under 128 bytes costs more, in scattered copies, than the bank conflicts it
        // avoids.
        const bool columns = has_whole_vectors<T>(view) && !(runs && tile.rows < 8 * wide);
        const Movement movement = transposed ? Movement::entries
                                  : columns  ? Movement::columns
                                  : runs     ? Movement::run
                                             : Movement::entries;
        // Odd numbers of vectors put neighbouring columns and items in different banks.
        const int shared_ld = movement == Movement::run ? tile.rows : (ceil_div(tile.rows, wide) | 1) * wide;
        const int entries = shared_ld * tile.cols;
        return {Batch<T>::of(view), transposed,
                movement,           tile,
                shared_ld,          movement == Movement::run ? entries : (entries / wide | 1) * wide};
    }

    // Deals the tiles of a block's items out to its threads.
    void share(int items, int threads) {
        const int64_t ld = batch.shape.ld, stride = batch.shape.stride;
        const Steps straight = {1, shared_ld, shared_stride}, turned = {shared_ld, 1, shared_stride};
        by_entries[0] = ThreadMap::of(tile, 1, items, threads, straight, ld, stride);
        by_entries[1] = ThreadMap::of({tile.cols, tile.rows}, 1, items, threads, turned, ld, stride);
        by_movement = movement == Movement::columns
                          ? ThreadMap::of(tile, wide, items, threads, straight, ld, stride)
                          : by_entries[transposed];
    }

    BATCHLAS_DEVICE_FUNCTION T *corner(int64_t row, int64_t col, int64_t item) const {
        return batch.start(item) + (transposed ? row * batch.ld(item) + col : col * batch.ld(item) + row);
    }

    // Moves the `active` part of each tile. A vector that is read may reach past that, but not past the view.
    BATCHLAS_DEVICE_FUNCTION void fetch(T *shared, T *global, int items, Extent active) const {
        visit(
            shared, global, items, active, [](T *to, T *from, int) { copy_async<16>(to, from); },
            [](T *to, T *from) { scatter_async<sizeof(T)>(to, from); });
    }

    BATCHLAS_DEVICE_FUNCTION void store(T *shared, T *global, int items, Extent active) const {
        visit(
            shared, global, items, active,
            [](T *from, T *to, int count) {
                store_leading(*reinterpret_cast<Vec16 *>(to), *reinterpret_cast<Vec16 *>(from), count);
            },
            [](T *from, T *to) { *to = *from; });
    }

    // As ThreadMap, for every entry of tiles that are stored as the kernel sees them, or with `turned`
    // transposed.
    template <class Body>
    BATCHLAS_DEVICE_FUNCTION void each_entry(T *shared, T *stored, int items, Extent active, bool turned,
                                             Body body) const {
        by_entries[turned](shared, stored, items, turned ? Extent{active.cols, active.rows} : active, body);
    }

  private:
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
};

} // namespace
