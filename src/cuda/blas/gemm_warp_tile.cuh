// A warp's share of a product in double precision, on the tensor cores. They round as fused multiply-adds do,
// and need an eighth of the loads that threads working alone do.
#pragma once

#include "cuda/blas/gemm_register_tile.cuh"

namespace {

// 2 x 2 blocks of 8 x 8 entries.
template <class T> struct WarpTile {
    static constexpr int threads = warp_size, width = 16, rows = 16, cols = 16;

    const int major = int(threadIdx.x) % warp_size / 4, minor = int(threadIdx.x) % 4;
    const int row, col, m, n;
    Vec<double, 2> re[2][2] = {}, im[2][2] = {};

    // Warp tile (i, j) of a tile of m x n.
    BATCHLAS_DEVICE_FUNCTION WarpTile(int i, int j, int, int, int m, int n)
        : row(i * rows), col(j * cols), m(m), n(n) {}

    template <int Unroll, class Index>
    BATCHLAS_DEVICE_FUNCTION void multiply(Matrix<T, Index> a, Matrix<T, Index> b, Index k, bool conjugates_b) {
#pragma unroll 1
        for (Index first = 0; first < k; first += 4 * Unroll) {
            T of_a[Unroll][2], of_b[Unroll][2];
#pragma unroll
            for (int step = 0; step < Unroll; step++)
#pragma unroll
                for (int half = 0; half < 2; half++) {
                    const Index l = first + 4 * step + minor;
                    const int i = row + 8 * half + major, j = col + 8 * half + major;
                    of_a[step][half] = l < k && i < m ? a.template strip<1>(i, l).at[0] : T{};
                    of_b[step][half] = l < k && j < n ? b.template strip<1>(l, j).at[0] : T{};
                }
#pragma unroll
            for (int step = 0; step < Unroll; step++)
                if (first + 4 * step < k)
                    add(of_a[step], of_b[step], conjugates_b);
        }
    }

    template <class Index>
    BATCHLAS_DEVICE_FUNCTION void finish(Matrix<T, Index> c, const Factors<T> &f, int = 0) const {
#pragma unroll
        for (int block = 0; block < 4; block++)
#pragma unroll
            for (int pair = 0; pair < 2; pair++) {
                const int down = block % 2, across = block / 2;
                if (const int i = row + 8 * down + major, j = col + 8 * across + 2 * minor + pair;
                    i < m && j < n) {
                    const T sum = number<T>(re[down][across].at[pair], im[down][across].at[pair]);
                    auto &stored = c.template strip<1>(i, j);
                    stored = f.combine(&sum, stored);
                }
            }
    }

  private:
    BATCHLAS_DEVICE_FUNCTION void add(const T (&of_a)[2], const T (&of_b)[2], bool conjugates_b) {
#pragma unroll
        for (int block = 0; block < 4; block++) {
            const int down = block % 2, across = block / 2;
            // A single instruction costs less than the branch around it.
            if (is_complex<T> && (row + 8 * down >= m || col + 8 * across >= n))
                continue;
            const T x = of_a[down], y = choose(conjugates_b, conjugate(of_b[across]), of_b[across]);
            double(&real)[2] = re[down][across].at, (&imaginary)[2] = im[down][across].at;
            multiply_blocks(real, real_part(x), real_part(y));
            if constexpr (is_complex<T>) {
                multiply_blocks(imaginary, x.re, y.im);
                multiply_blocks(real, -x.im, y.im);
                multiply_blocks(imaginary, x.im, y.re);
            }
        }
    }
};

} // namespace
