// getrs and getri for any order. A block owns an item, and a warp one right-hand side at a time, which it keeps
// in shared memory. The factors stream past once for each, a panel of columns at a time with a lane to a row,
// so that many loads are in flight and no warp waits for another.
#include "cuda/lu/problem.cuh"
#include "device/launch.cuh"
#include <batchlas/detail/pivot.cuh>

namespace {

using T = BATCHLAS_SCALAR;

constexpr int panel_width = sizeof(T) > 8 ? 8 : 16, most_warps = 8, most_prefetched = 63;

struct Plan : LuPlan<T> {
    bool staged; // a column fits in shared memory; otherwise it is solved where it belongs
};

// Forward substitution with a lower triangle. Negative steps make an upper one look like that.
template <int Direction> struct Sweep {
    const T *corner;
    int64_t down, across;
    T *x;
    int n;
    bool divides;

    // Asks for a panel's rows from `top` on. That hides a wait in small items, while large ones keep memory
    // busy anyway.
    BATCHLAS_DEVICE_FUNCTION void prefetch_panel(int top, int first) const {
        constexpr int run = 64 / sizeof(T);
        const int lane = int(threadIdx.x) % warp_size, j = first + lane % panel_width;
        if (n > most_prefetched || j >= n || down != Direction)
            return;
#pragma unroll 1
        for (int i = top + lane / panel_width * run; i < n; i += warp_size / panel_width * run)
            prefetch(corner + (i * down + j * across));
    }

    // Entries 0 to count - 1 of row i, from column `first` on.
    BATCHLAS_DEVICE_FUNCTION void load(T (&row)[panel_width], int i, int first, int count) const {
        const T *entry = corner + (i * down + first * across);
#pragma unroll
        for (int j = 0; j < panel_width; j++, entry += across)
            row[j] = j < count ? *entry : T{};
    }

    // Lowers `zero` to the number, from 1, of any zero on the diagonal.
    BATCHLAS_DEVICE_FUNCTION void run(int &zero) const {
        const int lane = int(threadIdx.x) % warp_size;
        T row[panel_width];
        for (int first = 0; first < n; first += panel_width) {
            int i = first + lane;
            load(row, i, first, i < n ? lane : 0);
            prefetch_panel(first + warp_size, first);
            T own = i < n ? x[Direction * i] : T{};
            if (divides) {
                const T diagonal = i < n && lane < panel_width ? corner[i * (down + across)] : number<T>(1);
                zero = is_zero(diagonal) ? min_of(zero, Direction > 0 ? i + 1 : n - i) : zero;
                const PivotDivider<T> divide = PivotDivider<T>::of(diagonal);
#pragma unroll
                for (int j = 0; j < panel_width; j++)
                    own = multiply_add(-row[j], shuffle(divide(own), j), own);
                own = choose(lane < panel_width, divide(own), own);
            } else {
#pragma unroll
                for (int j = 0; j < panel_width; j++)
                    own = multiply_add(-row[j], shuffle(own, j), own);
            }
            if (i < n)
                x[Direction * i] = own;
            __syncwarp();
#pragma unroll 1
            for (i += warp_size; i < n; i += warp_size) {
                load(row, i, first, panel_width);
                own = x[Direction * i];
#pragma unroll
                for (int j = 0; j < panel_width; j++)
                    own = multiply_add(-row[j], x[Direction * (first + j)], own);
                x[Direction * i] = own;
            }
            __syncwarp();
        }
    }
};

// Applies the pivots to x, or undoes them. Returns false, in all lanes, if one is out of range.
BATCHLAS_DEVICE_FUNCTION bool exchange(const Plan &plan, T *x, int n, bool reverse) {
    const int lane = int(threadIdx.x) % warp_size;
    for (int done = 0; done < n; done += warp_size) {
        const auto row = [&](int step) { return reverse ? n - 1 - done - step : done + step; };
        const int pivot = done + lane < n ? plan.pivots.columns(blockIdx.x)(0, row(lane)) : 1;
        if (__any_sync(all_lanes, pivot < 1 || pivot > n))
            return false;
#pragma unroll 4
        for (int step = 0; step < min_of(warp_size, n - done); step++)
            if (const int p = shuffle(pivot, step) - 1; !lane) {
                const T moved = x[p];
                x[p] = x[row(step)];
                x[row(step)] = moved;
            }
    }
    __syncwarp();
    return true;
}

struct Faults {
    bool bad_pivot = false;
    int zero = INT32_MAX;
    FiniteCheck<T> check;

    BATCHLAS_DEVICE_FUNCTION bool any() const { return bad_pivot || zero < INT32_MAX || check.failed(); }
};

BATCHLAS_DEVICE_FUNCTION void solve_column(const Plan &plan, int n, int64_t col, T *x, Faults &faults) {
    const int lane = int(threadIdx.x) % warp_size;
    const T *const corner = plan.a.start(blockIdx.x);
    const int64_t ld = plan.a.ld(blockIdx.x), down = plan.transposed ? ld : 1,
                  across = plan.transposed ? 1 : ld;
    const Matrix<T> rhs = plan.rhs.columns(blockIdx.x);
    const Sweep<1> forward = {corner, down, across, x, n, plan.transposed};
    for (int i = lane; i < n; i += warp_size)
        x[i] = plan.oriented(plan.rhs_entry(rhs, i, col));
    forward.prefetch_panel(0, 0); // memory would stand idle during the exchanges
    __syncwarp();
    if (!plan.transposed)
        faults.bad_pivot = !exchange(plan, x, n, false);
    forward.run(faults.zero);
    Sweep<-1>{corner + (n - 1) * (down + across), -down, -across, x + n - 1, n, !plan.transposed}.run(
        faults.zero);
    if (plan.transposed)
        faults.bad_pivot = !exchange(plan, x, n, true);
    T *const solution = &plan.b.columns(blockIdx.x)(0, col);
    for (int i = lane; i < n; i += warp_size)
        faults.check.see(solution[i] = plan.oriented(x[i]));
}

// Finds what a solve would, for an item without right-hand sides.
BATCHLAS_DEVICE_FUNCTION void inspect(const Plan &plan, int n, Faults &faults) {
    for (int i = int(threadIdx.x) % warp_size; i < n; i += warp_size) {
        const int pivot = *plan.pivots.at(0, i, blockIdx.x);
        faults.bad_pivot |= pivot < 1 || pivot > n;
        faults.zero = is_zero(*plan.a.at(i, i, blockIdx.x)) ? min_of(faults.zero, i + 1) : faults.zero;
#pragma unroll 1
        for (int j = 0; j < n; j++)
            faults.check.see(*plan.a.at(i, j, blockIdx.x));
    }
}

template <bool Plain>
__global__ void __launch_bounds__(most_warps *warp_size, sizeof(T) > 4 ? 3 : 4)
    solve(const __grid_constant__ Plan given) {
    const Plan &plan = as_compiled<Plain>(given);
    if (plan.vacancy(blockIdx.x))
        return;
    const batchlas_lu_size size = plan.size_of(blockIdx.x);
    if (plan.dismisses(blockIdx.x, size))
        return;
    const int n = size.n, warp = int(threadIdx.x) / warp_size, warps = int(blockDim.x) / warp_size;
    Faults faults;
    if (!size.rhs_count)
        inspect(plan, n, faults);
    for (int64_t col = warp; col < size.rhs_count && !__any_sync(all_lanes, faults.any()); col += warps)
        solve_column(plan, n, col, plan.staged ? shared_memory<T>() + warp * n : plan.b.at(0, col, blockIdx.x),
                     faults);
    int32_t info = 0;
    if (__syncthreads_or(faults.any())) {
        // Warp 0, which reports, has seen the whole diagonal.
        info = __reduce_min_sync(all_lanes, faults.zero);
        info = __syncthreads_or(faults.check.failed()) ? BATCHLAS_INFO_NOT_FINITE : info;
        info = __syncthreads_or(faults.bad_pivot) ? BATCHLAS_INFO_SHAPES_DISAGREE : info;
        for (int64_t col = warp; col < size.rhs_count; col += warps)
            for (int i = int(threadIdx.x) % warp_size; i < n; i += warp_size)
                *plan.b.at(i, col, blockIdx.x) = not_a_number<T>();
    }
    plan.report_info(blockIdx.x, info);
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_lu_solve)(batchlas_gpu *gpu, const batchlas_lu_job *job) {
    const batchlas_view &b = job->task.b;
    const int warps = int(max_of<int64_t>(min_of<int64_t>(b.cols, most_warps), 1));
    const size_t bytes = warps * b.rows * sizeof(T);
    const bool staged = bytes <= size_t(gpu->card.shared_per_block) / 4;
    const Plan plan = {LuPlan<T>::of(gpu, *job), staged};
    return launch(gpu, plan.is_plain() ? solve<true> : solve<false>, b.batch, warps * warp_size,
                  staged ? bytes : 0, plan);
}
