// Any LU task on items that fit the registers, in one pass over memory. A group of lanes owns an item and a
// lane owns a row, or two in items of more rows than a warp has lanes. Rows never move: a lane tracks the
// position that the exchanges have given its row, and stores it there. An item of n columns takes the last n of
// the N registers and positions, so that skipping the first N - n unrolled steps leaves exactly its own work.
#include "cuda/lu/pivot.cuh"
#include "cuda/lu/problem.cuh"
#include "device/launch.cuh"

namespace {

using T = BATCHLAS_SCALAR;

constexpr int threads = 128, wide = per_16_bytes<T>;
using Vec16 = Vec<T, wide>;

template <bool Factors> constexpr int largest = BATCHLAS_LU_MOST_ORDER(Factors, is_complex<T>, is_single<T>);

template <int N> constexpr int depth_for = N > warp_size ? 2 : 1; // rows of a lane
template <int N> constexpr int lanes_for = N > 16 ? warp_size : N == 12 ? 16 : N;

// The longest rows travel through shared memory, 16 bytes at a time. As shuffles of 4 bytes, their code would
// outgrow the instruction cache.
template <int N> constexpr bool shares_rows = N > (is_complex<T> ? 24 : warp_size);

// The first right-hand side goes through the elimination as one more column. On short rows that would slow
// getrf.
template <int N> constexpr bool carries_rhs = N > 16;

// Blocks on a multiprocessor, as a limit on registers. Left alone, nvcc takes far more, and fewer warps fit.
template <int N, bool Factors> constexpr int least_blocks() {
    const int for_rows = depth_for<N> * N * int(sizeof(T)) / 4;
    const int for_rest = !Factors ? 32 : sizeof(T) > 4 ? 56 : N > 4 ? 44 : 36;
    return for_rows > 128 ? 2 : max_of(3, min_of(512 / (for_rows + for_rest), 12));
}

template <int N, bool Factors> struct Team {
    static constexpr int lanes = lanes_for<N>, depth = depth_for<N>;

    struct Row {
        int index; // given factors lie at their positions
        bool exists;
        int position;
        T at[N] = {};
        T diagonal = number<T>(1);
        PivotDivider<T> divide;
        T x, next_x;           // its entries of the right-hand side in hand, and of the next
        int left_position = 0; // that it had when it became the pivot
    };

    const LuPlan<T> &plan;
    const int rank = int(threadIdx.x) % lanes, leader = int(threadIdx.x) % warp_size - rank;
    const int64_t item = int64_t(blockIdx.x) * (blockDim.x / lanes) + threadIdx.x / lanes;
    const bool exists = item < plan.shapes.a.batch;
    const batchlas_lu_size size = exists ? plan.size_of(item) : batchlas_lu_size{};
    const int first = N - size.n, warps_first = __reduce_min_sync(all_lanes, first);

    Row rows[depth];
    int holders[depth] = {}; // after factoring, in lane k % lanes: the lane whose row is at position k
    int origin = rank;       // with given pivots: the lane whose row of b belongs to this one
    bool bad_pivot = false;
    FiniteCheck<T> check;

    BATCHLAS_DEVICE_FUNCTION explicit Team(const LuPlan<T> &plan) : plan(plan) {
        int index = Factors ? rank : rank - first;
        each_row([&](Row &row) {
            row.index = index;
            row.exists = index >= 0 && index < size.m && size.n;
            row.position = row.exists ? first + index : -1;
            index += lanes;
        });
    }

    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_row(Body body) {
#pragma unroll
        for (int r = 0; r < depth; r++)
            body(rows[r]);
    }

    // What `get` gives for the lane's first or second row.
    template <class Get> BATCHLAS_DEVICE_FUNCTION auto of_row(bool second, Get get) const {
        if constexpr (depth > 1)
            return choose(second, get(rows[1]), get(rows[0]));
        else
            return get(rows[0]);
    }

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
    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_entry(Row &row, int line, bool turned, Body body) {
        if (!row.exists)
            return;
        char *entry = reinterpret_cast<char *>(plan.a.at(turned ? -first : line, turned ? line : -first, item));
        const int64_t step = (turned ? 1 : plan.a.ld) * int64_t(sizeof(T));
#pragma unroll
        for (int k = 0; k < N; k++, entry += step)
            if (k >= first)
                body(row.at[k], reinterpret_cast<T *>(entry));
    }

    // Subtracts multiples of a row in `lane`, after column k. Even and odd steps have a copy each, so one
    // barrier is enough.
    BATCHLAS_DEVICE_FUNCTION void subtract(const T (&multipliers)[depth], int lane, bool second, int k) {
        if (depth == 1 && (!shares_rows<N> || N - k <= 2 * wide)) {
            T(&row)[N] = rows[0].at;
#pragma unroll
            for (int j = k + 1; j < N; j++)
                row[j] = multiply_add(-multipliers[0], shuffle(row[j], lane), row[j]);
            return;
        }
        Vec16 *const copy = shared_memory<Vec16>() + (threadIdx.x / lanes * 2 + k % 2) * (N / wide);
#pragma unroll
        for (int r = 0; r < depth; r++)
            if (leader + rank == lane && second == (r > 0)) {
#pragma unroll
                for (int u = (k + 1) / wide; u < N / wide; u++)
                    copy[u] = vec_of(rows[r].at, u);
            }
        __syncwarp();
#pragma unroll
        for (int u = (k + 1) / wide; u < N / wide; u++) {
            const Vec16 vec = copy[u];
#pragma unroll
            for (int i = 0; i < wide; i++)
                if (const int j = u * wide + i; j > k) {
                    rows[0].at[j] = multiply_add(-multipliers[0], vec.at[i], rows[0].at[j]);
                    if constexpr (depth > 1)
                        rows[1].at[j] = multiply_add(-multipliers[1], vec.at[i], rows[1].at[j]);
                }
        }
    }

    // Whether the lane's second row has the better candidate to be the pivot of column k.
    BATCHLAS_DEVICE_FUNCTION bool second_leads(int k) const {
        const auto candidate = [k](const Row &row) {
            return PivotCandidate<T>::of(row.at[k], row.position, 0, row.position >= k);
        };
        return depth > 1 && candidate(rows[0]).yields_to(candidate(rows[depth - 1]));
    }

    BATCHLAS_DEVICE_FUNCTION void note_holder(int k, int lane) {
        holders[k / lanes] = rank == k % lanes ? lane : holders[k / lanes];
    }

    BATCHLAS_DEVICE_FUNCTION void eliminate(int k) {
        const bool second = second_leads(k);
        const T candidate = of_row(second, [k](const Row &row) { return row.at[k]; });
        const int position = second ? rows[depth - 1].position : rows[0].position;
        const int choice = choose_pivot<lanes>(candidate, position, position >= k);
        const int lane = choice & (warp_size - 1), vacated = choice >> 5;
        const T pivot = shuffle(candidate, lane);
        note_holder(k, lane);
        T multipliers[depth];
#pragma unroll
        for (int r = 0; r < depth; r++) {
            Row &row = rows[r];
            if (k >= first && vacated >= k)
                row.position = exchanged(row.position, k, vacated);
            row.left_position = row.position == k ? vacated : row.left_position;
            row.diagonal = choose(row.position == k, pivot, row.diagonal);
            multipliers[r] = choose(row.position > k, PivotDivider<T>::of(pivot)(row.at[k]), T{});
            row.at[k] = choose(row.position > k, multipliers[r], row.at[k]);
        }
        subtract(multipliers, lane, second, k);
        if constexpr (carries_rhs<N>) {
            const T known = shuffle(of_row(second, [](const Row &row) { return row.x; }), lane);
#pragma unroll
            for (int r = 0; r < depth; r++)
                rows[r].x = multiply_add(-multipliers[r], known, rows[r].x);
        }
    }

    BATCHLAS_DEVICE_FUNCTION void factor() {
#pragma unroll
        for (int k = 0; k < N; k++) {
            if (k < warps_first)
                continue;
            if (depth == 1 && k == N - 1 && !__any_sync(all_lanes, rows[0].position > k)) {
                Row &row = rows[0]; // there are no rows to choose from, or to update
                note_holder(k, __ffs(int(ballot(row.position == k))) - 1);
                row.left_position = row.position == k ? k : row.left_position;
                row.diagonal = choose(row.position == k, row.at[k], row.diagonal);
                continue;
            }
            eliminate(k);
        }
        // The inverse stores no factors, and finds what is not finite in its result.
        each_row([&](Row &row) {
            if (!row.exists || plan.shapes.inverts)
                return;
            if (row.position < N)
                *plan.pivots.at(0, row.position - first, item) = row.left_position - first + 1;
            each_entry(row, row.position - first, false, [&](T own, T *entry) { check.see(*entry = own); });
        });
    }

    BATCHLAS_DEVICE_FUNCTION void read_pivots() {
        static_assert(depth == 1);
        Row &row = rows[0];
        int partner = rank;
        if (row.exists) {
            row.diagonal = *plan.a.at(row.index, row.index, item);
            const int pivot = *plan.pivots.at(0, row.index, item);
            bad_pivot = pivot < 1 || pivot > size.n;
            partner = bad_pivot ? rank : first + pivot - 1;
        }
#pragma unroll
        for (int k = N - 1; k >= 0; k--)
            if (!skips(k))
                origin = exchanged(origin, k, from_rank(partner, k));
    }

    // Substitution with one triangle, whose diagonal is U's if `Divides`.
    template <bool Forward, bool Divides> BATCHLAS_DEVICE_FUNCTION void sweep() {
        const auto result = [](const Row &row) { return choose(Divides, row.divide(row.x), row.x); };
#pragma unroll
        for (int step = 0; step < N; step++) {
            const int k = Forward ? step : N - 1 - step;
            if (skips(k) || step == N - 1)
                continue;
            const T known = from_rank(of_row(rows[depth - 1].position == k, result),
                                      Factors ? from_rank(holders[k / lanes], k % lanes) : k);
            each_row([&](Row &row) {
                if (Forward ? row.position > k : row.position < k)
                    row.x = multiply_add(-row.at[k], known, row.x);
            });
        }
        each_row([&](Row &row) { row.x = result(row); });
    }

    BATCHLAS_DEVICE_FUNCTION T rhs_entry(const Row &row, int64_t col) const {
        return row.exists && col < size.rhs_count ? plan.rhs_entry(row.index, col, item) : T{};
    }

    BATCHLAS_DEVICE_FUNCTION T &solution(int row, int64_t col) const {
        const bool turned = Factors && plan.row_major;
        return *plan.b.at(turned ? col : row, turned ? row : col, item);
    }

    // An item without right-hand sides solves for 0, which shows whether its factors are finite.
    BATCHLAS_DEVICE_FUNCTION void solve() {
        const bool transposed = !Factors && plan.transposed;
        each_row([](Row &row) { row.divide = PivotDivider<T>::of(row.diagonal); });
        int64_t col = 0;
        do {
            each_row([&](Row &row) { row.next_x = side(row, col + 1); });
            if (transposed) {
                sweep<true, true>();
                sweep<false, false>();
            } else {
                if constexpr (!Factors)
                    rows[0].x = from_rank(rows[0].x, origin);
                if (!Factors || !carries_rhs<N> || col)
                    sweep<true, false>();
                sweep<false, true>();
            }
            each_row([&](Row &row) {
                check.see(row.x);
                if (row.exists && col < size.rhs_count)
                    solution((transposed ? origin : row.position) - first, col) = plan.oriented(row.x);
                row.x = row.next_x;
            });
        } while (__any_sync(all_lanes, ++col < size.rhs_count));
    }

    BATCHLAS_DEVICE_FUNCTION void report_info() {
        int32_t info = size.info;
        const bool not_finite = rows[0].exists && check.failed();
        const bool singular = is_zero(rows[0].diagonal) || is_zero(rows[depth - 1].diagonal);
        if (__any_sync(all_lanes, not_finite || singular || bad_pivot)) {
            int zero = INT32_MAX;
            each_row([&](Row &row) {
                zero = is_zero(row.diagonal) ? min_of(zero, row.position - first + 1) : zero;
            });
#pragma unroll 1
            for (int bit = 1; bit < lanes; bit *= 2)
                zero = min_of(zero, shuffle_xor(zero, bit));
            info = zero < INT32_MAX ? zero : info;
            info = ballot(not_finite) ? BATCHLAS_INFO_NOT_FINITE : info;
            info = ballot(bad_pivot) ? BATCHLAS_INFO_SHAPES_DISAGREE : info;
            __syncwarp();
            each_row([&](Row &row) {
#pragma unroll 1
                for (int64_t col = 0; info && row.exists && col < size.rhs_count; col++)
                    *plan.b.at(row.index, col, item) = not_a_number<T>();
            });
        }
        if (exists && !rank)
            plan.report(item, info);
    }

    BATCHLAS_DEVICE_FUNCTION void run() {
        each_row([&](Row &row) {
            each_entry(row, row.index, Factors ? plan.row_major : plan.transposed,
                       [](T &own, const T *entry) { own = *entry; });
            row.x = side(row, 0);
        });
        if constexpr (Factors)
            factor();
        else
            read_pivots();
        if (!Factors || plan.shapes.solves)
            solve();
        report_info();
    }
};

template <int N, bool Factors>
__global__ void __launch_bounds__(threads, least_blocks<N, Factors>())
    fused(const __grid_constant__ LuPlan<T> plan) {
    Team<N, Factors>(plan).run();
}

template <int N, bool Factors> batchlas_status start(batchlas_gpu *gpu, const batchlas_lu_job &job) {
    if constexpr (N < largest<Factors>)
        if (max_of(job.task.a.rows, job.task.a.cols) > N)
            return start<N + (N == 24 ? 8 : 4), Factors>(gpu, job);
    return launch(gpu, fused<N, Factors>, ceil_div<int64_t>(job.task.a.batch, threads / lanes_for<N>), threads,
                  Factors && shares_rows<N> ? threads / lanes_for<N> * 2 * N * sizeof(T) : 0,
                  LuPlan<T>::of(gpu, job));
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_lu_small)(batchlas_gpu *gpu, const batchlas_lu_job *job) {
    return job->task.factors ? start<4, true>(gpu, *job) : start<4, false>(gpu, *job);
}
