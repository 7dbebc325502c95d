/* CSR views. */
#include "csr/csr.h"

static batchlas_view array_of(void *data, batchlas_type type, bool read_only, int64_t length, int64_t batch,
                              int64_t stride) {
    return (batchlas_view){.data = data,
                           .type = type,
                           .read_only = read_only,
                           .rows = length,
                           .cols = 1,
                           .batch = batch,
                           .ld = length,
                           .stride = stride};
}

batchlas_view batchlas_csr_values(const batchlas_csr_view *v) {
    return array_of(v->values, v->type, v->read_only, v->capacity, v->batch, v->value_stride);
}

batchlas_view batchlas_csr_offsets(const batchlas_csr_view *v) {
    return array_of(v->offsets, BATCHLAS_I32, v->pattern_read_only, v->rows + 1,
                    batchlas_shares_pattern(v) ? 1 : v->batch, v->offset_stride);
}

batchlas_view batchlas_csr_columns(const batchlas_csr_view *v) {
    return array_of(v->columns, BATCHLAS_I32, v->pattern_read_only, v->capacity,
                    batchlas_shares_pattern(v) ? 1 : v->batch, v->column_stride);
}

static batchlas_error size_fault(const char *name, int64_t rows, int64_t cols, int64_t capacity) {
    const char *const names[] = {"rows", "cols", "the capacity"};
    const int64_t values[] = {rows, cols, capacity};
    for (int k = 0; k < 3; k++)
        if (values[k] < 0 || values[k] >= INT32_MAX)
            return batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT, "%s is %" PRId64 ", outside 0 to 2^31 - 2",
                                    names[k], values[k]);
    return (batchlas_error){0};
}

static batchlas_error layout_fault(const char *name, const batchlas_csr_view *v) {
    const batchlas_view arrays[] = {batchlas_csr_values(v), batchlas_csr_offsets(v), batchlas_csr_columns(v)};
    for (int k = 0; k < 3; k++) {
        const batchlas_error error = batchlas_view_fault(name, &arrays[k]);
        if (error.status)
            return error;
        if (arrays[k].stride && arrays[k].stride < arrays[k].rows)
            return batchlas_refusal(
                name, BATCHLAS_INVALID_ARGUMENT, "%s is %" PRId64 ", below the %" PRId64 " of one item",
                k == 1 ? "offset_stride" : "matrix_stride", arrays[k].stride, arrays[k].rows);
    }
    if (v->type == BATCHLAS_I32)
        return batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT, "the values are I32, not a floating type");
    if (v->capacity && !v->offset_stride != !v->column_stride)
        return batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT,
                                "offsets and columns must both be shared, or neither");
    return (batchlas_error){0};
}

batchlas_csr_view batchlas_csr_view_of(batchlas_ptr values, batchlas_ptr offsets, batchlas_ptr columns,
                                       int64_t rows, int64_t cols, batchlas_nnz_tag capacity,
                                       batchlas_batch_tag batch, const batchlas_csr_layout *layout) {
    const batchlas_csr_layout l = layout ? *layout : (batchlas_csr_layout){0};
    batchlas_error error = size_fault(__func__, rows, cols, capacity.value);
    if (!error.status && (offsets.type != BATCHLAS_I32 || columns.type != BATCHLAS_I32))
        error = batchlas_refusal(__func__, BATCHLAS_INVALID_ARGUMENT,
                                 "offsets are %s and columns %s, but both must be I32",
                                 batchlas_type_name(offsets.type), batchlas_type_name(columns.type));
    if (error.status)
        return (batchlas_csr_view){.error = error};
    batchlas_csr_view view = {.values = values.data,
                              .offsets = offsets.data,
                              .columns = columns.data,
                              .type = values.type,
                              .read_only = values.read_only,
                              .pattern_read_only = offsets.read_only || columns.read_only,
                              .rows = rows,
                              .cols = cols,
                              .batch = batch.value,
                              .capacity = capacity.value,
                              .value_stride = l.matrix_stride ? l.matrix_stride : capacity.value};
    if (!l.shared_pattern) {
        view.offset_stride = l.offset_stride ? l.offset_stride : rows + 1;
        view.column_stride = view.value_stride;
    }
    error = layout_fault(__func__, &view);
    return error.status ? (batchlas_csr_view){.error = error} : view;
}

batchlas_csr_view batchlas_csr_view_one_based(batchlas_csr_view view) {
    view.base = 1;
    return view;
}

batchlas_csr_view batchlas_csr_chunk(const batchlas_csr_view *view, int64_t first, int64_t count) {
    batchlas_csr_view part = *view;
    part.batch = count;
    first = count ? first : 0;
    part.values = batchlas_advance(view->values, view->type, first * view->value_stride);
    part.offsets = batchlas_advance(view->offsets, BATCHLAS_I32, first * view->offset_stride);
    part.columns = batchlas_advance(view->columns, BATCHLAS_I32, first * view->column_stride);
    /* Items outside the part would see a change to a pattern that they share. */
    part.pattern_read_only |= batchlas_shares_pattern(view) && count < view->batch;
    return part;
}

batchlas_csr_view batchlas_csr_view_item(batchlas_csr_view view, int64_t item) {
    if (!view.error.status)
        view.error = batchlas_check_index(__func__, "item", view.batch, item);
    return view.error.status ? (batchlas_csr_view){.error = view.error} : batchlas_csr_chunk(&view, item, 1);
}

batchlas_csr_view batchlas_csr_view_items(batchlas_csr_view view, batchlas_slice items) {
    if (!view.error.status)
        view.error = batchlas_resolve_slice(__func__, "items", view.batch, true, &items);
    if (view.error.status)
        return (batchlas_csr_view){.error = view.error};
    return batchlas_csr_chunk(&view, items.begin, items.end - items.begin);
}

batchlas_csr_view batchlas_csr_view_broadcast(batchlas_csr_view item, batchlas_batch_tag batch) {
    if (!item.error.status && (item.batch != 1 || batch.value < 0))
        item.error =
            batchlas_refusal(__func__, BATCHLAS_INVALID_ARGUMENT,
                             "%" PRId64 " items cannot be repeated %" PRId64 " times", item.batch, batch.value);
    if (item.error.status)
        return (batchlas_csr_view){.error = item.error};
    item.batch = batch.value;
    item.value_stride = item.offset_stride = item.column_stride = 0;
    item.read_only = item.pattern_read_only = true;
    return item;
}

batchlas_vector_view batchlas_csr_view_counts(batchlas_csr_view v) {
    if (v.base && !v.error.status)
        v.error = batchlas_refusal(__func__, BATCHLAS_UNSUPPORTED, "offsets that count from 1 are not counts");
    return (batchlas_vector_view){.data = batchlas_advance(v.offsets, BATCHLAS_I32, v.rows),
                                  .type = BATCHLAS_I32,
                                  .read_only = true,
                                  .size = 1,
                                  .batch = v.batch,
                                  .inc = 1,
                                  .stride = v.offset_stride,
                                  .error = v.error};
}

void batchlas_check_csr(batchlas_call *call, const char *name, const batchlas_csr_view *view, int use) {
    batchlas_check_given(call, name, &view->error, view->type);
    BATCHLAS_STEP(call, size_fault(name, view->rows, view->cols, view->capacity).status);
    BATCHLAS_STEP(call, layout_fault(name, view).status);
    if (view->base && !(use & BATCHLAS_ALLOW_ONE_BASED))
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED, "%s counts from 1, which this operation does not take",
                        name);
    if (call->status)
        return;
    const batchlas_view arrays[] = {batchlas_csr_values(view), batchlas_csr_offsets(view),
                                    batchlas_csr_columns(view)};
    for (int k = 0; k < 3; k++)
        batchlas_check_view(call, name, &arrays[k], use | BATCHLAS_ALLOW_I32);
}
