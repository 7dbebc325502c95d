// Staged loads and stores for one group of lanes, which moves a small tile of one item to or from shared
// memory.
#pragma once

#include "device/async.cuh"
#include "device/matrix.cuh"

namespace {

// The entries (i, j) of a tile with i < rows, j < cols and i - j >= least.
struct Region {
    int rows, cols, least;
};

constexpr int whole_tile = -warp_size;

// Calls move(in the tile, in the matrix) for each entry of the region, with neighbouring lanes at neighbouring
// addresses of the matrix. The tile is column-major, and there is a lane for each of its rows and columns.
template <class T, class Move>
BATCHLAS_DEVICE_FUNCTION void move_tile(T *tile, int ld, Matrix<T> matrix, Region region, int lane, Move move) {
    const bool by_columns = matrix.by_columns();
    if (lane >= (by_columns ? region.rows : region.cols))
        return;
    const int first = by_columns ? 0 : max_of(lane + region.least, 0);
    const int end = by_columns ? min_of(region.cols, lane - region.least + 1) : region.rows;
    const int near_step = by_columns ? ld : 1;
    const int64_t far_step = by_columns ? matrix.across : matrix.down;
    T *near = tile + lane * (by_columns ? 1 : ld), *far = by_columns ? &matrix(lane, 0) : &matrix(0, lane);
#pragma unroll 4
    for (int k = 0; k < (by_columns ? region.cols : region.rows); k++, near += near_step, far += far_step)
        if (k >= first && k < end)
            move(near, far);
}

template <class T>
BATCHLAS_DEVICE_FUNCTION void fetch_tile(T *tile, int ld, Matrix<T> matrix, Region region, int lane) {
    move_tile(tile, ld, matrix, region, lane, [](T *near, T *far) { copy_async<sizeof(T)>(near, far); });
}

template <class T>
BATCHLAS_DEVICE_FUNCTION void store_tile(T *tile, int ld, Matrix<T> matrix, Region region, int lane) {
    move_tile(tile, ld, matrix, region, lane, [](T *near, T *far) { *far = *near; });
}

// A group of `lanes` sets all the entries of a matrix. A lane takes the same rows in each column.
template <class T>
BATCHLAS_DEVICE_FUNCTION void fill_rhs(Matrix<T> x, int64_t rows, int64_t cols, int lanes, Real<T> value) {
    for (int64_t j = 0; j < cols; j++)
        for (int64_t i = threadIdx.x % lanes; i < rows; i += lanes)
            x(i, j) = number<T>(value, value);
}

} // namespace
