// An item of a CSR or dense operator, row by row.
#pragma once

#include "core/tasks/iterative.h"
#include "device/batch.cuh"
#include <batchlas/detail/group.cuh>
#include <batchlas/detail/scaling.cuh>

namespace {

template <class T> struct SparseRows {
    const int32_t *offsets, *columns;
    const T *values;
    int base;

    struct Range {
        int begin, end;
    };

    BATCHLAS_DEVICE_FUNCTION Range range(int row, bool exists = true) const {
        return exists ? Range{offsets[row] - base, offsets[row + 1] - base} : Range{};
    }
    BATCHLAS_DEVICE_FUNCTION int column(int k) const { return columns[k] - base; }

    // The lane's entries times z. The whole warp must call this, and works together on each long range.
    BATCHLAS_DEVICE_FUNCTION T product(Range own, const T *z) const {
        const bool is_long = own.end - own.begin > warp_size;
        const int lane = int(threadIdx.x) % warp_size;
        T sum = {};
#pragma unroll 2
        for (int k = own.begin; !is_long && k < own.end; k++)
            sum = multiply_add(values[k], z[column(k)], sum);
#pragma unroll 1
        for (unsigned waiting = __ballot_sync(all_lanes, is_long); waiting; waiting &= waiting - 1) {
            const int owner = __ffs(int(waiting)) - 1;
            const unsigned begin = shuffle(own.begin, owner), end = shuffle(own.end, owner);
            T part = {};
#pragma unroll 1
            for (unsigned k = begin + lane; k < end; k += warp_size)
                part = multiply_add(values[k], z[column(int(k))], part);
            sum = choose(lane == owner, group_reduce(part, warp_size, Plus{}), sum);
        }
        return sum;
    }
};

template <class T> struct Operator {
    batchlas_csr_view sparse;
    Batch<T> dense;

    static Operator of(const batchlas_operator &a) { return {a.sparse, Batch<T>::of(a.dense)}; }

    BATCHLAS_DEVICE_FUNCTION bool is_sparse() const { return sparse.type; }
    BATCHLAS_DEVICE_FUNCTION bool is_sound(int64_t item) const { return is_sparse() || dense.rows(item) >= 0; }

    BATCHLAS_DEVICE_FUNCTION SparseRows<T> rows(int64_t item) const {
        return {sparse.offsets + item * sparse.offset_stride, sparse.columns + item * sparse.column_stride,
                static_cast<const T *>(sparse.values) + item * sparse.value_stride, sparse.base};
    }

    // Calls body(column, value) for a row's entries in the columns from `first` to below `end`.
    template <class Body>
    BATCHLAS_DEVICE_FUNCTION void each_entry(int64_t item, int row, int first, int end, Body body) const {
        if (is_sparse()) {
            const SparseRows<T> a = rows(item);
            const auto range = a.range(row);
#pragma unroll 1
            for (int k = range.begin; k < range.end; k++)
                if (const int col = a.column(k); col >= first && col < end)
                    body(col, a.values[k]);
        } else {
            const Matrix<T> a = dense.columns(item);
#pragma unroll 4
            for (int col = first; col < end; col++)
                body(col, a(row, col));
        }
    }
};

} // namespace
