// syev, syevx and stev in one kernel. A group of threads owns an item, which stays on chip throughout:
//   reduce   A = Q T Q^H, with T real and tridiagonal: a thread owns rows, in registers
//   roots    T's eigenvalues: a thread owns some of them
//   twisted  T's eigenvectors Z, in shared memory: a thread owns those of its values
//   expand   V = Q Z: a thread owns columns, in registers
// The two in the middle take O(n^2) and keep every lane busy, but need values that are distinct to a few units
// of rounding. They check that, and an item that fails takes QL instead.
#include "cuda/eigen/gershgorin.cuh"
#include "cuda/eigen/small_back_transform.cuh"
#include "cuda/eigen/small_ql.cuh"
#include "cuda/eigen/small_roots.cuh"
#include "cuda/eigen/small_tridiagonalise.cuh"
#include "cuda/eigen/small_twisted.cuh"

namespace {

using T = BATCHLAS_SCALAR;
using R = Real<T>;

template <int N> struct Solver {
    using ItemGroup = ::ItemGroup<T, N>;

    const Problem<T> &problem;
    const ItemGroup group;
    Tridiagonal<R, N> *const t = &group.storage->t;
    batchlas_syev_item state = {};

    BATCHLAS_DEVICE_FUNCTION Solver(const Problem<T> &problem, bool vectors)
        : problem(problem), group(vectors) {}

    BATCHLAS_DEVICE_FUNCTION int order() const { return state.info ? 0 : state.order; }

    // Leaves T, scaled, in shared memory.
    template <class U> BATCHLAS_DEVICE_FUNCTION ItemScaling<R> load(const Problem<U> &from, int n) const {
        if constexpr (!is_complex<U>)
            if (from.is_tridiagonal())
                return from.template load_tridiagonal<ItemGroup::lanes>(group.item(), n, t->rows, group.rank,
                                                                        ItemGroup::size);
        return Tridiagonaliser<T, N>(group, from).reduce(n);
    }

    // A multiple eigenvalue makes T split, and the more it splits, the less QL has to do.
    BATCHLAS_DEVICE_FUNCTION bool suits_roots(R norm) const {
        int splits = 0;
        for (int i = group.rank % ItemGroup::lanes; i < order() - 1; i += ItemGroup::lanes)
            splits += int(fabs(t->rows[i].at[1]) <= epsilon<R> * norm);
        return group_sum<ItemGroup::lanes>(splits) < min_of(order() - 1, 2);
    }

    // Returns whether the item is solved.
    BATCHLAS_DEVICE_FUNCTION bool solve_by_roots(const Bounds<R> &bounds) const {
        const R norm = bounds.norm();
        const bool suited = suits_roots(norm);
        const bool rooted = RootFinder<ItemGroup>{group, suited ? order() : 0, bounds}.find();
        const bool has_values = !group.any(!rooted) && suited;
        if (!group.vectors)
            return has_values;
        const TwistedFactorisation<ItemGroup> twisted = {group, has_values ? order() : 0, norm};
        if (has_values)
            twisted.solve();
        group.sync();
        const bool solved = !group.any(!twisted.are_sound()) && has_values;
        TwistedFactorisation<ItemGroup>{group, solved ? order() : 0, norm}.orthogonalise();
        return solved;
    }

    // Sorts by counting. Equal values keep their order.
    BATCHLAS_DEVICE_FUNCTION void store_values(bool sorted) const {
        for (int j = group.rank; j < state.order; j += ItemGroup::size) {
            const R value = state.info ? R(NAN) : t->values[j];
            int place = sorted || state.info ? j : 0;
#pragma unroll 4
            for (int i = 0; !sorted && i < order(); i++)
                place += int(i < j ? t->values[i] <= value : t->values[i] < value);
            t->indices[place] = j;
            if (const int index = place - problem.first(); index >= 0 && index < state.wanted)
                problem.value(group.item(), index) = value * R(state.unscale);
        }
        if (!group.rank && group.item() < problem.shapes.a.batch)
            problem.report(group.item(), state.info);
    }

    BATCHLAS_DEVICE_FUNCTION void run() {
        const batchlas_eigenpairs pairs = problem.pairs(group.item());
        state = item_state(pairs, load(problem, int(pairs.n)));
        group.sync();
        const auto bounds = Bounds<R>::template of<ItemGroup::lanes>(t->rows, order());
        const bool solved = solve_by_roots(bounds);
        if (group.any_in_block(!solved && order())) {
            const int unconverged =
                Ql<ItemGroup>{group, solved ? 0 : order(), epsilon<R> * bounds.norm()}.run();
            state.info = state.info ? state.info : int16_t(unconverged);
            group.sync();
        }
        store_values(solved && group.vectors);
        if (group.vectors)
            BackTransformer<T, N>(group, problem).expand(order(), state.wanted);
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
__global__ void __launch_bounds__(ItemGroup<T, N>::threads,
                                  resident_blocks(ItemGroup<T, N>::threads,
                                                  65536 / (ItemGroup<T, N>::threads * registers<N>)))
    fused(const __grid_constant__ Plan plan) {
    Solver<N>(plan.problem, plan.vectors).run();
}

template <int N> batchlas_status start(batchlas_gpu *gpu, const batchlas_syevx_task *task) {
    using Shape = ItemGroup<T, N>;
    if constexpr (N < BATCHLAS_SYEV_LARGEST(sizeof(T)))
        if (task->a.cols > N)
            return start<N + (N < 32 || N == 64 || N == 72 ? 8 : 16)>(gpu, task);
    return launch(gpu, fused<N>, batchlas_ceil_div(task->a.batch, Shape::items), Shape::threads,
                  Shape::items * Shape::storage_bytes(task->vectors),
                  Plan{Problem<T>::of(gpu, task), task->vectors});
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_syev_small)(batchlas_gpu *gpu, const batchlas_syevx_task *task) {
    return start<8>(gpu, task);
}
