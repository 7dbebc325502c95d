// What device::Group does for eigenvalues and singular values.
#pragma once

#include <batchlas/detail/group_linear.cuh>
#include <batchlas/detail/svd_jacobi.cuh>
#include <batchlas/detail/syev_back_transform.cuh>
#include <batchlas/detail/syev_tridiagonal.cuh>
#include <batchlas/detail/syev_tridiagonalise.cuh>

namespace batchlas::detail {

// Copies each entry of the lower triangle to both of its places, and pads the item with zeros.
template <class Shape, class A, int N>
BATCHLAS_DEVICE_FUNCTION void stage_triangle(const Shape &group, device::MatrixRef<A, N, N> a) {
    using T = typename device::MatrixRef<A, N, N>::Scalar;
    T *const staged = group.staged();
#pragma unroll 1
    for (int row = group.rank; row < Shape::order; row += Shape::size) {
        T x[Shape::order];
        unrolled<Shape::order>([&](int col) { x[col] = col <= row && row < N ? a.get(row, col) : T{}; });
        unrolled<Shape::order>([&](int col) {
            if (col <= row)
                staged[col * Shape::ld + row] = staged[row * Shape::ld + col] = x[col];
        });
    }
    group.sync();
}

template <int Capacity, bool Vectors, int Count, class A, class R, int N>
BATCHLAS_DEVICE_FUNCTION int diagonalise(Lanes<Count> lanes, device::MatrixRef<A, N, N> a,
                                         device::MatrixRef<R, N, 1> w, char *shared) {
    using T = typename device::MatrixRef<A, N, N>::Scalar;
    using Shape = ItemGroup<T, Capacity, Count>;
    const Shape group(shared, Vectors, lanes.mask);
    auto &t = group.storage->t;
    stage_triangle(group, a);
    const auto scaling = Tridiagonaliser<T, Capacity, Count>(group, N).reduce(false);
    group.sync();
    if (!scaling.finite)
        return lanes.fill_nan_if(device::not_finite, w);
    const auto outcome = TridiagonalSolver<Shape>{group, N}.solve();
    if (outcome.unconverged)
        return lanes.fill_nan_if(outcome.unconverged, w);
    for (int j = lanes.rank; j < N; j += Count) {
        const int place = outcome.sorted ? j : ascending_place(t.values, N, j, t.values[j]);
        t.indices[place] = j;
        w.set(place, 0, scaling.unscale * t.values[j]);
    }
    if constexpr (Vectors) {
        BackTransformer<T, Capacity, Count>(group).transform(N, N);
        for (int row = lanes.rank; row < N; row += Count)
#pragma unroll 8
            for (int col = 0; col < N; col++)
                a.set(row, col, group.staged()[col * Shape::ld + row]);
    }
    return 0;
}

// Two lanes hold each pair of columns.
template <class T, int M> using HalfColumn = Column<T, ceil_div(M, 2), true>;

// An odd number of 16 bytes puts neighbouring lanes' slots in different banks.
template <class T, int M> constexpr int half_column_bytes = int(sizeof(HalfColumn<T, M>)) | 16;

// Seeds in arithmetic progression would give a lost column's replacements too few directions.
BATCHLAS_DEVICE_FUNCTION unsigned scrambled(unsigned x) {
    unrolled<3>([&](int) { x = (x ^ x >> 15) * 2654435761U; });
    return x;
}

template <class Half, class Body> BATCHLAS_DEVICE_FUNCTION void for_both(Half &x, Half &y, Body body) {
    body(x);
    body(y);
}

template <int Count, class A, class T, int M, int N>
BATCHLAS_DEVICE_FUNCTION int decompose(Lanes<Count> lanes, device::MatrixRef<A, M, N> a,
                                       device::MatrixRef<Real<T>, N, 1> s, device::MatrixRef<T, M, N> u,
                                       device::MatrixRef<T, N, N> vh, char *shared) {
    using R = Real<T>;
    using Half = HalfColumn<T, M>;
    constexpr int entries = ceil_div(M, 2), pairs = ceil_div(N, 2);
    const UnevenGroup peers = {2, lanes.mask};
    const int pair = lanes.rank / 2;
    Half x = {}, y = {};
    const auto row_of = [&](int i) { return peers.lane + 2 * i; };

    x.index = 2 * pair, y.index = x.index + 1;
    int magnitude = 0;
    for_both(x, y, [&](Half &column) {
        unrolled<entries>([&](int i) {
            const int row = row_of(i);
            column.at[i] = row < M && column.index < N ? a.get(row, column.index) : T{};
            column.at[entries + i] = number<T>(R(row == column.index));
            magnitude = max_of(magnitude, magnitude_of(column.at[i]));
        });
    });
    const auto scaling = ItemScaling<R>::of(group_max<Count>(magnitude, lanes.mask));
    if (!scaling.finite)
        return lanes.fill_nan_if(device::not_finite, s);
    for_both(x, y, [&](Half &column) {
        unrolled<entries>([&](int i) { column.at[i] = Levels<R>::top * scaling(column.at[i]); });
    });

    const auto slot = [&](int lane) -> Half & {
        return *reinterpret_cast<Half *>(shared + lane * half_column_bytes<T, M>);
    };
    const int neighbour = pair >= pairs ? lanes.rank : (lanes.rank + 2) % (2 * pairs);
    bool unsettled = true;
#pragma unroll 1
    for (int sweep = 0; unsettled && sweep < most_sweeps; sweep++) {
        unsettled = false;
        for_both(x, y, [&](Half &column) {
            unsettled |= column.refresh(
                peers, column.index < N, sweep, [] { return M; },
                [&] { return scrambled(unsigned((sweep * warp_size + column.index) * 2 + peers.lane)); });
        });
        unsettled |= circulate(x, y, slot(lanes.rank), slot(neighbour), peers, pairs, pair < pairs,
                               pair == pairs - 1, [&] { lanes.sync(); });
        unsettled = lanes.any(unsettled);
    }
    if (unsettled)
        return lanes.fill_nan_if(1, s);

    // Sorted by their lengths, since under fast math a root need not keep the order of the squares.
    R *const lengths = reinterpret_cast<R *>(shared);
    lanes.sync();
    for_both(x, y, [&](Half &column) {
        column.measure(peers);
        if (!peers.lane)
            lengths[column.index] = sqrt(column.squares);
    });
    lanes.sync();
    for_both(x, y, [&](Half &column) {
        if (column.index >= N)
            return;
        const int place = descending_place(lengths, N, column.index);
        const R length = lengths[column.index], inverse = length > 0 ? 1 / length : 0;
        if (!peers.lane)
            s.set(place, 0, length > Levels<R>::zero ? length / Levels<R>::top * scaling.unscale : 0);
        unrolled<entries>([&](int i) {
            const int row = row_of(i);
            if (row < M)
                u.set(row, place, inverse * column.at[i]);
            if (row < N)
                vh.set(place, row, conjugate(column.at[entries + i]));
        });
    });
    return 0;
}

} // namespace batchlas::detail
