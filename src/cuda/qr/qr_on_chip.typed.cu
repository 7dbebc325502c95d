// geqrf, orgqr and ormqr on chip. A group of threads owns an item, and a block holds as many groups as fill it.
// The group keeps a panel of whole columns in registers: `down` lanes share each column, and `across` such
// subgroups take turns at the columns, so that all stay busy as the factorisation moves right. The panel meets
// the earlier reflectors, which pass through shared memory; is factored, for geqrf; and is stored once. A small
// item is one panel, and the smallest belong to a single thread.
#include "cuda/qr/column_scaling.cuh"
#include "cuda/qr/whole_columns.cuh"
#include "cuda/tuning/tuning.h"
#include "device/async.cuh"
#include "device/info.cuh"
#include "device/lookahead.cuh"
#include "device/staging.cuh"
#include "device/vacancy.cuh"
#include <batchlas/detail/qr.cuh>

namespace {

using T = BATCHLAS_SCALAR;
using R = Real<T>;

constexpr int most_threads = 512, least_threads = 128;
constexpr int small_threads = 64;         // of a block whose groups have whole columns in each lane
constexpr int tile_cols = 32 / sizeof(T); // 8 rows of them take 64 registers

struct Plan {
    TileMover<T> target, reflectors; // they take turns in the same shared memory
    Batch<T> tau;
    int rows, count; // of the reflectors
    int64_t cols, batch;
    int across, items;
    Divisor down, group; // threads of a column, and of an item
    Divisor depth;       // reflectors in shared memory at a time
    int taus_offset, flags_offset, exchange_offset;
    bool within_warps; // no group spans two
    bool forms, adjoint, conjugated, quiet;
    batchlas_magnitudes magnitudes;
    Reporter report;
    Vacancy vacancy;
    Lookahead lookahead;
    const int32_t *skips; // optional: each block's columns, where one with none has only to report
};

// A `Down` other than 0 fixes the lanes of a column, which takes most of the address arithmetic out of a step.
// With one lane, a `GroupSize` other than 0 promises a single panel and so many threads. Four or more factor it
// by whole_columns.cuh, and fewer unroll the steps.
template <int Rows, int Cols, bool Factors, int Down, int GroupSize> struct Block {
    static constexpr int steps_unrolled = max_of(GroupSize, 1);

    const Plan &plan;
    const int64_t first_item = int64_t(blockIdx.x) * plan.items;
    const int items = int(min_of<int64_t>(plan.items, plan.batch - first_item));
    const int down = Down ? Down : plan.down.value, across = GroupSize ? GroupSize : plan.across,
              group = GroupSize ? GroupSize : plan.group.value;
    const int place = GroupSize ? int(threadIdx.x) / group : plan.group.quotient(int(threadIdx.x));
    const int rank = int(threadIdx.x) - place * group,
              subgroup = Down ? int(unsigned(rank) / down) : plan.down.quotient(rank);
    // A thread without an item takes part in every step, but writes nothing.
    const bool active = place < items;
    const int slot = place < plan.items ? place : 0;
    T *const shared = shared_memory<T>(), *const taus = shared + plan.taus_offset;
    int *const flags = reinterpret_cast<int *>(shared_memory() + plan.flags_offset);
    Tile<T, Rows, Cols, GroupSize != 0> tile = {};
    int magnitudes[Cols] = {};

    BATCHLAS_DEVICE_FUNCTION explicit Block(const Plan &plan) : plan(plan) {
        tile.subgroup = {down, shared_memory() + plan.exchange_offset};
        tile.top = (rank & (down - 1)) * per_16_bytes<T>;
    }

    BATCHLAS_DEVICE_FUNCTION int column(int c) const { return c * across + subgroup; }

    BATCHLAS_DEVICE_FUNCTION T *staged(int col) const {
        return shared + slot * plan.target.shared_stride + col * plan.target.shared_ld;
    }

    BATCHLAS_DEVICE_FUNCTION void sync_group() const {
        if (GroupSize || plan.within_warps)
            __syncwarp();
        else
            __syncthreads();
    }

    BATCHLAS_DEVICE_FUNCTION T *tau_at(int index) const { return taus + slot * plan.depth.value + index; }
    BATCHLAS_DEVICE_FUNCTION T oriented(T x) const {
        return choose(!Factors && plan.conjugated, conjugate(x), x);
    }
    BATCHLAS_DEVICE_FUNCTION R unscale(int c) const {
        return plan.magnitudes.data ? 1 : scaling_for<R>(magnitudes[c]).unscale;
    }

    BATCHLAS_DEVICE_FUNCTION void flag_unless_finite(int magnitude) const {
        if (!Scaling<R>::of(magnitude).finite && active)
            atomicOr(&flags[slot], 1);
    }

    // Calls `body` with the shared and the global place of `count` of each item's tau. Those that an item lacks
    // become 0, so that its kernel may take it for one of the capacity, padded with zeros.
    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_tau(int first, int count, Body body) const {
        for (int index = int(threadIdx.x); index < items * plan.depth.value; index += int(blockDim.x)) {
            const int item = plan.depth.quotient(index), j = index - item * plan.depth.value;
            if (j < count && first + j < plan.tau.cols(first_item + item))
                body(taus[index], plan.tau.columns(first_item + item)(0, first + j));
            else
                taus[index] = T{};
        }
    }

    BATCHLAS_DEVICE_FUNCTION void load(int64_t first, int width) {
        const bool forms = !Factors && plan.forms;
        if (!forms)
            plan.target.fetch(shared, {first_item, 0, first}, items, {plan.rows, width});
        if constexpr (GroupSize != 0)
            plan.lookahead();
        await_copies_in_block();
#pragma unroll
        for (int c = 0; c < Cols; c++) {
            const int height = active && column(c) < width ? plan.rows : 0;
            if (height)
                tile.read(tile.a[c], staged(column(c)));
#pragma unroll
            for (int r = 0; r < Rows; r++) {
                const T entry =
                    choose(forms, number<T>(tile.row(r) == int(first) + column(c)), oriented(tile.a[c][r]));
                tile.a[c][r] = choose(tile.row(r) < height, entry, T{});
            }
            magnitudes[c] = tile.magnitude(c);
        }
        tile.subgroup.maximum(magnitudes);
#pragma unroll
        for (int c = 0; c < Cols; c++) {
            if (plan.magnitudes.data && !tile.top && active && column(c) < width)
                plan.magnitudes.data[(first_item + slot) * plan.magnitudes.stride + first + column(c)] =
                    magnitudes[c];
            if (const R scale = scaling_for<R>(magnitudes[c]).scale; scale != 1) {
                flag_unless_finite(magnitudes[c]);
#pragma unroll
                for (int r = 0; r < Rows; r++)
                    tile.a[c][r] = scale * tile.a[c][r];
            }
        }
    }

    // Applies the first `count` reflectors: forwards for Q^H, and backwards for Q.
    BATCHLAS_DEVICE_FUNCTION void apply(int count) {
        const bool adjoint = Factors || plan.adjoint;
        for (int done = 0; done < count; done += plan.depth.value) {
            const int length = min_of(plan.depth.value, count - done),
                      first = adjoint ? done : count - done - length;
            const int skipped = first & -per_16_bytes<T>;
            __syncthreads();
            plan.reflectors.fetch(shared + skipped, {first_item, skipped, first}, items,
                                  {plan.rows - skipped, length});
            each_tau(first, length, [&](T &to, T from) { to = choose(adjoint, conjugate(from), from); });
            await_copies_in_block();
#pragma unroll 1
            for (int j = subgroup; active && j < length; j += across)
                tile.complete(staged(j), first + j, plan.rows);
            sync_group();
#pragma unroll 1
            for (int step = 0; step < length; step++) {
                const int j = adjoint ? step : length - 1 - step;
                tile.template reflect<0>(staged(j), first + j, *tau_at(j));
            }
        }
        if (count)
            __syncthreads();
    }

    // Factors the panel's first `count` columns. Register indices must be constants, so there is one loop for
    // each column of the tile.
    template <int C = 0> BATCHLAS_DEVICE_FUNCTION void factor(int first, int count) {
        if (C * across >= count)
            return;
        R beta = 0;
#pragma unroll steps_unrolled
        for (int j = C * across; j < (C + 1) * across; j++) {
            if (j >= count)
                break;
            const bool owner = j == column(C) && active;
            if (GroupSize || down > warp_size || __any_sync(all_lanes, owner)) {
                const ColumnReflector<T> h = tile.template find<C>(owner, first + j, staged(j));
                beta = owner ? h.beta : beta;
                if (owner && !tile.top)
                    *tau_at(j) = h.tau;
            }
            sync_group();
            tile.template reflect<C>(staged(j), first + j, conjugate(*tau_at(j)));
        }
        sync_group();
        if (active && column(C) < count)
            tile.template retire<C>(staged(column(C)), first + column(C), beta, unscale(C));
        if constexpr (C + 1 < Cols)
            factor<C + 1>(first, count);
    }

    // Stores the panel, whose first `factored` columns are in shared memory already.
    BATCHLAS_DEVICE_FUNCTION void store(int64_t first, int width, int factored) {
#pragma unroll
        for (int c = 0; c < Cols; c++) {
            if (!active || column(c) < factored || column(c) >= width)
                continue;
            if constexpr (!Factors)
                flag_unless_finite(tile.magnitude(c));
            const R restore = unscale(c);
            tile.write(staged(column(c)), 0, [&](int r) { return restore * oriented(tile.a[c][r]); });
        }
        __syncthreads();
        plan.target.store(shared, {first_item, 0, first}, items, {plan.rows, width});
        if constexpr (Factors)
            each_tau(int(first), factored, [](T from, T &to) { to = from; });
        __syncthreads();
    }

    BATCHLAS_DEVICE_FUNCTION void run() {
        if (int(threadIdx.x) < items)
            flags[threadIdx.x] = 0;
        const int most = Cols * across;
        for (int64_t done = 0; done < (GroupSize ? most : plan.cols); done += most) {
            // Q is formed from the right, where the reflectors that it overwrites are needed least.
            const bool forms = !Factors && plan.forms;
            const int width = int(min_of<int64_t>(most, plan.cols - done));
            const int64_t first = forms ? plan.cols - done - width : done;
            const int64_t needed = Factors ? first : forms ? first + width : plan.count;
            const int earlier = GroupSize ? 0 : int(min_of<int64_t>(plan.count, needed));
            const int factored = Factors ? min_of(width, plan.count - earlier) : 0;
            load(first, width);
            apply(earlier);
            if constexpr (GroupSize >= 4)
                WholeColumns<T, Rows, Cols, GroupSize>{tile.a,   rank, active, staged(0), plan.target.shared_ld,
                                                       tau_at(0)}
                    .factor_columns(factored, [&](int c) { return unscale(c); });
            else if constexpr (Factors)
                factor(earlier, factored);
            store(first, width, factored);
        }
        if (!active)
            return;
        for (int j = rank; Factors && flags[slot] && j < plan.tau.cols(first_item + slot); j += group)
            plan.tau(0, j, first_item + slot) = number<T>(NAN);
        if (!rank && !plan.quiet)
            plan.report(first_item + slot, flags[slot] ? BATCHLAS_INFO_NOT_FINITE : 0);
    }
};

// Blocks on a multiprocessor, as a limit on the registers of a thread with whole columns.
template <int Rows, int Cols>
constexpr int small_blocks = Rows *Cols * sizeof(T) > 320 ? 4
                             : Rows > 8 && is_complex<T>  ? 6
                             : Rows > 4                   ? 8
                                                          : 12;

template <int Rows, int Cols, bool Factors, int Down, int GroupSize>
__global__ void __launch_bounds__(GroupSize ? small_threads : most_threads,
                                  GroupSize ? small_blocks<Rows, Cols> : 1)
    householder(const __grid_constant__ Plan plan) {
    if (!GroupSize && plan.skips && !plan.skips[blockIdx.x]) {
        if (!threadIdx.x && !plan.quiet)
            plan.report(blockIdx.x, 0);
    } else if (!plan.vacancy(int64_t(blockIdx.x) * plan.items)) {
        Block<Rows, Cols, Factors, Down, GroupSize>(plan).run();
    }
}

// The number of subgroups that covers the columns in the fewest panels, evenly.
int subgroups_for(int64_t columns_of_tiles, int most) {
    return int(ceil_div(columns_of_tiles, ceil_div<int64_t>(columns_of_tiles, most)));
}

template <int Rows, int Cols, bool Factors, int Down = 0, int GroupSize = 0>
batchlas_status start(batchlas_gpu *gpu, const batchlas_qr_task &task, const batchlas_qr_step &step) {
    const batchlas_view &target = step.kind == BATCHLAS_QR_APPLY ? task.c : task.a;
    Plan plan = {};
    plan.rows = int(task.a.rows);
    plan.count = int(task.tau.cols);
    plan.cols = task.right ? target.rows : target.cols;
    plan.batch = target.batch;
    plan.down = Divisor::of(Group::covering(ceil_div(plan.rows, Rows), most_threads));
    const int threads = min_of(step.threads, batchlas_qr_chip_threads(gpu));
    plan.across = GroupSize
                      ? GroupSize
                      : subgroups_for(ceil_div<int64_t>(plan.cols, Cols), max_of(threads / plan.down.value, 1));
    plan.group = Divisor::of(plan.down.value * plan.across);
    plan.within_warps = warp_size % plan.group.value == 0;
    // A small batch is spread over the card, in whole warps.
    const int64_t spread = round_up<int64_t>(ceil_div<int64_t>(plan.batch, gpu->card.multiprocessors),
                                             max_of(warp_size / plan.group.value, 1));
    plan.items =
        max_of(int(min_of<int64_t>((GroupSize ? small_threads : least_threads) / plan.group.value, spread)), 1);
    const int width = int(min_of<int64_t>(plan.cols, Cols * plan.across));
    const int capacity = plan.across * tile_cols * max_of(least_threads / (plan.items * plan.group.value), 1);
    plan.depth = Divisor::of(Factors ? width : max_of(min_of(plan.count, capacity), 1));
    plan.target = TileMover<T>::of(target, task.right, {plan.rows, width}, false);
    plan.reflectors =
        TileMover<T>::of(batchlas_reflectors_of(&task), false, {plan.rows, plan.depth.value}, false);
    plan.tau = Batch<T>::of(task.tau);
    // Columns have space for all the tile's rows. Odd numbers of vectors put neighbours in different banks.
    constexpr int wide = per_16_bytes<T>;
    const int vecs = Rows * plan.down.value / wide | 1;
    plan.target.shared_ld = plan.reflectors.shared_ld = vecs * wide;
    plan.target.shared_stride = plan.reflectors.shared_stride =
        (vecs * max_of(width, plan.depth.value) | 1) * wide;
    plan.taus_offset = plan.items * plan.target.shared_stride;
    plan.flags_offset = (plan.taus_offset + plan.items * plan.depth.value) * int(sizeof(T));
    plan.exchange_offset = round_up(plan.flags_offset + plan.items * int(sizeof(int)), 16);
    plan.forms = step.kind == BATCHLAS_QR_FORM;
    // c op(Q) is the transpose of op(Q)^T c^T, and conj(Q) c is the conjugate of Q conj(c).
    plan.adjoint = task.adjoint != task.right;
    plan.conjugated = task.conjugated != task.right;
    plan.quiet = step.quiet;
    plan.magnitudes = step.magnitudes;
    plan.report = Reporter::of(gpu, task.report);
    plan.vacancy = Vacancy::of(gpu, task.a);
    if (GroupSize)
        plan.lookahead =
            Lookahead::of(target, plan.items, batchlas_tuning_for(&gpu->card, target.type).lookahead_bytes);
    if (plan.items == 1 && step.kind != BATCHLAS_QR_APPLY && !step.magnitudes.data)
        plan.skips = plan.vacancy.sizes;
    const int block_threads = round_up(plan.items * plan.group.value, warp_size);
    plan.target.share(plan.items, block_threads);
    plan.reflectors.share(plan.items, block_threads);
    return launch(gpu, householder<Rows, Cols, Factors, Down, GroupSize>,
                  ceil_div<int64_t>(plan.batch, plan.items), block_threads,
                  plan.exchange_offset + Group::exchange_bytes(plan.down.value), plan);
}

// The kernel whose columns have `down` lanes. Floats have the most columns in registers, and so the fewest
// registers left for addresses.
template <int Down>
batchlas_status start_factoring(batchlas_gpu *gpu, const batchlas_qr_task &task, const batchlas_qr_step &step,
                                int down) {
    if constexpr (Down > (is_single<T> ? 64 : 16))
        return start<8, tile_cols, true>(gpu, task, step);
    else
        return down == Down ? start<8, tile_cols, true, Down>(gpu, task, step)
                            : start_factoring<2 * Down>(gpu, task, step, down);
}

template <int Order, int GroupSize>
batchlas_status start_whole_columns(batchlas_gpu *gpu, const batchlas_qr_task &task,
                                    const batchlas_qr_step &step) {
    return start<Order, Order / GroupSize, true, 1, GroupSize>(gpu, task, step);
}

template <class U = T>
batchlas_status start_factoring(batchlas_gpu *gpu, const batchlas_qr_task &task, const batchlas_qr_step &step) {
    constexpr int few = min_of(tile_cols, 4);
    const int64_t size = max_of(task.a.rows, task.a.cols);
    if (size <= 4)
        return start<4, few, true, 1, 4 / few>(gpu, task, step);
    if (size <= 8)
        return start<8, tile_cols, true, 1, 8 / tile_cols>(gpu, task, step);
    // Whole columns suit items that are not thin. Beyond 16 rows, complex doubles would outgrow the registers.
    constexpr int bytes = sizeof(U);
    if (2 * min_of(task.a.rows, task.a.cols) > size) {
        if constexpr (bytes < 16) {
            if (size <= 12)
                return start_whole_columns<12, 4>(gpu, task, step);
            if (size > 16 && size <= 24)
                return start_whole_columns<24, 8>(gpu, task, step);
            if (size > 24 && size <= 32)
                return start_whole_columns<32, 2 * bytes>(gpu, task, step);
        }
        if (size <= 16)
            return start_whole_columns<16, min_of(bytes, 8)>(gpu, task, step);
    }
    return start_factoring<2>(gpu, task, step,
                              Group::covering(ceil_div<int64_t>(task.a.rows, 8), most_threads));
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_qr_on_chip)(batchlas_gpu *gpu, const batchlas_qr_task *task,
                                                    const batchlas_qr_step *step) {
    if (step->kind == BATCHLAS_QR_FACTOR)
        return start_factoring(gpu, *task, *step);
    const int64_t vectors = step->kind == BATCHLAS_QR_FORM ? task->a.cols
                            : task->right                  ? task->c.rows
                                                           : task->c.cols;
    return 2 * vectors <= tile_cols ? start<8, 1, false>(gpu, *task, *step)
                                    : start<8, tile_cols, false>(gpu, *task, *step);
}
