// A view or its adjoint, as the kernels of gesvd read and write it.
#pragma once

#include "cuda/svd/kernels.h"
#include "device/info.cuh"
#include "device/launch.cuh"
#include "device/precision.cuh"

namespace {

template <class T> struct AdjointBatch {
    T *data;
    int64_t rows, cols, row_step, col_step, stride;
    bool adjoint, upper;

    static AdjointBatch of(const batchlas_view &v, bool adjoint = false, bool upper = false) {
        T *data = static_cast<T *>(v.data);
        return adjoint ? AdjointBatch{data, v.cols, v.rows, v.ld, 1, v.stride, true, upper}
                       : AdjointBatch{data, v.rows, v.cols, 1, v.ld, v.stride, false, upper};
    }
    static AdjointBatch of(const batchlas_svd_source &source) {
        return of(source.view, source.adjoint, source.upper);
    }

    template <class Index> BATCHLAS_DEVICE_FUNCTION T get(int64_t item, Index row, Index col) const {
        const bool absent = upper && (adjoint ? row < col : row > col);
        return absent ? T{} : oriented(data[item * stride + col * col_step + row * row_step]);
    }

    template <class Index> BATCHLAS_DEVICE_FUNCTION void set(int64_t item, Index row, Index col, T x) const {
        data[item * stride + col * col_step + row * row_step] = oriented(x);
    }

  private:
    BATCHLAS_DEVICE_FUNCTION T oriented(T x) const { return choose(adjoint, conjugate(x), x); }
};

} // namespace
