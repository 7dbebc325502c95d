// Copies and conversions, as a rule for map.cuh, and the copy of a vector to a diagonal.
#include "cuda/operations.h"
#include "device/map.cuh"

namespace {

template <class To, class From> struct Conversion : Rule<To, From> {
    BATCHLAS_ANYWHERE bool reads_from() const { return true; }
    BATCHLAS_DEVICE_FUNCTION To operator()(const Place &, From x, To) const {
        return number<To>(Real<To>(real_part(x)), Real<To>(imaginary_part(x)));
    }
};

struct Increment : Rule<uint32_t> {
    uint32_t by;

    BATCHLAS_ANYWHERE bool reads_from() const { return true; }
    BATCHLAS_DEVICE_FUNCTION uint32_t operator()(const Place &, uint32_t x, uint32_t) const { return x + by; }
};

template <class T> struct Diagonal {
    Batch<T> a, values;
    int64_t row, col, length;
    Reporter report;
};

// A thread owns one entry.
template <class T>
__global__ void __launch_bounds__(tile_threads) copy_to_diagonal(const __grid_constant__ Diagonal<T> d) {
    const int64_t index = int64_t(blockIdx.x) * tile_threads + threadIdx.x;
    ActiveBlock block = {index / d.length};
    const int64_t k = index - block.item * d.length;
    if (block.item >= d.a.shape.batch)
        return;
    block.narrow(d.a.shape);
    int64_t length = block.is_sound() ? max_of<int64_t>(min_of(block.rows - d.row, block.cols - d.col), 0) : 0;
    block.narrow(length, d.values.shape);
    if (block.misplaced && !k)
        d.report(block.item, BATCHLAS_INFO_SHAPES_DISAGREE);
    if (k < length)
        d.a(d.row + k, d.col + k, block.item) = d.values(0, k, block.item);
}

} // namespace

batchlas_status batchlas_cuda_copy(batchlas_queue *queue, const batchlas_copy_task *t) {
    if (t->increment)
        return map(queue, t->from, t->to, Increment{{}, uint32_t(t->increment)});
    // A copy between equal types does no arithmetic, so integers can travel as floats.
    if (t->to.type == BATCHLAS_I32)
        return map(queue, t->from, t->to, Conversion<float, float>{});
    return with_type(t->to.type, [&](auto to) {
        return with_type(t->from.type, [&](auto from) {
            using To = decltype(to);
            using From = decltype(from);
            if constexpr (is_complex<From> && !is_complex<To>)
                return batchlas_fail(BATCHLAS_INTERNAL_ERROR, "a copy from complex to real was not refused");
            else
                return map(queue, t->from, t->to, Conversion<To, From>{});
        });
    });
}

batchlas_status batchlas_cuda_fill_diagonal(batchlas_queue *queue, const batchlas_diagonal_task *t) {
    return with_type(t->a.type, [&](auto zero) {
        using T = decltype(zero);
        return launch(batchlas_gpu_of(queue), copy_to_diagonal<T>,
                      ceil_div<int64_t>(t->a.batch * t->length, tile_threads), tile_threads, 0,
                      Diagonal<T>{Batch<T>::of(t->a), Batch<T>::of(t->values), batchlas_max(0, -t->offset),
                                  batchlas_max(0, t->offset), t->length, elementwise_reporter(queue)});
    });
}
