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

// For the kernels that only go through an item's entries.
constexpr int most_threads = 1024;

inline int threads_for(int64_t entries) {
    return int(batchlas_min(batchlas_round_up(batchlas_ceil_div(entries, 8), warp_size), most_threads));
}

// Calls body(row, col) for this thread's share of a block's entries, without a division for each.
template <class Index, class Body> BATCHLAS_DEVICE_FUNCTION void each_entry(Index rows, Index cols, Body body) {
    if (rows <= 0)
        return;
    const auto height = unsigned(min_of<Index>(rows, most_threads + 1));
    const unsigned across = blockDim.x / height, down = blockDim.x % height;
    Index row = threadIdx.x % height, col = threadIdx.x / height;
#pragma unroll 4
    for (Index at = threadIdx.x; at < rows * cols; at += blockDim.x) {
        body(row, col);
        row += down;
        col += across + (row >= rows);
        row -= row >= rows ? rows : 0;
    }
}

} // namespace
