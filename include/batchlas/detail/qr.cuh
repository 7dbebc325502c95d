// Householder QR on a panel in registers: one thread's register tile, and what the subgroup of threads that
// share a column does with it.
#pragma once

#include <batchlas/detail/group.cuh>
#include <batchlas/detail/reflector.cuh>
#include <batchlas/detail/scaling.cuh>

namespace batchlas::detail {

// Rows x Cols entries. The lanes of a column take turns at its 16-byte vectors, so the upper half of a thread's
// rows lies in the upper half of the panel, and is skipped once the reflectors have passed it. Where the caller
// has `Unrolled` its steps, pivots are constants, and single rows are skipped.
//
// Masks would cost more than the arithmetic. So rows past the item's hold zeros, columns in shared memory have
// space for them, and a reflector is written out there with its zeros and its 1.
template <class T, int Rows, int Cols, bool Unrolled> struct Tile {
    using R = Real<T>;
    static constexpr int wide = per_16_bytes<T>;
    using Vec16 = Vec<T, wide>;

    Group subgroup;
    int top; // this thread's first row
    T a[Cols][Rows];

    BATCHLAS_DEVICE_FUNCTION int offset(int r) const { return r / wide * wide * subgroup.count + r % wide; }
    BATCHLAS_DEVICE_FUNCTION int row(int r) const { return top + offset(r); }
    BATCHLAS_DEVICE_FUNCTION bool holds(int i) const { return (i & (subgroup.count - 1) * wide) == top; }

    // Calls `body` with each multiple of `Step` that is not skipped on the way to row `first`.
    template <int Step = 1, class Body> BATCHLAS_DEVICE_FUNCTION void each_row(int first, Body body) const {
        constexpr int upper = Unrolled ? 0 : Rows / 2;
        if (first < upper * subgroup.count) {
#pragma unroll
            for (int r = 0; r < upper; r += Step)
                body(r);
        }
#pragma unroll
        for (int r = upper; r < Rows; r += Step)
            if (!Unrolled || r + Step > first)
                body(r);
    }

    BATCHLAS_DEVICE_FUNCTION void read(T (&x)[Rows], const T *column, int first = 0) const {
        each_row<wide>(first, [&](int r) {
            const Vec16 vec = *reinterpret_cast<const Vec16 *>(column + top + offset(r));
#pragma unroll
            for (int i = 0; i < wide; i++)
                x[r + i] = vec.at[i];
        });
    }

    template <class Entry> BATCHLAS_DEVICE_FUNCTION void write(T *column, int first, Entry entry) const {
        each_row<wide>(first, [&](int r) {
            Vec16 vec;
#pragma unroll
            for (int i = 0; i < wide; i++)
                vec.at[i] = entry(r + i);
            *reinterpret_cast<Vec16 *>(column + top + offset(r)) = vec;
        });
    }

    BATCHLAS_DEVICE_FUNCTION int magnitude(int c) const {
        int magnitude = 0;
#pragma unroll
        for (int r = 0; r < Rows; r++)
            magnitude = max_of(magnitude, magnitude_of(a[c][r]));
        return magnitude;
    }

    // Gives a reflector its zeros and its 1. Rows from `end` on are zeroed too.
    BATCHLAS_DEVICE_FUNCTION void complete(T *column, int pivot, int end = 0) const {
        each_row(pivot, [&](int r) {
            if (row(r) <= pivot || (end && row(r) >= end))
                column[top + offset(r)] = T{};
        });
        if (holds(pivot))
            column[pivot] = number<T>(1);
    }

    // Applies I - tau v v^H to the columns from `First` on.
    template <int First> BATCHLAS_DEVICE_FUNCTION void reflect(const T *column, int pivot, T tau) {
        T v[Rows], sums[Cols] = {};
        read(v, column, pivot);
        each_row(pivot, [&](int r) {
#pragma unroll
            for (int c = First; c < Cols; c++)
                sums[c] = multiply_add(conjugate(v[r]), a[c][r], sums[c]);
        });
        subgroup.sum<First>(sums);
#pragma unroll
        for (int c = First; c < Cols; c++)
            sums[c] = -tau * sums[c];
        each_row(pivot, [&](int r) {
#pragma unroll
            for (int c = First; c < Cols; c++)
                a[c][r] = multiply_add(v[r], sums[c], a[c][r]);
        });
    }

    // Finds the reflector of column C from `pivot` down, which its `owner`s write out.
    template <int C> BATCHLAS_DEVICE_FUNCTION ColumnReflector<T> find(bool owner, int pivot, T *column) {
        T head = {};
        // Shared memory can be indexed by a pivot that is not a constant, and registers cannot.
        if constexpr (Unrolled) {
            each_row(pivot, [&](int r) { head = choose(r == pivot, a[C][r], head); });
        } else if (owner && holds(pivot)) {
            write(column, pivot, [&](int r) { return a[C][r]; });
            head = column[pivot];
        }
        const auto measure = [&] {
            R tail = 0;
            each_row(pivot, [&](int r) { tail = row(r) > pivot ? add_square(a[C][r], tail) : tail; });
            return typename ColumnReflector<T>::Share{head, tail};
        };
        const auto h = ColumnReflector<T>::find(subgroup, owner, measure, [&](R gain) {
            each_row(pivot, [&](int r) { a[C][r] = (row(r) > pivot ? gain : 1) * a[C][r]; });
            head = gain * head;
        });
        if (owner) {
            write(column, pivot, [&](int r) { return h.factor * a[C][r]; });
            complete(column, pivot);
        }
        return h;
    }

    // Once its reflector has been used, puts column C's part of R above it.
    template <int C> BATCHLAS_DEVICE_FUNCTION void retire(T *column, int pivot, R beta, R unscale) const {
#pragma unroll
        for (int r = 0; r < Rows; r++)
            if (row(r) < pivot)
                column[row(r)] = unscale * a[C][r];
        if (holds(pivot))
            column[pivot] = number<T>(unscale * beta);
    }
};

} // namespace batchlas::detail
