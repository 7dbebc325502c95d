// The reduction of a triangle in a block's registers. It is cut into tiles of 16 x 16, and each thread has the
// same entry of every tile, so all stay busy as the triangle shrinks. Diagonal tiles are kept whole. A warp has
// 8 x 4 entries of a tile. Register indices must be constants, so there is a loop for each number of live
// tiles.
#include "cuda/eigen/blocks_reduction.cuh"

namespace {

constexpr int side = BATCHLAS_TILE_SIDE, threads = side * side, warp_rows = 8, warp_cols = 4;
constexpr int row_shares = side / warp_cols, shares = row_shares + side / warp_rows; // of an entry of A x
constexpr int most_tiles = BATCHLAS_SYEV_MOST_TILES(sizeof(T)), folded = 4;

// sum + Re(conj(x) y)
BATCHLAS_DEVICE_FUNCTION R add_product(T x, T y, R sum) {
    sum = multiply_add(real_part(x), real_part(y), sum);
    return is_complex<T> ? multiply_add(imaginary_part(x), imaginary_part(y), sum) : sum;
}

// The upper triangle that the kernel starts from: the caller's, or what the strips have left.
struct Source {
    Matrix<T> entries;
    bool in_strips;

    BATCHLAS_DEVICE_FUNCTION const T *column(int j) const {
        return in_strips ? entries.data + batchlas_strip_start(width, j / width) + column_in_strip(j)
                         : &entries(0, j);
    }
    BATCHLAS_DEVICE_FUNCTION T operator()(int i, int j) const { return column(j)[i * entries.down]; }
};

template <int Count> struct Tiles : Reduction {
    static constexpr int rows = side * Count, entries = Count * (Count + 1) / 2;

    // Lanes that differ in bit 0 have one row, and those that differ in bit 1 one column. Either way, shared
    // memory then serves the warp's 8-byte reads in one cycle.
    const int row = warp % (side / warp_rows) * warp_rows + lane / 2 % warp_rows,
              col = warp / (side / warp_rows) * warp_cols + lane / 16 * 2 + lane % 2;
    T *const next = down + shares * rows;
    T a[entries];

    BATCHLAS_DEVICE_FUNCTION explicit Tiles(const Stage<T> &stage)
        : Reduction{stage, blockIdx.x, 0, threads / warp_size, rows} {}

    BATCHLAS_DEVICE_FUNCTION T &at(int i, int j) { return a[j * (j + 1) / 2 + i]; }

    // Takes the columns before `last`.
    BATCHLAS_DEVICE_FUNCTION void load(const Source &source, int last) {
#pragma unroll
        for (int j = 0; j < Count; j++) {
            const int c = j * side + col, r = j * side + row;
            const T *const column = source.column(c) + row * source.entries.down;
#pragma unroll
            for (int i = 0; i < Count; i++)
                if (i < j)
                    at(i, j) = c < last ? column[i * side * source.entries.down] : T{};
            const T entry = max_of(r, c) < last ? source(min_of(r, c), max_of(r, c)) : T{};
            at(j, j) = number<T>(real_part(entry), r == c  ? 0
                                                   : r < c ? imaginary_part(entry)
                                                           : -imaginary_part(entry));
        }
    }

    // Returns the order of the block that is left to reduce.
    BATCHLAS_DEVICE_FUNCTION int begin() {
        const batchlas_eigenpairs pairs = stage.problem.pairs(item);
        const int last = min_of(int(pairs.n) - 1, rows);
        Source source = {{strip_in_workspace(stage.work, item, 0), per_vector, 0}, pairs.n - 1 > rows};
        if (!source.in_strips && last >= 0) {
            const Matrix<T> given = stage.problem.a.columns(item);
            source.entries = stage.problem.upper ? given : Matrix<T>{&given(last, last), -1, -given.across};
        }
        load(source, last);
        const int thread = int(threadIdx.x);
        const T own = thread < last ? source(thread, last) : T{};
        const T corner = number<T>(last < 0 || source.in_strips ? 0 : real_part(source(last, last)));
        int magnitude = max_of(magnitude_of(own), magnitude_of(corner));
#pragma unroll
        for (int k = 0; k < entries; k++)
            magnitude = max_of(magnitude, magnitude_of(a[k]));
        const auto scaling = ItemScaling<R>::of(
            source.in_strips ? magnitude_of(R(1)) : block_max(magnitude, reinterpret_cast<int *>(totals)));
#pragma unroll
        for (int k = 0; k < entries; k++)
            a[k] = scaling(a[k]);
        start(last, [&](int) { return scaling(own); });
        if (source.in_strips)
            return stage.work.items[item].info ? 0 : last;
        if (!thread)
            stage.work.items[item] = item_state(pairs, scaling);
        if (last >= 0)
            store_last_row(last, scaling(corner));
        return scaling.finite ? last : 0;
    }

    template <int Live> BATCHLAS_DEVICE_FUNCTION void update() {
        T of_v[Live], of_w[Live];
#pragma unroll
        for (int j = 0; j < Live; j++) {
            of_v[j] = v[j * side + row];
            of_w[j] = w[j * side + row];
            const T v_j = conjugate(v[j * side + col]), w_j = conjugate(w[j * side + col]);
#pragma unroll
            for (int i = 0; i < Live; i++)
                if (i <= j)
                    at(i, j) = multiply_add(-of_v[i], w_j, multiply_add(-of_w[i], v_j, at(i, j)));
        }
    }

    // A tile serves for its mirror image too, so there are sums along the rows and down the columns. Each is
    // added up within the warp, four tiles at a time.
    template <int Live> BATCHLAS_DEVICE_FUNCTION void multiply() {
        constexpr int groups = ceil_div(Live, folded);
        Totals total = {int(threadIdx.x) < Live * side ? squared_modulus(x[threadIdx.x]) : 0, 0};
        T of_x[Live], along[groups][folded] = {};
#pragma unroll
        for (int group = 0; group < groups; group++) {
            T downwards[folded] = {};
#pragma unroll
            for (int k = 0; k < folded; k++) {
                const int j = group * folded + k;
                if (j >= Live)
                    continue;
                of_x[j] = x[j * side + row];
                const T x_j = x[j * side + col];
#pragma unroll
                for (int i = 0; i < Live; i++) {
                    if (i <= j)
                        along[i / folded][i % folded] =
                            multiply_add(at(i, j), x_j, along[i / folded][i % folded]);
                    if (i < j)
                        downwards[k] = multiply_add(conjugate(at(i, j)), of_x[i], downwards[k]);
                }
                total.at[1] = add_product(x_j, downwards[k], total.at[1]);
            }
            const T sum = fold<8, 4, 2>(downwards, lane);
            if (!(lane & 2))
                down[(row_shares + row / warp_rows) * rows + (group * folded + lane / 4 % 4) * side + col] =
                    sum;
        }
#pragma unroll
        for (int i = 0; i < Live; i++)
            total.at[1] = add_product(of_x[i], along[i / folded][i % folded], total.at[1]);
#pragma unroll
        for (int group = 0; group < groups; group++)
            down[col / warp_cols * rows + (group * folded + col % warp_cols) * side + row] =
                fold<16, 1>(along[group], lane);
        store_totals(total);
    }

    template <int Live = Count> BATCHLAS_DEVICE_FUNCTION void run(int order) {
#pragma unroll 1
        for (int pivot = min_of(order, Live * side) - 1; pivot >= (Live - 1) * side; pivot--) {
            __syncthreads();
            update<Live>();
            if (col == pivot % side) {
#pragma unroll
                for (int i = 0; i < Live; i++)
                    next[i * side + row] = at(i, Live - 1);
            }
            multiply<Live>();
            __syncthreads();
            reflect(pivot, {heads[pivot % 2], next, 1, x, down, across, totals, warps},
                    [](int) { return shares - 1; });
        }
        if constexpr (Live > 1)
            run<Live - 1>(order);
    }
};

// A thread's registers: its entries, and the rest.
template <int Count>
constexpr int registers = Tiles<Count>::entries *int(sizeof(T)) / 4 + (sizeof(T) == 4 ? 44 : 56);

template <int Count>
__global__ void __launch_bounds__(threads, max_of(1, 65536 / (threads * registers<Count>)))
    reduce_tiles(const __grid_constant__ Stage<T> stage) {
    static_assert(Count % folded == 0 && Count * side <= threads);
    Tiles<Count> own(stage);
    own.run(own.begin());
}

template <int Count>
batchlas_status start(batchlas_gpu *gpu, const batchlas_syevx_task *task, const batchlas_blocks_work *work) {
    return launch(gpu, reduce_tiles<Count>, work->count, threads,
                  sizeof(T) * batchlas_reduction_extras(Count * side, shares), Stage<T>::of(gpu, task, work));
}

} // namespace

// With fewer tiles, several blocks share a multiprocessor and hide each other's barriers.
batchlas_status BATCHLAS_TYPED(batchlas_syev_reduce_tiles)(batchlas_gpu *gpu, const batchlas_syevx_task *task,
                                                           const batchlas_blocks_work *work) {
    constexpr int few = 8;
    if (work->n - 1 <= few * side)
        return start<few>(gpu, task, work);
    return start<most_tiles>(gpu, task, work);
}
