// Any method, operator and preconditioner. The matrix is read from memory in each product, and the vectors are
// in shared memory as far as they fit. A system that spans blocks takes a launch for each phase: every block
// adds up the sums that all have left, in the same order, and so reaches the same decision.
#include "cuda/iterative/krylov_gmres.cuh"

namespace {

using T = BATCHLAS_SCALAR;
using State = KrylovState<T>;
static_assert(sizeof(State) <= BATCHLAS_KRYLOV_STATE_BYTES);

struct Plan : KrylovSystems<T>, batchlas_krylov_launch {};

struct MemorySpace {
    static constexpr bool loops = false;

    const Plan &given;
    const KrylovSystem<T> &system;
    const batchlas_krylov_plan &plan = given.plan;
    const int block = int(blockIdx.x) - int(system.number) * plan.blocks;
    T *const on_chip = shared_memory<T>() + BATCHLAS_KRYLOV_EXCHANGE_BYTES / sizeof(T);
    T *const off_chip = reinterpret_cast<T *>(given.workspace + system.number * plan.system_bytes);
    T *const operand = plan.operand_on_chip ? on_chip : off_chip + plan.vector_entries;
    T *const vectors = (plan.vectors_on_chip ? on_chip + plan.operand_entries : off_chip) +
                       plan.scalar_entries + (is_diagonal() ? plan.pitch : 0);
    BlockReducer<T> reducer = {};
    bool sweeping = true, deciding = true;

    struct Row {
        const MemorySpace &space;
        int at;

        BATCHLAS_DEVICE_FUNCTION int index() const { return at; }
        BATCHLAS_DEVICE_FUNCTION T &operator[](int which) const {
            return space.vectors[which * space.plan.pitch + at];
        }
        BATCHLAS_DEVICE_FUNCTION T &weight() const { return (*this)[-1]; }
        BATCHLAS_DEVICE_FUNCTION T &z() const { return space.operand[at]; }
        BATCHLAS_DEVICE_FUNCTION T &staged() const { return space.operand[space.plan.pitch + at]; }
        BATCHLAS_DEVICE_FUNCTION void scale_entries(Real<T>) const {}
    };

    BATCHLAS_DEVICE_FUNCTION batchlas_krylov_method method() const { return given.method; }
    BATCHLAS_DEVICE_FUNCTION bool is_diagonal() const { return batchlas_is_diagonal(&given.m); }
    BATCHLAS_DEVICE_FUNCTION bool sweeps() const { return sweeping; }
    BATCHLAS_DEVICE_FUNCTION bool decides() const { return deciding; }
    BATCHLAS_DEVICE_FUNCTION bool leads() const { return !block && !threadIdx.x; }
    BATCHLAS_DEVICE_FUNCTION T *scalars() const {
        return plan.vectors_on_chip ? on_chip + plan.operand_entries : off_chip;
    }

    // What one launch leaves for the next: the state, and then each block's sums. There are two such places.
    BATCHLAS_DEVICE_FUNCTION State &state_for(int64_t launch) const {
        const size_t bytes = BATCHLAS_KRYLOV_STATE_BYTES + sizeof(T) * plan.blocks * BATCHLAS_KRYLOV_SUMS;
        return *reinterpret_cast<State *>(reinterpret_cast<char *>(operand + plan.operand_entries) +
                                          launch % 2 * bytes);
    }
    BATCHLAS_DEVICE_FUNCTION T *sums_for(int64_t launch) const {
        return reinterpret_cast<T *>(reinterpret_cast<char *>(&state_for(launch)) +
                                     BATCHLAS_KRYLOV_STATE_BYTES);
    }
    BATCHLAS_DEVICE_FUNCTION T handed_sum(int i) const {
        return int(threadIdx.x) < plan.blocks ? sums_for(given.number)[i * plan.blocks + threadIdx.x] : T{};
    }
    BATCHLAS_DEVICE_FUNCTION void hand_on(const T (&sums)[BATCHLAS_KRYLOV_SUMS]) const {
#pragma unroll
        for (int i = 0; i < BATCHLAS_KRYLOV_SUMS; i++)
            if (!threadIdx.x)
                sums_for(given.number + 1)[i * plan.blocks + block] = sums[i];
    }

    // Whole warps make the calls, also for rows past the item.
    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_index(Body body) const {
#pragma unroll 1
        for (int at = block * int(blockDim.x) + int(threadIdx.x); (at & -warp_size) < given.n;
             at += plan.blocks * int(blockDim.x))
            body(at);
    }

    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_row(Body body) const {
        each_index([&](int at) {
            if (Row row = {*this, at}; at < given.n)
                body(row);
        });
    }

    // Returns the largest magnitude among the thread's entries.
    BATCHLAS_DEVICE_FUNCTION int load() const {
        int magnitude = 0;
        each_row([&](const Row &row) {
            T diagonal = {};
            given.a.each_entry(system.item(), row.at, 0, given.n, [&](int col, T x) {
                magnitude = max_of(magnitude, magnitude_of(x));
                diagonal = diagonal + choose(col == row.at, x, T{});
            });
            if (is_diagonal())
                row.weight() = system.weight(row.at, diagonal);
        });
        return magnitude;
    }

    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_product(Real<T> scale, Body body) const {
        const int64_t item = system.item();
        each_index([&](int at) {
            T sum = {};
            if (given.a.is_sparse()) {
                const SparseRows<T> a = given.a.rows(item);
                sum = a.product(a.range(at, at < given.n), operand);
            } else if (at < given.n) {
                given.a.each_entry(item, at, 0, given.n,
                                   [&](int col, T x) { sum = multiply_add(x, operand[col], sum); });
            }
            if (Row row = {*this, at}; at < given.n)
                body(row, scale * sum);
        });
    }

    BATCHLAS_DEVICE_FUNCTION void precondition() const {
        system.preconditioner().apply(operand + plan.pitch, operand, given.n, block, plan.blocks);
    }
};

__global__ void __launch_bounds__(BATCHLAS_KRYLOV_THREADS)
    solve_from_memory(const __grid_constant__ Plan given) {
    const KrylovSystem<T> system = {given, blockIdx.x / given.plan.blocks};
    MemorySpace space = {given, system};
    KrylovWithGmres<T, MemorySpace> krylov = {{space, system}};
    const bool several = given.plan.blocks > 1;
    if (several && given.number)
        krylov.s = space.state_for(given.number);
    const bool ended = krylov.s.phase == Phase::done;
    // A bad item ends in the second launch, since the first clears the count.
    if (!ended && !system.is_sound()) {
        krylov.s.phase = several && !given.number ? Phase::measure : Phase::done;
        if (space.leads() && !given.number)
            system.report(BATCHLAS_INFO_SHAPES_DISAGREE, 0, NAN);
    } else {
#pragma unroll 1
        for (int turn = several && !given.number; krylov.s.phase != Phase::done && (!several || turn < 2);
             turn += several) {
            space.sweeping = !several || turn;
            space.deciding = !several || !turn;
            krylov.advance();
        }
    }
    if (!several || !space.leads())
        return;
    space.state_for(given.number + 1) = krylov.s;
    if (!given.number && !blockIdx.x)
        *given.finished = 0;
    if (!ended && krylov.s.phase == Phase::done)
        atomicAdd(given.finished, 1ULL);
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_krylov_general)(batchlas_gpu *gpu, const batchlas_krylov_job *job,
                                                        const batchlas_krylov_launch *how) {
    const Plan plan = {KrylovSystems<T>::of(gpu, *job), *how};
    const batchlas_krylov_plan &p = how->plan;
    const int64_t entries =
        (p.operand_on_chip ? p.operand_entries : 0) + (p.vectors_on_chip ? p.vector_entries : 0);
    return launch(gpu, solve_from_memory, plan.count() * p.blocks, p.threads,
                  BATCHLAS_KRYLOV_EXCHANGE_BYTES + entries * sizeof(T), plan);
}
