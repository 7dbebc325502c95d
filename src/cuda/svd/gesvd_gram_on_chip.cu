// The Gram route before and after syev, for small items. A block owns an item, and keeps B, V and H in shared
// memory. Each thread, or in double precision each warp, has one tile of every product, so a product may
// overwrite its operands.
#include "cuda/svd/gram_correction.cuh"
#include "device/async.cuh"
#include "device/warp_tile.cuh"

#include <type_traits>

namespace {

template <class T, int Width>
using Tile = std::conditional_t<is_single<Real<T>>, RegisterTile<T, Width, 4, 4>, WarpTile<T>>;

template <class T> constexpr int threads_of_tiles(int m, int k) {
    return round_up(ceil_div(m, Tile<T, 1>::rows) * ceil_div(k, Tile<T, 1>::cols) * Tile<T, 1>::threads,
                    warp_size);
}

template <class T>
constexpr int largest_block = threads_of_tiles<T>(BATCHLAS_SVD_ON_CHIP_LARGEST, BATCHLAS_SVD_ON_CHIP_LARGEST);

template <class T> struct Plan {
    AdjointBatch<T> x, v, left, right;
    AdjointBatch<Real<T>> values;
    bool vectors;
    const int32_t *refused, *infos;
    int32_t *done;
    Reporter report;
};

template <class T> struct Block {
    using R = Real<T>;
    using Stored = Matrix<T, int>;

    const Plan<T> &p;
    const int64_t item = blockIdx.x;
    const AdjointMatrix<T> x = p.x[item];
    const int m = int(x.rows), k = int(x.cols);
    int *const of_warps = shared_memory<int>();
    const Stored b = {reinterpret_cast<T *>(of_warps + 16), 1, batchlas_svd_on_chip_ld(m)},
                 v = {&b(0, k), 1, batchlas_svd_on_chip_ld(k)}, h = {&v(0, k), 1, v.across};

    // c = alpha op(a) right + beta c, where c has so many rows, and `right` k columns. With `Adjoint`, a is B.
    template <bool Adjoint>
    BATCHLAS_DEVICE_FUNCTION void multiply(Stored a, Stored right, Stored c, int rows, R alpha,
                                           bool adds) const {
        using Own = Tile<T, Adjoint ? 1 : per_16_bytes<T>>;
        const int down = ceil_div(rows, Own::rows), across = ceil_div(k, Own::cols),
                  at = int(threadIdx.x) / Own::threads;
        Own tile(at % down, at / down, down, across, rows, k);
        if (at < down * across)
            tile.template multiply<2>(Adjoint ? Stored{a.data, a.across, 1} : a, right, Adjoint ? m : k,
                                      Adjoint);
        __syncthreads();
        if (at < down * across)
            tile.finish(c, {number<T>(alpha), number<T>(1), adds, false, Adjoint, R(Adjoint ? -1 : 1)});
        __syncthreads();
    }

    // Calls body(i, j) with neighbouring threads at neighbouring addresses of `outer`.
    template <class Body>
    BATCHLAS_DEVICE_FUNCTION void each_of(const AdjointMatrix<T> &outer, int rows, Body body) const {
        each_entry(outer.adjoint ? k : rows, outer.adjoint ? rows : k,
                   [&](int i, int j) { body(outer.adjoint ? j : i, outer.adjoint ? i : j); });
    }

    // Rows past the last take part in the products of register tiles, so they are zeroed.
    BATCHLAS_DEVICE_FUNCTION void fetch(const AdjointMatrix<T> &from, int rows, Stored to) const {
        each_of(from, rows, [&](int i, int j) { copy_async<sizeof(T)>(&to(i, j), &from(i, j)); });
        clear_padding(rows, to);
    }

    BATCHLAS_DEVICE_FUNCTION void clear_padding(int rows, Stored to) const {
        each_entry(round_up(rows, per_16_bytes<T>) - rows, k, [&](int i, int j) { to(rows + i, j) = T{}; });
    }

    // Leaves X, scaled, in B's place.
    BATCHLAS_DEVICE_FUNCTION ItemScaling<R> load() const {
        fetch(x, m, b);
        await_copies_in_block();
        int magnitude = 0;
        each_entry(m, k, [&](int i, int j) { magnitude = max_of(magnitude, magnitude_of(b(i, j))); });
        const auto scaling = ItemScaling<R>::of(block_max(magnitude, of_warps));
        each_entry(m, k, [&](int i, int j) { b(i, j) = scaling(conjugate_if(x.adjoint, b(i, j))); });
        __syncthreads();
        return scaling;
    }

    // The screen is the leading block of X^H X, less a shift. By interlacing, it is positive definite only if
    // at most one eigenvalue is below the shift, and the correction can mend that. Jacobi is faster on columns
    // that are orthogonal already.
    BATCHLAS_DEVICE_FUNCTION void form_gram() const {
        load();
        multiply<true>(b, b, b, k, 1, false);
        int magnitude = 0;
        for (int j = int(threadIdx.x); j < k; j += int(blockDim.x))
            magnitude = max_of(magnitude, magnitude_of(b(j, j)));
        const R largest = Scaling<R>::of(block_max(magnitude, of_warps)).unscale,
                shift = (is_single<R> ? 4 : 8192) * epsilon<R> * largest;
        const AdjointMatrix<T> to = p.v[item];
        bool coupled = false;
        each_entry(k, k, [&](int i, int j) {
            coupled |= i < j && weight_of(b(i, j)) > R(k) * epsilon<R> * largest;
            to(i, j) = i <= j ? -b(i, j) : b(i - 1, j) - number<T>(i - 1 == j ? shift : 0);
        });
        if (!__syncthreads_or(coupled) && !threadIdx.x && k > 1)
            to(1, 0) = T{};
    }

    enum class Outcome { fails, helps, suffices };

    // Calls `body` once with the two entries of H for each pair of columns.
    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_pair(Body body) const {
        each_entry(k, k / 2, [&](int i, int apart) {
            const int j = i + apart + 1 - (i + apart + 1 < k ? 0 : k);
            if (2 * (apart + 1) < k || i < j)
                body(h(i, j), h(j, i), i, j);
        });
    }

    // Turns H into the correction for B. Its skew part is that for V.
    BATCHLAS_DEVICE_FUNCTION Outcome correct(const Lengths<R> &lengths) const {
        const R small = Correction<T>::small_for(k);
        bool suffices = true, helps = true;
        each_pair([&](T &ij, T &ji, int i, int j) {
            const auto c = Correction<T>::of(lengths.scale * ij, lengths.squares[i], lengths.squares[j], small);
            ij = c.left;
            ji = conjugate(c.left - R(2) * c.right);
            suffices &= c.suffices;
            helps &= c.helps;
        });
        for (int j = int(threadIdx.x); j < k; j += int(blockDim.x))
            h(j, j) = T{};
        return __syncthreads_and(suffices) ? Outcome::suffices
               : __syncthreads_and(helps)  ? Outcome::helps
                                           : Outcome::fails;
    }

    BATCHLAS_DEVICE_FUNCTION void keep_skew_part() const {
        each_pair([](T &ij, T &ji, int, int) {
            ij = R(0.5) * (ij - conjugate(ji));
            ji = -conjugate(ij);
        });
        __syncthreads();
    }

    // Returns whether the item is solved.
    BATCHLAS_DEVICE_FUNCTION bool refine() const {
        constexpr int most_corrections = 5;
        fetch(p.v[item], k, v);
        clear_padding(k, h);
        const ItemScaling<R> scaling = load();
        R *const squares = reinterpret_cast<R *>(&h(0, k));
        // The compiler reads the squares 16 bytes at a time, which must not reach the places.
        Lengths<R> lengths = {k, squares, reinterpret_cast<int *>(squares + round_up(k, per_16_bytes<R>))};
        multiply<false>(b, v, b, m, 1, false);
#pragma unroll 1
        for (int count = 1;; count++) {
            multiply<true>(b, b, h, k, 1, false);
            const bool sound = lengths.measure([&](int j) { return real_part(h(j, j)); }, of_warps);
            const Outcome outcome = sound ? correct(lengths) : Outcome::fails;
            if (outcome == Outcome::fails || (outcome == Outcome::helps && count == most_corrections))
                return false;
            const bool last = outcome == Outcome::suffices;
            if (!last) {
                keep_skew_part();
                multiply<false>(h, h, h, k, 0.5, true);
            }
            if (!last || p.vectors)
                multiply<false>(b, h, b, m, 1, true);
            if (last && p.vectors)
                keep_skew_part();
            if (p.vectors)
                multiply<false>(v, h, v, k, 1, true);
            if (last)
                break;
        }
        lengths.sort();
        lengths.store(p.values[item], scaling.unscale, squares);
        if (p.vectors) {
            const AdjointMatrix<T> left = p.left[item], right = p.right[item];
            each_of(left, m, [&](int i, int j) { left.set(i, lengths.places[j], squares[j] * b(i, j)); });
            each_of(right, k, [&](int i, int j) { right.set(i, lengths.places[j], v(i, j)); });
        }
        return true;
    }
};

template <class T>
__global__ void __launch_bounds__(largest_block<T>) form_gram(const __grid_constant__ Plan<T> p) {
    if (const Block<T> block = {p}; block.k)
        block.form_gram();
}

template <class T>
__global__ void __launch_bounds__(largest_block<T>, is_complex<T> ? 1 : 2)
    refine(const __grid_constant__ Plan<T> p) {
    const Block<T> block = {p};
    const bool done = block.k && !p.refused[block.item] && !p.infos[block.item] && block.refine();
    if (!threadIdx.x && (p.done[block.item] = done))
        p.report(block.item, 0);
}

batchlas_status start(batchlas_gpu *gpu, const batchlas_svd_gram &g, bool refines) {
    return with_type(g.v.type, [&](auto zero) {
        using T = decltype(zero);
        const batchlas_gesvd_task &t = g.task;
        const bool wide = t.a.rows < t.a.cols;
        const auto x = AdjointBatch<T>::of(t.a, wide), u = AdjointBatch<T>::of(t.u),
                   v = AdjointBatch<T>::of(t.vh, true);
        const int m = int(x.rows), k = int(x.cols);
        const Plan<T> plan = {x,
                              AdjointBatch<T>::of(g.v),
                              wide ? v : u,
                              wide ? u : v,
                              AdjointBatch<Real<T>>::of(t.s),
                              t.vectors,
                              g.refused,
                              g.infos,
                              g.done,
                              Reporter::of(gpu, t.report)};
        return launch(
            gpu, refines ? refine<T> : form_gram<T>, t.a.batch, threads_of_tiles<T>(refines ? m : k, k),
            batchlas_svd_on_chip_bytes(&t.a) - (refines ? 0 : 2 * sizeof(T) * k * batchlas_svd_on_chip_ld(k)),
            plan);
    });
}

} // namespace

batchlas_status batchlas_svd_form_gram(batchlas_gpu *gpu, const batchlas_svd_gram *gram) {
    return start(gpu, *gram, false);
}

batchlas_status batchlas_svd_refine_on_chip(batchlas_gpu *gpu, const batchlas_svd_gram *gram) {
    return start(gpu, *gram, true);
}
