// One vector, in any memory, with its step and its length.
#pragma once

#include "device/batch.cuh"

namespace {

template <class T> struct Line {
    T *start;
    int64_t step;
    int length;

    // The leading entries of an item of a batch of vectors.
    BATCHLAS_DEVICE_FUNCTION static Line of(const Batch<T> &vectors, int64_t item, int length) {
        if (length <= 0)
            return {};
        const Matrix<T> row = vectors.matrix(item);
        return {row.data, row.across, length};
    }

    BATCHLAS_DEVICE_FUNCTION T &operator[](int index) const { return start[index * step]; }
    BATCHLAS_DEVICE_FUNCTION bool has(int index) const { return unsigned(index) < unsigned(length); }
    BATCHLAS_DEVICE_FUNCTION T or_zero(int index) const { return has(index) ? (*this)[index] : T{}; }
};

} // namespace
