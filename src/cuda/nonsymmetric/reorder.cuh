// Reordering a Schur form by Bai and Demmel's direct exchanges of neighbouring blocks, as in LAPACK's trsen.
#pragma once

#include "cuda/nonsymmetric/schur.cuh"

namespace {

// Gaussian elimination with partial pivoting on `size` equations, whose right-hand side is column `size` and
// receives the solution. Pivots are raised to `least`.
template <class T, int N>
BATCHLAS_DEVICE_FUNCTION void solve_small_system(T (&a)[N][N + 1], int size, Real<T> least) {
#pragma unroll 1
    for (int k = 0; k < size; k++) {
#pragma unroll 1
        for (int i = k + 1; i < size; i++)
#pragma unroll 1
            for (int j = weight_of(a[i][k]) > weight_of(a[k][k]) ? k : size + 1; j <= size; j++)
                exchange_values(a[i][j], a[k][j]);
        a[k][k] = reciprocal(choose(weight_of(a[k][k]) < least, number<T>(least), a[k][k]));
#pragma unroll 1
        for (int i = k + 1; i < size; i++)
#pragma unroll 1
            for (int j = k + 1; j <= size; j++)
                a[i][j] = multiply_add(-(a[i][k] * a[k][k]), a[k][j], a[i][j]);
    }
#pragma unroll 1
    for (int k = size - 1; k >= 0; k--) {
        a[k][size] = a[k][k] * a[k][size];
#pragma unroll 1
        for (int i = 0; i < k; i++)
            a[i][size] = multiply_add(-a[i][k], a[k][size], a[i][size]);
    }
}

// For [A C; 0 B] at k, where A has order p and B order q. If A X - X B = C, then [-X; I] spans B's invariant
// subspace, and `basis` receives a multiple of its columns. Returns the largest entry of the three blocks.
template <class T>
BATCHLAS_DEVICE_FUNCTION Real<T> find_subspace(const Schur<T> &s, int k, int p, int q, T (&basis)[2][4]) {
    using R = Real<T>;
    constexpr int most = is_complex<T> ? 1 : 4;
    const Matrix<T, int> h = s.h.from(k, k);
    R largest = 0;
#pragma unroll 1
    for (int at = 0; at < (p + q) * 4; at++)
        largest = at % 4 < p + q ? max_of(largest, weight_of(h(at % 4, at / 4))) : largest;
    const R scale = Scaling<R>::of(magnitude_of(largest)).scale;
    const int size = is_complex<T> ? 1 : p * q, shift = p - 1; // unknown e is X(e & shift, e >> shift)
    T system[most][most + 1];
#pragma unroll 1
    for (int e = 0; e < size; e++) {
        const int i = e & shift, j = e >> shift;
#pragma unroll 1
        for (int f = 0; f < size; f++)
            system[e][f] = scale * (choose(f >> shift == j, h(i, f & shift), T{}) -
                                    choose((f & shift) == i, h(p + (f >> shift), p + j), T{}));
        system[e][size] = scale * h(i, p + j);
    }
    solve_small_system(system, size, epsilon<R>);
    int magnitude = magnitude_of(R(1));
#pragma unroll 1
    for (int e = 0; e < size; e++)
        magnitude = max_of(magnitude, magnitude_of(system[e][size]));
    const R unit = Scaling<R>::of(magnitude).scale;
#pragma unroll
    for (int j = 0; j < 2; j++)
#pragma unroll
        for (int i = 0; i < 4; i++)
            basis[j][i] = j >= q  ? T{}
                          : i < p ? -unit * system[(j << shift) + i][size]
                                  : number<T>(i == p + j ? unit : 0);
    return largest;
}

// Exchanges those two blocks, unless q is 0. Returns whether what it drops below them is negligible.
template <class T> BATCHLAS_DEVICE_FUNCTION bool exchange_blocks(const Schur<T> &s, int k, int p, int q) {
    using R = Real<T>;
    T basis[2][4] = {};
    const R largest = q ? find_subspace(s, k, p, q, basis) : 0;
    s.group.sync();
#pragma unroll 1
    for (int j = 0; j < s.group.longest(q); j++) {
        const auto reflector = ShortReflector<T>::of(basis[0][0], basis[0][1], basis[0][2]);
        s.transform(reflector, k + j, p == 2, {k, j < q ? s.n : 0}, {0, j < q ? k + p + q : 0}, [] {});
        reflector.apply(basis[1][0], basis[1][1], basis[1][2]);
#pragma unroll
        for (int i = 0; i < 3; i++)
            basis[0][i] = basis[1][i + 1];
    }
    R dropped = 0;
    s.group.each(0, p * q, [&](int at) {
        T &x = s.h(k + q + at % p, k + at / p);
        dropped = max_of(dropped, weight_of(x));
        x = T{};
    });
    s.group.sync();
    return s.group.largest(dropped) <= 20 * epsilon<R> * max_of(largest, epsilon<R>);
}

// Moves the eigenvalues that `is_chosen` takes to the top, in their order, and returns their number; or -1 if
// an exchange has failed. The blocks that move lose their standard form.
template <class T, class Choice> BATCHLAS_DEVICE_FUNCTION int reorder(const Schur<T> &s, Choice is_chosen) {
    int count = 0, next = 0, at = 0, size = 0; // the block of `size` rows that is moving begins at `at`
    for (bool failed = false;;) {
        while (at == count && (size || next < s.n)) {
            count += size;
            size = 0;
            for (at = count; !size && next < s.n; next += 1 + s.has_pair_at(next))
                if (is_chosen(s.eigenvalue(next)))
                    at = next, size = 1 + s.has_pair_at(next);
        }
        const bool moves = !failed && at > count;
        if (!s.group.any(moves))
            return failed ? -1 : count;
        const int above = moves && s.has_pair_at(at - 2) ? 2 : 1;
        at -= moves ? above : 0;
        failed |= !exchange_blocks(s, at, above, moves ? size : 0);
    }
}

} // namespace
