// Substitution with a triangle, for trsm and the kernels of Cholesky and LU.
#pragma once

#include <batchlas/detail/division.cuh>
#include <batchlas/detail/group.cuh>

namespace batchlas::detail {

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

// Where `row` is after rows k and p are exchanged.
BATCHLAS_DEVICE_FUNCTION int exchanged(int row, int k, int p) { return row == k ? p : row == p ? k : row; }

// Forward substitution in a group of `lanes`, where a lane holds one row of x and divides by its diagonal
// entry. entry(j) is column j of the lane's row. All lanes of `mask` take the same number of steps.
template <class T, int Count, class Divide, class Entry>
BATCHLAS_DEVICE_FUNCTION void substitute(T (&x)[Count], int steps, int lanes, bool reversed, Divide divide,
                                         Entry entry, unsigned mask = all_lanes) {
    const int lane = int(threadIdx.x) & (lanes - 1), leader = int(threadIdx.x) % warp_size - lane;
#pragma unroll 4
    for (int step = 0; step + 1 < steps; step++) {
        const int j = reversed ? steps - 1 - step : step;
        const bool pending = reversed ? lane < j : lane > j;
        const T factor = pending ? -entry(j) : T{};
#pragma unroll
        for (int c = 0; c < Count; c++)
            x[c] = choose(pending,
                          multiply_add(factor, shuffle(divide(x[c]), leader + j, warp_size, mask), x[c]), x[c]);
    }
#pragma unroll
    for (int c = 0; c < Count; c++)
        x[c] = divide(x[c]);
}

} // namespace batchlas::detail
