// The register tile: one thread's share of a product.
#pragma once

#include "core/tasks.h"

#include "device/item_scalars.cuh"
#include "device/launch.cuh"
#include "device/matrix.cuh"

namespace {

template <class T> struct Factors {
    T alpha, beta;
    bool reads_c, scales_c;
    // With conj(a) b = conj(a conj(b)), only b is ever conjugated inside the loop.
    bool conjugates_b;
    Real<T> sum_sign;

    static Factors of(const batchlas_gemm_task &task) {
        const bool a = task.trans_a == BATCHLAS_CONJ_TRANS, b = task.trans_b == BATCHLAS_CONJ_TRANS;
        return {from_scalar<T>(task.alpha),
                from_scalar<T>(task.beta),
                !batchlas_is_zero(task.beta),
                !batchlas_is_one(task.beta) || task.betas.type,
                a != b,
                Real<T>(a ? -1 : 1)};
    }

    // With an item's own scalars. Where its alpha is 0, the caller must leave the sums at 0.
    BATCHLAS_DEVICE_FUNCTION Factors for_item(const ItemScalars<T> &alphas, const ItemScalars<T> &betas,
                                              int64_t item) const {
        Factors own = *this;
        own.alpha = alphas.times(alpha, item);
        if (betas.exist() && scales_c) {
            own.beta = betas.times(beta, item);
            own.reads_c = !is_zero(own.beta);
            own.scales_c = !is_zero(own.beta - number<T>(1));
        }
        return own;
    }

    // alpha sums + beta stored
    template <int Width>
    BATCHLAS_DEVICE_FUNCTION Vec<T, Width> combine(const T *sums, const Vec<T, Width> &stored) const {
        Vec<T, Width> result;
#pragma unroll
        for (int i = 0; i < Width; i++)
            result.at[i] = alpha * number<T>(real_part(sums[i]), sum_sign * imaginary_part(sums[i]));
        if (reads_c) {
            const Vec<T, Width> old = stored;
#pragma unroll
            for (int i = 0; i < Width; i++)
                result.at[i] =
                    scales_c ? multiply_add(beta, old.at[i], result.at[i]) : old.at[i] + result.at[i];
        }
        return result;
    }
};

// Rows x Cols entries, read Width at a time. A register tile's rows and columns are spread evenly over the
// tile, so that neighbouring threads read neighbouring addresses. Those past the edge repeat the first, and are
// not stored.
template <class T, int Width, int Rows, int Cols> struct RegisterTile {
    static constexpr int threads = 1, width = Width, rows = Rows, cols = Cols, strips = Rows / Width;
    using Strip = Vec<T, Width>;

    int row[strips], col[Cols];
    T sum[Cols][Rows] = {};

    // Register tile (i, j) of down x across, in a tile of m x n.
    BATCHLAS_DEVICE_FUNCTION RegisterTile(int i, int j, int down, int across, int m, int n) {
#pragma unroll
        for (int s = 0; s < strips; s++)
            row[s] = ((i + s * down) * Width < m ? i + s * down : i) * Width;
#pragma unroll
        for (int c = 0; c < Cols; c++)
            col[c] = j + c * across < n ? j + c * across : j;
    }

    template <int Unroll, class Index>
    BATCHLAS_DEVICE_FUNCTION void multiply(Matrix<T, Index> a, Matrix<T, Index> b, Index k, bool conjugates_b) {
        if (is_complex<T> && conjugates_b)
            accumulate<Unroll, true>(a, b, k);
        else
            accumulate<Unroll, false>(a, b, k);
    }

    // Strips are cut at row `end`, unless that is 0.
    template <class Index>
    BATCHLAS_DEVICE_FUNCTION void finish(Matrix<T, Index> c, const Factors<T> &f, int end = 0) const {
#pragma unroll
        for (int j = 0; j < Cols; j++)
#pragma unroll
            for (int s = 0; s < strips; s++) {
                if ((j && col[j] == col[0]) || (s && row[s] == row[0]))
                    continue;
                Strip &stored = c.template strip<Width>(row[s], col[j]);
                store_leading(stored, f.combine(sum[j] + s * Width, stored), end ? end - row[s] : Width);
            }
    }

  private:
    template <int Depth, bool Conjugate, class Index>
    BATCHLAS_DEVICE_FUNCTION void step(Matrix<T, Index> a, Matrix<T, Index> b, Index first) {
        Vec<T, Depth> of_b[Cols];
#pragma unroll
        for (int c = 0; c < Cols; c++)
            of_b[c] = b.template strip<Depth>(first, col[c]);
#pragma unroll
        for (int l = 0; l < Depth; l++)
#pragma unroll
            for (int s = 0; s < strips; s++) {
                const Strip of_a = a.template strip<Width>(row[s], first + l);
#pragma unroll
                for (int c = 0; c < Cols; c++)
#pragma unroll
                    for (int i = 0; i < Width; i++)
                        sum[c][s * Width + i] =
                            multiply_add(of_a.at[i], Conjugate ? conjugate(of_b[c].at[l]) : of_b[c].at[l],
                                         sum[c][s * Width + i]);
            }
    }

    template <int Unroll, bool Conjugate, class Index>
    BATCHLAS_DEVICE_FUNCTION void accumulate(Matrix<T, Index> a, Matrix<T, Index> b, Index k) {
        Index l = 0;
#pragma unroll Unroll
        for (; l + Width <= k; l += Width)
            step<Width, Conjugate>(a, b, l);
#pragma unroll 1
        for (; Width > 1 && l < k; l++)
            step<1, Conjugate>(a, b, l);
    }
};

} // namespace
