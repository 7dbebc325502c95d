// Cyclic two-sided Jacobi, in one thread's registers.
#pragma once

#include <batchlas/detail/rotation.cuh>
#include <batchlas/detail/scaling.cuh>

namespace batchlas::detail {

template <class T, int N, bool Vectors> struct Jacobi {
    using R = Real<T>;
    static constexpr int most_sweeps = 30;

    R d[N];
    T a[N][N]; // above the diagonal
    T v[N][N];

    // Returns the largest magnitude.
    template <class Entry> BATCHLAS_ANYWHERE int fetch(Entry entry) {
        int magnitude = 0;
#pragma unroll
        for (int j = 0; j < N; j++)
#pragma unroll
            for (int i = 0; i <= j; i++) {
                a[i][j] = entry(i, j);
                magnitude = max_of(magnitude, magnitude_of(a[i][j]));
            }
        return magnitude;
    }

    // Scales what was fetched, and starts the vectors as the identity.
    BATCHLAS_ANYWHERE ItemScaling<R> scale(int magnitude) {
        const auto scaling = ItemScaling<R>::of(magnitude);
#pragma unroll
        for (int j = 0; j < N; j++) {
            d[j] = scaling(real_part(a[j][j]));
#pragma unroll
            for (int i = 0; i < N; i++) {
                v[i][j] = number<T>(R(i == j));
                if (i < j)
                    a[i][j] = scaling(a[i][j]);
            }
        }
        return scaling;
    }

    // Zeroes a[p][q], and says whether that took a rotation.
    BATCHLAS_ANYWHERE bool rotate(int p, int q) {
        const R squared = squared_modulus(a[p][q]);
        // The item has been scaled to entries near 1, so epsilon^2 counts as nothing whatever the diagonal.
        constexpr R small = epsilon<R> * epsilon<R>;
        if (squared <= multiply_add(small, R(fabs(d[p] * d[q])), small * small))
            return false;
        const R run = jacobi_denominator(R(0.5) * (d[q] - d[p]), squared);
        const R inverse = R(copysign(inverse_root(multiply_add(run, run, squared)), run));
        const R change = squared * reciprocal(run);
        const auto rotation = Rotation<T>::of(inverse * run, inverse * a[p][q]);
        d[p] -= change;
        d[q] += change;
        a[p][q] = T{};
#pragma unroll
        for (int i = 0; i < N; i++) {
            if (i != p && i != q) {
                T left = i < p ? a[i][p] : conjugate(a[p][i]), right = i < q ? a[i][q] : conjugate(a[q][i]);
                rotation.apply(left, right);
                a[min_of(i, p)][max_of(i, p)] = i < p ? left : conjugate(left);
                a[min_of(i, q)][max_of(i, q)] = i < q ? right : conjugate(right);
            }
            if constexpr (Vectors)
                rotation.apply(v[i][p], v[i][q]);
        }
        return true;
    }

    // Returns the number of off-diagonal entries that did not converge.
    BATCHLAS_ANYWHERE int diagonalise() {
        int rotations = 1;
#pragma unroll 1
        for (int sweep = 0; rotations && sweep < most_sweeps; sweep++) {
            rotations = 0;
#pragma unroll
            for (int p = 0; p < N; p++)
#pragma unroll
                for (int q = 0; q < N; q++)
                    if (p < q)
                        rotations += int(rotate(p, q));
        }
        return rotations;
    }

    BATCHLAS_ANYWHERE int rank_of(int j, int n) const {
        int rank = 0;
#pragma unroll
        for (int i = 0; i < N; i++)
            rank += int(i < n && (i < j ? d[i] <= d[j] : d[i] < d[j]));
        return rank;
    }
};

} // namespace batchlas::detail
