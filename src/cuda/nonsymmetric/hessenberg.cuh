// The reduction to upper Hessenberg form by Householder reflectors, as in LAPACK's gehd2.
#pragma once

#include "cuda/nonsymmetric/schur.cuh"

namespace {

// x = (I - tau v v^H)^H x for a range of a column, or with `Row`, x = x (I - tau v v^H).
template <bool Row, class T>
BATCHLAS_DEVICE_FUNCTION void reflect_line(T *x, int step, const T *v, T tau, Range range) {
    T sum = {};
#pragma unroll 4
    for (int i = range.first; i < range.end; i++)
        sum = multiply_add(conjugate_if(!Row, v[i]), x[i * step], sum);
    sum = -conjugate_if(!Row, tau) * sum;
    update_range(
        range.first, range.end, [&](int i) { return multiply_add(sum, conjugate_if(Row, v[i]), x[i * step]); },
        [&](int i, T updated) { x[i * step] = updated; });
}

// For ColumnReflector, where each lane measures the whole column itself. That is no slower than a reduction,
// and the bits do not depend on the number of lanes, which differs with and without vectors.
struct SerialReduction {
    const LockstepGroup &group;

    template <class U> BATCHLAS_DEVICE_FUNCTION void sum(U &) const { group.sync(); }
    BATCHLAS_DEVICE_FUNCTION bool any(bool vote) const { return group.any(vote); }
};

// v is scratch for n entries.
template <class T> BATCHLAS_DEVICE_FUNCTION void reduce_to_hessenberg(const Schur<T> &s, T *v) {
    const LockstepGroup &group = s.group;
    const int steps = group.longest(s.high - s.low - 1);
#pragma unroll 1
    for (int k = s.low; k < s.low + steps; k++) {
        const Range below = {k + 1, k + 1 < s.high ? s.high + 1 : 0};
        const SerialReduction lanes = {group};
        const auto reflector = ColumnReflector<T>::find(
            lanes, below.end,
            [&] {
                typename ColumnReflector<T>::Share whole = {below.end ? s.h(below.first, k) : T{}, 0};
#pragma unroll 4
                for (int i = below.first + 1; i < below.end; i++)
                    whole.tail = add_square(s.h(i, k), whole.tail);
                return whole;
            },
            [&](Real<T> gain) {
                group.each(below.first, below.end, [&](int i) { s.h(i, k) = gain * s.h(i, k); });
                group.sync();
            });
        group.each(below.first, below.end, [&](int i) {
            v[i] = choose(i == below.first, number<T>(1), reflector.factor * s.h(i, k));
            s.h(i, k) = number<T>(i == below.first ? reflector.beta : 0);
        });
        group.sync();
        const int rows = is_zero(reflector.tau) ? 0 : below.end;
        group.each(0, rows,
                   [&](int i) { reflect_line<true>(&s.h(i, 0), s.h.across, v, reflector.tau, below); });
        group.each(0, rows ? s.z_rows : 0,
                   [&](int i) { reflect_line<true>(&s.z(i, 0), s.z.across, v, reflector.tau, below); });
        group.sync();
        group.each(below.first, rows ? s.n : 0,
                   [&](int j) { reflect_line<false>(&s.h(0, j), 1, v, reflector.tau, below); });
        group.sync();
    }
}

} // namespace
