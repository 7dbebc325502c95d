// The entries of a CSR batch, looked up one by one or written out as dense matrices.
#include "cuda/operations.h"
#include "cuda/sparse/csr.cuh"

#include <batchlas/kernel_view.h>

namespace {

// A thread owns one query, and searches its row as a user's kernel would.
template <class T> __global__ void __launch_bounds__(csr_threads) look_up(const batchlas_lookup_task t) {
    const int64_t query = csr_thread();
    if (query >= t.count)
        return;
    const batchlas_csr_view &a = t.a;
    const int64_t row = t.rows[query], col = t.cols[query], item = t.items[query];
    const batchlas_pattern pattern = {a.offsets,  a.columns,      a.rows,          a.cols,         a.batch,
                                      a.capacity, a.value_stride, a.offset_stride, a.column_stride};
    const auto part = [&](int which) {
        return Real<T>(batchlas_detail_get(pattern, a.values, sizeof(Real<T>), is_complex<T> ? 2 : 1, which,
                                           row, col, item));
    };
    const bool inside = row >= 0 && row < a.rows && col >= 0 && col < a.cols && item >= 0 && item < a.batch;
    static_cast<T *>(t.values)[query] =
        inside ? number<T>(part(0), is_complex<T> ? part(1) : 0) : number<T>(NAN);
}

// A thread owns one row, or a warp does where rows are long. Either adds repeated columns in their order.
template <class T, int Lanes>
__global__ void __launch_bounds__(csr_threads) expand_rows(const batchlas_densify_task p) {
    const int64_t group = csr_thread() / Lanes, item = group / p.dense.rows, row = group - item * p.dense.rows;
    if (item >= p.dense.batch || row >= Batch<T>::of(p.dense).rows(item))
        return;
    const int64_t cols = batchlas_extent_of(p.dense.active_cols, p.dense.cols, item);
    const CsrItem<T> a = item_of<T>(p.sparse, item);
    T *to = Batch<T>::of(p.dense).start(item) + row;
    const int64_t ld = Batch<T>::of(p.dense).ld(item);
    const unsigned rank = threadIdx.x % Lanes, end = a.offsets[row + 1];
    for (unsigned k = a.offsets[row] + rank; k - rank < end; k += Lanes) {
        const int col = k < end && a.columns[k] < cols ? a.columns[k] : -1;
        if constexpr (Lanes == warp_size)
            scatter_add(to, ld, col, col >= 0 ? a.values[k] : T{});
        else if (col >= 0)
            to[col * ld] = to[col * ld] + a.values[k];
    }
}

} // namespace

extern "C" batchlas_status batchlas_cuda_lookup(batchlas_queue *queue, const batchlas_lookup_task *task) {
    return with_type(task->a.type,
                     [&](auto zero) { return launch_csr(queue, look_up<decltype(zero)>, task->count, *task); });
}

extern "C" batchlas_status batchlas_cuda_densify(batchlas_queue *queue, const batchlas_densify_task *task) {
    const batchlas_densify_task &p = *task;
    const int64_t rows = p.dense.batch * p.dense.rows;
    return with_type(p.dense.type, [&](auto zero) {
        using T = decltype(zero);
        return p.sparse.capacity / p.sparse.rows >= warp_size
                   ? launch_csr(queue, expand_rows<T, warp_size>, rows * warp_size, p)
                   : launch_csr(queue, expand_rows<T, 1>, rows, p);
    });
}
