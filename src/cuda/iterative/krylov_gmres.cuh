// The phases of restarted GMRES, for the machine of krylov_algorithm.cuh. It runs only phase by phase.
#pragma once

#include "cuda/iterative/krylov_algorithm.cuh"

namespace {

template <class T, class Space> struct KrylovWithGmres : Krylov<T, Space> {
    using R = Real<T>;
    using Base = Krylov<T, Space>;
    using Base::add_dot, Base::add_square, Base::count_step, Base::goes_on, Base::precondition,
        Base::precondition_before, Base::quotient, Base::usable;
    using Base::most_sums, Base::s, Base::space, Base::sums, Base::system;

    // GMRES's small arrays, which the leading thread writes: the rotations, the right-hand side and then the
    // solution of the triangular system, the latest column of the Hessenberg matrix, and the packed triangle.
    enum Scalars { cosines, sines, coefficients, hessenberg };
    BATCHLAS_DEVICE_FUNCTION T *scalars(int which) const {
        return space.scalars() + which * system.all.limits.restart;
    }
    BATCHLAS_DEVICE_FUNCTION T &triangle(int i, int j) const {
        return scalars(hessenberg + 1)[most_sums + j * (j + 1) / 2 + i];
    }

    BATCHLAS_DEVICE_FUNCTION void keep_projections(int chunk) {
        s.chunk = chunk, s.phase = Phase::gmres_orthogonalise;
#pragma unroll
        for (int i = 0; i < most_sums; i++) {
            s.projections[i] = sums[i];
            if (space.leads())
                scalars(hessenberg)[chunk + i] = sums[i];
        }
    }

    template <class Row> BATCHLAS_DEVICE_FUNCTION void project(Row &row, T w, int chunk) {
#pragma unroll
        for (int i = 0; i < most_sums; i++)
            if (chunk + i <= s.columns)
                add_dot(i, row[residual + chunk + i], w);
    }

    // Takes the new column through the rotations. Returns whether the basis should grow further.
    BATCHLAS_DEVICE_FUNCTION bool add_column(R below) {
        const int j = s.columns;
        T top = scalars(hessenberg)[0];
#pragma unroll 2
        for (int i = 0; i < j; i++) {
            const T cosine = scalars(cosines)[i], next = scalars(hessenberg)[i + 1];
            const R sine = real_part(scalars(sines)[i]);
            if (space.leads())
                triangle(i, j) = multiply_add(conjugate(cosine), top, sine * next);
            top = multiply_add(cosine, next, -sine * top);
        }
        const R pivot = sqrt(squared_modulus(top) + below * below);
        if (!usable(number<T>(pivot)))
            return false;
        const R inverse = 1 / pivot;
        if (space.leads()) {
            triangle(j, j) = number<T>(inverse);
            scalars(cosines)[j] = inverse * top, scalars(sines)[j] = number<T>(inverse * below);
            scalars(coefficients)[j] = conjugate(inverse * top) * s.rho;
        }
        s.rho = -inverse * below * s.rho;
        s.alpha = quotient(number<T>(1), number<T>(below));
        s.columns++, count_step();
        return goes_on(number<T>(squared_modulus(s.rho))) && s.columns < system.all.limits.restart &&
               below > epsilon<R> * pivot;
    }

    BATCHLAS_DEVICE_FUNCTION void solve_triangle() const {
        T *const y = scalars(coefficients);
#pragma unroll 1
        for (int i = s.columns - 1; i >= 0; i--) {
            T sum = y[i];
#pragma unroll 4
            for (int j = i + 1; j < s.columns; j++)
                sum = multiply_add(-triangle(i, j), y[j], sum);
            y[i] = triangle(i, i) * sum;
        }
    }

    // Gram-Schmidt is classical within a chunk of the basis, and modified from chunk to chunk.
    BATCHLAS_DEVICE_FUNCTION void orthogonalise() {
        const bool last = s.chunk + most_sums > s.columns;
        this->template over_rows<most_sums>(
            [&](auto &row) {
                T w = row[residual + s.columns + 1];
#pragma unroll
                for (int i = 0; i < most_sums; i++)
                    if (s.chunk + i <= s.columns)
                        w = multiply_add(-s.projections[i], row[residual + s.chunk + i], w);
                row[residual + s.columns + 1] = w;
                if (last)
                    add_square(0, w);
                else
                    project(row, w, s.chunk + most_sums);
            },
            [&] {
                if (!last)
                    return keep_projections(s.chunk + most_sums);
                s.phase = add_column(sqrt(real_part(sums[0]))) ? Phase::gmres_normalise : Phase::gmres_meet;
                if (s.phase == Phase::gmres_meet && space.leads())
                    solve_triangle();
            });
    }

    BATCHLAS_DEVICE_FUNCTION void gmres() {
        switch (s.phase) {
        case Phase::gmres_normalise:
            return this->template over_rows<0>(
                [&](auto &row) {
                    precondition(row, row[residual + s.columns] = s.alpha * row[residual + s.columns]);
                },
                [&] { precondition_before(Phase::gmres_product); });
        case Phase::gmres_product:
            return this->template over_products<most_sums>(
                [&](auto &row, T product) { project(row, row[residual + s.columns + 1] = product, 0); },
                [&] { keep_projections(0); });
        case Phase::gmres_orthogonalise:
            return orthogonalise();
        case Phase::gmres_meet: // for the leading thread's solution
            return this->template phase<0>([] {}, [&] { s.phase = Phase::gmres_combine; });
        case Phase::gmres_combine:
            return this->template over_rows<0>(
                [&](auto &row) {
                    T sum = {};
#pragma unroll 4
                    for (int j = 0; j < s.columns; j++)
                        sum = multiply_add(scalars(coefficients)[j], row[residual + j], sum);
                    precondition(row, sum);
                },
                [&] { precondition_before(Phase::gmres_add); });
        default:
            return this->template over_rows<0>(
                [&](auto &row) { row.z() = row[solution] = row[solution] + row.z(); },
                [&] { s.phase = Phase::residual; });
        }
    }

    BATCHLAS_DEVICE_FUNCTION void advance() {
        if (space.method() == BATCHLAS_BY_GMRES && this->iterates())
            gmres();
        else
            Base::advance();
    }
};

} // namespace
