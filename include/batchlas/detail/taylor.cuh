// The exponential by scaling and squaring. Taylor's polynomial of degree 18 takes five products (Bader, Blanes
// and Casas), and the norms of the powers that it needs anyway choose the scaling (Al-Mohy and Higham).
#pragma once

#include <batchlas/detail/scaling.cuh>

namespace batchlas::detail {

// For items of order n. A matrix's size is given as the magnitude of its largest entry.
template <class T> struct TaylorScaling {
    using R = Real<T>;
    using Format = Scaling<R>;

    int n;

    // A bound on the logarithm of n times the largest modulus, which bounds a product as a norm does.
    BATCHLAS_ANYWHERE float log_norm(int magnitude) const {
        return float(magnitude) / float(1 << Format::shift) + float(magnitude_of(float(n))) * 0x1p-23F -
               float(Format::bias + 127) + (is_complex<T> ? 0.68F : 0.18F);
    }

    // How often a finite item must be halved for its sixth power not to overflow.
    BATCHLAS_ANYWHERE int first_halvings(int magnitude) const {
        return max_of(int(ceilf(log_norm(magnitude))) - (is_single<R> ? 20 : 160), 0);
    }

    // From X, X^2, X^3 and X^6: how often X must be halved for its powers from 18 on to be bounded by those
    // of 1.09, or of 1.5 in single precision.
    BATCHLAS_ANYWHERE int halvings(int of_x, int of_square, int of_cube, int of_sixth) const {
        const float one = log_norm(of_x), two = log_norm(of_square), three = log_norm(of_cube),
                    rests[] = {0, one, two, three, 2 * two, two + three};
        float growth = 0;
        unrolled<6>([&](int rest) {
            growth = fmaxf(growth, (3 * log_norm(of_sixth) + rests[rest]) * (1.0F / float(18 + rest)));
        });
        return int(ceilf(fmaxf(fminf(growth, one) - (is_single<R> ? 0.58F : 0.12F), 0.0F)));
    }

    BATCHLAS_ANYWHERE static R factor(int halvings) { return Format::power(Format::bias - halvings); }
};

// With Y = B1 B5 + B4, the polynomial is I + B2 + (Y + B3) Y, where each B combines I, X, X^2, X^3 and X^6. The
// paper's constant terms are folded into B2 and B3 here, so that exp(0) is exactly I.
template <class T> struct TaylorTerms {
    using R = Real<T>;

    T b1, b2, b3, b4, b5;

    // One entry of each, for X times `scale`, from that entry of the powers of X.
    BATCHLAS_ANYWHERE static TaylorTerms of(T x1, T x2, T x3, T x6, R scale, bool diagonal) {
        const R cube = scale * scale * scale;
        x1 = scale * x1, x2 = scale * scale * x2, x3 = cube * x3, x6 = cube * cube * x6;
        return {
            R(-0.00089213849804572995) * x3 + R(-0.00802924648241156960) * x2 + R(-0.10036558103014462001) * x1,
            R(-0.00064092743005853663) * x6 + R(0.49892102569169427266) * x3 + R(1.36266708320819048304) * x2 +
                R(0.24591022090110863765) * x1,
            R(0.00003349750170860705) * x6 + R(-0.00698210122488052084) * x3 + R(0.05717798464788655127) * x2 +
                R(1.68015813878906197182) * x1 + number<T>(diagonal ? R(-11.14850297177436837168) : 0),
            R(-0.00001391802575160607) * x6 + R(0.02955525704293155274) * x3 + R(0.06759613017704596460) * x2 +
                R(-0.06764045190713819075) * x1,
            R(-0.00001400867981820361) * x6 + R(-0.01693649390020817171) * x3 +
                R(-0.09233646193671185927) * x2};
    }
};

} // namespace batchlas::detail
