// CG and BiCGSTAB with the matrix and all vectors in registers. A block owns a system, and a thread a few rows.
// Only the vector that the matrix multiplies passes through shared memory. Entries past a row's first few are
// read from memory in each product.
#include "cuda/iterative/krylov_algorithm.cuh"

namespace {

using T = BATCHLAS_SCALAR;

template <int Width, int Rows, bool Cg> struct RegisterSpace {
    static constexpr bool loops = true;

    BATCHLAS_DEVICE_FUNCTION static T *operand() {
        return shared_memory<T>() + BATCHLAS_KRYLOV_EXCHANGE_BYTES / sizeof(T);
    }

    // Rows past the item, and missing entries, are zeros.
    struct Row {
        int place; // among the thread's
        T vectors[shadow + 1], entries[Width], own_weight;
        unsigned columns[Width]; // in bytes

        BATCHLAS_DEVICE_FUNCTION int index() const { return place * int(blockDim.x) + int(threadIdx.x); }
        BATCHLAS_DEVICE_FUNCTION T &operator[](int which) { return vectors[which]; }
        BATCHLAS_DEVICE_FUNCTION T &z() const { return operand()[index()]; }
        BATCHLAS_DEVICE_FUNCTION T &staged() const { return z(); }
        BATCHLAS_DEVICE_FUNCTION T &weight() { return own_weight; }

        BATCHLAS_DEVICE_FUNCTION void scale_entries(Real<T> scale) {
#pragma unroll
            for (int k = 0; k < Width; k++)
                entries[k] = scale * entries[k];
        }

        BATCHLAS_DEVICE_FUNCTION T product() const {
            T sum = {};
#pragma unroll
            for (int k = 0; k < Width; k++)
                sum = multiply_add(
                    entries[k],
                    *reinterpret_cast<const T *>(reinterpret_cast<const char *>(operand()) + columns[k]), sum);
            return sum;
        }
    };

    const KrylovSystem<T> &system;
    BlockReducer<T> reducer = {};
    Row own[Rows] = {};
    bool overflows = false; // some row of the warp has more entries

    BATCHLAS_DEVICE_FUNCTION static constexpr batchlas_krylov_method method() {
        return Cg ? BATCHLAS_BY_CG : BATCHLAS_BY_BICGSTAB;
    }
    BATCHLAS_DEVICE_FUNCTION static constexpr bool is_diagonal() { return true; }
    BATCHLAS_DEVICE_FUNCTION static constexpr bool sweeps() { return true; }
    BATCHLAS_DEVICE_FUNCTION static constexpr bool decides() { return true; }
    BATCHLAS_DEVICE_FUNCTION static bool leads() { return !threadIdx.x; }
    BATCHLAS_DEVICE_FUNCTION static T handed_sum(int) { return {}; }
    BATCHLAS_DEVICE_FUNCTION static void hand_on(const T *) {}

    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_row(Body body) {
#pragma unroll
        for (int r = 0; r < Rows; r++) {
            own[r].place = r;
            body(own[r]);
        }
    }

    // A short row, as at a grid's edge, leaves its gaps where it differs from the warp's longest. The lanes
    // then read
    // neighbouring entries of the operand, which lie in different banks. Returns whether entries are left.
    BATCHLAS_DEVICE_FUNCTION bool load_row(const SparseRows<T> &a, Row &row) const {
        const auto range = a.range(row.index(), row.index() < system.all.n);
        const int lane = int(threadIdx.x) % warp_size,
                  longest =
                      __reduce_max_sync(all_lanes, min_of(range.end - range.begin, Width) * warp_size + lane),
                  model = shuffle(range.begin, longest % warp_size);
        int next = range.begin;
#pragma unroll
        for (int k = 0; k < Width; k++) {
            const int usual = k < longest / warp_size ? a.column(model + k) + lane - longest % warp_size
                                                      : row.index(),
                      col = next < range.end ? a.column(next) : -1;
            const bool present = col >= 0 && (col == usual || range.end - next >= Width - k);
            row.entries[k] = present ? a.values[next] : T{};
            row.columns[k] = unsigned((present                                    ? col
                                       : unsigned(usual) < unsigned(system.all.n) ? usual
                                                                                  : row.index()) *
                                      sizeof(T));
            next += present;
        }
        return next < range.end;
    }

    // Returns the largest magnitude among the thread's entries. All rows start their loads before any is used.
    BATCHLAS_DEVICE_FUNCTION int load() {
        const SparseRows<T> a = system.all.a.rows(system.item());
        each_row([&](Row &row) { overflows |= load_row(a, row); });
        overflows = __any_sync(all_lanes, overflows);
        int magnitude = 0;
        each_row([&](Row &row) {
            T diagonal = {};
            const auto see = [&](unsigned bytes, T x) {
                magnitude = max_of(magnitude, magnitude_of(x));
                diagonal = diagonal + choose(bytes == unsigned(row.index() * sizeof(T)), x, T{});
            };
#pragma unroll
            for (int k = 0; k < Width; k++)
                see(row.columns[k], row.entries[k]);
            const auto range = a.range(row.index(), overflows && row.index() < system.all.n);
#pragma unroll 1
            for (int k = range.begin + Width; k < range.end; k++)
                see(unsigned(a.column(k) * sizeof(T)), a.values[k]);
            row.weight() = row.index() < system.all.n ? system.weight(row.index(), diagonal) : T{};
        });
        return magnitude;
    }

    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_product(Real<T> scale, Body body) {
        T products[Rows];
        each_row([&](Row &row) { products[row.place] = row.product(); });
#pragma unroll 1
        for (int r = 0; overflows && r < Rows; r++) {
            const SparseRows<T> a = system.all.a.rows(system.item());
            const int index = r * int(blockDim.x) + int(threadIdx.x);
            auto rest = a.range(index, index < system.all.n);
            rest.begin += Width;
            const T sum = scale * a.product(rest, operand());
            each_row([&](Row &row) {
                products[row.place] = products[row.place] + choose(row.place == r, sum, T{});
            });
        }
        each_row([&](Row &row) { body(row, products[row.place]); });
    }
};

template <int Width, int Rows, bool Cg>
__global__ void __launch_bounds__(BATCHLAS_KRYLOV_REGISTER_THREADS, Width == 3 && sizeof(T) < 16 ? 2 : 1)
    solve_in_registers(const __grid_constant__ KrylovSystems<T> all) {
    const KrylovSystem<T> system = {all, blockIdx.x};
    if (!system.is_sound()) {
        if (!threadIdx.x)
            system.report(BATCHLAS_INFO_SHAPES_DISAGREE, 0, NAN);
        return;
    }
    RegisterSpace<Width, Rows, Cg> space = {system};
    Krylov<T, RegisterSpace<Width, Rows, Cg>>{space, system}.solve();
}

template <int Width, bool Cg, int Rows = BATCHLAS_KRYLOV_ROWS(Width, Cg, int(sizeof(T)) / 4)>
batchlas_status start(batchlas_gpu *gpu, const KrylovSystems<T> &all) {
    const int threads = round_up(max_of(ceil_div(all.n, Rows), 1), warp_size);
    return launch(gpu, solve_in_registers<Width, Rows, Cg>, all.count(), threads,
                  BATCHLAS_KRYLOV_EXCHANGE_BYTES + sizeof(T) * Rows * threads, all);
}

template <bool Cg> batchlas_status start(batchlas_gpu *gpu, const KrylovSystems<T> &all) {
    const int width = batchlas_krylov_width(&all.a.sparse);
    if (all.n <= BATCHLAS_KRYLOV_SMALL)
        return width == 3 ? start<3, Cg, 2>(gpu, all) : start<9, Cg, 2>(gpu, all);
    return width == 5 ? start<5, Cg>(gpu, all) : start<9, Cg>(gpu, all);
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_krylov_in_registers)(batchlas_gpu *gpu,
                                                             const batchlas_krylov_job *job) {
    const auto all = KrylovSystems<T>::of(gpu, *job);
    return job->task.method == BATCHLAS_BY_CG ? start<true>(gpu, all) : start<false>(gpu, all);
}
