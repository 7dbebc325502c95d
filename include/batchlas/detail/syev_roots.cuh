// The eigenvalues of a tridiagonal, with a thread for each one or few. Sturm counts keep a
// bracket around the value. Once it is alone there, secants of the determinant close the bracket, which takes a
// dozen evaluations in either precision. Where T splits, each value is sought in its own block, in which it is
// simple.
#pragma once

#include <batchlas/detail/gershgorin.cuh>
#include <batchlas/detail/sturm.cuh>
#include <batchlas/detail/syev_group.cuh>

namespace batchlas::detail {

template <class R> struct Sample {
    R x, determinant; // the latter times 2^exponent
    int exponent, below;
};

template <class R> struct Search {
    R low, high;
    int below_low, below_high;
    R x; // the next point, and in the end the value
    bool done;
    Sample<R> last = {x, quiet_nan<R>(), 0, 0};
    R step = high - low, allowed = step; // as in Brent's method, steps must halve in two rounds

    // `index` counts from the lowest eigenvalue, and `floor` is the absolute tolerance.
    BATCHLAS_DEVICE_FUNCTION void see(const Sample<R> &sample, int index, R floor) {
        if (sample.below <= index)
            low = x, below_low = sample.below;
        else
            high = x, below_high = sample.below;
        const int apart = max_of(-60, min_of(last.exponent - sample.exponent, 60));
        const R before = last.determinant * Scaling<R>::power(Scaling<R>::bias + apart);
        const R move = (x - last.x) * (sample.determinant * rough_reciprocal(before - sample.determinant));
        const R guess = x + move, half = R(0.5) * (high - low);
        const R tolerance = multiply_add(2 * epsilon<R>, R(fabs(x)), floor);
        done = half <= tolerance;
        // In structured items the value often lies at an end of the bracket, which a secant then just
        // overshoots.
        const R slack = multiply_add(R(0x1p-16), R(fabs(move)), tolerance);
        const bool trusted = guess >= low - slack && guess <= high + slack &&
                             (done || (below_high - below_low == 1 && 2 * fabs(move) < allowed));
        // A point keeps away from the ends, so that one next to the value closes the bracket.
        const R margin = done ? 0 : tolerance;
        x = trusted ? max_of(low + margin, min_of(guess, high - margin)) : low + half;
        allowed = trusted ? step : 3 * half; // so the next secant may cross all that is left
        step = trusted ? R(fabs(move)) : half;
        last = sample;
    }
};

template <class ItemGroup, bool Split> struct RootFinder {
    using R = typename ItemGroup::R;
    static constexpr int per_thread = ItemGroup::per_thread;
    static constexpr int run = 4; // rows between rescalings

    // What a run may leave, if underflow within it is to be harmless.
    static constexpr int least_exponent = is_single<R> ? 36 : 100;

    const ItemGroup &group;
    const int n;
    const Bounds<R> bounds;
    const int padded = round_up(n, run);
    Vec<R, 2> *const rows = group.storage->t.spare;
    int least = largest_int;
    UnreducedBlock blocks[per_thread] = {};

    // The padding comes first, and lies above the spectrum.
    BATCHLAS_DEVICE_FUNCTION void square_couplings() const {
        const Vec<R, 2> *const given = group.storage->t.rows;
        for (int place = group.rank; place < padded; place += ItemGroup::size) {
            const int i = place - (padded - n);
            const R coupling = i > 0 ? given[i - 1].at[1] : 0;
            rows[place] = {i < 0 ? bounds.high + (bounds.high - bounds.low) : given[i].at[0],
                           coupling * coupling};
        }
    }

    // All the searches go down the same rows.
    BATCHLAS_DEVICE_FUNCTION void walk_whole(Minors<R> (&minors)[per_thread],
                                             Sample<R> (&samples)[per_thread]) {
        constexpr int stretch = 16; // rows between counts of the signs
#pragma unroll 1
        for (int first = 0; first < padded; first += stretch) {
            const int count = min_of(stretch, padded - first);
#pragma unroll
            for (int i = 0; i < min_of(stretch, ItemGroup::order); i += run) {
                if (i >= count)
                    break;
                const auto four = *reinterpret_cast<const Run *>(rows + first + i);
#pragma unroll
                for (int h = 0; h < per_thread; h++) {
#pragma unroll
                    for (int k = 0; k < run; k++)
                        minors[h].advance(four.at[k], samples[h].x);
                    least = min_of(least, minors[h].rescale());
                }
            }
#pragma unroll
            for (int h = 0; h < per_thread; h++)
                samples[h].below += minors[h].sign_changes(count);
        }
    }

    // Each search goes down its own block. The rows of a run that lie past its end change nothing.
    BATCHLAS_DEVICE_FUNCTION void walk_blocks(Minors<R> (&minors)[per_thread],
                                              Sample<R> (&samples)[per_thread]) {
        int longest = 0;
#pragma unroll
        for (int h = 0; h < per_thread; h++)
            longest = max_of(longest, blocks[h].size());
#pragma unroll 1
        for (int first = 0; first < longest; first += run)
#pragma unroll
            for (int h = 0; h < per_thread; h++) {
                const Vec<R, 2> *const own = rows + padded - n + blocks[h].begin;
#pragma unroll
                for (int i = first; i < first + run; i++)
                    minors[h].advance_if(i < blocks[h].size(), own[min_of(i, blocks[h].size() - 1)],
                                         samples[h].x);
                least = min_of(least, minors[h].rescale());
                samples[h].below += minors[h].sign_changes(run);
            }
    }

    BATCHLAS_DEVICE_FUNCTION void evaluate(Sample<R> (&samples)[per_thread]) {
        Minors<R> minors[per_thread];
        if constexpr (Split)
            walk_blocks(minors, samples);
        else
            walk_whole(minors, samples);
#pragma unroll
        for (int h = 0; h < per_thread; h++) {
            samples[h].determinant = minors[h].last;
            samples[h].exponent = minors[h].exponent;
        }
    }

    // The points of a block's rows cut the bounds evenly.
    BATCHLAS_DEVICE_FUNCTION R point(int j, UnreducedBlock block) const {
        return j < block.end
                   ? multiply_add(R(j - block.begin + 1),
                                  (bounds.high - bounds.low) * reciprocal(R(block.size() + 1)), bounds.low)
                   : bounds.high;
    }

    BATCHLAS_DEVICE_FUNCTION Search<R> first_bracket(int pair, UnreducedBlock block) const {
        int left = block.begin - 1, right = block.end, below_left = 0, below_right = block.size();
        while (pair < n && right - left > 1) {
            const int middle = (left + right) / 2, below = group.storage->t.indices[middle];
            if (below <= pair - block.begin)
                left = middle, below_left = below;
            else
                right = middle, below_right = below;
        }
        const R from = point(left, block), to = point(right, block);
        return {from, to, below_left, below_right, R(0.5) * (from + to), pair >= n};
    }

    // Returns false in a thread whose minors have underflowed.
    BATCHLAS_DEVICE_FUNCTION bool find() {
        square_couplings();
        group.sync();
        Sample<R> samples[per_thread];
#pragma unroll
        for (int h = 0; h < per_thread; h++) {
            // An idle search takes the last block. Across a split, its minors could vanish and fail the item.
            const int row = max_of(0, min_of(group.pair(h), n - 1));
            blocks[h] = UnreducedBlock::around<Split>(row, group.storage->t.rows, n);
            samples[h] = {point(group.pair(h), blocks[h]), 0, 0, 0};
        }
        evaluate(samples);
#pragma unroll
        for (int h = 0; h < per_thread; h++)
            if (group.pair(h) < n)
                group.storage->t.indices[group.pair(h)] = samples[h].below;
        group.sync();
        Search<R> searches[per_thread] = {};
#pragma unroll
        for (int h = 0; h < per_thread; h++)
            searches[h] = first_bracket(group.pair(h), blocks[h]);
        const R floor = R(0.5) * epsilon<R> * bounds.norm();
        for (bool busy = group.rank < n; busy;) {
#pragma unroll
            for (int h = 0; h < per_thread; h++)
                samples[h] = {searches[h].x, 0, 0, 0};
            evaluate(samples);
            busy = false;
#pragma unroll
            for (int h = 0; h < per_thread; h++) {
                if (!searches[h].done)
                    searches[h].see(samples[h], group.pair(h) - blocks[h].begin, floor);
                busy |= !searches[h].done;
            }
        }
#pragma unroll
        for (int h = 0; h < per_thread; h++)
            if (group.pair(h) < n)
                group.storage->t.values[group.pair(h)] = searches[h].x;
        return least >= least_exponent;
    }

  private:
    struct alignas(16) Run {
        Vec<R, 2> at[run];
    };
};

} // namespace batchlas::detail
