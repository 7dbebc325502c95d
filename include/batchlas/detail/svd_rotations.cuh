// The SVD of a small item by rotations alone, in one thread's registers. One-sided Jacobi makes the columns of
// A V orthogonal. Sorted by length, they have a QR factorisation whose R is diagonal, and whose Q is
// orthonormal at any rank (McAdams, Selle, Tamstorf, Teran and Sifakis).
#pragma once

#include <batchlas/detail/rotation.cuh>
#include <batchlas/detail/scaling.cuh>

namespace batchlas::detail {

// A = U R V^H for M >= N, with det U = det V = 1. So of a real square item, only R's last entry may be
// negative. Arrays hold columns.
template <class T, int M, int N> struct RotationSvd {
    using R = Real<T>;
    static constexpr int most_sweeps = 30;

    T a[N][M]; // it ends as R
    T u[M][M], v[N][N];
    R squares[N]; // of the singular values, descending
    ItemScaling<R> scaling;

    BATCHLAS_ANYWHERE static R length_squared(const T (&x)[M]) {
        R sum = 0;
        unrolled<M>([&](int i) { sum = add_square(x[i], sum); });
        return sum;
    }

    // Says whether that took a rotation. The error that is left is small beside the longer column.
    BATCHLAS_ANYWHERE bool orthogonalise(int p, int q) {
        const R pp = length_squared(a[p]), qq = length_squared(a[q]);
        T pq = {};
        unrolled<M>([&](int i) { pq = multiply_add(conjugate(a[p][i]), a[q][i], pq); });
        if (weight_of(pq) <= 4 * epsilon<R> * (max_of(pp, qq) + epsilon<R>))
            return false;
        const R run = jacobi_denominator(R(0.5) * (qq - pp), squared_modulus(pq)),
                inverse = R(copysign(inverse_root(add_square(pq, run * run)), run));
        const auto rotation = Rotation<T>::of(inverse * run, inverse * pq);
        unrolled<M>([&](int i) { rotation.apply(a[p][i], a[q][i]); });
        unrolled<N>([&](int i) { rotation.apply(v[p][i], v[q][i]); });
        return true;
    }

    // A quarter turn exchanges two columns, and keeps the determinant.
    BATCHLAS_ANYWHERE void sort(int p, int q) {
        const R of_p = squares[p], of_q = squares[q];
        const auto turn = [&](T &x, T &y) {
            const T old_x = x;
            x = choose(of_p < of_q, y, x);
            y = choose(of_p < of_q, -old_x, y);
        };
        unrolled<M>([&](int i) { turn(a[p][i], a[q][i]); });
        unrolled<N>([&](int i) { turn(v[p][i], v[q][i]); });
        squares[p] = max_of(of_p, of_q);
        squares[q] = min_of(of_p, of_q);
    }

    // Zeroes row q of column p by a Givens rotation.
    BATCHLAS_ANYWHERE void eliminate(int p, int q) {
        const R sum = add_square(a[p][p], squared_modulus(a[p][q])), inverse = inverse_root(sum);
        const T c = choose(sum < tiny<R>, number<T>(1), inverse * a[p][p]),
                s = choose(sum < tiny<R>, T{}, inverse * a[p][q]);
        const auto mix = [](T c, T s, T &x, T &y) {
            const T old_x = x;
            x = multiply_add(s, y, c * x);
            y = multiply_add(-conjugate(s), old_x, conjugate(c) * y);
        };
        unrolled<N>([&](int j) {
            if (j >= p)
                mix(conjugate(c), conjugate(s), a[j][p], a[j][q]);
        });
        unrolled<M>([&](int i) { mix(c, s, u[p][i], u[q][i]); });
    }

    template <int End, class Body> BATCHLAS_ANYWHERE static void each_pair(Body body) {
#pragma unroll
        for (int p = 0; p < N; p++)
#pragma unroll
            for (int q = 0; q < End; q++)
                if (p < q)
                    body(p, q);
    }

    // Of the item whose entries are entry(i, j). Returns the number of pairs that did not converge. One that is
    // not finite is taken as 0.
    template <class Entry> BATCHLAS_ANYWHERE int decompose(Entry entry) {
        int magnitude = 0, rotations = 1;
        unrolled<M * N>([&](int at) {
            magnitude = max_of(magnitude, magnitude_of(a[at / M][at % M] = entry(at % M, at / M)));
        });
        scaling = ItemScaling<R>::of(magnitude);
        unrolled<M * N>(
            [&](int at) { a[at / M][at % M] = choose(scaling.finite, scaling(a[at / M][at % M]), T{}); });
        unrolled<N * N>([&](int at) { v[at / N][at % N] = number<T>(R(at / N == at % N)); });
#pragma unroll 1
        for (int sweep = 0; rotations && sweep < most_sweeps; sweep++) {
            rotations = 0;
            each_pair<N>([&](int p, int q) { rotations += int(orthogonalise(p, q)); });
        }
        unrolled<N>([&](int j) { squares[j] = length_squared(a[j]); });
        each_pair<N>([&](int p, int q) { sort(p, q); });
        unrolled<M * M>([&](int at) { u[at / M][at % M] = number<T>(R(at / M == at % M)); });
        each_pair<M>([&](int p, int q) { eliminate(p, q); });
        return rotations;
    }

    // Moves the phase of R's last entry to U, which may so become a reflection.
    BATCHLAS_ANYWHERE void make_values_positive() {
        const T last = a[N - 1][N - 1];
        T phase = number<T>(real_part(last) < 0 ? -1 : 1);
        if constexpr (is_complex<T>)
            phase = choose(squared_modulus(last) < tiny<R>, phase, inverse_root(squared_modulus(last)) * last);
        a[N - 1][N - 1] = conjugate(phase) * last;
        unrolled<M>([&](int i) { u[N - 1][i] = phase * u[N - 1][i]; });
    }

    // The singular values at the item's own scale, with the sign of R's last entry.
    BATCHLAS_ANYWHERE R value(int k) const {
        return scaling.unscale * R(copysign(sqrt(squares[k]), k == N - 1 ? real_part(a[k][k]) : R(1)));
    }

    // Entries of the polar factors U V^H and V R V^H. The second is exactly Hermitian.
    BATCHLAS_ANYWHERE T unitary_factor(int i, int j) const {
        T sum = {};
        unrolled<N>([&](int k) { sum = multiply_add(u[k][i], conjugate(v[k][j]), sum); });
        return sum;
    }

    BATCHLAS_ANYWHERE T hermitian_factor(int i, int j) const {
        T sum = {};
        unrolled<N>([&](int k) {
            sum = multiply_add(real_part(a[k][k]) * v[k][max_of(i, j)], conjugate(v[k][min_of(i, j)]), sum);
        });
        return scaling.unscale * number<T>(real_part(sum), i == j  ? 0
                                                           : i > j ? imaginary_part(sum)
                                                                   : -imaginary_part(sum));
    }
};

} // namespace batchlas::detail
