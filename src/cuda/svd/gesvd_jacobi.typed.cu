// One-sided Jacobi: rotations make the columns of x orthogonal. Their lengths are then the singular values,
// their directions the left vectors, and the product of the rotations the right vectors. Only small items
// accumulate that product, since it doubles the work.
//
// A subgroup of lanes holds two columns in registers, and a group of these has an item. The subgroups form a
// ring. After each rotation a subgroup passes one column to a neighbour through shared memory, to the left and
// to the right in turn, which halves the traffic of keeping the item there. Small groups share a warp. An item
// that is too wide for one block's registers is cut into panels, which are spilled to the workspace and taken
// in pairs. Where the batch leaves multiprocessors idle, several blocks share those panel pairs.
#include "core/random.h"
#include "cuda/svd/jacobi_schedule.cuh"
#include "cuda/svd/operand.cuh"
#include "device/vacancy.cuh"
#include <batchlas/detail/svd_jacobi.cuh>

namespace {

template <class T> struct Problem {
    AdjointBatch<T> x, left, right;
    AdjointBatch<Real<T>> values;
    int64_t batch;
    bool vectors;
    batchlas_svd_plan plan;
    const int32_t *magnitudes;
    void *spilled;
    batchlas_svd_progress *progress;
    Reporter report;
    Vacancy vacancy;
};

// In shared memory, after a slot for each thread.
struct Status {
    int magnitude;
    int unsettled_sweeps; // or with more than two panels, the block's ticket
};

// With `Spills`, the item has more than two panels.
template <class T, int Entries, bool Accumulates, bool Spills> struct ItemGroup {
    using R = Real<T>;
    using LaneColumn = Column<T, Entries, Accumulates>;
    static constexpr int slot_bytes = BATCHLAS_SVD_SLOT_BYTES(sizeof(T), Entries, Accumulates);
    static constexpr int most_threads = BATCHLAS_SVD_MOST_THREADS(slot_bytes);
    static_assert(sizeof(LaneColumn) <= slot_bytes);

    const Problem<T> &p;
    UnevenGroup peers = {p.plan.lanes};
    int thread = peers.thread(), lane = peers.lane, lanes = peers.lanes;
    int subgroups = p.plan.subgroups, panels = Spills ? p.plan.panels : 2;
    int group = thread / (lanes * subgroups), rank = thread - group * lanes * subgroups;
    int subgroup = rank / lanes;
    LaneColumn x = {}, y = {};

    BATCHLAS_DEVICE_FUNCTION int64_t first_item() const {
        return Spills ? blockIdx.x / p.plan.blocks : int64_t(blockIdx.x) * p.plan.groups;
    }
    BATCHLAS_DEVICE_FUNCTION int64_t item() const { return first_item() + group; }

    BATCHLAS_DEVICE_FUNCTION int cols() const { return int(p.values.stored.cols(item())); }

    // Threads without an item go through the motions on zeros.
    BATCHLAS_DEVICE_FUNCTION bool has_item() const { return group < p.plan.groups && item() < p.batch; }

    BATCHLAS_DEVICE_FUNCTION static LaneColumn &slot(int of_thread) {
        return *reinterpret_cast<LaneColumn *>(shared_memory() + of_thread * slot_bytes);
    }
    BATCHLAS_DEVICE_FUNCTION Status &status() const {
        return reinterpret_cast<Status *>(&slot(int(blockDim.x)))[group];
    }
    BATCHLAS_DEVICE_FUNCTION auto *spilled() const {
        return static_cast<typename LaneColumn::Vec16 *>(p.spilled) +
               first_item() * panels * subgroups * lanes * LaneColumn::vecs;
    }

    // Whether the columns in hand should be spilled, and others fetched.
    BATCHLAS_DEVICE_FUNCTION bool spills() const { return Spills && !group; }

    BATCHLAS_DEVICE_FUNCTION void spill() const {
        if (spills()) {
            x.spill(spilled(), peers);
            y.spill(spilled(), peers);
        }
        __syncthreads();
    }

    // Two panels that follow each other from an even one are dealt out in order.
    BATCHLAS_DEVICE_FUNCTION static bool are_twins(int first, int second) { return second == (first ^ 1); }

    BATCHLAS_DEVICE_FUNCTION void fetch(int first, int second) {
        if (spills()) {
            const int index = first * subgroups + (are_twins(first, second) ? 2 * subgroup : subgroup);
            x.fetch(spilled(), peers, index);
            y.fetch(spilled(), peers, are_twins(first, second) ? index + 1 : second * subgroups + subgroup);
        }
    }

    // Returns the largest magnitude among the entries.
    BATCHLAS_DEVICE_FUNCTION int read(const AdjointMatrix<T> &from, LaneColumn &column, int index) const {
        const int rows = has_item() && index < from.cols ? int(from.rows) : 0;
        int magnitude = 0;
        column.index = index;
#pragma unroll
        for (int i = 0; i < Entries; i++) {
            const int row = lane + i * lanes;
            column.at[i] = row < rows ? from.get(row, index) : T{};
            magnitude = max_of(magnitude, magnitude_of(column.at[i]));
            if constexpr (Accumulates)
                column.at[Entries + i] = number<T>(R(row == index));
        }
        return magnitude;
    }

    BATCHLAS_DEVICE_FUNCTION void load() {
        if (!rank)
            status() = {p.magnitudes ? magnitude_of(R(1)) : 0, 0};
        __syncthreads();
#pragma unroll 1
        for (int first = 0; first < panels; first += 2) {
            const int index = first * subgroups + 2 * subgroup;
            const AdjointMatrix<T> from = p.x[item()];
            const int magnitude = max_of(read(from, x, index), read(from, y, index + 1));
            if (!p.magnitudes)
                atomicMax(&status().magnitude, magnitude);
            __syncthreads();
            const auto scaling = ItemScaling<R>::of(status().magnitude);
#pragma unroll
            for (int i = 0; i < Entries; i++) {
                x.at[i] = choose(scaling.finite, Levels<R>::top * scaling(x.at[i]), T{});
                y.at[i] = choose(scaling.finite, Levels<R>::top * scaling(y.at[i]), T{});
            }
            spill();
        }
    }

    // Measures the column, and returns whether it had to be replaced.
    BATCHLAS_DEVICE_FUNCTION bool refresh(LaneColumn &column, bool active, int sweep) const {
        return column.refresh(
            peers, active && column.index < cols(), sweep, [&] { return int(p.x[item()].rows); },
            [&] { return unsigned(batchlas_mix(batchlas_random_counter(1, lane, column.index, sweep))); },
            Accumulates || p.vectors);
    }

    // Pairs each x with each y, or with `all_pairs` every two columns. Returns whether a rotation was large.
    BATCHLAS_DEVICE_FUNCTION bool go_round(bool all_pairs, bool active) {
        const bool last = subgroup == subgroups - 1;
        return circulate(x, y, slot(thread),
                         slot(group >= p.plan.groups ? thread : thread + (last ? lane - rank : lanes)), peers,
                         all_pairs ? subgroups : (subgroups + 1) / 2, active, all_pairs && last,
                         [] { __syncthreads(); });
    }

    BATCHLAS_DEVICE_FUNCTION Schedule schedule() const {
        return {p.progress + first_item(), panels, p.plan.blocks == 1};
    }
    BATCHLAS_DEVICE_FUNCTION int draw() const {
        return schedule().draw(reinterpret_cast<Status *>(&slot(int(blockDim.x)))->unsettled_sweeps);
    }

    enum class Outcome { converged, failed, left_to_another_block };

    // Once an item has converged, its columns only move, so the others in the block have no effect on its bits.
    // Without panels to take turns, a ticket is a sweep.
    BATCHLAS_DEVICE_FUNCTION Outcome iterate(int ticket) {
        bool active = has_item();
#pragma unroll 1
        for (;;) {
            const PanelPair pair = Spills ? schedule().panel_pair(ticket) : PanelPair{ticket - 1, 0, 1};
            if (Spills && pair.sweep >= schedule().sweeps()) {
                schedule().finish(false, 0);
                return ticket - 1 != schedule().sweeps() * schedule().per_sweep()
                           ? Outcome::left_to_another_block
                       : schedule().unsettled_sweeps() < most_sweeps ? Outcome::converged
                                                                     : Outcome::failed;
            }
            fetch(pair.first, pair.second);
            bool unsettled = refresh(x, active, pair.sweep);
            unsettled |= refresh(y, active, pair.sweep);
            unsettled |= go_round(are_twins(pair.first, pair.second), active);
            spill();
            if (Spills) {
                schedule().finish(unsettled, pair.sweep);
                ticket = draw();
                continue;
            }
            if (unsettled)
                atomicMax(&status().unsettled_sweeps, ticket);
            const bool any = __syncthreads_or(unsettled);
            active = status().unsettled_sweeps >= ticket;
            if (!any || ticket++ == most_sweeps)
                return active ? Outcome::failed : Outcome::converged;
        }
    }

    // The slots are free by now.
    BATCHLAS_DEVICE_FUNCTION R *all_squares() const { return shared_memory<R>() + group * panels * subgroups; }

    BATCHLAS_DEVICE_FUNCTION void publish(LaneColumn &column) const {
        column.measure(peers);
        if (has_item() && !lane)
            all_squares()[column.index] = column.squares;
    }

    BATCHLAS_DEVICE_FUNCTION void write(const LaneColumn &column, R unscale, bool failed) const {
        const int cols = this->cols();
        if (column.index >= cols)
            return;
        const R squares = all_squares()[column.index];
        const int place = descending_place(all_squares(), cols, column.index);
        const R length = sqrt(squares), value = length > Levels<R>::zero ? length / Levels<R>::top : R(0);
        if (!lane)
            p.values[item()].set(0, place, failed ? R(NAN) : value * unscale);
        if (Accumulates || p.vectors) {
            const R inverse = squares > 0 ? 1 / length : R(0);
            const AdjointMatrix<T> left = p.left[item()], right = p.right[item()];
            const int rows = int(p.x[item()].rows);
#pragma unroll
            for (int i = 0; i < Entries; i++) {
                const int row = lane + i * lanes;
                if (row < rows)
                    left.set(row, place, inverse * column.at[i]);
                if constexpr (Accumulates)
                    if (row < cols)
                        right.set(row, place, column.at[Entries + i]);
            }
        }
    }

    BATCHLAS_DEVICE_FUNCTION void store(bool converged) {
#pragma unroll 1
        for (int first = 0; first < panels; first += 2) {
            fetch(first, first + 1);
            publish(x);
            publish(y);
        }
        __syncthreads();
        if (!has_item())
            return;
        const auto scaling = ItemScaling<R>::of(p.magnitudes ? p.magnitudes[item()] : status().magnitude);
        const int info = scaling.finite ? int(!converged) : BATCHLAS_INFO_NOT_FINITE;
        if (!rank)
            p.report(item(), info);
#pragma unroll 1
        for (int first = 0; first < panels; first += 2) {
            fetch(first, first + 1);
            write(x, scaling.unscale, info);
            write(y, scaling.unscale, info);
        }
    }

    BATCHLAS_DEVICE_FUNCTION void run() {
        if (p.vacancy(first_item()))
            return;
        int ticket = Spills ? draw() : 0;
        if (!ticket) {
            __syncthreads();
            load();
            if (Spills)
                schedule().finish(false, 0);
            ticket = Spills ? draw() : 1;
        }
        if (const Outcome outcome = iterate(ticket); outcome != Outcome::left_to_another_block)
            store(outcome == Outcome::converged);
    }
};

template <class T, int Entries, bool Accumulates, bool Spills>
__global__ void __launch_bounds__(ItemGroup<T, Entries, Accumulates, Spills>::most_threads)
    decompose(const __grid_constant__ Problem<T> problem) {
    ItemGroup<T, Entries, Accumulates, Spills>{problem}.run();
}

template <class T, int Entries, bool Accumulates>
batchlas_status start(batchlas_gpu *gpu, const Problem<T> &p) {
    const int size = p.plan.subgroups * p.plan.lanes;
    const int threads = ceil_div(p.plan.groups * p.plan.subgroups, warp_size / p.plan.lanes) * warp_size;
    const size_t bytes = size_t(threads) * ItemGroup<T, Entries, Accumulates, false>::slot_bytes +
                         size_t(ceil_div(threads, size)) * sizeof(Status);
    // Columns that are short for their lanes always fit two panels.
    constexpr bool long_columns = Entries > 4 * BATCHLAS_SVD_ENTRY_STEP(sizeof(T));
    return launch(gpu,
                  p.plan.panels > 2 ? decompose<T, Entries, Accumulates, long_columns>
                                    : decompose<T, Entries, Accumulates, false>,
                  batchlas_ceil_div(p.batch, p.plan.groups) * p.plan.blocks, threads, bytes, p);
}

template <class T, bool Accumulates, int Steps = 1>
batchlas_status start_with_steps(batchlas_gpu *gpu, const Problem<T> &p) {
    constexpr int entries = Steps * BATCHLAS_SVD_ENTRY_STEP(sizeof(T));
    if constexpr (Accumulates ? Steps < 4 : entries < BATCHLAS_SVD_MOST_ENTRIES)
        if (p.plan.entries > entries)
            return start_with_steps<T, Accumulates, Steps + (Steps < 4 ? 1 : Steps < 8 ? 2 : 8)>(gpu, p);
    return start<T, entries, Accumulates>(gpu, p);
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_svd_sweep)(batchlas_gpu *gpu, const batchlas_svd_problem *problem,
                                                   const batchlas_svd_plan *plan, void *spilled,
                                                   batchlas_svd_progress *progress) {
    using T = BATCHLAS_SCALAR;
    const batchlas_gesvd_task &task = problem->task;
    const auto x = AdjointBatch<T>::of(problem->x), u = AdjointBatch<T>::of(task.u),
               v = AdjointBatch<T>::of(task.vh, true);
    const Problem<T> p = {x,
                          problem->swapped ? v : u,
                          problem->swapped ? u : v,
                          AdjointBatch<Real<T>>::of(task.s),
                          task.s.batch,
                          task.vectors,
                          *plan,
                          problem->magnitudes,
                          spilled,
                          progress,
                          Reporter::of(gpu, task.report),
                          Vacancy::of(gpu, task.s)};
    return batchlas_svd_accumulates(problem) ? start_with_steps<T, true>(gpu, p)
                                             : start_with_steps<T, false>(gpu, p);
}
