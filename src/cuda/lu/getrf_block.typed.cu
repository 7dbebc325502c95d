// Right-looking blocked getrf with a block for each item, which lies in shared memory if it fits and otherwise
// stays where it is. The block takes 16 columns at a time, in three steps that each have the mapping that suits
// them:
//   panel     a thread owns a row: see getrf_panel.cuh
//   exchange  a half-warp owns a column, and a lane one of the panel's rows: it moves them, and solves for U
//   update    a lane owns a row of L, in registers, and a warp four columns, whose U all its lanes read alike
#include "cuda/lu/getrf_panel.cuh"

#include <type_traits>

namespace {

constexpr int together = 4;      // columns that a thread has in hand at once
constexpr int most_staged = 256; // columns of U in shared memory, where the item is not

// The panel's exchanges, in rows counted from its first.
struct Moves {
    int pivots[panel_width];
    int from[panel_width], to[panel_width]; // where each of the top rows comes from, and where the old one goes
};

// Shared memory holds the panel's search, the moves, and then the item or some columns of U.
BATCHLAS_ANYWHERE int item_offset(int threads) { return Panel::shared_bytes(threads) + int(sizeof(Moves)); }

template <bool OnChip> struct Block {
    using Index = std::conditional_t<OnChip, int, int64_t>;

    const Plan &plan;
    const unsigned item;
    const int m, n;
    const int thread = int(threadIdx.x), lane = thread % warp_size,
              warp = shuffle(thread / warp_size, 0); // known to be uniform
    const int warps = int(blockDim.x) / warp_size;
    Moves &moves = *reinterpret_cast<Moves *>(shared_memory() + Panel::shared_bytes(int(blockDim.x)));
    T *const storage = reinterpret_cast<T *>(&moves + 1);
    T *const a = OnChip ? storage : plan.a.start(item);
    const Index ld = OnChip ? round_up(m, wide) : Index(plan.a.ld(item));

    int top = 0, steps = 0;     // the panel's first row and column, and its width
    int first_zero = INT32_MAX; // of those that this thread has seen on the diagonal
    FiniteCheck<T> check;

    BATCHLAS_DEVICE_FUNCTION Block(const Plan &plan, unsigned item, int m, int n)
        : plan(plan), item(item), m(m), n(n) {}

    BATCHLAS_DEVICE_FUNCTION T *column(int j) const { return a + j * ld; }

    // With `turned`, the items are square and stored by rows.
    template <class Move>
    BATCHLAS_DEVICE_FUNCTION void each_entry(const Batch<T> &items, bool turned, Move move) const {
        const Index step = turned ? warps : warps * ld;
        const Matrix<T> stored = items.columns(item);
        for (int i = lane; i < m; i += warp_size) {
            T *inner = turned ? column(i) + warp : column(warp) + i, *outer = &stored(i, warp);
#pragma unroll 4
            for (int j = warp; j < n; j += warps, inner += step, outer += warps * stored.across)
                move(inner, outer);
        }
    }

    // Returns false where it has seen that the item is not finite.
    BATCHLAS_DEVICE_FUNCTION bool load() {
        if constexpr (OnChip) {
            each_entry(plan.source, plan.row_major, [](T *to, T *from) { copy_async<sizeof(T)>(to, from); });
            commit_copies();
            wait_for_copies();
        } else if (plan.source.start(item) != a) {
            each_entry(plan.source, plan.row_major, [&](T *to, T *from) { check.see(*to = *from); });
        }
        return !__syncthreads_or(check.failed());
    }

    // Leaves the exchanges within the panel to the next step.
    BATCHLAS_DEVICE_FUNCTION void factor_panel() const {
        const bool has_row = thread < m - top;
        Row row = {{}, thread, 0};
        if (has_row) {
            const T *entry = column(top) + top + thread;
#pragma unroll
            for (int j = 0; j < panel_width; j++, entry += ld)
                if (j < steps)
                    row.at[j] = *entry;
        }
        Panel{ceil_div(m - top, warp_size), warp, plan.reach}.factor(row, has_row, steps,
                                                                     column(top) + top + thread, ld);
        if (row.position < panel_width)
            moves.from[row.position] = thread;
        if (thread < panel_width) {
            moves.to[thread] = row.position;
            moves.pivots[thread] = row.pivot;
        }
    }

    // A panel with more rows than the block has threads stays in memory, and makes its own exchanges.
    BATCHLAS_DEVICE_FUNCTION void factor_tall_panel() {
        const int rows = m - top, stride = int(blockDim.x);
        const Panel panel = {warps, warp, plan.reach};
        panel.withdraw_other_candidates();
        for (int k = 0; k < steps; k++) {
            T *const current = column(top + k) + top;
            Candidate candidate =
                Candidate::of(T{}, k + thread, 0, false); // a tag that no other thread can have
            for (int i = k + thread; i < rows; i += stride)
                candidate = candidate.against(Candidate::of(current[i], i, 0, may_pivot(i, k, plan.reach)));
            if (candidate.leads_warp())
                panel.candidates[k % 2][warp] = candidate;
            __syncthreads();
            const int p = panel.winner(k).position();
            T *const pivot_row = panel.best_rows_for(k)->row->at;
            if (thread < steps) {
                T *const own = column(top + thread) + top;
                const T x = own[p];
                check.see(x);
                own[p] = own[k];
                own[k] = pivot_row[thread] = x;
                if (thread == k)
                    moves.pivots[k] = p;
            }
            __syncthreads();
            const PivotDivider<T> divide = PivotDivider<T>::of(pivot_row[k]);
            for (int i = k + 1 + thread; i < rows; i += stride) {
                const T multiplier = divide(current[i]);
                check.see(current[i] = multiplier);
#pragma unroll 4
                for (int j = k + 1; j < steps; j++)
                    current[(j - k) * ld + i] =
                        multiply_add(-multiplier, pivot_row[j], current[(j - k) * ld + i]);
            }
        }
        if (thread < panel_width) {
            int from = thread, to = thread;
#pragma unroll 1
            for (int k = 0; k < steps; k++) {
                from = exchanged(from, steps - 1 - k, moves.pivots[steps - 1 - k]);
                to = exchanged(to, k, moves.pivots[k]);
            }
            moves.from[thread] = from;
            moves.to[thread] = to;
        }
    }

    BATCHLAS_DEVICE_FUNCTION void record_pivots() {
        if (thread >= steps)
            return;
        plan.pivots.columns(item)(0, top + thread) = plan.first_row + top + moves.pivots[thread] + 1;
        if (is_zero(column(top + thread)[top + thread]))
            first_zero = min_of(first_zero, top + thread + 1);
    }

    // Columns `begin` to `end` - 1. A row that leaves the panel's top rows goes straight to its last place, so
    // no move waits for another. `finish` takes the top rows, and the number of their first column from
    // `begin`.
    template <class Finish> BATCHLAS_DEVICE_FUNCTION void exchange(int begin, int end, Finish finish) {
        const int rank = lane % panel_width, half = lane / panel_width;
        const int from = moves.from[rank], to = moves.to[rank];
#pragma unroll 1
        for (int first = begin + 2 * together * warp; first < end; first += 2 * together * warps) {
            T *const own = column(first + half) + top, x[together], leaving[together];
            const int count = rank < steps ? (end - first - half + 1) >> 1 : 0, moving = to < steps ? 0 : count;
#pragma unroll
            for (int c = 0; c < together; c++) {
                x[c] = c < count ? own[2 * c * ld + from] : T{};
                leaving[c] = c < moving ? own[2 * c * ld + rank] : T{};
            }
            __syncwarp();
#pragma unroll
            for (int c = 0; c < together; c++)
                if (c < moving)
                    own[2 * c * ld + to] = leaving[c];
            finish(x, first + half - begin);
#pragma unroll
            for (int c = 0; c < together; c++)
                if (c < count)
                    check.see(own[2 * c * ld + rank] = x[c]);
        }
    }

    BATCHLAS_DEVICE_FUNCTION void exchange_and_solve(int begin, int end) {
        const int rank = lane % panel_width;
        exchange(begin, end, [&](T(&x)[together], int first) {
            const T *l = column(top) + top + rank;
#pragma unroll 3
            for (int k = 0; k < panel_width - 1; k++, l += ld) {
                const T factor = k < rank && rank < steps ? -*l : T{};
#pragma unroll
                for (int c = 0; c < together; c++)
                    x[c] = multiply_add(factor, shuffle(x[c], lane - rank + k), x[c]);
            }
#pragma unroll
            for (int c = 0; !OnChip && c < together; c++)
                storage[(first + 2 * c) * panel_width + rank] = x[c];
        });
    }

    // Warps take turns at the tiles of 32 rows and four columns, along each strip of rows.
    BATCHLAS_DEVICE_FUNCTION void update(int begin, int end) const {
        const int tiles = ceil_div(end - begin, together);
        int tile = warp;
#pragma unroll 1
        for (int strip = top + panel_width; strip < m; strip += warp_size, tile -= tiles) {
            if (tile >= tiles)
                continue;
            const int i = min_of(strip + lane, m - 1);
            T l[panel_width];
#pragma unroll
            for (int k = 0; k < panel_width; k++)
                l[k] = column(top + k)[i];
#pragma unroll 1
            for (; tile < tiles; tile += warps) {
                const int first = begin + together * tile, count = strip + lane < m ? end - first : 0;
                T *const own = column(first) + i, old[together], sum[together] = {};
                const Vec16 *u[together];
#pragma unroll
                for (int c = 0; c < together; c++) {
                    old[c] = c < count ? own[c * ld] : T{};
                    u[c] =
                        reinterpret_cast<const Vec16 *>(OnChip ? column(min_of(first + c, end - 1)) + top
                                                               : storage + (first + c - begin) * panel_width);
                }
#pragma unroll
                for (int k = 0; k < panel_width / wide; k++)
#pragma unroll
                    for (int c = 0; c < together; c++) {
                        const Vec16 vec = u[c][k];
#pragma unroll
                        for (int d = 0; d < wide; d++)
                            sum[c] = multiply_add(l[k * wide + d], vec.at[d], sum[c]);
                    }
#pragma unroll
                for (int c = 0; c < together; c++)
                    if (c < count)
                        own[c * ld] = old[c] - sum[c];
            }
        }
    }

    // Returns the info to the first warp.
    BATCHLAS_DEVICE_FUNCTION int32_t run() {
        if (!load()) {
            for (int k = thread; k < min_of(m, n); k += int(blockDim.x))
                plan.pivots.columns(item)(0, k) = plan.first_row + k + 1;
            return BATCHLAS_INFO_NOT_FINITE;
        }
        for (; top < min_of(m, n); top += panel_width) {
            steps = min_of(panel_width, min_of(m, n) - top);
            const bool tall = m - top > int(blockDim.x);
            if (tall)
                factor_tall_panel();
            else
                factor_panel();
            __syncthreads();
            exchange(0, tall ? top : top + steps, [](T *, int) {});
            __syncthreads();
            record_pivots();
            for (int begin = top + steps, end; begin < n; begin = end) {
                end = OnChip ? n : min_of(begin + most_staged, n);
                exchange_and_solve(begin, end);
                __syncthreads();
                update(begin, end);
                __syncthreads();
            }
        }
        if constexpr (OnChip)
            each_entry(plan.a, false, [](T *from, T *to) { *to = *from; });
        first_zero = __reduce_min_sync(all_lanes, first_zero);
        return __syncthreads_or(check.failed()) ? BATCHLAS_INFO_NOT_FINITE
               : first_zero < INT32_MAX         ? first_zero
                                                : 0;
    }
};

template <bool OnChip>
__global__ void __launch_bounds__(most_warps *warp_size, OnChip && sizeof(T) == 4 ? 2 : 1)
    factor(const __grid_constant__ Plan plan) {
    factor_items<Block<OnChip>>(plan);
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_lu_factor)(batchlas_gpu *gpu, const batchlas_lu_job *job, int wanted) {
    const batchlas_view &a = job->task.a;
    const int threads = min_of(round_up(wanted, warp_size), most_warps * warp_size),
              offset = item_offset(threads);
    const int64_t entries = round_up<int64_t>(a.rows, wide) * a.cols;
    const int64_t staged = min_of<int64_t>(round_up<int64_t>(a.cols, 2 * together), most_staged);
    const bool on_chip = entries <= (gpu->card.shared_per_block - offset) / int(sizeof(T));
    const Plan plan = {LuPlan<T>::of(gpu, *job), job->first_row};
    return launch(gpu, on_chip ? factor<true> : factor<false>, plan.vacancy.grid(gpu, a.batch, threads),
                  threads, offset + (on_chip ? entries : staged * panel_width) * sizeof(T), plan);
}
