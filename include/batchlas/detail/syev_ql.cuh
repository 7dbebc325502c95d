// Implicit QL with Wilkinson's shift, which serves any tridiagonal. The recurrence is scalar, so a group's
// first thread makes a sweep, and then each thread applies its rotations to some rows of the vectors.
#pragma once

#include <batchlas/detail/bits.cuh>
#include <batchlas/detail/rotation.cuh>
#include <batchlas/detail/syev_group.cuh>

namespace batchlas::detail {

template <class ItemGroup> struct Ql {
    using R = typename ItemGroup::R;
    using Row = Vec<R, 2>;
    using Bits = typename ItemGroup::Bits;
    static constexpr int per_thread = ItemGroup::per_thread, ld = ItemGroup::ld;
    static constexpr int sweeps_per_value = 30; // LAPACK's limit

    const ItemGroup &group;
    const int n;
    const R negligible; // the largest coupling that is dropped
    Row *const rows = group.storage->t.rows, *const rotations = group.storage->t.spare;
    int *const broadcast = group.storage->t.indices; // from the first thread to the others
    R *const z = group.storage->t.vectors;
    Bits coupled = 0; // in the first thread, bit i: rows i and i + 1 have not split

    BATCHLAS_DEVICE_FUNCTION void start() {
        for (int i = group.rank; group.vectors && i < n; i += ItemGroup::size) {
#pragma unroll 4
            for (int j = 0; j < n; j++)
                z[j * ld + i] = R(j == i);
        }
        find_couplings();
    }

    BATCHLAS_DEVICE_FUNCTION void find_couplings() {
#pragma unroll 4
        for (int i = group.rank ? -1 : n - 2; i >= 0; i--)
            coupled = coupled << 1 | Bits{fabs(rows[i].at[1]) > negligible};
    }

    // The first of two rows or more. It is empty if T is diagonal, and in all threads but the first.
    BATCHLAS_DEVICE_FUNCTION UnreducedBlock first_block() const {
        const int top = coupled ? lowest_bit(coupled) : 0;
        return {top, coupled ? top + lowest_bit(~(coupled >> top)) + 1 : 0};
    }

    // The eigenvalue of the leading 2 x 2 block that is nearer to its first entry.
    BATCHLAS_DEVICE_FUNCTION R wilkinson_shift(int top) const {
        const Row first = rows[top];
        const R half_gap = R(0.5) * (rows[top + 1].at[0] - first.at[0]), squared = first.at[1] * first.at[1];
        return first.at[0] - squared * reciprocal(jacobi_denominator(half_gap, squared));
    }

    // Chases a bulge from row `bottom` up to row `top`.
    BATCHLAS_DEVICE_FUNCTION void chase(int top, int bottom, R shift) {
        R below = rows[bottom].at[0], g = below - shift;
        R s = 1, c = 1, p = 0;
        Bits split = 0;
        Row next = rows[bottom - 1];
#pragma unroll 2
        for (int i = bottom - 1; i >= top; i--) {
            const R d = next.at[0], product = s * next.at[1], b = c * next.at[1];
            next = rows[max_of(i - 1, 0)];
            // A bulge of at least `tiny` keeps the sum of squares from underflowing.
            const R f = product + R(copysign(tiny<R>, product));
            const R squared = multiply_add(g, g, f * f), inverse = inverse_root(squared);
            const R lowered = below - p, r = inverse * multiply_add(g, b + b, (d - lowered) * f);
            s = f * inverse;
            c = g * inverse;
            g = multiply_add(c, r, -b);
            p = s * r;
            rows[i + 1] = {lowered + p, squared * inverse};
            rotations[i] = {c, s};
            split = split << 1 | Bits{squared * inverse <= negligible};
            below = d;
        }
        rows[top] = {below - p, g};
        coupled &= ~((split << 1 | Bits{fabs(g) <= negligible}) << top);
    }

    // Sweeps the first block, if the first thread finds that `wanted`, and returns the rows swept to all
    // threads. Without a `shift` it takes Wilkinson's.
    BATCHLAS_DEVICE_FUNCTION UnreducedBlock sweep(bool wanted, const R *shift) {
        if (!group.rank) {
            const UnreducedBlock block = wanted ? first_block() : UnreducedBlock{};
            broadcast[0] = block.begin;
            broadcast[1] = block.end;
            if (block.size())
                chase(block.begin, block.end - 1, shift ? *shift : wilkinson_shift(block.begin));
        }
        group.sync();
        return {broadcast[0], broadcast[1]};
    }

    BATCHLAS_DEVICE_FUNCTION void rotate(int top, int bottom) const {
        R right[per_thread], left[per_thread];
        const auto load = [&](R(&to)[per_thread], int col) {
#pragma unroll
            for (int h = 0; h < per_thread; h++)
                to[h] = group.pair(h) < n ? z[col * ld + group.pair(h)] : 0;
        };
        load(right, bottom);
        load(left, bottom - 1);
        Row next = rotations[bottom - 1];
#pragma unroll 2
        for (int i = bottom - 1; i >= top; i--) {
            const auto rotation = Rotation<R>::of(next.at[0], next.at[1]);
            R finished[per_thread];
#pragma unroll
            for (int h = 0; h < per_thread; h++) {
                finished[h] = right[h];
                right[h] = left[h];
                rotation.apply(right[h], finished[h]);
            }
            next = rotations[max_of(i - 1, top)];
            load(left, max_of(i - 1, top));
#pragma unroll
            for (int h = 0; h < per_thread; h++)
                if (group.pair(h) < n)
                    z[(i + 1) * ld + group.pair(h)] = finished[h];
        }
#pragma unroll
        for (int h = 0; h < per_thread; h++)
            if (group.pair(h) < n)
                z[top * ld + group.pair(h)] = right[h];
    }

    // Returns the number of couplings that did not converge.
    BATCHLAS_DEVICE_FUNCTION int run() {
        start();
        for (int sweeps = 0; group.any_in_block(coupled && sweeps < sweeps_per_value * n); sweeps++) {
            const UnreducedBlock block = sweep(sweeps < sweeps_per_value * n, nullptr);
            if (group.vectors && block.size())
                rotate(block.begin, block.end - 1);
        }
        if (!group.rank)
            broadcast[2] = count_bits(coupled);
        for (int j = group.rank; j < n; j += ItemGroup::size) {
            group.storage->t.values[j] = rows[j].at[0];
            group.storage->t.scales[j] = 1;
        }
        group.sync();
        return broadcast[2];
    }
};

} // namespace batchlas::detail
