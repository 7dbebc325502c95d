// A task as the band kernels see it: a list of systems, each of one item and one of its right-hand sides.
#pragma once

#include "cuda/band/kernels.h"
#include "device/info.cuh"
#include "device/launch.cuh"
#include "device/line.cuh"
#include <batchlas/detail/pivot.cuh>

namespace {

// Past the list, and where an item's operands disagree, n is 0. Past an item's right-hand sides, b is empty.
template <class T> struct System {
    int64_t item;
    int n;
    int32_t info;
    bool exists;
    Line<T> b;
};

template <class T> struct Systems {
    Batch<T> b;
    batchlas_band_steps steps;
    int64_t per_item, count, capacity;
    bool checks; // each item, since sizes differ or pointers may be bad
    InfoSink sink;

    static Systems of(const batchlas_gpu *gpu, const batchlas_view &matrix, const batchlas_view &b,
                      batchlas_band_steps steps, bool irregular, int64_t per_item,
                      const batchlas_info_sink &sink) {
        return {Batch<T>::of(b),
                steps,
                per_item,
                per_item * matrix.batch,
                matrix.cols,
                irregular || batchlas_view_is_irregular(&matrix) || batchlas_view_is_irregular(&b),
                InfoSink::of(gpu, sink)};
    }

    // order(item) is negative where the matrix's own operands disagree.
    template <class Order> BATCHLAS_DEVICE_FUNCTION System<T> at(int64_t number, Order order) const {
        if (number >= count)
            return {};
        const int64_t item = per_item == 1 ? number : number / per_item, rhs = number - item * per_item;
        const batchlas_band_size size =
            checks ? batchlas_system_size(order(item), &b.shape, steps, item)
                   : batchlas_band_size{int(capacity), 0, steps.row_major ? b.shape.rows : b.shape.cols};
        if (rhs >= size.rhs_count || !size.n)
            return {item, size.n, size.info, true, {}};
        const Matrix<T> x = b.matrix(item, steps.row_major);
        return {item, size.n, 0, true, {&x(0, rhs), x.down, size.n}};
    }

    BATCHLAS_DEVICE_FUNCTION void report(const System<T> &system, int32_t info) const {
        if (system.exists)
            sink(system.item, system.info ? system.info : info);
    }
};

// What a solve can find wrong. A bad pivot explains any result, so it takes precedence.
template <class T> struct Faults {
    int32_t of_factors = 0;
    FiniteCheck<T> solution;

    BATCHLAS_DEVICE_FUNCTION void see_pivot(T pivot, bool acceptable, int index) {
        note(!is_finite(pivot) ? BATCHLAS_INFO_NOT_FINITE : acceptable ? 0 : index + 1);
    }
    BATCHLAS_DEVICE_FUNCTION void note(int32_t info) {
        of_factors = merge_info<Precedence::code>(of_factors, info);
    }

    // Over a group of so many lanes.
    BATCHLAS_DEVICE_FUNCTION int32_t info(int lanes) const {
        const int32_t first = group_merge_info<Precedence::code>(of_factors, lanes);
        const int32_t second = group_merge_info(solution.failed() ? BATCHLAS_INFO_NOT_FINITE : 0, lanes);
        return first ? first : second;
    }
    BATCHLAS_DEVICE_FUNCTION int32_t info() const {
        return of_factors ? of_factors : solution.failed() ? BATCHLAS_INFO_NOT_FINITE : 0;
    }
};

} // namespace
