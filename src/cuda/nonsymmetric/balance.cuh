// Balancing, as in LAPACK's gebal since 3.5: a permutation that isolates eigenvalues, and then Parlett and
// Reinsch's scaling, whose norms count the diagonal (James, Langou and Lowery).
#pragma once

#include "cuda/nonsymmetric/schur.cuh"

namespace {

// Moves aside each row or column that has only its diagonal entry within the block from low to high, which
// shrinks. order[i] follows the index that row and column i had at first.
template <class T> BATCHLAS_DEVICE_FUNCTION void isolate_eigenvalues(Schur<T> &s, int *order) {
    const LockstepGroup &group = s.group;
    for (;;) {
        int found = -1; // a column's index, or n more for a row
        group.each(s.low, s.low < s.high ? s.high + 1 : 0, [&](int i) {
            bool row = true, col = true;
#pragma unroll 1
            for (int j = s.low; j <= s.high && (row || col); j++) {
                row &= j == i || is_zero(s.h(i, j));
                col &= j == i || is_zero(s.h(j, i));
            }
            found = max_of(found, row ? s.n + i : col ? i : -1);
        });
        if (!group.any(found >= 0))
            return;
        found = group.largest(found);
        const bool row = found >= s.n;
        const int from = row ? found - s.n : found, to = row ? s.high : s.low, end = found < 0 ? 0 : s.n;
        group.each(0, end, [&](int i) { exchange_values(s.h(i, from), s.h(i, to)); });
        group.sync();
        group.each(0, end, [&](int j) { exchange_values(s.h(from, j), s.h(to, j)); });
        if (end && !group.lane)
            exchange_values(order[from], order[to]);
        s.high -= end && row;
        s.low += end && !row;
        group.sync();
    }
}

// Entries up to 2^balanced_top cannot overflow under factors up to 2^most_balancing.
template <class R> constexpr int most_balancing = Scaling<R>::bias / 2;
template <class R> constexpr int balanced_top = most_balancing<R> - 14;

// h = D^-1 h D, where D(i, i) = 2^exponents[i]. Returns whether that changed anything.
template <class T> BATCHLAS_DEVICE_FUNCTION bool equilibrate(Schur<T> &s, int *exponents, bool wanted) {
    using R = Real<T>;
    using Format = Scaling<R>;
    constexpr int most_passes = 100;
    const LockstepGroup &group = s.group;
    bool scaled = false;
#pragma unroll 1
    for (int pass = 0; pass < most_passes && group.any(wanted); pass++) {
        const int last = wanted && s.low < s.high ? s.high : -1, steps = group.longest(last + 1 - s.low);
        wanted = false;
#pragma unroll 1
        for (int i = s.low; i < s.low + steps; i++) {
            R sums[2] = {}; // of the column and of the row
            group.each(s.low, i <= last ? last + 1 : 0, [&](int j) {
                sums[0] += weight_of(s.h(j, i));
                sums[1] += weight_of(s.h(i, j));
            });
            group.sum(sums);
            // Half the logarithm of their quotient, rounded so that one of about 2.4 is the least that counts.
            const int gap = (magnitude_of(sums[1]) - magnitude_of(sums[0])) / (1 << (Format::shift - 2)),
                      old = i <= last ? exponents[i] : 0,
                      wish = sums[0] > 0 && sums[1] > 0 ? (gap + (gap < 0 ? -3 : 3)) / 8 : 0,
                      change = max_of(-most_balancing<R>, min_of(old + wish, +most_balancing<R>)) - old;
            if (!group.any(change))
                continue;
            group.each(0, change ? s.n : 0, [&](int j) {
                if (j == i) {
                    exponents[i] = old + change;
                } else {
                    s.h(j, i) = Format::power(Format::bias + change) * s.h(j, i);
                    s.h(i, j) = Format::power(Format::bias - change) * s.h(i, j);
                }
            });
            group.sync();
            wanted |= change != 0;
        }
        scaled |= wanted;
    }
    return scaled;
}

} // namespace
