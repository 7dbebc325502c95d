// The back-transformation V = Q Z: the reflectors, shortest first, on columns in registers.
#pragma once

#include <batchlas/detail/syev_group.cuh>

namespace batchlas::detail {

template <class T, int N, int Size = 0> struct BackTransformer : ItemGroup<T, N, Size> {
    using R = Real<T>;
    using Base = ItemGroup<T, N, Size>;
    using Base::ld, Base::lines, Base::size, Base::split, Base::width;
    using Base::line, Base::mask, Base::part, Base::rank, Base::storage, Base::sync;

    T z[lines][N / 4][width];

    BATCHLAS_DEVICE_FUNCTION explicit BackTransformer(const Base &group) : Base(group) {}

    // Takes T's vectors in the order of their values, and normalises them.
    BATCHLAS_DEVICE_FUNCTION void load(int n) {
#pragma unroll
        for (int c = 0; c < lines; c++) {
            const int length = line(c) < n ? n : 0, source = length ? storage->t.indices[line(c)] : 0;
            const R scale = length ? storage->t.scales[source] : 0, *const vector =
                                                                        storage->t.vectors + source * ld;
#pragma unroll
            for (int quad = 0; quad < N / 4; quad++)
#pragma unroll
                for (int i = 0; i < width; i++) {
                    const int row = this->position(quad, i);
                    z[c][quad][i] = number<T>(row < length ? scale * vector[row] : 0);
                }
        }
    }

    template <int Quads> BATCHLAS_DEVICE_FUNCTION void reflect(T tau, const T *v) {
        T sums[lines][2] = {};
#pragma unroll
        for (int quad = 0; quad < Quads; quad++) {
            const auto of_v = part(v, quad);
#pragma unroll
            for (int i = 0; i < width; i++)
#pragma unroll
                for (int c = 0; c < lines; c++)
                    sums[c][quad % 2] = multiply_add(conjugate(of_v.at[i]), z[c][quad][i], sums[c][quad % 2]);
        }
        T factors[lines];
#pragma unroll
        for (int c = 0; c < lines; c++)
            factors[c] = -tau * group_sum<split>(Quads > 1 ? sums[c][0] + sums[c][1] : sums[c][0], mask);
        // Read v again where holding it would crowd z out of the registers.
        if constexpr (Base::words / split > 72)
            __syncwarp(mask);
#pragma unroll
        for (int quad = 0; quad < Quads; quad++) {
            const auto of_v = part(v, quad);
#pragma unroll
            for (int i = 0; i < width; i++)
#pragma unroll
                for (int c = 0; c < lines; c++)
                    z[c][quad][i] = multiply_add(of_v.at[i], factors[c], z[c][quad][i]);
        }
    }

    template <int Quads = 1> BATCHLAS_DEVICE_FUNCTION void run(int capacity) {
#pragma unroll 1
        for (int pivot = 4 * Quads - 4; pivot < min_of(4 * Quads, capacity - 1); pivot++)
            reflect<Quads>(storage->reflectors[pivot], storage->reflectors + reflector_start<N>(pivot));
        if constexpr (Quads < N / 4)
            run<Quads + 1>(capacity);
    }

    // Leaves V staged. A `capacity` of 0 says that there was no reduction.
    BATCHLAS_DEVICE_FUNCTION void transform(int n, int capacity) {
        sync();
        load(n);
        if (capacity)
            run(capacity);
        sync();
        this->each_entry(z, [&](T &entry, int col, int row) { this->staged()[col * ld + row] = entry; });
        sync();
    }
};

} // namespace batchlas::detail
