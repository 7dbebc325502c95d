// Blocked substitution for many right-hand sides, which a block keeps in shared memory from the first row
// exchange to the last solve. The factor streams past in panels of a few columns, of which the next loads while
// one is used. For each panel a thread solves with its diagonal block for one right-hand side, and then the
// block's register tiles take the result off the remaining rows. Where all items share the factor, a block
// takes the right-hand sides of several.
//
// No zero is skipped, so a NaN or Inf off the diagonal always reaches x, and only x and the diagonal are
// checked.
#include "cuda/triangular/kernels.h"
#include "device/async.cuh"
#include "device/info.cuh"
#include "device/vacancy.cuh"
#include "device/warp_tile.cuh"
#include <batchlas/detail/substitution.cuh>

#include <type_traits>

namespace {

using T = BATCHLAS_SCALAR;
using Tile = std::conditional_t<is_single<Real<T>>, RegisterTile<T, 1, 4, 4>, WarpTile<T>>;

constexpr int most_threads = 256, most_prefetched_bytes = 64 * 1024;

struct Plan {
    Batch<T> a, b;
    Batch<int32_t> pivots;
    T alpha;
    batchlas_substitution passes[2];
    int pass_count;
    bool right, identity;
    int items;          // of a block
    Divisor item_width; // the right-hand sides that it takes at a time from each
    int order;          // the capacity, in whole panels
    Reporter report;
    Vacancy vacancy;

    // Shared memory holds two panels, the right-hand sides, a divider and a place for each row, and the infos.
    BATCHLAS_ANYWHERE int panel_ld() const { return order + 4; }
    BATCHLAS_ANYWHERE int x_ld() const { return order + 1; }
    BATCHLAS_ANYWHERE int entries(int panel) const {
        return 2 * panel * panel_ld() + items * item_width.value * x_ld();
    }
    size_t bytes(int panel) const {
        return entries(panel) * sizeof(T) + order * (sizeof(PivotDivider<T>) + 2 * sizeof(int)) +
               (items + 1) * sizeof(int32_t);
    }
};

template <int Panel> struct Block {
    const Plan &plan;
    const int64_t first_item;
    const int thread = int(threadIdx.x), threads = int(blockDim.x);
    const int items = int(min_of<int64_t>(plan.items, plan.b.shape.batch - first_item));
    const int n = int(plan.a.cols(first_item)), panels = ceil_div(n, Panel);
    const int64_t count = plan.right ? plan.b.sound_rows(first_item) : plan.b.cols(first_item);
    const Matrix<T> a = plan.a.matrix(first_item), b = plan.b.matrix(first_item, plan.right);

    const Matrix<T, int> x = {shared_memory<T>() + 2 * Panel * plan.panel_ld(), 1, plan.x_ld()};
    PivotDivider<T> *const dividers =
        reinterpret_cast<PivotDivider<T> *>(shared_memory<T>() + plan.entries(Panel));
    int *const places = reinterpret_cast<int *>(dividers + plan.order), *const partners = places + plan.order;
    int32_t *const factor_info = partners + plan.order, *const infos = factor_info + 1;

    BATCHLAS_DEVICE_FUNCTION Matrix<T, int> panel(int step) const {
        return {shared_memory<T>() + step % 2 * Panel * plan.panel_ld(), 1, plan.panel_ld()};
    }
    BATCHLAS_DEVICE_FUNCTION const batchlas_substitution &pass(int step) const {
        return plan.passes[step >= panels];
    }
    BATCHLAS_DEVICE_FUNCTION bool forward(int step) const { return pass(step).upper == pass(step).transposed; }
    BATCHLAS_DEVICE_FUNCTION int left(int step) const {
        const int index = step < panels ? step : step - panels;
        return Panel * (forward(step) ? index : panels - 1 - index);
    }

    BATCHLAS_DEVICE_FUNCTION void merge(int32_t *entry, int32_t info) const {
        if (plan.pivots.exists())
            merge_info_into<Precedence::code>(entry, info);
        else
            merge_info_into(entry, info);
    }

    BATCHLAS_DEVICE_FUNCTION void prefetch_columns(Matrix<T> from, int64_t cols) const {
        constexpr int run = 64 / sizeof(T);
        if (from.down != 1 || cols * n * int64_t(sizeof(T)) > most_prefetched_bytes)
            return;
        const Divisor runs = Divisor::of(ceil_div(n, run));
        for (int at = thread; at < runs.value * cols; at += threads)
            prefetch(&from((at - runs.quotient(at) * runs.value) * run, runs.quotient(at)));
    }

    // The strict triangle's part of a panel, among zeros. Neighbouring threads take neighbouring addresses.
    BATCHLAS_DEVICE_FUNCTION void fetch_panel(int step) const {
        const int first = left(step), lanes = threads / Panel;
        const bool down = forward(step), transposed = pass(step).transposed;
        const int j = transposed ? thread % Panel : thread / lanes, col = first + j,
                  end = down ? panels * Panel : first + Panel;
        int i = (down ? first : 0) + (transposed ? thread / Panel : thread - j * lanes);
        const T *from = transposed ? &a(col, i) : &a(i, col);
        const int64_t apart = lanes * (transposed ? a.across : a.down);
        for (T *to = &panel(step)(i, j); i < end; i += lanes, from += apart, to += lanes) {
            if (down ? i > col && i < n : i < col && col < n)
                scatter_async<sizeof(T)>(to, from);
            else
                *to = T{};
        }
    }

    // Finds the dividers, and where the exchanges take each row.
    BATCHLAS_DEVICE_FUNCTION void prepare() const {
        for (int slot = thread; slot <= items; slot += threads)
            factor_info[slot] = 0;
        __syncthreads();
        const bool divides = !plan.passes[0].unit || !plan.passes[plan.pass_count - 1].unit;
        for (int i = thread; i < panels * Panel; i += threads) {
            const T diagonal = i < n && divides ? a(i, i) : number<T>(1);
            const int partner =
                i < n && plan.pivots.exists() ? max_of(plan.pivots(0, i, first_item), 0) - 1 : i;
            const bool in_range = i >= n || unsigned(partner) < unsigned(n);
            dividers[i] = PivotDivider<T>::of(diagonal);
            partners[i] = in_range ? partner : i;
            merge(factor_info, !in_range              ? BATCHLAS_INFO_SHAPES_DISAGREE
                               : !is_finite(diagonal) ? BATCHLAS_INFO_NOT_FINITE
                               : is_zero(diagonal)    ? i + 1
                                                      : 0);
        }
        __syncthreads();
        for (int i = thread; i < panels * Panel; i += threads) {
            int place = i;
#pragma unroll 4
            for (int k = 0; k < (plan.pivots.exists() ? n : 0); k++)
                place = exchanged(place, k, partners[k]);
            places[i] = place;
        }
        __syncthreads();
    }

    // Calls body(row, slot, column, entry of x, entry of b, whether b has it) for all rows of the panels.
    // A thread keeps to one row, which with `exchanged` has moved in x.
    template <class Body>
    BATCHLAS_DEVICE_FUNCTION void each_entry(int64_t first, int columns, bool exchanged, Body body) const {
        const Divisor lanes = Divisor::of(min_of(panels * Panel, threads));
        const int step = lanes.quotient(threads), start = lanes.quotient(thread);
#pragma unroll 1
        for (int row = thread - start * lanes.value; start < step && row < panels * Panel; row += lanes.value) {
            T *near = &x(exchanged ? places[row] : row, start), *far = &b(row, first + start);
            const bool present = row < n && count;
            if (plan.items == 1) {
#pragma unroll 4
                for (int column = start; column < columns;
                     column += step, near += step * x.across, far += step * b.across)
                    body(row, 0, column, near, far, present);
                continue;
            }
#pragma unroll 1
            for (int column = start; column < columns; column += step, near += step * x.across) {
                const int slot = plan.item_width.quotient(column), col = column - slot * plan.item_width.value;
                body(row, slot, col, near, &b(row, first + col) + slot * plan.b.shape.stride, present);
            }
        }
    }

    template <bool Forward> BATCHLAS_DEVICE_FUNCTION void solve_diagonal_block(int step, int column) const {
        const batchlas_substitution how = pass(step);
        const int first = left(step);
        const Matrix<T, int> block = panel(step).from(first, 0);
        T own[Panel], *const stored = &x(first, column);
#pragma unroll
        for (int i = 0; i < Panel; i++)
            own[i] = conjugate_if(how.conjugated, stored[i]);
#pragma unroll
        for (int turn = 0; turn < Panel; turn++) {
            const int j = Forward ? turn : Panel - 1 - turn;
            if (!how.unit)
                own[j] = dividers[first + j](own[j]);
#pragma unroll
            for (int i = Forward ? j + 1 : 0; i < (Forward ? Panel : j); i++)
                own[i] = multiply_add(-block(i, j), own[j], own[i]);
            stored[j] = conjugate_if(how.conjugated, own[j]);
        }
    }

    BATCHLAS_DEVICE_FUNCTION void update(int step, int columns) const {
        const int first = left(step), top = forward(step) ? first + Panel : 0,
                  rows = forward(step) ? n - top : first;
        const bool conjugated = pass(step).conjugated;
        const Factors<T> subtracts = {number<T>(-1), {}, true, false, conjugated, Real<T>(conjugated ? -1 : 1)};
        const int down = ceil_div(max_of(rows, 0), Tile::rows), across = ceil_div(columns, Tile::cols);
        const Divisor by_down = Divisor::of(max_of(down, 1));
#pragma unroll 1
        for (int index = thread / Tile::threads; index < down * across; index += threads / Tile::threads) {
            const int j = by_down.quotient(index);
            Tile tile(index - j * down, j, down, across, rows, columns);
            tile.template multiply<2>(panel(step).from(top, 0), x.from(first, 0), Panel, conjugated);
            tile.finish(x.from(top, 0), subtracts);
        }
    }

    BATCHLAS_DEVICE_FUNCTION void load(int64_t first, int columns) const {
        each_entry(first, columns, !plan.passes[0].transposed,
                   [&](int row, int, int col, T *near, const T *far, bool present) {
                       if (present && !plan.identity)
                           scatter_async<sizeof(T)>(near, far);
                       else
                           *near = number<T>(present && row == int(first) + col);
                   });
    }

    // Solves for the right-hand sides from `first` on.
    BATCHLAS_DEVICE_FUNCTION void solve(int64_t first, int columns) const {
        fetch_panel(0);
        load(first, columns);
#pragma unroll 1
        for (int step = 0; step < plan.pass_count * panels; step++) {
            await_copies_in_block();
            if (step + 1 < plan.pass_count * panels)
                fetch_panel(step + 1);
#pragma unroll 1
            for (int column = thread; column < columns; column += threads) {
                if (!step && !is_zero(plan.alpha - number<T>(1)))
                    for (int i = 0; i < n; i++)
                        x(i, column) = plan.alpha * x(i, column);
                if (forward(step))
                    solve_diagonal_block<true>(step, column);
                else
                    solve_diagonal_block<false>(step, column);
            }
            __syncthreads();
            if constexpr (Panel > 4)
                update(step, columns);
        }
        each_entry(first, columns, plan.passes[0].transposed,
                   [&](int, int slot, int, const T *near, T *far, bool present) {
                       const T value = *near;
                       if (!is_finite(value))
                           merge(&infos[slot], BATCHLAS_INFO_NOT_FINITE);
                       if (present)
                           *far = value;
                   });
        __syncthreads();
    }

    BATCHLAS_DEVICE_FUNCTION void spoil(int slot) const {
        for (int64_t at = thread; at < n * count; at += threads)
            (&b(at % n, at / n))[slot * plan.b.shape.stride] = not_a_number<T>();
    }

    // An item without right-hand sides solves for 0, which shows whether its factors are finite.
    BATCHLAS_DEVICE_FUNCTION void run() const {
        const int width = plan.item_width.value;
        if (n && plan.items == 1) {
            prefetch_columns(a, plan.pivots.exists() ? n : 0);
            prefetch_columns(b, plan.identity ? 0 : min_of<int64_t>(count, width));
        }
        prepare();
        for (int64_t first = 0; n && (!first || first < count); first += width)
            solve(first, (items - 1) * width + int(max_of<int64_t>(min_of<int64_t>(width, count - first), 1)));
        bool failed = false;
        for (int slot = thread; slot < items; slot += threads) {
            merge(&infos[slot], *factor_info);
            plan.report(first_item + slot, infos[slot]);
            failed |= infos[slot] != 0;
        }
        if (!__syncthreads_or(failed))
            return;
        for (int slot = 0; slot < items; slot++)
            if (infos[slot])
                spoil(slot);
        __syncthreads();
    }
};

template <int Panel>
__global__ void __launch_bounds__(most_threads, sizeof(T) > 8 ? 2 : 3)
    solve_on_chip(const __grid_constant__ Plan plan) {
#pragma unroll 1
    for (int64_t first = int64_t(blockIdx.x) * plan.items; first < plan.b.shape.batch && !plan.vacancy(first);
         first += int64_t(gridDim.x) * plan.items)
        Block<Panel>{plan, first}.run();
}

template <int Panel> batchlas_status start(batchlas_gpu *gpu, const batchlas_on_chip_solve &s) {
    const auto tuning = batchlas_tuning_for(&gpu->card, s.a.type).trsm;
    Plan plan = {Batch<T>::of(s.a),
                 Batch<T>::of(s.b),
                 Batch<int32_t>::of(s.pivots),
                 from_scalar<T>(s.alpha),
                 {s.passes[0], s.passes[1]},
                 s.pass_count,
                 s.right,
                 s.identity,
                 1,
                 {},
                 round_up(int(s.a.rows), Panel),
                 Reporter::of(gpu, s.report),
                 Vacancy::of(gpu, s.a)};
    const int64_t count = max_of<int64_t>(s.right ? s.b.rows : s.b.cols, 1);
    const int most = max_of(
        min_of(Panel > 4 ? tuning.most_rhs : most_threads, tuning.rhs_bytes / int(sizeof(T)) / plan.x_ld()), 1);
    plan.item_width = Divisor::of(int(ceil_div(count, ceil_div<int64_t>(count, most))));
    if (batchlas_view_is_shared(&s.a) && (!s.pivots.type || batchlas_view_is_shared(&s.pivots)) &&
        !batchlas_view_is_irregular(&s.b))
        plan.items = int(max_of<int64_t>(most / count, 1));
    const int columns = plan.items * plan.item_width.value;
    const int per_thread = tuning.entries_per_thread * (batchlas_view_is_mixed(&s.b) ? 2 : 1);
    const int threads =
        min_of(round_up(ceil_div(columns * plan.order, per_thread), warp_size), tuning.most_threads);
    return launch(gpu, solve_on_chip<Panel>,
                  plan.vacancy.grid(gpu, ceil_div<int64_t>(s.b.batch, plan.items), threads), threads,
                  plan.bytes(Panel), plan);
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_solve_on_chip)(batchlas_gpu *gpu, const batchlas_on_chip_solve *solve) {
    return solve->a.rows <= 4 ? start<4>(gpu, *solve) : start<8>(gpu, *solve);
}
