// alpha or beta for each item: one factor for the call, times the item's own if the caller gave a vector.
#pragma once

#include "device/batch.cuh"

namespace {

// factor * x. A real factor scales each part alone, so that an infinite part leaves the other as it is.
template <class T> BATCHLAS_DEVICE_FUNCTION T scaled_by(T factor, T x) {
    return imaginary_part(factor) == 0 ? real_part(factor) * x : factor * x;
}

template <class T> struct ItemScalars {
    const T *data;
    int64_t stride;
    void *const *pointers; // in a size class

    static ItemScalars of(const batchlas_view &view) {
        return {static_cast<const T *>(view.data), view.stride, view.indirection.pointers};
    }

    BATCHLAS_ANYWHERE bool exist() const { return data || pointers; }

    BATCHLAS_DEVICE_FUNCTION T operator[](int64_t item) const {
        return pointers ? *static_cast<const T *>(pointers[item]) : data[item * stride];
    }

    // A factor of 0 stays 0, whatever the item's is.
    BATCHLAS_DEVICE_FUNCTION T times(T factor, int64_t item) const {
        return exist() && !is_zero(factor) ? scaled_by(factor, (*this)[item]) : factor;
    }
};

} // namespace
