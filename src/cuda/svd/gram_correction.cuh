// Corrects nearly orthogonal columns B = X V from H = B^H B, whose small entries are accurate where those of
// X^H X were not. All of Jacobi's rotations are made at once, to first order, as in Ogita and Aishima's
// refinement: B and V are multiplied by I + W, where W(i, j) = H(i, j) / (H(j, j) - H(i, i)). What is left is
// of the second order, so it is below the rounding errors if W and the cosines are below sqrt(eps). Two values
// can be too close for that. Their columns are then only moved apart, without V, which is right if it changes B
// by no more than rounding would.
#pragma once

#include "cuda/svd/operand.cuh"
#include <batchlas/detail/svd_jacobi.cuh>

namespace {

// Of one pair of columns.
template <class T> struct Correction {
    using R = Real<T>;

    T left, right; // W(i, j) for B, and for V
    bool suffices; // the pair needs nothing more
    bool helps;    // W is small enough for I + W + W^2 / 2 to be unitary

    // The bound on |W(i, j)|^2 for that. The error is W^4 / 4, and W may have k entries of this size in a
    // column.
    BATCHLAS_DEVICE_FUNCTION static R small_for(int k) { return 2 * sqrt(epsilon<R> / (R(k) * sqrt(R(k)))); }

    // The first arguments are H(i, j), H(i, i) and H(j, j), scaled so that the largest diagonal entry is
    // near 1.
    BATCHLAS_DEVICE_FUNCTION static Correction of(T coupling, R ii, R jj, R small) {
        constexpr R negligible = 2 * epsilon<R>, rounding = 16 * epsilon<R>;
        const R gap = jj - ii, least = min_of(ii, jj);
        const T angle = choose(gap != 0, reciprocal(gap) * coupling, number<T>(1)),
                shift = -reciprocal(ii + jj) * coupling;
        const R steepness = squared_modulus(angle), moved = squared_modulus(shift) * (ii + jj);
        const bool separates = !(steepness <= negligible) && moved <= rounding * rounding;
        const bool rotates = !separates && steepness <= small;
        const T left = choose(rotates, angle, choose(separates, shift, T{}));
        const bool helps = (rotates || separates) && least > epsilon<R> * epsilon<R> * epsilon<R> * epsilon<R>;
        // The shorter column changes most, by about the cosine.
        return {left, choose(rotates, angle, T{}),
                helps && squared_modulus(left) * max_of(ii, jj) <= negligible * least, helps};
    }
};

// The squared lengths of B's columns, in shared memory. The whole block calls each function.
template <class R> struct Lengths {
    int k;
    R *squares; // times `scale`
    int *places;
    R scale = 1;

    // Returns whether the squares, and products far below them, are within the range. `of_warps` is free shared
    // memory.
    template <class Entry> BATCHLAS_DEVICE_FUNCTION bool measure(Entry diagonal, int *of_warps) {
        int magnitude = 0;
        for (int j = int(threadIdx.x); j < k; j += int(blockDim.x))
            magnitude = max_of(magnitude, magnitude_of(squares[j] = diagonal(j)));
        magnitude = block_max(magnitude, of_warps);
        scale = Scaling<R>::of(magnitude).scale;
        bool sound = magnitude < magnitude_of(R(1) / (tiny<R> * tiny<R>));
        for (int j = int(threadIdx.x); j < k; j += int(blockDim.x)) {
            sound &= squares[j] > tiny<R> * tiny<R> / epsilon<R>;
            squares[j] *= scale;
        }
        return __syncthreads_and(sound);
    }

    BATCHLAS_DEVICE_FUNCTION void sort() const {
        for (int j = int(threadIdx.x); j < k; j += int(blockDim.x))
            places[j] = descending_place(squares, k, j);
        __syncthreads();
    }

    // Writes the singular values, and their reciprocals in the columns' order.
    BATCHLAS_DEVICE_FUNCTION void store(const AdjointMatrix<R> &values, R unscale, R *inverses) const {
        for (int j = int(threadIdx.x); j < k; j += int(blockDim.x)) {
            const R length = sqrt(squares[j] / scale);
            values.set(0, places[j], length * unscale);
            inverses[j] = 1 / length;
        }
        __syncthreads();
    }
};

} // namespace
