// LU with partial pivoting, and its solves, on an item in the registers of a group of lanes. A lane owns a row,
// or two in items of more rows than a warp has lanes. Rows never move: a lane tracks the position that the
// exchanges have given its row. An item of n columns takes the last n of the N registers and positions, so that
// skipping the first N - n unrolled steps leaves exactly its own work.
#pragma once

#include <batchlas/detail/pivot.cuh>

namespace batchlas::detail {

// Without `Factors`, the rows hold factors already.
template <class T, int N, bool Factors> struct RegisterLu {
    static constexpr int depth = N > warp_size ? 2 : 1; // rows of a lane
    // NOLINTNEXTLINE(bugprone-branch-clone): the last two are the same only for N = 16
    static constexpr int lanes = N > 16 ? warp_size : N > 8 ? 16 : N, wide = per_16_bytes<T>;
    using Vec16 = Vec<T, wide>;

    // The longest rows travel through shared memory, 16 bytes at a time. As shuffles of 4 bytes, their code
    // would outgrow the instruction cache.
    static constexpr bool shares_rows = Factors && N > (is_complex<T> ? 24 : warp_size);
    static constexpr int shared_entries = shares_rows ? 2 * N : 0;

    // The first right-hand side goes through the elimination as one more column. On short rows that would slow
    // getrf.
    static constexpr bool carries_rhs = N > 16;

    struct Row {
        int index; // as it was loaded; given factors lie at their positions
        bool exists;
        int position;
        T at[N] = {};
        T diagonal = number<T>(1);
        PivotDivider<T> divide;
        T x;                   // its entry of the right-hand side in hand, and then of the solution
        int left_position = 0; // that it had when it became the pivot
    };

    const unsigned mask;
    Vec16 *const shared;
    const int rank = int(threadIdx.x) % lanes, leader = int(threadIdx.x) % warp_size - rank;
    const int first, warps_first = __reduce_min_sync(mask, first);

    Row rows[depth];
    int holders[depth] = {}; // after factoring, in lane k % lanes: the lane whose row is at position k
    int origin = rank;       // with given pivots: the lane whose row of b belongs to this one

    // For an m x n item. The group needs `shared_entries` of shared memory.
    BATCHLAS_DEVICE_FUNCTION RegisterLu(int m, int n, T *shared, unsigned mask)
        : mask(mask), shared(reinterpret_cast<Vec16 *>(shared)), first(N - n) {
        int index = Factors ? rank : rank - first;
        each_row([&](Row &row) {
            row.index = index;
            row.exists = index >= 0 && index < m && n;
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
        return __ballot_sync(mask, vote) >> leader & (all_lanes >> (warp_size - lanes));
    }

    template <class U> BATCHLAS_DEVICE_FUNCTION U from_rank(U x, int other) const {
        return shuffle(x, other, lanes, mask);
    }
    template <class U> BATCHLAS_DEVICE_FUNCTION U from_lane(U x, int lane) const {
        return shuffle(x, lane, warp_size, mask);
    }

    // For cheap steps, two of which share a branch.
    BATCHLAS_DEVICE_FUNCTION bool skips(int k) const { return (k | 1) < warps_first; }

    // Subtracts multiples of a row in `lane`, after column k. Even and odd steps have a copy each, so one
    // barrier is enough.
    BATCHLAS_DEVICE_FUNCTION void subtract(const T (&multipliers)[depth], int lane, bool second, int k) {
        if (depth == 1 && (!shares_rows || N - k <= 2 * wide)) {
            T(&row)[N] = rows[0].at;
#pragma unroll
            for (int j = k + 1; j < N; j++)
                row[j] = multiply_add(-multipliers[0], from_lane(row[j], lane), row[j]);
            return;
        }
        Vec16 *const copy = shared + k % 2 * (N / wide);
#pragma unroll
        for (int r = 0; r < depth; r++)
            if (leader + rank == lane && second == (r > 0)) {
#pragma unroll
                for (int u = (k + 1) / wide; u < N / wide; u++)
                    copy[u] = vec_of(rows[r].at, u);
            }
        __syncwarp(mask);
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

    // Whether the lane's second row is the better candidate for the pivot of column k.
    BATCHLAS_DEVICE_FUNCTION bool second_leads(int k, unsigned reach) const {
        const auto candidate_of = [k, reach](const Row &row) {
            return PivotCandidate<T>::of(row.at[k], row.position, 0, may_pivot(row.position, k, reach));
        };
        return depth > 1 && candidate_of(rows[0]).yields_to(candidate_of(rows[depth - 1]));
    }

    BATCHLAS_DEVICE_FUNCTION void note_holder(int k, int lane) {
        holders[k / lanes] = rank == k % lanes ? lane : holders[k / lanes];
    }

    BATCHLAS_DEVICE_FUNCTION void eliminate(int k, unsigned reach) {
        const bool second = second_leads(k, reach);
        const T candidate = of_row(second, [k](const Row &row) { return row.at[k]; });
        const int position = second ? rows[depth - 1].position : rows[0].position;
        const int choice = choose_pivot<lanes>(candidate, position, may_pivot(position, k, reach), mask);
        const int lane = choice & (warp_size - 1), vacated = choice >> 5;
        const T pivot = from_lane(candidate, lane);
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
        if constexpr (carries_rhs) {
            const T known = from_lane(of_row(second, [](const Row &row) { return row.x; }), lane);
#pragma unroll
            for (int r = 0; r < depth; r++)
                rows[r].x = multiply_add(-multipliers[r], known, rows[r].x);
        }
    }

    // A pivot lies at most `reach` rows below the diagonal.
    BATCHLAS_DEVICE_FUNCTION void factor(unsigned reach = largest_int) {
#pragma unroll
        for (int k = 0; k < N; k++) {
            if (k < warps_first)
                continue;
            if (depth == 1 && k == N - 1 && !__any_sync(mask, rows[0].position > k)) {
                Row &row = rows[0]; // there are no rows to choose from, or to update
                note_holder(k, __ffs(int(ballot(row.position == k))) - 1);
                row.left_position = row.position == k ? k : row.left_position;
                row.diagonal = choose(row.position == k, row.at[k], row.diagonal);
                continue;
            }
            eliminate(k, reach);
        }
    }

    // For given factors. `partner` is the position that this lane's pivot names.
    BATCHLAS_DEVICE_FUNCTION void take_pivots(int partner) {
        static_assert(depth == 1);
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

    BATCHLAS_DEVICE_FUNCTION void prepare_solves() {
        each_row([](Row &row) { row.divide = PivotDivider<T>::of(row.diagonal); });
    }

    // Replaces each row's x by the solution's entry at its position, or if `transposed` at `origin`. `is_first`
    // says that x was there during the factorisation.
    BATCHLAS_DEVICE_FUNCTION void solve(bool transposed, bool is_first) {
        if (transposed) {
            sweep<true, true>();
            sweep<false, false>();
        } else {
            if constexpr (!Factors)
                rows[0].x = from_rank(rows[0].x, origin);
            if (!Factors || !carries_rhs || !is_first)
                sweep<true, false>();
            sweep<false, true>();
        }
    }

    BATCHLAS_DEVICE_FUNCTION bool has_zero_pivot() const {
        return is_zero(rows[0].diagonal) || is_zero(rows[depth - 1].diagonal);
    }

    // LAPACK's info, in every lane of the group.
    BATCHLAS_DEVICE_FUNCTION int first_zero_pivot() {
        int zero = largest_int;
        each_row(
            [&](Row &row) { zero = is_zero(row.diagonal) ? min_of(zero, row.position - first + 1) : zero; });
        zero = group_reduce(zero, lanes, Minimum{}, mask);
        return zero < largest_int ? zero : 0;
    }
};

} // namespace batchlas::detail
