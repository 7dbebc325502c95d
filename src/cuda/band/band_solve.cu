// gbtrs and pbtrs. A group of lanes owns a right-hand side. It keeps the unknowns that are within the band's
// reach in a ring in shared memory, and reads each entry of the factors once, straight from memory. No zero is
// skipped, so a NaN off the diagonal always reaches x.
#include "cuda/band/bands.cuh"

namespace {

// A solve with one triangle.
struct Pass {
    int reach;
    bool upper, transposed, conjugated;
    bool unit; // it is LU's L, which has no diagonal, and has row exchanges
};

template <class T> struct Plan : Bands<T> {
    Pass passes[2];
    int first_pass, lanes, ring_entries;
};

template <class T> struct Substitution {
    const Plan<T> &plan;
    const System<T> &system;
    const Pass pass;
    Faults<T> &faults;
    const int n = system.n, lanes = plan.lanes, rank = int(threadIdx.x) & (lanes - 1), longest = group_max(n);
    const Matrix<T> band = plan.band(system);
    const Line<int32_t> pivots = plan.pivots_of(system);
    T *const ring = shared_memory<T>() + threadIdx.x / lanes * (plan.ring_entries + lanes);

    BATCHLAS_DEVICE_FUNCTION T &unknown(int q) const { return ring[q & (plan.ring_entries - 1)]; }
    BATCHLAS_DEVICE_FUNCTION int below(int q) const { return min_of(pass.reach, n - 1 - q); }
    BATCHLAS_DEVICE_FUNCTION T entry(int i, int q) const { return conjugate_if(pass.conjugated, band(i, q)); }

    BATCHLAS_DEVICE_FUNCTION void store(const Line<T> &x, int q, T value) const {
        if (q < n)
            faults.solution.see(value);
        if (x.has(q))
            x[q] = value;
    }

    // Calls body(q, entry) for the columns from `first` to below `end`. The entries
    // are those of a row, which has the columns from `least` to below `most`, and load before any is used.
    template <int Together, class Body>
    BATCHLAS_DEVICE_FUNCTION void along_row(const Line<T> &row, int least, int most, int first, int end,
                                            Body body) const {
#pragma unroll 1
        for (int q = first; q < end; q += Together) {
            T entries[Together];
#pragma unroll
            for (int k = 0; k < Together; k++)
                entries[k] = q + k >= least && q + k < most ? row[q + k] : T{};
#pragma unroll
            for (int k = 0; k < Together; k++)
                body(q + k, conjugate_if(pass.conjugated, entries[k]));
        }
    }

    // A triangle with a diagonal, seen as a lower one: from its last row and column, if need be. A lane takes a
    // row. It subtracts the unknowns of earlier blocks of rows, and then those that the lanes before it find.
    template <int Together> BATCHLAS_DEVICE_FUNCTION void by_blocks() const {
        const bool reversed = pass.upper != pass.transposed;
        const int64_t sign = reversed ? -1 : 1, down = sign * (pass.transposed ? band.across - 1 : 1),
                      across = sign * band.across - down;
        T *const corner = reversed && n ? &band(0, n - 1) : band.data;
        const Line<T> x = reversed && system.b.length ? Line<T>{&system.b[n - 1], -system.b.step, n} : system.b;
#pragma unroll 1
        for (int first = 0; first < longest; first += lanes) {
            const int i = first + rank, least = i < n ? max_of(i - pass.reach, 0) : i;
            const Line<T> row = {i < n ? corner + i * down : nullptr, across, n};
            const T stored = i < n ? conjugate_if(pass.conjugated, row[i]) : number<T>(1);
            T value = x.or_zero(i);

            along_row<Together>(row, least, i, max_of(first - pass.reach, 0) & -Together, first,
                                [&](int q, T a) { value = multiply_add(-a, unknown(q), value); });
            const T diagonal = plan.definite ? number<T>(real_part(stored)) : stored;
            const auto divide = PivotDivider<T>::of(diagonal);
            faults.see_pivot(diagonal, plan.definite ? real_part(diagonal) > 0 : !is_zero(diagonal),
                             reversed ? n - 1 - i : i);
            along_row<Together>(row, least, i, first, first + lanes, [&](int q, T a) {
                value = multiply_add(-a, shuffle(divide(value), q - first, lanes), value);
            });
            __syncwarp();
            store(x, i, unknown(i) = divide(value));
            __syncwarp();
        }
    }

    // The row that was exchanged with row q, counted from q.
    BATCHLAS_DEVICE_FUNCTION int partner_of(int q) const {
        const unsigned partner = pivots.has(q) ? unsigned(pivots[q]) - unsigned(q) - 1 : 0;
        const bool in_range = partner <= unsigned(max_of(below(q), 0));
        faults.note(in_range ? 0 : BATCHLAS_INFO_SHAPES_DISAGREE);
        return in_range ? int(partner) : 0;
    }

    // L, which takes each unknown off the later ones.
    BATCHLAS_DEVICE_FUNCTION void by_columns() const {
        const Line<T> &x = system.b;
        for (int q = rank; q < pass.reach; q += lanes)
            unknown(q) = x.or_zero(q);
#pragma unroll 1
        for (int first = 0; first < longest; first += lanes) {
            unknown(first + pass.reach + rank) = x.or_zero(first + pass.reach + rank);
            const int own_partner = partner_of(first + rank);
            T result = {}, factor = rank < below(first) ? entry(1 + rank, first) : T{};
            __syncwarp();
#pragma unroll 1
            for (int k = 0, q = first; k < lanes; k++, q++) {
                const T next_factor = k + 1 < lanes && rank < below(q + 1) ? entry(1 + rank, q + 1) : T{};
                const int partner = shuffle(own_partner, k, lanes);
                const T displaced = unknown(q), found = unknown(q + partner);
                result = choose(rank == k, found, result);
                __syncwarp();
#pragma unroll 1
                for (int i = 1 + rank; i <= below(q); i += lanes)
                    unknown(q + i) = multiply_add(i > lanes ? entry(i, q) : factor, -found,
                                                  choose(i == partner, displaced, unknown(q + i)));
                factor = next_factor;
                __syncwarp();
            }
            store(x, first + rank, result);
        }
    }

    // Its transpose, where each unknown is an inner product with the later ones. An exchange can still move it
    // while it is within reach.
    BATCHLAS_DEVICE_FUNCTION void by_rows() const {
#pragma unroll 1
        for (int first = (longest - 1) & -lanes; first >= 0; first -= lanes) {
            unknown(first + rank) = system.b.or_zero(first + rank);
            const int partner = partner_of(first + rank);
            __syncwarp();
#pragma unroll 1
            for (int k = lanes - 1, q = first + k; k >= 0; k--, q--) {
                T sum = {};
#pragma unroll 2
                for (int i = 1 + rank; i <= below(q); i += lanes)
                    sum = multiply_add(entry(i, q), unknown(q + i), sum);
                sum = group_reduce(sum, lanes, Plus{});
                __syncwarp();
                if (rank == k) {
                    const T rest = unknown(q) - sum;
                    unknown(q) = unknown(q + partner);
                    unknown(q + partner) = rest;
                }
                __syncwarp();
            }
            if (const int q = first + pass.reach + rank; q < n)
                store(system.b, q, unknown(q));
            __syncwarp();
        }
        for (int q = rank; q < min_of(pass.reach, n); q += lanes)
            store(system.b, q, unknown(q));
    }
};

constexpr int most_threads = 128;

template <class T>
__global__ void __launch_bounds__(most_threads) solve_band(const __grid_constant__ Plan<T> plan) {
    const System<T> system = plan.system((int64_t(blockIdx.x) * blockDim.x + threadIdx.x) / plan.lanes);
    const int rank = int(threadIdx.x) & (plan.lanes - 1);
    Faults<T> faults;
#pragma unroll 1
    for (int k = plan.first_pass; k < 2; k++) {
        const Substitution<T> substitution = {plan, system, plan.passes[k], faults};
        if (!plan.passes[k].unit && plan.lanes < 8)
            substitution.template by_blocks<4>();
        else if (!plan.passes[k].unit)
            substitution.template by_blocks<8>();
        else if (plan.passes[k].transposed)
            substitution.by_rows();
        else
            substitution.by_columns();
        __syncwarp();
    }
    const int32_t info = faults.info(plan.lanes);
    for (int i = rank; info && i < system.b.length; i += plan.lanes)
        system.b[i] = not_a_number<T>();
    if (!rank)
        plan.systems.report(system, info);
}

template <class T>
batchlas_status start(batchlas_gpu *gpu, const batchlas_band_task &t, bool fused,
                      const batchlas_info_sink &sink) {
    const auto tuning = batchlas_tuning_for(&gpu->card, t.ab.type).band;
    const int reach = t.kl + t.ku;
    const bool turned = t.steps.trans != BATCHLAS_NO_TRANS, conjugated = t.steps.trans == BATCHLAS_CONJ_TRANS,
               upper = t.ku > 0;
    const Pass l = {t.kl, false, turned, conjugated, true}, u = {reach, true, turned, conjugated, false};
    const Pass first = t.definite ? Pass{reach, upper, upper, upper, false} : turned ? u : l;
    const Pass second = t.definite ? Pass{reach, upper, !upper, !upper, false} : turned ? l : u;
    const int lanes = Group::covering(max_of(ceil_div(reach, tuning.solved_per_lane), 4), warp_size);
    const Plan<T> plan = {Bands<T>::of(gpu, t, batchlas_systems_of(&t.b, t.steps), sink),
                          {first, second},
                          fused,
                          lanes,
                          Group::covering(reach + lanes, INT32_MAX)};
    const int group_bytes = (plan.ring_entries + lanes) * int(sizeof(T));
    const int threads =
        most_threads / lanes * group_bytes <= gpu->card.shared_per_block / 2 ? most_threads : warp_size;
    return launch(gpu, solve_band<T>, ceil_div<int64_t>(plan.systems.count, threads / lanes), threads,
                  size_t(threads / lanes) * group_bytes, plan);
}

} // namespace

batchlas_status batchlas_band_solve(batchlas_gpu *gpu, const batchlas_band_task *task, bool fused,
                                    batchlas_info_sink sink) {
    return with_type(task->ab.type, [&](auto zero) { return start<decltype(zero)>(gpu, *task, fused, sink); });
}
