// Every case is forward substitution with a lower triangle, seen through steps that may be swapped or negative.
// A group of lanes within a warp owns some of an item's right-hand sides. It walks down the triangle in square
// tiles as wide as itself, which come through shared memory so that they load well in either direction. Groups
// never meet, so any order and any mix of sizes take one launch.
//
// No zero is skipped, so a NaN or Inf off the diagonal always reaches x, and only x and the diagonal are
// checked.
#include "core/triangular_system.h"
#include "cuda/triangular/kernels.h"
#include "device/batch.cuh"
#include "device/info.cuh"
#include "device/launch.cuh"
#include "device/tile_copy.cuh"
#include "device/vacancy.cuh"
#include <batchlas/detail/substitution.cuh>

namespace {

using T = BATCHLAS_SCALAR;

constexpr int threads = 64;

struct Solves {
    Batch<T> a, b;
    T alpha;
    bool right, upper, unit, transposed, conjugated, clears;
    int passes, lanes;
    int64_t groups; // of an item
    InfoSink sink;
    Vacancy vacancy;
};

// One group's part of one solve. It finds conj(x) from conj(b), rather than conjugate the triangle.
struct Pass {
    Matrix<T> l, x;
    T alpha;
    int n, count;
    int warp_n; // the largest n in the warp
    int lane;
    bool unit, conjugated, reversed, indexes;
    int32_t info;

    BATCHLAS_DEVICE_FUNCTION T turned(T entry) const { return conjugate_if(conjugated, entry); }

    BATCHLAS_DEVICE_FUNCTION void fetch_triangle(T *tile, int ld, int size, int row, int col) const {
        const Region region = {min_of(size, n - row), min_of(size, n - col),
                               row == col ? int(unit) : whole_tile};
        fetch_tile(tile, ld, l.from(row, col), region, lane);
    }

    BATCHLAS_DEVICE_FUNCTION Inverse<T> invert(const T *diagonal, int row) {
        if (unit || row >= n)
            return {number<T>(1), 1};
        const T d = *diagonal;
        if (indexes && is_zero(d))
            info = merge_info(info, reversed ? n - row : row + 1);
        check(d);
        return Inverse<T>::of(d);
    }

    BATCHLAS_DEVICE_FUNCTION void check(T entry) {
        if (!info && !is_finite(entry))
            info = BATCHLAS_INFO_NOT_FINITE;
    }
};

// A lane holds one row of up to Count right-hand sides, and the solved entries go round by shuffles.
template <int Count> struct ByRows {
    static constexpr int width = Count;
    BATCHLAS_ANYWHERE static int shared_entries(int lanes) { return lanes * (lanes + 1); }

    BATCHLAS_DEVICE_FUNCTION static void load(const Pass &p, int row, T factor, T (&x)[Count]) {
#pragma unroll
        for (int c = 0; c < Count; c++)
            x[c] = row < p.n && c < p.count ? p.turned(factor * p.x(row, c)) : T{};
    }

    BATCHLAS_DEVICE_FUNCTION static void solve(Pass &p, T *tile, int lanes) {
        const int ld = lanes + 1;
        for (int top = 0; top < p.warp_n; top += lanes) {
            const int row = top + p.lane;
            T x[Count];
            // Only a whole warp has more than one tile.
            for (int left = 0;; left += lanes) {
                p.fetch_triangle(tile, ld, lanes, top, left);
                if (!left)
                    load(p, row, p.alpha, x);
                if (left == top)
                    break;
                T known[Count];
                load(p, left + p.lane, number<T>(-1), known);
                await_copies_in_warp();
#pragma unroll 8
                for (int j = 0; j < warp_size; j++)
#pragma unroll
                    for (int c = 0; c < Count; c++)
                        x[c] = multiply_add(tile[j * ld + p.lane], shuffle(known[c], j), x[c]);
                __syncwarp();
            }
            await_copies_in_warp();
            substitute(x, min_of(lanes, p.warp_n - top), lanes, false, p.invert(tile + p.lane * (ld + 1), row),
                       [&](int j) { return tile[j * ld + p.lane]; });
#pragma unroll
            for (int c = 0; c < Count; c++)
                if (row < p.n && c < p.count) {
                    p.check(x[c]);
                    p.x(row, c) = p.turned(x[c]);
                }
            __syncwarp();
        }
    }
};

// A lane holds N rows of one right-hand side, and all lanes read the same entry of the triangle.
template <int N> struct ByColumns {
    static constexpr int l_ld = N + per_16_bytes<T>, x_ld = N + 1;

    static constexpr int width = N;
    // An odd number of 16-byte vectors puts the groups in different banks.
    BATCHLAS_ANYWHERE static int shared_entries(int) { return N * (l_ld + x_ld + 1) | per_16_bytes<T>; }

    BATCHLAS_DEVICE_FUNCTION static void solve(Pass &p, T *l_tile, int) {
        T *const x_tile = l_tile + N * l_ld, *const own = x_tile + p.lane * x_ld;
        Real<T> *const scales = reinterpret_cast<Real<T> *>(x_tile + N * x_ld);
        const auto rows_from = [&](int row) { return Region{min_of(N, p.n - row), p.count, whole_tile}; };
        for (int top = 0; top < p.warp_n; top += N) {
            fetch_tile(x_tile, x_ld, p.x.from(top, 0), rows_from(top), p.lane);
            p.fetch_triangle(l_tile, l_ld, N, top, 0);
            await_copies_in_warp();
            T x[N];
#pragma unroll
            for (int i = 0; i < N; i++)
                x[i] = p.turned(p.alpha * own[i]);
            const auto subtract = [&](int j, int first, T known) {
                each_of_column<N>(l_tile + j * l_ld, first,
                                  [&](int i, T entry) { x[i] = multiply_add(entry, -known, x[i]); });
            };

            for (int left = 0; left < top; left += N) {
                __syncwarp();
                fetch_tile(x_tile, x_ld, p.x.from(left, 0), rows_from(left), p.lane);
                if (left)
                    p.fetch_triangle(l_tile, l_ld, N, top, left);
                await_copies_in_warp();
#pragma unroll 2
                for (int j = 0; j < N; j++)
                    subtract(j, 0, p.turned(own[j]));
            }
            if (top) {
                __syncwarp();
                p.fetch_triangle(l_tile, l_ld, N, top, top);
                await_copies_in_warp();
            }

            T *const diagonal = l_tile + p.lane * (l_ld + 1);
            const Inverse<T> inverse = p.invert(diagonal, top + p.lane);
            *diagonal = inverse.fraction;
            scales[p.lane] = inverse.scale;
            __syncwarp();
#pragma unroll
            for (int j = 0; j < N; j++) {
                const T known = Inverse<T>{l_tile[j * (l_ld + 1)], scales[j]}(x[j]);
                subtract(j, j + 1, known);
                if (top + j < p.n && p.lane < p.count)
                    p.check(known);
                x[j] = known;
            }
#pragma unroll
            for (int i = 0; i < N; i++)
                own[i] = p.turned(x[i]);
            __syncwarp();
            store_tile(x_tile, x_ld, p.x.from(top, 0), rows_from(top), p.lane);
            __syncwarp();
        }
    }
};

template <class Method>
__global__ void __launch_bounds__(threads) solve_triangles(const __grid_constant__ Solves s) {
    const int slot = int(threadIdx.x) / s.lanes, lane = int(threadIdx.x) % s.lanes;
    const int64_t group = int64_t(blockIdx.x) * (threads / s.lanes) + slot;
    const int64_t item = s.groups > 1 ? group / s.groups : group;
    const int64_t first = (group - item * s.groups) * Method::width;
    const bool present = item < s.b.shape.batch;
    if (s.vacancy.sizes && __all_sync(all_lanes, !present || s.vacancy(item)))
        return;
    batchlas_triangular_system system = {};
    if (present)
        system = batchlas_triangular_system_of(&s.a.shape, &s.b.shape, s.right, item);
    const int count = int(max_of<int64_t>(min_of<int64_t>(Method::width, system.count - first), 0));
    const int n = count ? int(system.n) : 0, warp_n = __reduce_max_sync(all_lanes, n);
    const Matrix<T> x = s.b.matrix(item, s.right).from(0, first);

    int32_t info = system.info;
    if (s.clears)
        fill_rhs(x, n, count, s.lanes, 0);
    for (int pass = 0; pass < s.passes; pass++) {
        const bool transposed = s.transposed != bool(pass), reversed = s.upper != transposed;
        Pass p = {s.a.matrix(item, transposed),
                  x,
                  choose(pass, number<T>(1), s.alpha),
                  n,
                  count,
                  warp_n,
                  lane,
                  s.unit,
                  s.conjugated != bool(pass),
                  reversed,
                  s.sink.indexes,
                  info};
        if (reversed && n) {
            p.l = {&p.l(n - 1, n - 1), -p.l.down, -p.l.across};
            p.x = {&p.x(n - 1, 0), -p.x.down, p.x.across};
        }
        Method::solve(p, shared_memory<T>() + slot * Method::shared_entries(s.lanes), s.lanes);
        info = p.info;
    }
    info = group_merge_info(info, s.lanes);
    if (info && s.sink.reports)
        fill_rhs(x, n, count, s.lanes, NAN);
    if (present && !lane)
        s.sink(item, info);
}

template <class Method> batchlas_status start(batchlas_gpu *gpu, const Solves &s) {
    const int groups = threads / s.lanes;
    return launch(gpu, solve_triangles<Method>, ceil_div<int64_t>(s.b.shape.batch * s.groups, groups), threads,
                  sizeof(T) * groups * Method::shared_entries(s.lanes), s);
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_trsm_own)(batchlas_gpu *gpu, const batchlas_trsm_task *task,
                                                  batchlas_trsm_plan plan, bool and_adjoint,
                                                  const batchlas_info_sink *sink) {
    const bool clears = batchlas_is_zero(task->alpha);
    const Solves s = {Batch<T>::of(task->a),
                      Batch<T>::of(task->b),
                      from_scalar<T>(task->alpha),
                      task->right,
                      task->upper,
                      task->unit,
                      (task->trans != BATCHLAS_NO_TRANS) != task->right,
                      task->trans == BATCHLAS_CONJ_TRANS,
                      clears,
                      clears ? 0 : 1 + and_adjoint,
                      plan.lanes,
                      plan.groups,
                      InfoSink::of(gpu, *sink),
                      Vacancy::of(gpu, task->a)};
    if (plan.by_rows)
        return plan.width == 1 ? start<ByRows<1>>(gpu, s) : start<ByRows<BATCHLAS_TRSM_FEW>>(gpu, s);
    return s.lanes == 4   ? start<ByColumns<4>>(gpu, s)
           : s.lanes == 8 ? start<ByColumns<8>>(gpu, s)
                          : start<ByColumns<16>>(gpu, s);
}
