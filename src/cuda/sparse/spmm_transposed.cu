// c = alpha op(a) b + beta c for a sparse a that is transposed.
//
// Entries of many rows of a add to the same entry of c, and atomics would add them in a different order each
// time. So one warp owns one column of c in one item, and walks that item's entries in order, a lane to each.
// The column is summed in shared memory where it fits, and otherwise in place.
#include "cuda/sparse/csr.cuh"
#include "cuda/sparse/spmm.h"

namespace {

template <class T> struct Scatter : DenseOperands<T> {
    batchlas_csr_view a;
    bool reports, conjugated, on_chip;
};

// The first lane whose `end` lies above this lane's k. The ends ascend.
BATCHLAS_DEVICE_FUNCTION int lane_holding(unsigned k, unsigned end) {
    int lane = 0;
#pragma unroll
    for (int step = warp_size / 2; step; step /= 2)
        lane += shuffle(end, lane + step - 1) <= k ? step : 0;
    return lane;
}

template <class T>
__global__ void __launch_bounds__(csr_threads) scatter_rows(const __grid_constant__ Scatter<T> p) {
    const int64_t warp = csr_thread() / warp_size, item = warp / p.c.shape.cols,
                  col = warp - item * p.c.shape.cols;
    if (item >= p.c.shape.batch)
        return;
    const int lane = csr_lane();
    const batchlas_product size = p.size(item);
    if (p.reports && !col && !lane)
        p.report(item, size.info);
    if (col >= size.n)
        return;
    const CsrItem<T> a = item_of<T>(p.a, item);
    const Matrix<T> b = p.b.columns(item, p.b_transposed);
    const T alpha = p.alphas.times(p.alpha, item), beta = p.betas.times(p.beta, item);
    T *c = p.c.at(0, col, item);
    T *sums = p.on_chip ? shared_memory<T>() + threadIdx.x / warp_size * p.c.shape.rows : c;
    for (int64_t i = lane; i < size.m; i += warp_size)
        sums[i] = is_zero(beta) ? T{} : scaled_by(beta, c[i]);
    __syncwarp();

    // Each lane holds the end and the factor of one row, for the lanes that get that row's entries.
    unsigned first = 0;
    for (int64_t row = lane; row - lane < size.k; row += warp_size) {
        const unsigned end = a.offsets[min_of(row + 1, size.k)];
        const T factor = row < size.k ? scaled_by(alpha, conjugate_if(p.b_conjugated, b(row, col))) : T{};
        const unsigned last = shuffle(end, warp_size - 1);
        for (unsigned k = first + lane; k - lane < last; k += warp_size) {
            const int index = k < last ? a.columns[k] : -1;
            const T x = k < last ? a.values[k] : T{};
            scatter_add(sums, 1, index < size.m ? index : -1,
                        (p.conjugated ? conjugate(x) : x) * shuffle(factor, lane_holding(k, end)));
        }
        first = last;
    }
    for (int64_t i = lane; p.on_chip && i < size.m; i += warp_size)
        c[i] = sums[i];
}

} // namespace

extern "C" batchlas_status batchlas_spmm_by_scatter(batchlas_queue *queue, const batchlas_spmm_task *task) {
    return with_type(task->c.type, [&](auto zero) {
        using T = decltype(zero);
        const int64_t bytes = task->c.rows * int64_t(sizeof(T));
        const Scatter<T> p = {DenseOperands<T>::of(queue, *task), task->a, batchlas_spmm_is_irregular(task),
                              task->trans == BATCHLAS_CONJ_TRANS,
                              bytes <= batchlas_tuning_of(queue, task->c.type).spmm.shared_column_bytes_to};
        return launch_csr(queue, scatter_rows<T>, task->c.batch * task->c.cols * warp_size, p,
                          p.on_chip ? csr_warps * bytes : 0);
    });
}
