// gbtrf and pbtrf on bands whose window does not fit in shared memory. A block factors an item where it lies.
#include "cuda/band/window.cuh"

namespace {

constexpr int threads = 512, warps = threads / warp_size;

template <class T> struct Elimination {
    const Factoring<T> &plan;
    const batchlas_band_window &window = plan.window;
    const int rank = int(threadIdx.x), lane = rank % warp_size;
    const System<T> system = plan.system(blockIdx.x);
    const Matrix<T> band = plan.lower_band(system);
    const Line<T> b = window.fused ? system.b : Line<T>{};
    int j = 0, last_col = 0; // the step, and the column that the exchanges have reached
    int32_t first_bad = 0;

    BATCHLAS_DEVICE_FUNCTION explicit Elimination(const Factoring<T> &plan) : plan(plan) {}

    // A(j + i, j + c)
    BATCHLAS_DEVICE_FUNCTION T &at(int i, int c) const { return band(i - c, j + c); }

    // Calls body(diagonal, entry) for the entries down to the diagonal `last`.
    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_entry(int last, Body body) const {
        for (int col = rank / warp_size; col < system.n; col += warps)
            for (int r = lane - min_of(window.above, col); r <= min_of(last, system.n - 1 - col);
                 r += warp_size)
                body(r, band(r, col));
    }

    // These two find the multipliers of so many rows, and return the columns to update.
    BATCHLAS_DEVICE_FUNCTION int prepare_general(int rows) {
        auto best = PivotCandidate<T>::of(T{}, 0, 0, false);
        for (int i = lane; i <= rows; i += warp_size)
            best = best.against(PivotCandidate<T>::of(at(i, 0), i, 0, true));
        best.tag = best.best_tag_of_warp();
        const int p = best.position();
        const T pivot = at(p, 0);
        first_bad = !first_bad && is_zero(pivot) ? j + 1 : first_bad;
        last_col = max_of(last_col, min_of(j + p + window.given_above, system.n - 1));
        __syncthreads();
        for (int c = rank; c <= last_col - j; c += threads)
            exchange_values(at(0, c), at(p, c));
        if (!rank)
            plan.pivots_of(system)[j] = j + p + 1;
        if (!rank && b.length)
            exchange_values(b[j], b[j + p]);
        __syncthreads();
        for (int i = 1 + rank; i <= rows; i += threads) {
            at(i, 0) = PivotDivider<T>::of(pivot)(at(i, 0));
            if (b.length)
                b[j + i] = multiply_add(-at(i, 0), b[j], b[j + i]);
        }
        return last_col - j;
    }

    BATCHLAS_DEVICE_FUNCTION int prepare_definite(int rows) {
        const Real<T> pivot = real_part(at(0, 0)), root = sqrt(pivot);
        first_bad = !first_bad && !(pivot > 0) ? j + 1 : first_bad;
        __syncthreads();
        for (int i = rank; !first_bad && i <= rows; i += threads)
            at(i, 0) = choose(i > 0, reciprocal(root) * at(i, 0), number<T>(root));
        return first_bad ? 0 : rows;
    }

    BATCHLAS_DEVICE_FUNCTION void run() {
        each_entry(-window.given_above - 1, [](int, T &x) { x = T{}; });
        for (__syncthreads(); j < system.n; j++) {
            const int rows = min_of(window.below, system.n - 1 - j),
                      cols = plan.definite ? prepare_definite(rows) : prepare_general(rows);
            __syncthreads();
            for (int c = 1 + rank / warp_size; c <= cols; c += warps) {
                const T u = plan.definite ? conjugate(at(c, 0)) : at(0, c);
                for (int i = (plan.definite ? c : 1) + lane; i <= rows; i += warp_size)
                    at(i, c) = multiply_add(at(i, 0), -u, at(i, c));
            }
            __syncthreads();
        }
        FiniteCheck<T> check;
        each_entry(window.below, [&](int r, const T &x) {
            check.see(choose(plan.definite && !r, number<T>(real_part(x)), x));
        });
        const bool not_finite = __syncthreads_or(check.failed());
        if (!rank)
            plan.systems.report(system, not_finite ? BATCHLAS_INFO_NOT_FINITE : first_bad);
    }
};

template <class T>
__global__ void __launch_bounds__(threads) factor_in_place(const __grid_constant__ Factoring<T> plan) {
    Elimination<T>(plan).run();
}

} // namespace

batchlas_status batchlas_band_factor_in_place(batchlas_gpu *gpu, const batchlas_band_task *task,
                                              const batchlas_band_window *window, batchlas_info_sink sink) {
    return with_type(task->ab.type, [&](auto zero) {
        using T = decltype(zero);
        return launch(gpu, factor_in_place<T>, task->ab.batch, threads, 0,
                      Factoring<T>::of(gpu, *task, *window, sink));
    });
}
