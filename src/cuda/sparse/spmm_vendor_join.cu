// A CSR batch as one block-diagonal matrix with no spare slots. A thread owns one slot of one item, and the
// offset of the same number.
#include "cuda/sparse/csr.cuh"
#include "cuda/sparse/spmm.h"

namespace {

struct Join {
    batchlas_csr_view from, to;
    int64_t block_rows, block_cols, item_threads;
    bool conjugated;
};

template <class T> __global__ void __launch_bounds__(csr_threads) join_items(const Join p) {
    const int64_t item = csr_thread() / p.item_threads, k = csr_thread() - item * p.item_threads;
    if (item >= p.from.batch)
        return;
    const CsrItem<T> from = item_of<T>(p.from, item), to = item_of<T>(p.to, 0);
    const int64_t first = item * p.from.capacity, count = from.offsets[p.from.rows];
    if (k < p.from.capacity) {
        const T x = k < count ? from.values[k] : T{};
        to.values[first + k] = p.conjugated ? conjugate(x) : x;
        to.columns[first + k] =
            int32_t(item * p.block_cols + (k < count ? from.columns[k] : (k - count) % p.block_cols));
    }
    if (k < p.block_rows)
        to.offsets[item * p.block_rows + k + 1] =
            int32_t(first + (k < p.from.rows ? from.offsets[k + 1] : p.from.capacity));
    if (csr_thread() == 0)
        to.offsets[0] = 0;
}

} // namespace

extern "C" batchlas_status batchlas_join_csr(batchlas_queue *queue, const batchlas_csr_view *from,
                                             const batchlas_csr_view *to, bool conjugated) {
    const int64_t rows = to->rows / from->batch;
    const Join p = {*from, *to, rows, to->cols / from->batch, max_of(rows, from->capacity), conjugated};
    return with_type(from->type, [&](auto zero) {
        return launch_csr(queue, join_items<decltype(zero)>, from->batch * p.item_threads, p);
    });
}
