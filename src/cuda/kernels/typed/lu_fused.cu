// Any LU task on items of up to 32 x 32, in one pass over memory. A team of lanes owns an item and a lane
// owns a row, in registers. Rows never move: a lane tracks the position that the exchanges have given its row,
// and stores it there. An item of n columns takes the last n of the N registers and positions, so that skipping
// the first N - n unrolled steps leaves exactly its own work.
#include "cuda/kernels/lu/pivot.cuh"
#include "cuda/kernels/lu/plan.cuh"
#include "device/launch.cuh"

namespace {

using T = BATCHLAS_SCALAR;

constexpr int threads = 128, wide = per_16_bytes<T>;
using Unit = Pack<T, wide>;

// The longest complex rows travel through shared memory, 16 bytes at a time. As shuffles of 4 bytes, their code
// would outgrow the instruction cache.
template <int N> constexpr bool shares_rows = is_complex<T> &&N > 24;

// The first right-hand side goes through the elimination as one more column. On short rows that would slow
// getrf.
template <int N> constexpr bool carries_side = N > 16;

template <int N> constexpr int lanes_for = N % 3 ? N : N / 3 * 4;

// The registers of a thread: its row, and its other state. Left alone, nvcc takes far more, and fewer warps
// fit.
template <int N, bool Factors>
constexpr int registers = N *int(sizeof(T)) / 4 + (!Factors         ? 32
                                                   : sizeof(T) == 4 ? 44
                                                                    : 56);

template <int N, bool Factors> struct Team {
    static constexpr int lanes = lanes_for<N>;

    const LuPlan<T> &plan;
    const int rank = int(threadIdx.x) % lanes, leader = int(threadIdx.x) % warp_size - rank;
    const int64_t item = int64_t(blockIdx.x) * (blockDim.x / lanes) + threadIdx.x / lanes;
    const bool exists = item < plan.shapes.a.batch;
    const batchlas_lu_size size = exists ? plan.size_of(item) : batchlas_lu_size{};
    const int first = N - size.n, warps_first = __reduce_min_sync(all_lanes, first);
    const int index = Factors ? rank : rank - first; // of the lane's row; given factors lie at their positions
    const bool has_row = index >= 0 && index < size.m && size.n;

    T row[N] = {};
    int position = has_row ? first + index : -1;
    T diagonal = number<T>(1);
    int holder = 0;    // after factoring, in lane k: the lane whose row is at position k
    int origin = rank; // with given pivots: the lane whose row of b belongs to this one
    bool bad_pivot = false;
    Taint<T> taint;

    BATCHLAS_DEVICE_FUNCTION explicit Team(const LuPlan<T> &plan) : plan(plan) {}

    BATCHLAS_DEVICE_FUNCTION unsigned ballot(bool vote) const {
        return __ballot_sync(all_lanes, vote) >> leader & (all_lanes >> (warp_size - lanes));
    }

    template <class U> BATCHLAS_DEVICE_FUNCTION static U from_rank(U x, int rank) {
        if constexpr (is_complex<U>)
            return {from_rank(x.re, rank), from_rank(x.im, rank)};
        else
            return __shfl_sync(all_lanes, x, rank, lanes);
    }

    // For cheap steps, two of which share a branch.
    BATCHLAS_DEVICE_FUNCTION bool skips(int k) const { return (k | 1) < warps_first; }

    // Calls `body` with each register of the row and its entry in a, for a row that runs down a if `turned`.
    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_entry(int line, bool turned, Body body) {
        if (!has_row)
            return;
        char *entry = reinterpret_cast<char *>(plan.a.at(turned ? -first : line, turned ? line : -first, item));
        const int64_t step = (turned ? 1 : plan.a.ld) * int64_t(sizeof(T));
#pragma unroll
        for (int k = 0; k < N; k++, entry += step)
            if (k >= first)
                body(row[k], reinterpret_cast<T *>(entry));
    }

    // Subtracts a multiple of the row in `lane`, after column k. Even and odd steps have a copy each, so one
    // barrier is enough.
    BATCHLAS_DEVICE_FUNCTION void subtract(T multiplier, int lane, int k) {
        if (!shares_rows<N> || N - k <= 2 * wide) {
#pragma unroll
            for (int j = k + 1; j < N; j++)
                row[j] = multiply_add(-multiplier, shuffle(row[j], lane), row[j]);
            return;
        }
        Unit *const copy = shared_memory<Unit>() + (threadIdx.x / lanes * 2 + k % 2) * (N / wide);
        if (leader + rank == lane) {
#pragma unroll
            for (int u = (k + 1) / wide; u < N / wide; u++) {
                Unit unit;
#pragma unroll
                for (int i = 0; i < wide; i++)
                    unit.at[i] = row[u * wide + i];
                copy[u] = unit;
            }
        }
        __syncwarp();
#pragma unroll
        for (int u = (k + 1) / wide; u < N / wide; u++) {
            const Unit unit = copy[u];
#pragma unroll
            for (int i = 0; i < wide; i++)
                if (u * wide + i > k)
                    row[u * wide + i] = multiply_add(-multiplier, unit.at[i], row[u * wide + i]);
        }
    }

    BATCHLAS_DEVICE_FUNCTION void factor(T &side) {
        int left_position = 0; // that this row had when it became the pivot
#pragma unroll
        for (int k = 0; k < N; k++) {
            if (k < warps_first)
                continue;
            if (k == N - 1 && !__any_sync(all_lanes, position > k)) { // no rows to choose from, or to update
                const int last = __ffs(int(ballot(position == k))) - 1;
                holder = rank == k ? last : holder;
                left_position = position == k ? k : left_position;
                diagonal = choose(position == k, row[k], diagonal);
                continue;
            }
            const int choice = choose_pivot<lanes>(row[k], position, position >= k);
            const int lane = choice & (warp_size - 1), vacated = choice >> 5;
            const T pivot = shuffle(row[k], lane);
            holder = rank == k ? lane : holder;
            if (k >= first && vacated >= k)
                position = exchanged(position, k, vacated);
            left_position = position == k ? vacated : left_position;
            diagonal = choose(position == k, pivot, diagonal);
            const T multiplier = choose(position > k, Divider<T>::of(pivot)(row[k]), T{});
            row[k] = choose(position > k, multiplier, row[k]);
            subtract(multiplier, lane, k);
            if constexpr (carries_side<N>)
                side = multiply_add(-multiplier, shuffle(side, lane), side);
        }
        // The inverse stores no factors, and finds what is not finite in its result.
        if (!has_row || plan.shapes.inverts)
            return;
        if (position < N)
            *plan.pivots.at(0, position - first, item) = left_position - first + 1;
        each_entry(position - first, false, [&](T own, T *entry) { taint.see(*entry = own); });
    }

    BATCHLAS_DEVICE_FUNCTION void read_pivots() {
        int partner = rank;
        if (has_row) {
            diagonal = *plan.a.at(index, index, item);
            const int pivot = *plan.pivots.at(0, index, item);
            bad_pivot = pivot < 1 || pivot > size.n;
            partner = bad_pivot ? rank : first + pivot - 1;
        }
#pragma unroll
        for (int k = N - 1; k >= 0; k--)
            if (!skips(k))
                origin = exchanged(origin, k, from_rank(partner, k));
    }

    // Substitution with one triangle, whose diagonal is U's if `Divides`.
    template <bool Forward, bool Divides>
    BATCHLAS_DEVICE_FUNCTION T sweep(T x, const Divider<T> &divide) const {
#pragma unroll
        for (int step = 0; step < N; step++) {
            const int k = Forward ? step : N - 1 - step;
            if (skips(k) || step == N - 1)
                continue;
            const T known = from_rank(Divides ? divide(x) : x, Factors ? from_rank(holder, k) : k);
            if (Forward ? position > k : position < k)
                x = multiply_add(-row[k], known, x);
        }
        return Divides ? divide(x) : x;
    }

    BATCHLAS_DEVICE_FUNCTION T side(int64_t col) const {
        return has_row && col < size.sides ? plan.side(index, col, item) : T{};
    }

    // An item without right-hand sides solves for 0, which shows whether its factors are finite.
    BATCHLAS_DEVICE_FUNCTION void solve(T next) {
        const Divider<T> divide = Divider<T>::of(diagonal);
        const int place = (!Factors && plan.transposed ? origin : position) - first;
        int64_t col = 0;
        do {
            T x = next;
            next = side(col + 1);
            if (!Factors && plan.transposed) {
                x = sweep<false, false>(sweep<true, true>(x, divide), divide);
            } else {
                if (!Factors || !carries_side<N> || col)
                    x = sweep<true, false>(Factors ? x : from_rank(x, origin), divide);
                x = sweep<false, true>(x, divide);
            }
            taint.see(x);
            if (has_row && col < size.sides)
                *plan.b.at(place, col, item) = plan.oriented(x);
        } while (__any_sync(all_lanes, ++col < size.sides));
    }

    BATCHLAS_DEVICE_FUNCTION void conclude() const {
        int32_t info = size.info;
        const bool tainted = has_row && taint.found(), singular = is_zero(diagonal);
        if (__any_sync(all_lanes, tainted || singular || bad_pivot)) {
            int zero = singular ? position - first + 1 : INT32_MAX;
#pragma unroll 1
            for (int bit = 1; bit < lanes; bit *= 2)
                zero = lesser(zero, shuffle_xor(zero, bit));
            info = zero < INT32_MAX ? zero : info;
            info = ballot(tainted) ? BATCHLAS_INFO_NOT_FINITE : info;
            info = ballot(bad_pivot) ? BATCHLAS_INFO_SHAPES_DISAGREE : info;
            __syncwarp();
#pragma unroll 1
            for (int64_t col = 0; info && has_row && col < size.sides; col++)
                *plan.b.at(index, col, item) = not_a_number<T>();
        }
        if (exists && !rank)
            plan.report(item, info);
    }

    BATCHLAS_DEVICE_FUNCTION void run() {
        each_entry(index, !Factors && plan.transposed, [](T &own, const T *entry) { own = *entry; });
        T first_side = side(0);
        if constexpr (Factors)
            factor(first_side);
        else
            read_pivots();
        if (!Factors || plan.shapes.solves)
            solve(first_side);
        conclude();
    }
};

template <int N, bool Factors>
__global__ void __launch_bounds__(threads, greater(3, lesser(512 / registers<N, Factors>, 12)))
    fused(const __grid_constant__ LuPlan<T> plan) {
    Team<N, Factors>(plan).run();
}

template <int N, bool Factors> batchlas_status start(batchlas_gpu *gpu, const batchlas_lu_job &job) {
    if constexpr (N < BATCHLAS_LU_REGISTERS)
        if (greater(job.task.a.rows, job.task.a.cols) > N)
            return start<N + (N < 16 ? 4 : 8), Factors>(gpu, job);
    return launch(gpu, fused<N, Factors>, ceil_div<int64_t>(job.task.a.batch, threads / lanes_for<N>), threads,
                  Factors && shares_rows<N> ? threads / lanes_for<N> * 2 * N * sizeof(T) : 0,
                  LuPlan<T>::of(gpu, job));
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_lu_fused)(batchlas_gpu *gpu, const batchlas_lu_job *job) {
    return job->task.factors ? start<4, true>(gpu, *job) : start<4, false>(gpu, *job);
}
