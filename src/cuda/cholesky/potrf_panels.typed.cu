// potrf of any order, with a block for each item. It goes from left to right in panels of a few columns. A
// thread holds one row of the panel in registers and subtracts all the earlier columns from it; the first warp
// factors the diagonal block; and the other rows are solved with that. So each entry is written once. The item
// lies in shared memory, or else stays where it is and comes through the caches.
#include "cuda/cholesky/problem.cuh"
#include "device/launch.cuh"

namespace {

using T = BATCHLAS_SCALAR;

constexpr int width = 16;

constexpr int tile_ld = staggered<T>(width);

// The start of shared memory.
struct alignas(16) Diagonal {
    T tile[width * tile_ld];
    Real<T> inverses[width];
};

BATCHLAS_DEVICE_FUNCTION T *rest_of_shared() { return reinterpret_cast<T *>(shared_memory<Diagonal>() + 1); }

// Each panel from its diagonal block down, column-major. The narrow panel is the first, where it has no earlier
// columns to subtract and saves the most space. It is stored behind the others.
struct OnChip {
    static constexpr int most_threads = 256, least_blocks = 0; // no cap on registers

    Matrix<T> a;
    int n;

    BATCHLAS_ANYWHERE static int first_columns(int n) { return ((n - 1) & (width - 1)) + 1; }
    BATCHLAS_ANYWHERE static int ld(int rows) { return staggered<T>((rows + width - 1) & -width); }
    // Of the whole panels that have at most so many rows.
    BATCHLAS_ANYWHERE static int entries_to(int rows) { return rows * (ld(width) + (rows - width) / 2); }
    static int entries(int n) { return n ? entries_to(n - first_columns(n)) + first_columns(n) * ld(n) : 0; }

    BATCHLAS_DEVICE_FUNCTION int columns(int left) const { return first_columns(n - left); }

    // The panel that begins in the column `left`, to be indexed by the item's rows.
    BATCHLAS_DEVICE_FUNCTION T *panel(int left) const {
        const int end = left + columns(left);
        return rest_of_shared() + (entries_to(n - end) + width - end);
    }
    BATCHLAS_DEVICE_FUNCTION auto entries_of(int row, int left) const {
        return [first = panel(left) + row, step = ld(n - left)](int j) -> T & { return first[j * step]; };
    }

    // Groups as wide as a tile take the tiles in turn.
    template <class Move> BATCHLAS_DEVICE_FUNCTION void each_tile(Move move) const {
        const int groups = int(blockDim.x) / width;
        int below = int(threadIdx.x) / width * width;
        for (int left = 0, end; left < n; below -= n - end + width, left = end)
            for (end = left + columns(left); end + below <= n; below += groups * width) {
                const int top = below ? end + below - width : left;
                move(panel(left) + top, ld(n - left), a.from(top, left),
                     Region{end + below - top, end - left, below ? whole_tile : 0}, int(threadIdx.x) % width);
            }
    }

    BATCHLAS_DEVICE_FUNCTION void begin() const {
        each_tile([](auto... tile) { fetch_tile(tile...); });
        await_copies_in_block();
    }

    BATCHLAS_DEVICE_FUNCTION void end() const {
        each_tile([](auto... tile) { store_tile(tile...); });
    }

    BATCHLAS_DEVICE_FUNCTION void update(T (&x)[width], int row, int left, bool busy) const {
        if (!busy || !left)
            return;
        const int narrow = n % width;
        const T *column = panel(0);
#pragma unroll 1
        for (int k = 0; k < narrow; k++, column += ld(n))
            subtract_column(x, column[row], column + left, 0);
        for (int earlier = narrow; earlier < left; earlier += width) {
            column = panel(earlier);
#pragma unroll 4
            for (int k = 0; k < width; k++, column += ld(n - earlier))
                subtract_column(x, column[row], column + left, 0);
        }
    }
};

// Only the rows of the diagonal block, which every thread needs, are staged.
struct InPlace {
    static constexpr int most_threads = 128, least_blocks = sizeof(T) > 8 ? 3 : 4;

    Matrix<T> a;
    int n;

    BATCHLAS_DEVICE_FUNCTION int columns(int left) const { return min_of(width, n - left); }
    BATCHLAS_DEVICE_FUNCTION auto entries_of(int row, int left) const {
        return [this, row, left](int j) -> T & { return a(row, left + j); };
    }
    BATCHLAS_DEVICE_FUNCTION void begin() const {}
    BATCHLAS_DEVICE_FUNCTION void end() const {}

    BATCHLAS_DEVICE_FUNCTION void update(T (&x)[width], int row, int left, bool busy) const {
        constexpr int ahead = sizeof(T) > 8 ? 4 : 8;
        T *const staged = rest_of_shared();
        for (int first = 0; first < left; first += int(blockDim.x)) {
            const int count = min_of(int(blockDim.x), left - first), own = int(threadIdx.x) / width * width;
            __syncthreads();
            if (own < count)
                fetch_tile(staged + own * tile_ld, tile_ld, a.from(left, first + own),
                           {columns(left), width, whole_tile}, int(threadIdx.x) % width);
            T next[ahead];
            const auto load = [&](int k) {
#pragma unroll
                for (int i = 0; i < ahead; i++)
                    next[i] = a(row, first + k + i);
            };
            if (busy)
                load(0);
            await_copies_in_block();
            for (int k = 0; busy && k < count; k += ahead) {
                T factors[ahead];
#pragma unroll
                for (int i = 0; i < ahead; i++)
                    factors[i] = next[i];
                if (k + ahead < count)
                    load(k + ahead);
#pragma unroll
                for (int i = 0; i < ahead; i++)
                    subtract_column(x, factors[i], staged + (k + i) * tile_ld, 0);
            }
        }
    }
};

template <class Storage, bool Plain>
__global__ void __launch_bounds__(Storage::most_threads, Storage::least_blocks)
    factor_by_panels(const __grid_constant__ Factorisations<T> given) {
    const Factorisations<T> &f = as_compiled<Plain>(given);
    if (f.vacancy(blockIdx.x))
        return;
    const batchlas_triangular_system system = f.system(blockIdx.x);
    // The first rows have the most work, so blocks give them to different warps, and thus schedulers.
    const int rank = int((threadIdx.x + blockIdx.x % 1024 * warp_size) % blockDim.x), n = int(system.n);
    const Storage item = {f.triangle(blockIdx.x), n};
    Diagonal &diagonal = *shared_memory<Diagonal>();
    bool finite = true;
    int32_t failed = 0;

    item.begin();
    for (int left = 0; left < n; left += item.columns(left)) {
        const int columns = item.columns(left);
        for (int top = left; top < n; top += int(blockDim.x)) {
            const int row = top + rank, last = row < n ? min_of(row - left, columns - 1) : -1;
            const auto entry = item.entries_of(row, left);
            const bool busy = row - rank % warp_size < n, leads = top == left && rank < warp_size;
            T x[width];
            if (busy)
                finite &= load_row(x, last, row - left, entry);
            item.update(x, min_of(row, n - 1), left, busy);
            if (leads) {
                eliminate<warp_size>(x, diagonal.tile, tile_ld, rank, columns);
                if (rank < width) {
                    const Real<T> root = real_part(diagonal.tile[rank * (tile_ld + 1)]);
                    diagonal.inverses[rank] = reciprocal(root);
                    failed = merge_info(failed, rank < columns && !(root > 0) ? row + 1 : 0);
                }
            }
            if (top == left)
                __syncthreads();
            if (!busy)
                continue;
            if (!leads) {
#pragma unroll
                for (int j = 0; j < width; j++) {
                    x[j] = diagonal.inverses[j] * x[j];
                    subtract_column(x, x[j], diagonal.tile + j * tile_ld, j + 1);
                }
            }
#pragma unroll
            for (int j = 0; j < width; j++)
                if (j <= last)
                    entry(j) = x[j];
        }
        __syncthreads();
    }
    item.end();

    const int32_t info = f.outcome(__syncthreads_and(finite), group_merge_info(failed, warp_size));
    if (!rank)
        f.sink(blockIdx.x, merge_info(info, system.info));
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_potrf_by_panels)(batchlas_gpu *gpu, const batchlas_potrf_step *step) {
    const Factorisations<T> f = Factorisations<T>::of(gpu, *step);
    const int n = int(min_of<int64_t>(f.a.shape.rows, 1024)); // far past what fits
    const int64_t batch = f.a.shape.batch;
    const size_t whole = sizeof(Diagonal) + sizeof(T) * OnChip::entries(n);
    // Warps fall idle as the panels shorten, so once the card is full, smaller blocks are better.
    const bool full =
        batchlas_planned_batch(gpu, batch) > int64_t(InPlace::least_blocks) * gpu->card.multiprocessors;
    if (step->on_chip && whole <= size_t(gpu->card.shared_per_block)) {
        const int warps = ceil_div(n, warp_size), used = full && warps <= 3 ? max_of(warps - 1, 1) : warps;
        return launch(gpu, f.is_plain() ? factor_by_panels<OnChip, true> : factor_by_panels<OnChip, false>,
                      batch, min_of(used * warp_size, +OnChip::most_threads), whole, f);
    }
    const int threads = InPlace::most_threads / (full ? 2 : 1);
    return launch(gpu, f.is_plain() ? factor_by_panels<InPlace, true> : factor_by_panels<InPlace, false>, batch,
                  threads, sizeof(Diagonal) + sizeof(T) * threads * tile_ld, f);
}
