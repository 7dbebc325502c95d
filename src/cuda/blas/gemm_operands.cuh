// A product of items of one size, for the kernels that read it straight from global memory.
#pragma once

#include "cuda/blas/kernels.h"
#include "device/info.cuh"
#include "device/register_tile.cuh"

namespace {

template <class T> struct Product {
    Batch<T> a, b, c;
    bool a_transposed, b_transposed;
    int64_t m, n, k;
    Factors<T> factors;
    ItemScalars<T> alphas, betas;
    Reporter report;

    static Product of(const batchlas_gpu *gpu, const batchlas_gemm_task &t) {
        return {Batch<T>::of(t.a),
                Batch<T>::of(t.b),
                Batch<T>::of(t.c),
                t.trans_a != BATCHLAS_NO_TRANS,
                t.trans_b != BATCHLAS_NO_TRANS,
                t.c.rows,
                t.c.cols,
                t.k,
                Factors<T>::of(t),
                ItemScalars<T>::of(t.alphas),
                ItemScalars<T>::of(t.betas),
                Reporter::of(gpu, t.report)};
    }

    bool is_plain() const { return !a.is_listed() && !b.is_listed() && !c.is_listed() && !report.items; }

    BATCHLAS_DEVICE_FUNCTION void make_plain() {
        a.make_plain();
        b.make_plain();
        c.make_plain();
        report.items = nullptr;
    }

    BATCHLAS_DEVICE_FUNCTION Matrix<T> op_a(int64_t item) const { return a.matrix(item, a_transposed); }
    BATCHLAS_DEVICE_FUNCTION Matrix<T> op_b(int64_t item) const { return b.matrix(item, b_transposed); }
    BATCHLAS_DEVICE_FUNCTION Factors<T> factors_of(int64_t item) const {
        return factors.for_item(alphas, betas, item);
    }
};

} // namespace
