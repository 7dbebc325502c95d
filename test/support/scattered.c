#include "support/scattered.h"

#include <string.h>

holding random_holding(bool one_ld) {
    holding how = {.start = random_int(0, ITEM_STARTS - 1)};
    how.ld = one_ld ? ONE_LD : random_int(0, ITEM_LDS - 1);
    how.sliced = !random_int(0, 3);
    how.tight = !how.sliced && random_int(0, 1);
    return how;
}

static int64_t rows_of(const scattered *s, int64_t item) {
    return s->item_rows && !s->vector ? s->item_rows[item] : s->rows;
}
static int64_t cols_of(const scattered *s, int64_t item) { return s->item_cols ? s->item_cols[item] : s->cols; }
static int top_of(const scattered *s) { return s->how.sliced && !s->vector; }

/* Gives each item its ld and its start. Returns the entries that they take. */
static int64_t lay_out(scattered *s, int64_t ld, int64_t stride) {
    int64_t *order = test_memory((size_t)s->batch, sizeof *order), length = 0;
    for (int64_t item = 0; item < s->batch; item++) {
        const int64_t other = s->how.start == BY_STRIDE ? item : random_int(0, item);
        order[item] = order[other];
        order[other] = item;
    }
    for (int64_t place = 0; place < s->batch; place++) {
        const int64_t item = order[place], rows = rows_of(s, item) + top_of(s);
        s->lds[item] = (int32_t)(s->how.ld == ONE_LD     ? ld
                                 : s->how.ld == OWN_ROWS ? rows
                                                         : random_int(rows, ld));
        s->starts[item] = length;
        length += s->how.start == BY_STRIDE ? stride
                                            : s->lds[item] * (cols_of(s, item) + s->how.sliced) +
                                                  (s->how.tight ? 0 : random_int(0, 3));
    }
    return length;
}

static const void *on_queue(batchlas_queue *queue, const void *words, int64_t count) {
    return device_ints(queue, words, 2 * count).data;
}

static batchlas_view with_starts(batchlas_queue *queue, scattered *s, int64_t ld, int64_t stride,
                                 int64_t length) {
    const batchlas_ptr data = batchlas_ptr_as(s->memory->view.data, s->type);
    const int64_t rows = s->rows + top_of(s), cols = s->cols + s->how.sliced, bad = s->bad_item - 1;
    if (s->how.start == BY_STRIDE)
        return batchlas_view_strided(data, rows, cols, batchlas_batch(s->batch), batchlas_ld(ld),
                                     batchlas_stride(stride));
    int64_t *table = test_memory((size_t)s->batch, sizeof *table);
    const bool pointers = s->how.start == BY_POINTERS;
    for (int64_t item = 0; item < s->batch; item++)
        table[item] = pointers ? (intptr_t)data.data + s->starts[item] * (int64_t)batchlas_type_size(s->type)
                               : s->starts[item];
    if (bad >= 0 && rows_of(s, bad) && cols_of(s, bad) && (!s->extents || random_int(0, 1))) {
        table[bad] = random_int(0, 1) ? (pointers ? 0 : -1) : pointers ? table[bad] + 2 : length;
        s->has_bad_item = true;
    }
    const void *array = on_queue(queue, table, s->batch);
    return pointers ? batchlas_view_of_pointers(batchlas_ptrs_as(array, s->type), rows, cols,
                                                batchlas_batch(s->batch), batchlas_ld(ld))
                    : batchlas_view_of_offsets(batchlas_span_of(data, length), array, rows, cols,
                                               batchlas_batch(s->batch), batchlas_ld(ld));
}

static batchlas_view with_extents(batchlas_queue *queue, scattered *s, batchlas_view view) {
    int32_t *rows = test_memory(2 * (size_t)s->batch, sizeof *rows), *cols = rows + s->batch;
    for (int64_t item = 0; item < s->batch; item++) {
        rows[item] = (int32_t)rows_of(s, item) + top_of(s);
        cols[item] = (int32_t)cols_of(s, item) + s->how.sliced;
    }
    if (s->bad_item && !s->has_bad_item) {
        cols[s->bad_item - 1] = random_int(0, 1) ? -1 : (int32_t)view.cols + 1;
        s->has_bad_item = true;
    }
    const batchlas_span of_rows = device_ints(queue, rows, s->batch),
                        of_cols = device_ints(queue, cols, s->batch);
    if (s->vector)
        return batchlas_as_row(
            batchlas_vector_view_with_active(batchlas_view_row(view, 0, batchlas_all()), of_cols));
    return s->how.ld == OWN_ROWS ? batchlas_view_unpadded(view, of_rows, of_cols)
                                 : batchlas_view_with_active(view, of_rows, of_cols);
}

static batchlas_view with_lds(batchlas_queue *queue, scattered *s, batchlas_view view) {
    int32_t *lds = memcpy(test_memory((size_t)s->batch, sizeof *lds), s->lds, (size_t)s->batch * sizeof *lds);
    if (s->bad_item && !s->has_bad_item && rows_of(s, s->bad_item - 1) && cols_of(s, s->bad_item - 1)) {
        lds[s->bad_item - 1] = (int32_t)rows_of(s, s->bad_item - 1) + top_of(s) - 1;
        s->has_bad_item = true;
    }
    return batchlas_view_with_lds(view, device_ints(queue, lds, s->batch));
}

scattered *scattered_new(batchlas_queue *queue, scattered description) {
    scattered *s = test_memory(1, sizeof *s);
    *s = description;
    s->how.sliced &= s->rows && s->cols; /* a block cannot be empty */
    s->how.ld = s->vector ? ONE_LD : s->how.ld == OWN_ROWS && !s->extents ? LISTED_LDS : s->how.ld;
    s->starts = test_memory((size_t)s->batch, sizeof *s->starts);
    s->lds = test_memory((size_t)s->batch, sizeof *s->lds);
    const int64_t ld = s->rows + top_of(s) + (s->how.tight ? 0 : random_int(0, 2));
    const int64_t stride = ld * (s->cols + s->how.sliced) + (s->how.tight ? 0 : random_int(0, 3)),
                  length = lay_out(s, ld, stride);
    s->memory =
        operand_new(queue, s->type, length, 1, 1, (layout){.misaligned = !s->how.tight && random_int(0, 1)});
    s->view = with_starts(queue, s, ld, stride, length);
    if (s->how.ld == LISTED_LDS)
        s->view = with_lds(queue, s, s->view);
    if (s->extents)
        s->view = with_extents(queue, s, s->view);
    if (s->how.sliced)
        s->view = batchlas_view_block(s->view, batchlas_from(top_of(s)), batchlas_from(1));
    assert_that(!s->view.error.status, "%s", s->view.error.reason);
    return s;
}

static int64_t corner_of(const scattered *s, int64_t item) {
    return s->starts[item] + top_of(s) + (s->how.sliced ? s->lds[item] : 0);
}

static batchlas_view item_in(const scattered *s, const batchlas_view *mirror, int64_t item) {
    void *data = (char *)mirror->data + corner_of(s, item) * (int64_t)batchlas_type_size(s->type);
    return batchlas_view_strided(batchlas_ptr_as(data, s->type), rows_of(s, item), cols_of(s, item),
                                 batchlas_batch(1), batchlas_ld(s->lds[item]), batchlas_stride(0));
}

batchlas_view scattered_sent(const scattered *s, int64_t item) { return item_in(s, &s->memory->sent, item); }
batchlas_view scattered_fetched(const scattered *s, int64_t item) {
    return item_in(s, &s->memory->fetched, item);
}

void scattered_fetch(scattered *s, bool written, int64_t kept) {
    if (!written)
        assert_untouched(s->memory);
    else
        assert_canaries(s->memory);
    bool *may_change = test_memory((size_t)s->memory->view.rows + 1, sizeof *may_change);
    for (int64_t item = 0; item < s->batch; item++)
        for (int64_t j = 0; item != kept && j < cols_of(s, item); j++)
            for (int64_t i = 0; i < rows_of(s, item); i++)
                may_change[corner_of(s, item) + j * s->lds[item] + i] = true;
    for (int64_t at = 0; at < s->memory->view.rows; at++)
        assert_that(may_change[at] || operand_kept(s->memory, at, 0, 0),
                    "entry %" PRId64 " of the memory was overwritten", at);
}
