// The kernels of calls.h. Their blocks do not have whole warps, and some of their groups leave at once.
#pragma once

#include "device/calls.h"
#include "device/gpu.h"
#include "device/intrinsics.cuh"

#include <batchlas/device.cuh>
#include <batchlas/device/group.cuh>

namespace {

using namespace batchlas::device;

static_assert(not_finite == BATCHLAS_INFO_NOT_FINITE && shapes_disagree == BATCHLAS_INFO_SHAPES_DISAGREE);

constexpr int threads = 80, rhs = DEVICE_RHS;

// As the views of kernel_view.h are.
template <class T> struct KernelView {
    T *data;
    batchlas_shape shape;
};

struct Job {
    device_routine routine;
    bool other;
    KernelView<void> operands[4];
    int32_t *info;
    int64_t info_stride;

    template <class T, int M, int N = 1> __device__ MatrixRef<T, M, N> operand(int which, int64_t item) const {
        return item_of<M, N>(KernelView<T>{static_cast<T *>(operands[which].data), operands[which].shape},
                             item);
    }
};

template <class T, int N> __device__ int square_by_thread(const Job &job, int64_t item, Matrix<T, N, N> a) {
    const auto stored = job.operand<T, N, N>(job.routine == DEVICE_INVERSE || job.routine == DEVICE_EXPM, item);
    if (job.routine == DEVICE_SYEV) {
        Vector<Real<T>, N> w;
        syev_values(a, w);
        store(job.operand<Real<T>, N>(2, item), w);
        const int info = syev(a, w);
        return store(job.operand<Real<T>, N>(1, item), w), store(stored, a), info;
    }
    if (job.routine == DEVICE_INVERSE || job.routine == DEVICE_EXPM) {
        const int info = job.routine == DEVICE_INVERSE ? inverse(a, a) : expm(a, a);
        return store(stored, a), info;
    }
    auto b = load(job.operand<T, N, rhs>(1, item));
    int info = 0;
    if (job.routine == DEVICE_TRSM) {
        info = job.other ? trsm(Triangle::upper, a, b) : trsm(Triangle::lower, a, b);
    } else if (job.routine == DEVICE_POSV) {
        info = posv(a, b);
    } else if (job.routine == DEVICE_GESV) {
        Vector<int, N> pivots;
        info = gesv(a, pivots, b);
        store(job.operand<int, N>(2, item), pivots);
    } else if constexpr (N > 1) {
        info = gtsv(make_matrix<N - 1, 1>([&](int i, int) { return a(i + 1, i); }),
                    make_matrix<N, 1>([&](int i, int) { return a(i, i); }),
                    make_matrix<N - 1, 1>([&](int i, int) { return a(i, i + 1); }), b);
    }
    return store(stored, a), store(job.operand<T, N, rhs>(1, item), b), info;
}

template <class T, int M, int N>
__device__ int polar_by_thread(const Job &job, int64_t item, const Matrix<T, M, N> &a) {
    Matrix<T, M, N> u;
    Matrix<T, N, N> p;
    int info = polar(a, u, p);
    if constexpr (M == N && sizeof(T) == sizeof(Real<T>) && N < 8) {
        if (Vector<T, N> s; job.other) {
            gesvd_rotations(a, s, u, p);
            p = transpose(p) * make_matrix<N, N>([&](int i, int j) { return s[i] * p(i, j); });
            info = nearest_rotation(a, u);
        }
    }
    return store(job.operand<T, M, N>(1, item), u), store(job.operand<T, N, N>(2, item), p), info;
}

template <class T, int M, int N> __device__ int by_thread(const Job &job, int64_t item) {
    auto a = load(job.operand<T, M, N>(0, item));
    if (job.routine == DEVICE_GEMM) {
        const auto c = job.operand<T, M, rhs>(2, item);
        return store(c, a * load(job.operand<T, N, rhs>(1, item)) - 0.5F * load(c)), 0;
    }
    if (Vector<T, N> tau; job.routine == DEVICE_GEQRF) {
        const int info = geqrf(a, tau);
        return store(job.operand<T, M, N>(0, item), a), store(job.operand<T, N>(1, item), tau), info;
    }
    if (Matrix<T, N, rhs> x; job.routine == DEVICE_GELS) {
        const int info = gels(a, load(job.operand<T, M, rhs>(1, item)), x);
        return store(job.operand<T, N, rhs>(2, item), x), info;
    }
    if (job.routine == DEVICE_GESVD) {
        Vector<Real<T>, N> s;
        Matrix<T, N, N> vh;
        const int info = gesvd(a, s, a, vh);
        return store(job.operand<Real<T>, N>(1, item), s), store(job.operand<T, M, N>(2, item), a),
               store(job.operand<T, N, N>(3, item), vh), info;
    }
    if constexpr (M == N)
        if (job.routine != DEVICE_POLAR)
            return square_by_thread(job, item, a);
    return polar_by_thread(job, item, a);
}

template <class T, int M, int N>
__global__ void __launch_bounds__(threads) thread_kernel(const __grid_constant__ Job job) {
    if (const int64_t item = int64_t(blockIdx.x) * threads + threadIdx.x; item < job.operands[0].shape.batch)
        job.info[item * job.info_stride] = by_thread<T, M, N>(job, item);
}

template <class G> union AnyScratch {
    typename G::CholeskyScratch cholesky;
    typename G::LuScratch lu;
    typename G::QrScratch qr;
    typename G::EigenScratch eigen;
    typename G::SvdScratch svd;
};

template <class T, int N, class G>
__device__ int eigenpairs_by_group(const G &group, const Job &job, int64_t item, AnyScratch<G> &scratch) {
    const auto a = job.operand<T, N, N>(0, item);
    group.syev_values(adjoint(a), job.operand<Real<T>, N>(2, item), scratch.eigen);
    return group.syev(a, job.operand<Real<T>, N>(1, item), scratch.eigen);
}

template <class T, int N, class G>
__device__ int square_by_group(const G &group, const Job &job, int64_t item, AnyScratch<G> &scratch) {
    if (job.routine == DEVICE_SYEV)
        return eigenpairs_by_group<T, N>(group, job, item, scratch);
    const auto a = job.operand<T, N, N>(0, item);
    const auto b = job.operand<T, N, rhs>(1, item);
    if (job.routine == DEVICE_TRSM)
        return group.trsm(job.other ? Triangle::upper : Triangle::lower, a, b);
    if (job.routine == DEVICE_POSV)
        return group.posv(job.other ? adjoint(a) : a, b, scratch.cholesky);
    const auto pivots = job.operand<int, N>(2, item);
    return !job.other ? group.gesv(a, pivots, b, scratch.lu)
                      : (group.getrf(a, pivots, scratch.lu), group.getrs(a, pivots, b));
}

template <class T, int M, int N, class G>
__device__ int by_group(const G &group, const Job &job, int64_t item, AnyScratch<G> &scratch) {
    const auto a = job.operand<T, M, N>(0, item);
    if (job.routine == DEVICE_GEMM) {
        const auto b = packed<N, rhs>(reinterpret_cast<T *>(&scratch));
        group.copy(job.operand<T, N, rhs>(1, item), b);
        return group.gemm(batchlas::detail::number<T>(1), a, b, batchlas::detail::number<T>(-0.5F),
                          job.operand<T, M, rhs>(2, item));
    }
    if constexpr (M == N)
        if (job.routine != DEVICE_GEQRF && job.routine != DEVICE_GESVD)
            return square_by_group<T, N>(group, job, item, scratch);
    return job.routine == DEVICE_GEQRF
               ? group.geqrf(a, job.operand<T, N>(1, item), scratch.qr)
               : group.gesvd(a, job.operand<Real<T>, N>(1, item), job.operand<T, M, N>(2, item),
                             job.operand<T, N, N>(3, item), scratch.svd);
}

// Every third group has no item, and nor has an incomplete one.
template <class G> constexpr int items_in_block = threads / G::lanes - threads / G::lanes / 3;

template <class T, int M, int N, class G>
__global__ void __launch_bounds__(threads) group_kernel(const __grid_constant__ Job job) {
    const G group;
    const int place = group.index() - group.index() / 3;
    const int64_t item = int64_t(blockIdx.x) * items_in_block<G> + place;
    if (group.index() % 3 == 2 || place >= items_in_block<G> || item >= job.operands[0].shape.batch)
        return;
    int info = 0;
    if constexpr (G::lanes == group_lanes<M>)
        info = by_group<T, M, N>(group, job, item, shared_memory<AnyScratch<G>>()[place]);
    else
        info = eigenpairs_by_group<T, N>(group, job, item, shared_memory<AnyScratch<G>>()[place]);
    if (group.rank() == G::lanes - 1)
        job.info[item * job.info_stride] = info;
}

batchlas_status start(batchlas_queue *queue, const device_call *call, void (*kernel)(Job), int items,
                      size_t shared_bytes) {
    Job job = {call->routine, call->other, {}, static_cast<int32_t *>(call->info.data), call->info.stride};
    for (int k = 0; k < 4; k++)
        job.operands[k] = {call->operands[k].data, batchlas_shape_of(&call->operands[k])};
    return batchlas_launch(batchlas_gpu_of(queue), kernel_address(kernel),
                           batchlas_ceil_div(call->info.batch, items), threads, shared_bytes, &job);
}

template <class T, int M, int N> batchlas_status run_threads(batchlas_queue *queue, const device_call *call) {
    return start(queue, call, thread_kernel<T, M, N>, threads, 0);
}

template <class T, int M, int N, class G = Group<T, M>>
batchlas_status run_groups(batchlas_queue *queue, const device_call *call) {
    if constexpr (M == N && M < 20 && G::lanes != syev_lanes<T, M>)
        if (call->routine == DEVICE_SYEV && call->other)
            return run_groups<T, M, N, Group<T, M, syev_lanes<T, M>>>(queue, call);
    return start(queue, call, group_kernel<T, M, N, G>, items_in_block<G>,
                 items_in_block<G> * sizeof(AnyScratch<G>));
}

template <class T>
constexpr batchlas_type type_of = batchlas_type(BATCHLAS_F32 + (sizeof(Real<T>) > 4) +
                                                2 * (sizeof(T) > sizeof(Real<T>)));

template <class T, int M, int N = M> constexpr device_shape of_thread(bool fast_math = false) {
    return {type_of<T>, M, N, false, fast_math, run_threads<T, M, N>};
}

template <class T, int M, int N = M> constexpr device_shape of_group(bool fast_math = false) {
    return {type_of<T>, M, N, true, fast_math, run_groups<T, M, N>};
}

} // namespace
