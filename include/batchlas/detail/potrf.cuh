// Right-looking Cholesky, with a row in the registers of each lane.
#pragma once

#include <batchlas/detail/substitution.cuh>

namespace batchlas::detail {

// x[i] -= factor conj(column[i]), from `first` on.
template <class T, int N>
BATCHLAS_DEVICE_FUNCTION void subtract_column(T (&x)[N], T factor, const T *column, int first) {
    each_of_column<N>(column, first,
                      [&](int i, T entry) { x[i] = multiply_add(-factor, conjugate(entry), x[i]); });
}

// The first N lanes of a group hold the rows of a diagonal block, and any further ones rows below it. Each
// column of the block's factor goes to `tile` as it is found, and the other lanes read it there. A pivot that
// is not positive leaves a NaN on the diagonal.
template <int Lanes, class T, int N>
BATCHLAS_DEVICE_FUNCTION void eliminate(T (&x)[N], T *tile, int ld, int lane, int columns = N,
                                        unsigned mask = all_lanes) {
    using R = Real<T>;
#pragma unroll
    for (int j = 0; j < N; j++) {
        if (j % 4 == 0 && j >= columns)
            break;
        const R inverse = inverse_root_of_pivot(shuffle(real_part(x[j]), j, Lanes, mask));
        x[j] = number<T>(inverse * real_part(x[j]), lane == j ? 0 : inverse * imaginary_part(x[j]));
        if (lane < N)
            tile[j * ld + lane] = x[j];
        __syncwarp(mask);
        subtract_column(x, x[j], tile + j * ld, j + 1);
    }
}

} // namespace batchlas::detail
