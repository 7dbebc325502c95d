// The traversal of map.cuh for mixed sizes and indirect views, whose work follows the active entries and not
// the capacity. A block takes a run of up to 32 items. Its first warp finds them, a lane each, and lays their
// entries end to end; all threads then go through that list, down the columns. Where items may be large,
// several blocks share a run.
#pragma once

#include "device/info.cuh"
#include "device/map_tiles.cuh"

namespace {

constexpr int item_threads = 128, item_depth = 4; // loads that a thread starts before it uses the first

// The part of an item that is active in the operands seen so far.
struct ActiveBlock {
    int64_t item, rows = INT64_MAX, cols = INT64_MAX;
    bool misplaced = false;

    BATCHLAS_DEVICE_FUNCTION void narrow(const batchlas_shape &s, bool transposed = false) {
        const int64_t down = batchlas_active_rows(s, item), across = batchlas_active_cols(s, item);
        rows = min_of(rows, transposed ? across : down);
        cols = min_of(cols, transposed ? down : across);
        misplaced |= s.indirection.inc && (down < 0 || across < 0);
    }

    // `length` is `rows` or `cols`.
    BATCHLAS_DEVICE_FUNCTION void narrow(int64_t &length, const batchlas_shape &vector) {
        if (length < 0)
            return;
        length = batchlas_entries_within(&vector, length, item);
        misplaced |= vector.indirection.inc && length < 0;
    }

    BATCHLAS_DEVICE_FUNCTION bool is_sound() const { return rows >= 0 && cols >= 0; }
};

inline Reporter elementwise_reporter(batchlas_queue *queue, int64_t first_item = 0) {
    return Reporter::of(batchlas_gpu_of(queue), batchlas_report_from(BATCHLAS_ELEMENTWISE_REPORT, first_item));
}

template <class R> struct ItemMap {
    Batch<typename R::To> to;
    Batch<typename R::From> from;
    bool transposed;
    int run, parts; // the items of a block, and the blocks that share them
    R rule;
    Reporter report;
};

template <class R> struct ListedItem {
    Matrix<typename R::To> to;
    Matrix<typename R::From> from;
    int64_t rows, begin, end; // the last two are places in the run's list of entries
};

template <class R>
BATCHLAS_DEVICE_FUNCTION void list_items(const ItemMap<R> &m, int64_t first, ListedItem<R> *items) {
    const int lane = int(threadIdx.x);
    ActiveBlock block = {first + lane};
    ListedItem<R> own = {};
    if (lane < m.run && block.item < m.to.shape.batch) {
        block.narrow(m.to.shape);
        block.narrow(m.from.shape, m.transposed);
        m.rule.narrow(block);
        if (block.misplaced && blockIdx.x % m.parts == 0)
            m.report(block.item, BATCHLAS_INFO_SHAPES_DISAGREE);
        if (block.is_sound())
            own = {m.to.matrix(block.item), m.from.matrix(block.item, m.transposed), block.rows, 0,
                   block.rows * block.cols};
    }
    const int64_t entries = own.end;
    for (int step = 1; step < warp_size; step *= 2) {
        const int64_t before = shuffle(own.end, max_of(lane - step, 0));
        own.end += lane >= step ? before : 0;
    }
    own.begin = own.end - entries;
    items[lane] = own;
}

template <class R>
__global__ void __launch_bounds__(item_threads) map_items(const __grid_constant__ ItemMap<R> m) {
    auto *const items = shared_memory<ListedItem<R>>();
    const int64_t first_item = int64_t(blockIdx.x / m.parts) * m.run;
    if (threadIdx.x < warp_size)
        list_items(m, first_item, items);
    __syncthreads();
    constexpr int round = item_threads * item_depth;
    const int64_t entries = items[warp_size - 1].end;
    int slot = 0;
#pragma unroll 1
    for (int64_t first = blockIdx.x % m.parts * round + threadIdx.x; first < entries;
         first += int64_t(m.parts) * round) {
        typename R::To *to[item_depth] = {}, y[item_depth] = {};
        typename R::From x[item_depth] = {};
        Place places[item_depth] = {};
#pragma unroll
        for (int k = 0; k < item_depth; k++) {
            const int64_t index = first + k * item_threads;
            if (index >= entries)
                break;
            while (index >= items[slot].end)
                slot++;
            const ListedItem<R> &item = items[slot];
            const int64_t col = (index - item.begin) / item.rows, row = index - item.begin - col * item.rows;
            places[k].tile = {row, col, first_item + slot, 1, 1, 1};
            to[k] = m.rule.writes(places[k]) ? &item.to(row, col) : nullptr;
            if (to[k] && m.rule.reads_from())
                x[k] = item.from(row, col);
            if (to[k] && m.rule.reads_to())
                y[k] = *to[k];
        }
#pragma unroll
        for (int k = 0; k < item_depth; k++)
            if (to[k])
                *to[k] = m.rule(places[k], x[k], y[k]);
    }
}

template <class R>
batchlas_status map_by_items(batchlas_queue *queue, const batchlas_view &from, const batchlas_view &to,
                             bool transposed, R rule) {
    constexpr int block_entries = 2048, blocks_per_multiprocessor = 64;
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const int64_t blocks = int64_t(blocks_per_multiprocessor) * gpu->card.multiprocessors,
                  capacity = max_of<int64_t>(to.rows * to.cols, 1);
    const int run = int(min_of<int64_t>(
        warp_size, max_of(ceil_div<int64_t>(block_entries, capacity), ceil_div(to.batch, blocks))));
    const int64_t runs = ceil_div<int64_t>(to.batch, run);
    const int parts = int(
        min_of(ceil_div<int64_t>(run * capacity, block_entries), ceil_div(blocks, max_of<int64_t>(runs, 1))));
    return launch(gpu, map_items<R>, runs * parts, item_threads, warp_size * sizeof(ListedItem<R>),
                  ItemMap<R>{Batch<typename R::To>::of(to), Batch<typename R::From>::of(from), transposed, run,
                             parts, rule, elementwise_reporter(queue)});
}

} // namespace
