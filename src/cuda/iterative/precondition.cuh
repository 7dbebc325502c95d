// z = M^-1 u, for the solvers and for the call that applies a preconditioner alone.
#pragma once

#include "cuda/iterative/kernels.h"
#include "device/number.cuh"

namespace {

template <class T> struct Preconditioner {
    const batchlas_approximate_inverse &m;
    const T *const values;

    BATCHLAS_DEVICE_FUNCTION Preconditioner(const batchlas_approximate_inverse &m, int64_t item)
        : m(m),
          values(static_cast<const T *>(m.values) + batchlas_preconditioner_item(&m, item) * m.item_values) {}

    // Calls body(row) for all rows, with a barrier of the block after each level.
    template <class Body>
    BATCHLAS_DEVICE_FUNCTION static void by_levels(const batchlas_levels &levels, Body body) {
#pragma unroll 1
        for (int level = 0; level < levels.count; level++) {
#pragma unroll 1
            for (int at = levels.starts[level] + int(threadIdx.x); at < levels.starts[level + 1];
                 at += int(blockDim.x))
                body(levels.rows[at]);
            __syncthreads();
        }
    }

    // Several entries load before any is used, since a level waits on little else.
    BATCHLAS_DEVICE_FUNCTION T less_products(T sum, int begin, int end, const T *z) const {
        constexpr int together = 4;
#pragma unroll 1
        for (int k = begin; k < end; k += together) {
            T entries[together];
            int columns[together];
#pragma unroll
            for (int i = 0; i < together; i++)
                entries[i] = values[min_of(k + i, end - 1)], columns[i] = m.columns[min_of(k + i, end - 1)];
#pragma unroll
            for (int i = 0; i < together; i++)
                sum = multiply_add(choose(k + i < end, -entries[i], T{}), z[columns[i]], sum);
        }
        return sum;
    }

    // All threads of so many blocks call this. The triangular solves are left to the first.
    BATCHLAS_DEVICE_FUNCTION void apply(const T *u, T *z, int n, int block, int blocks) const {
        if (m.kind == BATCHLAS_JACOBI) {
#pragma unroll 1
            for (int row = block * int(blockDim.x) + int(threadIdx.x); row < n;
                 row += blocks * int(blockDim.x)) {
                const int own = m.block_of_row[row], first = m.block_starts[own],
                          size = m.block_starts[own + 1] - first;
                const T *const inverse = values + (int64_t(own) * m.block * m.block + row - first);
                T sum = {};
#pragma unroll 4
                for (int j = 0; j < size; j++)
                    sum = multiply_add(inverse[j * m.block], u[first + j], sum);
                z[row] = sum;
            }
        } else if (!block) {
            by_levels(m.lower,
                      [&](int row) { z[row] = less_products(u[row], m.offsets[row], m.diagonals[row], z); });
            by_levels(m.upper, [&](int row) {
                const int diagonal = m.diagonals[row];
                const T inverse = values[diagonal];
                z[row] = inverse * less_products(z[row], diagonal + 1, m.offsets[row + 1], z);
            });
        }
    }
};

} // namespace
