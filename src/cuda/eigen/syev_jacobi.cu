// Cyclic Jacobi in one thread's registers, for the smallest orders.
#include "cuda/eigen/problem.cuh"

namespace {

constexpr int threads = 64;
constexpr int most_sweeps = 30;

template <class T, int N, bool Vectors> struct Jacobi {
    using R = Real<T>;

    R d[N];
    T a[N][N]; // above the diagonal
    T v[N][N];

    // Returns the largest magnitude.
    template <class Entry> BATCHLAS_DEVICE_FUNCTION int fetch(Entry entry) {
        int magnitude = 0;
#pragma unroll
        for (int j = 0; j < N; j++)
#pragma unroll
            for (int i = 0; i <= j; i++) {
                a[i][j] = entry(i, j);
                magnitude = max_of(magnitude, magnitude_of(a[i][j]));
            }
        return magnitude;
    }

    // A branch for each entry would keep the loads from overlapping.
    BATCHLAS_DEVICE_FUNCTION ItemScaling<R> load(const Problem<T> &problem, int64_t item, int n) {
        const auto scaling = ItemScaling<R>::of(
            problem.is_tridiagonal()
                ? fetch([&](int i, int j) { return problem.tridiagonal_entry(item, n, i, j); })
                : fetch([&](int i, int j) { return problem.entry(item, n, i, j); }));
#pragma unroll
        for (int j = 0; j < N; j++) {
            d[j] = scaling(real_part(a[j][j]));
#pragma unroll
            for (int i = 0; i < N; i++) {
                v[i][j] = number<T>(R(i == j));
                if (i < j)
                    a[i][j] = scaling(a[i][j]);
            }
        }
        return scaling;
    }

    BATCHLAS_DEVICE_FUNCTION static void mix(R c, T s, T &left, T &right) {
        const T old_left = left;
        left = multiply_add(-conjugate(s), right, c * left);
        right = multiply_add(s, old_left, c * right);
    }

    // Zeroes a[p][q], and says whether that took a rotation.
    BATCHLAS_DEVICE_FUNCTION bool rotate(int p, int q) {
        const R squared = squared_modulus(a[p][q]);
        // The item has been scaled to entries near 1, so epsilon^2 counts as nothing whatever the diagonal.
        constexpr R small = epsilon<R> * epsilon<R>;
        if (squared <= multiply_add(small, R(fabs(d[p] * d[q])), small * small))
            return false;
        const R half_gap = R(0.5) * (d[q] - d[p]), radicand = multiply_add(half_gap, half_gap, squared);
        const R run = half_gap + R(copysign(radicand * inverse_root(radicand), half_gap));
        const R inverse = R(copysign(inverse_root(multiply_add(run, run, squared)), run));
        const R c = inverse * run, change = squared * reciprocal(run);
        const T s = inverse * a[p][q];
        d[p] -= change;
        d[q] += change;
        a[p][q] = T{};
#pragma unroll
        for (int i = 0; i < N; i++) {
            if (i != p && i != q) {
                T left = i < p ? a[i][p] : conjugate(a[p][i]), right = i < q ? a[i][q] : conjugate(a[q][i]);
                mix(c, s, left, right);
                a[min_of(i, p)][max_of(i, p)] = i < p ? left : conjugate(left);
                a[min_of(i, q)][max_of(i, q)] = i < q ? right : conjugate(right);
            }
            if constexpr (Vectors)
                mix(c, s, v[i][p], v[i][q]);
        }
        return true;
    }

    // Returns the number of off-diagonal entries that did not converge.
    BATCHLAS_DEVICE_FUNCTION int diagonalise() {
        int rotations = 1;
#pragma unroll 1
        for (int sweep = 0; rotations && sweep < most_sweeps; sweep++) {
            rotations = 0;
#pragma unroll
            for (int p = 0; p < N; p++)
#pragma unroll
                for (int q = 0; q < N; q++)
                    if (p < q)
                        rotations += int(rotate(p, q));
        }
        return rotations;
    }

    BATCHLAS_DEVICE_FUNCTION int rank_of(int j, int n) const {
        int rank = 0;
#pragma unroll
        for (int i = 0; i < N; i++)
            rank += int(i < n && (i < j ? d[i] <= d[j] : d[i] < d[j]));
        return rank;
    }
};

// Results leave through shared memory, so that stores coalesce.
template <class T, int N> struct Results {
    T vectors[threads][N * N | 1];
    Real<T> values[threads][N | 1];
    int wanted[threads], rows[threads];
};

template <class T, int N, bool Vectors>
__global__ void __launch_bounds__(threads) solve(const __grid_constant__ Problem<T> problem) {
    auto &results = *shared_memory<Results<T, N>>();
    const int slot = int(threadIdx.x);
    const int64_t first = int64_t(blockIdx.x) * threads, item = first + slot;
    const batchlas_eigenpairs pairs = problem.pairs(item);
    const int n = int(pairs.n);
    Jacobi<T, N, Vectors> jacobi;
    const auto scaling = jacobi.load(problem, item, n);
    const int info = n < 0            ? BATCHLAS_INFO_SHAPES_DISAGREE
                     : scaling.finite ? jacobi.diagonalise()
                                      : BATCHLAS_INFO_NOT_FINITE;
    if (item < problem.shapes.a.batch)
        problem.report(item, info);
    results.wanted[slot] = int(pairs.k);
    results.rows[slot] = info ? 0 : n;
#pragma unroll
    for (int j = 0; j < N; j++) {
        const int rank = info || j >= n ? j : jacobi.rank_of(j, n);
        results.values[slot][rank] = info ? Real<T>(NAN) : jacobi.d[j] * scaling.unscale;
#pragma unroll
        for (int i = 0; i < (Vectors ? N : 0); i++)
            results.vectors[slot][rank * N + i] = jacobi.v[i][j];
    }
    __syncthreads();
#pragma unroll
    for (int at = slot; at < threads * N; at += threads)
        if (const int owner = at / N, i = at % N; i < results.wanted[owner])
            problem.value(first + owner, i) = results.values[owner][problem.first() + i];
    if constexpr (Vectors) {
#pragma unroll 4
        for (int at = slot; at < threads * N * N; at += threads)
            if (const int owner = at / (N * N), i = at % (N * N);
                i / N < results.wanted[owner] && i % N < results.rows[owner])
                problem.vector(first + owner, i % N, i / N) = results.vectors[owner][problem.first() * N + i];
    }
}

template <class T, int N> batchlas_status start(batchlas_gpu *gpu, const batchlas_syevx_task *task) {
    return launch(gpu, task->vectors ? solve<T, N, true> : solve<T, N, false>,
                  batchlas_ceil_div(task->a.batch, threads), threads, sizeof(Results<T, N>),
                  Problem<T>::of(gpu, task));
}

} // namespace

batchlas_status batchlas_syev_jacobi(batchlas_gpu *gpu, const batchlas_syevx_task *task) {
    return with_type(task->a.type, [&](auto zero) {
        using T = decltype(zero);
        return task->a.cols <= 2   ? start<T, 2>(gpu, task)
               : task->a.cols == 3 ? start<T, 3>(gpu, task)
                                   : start<T, BATCHLAS_SYEV_JACOBI_LARGEST>(gpu, task);
    });
}
