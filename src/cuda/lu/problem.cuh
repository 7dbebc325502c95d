// A job as the LU kernels see it.
#pragma once

#include "cuda/lu/kernels.h"
#include "device/precision.cuh"
#include "device/info.cuh"

namespace {

template <class T> struct Items {
    T *data;
    int64_t ld, stride;

    static Items of(const batchlas_view &view) { return {static_cast<T *>(view.data), view.ld, view.stride}; }
    BATCHLAS_DEVICE_FUNCTION T *at(int64_t row, int64_t col, int64_t item) const {
        return data + (item * stride + col * ld + row);
    }
};

template <class T> struct LuPlan {
    Items<T> source, a, sides, b;
    Items<int32_t> pivots;
    batchlas_lu_shapes shapes;
    bool mixed, transposed, conjugated, row_major, quiet;
    const int32_t *marks;
    Reporter report;

    static LuPlan of(const batchlas_gpu *gpu, const batchlas_lu_job &job) {
        const batchlas_lu_task &task = job.task;
        return {Items<T>::of(job.source),
                Items<T>::of(task.a),
                Items<T>::of(job.sides),
                Items<T>::of(task.b),
                Items<int32_t>::of(task.pivots),
                batchlas_lu_shapes_of(&task),
                batchlas_lu_is_mixed(&task),
                task.trans != BATCHLAS_NO_TRANS,
                task.trans == BATCHLAS_CONJ_TRANS,
                task.row_major,
                job.quiet,
                job.marks,
                Reporter::of(gpu, task.report)};
    }

    BATCHLAS_DEVICE_FUNCTION batchlas_lu_size size_of(int64_t item) const {
        return mixed ? batchlas_lu_size_of(&shapes, item)
                     : batchlas_lu_size{int(shapes.a.rows), int(shapes.a.cols), shapes.b.cols, 0};
    }

    // For a block that owns the item.
    BATCHLAS_DEVICE_FUNCTION void conclude(int64_t item, int32_t info) const {
        if (!quiet && !threadIdx.x)
            report(item, info);
    }

    // Concludes an item that leaves nothing to compute, and says whether this is one.
    BATCHLAS_DEVICE_FUNCTION bool dismisses(int64_t item, const batchlas_lu_size &size) const {
        const int32_t mark = marks ? marks[item] : BATCHLAS_LU_REDO;
        if (mark == BATCHLAS_LU_REDO && size.m && size.n)
            return false;
        conclude(item, !mark || mark == BATCHLAS_LU_REDO ? size.info
                       : mark == BATCHLAS_LU_NOT_FINITE  ? BATCHLAS_INFO_NOT_FINITE
                                                         : BATCHLAS_LU_NOT_FINITE - mark);
        return true;
    }

    // A^H x = b is solved as A^T conj(x) = conj(b), so both b and x pass through this.
    BATCHLAS_DEVICE_FUNCTION T oriented(T x) const { return choose(conjugated, conjugate(x), x); }

    BATCHLAS_DEVICE_FUNCTION T side(int row, int64_t col, int64_t item) const {
        return shapes.inverts ? number<T>(row == col) : oriented(*sides.at(row, col, item));
    }
};

// Stays 0 while all that it has seen is finite.
template <class T> struct Taint {
    Real<T> sum = 0;

    BATCHLAS_DEVICE_FUNCTION void see(T x) {
        sum = multiply_add(real_part(x), Real<T>(0), sum);
        if constexpr (is_complex<T>)
            sum = multiply_add(x.im, Real<T>(0), sum);
    }
    BATCHLAS_DEVICE_FUNCTION bool found() const { return sum != 0; }
};

template <class T> BATCHLAS_DEVICE_FUNCTION bool is_zero(T x) {
    return real_part(x) == 0 && imaginary_part(x) == 0;
}

template <class T> BATCHLAS_DEVICE_FUNCTION T not_a_number() { return number<T>(NAN, NAN); }

// Division by a pivot anywhere in the range. A zero pivot gives 0, so that a singular item stays finite, and an
// infinite one gives NaN.
template <class T> struct Divider {
    Real<T> scale;
    T inverse;

    BATCHLAS_DEVICE_FUNCTION static Divider of(T pivot) {
        const Real<T> scale = Scaling<Real<T>>::of(magnitude_of(pivot)).scale;
        return {is_zero(pivot) ? 0 : scale, reciprocal(choose(is_zero(pivot), number<T>(1), scale * pivot))};
    }
    BATCHLAS_DEVICE_FUNCTION T operator()(T x) const { return (scale * x) * inverse; }
};

} // namespace
