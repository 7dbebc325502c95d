/* What makes a pattern valid. */
#include "csr/csr.h"

#define WHERE "item %" PRId64 ", row %" PRId64 ": "

static void check_item(batchlas_call *call, const batchlas_csr_view *v, int64_t item) {
    const batchlas_csr_view one = batchlas_csr_chunk(v, item, 1);
    batchlas_require(call, one.offsets[0] == v->base, WHERE "the first offset is %d, not %d", item, (int64_t)0,
                     one.offsets[0], v->base);
    for (int64_t row = 0; !call->status && row < v->rows; row++) {
        const int32_t begin = one.offsets[row], end = one.offsets[row + 1];
        batchlas_require(call, end >= begin, WHERE "the offsets decrease from %d to %d", item, row, begin, end);
        batchlas_require(call, end <= v->capacity + v->base,
                         WHERE "the count reaches %d, above the capacity %" PRId64, item, row, end - v->base,
                         v->capacity);
        for (int64_t k = (int64_t)begin - v->base; !call->status && k + v->base < end; k++)
            batchlas_require(call, one.columns[k] >= v->base && one.columns[k] < v->cols + v->base,
                             WHERE "column %d is not within [%d, %" PRId64 ")", item, row, one.columns[k],
                             v->base, v->cols + v->base);
    }
}

void batchlas_check_pattern(batchlas_call *call, const batchlas_csr_view *view) {
    const int64_t patterns = batchlas_shares_pattern(view) ? 1 : view->batch;
    for (int64_t item = 0; !call->status && item < patterns; item++)
        check_item(call, view, item);
}
