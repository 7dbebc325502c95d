// The smallest orders, with a thread for each item: it loads the item, runs detail/syev_jacobi.cuh, and stores.
#include "cuda/eigen/problem.cuh"
#include <batchlas/detail/syev_jacobi.cuh>

namespace {

constexpr int threads = 64;

// Results leave through shared memory, so that stores coalesce.
template <class T, int N> struct Results {
    T vectors[threads][N * N | 1];
    Real<T> values[threads][N | 1];
    int wanted[threads], rows[threads];
};

// Where items interleave, stores coalesce as they are. Listed items each need a look-up.
template <class T, int N, bool Vectors>
BATCHLAS_DEVICE_FUNCTION void store_own(const Problem<T> &problem, const Results<T, N> &results, int64_t item) {
    const int slot = int(threadIdx.x);
    const Matrix<Real<T>> w = problem.w.columns(item);
    const Matrix<T> v = problem.v.matrix(item);
#pragma unroll
    for (int j = 0; j < N; j++) {
        if (j >= results.wanted[slot])
            return;
        w(0, j) = results.values[slot][problem.first() + j];
#pragma unroll
        for (int i = 0; i < (Vectors ? N : 0); i++)
            if (i < results.rows[slot])
                v(i, j) = results.vectors[slot][(problem.first() + j) * N + i];
    }
}

template <class T, int N, bool Vectors>
__global__ void __launch_bounds__(threads) solve(const __grid_constant__ Problem<T> problem) {
    auto &results = *shared_memory<Results<T, N>>();
    const int slot = int(threadIdx.x);
    const int64_t first = int64_t(blockIdx.x) * threads, item = first + slot;
    if (problem.vacancy(first))
        return;
    const batchlas_eigenpairs pairs = problem.pairs(item);
    const Matrix<T> a = problem.a.matrix(item);
    const int n = int(pairs.n);
    Jacobi<T, N, Vectors> jacobi;
    // A branch for each entry would keep the loads from overlapping.
    const auto scaling =
        jacobi.scale(problem.is_tridiagonal()
                         ? jacobi.fetch([&](int i, int j) { return problem.tridiagonal_entry(i, j, item, n); })
                         : jacobi.fetch([&](int i, int j) { return problem.entry(a, i, j, n); }));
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
    if (problem.v.is_listed() || problem.v.down > 1 || problem.w.is_listed() ||
        problem.w.shape.stride < problem.w.shape.ld)
        return store_own<T, N, Vectors>(problem, results, item);
    __syncthreads();
#pragma unroll
    for (int at = slot; at < threads * N; at += threads)
        if (const int owner = at / N, i = at % N; i < results.wanted[owner])
            *problem.w.strided_at(0, i, first + owner) = results.values[owner][problem.first() + i];
    if constexpr (Vectors) {
#pragma unroll 4
        for (int at = slot; at < threads * N * N; at += threads)
            if (const int owner = at / (N * N), i = at % (N * N);
                i / N < results.wanted[owner] && i % N < results.rows[owner])
                *problem.v.strided_at(i % N, i / N, first + owner) =
                    results.vectors[owner][problem.first() * N + i];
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
