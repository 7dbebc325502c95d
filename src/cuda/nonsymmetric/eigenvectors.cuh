// Eigenvectors from a Schur form, by back substitution as in LAPACK's trevc, with a lane for each. A real
// item's conjugate pair shares its two columns, for the real and the imaginary part.
#pragma once

#include "cuda/nonsymmetric/schur.cuh"

namespace {

// The vector that begins in column k of a matrix.
template <class T> struct PackedVector {
    using Entry = Complex<Real<T>>;

    T *data;
    int step, to_imaginary; // the latter is 0 unless it is a pair's

    BATCHLAS_DEVICE_FUNCTION static PackedVector of(Matrix<T, int> x, int k, bool pair) {
        return {&x(0, k), x.down, pair ? x.across : 0};
    }

    BATCHLAS_DEVICE_FUNCTION Entry operator[](int i) const {
        if constexpr (is_complex<T>)
            return data[i * step];
        else
            return {data[i * step], to_imaginary ? data[i * step + to_imaginary] : 0};
    }

    BATCHLAS_DEVICE_FUNCTION void set(int i, Entry x) const {
        data[i * step] = number<T>(x.re, x.im);
        if (!is_complex<T> && to_imaginary)
            data[i * step + to_imaginary] = number<T>(x.im);
    }
};

// x y + z, where x may be real.
template <class T, class R> BATCHLAS_DEVICE_FUNCTION Complex<R> add_multiple(T x, Complex<R> y, Complex<R> z) {
    if constexpr (is_complex<T>)
        return multiply_add(x, y, z);
    else
        return {multiply_add(x, y.re, z.re), multiply_add(x, y.im, z.im)};
}

// Solves [d b; c d] (x, y) = (x, y), pivoting on the largest entry. Pivots are raised to `least`.
template <class R>
BATCHLAS_DEVICE_FUNCTION void solve_block(Complex<R> d, R b, R c, Complex<R> &x, Complex<R> &y, R least) {
    using C = Complex<R>;
    const auto inverse = [&](C pivot) {
        return reciprocal(choose(weight_of(pivot) < least, C{least, 0}, pivot));
    };
    const bool swaps_cols = fabs(b) > fabs(c) && fabs(b) > weight_of(d),
               swaps_rows = !swaps_cols && fabs(c) > weight_of(d), on_diagonal = !swaps_cols && !swaps_rows;
    const C pivot = inverse(choose(on_diagonal, d, C{swaps_cols ? b : c, 0})),
            beside = choose(on_diagonal, C{b, 0}, d), multiplier = pivot * choose(on_diagonal, C{c, 0}, d),
            corner = choose(on_diagonal, d, C{swaps_cols ? c : b, 0}), top = choose(swaps_rows, y, x);
    const C second = inverse(corner - multiplier * beside) * (choose(swaps_rows, x, y) - multiplier * top),
            first = pivot * (top - beside * second);
    x = choose(swaps_cols, second, first);
    y = choose(swaps_cols, first, second);
}

// The eigenvectors of h make an upper triangle. It is kept, transposed, in the space below h's subdiagonal, for
// which h has two more rows. The entry h(n, n - 1) must be 0.
template <class T> BATCHLAS_DEVICE_FUNCTION Matrix<T, int> triangle_of(const Schur<T> &s) {
    return {s.h.data + 2, s.h.across, 1};
}

// Writes the first entries of a vector, from k on. A pair's second has no real part, which is the 0 on h's
// subdiagonal that ends its block.
template <class T> BATCHLAS_DEVICE_FUNCTION void start_vector(const Schur<T> &s, int k, bool pair) {
    using R = Real<T>;
    const Matrix<T, int> x = triangle_of(s);
    x(k, k) = number<T>(1);
    if (!pair)
        return;
    const R above = sqrt(weight_of(s.h(k, k + 1))), below = sqrt(weight_of(s.h(k + 1, k))),
            scale = Scaling<R>::of(magnitude_of(above + below)).scale;
    x(k, k) = number<T>(R(copysign(scale * above, real_part(s.h(k, k + 1)))));
    x(k, k + 1) = T{};
    x(k + 1, k + 1) = number<T>(scale * below);
}

// All lanes go up the rows together, so that they read the same entries of h.
template <class T> BATCHLAS_DEVICE_FUNCTION void substitute_back(const Schur<T> &s, int k) {
    using R = Real<T>;
    using C = Complex<R>;
    constexpr R most = 0x1p20; // under which the next entry cannot overflow
    const bool pair = s.has_pair_at(k);
    const auto x = PackedVector<T>::of(triangle_of(s), k, pair);
    const C value = s.eigenvalue(k);
    const R least = max_of(2 * epsilon<R> * weight_of(value), +tiny<R>);
    start_vector(s, k, pair);
#pragma unroll 1
    for (int i = s.n - 1, top = 0; i >= 0; i = top - 1) {
        top = i - s.has_pair_at(i - 1);
        if (i >= k)
            continue;
        C upper = {}, lower = {};
#pragma unroll 2
        for (int j = i + 1; j <= k + pair; j++) {
            lower = add_multiple(-s.h(i, j), x[j], lower);
            if constexpr (!is_complex<T>)
                upper = add_multiple(-s.h(top, j), x[j], upper);
        }
        const C gap = C{real_part(s.h(i, i)), imaginary_part(s.h(i, i))} - value;
        if (!is_complex<T> && top < i)
            solve_block(gap, real_part(s.h(top, i)), real_part(s.h(i, top)), upper, lower, least);
        else
            upper = lower = reciprocal(choose(weight_of(gap) < least, C{least, 0}, gap)) * lower;
        x.set(top, upper);
        x.set(i, lower);
        const R size = max_of(weight_of(upper), weight_of(lower));
        if (size <= most)
            continue;
        const R scale = Scaling<R>::of(magnitude_of(size)).scale;
#pragma unroll 1
        for (int j = top; j <= k; j++)
            x.set(j, scale * x[j]);
        if (pair)
            triangle_of(s)(k + 1, k + 1) = scale * triangle_of(s)(k + 1, k + 1);
    }
}

// Gives a vector the length 1, and makes its largest entry real and positive.
template <class T> BATCHLAS_DEVICE_FUNCTION void normalise(PackedVector<T> x, int n) {
    using R = Real<T>;
    int magnitude = 0, peak = 0;
#pragma unroll 2
    for (int i = 0; i < n; i++)
        magnitude = max_of(magnitude, magnitude_of(x[i]));
    const R scale = Scaling<R>::of(magnitude).scale;
    R squares = 0, lost = 0, largest = 0; // Kahan's sum, since equal terms all round the same way
#pragma unroll 2
    for (int i = 0; i < n; i++) {
        const R square = squared_modulus(scale * x[i]), term = square - lost, sum = squares + term;
        lost = (sum - squares) - term;
        squares = sum;
        peak = square > largest ? i : peak;
        largest = max_of(largest, square);
    }
    const Complex<R> factor = inverse_root(squares * largest) * conjugate(scale * x[peak]);
    update_range(
        0, n, [&](int i) { return factor * (scale * x[i]); },
        [&](int i, Complex<R> y) {
            x.set(i, {y.re, i == peak ? 0 : y.im});
        });
}

// v receives the unit eigenvectors of D z h z^H D^-1, where D(i, i) = row_factor(i). It may be z.
template <class T, class RowFactor>
BATCHLAS_DEVICE_FUNCTION void find_eigenvectors(const Schur<T> &s, Matrix<T, int> v, RowFactor row_factor) {
    const Matrix<T, int> x = triangle_of(s);
    s.group.each(0, s.n, [&](int k) {
        if (!s.has_pair_at(k - 1))
            substitute_back(s, k);
    });
    s.group.sync();
    s.group.each(0, s.n, [&](int i) {
        const Real<T> factor = row_factor(i);
#pragma unroll 1
        for (int k = s.n - 1; k >= 0; k--) {
            T sum = {};
#pragma unroll 4
            for (int j = 0; j <= k; j++)
                sum = multiply_add(s.z(i, j), x(j, k), sum);
            v(i, k) = factor * sum;
        }
    });
    s.group.sync();
    s.group.each(0, s.n, [&](int k) {
        if (!s.has_pair_at(k - 1))
            normalise(PackedVector<T>::of(v, k, s.has_pair_at(k)), s.n);
    });
    s.group.sync();
}

template <class T> BATCHLAS_DEVICE_FUNCTION Matrix<T, int> with_columns_reversed(Matrix<T, int> x, int n) {
    return {x.data + max_of(n - 1, 0) * x.across, 1, -x.across};
}

// Turns a Schur form into that of the adjoint, whose right eigenvectors are the left ones in reverse order.
template <class T> BATCHLAS_DEVICE_FUNCTION void take_adjoint(Schur<T> &s) {
    const int last = s.n - 1;
    s.group.each(0, s.n, [&](int i) {
#pragma unroll 1
        for (int j = max_of(i - 1, 0); i + j <= last; j++) {
            const T x = s.h(i, j), y = s.h(last - j, last - i);
            s.h(i, j) = conjugate(y);
            s.h(last - j, last - i) = conjugate(x);
        }
    });
    s.z = with_columns_reversed(s.z, s.n);
    s.group.sync();
}

} // namespace
