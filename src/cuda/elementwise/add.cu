// Sums, transposes and mirrored triangles, as rules for map.cuh.
#include "cuda/operations.h"
#include "device/item_scalars.cuh"
#include "device/map.cuh"

namespace {

// Computes in double and rounds once, as the host does.
template <class T> struct Sum : Rule<T> {
    batchlas_scalar alpha, beta;
    bool has_alpha, has_beta, conjugates;
    ItemScalars<T> alphas, betas;

    BATCHLAS_ANYWHERE bool reads_from() const { return has_alpha; }
    BATCHLAS_ANYWHERE bool reads_to() const { return has_beta; }

    BATCHLAS_DEVICE_FUNCTION static Complex<double> widened(T x) { return {real_part(x), imaginary_part(x)}; }

    // A real factor never meets the other part, so an infinity there does not become a NaN.
    BATCHLAS_DEVICE_FUNCTION static Complex<double> times(Complex<double> factor, T x) {
        return is_complex<T> && factor.im != 0 ? factor * widened(x) : factor.re * widened(x);
    }

    BATCHLAS_DEVICE_FUNCTION static Complex<double> term(batchlas_scalar factor, const ItemScalars<T> &scalars,
                                                         int64_t item, T x) {
        if (!scalars.exist())
            return times({factor.re, factor.im}, x);
        const Complex<double> own = times({factor.re, factor.im}, scalars[item]);
        return is_zero(own) ? Complex<double>{} : times(own, x);
    }

    BATCHLAS_DEVICE_FUNCTION T operator()(const Place &p, T x, T old) const {
        Complex<double> sum =
            has_alpha ? term(alpha, alphas, p.item(), conjugates ? conjugate(x) : x) : Complex<double>{};
        if (has_beta)
            sum = sum + term(beta, betas, p.item(), old);
        return number<T>(Real<T>(sum.re), Real<T>(sum.im));
    }
};

template <class T> struct Transpose : Rule<T> {
    bool conjugates;

    BATCHLAS_ANYWHERE bool reads_from() const { return true; }

    BATCHLAS_DEVICE_FUNCTION T operator()(const Place &, T x, T) const { return conjugates ? conjugate(x) : x; }
};

// Writes the triangle that is not kept, from the kept one if it is given and else with zeros.
template <class T> struct Mirror : Rule<T> {
    static constexpr bool writes_all = false;
    bool keep_upper, conjugates, unit;
    bool copies;

    BATCHLAS_ANYWHERE bool reads_from() const { return copies; }

    BATCHLAS_DEVICE_FUNCTION bool writes(const Place &p) const {
        return p.row() == p.col() ? conjugates || unit : keep_upper == (p.row() > p.col());
    }

    BATCHLAS_DEVICE_FUNCTION T operator()(const Place &p, T x, T) const {
        return p.row() == p.col() ? number<T>(unit ? 1 : real_part(x)) : conjugates ? conjugate(x) : x;
    }
};

} // namespace

batchlas_status batchlas_cuda_add(batchlas_queue *queue, const batchlas_add_task *t) {
    const bool transposed = t->trans != BATCHLAS_NO_TRANS, conjugates = t->trans == BATCHLAS_CONJ_TRANS;
    const bool has_alpha = !batchlas_is_zero(t->alpha), has_beta = !batchlas_is_zero(t->beta);
    return with_type(t->b.type, [&](auto zero) {
        using T = decltype(zero);
        const Sum<T> sum = {{},
                            t->alpha,
                            t->beta,
                            has_alpha,
                            has_beta,
                            conjugates,
                            ItemScalars<T>::of(t->alphas),
                            ItemScalars<T>::of(t->betas)};
        if (!transposed)
            return map(queue, t->a, t->b, sum);
        if (!has_alpha)
            return map_by_items(queue, t->a, t->b, true, sum);
        return batchlas_is_one(t->alpha) && !has_beta && !sum.alphas.exist()
                   ? map_transpose(queue, t->a, t->b, Transpose<T>{{}, conjugates})
                   : map_transpose(queue, t->a, t->b, sum);
    });
}

batchlas_status batchlas_cuda_mirror(batchlas_queue *queue, const batchlas_mirror_task *t) {
    return with_type(t->a.type, [&](auto zero) {
        const Mirror<decltype(zero)> rule = {{},
                                             t->keep_upper,
                                             t->kind == BATCHLAS_MIRROR_CONJUGATE,
                                             t->kind == BATCHLAS_MIRROR_ZERO_UNIT,
                                             t->kind >= BATCHLAS_MIRROR_PLAIN};
        return rule.copies ? map_transpose(queue, t->a, t->a, rule) : map(queue, t->a, rule);
    });
}
