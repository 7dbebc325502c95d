// Chebyshev's filter, x = T_d((A - centre) / radius) x, by its three-term recurrence.
//
// For a CSR item whose columns fit on chip, one kernel takes all the degrees. A block owns a few columns, and
// keeps their last two terms in shared memory. A thread owns a row in every slice of as many rows as there are
// threads. Other operators take a launch for each degree, after their product.
#include "cuda/iterative/operator.cuh"
#include "cuda/operations.h"
#include "cuda/tuning/tuning.h"
#include "device/launch.cuh"
#include "device/wide.cuh"

namespace {

constexpr int most_threads = 1024, most_width = 8;

template <class T> struct Filter {
    Operator<T> a;
    Batch<T> x;
    batchlas_eigsh_items items;
    int n, pitch, width;
    unsigned blocks; // for an item
};

// A thread's rows of 2 (A - centre) / radius, in local memory. That interleaves the threads' entries, as the
// ELL format does, so a warp reads them in a third of the time that CSR takes. Each row begins with its
// diagonal entry and the length of the warp's longest. The size stays within the stack that the driver reserves
// anyway.
template <class T> struct LocalRows {
    static constexpr int slots = 768 / (sizeof(T) + sizeof(int));

    T entries[slots];
    int columns[slots];

    // Returns a bit for each slice that fits.
    BATCHLAS_DEVICE_FUNCTION unsigned load(const SparseRows<T> &a, int n, int pitch, Real<T> centre,
                                           Real<T> factor) {
        unsigned held = 0;
#pragma unroll 1
        for (int row = int(threadIdx.x), slice = 0, first = 0; row < pitch; row += int(blockDim.x), slice++) {
            const auto range = a.range(row, row < n);
            if (__reduce_max_sync(all_lanes, range.end - range.begin) >= slots - first)
                continue;
            T diagonal = number<T>(-centre);
            int next = first + 1;
#pragma unroll 1
            for (int k = range.begin; k < range.end; k++) {
                const T value = a.values[k];
                columns[next] = a.column(k);
                entries[next] = factor * value;
                diagonal = diagonal + choose(a.column(k) == row, value, T{});
                next += a.column(k) != row;
            }
            const int end = __reduce_max_sync(all_lanes, next);
#pragma unroll 1
            for (; next < end; next++)
                entries[next] = T{}, columns[next] = row;
            entries[first] = factor * diagonal;
            columns[first] = end;
            first = end;
            held |= 1U << slice;
        }
        return held;
    }
};

template <class T>
__global__ void __launch_bounds__(most_threads) filter_on_chip(const __grid_constant__ Filter<T> p) {
    using R = Real<T>;
    const int64_t item = blockIdx.x / p.blocks;
    const int degree = p.items.degrees[item], left = int(blockIdx.x % p.blocks) * p.width,
              width = min_of(p.width, int(p.x.shape.cols) - left);
    if (!degree)
        return;
    const batchlas_eigsh_state &state = p.items.states[item];
    const R centre = R(state.centre), factor = R(2 * state.inverse_radius), lift = R(state.lift);
    const SparseRows<T> a = p.a.rows(item);
    const Matrix<T> x = p.x.columns(item).from(0, left);
    T *current = shared_memory<T>(), *previous = current + p.width * p.pitch;
#pragma unroll 1
    for (int row = int(threadIdx.x); row < p.pitch; row += int(blockDim.x))
#pragma unroll 4
        for (int j = 0; j < width; j++) {
            current[j * p.pitch + row] = row < p.n ? lift * x(row, j) : T{};
            previous[j * p.pitch + row] = T{};
        }
    LocalRows<T> own;
    const unsigned held = own.load(a, p.n, p.pitch, centre, factor);
#pragma unroll 1
    for (int step = 0; step < degree; step++) {
        const R weight = step ? 1 : R(0.5);
        __syncthreads();
#pragma unroll 1
        for (int row = int(threadIdx.x), slot = 0, slice = 0; row < p.pitch; row += int(blockDim.x), slice++) {
            if (!(held >> slice & 1)) {
#pragma unroll 1
                for (int at = 0; at < width * p.pitch; at += p.pitch) {
                    const T image =
                        a.product(a.range(row, row < p.n), current + at) - centre * current[at + row];
                    previous[at + row] = weight * factor * image - previous[at + row];
                }
                continue;
            }
            T sums[most_width] = {};
            const int end = own.columns[slot];
#pragma unroll 1
            for (int col = row; slot < end; col = own.columns[min_of(++slot, end - 1)]) {
                const T entry = own.entries[slot];
#pragma unroll
                for (int j = 0; j < most_width; j++)
                    if (j < width)
                        sums[j] = multiply_add(entry, current[j * p.pitch + col], sums[j]);
            }
#pragma unroll
            for (int j = 0; j < most_width; j++)
                if (j < width)
                    previous[j * p.pitch + row] = weight * sums[j] - previous[j * p.pitch + row];
        }
        T *const next = previous;
        previous = current;
        current = next;
    }
#pragma unroll 1
    for (int row = int(threadIdx.x); row < p.n; row += int(blockDim.x))
#pragma unroll 4
        for (int j = 0; j < width; j++)
            x(row, j) = reciprocal(lift) * current[j * p.pitch + row];
}

constexpr int step_threads = 256;

template <class T> struct Recurrence {
    Batch<T> current, image, previous;
    batchlas_eigsh_items items;
    int step;
    unsigned blocks; // for an item
};

// A thread owns a row.
template <class T>
__global__ void __launch_bounds__(step_threads) recurrence(const __grid_constant__ Recurrence<T> p) {
    const int64_t item = blockIdx.x / p.blocks,
                  row = int64_t(blockIdx.x % p.blocks) * step_threads + threadIdx.x;
    if (row >= p.current.shape.rows || p.items.degrees[item] <= p.step)
        return;
    const batchlas_eigsh_state state = p.items.states[item];
    const batchlas_recurrence r = batchlas_recurrence_at(p.step, p.items.degrees[item], state.lift);
    const T *__restrict__ const current = p.current.strided_at(row, 0, item);
    const T *__restrict__ const image = p.image.strided_at(row, 0, item);
    T *__restrict__ const previous = p.previous.strided_at(row, 0, item);
#pragma unroll 4
    for (int64_t at = 0; at < p.current.shape.cols * p.current.shape.ld;
         at += p.current.shape.ld) { // all three have this ld
        const Wide<T> next =
            r.of_image * (state.inverse_radius * (widen(image[at]) - state.centre * widen(current[at])));
        previous[at] = convert<T>(p.step ? next - r.of_previous * widen(previous[at]) : next);
    }
}

} // namespace

// Columns do not affect each other, so a small batch can have narrower blocks to fill the card.
batchlas_status batchlas_cuda_filter(batchlas_queue *queue, const batchlas_filter_task *t) {
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const auto tuning = batchlas_tuning_of(queue, t->x.type).filter;
    const int64_t pitch = round_up<int64_t>(t->x.rows, warp_size),
                  column_bytes = 2 * pitch * int64_t(batchlas_type_size(t->x.type)), cols = t->x.cols;
    const int64_t widest = min_of(min_of<int64_t>(most_width, gpu->card.shared_per_block / column_bytes),
                                  max_of<int64_t>(tuning.least_width, tuning.block_bytes / column_bytes));
    *t->done = t->a.sparse.type && widest > 0;
    if (!*t->done)
        return BATCHLAS_OK;
    const int64_t width =
                      ceil_div(cols, max_of(ceil_div(cols, widest), gpu->card.multiprocessors / t->x.batch)),
                  blocks = ceil_div(cols, width);
    const int threads =
        int(round_up<int64_t>(ceil_div<int64_t>(pitch, ceil_div<int64_t>(pitch, most_threads)), warp_size));
    return with_type(t->x.type, [&](auto zero) {
        using T = decltype(zero);
        return launch(gpu, filter_on_chip<T>, t->x.batch * blocks, threads, width * column_bytes,
                      Filter<T>{Operator<T>::of(t->a), Batch<T>::of(t->x), t->items, int(t->x.rows), int(pitch),
                                int(width), unsigned(blocks)});
    });
}

batchlas_status batchlas_cuda_recurrence(batchlas_queue *queue, const batchlas_recurrence_task *t) {
    const unsigned blocks = unsigned(ceil_div<int64_t>(t->current.rows, step_threads));
    return with_type(t->current.type, [&](auto zero) {
        using T = decltype(zero);
        return launch(batchlas_gpu_of(queue), recurrence<T>, t->current.batch * blocks, step_threads, 0,
                      Recurrence<T>{Batch<T>::of(t->current), Batch<T>::of(t->image), Batch<T>::of(t->previous),
                                    t->items, t->step, blocks});
    });
}
