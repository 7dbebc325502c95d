// Right-looking blocked getrf with a block for each item, which lies in shared memory if it fits and otherwise
// stays where it is. The block takes 16 columns at a time, in three steps that each have the mapping that suits
// them:
//   panel     a thread owns a row, in registers, so a column costs one barrier
//   exchange  a half-warp owns a column, and a lane one of the panel's rows: it moves them, and solves for U
//   update    a lane owns a row of L, in registers, and a warp four columns, whose U all its lanes read alike
// The loops stay rolled, since a few warps cannot hide the misses of the instruction cache.
#include "cuda/lu/problem.cuh"
#include "device/launch.cuh"
#include <batchlas/detail/pivot.cuh>

#include <type_traits>

namespace {

using T = BATCHLAS_SCALAR;

constexpr int panel_width = 16, wide = per_16_bytes<T>;
constexpr int together = 4;      // columns that a thread has in hand at once
constexpr int most_staged = 256; // columns of U in shared memory, where the item is not
using Candidate = PivotCandidate<T>;
constexpr int most_warps = Candidate::most_warps;
using Vec16 = Vec<T, wide>;

// A warp's best row. Even and odd columns have one each, so that a warp may run a column ahead.
struct BestRow {
    Vec16 row[panel_width / wide];
    PivotDivider<T> divide;
};

// The panel's candidates and exchanges, in rows counted from its first.
struct Moves {
    Candidate candidates[2][most_warps];
    int pivots[panel_width];
    int from[panel_width], to[panel_width]; // where each of the top rows comes from, and where the old one goes
};

struct Plan : LuPlan<T> {
    int first_row;
};

// Shared memory holds the moves, the best_rows, and then the item or some columns of U.
BATCHLAS_ANYWHERE int item_offset(int threads) {
    return int(sizeof(Moves) + 2 * (threads / warp_size) * sizeof(BestRow));
}

template <bool OnChip> struct Block {
    using Index = std::conditional_t<OnChip, int, int64_t>;

    const Plan &plan;
    const unsigned item;
    const int m, n;
    const int thread = int(threadIdx.x), lane = thread % warp_size,
              warp = shuffle(thread / warp_size, 0); // known to be uniform
    const int warps = int(blockDim.x) / warp_size;
    Moves &moves = *shared_memory<Moves>();
    BestRow *const best_rows = reinterpret_cast<BestRow *>(&moves + 1);
    T *const storage = reinterpret_cast<T *>(shared_memory() + item_offset(int(blockDim.x)));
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

    BATCHLAS_DEVICE_FUNCTION BestRow *best_rows_for(int k) const { return best_rows + k % 2 * warps; }

    BATCHLAS_DEVICE_FUNCTION void withdraw_candidates_from(int searching_warps) const {
        if (thread < 2 * most_warps && thread / 2 >= searching_warps)
            moves.candidates[thread % 2][thread / 2] = {-1, 0};
    }

    BATCHLAS_DEVICE_FUNCTION Candidate winner(int k, int searching_warps) const {
        const auto best_of = [](const Candidate *four) {
            return four[0].against(four[1]).against(four[2].against(four[3]));
        };
        Candidate best = best_of(moves.candidates[k % 2]);
#pragma unroll 1
        for (int next = 4; next < searching_warps; next += 4)
            best = best.against(best_of(moves.candidates[k % 2] + next));
        return best;
    }

    // A thread's row of the panel, from the current column on.
    struct Row {
        T at[panel_width];
        int position;
        int pivot; // in thread k: the position that column k chose
    };

    // Every row gets ready to divide the others while the pivot is being chosen.
    template <int Width> BATCHLAS_DEVICE_FUNCTION void propose(const Row &row, int k, bool eligible) const {
        const Candidate candidate = Candidate::of(row.at[0], row.position, warp, eligible);
        const PivotDivider<T> divide = PivotDivider<T>::of(row.at[0]);
        BestRow &own = best_rows_for(k)[warp];
        if (!candidate.leads_warp())
            return;
        moves.candidates[k % 2][warp] = candidate;
#pragma unroll
        for (int u = 1 / wide; u < Width / wide; u++)
            own.row[u] = vec_of(row.at, u);
        own.divide = divide;
    }

    // Each step stores a finished entry where its row came from, and moves the rest of the row down by one.
    template <int Width>
    BATCHLAS_DEVICE_FUNCTION void eliminate(Row &row, int searching_warps, bool has_row) const {
        const int end = min_of(steps, panel_width - Width + panel_width / 2);
#pragma unroll 1
        for (int k = panel_width - Width; k < end; k++) {
            if (warp < searching_warps)
                propose<Width>(row, k, has_row && may_pivot(row.position, k, plan.reach));
            __syncthreads();
            if (warp >= searching_warps)
                continue;
            const Candidate candidate = winner(k, searching_warps);
            const BestRow &best = best_rows_for(k)[candidate.warp()];
            row.pivot = thread == k ? candidate.position() : row.pivot;
            row.position = exchanged(row.position, k, candidate.position());
            const T multiplier = choose(row.position > k, best.divide(row.at[0]), T{});
            if (has_row)
                column(top + k)[top + thread] = choose(row.position > k, multiplier, row.at[0]);
#pragma unroll
            for (int u = 1 / wide; u < Width / wide; u++) {
                const Vec16 vec = best.row[u];
#pragma unroll
                for (int i = !u; i < wide; i++)
                    row.at[u * wide + i - 1] = multiply_add(-multiplier, vec.at[i], row.at[u * wide + i]);
            }
        }
    }

    // Leaves the exchanges within the panel to the next step.
    BATCHLAS_DEVICE_FUNCTION void factor_panel() const {
        const int searching_warps = ceil_div(m - top, warp_size);
        const bool has_row = thread < m - top;
        withdraw_candidates_from(searching_warps);
        Row row = {{}, thread, 0};
        if (has_row) {
            const T *entry = column(top) + top + thread;
#pragma unroll
            for (int j = 0; j < panel_width; j++, entry += ld)
                if (j < steps)
                    row.at[j] = *entry;
        }
        eliminate<panel_width>(row, searching_warps, has_row);
        eliminate<panel_width / 2>(row, searching_warps, has_row);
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
        withdraw_candidates_from(warps);
        for (int k = 0; k < steps; k++) {
            T *const current = column(top + k) + top;
            Candidate candidate =
                Candidate::of(T{}, k + thread, 0, false); // a tag that no other thread can have
            for (int i = k + thread; i < rows; i += stride)
                candidate = candidate.against(Candidate::of(current[i], i, 0, may_pivot(i, k, plan.reach)));
            if (candidate.leads_warp())
                moves.candidates[k % 2][warp] = candidate;
            __syncthreads();
            const int p = winner(k, warps).position();
            T *const pivot_row = best_rows_for(k)->row->at;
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
#pragma unroll 1
    for (unsigned item = blockIdx.x; item < plan.shapes.a.batch && !plan.vacancy(item); item += gridDim.x) {
        const batchlas_lu_size size = plan.size_of(item);
        if (!plan.dismisses(item, size))
            plan.report_info(item, Block<OnChip>(plan, item, size.m, size.n).run());
    }
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_lu_factor)(batchlas_gpu *gpu, const batchlas_lu_job *job,
                                                   batchlas_lu_block_plan block) {
    const batchlas_view &a = job->task.a;
    const int threads = min_of(round_up(block.threads, warp_size), most_warps * warp_size),
              offset = item_offset(threads);
    const int64_t entries = round_up<int64_t>(a.rows, wide) * a.cols;
    const int64_t staged = min_of<int64_t>(round_up<int64_t>(a.cols, 2 * together), most_staged);
    const bool on_chip = block.on_chip && entries <= (gpu->card.shared_per_block - offset) / int(sizeof(T));
    const Plan plan = {LuPlan<T>::of(gpu, *job), job->first_row};
    return launch(gpu, on_chip ? factor<true> : factor<false>, plan.vacancy.grid(gpu, a.batch, threads),
                  threads, offset + (on_chip ? entries : staged * panel_width) * sizeof(T), plan);
}
