// syev, syevx and stev in one kernel. A team of threads owns an item, which stays on chip throughout:
//   reduce   A = Q T Q^H, with T real and tridiagonal: a thread owns rows, in registers
//   roots    T's eigenvalues: a thread owns some of them
//   twisted  T's eigenvectors Z, in shared memory: a thread owns those of its values
//   expand   V = Q Z: a thread owns columns, in registers
// The two in the middle take O(n^2) and keep every lane busy, but need values that are distinct to a few units
// of rounding. They check that, and an item that fails takes QL instead.
#include "cuda/eigen/gershgorin.cuh"
#include "cuda/eigen/small_back_transform.cuh"
#include "cuda/eigen/small_ql.cuh"
#include "cuda/eigen/small_tridiagonalise.cuh"
#include "cuda/eigen/small_roots.cuh"
#include "cuda/eigen/small_twisted.cuh"

namespace {

using T = BATCHLAS_SCALAR;
using R = Real<T>;

template <int N> struct Solver {
    using Team = ::Team<T, N>;

    const Problem<T> &problem;
    const Team team;
    Tridiagonal<R, N> *const t = &team.room->t;
    batchlas_syev_item state = {};

    BATCHLAS_DEVICE_FUNCTION Solver(const Problem<T> &problem, bool vectors)
        : problem(problem), team(vectors) {}

    BATCHLAS_DEVICE_FUNCTION int order() const { return state.info ? 0 : state.order; }

    // Leaves T, scaled, in shared memory.
    template <class U> BATCHLAS_DEVICE_FUNCTION ItemScaling<R> load(const Problem<U> &from, int n) const {
        if constexpr (!is_complex<U>)
            if (from.is_band())
                return from.template take_band<Team::lanes>(team.item(), n, t->rows, team.rank, Team::size);
        return Reducer<T, N>(team, from).reduce(n);
    }

    // A multiple eigenvalue makes T split, and the more it splits, the less QL has to do.
    BATCHLAS_DEVICE_FUNCTION bool suits_roots(R norm) const {
        int splits = 0;
        for (int i = team.rank % Team::lanes; i < order() - 1; i += Team::lanes)
            splits += int(fabs(t->rows[i].at[1]) <= epsilon<R> * norm);
        return sum_of_lanes<Team::lanes>(splits) < lesser(order() - 1, 2);
    }

    // Returns whether the item is solved.
    BATCHLAS_DEVICE_FUNCTION bool solve_by_roots(const Bounds<R> &bounds) const {
        const R norm = bounds.norm();
        const bool suited = suits_roots(norm);
        const bool rooted = RootFinder<Team>{team, suited ? order() : 0, bounds}.find();
        const bool has_values = !team.any(!rooted) && suited;
        if (!team.vectors)
            return has_values;
        const Twister<Team> twister = {team, has_values ? order() : 0, norm};
        if (has_values)
            twister.solve();
        team.sync();
        const bool solved = !team.any(!twister.are_sound()) && has_values;
        Twister<Team>{team, solved ? order() : 0, norm}.orthogonalise();
        return solved;
    }

    // Sorts by counting. Equal values keep their order.
    BATCHLAS_DEVICE_FUNCTION void store_values(bool sorted) const {
        for (int j = team.rank; j < state.order; j += Team::size) {
            const R value = state.info ? R(NAN) : t->values[j];
            int place = sorted || state.info ? j : 0;
#pragma unroll 4
            for (int i = 0; !sorted && i < order(); i++)
                place += int(i < j ? t->values[i] <= value : t->values[i] < value);
            t->marks[place] = j;
            if (const int index = place - problem.first(); index >= 0 && index < state.wanted)
                problem.value(team.item(), index) = value * R(state.unscale);
        }
        if (!team.rank && team.item() < problem.shapes.a.batch)
            problem.report(team.item(), state.info);
    }

    BATCHLAS_DEVICE_FUNCTION void run() {
        const batchlas_eigenpairs pairs = problem.pairs(team.item());
        state = item_state(pairs, load(problem, int(pairs.n)));
        team.sync();
        const auto bounds = Bounds<R>::template of<Team::lanes>(t->rows, order());
        const bool solved = solve_by_roots(bounds);
        if (team.any_in_block(!solved && order())) {
            const int unconverged = Ql<Team>{team, solved ? 0 : order(), epsilon<R> * bounds.norm()}.run();
            state.info = state.info ? state.info : int16_t(unconverged);
            team.sync();
        }
        store_values(solved && team.vectors);
        if (team.vectors)
            Expander<T, N>(team, problem).expand(order(), state.wanted);
    }
};

struct Plan {
    Problem<T> problem;
    bool vectors;
};

// The registers of a thread: its lines, and its other state. Left alone, nvcc takes more, and fewer warps fit.
template <int N> constexpr int registers = Team<T, N>::words / Team<T, N>::split + (sizeof(T) == 4 ? 64 : 96);

template <int N>
__global__ void __launch_bounds__(Team<T, N>::threads,
                                  resident_blocks(Team<T, N>::threads,
                                                  65536 / (Team<T, N>::threads * registers<N>)))
    fused(const __grid_constant__ Plan plan) {
    Solver<N>(plan.problem, plan.vectors).run();
}

template <int N> batchlas_status start(batchlas_gpu *gpu, const batchlas_syevx_task *task) {
    using Shape = Team<T, N>;
    if constexpr (N < BATCHLAS_SYEV_LARGEST(sizeof(T)))
        if (task->a.cols > N)
            return start<N + (N < 32 || N == 64 || N == 72 ? 8 : 16)>(gpu, task);
    return launch(gpu, fused<N>, batchlas_ceil_div(task->a.batch, Shape::items), Shape::threads,
                  Shape::items * Shape::room_bytes(task->vectors),
                  Plan{Problem<T>::of(gpu, task), task->vectors});
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_syev_fused)(batchlas_gpu *gpu, const batchlas_syevx_task *task) {
    return start<8>(gpu, task);
}
