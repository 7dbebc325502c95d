// The batch accessor. Kernels learn from it alone where an item starts, what its ld is and how large it is, so
// a new layout of views changes this file and the staged copies, and no algorithm. Arguments are always row,
// column, item.
#pragma once

#include "core/shapes.h"
#include "core/view.h"
#include "device/matrix.cuh"

namespace {

// A batch of vectors is one of single rows.
template <class T> struct Batch {
    T *data;
    batchlas_shape shape;

    BATCHLAS_ANYWHERE static Batch of(const batchlas_view &view) {
        return {(T *)view.data, batchlas_shape_of(&view)};
    }

    BATCHLAS_DEVICE_FUNCTION T *start(int64_t item) const { return data + item * shape.stride; }
    BATCHLAS_DEVICE_FUNCTION int64_t ld([[maybe_unused]] int64_t item) const { return shape.ld; }
    BATCHLAS_DEVICE_FUNCTION int64_t rows(int64_t item) const { return batchlas_active_rows(shape, item); }
    BATCHLAS_DEVICE_FUNCTION int64_t cols(int64_t item) const { return batchlas_active_cols(shape, item); }

    BATCHLAS_DEVICE_FUNCTION T *at(int64_t row, int64_t col, int64_t item) const {
        return data + (item * shape.stride + col * shape.ld + row);
    }
    BATCHLAS_DEVICE_FUNCTION T &operator()(int64_t row, int64_t col, int64_t item) const {
        return *at(row, col, item);
    }

    BATCHLAS_DEVICE_FUNCTION Matrix<T> matrix(int64_t item, bool transposed = false) const {
        return {start(item), transposed ? ld(item) : 1, transposed ? 1 : ld(item)};
    }
};

// A batch or its transpose. The host works out the steps, which keeps them out of registers.
template <class T> struct OrientedBatch {
    Batch<T> stored;
    int64_t rows, cols, down, across;

    static OrientedBatch of(const batchlas_view &v, bool transposed = false) {
        return transposed ? OrientedBatch{Batch<T>::of(v), v.cols, v.rows, v.ld, 1}
                          : OrientedBatch{Batch<T>::of(v), v.rows, v.cols, 1, v.ld};
    }

    BATCHLAS_DEVICE_FUNCTION T &operator()(int64_t row, int64_t col, int64_t item) const {
        return stored.start(item)[col * across + row * down];
    }
};

// Whether every column begins and ends on a 16-byte vector.
template <class T> bool has_whole_vectors(const batchlas_view &view) {
    return reinterpret_cast<uintptr_t>(view.data) % 16 == 0 &&
           (view.rows | view.ld | view.stride) % per_16_bytes<T> == 0;
}

} // namespace
