// LAPACK's tridiagonal factors, and solves with them. The recurrences are serial, so a thread owns a system,
// and a warp streams its 32 systems through shared memory, a few rows at a time.
#include "cuda/band/tridiagonal.cuh"

namespace {

constexpr int slots = warp_size, operands = 5;

template <class T> constexpr int tile_rows = sizeof(T) > 8 ? 8 : 16;

template <class T> struct Plan : Tridiagonals<T> { LineMover mover; };

template <class T> struct Tiles {
    T entries[operands][slots][tile_rows<T> + 1];
    Line<T> lines[operands][slots];
    Line<int32_t> pivot_lines[slots];
    int32_t pivots[slots][tile_rows<T> + 1];
};

template <class T> struct Warp {
    static constexpr int rows = tile_rows<T>;

    const Plan<T> &plan;
    Tiles<T> &tiles = *shared_memory<Tiles<T>>();
    const int slot = int(threadIdx.x);
    const System<T> system = plan.open(int64_t(blockIdx.x) * slots + slot, &tiles.lines[0][slot], slots);
    const int n = system.n, longest = group_max(n);
    Faults<T> faults;

    BATCHLAS_DEVICE_FUNCTION explicit Warp(const Plan<T> &plan) : plan(plan) {
        tiles.lines[second_super][slot] = Line<T>::of(plan.du2, system.item, n - 2);
        tiles.pivot_lines[slot] = Line<int32_t>::of(plan.pivots, system.item, n);
        __syncwarp();
    }

    BATCHLAS_DEVICE_FUNCTION void fetch(Operand k, int first) const {
        plan.mover.fetch(tiles.entries[k][0], tiles.lines[k], plan.apart[k], first, rows);
    }
    BATCHLAS_DEVICE_FUNCTION void store(Operand k, int first) const {
        plan.mover.store(tiles.entries[k][0], tiles.lines[k], plan.apart[k], first, rows);
    }
    BATCHLAS_DEVICE_FUNCTION T &entry(Operand k, int i) const { return tiles.entries[k][slot][i]; }
    BATCHLAS_DEVICE_FUNCTION T entry_if(bool present, Operand k, int i) const {
        return present ? entry(k, i) : T{};
    }
    BATCHLAS_DEVICE_FUNCTION T factor_if(bool present, Operand k, int i) const {
        return conjugate_if(plan.systems.steps.trans == BATCHLAS_CONJ_TRANS, entry_if(present, k, i));
    }

    // For each tile: starts its copies, calls step(place in the tile, row) for its rows, and stores it.
    template <class Fetch, class Step, class Store>
    BATCHLAS_DEVICE_FUNCTION void sweep(bool forward, Fetch fetch_tile, Step step, Store store_tile) const {
        const int count = ceil_div(longest, rows);
#pragma unroll 1
        for (int tile = 0; tile < count; tile++) {
            const int first = rows * (forward ? tile : count - 1 - tile), height = min_of(rows, n - first);
            fetch_tile(first);
            await_copies_in_warp();
#pragma unroll 2
            for (int turn = 0; turn < height; turn++)
                step(forward ? turn : height - 1 - turn, first + (forward ? turn : height - 1 - turn));
            __syncwarp();
            store_tile(first);
            __syncwarp();
        }
    }

    BATCHLAS_DEVICE_FUNCTION int32_t factor() {
        T own = tiles.lines[diagonal][slot].or_zero(0), beside = tiles.lines[super][slot].or_zero(0);
        sweep(
            true, [&](int first) { fetch(sub, first), fetch(diagonal, first + 1), fetch(super, first + 1); },
            [&](int i, int k) {
                const T below = entry_if(k + 1 < n, sub, i), next = entry_if(k + 1 < n, diagonal, i),
                        far = entry_if(k + 2 < n, super, i);
                const bool exchanges = weight_of(below) > weight_of(own);
                const T pivot = choose(exchanges, below, own),
                        multiplier = PivotDivider<T>::of(pivot)(choose(exchanges, own, below));
                const T first = choose(exchanges, next, beside), second = choose(exchanges, far, T{});
                own = multiply_add(-multiplier, first, choose(exchanges, beside, next));
                beside = multiply_add(-multiplier, second, choose(exchanges, T{}, far));
                entry(sub, i) = multiplier, entry(diagonal, i) = pivot, entry(super, i) = first,
                           entry(second_super, i) = second;
                tiles.pivots[slot][i] = k + 1 + exchanges;
                faults.see_pivot(pivot, !is_zero(pivot), k); // a NaN anywhere reaches a later pivot
            },
            [&](int first) {
                store(sub, first), store(diagonal, first), store(super, first), store(second_super, first);
                plan.mover.store(tiles.pivots[0], tiles.pivot_lines, plan.pivots_apart, first, rows);
            });
        return faults.info();
    }

    // A step finishes one of two neighbouring entries of b, and carries the other.
    BATCHLAS_DEVICE_FUNCTION void solve_lower(bool transposed) {
        T carried = transposed ? T{} : system.b.or_zero(0);
        sweep(
            !transposed,
            [&](int first) {
                fetch(sub, first), fetch(rhs, first + !transposed);
                plan.mover.fetch(tiles.pivots[0], tiles.pivot_lines, plan.pivots_apart, first, rows);
            },
            [&](int i, int k) {
                const int pivot = tiles.pivots[slot][i];
                const bool exchanges = pivot == k + 2 && k + 1 < n;
                faults.note(exchanges || pivot == k + 1 ? 0 : BATCHLAS_INFO_SHAPES_DISAGREE);
                const T multiplier = factor_if(k + 1 < n, sub, i),
                        given = entry_if(system.b.has(k + !transposed), rhs, i);
                const T kept = choose(exchanges && !transposed, given, carried);
                const T changed =
                    multiply_add(-multiplier, kept, choose(exchanges && !transposed, carried, given));
                faults.solution.see(changed);
                entry(rhs, i) = choose(exchanges && transposed, changed, kept);
                carried = choose(exchanges && transposed, kept, changed);
            },
            [&](int first) { store(rhs, first + transposed); });
        if (transposed && system.b.length)
            system.b[0] = carried;
    }

    BATCHLAS_DEVICE_FUNCTION void solve_upper(bool transposed) {
        T near = {}, far = {}; // the last two unknowns or, if transposed, what the next two rows lose
        sweep(
            transposed,
            [&](int first) {
                fetch(diagonal, first), fetch(super, first), fetch(second_super, first), fetch(rhs, first);
            },
            [&](int i, int k) {
                const T pivot = factor_if(true, diagonal, i), first = factor_if(k + 1 < n, super, i),
                        second = factor_if(k + 2 < n, second_super, i);
                const T given = entry_if(system.b.has(k), rhs, i);
                const T x = PivotDivider<T>::of(pivot)(
                    transposed ? given - near : multiply_add(-first, near, multiply_add(-second, far, given)));
                const T old_near = near;
                near = transposed ? multiply_add(first, x, far) : x;
                far = transposed ? second * x : old_near;
                faults.see_pivot(pivot, !is_zero(pivot), k);
                faults.solution.see(entry(rhs, i) = x);
            },
            [&](int first) { store(rhs, first); });
    }

    BATCHLAS_DEVICE_FUNCTION int32_t solve() {
        if (plan.systems.steps.trans == BATCHLAS_NO_TRANS) {
            solve_lower(false);
            solve_upper(false);
        } else {
            solve_upper(true);
            solve_lower(true);
        }
        for (int i = 0; faults.info() && i < system.b.length; i++)
            system.b[i] = not_a_number<T>();
        return faults.info();
    }
};

template <class T>
__global__ void __launch_bounds__(slots) tridiagonal_lu(const __grid_constant__ Plan<T> plan) {
    Warp<T> warp(plan);
    plan.systems.report(warp.system, plan.systems.steps.factors ? warp.factor() : warp.solve());
}

} // namespace

batchlas_status batchlas_tridiagonal_lu(batchlas_gpu *gpu, const batchlas_tridiagonal_task *task,
                                        batchlas_info_sink sink) {
    return with_type(task->d.type, [&](auto zero) {
        using T = decltype(zero);
        const Plan<T> plan = {Tridiagonals<T>::of(gpu, *task, sink),
                              LineMover::of(slots, slots, tile_rows<T> + 1, tile_rows<T>)};
        return launch(gpu, tridiagonal_lu<T>, ceil_div<int64_t>(plan.systems.count, slots), slots,
                      sizeof(Tiles<T>), plan);
    });
}
