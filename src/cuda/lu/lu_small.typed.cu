// Any LU task on items that fit the registers, in one pass over memory. A group of lanes owns an item: it loads
// the rows, runs lu_algorithm.cuh, and stores each row at the position that the exchanges have given it.
#include "cuda/lu/lu_algorithm.cuh"
#include "cuda/lu/problem.cuh"
#include "device/launch.cuh"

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

    // Calls `body` with each register of the row and its entry in a, for a row that runs down a if `turned`.
    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_entry(Row &row, int line, bool turned, Body body) {
        if (!row.exists)
            return;
        char *entry =
            reinterpret_cast<char *>(plan.a.at(turned ? -lu.first : line, turned ? line : -lu.first, item));
        const int64_t step = (turned ? 1 : plan.a.ld(item)) * int64_t(sizeof(T));
#pragma unroll
        for (int k = 0; k < N; k++, entry += step)
            if (k >= lu.first)
                body(row.at[k], reinterpret_cast<T *>(entry));
    }

    BATCHLAS_DEVICE_FUNCTION T rhs_entry(const Row &row, int64_t col) const {
        return row.exists && col < size.rhs_count ? plan.rhs_entry(row.index, col, item) : T{};
    }

    BATCHLAS_DEVICE_FUNCTION void load() {
        lu.each_row([&](Row &row) {
            each_entry(row, row.index, Factors ? plan.row_major : plan.transposed,
                       [](T &own, const T *entry) { own = *entry; });
            row.x = rhs_entry(row, 0);
        });
    }

    BATCHLAS_DEVICE_FUNCTION void load_pivots() {
        Row &row = lu.rows[0];
        int partner = lu.rank;
        if (row.exists) {
            row.diagonal = plan.a(row.index, row.index, item);
            const int pivot = plan.pivots(0, row.index, item);
            bad_pivot = pivot < 1 || pivot > size.n;
            partner = bad_pivot ? lu.rank : lu.first + pivot - 1;
        }
        lu.take_pivots(partner);
    }

    // The inverse stores no factors, and finds what is not finite in its result.
    BATCHLAS_DEVICE_FUNCTION void store_factors() {
        lu.each_row([&](Row &row) {
            if (!row.exists || plan.shapes.inverts)
                return;
            if (row.position < N)
                plan.pivots(0, row.position - lu.first, item) = row.left_position - lu.first + 1;
            each_entry(row, row.position - lu.first, false, [&](T own, T *entry) { check.see(*entry = own); });
        });
    }

    BATCHLAS_DEVICE_FUNCTION T &solution(int row, int64_t col) const {
        const bool turned = Factors && plan.row_major;
        return plan.b(turned ? col : row, turned ? row : col, item);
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
            lu.solve(transposed, !col);
            ahead = next;
            lu.each_row([&](Row &row) {
                check.see(row.x);
                if (row.exists && col < size.rhs_count)
                    solution((transposed ? lu.origin : row.position) - lu.first, col) = plan.oriented(row.x);
                row.x = *ahead++;
            });
        } while (__any_sync(all_lanes, ++col < size.rhs_count));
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
                    plan.b(row.index, col, item) = not_a_number<T>();
            });
        }
        if (exists && !lu.rank)
            plan.report(item, info);
    }

    BATCHLAS_DEVICE_FUNCTION void run() {
        load();
        if constexpr (Factors) {
            lu.factor();
            store_factors();
        } else {
            load_pivots();
        }
        if (!Factors || plan.shapes.solves)
            solve();
        report_info();
    }
};

template <int N, bool Factors>
__global__ void __launch_bounds__(threads, least_blocks<N, Factors>())
    lu_small(const __grid_constant__ LuPlan<T> plan) {
    ItemGroup<N, Factors>(plan).run();
}

template <int N, bool Factors> batchlas_status start(batchlas_gpu *gpu, const batchlas_lu_job &job) {
    if constexpr (N < largest<Factors>)
        if (max_of(job.task.a.rows, job.task.a.cols) > N)
            return start<N + (N == 24 ? 8 : 4), Factors>(gpu, job);
    using Lu = RegisterLu<T, N, Factors>;
    constexpr int items = threads / Lu::lanes;
    return launch(gpu, lu_small<N, Factors>, ceil_div<int64_t>(job.task.a.batch, items), threads,
                  sizeof(T) * items * Lu::shared_entries, LuPlan<T>::of(gpu, job));
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_lu_small)(batchlas_gpu *gpu, const batchlas_lu_job *job) {
    return job->task.factors ? start<4, true>(gpu, *job) : start<4, false>(gpu, *job);
}
