// The eigenvalues of a tridiagonal by Sturm counts. A block has part of an item's values. A value has one lane,
// or several that cut its interval at once where the card would otherwise be idle. All values cut the same
// interval by the same rule, so they come out in order whatever the rounding.
#include "cuda/eigen/blocks_stage.cuh"
#include <batchlas/detail/gershgorin.cuh>
#include <batchlas/detail/sturm.cuh>

namespace {

constexpr int most_threads = 128;
constexpr int run = 8; // rows between rescalings

template <class R> struct Bisection {
    Stage<R> stage;
    int lanes, rounds;
};

// These count the eigenvalues below x. A row holds its diagonal entry, and its squared coupling to the row
// before, which is never zero. In float a pivot of zero gives an infinite one, and then the recurrence
// recovers.
BATCHLAS_DEVICE_FUNCTION int count_below(const Vec<float, 2> *rows, int n, float x) {
    unsigned count = 0;
    float pivot = INFINITY;
    for (int first = 0; first < n; first += run) {
#pragma unroll
        for (int pair = 0; pair < run / 2; pair++) {
            const auto two = reinterpret_cast<const Vec<float, 4> *>(rows + first)[pair];
#pragma unroll
            for (int i = 0; i < 4; i += 2) {
                pivot = multiply_add(-two.at[i + 1], rough_reciprocal(pivot), two.at[i] - x);
                count += __float_as_uint(pivot) >> 31;
            }
        }
    }
    return int(count);
}

// Division is dear in double, but the range is wide enough for a run of leading minors.
BATCHLAS_DEVICE_FUNCTION int count_below(const Vec<double, 2> *rows, int n, double x) {
    int count = 0;
    Minors<double> minors;
    for (int first = 0; first < n; first += run) {
#pragma unroll
        for (int i = 0; i < run; i++)
            minors.advance(rows[first + i], x);
        count += minors.sign_changes(run);
        minors.rescale();
    }
    return count;
}

template <class R>
__global__ void __launch_bounds__(most_threads) bisect(const __grid_constant__ Bisection<R> b) {
    const int64_t item = blockIdx.x / b.stage.blocks_per_item;
    if (b.stage.problem.vacancy(item))
        return;
    const int rank = int(blockIdx.x % b.stage.blocks_per_item * blockDim.x + threadIdx.x),
              lane = rank % warp_size;
    const int index = rank / b.lanes, cut = rank % b.lanes;
    const batchlas_syev_item state = b.stage.work.items[item];
    const int n = state.info ? 0 : state.order;
    const Vec<R, 2> *const tridiagonal = b.stage.tridiagonal(item);

    // Rows past the end lie above the bounds.
    const Bounds<R> bounds = Bounds<R>::template of<warp_size>(tridiagonal, n);
    R low = bounds.low, high = bounds.high;
    Vec<R, 2> *const rows = shared_memory<Vec<R, 2>>();
    for (int i = int(threadIdx.x); i < round_up(n, run); i += int(blockDim.x)) {
        const R coupling = i && i < n ? tridiagonal[i - 1].at[1] : 0;
        rows[i] = {i < n ? tridiagonal[i].at[0] : high + 1,
                   max_of(coupling * coupling, epsilon<R> * epsilon<R> / 16)};
    }
    __syncthreads();

    const unsigned group = all_lanes >> (warp_size - b.lanes) << (lane - cut);
    const R share = R(1) / R(b.lanes + 1);
    const int wanted = b.stage.problem.first() + index;
    for (int round = 0; n && (rank - lane) / b.lanes < state.wanted && round < b.rounds; round++) {
        const R step = (high - low) * share, start = low;
        const auto point = [&](int j) {
            return j > b.lanes ? high : min_of(multiply_add(R(j), step, start), high);
        };
        const int passed =
            __popc(__ballot_sync(all_lanes, count_below(rows, n, point(cut + 1)) <= wanted) & group);
        low = point(passed);
        high = point(passed + 1);
    }
    if (!cut && index < state.wanted)
        b.stage.problem.w(0, index, item) = state.info ? R(NAN) : low * R(state.unscale);
    if (!rank)
        b.stage.problem.report(item, state.info);
}

template <class R>
batchlas_status start(batchlas_gpu *gpu, const batchlas_syevx_task *task, const batchlas_blocks_work *work) {
    const int k = max_of(int(task->w.cols), 1);
    const int threads =
        batchlas_tuning_for(&gpu->card, task->a.type).syev.bisection_threads / work->items_per_sm;
    int lanes = 1;
    while (lanes < warp_size && 2 * lanes * k <= max_of(warp_size, threads))
        lanes *= 2;
    // The bounds are at most six times the norm apart.
    const int rounds = int(ceil((2 - log2(double(epsilon<R>))) / log2(lanes + 1.0)));
    const int blocks_per_item = ceil_div(k * lanes, most_threads);
    return launch(gpu, bisect<R>, work->count * blocks_per_item,
                  round_up(ceil_div(k * lanes, blocks_per_item), warp_size),
                  round_up(work->n, run) * sizeof(Vec<R, 2>),
                  Bisection<R>{Stage<R>::of(gpu, task, work, blocks_per_item), lanes, rounds});
}

} // namespace

batchlas_status batchlas_syev_bisect(batchlas_gpu *gpu, const batchlas_syevx_task *task,
                                     const batchlas_blocks_work *work) {
    return batchlas_is_single(task->a.type) ? start<float>(gpu, task, work) : start<double>(gpu, task, work);
}
