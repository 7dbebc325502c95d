// How a block factors a panel of 16 columns. A thread owns a row, in registers, so a column costs one barrier.
// Rows do not move: a thread tracks the position that the exchanges have given its row. The loop over the
// columns stays rolled, since a few warps cannot hide the misses of the instruction cache.
#pragma once

#include "cuda/lu/problem.cuh"
#include "device/launch.cuh"
#include <batchlas/detail/pivot.cuh>

namespace {

using T = BATCHLAS_SCALAR;

constexpr int panel_width = 16, wide = per_16_bytes<T>;
using Candidate = PivotCandidate<T>;
constexpr int most_warps = Candidate::most_warps;
using Vec16 = Vec<T, wide>;

struct Plan : LuPlan<T> {
    int first_row;
};

// A thread's row of the panel, from the current column on. Positions count from the panel's first row.
struct Row {
    T at[panel_width];
    int position;
    int pivot; // in the thread whose row began at position k: the position that column k chose
};

// A warp's best row.
struct BestRow {
    Vec16 row[panel_width / wide];
    PivotDivider<T> divide;
};

// It takes the front of shared memory. Even and odd columns have their own candidates and best rows there, so
// that a warp may run a column ahead.
struct Panel {
    using Candidates = Candidate[2][most_warps];

    int searching_warps; // those that have rows
    int warp;            // this one's place among them, if it is one
    unsigned reach;
    Candidates &candidates = *shared_memory<Candidates>();

    BATCHLAS_ANYWHERE static int shared_bytes(int threads) {
        return int(sizeof(Candidates) + 2 * (threads / warp_size) * sizeof(BestRow));
    }

    BATCHLAS_DEVICE_FUNCTION BestRow *best_rows_for(int k) const {
        return reinterpret_cast<BestRow *>(&candidates + 1) + k % 2 * searching_warps;
    }

    BATCHLAS_DEVICE_FUNCTION void withdraw_other_candidates() const {
        if (const int thread = int(threadIdx.x); thread < 2 * most_warps && thread / 2 >= searching_warps)
            candidates[thread % 2][thread / 2] = {-1, 0};
    }

    BATCHLAS_DEVICE_FUNCTION Candidate winner(int k) const {
        const Candidate *const all = candidates[k % 2];
        const auto best_of_two = [&](int first) { return all[first].against(all[first + 1]); };
        if (searching_warps <= 2)
            return best_of_two(0);
        Candidate best = best_of_two(0).against(best_of_two(2));
#pragma unroll 1
        for (int next = 4; next < searching_warps; next += 4)
            best = best.against(best_of_two(next).against(best_of_two(next + 2)));
        return best;
    }

    // Factors the first `steps` columns. The finished entries of a row go to `entry` and on by `ld`.
    template <class Index>
    BATCHLAS_DEVICE_FUNCTION void factor(Row &row, bool has_row, int steps, T *entry, Index ld) const {
        const int start = row.position;
        withdraw_other_candidates();
        const auto finish = [&](int k, int pivot, T x) {
            row.pivot = start == k ? pivot : row.pivot;
            if (has_row)
                *entry = x;
            entry += ld;
        };
        eliminate<panel_width>(row, has_row, steps, finish);
        eliminate<panel_width / 2>(row, has_row, steps, finish);
    }

  private:
    // Every row gets ready to divide the others while the pivot is being chosen.
    template <int Width> BATCHLAS_DEVICE_FUNCTION void propose(const Row &row, int k, bool eligible) const {
        const Candidate candidate = Candidate::of(row.at[0], row.position, warp, eligible);
        const PivotDivider<T> divide = PivotDivider<T>::of(row.at[0]);
        BestRow &own = best_rows_for(k)[warp];
        if (!candidate.leads_warp())
            return;
        candidates[k % 2][warp] = candidate;
#pragma unroll
        for (int u = 1 / wide; u < Width / wide; u++)
            own.row[u] = vec_of(row.at, u);
        own.divide = divide;
    }

    // Half of the columns. Each step finishes an entry, and moves the rest of the row down by one.
    template <int Width, class Finish>
    BATCHLAS_DEVICE_FUNCTION void eliminate(Row &row, bool has_row, int steps, const Finish &finish) const {
        const bool searches = unsigned(warp) < unsigned(searching_warps);
        const int end = min_of(steps, panel_width - Width + panel_width / 2);
#pragma unroll 1
        for (int k = panel_width - Width; k < end; k++) {
            if (searches)
                propose<Width>(row, k, has_row && may_pivot(row.position, k, reach));
            __syncthreads();
            if (!searches)
                continue;
            const Candidate candidate = winner(k);
            const BestRow &best = best_rows_for(k)[candidate.warp()];
            row.position = exchanged(row.position, k, candidate.position());
            const T multiplier = choose(row.position > k, best.divide(row.at[0]), T{});
            finish(k, candidate.position(), choose(row.position > k, multiplier, row.at[0]));
#pragma unroll
            for (int u = 1 / wide; u < Width / wide; u++) {
                const Vec16 vec = best.row[u];
#pragma unroll
                for (int i = !u; i < wide; i++)
                    row.at[u * wide + i - 1] = multiply_add(-multiplier, vec.at[i], row.at[u * wide + i]);
            }
        }
    }
};

// Runs a `Block` on each of this block's items. Its `run` returns the info to the first thread.
template <class Block> BATCHLAS_DEVICE_FUNCTION void factor_items(const Plan &plan) {
#pragma unroll 1
    for (unsigned item = blockIdx.x; item < plan.shapes.a.batch && !plan.vacancy(item); item += gridDim.x) {
        const batchlas_lu_size size = plan.size_of(item);
        if (!plan.dismisses(item, size))
            plan.report_info(item, Block(plan, item, size.m, size.n).run());
    }
}

} // namespace
