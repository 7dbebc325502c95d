// Householder reduction to a real tridiagonal, from the last column to the first. What is left is always a
// leading block, so a smaller item simply starts later. Register indices must be constants, so there is one
// loop of four steps for each number of live quads of columns.
#pragma once

#include "cuda/eigen/small_group.cuh"

namespace {

template <class T, int N> struct Tridiagonaliser : ItemGroup<T, N> {
    using R = Real<T>;
    using Base = ItemGroup<T, N>;
    using Base::across, Base::lanes, Base::ld, Base::lines, Base::split, Base::width;
    using Base::line, Base::part, Base::position, Base::rank, Base::storage, Base::sync, Base::vectors;

    const Problem<T> &problem;
    const int capacity = int(problem.shapes.a.cols);
    T *const x = reinterpret_cast<T *>(storage->t.vectors), *const v = x + N, *const p = v + N;
    T a[lines][N / 4][width];

    BATCHLAS_DEVICE_FUNCTION Tridiagonaliser(const Base &group, const Problem<T> &problem)
        : Base(group), problem(problem) {}

    BATCHLAS_DEVICE_FUNCTION int group_maximum(int value) {
        value = group_max<lanes>(value);
        if constexpr (Base::size > warp_size) {
            int *const of_warp = storage->t.indices;
            if (rank % warp_size == 0)
                of_warp[rank / warp_size] = value;
            sync();
            for (int warp = 0; warp < Base::size / warp_size; warp++)
                value = max_of(value, of_warp[warp]);
        }
        return value;
    }

    // Copies each stored entry to both of its places in shared memory, and pads the item with zeros. Straight
    // loads into the registers would not coalesce, and their code would crowd the instruction cache.
    BATCHLAS_DEVICE_FUNCTION void stage(T *staged, int n) const {
        const int64_t step = problem.shapes.a.ld;
#pragma unroll 1
        for (int row = rank; row < N; row += Base::size) {
            const int first = problem.upper ? row : 0, end = row >= n ? 0 : problem.upper ? n : row + 1;
            const T *from = end ? &problem.stored(this->item(), row, 0) : nullptr;
#pragma unroll 2
            for (int col = 0; col < end; col++, from += step)
                if (col >= first) {
                    copy_async<sizeof(T)>(staged + col * ld + row, from);
                    if (col != row)
                        copy_async<sizeof(T)>(staged + row * ld + col, from);
                }
#pragma unroll 1
            for (int col = row < n ? n : 0; col < N; col++)
                staged[col * ld + row] = T{};
        }
        commit_copies();
        wait_for_copies();
        sync();
    }

    BATCHLAS_DEVICE_FUNCTION ItemScaling<R> load(int n) {
        T *const staged = reinterpret_cast<T *>(storage);
        stage(staged, n);
        const R below = problem.upper ? -1 : 1; // the sign of the imaginary parts under the diagonal
        this->each_entry(a, [&](T &entry, int row, int col) {
            const T x = staged[col * ld + row];
            entry = number<T>(real_part(x), row == col ? 0 : (row > col ? below : -below) * imaginary_part(x));
        });
        sync();
        int magnitude = 0;
        this->each_entry(a, [&](T &entry, int, int) { magnitude = max_of(magnitude, magnitude_of(entry)); });
        const auto scaling = ItemScaling<R>::of(group_maximum(magnitude));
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
        return group_sum<lanes>(total);
    }

    // Applies to both sides of the live block the reflector that takes x to a real multiple of the unit vector
    // at `pivot`, and returns that multiple.
    template <int Quads> BATCHLAS_DEVICE_FUNCTION R reflect(int pivot) {
        constexpr int live = ceil_div(4 * Quads, across);
        const R squared = dot<4 * Quads>(x, x);
        const T head = x[pivot];
        const bool identity = squared < tiny<R> * tiny<R> * R(0x1p20);
        const R inverse = identity ? 0 : R(copysign(inverse_root(squared), real_part(head)));
        const R norm = squared * inverse;
        const T tau = identity ? T{} : inverse * reciprocal(number<T>(norm) + conjugate(head));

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
            own_p[r] = tau * group_sum<split>(Quads > 1 ? sums[r][0] + sums[r][1] : sums[r][0]);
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

    BATCHLAS_DEVICE_FUNCTION ItemScaling<R> reduce(int n) {
        const ItemScaling<R> scaling = load(n);
        run();
        return scaling;
    }
};

} // namespace
