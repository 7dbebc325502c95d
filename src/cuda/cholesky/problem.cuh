// What the Cholesky kernels share. They see an upper triangle transposed: that is the lower one of conj(a),
// whose factor is U^T.
#pragma once

#include "core/triangular_system.h"
#include "cuda/cholesky/kernels.h"
#include "cuda/runtime/info_buffer.cuh"
#include "device/tile_copy.cuh"

namespace {

template <class T> struct Factorisations {
    T *a, *b;
    batchlas_shape a_shape, b_shape;
    bool upper, fused, inner;
    InfoSink sink;

    static Factorisations of(const batchlas_gpu *gpu, const batchlas_potrf_step &step) {
        const batchlas_cholesky_task &t = *step.task;
        return {static_cast<T *>(t.a.data),
                static_cast<T *>(t.b.data),
                batchlas_shape_of(&t.a),
                batchlas_shape_of(&t.b),
                t.upper,
                step.fused,
                step.inner,
                InfoSink::of(gpu, step.sink)};
    }

    BATCHLAS_DEVICE_FUNCTION batchlas_triangular_system system(int64_t item) const {
        if (item >= a_shape.batch || (inner && sink.info_buffer[item]))
            return {};
        return batchlas_triangular_system_of(&a_shape, &b_shape, false, item);
    }

    BATCHLAS_DEVICE_FUNCTION Matrix<T> triangle(int64_t item) const {
        return Matrix<T>::of(a + item * a_shape.stride, a_shape.ld, upper);
    }

    BATCHLAS_DEVICE_FUNCTION Matrix<T> rhs(int64_t item) const {
        return Matrix<T>::of(b + item * b_shape.stride, b_shape.ld, false);
    }

    // `failed` is the first pivot that was not positive, from 1.
    BATCHLAS_DEVICE_FUNCTION int32_t outcome(bool finite, int32_t failed) const {
        return finite || inner ? failed : BATCHLAS_INFO_NOT_FINITE;
    }
};

// An odd number of 16-byte vectors, so that neighbouring columns or tiles start in different banks.
template <class T> BATCHLAS_ANYWHERE constexpr int staggered(int entries) { return entries | per_16_bytes<T>; }

// Loads a row's entries up to `last` (negative for no row), and zeros the rest. Returns whether they are
// finite.
template <class T, int N, class Entry>
BATCHLAS_DEVICE_FUNCTION bool load_row(T (&x)[N], int last, int diagonal, Entry entry) {
    int magnitude = 0;
#pragma unroll
    for (int j = 0; j < N; j++) {
        x[j] = j <= last ? entry(j) : T{};
        x[j] = number<T>(real_part(x[j]), j == diagonal ? 0 : imaginary_part(x[j]));
        magnitude = max_of(magnitude, magnitude_of(x[j]));
    }
    return Scaling<Real<T>>::of(magnitude).finite;
}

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
BATCHLAS_DEVICE_FUNCTION void eliminate(T (&x)[N], T *tile, int ld, int lane, int columns = N) {
    using R = Real<T>;
#pragma unroll
    for (int j = 0; j < N; j++) {
        if (j % 4 == 0 && j >= columns)
            break;
        const R pivot = __shfl_sync(all_lanes, real_part(x[j]), j, Lanes);
        const R lift = pivot < tiny<R> ? R(0x1p40) : R(1);
        const R inverse = lift * inverse_root(pivot * (lift * lift));
        x[j] = number<T>(inverse * real_part(x[j]), lane == j ? 0 : inverse * imaginary_part(x[j]));
        if (lane < N)
            tile[j * ld + lane] = x[j];
        __syncwarp();
        subtract_column(x, x[j], tile + j * ld, j + 1);
    }
}

} // namespace
