// CG and BiCGSTAB, as a machine of phases to which krylov_gmres.cuh adds. In a phase all threads sweep over
// their rows, and then meet to form sums, from which each decides alike what comes next. So the same code runs
// as a loop in one block, and as one launch for each phase where a system spans blocks.
//
// The system is scaled by powers of two, so that the largest entries of A and b are near 1. Whenever a method
// ends, for any reason, the true residual is formed; if that is too large, the method starts again from it.
//
// A `Space` holds the rows. It has each_row and each_product, whose rows give their entries of the vectors; `z`
// is the one vector that other rows can read, and so the one that the matrix multiplies.
#pragma once

#include "cuda/iterative/systems.cuh"

namespace {

enum class Phase {
    measure,
    begin,
    publish,
    residual,
    precondition,
    cg_update,
    cg_rho,
    cg_direction,
    cg_product,
    bicg_direction,
    bicg_first_product,
    bicg_half,
    bicg_second_product,
    bicg_update,
    gmres_normalise,
    gmres_product,
    gmres_orthogonalise,
    gmres_meet,
    gmres_combine,
    gmres_add,
    finish,
    done
};

enum class Answer { iterate, start, zero };

// GMRES has its basis from the place of the residual on.
enum Vector { solution, residual, direction, image, second_image, shadow };

template <class T> struct KrylovState {
    Phase phase = Phase::measure, after = Phase::done; // the latter follows the preconditioner
    Answer answer = Answer::iterate;
    int32_t info = 0;
    int steps = 0, a_exponent = 0, b_exponent = 0; // the exponents are biased
    bool fresh = false;                            // no step has been taken from the latest true residual
    Real<T> target = 0, squared_norm = 0, first_squared_norm = 0;
    T rho = {}, alpha = {}, beta = {}, omega = {};
    int columns = 0,
        chunk = 0; // of GMRES's Hessenberg matrix; the first basis vector that `projections` are on
    T projections[BATCHLAS_KRYLOV_SUMS] = {};
};

template <class T, class Space> struct Krylov {
    using R = Real<T>;
    static constexpr int most_sums = BATCHLAS_KRYLOV_SUMS;

    Space &space;
    const KrylovSystem<T> &system;
    KrylovState<T> s = {};
    T sums[most_sums] = {};

    template <int Count, bool Maxima = false, class Sweep, class Decide>
    BATCHLAS_DEVICE_FUNCTION void phase(Sweep sweep, Decide decide) {
#pragma unroll
        for (int i = 0; i < Count; i++)
            sums[i] = space.sweeps() ? T{} : space.handed_sum(i);
        if (space.sweeps())
            sweep();
        space.reducer.template reduce<Count, Maxima>(sums);
        if (space.decides())
            decide();
        else
            space.hand_on(sums);
    }

    template <int Count, class Body, class Decide>
    BATCHLAS_DEVICE_FUNCTION void over_rows(Body body, Decide decide) {
        phase<Count>([&] { space.each_row(body); }, decide);
    }

    template <int Count, class Body, class Decide>
    BATCHLAS_DEVICE_FUNCTION void over_products(Body body, Decide decide) {
        phase<Count>([&] { space.each_product(scaling(s.a_exponent).scale, body); }, decide);
    }

    BATCHLAS_DEVICE_FUNCTION void add_dot(int i, T x, T y) { sums[i] = multiply_add(conjugate(x), y, sums[i]); }
    BATCHLAS_DEVICE_FUNCTION void add_square(int i, T x) {
        sums[i] = number<T>(::add_square(x, real_part(sums[i])));
    }
    BATCHLAS_DEVICE_FUNCTION void see(int i, int magnitude) {
        sums[i] = number<T>(max_of(real_part(sums[i]), R(magnitude >> Scaling<R>::shift)));
    }

    BATCHLAS_DEVICE_FUNCTION static Scaling<R> scaling(int biased) {
        return Scaling<R>::of(biased << Scaling<R>::shift);
    }
    // The system is scaled, so only the square in a complex reciprocal needs care.
    BATCHLAS_DEVICE_FUNCTION static T quotient(T x, T y) {
        return is_complex<T> ? PivotDivider<T>::of(y)(x) : x * reciprocal(y);
    }
    BATCHLAS_DEVICE_FUNCTION static bool usable(T x) { return is_finite(x) && !is_zero(x); }
    BATCHLAS_DEVICE_FUNCTION T unscaled(T x) const {
        return times_power_of_two(x, s.b_exponent - s.a_exponent);
    }
    BATCHLAS_DEVICE_FUNCTION bool may_step() const { return s.steps < system.all.limits.most_steps; }
    BATCHLAS_DEVICE_FUNCTION void count_step() { s.steps++, s.fresh = false; }

    BATCHLAS_DEVICE_FUNCTION void end(int32_t info, Answer answer) {
        s.info = info, s.answer = answer, s.phase = Phase::finish;
    }

    // Together these two make z = M^-1 u, before the phase `next`.
    template <class Row> BATCHLAS_DEVICE_FUNCTION void precondition(Row &row, T u) const {
        if (space.is_diagonal())
            row.z() = row.weight() * u;
        else
            row.staged() = scaling(s.a_exponent).unscale * u;
    }
    BATCHLAS_DEVICE_FUNCTION void precondition_before(Phase next) {
        s.phase = space.is_diagonal() ? next : Phase::precondition;
        s.after = next;
    }

    BATCHLAS_DEVICE_FUNCTION void measure() {
        const Line<T> b = system.column_of(system.all.b),
                      x = system.all.limits.guess ? system.column_of(system.all.x) : Line<T>{};
        phase<4, true>(
            [&] {
                see(0, space.load());
                space.each_row([&](auto &row) {
                    see(1, magnitude_of(b.or_zero(row.index())));
                    see(2, magnitude_of(x.or_zero(row.index())));
                    see(3, space.is_diagonal() && b.has(row.index()) && !usable(row.weight()) ? INT32_MAX : 0);
                });
            },
            [&] {
                const auto usual = [&](int i) {
                    return max_of(1, min_of(int(real_part(sums[i])), 2 * Scaling<R>::bias - 1));
                };
                s.a_exponent = usual(0), s.b_exponent = usual(1), s.phase = Phase::begin;
                s.squared_norm = NAN;
                if (!scaling(int(max_of(max_of(real_part(sums[0]), real_part(sums[1])), real_part(sums[2]))))
                         .finite)
                    end(BATCHLAS_INFO_NOT_FINITE, Answer::zero);
                else if (real_part(sums[3]) > 0 || system.setup_failed())
                    end(BATCHLAS_BAD_PRECONDITIONER, Answer::zero);
            });
    }

    BATCHLAS_DEVICE_FUNCTION void begin() {
        const Line<T> b = system.column_of(system.all.b),
                      x = system.all.limits.guess ? system.column_of(system.all.x) : Line<T>{};
        const R b_scale = scaling(s.b_exponent).scale;
        over_rows<1>(
            [&](auto &row) {
                row.scale_entries(scaling(s.a_exponent).scale);
                if (space.is_diagonal() && system.all.m.kind)
                    row.weight() = scaling(s.a_exponent).unscale * row.weight();
                row.z() = row[solution] =
                    x.has(row.index()) ? times_power_of_two(x[row.index()], s.a_exponent - s.b_exponent) : T{};
                add_square(0, b_scale * b.or_zero(row.index()));
            },
            [&] {
                const R relative = R(system.all.limits.relative),
                        absolute = R(system.all.limits.absolute * b_scale);
                s.target = max_of(relative * relative * real_part(sums[0]), absolute * absolute);
                s.squared_norm = 0, s.phase = Phase::residual;
                if (is_zero(sums[0]))
                    end(0, Answer::zero);
            });
    }

    BATCHLAS_DEVICE_FUNCTION void restart() {
        s.fresh = true;
        s.alpha = s.beta = s.omega = T{};
        s.rho = number<T>(s.squared_norm);
        s.phase = space.method() == BATCHLAS_BY_CG ? Phase::cg_update : Phase::bicg_direction;
        if (space.method() == BATCHLAS_BY_GMRES) {
            s.rho = number<T>(sqrt(s.squared_norm));
            s.alpha = quotient(number<T>(1), s.rho);
            s.columns = 0, s.phase = Phase::gmres_normalise;
        }
    }

    // An iterate that would not be finite without the scaling counts as not finite.
    BATCHLAS_DEVICE_FUNCTION void true_residual() {
        const Line<T> b = system.column_of(system.all.b);
        over_products<1>(
            [&](auto &row, T product) {
                const T r = row[residual] = scaling(s.b_exponent).scale * b.or_zero(row.index()) - product;
                const int exponent =
                    (magnitude_of(row[solution]) >> Scaling<R>::shift) + max_of(s.b_exponent - s.a_exponent, 0);
                add_square(0,
                           exponent > 2 * Scaling<R>::bias && !is_zero(row[solution]) ? not_a_number<T>() : r);
                if (space.method() != BATCHLAS_BY_GMRES)
                    row[direction] = row[image] = T{};
                if (space.method() == BATCHLAS_BY_BICGSTAB)
                    row[shadow] = r;
            },
            [&] {
                s.squared_norm = real_part(sums[0]);
                s.first_squared_norm = s.steps ? s.first_squared_norm : s.squared_norm;
                if (!is_finite(s.squared_norm))
                    s.squared_norm = s.first_squared_norm, end(BATCHLAS_UNCONVERGED, Answer::start);
                else if (s.squared_norm <= s.target)
                    end(0, Answer::iterate);
                else if (s.fresh || !may_step())
                    end(BATCHLAS_UNCONVERGED, Answer::iterate);
                else
                    restart();
            });
    }

    BATCHLAS_DEVICE_FUNCTION void finish() {
        const Line<T> x = system.column_of(system.all.x);
        const bool keeps = s.answer == Answer::start && system.all.limits.guess;
        over_rows<0>(
            [&](auto &row) {
                if (x.has(row.index()) && !keeps)
                    x[row.index()] = s.answer == Answer::iterate ? unscaled(row[solution]) : T{};
            },
            [&] {
                if (space.leads())
                    system.report(s.info, s.steps, sqrt(s.squared_norm) * scaling(s.b_exponent).unscale);
                s.phase = Phase::done;
            });
    }

    BATCHLAS_DEVICE_FUNCTION bool goes_on(T squared_norm) const {
        return real_part(squared_norm) > s.target && may_step();
    }

    BATCHLAS_DEVICE_FUNCTION void cg_turn(T rho) {
        s.beta = s.fresh ? T{} : quotient(rho, s.rho);
        s.rho = rho;
        s.phase = usable(rho) && is_finite(s.beta) ? Phase::cg_direction : Phase::publish;
    }

    // With a diagonal preconditioner, M^-1 r is formed twice rather than kept.
    BATCHLAS_DEVICE_FUNCTION void cg() {
        if (s.phase == Phase::cg_rho && !space.is_diagonal())
            return over_rows<1>([&](auto &row) { add_dot(0, row[residual], row.z()); },
                                [&] { cg_turn(sums[0]); });
        if (s.phase == Phase::cg_direction) {
            over_rows<0>(
                [&](auto &row) {
                    row.z() = row[direction] = multiply_add(
                        s.beta, row[direction], space.is_diagonal() ? row.weight() * row[residual] : row.z());
                },
                [&] { s.phase = Phase::cg_product; });
            if (!space.loops)
                return;
        }
        if (s.phase == Phase::cg_product) {
            over_products<1>([&](auto &row, T product) { add_dot(0, row[direction], row[image] = product); },
                             [&] {
                                 s.alpha = quotient(s.rho, sums[0]);
                                 s.phase = usable(s.alpha) ? Phase::cg_update : Phase::publish;
                                 if (usable(s.alpha))
                                     count_step();
                             });
            if (!space.loops)
                return;
        }
        if (s.phase == Phase::cg_update)
            over_rows<2>(
                [&](auto &row) {
                    row[solution] = multiply_add(s.alpha, row[direction], row[solution]);
                    const T r = row[residual] = multiply_add(-s.alpha, row[image], row[residual]);
                    add_square(0, r);
                    if (space.is_diagonal())
                        add_dot(1, r, row.weight() * r);
                    else
                        precondition(row, r);
                },
                [&] {
                    if (!goes_on(sums[0]))
                        s.phase = Phase::publish;
                    else if (space.is_diagonal())
                        cg_turn(sums[1]);
                    else
                        precondition_before(Phase::cg_rho);
                });
    }

    BATCHLAS_DEVICE_FUNCTION void bicgstab() {
        if (s.phase == Phase::bicg_direction) {
            over_rows<0>(
                [&](auto &row) {
                    precondition(
                        row, row[direction] = multiply_add(
                                 s.beta, multiply_add(-s.omega, row[image], row[direction]), row[residual]));
                },
                [&] { precondition_before(Phase::bicg_first_product); });
            if (!space.loops)
                return;
        }
        if (s.phase == Phase::bicg_first_product) {
            over_products<1>([&](auto &row, T product) { add_dot(0, row[shadow], row[image] = product); },
                             [&] {
                                 s.alpha = quotient(s.rho, sums[0]);
                                 s.phase = usable(s.alpha) ? Phase::bicg_half : Phase::publish;
                             });
            if (!space.loops || s.phase != Phase::bicg_half)
                return;
        }
        if (s.phase == Phase::bicg_half) {
            over_rows<0>(
                [&](auto &row) {
                    row[solution] = multiply_add(s.alpha, row.z(), row[solution]);
                    precondition(row, row[residual] = multiply_add(-s.alpha, row[image], row[residual]));
                },
                [&] { count_step(), precondition_before(Phase::bicg_second_product); });
            if (!space.loops)
                return;
        }
        if (s.phase == Phase::bicg_second_product) {
            over_products<2>(
                [&](auto &row, T product) {
                    add_dot(0, row[second_image] = product, row[residual]), add_square(1, product);
                },
                [&] {
                    s.omega = quotient(sums[0], sums[1]);
                    s.phase = usable(s.omega) ? Phase::bicg_update : Phase::publish;
                });
            if (!space.loops || s.phase != Phase::bicg_update)
                return;
        }
        over_rows<2>(
            [&](auto &row) {
                row[solution] = multiply_add(s.omega, row.z(), row[solution]);
                const T r = row[residual] = multiply_add(-s.omega, row[second_image], row[residual]);
                add_square(0, r), add_dot(1, row[shadow], r);
            },
            [&] {
                s.beta = quotient(s.alpha, s.omega) * quotient(sums[1], s.rho);
                s.rho = sums[1];
                s.phase = goes_on(sums[0]) && usable(s.beta) ? Phase::bicg_direction : Phase::publish;
            });
    }

    BATCHLAS_DEVICE_FUNCTION bool iterates() const {
        return s.phase > Phase::precondition && s.phase < Phase::finish;
    }

    BATCHLAS_DEVICE_FUNCTION void iterate() {
        if (space.method() == BATCHLAS_BY_CG)
            cg();
        else
            bicgstab();
    }

    BATCHLAS_DEVICE_FUNCTION void publish() {
        over_rows<0>([&](auto &row) { row.z() = row[solution]; }, [&] { s.phase = Phase::residual; });
    }

    // One phase.
    BATCHLAS_DEVICE_FUNCTION void advance() {
        switch (s.phase) {
        case Phase::measure:
            return measure();
        case Phase::begin:
            return begin();
        case Phase::publish:
            return publish();
        case Phase::residual:
            return true_residual();
        case Phase::precondition:
            return phase<0>([&] { space.precondition(); }, [&] { s.phase = s.after; });
        case Phase::finish:
            return finish();
        default:
            return iterate();
        }
    }

    // All phases, for a space that `loops`. Written out so, the compiler can see which vectors are in use when.
    BATCHLAS_DEVICE_FUNCTION void solve() {
        measure();
        if (s.phase == Phase::begin)
            begin();
        while (s.phase == Phase::residual) {
            true_residual();
            if (!iterates())
                break;
            do
                iterate();
            while (iterates());
            publish();
        }
        finish();
    }
};

} // namespace
