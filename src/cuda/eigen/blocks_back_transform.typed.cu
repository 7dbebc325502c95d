// V = Q Z. Columns stay in registers while the reflectors, shortest first, stream through shared memory. A
// group of `lanes` neighbours shares a few columns, and its rows are dealt out in vectors of 16 bytes, so that
// a short reflector is spread over the whole group. Register indices must be constants, so there is a loop for
// each phase.
#include "cuda/eigen/blocks_stage.cuh"

namespace {

using T = BATCHLAS_SCALAR;
using R = Real<T>;

constexpr int per_vector = per_16_bytes<T>, most_warps = 8;
using Entries = Vec<T, per_vector>;

// A thread holds the same number of entries in either form.
template <bool Wide> struct Transformer {
    static constexpr int rows = BATCHLAS_BLOCKS_ROWS * (Wide ? 2 : 1),
                         cols = (sizeof(T) == 16 ? 2 : 4) / (Wide ? 2 : 1), vecs = rows / per_vector;
    static constexpr int run_length = BATCHLAS_TRANSFORM_RUN / (Wide ? 2 : 1); // reflectors between barriers

    const Stage<T> &stage;
    const int64_t item;
    const int n, k, lanes = stage.work.lanes, step = batchlas_phase_step(&stage.work);
    const int lane = int(threadIdx.x) & (lanes - 1);
    const int first_col = int(blockIdx.x % stage.blocks_per_item * blockDim.x + threadIdx.x) / lanes * cols;
    T *const taus = shared_memory<T>(), *const buffers = taus + round_up(stage.work.n, 4);
    T z[rows][cols];

    BATCHLAS_DEVICE_FUNCTION Transformer(const Stage<T> &stage, int64_t item, int n, int k)
        : stage(stage), item(item), n(n), k(k) {}

    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_entry(Body body) {
#pragma unroll
        for (int i = 0; i < rows; i++)
#pragma unroll
            for (int c = 0; c < cols; c++) {
                const int row = (i / per_vector * lanes + lane) * per_vector + i % per_vector;
                body(z[i][c], row, first_col + c, row < n && first_col + c < k);
            }
    }

    BATCHLAS_DEVICE_FUNCTION void load() {
        const int padded = stage.work.padded;
        const R *const given = stage.eigenvectors(item);
        each_entry([&](T &entry, int row, int col, bool inside) {
            entry = number<T>(inside ? given[row * padded + col] : 0);
        });
    }

    BATCHLAS_DEVICE_FUNCTION T *buffer(int pivot) const {
        return buffers + pivot / run_length % 2 * run_length * round_up(stage.work.n, step);
    }

    // Starts the copy of the run of reflectors from `pivot` on.
    BATCHLAS_DEVICE_FUNCTION void fetch(int pivot) const {
        const T *const from = stage.reflectors(item) + batchlas_reflector_start(&stage.work, pivot);
        T *const to = buffer(pivot);
        const int entries = min_of(run_length, n - 1 - pivot) * ((pivot | (step - 1)) + 1);
        for (int i = int(threadIdx.x) * per_vector; i < entries; i += int(blockDim.x) * per_vector)
            copy_async<16>(to + i, from + i);
        commit_copies();
    }

    template <int Packs> BATCHLAS_DEVICE_FUNCTION void reflect(T tau, const Entries *v) {
        T sums[cols] = {};
#pragma unroll
        for (int vec = 0; vec < Packs; vec++) {
            const Entries of_v = v[vec * lanes];
#pragma unroll
            for (int i = 0; i < per_vector; i++)
#pragma unroll
                for (int c = 0; c < cols; c++)
                    sums[c] = multiply_add(conjugate(of_v.at[i]), z[vec * per_vector + i][c], sums[c]);
        }
        butterfly<true>(sums, 1, lanes, Plus{});
#pragma unroll
        for (int c = 0; c < cols; c++)
            sums[c] = -tau * sums[c];
#pragma unroll
        for (int vec = 0; vec < Packs; vec++) {
            const Entries of_v = v[vec * lanes];
#pragma unroll
            for (int i = 0; i < per_vector; i++)
#pragma unroll
                for (int c = 0; c < cols; c++)
                    z[vec * per_vector + i][c] = multiply_add(of_v.at[i], sums[c], z[vec * per_vector + i][c]);
        }
    }

    template <int Phase = 1> BATCHLAS_DEVICE_FUNCTION void run() {
#pragma unroll 1
        for (int first = (Phase - 1) * step; first < min_of(Phase * step, n - 1); first += run_length) {
            wait_for_copies();
            __syncthreads();
            fetch(first + run_length);
            const T *v = buffer(first) + lane * per_vector;
#pragma unroll 1
            for (int pivot = first; pivot < min_of(first + run_length, n - 1); pivot++, v += Phase * step)
                reflect<Phase * vecs / BATCHLAS_BLOCKS_PHASES>(taus[pivot],
                                                               reinterpret_cast<const Entries *>(v));
        }
        if constexpr (Phase < BATCHLAS_BLOCKS_PHASES)
            run<Phase + 1>();
    }
};

template <bool Wide>
__global__ void __launch_bounds__(most_warps *warp_size) transform(const __grid_constant__ Stage<T> stage) {
    constexpr int cols = Transformer<Wide>::cols;
    const int64_t item = blockIdx.x / stage.blocks_per_item;
    const batchlas_syev_item state = stage.work.items[item];
    if (state.info ||
        int(blockIdx.x % stage.blocks_per_item * blockDim.x) / stage.work.lanes * cols >= state.wanted)
        return;
    Transformer<Wide> transformer(stage, item, state.order, state.wanted);
    const bool reduced = stage.work.reflectors, reversed = reduced && !stage.problem.upper;
    if (reduced) {
        transformer.fetch(0);
        for (int i = int(threadIdx.x); i < state.order - 1; i += int(blockDim.x))
            transformer.taus[i] = stage.reflectors(item)[i];
    }
    transformer.load();
    if (reduced)
        transformer.run();
    const Matrix<T> v = stage.problem.v.columns(item);
    transformer.each_entry([&](const T &entry, int row, int col, bool inside) {
        if (inside)
            v(reversed ? state.order - 1 - row : row, col) = entry;
    });
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_syev_transform)(batchlas_gpu *gpu, const batchlas_syevx_task *task,
                                                        const batchlas_blocks_work *work) {
    const bool wide = work->wide;
    const int cols = wide ? Transformer<true>::cols : Transformer<false>::cols;
    // Large blocks read the reflectors fewer times, and small ones fill the registers better.
    const int warps = ceil_div(ceil_div(int(task->w.cols), cols) * work->lanes, warp_size);
    const int blocks_per_item = ceil_div(warps, work->lanes > 8 ? most_warps : most_warps / 2);
    return launch(gpu, wide ? transform<true> : transform<false>, work->count * blocks_per_item,
                  ceil_div(warps, blocks_per_item) * warp_size,
                  work->reflectors ? batchlas_transform_entries(work) * sizeof(T) : 0,
                  Stage<T>::of(gpu, task, work, blocks_per_item));
}
