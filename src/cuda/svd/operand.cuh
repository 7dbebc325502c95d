// A view or its adjoint, as the kernels of gesvd read and write it.
#pragma once

#include "cuda/svd/kernels.h"
#include "device/batch.cuh"
#include "device/info.cuh"
#include "device/launch.cuh"
#include <batchlas/detail/scaling.cuh>

namespace {

template <class T> struct AdjointMatrix : SizedMatrix<T> {
    bool adjoint, upper;

    template <class Index> BATCHLAS_DEVICE_FUNCTION T get(Index row, Index col) const {
        const bool absent = upper && (adjoint ? row < col : row > col);
        return absent ? T{} : conjugate_if(adjoint, (*this)(row, col));
    }

    template <class Index> BATCHLAS_DEVICE_FUNCTION void set(Index row, Index col, T x) const {
        (*this)(row, col) = conjugate_if(adjoint, x);
    }
};

template <class T> struct AdjointBatch : OrientedBatch<T> {
    bool upper;

    static AdjointBatch of(const batchlas_view &v, bool adjoint = false, bool upper = false) {
        return {OrientedBatch<T>::of(v, adjoint), upper};
    }
    static AdjointBatch of(const batchlas_svd_source &source) {
        return of(source.view, source.adjoint, source.upper);
    }

    BATCHLAS_DEVICE_FUNCTION AdjointMatrix<T> operator[](int64_t item) const {
        return {OrientedBatch<T>::operator[](item), this->transposed, upper};
    }
};

} // namespace
