// g = alpha x^H y for tall blocks, on the tensor cores. A block of threads owns a square of g, over one slab of
// an item's rows. Its warps take turns along the rows, read their entries straight into registers, and meet in
// shared memory. A second kernel adds an item's slabs up, in order.
#include "cuda/operations.h"
#include "cuda/tuning/tuning.h"
#include "device/batch.cuh"
#include "device/launch.cuh"
#include "device/wide.cuh"

namespace {

constexpr int most_warps = 4, steps = 4, run = 4 * steps; // the rows of a warp's turn

template <class T> struct Gram {
    Batch<T> x, y;
    Batch<Wide<T>> g, slab_sums; // the latter is g where there is one slab
    double alpha;
    bool hermitian, same; // the first Hermitian part of y is x
    int part_cols;        // of each such part, or of the whole
    unsigned squares_down, squares_across, parts, slabs;
    int64_t slab_rows;
    bool aligned; // every column, to 16 bytes
    batchlas_mask mask;
};

// A lane's entries of a turn: in each block of 8 columns, one column's. A sum may take its rows in any order,
// so a lane has them in runs of 16 bytes.
template <class T, int Blocks> struct Turn {
    static constexpr int per = per_16_bytes<T>;

    T at[steps][Blocks];

    // `own` begins at the lane's first entry.
    BATCHLAS_DEVICE_FUNCTION void load(const Matrix<T> &own, int64_t rows_left, int cols_left,
                                       bool by_vectors) {
#pragma unroll
        for (int j = 0; j < Blocks; j++)
#pragma unroll
            for (int s = 0; s < steps; s += per) {
                const Vec<T, per> x =
                    by_vectors && 8 * j < cols_left ? own.template strip<per>(4 * s, 8 * j) : Vec<T, per>{};
#pragma unroll
                for (int i = 0; i < per; i++)
                    at[s + i][j] = x.at[i];
            }
        if (by_vectors)
            return;
#pragma unroll
        for (int j = 0; j < Blocks; j++)
#pragma unroll
            for (int s = 0; s < steps; s++)
                if (const int row = s / per * per * 4 + s % per; 8 * j < cols_left && row < rows_left)
                    at[s][j] = own(row, 8 * j);
    }
};

template <class T, int Blocks> struct Square {
    using W = Wide<T>;

    int rows, cols;
    bool diagonal; // only its upper blocks are summed
    BlockSum<W> sums[Blocks][Blocks] = {};

    BATCHLAS_DEVICE_FUNCTION void add(const Turn<T, Blocks> &x, const Turn<T, Blocks> &y) {
#pragma unroll
        for (int j = 0; j < Blocks; j++)
#pragma unroll
            for (int i = 0; i < Blocks; i += 2) {
                if (8 * i >= rows || 8 * j >= cols || (diagonal && i > j))
                    continue;
#pragma unroll
                for (int s = 0; s < steps; s++) {
                    const W upper = conjugate(widen(x.at[s][i])), right = widen(y.at[s][j]);
                    if (i + 1 < Blocks)
                        sums[i][j].add(sums[i + 1][j], upper, conjugate(widen(x.at[s][i + 1])), right);
                    else
                        sums[i][j].add(upper, right);
                }
            }
    }
};

template <class T, int Blocks>
__global__ void __launch_bounds__(most_warps *warp_size, Blocks > 2 ? 2 : 4)
    gram(const __grid_constant__ Gram<T> p) {
    using W = Wide<T>;
    constexpr int side = 8 * Blocks;
    unsigned index = blockIdx.x;
    const auto next_digit = [&](unsigned base) {
        const unsigned digit = index % base;
        index /= base;
        return int(digit);
    };
    const int part = next_digit(p.parts) * p.part_cols, left = next_digit(p.squares_across) * side,
              top = next_digit(p.squares_down) * side;
    const int64_t sum_item = index, slab = next_digit(p.slabs), item = index;
    if (!batchlas_takes_part(p.mask, item) || (p.hermitian && top > left))
        return;
    const int lane = int(threadIdx.x) % warp_size, warp = int(threadIdx.x) / warp_size,
              warps = int(blockDim.x) / warp_size, major = lane / 4;
    Square<T, Blocks> square = {min_of(side, int(p.x.shape.cols) - top), min_of(side, p.part_cols - left),
                                p.hermitian && top == left};
    const Matrix<T> x = p.x.columns(item).from(0, top + major),
                    y = p.y.columns(item).from(0, part + left + major);
    const bool same = p.same && square.diagonal && !part;
    const int64_t end = min_of(p.x.shape.rows, (slab + 1) * p.slab_rows);
#pragma unroll 1
    for (int64_t first = slab * p.slab_rows + warp * run; first < end; first += warps * run) {
        Turn<T, Blocks> of_x, of_y;
        const int64_t row = first + lane % 4 * per_16_bytes<T>;
        const bool by_vectors = p.aligned && first + run <= end;
        of_x.load(x.from(row, 0), end - row, square.rows - major, by_vectors);
        if (same)
            of_y = of_x;
        else
            of_y.load(y.from(row, 0), end - row, square.cols - major, by_vectors);
        square.add(of_x, of_y);
    }
    const Matrix<W, int> own =
        Matrix<W, int>{shared_memory<W>() + warp * side * side, 1, side}.from(major, lane % 4 * 2);
#pragma unroll
    for (int at = 0; at < 2 * Blocks * Blocks; at++)
        own(at / 2 % Blocks * 8, at / 2 / Blocks * 8 + at % 2) =
            square.sums[at / 2 % Blocks][at / 2 / Blocks][at % 2];
    __syncthreads();
    const Matrix<W> g = p.slab_sums.columns(sum_item).from(0, part);
#pragma unroll 1
    for (int at = int(threadIdx.x); at < side * square.cols; at += int(blockDim.x)) {
        const int i = top + at % side, j = left + at / side;
        if (at % side >= square.rows || (p.hermitian && i > j))
            continue;
        W sum = {};
#pragma unroll 1
        for (int other = 0; other < warps; other++)
            sum = sum + shared_memory<W>()[other * side * side + at];
        g(i, j) = p.alpha * sum;
        if (p.hermitian)
            g(j, i) = i == j ? number<W>(p.alpha * real_part(sum)) : conjugate(p.alpha * sum);
    }
}

constexpr int sum_threads = 128;

// A thread owns an entry of g.
template <class T> __global__ void __launch_bounds__(sum_threads) add_slabs(const __grid_constant__ Gram<T> p) {
    const int64_t entries = p.g.shape.rows * p.g.shape.cols,
                  index = int64_t(blockIdx.x) * sum_threads + threadIdx.x, item = index / entries,
                  at = index % entries;
    if (item >= p.g.shape.batch || !batchlas_takes_part(p.mask, item))
        return;
    Wide<T> sum = {};
#pragma unroll 8
    for (unsigned slab = 0; slab < p.slabs; slab++)
        sum = sum + p.slab_sums.data[(item * p.slabs + slab) * entries + at];
    *p.g.strided_at(at % p.g.shape.rows, at / p.g.shape.rows, item) = sum;
}

template <class T, int Blocks> batchlas_status start(batchlas_gpu *gpu, Gram<T> p, int warps) {
    constexpr int side = 8 * Blocks;
    p.squares_down = unsigned(ceil_div<int64_t>(p.x.shape.cols, side));
    p.squares_across = unsigned(ceil_div(p.part_cols, side));
    const batchlas_status status =
        launch(gpu, gram<T, Blocks>, p.g.shape.batch * p.slabs * p.squares_down * p.squares_across * p.parts,
               warps * warp_size, sizeof(Wide<T>) * warps * side * side, p);
    return status || p.slabs == 1
               ? status
               : launch(gpu, add_slabs<T>,
                        ceil_div<int64_t>(p.g.shape.batch * p.g.shape.rows * p.g.shape.cols, sum_threads),
                        sum_threads, 0, p);
}

// The slabs follow from the rows alone, so the bits do not depend on the batch.
template <class T> batchlas_status run_chunks(batchlas_queue *queue, const batchlas_gram_task &t) {
    const auto tuning = batchlas_tuning_of(queue, t.x.type).ortho;
    const int64_t slab_rows = round_up<int64_t>(
                      max_of<int64_t>(tuning.gram_rows, ceil_div<int64_t>(t.x.rows, tuning.most_gram_slabs)),
                      run),
                  slabs = ceil_div(t.x.rows, slab_rows), part_cols = t.hermitian ? t.x.cols : t.y.cols;
    const int warps = int(min_of<int64_t>(tuning.gram_warps, ceil_div<int64_t>(t.x.rows, run)));
    batchlas_chunks chunks =
        batchlas_acquire(queue, {t.g.batch, 0, 0, slabs > 1 ? slabs * batchlas_item_bytes(&t.g) : 0, 0});
    while (batchlas_next_chunk(&chunks)) {
        const batchlas_view x = batchlas_view_chunk(&t.x, chunks.first, chunks.count),
                            y = batchlas_view_chunk(&t.y, chunks.first, chunks.count),
                            g = batchlas_view_chunk(&t.g, chunks.first, chunks.count);
        const Gram<T> p = {Batch<T>::of(x),
                           Batch<T>::of(y),
                           Batch<Wide<T>>::of(g),
                           Batch<Wide<T>>::of(slabs > 1 ? batchlas_packed_at(g, chunks.workspace) : g),
                           t.alpha,
                           t.hermitian,
                           batchlas_same_items(&x, &y),
                           int(part_cols),
                           0,
                           0,
                           unsigned(t.y.cols / part_cols),
                           unsigned(slabs),
                           slab_rows,
                           has_whole_vectors<T>(x) && has_whole_vectors<T>(y),
                           batchlas_mask_from(t.mask, chunks.first)};
        chunks.status =
            max_of(t.x.cols, part_cols) <= 16 ? start<T, 2>(batchlas_gpu_of(queue), p, warps) : start < T,
        is_complex<T> ? 3 : 5 > (batchlas_gpu_of(queue), p, warps);
    }
    return chunks.status;
}

} // namespace

batchlas_status batchlas_cuda_gram(batchlas_queue *queue, const batchlas_gram_task *t) {
    return with_type(t->x.type, [&](auto zero) { return run_chunks<decltype(zero)>(queue, *t); });
}
