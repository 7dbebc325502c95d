// Twisted factorisations, after Parlett and Dhillon: the eigenvectors of a tridiagonal, from its eigenvalues,
// with a thread for each one or few. T - value is factored from both ends, and the vector spreads from the row
// where the two factorisations agree best. That takes O(n), and bounds the residual. Two vectors overlap by at
// most their residuals over their values' gap, so the bounds say which pairs need Gram-Schmidt, and which items
// need another method.
#pragma once

#include <batchlas/detail/bits.cuh>
#include <batchlas/detail/precision.cuh>
#include <batchlas/detail/syev_group.cuh>

namespace batchlas::detail {

// If T is `Split`, a vector is 0 outside its own block, and so orthogonal to those of the others.
template <class ItemGroup, bool Split> struct TwistedFactorisation {
    using R = typename ItemGroup::R;
    using Row = Vec<R, 2>;
    using Bits = typename ItemGroup::Bits;
    static constexpr int per_thread = ItemGroup::per_thread, ld = ItemGroup::ld;

    // In residuals: the least gap, which keeps Gram-Schmidt stable.
    static constexpr R least_gap = 16;
    // In n epsilon: the bound on an overlap that is left alone. The overlap itself is about a tenth of that.
    static constexpr R tolerated = 2;

    const ItemGroup &group;
    const int n;
    const R norm; // a bound
    const Row *const rows = group.storage->t.rows;
    Row *const found = group.storage->t.spare; // each value, and the bound on its residual

    BATCHLAS_DEVICE_FUNCTION R *column(int j) const { return group.storage->t.vectors + j * ld; }

    // A pivot is kept away from zero, by far less than rounding changes T.
    BATCHLAS_DEVICE_FUNCTION R ratio(R coupling, R pivot) const {
        return coupling * reciprocal(pivot + R(copysign(epsilon<R> * epsilon<R> * norm, pivot)));
    }

    // A factorisation of T - value, row by row. The factorisation from the top is run twice, and the bound on
    // the residual holds only if both runs give the same bits. So every rounding is spelt out: no product here
    // can be fused with a sum at the compiler's choice.
    struct Recurrence {
        R ratio = 0, coupling = 0; // of the row before

        BATCHLAS_DEVICE_FUNCTION R pivot(R diagonal, R value) const {
            return multiply_add(-ratio, coupling, diagonal - value);
        }
    };

    // One vector, as the four passes over the rows build it.
    struct Vector {
        R *z;
        bool exists;
        R value;
        UnreducedBlock block;
        R twist = infinity<R>();
        int middle = 0;
        R squares = 0, weighted = 0; // the sums of z^2, and of that times the squared couplings

        BATCHLAS_DEVICE_FUNCTION R load(int i) const { return exists ? z[i] : 0; }
        BATCHLAS_DEVICE_FUNCTION void store(int i, R x) const {
            if (exists)
                z[i] = x;
        }
        BATCHLAS_DEVICE_FUNCTION void add_square(R x, R weight) {
            squares = multiply_add(x, x, squares);
            weighted = multiply_add(x * x, weight, weighted);
        }
    };

    // From the bottom: z[i] = -z[i - 1] ratio, and the ratio waits in z[i].
    BATCHLAS_DEVICE_FUNCTION void factor_upwards(Vector (&vectors)[per_thread]) const {
        Recurrence from_bottom[per_thread];
        R diagonal = rows[n - 1].at[0];
#pragma unroll 2
        for (int i = n - 1; i > 0; i--) {
            const Row above = rows[i - 1];
#pragma unroll
            for (int h = 0; h < per_thread; h++) {
                const R down = ratio(above.at[1], from_bottom[h].pivot(diagonal, vectors[h].value));
                vectors[h].store(i, down);
                from_bottom[h] = {down, above.at[1]};
            }
            diagonal = above.at[0];
        }
    }

    BATCHLAS_DEVICE_FUNCTION void choose_middle(Vector (&vectors)[per_thread]) const {
        Recurrence from_top[per_thread];
#pragma unroll 2
        for (int i = 0; i < n; i++) {
            const Row row = rows[i];
#pragma unroll
            for (int h = 0; h < per_thread; h++) {
                Vector &v = vectors[h];
                const R pivot = from_top[h].pivot(row.at[0], v.value);
                const R twist = fabs(multiply_add(-row.at[1], i < n - 1 ? v.load(i + 1) : 0, pivot));
                const bool better = twist < v.twist && (!Split || v.block.has(i));
                v.middle = better ? i : v.middle;
                v.twist = !Split || better ? min_of(v.twist, twist) : v.twist;
                from_top[h] = {ratio(row.at[1], pivot), row.at[1]};
            }
        }
    }

    // Above the middle, this leaves the ratios from the top. Below, it finishes the vector.
    BATCHLAS_DEVICE_FUNCTION void spread_downwards(Vector (&vectors)[per_thread]) const {
        Recurrence from_top[per_thread];
        R entries[per_thread] = {};
        Row row = rows[0];
#pragma unroll 2
        for (int i = 0; i < n; i++) {
            const Row next = rows[min_of(i + 1, n - 1)];
#pragma unroll
            for (int h = 0; h < per_thread; h++) {
                Vector &v = vectors[h];
                const R up = ratio(row.at[1], from_top[h].pivot(row.at[0], v.value));
                from_top[h] = {up, row.at[1]};
                entries[h] = i > v.middle ? -v.load(i) * entries[h] : R(i == v.middle);
                v.store(i, i < v.middle ? up : entries[h]);
            }
            row = next;
        }
    }

    BATCHLAS_DEVICE_FUNCTION void spread_upwards(Vector (&vectors)[per_thread]) const {
        R entries[per_thread] = {}, below = 0;
#pragma unroll 4
        for (int i = n - 1; i >= 0; i--) {
            const R coupling = i ? rows[i - 1].at[1] : 0, above = coupling * coupling;
#pragma unroll
            for (int h = 0; h < per_thread; h++) {
                Vector &v = vectors[h];
                entries[h] = v.load(i) * (i < v.middle ? -entries[h] : 1);
                v.store(i, entries[h]);
                v.add_square(entries[h], above + below);
            }
            below = above;
        }
    }

    BATCHLAS_DEVICE_FUNCTION void solve() const {
        Vector vectors[per_thread] = {};
#pragma unroll
        for (int h = 0; h < per_thread; h++) {
            const int j = min_of(group.pair(h), n - 1);
            vectors[h] = {column(j), group.pair(h) < n, group.pair(h) < n ? group.storage->t.values[j] : 0,
                          UnreducedBlock::around<Split>(j, rows, n)};
        }
        factor_upwards(vectors);
        choose_middle(vectors);
        spread_downwards(vectors);
        spread_upwards(vectors);
#pragma unroll
        for (int h = 0; h < per_thread; h++)
            if (const Vector &v = vectors[h]; v.exists) {
                const R scale = inverse_root(v.squares);
                const R weight = v.weighted * rough_rsqrt(v.weighted + tiny<R>); // 0 in a block of one row
                const R rounding = epsilon<R> * multiply_add(weight, scale, 4 * epsilon<R> * norm);
                found[group.pair(h)] = {v.value, multiply_add(v.twist, scale, rounding)};
                group.storage->t.scales[group.pair(h)] = scale;
            }
    }

    // Whether this thread's vectors can be used. NaN fails.
    BATCHLAS_DEVICE_FUNCTION bool are_sound() const {
        bool sound = true;
        for (int j = group.rank; j < n; j += ItemGroup::size) {
            const Row own = found[j],
                      lower = j && !(Split && rows[j - 1].at[1] == 0) ? found[j - 1] : Row{-infinity<R>(), 0};
            sound &= own.at[1] <= R(8 + 0.5F * float(n)) * epsilon<R> * norm &&
                     own.at[0] - lower.at[0] > least_gap * (own.at[1] + lower.at[1]);
        }
        return sound;
    }

    // Bit i: vector i, which comes before j, may overlap it too much.
    BATCHLAS_DEVICE_FUNCTION Bits neighbours_of(int j) const {
        const Row own = found[j];
        const R slope = tolerated * epsilon<R> * R(n), threshold = multiply_add(slope, own.at[0], -own.at[1]);
        Bits near = 0;
#pragma unroll 4
        for (int i = j - 1; i >= 0; i--) {
            const Row other = found[i];
            near = near << 1 | Bits{multiply_add(slope, other.at[0], other.at[1]) > threshold};
        }
        const int begin = UnreducedBlock::around<Split>(j, rows, n).begin;
        return near >> begin << begin;
    }

    BATCHLAS_DEVICE_FUNCTION void project_out(int i, int j) const {
        const R *__restrict__ const other = column(i);
        R *__restrict__ const own = column(j);
        R *const scales = group.storage->t.scales, overlap = 0, squares = 0;
#pragma unroll 8
        for (int k = 0; k < n; k++)
            overlap = multiply_add(other[k], own[k], overlap);
        overlap *= scales[i] * scales[i];
#pragma unroll 8
        for (int k = 0; k < n; k++) {
            own[k] = multiply_add(-overlap, other[k], own[k]);
            squares = multiply_add(own[k], own[k], squares);
        }
        scales[j] = inverse_root(squares);
    }

    // In each round, a vector takes its next neighbour if that one is finished. A thread's vectors take turns,
    // lowest first.
    BATCHLAS_DEVICE_FUNCTION void orthogonalise() const {
        Bits near[per_thread];
#pragma unroll
        for (int h = 0; h < per_thread; h++)
            near[h] = group.pair(h) < n ? neighbours_of(group.pair(h)) : 0;
        int *const unfinished = group.storage->t.indices;
        for (;;) {
            bool busy = false;
#pragma unroll
            for (int h = 0; h < per_thread; h++) {
                busy |= near[h] != 0;
                if (group.pair(h) < n)
                    unfinished[group.pair(h)] = near[h] != 0;
            }
            if (!group.any_in_block(busy))
                return;
            int i = -1, j = 0;
#pragma unroll
            for (int h = 0; h < per_thread; h++)
                if (const int next = lowest_bit(near[h]); i < 0 && near[h] && !unfinished[next]) {
                    i = next, j = group.pair(h);
                    near[h] &= near[h] - 1;
                }
            if (i >= 0)
                project_out(i, j);
            group.sync();
        }
    }
};

} // namespace batchlas::detail
