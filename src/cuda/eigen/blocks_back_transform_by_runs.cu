// V = Q Z for real items, in double on the tensor cores. A run of 16 reflectors, the columns of Y, acts at
// once: Z -= Y M Y^T Z, with a triangle M that a first kernel finds. A warp keeps a tile of Z^T in registers.
// The layout in which the tensor cores leave a product also serves for a factor of the next, if the inner index
// is permuted, so Z never moves between lanes. Where several warps share the columns, they take blocks of 8
// rows in turn.
#include "cuda/eigen/blocks_stage.cuh"
#include "device/async.cuh"

namespace {

using Pair = Vec<double, 2>;

constexpr int run = BATCHLAS_RUN_LENGTH, tile_blocks = BATCHLAS_RUN_TILE_ROWS / 8, triangle_warps = 4;
constexpr int stretch = 2; // blocks between branches, whose loads and products overlap

template <class R> BATCHLAS_DEVICE_FUNCTION Pair pair_at(const R *first) {
    const auto x = *reinterpret_cast<const Vec<R, 2> *>(first);
    return {x.at[0], x.at[1]};
}

// The reflectors that a block's rows stand for in Y^T Z, and its columns in Z^T Y M^T. With these orders, a
// warp reads Y from shared memory without bank conflicts.
BATCHLAS_DEVICE_FUNCTION int summed_reflector(int row) { return (row & 4) | (row & 1) << 1 | (row & 2) >> 1; }
BATCHLAS_DEVICE_FUNCTION int applied_reflector(int col) { return col / 2 + col % 2 * 4; }

// An item's run from the pivot `first` on.
template <class R> struct Run {
    const Stage<R> &stage;
    int64_t item;
    int order, first;

    BATCHLAS_DEVICE_FUNCTION int count() const { return min_of(run, order - 1 - first); }
    BATCHLAS_DEVICE_FUNCTION int rows() const { return first + run; }

    // A run lies within one phase.
    BATCHLAS_DEVICE_FUNCTION const R *reflector(int j) const {
        return stage.reflectors(item) + (batchlas_reflector_start(&stage.work, first) +
                                         j * ((first | (batchlas_phase_step(&stage.work) - 1)) + 1));
    }

    // The three blocks of -M, by rows. Each has a pair of entries of a right factor for every lane.
    BATCHLAS_DEVICE_FUNCTION R *triangle() const {
        return stage.reflectors(item) + (batchlas_reflector_start(&stage.work, stage.work.n - 1) +
                                         first * (BATCHLAS_RUN_TRIANGLE / run));
    }
};

// A warp has a run. With G = Y^T Y, row j of M is tau(j) times: e(j), less G(j, i) times each earlier row i.
template <class R>
__global__ void __launch_bounds__(triangle_warps *warp_size)
    find_triangles(const __grid_constant__ Stage<R> stage) {
    const int64_t item = blockIdx.x / stage.blocks_per_item;
    const int lane = int(threadIdx.x) % warp_size, warp = int(threadIdx.x) / warp_size, major = lane / 4,
              minor = lane % 4;
    const batchlas_syev_item state = stage.work.items[item];
    const Run<R> own = {stage, item, state.order,
                        (int(blockIdx.x % stage.blocks_per_item) * triangle_warps + warp) * run};
    if (state.info || own.count() <= 0)
        return;
    Pair sums[3] = {};
#pragma unroll 4
    for (int row = 2 * minor; row < own.rows(); row += 8) {
        const Pair early = major < own.count() ? pair_at(own.reflector(major) + row) : Pair{},
                   late = major + 8 < own.count() ? pair_at(own.reflector(major + 8) + row) : Pair{};
#pragma unroll
        for (int i = 0; i < 2; i++) {
            multiply_block_pair(sums[0].at, sums[1].at, early.at[i], late.at[i], early.at[i]);
            multiply_blocks(sums[2].at, late.at[i], late.at[i]);
        }
    }
    Pair *const gram = shared_memory<Pair>() + warp * 3 * warp_size;
#pragma unroll
    for (int block = 0; block < 3; block++)
        gram[block * warp_size + lane] = sums[block];
    __syncwarp();
    if (lane >= run)
        return;
    double column[run];
#pragma unroll
    for (int j = 0; j < run; j++) {
        double sum = j == lane;
#pragma unroll
        for (int i = 0; i < run; i++)
            if (i < j)
                sum = multiply_add(-gram[(j / 8 + i / 8) * warp_size + j % 8 * 4 + i % 8 / 2].at[i % 2],
                                   column[i], sum);
        column[j] = j < own.count() ? stage.reflectors(item)[own.first + j] * sum : 0;
    }
    R *const to = own.triangle() + lane / 8 * 2 * warp_size + lane % 4 * 2 + lane / 4 % 2;
#pragma unroll
    for (int j = 0; j < run; j++)
        if (j >= 8 || lane < 8)
            to[j * 8] = R(-column[j / 8 * 8 + applied_reflector(j % 8)]);
}

template <class R> struct Plan {
    Stage<R> stage;
    int sharing; // warps, for the same columns
};

// Shared memory has two buffers that take turns for a run's triangle, two for each warp's rows of the run, and
// then each warp's share of Y^T Z.
template <class R> struct Transformer {
    static constexpr int ld = BATCHLAS_RUN_LD(int(sizeof(R))), wide = per_16_bytes<R>,
                         sums_ld = BATCHLAS_RUN_SUMS / run / 2;

    const Stage<R> &stage;
    const int64_t item;
    const int n, k, sharing;
    const int thread = int(threadIdx.x), lane = thread % warp_size, major = lane / 4, minor = lane % 4;
    const int warp = thread / warp_size, warps = int(blockDim.x) / warp_size, turn = warp % sharing;
    const int first_col =
        (int(blockIdx.x % stage.blocks_per_item) * warps + warp) / sharing * BATCHLAS_RUN_TILE_COLS;
    R *const buffers = shared_memory<R>() + 2 * BATCHLAS_RUN_TRIANGLE;
    Pair z[tile_blocks][2] = {};

    BATCHLAS_DEVICE_FUNCTION int first_row() const { return turn * 8 + 2 * minor; }

    // Calls body(entry, row within its pair, half of the columns) for each entry of a block, and then `step`.
    template <class Body, class Step> BATCHLAS_DEVICE_FUNCTION void each_entry(int rows, Body body, Step step) {
        rows -= first_row();
#pragma unroll
        for (int block = 0; block < tile_blocks; block++, rows -= sharing * 8, step())
#pragma unroll
            for (int at = 0; at < 4; at++)
                if (at % 2 < rows && first_col + at / 2 * 8 + major < k)
                    body(z[block][at / 2].at[at % 2], at % 2, at / 2);
    }

    // The wanted vectors are 0 in the rows of T's padding.
    BATCHLAS_DEVICE_FUNCTION void load() {
        const int padded = stage.work.padded;
        const R *from = stage.eigenvectors(item) + first_row() * padded + first_col + major;
        each_entry(
            padded, [&](double &entry, int row, int half) { entry = from[row * padded + 8 * half]; },
            [&] { from += sharing * 8 * padded; });
    }

    BATCHLAS_DEVICE_FUNCTION void store() {
        const Matrix<R> v = stage.problem.v.columns(item);
        const int down = stage.problem.upper ? 1 : -1;
        R *to = &v(stage.problem.upper ? first_row() : n - 1 - first_row(), first_col + major);
        each_entry(
            n, [&](double entry, int row, int half) { to[row * down + 8 * half * v.across] = R(entry); },
            [&] { to += sharing * 8 * down; });
    }

    BATCHLAS_DEVICE_FUNCTION R *triangle(int first) const {
        return shared_memory<R>() + first / run % 2 * BATCHLAS_RUN_TRIANGLE;
    }
    BATCHLAS_DEVICE_FUNCTION R *buffer(int first) const {
        return buffers + (2 * turn + first / run % 2) * run * ld;
    }
    BATCHLAS_DEVICE_FUNCTION Pair *sums_of(int which) const {
        return reinterpret_cast<Pair *>(buffers + 2 * sharing * run * ld) + which * run * sums_ld;
    }

    // Starts the copy of a run, which the warps that have the same rows share. The last is filled up with
    // zeros.
    BATCHLAS_DEVICE_FUNCTION void fetch(const Run<R> &from) const {
        if (from.count() <= 0)
            return;
        const int row = (lane * wide / 8 * sharing + turn) * 8 + lane * wide % 8;
#pragma unroll 1
        for (int j = warp / sharing; j < run; j += warps / sharing) {
            R *const to = buffer(from.first) + j * ld + lane * wide;
#pragma unroll
            for (int i = 0; i < BATCHLAS_RUN_TILE_ROWS; i += warp_size * wide)
                if (j >= from.count())
                    *reinterpret_cast<Vec<R, wide> *>(to + i) = {};
                else if (row + i * sharing < from.rows())
                    copy_async<16>(to + i, from.reflector(j) + row + i * sharing);
        }
#pragma unroll 1
        for (int i = thread * wide; i < BATCHLAS_RUN_TRIANGLE; i += int(blockDim.x) * wide)
            copy_async<16>(triangle(from.first) + i, from.triangle() + i);
        commit_copies();
    }

    // Whether the run reaches this block of the warp's rows.
    BATCHLAS_DEVICE_FUNCTION bool reaches(int first, int block) const {
        return (block * sharing + turn) * 8 < first + run && first_col < k;
    }

    // Leaves the warp's share of Y^T Z in shared memory, by rows, with the two halves of the columns
    // interleaved.
    BATCHLAS_DEVICE_FUNCTION void project(int first) const {
        const R *const y = buffer(first) + summed_reflector(major) * ld + 2 * minor;
        Pair early[2] = {}, late[2] = {};
#pragma unroll
        for (int block = 0; block < tile_blocks; block++) {
            if (block % stretch == 0 && !reaches(first, block))
                break;
            const Pair of_early = pair_at(y + block * 8), of_late = pair_at(y + block * 8 + 8 * ld);
#pragma unroll
            for (int at = 0; at < 4; at++)
                multiply_block_pair(early[at % 2].at, late[at % 2].at, of_early.at[at / 2], of_late.at[at / 2],
                                    z[block][at % 2].at[at / 2]);
        }
        Pair *const to = sums_of(warp) + summed_reflector(major) * sums_ld + 2 * minor;
#pragma unroll
        for (int i = 0; i < 2; i++) {
            to[i] = {early[0].at[i], early[1].at[i]};
            to[i + 8 * sums_ld] = {late[0].at[i], late[1].at[i]};
        }
    }

    // -Z^T Y M^T, as [half of the reflectors][half of the columns].
    BATCHLAS_DEVICE_FUNCTION void find_factors(int first, Pair (&factors)[2][2]) const {
        Pair sums[4] = {};
#pragma unroll 1
        for (int other = warp - turn; other < warp - turn + sharing; other++)
#pragma unroll
            for (int quad = 0; quad < 4; quad++) {
                const Pair x = sums_of(other)[(4 * quad + minor) * sums_ld + major];
                sums[quad] = {sums[quad].at[0] + x.at[0], sums[quad].at[1] + x.at[1]};
            }
#pragma unroll
        for (int block = 0; block < 3; block++) {
            const Pair entries = pair_at(triangle(first) + 2 * (block * warp_size + lane));
#pragma unroll
            for (int i = 0; i < 2; i++)
                multiply_block_pair(factors[block > 0][0].at, factors[block > 0][1].at,
                                    sums[block / 2 * 2 + i].at[0], sums[block / 2 * 2 + i].at[1],
                                    entries.at[i]);
        }
    }

    BATCHLAS_DEVICE_FUNCTION void update(int first) {
        Pair factors[2][2] = {};
        find_factors(first, factors);
        const R *const y = buffer(first) + minor * ld + major;
#pragma unroll
        for (int top = 0; top < tile_blocks; top += stretch) {
            if (!reaches(first, top))
                break;
#pragma unroll
            for (int quad = 0; quad < 4; quad++)
#pragma unroll
                for (int i = 0; i < stretch; i++)
                    multiply_block_pair(z[top + i][0].at, z[top + i][1].at, factors[quad / 2][0].at[quad % 2],
                                        factors[quad / 2][1].at[quad % 2], y[4 * quad * ld + (top + i) * 8]);
        }
    }

    // Runs only grow longer, so the buffers keep their first zeros past the end of each.
    BATCHLAS_DEVICE_FUNCTION void run_all() {
        load();
#pragma unroll 1
        for (int i = thread * wide; i < 2 * sharing * run * ld; i += int(blockDim.x) * wide)
            *reinterpret_cast<Vec<R, wide> *>(buffers + i) = {};
        __syncthreads();
        fetch({stage, item, n, 0});
#pragma unroll 1
        for (int first = 0; first < n - 1; first += run) {
            wait_for_copies();
            __syncthreads();
            fetch({stage, item, n, first + run});
            project(first);
            if (sharing > 1)
                __syncthreads();
            else
                __syncwarp();
            update(first);
        }
        store();
    }
};

template <class R>
__global__ void __launch_bounds__(BATCHLAS_RUN_MOST_WARPS *warp_size)
    transform(const __grid_constant__ Plan<R> plan) {
    const int64_t item = blockIdx.x / plan.stage.blocks_per_item;
    const batchlas_syev_item state = plan.stage.work.items[item];
    if (!state.info && state.wanted)
        Transformer<R>{plan.stage, item, state.order, state.wanted, plan.sharing}.run_all();
}

template <class R>
batchlas_status start(batchlas_gpu *gpu, const batchlas_syevx_task *task, const batchlas_blocks_work *work) {
    const int blocks_of_runs = ceil_div(work->n - 1, run * triangle_warps);
    const batchlas_status status =
        launch(gpu, find_triangles<R>, work->count * blocks_of_runs, triangle_warps * warp_size,
               triangle_warps * 3 * warp_size * sizeof(Pair), Stage<R>::of(gpu, task, work, blocks_of_runs));
    // Large blocks read the reflectors fewer times, and small ones overlap each other's loads and barriers.
    const int sharing = ceil_div<int>(work->n, BATCHLAS_RUN_TILE_ROWS),
              tiles = ceil_div<int>(int(task->w.cols), BATCHLAS_RUN_TILE_COLS);
    const int most = sharing > 2 ? BATCHLAS_RUN_MOST_WARPS : 4,
              blocks = ceil_div(tiles, max_of(most / sharing, 1)), warps = ceil_div(tiles, blocks) * sharing;
    return status ? status
                  : launch(gpu, transform<R>, work->count * blocks, warps * warp_size,
                           batchlas_run_bytes(work->n, sizeof(R), warps),
                           Plan<R>{Stage<R>::of(gpu, task, work, blocks), sharing});
}

} // namespace

batchlas_status batchlas_syev_transform_by_runs(batchlas_gpu *gpu, const batchlas_syevx_task *task,
                                                const batchlas_blocks_work *work) {
    return (batchlas_is_single(task->a.type) ? start<float> : start<double>)(gpu, task, work);
}
