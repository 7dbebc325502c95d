// Divide and conquer: one thread's root of the secular equation 1 + sum of weight / (place - x) = 0.
#pragma once

#include "device/number.cuh"
#include <batchlas/detail/precision.cuh>

namespace {

template <class R> struct alignas(2 * sizeof(R)) Pole { R place, weight; };

// Held as its offset from the nearer pole, so that its distance from every pole is accurate.
template <class R> struct alignas(2 * sizeof(R)) Root {
    R origin, offset;

    BATCHLAS_DEVICE_FUNCTION R distance_to(R place) const { return (place - origin) - offset; }
};

// A sum of terms at one point: its value, its slope, half its second derivative, and the sum of their sizes.
template <class R> struct Terms {
    R value = 1, slope = 0, bend = 0, size = 1;

    BATCHLAS_DEVICE_FUNCTION void add(R weight, R distance) {
        const R inverse = reciprocal(distance), term = weight * inverse, rate = term * inverse;
        value += term;
        size += fabs(term);
        slope += rate;
        bend = multiply_add(rate, inverse, bend);
    }
};

// The root, on the side of `offset`, of a model that keeps the pole at 0 as it is, and has one more that
// matches the rest and two derivatives. It is NaN or on the wrong side if the model has none.
template <class R> BATCHLAS_DEVICE_FUNCTION R model_root(const Terms<R> &rest, R weight, R offset) {
    const R h = rest.slope > 0 ? rest.bend * reciprocal(rest.slope) : 0, g = multiply_add(h, offset, R(1));
    const R a = multiply_add(-rest.value, h, rest.slope), c = weight * g;
    const R b = multiply_add(weight, h, multiply_add(rest.value, g, -rest.slope * offset));
    const R radicand = multiply_add(b, b, 4 * a * c),
            radical = copysign(radicand * inverse_root(radicand), offset);
    const bool same_sign = (b > 0) == (offset > 0);
    return (same_sign ? 2 * c : radical - b) * reciprocal(same_sign ? b + radical : 2 * a);
}

// A point between two sizes, that halves their ratio's logarithm where that is large.
template <class R> BATCHLAS_DEVICE_FUNCTION R between(R near, R far) {
    return near == 0        ? far / 16
           : far < 4 * near ? (near + far) / 2
                            : near * rough_rsqrt(near) * (far * rough_rsqrt(far));
}

// Finds the root above poles[j], of `count` distinct ascending poles whose positive weights sum to about 2 rho
// at most. The model converges cubically, and a bracket guards it. Returns whether it converged.
template <class R>
BATCHLAS_DEVICE_FUNCTION bool solve_secular(const Pole<R> *poles, int count, int j, R rho, Root<R> &root) {
    constexpr int patience = 12, most_rounds = 250;
    constexpr R cube_root_of_epsilon = R(is_single<R> ? 0x1p-8 : 0x1p-18);
    const bool last = j == count - 1;
    Pole<R> own = poles[j], other = last ? Pole<R>{own.place, 0} : poles[j + 1];
    root = {own.place, last ? rho : (other.place - own.place) / 2};
    R near = 0, far = last ? 4 * rho : 2 * root.offset; // bounds of |offset|
#pragma unroll 1
    for (int round = 0; round < most_rounds; round++) {
        Terms<R> rest;
#pragma unroll 4
        for (int i = 0; i < count; i++) {
            const Pole<R> pole = poles[i];
            rest.add(unsigned(i - j) < 2 ? 0 : pole.weight, root.distance_to(pole.place));
        }
        if (!round && !last && rest.value * root.offset < own.weight - other.weight) {
            own = other;
            other = poles[j];
            root = {own.place, -root.offset};
        }
        rest.add(other.weight, root.distance_to(other.place));
        const R term = own.weight * reciprocal(root.offset), value = rest.value - term,
                size = fabs(root.offset);
        if ((value > 0) == (root.offset > 0))
            far = size;
        else
            near = size;
        const R proposal = model_root(rest, own.weight, root.offset),
                proposed_size = root.offset > 0 ? proposal : -proposal;
        if (fabs(proposed_size - size) <= cube_root_of_epsilon * size) {
            root.offset = proposal;
            return true;
        }
        if (fabs(value) <= 8 * epsilon<R> * (rest.size + fabs(term)) || far - near <= 4 * epsilon<R> * far)
            return true;
        const bool trusted = proposed_size > near && proposed_size < far && (round < patience || round % 2);
        root.offset = trusted ? proposal : R(copysign(between(near, far), root.offset));
    }
    return false;
}

} // namespace
