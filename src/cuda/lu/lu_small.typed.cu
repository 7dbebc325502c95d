// Any LU task on items that fit the registers, in one pass over memory. A group of lanes owns an item: it loads
// the rows, runs detail/lu.cuh, and stores each row at the position that the exchanges have given it.
#include "cuda/lu/problem.cuh"
#include "device/launch.cuh"
#include <batchlas/detail/lu.cuh>

namespace {

using T = BATCHLAS_SCALAR;

constexpr int threads = 128;

template <bool Factors> constexpr int largest = BATCHLAS_LU_MOST_ORDER(Factors, is_complex<T>, is_single<T>);

// Blocks on a multiprocessor, as a limit on registers. Left alone, nvcc takes far more, and fewer warps fit.
template <int N, bool Factors> constexpr int least_blocks() {
    const int for_rows = RegisterLu<T, N, Factors>::depth * N * int(sizeof(T)) / 4;
    const int for_rest = !Factors ? 32 : sizeof(T) > 4 ? 56 : N > 4 ? 44 : 36;
    return for_rows > 128 ? 2 : max_of(3, min_of(512 / (for_rows + for_rest), 12));
}

// Odd numbers of 16-byte vectors put neighbouring columns, and neighbouring items, in different banks.
template <int N> struct alignas(16) InverseTile {
    static constexpr int ld = N | per_16_bytes<T>;
    static constexpr int bytes = (N * (ld * int(sizeof(T)) + int(sizeof(PivotDivider<T>))) + 15) / 16 * 16 | 16;

    T columns[N][ld];
    PivotDivider<T> dividers[N];
};

template <int N, bool Factors> struct ItemGroup {
    using Lu = RegisterLu<T, N, Factors>;
    using Row = typename Lu::Row;

    const LuPlan<T> &plan;
    const int64_t item = int64_t(blockIdx.x) * (blockDim.x / Lu::lanes) + threadIdx.x / Lu::lanes;
    const bool exists = item < plan.shapes.a.batch;
    const batchlas_lu_size size = exists ? plan.size_of(item) : batchlas_lu_size{};
    Lu lu = {size.m, size.n, shared_memory<T>() + threadIdx.x / Lu::lanes *Lu::shared_entries, all_lanes};
    bool bad_pivot = false;
    FiniteCheck<T> check;

    BATCHLAS_DEVICE_FUNCTION explicit ItemGroup(const LuPlan<T> &plan) : plan(plan) {}

    BATCHLAS_DEVICE_FUNCTION Matrix<T> item_of(const Batch<T> &batch, bool transposed = false) const {
        return N > 8 ? batch.columns(item, transposed) : batch.matrix(item, transposed);
    }

    // Calls `body` with each register of the row, and its entry in the given row of `item`.
    template <class Body>
    BATCHLAS_DEVICE_FUNCTION void each_entry(Row &row, Matrix<T> item, int line, Body body) {
        if (!row.exists)
            return;
        // As an integer, or nvcc works out each address afresh, and the code outgrows the instruction cache.
        uintptr_t entry = reinterpret_cast<uintptr_t>(&item(line, -lu.first));
        const int64_t step = item.across * int64_t(sizeof(T));
#pragma unroll
        for (int k = 0; k < N; k++, entry += step)
            if (k >= lu.first)
                body(row.at[k], global_address<T>(entry));
    }

    BATCHLAS_DEVICE_FUNCTION T rhs_entry(const Row &row, int64_t col) const {
        return row.exists && col < size.rhs_count ? plan.rhs_entry(item_of(plan.rhs), row.index, col) : T{};
    }

    BATCHLAS_DEVICE_FUNCTION void load() {
        const Matrix<T> source = item_of(plan.source, Factors ? plan.row_major : plan.transposed);
        lu.each_row([&](Row &row) {
            each_entry(row, source, row.index, [](T &own, const T *entry) { own = *entry; });
            row.x = rhs_entry(row, 0);
        });
    }

    BATCHLAS_DEVICE_FUNCTION void load_pivots() {
        Row &row = lu.rows[0];
        int partner = lu.rank;
        if (row.exists) {
            row.diagonal = item_of(plan.source)(row.index, row.index);
            const int pivot = plan.pivots(0, row.index, item);
            bad_pivot = pivot < 1 || pivot > size.n;
            partner = bad_pivot ? lu.rank : lu.first + pivot - 1;
        }
        lu.take_pivots(partner);
    }

    // A task that stores no factors finds what is not finite in its result.
    BATCHLAS_DEVICE_FUNCTION void store_factors() {
        lu.each_row([&](Row &row) {
            if (!row.exists || !plan.stores_factors)
                return;
            if (row.position < N)
                plan.pivots(0, row.position - lu.first, item) = row.left_position - lu.first + 1;
            each_entry(row, item_of(plan.a), row.position - lu.first,
                       [&](T own, T *entry) { check.see(*entry = own); });
        });
    }

    BATCHLAS_DEVICE_FUNCTION T &solution(int row, int64_t col) const {
        return item_of(plan.b, Factors && plan.row_major)(row, col);
    }

    // The next right-hand side loads while this one is solved. An item without any solves for 0, which shows
    // whether its factors are finite.
    BATCHLAS_DEVICE_FUNCTION void solve() {
        const bool transposed = !Factors && plan.transposed;
        lu.prepare_solves();
        int64_t col = 0;
        do {
            T next[Lu::depth], *ahead = next;
            lu.each_row([&](Row &row) { *ahead++ = rhs_entry(row, col + 1); });
            if constexpr (!Factors)
                lu.rows[0].x = plan.oriented(lu.rows[0].x);
            lu.solve(transposed, !col);
            ahead = next;
            lu.each_row([&](Row &row) {
                check.see(row.x);
                if (row.exists && col < size.rhs_count)
                    solution((transposed ? lu.origin : row.position) - lu.first, col) =
                        Factors ? row.x : plan.oriented(row.x);
                row.x = *ahead++;
            });
        } while (__any_sync(all_lanes, ++col < size.rhs_count));
    }

    // With the factors in shared memory, a lane solves for one column of the inverse in its registers, and all
    // lanes read the same entry. Lanes without a row fill the unused positions with zeros.
    BATCHLAS_DEVICE_FUNCTION void invert(InverseTile<N> &tile) {
        Row &row = lu.rows[0];
        if (const int position = row.exists ? row.position : lu.rank - size.n; lu.rank < N) {
#pragma unroll
            for (int k = 0; k < N; k++)
                tile.columns[k][position] = choose(row.exists, row.at[k], T{});
            tile.dividers[position] = PivotDivider<T>::of(row.diagonal);
        }
        __syncwarp();
        T x[N];
#pragma unroll
        for (int i = 0; i < N; i++)
            x[i] = number<T>(i == row.position);
#pragma unroll
        for (int k = 0; k < N; k++)
            each_of_column<N>(tile.columns[k], k + 1, [&](int i, T l) { x[i] = multiply_add(-l, x[k], x[i]); });
#pragma unroll
        for (int k = N - 1; k >= 0; k--) {
            check.see(x[k] = tile.dividers[k](x[k]));
            each_of_column<N>(tile.columns[k], 0,
                              [&](int i, T u) { x[i] = i < k ? multiply_add(-u, x[k], x[i]) : x[i]; });
        }
        __syncwarp();
#pragma unroll
        for (int u = 0; u < N / Lu::wide; u++)
            if (row.exists)
                reinterpret_cast<typename Lu::Vec16 *>(tile.columns[lu.first + lu.rank])[u] = vec_of(x, u);
        __syncwarp();
        const T *from = row.exists ? &tile.columns[lu.first][lu.first + lu.rank] : nullptr;
        each_entry(row, item_of(plan.b, plan.row_major), lu.rank, [&](T, T *entry) {
            *entry = *from;
            from += InverseTile<N>::ld;
        });
    }

    BATCHLAS_DEVICE_FUNCTION void report_info() {
        int32_t info = size.info;
        const bool not_finite = lu.rows[0].exists && check.failed();
        if (__any_sync(all_lanes, not_finite || lu.has_zero_pivot() || bad_pivot)) {
            info = merge_info<Precedence::code>(info, lu.first_zero_pivot());
            info = lu.ballot(not_finite) ? BATCHLAS_INFO_NOT_FINITE : info;
            info = lu.ballot(bad_pivot) ? BATCHLAS_INFO_SHAPES_DISAGREE : info;
            __syncwarp();
            lu.each_row([&](Row &row) {
#pragma unroll 1
                for (int64_t col = 0; info && row.exists && col < size.rhs_count; col++)
                    item_of(plan.b)(row.index, col) = not_a_number<T>();
            });
        }
        if (exists && !lu.rank && !plan.quiet)
            plan.report(item, info);
    }

    BATCHLAS_DEVICE_FUNCTION void run() {
        load();
        if constexpr (Factors) {
            lu.factor(plan.reach);
            store_factors();
        } else {
            load_pivots();
        }
        if (!Factors || plan.shapes.solves)
            solve();
        report_info();
    }
};

template <int N, bool Factors, bool Plain>
__global__ void __launch_bounds__(threads, least_blocks<N, Factors>())
    lu_small(const __grid_constant__ LuPlan<T> given) {
    const LuPlan<T> &plan = as_compiled<Plain>(given);
    if (!plan.vacancy(int64_t(blockIdx.x) * (threads / RegisterLu<T, N, Factors>::lanes)))
        ItemGroup<N, Factors>(plan).run();
}

// The general kernels come in the sizes of the size classes alone.
template <int N, bool Factors, bool Plain> batchlas_status start(batchlas_gpu *gpu, const LuPlan<T> &plan) {
    constexpr int step = N == 24 || (!Plain && N >= 8 && N < 32) ? 8
                         : Plain || N < 32                       ? 4
                                                                 : largest<Factors> - N;
    if constexpr (N < largest<Factors>)
        if (max_of(plan.shapes.a.rows, plan.shapes.a.cols) > N)
            return start<N + step, Factors, Plain>(gpu, plan);
    using Lu = RegisterLu<T, N, Factors>;
    constexpr int items = threads / Lu::lanes;
    return launch(gpu, lu_small<N, Factors, Plain>, ceil_div<int64_t>(plan.shapes.a.batch, items), threads,
                  sizeof(T) * items * Lu::shared_entries, plan);
}

template <bool Factors> batchlas_status start(batchlas_gpu *gpu, const LuPlan<T> &plan) {
    return plan.is_plain() ? start<4, Factors, true>(gpu, plan) : start<4, Factors, false>(gpu, plan);
}

// The tiles follow the shared memory of the factorisation.
template <int N> struct Inversion {
    using Lu = RegisterLu<T, N, true>;
    static constexpr int items = threads / Lu::lanes,
                         tiles_offset = items * Lu::shared_entries * int(sizeof(T));
};

template <int N>
__global__ void __launch_bounds__(threads, least_blocks<N, true>())
    invert_small(const __grid_constant__ LuPlan<T> plan) {
    if (plan.vacancy(int64_t(blockIdx.x) * Inversion<N>::items))
        return;
    ItemGroup<N, true> group(plan);
    group.load();
    group.lu.factor(plan.reach);
    group.invert(
        *reinterpret_cast<InverseTile<N> *>(shared_memory() + Inversion<N>::tiles_offset +
                                            threadIdx.x / Inversion<N>::Lu::lanes * InverseTile<N>::bytes));
    group.report_info();
}

template <int N> batchlas_status start_inverse(batchlas_gpu *gpu, const LuPlan<T> &plan) {
    if constexpr (N < BATCHLAS_LU_FUSED_INVERSE(is_complex<T>))
        if (plan.shapes.a.rows > N)
            return start_inverse<N + (N < 16 ? 4 : 8)>(gpu, plan);
    constexpr int items = Inversion<N>::items;
    return launch(gpu, invert_small<N>, ceil_div<int64_t>(plan.shapes.a.batch, items), threads,
                  Inversion<N>::tiles_offset + items * InverseTile<N>::bytes, plan);
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_lu_invert)(batchlas_gpu *gpu, const batchlas_lu_job *job) {
    return start_inverse<4>(gpu, LuPlan<T>::of(gpu, *job));
}

batchlas_status BATCHLAS_TYPED(batchlas_lu_small)(batchlas_gpu *gpu, const batchlas_lu_job *job) {
    const LuPlan<T> plan = LuPlan<T>::of(gpu, *job);
    return job->task.factors ? start<true>(gpu, plan) : start<false>(gpu, plan);
}
