// For an item in global memory, the updates of several steps of the LDL^T factorisation are applied together,
// as in LAPACK's lasyf, so that its trailing matrix is read once for them all. Until then entry (i, j) lacks
// the product of row i of `left` and row j of `right`. The group is a whole block.
#pragma once

#include "device/lockstep.cuh"

namespace {

template <class T> struct alignas(min_of<size_t>(2 * sizeof(T), 16)) TwoEntries { T first, second; };

template <class T> struct DelayedUpdates {
    static constexpr int width = sizeof(T) > 8 ? 8 : 16;

    T *data; // `right` by rows, and then `left` by columns
    int capacity;
    bool hermitian;
    int count = 0; // of the columns in use

    BATCHLAS_ANYWHERE static int entries(int capacity) { return 2 * width * capacity; }
    BATCHLAS_DEVICE_FUNCTION T &right(int j, int p) const { return data[j * width + p]; }
    BATCHLAS_DEVICE_FUNCTION T &left(int i, int p) const { return data[(width + p) * capacity + i]; }

    // Brings the row and the column `line` of the trailing matrix from k on up to date.
    template <class Triangle>
    BATCHLAS_DEVICE_FUNCTION void apply_to_line(const LockstepGroup &group, Triangle a, int k, int n,
                                                int line) const {
        group.each(k, count ? n : 0, [&](int i) {
            T &entry = a(max_of(i, line), min_of(i, line));
            const T old = entry;
            T sum = {};
            unrolled<width>([&](int p) {
                sum = multiply_add(p < count ? left(i, p) : T{}, p < count ? right(line, p) : T{}, sum);
            });
            sum = old + conjugate_if(hermitian && i < line, sum);
            entry = is_complex<T> && hermitian && i == line ? number<T>(real_part(sum)) : sum;
        });
        group.sync();
        group.each(0, count, [&](int p) { left(line, p) = right(line, p) = T{}; });
        group.sync();
    }

    // Row i's share of a step. The second entries are 0 unless the pivot is 2 x 2.
    BATCHLAS_DEVICE_FUNCTION void record(int i, TwoEntries<T> of_left, TwoEntries<T> of_right) const {
        left(i, count) = of_left.first, right(i, count) = of_right.first;
        left(i, count + 1) = of_left.second, right(i, count + 1) = of_right.second;
        if (count == width - 3) // the last column may stay unused
            left(i, width - 1) = right(i, width - 1) = T{};
    }

    // Ends a step, and once there is no room for another, updates the trailing matrix from `next` on.
    template <class Triangle>
    BATCHLAS_DEVICE_FUNCTION void end_step(const LockstepGroup &group, Triangle a, int next, int n, bool two) {
        count += 1 + two;
        if (count + 2 <= width)
            return;
        count = 0;
        group.each(next, n, [&](int i) { apply_to_row(a, next, i); });
    }

    template <class Triangle> BATCHLAS_DEVICE_FUNCTION void apply_to_row(Triangle a, int first, int i) const {
        constexpr int at_once = 4;
        T factors[width];
        unrolled<width>([&](int p) { factors[p] = left(i, p); });
#pragma unroll 1
        for (; first <= i; first += at_once) {
            T old[at_once], sums[at_once] = {};
            unrolled<at_once>([&](int u) { old[u] = a(i, min_of(first + u, i)); });
            unrolled<at_once>([&](int u) {
                const auto *pairs = reinterpret_cast<const TwoEntries<T> *>(&right(min_of(first + u, i), 0));
                unrolled<width / 2>([&](int p) {
                    const TwoEntries<T> pair = pairs[p];
                    sums[u] = multiply_add(factors[2 * p + 1], pair.second,
                                           multiply_add(factors[2 * p], pair.first, sums[u]));
                });
            });
            unrolled<at_once>([&](int u) {
                if (first + u <= i)
                    a(i, first + u) = old[u] + sums[u];
            });
        }
        if (is_complex<T> && hermitian)
            a(i, i) = number<T>(real_part(a(i, i)));
    }
};

} // namespace
