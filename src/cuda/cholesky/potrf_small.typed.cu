// potrf and posv of small items. A group of lanes owns an item, a lane one row of it in registers, and a warp
// as many items as it has lanes for. The item comes and goes through a tile of shared memory, so either
// triangle loads well. posv then solves from that tile, and a is read once.
#include "cuda/cholesky/problem.cuh"
#include "device/launch.cuh"

namespace {

using T = BATCHLAS_SCALAR;

constexpr int threads = 64;

template <int N> struct Bucket {
    static constexpr int lanes = N <= 4 ? 4 : N <= 8 ? 8 : N <= 16 ? 16 : 32;
    static constexpr int items = threads / lanes, ld = staggered<T>(N), entries = staggered<T>(N * ld);
};

// Solves for Count right-hand sides at a time. Returns whether the lane's row of the solution is finite.
template <int Count>
BATCHLAS_DEVICE_FUNCTION bool solve(const Factorisations<T> &f, int64_t item, batchlas_triangular_system system,
                                    const T *tile, int ld, int lanes) {
    const int lane = int(threadIdx.x) % lanes, n = int(system.n);
    const int steps = __reduce_max_sync(all_lanes, n), count = __reduce_max_sync(all_lanes, int(system.count));
    const Real<T> inverse = lane < n ? reciprocal(real_part(tile[lane * (ld + 1)])) : 0;
    const auto divide = [&](T x) { return lane < n ? inverse * x : T{}; };
    const Matrix<T> b = f.rhs(item);
    bool finite = true;
    for (int first = 0; first < count; first += Count) {
        const int held = lane < n ? int(system.count) - first : 0;
        T x[Count];
#pragma unroll
        for (int c = 0; c < Count; c++)
            x[c] = c < held ? conjugate_if(f.upper, b(lane, first + c)) : T{};
        substitute(x, steps, lanes, false, divide, [&](int j) { return lane < n ? tile[j * ld + lane] : T{}; });
        substitute(x, steps, lanes, true, divide,
                   [&](int j) { return j < n ? conjugate(tile[lane * ld + j]) : T{}; });
#pragma unroll
        for (int c = 0; c < Count; c++)
            if (c < held) {
                finite &= is_finite(x[c]);
                b(lane, first + c) = conjugate_if(f.upper, x[c]);
            }
    }
    return finite;
}

template <int N, bool Plain>
__global__ void __launch_bounds__(threads)
    factor_in_registers(const __grid_constant__ Factorisations<T> given) {
    const Factorisations<T> &f = as_compiled<Plain>(given);
    constexpr int lanes = Bucket<N>::lanes, ld = Bucket<N>::ld;
    const int slot = int(threadIdx.x) / lanes, lane = int(threadIdx.x) % lanes;
    const int64_t item = int64_t(blockIdx.x) * Bucket<N>::items + slot;
    if (f.vacancy(item - slot))
        return;
    T *const tile = shared_memory<T>() + slot * Bucket<N>::entries;
    const batchlas_triangular_system system = f.system(item);
    const int n = int(system.n);

    // Columns of one memory sector are too short to gain from wide copies.
    constexpr bool direct = Plain && N == 8 && sizeof(T) == 4;
    const Matrix<T> a = f.triangle(item);
    if constexpr (!direct) {
        fetch_tile(tile, ld, a, {n, n, 0}, lane);
        await_copies_in_warp();
    }
    T x[N];
    const int last = lane < n ? lane : -1;
    const bool finite =
        load_row(x, last, last, [&](int j) { return direct ? a(lane, j) : tile[j * ld + lane]; });
    eliminate<lanes>(x, tile, ld, lane);
    if constexpr (direct) {
#pragma unroll
        for (int j = 0; j < N; j++)
            if (j <= last)
                a(lane, j) = x[j];
    } else {
        store_tile(tile, ld, f.triangle(item), {n, n, 0}, lane);
    }

    const bool failed = lane < n && !(real_part(tile[lane * (ld + 1)]) > 0);
    int32_t info = f.outcome(!group_merge_info(!finite, lanes), group_merge_info(failed ? lane + 1 : 0, lanes));
    if (f.fused) {
        const bool solved = f.b.shape.cols > 1 ? solve<4>(f, item, system, tile, ld, lanes)
                                               : solve<1>(f, item, system, tile, ld, lanes);
        info = merge_info(info, group_merge_info(solved ? 0 : BATCHLAS_INFO_NOT_FINITE, lanes));
        if (info)
            fill_rhs(f.rhs(item), n, system.count, lanes, NAN);
    }
    if (!lane && item < f.a.shape.batch)
        f.sink(item, merge_info(info, system.info));
}

template <bool Plain, int N, int... Larger>
batchlas_status start(batchlas_gpu *gpu, const Factorisations<T> &f) {
    if constexpr (sizeof...(Larger) > 0)
        if (f.a.shape.rows > N)
            return start<Plain, Larger...>(gpu, f);
    return launch(gpu, factor_in_registers<N, Plain>, ceil_div<int64_t>(f.a.shape.batch, Bucket<N>::items),
                  threads, sizeof(T) * Bucket<N>::items * Bucket<N>::entries, f);
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_potrf_in_registers)(batchlas_gpu *gpu,
                                                            const batchlas_potrf_step *step) {
    const Factorisations<T> f = Factorisations<T>::of(gpu, *step);
    return f.is_plain() ? start<true, 4, 8, 12, 16, 20, 24, 28, BATCHLAS_POTRF_REGISTERS>(gpu, f)
                        : start<false, 4, 8, 16, 24, BATCHLAS_POTRF_REGISTERS>(gpu, f);
}
