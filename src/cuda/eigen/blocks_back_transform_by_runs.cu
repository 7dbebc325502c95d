// V = Q Z in double, on the tensor cores. A run of 8 reflectors, the columns of Y, acts at once: Z -= Y M Y^T
// Z, with a triangle M that a first kernel finds. A warp keeps a tile of Z^T in registers. The layout in which
// the tensor cores leave a product also serves for the left factor of the next, if the inner index is permuted,
// so nothing moves between lanes. Where several warps share the columns, they take blocks of 8 rows in turn.
#include "cuda/eigen/blocks_stage.cuh"
#include "device/async.cuh"

namespace {

using Pair = Vec<double, 2>;

constexpr int run = BATCHLAS_TRANSFORM_RUN, tile_blocks = BATCHLAS_RUN_TILE_ROWS / 8, triangle_warps = 4;

// The reflectors that a block's columns stand for: in Z^T Y, and in that times M^T. With these orders, a warp
// reads Y from shared memory without bank conflicts.
BATCHLAS_DEVICE_FUNCTION int summed_reflector(int col) { return (col & 4) | (col & 1) << 1 | (col & 2) >> 1; }
BATCHLAS_DEVICE_FUNCTION int applied_reflector(int col) { return col / 2 + col % 2 * 4; }

// An item's run from the pivot `first` on.
struct Run {
    const Stage<double> &stage;
    int64_t item;
    int order, first;

    BATCHLAS_DEVICE_FUNCTION int count() const { return min_of(run, order - 1 - first); }
    BATCHLAS_DEVICE_FUNCTION int rows() const { return first + run; }

    BATCHLAS_DEVICE_FUNCTION const Pair *reflector(int j) const {
        return reinterpret_cast<const Pair *>(stage.reflectors(item) +
                                              batchlas_reflector_start(&stage.work, first + j));
    }

    // -M, as each lane's two entries of a right factor.
    BATCHLAS_DEVICE_FUNCTION Pair *triangle() const {
        return reinterpret_cast<Pair *>(stage.reflectors(item) +
                                        batchlas_reflector_start(&stage.work, stage.work.n - 1) + first * run);
    }
};

// A warp has a run. With G = Y^T Y, row j of M is tau(j) times: e(j), less G(j, i) times each earlier row i.
__global__ void __launch_bounds__(triangle_warps *warp_size)
    find_triangles(const __grid_constant__ Stage<double> stage) {
    const int64_t item = blockIdx.x / stage.blocks_per_item;
    const int lane = int(threadIdx.x) % warp_size, warp = int(threadIdx.x) / warp_size, major = lane / 4,
              minor = lane % 4;
    const batchlas_syev_item state = stage.work.items[item];
    const Run own = {stage, item, state.order,
                     (int(blockIdx.x % stage.blocks_per_item) * triangle_warps + warp) * run};
    if (state.info || own.count() <= 0)
        return;
    Pair sums[2] = {};
#pragma unroll 4
    for (int pair = minor; pair < own.rows() / 2; pair += 4) {
        const Pair y = major < own.count() ? own.reflector(major)[pair] : Pair{};
        multiply_blocks(sums[0].at, y.at[0], y.at[0]);
        multiply_blocks(sums[1].at, y.at[1], y.at[1]);
    }
    Pair *const gram = shared_memory<Pair>() + warp * warp_size;
    gram[lane] = {sums[0].at[0] + sums[1].at[0], sums[0].at[1] + sums[1].at[1]};
    __syncwarp();
    if (lane >= run)
        return;
    double column[run];
#pragma unroll
    for (int j = 0; j < run; j++) {
        double sum = j == summed_reflector(lane);
#pragma unroll
        for (int i = 0; i < j; i++)
            sum = multiply_add(-gram[j * 4 + i / 2].at[i % 2], column[i], sum);
        column[j] = j < own.count() ? stage.reflectors(item)[own.first + j] * sum : 0;
    }
#pragma unroll
    for (int col = 0; col < run; col++)
        own.triangle()[col * 4 + lane / 2].at[lane % 2] = -column[applied_reflector(col)];
}

struct Plan {
    Stage<double> stage;
    int sharing; // warps, for the same columns
};

struct Transformer {
    const Stage<double> &stage;
    const int64_t item;
    const int n, k, sharing;
    const int thread = int(threadIdx.x), lane = thread % warp_size, major = lane / 4, minor = lane % 4;
    const int warp = thread / warp_size, warps = int(blockDim.x) / warp_size, turn = warp % sharing;
    const int first_col =
        (int(blockIdx.x % stage.blocks_per_item) * warps + warp) / sharing * BATCHLAS_RUN_TILE_COLS;
    const int ld = batchlas_run_ld(stage.work.n);
    Pair z[tile_blocks][2] = {};

    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_entry(Body body) {
#pragma unroll
        for (int block = 0; block < tile_blocks; block++)
#pragma unroll
            for (int at = 0; at < 4; at++) {
                const int row = (block * sharing + turn) * 8 + 2 * minor + at % 2,
                          col = first_col + at / 2 * 8 + major;
                if (row < n && col < k)
                    body(z[block][at / 2].at[at % 2], row, col);
            }
    }

    BATCHLAS_DEVICE_FUNCTION double *buffer(int first) const {
        return shared_memory<double>() + first / run % 2 * run * ld;
    }

    // Starts the copy of a run. The last one is filled up with zeros.
    BATCHLAS_DEVICE_FUNCTION void fetch(const Run &from) const {
        for (int j = warp; j < run && from.count() > 0; j += warps) {
            Pair *const to = reinterpret_cast<Pair *>(buffer(from.first) + j * ld);
            const Pair *const given = from.reflector(min_of(j, from.count() - 1));
            for (int pair = lane; pair < from.rows() / 2; pair += warp_size)
                if (j < from.count())
                    copy_async<16>(to + pair, given + pair);
                else
                    to[pair] = {};
        }
        commit_copies();
    }

    // Adds up the sums of the warps that share the columns.
    BATCHLAS_DEVICE_FUNCTION void merge(Pair (&sums)[2]) const {
        Pair *const all = reinterpret_cast<Pair *>(shared_memory<double>() + 2 * run * ld) + lane;
#pragma unroll
        for (int half = 0; half < 2; half++)
            all[(2 * warp + half) * warp_size] = sums[half], sums[half] = {};
        __syncthreads();
        for (int other = warp - turn; other < warp - turn + sharing; other++)
#pragma unroll
            for (int half = 0; half < 2; half++) {
                const Pair x = all[(2 * other + half) * warp_size];
                sums[half] = {sums[half].at[0] + x.at[0], sums[half].at[1] + x.at[1]};
            }
    }

    BATCHLAS_DEVICE_FUNCTION void reflect(const Run &own) {
        const Pair triangle = own.triangle()[lane];
        const int blocks = first_col < k ? ceil_div(own.rows() / 8 - turn, sharing) : 0;
        const double *y = buffer(own.first) + summed_reflector(major) * ld + turn * 8 + 2 * minor;
        Pair sums[2] = {}, odd[2] = {}, factors[2] = {};
#pragma unroll
        for (int block = 0; block < tile_blocks; block++, y += sharing * 8) {
            if (block >= blocks)
                break;
            const Pair rows = *reinterpret_cast<const Pair *>(y);
            multiply_block_pair(sums[0].at, sums[1].at, z[block][0].at[0], z[block][1].at[0], rows.at[0]);
            multiply_block_pair(odd[0].at, odd[1].at, z[block][0].at[1], z[block][1].at[1], rows.at[1]);
        }
#pragma unroll
        for (int at = 0; at < 4; at++)
            sums[at / 2].at[at % 2] += odd[at / 2].at[at % 2];
        if (sharing > 1)
            merge(sums);
#pragma unroll
        for (int i = 0; i < 2; i++)
            multiply_block_pair(factors[0].at, factors[1].at, sums[0].at[i], sums[1].at[i], triangle.at[i]);
        y = buffer(own.first) + minor * ld + turn * 8 + major;
#pragma unroll
        for (int block = 0; block < tile_blocks; block++, y += sharing * 8) {
            if (block >= blocks)
                break;
#pragma unroll
            for (int i = 0; i < 2; i++)
                multiply_block_pair(z[block][0].at, z[block][1].at, factors[0].at[i], factors[1].at[i],
                                    y[4 * i * ld]);
        }
    }

    BATCHLAS_DEVICE_FUNCTION void run_all() {
        const int padded = stage.work.padded;
        const double *const given = stage.eigenvectors(item);
        fetch({stage, item, n, 0});
        each_entry([&](double &entry, int row, int col) { entry = given[row * padded + col]; });
#pragma unroll 1
        for (int first = 0; first < n - 1; first += run) {
            wait_for_copies();
            __syncthreads();
            fetch({stage, item, n, first + run});
            reflect({stage, item, n, first});
        }
        const Matrix<double> v = stage.problem.v.columns(item);
        each_entry(
            [&](double entry, int row, int col) { v(stage.problem.upper ? row : n - 1 - row, col) = entry; });
    }
};

__global__ void __launch_bounds__(BATCHLAS_RUN_MOST_WARPS *warp_size)
    transform(const __grid_constant__ Plan plan) {
    const int64_t item = blockIdx.x / plan.stage.blocks_per_item;
    const batchlas_syev_item state = plan.stage.work.items[item];
    if (!state.info && state.wanted)
        Transformer{plan.stage, item, state.order, state.wanted, plan.sharing}.run_all();
}

} // namespace

batchlas_status batchlas_syev_transform_by_runs(batchlas_gpu *gpu, const batchlas_syevx_task *task,
                                                const batchlas_blocks_work *work) {
    const int blocks_of_runs = ceil_div(work->n - 1, run * triangle_warps);
    const batchlas_status status =
        launch(gpu, find_triangles, work->count * blocks_of_runs, triangle_warps * warp_size,
               triangle_warps * warp_size * sizeof(Pair), Stage<double>::of(gpu, task, work, blocks_of_runs));
    // Large blocks read the reflectors fewer times, and small ones overlap each other's loads and barriers.
    const int sharing = ceil_div<int>(work->n, BATCHLAS_RUN_TILE_ROWS),
              tiles = ceil_div<int>(int(task->w.cols), BATCHLAS_RUN_TILE_COLS);
    const int most = sharing > 2 ? BATCHLAS_RUN_MOST_WARPS : 4,
              blocks = ceil_div(tiles, max_of(most / sharing, 1)), warps = ceil_div(tiles, blocks) * sharing;
    return status ? status
                  : launch(gpu, transform, work->count * blocks, warps * warp_size,
                           batchlas_run_bytes(work->n, warps),
                           Plan{Stage<double>::of(gpu, task, work, blocks), sharing});
}
