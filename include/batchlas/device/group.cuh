// A group of lanes that works on one matrix, and a warp's coalesced loads and stores. Blocks must be
// one-dimensional, or have a multiple of 32 threads along x.
#pragma once

// Cards before compute capability 8.0 lack these two. Declaring them leaves the functions for one thread usable
// there, and so under nvcc's default architecture.
namespace batchlas::detail {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
template <class U> __device__ U __reduce_min_sync(unsigned, U);
template <class U> __device__ U __reduce_max_sync(unsigned, U);
template <class> constexpr bool has_groups = false;
#else
template <class> constexpr bool has_groups = true;
#endif
} // namespace batchlas::detail

#include <batchlas/detail/group_spectral.cuh>

namespace batchlas::device {

// The lanes of a Group for matrices of up to N x N.
template <int N> constexpr int group_lanes = N <= 4 ? 4 : N <= 8 ? 8 : N <= 16 ? 16 : 32;

// The fewer lanes with which syev is fastest. A Group of so many offers nothing else.
template <class T, int N> constexpr int syev_lanes = detail::ItemGroup<T, detail::round_up(N, 8)>::size;

// Threads 0 to Lanes - 1 of a block are its first group, and so on. All the lanes of a group must make each
// call together, with the same arguments, and all get the same info. Other groups may do anything meanwhile.
//
// Operands lie in global or shared memory, and have up to N rows and columns. A call sees what the group's
// lanes wrote before it, and they all see its results. The routines are those for one thread, with the same
// infos, but after a failure only solutions, tau, w and s are set to NaN. Pass the adjoint of an operand for
// its upper triangle, and transposes for a solve from the right.
template <class T, int N, int Lanes = group_lanes<N>> class Group {
    static_assert(detail::has_groups<T>, "a Group needs compute capability 8.0 or more: pass nvcc an -arch");
    static_assert(N >= 1 && N <= 32, "a Group serves matrices of up to 32 x 32");
    static_assert(Lanes == group_lanes<N> || Lanes == syev_lanes<T, N>,
                  "a Group has group_lanes<N> or syev_lanes<T, N> lanes");

    static constexpr int padded = detail::round_up(N, 4), eigen_order = detail::round_up(N, 8),
                         ld = padded | detail::per_16_bytes<T>;

    template <int Bytes> struct alignas(16) Scratch {
        char bytes[Bytes | 16]; // an odd number of 16 bytes puts neighbouring groups in different banks
        BATCHLAS_DEVICE_FUNCTION T *entries() { return reinterpret_cast<T *>(bytes); }
    };

  public:
    static constexpr int lanes = Lanes;

    BATCHLAS_DEVICE_FUNCTION Group() : own() {}

    // The shared memory that a routine needs for one group. It holds nothing between calls, so routines may
    // share it in a union.
    struct CholeskyScratch : Scratch<padded * ld * sizeof(T)> {};
    struct LuScratch : Scratch<detail::RegisterLu<T, padded, true>::shared_entries * sizeof(T)> {};
    struct QrScratch : Scratch<2 * padded * sizeof(T)> {};
    struct SvdScratch : Scratch<Lanes * detail::half_column_bytes<T, N>> {};
    struct alignas(16) EigenScratch {
        char bytes[detail::ItemGroup<T, eigen_order, Lanes>::storage_bytes(true)];
    };

    // This group's number in the block, and this lane's in the group.
    BATCHLAS_DEVICE_FUNCTION int index() const {
        return int(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / Lanes;
    }
    BATCHLAS_DEVICE_FUNCTION int rank() const { return own.rank; }

    BATCHLAS_DEVICE_FUNCTION void sync() const { own.sync(); }

    // to = from, where the two do not overlap. They may have any size.
    template <class From, class To, int Rows, int Cols>
    BATCHLAS_DEVICE_FUNCTION int copy(MatrixRef<From, Rows, Cols> from, MatrixRef<To, Rows, Cols> to) const {
        return run<0, 0>(from && to, [&] {
#pragma unroll 4
            for (int at = own.rank; at < Rows * Cols; at += Lanes)
                to.set(at % Rows, at / Rows, from.get(at % Rows, at / Rows));
            return 0;
        });
    }

    // c = alpha a b + beta c, where c overlaps neither a nor b. An operand whose factor is 0 is not read. Only
    // c's rows are limited to N.
    template <class A, class B, int Rows, int K, int Cols>
    BATCHLAS_DEVICE_FUNCTION int gemm(T alpha, MatrixRef<A, Rows, K> a, MatrixRef<B, K, Cols> b, T beta,
                                      MatrixRef<T, Rows, Cols> c) const {
        return run<Rows, 1>(a && b && c, [&] { return detail::multiply_rows(own, alpha, a, b, beta, c), 0; });
    }

    // In all the solves, b may have any number of columns.
    template <class A, int Order, int K>
    BATCHLAS_DEVICE_FUNCTION int trsm(Triangle triangle, MatrixRef<A, Order, Order> a,
                                      MatrixRef<T, Order, K> b) const {
        return run<Order, Order>(a && b, [&] { return detail::solve_triangle(own, triangle, a, b); });
    }

    template <int Order>
    BATCHLAS_DEVICE_FUNCTION int potrf(MatrixRef<T, Order, Order> a, CholeskyScratch &scratch) const {
        return run<Order, Order>(bool(a),
                                 [&] { return detail::factor_cholesky<ld>(own, a, scratch.entries()); });
    }

    template <class A, int Order, int K>
    BATCHLAS_DEVICE_FUNCTION int potrs(MatrixRef<A, Order, Order> l, MatrixRef<T, Order, K> b) const {
        const int info = trsm(Triangle::lower, l, b);
        return info ? info : trsm(Triangle::upper, adjoint(l), b);
    }

    template <int Order, int K>
    BATCHLAS_DEVICE_FUNCTION int posv(MatrixRef<T, Order, Order> a, MatrixRef<T, Order, K> b,
                                      CholeskyScratch &scratch) const {
        if (!a || !b)
            return shapes_disagree;
        const int info = potrf(a, scratch);
        return info ? own.fill_nan_if(info, b) : potrs(a, b);
    }

    template <int Order>
    BATCHLAS_DEVICE_FUNCTION int getrf(MatrixRef<T, Order, Order> a, MatrixRef<int, Order, 1> pivots,
                                       LuScratch &scratch) const {
        return run<Order, Order>(a && pivots, [&] {
            return own.with_widest_mask([&](unsigned mask) {
                return detail::factor_lu<padded, false>(own, a, pivots, a, scratch.entries(), mask);
            });
        });
    }

    template <class A, class P, int Order, int K>
    BATCHLAS_DEVICE_FUNCTION int getrs(MatrixRef<A, Order, Order> a, MatrixRef<P, Order, 1> pivots,
                                       MatrixRef<T, Order, K> b) const {
        int info = run<Order, Order>(a && pivots && b, [&] {
            return own.fill_nan_if(detail::apply_pivots(own, pivots, b) ? 0 : +shapes_disagree, b);
        });
        info = info ? info : trsm(Triangle::unit_lower, a, b);
        return info ? info : trsm(Triangle::upper, a, b);
    }

    template <int Order, int K>
    BATCHLAS_DEVICE_FUNCTION int gesv(MatrixRef<T, Order, Order> a, MatrixRef<int, Order, 1> pivots,
                                      MatrixRef<T, Order, K> b, LuScratch &scratch) const {
        return run<Order, Order>(a && pivots && b, [&] {
            return own.with_widest_mask([&](unsigned mask) {
                return detail::factor_lu<padded, true>(own, a, pivots, b, scratch.entries(), mask);
            });
        });
    }

    template <int Rows, int Cols>
    BATCHLAS_DEVICE_FUNCTION int geqrf(MatrixRef<T, Rows, Cols> a, MatrixRef<T, Cols, 1> tau,
                                       QrScratch &scratch) const {
        static_assert(Rows >= Cols, "QR takes square or tall matrices");
        return run<Rows, Cols>(a && tau, [&] { return detail::factor_qr(own, a, tau, scratch.entries()); });
    }

    template <int Order>
    BATCHLAS_DEVICE_FUNCTION int syev(MatrixRef<T, Order, Order> a, MatrixRef<Real<T>, Order, 1> w,
                                      EigenScratch &scratch) const {
        return diagonalise<true>(a, w, scratch);
    }

    template <class A, int Order>
    BATCHLAS_DEVICE_FUNCTION int syev_values(MatrixRef<A, Order, Order> a, MatrixRef<Real<T>, Order, 1> w,
                                             EigenScratch &scratch) const {
        return diagonalise<false>(a, w, scratch);
    }

    // For a wide matrix, pass the transposes of a, of vh and of u.
    template <class A, int Rows, int Cols>
    BATCHLAS_DEVICE_FUNCTION int gesvd(MatrixRef<A, Rows, Cols> a, MatrixRef<Real<T>, Cols, 1> s,
                                       MatrixRef<T, Rows, Cols> u, MatrixRef<T, Cols, Cols> vh,
                                       SvdScratch &scratch) const {
        static_assert(Rows >= Cols,
                      "the SVD takes square or tall matrices: pass the transposes for a wide one");
        return run<Rows, Cols>(a && s && u && vh,
                               [&] { return detail::decompose(own, a, s, u, vh, scratch.bytes); });
    }

  private:
    const detail::Lanes<Lanes> own;

    // The sizes are 0 for work that suits any group.
    template <int Rows, int Cols, class Work> BATCHLAS_DEVICE_FUNCTION int run(bool present, Work work) const {
        static_assert(Rows <= N && Cols <= N, "the matrix is larger than the Group's N");
        static_assert(!Rows || Lanes == group_lanes<N>, "a Group of syev_lanes offers only copy and syev");
        sync();
        const int info = present ? work() : +shapes_disagree;
        sync();
        return info;
    }

    template <bool Vectors, class A, int Order>
    BATCHLAS_DEVICE_FUNCTION int diagonalise(MatrixRef<A, Order, Order> a, MatrixRef<Real<T>, Order, 1> w,
                                             EigenScratch &scratch) const {
        static_assert(Order <= N, "the matrix is larger than the Group's N");
        return run<0, 0>(a && w,
                         [&] { return detail::diagonalise<eigen_order, Vectors>(own, a, w, scratch.bytes); });
    }
};

// A warp's shared memory for the two functions below.
template <class T, int M, int N> struct PackedScratch { T items[32][M * N | 1]; };

// Each lane gets one of the next 32 items of a packed batch, of which only `count` need exist; the others get
// zeros. All 32 lanes of the warp must call this together. Unlike `load`, it reads whole lines of memory at a
// time.
template <class T, int M, int N>
BATCHLAS_DEVICE_FUNCTION Matrix<T, M, N> load_packed(const T *first, long long count,
                                                     PackedScratch<T, M, N> &scratch) {
    const int lane = int(threadIdx.x) % 32;
    const auto entries = make_matrix<M * N, 1>(
        [&](int turn, int) { return (turn * 32 + lane) / (M * N) < count ? first[turn * 32 + lane] : T{}; });
    __syncwarp();
    detail::unrolled<M * N>([&](int turn) {
        scratch.items[(turn * 32 + lane) / (M * N)][(turn * 32 + lane) % (M * N)] = entries[turn];
    });
    __syncwarp();
    return load(packed<M, N>(scratch.items[lane]));
}

template <class T, int M, int N>
BATCHLAS_DEVICE_FUNCTION void store_packed(T *first, long long count, const Matrix<T, M, N> &own,
                                           PackedScratch<T, M, N> &scratch) {
    const int lane = int(threadIdx.x) % 32;
    __syncwarp();
    store(packed<M, N>(scratch.items[lane]), own);
    __syncwarp();
    detail::unrolled<M * N>([&](int turn) {
        if (const int at = turn * 32 + lane; at / (M * N) < count)
            first[at] = scratch.items[at / (M * N)][at % (M * N)];
    });
}

} // namespace batchlas::device
