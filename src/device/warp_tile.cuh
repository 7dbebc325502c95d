// A warp's share of a product in double precision, on the tensor cores. They round as fused multiply-adds do,
// and need an eighth of the loads that threads working alone do.
#pragma once

#include "device/register_tile.cuh"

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

    // Rows and columns past the edge repeat the last, and are not stored.
    template <int Unroll, class Index>
    BATCHLAS_DEVICE_FUNCTION void multiply(Matrix<T, Index> a, Matrix<T, Index> b, Index k, bool conjugates_b) {
        const T *const in_a[2] = {&a(min_of(row + major, m - 1), minor),
                                  &a(min_of(row + 8 + major, m - 1), minor)};
        const T *const in_b[2] = {&b(minor, min_of(col + major, n - 1)),
                                  &b(minor, min_of(col + 8 + major, n - 1))};
#pragma unroll 1
        for (Index first = 0; first < k; first += 4 * Unroll) {
            T of_a[Unroll][2], of_b[Unroll][2];
#pragma unroll
            for (int step = 0; step < Unroll; step++)
#pragma unroll
                for (int half = 0; half < 2; half++) {
                    const Index l = first + 4 * step;
                    of_a[step][half] = l + minor < k ? in_a[half][l * a.across] : T{};
                    of_b[step][half] = l + minor < k ? in_b[half][l * b.down] : T{};
                }
#pragma unroll
            for (int step = 0; step < Unroll; step++)
                if (first + 4 * step < k)
                    add(of_a[step], of_b[step], conjugates_b);
        }
    }

    // The old entries of a pair of columns load before any is stored.
    template <class Index>
    BATCHLAS_DEVICE_FUNCTION void finish(Matrix<T, Index> c, const Factors<T> &f, int = 0) const {
#pragma unroll
        for (int across = 0; across < 2; across++) {
            const int i = row + major, j = col + 8 * across + 2 * minor;
            const auto each_entry = [&](auto body) {
#pragma unroll
                for (int at = 0; at < 4; at++)
                    if (i + 8 * (at % 2) < m && j + at / 2 < n)
                        body(at % 2, at / 2, c.template strip<1>(i + 8 * (at % 2), j + at / 2));
            };
            Vec<T, 1> old[2][2] = {};
            if (f.reads_c)
                each_entry([&](int down, int pair, const Vec<T, 1> &stored) { old[down][pair] = stored; });
            each_entry([&](int down, int pair, Vec<T, 1> &stored) {
                const T sum = number<T>(re[down][across].at[pair], im[down][across].at[pair]);
                stored = f.combine(&sum, old[down][pair]);
            });
        }
    }

  private:
    BATCHLAS_DEVICE_FUNCTION void add(const T (&x)[2], const T (&of_b)[2], bool conjugates_b) {
#pragma unroll
        for (int across = 0; across < 2; across++) {
            // A single instruction costs less than the branch around it.
            if (is_complex<T> && col + 8 * across >= n)
                continue;
            const T y = choose(conjugates_b, conjugate(of_b[across]), of_b[across]);
            multiply_block_pair(re[0][across].at, re[1][across].at, real_part(x[0]), real_part(x[1]),
                                real_part(y));
            if constexpr (is_complex<T>) {
                multiply_block_pair(im[0][across].at, im[1][across].at, x[0].re, x[1].re, y.im);
                multiply_block_pair(re[0][across].at, re[1][across].at, -x[0].im, -x[1].im, y.im);
                multiply_block_pair(im[0][across].at, im[1][across].at, x[0].im, x[1].im, y.re);
            }
        }
    }
};

} // namespace
