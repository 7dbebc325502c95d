// A step of Lanczos, with two passes of Gram-Schmidt against the whole basis. A block owns an item, and a
// thread keeps to its own rows, so the threads meet only for the sums.
#include "cuda/operations.h"
#include "device/wide.cuh"
#include "device/work_group.cuh"

namespace {

constexpr int together = 4; // columns that share a reduction

template <class T> struct Step {
    Batch<T> basis, w;
    batchlas_eigsh_items items;
    int step;
    bool last;
    uint64_t key;
};

template <class T> struct NextColumn {
    using W = Wide<T>;

    const Matrix<T> basis;
    T *const w;
    const int n, columns, latest;
    Group group = {int(blockDim.x), shared_memory()};
    double along_latest = 0; // what the passes have taken off in that direction

    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_row(Body body) const {
#pragma unroll 2
        for (int i = int(threadIdx.x); i < n; i += int(blockDim.x))
            body(i);
    }

    BATCHLAS_DEVICE_FUNCTION void project_out(int first) {
        const auto entry = [&](int i, int j) { return first + j < columns ? widen(basis(i, first + j)) : W{}; };
        W dots[together] = {};
        each_row([&](int i) {
#pragma unroll
            for (int j = 0; j < together; j++)
                dots[j] = multiply_add(conjugate(entry(i, j)), widen(w[i]), dots[j]);
        });
        group.sum(dots);
        each_row([&](int i) {
            W rest = widen(w[i]);
#pragma unroll
            for (int j = 0; j < together; j++)
                rest = multiply_add(-dots[j], entry(i, j), rest);
            w[i] = convert<T>(rest);
        });
#pragma unroll
        for (int j = 0; j < together; j++)
            along_latest += first + j == latest ? real_part(dots[j]) : 0;
    }

    // Returns the norm of what is left, or 0 if that is only rounding errors.
    BATCHLAS_DEVICE_FUNCTION double orthogonalise() {
        double squares[3] = {};
#pragma unroll 1
        for (int pass = 0; pass < 3; pass++) {
#pragma unroll 1
            for (int first = 0; pass && first < columns; first += together)
                project_out(first);
            double sum[1] = {};
            each_row([&](int i) { sum[0] = add_square(widen(w[i]), sum[0]); });
            group.sum(sum);
            squares[0] = squares[1], squares[1] = squares[2], squares[2] = sum[0];
        }
        return batchlas_lanczos_breaks_down(squares, 2 * epsilon<Real<T>>) ? 0 : sqrt(squares[2]);
    }
};

template <class T>
__global__ void __launch_bounds__(most_lanes) lanczos_step(const __grid_constant__ Step<T> p) {
    const int64_t item = blockIdx.x;
    if (!p.items.levels[item])
        return;
    const int ring = int(p.basis.shape.cols);
    NextColumn<T> next = {p.basis.columns(item), p.w.strided_at(0, 0, item), int(p.w.shape.rows),
                          min_of(p.step + 1, ring), p.step % ring};
    int magnitude[1] = {};
    next.each_row([&](int i) { magnitude[0] = max_of(magnitude[0], magnitude_of(next.w[i])); });
    next.group.maximum(magnitude);
    const auto scaling = ItemScaling<Real<T>>::of(magnitude[0]);
    if (!scaling.finite && !threadIdx.x)
        p.items.states[item].info = BATCHLAS_INFO_NOT_FINITE;
    next.each_row([&](int i) { next.w[i] = scaling.finite ? scaling(next.w[i]) : T{}; });
    double norm = 0;
#pragma unroll 1
    for (int attempt = 0; !attempt || (!p.last && norm == 0 && attempt <= BATCHLAS_LANCZOS_RESTARTS);
         attempt++) {
        if (attempt)
            next.each_row(
                [&](int i) { next.w[i] = convert<T>(random_entry<Wide<T>>(p.key + attempt, i, p.step + 1)); });
        norm = next.orthogonalise();
        if (!attempt && p.step >= 0 && !threadIdx.x) {
            p.items.values[item * p.items.pitch + p.step] =
                scaling.finite ? next.along_latest * scaling.unscale : NAN;
            p.items.norms[item * p.items.pitch + p.step] = norm * scaling.unscale;
        }
    }
    const double inverse = 1 / norm;
    if (!p.last)
        next.each_row(
            [&](int i) { next.basis(i, (p.step + 1) % ring) = convert<T>(inverse * widen(next.w[i])); });
}

} // namespace

batchlas_status batchlas_cuda_lanczos_step(batchlas_queue *queue, const batchlas_lanczos_task *t) {
    const int threads = max_of(Group::covering(t->w.rows / 4, most_lanes), warp_size);
    return with_type(t->w.type, [&](auto zero) {
        using T = decltype(zero);
        return launch(batchlas_gpu_of(queue), lanczos_step<T>, t->w.batch, threads,
                      Group::exchange_bytes(threads),
                      Step<T>{Batch<T>::of(t->basis), Batch<T>::of(t->w), t->items, t->step, t->last, t->key});
    });
}
