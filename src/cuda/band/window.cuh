// What the kernels for gbtrf and pbtrf share. A group of threads owns an item, and slides a window of columns
// along its band. An upper triangle is seen transposed: that is the lower one of conj(A), whose factor is U^T.
#pragma once

#include "cuda/band/bands.cuh"

namespace {

template <class T> struct Factoring : Bands<T> {
    batchlas_band_window window;
    bool upper;

    static Factoring of(const batchlas_gpu *gpu, const batchlas_band_task &t,
                        const batchlas_band_window &window, const batchlas_info_sink &sink) {
        return {Bands<T>::of(gpu, t, 1, sink), window, t.definite && t.ku};
    }

    // Entry (r, j) is A(j + r, j), in either triangle's view.
    BATCHLAS_DEVICE_FUNCTION Matrix<T> lower_band(const System<T> &system) const {
        const Matrix<T> stored = this->band(system);
        return {stored.data, upper ? stored.across - 1 : 1, stored.across};
    }
};

} // namespace
