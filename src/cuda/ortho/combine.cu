// to = from c, for a tall `from`, on the tensor cores. A warp owns 16 rows of a strip of the product's columns.
// It reads all that it needs of `from` before it stores, so a product of one strip can work in place. A block
// keeps a square of c in shared memory.
#include "cuda/operations.h"
#include "cuda/tuning/tuning.h"
#include "device/batch.cuh"
#include "device/launch.cuh"
#include "device/wide.cuh"

namespace {

constexpr int threads = 256, warp_rows = 16, turn_rows = threads / warp_size * warp_rows;

// The side of that square. Its pitch puts the entries that lanes read together in different banks.
template <class T> constexpr int side = is_complex<T> ? 24 : 40;
template <class T> constexpr int pitch = side<T> + 4;

template <class T> struct Combination {
    Batch<T> from, to, narrow; // of the two forms of c, one exists
    Batch<Wide<T>> wide;
    bool subtracts;
    int cols, split, gap;
    unsigned strips, row_blocks;
    int block_rows;
    batchlas_mask mask;
};

template <class T>
BATCHLAS_DEVICE_FUNCTION void stage(const Combination<T> &p, int64_t item, int top, int left) {
    __syncthreads();
#pragma unroll 2
    for (int at = int(threadIdx.x); at < side<T> * min_of(side<T>, round_up(p.cols - left, 8)); at += threads) {
        const int i = top + at % side<T>, j = left + at / side<T>;
        shared_memory<Wide<T>>()[at / side<T> * pitch<T> + at % side<T>] =
            i >= p.from.shape.cols || j >= p.cols ? Wide<T>{}
            : p.wide.data                         ? *p.wide.strided_at(i, j, item)
                                                  : widen(*p.narrow.strided_at(i, j, item));
    }
    __syncthreads();
}

template <class T>
__global__ void __launch_bounds__(threads, 2) combine(const __grid_constant__ Combination<T> p) {
    using W = Wide<T>;
    constexpr int steps = side<T> / 4, blocks = side<T> / 8;
    const int64_t item = blockIdx.x / p.strips / p.row_blocks;
    if (!batchlas_takes_part(p.mask, item))
        return;
    const int left = int(blockIdx.x % p.strips) * side<T>, depth = int(p.from.shape.cols),
              major = int(threadIdx.x) % warp_size / 4, minor = int(threadIdx.x) % 4;
    const int64_t begin = int64_t(blockIdx.x / p.strips % p.row_blocks) * p.block_rows,
                  end = min_of(begin + p.block_rows, p.from.shape.rows);
    const Matrix<T> from = p.from.columns(item), to = p.to.columns(item);
    const W *const c = shared_memory<W>() + major * pitch<T> + minor;
#pragma unroll 1
    for (int64_t first = begin; first < end; first += turn_rows) {
        const int64_t row = first + threadIdx.x / warp_size * warp_rows + major;
        BlockSum<W> sums[blocks][2] = {};
#pragma unroll 1
        for (int top = 0; top < depth; top += side<T>) {
            T x[steps][2];
#pragma unroll
            for (int s = 0; s < steps; s++)
#pragma unroll
                for (int half = 0; half < 2; half++)
                    x[s][half] = row + 8 * half < end && top + 4 * s + minor < depth
                                     ? from(row + 8 * half, top + 4 * s + minor)
                                     : T{};
            if (first == begin || depth > side<T>)
                stage(p, item, top, left);
#pragma unroll
            for (int s = 0; s < steps; s++)
#pragma unroll
                for (int j = 0; j < blocks; j++)
                    if (top + 4 * s < depth && left + 8 * j < p.cols && row - major < end)
                        sums[j][0].add(sums[j][1], widen(x[s][0]), widen(x[s][1]), c[8 * j * pitch<T> + 4 * s]);
        }
#pragma unroll
        for (int j = 0; j < 2 * blocks; j++) {
            const int col = left + j / 2 * 8 + 2 * minor + j % 2;
            T *const entry = &to(row, batchlas_column_past_gap(col, p.split, p.gap));
#pragma unroll
            for (int half = 0; half < 2; half++)
                if (col < p.cols && row + 8 * half < end)
                    entry[8 * half] = convert<T>(p.subtracts ? widen(entry[8 * half]) - sums[j / 2][half][j % 2]
                                                             : sums[j / 2][half][j % 2]);
        }
    }
}

template <class T> batchlas_status start(batchlas_queue *queue, const batchlas_combine_task &t) {
    const bool wide = t.coefficients.type == type_of<Wide<T>>;
    const int block_rows =
        t.from.cols > side<T> ? turn_rows : batchlas_tuning_of(queue, t.from.type).ortho.combine_rows;
    const Combination<T> p = {Batch<T>::of(t.from),
                              Batch<T>::of(t.to),
                              wide ? Batch<T>{} : Batch<T>::of(t.coefficients),
                              wide ? Batch<Wide<T>>::of(t.coefficients) : Batch<Wide<T>>{},
                              t.subtracts,
                              int(t.coefficients.cols),
                              int(t.split),
                              int(t.gap),
                              unsigned(ceil_div<int64_t>(t.coefficients.cols, side<T>)),
                              unsigned(ceil_div<int64_t>(t.from.rows, block_rows)),
                              block_rows,
                              t.mask};
    return launch(batchlas_gpu_of(queue), combine<T>, t.from.batch * p.strips * p.row_blocks, threads,
                  sizeof(Wide<T>) * side<T> * pitch<T>, p);
}

template <class T> struct ColumnCopy {
    Batch<T> from, to;
    bool reversed;
    int64_t split, gap;
    unsigned row_blocks;
    batchlas_mask mask;
};

// A thread owns a row.
template <class T>
__global__ void __launch_bounds__(threads) copy_columns(const __grid_constant__ ColumnCopy<T> p) {
    const int64_t item = blockIdx.x / p.row_blocks,
                  row = int64_t(blockIdx.x % p.row_blocks) * blockDim.x + threadIdx.x, cols = p.from.shape.cols;
    if (row >= p.from.shape.rows || !batchlas_takes_part(p.mask, item))
        return;
    const Matrix<T> from = p.from.columns(item), to = p.to.columns(item);
#pragma unroll 1
    for (int64_t first = 0; first < cols; first += 4) {
        T x[4];
#pragma unroll
        for (int j = 0; j < 4; j++)
            x[j] = from(row, min_of(first + j, cols - 1));
#pragma unroll
        for (int j = 0; j < 4; j++)
            if (first + j < cols)
                to(row, p.reversed ? cols - 1 - first - j
                                   : batchlas_column_past_gap(first + j, p.split, p.gap)) = x[j];
    }
}

// Several strips cannot work in place, so they go through the workspace.
template <class T> batchlas_status through_workspace(batchlas_queue *queue, const batchlas_combine_task &t) {
    batchlas_view product = t.from;
    product.cols = t.coefficients.cols;
    batchlas_chunks chunks = batchlas_acquire(queue, {t.from.batch, 0, 0, batchlas_item_bytes(&product), 0});
    while (batchlas_next_chunk(&chunks)) {
        batchlas_combine_task part = {};
        part.from = batchlas_view_chunk(&t.from, chunks.first, chunks.count);
        part.coefficients = batchlas_view_chunk(&t.coefficients, chunks.first, chunks.count);
        part.to =
            batchlas_packed_at(batchlas_view_chunk(&product, chunks.first, chunks.count), chunks.workspace);
        part.mask = batchlas_mask_from(t.mask, chunks.first);
        const batchlas_copy_columns_task back = {
            part.to, batchlas_view_chunk(&t.to, chunks.first, chunks.count), false, t.split, t.gap, part.mask};
        chunks.status = start<T>(queue, part);
        BATCHLAS_STEP(&chunks, batchlas_cuda_copy_columns(queue, &back));
    }
    return chunks.status;
}

} // namespace

batchlas_status batchlas_cuda_combine(batchlas_queue *queue, const batchlas_combine_task *t) {
    return with_type(t->from.type, [&](auto zero) {
        using T = decltype(zero);
        return t->in_place && t->coefficients.cols > side<T> ? through_workspace<T>(queue, *t)
                                                             : start<T>(queue, *t);
    });
}

batchlas_status batchlas_cuda_copy_columns(batchlas_queue *queue, const batchlas_copy_columns_task *t) {
    const int block = int(min_of<int64_t>(threads, round_up<int64_t>(t->from.rows, warp_size)));
    const unsigned row_blocks = unsigned(ceil_div<int64_t>(t->from.rows, block));
    return with_type(t->from.type, [&](auto zero) {
        using T = decltype(zero);
        return launch(batchlas_gpu_of(queue), copy_columns<T>, t->from.batch * row_blocks, block, 0,
                      ColumnCopy<T>{Batch<T>::of(t->from), Batch<T>::of(t->to), t->reversed, t->split, t->gap,
                                    row_blocks, t->mask});
    });
}
