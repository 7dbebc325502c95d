// The log-determinant from LU factors. Eight lanes own an item and take turns at its diagonal, in double.
#include "cuda/lu/problem.cuh"
#include "cuda/operations.h"
#include "device/launch.cuh"

namespace {

constexpr int threads = 128, lanes = 8;

template <class T> struct Plan {
    Batch<T> factors, sign;
    Batch<Real<T>> log_modulus;
    Batch<int32_t> pivots;

    Reporter report;
};

// A product, as 2^exponent times a fraction that is kept near 1.
struct Product {
    Complex<double> fraction = {1, 0};
    int64_t exponent = 0;

    BATCHLAS_DEVICE_FUNCTION Complex<double> reduced(Complex<double> x) {
        const double scale = Scaling<double>::of(magnitude_of(x)).scale;
        exponent += 1023 - (magnitude_of(scale) >> 20);
        return scale * x;
    }

    BATCHLAS_DEVICE_FUNCTION void multiply(Complex<double> x) { fraction = reduced(fraction * reduced(x)); }
};

BATCHLAS_DEVICE_FUNCTION Product shuffle_xor(Product x, int bits, unsigned mask) {
    using batchlas::detail::shuffle_xor;
    return {shuffle_xor(x.fraction, bits, mask), shuffle_xor(x.exponent, bits, mask)};
}

template <class T> __global__ void logdet(const __grid_constant__ Plan<T> plan) {
    const int64_t item = int64_t(blockIdx.x) * (threads / lanes) + threadIdx.x / lanes;
    const int rank = int(threadIdx.x) % lanes;
    const bool exists = item < plan.factors.shape.batch;
    const int64_t n = exists ? batchlas_logdet_order(&plan.factors.shape, &plan.pivots.shape,
                                                     &plan.log_modulus.shape, &plan.sign.shape, item)
                             : 0;
    Product product;
    FiniteCheck<T> check;
    int32_t info = n < 0 ? BATCHLAS_INFO_SHAPES_DISAGREE : 0;
    for (int64_t k = rank; k < n; k += lanes) {
        const T u = *plan.factors.at(k, k, item);
        const int32_t pivot = *plan.pivots.at(0, k, item);
        info = pivot < 1 || pivot > n ? BATCHLAS_INFO_SHAPES_DISAGREE : info;
        check.see(u);
        product.multiply((pivot == k + 1 ? 1.0 : -1.0) * Complex<double>{real_part(u), imaginary_part(u)});
    }
    info = !info && check.failed() ? BATCHLAS_INFO_NOT_FINITE : info;
    info = group_merge_info<Precedence::code>(info, lanes);

    product = group_reduce<true>(product, lanes, [](Product x, Product y) {
        x.exponent += y.exponent;
        x.multiply(y.fraction);
        return x;
    });
    if (!exists || rank)
        return;
    plan.report(item, info);
    if (n < 0)
        return;
    using R = Real<T>;
    constexpr double log_of_2 = 0.693147180559945309417;
    const double modulus = hypot(product.fraction.re, product.fraction.im), divisor = modulus ? modulus : 1;
    *plan.log_modulus.at(0, 0, item) = info ? NAN : R(fma(double(product.exponent), log_of_2, log(modulus)));
    *plan.sign.at(0, 0, item) =
        info ? not_a_number<T>()
             : number<T>(R(product.fraction.re / divisor), R(product.fraction.im / divisor));
}

} // namespace

batchlas_status batchlas_cuda_logdet(batchlas_queue *queue, const batchlas_logdet_task *t) {
    batchlas_gpu *const gpu = batchlas_gpu_of(queue);
    return with_type(t->factors.type, [&](auto zero) {
        using T = decltype(zero);
        const Plan<T> plan = {Batch<T>::of(t->factors), Batch<T>::of(t->sign),
                              Batch<Real<T>>::of(t->log_modulus), Batch<int32_t>::of(t->pivots),

                              Reporter::of(gpu, t->report)};
        return launch(gpu, logdet<T>, ceil_div<int64_t>(t->factors.batch, threads / lanes), threads, 0, plan);
    });
}
