// Francis's double-shift QR iteration, with the deflation test and the exceptional shifts of LAPACK's lahqr.
// Complex items take double steps too, so that one algorithm serves all types. It stops at blocks of 2 x 2,
// which `standardise` then finishes.
#pragma once

#include "cuda/nonsymmetric/schur.cuh"

namespace {

// Whether h(k, k - 1) may be set to 0. Ahues and Tisseur's test keeps small eigenvalues accurate. An iteration
// that has `stalled` settles for the test that backward stability needs.
template <class T> BATCHLAS_DEVICE_FUNCTION bool is_negligible(const Schur<T> &s, int k, bool stalled) {
    using R = Real<T>;
    constexpr R ulp = 2 * epsilon<R>, least = R(is_single<R> ? 0x1p-100 : 0x1p-960);
    const T above = s.h(k - 1, k - 1), diagonal = s.h(k, k);
    const R below = weight_of(s.h(k, k - 1));
    if (below <= (stalled ? epsilon<R> : least))
        return true;
    if (below > ulp * (weight_of(above) + weight_of(diagonal)))
        return false;
    const R beside = weight_of(s.h(k - 1, k)), gap = weight_of(above - diagonal), own = weight_of(diagonal),
            scale = Scaling<R>::of(magnitude_of(max_of(below, beside) + max_of(own, gap))).scale;
    return min_of(below, beside) * (scale * max_of(below, beside)) <=
           max_of(least, ulp * min_of(own, gap) * (scale * max_of(own, gap)));
}

// A multiple of the first column of (h - s1)(h - s2), in the unreduced block from `top` to `bottom`. The shifts
// are the trailing block's conjugate pair, or else twice its eigenvalue that is nearer to the last entry.
template <class T>
BATCHLAS_DEVICE_FUNCTION void first_column(const Schur<T> &s, int top, int bottom, int sweeps, T (&x)[3]) {
    using R = Real<T>;
    const Matrix<T, int> &h = s.h;
    T a = h(bottom - 1, bottom - 1), b = h(bottom - 1, bottom), c = h(bottom, bottom - 1),
      d = h(bottom, bottom);
    if (sweeps % 10 == 0) { // an exceptional shift, from each end in turn
        const int k = sweeps % 20 ? top : bottom - 2, end = sweeps % 20 ? top : bottom;
        const R size = weight_of(h(k + 1, k)) + weight_of(h(k + 2, k + 1));
        a = d = h(end, end) + number<T>(R(0.75) * size);
        b = number<T>(R(-0.4375) * size);
        c = number<T>(size);
    }
    const auto roots = BlockRoots<T>::of(a, b, c, d);
    const T shift = d + roots.unit * roots.near, first = h(top, top) - shift,
            second = h(top + 1, top + 1) - shift;
    const R imaginary = roots.unit * roots.imaginary,
            scale =
                Scaling<R>::of(magnitude_of(weight_of(first) + imaginary + weight_of(h(top + 1, top)))).scale;
    const T below = scale * h(top + 1, top);
    x[0] = below * h(top, top + 1) + (scale * first) * first + number<T>(scale * imaginary * imaginary);
    x[1] = below * (first + second);
    x[2] = below * h(top + 2, top + 1);
}

// Applies a whole sweep's reflectors to z. A lane slides along its row, and touches each entry once.
template <class T>
BATCHLAS_DEVICE_FUNCTION void accumulate(const Schur<T> &s, int top, int bottom, const T *reflectors) {
    s.group.each(0, top < bottom ? s.z_rows : 0, [&](int i) {
        T x0 = s.z(i, top), x1 = s.z(i, top + 1);
        update_range<is_complex<T> ? 4 : 8>(
            top, bottom, [&](int k) { return s.z(i, min_of(k + 2, bottom)); },
            [&](int k, T x2) {
                const T *const r = reflectors + 3 * k;
                ShortReflector<T>{r[0], r[1], r[2], T{}}.conjugated().apply(x0, x1, x2);
                s.z(i, k) = x0;
                x0 = x1, x1 = x2;
            });
        s.z(i, bottom) = x0;
    });
}

// Chases the bulge from `top` to `bottom`, which are equal if there is nothing to do. If z is off chip, the
// steps do not wait for it, but leave their `reflectors` for the end. On chip that would be slower.
template <bool OnChip, class T>
BATCHLAS_DEVICE_FUNCTION void sweep(const Schur<T> &s, int top, int bottom, T (&x)[3], T *reflectors) {
    Schur<T> in_step = s;
    in_step.z_rows = OnChip ? s.z_rows : 0;
    const int end = top + s.group.longest(bottom - top), first_row = s.whole ? 0 : top,
              end_col = s.whole ? s.n : bottom + 1;
#pragma unroll 1
    for (int k = top; k < end; k++) {
        const bool active = k < bottom, three = k + 1 < bottom, chases = active && k > top;
        T *const bulge = chases ? &s.h(k, k - 1) : nullptr;
        if (chases)
            x[0] = bulge[0], x[1] = bulge[1], x[2] = three ? bulge[2] : T{};
        const auto reflector = ShortReflector<T>::of(x[0], x[1], x[2]);
        in_step.transform(reflector, k, three, {k, active ? end_col : 0},
                          {first_row, active ? min_of(k + 3, bottom) + 1 : 0}, [&] {
                              if (chases && !s.group.lane) {
                                  bulge[0] = reflector.beta;
                                  bulge[1] = bulge[1 + three] = T{};
                              }
                              if (T *const r = reflectors + 3 * k;
                                  !OnChip && active && s.z_rows && !s.group.lane)
                                  r[0] = reflector.v1, r[1] = reflector.v2, r[2] = reflector.tau;
                          });
    }
    if constexpr (!OnChip)
        accumulate(s, top, bottom, reflectors);
}

// Returns 0, or the number of leading rows that hold the eigenvalues which it has not found. Off chip it needs
// scratch for 3 n entries.
template <bool OnChip, class T> BATCHLAS_DEVICE_FUNCTION int iterate(const Schur<T> &s, T *scratch) {
    constexpr int stalled_from = 16;
    const LockstepGroup &group = s.group;
    int bottom = s.high, info = 0, sweeps = 0, left = 30 * max_of(s.n, 10); // `sweeps` since the last deflation
    for (;; left--) {
        group.each(s.low + 1, bottom + 1, [&](int k) {
            if (is_negligible(s, k, sweeps >= stalled_from))
                s.h(k, k - 1) = T{};
        });
        group.sync();
        for (; bottom > s.low && !(s.has_block_at(bottom - 1) && s.has_block_at(bottom - 2)); sweeps = 0)
            bottom -= s.has_block_at(bottom - 1) ? 2 : 1;
        if (!left && bottom > s.low) {
            info = bottom + 1;
            bottom = s.low;
        }
        if (!group.any(bottom > s.low))
            return info;
        int top = s.low;
        group.each(s.low + 1, bottom, [&](int k) { top = is_zero(s.h(k, k - 1)) ? k : top; });
        top = group.largest(top);
        T x[3] = {number<T>(1)};
        if (top < bottom)
            first_column(s, top, bottom, ++sweeps, x);
        group.sync();
        sweep<OnChip>(s, top, bottom, x, scratch);
    }
}

// Whether a block is [p q; r p] with q r < 0.
template <class T> BATCHLAS_DEVICE_FUNCTION bool is_standard(const Schur<T> &s, int k) {
    if constexpr (is_complex<T>)
        return false;
    else
        return s.h(k, k) == s.h(k + 1, k + 1) && (s.h(k + 1, k) < 0 ? s.h(k, k + 1) > 0 : s.h(k, k + 1) < 0);
}

// Makes each 2 x 2 block triangular, or gives a real one with a conjugate pair equal entries on its diagonal.
// Rounding may then leave that one with real eigenvalues, so it is looked at again.
template <class T> BATCHLAS_DEVICE_FUNCTION void standardise(const Schur<T> &s) {
    using R = Real<T>;
    for (int k = 0;;) {
        while (k < s.n && (!s.has_block_at(k) || is_standard(s, k)))
            k++;
        const bool active = k < s.n;
        if (!s.group.any(active))
            return;
        T x[2] = {number<T>(1)}, first = {}, second = {}; // the similarity's first column, and the new diagonal
        bool splits = true;
        if (active) {
            const T a = s.h(k, k), b = s.h(k, k + 1), c = s.h(k + 1, k), d = s.h(k + 1, k + 1);
            const auto roots = BlockRoots<T>::of(a, b, c, d);
            x[0] = roots.far, x[1] = roots.c;
            first = d + roots.unit * roots.far, second = d + roots.unit * roots.near;
            splits = roots.imaginary == 0;
            if constexpr (!is_complex<T>)
                if (!splits)
                    x[0] = R(copysign(hypot(b + c, a - d), b + c)) + (b + c), x[1] = d - a;
        }
        s.group.sync();
        s.transform(ShortReflector<T>::of(x[0], x[1], T{}), k, false,
                    {k, !active   ? 0
                        : s.whole ? s.n
                                  : k + 2},
                    {s.whole ? 0 : k, active ? k + 2 : 0}, [] {});
        if (active && !s.group.lane) {
            s.h(k, k) = first;
            s.h(k + 1, k + 1) = second;
            s.h(k + 1, k) = choose(splits, T{}, s.h(k + 1, k));
        }
        s.group.sync();
    }
}

} // namespace
