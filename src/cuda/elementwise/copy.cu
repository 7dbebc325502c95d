// Copies and conversions, as a rule for map.cuh.
#include "cuda/operations.h"
#include "device/map.cuh"

namespace {

template <class To, class From> struct Conversion : Rule<To, From> {
    BATCHLAS_ANYWHERE bool reads_from() const { return true; }
    BATCHLAS_DEVICE_FUNCTION To operator()(const Place &, From x, To) const {
        return number<To>(Real<To>(real_part(x)), Real<To>(imaginary_part(x)));
    }
};

batchlas_status copy_within(batchlas_queue *queue, const batchlas_copy_task &t, const Limits &limits) {
    // A copy between equal types does no arithmetic, so integers can travel as floats.
    if (t.to.type == BATCHLAS_I32)
        return map(queue, t, limits, Conversion<float, float>{});
    return with_type(t.to.type, [&](auto to) {
        return with_type(t.from.type, [&](auto from) {
            using To = decltype(to);
            using From = decltype(from);
            if constexpr (is_complex<From> && !is_complex<To>)
                return batchlas_fail(BATCHLAS_INTERNAL_ERROR, "a copy from complex to real was not refused");
            else
                return map(queue, t, limits, Conversion<To, From>{});
        });
    });
}

} // namespace

batchlas_status batchlas_cuda_copy(batchlas_queue *queue, const batchlas_copy_task *t) {
    return copy_within(queue, *t, Limits::of(t->to, t->from, false));
}

// A diagonal is a row whose entries lie ld + 1 apart, and which ends with the item's active rows or columns.
batchlas_status batchlas_cuda_fill_diagonal(batchlas_queue *queue, const batchlas_diagonal_task *t) {
    const int64_t row = batchlas_max(0, -t->offset), col = batchlas_max(0, t->offset);
    batchlas_copy_task task = {t->values, t->a, nullptr, nullptr};
    task.to.data = batchlas_entry(&t->a, row, col, 0);
    task.to.rows = 1;
    task.to.cols = task.from.cols = t->length;
    task.to.ld++;
    Limits limits = {{t->values.active_rows}, {t->values.active_cols, t->a.active_rows, t->a.active_cols}};
    limits.cols[1].first += row;
    limits.cols[2].first += col;
    return copy_within(queue, task, limits);
}
