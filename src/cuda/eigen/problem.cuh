// The caller's side of syev, syevx and stev, as the kernels see it.
#pragma once

#include "cuda/eigen/kernels.h"
#include "device/group.cuh"
#include "device/info.cuh"
#include "device/launch.cuh"
#include "device/precision.cuh"

namespace {

template <class T> struct Problem {
    const T *a, *e;
    Real<T> *w;
    T *v;
    batchlas_eigen_shapes shapes;
    bool upper;
    Reporter report;

    static Problem of(const batchlas_gpu *gpu, const batchlas_syevx_task *task) {
        return {static_cast<const T *>(task->a.data), static_cast<const T *>(task->e.data),
                static_cast<Real<T> *>(task->w.data), static_cast<T *>(task->v.data),
                batchlas_eigen_shapes_of(task),       task->upper,
                Reporter::of(gpu, task->report)};
    }

    // There are none past the batch.
    BATCHLAS_DEVICE_FUNCTION batchlas_eigenpairs pairs(int64_t item) const {
        return item < shapes.a.batch ? batchlas_eigenpairs_of(&shapes, item) : batchlas_eigenpairs{};
    }

    BATCHLAS_DEVICE_FUNCTION const T &stored(int64_t item, int row, int col) const {
        return a[item * shapes.a.stride + col * shapes.a.ld + row];
    }

    // An entry of the Hermitian matrix of order n that the chosen triangle stands for, padded with zeros.
    BATCHLAS_DEVICE_FUNCTION T entry(int64_t item, int n, int row, int col) const {
        const bool mirrored = upper ? row > col : row < col;
        const T x = row < n && col < n ? stored(item, mirrored ? col : row, mirrored ? row : col) : T{};
        return number<T>(real_part(x), row == col ? 0 : mirrored ? -imaginary_part(x) : imaginary_part(x));
    }

    // Entries (i, i) and (i + 1, i) of a tridiagonal item.
    BATCHLAS_DEVICE_FUNCTION T diagonal(int64_t item, int i) const { return stored(item, 0, i); }
    BATCHLAS_DEVICE_FUNCTION T coupling(int64_t item, int i) const {
        return e[item * shapes.e.stride + i * shapes.e.ld];
    }

    // Checks and scales a tridiagonal item, with each aligned run of `Lanes` lanes. Of the runs that share an
    // item, the thread `rank` of `size` writes its share of the rows.
    template <int Lanes>
    BATCHLAS_DEVICE_FUNCTION ItemScaling<T> load_tridiagonal(int64_t item, int n, Vec<T, 2> *rows, int rank,
                                                             int size) const {
        const auto below = [&](int i) { return i < n - 1 ? coupling(item, i) : 0; };
        int magnitude = 0;
        for (int i = rank % Lanes; i < n; i += Lanes)
            magnitude = max_of(magnitude, max_of(magnitude_of(diagonal(item, i)), magnitude_of(below(i))));
        const auto scaling = ItemScaling<T>::of(group_max<Lanes>(magnitude));
        for (int i = rank; i < n; i += size)
            rows[i] = {scaling(diagonal(item, i)), scaling(below(i))};
        return scaling;
    }

    BATCHLAS_DEVICE_FUNCTION bool is_tridiagonal() const { return !is_complex<T> && shapes.tridiagonal; }

    // As `entry`, for a tridiagonal item.
    BATCHLAS_DEVICE_FUNCTION T tridiagonal_entry(int64_t item, int n, int row, int col) const {
        const int low = min_of(row, col), high = max_of(row, col);
        return high >= n || high > low + 1 ? T{} : high == low ? diagonal(item, low) : coupling(item, low);
    }

    // The index of the first pair that is wanted. The two below count from there.
    BATCHLAS_DEVICE_FUNCTION int first() const { return int(shapes.first); }

    BATCHLAS_DEVICE_FUNCTION Real<T> &value(int64_t item, int index) const {
        return w[item * shapes.w.stride + index * shapes.w.ld];
    }
    BATCHLAS_DEVICE_FUNCTION T &vector(int64_t item, int row, int index) const {
        return v[item * shapes.v.stride + index * shapes.v.ld + row];
    }
};

// The state in which an item begins.
template <class R>
BATCHLAS_DEVICE_FUNCTION batchlas_syev_item item_state(batchlas_eigenpairs pairs, ItemScaling<R> scaling) {
    if (pairs.n < 0)
        return {1, 0, 0, BATCHLAS_INFO_SHAPES_DISAGREE};
    return {scaling.unscale, int16_t(pairs.n), int16_t(pairs.k),
            int16_t(scaling.finite ? 0 : BATCHLAS_INFO_NOT_FINITE)};
}

} // namespace
