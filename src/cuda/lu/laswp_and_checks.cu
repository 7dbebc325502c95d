// The steps between the library calls of LU's blocked and vendor routes: row exchanges, as in LAPACK's laswp,
// and checks.
#include "cuda/lu/problem.cuh"
#include "device/launch.cuh"
#include <batchlas/detail/pivot.cuh>

namespace {

constexpr int threads = 128, exchanged_columns = 16, together = 4;

template <class T> struct Exchange {
    Batch<T> a;
    Batch<int32_t> pivots;
    int64_t batch;
    int64_t strips; // of an item
    int begin, end;
    bool reverse;
};

// A warp owns some columns, and a lane one of 32 rows whose exchanges are made at once. Any other row can only
// receive one of these, so two moves for each lane do it all.
template <class T> __global__ void exchange_rows(Exchange<T> e) {
    const int64_t index = (int64_t(blockIdx.x) * threads + threadIdx.x) / warp_size, item = index / e.strips;
    if (item >= e.batch)
        return;
    const int lane = int(threadIdx.x) % warp_size;
    const int64_t left = (index - item * e.strips) * exchanged_columns;
    const int cols = int(min_of<int64_t>(exchanged_columns, e.a.cols(item) - left));
    const int end = int(min_of<int64_t>(e.end, e.pivots.cols(item)));
    const Matrix<T> a = e.a.columns(item);
    for (int done = 0; cols > 0 && done < end - e.begin; done += warp_size) {
        const auto row_of = [&](int step) { return e.reverse ? end - 1 - done - step : e.begin + done + step; };
        const int steps = min_of(warp_size, end - e.begin - done), row = row_of(lane);
        const int pivot = lane < steps ? *e.pivots.at(0, row, item) - 1 : row;
        int from = row, to = row;
        for (int step = 0, back = steps - 1; step < steps; step++, back--) {
            from = exchanged(from, row_of(back), shuffle(pivot, back));
            to = exchanged(to, row_of(step), shuffle(pivot, step));
        }
        const bool leaves = unsigned(e.reverse ? row_of(0) - to : to - row_of(0)) >= unsigned(steps);
        for (int first = 0; first < cols; first += together) {
            const int count = lane < steps ? cols - first : 0;
            T *const own = &a(0, left + first), arriving[together] = {}, leaving[together] = {};
#pragma unroll
            for (int c = 0; c < together; c++)
                if (c < count) {
                    arriving[c] = own[c * a.across + from];
                    leaving[c] = own[c * a.across + row];
                }
            __syncwarp();
#pragma unroll
            for (int c = 0; c < together; c++)
                if (c < count) {
                    own[c * a.across + row] = arriving[c];
                    if (leaves)
                        own[c * a.across + to] = leaving[c];
                }
        }
        __syncwarp();
    }
}

template <class T> struct Inspection {
    batchlas_lu_subject subject;
    Batch<T> a;
    Batch<int32_t> pivots, safe_pivots;
    int32_t *infos;
    int64_t batch;
    int64_t span, strips; // an item is cut into strips of `span` columns
};

// Whether the square of the pivot's modulus is a normal number, as the plainest division needs.
template <class T> BATCHLAS_DEVICE_FUNCTION bool is_moderate(T pivot) {
    using R = Real<T>;
    return magnitude_of(pivot) >= magnitude_of(tiny<R>) && magnitude_of(pivot) <= magnitude_of(1 / tiny<R>);
}

template <class T> BATCHLAS_DEVICE_FUNCTION int32_t info_of_step(const Inspection<T> &s, int k, int64_t item) {
    bool redo = false;
    if (s.pivots.exists()) {
        const int32_t pivot = *s.pivots.at(0, k, item);
        redo = pivot < 1 || pivot > s.a.sound_rows(item);
        *s.safe_pivots.at(0, k, item) = redo ? k + 1 : pivot;
    }
    const T diagonal = *s.a.at(k, k, item);
    if (s.subject == BATCHLAS_LU_FRAGILE_FACTORS ||
        (s.subject == BATCHLAS_LU_UNSCALED_FACTORS && !is_zero(diagonal)))
        redo |= !is_moderate(diagonal);
    return redo ? BATCHLAS_LU_REDO : is_zero(diagonal) ? k + 1 : 0;
}

// A warp owns a strip of an item.
template <class T> __global__ void inspect(Inspection<T> s) {
    const int64_t index = (int64_t(blockIdx.x) * threads + threadIdx.x) / warp_size, item = index / s.strips;
    if (item >= s.batch)
        return;
    const int lane = int(threadIdx.x) % warp_size;
    const int64_t begin = (index - item * s.strips) * s.span, end = min_of(begin + s.span, s.a.cols(item)),
                  rows = s.a.sound_rows(item);
    const Matrix<T> a = s.a.columns(item);
    FiniteCheck<T> check;
    if (end - begin == 1) {
#pragma unroll 8
        for (int64_t i = lane; i < rows; i += warp_size)
            check.see(a(i, begin));
    } else {
        for (int64_t i = lane; i < rows; i += warp_size)
#pragma unroll 8
            for (int64_t j = begin; j < end; j++)
                check.see(a(i, j));
    }
    int32_t info = !check.failed()                          ? 0
                   : s.subject == BATCHLAS_LU_SOUND_FACTORS ? int32_t(BATCHLAS_INFO_NOT_FINITE)
                                                            : BATCHLAS_LU_REDO;
    for (int64_t k = begin + lane; s.subject != BATCHLAS_LU_ENTRIES && k < min_of(end, rows); k += warp_size)
        info = merge_info<Precedence::code>(info, info_of_step(s, int(k), item));
    merge_info_into<Precedence::code>(&s.infos[item], info);
}

} // namespace

batchlas_status batchlas_lu_exchange(batchlas_gpu *gpu, const batchlas_view *a, const batchlas_view *pivots,
                                     int begin, int end, bool reverse) {
    return with_type(a->type, [&](auto zero) {
        using T = decltype(zero);
        const int64_t strips = ceil_div<int64_t>(a->cols, exchanged_columns);
        const Exchange<T> e = {Batch<T>::of(*a), Batch<int32_t>::of(*pivots), a->batch, strips, begin, end,
                               reverse};
        return launch(gpu, exchange_rows<T>, ceil_div<int64_t>(a->batch * strips, threads / warp_size), threads,
                      0, e);
    });
}

batchlas_status batchlas_lu_inspect(batchlas_gpu *gpu, const batchlas_lu_inspection *inspection) {
    const batchlas_view &a = inspection->a;
    const batchlas_tuning tuning = batchlas_tuning_for(&gpu->card, a.type);
    const int warps = tuning.resident_threads / warp_size;
    const int64_t entries =
        min_of<int64_t>(max_of<int64_t>(a.batch * a.rows * a.cols / warps, tuning.lu.finite_check_entries_from),
                        tuning.lu.finite_check_entries_to);
    const int64_t span = ceil_div<int64_t>(entries, max_of<int64_t>(a.rows, warp_size));
    return with_type(a.type, [&](auto zero) {
        using T = decltype(zero);
        const Inspection<T> s = {inspection->subject,
                                 Batch<T>::of(a),
                                 Batch<int32_t>::of(inspection->pivots),
                                 Batch<int32_t>::of(inspection->safe_pivots),
                                 inspection->infos,
                                 a.batch,
                                 span,
                                 ceil_div(a.cols, span)};
        return launch(gpu, inspect<T>, ceil_div<int64_t>(a.batch * s.strips, threads / warp_size), threads, 0,
                      s);
    });
}
