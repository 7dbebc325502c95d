// Left-looking blocked getrf with a block for each item, and a thread for each row. The item stays where it is,
// and only a panel of 16 columns is in registers, so many items share a multiprocessor and hide each other's
// searches for pivots. The panel meets each earlier one in turn: a half-warp solves for its 16 rows of U, and
// the threads below subtract their rows of L times those. An entry is thus written once, unless its row moves.
#include "cuda/lu/getrf_panel.cuh"

namespace {

// In shared memory, by rows. The padding puts neighbouring rows in different banks.
struct Square {
    Vec16 rows[panel_width][panel_width / wide + 1];

    BATCHLAS_DEVICE_FUNCTION T *row(int i) { return rows[i][0].at; }

    BATCHLAS_DEVICE_FUNCTION void set_row(int i, const T (&x)[panel_width]) {
#pragma unroll
        for (int u = 0; u < panel_width / wide; u++)
            rows[i][u] = vec_of(x, u);
    }
};

// Of the row at some position: where it was before the latest panel's exchanges, and before all.
struct alignas(4) Past {
    int16_t latest, origin;
};

// Shared memory holds the panel's search, each row's past, two blocks of U that take turns, and the factors'
// diagonal blocks.
struct Block {
    const Plan &plan;
    const unsigned item;
    const int m, n;
    const int thread = int(threadIdx.x), rank = thread % panel_width;
    const Matrix<T> a = plan.a.columns(item);
    Past *const pasts = reinterpret_cast<Past *>(shared_memory() + Panel::shared_bytes(int(blockDim.x)));
    Square *const squares = reinterpret_cast<Square *>(pasts + blockDim.x);

    Row row = {};
    Past past = {int16_t(thread), int16_t(thread)};
    int first_zero = INT32_MAX; // if this thread's entry of the diagonal is one
    FiniteCheck<T> check;

    BATCHLAS_DEVICE_FUNCTION Block(const Plan &plan, unsigned item, int m, int n)
        : plan(plan), item(item), m(m), n(n) {}

    // The first `count` entries of a row, and then zeros.
    BATCHLAS_DEVICE_FUNCTION static void read(T (&x)[panel_width], Matrix<T> from, int count) {
#pragma unroll
        for (int j = 0; j < panel_width; j++, from.data += from.across)
            x[j] = j < count ? *from.data : T{};
    }

    BATCHLAS_DEVICE_FUNCTION static void write(const T (&x)[panel_width], Matrix<T> to, int count) {
#pragma unroll
        for (int j = 0; j < panel_width; j++, to.data += to.across)
            if (j < count)
                *to.data = x[j];
    }

    BATCHLAS_DEVICE_FUNCTION void inspect(const T (&x)[panel_width]) {
#pragma unroll
        for (int j = 0; j < panel_width; j++)
            check.see(x[j]);
    }

    // u = L^-1 times the rows that a half-warp holds. Meanwhile each of its lanes takes a column.
    BATCHLAS_DEVICE_FUNCTION void solve(Square &l, Square &u) {
        const unsigned half_warp = 0xffffU << (thread & panel_width);
        T(&x)[panel_width] = row.at;
        u.set_row(rank, x);
        __syncwarp(half_warp);
#pragma unroll
        for (int i = 0; i < panel_width; i++)
            x[i] = u.row(i)[rank];
#pragma unroll
        for (int i = 1; i < panel_width; i++) {
#pragma unroll
            for (int k = 0; k < i; k += wide) {
                const Vec16 vec = l.rows[i][k / wide];
#pragma unroll
                for (int d = 0; d < wide; d++)
                    if (k + d < i)
                        x[i] = multiply_add(-vec.at[d], x[k + d], x[i]);
            }
            u.row(i)[rank] = x[i];
        }
        __syncwarp(half_warp);
        each_of_column<panel_width>(u.row(rank), 0, [&](int j, T entry) { x[j] = entry; });
    }

    // Applies the `depth` factored columns from `top` on to the panel, if there is one. On the way, they get
    // the latest panel's exchanges. If they are that panel, this is also the first look at them.
    BATCHLAS_DEVICE_FUNCTION void meet(int top, int depth, bool is_latest, bool has_panel) {
        Square &u = squares[top / panel_width % 2], &diagonal = squares[2 + top / panel_width];
        const bool beside = thread - rank == top, below = thread >= top + panel_width && thread < m;
        const bool moved = past.latest != thread;
        T l[panel_width];
        read(l, a.from(past.latest, top),
             (below && has_panel) || moved || (is_latest && thread >= top && thread < m) ? depth : 0);
        if (is_latest) {
            inspect(l);
            if (beside) {
                diagonal.set_row(rank, l);
                if (rank < depth && is_zero(diagonal.row(rank)[rank]))
                    first_zero = thread + 1;
            }
        }
        if (beside && has_panel)
            solve(diagonal, u);
        __syncthreads();
        if (moved)
            write(l, a.from(thread, top), depth);
        if (!below || !has_panel)
            return;
#pragma unroll
        for (int k = 0; k < panel_width; k++)
            each_of_column<panel_width>(
                u.row(k), 0, [&](int j, T entry) { row.at[j] = multiply_add(-l[k], entry, row.at[j]); });
    }

    // Stores the panel's entries where their rows were, and then deals the rows out in their new order.
    BATCHLAS_DEVICE_FUNCTION void factor(int top, int steps) {
        const int first_warp = top / warp_size, warp = shuffle(thread / warp_size, 0); // known to be uniform
        const bool has_row = thread >= top && thread < m;
        row.position = thread - top;
        Panel{ceil_div(m, warp_size) - first_warp, warp - first_warp, plan.reach}.factor(
            row, has_row, steps, &a(thread, top), a.across);
        if (has_row && thread < top + steps)
            plan.pivots.columns(item)(0, thread) = plan.first_row + top + row.pivot + 1;
        pasts[top + row.position] = {int16_t(thread), past.origin};
        __syncthreads();
        past = pasts[thread];
    }

    // The last round has no panel, and only makes the last exchanges.
    BATCHLAS_DEVICE_FUNCTION int32_t run() {
        const int steps = min_of(m, n);
#pragma unroll 1
        for (int first = 0, width = 1; width; first += width) {
            const int done = min_of(first, steps);
            width = min_of(panel_width, (first < steps ? steps : n) - first);
            read(row.at, plan.source.columns(item, plan.row_major).from(past.origin, first),
                 thread < m ? width : 0);
#pragma unroll 1
            for (int top = 0; top < done; top += panel_width)
                meet(top, min_of(panel_width, done - top), top + panel_width >= first, width > 0);
            past.latest = int16_t(thread);
            if (thread < done) {
                inspect(row.at);
                write(row.at, a.from(thread, first), width);
            }
            if (first < steps)
                factor(first, width);
        }
        const int least = -block_max(check.failed() ? 0 : -first_zero, reinterpret_cast<int *>(pasts));
        return !least ? BATCHLAS_INFO_NOT_FINITE : least < INT32_MAX ? least : 0;
    }
};

constexpr int most_threads = sizeof(T) == 16 ? 384 : most_warps * warp_size;

// In float, bounds of two slightly larger blocks leave a thread 56 registers, which is the fastest.
__global__ void __launch_bounds__(sizeof(T) == 4 ? most_threads + 64 : most_threads, sizeof(T) == 4 ? 2 : 1)
    factor(const __grid_constant__ Plan plan) {
    factor_items<Block>(plan);
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_lu_factor_left_looking)(batchlas_gpu *gpu, const batchlas_lu_job *job,
                                                                int otherwise) {
    const batchlas_view &a = job->task.a;
    const int threads = round_up(int(min_of<int64_t>(a.rows, most_threads)), warp_size);
    const size_t bytes = Panel::shared_bytes(threads) + threads * sizeof(Past) +
                         (2 + ceil_div<int64_t>(min_of(a.rows, a.cols), panel_width)) * sizeof(Square);
    if (a.rows > most_threads || bytes > size_t(gpu->card.shared_per_block))
        return BATCHLAS_TYPED(batchlas_lu_factor)(gpu, job, otherwise);
    const Plan plan = {LuPlan<T>::of(gpu, *job), job->first_row};
    return launch(gpu, factor, plan.vacancy.grid(gpu, a.batch, threads), threads, bytes, plan);
}
