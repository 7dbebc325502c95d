// One-sided Jacobi: rotations make the columns of x orthogonal. Their lengths are then the singular values,
// their directions the left vectors, and the product of the rotations the right vectors.
//
// A group of lanes holds two columns in registers, and a team of groups has an item. The groups form a ring.
// After each rotation a group passes one column to a neighbour through shared memory, to the left and to the
// right in turn, which halves the traffic of keeping the item there. Small teams share a warp. An item that is
// too wide for one block's registers is cut into panels, which wait in the workspace and meet two at a time.
// Where the batch leaves multiprocessors idle, several blocks share those meetings.
#include "cuda/svd/jacobi_algorithm.cuh"
#include "cuda/svd/operand.cuh"
#include "cuda/svd/jacobi_schedule.cuh"

namespace {

template <class T> struct Problem {
    Operand<T> x, left, right;
    Operand<Real<T>> values;
    int rows, cols;
    int64_t batch;
    batchlas_svd_plan plan;
    const int32_t *magnitudes;
    void *parked;
    batchlas_svd_progress *progress;
    Reporter report;
};

// In shared memory, after a slot for each thread.
struct Status {
    int magnitude;
    int unsettled_sweeps; // or with more than two panels, the block's ticket
};

// With `Turns`, the item has more than two panels.
template <class T, int Entries, bool Vectors, bool Turns> struct Team {
    using R = Real<T>;
    using Part = Column<T, Entries, Vectors>;
    static constexpr int part_bytes = BATCHLAS_SVD_PART_BYTES(sizeof(T), Entries, Vectors);
    static constexpr int most_threads = BATCHLAS_SVD_MOST_THREADS(part_bytes);
    static_assert(sizeof(Part) <= part_bytes);

    const Problem<T> &p;
    Group mates = {p.plan.lanes};
    int thread = mates.thread(), lane = mates.lane, lanes = mates.lanes;
    int groups = p.plan.groups, panels = Turns ? p.plan.panels : 2;
    int team = thread / (lanes * groups), rank = thread - team * lanes * groups;
    int group = rank / lanes;
    Part x = {}, y = {};

    BATCHLAS_DEVICE_FUNCTION int64_t first_item() const {
        return Turns ? blockIdx.x / p.plan.blocks : int64_t(blockIdx.x) * p.plan.teams;
    }
    BATCHLAS_DEVICE_FUNCTION int64_t item() const { return first_item() + team; }

    // Threads without an item go through the motions on zeros.
    BATCHLAS_DEVICE_FUNCTION bool has_item() const { return team < p.plan.teams && item() < p.batch; }

    BATCHLAS_DEVICE_FUNCTION static Part &slot(int of_thread) {
        return *reinterpret_cast<Part *>(shared_memory() + of_thread * part_bytes);
    }
    BATCHLAS_DEVICE_FUNCTION Status &status() const {
        return reinterpret_cast<Status *>(&slot(int(blockDim.x)))[team];
    }
    BATCHLAS_DEVICE_FUNCTION auto *parked() const {
        return static_cast<typename Part::Unit *>(p.parked) +
               first_item() * panels * groups * lanes * Part::units;
    }

    // Whether the columns in hand should be parked, and others fetched.
    BATCHLAS_DEVICE_FUNCTION bool takes_turns() const { return Turns && !team; }

    BATCHLAS_DEVICE_FUNCTION void park() const {
        if (takes_turns()) {
            x.park(parked(), mates);
            y.park(parked(), mates);
        }
        __syncthreads();
    }

    // Two panels that follow each other from an even one are dealt out in order.
    BATCHLAS_DEVICE_FUNCTION static bool are_twins(int first, int second) { return second == (first ^ 1); }

    BATCHLAS_DEVICE_FUNCTION void fetch(int first, int second) {
        if (takes_turns()) {
            const int index = first * groups + (are_twins(first, second) ? 2 * group : group);
            x.fetch(parked(), mates, index);
            y.fetch(parked(), mates, are_twins(first, second) ? index + 1 : second * groups + group);
        }
    }

    // Returns the largest magnitude among the entries.
    BATCHLAS_DEVICE_FUNCTION int read(Part &column, int index) const {
        const int rows = has_item() && index < p.cols ? p.rows : 0;
        int magnitude = 0;
        column.index = index;
#pragma unroll
        for (int i = 0; i < Entries; i++) {
            const int row = lane + i * lanes;
            column.at[i] = row < rows ? p.x.get(item(), row, index) : T{};
            magnitude = greater(magnitude, magnitude_of(column.at[i]));
            if constexpr (Vectors)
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
            const int index = first * groups + 2 * group;
            const int magnitude = greater(read(x, index), read(y, index + 1));
            if (!p.magnitudes)
                atomicMax(&status().magnitude, magnitude);
            __syncthreads();
            const auto scaling = ItemScaling<R>::of(status().magnitude);
#pragma unroll
            for (int i = 0; i < Entries; i++) {
                x.at[i] = choose(scaling.finite, Levels<R>::top * scaling(x.at[i]), T{});
                y.at[i] = choose(scaling.finite, Levels<R>::top * scaling(y.at[i]), T{});
            }
            park();
        }
    }

    // Measures the column, and returns whether it had to be replaced.
    BATCHLAS_DEVICE_FUNCTION bool refresh(Part &column, bool active, int sweep) const {
        column.measure(mates);
        const bool lost = active && column.index < p.cols && column.squares < Levels<R>::lost * Levels<R>::lost;
        if (__any_sync(all_lanes, lost)) {
            if (lost)
                column.refill(mates, p.rows, sweep);
            column.measure(mates);
        }
        return Vectors && lost;
    }

    // Each x meets each y on its way round the ring. If the last group also swaps its two after every second
    // step, the columns move as in odd-even transposition sort, and in twice the steps all of them meet.
    // Returns whether a rotation was large.
    BATCHLAS_DEVICE_FUNCTION bool circulate(bool all_pairs, bool active) {
        const bool last = group == groups - 1;
        Part &own = slot(thread),
             &next = slot(team >= p.plan.teams ? thread : thread + (last ? lane - rank : lanes));
        bool large = false;
#pragma unroll 1
        for (int turns = all_pairs ? groups : (groups + 1) / 2; turns > 0; turns--) {
            large |= rotate(x, y, mates, active, false);
            own.take(y);
            __syncthreads();
            y.take(next);
            large |= rotate(x, y, mates, active, all_pairs && last);
            next.take(x);
            __syncthreads();
            x.take(own);
        }
        return large;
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
            const Meeting meeting = Turns ? schedule().meeting(ticket) : Meeting{ticket - 1, 0, 1};
            if (Turns && meeting.sweep >= schedule().sweeps()) {
                schedule().finish(false, 0);
                return ticket - 1 != schedule().sweeps() * schedule().per_sweep()
                           ? Outcome::left_to_another_block
                       : schedule().unsettled_sweeps() < most_sweeps ? Outcome::converged
                                                                     : Outcome::failed;
            }
            fetch(meeting.first, meeting.second);
            bool unsettled = refresh(x, active, meeting.sweep);
            unsettled |= refresh(y, active, meeting.sweep);
            unsettled |= circulate(are_twins(meeting.first, meeting.second), active);
            park();
            if (Turns) {
                schedule().finish(unsettled, meeting.sweep);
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
    BATCHLAS_DEVICE_FUNCTION R *all_squares() const { return shared_memory<R>() + team * panels * groups; }

    BATCHLAS_DEVICE_FUNCTION void publish(Part &column) const {
        column.measure(mates);
        if (has_item() && !lane)
            all_squares()[column.index] = column.squares;
    }

    BATCHLAS_DEVICE_FUNCTION void write(const Part &column, R unscale, bool failed) const {
        if (column.index >= p.cols)
            return;
        const R *all = all_squares(), squares = all[column.index];
        int place = 0;
#pragma unroll 4
        for (int j = 0; j < p.cols; j++)
            place += int(j < column.index ? all[j] >= squares : all[j] > squares);
        const R length = sqrt(squares), value = length > Levels<R>::zero ? length / Levels<R>::top : R(0);
        if (!lane)
            p.values.set(item(), 0, place, failed ? R(NAN) : value * unscale);
        if constexpr (Vectors) {
            const R inverse = squares > 0 ? 1 / length : R(0);
#pragma unroll
            for (int i = 0; i < Entries; i++) {
                const int row = lane + i * lanes;
                if (row < p.rows)
                    p.left.set(item(), row, place, inverse * column.at[i]);
                if (row < p.cols)
                    p.right.set(item(), row, place, column.at[Entries + i]);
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
        int ticket = Turns ? draw() : 0;
        if (!ticket) {
            __syncthreads();
            load();
            if (Turns)
                schedule().finish(false, 0);
            ticket = Turns ? draw() : 1;
        }
        if (const Outcome outcome = iterate(ticket); outcome != Outcome::left_to_another_block)
            store(outcome == Outcome::converged);
    }
};

template <class T, int Entries, bool Vectors, bool Turns>
__global__ void __launch_bounds__(Team<T, Entries, Vectors, Turns>::most_threads)
    decompose(const __grid_constant__ Problem<T> problem) {
    Team<T, Entries, Vectors, Turns>{problem}.run();
}

template <class T, int Entries, bool Vectors> batchlas_status start(batchlas_gpu *gpu, const Problem<T> &p) {
    const int size = p.plan.groups * p.plan.lanes;
    const int threads = ceil_div(p.plan.teams * p.plan.groups, warp_size / p.plan.lanes) * warp_size;
    const size_t bytes = size_t(threads) * Team<T, Entries, Vectors, false>::part_bytes +
                         size_t(ceil_div(threads, size)) * sizeof(Status);
    // Columns that are short for their lanes always fit two panels.
    constexpr bool long_columns = Entries > 2 * BATCHLAS_SVD_ENTRY_STEP(sizeof(T));
    return launch(gpu,
                  p.plan.panels > 2 ? decompose<T, Entries, Vectors, long_columns>
                                    : decompose<T, Entries, Vectors, false>,
                  batchlas_ceil_div(p.batch, p.plan.teams) * p.plan.blocks, threads, bytes, p);
}

template <class T, bool Vectors> batchlas_status start(batchlas_gpu *gpu, const Problem<T> &p) {
    constexpr int step = BATCHLAS_SVD_ENTRY_STEP(sizeof(T));
    switch (p.plan.entries / step) {
    case 1:
        return start<T, step, Vectors>(gpu, p);
    case 2:
        return start<T, 2 * step, Vectors>(gpu, p);
    case 3:
        return start<T, 3 * step, Vectors>(gpu, p);
    case 4:
        return start<T, 4 * step, Vectors>(gpu, p);
    default:
        return start<T, BATCHLAS_SVD_MOST_ENTRIES, Vectors>(gpu, p);
    }
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_svd_sweep)(batchlas_gpu *gpu, const batchlas_svd_problem *problem,
                                                   const batchlas_svd_plan *plan, void *parked,
                                                   batchlas_svd_progress *progress) {
    using T = BATCHLAS_SCALAR;
    const batchlas_gesvd_task &task = problem->task;
    const auto x = Operand<T>::of(problem->x), u = Operand<T>::of(task.u), v = Operand<T>::of(task.vh, true);
    const Problem<T> p = {x,
                          problem->swapped ? v : u,
                          problem->swapped ? u : v,
                          Operand<Real<T>>::of(task.s),
                          int(x.rows),
                          int(x.cols),
                          task.s.batch,
                          *plan,
                          problem->magnitudes,
                          parked,
                          progress,
                          Reporter::of(gpu, task.report)};
    return task.vectors ? start<T, true>(gpu, p) : start<T, false>(gpu, p);
}
