// The QR steps that work in global memory: factoring a panel that is too tall for the chip, or an item that the
// vendor has spoilt, and turning a panel's reflectors into one block reflector.
#include "cuda/qr/column_scaling.cuh"

namespace {

constexpr int stream_threads = 512, expose_threads = 256;

template <class T> struct Reflectors {
    OrientedBatch<T> from, to;
    bool conjugated;
    int64_t count; // of rows, in the batch

    BATCHLAS_DEVICE_FUNCTION T oriented(T x) const { return conjugate_if(conjugated, x); }
};

template <class T> struct Streams { OrientedBatch<T> a, tau, original; };

// A block owns an item, and a thread every 512th row, so the threads meet only in their sums.
template <class T> struct Stream {
    using R = Real<T>;

    SizedMatrix<T> a, tau;

    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_row(int64_t first, Body body) const {
#pragma unroll 2
        for (int64_t i = first + ((threadIdx.x - first) & (stream_threads - 1)); i < a.rows;
             i += stream_threads)
            body(i);
    }

    BATCHLAS_DEVICE_FUNCTION T &at(int64_t i, int64_t j) const { return a(i, j); }

    BATCHLAS_DEVICE_FUNCTION ColumnReflector<T> find(Group &subgroup, int64_t j) const {
        const auto measure = [&] {
            typename ColumnReflector<T>::Share share = {};
            each_row(j, [&](int64_t i) {
                share.head = choose(i == j, at(i, j), share.head);
                share.tail = i == j ? share.tail : add_square(at(i, j), share.tail);
            });
            return share;
        };
        return ColumnReflector<T>::find(subgroup, true, measure, [&](R gain) {
            each_row(j, [&](int64_t i) { at(i, j) = gain * at(i, j); });
        });
    }

    // Applies column j's reflector to a run of columns.
    BATCHLAS_DEVICE_FUNCTION void reflect(Group &subgroup, const ColumnReflector<T> &h, int64_t j,
                                          int64_t first) const {
        constexpr int run = BATCHLAS_QR_STREAMED_COLUMNS - 1;
        const auto each_column = [&](auto body) {
#pragma unroll
            for (int c = 0; c < run; c++)
                if (first + c < a.cols)
                    body(c);
        };
        const auto v = [&](int64_t i) { return choose(i == j, number<T>(1), h.factor * at(i, j)); };
        T sums[run] = {};
        each_row(j, [&](int64_t i) {
            const T x = conjugate(v(i));
            each_column([&](int c) { sums[c] = multiply_add(x, at(i, first + c), sums[c]); });
        });
        subgroup.sum(sums);
        each_column([&](int c) { sums[c] = -conjugate(h.tau) * sums[c]; });
        each_row(j, [&](int64_t i) {
            const T x = v(i);
            T row[run] = {};
            each_column([&](int c) { row[c] = at(i, first + c); });
            each_column([&](int c) { at(i, first + c) = multiply_add(x, sums[c], row[c]); });
        });
    }

    // Whether the vendor's reflector j can be trusted, which it cannot if its norm may have underflowed.
    BATCHLAS_DEVICE_FUNCTION bool sound(int64_t j) const {
        const T diagonal = at(j, j), factor = tau(0, j);
        if (imaginary_part(diagonal) != 0 || !Scaling<R>::of(magnitude_of(diagonal)).finite)
            return false;
        const bool is_identity = real_part(factor) == 0 && imaginary_part(factor) == 0;
        bool finite = true;
        for (int64_t i = j + 1; is_identity && i < a.rows; i++)
            finite &= Scaling<R>::of(magnitude_of(at(i, j))).finite;
        return is_identity ? finite : squared_modulus(diagonal) > Reflector<T>::least_squares;
    }
};

template <class T>
__global__ void __launch_bounds__(stream_threads) stream(const __grid_constant__ Streams<T> batches) {
    const Stream<T> s = {batches.a[blockIdx.x], batches.tau[blockIdx.x]};
    if (batches.original.stored.exists()) {
        bool sound = true;
        for (int64_t j = threadIdx.x; j < s.tau.cols; j += stream_threads)
            sound &= s.sound(j);
        if (__syncthreads_and(sound))
            return;
        for (int64_t j = 0; j < s.a.cols; j++)
            s.each_row(0, [&](int64_t i) { s.at(i, j) = batches.original.stored(i, j, blockIdx.x); });
    }
    Group subgroup = {stream_threads, shared_memory()};
    for (int64_t j = 0; j < s.tau.cols; j++) {
        const ColumnReflector<T> h = s.find(subgroup, j);
        for (int64_t first = j + 1; first < s.a.cols; first += BATCHLAS_QR_STREAMED_COLUMNS - 1)
            s.reflect(subgroup, h, j, first);
        s.each_row(j,
                   [&](int64_t i) { s.at(i, j) = choose(i == j, number<T>(h.beta), h.factor * s.at(i, j)); });
        if (!threadIdx.x)
            s.tau(0, j) = h.tau;
    }
}

// A thread owns a row of an item.
template <class T>
__global__ void __launch_bounds__(expose_threads) expose(const __grid_constant__ Reflectors<T> r) {
    const int64_t index = int64_t(blockIdx.x) * expose_threads + threadIdx.x;
    const int64_t item = index / r.to.rows, i = index - item * r.to.rows;
    constexpr int run = 8;
    const SizedMatrix<T> from = r.from[item], to = r.to[item];
    for (int first = 0; index < r.count && i < to.rows && first < to.cols; first += run) {
        T row[run];
#pragma unroll
        for (int j = first; j < first + run; j++)
            row[j - first] = i > j && j < to.cols ? r.oriented(from(i, j)) : number<T>(i == j);
#pragma unroll
        for (int j = first; j < first + run; j++)
            if (j < to.cols)
                to(i, j) = row[j - first];
    }
}

// A block owns an item, and a thread one row of T, since T(i, j) = -tau(j) T(i, i:j) G(i:j, j) needs no other.
// In shared memory the part of G above the diagonal lies transposed below it, and T grows in its place.
template <class T> __global__ void triangle(const __grid_constant__ Reflectors<T> r) {
    const SizedMatrix<T> tau = r.from[blockIdx.x], gram = r.to[blockIdx.x];
    const int n = int(gram.cols), i = int(threadIdx.x);
    const auto at = [&](int row, int col) -> T & { return shared_memory<T>()[col * (n | 1) + row]; };
    for (int j = i; j < n; j++)
        at(j, i) = i == j ? r.oriented(tau(0, j)) : gram(i, j);
    __syncthreads();
    for (int j = 0; i < n && j < n; j++) {
        T sum = {};
        for (int l = i; l < j; l++)
            sum = multiply_add(at(i, l), at(j, l), sum);
        if (j > i)
            at(i, j) = -at(j, j) * sum;
        gram(i, j) = j < i ? T{} : at(i, j);
    }
}

} // namespace

batchlas_status batchlas_qr_stream(batchlas_gpu *gpu, const batchlas_view *panel, const batchlas_view *tau,
                                   const batchlas_view *original) {
    return with_type(panel->type, [&](auto zero) {
        using T = decltype(zero);
        return launch(gpu, stream<T>, panel->batch, stream_threads, Group::exchange_bytes(stream_threads),
                      Streams<T>{OrientedBatch<T>::of(*panel), OrientedBatch<T>::of(*tau),
                                 original ? OrientedBatch<T>::of(*original) : OrientedBatch<T>{}});
    });
}

batchlas_status batchlas_qr_expose(batchlas_gpu *gpu, const batchlas_view *panel, bool conjugated,
                                   const batchlas_view *v) {
    return with_type(v->type, [&](auto zero) {
        using T = decltype(zero);
        const int64_t rows = v->rows * v->batch;
        return launch(gpu, expose<T>, ceil_div<int64_t>(rows, expose_threads), expose_threads, 0,
                      Reflectors<T>{OrientedBatch<T>::of(*panel), OrientedBatch<T>::of(*v), conjugated, rows});
    });
}

batchlas_status batchlas_qr_triangle(batchlas_gpu *gpu, const batchlas_view *tau, bool conjugated,
                                     const batchlas_view *gram) {
    return with_type(gram->type, [&](auto zero) {
        using T = decltype(zero);
        const int n = int(gram->cols);
        return launch(gpu, triangle<T>, gram->batch, round_up(n, warp_size), sizeof(T) * n * (n | 1),
                      Reflectors<T>{OrientedBatch<T>::of(*tau), OrientedBatch<T>::of(*gram), conjugated,
                                    n * gram->batch});
    });
}
