// What the kernels on CSR batches share.
#pragma once

#include "device/async.cuh"
#include "device/batch.cuh"
#include "device/info.cuh"
#include "device/item_scalars.cuh"
#include "device/launch.cuh"

namespace {

constexpr int csr_threads = 128, csr_warps = csr_threads / warp_size;

template <class T> struct CsrItem {
    int32_t *offsets, *columns;
    T *values;
};

template <class T> BATCHLAS_DEVICE_FUNCTION CsrItem<T> item_of(const batchlas_csr_view &a, int64_t item) {
    return {a.offsets + item * a.offset_stride, a.columns + item * a.column_stride,
            static_cast<T *>(a.values) + item * a.value_stride};
}

// The dense side of a sparse product.
template <class T> struct DenseOperands {
    Batch<T> b, c;
    T alpha, beta;
    ItemScalars<T> alphas, betas;
    Reporter report;
    bool b_transposed, b_conjugated;

    static DenseOperands of(batchlas_queue *queue, const batchlas_spmm_task &t) {
        return {Batch<T>::of(t.b),
                Batch<T>::of(t.c),
                from_scalar<T>(t.alpha),
                from_scalar<T>(t.beta),
                ItemScalars<T>::of(t.alphas),
                ItemScalars<T>::of(t.betas),
                Reporter::of(batchlas_gpu_of(queue), t.report),
                t.trans_b > BATCHLAS_NO_TRANS,
                t.trans_b == BATCHLAS_CONJ_TRANS};
    }

    // Its k is 0 if its alpha is.
    BATCHLAS_DEVICE_FUNCTION batchlas_product size(int64_t item) const {
        batchlas_product product = batchlas_spmm_of(&b.shape, b_transposed, &c.shape, item);
        product.k = is_zero(alphas.times(alpha, item)) ? 0 : product.k;
        return product;
    }
};

BATCHLAS_DEVICE_FUNCTION int64_t csr_thread() { return int64_t(blockIdx.x) * csr_threads + threadIdx.x; }
BATCHLAS_DEVICE_FUNCTION int csr_lane() { return int(threadIdx.x % warp_size); }

// Launches at least `threads` threads, which csr_thread() numbers.
template <class Parameter>
batchlas_status launch_csr(batchlas_queue *queue, void (*kernel)(Parameter), int64_t threads,
                           const Parameter &parameter, size_t shared_bytes = 0) {
    return launch(batchlas_gpu_of(queue), kernel, ceil_div<int64_t>(threads, csr_threads), csr_threads,
                  shared_bytes, parameter);
}

// sums[index * step] += term, for a whole warp; a lane with nothing to add passes an index of -1. The lowest of
// the lanes that share an index adds their terms in order, so the result has the same bits every time.
template <class T> BATCHLAS_DEVICE_FUNCTION void scatter_add(T *sums, int64_t step, int index, T term) {
    const int lane = csr_lane();
    const unsigned peers = __match_any_sync(all_lanes, index);
    const bool leads = index >= 0 && __ffs(int(peers)) - 1 == lane;
    T sum = leads ? sums[index * step] + term : T{};
    for (unsigned rest = leads ? peers & (peers - 1) : 0; __any_sync(all_lanes, rest != 0); rest &= rest - 1) {
        const T other = shuffle(term, rest ? __ffs(int(rest)) - 1 : lane);
        if (rest)
            sum = sum + other;
    }
    if (leads)
        sums[index * step] = sum;
    __syncwarp();
}

} // namespace
