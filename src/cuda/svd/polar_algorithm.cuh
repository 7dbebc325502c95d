// The SVD of a small real item by rotations alone, in one thread's registers. One-sided Jacobi makes the
// columns of A V orthogonal. Sorted by length, they have a QR factorisation whose R is diagonal, and whose Q is
// orthonormal at any rank (McAdams, Selle, Tamstorf, Teran and Sifakis).
#pragma once

#include "device/rotation.cuh"
#include "device/scaling.cuh"

namespace {

// A = U diag(s) V^T with det U = det V = 1, so only the last value may be negative. Arrays hold columns.
template <class R, int N> struct RotationSvd {
    static constexpr int most_sweeps = 30;

    R a[N][N]; // with entries near 1; it ends as diag(s)
    R u[N][N], v[N][N];

    BATCHLAS_DEVICE_FUNCTION static R dot(const R (&x)[N], const R (&y)[N]) {
        R sum = x[0] * y[0];
#pragma unroll
        for (int i = 1; i < N; i++)
            sum = multiply_add(x[i], y[i], sum);
        return sum;
    }

    BATCHLAS_DEVICE_FUNCTION static void rotate(Rotation<R> rotation, R (&x)[N], R (&y)[N]) {
#pragma unroll
        for (int i = 0; i < N; i++)
            rotation.apply(x[i], y[i]);
    }

    // Says whether that took a rotation. The error that is left is small beside the longer column.
    BATCHLAS_DEVICE_FUNCTION bool orthogonalise(int p, int q) {
        const R pp = dot(a[p], a[p]), qq = dot(a[q], a[q]), pq = dot(a[p], a[q]);
        if (fabs(pq) <= 4 * epsilon<R> * (max_of(pp, qq) + epsilon<R>))
            return false;
        const R run = jacobi_denominator(R(0.5) * (qq - pp), pq * pq),
                inverse = R(copysign(inverse_root(multiply_add(run, run, pq * pq)), run));
        const auto rotation = Rotation<R>::of(inverse * run, inverse * pq);
        rotate(rotation, a[p], a[q]);
        rotate(rotation, v[p], v[q]);
        return true;
    }

    // A quarter turn exchanges two columns, and keeps the determinant.
    BATCHLAS_DEVICE_FUNCTION void sort(int p, int q) {
        const bool turns = dot(a[p], a[p]) < dot(a[q], a[q]);
#pragma unroll
        for (int i = 0; i < N; i++) {
            const R of_a = a[p][i], of_v = v[p][i];
            a[p][i] = turns ? a[q][i] : of_a, a[q][i] = turns ? -of_a : a[q][i];
            v[p][i] = turns ? v[q][i] : of_v, v[q][i] = turns ? -of_v : v[q][i];
        }
    }

    // Zeroes row q of column p by a Givens rotation.
    BATCHLAS_DEVICE_FUNCTION void eliminate(int p, int q) {
        const R squares = multiply_add(a[p][p], a[p][p], a[p][q] * a[p][q]), inverse = inverse_root(squares);
        const bool negligible = squares < tiny<R>;
        const auto rotation =
            Rotation<R>::of(negligible ? 1 : inverse * a[p][p], negligible ? 0 : -inverse * a[p][q]);
#pragma unroll
        for (int j = 0; j < N; j++)
            if (j >= p)
                rotation.apply(a[j][p], a[j][q]);
        rotate(rotation, u[p], u[q]);
    }

    template <class Body> BATCHLAS_DEVICE_FUNCTION static void each_pair(Body body) {
#pragma unroll
        for (int p = 0; p < N; p++)
#pragma unroll
            for (int q = 0; q < N; q++)
                if (p < q)
                    body(p, q);
    }

    // Returns the number of pairs that did not converge.
    BATCHLAS_DEVICE_FUNCTION int decompose() {
#pragma unroll
        for (int at = 0; at < N * N; at++)
            u[at / N][at % N] = v[at / N][at % N] = R(at / N == at % N);
        int rotations = 1;
#pragma unroll 1
        for (int sweep = 0; rotations && sweep < most_sweeps; sweep++) {
            rotations = 0;
            each_pair([&](int p, int q) { rotations += int(orthogonalise(p, q)); });
        }
        each_pair([&](int p, int q) { sort(p, q); });
        each_pair([&](int p, int q) { eliminate(p, q); });
        return rotations;
    }

    // Moves the last value's sign to U, which may become a reflection.
    BATCHLAS_DEVICE_FUNCTION void make_values_positive() {
        const R sign = a[N - 1][N - 1] < 0 ? -1 : 1;
        a[N - 1][N - 1] *= sign;
#pragma unroll
        for (int i = 0; i < N; i++)
            u[N - 1][i] *= sign;
    }

    // Entries of the polar factors U V^T and V diag(s) V^T. The second is exactly symmetric.
    BATCHLAS_DEVICE_FUNCTION R orthogonal_factor(int i, int j) const {
        R sum = 0;
#pragma unroll
        for (int k = 0; k < N; k++)
            sum = multiply_add(u[k][i], v[k][j], sum);
        return sum;
    }

    BATCHLAS_DEVICE_FUNCTION R symmetric_factor(int i, int j) const {
        R sum = 0;
#pragma unroll
        for (int k = 0; k < N; k++)
            sum = multiply_add(a[k][k], v[k][i] * v[k][j], sum);
        return sum;
    }
};

} // namespace
