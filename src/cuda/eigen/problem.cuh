// The caller's side of syev, syevx and stev, as the kernels see it.
#pragma once

#include "cuda/eigen/kernels.h"
#include "device/batch.cuh"
#include "device/info.cuh"
#include "device/launch.cuh"
#include "device/vacancy.cuh"
#include <batchlas/detail/scaling.cuh>

namespace {

template <class T> struct Problem {
    Batch<T> a, e, v;
    Batch<Real<T>> w;
    batchlas_eigen_shapes shapes;
    bool upper;
    bool checks; // each item, since sizes differ or pointers may be bad
    Reporter report;
    Vacancy vacancy;

    static Problem of(const batchlas_gpu *gpu, const batchlas_syevx_task *task) {
        return {Batch<T>::of(task->a),
                Batch<T>::of(task->e),
                Batch<T>::of(task->v),
                Batch<Real<T>>::of(task->w),
                batchlas_eigen_shapes_of(task),
                task->upper,
                batchlas_syevx_is_irregular(task),
                Reporter::of(gpu, task->report),
                Vacancy::of(gpu, task->a)};
    }

    // There are none past the batch. `check` stands for batchlas_eigenpairs_of.
    template <class Check> BATCHLAS_DEVICE_FUNCTION batchlas_eigenpairs pairs(int64_t item, Check check) const {
        if (item >= shapes.a.batch)
            return {};
        return checks ? check(&shapes, item) : batchlas_eigenpairs{shapes.a.cols, shapes.w.cols};
    }
    BATCHLAS_DEVICE_FUNCTION batchlas_eigenpairs pairs(int64_t item) const {
        return pairs(item, batchlas_eigenpairs_of);
    }

    // An entry of the Hermitian matrix of order n that the chosen triangle stands for, padded with zeros.
    BATCHLAS_DEVICE_FUNCTION T entry(const Matrix<T> &item, int row, int col, int n) const {
        const bool mirrored = upper ? row > col : row < col;
        const T x = row < n && col < n ? item(mirrored ? col : row, mirrored ? row : col) : T{};
        return number<T>(real_part(x), row == col ? 0 : mirrored ? -imaginary_part(x) : imaginary_part(x));
    }

    // Checks and scales a tridiagonal item, with each group of `Lanes` lanes. Of the groups that share an
    // item, the thread `rank` of `size` writes its share of the rows.
    template <int Lanes>
    BATCHLAS_DEVICE_FUNCTION ItemScaling<T> load_tridiagonal(int64_t item, int n, Vec<T, 2> *rows, int rank,
                                                             int size) const {
        const Matrix<T> diagonal = a.columns(item), beside = e.columns(item);
        const auto below = [&](int i) { return i < n - 1 ? beside(0, i) : 0; };
        int magnitude = 0;
        for (int i = rank % Lanes; i < n; i += Lanes)
            magnitude = max_of(magnitude, max_of(magnitude_of(diagonal(0, i)), magnitude_of(below(i))));
        const auto scaling = ItemScaling<T>::of(group_max<Lanes>(magnitude));
        for (int i = rank; i < n; i += size)
            rows[i] = {scaling(diagonal(0, i)), scaling(below(i))};
        return scaling;
    }

    BATCHLAS_DEVICE_FUNCTION bool is_tridiagonal() const { return !is_complex<T> && shapes.tridiagonal; }

    // As `entry`, for a tridiagonal item.
    BATCHLAS_DEVICE_FUNCTION T tridiagonal_entry(int row, int col, int64_t item, int n) const {
        const int low = min_of(row, col), high = max_of(row, col);
        return high >= n || high > low + 1 ? T{} : high == low ? a(0, low, item) : e(0, low, item);
    }

    // The index of the first pair that is wanted. w and v count from there.
    BATCHLAS_DEVICE_FUNCTION int first() const { return int(shapes.first); }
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
