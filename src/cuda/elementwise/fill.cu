// Fills, as rules for map.cuh.
#include "core/random.h"
#include "cuda/operations.h"
#include "device/map.cuh"

namespace {

template <class T> struct Constant : Rule<T> {
    T value;

    BATCHLAS_DEVICE_FUNCTION T operator()(const Place &, T, T) const { return value; }
};

template <class T> struct Diagonals : Rule<T> {
    T far_below, below, diagonal, above, far_above;

    BATCHLAS_DEVICE_FUNCTION T operator()(const Place &p, T, T) const {
        const int64_t offset = p.col() - p.row();
        T value = diagonal;
        if (offset < 0)
            value = offset < -1 ? T(far_below) : T(below);
        if (offset > 0)
            value = offset > 1 ? T(far_above) : T(above);
        return value;
    }
};

template <class T> BATCHLAS_DEVICE_FUNCTION T random_entry(uint64_t key, const Place &p) {
    const uint64_t counter = batchlas_random_counter(
        batchlas_random_counter(key, p.tile.row, p.tile.col, p.tile.item), p.i, p.j, p.b);
    const auto part = [&](int which) {
        if constexpr (sizeof(Real<T>) == sizeof(float))
            return batchlas_uniform_f32(batchlas_random_bits(counter, which));
        else
            return batchlas_uniform_f64(batchlas_random_bits(counter, which));
    };
    return number<T>(part(BATCHLAS_REAL_PART), is_complex<T> ? part(BATCHLAS_IMAGINARY_PART) : 0);
}

template <class T> struct Random : Rule<T> {
    uint64_t key;

    BATCHLAS_DEVICE_FUNCTION T operator()(const Place &p, T, T) const { return random_entry<T>(key, p); }
};

template <class T> struct StructuredRandom : Rule<T> {
    uint64_t key;
    bool hermitian, triangular, upper, unit;

    BATCHLAS_DEVICE_FUNCTION T operator()(const Place &p, T, T) const {
        const bool below = p.row() > p.col(), mirrored = hermitian && below;
        const T x = random_entry<T>(key, mirrored ? p.transposed() : p);
        if (p.row() == p.col())
            return unit ? number<T>(1) : hermitian ? number<T>(real_part(x)) : x;
        return triangular && below == upper ? T{} : mirrored ? conjugate(x) : x;
    }
};

template <class T> batchlas_status fill_constant(batchlas_queue *queue, const batchlas_fill_task *t) {
    return map(queue, t->a, Constant<T>{{}, from_scalar<T>(t->diagonals[0])});
}

} // namespace

batchlas_status batchlas_cuda_fill(batchlas_queue *queue, const batchlas_fill_task *t) {
    if (t->a.type == BATCHLAS_I32)
        return fill_constant<int32_t>(queue, t);
    return with_type(t->a.type, [&](auto zero) {
        using T = decltype(zero);
        const auto offset = [&](int index) { return from_scalar<T>(t->diagonals[index]); };
        return t->uniform
                   ? fill_constant<T>(queue, t)
                   : map(queue, t->a, Diagonals<T>{{}, offset(0), offset(1), offset(2), offset(3), offset(4)});
    });
}

batchlas_status batchlas_cuda_fill_random(batchlas_queue *queue, const batchlas_random_task *t) {
    const bool hermitian = t->structure == BATCHLAS_HERMITIAN, triangular = t->structure == BATCHLAS_TRIANGULAR;
    return with_type(t->a.type, [&](auto zero) {
        using T = decltype(zero);
        return hermitian || triangular || t->unit
                   ? map(queue, t->a, StructuredRandom<T>{{}, t->key, hermitian, triangular, t->upper, t->unit})
                   : map(queue, t->a, Random<T>{{}, t->key});
    });
}
