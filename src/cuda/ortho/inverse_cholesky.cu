// The inverse of a Gram matrix's Cholesky factor, by Gram-Schmidt on the coefficients. A block owns an item, in
// shared memory if it fits and otherwise in place. Each column holds its coefficients above the diagonal, and
// the Schur complement from there down. In a step, a thread takes the pivot's column off one row of later ones.
#include "cuda/operations.h"
#include "device/batch.cuh"
#include "device/launch.cuh"
#include <batchlas/detail/group.cuh>
#include <batchlas/detail/scaling.cuh>

namespace {

constexpr int most_threads = 512;

template <class W> struct Inversion {
    batchlas_inverse_cholesky_task task;
    bool on_chip;
};

// By one warp. Returns 1 over the root of the pivot, and adds to the amplifications; or 0 if the column is
// dropped.
template <class W>
BATCHLAS_DEVICE_FUNCTION double test_column(const batchlas_inverse_cholesky_task &t, Matrix<W, int> a, int j,
                                            int n, double &amplifications) {
    const double pivot = real_part(a(j, j)), root = inverse_root(pivot);
    double squares = 0;
    int peak = 0;
#pragma unroll 1
    for (int i = int(threadIdx.x); i < n; i += warp_size) {
        const double square = squared_modulus(a(i, j));
        squares += i < j ? square : 0;
        peak = max_of(peak, i > j ? magnitude_of(square) : 0);
    }
    squares = 1 + group_sum(squares);
    if (!batchlas_keeps_column(&t, pivot, squares, __hiloint2double(__reduce_max_sync(all_lanes, peak), 0)))
        return 0;
    amplifications += squares * root * root;
    return root;
}

// A thread's share of a step: its row, in every so many of the columns after the pivot's.
struct Share {
    int row, pivot, phase, phases, end;
};

// Several entries load before any is stored, since a step waits on little else.
template <class W> BATCHLAS_DEVICE_FUNCTION void take_off(Matrix<W, int> a, W own, double inverse, Share s) {
    constexpr int together = 3;
#pragma unroll 1
    for (int first = s.pivot + 1 + s.phase; first < s.end; first += together * s.phases) {
        W next[together];
#pragma unroll
        for (int u = 0; u < together; u++)
            if (const int k = first + u * s.phases; k < s.end)
                next[u] = multiply_add(-inverse * conjugate(a(k, s.pivot)), own,
                                       s.row == s.pivot ? W{} : a(s.row, k));
#pragma unroll
        for (int u = 0; u < together; u++)
            if (const int k = first + u * s.phases; k < s.end)
                a(s.row, k) = next[u];
    }
}

template <class W>
__global__ void __launch_bounds__(most_threads) inverse_cholesky(const __grid_constant__ Inversion<W> p) {
    const batchlas_inverse_cholesky_task &t = p.task;
    const int64_t item = blockIdx.x;
    if (!batchlas_takes_part(t.mask, item)) {
        if (t.ranks && !threadIdx.x)
            t.ranks[item] = 0;
        return;
    }
    const int n = int(t.g.cols), phases = max_of(int(blockDim.x) / n, 1), phase = int(threadIdx.x) / n,
              first_row = int(threadIdx.x) % n;
    double *const scales = shared_memory<double>(); // and after them, what the test of a column gives
    const Matrix<W, int> g = {static_cast<W *>(t.g.data) + item * t.g.stride, 1, int(t.g.ld)},
                         c = {static_cast<W *>(t.c.data) + item * t.c.stride, 1, int(t.c.ld)},
                         a = p.on_chip
                                 ? Matrix<W, int>{reinterpret_cast<W *>(scales + round_up(n + 1, 2)), 1, n}
                                 : g;
    for (int i = int(threadIdx.x); i < n; i += int(blockDim.x))
        scales[i] = batchlas_is_safe_square(real_part(g(i, i))) ? inverse_root(real_part(g(i, i))) : 0;
    __syncthreads();
    FiniteCheck<W> check;
#pragma unroll 4
    for (int at = int(threadIdx.x); at < n * n; at += int(blockDim.x)) {
        const int j = at / n, i = at - j * n;
        check.see(a(i, j) = scales[i] * (scales[j] * g(i, j)));
        c(i, j) = W{};
    }
    const bool finite = !__syncthreads_or(check.failed());
    int rank = 0;
    double amplifications = 0;
#pragma unroll 1
    for (int j = 0; finite && j < n; j++) {
        if (threadIdx.x < warp_size) {
            const double found = test_column(t, a, j, n, amplifications);
            if (!threadIdx.x)
                scales[n] = found;
        }
        __syncthreads();
        const double root = scales[n], inverse = root * root;
        const bool kept = root != 0;
#pragma unroll 1
        for (int i = first_row; i < n && phase < phases; i += int(blockDim.x)) {
            const W own = i == j ? number<W>(1) : a(i, j);
            if (kept && phase == phases - 1 && i <= j)
                c(i, rank) = scales[i] * root * own;
            take_off(a, own, inverse, {i, j, phase, phases, i <= j ? n : i + 1});
        }
        rank += kept;

        __syncthreads();
    }
    if (!threadIdx.x)
        batchlas_record_rank(&t, item, finite ? rank : -1, amplifications);
}

template <class W> batchlas_status start(batchlas_gpu *gpu, const batchlas_inverse_cholesky_task &t) {
    const int64_t n = t.g.cols, scale_bytes = round_up<int64_t>(n + 1, 2) * int64_t(sizeof(double)),
                  bytes = scale_bytes + n * n * int64_t(sizeof(W));
    const bool on_chip = bytes <= gpu->card.shared_per_block;
    return launch(gpu, inverse_cholesky<W>, t.g.batch,
                  max_of(Group::covering(n * n / 6, most_threads), warp_size), on_chip ? bytes : scale_bytes,
                  Inversion<W>{t, on_chip});
}

} // namespace

batchlas_status batchlas_cuda_inverse_cholesky(batchlas_queue *queue, const batchlas_inverse_cholesky_task *t) {
    return (batchlas_is_complex(t->g.type) ? start<Complex<double>> : start<double>)(batchlas_gpu_of(queue),
                                                                                     *t);
}
