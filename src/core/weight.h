/* Functions of one eigenvalue or singular value, over a wider range than double's. The host and the kernels
 * both decide their domains here. */
#pragma once

#include <batchlas/slice.h>

#include <float.h>
#include <math.h>

typedef enum batchlas_function_kind {
    BATCHLAS_POWER,
    BATCHLAS_EXPONENTIAL,
    BATCHLAS_LOGARITHM,
    BATCHLAS_PSEUDO_INVERSE,
    BATCHLAS_SIGN /* of a zero too */
} batchlas_function_kind;

typedef struct batchlas_function {
    batchlas_function_kind kind;
    double exponent; /* of a power */
    double floor;    /* 0 for none */
    double cutoff;   /* of the pseudo-inverse; not negative */
} batchlas_function;

/* fraction * 2^exponent, where the fraction is 0 or has a magnitude in [1/2, 1). */
typedef struct batchlas_weight {
    double fraction;
    int exponent;
    bool outside; /* the function has no value there */
} batchlas_weight;

/* No product that has a factor beyond 2 to plus or minus this is in range. */
enum { BATCHLAS_FAR_EXPONENT = 8192 };

BATCHLAS_INLINE batchlas_weight batchlas_weight_from(double x, int exponent) {
    const batchlas_weight huge = {0.5, BATCHLAS_FAR_EXPONENT, false};
    batchlas_weight weight = {0, 0, false};
    weight.fraction = frexp(x, &weight.exponent);
    weight.exponent = x != 0 ? weight.exponent + exponent : -BATCHLAS_FAR_EXPONENT;
    return fabs(x) <= DBL_MAX ? weight : huge;
}

BATCHLAS_INLINE bool batchlas_is_normal(double x) { return x >= DBL_MIN && x <= DBL_MAX; }

/* (x 2^exponent)^p for x > 0. */
BATCHLAS_INLINE batchlas_weight batchlas_wide_power(double x, int exponent, double p) {
    const double whole = ldexp(x, exponent);
    const double direct = p == 0.5 ? sqrt(whole) : p == -0.5 ? 1 / sqrt(whole) : pow(whole, p);
    if (batchlas_is_normal(whole) && batchlas_is_normal(direct))
        return batchlas_weight_from(direct, 0);
    /* With a fraction between the roots of 1/2 and 2, its power leaves the range only where the result does. */
    batchlas_weight base = batchlas_weight_from(x, exponent);
    if (base.fraction < 0.70710678118654752) {
        base.fraction *= 2;
        base.exponent--;
    }
    const double shift = rint(p * base.exponent);
    if (fabs(shift) > 2040 && (fabs(p) > 2040 || fabs(shift) > BATCHLAS_FAR_EXPONENT))
        return batchlas_weight_from(shift > 0 ? INFINITY : 0, 0);
    return batchlas_weight_from(pow(base.fraction, p) * exp2(fma(p, (double)base.exponent, -shift)),
                                (int)shift);
}

BATCHLAS_INLINE batchlas_weight batchlas_power_weight(double x, int exponent, double p, double noise) {
    const bool integer = p == rint(p);
    if (p == 0)
        return batchlas_weight_from(1, 0);
    if (x == 0 || (x < 0 && !integer)) {
        const batchlas_weight zero = {0, -BATCHLAS_FAR_EXPONENT, p < 0 || x < -noise};
        return zero;
    }
    batchlas_weight weight = batchlas_wide_power(fabs(x), exponent, p);
    if (x < 0 && p / 2 != rint(p / 2))
        weight.fraction = -weight.fraction;
    return weight;
}

BATCHLAS_INLINE batchlas_weight batchlas_exponential_weight(double x) {
    if (x < 700)
        return batchlas_weight_from(exp(x), 0);
    const batchlas_weight root = batchlas_weight_from(exp(x / 2), 0);
    return batchlas_weight_from(root.fraction * root.fraction, 2 * root.exponent);
}

BATCHLAS_INLINE batchlas_weight batchlas_logarithm_weight(double x, int exponent) {
    const batchlas_weight outside = {0, 0, true};
    const double whole = ldexp(x, exponent), log_of_2 = 0.693147180559945309417;
    if (x <= 0)
        return outside;
    const bool direct = batchlas_is_normal(whole);
    return batchlas_weight_from(log(direct ? whole : x) + (direct ? 0 : exponent * log_of_2), 0);
}

/* How far below 0 rounding may put an eigenvalue of a semi-definite item, relative to the largest. */
BATCHLAS_INLINE double batchlas_noise_level(int64_t n, double epsilon) { return 4 * (double)n * epsilon; }

/* f(x 2^exponent), where x is one of a spectrum whose largest magnitude is `largest`. */
BATCHLAS_INLINE batchlas_weight batchlas_weight_of(const batchlas_function *f, double x, int exponent,
                                                   double largest, double noise_level) {
    if (f->floor > 0 && ldexp(x, exponent) < f->floor) {
        x = f->floor;
        exponent = 0;
    }
    switch (f->kind) {
    case BATCHLAS_POWER:
        return batchlas_power_weight(x, exponent, f->exponent, noise_level * largest);
    case BATCHLAS_EXPONENTIAL:
        return batchlas_exponential_weight(ldexp(x, exponent));
    case BATCHLAS_LOGARITHM:
        return batchlas_logarithm_weight(x, exponent);
    case BATCHLAS_PSEUDO_INVERSE: {
        const batchlas_weight value = batchlas_weight_from(x, exponent);
        return batchlas_weight_from(x > f->cutoff * largest ? 1 / value.fraction : 0, -value.exponent);
    }
    default:
        return batchlas_weight_from(copysign(1.0, x), 0);
    }
}
