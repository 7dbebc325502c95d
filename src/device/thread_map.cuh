// How a block's threads go through the entries of a tile of each of its items. A thread keeps to one row, and
// its inner loop runs over columns or items, whichever it has more of, so that an entry costs a few additions.
// The host works the steps out, which leaves them in constant memory and not in registers.
#pragma once

#include "device/number.cuh"

namespace {

struct Extent {
    int rows, cols;
};

struct Steps {
    int row, col, item;
};

struct ThreadMap {
    struct Axis {
        int step, shared;
        int64_t global;
    };

    Divisor vecs, columns; // the threads down a column, and the columns that they take at once
    int items;             // that they take at once
    int width, shared_row; // the rows of a vector, and the step from one row to the next
    bool items_inside;
    Axis inner, outer;
    int shared_col, shared_item;
    int64_t ld, stride;

    // For tiles of up to `stored`, as they lie in global memory.
    static ThreadMap of(Extent stored, int width, int items, int threads, Steps shared, int64_t ld,
                        int64_t stride) {
        const int vecs = min_of(ceil_div(max_of(stored.rows, 1), width), threads), groups = threads / vecs;
        const int columns = min_of(groups, max_of(stored.cols, 1)), at_once = groups / columns;
        const Axis by_col = {columns, columns * shared.col, columns * ld};
        const Axis by_item = {at_once, at_once * shared.item, at_once * stride};
        const bool items_inside = items * columns > stored.cols * at_once;
        return {Divisor::of(vecs),
                Divisor::of(columns),
                at_once,
                width,
                shared.row,
                items_inside,
                items_inside ? by_item : by_col,
                items_inside ? by_col : by_item,
                shared.col,
                shared.item,
                ld,
                stride};
    }

    // Calls body(row, column, in shared memory, in global memory) for the first entry of each vector.
    template <class T, class Body>
    BATCHLAS_DEVICE_FUNCTION void operator()(T *shared, T *global, int count, Extent stored, Body body) const {
        const int group = vecs.quotient(int(threadIdx.x)), item = columns.quotient(group),
                  col = group - item * columns.value;
        if (item >= items)
            return;
        const int inner_first = items_inside ? item : col, inner_end = items_inside ? count : stored.cols;
        const int outer_first = items_inside ? col : item, outer_end = items_inside ? stored.cols : count;
#pragma unroll 1
        for (int row = (int(threadIdx.x) - group * vecs.value) * width; row < stored.rows;
             row += vecs.value * width) {
            T *first_shared = shared + (item * shared_item + col * shared_col + row * shared_row);
            T *first_global = global + (item * stride + col * ld + row);
#pragma unroll 1
            for (int i = outer_first; i < outer_end; i += outer.step) {
                T *to = first_shared, *from = first_global;
#pragma unroll 1
                for (int j = inner_first; j < inner_end;
                     j += inner.step, to += inner.shared, from += inner.global)
                    body(row, items_inside ? i : j, to, from);
                first_shared += outer.shared;
                first_global += outer.global;
            }
        }
    }

    // The same for items that start `skipped` entries past the given pointers. The offset is added to an
    // integer, since nvcc 13.0 never finishes if it is added to the pointer.
    template <class T, class Body>
    BATCHLAS_DEVICE_FUNCTION void each_pointed(T *shared, void *const *pointers, int64_t skipped, int count,
                                               Extent stored, Body body) const {
        const int group = vecs.quotient(int(threadIdx.x)), item = columns.quotient(group);
        if (item >= items)
            return;
#pragma unroll 1
        for (int row = (int(threadIdx.x) - group * vecs.value) * width; row < stored.rows;
             row += vecs.value * width)
#pragma unroll 1
            for (int col = group - item * columns.value; col < stored.cols; col += columns.value) {
                const int64_t within = skipped + col * ld + row;
                T *near = shared + (item * shared_item + col * shared_col + row * shared_row);
#pragma unroll 1
                for (int slot = item; slot < count; slot += items, near += items * shared_item)
                    body(row, near,
                         global_address<T>(reinterpret_cast<uintptr_t>(pointers[slot]) + within * sizeof(T)));
            }
    }
};

} // namespace
