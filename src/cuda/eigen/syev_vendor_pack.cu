// A block owns a small item, and `blocks_per_item` blocks share a large one, with their threads interleaved
// down its columns. A small item is surveyed and packed in one launch; a large one needs a launch for each,
// since all its blocks must agree on the scale.
#include "cuda/eigen/syev_vendor.h"

#include "cuda/eigen/problem.cuh"

namespace {

constexpr int most_threads = 1024;
constexpr size_t shared_bytes = most_threads / warp_size * sizeof(double);

template <class T> struct Chunk {
    Problem<T> problem; // of the chunk's items alone
    bool vectors;
    batchlas_syev_chunk copy;
    unsigned capacity, blocks_per_item;

    BATCHLAS_DEVICE_FUNCTION int64_t item() const { return blockIdx.x / blocks_per_item; }
    BATCHLAS_DEVICE_FUNCTION int order() const { return int(problem.pairs(item()).n); }
    BATCHLAS_DEVICE_FUNCTION T &packed(unsigned i, unsigned j) const {
        return static_cast<T *>(copy.a)[(item() * capacity + j) * capacity + i];
    }

    // Among the threads of the item's blocks.
    BATCHLAS_DEVICE_FUNCTION unsigned rank() const {
        return blockIdx.x % blocks_per_item * blockDim.x + threadIdx.x;
    }
    BATCHLAS_DEVICE_FUNCTION unsigned ranks() const { return blocks_per_item * blockDim.x; }

    // Calls store(i, j, load(i, j)) for this thread's entries of a matrix, with several loads in flight.
    template <class Load, class Store>
    BATCHLAS_DEVICE_FUNCTION void each_entry(unsigned n, unsigned cols, Load load, Store store) const {
        constexpr int depth = 4;
        for (unsigned first = rank(); first < n * cols; first += depth * ranks()) {
            unsigned i[depth], j[depth];
            T x[depth] = {};
#pragma unroll
            for (int k = 0; k < depth; k++) {
                j[k] = (first + k * ranks()) / n;
                i[k] = (first + k * ranks()) % n;
                if (j[k] < cols)
                    x[k] = load(i[k], j[k]);
            }
#pragma unroll
            for (int k = 0; k < depth; k++)
                if (j[k] < cols)
                    store(i[k], j[k], x[k]);
        }
    }

    // The same for the caller's item of order n, padded with zeros to `size`. What is not wanted may be 0.
    template <class Wanted, class Store>
    BATCHLAS_DEVICE_FUNCTION void each_given(int n, int size, Wanted wanted, Store store) const {
        const auto of_tridiagonal = [&](int i, int j) { return problem.tridiagonal_entry(i, j, item(), n); };
        const Matrix<T> a = problem.a.columns(item());
        const auto of_dense = [&](int i, int j) { return wanted(i, j) ? problem.entry(a, i, j, n) : T{}; };
        if (problem.is_tridiagonal())
            each_entry(size, size, of_tridiagonal, store);
        else
            each_entry(size, size, of_dense, store);
    }
};

// A kernel may call this once.
BATCHLAS_DEVICE_FUNCTION double largest_in_block(double x) { return block_max(x, shared_memory<double>()); }

template <class R> BATCHLAS_DEVICE_FUNCTION R size_of(R x) { return isnan(x) ? R(INFINITY) : x < 0 ? -x : x; }

BATCHLAS_DEVICE_FUNCTION int scale_exponent(double largest) {
    return largest > 0 && largest < INFINITY ? ilogb(largest) : 0;
}

// cuSOLVER loses all accuracy on entries whose squares are subnormal. Beside an entry near 1, what this drops
// is far below the rounding errors.
template <class R> BATCHLAS_DEVICE_FUNCTION R significant(R x) {
    return size_of(x) < epsilon<R> * epsilon<R> ? 0 : x;
}

// What is added to the scaled diagonal, and taken off the eigenvalues. Without it, each step of reducing a
// matrix of low rank shrinks the rest by epsilon, until it underflows; in float, 4 epsilon is too little. An
// odd multiple of that makes the largest finite entry round down, so that it comes back finite.
template <class R> BATCHLAS_DEVICE_FUNCTION R shift_for(double largest) {
    return largest > 0 ? 1025 * 4 * epsilon<R> : 0;
}

template <class R> BATCHLAS_DEVICE_FUNCTION R restored(R value, double largest) {
    return times_power_of_two(value - shift_for<R>(largest), scale_exponent(largest));
}

// The largest real or imaginary part among this thread's entries of the triangle.
template <class T> BATCHLAS_DEVICE_FUNCTION double largest_entry(const Chunk<T> &c, int n) {
    Real<T> largest = 0;
    c.each_given(
        n, max_of(n, 0), [&](int i, int j) { return c.problem.upper ? i <= j : i >= j; },
        [&](unsigned, unsigned, T x) {
            largest = max_of(largest, max_of(size_of(real_part(x)), size_of(imaginary_part(x))));
        });
    return largest;
}

template <class T> __global__ void __launch_bounds__(most_threads) survey(Chunk<T> c) {
    const double largest = largest_in_block(largest_entry(c, c.order()));
    if (!threadIdx.x)
        c.copy.of_blocks[blockIdx.x] = largest;
}

// Outside the item, and in place of one that cannot be solved, the copy is the identity.
template <class T> __global__ void __launch_bounds__(most_threads) pack(Chunk<T> c) {
    const int order = c.order();
    const double largest = largest_in_block(c.blocks_per_item == 1 ? largest_entry(c, order)
                                            : threadIdx.x < c.blocks_per_item
                                                ? c.copy.of_blocks[c.item() * c.blocks_per_item + threadIdx.x]
                                                : 0);
    if (!c.rank()) {
        c.copy.largest[c.item()] = largest;
        c.copy.info[c.item()] = 0;
    }
    const unsigned n = largest < INFINITY ? max_of(order, 0) : 0;
    const int exponent = scale_exponent(largest);
    c.each_given(
        int(n), int(c.capacity), [](int, int) { return true; },
        [&](unsigned i, unsigned j, T x) {
            const Real<T> re = times_power_of_two(real_part(x), -exponent),
                          im = significant(times_power_of_two(imaginary_part(x), -exponent));
            c.packed(i, j) = i == j ? number<T>(i < n ? re + shift_for<Real<T>>(largest) : 1)
                                    : number<T>(significant(re), im);
        });
}

// Moves the diagonal outside the item to just above its largest row sum, which bounds its spectrum. Anything
// much larger would raise the norm that cuSOLVER's tolerances are relative to. A block owns an item, and a
// thread a row.
template <class T> __global__ void __launch_bounds__(most_threads) lift_padding(Chunk<T> c) {
    const int n = c.order();
    if (n <= 0 || n == int(c.capacity))
        return;
    double bound = 0;
    for (int i = int(threadIdx.x); i < n; i += int(blockDim.x)) {
        Real<T> sum = 0;
#pragma unroll 8
        for (int j = 0; j < n; j++)
            sum += sqrt(squared_modulus(c.packed(i, j)));
        bound = max_of<double>(bound, sum);
    }
    bound = largest_in_block(bound);
    for (unsigned i = n + threadIdx.x; i < c.capacity; i += blockDim.x)
        c.packed(i, i) = number<T>(Real<T>(1.25 * max_of(bound, 1.0)));
}

// A warp takes an eigenpair, and finds its place by counting the values that come before it.
template <class T>
BATCHLAS_DEVICE_FUNCTION void unpack_sorting(const Chunk<T> &c, unsigned n, unsigned k, const Real<T> *values,
                                             double largest) {
    const unsigned lane = threadIdx.x % warp_size;
    for (unsigned j = c.rank() / warp_size; j < n; j += c.ranks() / warp_size) {
        const Real<T> value = values[j];
        unsigned place = 0;
        for (unsigned i = lane; i < n; i += warp_size)
            place += i < j ? values[i] <= value : values[i] < value;
        place = group_sum(place) - c.problem.first();
        if (place >= k)
            continue;
        if (!lane)
            c.problem.w(0, place, c.item()) = restored(value, largest);
        for (unsigned i = lane; c.vectors && i < n; i += warp_size)
            c.problem.v(i, place, c.item()) = c.packed(i, j);
    }
}

template <class T> __global__ void __launch_bounds__(most_threads) unpack(Chunk<T> c) {
    const int n = c.order(), k = int(c.problem.pairs(c.item()).k), first = c.problem.first();
    if (n <= 0) {
        if (!c.rank())
            c.problem.report(c.item(), n ? BATCHLAS_INFO_SHAPES_DISAGREE : 0);
        return;
    }
    const Real<T> *values = static_cast<const Real<T> *>(c.copy.w) + c.item() * c.capacity;
    const double largest = c.copy.largest[c.item()];
    const int32_t info = c.copy.info[c.item()];

    // With an info of 0, cuSOLVER can still return NaN, or a cluster's values out of order.
    bool not_finite = false, descends = false;
    for (int i = int(threadIdx.x); i < n; i += int(blockDim.x)) {
        not_finite |= size_of(values[i]) == INFINITY;
        descends |= values[i] < values[max_of(i - 1, 0)];
    }
    const bool solved = !__syncthreads_or(not_finite) && !info;
    const int32_t outcome = largest == INFINITY ? BATCHLAS_INFO_NOT_FINITE : solved ? 0 : max_of(info, 1);
    if (!c.rank())
        c.problem.report(c.item(), outcome);
    if (__syncthreads_or(descends) && !outcome)
        return unpack_sorting(c, n, k, values, largest);
    for (unsigned i = c.rank(); i < unsigned(k); i += c.ranks())
        c.problem.w(0, i, c.item()) = outcome ? Real<T>(NAN) : restored(values[first + i], largest);
    if (c.vectors && !outcome)
        c.each_entry(
            n, k, [&](unsigned i, unsigned j) { return c.packed(i, first + j); },
            [&](unsigned i, unsigned j, T x) { c.problem.v(i, j, c.item()) = x; });
}

template <class T>
batchlas_status run(batchlas_queue *queue, void (*kernel)(Chunk<T>), const batchlas_syevx_task *t,
                    const batchlas_syev_chunk *chunk, int blocks_per_item) {
    static_assert(BATCHLAS_SYEV_MOST_BLOCKS <= most_threads, "pack has a thread for each block");
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const int64_t n = t->a.cols;
    const batchlas_syevx_task items = batchlas_syevx_chunk(t, chunk->first, chunk->count);
    const Chunk<T> c = {Problem<T>::of(gpu, &items), t->vectors, *chunk, unsigned(n),
                        unsigned(blocks_per_item)};
    const int threads =
        int(batchlas_min(batchlas_round_up(batchlas_max(1, n * n / 4), warp_size), most_threads));
    return launch(gpu, kernel, chunk->count * blocks_per_item, threads, shared_bytes, c);
}

} // namespace

batchlas_status batchlas_syev_pack(batchlas_queue *queue, const batchlas_syevx_task *t,
                                   const batchlas_syev_chunk *chunk) {
    const int blocks_per_item = batchlas_syev_blocks_per_item(t->a.cols);
    return with_type(t->a.type, [&](auto zero) {
        using T = decltype(zero);
        batchlas_status status =
            blocks_per_item > 1 ? run<T>(queue, survey<T>, t, chunk, blocks_per_item) : BATCHLAS_OK;
        if (!status)
            status = run<T>(queue, pack<T>, t, chunk, blocks_per_item);
        if (!status && batchlas_view_is_mixed(&t->a))
            status = run<T>(queue, lift_padding<T>, t, chunk, 1);
        return status;
    });
}

batchlas_status batchlas_syev_unpack(batchlas_queue *queue, const batchlas_syevx_task *t,
                                     const batchlas_syev_chunk *chunk) {
    return with_type(t->a.type, [&](auto zero) {
        using T = decltype(zero);
        return run<T>(queue, unpack<T>, t, chunk, t->vectors ? batchlas_syev_blocks_per_item(t->a.cols) : 1);
    });
}
