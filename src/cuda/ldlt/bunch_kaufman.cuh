// Bunch and Kaufman's factorisation of a lower triangle, as in LAPACK's sytf2, and the solve with its factors.
// A lane takes a row of the update.
#pragma once

#include "cuda/ldlt/delayed_updates.cuh"
#include "device/matrix.cuh"
#include <batchlas/detail/pivot.cuh>

namespace {

// On chip the rows are packed, so that a lane's entries are neighbours. Off chip, neighbouring lanes' are.
template <class T, bool OnChip> struct LowerTriangle {
    T *data;
    int ld;

    BATCHLAS_DEVICE_FUNCTION T &operator()(int i, int j) const {
        return data[OnChip ? (i * (i + 1) >> 1) + j : i + j * ld];
    }
};

// Solves with [p above; below q], whose entries off the diagonal dominate its determinant. Dividing by them
// first keeps the products in range.
template <class T> struct BlockDivider {
    PivotDivider<T> by_above, by_below;
    T p, q, inverse;

    BATCHLAS_DEVICE_FUNCTION static BlockDivider of(T p, T above, T below, T q) {
        const auto by_above = PivotDivider<T>::of(above), by_below = PivotDivider<T>::of(below);
        return {by_above, by_below, by_above(p), by_below(q),
                reciprocal(by_above(p) * by_below(q) - number<T>(1))};
    }

    // The same object for a 1 x 1 pivot, whose second result is 0.
    BATCHLAS_DEVICE_FUNCTION static BlockDivider of(T pivot) {
        return {PivotDivider<T>::of(pivot), {}, T{}, number<T>(1), number<T>(1)};
    }

    BATCHLAS_DEVICE_FUNCTION TwoEntries<T> operator()(TwoEntries<T> x, bool two) const {
        const T first = by_above(x.first), second = by_below(x.second);
        return two ? TwoEntries<T>{inverse * (q * first - second), inverse * (p * second - first)}
                   : TwoEntries<T>{first, T{}};
    }
};

template <class T, bool OnChip> struct BunchKaufman {
    using R = Real<T>;

    const LockstepGroup &group;
    LowerTriangle<T, OnChip> a;
    int *partners; // the row that k was exchanged with; its complement in the second row of a 2 x 2 block
    int n;
    bool hermitian;
    DelayedUpdates<T> delayed; // off chip

    BATCHLAS_DEVICE_FUNCTION T mirror(T x) const { return conjugate_if(hermitian, x); }
    BATCHLAS_DEVICE_FUNCTION bool is_second(int k) const { return k < n && partners[k] < 0; }
    BATCHLAS_DEVICE_FUNCTION int partner(int k) const { return partners[k] < 0 ? ~partners[k] : partners[k]; }

    // Must come before a step reads or moves the row and the column `line`.
    BATCHLAS_DEVICE_FUNCTION void update_line(int k, int line) const {
        if constexpr (!OnChip)
            delayed.apply_to_line(group, a, k, n, line);
    }

    // Chooses the pivot at k. Returns the row that must take the place of the block's last.
    BATCHLAS_DEVICE_FUNCTION int choose_block(int k, bool &two) {
        constexpr R alpha = R(0.6403882032022076); // (1 + sqrt(17)) / 8
        update_line(k, k);
        auto best = PivotCandidate<T>::of(T{}, k, 0, false);
        group.each(k + 1, n, [&](int i) { best = best.against(PivotCandidate<T>::of(a(i, k), i, 0, true)); });
        const int row = group.reduced(best, [](auto x, auto y) { return x.against(y); }).position();
        const R diagonal = k < n ? weight_of(a(k, k)) : 0, in_column = row > k ? weight_of(a(row, k)) : 0;
        const bool doubtful = diagonal < alpha * in_column;
        two = false;
        if (!group.any(doubtful))
            return k;
        update_line(k, row);
        R in_row = 0;
        group.each(k, doubtful ? n : 0, [&](int j) {
            in_row = max_of(in_row, j == row ? 0 : weight_of(a(max_of(j, row), min_of(j, row))));
        });
        in_row = group.largest(in_row);
        if (!doubtful ||
            (diagonal > 0 && diagonal >= alpha * in_column * PivotDivider<R>::of(in_row)(in_column)))
            return k;
        two = weight_of(a(row, row)) < alpha * in_row;
        if (two && row > k + 1)
            update_line(k, k + 1);
        return row;
    }

    // Exchanges the rows and columns `near` and `far` of the trailing matrix from k on.
    BATCHLAS_DEVICE_FUNCTION void exchange(int k, int near, int far) const {
        group.each(k, near < far ? n : 0, [&](int j) {
            T &x = j == far ? a(far, near) : a(max_of(j, near), min_of(j, near)),
              &y = j == near  ? a(far, far)
                   : j == far ? a(far, near)
                              : a(max_of(j, far), min_of(j, far));
            const bool crosses = j > near && j <= far;
            const T old_x = x, old_y = y;
            x = choose(crosses, mirror(old_y), old_y);
            y = choose(crosses, mirror(old_x), old_x);
        });
    }

    // `columns` is scratch for n entries.
    BATCHLAS_DEVICE_FUNCTION void eliminate(int k, bool two, TwoEntries<T> *columns) {
        const int next = k + 1 + two;
        if (next < n) {
            const auto divide =
                two ? BlockDivider<T>::of(a(k, k), a(k + 1, k), mirror(a(k + 1, k)), a(k + 1, k + 1))
                    : BlockDivider<T>::of(a(k, k));
            group.each(next, n, [&](int i) {
                const TwoEntries<T> old = {a(i, k), two ? a(i, k + 1) : T{}}, multipliers = divide(old, two);
                const TwoEntries<T> column = {-mirror(old.first), -mirror(old.second)};
                if constexpr (OnChip)
                    columns[i] = column;
                else
                    delayed.record(i, multipliers, column);
                a(i, k) = multipliers.first;
                if (two)
                    a(i, k + 1) = multipliers.second;
            });
        }
        group.sync();
        if constexpr (OnChip)
            update(k, two, columns);
        else
            delayed.end_step(group, a, next, n, two);
        group.sync();
    }

    BATCHLAS_DEVICE_FUNCTION void update(int k, bool two, const TwoEntries<T> *columns) const {
        const int next = k + 1 + two;
        group.each(next, n, [&](int i) {
            const T first = a(i, k), second = two ? a(i, k + 1) : T{};
            update_range(
                next, i + 1,
                [&](int j) {
                    const TwoEntries<T> column = columns[j];
                    return multiply_add(second, column.second, multiply_add(first, column.first, a(i, j)));
                },
                [&](int j, T x) { a(i, j) = x; });
            if (is_complex<T> && hermitian)
                a(i, i) = number<T>(real_part(a(i, i)));
        });
    }

    BATCHLAS_DEVICE_FUNCTION void factor(TwoEntries<T> *columns) {
        bool two = false;
        for (int k = 0; group.any(k < n); k += 1 + two) {
            const int row = choose_block(k, two);
            group.sync();
            exchange(k, k + two, row);
            if (k < n && !group.lane) {
                partners[k] = k;
                partners[k + two] = two ? ~row : row;
            }
            group.sync();
            eliminate(k, two, columns);
        }
    }

    // Applies each exchange to the earlier columns too, and to `order`, which makes P A P^T = L D L^T.
    BATCHLAS_DEVICE_FUNCTION void make_triangular(int *order) const {
        group.each(0, n, [&](int j) {
            order[j] = j;
#pragma unroll 1
            for (int k = j + 1 + is_second(j + 1); k < n; k++)
                exchange_values(a(k, j), a(partner(k), j));
        });
        group.sync();
#pragma unroll 1
        for (int k = 0; !group.lane && k < n; k++)
            exchange_values(order[k], order[partner(k)]);
        group.sync();
    }

    // x = (L D L^T)^-1 x, for `cols` columns, after make_triangular.
    BATCHLAS_DEVICE_FUNCTION void solve(Matrix<T, int> x, int cols) const {
        const int steps = group.longest(cols > 0 ? n : 0), rows = cols > 0 ? n : 0;
        const auto subtract = [&](int to, T factor, int from) {
            update_range(
                0, cols, [&](int c) { return multiply_add(-factor, x(from, c), x(to, c)); },
                [&](int c, T y) { x(to, c) = y; });
        };
#pragma unroll 1
        for (int k = 0; k < steps; k++) {
            group.each(k + 1 + is_second(k + 1), rows, [&](int i) { subtract(i, a(i, k), k); });
            group.sync();
        }
        group.each(0, rows, [&](int k) {
            if (is_second(k))
                return;
            const bool two = is_second(k + 1);
            const auto divide =
                two ? BlockDivider<T>::of(a(k, k), mirror(a(k + 1, k)), a(k + 1, k), a(k + 1, k + 1))
                    : BlockDivider<T>::of(a(k, k));
#pragma unroll 1
            for (int c = 0; c < cols; c++) {
                const TwoEntries<T> y = divide({x(k, c), x(k + two, c)}, two);
                x(k + two, c) = y.second;
                x(k, c) = y.first;
            }
        });
        group.sync();
#pragma unroll 1
        for (int k = steps - 1; k > 0; k--) {
            group.each(0, k < rows ? k - is_second(k) : 0, [&](int j) { subtract(j, mirror(a(k, j)), k); });
            group.sync();
        }
    }
};

} // namespace
