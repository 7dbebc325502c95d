// What the kernels for gbtrf and pbtrf share. A group of threads owns an item, and slides a window of columns
// along its band. An upper triangle is seen transposed: that is the lower one of conj(A), whose factor is U^T.
#pragma once

#include "cuda/band/bands.cuh"
#include "device/async.cuh"

namespace {

template <class T> struct Factoring : Bands<T> {
    batchlas_band_window window;
    bool upper;

    static Factoring of(const batchlas_gpu *gpu, const batchlas_band_task &t,
                        const batchlas_band_window &window, const batchlas_info_sink &sink) {
        return {Bands<T>::of(gpu, t, 1, sink), window, t.definite && t.ku};
    }

    // Entry (r, j) is A(j + r, j), in either triangle's view.
    BATCHLAS_DEVICE_FUNCTION Matrix<T> lower_band(const System<T> &system) const {
        const Matrix<T> stored = this->band(system);
        return {stored.data, upper ? stored.across - 1 : 1, stored.across};
    }
};

// The window as a ring in shared memory. At each step one column leaves it, and one enters a few steps ahead of
// its use, so each is read and written once. A column has its entry of b after its last row.
template <class T> struct ColumnRing {
    // One row of the band on its way through the ring. It exists in `count` columns, from `first` on.
    struct Stream {
        T *start;
        int64_t step;
        int first, count, row;

        BATCHLAS_DEVICE_FUNCTION bool has(int col) const { return unsigned(col - first) < unsigned(count); }
    };

    const Factoring<T> &plan;
    const batchlas_band_window &window = plan.window;
    T *const diagonals; // of the ring's first column
    Stream streams[2];
    const T *ahead = nullptr, *end = nullptr; // what is left to prefetch
    const int rank, threads;
    int burst_entries = 0;
    int place = 0; // of the step's own column
    FiniteCheck<T> check;

    BATCHLAS_DEVICE_FUNCTION ColumnRing(const Factoring<T> &plan, const System<T> &system, T *memory, int rank,
                                        int threads)
        : plan(plan), diagonals(memory + window.diagonal), rank(rank), threads(threads) {
        const Matrix<T> band = plan.lower_band(system);
#pragma unroll
        for (int k = 0; k < 2; k++) {
            const int row = rank + k * threads - window.above, count = system.n - max_of(row, -row);
            streams[k] = row <= window.below && count > 0
                             ? Stream{&band(row, 0), band.across, max_of(-row, 0), count, row}
                         : row == window.below + 1 && window.fused
                             ? Stream{system.b.start, system.b.step, 0, system.b.length, row}
                             : Stream{};
        }
        if (system.n && window.burst > 1) {
            const T *const first = band.data - plan.diagonal_row;
            ahead = first + window.columns * band.across, end = first + (system.n - 1) * band.across;
            burst_entries = window.burst * int(band.across);
            prefetch_burst();
        }
#pragma unroll 1
        for (int col = 0; col < window.columns - 1; col++)
            load(col, column(col));
        commit_copies();
        wait_for_copies();
    }

    // Memory is slow to serve a few bytes from each of many items.
    BATCHLAS_DEVICE_FUNCTION void prefetch_burst() {
        constexpr int sector = 32 / int(sizeof(T));
#pragma unroll 1
        for (int at = rank * sector; at < burst_entries && at < end - ahead; at += threads * sector)
            prefetch(ahead + at);
        ahead += burst_entries;
    }

    // The diagonal entry of the column that lies so many after the step's.
    BATCHLAS_DEVICE_FUNCTION T *column(int later) const {
        const unsigned at = unsigned(place + later * window.pitch);
        return diagonals + min_of(at, at - unsigned(window.columns * window.pitch));
    }

    BATCHLAS_DEVICE_FUNCTION T &rhs(int later) const { return column(later)[window.below + 1]; }

    BATCHLAS_DEVICE_FUNCTION void load(int col, T *to) const {
#pragma unroll
        for (const Stream &s : streams) {
            if (s.row < -window.given_above)
                to[s.row] = T{};
            else if (s.has(col))
                scatter_async<sizeof(T)>(to + s.row, s.start + col * s.step);
        }
    }

    BATCHLAS_DEVICE_FUNCTION void store(int col) {
        const T *const from = column(window.columns - 1);
#pragma unroll
        for (const Stream &s : streams)
            if (s.has(col))
                check.see(s.start[col * s.step] =
                              choose(plan.definite && !s.row, number<T>(real_part(from[s.row])), from[s.row]));
    }

    // Calls step(j) for so many columns. It may use its own column and `reach + 1` more.
    template <class Sync, class Step> BATCHLAS_DEVICE_FUNCTION void slide(int count, Sync sync, Step step) {
#pragma unroll 1
        for (int j = 0, until_burst = window.burst / 2;; j++) {
            wait_for_copies<BATCHLAS_BAND_LEAD - 1>();
            sync();
            store(j - 1);
            if (j == count)
                return;
            load(j - 1 + window.columns, column(window.columns - 1));
            commit_copies();
            if (!--until_burst)
                prefetch_burst(), until_burst = window.burst;
            step(j);
            place = int(column(1) - diagonals);
        }
    }
};

} // namespace
