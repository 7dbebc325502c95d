// The batch accessor. Kernels learn from it alone where an item starts, what its ld is and how large it is, so
// a new layout of views changes this file and the staged copies, and no algorithm. Arguments are always row,
// column, item.
//
// Finding an item of an indirect view takes loads, which the compiler will not move out of a loop. So a kernel
// asks once for an item's `matrix`, or its `start` and `ld`.
#pragma once

#include "core/shapes.h"
#include "core/view.h"
#include "device/matrix.cuh"

namespace {

// A batch of vectors is one of single rows.
template <class T> struct Batch {
    T *data;
    batchlas_shape shape;
    int64_t down = 1; // from one row to the next

    // An interleaved view needs no lookups, so here it is a strided one whose rows lie apart.
    BATCHLAS_ANYWHERE static Batch of(const batchlas_view &view) {
        const batchlas_indirection &x = view.indirection;
        Batch batch = {(T *)view.data, batchlas_shape_of(&view), max_of<int64_t>(x.inc, 1)};
        if (x.inc && !x.pointers && !x.offsets && !x.lds) {
            batch.data = (T *)x.base + x.skipped;
            batch.make_plain();
        }
        return batch;
    }

    BATCHLAS_ANYWHERE void make_plain() { shape.indirection = {}; }
    BATCHLAS_ANYWHERE bool is_listed() const { return shape.indirection.inc; }
    BATCHLAS_ANYWHERE bool exists() const { return data || is_listed(); }

    // Idle threads may ask for an item past the batch, and must not read past the arrays.
    BATCHLAS_DEVICE_FUNCTION int64_t listed(int64_t item) const { return min_of(item, shape.batch - 1); }

    BATCHLAS_DEVICE_FUNCTION T *start(int64_t item) const {
        return is_listed()
                   ? global_address<T>(batchlas_detail_start(&shape.indirection, shape.stride, listed(item)))
                   : data + item * shape.stride;
    }
    BATCHLAS_DEVICE_FUNCTION int64_t ld(int64_t item) const {
        return batchlas_detail_ld(&shape.indirection, shape.ld, listed(item));
    }
    BATCHLAS_DEVICE_FUNCTION int64_t rows(int64_t item) const { return batchlas_active_rows(shape, item); }
    BATCHLAS_DEVICE_FUNCTION int64_t cols(int64_t item) const { return batchlas_active_cols(shape, item); }

    // The rows of an item that is known to be sound, as in a size class.
    BATCHLAS_DEVICE_FUNCTION int64_t sound_rows(int64_t item) const {
        return batchlas_extent_of(shape.active_rows, shape.rows, item);
    }

    BATCHLAS_DEVICE_FUNCTION Matrix<T> matrix(int64_t item, bool transposed = false) const {
        const int64_t across = ld(item);
        return {start(item), transposed ? across : down, transposed ? down : across};
    }

    // For kernels that take no interleaved views, which are those for items of over 8 rows.
    BATCHLAS_DEVICE_FUNCTION Matrix<T> columns(int64_t item, bool transposed = false) const {
        const int64_t across = ld(item);
        return {start(item), transposed ? across : 1, transposed ? 1 : across};
    }

    BATCHLAS_DEVICE_FUNCTION T *at(int64_t row, int64_t col, int64_t item) const {
        return &matrix(item)(row, col);
    }
    BATCHLAS_DEVICE_FUNCTION T &operator()(int64_t row, int64_t col, int64_t item) const {
        return *at(row, col, item);
    }

    // For a view that the host has found to be strided.
    BATCHLAS_DEVICE_FUNCTION T *strided_at(int64_t row, int64_t col, int64_t item) const {
        return data + (item * shape.stride + col * shape.ld + row);
    }
};

// Lookups cost instructions and registers even where they do not run. So kernels that are short of either are
// compiled twice: a plain one, for operands that are not listed, and a general one. The plain one works on a
// copy of its plan in which `make_plain` has zeroed all that it never meets, and the compiler then drops that
// code.
template <bool Plain, class Plan> BATCHLAS_DEVICE_FUNCTION decltype(auto) as_compiled(const Plan &plan) {
    if constexpr (Plain) {
        Plan plain = plan;
        plain.make_plain();
        return Plan(plain);
    } else {
        return (plan);
    }
}

// An item with its active extents, which are 0 in a vacant slot.
template <class T> struct SizedMatrix : Matrix<T> { int64_t rows, cols; };

// A batch or its transpose, whose items are known to be sound.
template <class T> struct OrientedBatch {
    Batch<T> stored;
    int64_t rows, cols; // the capacity
    bool transposed;

    static OrientedBatch of(const batchlas_view &v, bool transposed = false) {
        return {Batch<T>::of(v), transposed ? v.cols : v.rows, transposed ? v.rows : v.cols, transposed};
    }

    BATCHLAS_DEVICE_FUNCTION SizedMatrix<T> operator[](int64_t item) const {
        const int64_t down = max_of<int64_t>(stored.sound_rows(stored.listed(item)), 0),
                      across = max_of<int64_t>(stored.cols(stored.listed(item)), 0);
        return {stored.matrix(item, transposed), transposed ? across : down, transposed ? down : across};
    }
};

// Whether every column of a strided view begins and ends on a 16-byte vector.
template <class T> bool has_whole_vectors(const batchlas_view &view) {
    return !batchlas_view_is_indirect(&view) && reinterpret_cast<uintptr_t>(view.data) % 16 == 0 &&
           (view.rows | view.ld | view.stride) % per_16_bytes<T> == 0;
}

} // namespace
