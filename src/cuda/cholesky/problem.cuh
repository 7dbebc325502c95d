// What the Cholesky kernels share. They see an upper triangle transposed: that is the lower one of conj(a),
// whose factor is U^T.
#pragma once

#include "core/triangular_system.h"
#include "cuda/cholesky/kernels.h"
#include "device/batch.cuh"
#include "device/info.cuh"
#include "device/tile_copy.cuh"
#include "device/vacancy.cuh"
#include <batchlas/detail/potrf.cuh>

namespace {

template <class T> struct Factorisations {
    Batch<T> a, b;
    bool upper, fused, inner;
    InfoSink sink;
    Vacancy vacancy;

    static Factorisations of(const batchlas_gpu *gpu, const batchlas_potrf_step &step) {
        const batchlas_cholesky_task &t = *step.task;
        return {Batch<T>::of(t.a),    Batch<T>::of(t.b), t.upper,
                step.fused,           step.inner,        InfoSink::of(gpu, step.sink),
                Vacancy::of(gpu, t.a)};
    }

    bool is_plain() const {
        return !a.is_listed() && !b.is_listed() && a.down == 1 && b.down == 1 && !sink.report.items &&
               !vacancy.sizes;
    }

    BATCHLAS_DEVICE_FUNCTION void make_plain() {
        a.make_plain();
        b.make_plain();
        a.down = b.down = 1;
        sink.report.items = nullptr;
        vacancy = {};
    }

    BATCHLAS_DEVICE_FUNCTION batchlas_triangular_system system(int64_t item) const {
        if (item >= a.shape.batch || (inner && sink.info_buffer[item]))
            return {};
        return batchlas_triangular_system_of(&a.shape, &b.shape, false, item);
    }

    BATCHLAS_DEVICE_FUNCTION Matrix<T> triangle(int64_t item) const { return a.matrix(item, upper); }

    BATCHLAS_DEVICE_FUNCTION Matrix<T> rhs(int64_t item) const { return b.matrix(item); }

    // `failed` is the first pivot that was not positive, from 1.
    BATCHLAS_DEVICE_FUNCTION int32_t outcome(bool finite, int32_t failed) const {
        return finite || inner ? failed : BATCHLAS_INFO_NOT_FINITE;
    }
};

// An odd number of 16-byte vectors, so that neighbouring columns or tiles start in different banks.
template <class T> BATCHLAS_ANYWHERE constexpr int staggered(int entries) { return entries | per_16_bytes<T>; }

// Loads a row's entries up to `last` (negative for no row), and zeros the rest. Returns whether they are
// finite.
template <class T, int N, class Entry>
BATCHLAS_DEVICE_FUNCTION bool load_row(T (&x)[N], int last, int diagonal, Entry entry) {
    int magnitude = 0;
#pragma unroll
    for (int j = 0; j < N; j++) {
        x[j] = j <= last ? entry(j) : T{};
        x[j] = number<T>(real_part(x[j]), j == diagonal ? 0 : imaginary_part(x[j]));
        magnitude = max_of(magnitude, magnitude_of(x[j]));
    }
    return Scaling<Real<T>>::of(magnitude).finite;
}

} // namespace
