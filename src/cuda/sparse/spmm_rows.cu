// c = alpha a b + beta c for a sparse a.
//
// A group of 1 to 32 lanes, sized by the mean length of a row, owns one row of one item and up to 8 columns of
// c, which it sums in registers. Groups take consecutive rows, so that stores coalesce, as do the loads from b
// where a is banded. Where groups are single lanes, a warp first copies its rows' entries, which are
// contiguous, to shared memory. Rows too long for their group are left to the whole warp, and the longest to
// the block.
#include "cuda/sparse/csr.cuh"
#include "cuda/sparse/spmm.h"

namespace {

constexpr int longest_per_lane = 48; // beyond this, a row goes from its group to the warp, or on to the block

template <class T> struct Product : DenseOperands<T> {
    batchlas_csr_view a;
    bool reads_c;
    unsigned col_tiles;  // of columns; consecutive blocks take those of the same rows, and share them in L2
    int group_bits;      // log2 of the lanes in a group
    int64_t item_groups; // the rows, rounded up to whole warps when staging
    int stage_entries;   // entries that a warp can stage; 0 when not staging
    batchlas_mask mask;
};

// A group's part of the product.
struct Row {
    int64_t item;
    int index; // -1 for none
    unsigned begin, end;
};

// Staged arrays keep their place within 16 bytes, which takes this much more space.
constexpr int stage_slack = 16;
template <class T> BATCHLAS_ANYWHERE int stage_bytes(int entries) {
    return entries * int(sizeof(T)) + stage_slack;
}

// Starts a warp's copy of `count` elements, 16 bytes at a time but for the ends. Returns where they will be. A
// row starts anywhere, so the aligned copies of device/staging.cuh cannot serve.
template <class T> BATCHLAS_DEVICE_FUNCTION const T *stage(char *storage, const T *from, int count) {
    constexpr int per = per_16_bytes<T>;
    const int lane = csr_lane(), skew = int(reinterpret_cast<uintptr_t>(from) % 16 / sizeof(T));
    T *to = reinterpret_cast<T *>(storage) + skew;
    const int head = min_of((per - skew) % per, count), tail = count - (count - head) % per;
#pragma unroll 1
    for (int k = head + lane * per; k < tail; k += warp_size * per)
        copy_async<16>(to + k, from + k);
    if constexpr (per > 1) {
        const int k = lane < head ? lane : tail + lane - head;
        if (k < count)
            copy_async<sizeof(T)>(to + k, from + k);
    }
    return to;
}

// The running sums of one row of c, over `count` columns from `first` on. Plain items differ only in their
// entries.
template <class T, int Width, bool Plain> struct Sums {
    const Product<T> &p;
    int64_t first;
    int count;
    T at[Width];

    // Starts again with the terms of entries begin, begin + step, ... up to `end`. `Full` promises
    // that count = Width, which spares the inner loop its tests.
    template <bool Full = false>
    BATCHLAS_DEVICE_FUNCTION void gather(int64_t item, const int32_t *columns, const T *values, unsigned begin,
                                         unsigned end, unsigned step) {
        constexpr int depth = Width == 1 ? 4 : 2; // entries whose loads are in flight together
        const Matrix<T> b =
            (Plain ? Matrix<T>{p.b.strided_at(0, 0, item), 1, p.b.shape.ld} : p.b.columns(item, p.b_transposed))
                .from(-p.a.base, first);
        int depth_of_item = 0;
        if constexpr (!Plain) {
            const batchlas_product size = p.size(item);
            count = int(min_of<int64_t>(Width, size.n - first));
            depth_of_item = int(size.k);
        }
#pragma unroll
        for (int j = 0; j < Width; j++)
            at[j] = T{};
#pragma unroll 1
        for (unsigned k = begin; k < end; k += depth * step) {
            T x[depth], y[depth][Width];
#pragma unroll
            for (int d = 0; d < depth; d++) {
                const unsigned slot = min_of(k + d * step, end - 1);
                const bool inside = Plain || columns[slot] < depth_of_item;
                const T *row = &b(columns[slot], 0);
                x[d] = inside ? values[slot] : T{};
#pragma unroll
                for (int j = 0; j < Width; j++, row += b.across)
                    y[d][j] = inside && (Full || has(j)) ? conjugate_if(!Plain && p.b_conjugated, *row) : T{};
            }
#pragma unroll
            for (int d = 0; d < depth; d++)
#pragma unroll
                for (int j = 0; j < Width; j++)
                    at[j] = k + d * step < end ? multiply_add(x[d], y[d][j], at[j]) : at[j];
        }
    }

    // The same for member `rank` of `size` threads that share a row in global memory.
    BATCHLAS_DEVICE_FUNCTION void gather(const Row &row, unsigned rank, unsigned size) {
        const CsrItem<T> a = item_of<T>(p.a, row.item);
        gather(row.item, a.columns, a.values, row.begin + rank, row.end, size);
    }

    // Adds up within each `lanes` consecutive lanes.
    BATCHLAS_DEVICE_FUNCTION void reduce(int lanes) { butterfly<false>(at, 1, lanes, Plus{}); }

    BATCHLAS_DEVICE_FUNCTION void store(const Row &row) {
        T *c = (Plain ? p.c.strided_at(0, first, row.item) : p.c.at(0, first, row.item)) + row.index;
        const int64_t ld = Plain ? p.c.shape.ld : p.c.ld(row.item);
        const T alpha = Plain ? p.alpha : p.alphas.times(p.alpha, row.item),
                beta = Plain ? p.beta : p.betas.times(p.beta, row.item);
#pragma unroll
        for (int j = 0; j < Width; j++)
            at[j] = scaled_by(alpha, at[j]);
        if (Plain ? p.reads_c : !is_zero(beta)) {
#pragma unroll
            for (int j = 0; j < Width; j++)
                if (has(j))
                    at[j] = at[j] + scaled_by(beta, c[j * ld]);
        }
#pragma unroll
        for (int j = 0; j < Width; j++)
            if (has(j))
                c[j * ld] = at[j];
    }

    BATCHLAS_DEVICE_FUNCTION bool has(int j) const { return j == 0 || j < count; }
};

// A group past the last row gets an empty range at the end of its item's entries.
template <class T, int Width, bool Plain>
BATCHLAS_DEVICE_FUNCTION Row row_of(const Sums<T, Width, Plain> &sums, int64_t group) {
    const Product<T> &p = sums.p;
    const int64_t item = group / p.item_groups;
    if (item >= p.a.batch || !batchlas_takes_part(p.mask, item))
        return {0, -1, 0, 0};
    const unsigned index = unsigned(group - item * p.item_groups);
    unsigned rows = unsigned(p.a.rows);
    if constexpr (!Plain) {
        const batchlas_product size = p.size(item);
        rows = sums.first < size.n ? unsigned(size.m) : 0;
    }
    const int32_t *offsets = p.a.offsets + item * p.a.offset_stride;
    return {item, index < rows ? int(index) : -1, unsigned(offsets[min_of(index, rows)] - p.a.base),
            unsigned(offsets[min_of(index + 1, rows)] - p.a.base)};
}

template <class T, int Width, bool Plain>
BATCHLAS_DEVICE_FUNCTION void multiply_by_groups(Sums<T, Width, Plain> &sums, Row row, bool is_short) {
    const Product<T> &p = sums.p;
    const unsigned first = shuffle(row.begin, 0), count = shuffle(row.end, warp_size - 1) - first;
    const unsigned size = 1U << p.group_bits, rank = threadIdx.x & (size - 1);
    row.end = is_short ? row.end : row.begin;
    if (p.stage_entries && count <= unsigned(p.stage_entries)) {
        const int value_bytes = stage_bytes<T>(p.stage_entries);
        char *storage =
            shared_memory() + threadIdx.x / warp_size * (value_bytes + stage_bytes<int32_t>(p.stage_entries));
        const CsrItem<T> a = item_of<T>(p.a, row.item);
        const T *values = stage<T>(storage, a.values + first, int(count));
        const int32_t *columns = stage<int32_t>(storage + value_bytes, a.columns + first, int(count));
        await_copies_in_warp();
        if (Plain && (Width == 1 || sums.count == Width))
            sums.template gather<true>(row.item, columns, values, row.begin - first, row.end - first, 1);
        else
            sums.gather(row.item, columns, values, row.begin - first, row.end - first, 1);
    } else {
        sums.gather(row, rank, size);
        sums.reduce(int(size));
    }
    if (is_short && row.index >= 0 && rank == 0)
        sums.store(row);
}

// The whole warp takes each row whose group's first lane is in `lanes`.
template <class T, int Width, bool Plain>
BATCHLAS_DEVICE_FUNCTION void multiply_by_warp(Sums<T, Width, Plain> &sums, int64_t first_thread,
                                               unsigned lanes) {
    for (; lanes; lanes &= lanes - 1) {
        const Row row = row_of(sums, (first_thread + __ffs(int(lanes)) - 1) >> sums.p.group_bits);
        sums.gather(row, csr_lane(), warp_size);
        sums.reduce(warp_size);
        if (csr_lane() == 0)
            sums.store(row);
    }
}

// What the warps tell each other about the block's rows. It takes the place of the staged entries.
template <class T, int Width> struct Exchange {
    T sums[csr_warps][Width];
    unsigned lanes[csr_warps];
};

// The whole block takes each row that any of its warps names in `lanes`.
template <class T, int Width, bool Plain>
BATCHLAS_DEVICE_FUNCTION void multiply_by_block(Sums<T, Width, Plain> &sums, int64_t first_thread,
                                                unsigned lanes) {
    auto &exchange = *shared_memory<Exchange<T, Width>>();
    const int warp = int(threadIdx.x / warp_size);
    if (csr_lane() == 0)
        exchange.lanes[warp] = lanes;
    __syncthreads();
#pragma unroll 1
    for (int owner = 0; owner < csr_warps; owner++) {
        for (unsigned rest = exchange.lanes[owner]; rest; rest &= rest - 1) {
            const int thread = owner * warp_size + __ffs(int(rest)) - 1;
            const Row row = row_of(sums, (first_thread + thread) >> sums.p.group_bits);
            sums.gather(row, threadIdx.x, csr_threads);
            sums.reduce(warp_size);
#pragma unroll
            for (int j = 0; j < Width; j++)
                if (csr_lane() == 0)
                    exchange.sums[warp][j] = sums.at[j];
            __syncthreads();
            if (threadIdx.x == 0) {
#pragma unroll 1
                for (int other = 1; other < csr_warps; other++)
#pragma unroll
                    for (int j = 0; j < Width; j++)
                        sums.at[j] = sums.at[j] + exchange.sums[other][j];
                sums.store(row);
            }
            __syncthreads();
        }
    }
}

// Blocks on a multiprocessor, which sets the registers of a thread. Wide sums get enough for all their loads,
// and the fewer warps that this leaves keep their rows of b in L1.
template <int Bytes> constexpr int least_blocks = Bytes >= 128 ? 4 : Bytes >= 64 ? 5 : Bytes >= 16 ? 8 : 12;

template <class T, int Width, bool Plain>
__global__ void __launch_bounds__(csr_threads, Plain ? least_blocks<Width * sizeof(T)> : 4)
    multiply_rows(const __grid_constant__ Product<T> p) {
    const unsigned run = Width == 8 ? blockIdx.x / p.col_tiles : blockIdx.x;
    const int64_t first_thread = int64_t(run) * csr_threads;
    const int64_t first_col = Width == 8 ? int64_t(blockIdx.x - run * p.col_tiles) * Width : 0;
    Sums<T, Width, Plain> sums{p, first_col, int(min_of<int64_t>(Width, p.c.shape.cols - first_col)), {}};

    const int64_t group = (first_thread + threadIdx.x) >> p.group_bits;
    const Row row = row_of(sums, group);
    const unsigned length = row.end - row.begin, size = 1U << p.group_bits;
    const bool is_short = length <= longest_per_lane * size, for_block = length > longest_per_lane * warp_size;
    const bool leads = (threadIdx.x & (size - 1)) == 0;
    if (!Plain && leads && !first_col && group == row.item * p.item_groups)
        p.report(row.item, p.size(row.item).info);
    multiply_by_groups(sums, row, is_short);
    multiply_by_warp(sums, first_thread + threadIdx.x - csr_lane(),
                     __ballot_sync(all_lanes, leads && !is_short && !for_block));
    if (__syncthreads_or(for_block))
        multiply_by_block(sums, first_thread, __ballot_sync(all_lanes, leads && for_block));
}

template <class T, int Width, bool Plain = true>
batchlas_status multiply(batchlas_queue *queue, const batchlas_spmm_task &t) {
    const int64_t mean = ceil_div(t.a.capacity, t.a.rows), col_tiles = ceil_div<int64_t>(t.c.cols, Width);
    const auto tuning = batchlas_tuning_of(queue, t.c.type).spmm;
    const bool staged = mean <= tuning.staged_mean_to && t.a.rows >= tuning.staged_rows_from;
    int group_bits = 0;
    while (mean > tuning.staged_mean_to && 1 << group_bits < warp_size &&
           tuning.entries_per_lane << group_bits < mean)
        group_bits++;
    const Product<T> p = {DenseOperands<T>::of(queue, t),
                          t.a,
                          !batchlas_is_zero(t.beta),
                          unsigned(col_tiles),
                          group_bits,
                          staged ? round_up<int64_t>(t.a.rows, warp_size) : t.a.rows,
                          staged ? int(mean + 1) * warp_size : 0,
                          t.mask};
    const size_t stages =
        size_t(csr_warps) * (stage_bytes<T>(p.stage_entries) + stage_bytes<int32_t>(p.stage_entries));
    const int64_t runs = ceil_div<int64_t>(t.a.batch * p.item_groups << group_bits, csr_threads);
    return launch(batchlas_gpu_of(queue), multiply_rows<T, Width, Plain>, runs * col_tiles, csr_threads,
                  max_of(stages, sizeof(Exchange<T, Width>)), p);
}

} // namespace

extern "C" batchlas_status batchlas_spmm_by_rows(batchlas_queue *queue, const batchlas_spmm_task *task) {
    return with_type(task->c.type, [&](auto zero) {
        using T = decltype(zero);
        if (batchlas_spmm_is_irregular(task))
            return task->c.cols == 1 ? multiply<T, 1, false>(queue, *task)
                                     : multiply<T, 8, false>(queue, *task);
        return task->c.cols == 1   ? multiply<T, 1>(queue, *task)
               : task->c.cols <= 4 ? multiply<T, 4>(queue, *task)
                                   : multiply<T, 8>(queue, *task);
    });
}
