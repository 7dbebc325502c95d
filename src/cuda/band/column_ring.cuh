// A band's window as a ring in shared memory. A chunk of columns enters while an earlier one is factored, so
// each is read and written once. A column has its entry of b after its last row.
#pragma once

#include "cuda/band/window.cuh"
#include "device/async.cuh"

namespace {

template <class T> struct ColumnRing {
    static constexpr int chunk = BATCHLAS_BAND_CHUNK;

    // One row of the band on its way through the ring. It exists in `count` columns, from `first` on.
    struct BandRow {
        T *start;
        int64_t step;
        int first, count, row;
    };

    const Factoring<T> &plan;
    const batchlas_band_window &window = plan.window;
    T *const diagonals; // of the ring's first column
    BandRow band_rows[2];
    int place = 0; // of the step's own column
    FiniteCheck<T> check;

    BATCHLAS_DEVICE_FUNCTION ColumnRing(const Factoring<T> &plan, const System<T> &system, T *memory, int rank,
                                        int threads)
        : plan(plan), diagonals(memory + window.diagonal) {
        const Matrix<T> band = plan.lower_band(system);
#pragma unroll
        for (int k = 0; k < 2; k++) {
            const int row = rank + k * threads - window.above, count = system.n - max_of(row, -row);
            band_rows[k] = row <= window.below && count > 0
                               ? BandRow{&band(row, 0), band.across, max_of(-row, 0), count, row}
                           : row == window.below + 1 && window.fused && system.b.length
                               ? BandRow{system.b.start, system.b.step, 0, system.b.length, row}
                               : BandRow{};
        }
    }

    // The diagonal entry of the column that lies so many after the step's.
    BATCHLAS_DEVICE_FUNCTION T *column(int later) const {
        const unsigned at = unsigned(place + later * window.pitch);
        return diagonals + min_of(at, at - unsigned(window.columns * window.pitch));
    }

    BATCHLAS_DEVICE_FUNCTION T &rhs(int later) const { return column(later)[window.below + 1]; }

    // Calls body(row, entry in the ring, entry in memory) for this thread's part of the chunk from column `col`
    // on.
    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_entry(int col, T *in_ring, Body body) const {
#pragma unroll
        for (const BandRow &s : band_rows) {
            T *near = in_ring + s.row, *far = s.start + col * s.step;
#pragma unroll
            for (int k = 0; k < chunk; k++, near += window.pitch, far += s.step)
                if (unsigned(col + k - s.first) < unsigned(s.count))
                    body(s.row, near, far);
        }
    }

    BATCHLAS_DEVICE_FUNCTION void load(int col, T *to) const {
        each_entry(col, to, [&](int row, T *near, const T *far) {
            if (row < -window.given_above)
                *near = T{};
            else
                scatter_async<sizeof(T)>(near, far);
        });
    }

    BATCHLAS_DEVICE_FUNCTION void store(int col, T *from) {
        each_entry(col, from, [&](int row, const T *near, T *far) {
            check.see(*far = choose(plan.definite && !row, number<T>(real_part(*near)), *near));
        });
    }

    // Calls step(j) for at least so many columns.
    template <class Sync, class Step> BATCHLAS_DEVICE_FUNCTION void slide(int count, Sync sync, Step step) {
        const int last_chunk = window.columns - chunk;
#pragma unroll 1
        for (int col = 0; col < last_chunk; col += chunk)
            load(col, column(col));
#pragma unroll 1
        for (int j = 0;;) {
            commit_copies();
            wait_for_copies();
            sync();
            store(j - chunk, column(last_chunk));
            if (j >= count)
                return;
            load(j + last_chunk, column(last_chunk));
#pragma unroll 1
            for (int k = 0; k < chunk; k++, j++) {
                step(j);
                place = int(column(1) - diagonals);
                sync();
            }
        }
    }
};

} // namespace
