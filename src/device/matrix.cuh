// One matrix, in any memory, seen through two steps. Swapping them transposes it, and negating them reverses
// it.
#pragma once

#include "device/number.cuh"

namespace {

// Shared memory needs only an `Index` of int.
template <class T, class Index = int64_t> struct Matrix {
    T *data;
    Index down, across; // one of them is 1 or -1, except in an interleaved batch

    BATCHLAS_DEVICE_FUNCTION T &operator()(Index row, Index col) const {
        return data[row * down + col * across];
    }
    BATCHLAS_DEVICE_FUNCTION Matrix from(Index row, Index col) const {
        return {data + row * down + col * across, down, across};
    }
    BATCHLAS_DEVICE_FUNCTION bool by_columns() const { return down == 1 || down == -1; }

    // N entries of a column. More than one needs a step of 1 down, and alignment.
    template <int N> BATCHLAS_DEVICE_FUNCTION Vec<T, N> &strip(Index row, Index col) const {
        return *reinterpret_cast<Vec<T, N> *>(data + col * across + (N > 1 ? row : row * down));
    }
};

} // namespace
