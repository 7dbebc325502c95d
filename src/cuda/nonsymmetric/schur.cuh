// An item on its way to the Schur form, and the small similarities that take it there. A lane takes a column
// when a reflector acts from the left, and a row when it acts from the right.
#pragma once

#include "device/lockstep.cuh"
#include "device/matrix.cuh"
#include <batchlas/detail/pivot.cuh>
#include <batchlas/detail/reflector.cuh>

namespace {

// I - tau v v^H with v = (1, v1, v2), whose adjoint takes a vector of any length to beta times the first unit
// vector.
template <class T> struct ShortReflector {
    using R = Real<T>;

    T v1, v2, tau, beta;

    BATCHLAS_DEVICE_FUNCTION static ShortReflector of(T x0, T x1, T x2) {
        constexpr R gain = Reflector<T>::gain;
        const T head = x0;
        R tail = add_square(x1, squared_modulus(x2)), shrink = -1;
        if (add_square(x0, tail) < Reflector<T>::least_squares) {
            x0 = gain * x0, x1 = gain * x1, x2 = gain * x2;
            tail = add_square(x1, squared_modulus(x2));
            shrink = -1 / gain;
        }
        // The identity is chosen last, since a branch would delay every step.
        const bool identity = is_zero(x1) && is_zero(x2);
        const auto h = Reflector<T>::of(x0, add_square(x0, tail), false);
        const T factor = choose(identity, T{}, h.lapack_factor());
        T tau = h.lapack_tau();
        // Near convergence tau is nearly 2. Its distance from 2 has far smaller errors than tau would itself.
        if constexpr (!is_complex<T>)
            tau = multiply_add(-tail * h.inverse, factor, R(2));
        return {factor * x1, factor * x2, choose(identity, T{}, tau),
                choose(identity, head, number<T>(shrink * h.norm))};
    }

    BATCHLAS_DEVICE_FUNCTION ShortReflector conjugated() const {
        return {conjugate(v1), conjugate(v2), conjugate(tau), beta};
    }

    // The adjoint times a column. The conjugate does this for a row times the reflector.
    BATCHLAS_DEVICE_FUNCTION void apply(T &x0, T &x1, T &x2) const {
        const T sum = -conjugate(tau) * multiply_add(conjugate(v2), x2, multiply_add(conjugate(v1), x1, x0));
        x0 = x0 + sum;
        x1 = multiply_add(sum, v1, x1);
        x2 = multiply_add(sum, v2, x2);
    }

    // The same for `count` lines of two or three entries, each `step` apart, which begin at start(i). A real
    // line is too little work to fill its own waits, so a lane takes two at once.
    template <class Start>
    BATCHLAS_DEVICE_FUNCTION void apply(const LockstepGroup &group, int count, int step, bool three,
                                        Start start) const {
        constexpr int at_once = is_complex<T> ? 1 : 2;
#pragma unroll 1
        for (int first = group.lane; first < count; first += at_once * group.count) {
            T x[at_once][3] = {};
            const auto each_entry = [&](auto body) {
#pragma unroll
                for (int u = 0; u < at_once; u++) {
                    const int i = first + u * group.count;
                    T *const line = start(i);
#pragma unroll
                    for (int at = 0; at < 3; at++)
                        if ((!u || i < count) && (at < 2 || three))
                            body(x[u][at], line[at * step]);
                }
            };
            each_entry([](T &held, T &stored) { held = stored; });
#pragma unroll
            for (int u = 0; u < at_once; u++)
                apply(x[u][0], x[u][1], x[u][2]);
            each_entry([](T &held, T &stored) { stored = held; });
        }
    }
};

template <class R> BATCHLAS_DEVICE_FUNCTION Complex<R> square_root(Complex<R> x) {
    const R larger = sqrt(R(0.5) * (hypot(x.re, x.im) + fabs(x.re))),
            smaller = PivotDivider<R>::of(2 * larger)(fabs(x.im));
    return {x.re >= 0 ? larger : smaller, R(copysign(x.re >= 0 ? smaller : larger, x.im))};
}

// The eigenvalues of [a b; c d] are d + far and d + near. For a real block with a conjugate pair, both are the
// real part's distance. All fields are in units of `unit`, a power of two near the largest entry.
template <class T> struct BlockRoots {
    using R = Real<T>;

    T far, near, c;
    R imaginary, unit;

    BATCHLAS_DEVICE_FUNCTION static BlockRoots of(T a, T b, T c, T d) {
        const auto scaling =
            Scaling<R>::of(max_of(magnitude_of(a - d), max_of(magnitude_of(b), magnitude_of(c))));
        const T half = R(0.5) * (scaling.scale * (a - d)), product = (scaling.scale * b) * (scaling.scale * c),
                radicand = multiply_add(half, half, product);
        T root;
        if constexpr (is_complex<T>) {
            root = square_root(radicand);
        } else {
            root = sqrt(fabs(radicand));
            if (radicand < 0)
                return {half, half, scaling.scale * c, root, scaling.unscale};
        }
        const T far = real_part(conjugate(half) * root) < 0 ? half - root : half + root;
        return {far, -PivotDivider<T>::of(far)(product), scaling.scale * c, 0, scaling.unscale};
    }
};

// x 2^exponent. A part does not underflow to 0, since a pair is known by its imaginary part.
template <class T> BATCHLAS_DEVICE_FUNCTION T unscaled(T x, int exponent) {
    using R = Real<T>;
    const auto kept = [](R part, R rounded) {
        return part != 0 && rounded == 0 ? R(copysign(R(is_single<R> ? 0x1p-149 : 0x1p-1074), part)) : rounded;
    };
    const T y = times_power_of_two(x, exponent);
    return number<T>(kept(real_part(x), real_part(y)), kept(imaginary_part(x), imaginary_part(y)));
}

struct Range {
    int first, end;
};

template <class T> struct Schur {
    using R = Real<T>;

    const LockstepGroup &group;
    Matrix<T, int> h, z; // the item is z h z^H, and has entries near 1; both have one ld
    int n;               // 0 if the group has nothing to do
    int z_rows;          // n, or 0 without z
    bool whole;          // otherwise only the blocks on h's diagonal are kept
    int low, high;       // outside these rows and columns, h is triangular from the start

    // The similarity by a reflector at the row and column k, within the given columns and rows of h. The group
    // must have read all that it needs of those, and `between` may write anything else.
    template <class Between>
    BATCHLAS_DEVICE_FUNCTION void transform(const ShortReflector<T> &r, int k, bool three, Range cols,
                                            Range rows, Between between) const {
        r.apply(group, cols.end - cols.first, 1, three, [&](int j) { return &h(k, cols.first + j); });
        group.sync();
        between();
        const int of_h = rows.end - rows.first;
        T *const in_h = &h(rows.first, k), *const in_z = &z(-of_h, k);
        r.conjugated().apply(group, rows.end ? of_h + z_rows : 0, h.across, three,
                             [&](int i) { return (i < of_h ? in_h : in_z) + i; });
        group.sync();
    }

    // Whether a 2 x 2 block begins at k, which may be -1.
    BATCHLAS_DEVICE_FUNCTION bool has_block_at(int k) const {
        return k >= 0 && k + 1 < n && !is_zero(h(k + 1, k));
    }

    // The same once the blocks are in standard form, where only a real item has any.
    BATCHLAS_DEVICE_FUNCTION bool has_pair_at(int k) const { return !is_complex<T> && has_block_at(k); }

    BATCHLAS_DEVICE_FUNCTION Complex<R> eigenvalue(int k) const {
        const int first = has_pair_at(k) ? k : has_pair_at(k - 1) ? k - 1 : -1;
        if (first < 0)
            return {real_part(h(k, k)), imaginary_part(h(k, k))};
        const R imaginary = sqrt(weight_of(h(first + 1, first))) * sqrt(weight_of(h(first, first + 1)));
        return {real_part(h(k, k)), first == k ? imaginary : -imaginary};
    }
};

} // namespace
