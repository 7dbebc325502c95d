// Householder reflectors, as in LAPACK's larfg.
#pragma once

#include <batchlas/detail/precision.cuh>

namespace batchlas::detail {

// The reflector H = I - tau v v^H for which H^H x is beta times a unit vector. `head` is x's entry at that
// place. v is x + norm there, times any factor. Each user picks the factor that costs it least, and takes the
// tau that goes with it.
template <class T> struct Reflector {
    using R = Real<T>;

    // Below this, a sum of squares may have lost digits to underflow. Beside entries near 1, such a vector is
    // far below the rounding errors.
    static constexpr R least_squares = R(is_single<R> ? 0x1p-80 : 0x1p-800);

    // Such a vector times this has squares that neither underflow nor overflow.
    static constexpr R gain = R(is_single<R> ? 0x1p96 : 0x1p700);

    T head;
    R norm, inverse; // |x| with the sign of head's real part, and its reciprocal; both 0 for the identity
    bool identity;

    BATCHLAS_ANYWHERE static Reflector of(T head, R squares, bool identity) {
        const R inverse = identity ? 0 : R(copysign(inverse_root(squares), real_part(head)));
        return {head, squares * inverse, inverse, identity};
    }

    // For an item that has been scaled to entries near 1.
    BATCHLAS_ANYWHERE static Reflector of(T head, R squares) {
        return of(head, squares, squares < least_squares);
    }

    // LAPACK's form, in which v has a 1 in place of the head.
    BATCHLAS_ANYWHERE T lapack_factor() const {
        return choose(identity, T{}, reciprocal(head + number<T>(norm)));
    }
    BATCHLAS_ANYWHERE T lapack_tau() const { return choose(identity, T{}, number<T>(1) + inverse * head); }

    // The taus for the factors 1 and `inverse`. Neither needs the norm before most of v can be used.
    BATCHLAS_ANYWHERE T unscaled_tau() const {
        return choose(identity, T{}, inverse * reciprocal(number<T>(norm) + conjugate(head)));
    }
    BATCHLAS_ANYWHERE T normalised_tau() const {
        return choose(identity, T{}, reciprocal(number<T>(1) + inverse * conjugate(head)));
    }
};

// LAPACK's form of the reflector of a column that a group shares, and that may be of any size.
template <class T> struct ColumnReflector {
    using R = Real<T>;

    // A thread's share of the column: the first entry, and the sum of the squares of the others.
    struct Share {
        T head;
        R tail;
    };

    T tau, factor; // below its leading 1, v is the column times `factor`
    R beta;

    // `measure` gives this thread's Share. What is left of a column can be so small that its squares underflow;
    // `enlarge` then multiplies it by a power of two, unless it is not `wanted`.
    template <class AnyGroup, class Measure, class Enlarge>
    BATCHLAS_ANYWHERE static ColumnReflector find(AnyGroup &group, bool wanted, Measure measure,
                                                  Enlarge enlarge) {
        constexpr R gain = Reflector<T>::gain;
        const auto total = [&] {
            const Share share = measure();
            R parts[is_complex<T> ? 3 : 2] = {share.tail, real_part(share.head)};
            if constexpr (is_complex<T>)
                parts[2] = imaginary_part(share.head);
            group.sum(parts);
            return Share{number<T>(parts[1], parts[is_complex<T> ? 2 : 1]), parts[0]};
        };
        Share whole = total();
        const bool underflows = wanted && add_square(whole.head, whole.tail) < Reflector<T>::least_squares;
        if (group.any(underflows)) {
            enlarge(underflows ? gain : 1);
            whole = total();
        }
        const auto h = Reflector<T>::of(whole.head, add_square(whole.head, whole.tail),
                                        whole.tail == 0 && imaginary_part(whole.head) == 0);
        return {h.lapack_tau(), h.lapack_factor(),
                (underflows ? 1 / gain : 1) * (h.identity ? real_part(h.head) : -h.norm)};
    }
};

} // namespace batchlas::detail
