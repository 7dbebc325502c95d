// The residuals of cuSOLVER's eigenvectors, and geev's outputs from them. A block takes a column of the one
// item.
#include "cuda/nonsymmetric/eigenvectors.cuh"
#include "cuda/nonsymmetric/kernels.h"
#include "device/batch.cuh"
#include "device/info.cuh"
#include "device/launch.cuh"

namespace {

constexpr int threads = 128;

// Entry i of the vector that belongs to `value`, the k-th eigenvalue.
template <class T, class C>
BATCHLAS_DEVICE_FUNCTION C vector_entry(const Batch<T> &packed, C value, int64_t i, int64_t k) {
    const bool pair = !is_complex<T> && value.im != 0, second = pair && value.im < 0;
    const T x = *packed.strided_at(i, k - second, 0);
    return conjugate_if(
        second, C{real_part(x), pair ? real_part(*packed.strided_at(i, k + !second, 0)) : imaginary_part(x)});
}

template <class T> struct Measuring {
    Batch<T> a, packed;
    const Complex<Real<T>> *values;
    float *sizes;
};

template <class T> __global__ void __launch_bounds__(threads) measure(const __grid_constant__ Measuring<T> m) {
    const LockstepGroup group = {threads, int(threadIdx.x), shared_memory()};
    const int n = int(m.a.shape.rows), k = int(blockIdx.x);
    const auto value = m.values[k];
    float sums[2] = {};
    group.each(0, n, [&](int i) {
        auto sum = -value * vector_entry(m.packed, value, i, k);
        for (int j = 0; j < n; j++)
            sum = add_multiple(*m.a.strided_at(i, j, 0), vector_entry(m.packed, value, j, k), sum);
        sums[0] += float(weight_of(*m.a.strided_at(i, k, 0)));
        sums[1] += float(weight_of(sum));
    });
    group.sum(sums);
    if (group.lane < 2)
        atomicMax(reinterpret_cast<int *>(m.sizes) + group.lane, magnitude_of(group.lane ? sums[1] : sums[0]));
}

template <class T> struct Unpacking {
    Batch<T> packed;
    Batch<Complex<Real<T>>> values, w, right;
    const batchlas_scaling *scaling;
    const int32_t *info;
    Reporter report;
};

template <class T> __global__ void __launch_bounds__(threads) unpack(const __grid_constant__ Unpacking<T> u) {
    using C = Complex<Real<T>>;
    const int64_t k = blockIdx.x;
    const int32_t info = u.scaling->info ? u.scaling->info : *u.info;
    const C value = info ? not_a_number<C>() : u.values(0, k, 0);
    if (!threadIdx.x)
        u.w(0, k, 0) = unscaled(value, u.scaling->exponent);
    if (!threadIdx.x && !k)
        u.report(0, info);
    for (int64_t i = threadIdx.x; !info && i < u.right.shape.rows; i += threads)
        u.right(i, k, 0) = vector_entry(u.packed, value, i, k);
}

} // namespace

batchlas_status batchlas_geev_unpack(batchlas_queue *queue, const batchlas_geev_task *t,
                                     const batchlas_geev_results *r) {
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    return with_type(t->a.type, [&](auto zero) {
        using T = decltype(zero);
        using Wide = Batch<Complex<Real<T>>>;
        return launch(gpu, unpack<T>, t->a.cols, threads, 0,
                      Unpacking<T>{Batch<T>::of(r->right), Wide::of(r->w), Wide::of(t->w), Wide::of(t->right),
                                   r->scaling, r->info, Reporter::of(gpu, t->report)});
    });
}

batchlas_status batchlas_geev_measure(batchlas_queue *queue, const batchlas_view *a,
                                      const batchlas_geev_results *r, float *sizes) {
    return with_type(a->type, [&](auto zero) {
        using T = decltype(zero);
        return launch(batchlas_gpu_of(queue), measure<T>, a->cols, threads, LockstepGroup::exchange_bytes,
                      Measuring<T>{Batch<T>::of(*a), Batch<T>::of(r->right),
                                   static_cast<Complex<Real<T>> *>(r->w.data), sizes});
    });
}
