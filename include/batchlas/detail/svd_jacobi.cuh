// The columns that Hestenes's one-sided Jacobi works on, and the rotation that makes two of them orthogonal.
#pragma once

#include <batchlas/detail/group.cuh>
#include <batchlas/detail/rotation.cuh>
#include <batchlas/detail/scaling.cuh>

namespace batchlas::detail {

constexpr int most_sweeps = 100;

// An item is scaled until its largest entry is near `top`, which keeps in range the squares of all these.
template <class R> struct Levels {
    static constexpr R top = 0x1p36;
    static constexpr R zero = top * epsilon<R> * epsilon<R>; // a singular value up to this is returned as 0
    static constexpr R filler = zero / 128;                  // the entries of a column that replaces a lost one
    static constexpr R lost = filler / 16384;                // the length below which a column is lost
};

// Where a column belongs in descending order, given the squares of all.
template <class R> BATCHLAS_DEVICE_FUNCTION int descending_place(const R *squares, int cols, int index) {
    const R own = squares[index];
    int place = 0;
#pragma unroll 4
    for (int j = 0; j < cols; j++)
        place += int(j < index ? squares[j] >= own : squares[j] > own);
    return place;
}

// A lane's part of a column: every lanes-th entry of it, and with `Vectors` the same of the product of the
// rotations.
template <class T, int Entries, bool Vectors> struct alignas(16) Column {
    using R = Real<T>;
    static constexpr int length = Vectors ? 2 * Entries : Entries;

    T at[length];
    R squares; // of the whole column; between two calls of `measure`, an estimate
    int index; // in the item, which may have fewer columns

    // Assignment would also carry the padding, byte by byte.
    BATCHLAS_DEVICE_FUNCTION void take(const Column &other) {
#pragma unroll
        for (int i = 0; i < length; i++)
            at[i] = other.at[i];
        squares = other.squares;
        index = other.index;
    }

    // In the workspace a column is its entries alone, and the lanes take turns at 16 bytes.
    using Vec16 = Vec<T, per_16_bytes<T>>;
    static constexpr int vecs = length / per_16_bytes<T>;

    BATCHLAS_DEVICE_FUNCTION void spill(Vec16 *columns, UnevenGroup subgroup) const {
        Vec16 *to = columns + (index * vecs * subgroup.lanes + subgroup.lane);
#pragma unroll
        for (int u = 0; u < vecs; u++, to += subgroup.lanes)
            *to = vec_of(at, u);
    }

    BATCHLAS_DEVICE_FUNCTION void fetch(const Vec16 *columns, UnevenGroup subgroup, int which) {
        index = which;
        const Vec16 *from = columns + (index * vecs * subgroup.lanes + subgroup.lane);
#pragma unroll
        for (int u = 0; u < vecs; u++, from += subgroup.lanes) {
            const Vec16 vec = *from;
#pragma unroll
            for (int i = 0; i < per_16_bytes<T>; i++)
                at[u * per_16_bytes<T> + i] = vec.at[i];
        }
    }

    BATCHLAS_DEVICE_FUNCTION void measure(UnevenGroup subgroup) {
        R sums[2] = {};
#pragma unroll
        for (int i = 0; i < Entries; i++) {
            sums[i % 2] = multiply_add(real_part(at[i]), real_part(at[i]), sums[i % 2]);
            if constexpr (is_complex<T>)
                sums[i % 2] = multiply_add(at[i].im, at[i].im, sums[i % 2]);
        }
        squares = subgroup.sum(sums[0] + sums[1]);
    }

    // A lost column has no direction to give a singular vector. So it is replaced by one that is far too short
    // to change the result, which the rotations then make orthogonal to the rest: a unit vector in the first
    // sweep, and noise if that was lost too.
    BATCHLAS_DEVICE_FUNCTION void refill(UnevenGroup subgroup, int rows, int sweep, unsigned noise) {
#pragma unroll
        for (int i = 0; i < Entries; i++) {
            const int row = subgroup.lane + i * subgroup.lanes;
            noise = noise * 1664525U + 1013904223U;
            const float entry = sweep ? float(int(noise)) * 0x1p-31F : float(row == index);
            at[i] = number<T>(row < rows ? Levels<R>::filler * entry : 0);
        }
    }

    // Measures the column, and returns whether it had to be replaced. noise() seeds the replacement. Unless its
    // direction is `wanted`, a lost column just becomes 0.
    template <class Rows, class Noise>
    BATCHLAS_DEVICE_FUNCTION bool refresh(UnevenGroup subgroup, bool active, int sweep, Rows rows, Noise noise,
                                          bool wanted = true) {
        measure(subgroup);
        const bool lost = active && squares < Levels<R>::lost * Levels<R>::lost;
        if (__any_sync(subgroup.mask, lost)) {
            if (lost)
                refill(subgroup, wanted ? rows() : 0, sweep, noise());
            measure(subgroup);
        }
        return wanted && lost;
    }
};

// The rotation that makes two columns orthogonal.
template <class T> struct ColumnRotation : Rotation<T> {
    using R = Real<T>;

    R transfer; // of squares, from x to y
    bool large; // it may leave other pairs short of orthogonal

    static constexpr R tolerance = 8 * epsilon<R>; // for the cosine between two columns

    // For columns with these sums of squares, and the product x^H y.
    BATCHLAS_DEVICE_FUNCTION static ColumnRotation of(R xx, R yy, T xy, bool wanted) {
        const R scale =
            Scaling<R>::of(max_of(max_of(magnitude_of(xx), magnitude_of(yy)), magnitude_of(xy))).scale;
        const T coupling = scale * xy;
        // About the squared cosine, times `least`. No fourth power is formed, since it could underflow.
        const R overlap = real_part(conjugate(coupling) * xy), least = min_of(xx, yy);
        const bool needed = wanted && overlap > tolerance * tolerance * least;
        const R run = jacobi_denominator(R(0.5) * scale * (yy - xx), scale * overlap);
        const R inverse_run = needed ? reciprocal(run) : R(0);
        const T tangent = inverse_run * coupling;
        const R steepness = squared_modulus(tangent), c = needed ? inverse_root(1 + steepness) : R(1);
        // What a sweep leaves behind is of the order of a cosine times a tangent.
        const bool large = needed && (overlap > epsilon<R> / 64 * least || steepness > 16 * epsilon<R>);
        return {Rotation<T>::of(c, c * tangent), inverse_run * overlap, large};
    }
};

// Makes x and y orthogonal, if `wanted`; or with `swap`, exchanges them in the same instructions. Returns
// whether the rotation was large.
template <class T, int Entries, bool Vectors>
BATCHLAS_DEVICE_FUNCTION bool rotate(Column<T, Entries, Vectors> &x, Column<T, Entries, Vectors> &y,
                                     UnevenGroup subgroup, bool wanted, bool swap) {
    using R = Real<T>;
    T sums[2] = {};
#pragma unroll
    for (int i = 0; i < Entries; i++)
        sums[i % 2] = multiply_add(conjugate(x.at[i]), y.at[i], sums[i % 2]);
    auto rotation =
        ColumnRotation<T>::of(x.squares, y.squares, subgroup.sum(sums[0] + sums[1]), wanted && !swap);
    // Cancellation leaves an estimate no better than this bound.
    const R xx = max_of(x.squares - rotation.transfer, epsilon<R> * x.squares),
            yy = max_of(y.squares + rotation.transfer, epsilon<R> * y.squares);
    const int x_index = x.index;
    x.squares = swap ? yy : xx;
    y.squares = swap ? xx : yy;
    if (swap) {
        x.index = y.index;
        y.index = x_index;
        rotation.c = 0;
        rotation.to_x = rotation.to_y = number<T>(1);
    }
#pragma unroll
    for (int i = 0; i < Column<T, Entries, Vectors>::length; i++)
        rotation.apply(x.at[i], y.at[i]);
    return rotation.large;
}

// Subgroups form a ring, and pass columns on through shared memory: `own` is this lane's slot, and `next` its
// neighbour's. Each x is paired with each y on its way round. If the last subgroup also `swaps` its two after
// every second step, the columns move as in odd-even transposition sort, and in twice the steps every pair
// occurs. Returns whether a rotation was large.
template <class LaneColumn, class Sync>
BATCHLAS_DEVICE_FUNCTION bool circulate(LaneColumn &x, LaneColumn &y, LaneColumn &own, LaneColumn &next,
                                        UnevenGroup subgroup, int turns, bool active, bool swaps, Sync sync) {
    bool large = false;
#pragma unroll 1
    for (; turns > 0; turns--) {
        large |= rotate(x, y, subgroup, active, false);
        own.take(y);
        sync();
        y.take(next);
        large |= rotate(x, y, subgroup, active, swaps);
        next.take(x);
        sync();
        x.take(own);
    }
    return large;
}

} // namespace batchlas::detail
