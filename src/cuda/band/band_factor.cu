// gbtrf and pbtrf on a window in shared memory. A thread finds one multiplier, and updates one column.
#include "cuda/band/column_ring.cuh"

namespace {

// An item has so many lanes, or with 0 the whole block.
template <class T, int Lanes> struct Elimination {
    const Factoring<T> &plan;
    const batchlas_band_window &window = plan.window;
    const int threads = Lanes ? Lanes : int(blockDim.x), slot = Lanes ? int(threadIdx.x) / threads : 0,
              rank = int(threadIdx.x) - slot * threads;
    const System<T> system = plan.system(int64_t(blockIdx.x) * window.items + slot);
    const Line<int32_t> pivots = plan.pivots_of(system);
    ColumnRing<T> ring = {plan, system, shared_memory<T>() + slot *window.item_entries, rank, threads};
    const int c = rank + 1; // this thread's column, counted from the step's
    int32_t first_bad = 0;

    BATCHLAS_DEVICE_FUNCTION explicit Elimination(const Factoring<T> &plan) : plan(plan) {}

    BATCHLAS_DEVICE_FUNCTION static void sync() {
        if constexpr (Lanes)
            __syncwarp();
        else
            __syncthreads();
    }

    BATCHLAS_DEVICE_FUNCTION int find_pivot(const T *column, int rows) const {
        if constexpr (Lanes) {
            const int tag =
                choose_pivot<Lanes>(rank <= rows ? column[rank] : T{}, rank, rank <= rows, all_lanes);
            return rows < 0 ? 0 : int(unsigned(tag) / warp_size);
        } else {
            auto best = PivotCandidate<T>::of(T{}, 0, 0, false);
#pragma unroll 1
            for (int i = rank % warp_size; i <= rows; i += warp_size)
                best = best.against(PivotCandidate<T>::of(column[i], i, 0, true));
            best.tag = best.best_tag_of_warp();
            return best.position();
        }
    }

    // Takes u times the multipliers off this thread's column, from row `first` on.
    BATCHLAS_DEVICE_FUNCTION void update(T u, int first) const {
        constexpr int together = BATCHLAS_BAND_TOGETHER;
        const T *multipliers = ring.column(0) + 1;
        T *own = ring.column(c) - c + 1;
#pragma unroll 1
        for (int i = 1; i <= window.below; i += together, multipliers += together, own += together) {
            const auto takes = [&](int k) { return i + k >= first && i + k <= window.below; };
            T results[together];
            each_of_column<together>(multipliers, 0, [&](int k, T multiplier) {
                results[k] = multiply_add(multiplier, -u, takes(k) ? own[k] : T{});
            });
#pragma unroll
            for (int k = 0; k < together; k++)
                if (takes(k))
                    own[k] = results[k];
        }
    }

    // Rows and columns past the item's end hold rubbish, which reaches no others.
    BATCHLAS_DEVICE_FUNCTION void general_step(int j) {
        T *const column = ring.column(0);
        const int rows = min_of(window.below, system.n - 1 - j), p = find_pivot(column, rows);
        const T pivot = column[p],
                multiplier = PivotDivider<T>::of(pivot)(column[rank == p || rank > rows ? 0 : rank]);
        T u = {}, b = {};
        if (window.fused && rank <= rows)
            b = choose(rank > 0, multiply_add(-multiplier, ring.rhs(p), ring.rhs(rank == p ? 0 : rank)),
                       ring.rhs(p));
        if (c <= window.above) {
            T *const own = ring.column(c) - c;
            u = own[p];
            own[p] = own[0];
            own[0] = u;
        }
        first_bad = !first_bad && rows >= 0 && is_zero(pivot) ? j + 1 : first_bad;
        sync();
        if (rank <= rows)
            column[rank] = choose(rank > 0, multiplier, pivot);
        if (window.fused && rank <= rows)
            ring.rhs(rank) = b;
        if (!rank && rows >= 0)
            pivots[j] = j + p + 1;
        sync();
        if (c <= window.above)
            update(u, 1);
    }

    // The factorisation ends at a pivot that is not positive, and leaves it there.
    BATCHLAS_DEVICE_FUNCTION void definite_step(int j) {
        T *const column = ring.column(0);
        const Real<T> pivot = j < system.n ? real_part(column[0]) : 1, root = sqrt(pivot);
        first_bad = !first_bad && !(pivot > 0) ? j + 1 : first_bad;
        const bool works = !first_bad && c <= window.below;
        const T multiplier = works ? column[c] = reciprocal(root) * column[c] : T{};
        sync();
        if (!first_bad && !rank)
            column[0] = number<T>(root);
        if (works)
            update(conjugate(multiplier), c);
    }

    BATCHLAS_DEVICE_FUNCTION void run() {
        ring.slide(
            group_max(system.n), [] { sync(); },
            [&](int j) { plan.definite ? definite_step(j) : general_step(j); });
        const bool not_finite =
            Lanes ? group_merge_info(ring.check.failed(), Lanes) : __syncthreads_or(ring.check.failed());
        if (!rank)
            plan.systems.report(system, not_finite ? BATCHLAS_INFO_NOT_FINITE : first_bad);
    }
};

template <class T, int Lanes>
__global__ void __launch_bounds__(BATCHLAS_BAND_THREADS)
    factor_band(const __grid_constant__ Factoring<T> plan) {
    Elimination<T, Lanes>(plan).run();
}

} // namespace

batchlas_status batchlas_band_factor_on_chip(batchlas_gpu *gpu, const batchlas_band_task *task,
                                             const batchlas_band_window *window, batchlas_info_sink sink) {
    return with_type(task->ab.type, [&](auto zero) {
        using T = decltype(zero);
        const int threads = window->threads;
        return launch(gpu,
                      threads == 4    ? factor_band<T, 4>
                      : threads == 8  ? factor_band<T, 8>
                      : threads == 16 ? factor_band<T, 16>
                      : threads == 32 ? factor_band<T, 32>
                                      : factor_band<T, 0>,
                      ceil_div<int64_t>(task->ab.batch, window->items), window->items * threads, window->bytes,
                      Factoring<T>::of(gpu, *task, *window, sink));
    });
}
