// Dot products and norms of columns. A group owns a column, and adds in double in a fixed order. A very long
// column is cut into segments, whose sums a second launch takes as a column of their own.
#include "cuda/operations.h"
#include "device/map_items.cuh"
#include "device/work_group.cuh"

#include <type_traits>

namespace {

constexpr int64_t segment_rows = 65536;

template <class T> struct Sums {
    using Wide = std::conditional_t<is_complex<T>, Complex<double>, double>;

    GroupLayout layout;
    Batch<T> a, b, dots;
    Batch<Real<T>> norms; // the same view as `dots`
    bool multiplies, conjugates;
    int64_t segments;
    Wide *partials; // segments x columns for each item, where there are several
    Reporter report;

    BATCHLAS_DEVICE_FUNCTION static Wide widened(T x) { return number<Wide>(real_part(x), imaginary_part(x)); }
};

template <class Wide, class Load>
BATCHLAS_DEVICE_FUNCTION Wide sum_of(WorkGroup &group, int64_t rows, Load term) {
    Wide sum[1] = {};
    group.each_entry<4>(rows, 1, term, [&](int64_t, int64_t, Wide x) { sum[0] = sum[0] + x; });
    group.sum(sum);
    return sum[0];
}

// Nearly always the plain sum of squares is far from both ends of the range, and one pass is enough.
template <class Load> BATCHLAS_DEVICE_FUNCTION double norm_of(WorkGroup &group, int64_t rows, Load load) {
    const auto squares = [&](double scale) {
        return sum_of<double>(group, rows,
                              [&](int64_t i, int64_t) { return squared_modulus(scale * load(i)); });
    };
    const double plain = squares(1);
    const double scale = rows <= 0 ? 1 : plain < 0x1p-900 ? 0x1p600 : plain > 0x1p1000 ? 0x1p-600 : 1;
    return sqrt(group.any(scale != 1) ? squares(scale) : plain) / scale;
}

// With `Partials`, the columns are the sums of the segments.
template <class T, bool Partials>
__global__ void __launch_bounds__(most_lanes) sum_columns(const __grid_constant__ Sums<T> s) {
    using Wide = typename Sums<T>::Wide;
    WorkGroup group(s.layout);
    const int64_t column = Partials ? group.work_item : group.work_item / s.segments,
                  top = Partials ? 0 : (group.work_item - column * s.segments) * segment_rows;
    ActiveBlock block = {column / s.a.shape.cols, group.exists ? INT64_MAX : -1};
    const int64_t col = column - block.item * s.a.shape.cols;
    if (group.exists) {
        block.narrow(s.a.shape);
        block.narrow(s.b.shape);
        block.narrow(block.cols, s.dots.shape);
    }
    if (block.misplaced && !Partials && !col && !top && !group.lane)
        s.report(block.item, BATCHLAS_INFO_SHAPES_DISAGREE);
    const bool active = block.is_sound() && col < block.cols;
    const int64_t rows = !active ? 0 : Partials ? s.segments : min_of(block.rows - top, segment_rows);
    const Matrix<T> a = active ? s.a.matrix(block.item) : Matrix<T>{},
                    b = active ? s.b.matrix(block.item) : Matrix<T>{};
    const auto load = [&](int64_t i) {
        return Partials ? s.partials[column * s.segments + i] : s.widened(a(top + i, col));
    };
    const auto term = [&](int64_t i, int64_t) {
        return Partials ? load(i) : conjugate_if(s.conjugates, load(i)) * s.widened(b(top + i, col));
    };
    const Wide sum = s.multiplies ? sum_of<Wide>(group, rows, term) : number<Wide>(norm_of(group, rows, load));
    if (!active || group.lane)
        return;
    if (!Partials && s.segments > 1)
        s.partials[group.work_item] = sum;
    else if (s.multiplies)
        s.dots(0, col, block.item) = number<T>(Real<T>(real_part(sum)), Real<T>(imaginary_part(sum)));
    else
        s.norms(0, col, block.item) = Real<T>(real_part(sum));
}

template <class T> batchlas_status sum_in_chunks(batchlas_queue *queue, const batchlas_column_sums_task &t) {
    using Wide = typename Sums<T>::Wide;
    const int64_t segments = max_of<int64_t>(ceil_div(t.a.rows, segment_rows), 1);
    batchlas_chunks chunks =
        batchlas_acquire(queue, {t.a.batch, 0, 0, segments > 1 ? sizeof(Wide) * segments * t.a.cols : 0, 0});
    while (batchlas_next_chunk(&chunks)) {
        const auto chunk = [&](const batchlas_view &v) {
            return batchlas_view_chunk(&v, chunks.first, chunks.count);
        };
        const int64_t columns = chunks.count * t.a.cols;
        Sums<T> s = {GroupLayout::of(columns * segments, min_of(t.a.rows, segment_rows)),
                     Batch<T>::of(chunk(t.a)),
                     Batch<T>::of(chunk(t.b.type ? t.b : t.a)),
                     Batch<T>::of(chunk(t.sums)),
                     Batch<Real<T>>::of(chunk(t.sums)),
                     t.b.type != 0,
                     t.conjugates,
                     segments,
                     reinterpret_cast<Wide *>(chunks.workspace),
                     elementwise_reporter(queue, chunks.first)};
        BATCHLAS_STEP(&chunks, s.layout.run(queue, sum_columns<T, false>, s));
        s.layout = GroupLayout::of(columns, segments);
        if (segments > 1)
            BATCHLAS_STEP(&chunks, s.layout.run(queue, sum_columns<T, true>, s));
    }
    return chunks.status;
}

} // namespace

batchlas_status batchlas_cuda_column_sums(batchlas_queue *queue, const batchlas_column_sums_task *t) {
    return with_type(t->a.type, [&](auto zero) { return sum_in_chunks<decltype(zero)>(queue, *t); });
}
