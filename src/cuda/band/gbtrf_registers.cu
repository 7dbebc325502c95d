// gbtrf on wide bands, where shared memory could not keep up with the updates. A block owns an item. Its first
// warp finds the pivots and the multipliers. Each other thread keeps a column's rows of the window in
// registers, or b's, and at each step reads one entry from memory and writes one. Rows never move: each has a
// slot, and the row that enters takes the pivot's.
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

constexpr int tags = 128; // a pivot's tag is its row times this, plus its slot

// What the two kinds of thread tell each other in a step, by slot.
template <class T, int Slots> struct Step {
    T column[Slots], multipliers[Slots], pivot;
    int tag;
};

// The first warp. A lane follows the rows in a few slots.
template <class T, int Slots> struct Pivots {
    static constexpr int per_lane = (Slots + warp_size - 1) / warp_size;

    Step<T, Slots> &step = *shared_memory<Step<T, Slots>>();
    const int lane = int(threadIdx.x);
    int rows[per_lane]; // counted from the step's
    int32_t first_bad = 0;

    BATCHLAS_DEVICE_FUNCTION Pivots() {
#pragma unroll
        for (int k = 0; k < per_lane; k++)
            rows[k] = lane + k * warp_size;
    }

    // Among the rows up to `last`.
    BATCHLAS_DEVICE_FUNCTION void find(int last) const {
        T x[per_lane];
        PivotCandidate<T> best;
#pragma unroll
        for (int k = 0; k < per_lane; k++) {
            const int slot = lane + k * warp_size;
            x[k] = rows[k] <= last ? step.column[slot] : T{};
            const PivotCandidate<T> own = {order_of(weight_of(x[k])), rows[k] * tags + slot};
            best = k ? best.against(own) : own;
        }
        const int tag = best.best_tag_of_warp();
        const T pivot = step.column[tag & (tags - 1)];
        const auto divide = PivotDivider<T>::of(pivot);
#pragma unroll
        for (int k = 0; k < per_lane; k++)
            if (const int slot = lane + k * warp_size; slot < Slots)
                step.multipliers[slot] = choose(slot != (tag & (tags - 1)), divide(x[k]), T{});
        if (!lane)
            step.pivot = pivot, step.tag = tag;
    }

    // Writes column j, from its diagonal entry on. Returns the pivot's row.
    BATCHLAS_DEVICE_FUNCTION int store(int j, int last, int below, T *diagonal, FiniteCheck<T> &check) {
        const int p = int(unsigned(step.tag) / tags);
#pragma unroll
        for (int k = 0; k < per_lane; k++) {
            const int row = exchanged(rows[k], 0, p);
            if (row <= last)
                check.see(diagonal[row] = row ? step.multipliers[lane + k * warp_size] : step.pivot);
            rows[k] = row > below ? row : row ? row - 1 : below;
        }
        first_bad = !first_bad && is_zero(step.pivot) ? j + 1 : first_bad;
        return j + p;
    }
};

template <class T, int Slots> struct Elimination {
    static constexpr int sector = 32 / int(sizeof(T)), wide = per_16_bytes<T>;

    const Factoring<T> &plan;
    const batchlas_band_window &window = plan.window;
    Step<T, Slots> &step = *shared_memory<Step<T, Slots>>();
    const int owners = int(blockDim.x) - warp_size - 1;
    const bool finds_pivots = threadIdx.x < warp_size, keeps_b = threadIdx.x == blockDim.x - 1;
    const System<T> system = plan.system(blockIdx.x);
    const Matrix<T> band = plan.band(system);
    int c = finds_pivots || keeps_b
                ? 0
                : int(threadIdx.x) - warp_size; // this thread's column, counted from the step's
    bool exists = keeps_b ? window.fused && system.b.length : c < system.n;
    T *own = !exists ? nullptr : keeps_b ? system.b.start : &band(-c, c); // its entry in the step's row
    const int64_t down = finds_pivots ? band.across : keeps_b ? system.b.step : 1;
    T a[Slots];
    FiniteCheck<T> check;

    BATCHLAS_DEVICE_FUNCTION explicit Elimination(const Factoring<T> &plan) : plan(plan) {}

    // Whether this thread has an entry in row j + i, where its column has so many diagonals above the main one.
    BATCHLAS_DEVICE_FUNCTION bool has(int j, int i, int above) const {
        return exists & (j + i < system.n) & (c - i <= above);
    }

    BATCHLAS_DEVICE_FUNCTION T given(int j, int i) const {
        return has(j, i, window.given_above) ? own[i * down] : T{};
    }

    BATCHLAS_DEVICE_FUNCTION bool owns_pivot_column() const { return !c && !keeps_b; }

    BATCHLAS_DEVICE_FUNCTION void publish() const {
#pragma unroll
        for (int s = 0; s < Slots; s += wide) {
            Vec<T, wide> entries;
#pragma unroll
            for (int k = 0; k < wide; k++)
                entries.at[k] = a[s + k];
            *reinterpret_cast<Vec<T, wide> *>(step.column + s) = entries;
        }
    }

    // The owner of column j moves on to the first that has none. Returns this thread's entry of the next row.
    BATCHLAS_DEVICE_FUNCTION T prepare(int j) {
        if (owns_pivot_column()) {
            c = owners;
            exists = j + c < system.n;
            own += owners * (band.across - 1);
#pragma unroll
            for (T &x : a)
                x = T{};
        }
        if (const int later = window.below + 3 * sector; j % sector == 0 && has(j, later, window.given_above))
            prefetch(own + later * down);
        return given(j, window.below + 1);
    }

    BATCHLAS_DEVICE_FUNCTION void update(int j, T u) {
        exchange<0, Slots>(a, step.tag & (tags - 1), u);
        each_of_column<Slots>(step.multipliers, 0,
                              [&](int s, T multiplier) { a[s] = multiply_add(multiplier, -u, a[s]); });
        if (has(j, 0, window.above))
            check.see(*own = u);
        c -= !keeps_b;
    }

    // Each kind of thread does its bookkeeping while the other holds up the step.
    BATCHLAS_DEVICE_FUNCTION void run() {
        const Line<int32_t> recorded = plan.pivots_of(system);
        Pivots<T, Slots> pivots;
#pragma unroll
        for (int s = 0; s < Slots; s++)
            a[s] = s <= window.below && !finds_pivots ? given(0, s) : T{};
#pragma unroll 1
        for (int j = 0; j < system.n; j++) {
            const int last = min_of(window.below, system.n - 1 - j);
            T entering = {};
            if (!finds_pivots && owns_pivot_column())
                publish();
            __syncthreads();
            if (finds_pivots)
                pivots.find(last);
            else
                entering = prepare(j);
            __syncthreads();
            if (!finds_pivots)
                update(j, entering);
            else if (const int row = pivots.store(j, last, window.below, own, check); !threadIdx.x)
                recorded[j] = row + 1;
            own = exists ? own + down : own;
        }
        const bool not_finite = __syncthreads_or(check.failed());
        if (!threadIdx.x)
            plan.systems.report(system, not_finite ? BATCHLAS_INFO_NOT_FINITE : pivots.first_bad);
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
                      task->ab.batch, window->threads, sizeof(Step<T, BATCHLAS_BAND_SLOTS(sizeof(T))>),
                      Factoring<T>::of(gpu, *task, *window, sink));
    });
}
