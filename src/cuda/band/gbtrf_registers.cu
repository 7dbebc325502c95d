// gbtrf on wide bands, where shared memory could not keep up with the updates. A block owns an item. A thread
// keeps a column's rows of the window in registers, and one more thread keeps b's. Rows never move: each has a
// slot, and the row that enters takes the pivot's. At each step a thread reads one entry of its column from
// memory, and writes one.
#include "cuda/band/window.cuh"

namespace {

// Exchanges `value` with a[slot], by branches, since the slot is the same in the whole block.
template <int First, int End, class T, int N>
BATCHLAS_DEVICE_FUNCTION void exchange(T (&a)[N], int slot, T &value) {
    if constexpr (End - First == 1) {
        const T kept = a[First];
        a[First] = value;
        value = kept;
    } else if (slot < (First + End) / 2) {
        exchange<First, (First + End) / 2>(a, slot, value);
    } else {
        exchange<(First + End) / 2, End>(a, slot, value);
    }
}

template <class T, int Slots> struct Elimination {
    static constexpr int per_lane = (Slots + warp_size - 1) / warp_size, tags = 128, lead = 32 / int(sizeof(T)),
                         wide = per_16_bytes<T>;

    const Factoring<T> &plan;
    const batchlas_band_window &window = plan.window;
    const int rank = int(threadIdx.x), owners = int(blockDim.x) - 1;
    const bool keeps_b = rank == owners;
    const System<T> system = plan.system(blockIdx.x);
    const Line<int32_t> pivots = plan.pivots_of(system);
    const Matrix<T> band = plan.band(system);
    const int64_t down = keeps_b ? system.b.step : 1;
    T *own = keeps_b    ? (window.fused ? system.b.start : nullptr)
             : system.n ? &band(-rank, rank)
                        : nullptr; // this thread's entry in the step's row
    T *const column = shared_memory<T>(), *const multipliers = column + Slots; // the step's, by slot
    int &pivot_slot = *reinterpret_cast<int *>(multipliers + Slots);
    T a[Slots];
    int c = rank;            // this thread's column, counted from the step's
    int rows[per_lane] = {}; // those in this lane's slots, counted likewise
    int32_t first_bad = 0;
    FiniteCheck<T> check;

    BATCHLAS_DEVICE_FUNCTION explicit Elimination(const Factoring<T> &plan) : plan(plan) {}

    // Whether this thread has an entry in row j + i, where its column has so many diagonals above the main one.
    BATCHLAS_DEVICE_FUNCTION bool has(int j, int i, int above) const {
        return j + i < system.n &&
               (keeps_b ? own != nullptr : c - i <= above && i - c <= window.below && j + c < system.n);
    }

    BATCHLAS_DEVICE_FUNCTION T given(int j, int i) const {
        return has(j, i, window.given_above) ? own[i * down] : T{};
    }

    // The owner of the step's column publishes it, and moves on to the first that has no owner.
    BATCHLAS_DEVICE_FUNCTION void hand_over() {
        if (c || keeps_b)
            return;
        c = owners;
        own += owners * (band.across - 1);
#pragma unroll
        for (int s = 0; s < Slots; s += wide) {
            Vec<T, wide> entries;
#pragma unroll
            for (int k = 0; k < wide; k++)
                entries.at[k] = a[s + k], a[s + k] = T{};
            *reinterpret_cast<Vec<T, wide> *>(column + s) = entries;
        }
    }

    // The first warp finds the pivot and the multipliers.
    BATCHLAS_DEVICE_FUNCTION void eliminate(int j) {
        const int last = min_of(window.below, system.n - 1 - j);
        T x[per_lane];
        PivotCandidate<T> best = {-1, 0};
#pragma unroll
        for (int k = 0; k < per_lane; k++) {
            const int slot = rank + k * warp_size;
            x[k] = rows[k] <= last ? column[slot] : T{};
            best = best.against({rows[k] <= last ? order_of(weight_of(x[k])) : -1, rows[k] * tags + slot});
        }
        const int tag = best.best_tag_of_warp(), p = int(unsigned(tag) / tags);
        const T pivot = column[tag & (tags - 1)];
        const auto divide = PivotDivider<T>::of(pivot);
#pragma unroll
        for (int k = 0; k < per_lane; k++) {
            const int slot = rank + k * warp_size, row = exchanged(rows[k], 0, p);
            const T multiplier = choose(row > 0, divide(x[k]), T{});
            if (slot < Slots)
                multipliers[slot] = multiplier;
            if (row <= last)
                check.see(band(row, j) = choose(row > 0, multiplier, pivot));
            rows[k] = row > window.below ? row : row ? row - 1 : window.below;
        }
        if (!rank)
            pivots[j] = j + p + 1, pivot_slot = tag & (tags - 1);
        first_bad = !first_bad && is_zero(pivot) ? j + 1 : first_bad;
    }

    BATCHLAS_DEVICE_FUNCTION void step(int j) {
        T u = given(j, window.below + 1);
        if (j % lead == 0 && has(j, window.below + 1 + 3 * lead, window.given_above))
            prefetch(own + (window.below + 1 + 3 * lead) * down);
        __syncthreads();
        if (rank < warp_size)
            eliminate(j);
        __syncthreads();
        exchange<0, Slots>(a, pivot_slot, u);
        if (has(j, 0, window.above))
            check.see(*own = u);
        each_of_column<Slots>(multipliers, 0,
                              [&](int s, T multiplier) { a[s] = multiply_add(multiplier, -u, a[s]); });
        c--;
        own = own ? own + down : nullptr;
        hand_over();
    }

    BATCHLAS_DEVICE_FUNCTION void run() {
        if (!system.n)
            return finish();
#pragma unroll
        for (int s = 0; s < Slots; s++)
            a[s] = s <= window.below ? given(0, s) : T{};
#pragma unroll
        for (int k = 0; k < per_lane; k++)
            rows[k] = rank + k * warp_size;
        hand_over();
#pragma unroll 1
        for (int j = 0; j < system.n; j++)
            step(j);
        finish();
    }

    BATCHLAS_DEVICE_FUNCTION void finish() const {
        const bool not_finite = __syncthreads_or(check.failed());
        if (!rank)
            plan.systems.report(system, not_finite ? BATCHLAS_INFO_NOT_FINITE : first_bad);
    }
};

// A looser bound on the threads is a tighter one on the registers, which lets more items run at once.
constexpr int bound_for(size_t column_bytes) {
    return column_bytes <= 320 ? 512 : column_bytes <= 384 ? 384 : BATCHLAS_BAND_THREADS;
}

template <class T, int Slots>
__global__ void __launch_bounds__(bound_for(Slots * sizeof(T)))
    factor_in_registers(const __grid_constant__ Factoring<T> plan) {
    Elimination<T, Slots>(plan).run();
}

} // namespace

batchlas_status batchlas_gbtrf_in_registers(batchlas_gpu *gpu, const batchlas_band_task *task,
                                            const batchlas_band_window *window, batchlas_info_sink sink) {
    return with_type(task->ab.type, [&](auto zero) {
        using T = decltype(zero);
        return launch(gpu,
                      window->slots == 24   ? factor_in_registers<T, 24>
                      : window->slots == 40 ? factor_in_registers<T, 40>
                                            : factor_in_registers<T, BATCHLAS_BAND_SLOTS(sizeof(T))>,
                      task->ab.batch, window->threads, window->bytes,
                      Factoring<T>::of(gpu, *task, *window, sink));
    });
}
