// potrf of the lower triangles of a plain batch. A group of lanes owns an item, and each lane keeps a row of
// its upper half and one of its lower half in registers. Beside a row for each lane, that halves the reads of
// shared memory and the work on the pivots, and skips the zeros of the upper right quarter. Neighbouring lanes
// have neighbouring addresses, so the rows come and go directly.
#include "cuda/cholesky/problem.cuh"
#include "device/launch.cuh"

namespace {

using T = BATCHLAS_SCALAR;
using R = Real<T>;

constexpr int threads = 64;

template <int Half> struct Bucket {
    static constexpr int lanes = Half <= 4 ? 4 : Half <= 8 ? 8 : Half <= 16 ? 16 : 32;
    static constexpr int ld = 2 * Half, entries = staggered<T>(Half * ld);
};

// A lane's two rows: `top` has the upper one, and `left` and `right` the halves of the lower one.
template <int Half> struct Rows {
    static constexpr int lanes = Bucket<Half>::lanes, ld = Bucket<Half>::ld;

    const int lane;
    const bool has_upper, has_lower;
    T *const tile; // for the columns of the factor
    T *column;     // the upper row's entry in the column at hand
    const int64_t step;
    T top[Half] = {}, left[Half] = {}, right[Half] = {};

    // Returns whether the entries are finite.
    BATCHLAS_DEVICE_FUNCTION bool load() {
        FiniteCheck<T> check;
        const auto entry = [&](bool exists, int row, bool diagonal) {
            const T x = exists ? column[row] : T{};
            return number<T>(real_part(x), diagonal ? 0 : imaginary_part(x));
        };
        T *const first = column - lane;
#pragma unroll
        for (int j = 0; j < Half; j++, column += step) {
            top[j] = entry(has_upper && j <= lane, 0, j == lane);
            left[j] = entry(has_lower, Half, false);
        }
#pragma unroll
        for (int j = 0; j < Half; j++, column += step)
            right[j] = entry(has_lower && j <= lane, Half, j == lane);
        // A shuffle from the lane itself keeps nvcc from holding all those addresses for the stores.
        column = first + shuffle(lane, lane, lanes);
#pragma unroll
        for (int j = 0; j < Half; j++)
            check.see(top[j]), check.see(left[j]), check.see(right[j]);
        return !check.failed();
    }

    // Factors and stores the left half of the columns, and takes them off the right one.
    BATCHLAS_DEVICE_FUNCTION void factor_left(int order) {
#pragma unroll
        for (int j = 0; j < Half; j++, column += step) {
            if (j % 2 == 0 && j >= order) // never taken, but it keeps nvcc from putting updates off
                break;
            T *const shared = tile + j * ld;
            const R inverse = inverse_root_of_pivot(shuffle(real_part(top[j]), j, lanes));
            top[j] = number<T>(inverse * real_part(top[j]), lane == j ? 0 : inverse * imaginary_part(top[j]));
            left[j] = inverse * left[j];
            if (lane < Half) {
                shared[lane] = top[j];
                shared[Half + lane] = left[j];
            }
            if (has_upper && j <= lane)
                column[0] = top[j];
            if (has_lower)
                column[Half] = left[j];
            __syncwarp();
            each_of_column<Half>(shared, j + 1, [&](int i, T entry) {
                top[i] = multiply_add(-top[j], conjugate(entry), top[i]);
                left[i] = multiply_add(-left[j], conjugate(entry), left[i]);
            });
            subtract_column(right, left[j], shared + Half, 0);
        }
        __syncwarp();
    }

    BATCHLAS_DEVICE_FUNCTION void factor_right(int order) {
        eliminate<lanes>(right, tile + Half, ld, lane, order - Half);
#pragma unroll
        for (int j = 0; j < Half; j++, column += step)
            if (has_lower && j <= lane)
                column[Half] = right[j];
    }

    // The first of the lane's pivots that was not positive, from 1.
    BATCHLAS_DEVICE_FUNCTION int failure() const {
        const auto fails = [&](int first) { return !(real_part(tile[lane * (ld + 1) + first]) > 0); };
        return has_upper && fails(0) ? lane + 1 : has_lower && fails(Half) ? Half + lane + 1 : 0;
    }
};

// A thread's registers: its rows, and the rest. Left alone, nvcc takes far more, and fewer warps fit.
template <int Half> constexpr int registers = 3 * Half *int(sizeof(T)) / 4 + (is_complex<T> ? 72 : 56);

template <int Half>
__global__ void __launch_bounds__(threads, resident_blocks(threads, 65536 / (threads * registers<Half>)))
    factor_two_rows(const __grid_constant__ Factorisations<T> given) {
    const Factorisations<T> &f = as_compiled<true>(given);
    constexpr int lanes = Bucket<Half>::lanes;
    const int slot = int(threadIdx.x) / lanes, lane = int(threadIdx.x) % lanes;
    const int64_t item = int64_t(blockIdx.x) * (threads / lanes) + slot;
    const batchlas_triangular_system system = f.system(item);
    const Matrix<T> a = f.a.columns(item);
    Rows<Half> rows = {lane,
                       lane < min_of(Half, int(system.n)),
                       lane < min_of(Half, int(system.n) - Half),
                       shared_memory<T>() + slot * Bucket<Half>::entries,
                       &a(lane, 0),
                       a.across};
    // The lanes vote now, or nvcc would keep the entries as they came for a later test.
    const bool finite = !group_merge_info(!rows.load(), lanes);
    rows.factor_left(int(f.a.shape.rows));
    rows.factor_right(int(f.a.shape.rows));
    const int32_t info = f.outcome(finite, group_merge_info(rows.failure(), lanes));
    if (!lane && item < f.a.shape.batch)
        f.sink(item, merge_info(info, system.info));
}

template <int Half> batchlas_status start(batchlas_gpu *gpu, const Factorisations<T> &f) {
    if constexpr (2 * Half > BATCHLAS_POTRF_TWO_ROWS_TO(sizeof(T))) {
        return batchlas_fail(BATCHLAS_INTERNAL_ERROR, "no kernel keeps two rows of this order in a lane");
    } else {
        if (f.a.shape.rows > 2 * Half)
            return start<Half + (Half < 16 ? 4 : 8)>(gpu, f);
        constexpr int items = threads / Bucket<Half>::lanes;
        return launch(gpu, factor_two_rows<Half>, ceil_div<int64_t>(f.a.shape.batch, items), threads,
                      sizeof(T) * items * Bucket<Half>::entries, f);
    }
}

} // namespace

batchlas_status BATCHLAS_TYPED(batchlas_potrf_two_rows)(batchlas_gpu *gpu, const batchlas_potrf_step *step) {
    return start<round_up(BATCHLAS_POTRF_TWO_ROWS_ABOVE(sizeof(T)) / 2 + 1, 4)>(
        gpu, Factorisations<T>::of(gpu, *step));
}
