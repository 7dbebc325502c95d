// The steps between the products of the Gram route, for items that are not on chip. A block owns an item.
#include "cuda/svd/gram_correction.cuh"

namespace {

template <class T> struct Reset {
    AdjointBatch<T> v;
    const int32_t *infos;
};

template <class T> __global__ void __launch_bounds__(most_threads) reset(const __grid_constant__ Reset<T> p) {
    const AdjointMatrix<T> v = p.v[blockIdx.x];
    if (v.rows && p.infos[blockIdx.x])
        each_entry(v.rows, v.cols, [&](int64_t i, int64_t j) { v(i, j) = number<T>(i == j); });
}

template <class T> struct Plan {
    AdjointBatch<T> h, left, right;
    AdjointBatch<Real<T>> values;
    bool last, vectors;
    int32_t *done;
    Reporter report;
};

template <class T> __global__ void __launch_bounds__(most_threads) correct(const __grid_constant__ Plan<T> p) {
    using R = Real<T>;
    const int64_t item = blockIdx.x;
    const AdjointMatrix<T> h = p.h[item], left = p.left[item], right = p.right[item];
    const int k = int(h.cols);
    R *const squares = shared_memory<R>() + warp_size, *const inverses = squares + k;
    Lengths<R> lengths = {k, squares, reinterpret_cast<int *>(inverses + k)};
    const bool sound = lengths.measure([&](int j) { return real_part(h(j, j)); }, shared_memory<int>());
    if (p.last && sound) {
        lengths.sort();
        lengths.store(p.values[item], 1, inverses);
    }
    const R small = Correction<T>::small_for(k);
    bool suffices = sound;
    each_entry(k, k, [&](int i, int j) {
        // Both entries of a pair come from one of H, so that the rotation is exactly skew.
        const T coupling = lengths.scale * conjugate_if(i > j, h(min_of(i, j), max_of(i, j))),
                unit = number<T>(i == j);
        const auto c = sound && i != j ? Correction<T>::of(coupling, squares[i], squares[j], small)
                                       : Correction<T>{{}, {}, true, true};
        suffices &= c.suffices;
        if (!p.last) {
            left.set(i, j, unit + c.right);
            right.set(i, j, c.right);
        } else if (p.vectors && sound) {
            left.set(i, lengths.places[j], inverses[j] * (unit + c.left));
            right.set(i, lengths.places[j], unit + c.right);
        }
    });
    const bool done = __syncthreads_and(suffices);
    if (p.last && !threadIdx.x && (p.done[item] = done))
        p.report(item, 0);
}

} // namespace

batchlas_status batchlas_svd_reset_failures(batchlas_gpu *gpu, const batchlas_svd_gram *gram) {
    return with_type(gram->v.type, [&](auto zero) {
        using T = decltype(zero);
        return launch(gpu, reset<T>, gram->v.batch, threads_for(gram->v.rows * 8), 0,
                      Reset<T>{AdjointBatch<T>::of(gram->v), gram->infos});
    });
}

batchlas_status batchlas_svd_correct(batchlas_gpu *gpu, const batchlas_svd_gram *gram,
                                     const batchlas_svd_correction *c) {
    return with_type(c->h.type, [&](auto zero) {
        using T = decltype(zero);
        const batchlas_gesvd_task &task = gram->task;
        return launch(gpu, correct<T>, c->h.batch, threads_for(c->h.rows * c->h.cols),
                      (warp_size + 3 * c->h.cols) * sizeof(Real<T>),
                      Plan<T>{AdjointBatch<T>::of(c->h), AdjointBatch<T>::of(c->left),
                              AdjointBatch<T>::of(c->right), AdjointBatch<Real<T>>::of(task.s), c->last,
                              task.vectors, gram->done, Reporter::of(gpu, task.report)});
    });
}
