// What device::Group does for products and linear systems. A lane takes a row, or in QR a column. Each function
// begins with the group in step, and returns an info that all its lanes share.
#pragma once

#include <batchlas/detail/lu.cuh>
#include <batchlas/detail/potrf.cuh>
#include <batchlas/detail/qr.cuh>
#include <batchlas/device/linear.cuh>
#include <batchlas/device/memory.cuh>

namespace batchlas::detail {

// The lanes of one group.
template <int Count> struct Lanes {
    const int rank = int(threadIdx.x) % Count;
    const unsigned mask = all_lanes >> (warp_size - Count) << (int(threadIdx.x) % warp_size - rank);

    BATCHLAS_DEVICE_FUNCTION void sync() const { __syncwarp(mask); }
    BATCHLAS_DEVICE_FUNCTION bool any(bool vote) const { return __any_sync(mask, vote); }

    // The first lane that votes yes, counted from 1; or 0.
    BATCHLAS_DEVICE_FUNCTION int first(bool vote) const {
        return __ffs(int((__ballot_sync(mask, vote) & mask) >> (int(threadIdx.x) % warp_size - rank)));
    }

    // Calls body(mask), with the whole warp's mask if all its groups have arrived here together. Shuffles and
    // votes are much cheaper under that constant, but `body` must then lead all groups through the same ones.
    template <class Body> BATCHLAS_DEVICE_FUNCTION auto with_widest_mask(Body body) const {
        if constexpr (Count < warp_size)
            if (__activemask() != all_lanes)
                return body(mask);
        return body(all_lanes);
    }

    // Returns the info, and fills the result with NaN if it is not 0.
    template <class T, int M, int N>
    BATCHLAS_DEVICE_FUNCTION int fill_nan_if(int info, device::MatrixRef<T, M, N> result) const {
        sync();
#pragma unroll 1
        for (int at = rank; info && at < M * N; at += Count)
            result.set(at % M, at / M, not_a_number<T>());
        sync();
        return info;
    }
};

template <int Count, class T, class A, class B, int M, int K, int N>
BATCHLAS_DEVICE_FUNCTION void multiply_rows(Lanes<Count> lanes, T alpha, device::MatrixRef<A, M, K> a,
                                            device::MatrixRef<B, K, N> b, T beta,
                                            device::MatrixRef<T, M, N> c) {
    constexpr int at_once = ceil_div(N, ceil_div(N, 16));
#pragma unroll 1
    for (int first = 0; lanes.rank < M && first < N; first += at_once) {
        T sums[at_once] = {};
        const auto col = [&](int j) { return min_of(first + j, N - 1); };
#pragma unroll 2
        for (int k = 0; k < (is_zero(alpha) ? 0 : K); k++) {
            const T factor = a.get(lanes.rank, k);
            unrolled<at_once>([&](int j) { sums[j] = multiply_add(factor, b.get(k, col(j)), sums[j]); });
        }
        unrolled<at_once>([&](int j) {
            sums[j] = is_zero(beta) ? alpha * sums[j]
                                    : multiply_add(beta, c.get(lanes.rank, col(j)), alpha * sums[j]);
        });
        unrolled<at_once>([&](int j) { c.set(lanes.rank, col(j), sums[j]); });
    }
}

template <int Count, class T, class A, int N, int K>
BATCHLAS_DEVICE_FUNCTION int solve_triangle(Lanes<Count> lanes, device::Triangle triangle,
                                            device::MatrixRef<A, N, N> a, device::MatrixRef<T, N, K> b) {
    constexpr int at_once = min_of(K, 4);
    const bool has_row = lanes.rank < N;
    const T diagonal = has_row && !is_unit(triangle) ? a.get(lanes.rank, lanes.rank) : number<T>(1);
    const auto divide = PivotDivider<T>::of(diagonal);
    FiniteCheck<T> check;
#pragma unroll 1
    for (int first = 0; first < K; first += at_once) {
        T x[at_once];
        unrolled<at_once>([&](int c) { x[c] = has_row && first + c < K ? b.get(lanes.rank, first + c) : T{}; });
        substitute(
            x, N, Count, is_upper(triangle), divide,
            [&](int j) { return has_row ? a.get(lanes.rank, j) : T{}; }, lanes.mask);
        unrolled<at_once>([&](int c) {
            if (has_row && first + c < K) {
                check.see(x[c]);
                b.set(lanes.rank, first + c, x[c]);
            }
        });
    }
    const int zero = lanes.first(is_zero(diagonal));
    return lanes.fill_nan_if(zero ? zero : lanes.any(check.failed()) ? +device::not_finite : 0, b);
}

// `tile` has Ld columns of Ld entries. The item is padded with the identity to whole 16-byte vectors.
template <int Ld, int Count, class T, int N>
BATCHLAS_DEVICE_FUNCTION int factor_cholesky(Lanes<Count> lanes, device::MatrixRef<T, N, N> a, T *tile) {
    constexpr int padded = round_up(N, 4);
    const int i = lanes.rank;
    FiniteCheck<T> check;
    T x[padded];
    unrolled<padded>([&](int j) {
        const T entry = j <= i && i < N ? a.get(i, j) : number<T>(Real<T>(i == j));
        check.see(x[j] = choose(i == j, number<T>(real_part(entry)), entry));
    });
    eliminate<Count>(x, tile, Ld, i, N, lanes.mask);
    unrolled<N>([&](int j) {
        if (j <= i && i < N)
            a.set(i, j, x[j]);
    });
    const int failed = lanes.first(i < N && !(real_part(tile[i * (Ld + 1)]) > 0));
    return lanes.any(check.failed()) ? +device::not_finite : failed;
}

// With `Solves`, b's first column goes through the elimination too. `mask` may hold other groups' lanes.
template <int Capacity, bool Solves, int Count, class T, int N, int K>
BATCHLAS_DEVICE_FUNCTION int factor_lu(Lanes<Count> lanes, device::MatrixRef<T, N, N> a,
                                       device::MatrixRef<int, N, 1> pivots, device::MatrixRef<T, N, K> b,
                                       T *shared, unsigned mask) {
    RegisterLu<T, Capacity, true> lu(N, N, shared, mask);
    constexpr int first = Capacity - N;
    auto &row = lu.rows[0];
    if (row.exists)
        unrolled<N>([&](int j) { row.at[first + j] = a.get(row.index, j); });
    row.x = Solves && row.exists ? b.get(row.index, 0) : T{};
    lu.factor();
    __syncwarp(mask);
    FiniteCheck<T> check;
    if (row.exists) {
        pivots.set(row.position - first, 0, row.left_position - first + 1);
        unrolled<N>([&](int j) {
            check.see(row.at[first + j]);
            a.set(row.position - first, j, row.at[first + j]);
        });
    }
    lu.prepare_solves();
#pragma unroll 1
    for (int col = 0; Solves && col < K; col++) {
        row.x = col && row.exists ? b.get(row.index, col) : row.x;
        lu.solve(false, !col);
        __syncwarp(mask);
        if (row.exists) {
            check.see(row.x);
            b.set(row.position - first, col, row.x);
        }
    }
    if (!__any_sync(mask, check.failed() || lu.has_zero_pivot()))
        return 0;
    const int zero = lu.first_zero_pivot(), info = lanes.any(check.failed()) ? +device::not_finite : zero;
    return Solves ? lanes.fill_nan_if(info, b) : info;
}

// b = P^T b. Returns whether the pivots are in range.
template <int Count, class T, class P, int N, int K>
BATCHLAS_DEVICE_FUNCTION bool apply_pivots(Lanes<Count> lanes, device::MatrixRef<P, N, 1> pivots,
                                           device::MatrixRef<T, N, K> b) {
    bool valid = true;
    int origin = lanes.rank;
#pragma unroll 4
    for (int k = N - 1; k >= 0; k--) {
        const int pivot = pivots.get(k, 0);
        valid &= pivot >= 1 && pivot <= N;
        origin = valid ? exchanged(origin, k, pivot - 1) : origin;
    }
#pragma unroll 1
    for (int col = 0; col < K; col++) {
        const T x = lanes.rank < N ? b.get(origin, col) : T{};
        lanes.sync();
        if (lanes.rank < N)
            b.set(lanes.rank, col, x);
    }
    return valid;
}

// `columns` has room for two reflectors, which take turns.
template <int Count, class T, int M, int N>
BATCHLAS_DEVICE_FUNCTION int factor_qr(Lanes<Count> lanes, device::MatrixRef<T, M, N> a,
                                       device::MatrixRef<T, N, 1> tau, T *columns) {
    constexpr int rows = round_up(M, 4);
    const int j = lanes.rank;
    Tile<T, rows, 1, true> tile = {{1, nullptr, lanes.mask}, 0, {}};
    T(&x)[rows] = tile.a[0];
    if (j < N)
        unrolled<M>([&](int i) { x[i] = a.get(i, j); });
    const auto scaling = Scaling<Real<T>>::of(tile.magnitude(0));
    unrolled<M>([&](int i) { x[i] = scaling.scale * x[i]; });
    T own_tau = {};
    unrolled<N>([&](int k) {
        T *const column = columns + k % 2 * rows;
        const auto h = tile.template find<0>(j == k, k, column);
        lanes.sync();
        const T of_step = shuffle(h.tau, k, Count, lanes.mask);
        if (j == k) {
            own_tau = h.tau;
            unrolled<M>([&](int i) {
                x[i] = i > k ? h.factor * x[i] : scaling.unscale * (i < k ? x[i] : number<T>(h.beta));
            });
        } else if (j > k) {
            tile.template reflect<0>(column, k, conjugate(of_step));
        }
    });
    if (j < N) {
        tau.set(j, 0, own_tau);
        unrolled<M>([&](int i) { a.set(i, j, x[i]); });
    }
    return lanes.fill_nan_if(lanes.any(!scaling.finite) ? +device::not_finite : 0, tau);
}

} // namespace batchlas::detail
