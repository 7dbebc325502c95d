// A sum on one triangle, as a rule for map.cuh.
#include "cuda/blas/kernels.h"
#include "device/map.cuh"

namespace {

template <class T> struct TriangleSum : Rule<T> {
    static constexpr bool writes_all = false;
    T beta;
    bool has_beta, scales, upper, conjugates, hermitian;

    BATCHLAS_ANYWHERE bool reads_from() const { return true; }
    BATCHLAS_ANYWHERE bool reads_to() const { return has_beta; }

    BATCHLAS_DEVICE_FUNCTION bool writes(const Place &p) const {
        return upper ? p.row() <= p.col() : p.row() >= p.col();
    }

    BATCHLAS_DEVICE_FUNCTION T operator()(const Place &p, T x, T old) const {
        const bool real = is_complex<T> && hermitian && p.row() == p.col();
        x = real ? number<T>(real_part(x)) : conjugates ? conjugate(x) : x;
        old = real ? number<T>(real_part(old)) : old;
        return !has_beta ? x : scales ? multiply_add(beta, old, x) : old + x;
    }
};

} // namespace

batchlas_status batchlas_add_to_triangle(batchlas_queue *queue, const batchlas_triangle_sum *s) {
    return with_type(s->to.type, [&](auto zero) {
        using T = decltype(zero);
        const TriangleSum<T> rule = {{},
                                     from_scalar<T>(s->beta),
                                     !batchlas_is_zero(s->beta),
                                     !batchlas_is_one(s->beta),
                                     s->upper,
                                     s->transposed && s->hermitian,
                                     s->hermitian};
        return s->transposed ? map_transpose(queue, s->from, s->to, rule) : map(queue, s->from, s->to, rule);
    });
}
