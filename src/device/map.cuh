// to(i, j, b) = rule(place, from(i, j, b), to(i, j, b)), on the tiles of map_tiles.cuh, with `from` as it is or
// transposed. Mixed sizes and indirect views take map_items.cuh.
#pragma once

#include "device/async.cuh"
#include "device/map_items.cuh"

namespace {

// A rule derives from this, hides what differs, and adds `To operator()(const Place &, From, To old)`. An
// operand that it does not read arrives as zero.
template <class ToType, class FromType = ToType> struct Rule {
    using To = ToType;
    using From = FromType;
    static constexpr bool writes_all = true;
    BATCHLAS_ANYWHERE bool reads_from() const { return false; }
    BATCHLAS_ANYWHERE bool reads_to() const { return false; }
    BATCHLAS_DEVICE_FUNCTION bool writes(const Place &) const { return true; }

    // For a rule with an operand of its own.
    bool is_irregular() const { return false; }
    BATCHLAS_DEVICE_FUNCTION void narrow(ActiveBlock &) const {}
};

template <class R> struct Map {
    Tiling tiling;
    Operand<typename R::To> to;
    Operand<typename R::From> from;
    Limits limits;
    bool mixed;
    R rule;

    BATCHLAS_DEVICE_FUNCTION bool touches(const Place &p) const {
        return p.in_tile() && rule.writes(p) && (!mixed || limits.contain(p));
    }
};

// Loads that a thread starts before it uses the first.
constexpr int map_depth = 4;

template <class R>
constexpr int map_width = min_of(per_16_bytes<typename R::To>, per_16_bytes<typename R::From>);

// Entries past the last boundary between vectors of N.
template <int N, class T> BATCHLAS_ANYWHERE int skew_of(const T *address) {
    return int(reinterpret_cast<uintptr_t>(address) / sizeof(T) % N);
}

// For packed operands of equal skew, where a tile is one run of memory. A thread owns up to map_depth vectors
// of 16 bytes, and the first threads also take the entries before the first vector and after the last.
template <class R> __global__ void __launch_bounds__(tile_threads) map_packed(Map<R> m) {
    constexpr int width = map_width<R>;
    using To = typename R::To;
    using From = typename R::From;
    const Tile tile = m.tiling.tile();
    To *to = m.to.corner(tile);
    const From *from = m.rule.reads_from() ? m.from.corner(tile) : nullptr;
    const int count = tile.rows * tile.cols * tile.items, thread = int(threadIdx.x);
    const int head = min_of(count, (width - skew_of<width>(to)) % width), vecs = (count - head) / width;

    Vec<From, width> x[map_depth] = {};
    Vec<To, width> y[map_depth] = {};
#pragma unroll
    for (int k = 0; k < map_depth; k++) {
        const int vec = thread + k * tile_threads;
        if (vec < vecs && m.rule.reads_from())
            x[k] = reinterpret_cast<const Vec<From, width> *>(from + head)[vec];
        if (vec < vecs && m.rule.reads_to())
            y[k] = reinterpret_cast<const Vec<To, width> *>(to + head)[vec];
    }
#pragma unroll
    for (int k = 0; k < map_depth; k++) {
        const int vec = thread + k * tile_threads;
        if (vec < vecs) {
#pragma unroll
            for (int e = 0; e < width; e++)
                y[k].at[e] = m.rule(m.tiling.down(tile, head + vec * width + e), x[k].at[e], y[k].at[e]);
            reinterpret_cast<Vec<To, width> *>(to + head)[vec] = y[k];
        }
    }
    const int odd = thread < head ? thread : thread + vecs * width;
    if (width > 1 && odd < count)
        to[odd] = m.rule(m.tiling.down(tile, odd), m.rule.reads_from() ? from[odd] : From{},
                         m.rule.reads_to() ? to[odd] : To{});
}

// For any strides. Consecutive threads own consecutive entries down the columns.
template <class R> __global__ void __launch_bounds__(tile_threads) map_strided(Map<R> m) {
    const Tile tile = m.tiling.tile();
#pragma unroll 1
    for (int first = int(threadIdx.x); first < m.tiling.places(tile); first += map_depth * tile_threads) {
        typename R::To *to[map_depth], y[map_depth] = {};
        typename R::From x[map_depth] = {};
#pragma unroll
        for (int k = 0; k < map_depth; k++) {
            const Place p = m.tiling.down(tile, first + k * tile_threads);
            to[k] = p.in_tile() && m.rule.writes(p) ? m.to.strided(p) : nullptr;
            if (to[k] && m.rule.reads_from())
                x[k] = *m.from.strided(p);
            if (to[k] && m.rule.reads_to())
                y[k] = *to[k];
        }
#pragma unroll
        for (int k = 0; k < map_depth; k++)
            if (to[k])
                *to[k] = m.rule(m.tiling.down(tile, first + k * tile_threads), x[k], y[k]);
    }
}

// Rows of a tile in shared memory lie an odd number of entries apart, which spreads a column over the banks.
BATCHLAS_ANYWHERE int staged_pitch(const Tiling &tiling) { return tiling.tile_cols.value | 1; }

// The block copies its tile of `from` to shared memory along the rows of `to`, all of it in flight at once, and
// writes it down the columns. It reads only what it goes on to write, so `from` may be the other triangle of
// `to`.
//
// In float its index arithmetic would outlast the memory traffic, so the Plain form, for compact operands of
// one size, does it in 32 bits and tests no extents.
template <class R, bool Plain> __global__ void __launch_bounds__(tile_threads) map_transposed(Map<R> m) {
    using T = typename R::To;
    const Tile tile = m.tiling.tile();
    const Tiling tiling = m.tiling.fitted(tile);
    const auto touches = [&](const Place &p) { return Plain ? m.rule.writes(p) : m.touches(p); };
    const auto entry = [](const Operand<T> &x, const Place &p) { return Plain ? x.near(p) : x.strided(p); };
    const auto staged = [&](const Place &p) {
        return shared_memory<T>() + ((p.b * tile.rows + p.i) * staged_pitch(tiling) + p.j);
    };
#pragma unroll(Plain ? 4 : 1)
    for (int index = int(threadIdx.x); index < tiling.places(tile); index += tile_threads) {
        const Place p = tiling.across(tile, index);
        if (touches(p))
            copy_async<sizeof(T)>(staged(p), entry(m.from, p.transposed()));
    }
    await_copies_in_block();
#pragma unroll(Plain ? 4 : 1)
    for (int index = int(threadIdx.x); index < tiling.places(tile); index += tile_threads) {
        const Place p = tiling.down(tile, index);
        if (touches(p)) {
            T *to = entry(m.to, p);
            *to = m.rule(p, *staged(p), m.rule.reads_to() ? *to : T{});
        }
    }
}

// The tiles of `to`, cut where sectors of 32 bytes end.
template <class T> Tiling tiling_for(const batchlas_view &to, int capacity, int height) {
    return Tiling::of(to, capacity, height, 2 * per_16_bytes<T>);
}

template <class R>
batchlas_status map(batchlas_queue *queue, const batchlas_view &from, const batchlas_view &to, R rule) {
    if (batchlas_view_is_irregular(&from) || batchlas_view_is_irregular(&to) || rule.is_irregular())
        return map_by_items(queue, from, to, false, rule);
    constexpr int width = map_width<R>, capacity = tile_threads * map_depth * width;
    const Map<R> m = {tiling_for<typename R::To>(to, capacity, capacity),
                      Operand<typename R::To>::of(to),
                      Operand<typename R::From>::of(from),
                      {},
                      false,
                      rule};
    void (*kernel)(Map<R>) = map_strided<R>;
    if constexpr (R::writes_all) {
        const bool from_fits =
            !rule.reads_from() || (batchlas_view_is_packed(&from) &&
                                   skew_of<width>(m.from.batch.data) == skew_of<width>(m.to.batch.data));
        if (from_fits && batchlas_view_is_packed(&to))
            kernel = map_packed<R>;
    }
    return launch(batchlas_gpu_of(queue), kernel, m.tiling.blocks(), tile_threads, 0, m);
}

// For a rule with no `from`.
template <class R> batchlas_status map(batchlas_queue *queue, const batchlas_view &to, R rule) {
    return map(queue, to, to, rule);
}

template <class R>
batchlas_status map_transpose(batchlas_queue *queue, const batchlas_view &from, const batchlas_view &to,
                              R rule) {
    // Eight such tiles fit in a multiprocessor of an H100.
    constexpr int tile_bytes = 24 * 1024, height = 128;
    using T = typename R::To;
    if (batchlas_view_is_indirect(&from) || batchlas_view_is_indirect(&to))
        return map_by_items(queue, from, to, true, rule);
    const bool mixed = batchlas_view_is_mixed(&from) || batchlas_view_is_mixed(&to);
    const Tiling tiling = tiling_for<T>(to, tile_bytes / sizeof(T), height);
    const Map<R> m = {tiling, Operand<T>::of(to), Operand<T>::of(from), Limits::of(to, from), mixed, rule};
    const int rows = tiling.tile_rows.value, cols = tiling.tile_cols.value, items = tiling.tile_items;
    const bool plain = !m.mixed && m.to.is_compact(rows, cols, items) && m.from.is_compact(cols, rows, items);
    return launch(batchlas_gpu_of(queue), plain ? map_transposed<R, true> : map_transposed<R, false>,
                  tiling.blocks(), tile_threads, sizeof(T) * items * rows * staged_pitch(tiling), m);
}

} // namespace
