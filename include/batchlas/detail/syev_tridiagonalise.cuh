// Householder reduction to a real tridiagonal, from the last column to the first. What is left is always a
// leading block, so a smaller item simply starts later. Register indices must be constants, so there is one
// loop of four steps for each number of live quads of columns.
#pragma once

#include <batchlas/detail/reflector.cuh>
#include <batchlas/detail/scaling.cuh>
#include <batchlas/detail/syev_group.cuh>

namespace batchlas::detail {

template <class T, int N, int Size = 0> struct Tridiagonaliser : ItemGroup<T, N, Size> {
    using R = Real<T>;
    using Base = ItemGroup<T, N, Size>;
    using Base::across, Base::lanes, Base::ld, Base::lines, Base::split, Base::width;
    using Base::line, Base::mask, Base::part, Base::position, Base::rank, Base::storage, Base::sync,
        Base::vectors;

    const int capacity; // the largest order among the groups that work together
    T *const x = reinterpret_cast<T *>(storage->t.vectors), *const v = x + N, *const p = v + N;
    T a[lines][N / 4][width];

    BATCHLAS_DEVICE_FUNCTION Tridiagonaliser(const Base &group, int capacity)
        : Base(group), capacity(capacity) {}

    BATCHLAS_DEVICE_FUNCTION int largest_in_group(int value) const {
        if constexpr (Base::size > warp_size)
            return block_max(value, storage->t.indices);
        else
            return group_max<lanes>(value, mask);
    }

    // Takes the staged item into registers, and scales it. Each entry of its `upper` or lower triangle lies in
    // both places, not conjugated.
    BATCHLAS_DEVICE_FUNCTION ItemScaling<R> take(bool upper) {
        const T *const staged = this->staged();
        const R below = upper ? -1 : 1; // the sign of the imaginary parts under the diagonal
        this->each_entry(a, [&](T &entry, int row, int col) {
            const T x = staged[col * ld + row];
            entry = number<T>(real_part(x), row == col ? 0 : (row > col ? below : -below) * imaginary_part(x));
        });
        sync();
        int magnitude = 0;
        this->each_entry(a, [&](T &entry, int, int) { magnitude = max_of(magnitude, magnitude_of(entry)); });
        const auto scaling = ItemScaling<R>::of(largest_in_group(magnitude));
        this->each_entry(a, [&](T &entry, int, int) { entry = scaling(entry); });
        return scaling;
    }

    // The real part of f^H g. Each warp of a group works it out for itself.
    template <int Length> BATCHLAS_DEVICE_FUNCTION R dot(const T *f, const T *g) const {
        R total = 0;
#pragma unroll
        for (int first = 0; first < Length; first += lanes)
            if (const int i = first + rank % lanes; first + lanes <= Length || i < Length)
                total += real_part(conjugate(f[i]) * g[i]);
        return group_sum<lanes>(total, mask);
    }

    // Applies to both sides of the live block the reflector that takes x to a real multiple of the unit vector
    // at `pivot`, and returns that multiple.
    template <int Quads> BATCHLAS_DEVICE_FUNCTION R reflect(int pivot) {
        constexpr int live = ceil_div(4 * Quads, across);
        const T head = x[pivot];
        const auto h = Reflector<T>::of(head, dot<4 * Quads>(x, x));
        const R norm = h.norm;
        const T tau = h.unscaled_tau();

        // v is x with `norm` added at the pivot. Only the last quad waits for it.
        T sums[live][2] = {};
#pragma unroll
        for (int quad = 0; quad < Quads; quad++) {
            auto column = part(x, quad);
#pragma unroll
            for (int j = 0; j < width; j++) {
                if (quad == Quads - 1 && position(quad, j) == pivot)
                    column.at[j] = column.at[j] + number<T>(norm);
#pragma unroll
                for (int r = 0; r < live; r++)
                    sums[r][quad % 2] = multiply_add(a[r][quad][j], column.at[j], sums[r][quad % 2]);
            }
        }
        T own_v[live], own_p[live];
        T *const saved = storage->reflectors;
#pragma unroll
        for (int r = 0; r < live; r++) {
            const int row = line(r);
            own_p[r] = tau * group_sum<split>(Quads > 1 ? sums[r][0] + sums[r][1] : sums[r][0], mask);
            own_v[r] = row == pivot ? head + number<T>(norm) : x[row];
            if (rank % split == 0) {
                v[row] = own_v[r];
                p[row] = own_p[r];
                if (vectors && row < 4 * Quads)
                    saved[reflector_start<N>(pivot) + row] = own_v[r];
            }
        }
        if (vectors && rank == 0)
            saved[pivot] = tau;
        sync();
        update<Quads>(tau, own_v, own_p);
        return -norm;
    }

    // A -= v p^H + (p - c v) v^H, where p = tau A v and c = conj(tau) v^H p, which is real.
    template <int Quads, int Live>
    BATCHLAS_DEVICE_FUNCTION void update(T tau, T (&own_v)[Live], T (&own_p)[Live]) {
        // v^H p is tau times a real number, and tau's real part is at least as large as its imaginary part.
        R c = dot<4 * Quads>(v, p);
        if constexpr (is_complex<T>)
            c *= real_part(tau) +
                 (real_part(tau) > 0 ? imaginary_part(tau) * (imaginary_part(tau) * reciprocal(real_part(tau)))
                                     : 0);
        else
            c *= real_part(tau);
#pragma unroll
        for (int r = 0; r < Live; r++)
            own_p[r] = own_p[r] - c * own_v[r];
#pragma unroll
        for (int quad = 0; quad < Quads; quad++) {
            const auto of_v = part(v, quad), of_p = part(p, quad);
#pragma unroll
            for (int j = 0; j < width; j++)
#pragma unroll
                for (int r = 0; r < Live; r++)
                    a[r][quad][j] = multiply_add(-own_p[r], conjugate(of_v.at[j]),
                                                 multiply_add(-own_v[r], conjugate(of_p.at[j]), a[r][quad][j]));
        }
    }

    // Takes the finished column `col` out: its diagonal entry goes to T beside `coupling`, and what is above to
    // x.
    template <int Quads> BATCHLAS_DEVICE_FUNCTION void retire(int col, R coupling) {
        if (col % 4 / width == rank % split) {
#pragma unroll
            for (int r = 0; r < ceil_div(4 * Quads, across); r++) {
                T entry = a[r][Quads - 1][0];
#pragma unroll
                for (int j = 1; j < width; j++)
                    entry = choose(col % width == j, a[r][Quads - 1][j], entry);
                x[line(r)] = line(r) < col ? entry : T{};
                if (line(r) == col)
                    storage->t.rows[col] = {real_part(entry), coupling};
            }
        }
        sync();
    }

    template <int Quads = N / 4> BATCHLAS_DEVICE_FUNCTION void run() {
#pragma unroll 1
        for (int col = min_of(4 * Quads, capacity) - 1; col >= 4 * Quads - 4; col--)
            retire<Quads>(col, col < capacity - 1 ? reflect<Quads>(col) : 0);
        if constexpr (Quads > 1)
            run<Quads - 1>();
    }

    BATCHLAS_DEVICE_FUNCTION ItemScaling<R> reduce(bool upper) {
        const ItemScaling<R> scaling = take(upper);
        run();
        return scaling;
    }
};

} // namespace batchlas::detail
