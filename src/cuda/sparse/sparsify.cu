// Dense or generated entries to CSR, in four kernels: count each row's entries, turn the counts into offsets,
// write the rows, and clear the spare slots. The counts wait in the offsets, so no workspace is needed.
//
// A thread owns a row, so that a warp reads a run of each dense column, and a generated diagonal is summed in
// the host's order.
#include "core/random.h"
#include "cuda/operations.h"
#include "cuda/sparse/csr.cuh"
#include "device/info.cuh"
#include <batchlas/detail/group.cuh>

namespace {

using Task = batchlas_sparsify_task;

BATCHLAS_ANYWHERE int64_t patterns_of(const batchlas_csr_view &v) { return v.offset_stride ? v.batch : 1; }

template <class R> BATCHLAS_DEVICE_FUNCTION R uniform_part(uint64_t counter, int part) {
    const uint64_t bits = batchlas_random_bits(counter, part);
    return sizeof(R) == sizeof(float) ? R(batchlas_uniform_f32(bits)) : R(batchlas_uniform_f64(bits));
}

// Calls visit(col, value) for a row's entries, from left to right. A generated diagonal comes as 0.
template <class T, class Visit>
BATCHLAS_DEVICE_FUNCTION void each_entry(const Task &t, int64_t item, int64_t row, Visit visit) {
    using R = Real<T>;
    if (t.generated) {
        for (int64_t col = 0; col < t.to.cols; col++) {
            const int64_t i = min_of(row, col), j = max_of(row, col);
            const uint64_t presence =
                batchlas_random_counter(t.generator.pattern_key, i, j, t.to.offset_stride ? item : 0);
            if (i != j && !batchlas_random_present(presence, t.generator.density))
                continue;
            const uint64_t counter = batchlas_random_counter(t.generator.value_key, i, j, item);
            const T upper = number<T>(uniform_part<R>(counter, BATCHLAS_REAL_PART),
                                      uniform_part<R>(counter, BATCHLAS_IMAGINARY_PART));
            visit(col, i == j ? T{} : row < col ? upper : conjugate(upper));
        }
    } else if (row < Batch<T>::of(t.dense).rows(item)) {
        const Matrix<T> dense = Batch<T>::of(t.dense).columns(item);
        const int64_t cols = batchlas_extent_of(t.dense.active_cols, t.dense.cols, item);
        const R threshold = R(t.threshold);
        for (int64_t col = 0; col < cols; col++) {
            const T x = dense(row, col);
            if (!(fabs(real_part(x)) <= threshold && fabs(imaginary_part(x)) <= threshold))
                visit(col, x);
        }
    }
}

template <class T> __global__ void __launch_bounds__(csr_threads) count_rows(const Task t) {
    const int64_t item = csr_thread() / t.to.rows, row = csr_thread() - item * t.to.rows;
    if (item >= patterns_of(t.to))
        return;
    int32_t count = 0;
    each_entry<T>(t, item, row, [&](int64_t, T) { count++; });
    t.to.offsets[item * t.to.offset_stride + row + 1] = count;
}

struct Scan {
    batchlas_csr_view to;
    Reporter report;
};

// A warp owns a pattern. It needs the total first, since an item that does not fit is left empty.
__global__ void __launch_bounds__(csr_threads) scan_counts(const Scan p) {
    const int64_t pattern = csr_thread() / warp_size;
    if (pattern >= patterns_of(p.to))
        return;
    const int lane = csr_lane();
    int32_t *offsets = p.to.offsets + pattern * p.to.offset_stride;
    long long needed = 0;
    for (int64_t row = lane; row < p.to.rows; row += warp_size)
        needed += offsets[row + 1];
    needed = group_sum(needed);
    const bool fits = needed <= p.to.capacity;
    const int64_t items_end = p.to.offset_stride ? pattern + 1 : p.to.batch;
    for (int64_t item = pattern + lane; item < items_end; item += warp_size)
        p.report(item, fits ? 0 : int32_t(min_of<long long>(needed, INT32_MAX)));

    if (lane == 0)
        offsets[0] = 0;
    int32_t before = 0;
    for (int64_t row = lane; row - lane < p.to.rows; row += warp_size) {
        int32_t sum = fits && row < p.to.rows ? offsets[row + 1] : 0;
        for (int distance = 1; distance < warp_size; distance *= 2) {
            const int32_t earlier = shuffle(sum, max_of(lane - distance, 0));
            sum += lane >= distance ? earlier : 0;
        }
        if (row < p.to.rows)
            offsets[row + 1] = before + sum;
        before += shuffle(sum, warp_size - 1);
    }
}

template <class T> __global__ void __launch_bounds__(csr_threads) write_rows(const Task t) {
    const int64_t item = csr_thread() / t.to.rows, row = csr_thread() - item * t.to.rows;
    if (item >= t.to.batch)
        return;
    const CsrItem<T> a = item_of<T>(t.to, item);
    const int32_t end = a.offsets[row + 1];
    int32_t k = a.offsets[row], diagonal = k;
    if (k == end)
        return;
    double magnitudes = 0;
    each_entry<T>(t, item, row, [&](int64_t col, T x) {
        if (item < patterns_of(t.to))
            a.columns[k] = int32_t(col);
        diagonal = col == row ? k : diagonal;
        magnitudes += fabs(double(real_part(x))) + fabs(double(imaginary_part(x)));
        a.values[k++] = x;
    });
    if (t.generated)
        a.values[diagonal] = number<T>(Real<T>(magnitudes + t.generator.boost));
}

// A thread owns a slot.
template <class T> __global__ void __launch_bounds__(csr_threads) clear_spare(const batchlas_csr_view to) {
    const int64_t item = csr_thread() / to.capacity, k = csr_thread() - item * to.capacity;
    if (item >= to.batch)
        return;
    const CsrItem<T> a = item_of<T>(to, item);
    if (k < a.offsets[to.rows])
        return;
    a.values[k] = T{};
    if (item < patterns_of(to))
        a.columns[k] = 0;
}

} // namespace

extern "C" batchlas_status batchlas_cuda_sparsify(batchlas_queue *queue, const batchlas_sparsify_task *task) {
    const batchlas_csr_view &to = task->to;
    const Scan scan = {to, Reporter::of(batchlas_gpu_of(queue), task->report)};
    return with_type(to.type, [&](auto zero) {
        using T = decltype(zero);
        batchlas_status status = launch_csr(queue, count_rows<T>, patterns_of(to) * to.rows, *task);
        if (!status)
            status = launch_csr(queue, scan_counts, patterns_of(to) * warp_size, scan);
        if (!status && to.capacity)
            status = launch_csr(queue, write_rows<T>, to.batch * to.rows, *task);
        return status ? status : launch_csr(queue, clear_spare<T>, to.batch * to.capacity, to);
    });
}
