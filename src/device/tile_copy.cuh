// What the triangular solve and the Cholesky kernels share: matrices seen through two steps, so that all their
// cases become the lower triangle; square tiles of those in shared memory; and substitution across lanes.
#pragma once

#include "device/precision.cuh"

namespace {

template <class T> struct Stepped {
    T *data;
    int64_t down, across; // one of them is 1 or -1

    BATCHLAS_DEVICE_FUNCTION static Stepped of(T *data, int64_t ld, bool transposed) {
        return {data, transposed ? ld : 1, transposed ? 1 : ld};
    }

    BATCHLAS_DEVICE_FUNCTION T &operator()(int64_t i, int64_t j) const { return data[i * down + j * across]; }
    BATCHLAS_DEVICE_FUNCTION Stepped from(int64_t i, int64_t j) const {
        return {data + i * down + j * across, down, across};
    }
    BATCHLAS_DEVICE_FUNCTION bool by_columns() const { return down == 1 || down == -1; }
};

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

BATCHLAS_DEVICE_FUNCTION void await_copies_in_warp() {
    commit_copies();
    wait_for_copies();
    __syncwarp();
}

// Calls body(i, column[i]) for i from `first` to N - 1, reading 16 bytes at a time. `first` must be a constant.
template <int N, class T, class Body>
BATCHLAS_DEVICE_FUNCTION void each_of_column(const T *column, int first, Body body) {
    constexpr int wide = per_16_bytes<T>;
#pragma unroll
    for (int vec = 0; vec < N; vec += wide) {
        if (vec + wide <= first)
            continue;
        const auto entries = *reinterpret_cast<const Vec<T, wide> *>(column + vec);
#pragma unroll
        for (int i = 0; i < wide; i++)
            if (vec + i >= first)
                body(vec + i, entries.at[i]);
    }
}

template <class T> BATCHLAS_DEVICE_FUNCTION T conjugate_if(bool wanted, T x) {
    return choose(wanted, conjugate(x), x);
}

// 1 / d in two factors, since it may lie outside the range where x / d does not.
template <class T> struct Inverse {
    T fraction;
    Real<T> scale;

    BATCHLAS_DEVICE_FUNCTION static Inverse of(T d) {
        const Real<T> scale = Scaling<Real<T>>::of(magnitude_of(d)).scale;
        return {reciprocal(scale * d), scale};
    }

    BATCHLAS_DEVICE_FUNCTION T operator()(T x) const { return scale * (fraction * x); }
};

// Forward substitution in a group of `lanes`, where a lane holds one row of x and divides by its diagonal
// entry. entry(j) is column j of the lane's row. All lanes of the warp take the same number of steps.
template <class T, int Count, class Divide, class Entry>
BATCHLAS_DEVICE_FUNCTION void substitute(T (&x)[Count], int steps, int lanes, bool reversed, Divide divide,
                                         Entry entry) {
    const int lane = int(threadIdx.x) & (lanes - 1), leader = int(threadIdx.x) % warp_size - lane;
#pragma unroll 4
    for (int step = 0; step + 1 < steps; step++) {
        const int j = reversed ? steps - 1 - step : step;
        const bool pending = reversed ? lane < j : lane > j;
        const T factor = pending ? -entry(j) : T{};
#pragma unroll
        for (int c = 0; c < Count; c++)
            x[c] = choose(pending, multiply_add(factor, shuffle(divide(x[c]), leader + j), x[c]), x[c]);
    }
#pragma unroll
    for (int c = 0; c < Count; c++)
        x[c] = divide(x[c]);
}

} // namespace
