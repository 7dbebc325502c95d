// The operands of the kernels for general and definite bands.
#pragma once

#include "cuda/band/systems.cuh"

namespace {

template <class T> struct Bands {
    Systems<T> systems;
    Batch<T> ab;
    Batch<int32_t> pivots;
    int diagonal_row;
    bool definite;

    static Bands of(const batchlas_gpu *gpu, const batchlas_band_task &t, int64_t per_item,
                    const batchlas_info_sink &sink) {
        return {Systems<T>::of(gpu, t.ab, t.b, t.steps, batchlas_view_is_irregular(&t.pivots), per_item, sink),
                Batch<T>::of(t.ab), Batch<int32_t>::of(t.pivots), batchlas_band_above(&t), t.definite};
    }

    BATCHLAS_DEVICE_FUNCTION System<T> system(int64_t number) const {
        return systems.at(number, [&](int64_t item) {
            return batchlas_band_order(&ab.shape, &pivots.shape, definite, item);
        });
    }

    // Entry (r, j) is A(j + r, j).
    BATCHLAS_DEVICE_FUNCTION Matrix<T> band(const System<T> &s) const {
        return s.n ? ab.columns(s.item).from(diagonal_row, 0) : Matrix<T>{};
    }

    BATCHLAS_DEVICE_FUNCTION Line<int32_t> pivots_of(const System<T> &s) const {
        return Line<int32_t>::of(pivots, s.item, definite ? 0 : s.n);
    }
};

} // namespace
