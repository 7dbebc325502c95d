// Scaling by vectors, and entrywise products and quotients, as rules for map.cuh. Each reads one operand
// itself.
#include "cuda/operations.h"
#include "device/map.cuh"
#include <batchlas/detail/scaling.cuh>

namespace {

template <class T> struct ScaleLines : Rule<T> {
    Batch<T> factors;
    Batch<Real<T>> real_factors; // the same view, for where it is real
    bool real, rows, irregular;

    BATCHLAS_ANYWHERE bool reads_from() const { return true; }
    bool is_irregular() const { return irregular; }

    BATCHLAS_DEVICE_FUNCTION void narrow(ActiveBlock &block) const {
        if (rows)
            block.narrow(block.rows, factors.shape);
        else
            block.narrow(block.cols, factors.shape);
    }

    BATCHLAS_DEVICE_FUNCTION T operator()(const Place &p, T x, T) const {
        const int64_t line = rows ? p.row() : p.col();
        return !is_complex<T> || real ? __ldg(real_factors.at(0, line, p.item())) * x
                                      : factors(0, line, p.item()) * x;
    }
};

// The divisor is first brought near 1, since its squared modulus may lie outside the range.
template <class T> BATCHLAS_DEVICE_FUNCTION T quotient(T x, T y) {
    if constexpr (is_complex<T>) {
        if (y.im == 0)
            return {x.re / y.re, x.im / y.re};
        const int of_x = exponent_of<Real<T>>(magnitude_of(x)), of_y = exponent_of<Real<T>>(magnitude_of(y));
        y = times_power_of_two(y, -of_y);
        return times_power_of_two(1 / squared_modulus(y) * (times_power_of_two(x, -of_x) * conjugate(y)),
                                  of_x - of_y);
    } else {
        return x / y;
    }
}

template <class T> struct Entrywise : Rule<T> {
    Batch<T> b;
    bool divides, irregular;

    BATCHLAS_ANYWHERE bool reads_from() const { return true; }
    bool is_irregular() const { return irregular; }
    BATCHLAS_DEVICE_FUNCTION void narrow(ActiveBlock &block) const { block.narrow(b.shape); }

    BATCHLAS_DEVICE_FUNCTION T operator()(const Place &p, T x, T) const {
        const T y = b(p.row(), p.col(), p.item());
        return divides ? quotient(x, y) : x * y;
    }
};

} // namespace

batchlas_status batchlas_cuda_scale_lines(batchlas_queue *queue, const batchlas_scale_lines_task *t) {
    return with_type(t->to.type, [&](auto zero) {
        using T = decltype(zero);
        return map(queue, t->from, t->to,
                   ScaleLines<T>{{},
                                 Batch<T>::of(t->factors),
                                 Batch<Real<T>>::of(t->factors),
                                 !batchlas_is_complex(t->factors.type),
                                 t->rows,
                                 batchlas_view_is_irregular(&t->factors)});
    });
}

batchlas_status batchlas_cuda_entrywise(batchlas_queue *queue, const batchlas_entrywise_task *t) {
    return with_type(t->c.type, [&](auto zero) {
        using T = decltype(zero);
        return map(queue, t->a, t->c,
                   Entrywise<T>{{}, Batch<T>::of(t->b), t->divides, batchlas_view_is_irregular(&t->b)});
    });
}
