// What both Krylov kernels know of a task, and their sums over a block.
#pragma once

#include "cuda/iterative/operator.cuh"
#include "cuda/iterative/precondition.cuh"
#include "device/info.cuh"
#include "device/launch.cuh"
#include "device/line.cuh"
#include <batchlas/detail/substitution.cuh>

namespace {

template <class T> struct KrylovSystems {
    batchlas_krylov_method method;
    Operator<T> a;
    batchlas_approximate_inverse m;
    Batch<T> b, x;
    Batch<int32_t> steps;
    Batch<Real<T>> residuals;
    batchlas_krylov_limits limits;
    int n;
    int64_t first_item;
    InfoSink sink;

    static KrylovSystems of(const batchlas_gpu *gpu, const batchlas_krylov_job &job) {
        const batchlas_krylov_task &t = job.task;
        return {t.method,
                Operator<T>::of(t.a),
                t.m,
                Batch<T>::of(t.b),
                Batch<T>::of(t.x),
                Batch<int32_t>::of(t.steps),
                Batch<Real<T>>::of(t.residuals),
                t.limits,
                int(t.b.rows),
                job.first_item,
                InfoSink::of(gpu, job.sink)};
    }

    int64_t count() const { return b.shape.batch * b.shape.cols; }
};

// One right-hand side of one item. The grid numbers them, so they are fewer than 2^31.
template <class T> struct KrylovSystem {
    const KrylovSystems<T> &all;
    const unsigned number;

    BATCHLAS_DEVICE_FUNCTION int64_t item() const {
        return all.b.shape.cols == 1 ? number : number / unsigned(all.b.shape.cols);
    }
    BATCHLAS_DEVICE_FUNCTION int64_t col() const { return number - item() * all.b.shape.cols; }
    BATCHLAS_DEVICE_FUNCTION bool is_sound() const {
        return all.a.is_sound(item()) && all.b.rows(item()) >= 0 && all.x.rows(item()) >= 0;
    }

    BATCHLAS_DEVICE_FUNCTION Line<T> column_of(const Batch<T> &batch) const {
        return all.n ? Line<T>{&batch.columns(item())(0, col()), 1, all.n} : Line<T>{};
    }

    BATCHLAS_DEVICE_FUNCTION Preconditioner<T> preconditioner() const {
        return {all.m, all.first_item + item()};
    }
    BATCHLAS_DEVICE_FUNCTION bool finds_diagonal() const { return all.m.kind && !all.m.infos; }
    BATCHLAS_DEVICE_FUNCTION bool setup_failed() const {
        return all.m.infos && all.m.infos[batchlas_preconditioner_item(&all.m, all.first_item + item())];
    }

    // A diagonal preconditioner's entry, given the matrix's own. It is 0 where that has no inverse.
    BATCHLAS_DEVICE_FUNCTION T weight(int row, T diagonal) const {
        return !all.m.kind        ? ::number<T>(1)
               : finds_diagonal() ? PivotDivider<T>::of(diagonal)(::number<T>(1))
                                  : preconditioner().values[row];
    }

    BATCHLAS_DEVICE_FUNCTION void report(int32_t info, int steps, Real<T> residual) const {
        if (all.steps.data)
            *all.steps.strided_at(0, col(), item()) = steps;
        if (all.residuals.data)
            *all.residuals.strided_at(0, col(), item()) = residual;
        all.sink(item(), info);
    }
};

// In double, two products with a matrix of ones on the tensor cores take half the time of five shuffles.
template <class T> BATCHLAS_DEVICE_FUNCTION T warp_sum(T x) {
    if constexpr (is_complex<T>) {
        return {warp_sum(x.re), warp_sum(x.im)};
    } else if constexpr (is_single<T>) {
        return group_sum(x);
    } else {
        double quarters[2] = {}, whole[2] = {};
        multiply_blocks(quarters, 1, x);
        multiply_blocks(whole, quarters[0] + quarters[1], 1);
        return whole[0];
    }
}

// Sums, or maxima of real parts, over the block. Each is also a barrier. It keeps its own second stage, since
// that of Group takes the warps one after another, and a solver waits on little else.
template <class T> struct BlockReducer {
    static constexpr int most_warps = BATCHLAS_KRYLOV_THREADS / warp_size,
                         set = BATCHLAS_KRYLOV_SUMS * most_warps;
    static_assert(2 * sizeof(T) * set <= BATCHLAS_KRYLOV_EXCHANGE_BYTES);

    int turn = 0; // two sets of slots in turn save a second barrier

    template <int Count, bool Maxima> BATCHLAS_DEVICE_FUNCTION void reduce(T (&sums)[BATCHLAS_KRYLOV_SUMS]) {
        const auto over_warp = [](T x) {
            return Maxima ? number<T>(group_reduce(real_part(x), warp_size, Maximum{})) : warp_sum(x);
        };
        const unsigned lane = threadIdx.x % warp_size;
        const bool several = blockDim.x > warp_size;
        T *const slots = shared_memory<T>() + (Count ? turn ^= set : 0);
#pragma unroll
        for (int i = 0; i < Count; i++) {
            sums[i] = over_warp(sums[i]);
            if (several && !lane)
                slots[i * most_warps + threadIdx.x / warp_size] = sums[i];
        }
        __syncthreads();
#pragma unroll
        for (int i = 0; several && i < Count; i++)
            sums[i] = over_warp(lane < blockDim.x / warp_size ? slots[i * most_warps + lane] : T{});
    }
};

} // namespace
