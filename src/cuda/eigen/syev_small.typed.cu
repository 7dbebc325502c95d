// syev, syevx and stev in one kernel. A group of threads owns an item, which stays on chip throughout. This
// file loads and stores it, and the algorithm is in the syev_ headers of include/batchlas/detail:
//   tridiagonalise  A = Q T Q^H, with T real and tridiagonal: a thread owns rows, in registers
//   tridiagonal     T's eigenvalues, and its eigenvectors Z in shared memory: a thread owns some of the pairs
//   back_transform  V = Q Z: a thread owns columns, in registers
#include "cuda/eigen/problem.cuh"
#include <batchlas/detail/syev_back_transform.cuh>
#include <batchlas/detail/syev_tridiagonal.cuh>
#include <batchlas/detail/syev_tridiagonalise.cuh>

namespace {

using T = BATCHLAS_SCALAR;
using R = Real<T>;

// A call, since inlined it would crowd the instruction cache even where it never runs.
__device__ __noinline__ batchlas_eigenpairs checked_pairs(const batchlas_eigen_shapes *shapes, int64_t item) {
    return batchlas_eigenpairs_of(shapes, item);
}

// The float kernel of order 32 misses the instruction cache less if several warps start together.
template <int N> constexpr int block_items = (sizeof(T) == 4 && N == 32 ? 4 : 1) * ItemGroup<T, N>::items;
template <int N> constexpr int block_threads = ItemGroup<T, N>::size *block_items<N>;

template <int N> struct Solver {
    using ItemGroup = ::ItemGroup<T, N>;
    static constexpr int ld = ItemGroup::ld;

    const Problem<T> &problem;
    const int slot = int(threadIdx.x) / ItemGroup::size;
    const ItemGroup group;
    Tridiagonal<R, N> *const t = &group.storage->t;
    batchlas_syev_item state = {};

    BATCHLAS_DEVICE_FUNCTION Solver(const Problem<T> &problem, bool vectors)
        : problem(problem),
          group(shared_memory() + slot * ItemGroup::storage_bytes(vectors), vectors, all_lanes) {}

    BATCHLAS_DEVICE_FUNCTION int64_t item() const { return int64_t(blockIdx.x) * block_items<N> + slot; }
    BATCHLAS_DEVICE_FUNCTION int order() const { return state.info ? 0 : state.order; }

    // Copies each stored entry to both of its places in shared memory, and pads the item with zeros. Straight
    // loads into the registers would not coalesce, and their code would crowd the instruction cache.
    BATCHLAS_DEVICE_FUNCTION void load(int n) const {
        T *const staged = group.staged();
        const Matrix<T> a = N > 8 ? problem.a.columns(item()) : problem.a.matrix(item());
#pragma unroll 1
        for (int row = group.rank; row < N; row += ItemGroup::size) {
            const int first = problem.upper ? row : 0, end = row >= n ? 0 : problem.upper ? n : row + 1;
            const T *from = end ? &a(row, 0) : nullptr;
#pragma unroll 2
            for (int col = 0; col < end; col++, from += a.across)
                if (col >= first) {
                    copy_async<sizeof(T)>(staged + col * ld + row, from);
                    if (col != row)
                        copy_async<sizeof(T)>(staged + row * ld + col, from);
                }
#pragma unroll 1
            for (int col = row < n ? n : 0; col < N; col++)
                staged[col * ld + row] = T{};
        }
        commit_copies();
        wait_for_copies();
        group.sync();
    }

    // Leaves T, scaled, in shared memory.
    template <class U>
    BATCHLAS_DEVICE_FUNCTION ItemScaling<R> load_and_reduce(const Problem<U> &from, int n) const {
        if constexpr (!is_complex<U>)
            if (from.is_tridiagonal())
                return from.template load_tridiagonal<ItemGroup::lanes>(item(), n, t->rows, group.rank,
                                                                        ItemGroup::size);
        load(n);
        return Tridiagonaliser<T, N>(group, int(from.shapes.a.cols)).reduce(from.upper);
    }

    BATCHLAS_DEVICE_FUNCTION void store_values(bool sorted) const {
        for (int j = group.rank; j < state.order; j += ItemGroup::size) {
            const R value = state.info ? R(NAN) : t->values[j];
            const int place = sorted || state.info ? j : ascending_place(t->values, order(), j, value);
            t->indices[place] = j;
            if (const int index = place - problem.first(); index >= 0 && index < state.wanted)
                problem.w.columns(item())(0, index) = value * R(state.unscale);
        }
        if (!group.rank && item() < problem.shapes.a.batch)
            problem.report(item(), state.info);
    }

    BATCHLAS_DEVICE_FUNCTION void store_vectors() const {
        const int n = state.wanted ? order() : 0;
        if (group.rank >= n)
            return;
        const T *from = group.staged() + problem.first() * ld + group.rank;
        const Matrix<T> v = N > 8 ? problem.v.columns(item()) : problem.v.matrix(item());
        T *to = &v(group.rank, 0);
#pragma unroll 4
        for (int col = 0; col < state.wanted; col++, from += ld, to += v.across)
#pragma unroll
            for (int row = 0; row < N; row += ItemGroup::size)
                if (group.rank + row < n)
                    to[row * v.down] = from[row];
    }

    BATCHLAS_DEVICE_FUNCTION void run() {
        const batchlas_eigenpairs pairs = problem.pairs(item(), checked_pairs);
        state = item_state(pairs, load_and_reduce(problem, int(pairs.n)));
        group.sync();
        const auto outcome = TridiagonalSolver<ItemGroup>{group, order()}.solve();
        state.info = state.info ? state.info : int16_t(outcome.unconverged);
        store_values(outcome.sorted);
        if (!group.vectors)
            return;
        BackTransformer<T, N>(group).transform(order(),
                                               problem.is_tridiagonal() ? 0 : int(problem.shapes.a.cols));
        store_vectors();
    }
};

struct Plan {
    Problem<T> problem;
    bool vectors;
};

// The registers of a thread: its lines, and its other state. Left alone, nvcc takes more, and fewer warps fit.
template <int N>
constexpr int registers = ItemGroup<T, N>::words / ItemGroup<T, N>::split + (sizeof(T) == 4 ? 64 : 96);

template <int N>
__global__ void __launch_bounds__(block_threads<N>,
                                  resident_blocks(block_threads<N>, 65536 / (block_threads<N> * registers<N>)))
    syev_small(const __grid_constant__ Plan plan) {
    if (!plan.problem.vacancy(int64_t(blockIdx.x) * block_items<N>))
        Solver<N>(plan.problem, plan.vectors).run();
}

template <int N> batchlas_status start(batchlas_gpu *gpu, const batchlas_syevx_task *task) {
    if constexpr (N < BATCHLAS_SYEV_LARGEST(sizeof(T)))
        if (task->a.cols > N)
            return start<N + (N < 32 || N == 64 || N == 72 ? 8 : 16)>(gpu, task);
    return launch(gpu, syev_small<N>, batchlas_ceil_div(task->a.batch, block_items<N>), block_threads<N>,
                  block_items<N> * ItemGroup<T, N>::storage_bytes(task->vectors),
                  Plan{Problem<T>::of(gpu, task), task->vectors});
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_syev_small)(batchlas_gpu *gpu, const batchlas_syevx_task *task) {
    return start<8>(gpu, task);
}
