/* Making matrix views, and the facts about a layout. */
#include "core/view.h"

/* sum += a * b; false on overflow. */
static bool add_product(int64_t *sum, int64_t a, int64_t b) {
    int64_t product = 0;
    return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum);
}

int64_t batchlas_view_length(const batchlas_view *v) {
    if (batchlas_view_is_empty(v))
        return 0;
    int64_t length = v->rows, bytes = 0;
    const bool fits = add_product(&length, v->cols - 1, v->ld) &&
                      add_product(&length, v->batch - 1, v->stride) &&
                      add_product(&bytes, length, (int64_t)batchlas_type_size(v->type));
    return fits ? length : -1;
}

batchlas_error batchlas_view_fault(const char *name, const batchlas_view *v) {
    const char *const names[] = {"rows", "cols", "batch", "ld", "stride"};
    const int64_t values[] = {v->rows, v->cols, v->batch, v->ld, v->stride};
    if (!batchlas_type_size(v->type))
        return batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT, "%d is not a scalar type", (int)v->type);
    for (int k = 0; k < 5; k++)
        if (values[k] < 0)
            return batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT,
                                    "%s is %" PRId64 ", and must not be negative", names[k], values[k]);
    if (v->ld < v->rows && !batchlas_view_is_interleaved(v))
        return batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT,
                                "ld is %" PRId64 ", below the %" PRId64 " rows", v->ld, v->rows);
    int64_t item = 0, entries = 0;
    if (!add_product(&item, v->ld, v->cols) || !add_product(&entries, v->rows * v->cols, v->batch) ||
        batchlas_view_length(v) < 0)
        return batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT,
                                "the size overflows: %" PRId64 " items of %" PRId64 " x %" PRId64
                                ", ld %" PRId64 ", stride %" PRId64,
                                v->batch, v->rows, v->cols, v->ld, v->stride);
    return (batchlas_error){0};
}

bool batchlas_items_overlap(const batchlas_view *v) {
    const bool by_stride =
        !v->indirection.pointers && !v->indirection.offsets && !batchlas_view_is_interleaved(v);
    if (!by_stride || v->batch <= 1 || batchlas_view_is_empty(v) ||
        v->stride >= (v->cols - 1) * v->ld + v->rows)
        return false;
    if (v->stride < v->rows)
        return true;
    if (v->ld >= (v->batch - 1) * v->stride + v->rows)
        return false;
    /* Items interleave. They collide if a later item starts within `rows` of a column of item 0. */
    for (int64_t col = 1; col < v->cols; col++) {
        const int64_t item = batchlas_min((col * v->ld + v->rows - 1) / v->stride, v->batch - 1);
        if (item > 0 && item * v->stride > col * v->ld - v->rows)
            return true;
    }
    return false;
}

bool batchlas_same_start(const batchlas_view *a, const batchlas_view *b) {
    const batchlas_indirection *x = &a->indirection, *y = &b->indirection;
    const void *first = x->inc ? x->base : a->data, *second = y->inc ? y->base : b->data;
    return (first || x->pointers) && first == second && x->pointers == y->pointers &&
           x->offsets == y->offsets && x->skipped == y->skipped && x->skipped_cols == y->skipped_cols;
}

bool batchlas_same_items(const batchlas_view *a, const batchlas_view *b) {
    const batchlas_indirection *x = &a->indirection, *y = &b->indirection;
    const bool same_ld = x->ld_is_listed || y->ld_is_listed
                             ? x->ld_is_listed == y->ld_is_listed && x->lds == y->lds
                             : a->ld == b->ld;
    const bool same_stride = x->pointers || x->offsets || a->stride == b->stride;
    return batchlas_same_start(a, b) && (a->cols <= 1 || same_ld) && (a->batch <= 1 || same_stride);
}

batchlas_view batchlas_packed_at(batchlas_view v, void *data) {
    v.data = data;
    v.read_only = false;
    v.ld = v.rows;
    v.stride = v.rows * v.cols;
    v.indirection = (batchlas_indirection){0};
    return v;
}

batchlas_view batchlas_view_make(const char *name, batchlas_ptr data, int64_t rows, int64_t cols, int64_t batch,
                                 int64_t ld, int64_t stride) {
    batchlas_view view = {.data = data.data,
                          .type = data.type,
                          .read_only = data.read_only,
                          .rows = rows,
                          .cols = cols,
                          .batch = batch,
                          .ld = ld ? ld : rows,
                          .stride = stride};
    if (!stride && !add_product(&view.stride, view.ld, cols))
        view.stride = INT64_MAX;
    const batchlas_error error = batchlas_view_fault(name, &view);
    return error.status ? (batchlas_view){.error = error} : view;
}

batchlas_view batchlas_view_strided(batchlas_ptr data, int64_t rows, int64_t cols, batchlas_batch_tag batch,
                                    batchlas_ld_tag ld, batchlas_stride_tag stride) {
    return batchlas_view_make(__func__, data, rows, cols, batch.value, ld.value, stride.value);
}

batchlas_view batchlas_view_packed(batchlas_ptr data, int64_t rows, int64_t cols, batchlas_batch_tag batch) {
    return batchlas_view_make(__func__, data, rows, cols, batch.value, 0, 0);
}

batchlas_view batchlas_view_in_span(batchlas_span span, int64_t rows, int64_t cols, batchlas_batch_tag batch,
                                    batchlas_ld_tag ld, batchlas_stride_tag stride) {
    if (span.error.status)
        return (batchlas_view){.error = span.error};
    const batchlas_ptr data = {span.data, span.type, span.read_only};
    const batchlas_view view =
        batchlas_view_make(__func__, data, rows, cols, batch.value, ld.value, stride.value);
    if (batchlas_view_length(&view) <= span.size)
        return view;
    return (batchlas_view){.error = batchlas_refusal(__func__, BATCHLAS_INVALID_ARGUMENT,
                                                     "the layout needs %" PRId64
                                                     " entries, but the span has %" PRId64,
                                                     batchlas_view_length(&view), span.size)};
}

static batchlas_view invalid(const char *name, const char *why) {
    return (batchlas_view){.error = batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT, "%s", why)};
}

batchlas_view batchlas_view_broadcast(batchlas_view item, batchlas_batch_tag batch) {
    if (item.error.status)
        return item;
    if (item.batch != 1)
        return (batchlas_view){.error = batchlas_refusal(__func__, BATCHLAS_INVALID_ARGUMENT,
                                                         "the view has %" PRId64 " items, not 1", item.batch)};
    if (batchlas_view_is_mixed(&item))
        return invalid(__func__, "the view has active extents");
    if (batchlas_view_is_indirect(&item))
        return invalid(__func__, "the view is indirect; make a strided view of the item");
    item.batch = batch.value;
    item.stride = 0;
    item.read_only = true;
    const batchlas_error error = batchlas_view_fault(__func__, &item);
    return error.status ? (batchlas_view){.error = error} : item;
}

static batchlas_view layout_with(const char *name, const batchlas_view *v, int64_t rows, int64_t cols,
                                 int64_t ld, int64_t stride, int64_t room) {
    batchlas_view view = *v;
    view.rows = rows;
    view.cols = cols;
    view.ld = ld;
    view.stride = stride;
    batchlas_error error = batchlas_view_fault(name, &view);
    if (!error.status && batchlas_view_length(&view) > room)
        error = batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT,
                                 "ld %" PRId64 " and stride %" PRId64 " need %" PRId64
                                 " entries, which runs past the %" PRId64 " that there are",
                                 ld, stride, batchlas_view_length(&view), room);
    return error.status ? (batchlas_view){.error = error} : view;
}

batchlas_view batchlas_view_leading(batchlas_view view, int64_t rows, int64_t cols, batchlas_ld_tag ld,
                                    batchlas_stride_tag stride) {
    const int64_t new_ld = ld.value > 0 ? ld.value : view.ld,
                  new_stride = stride.value > 0 ? stride.value : view.stride;
    if (view.error.status || (new_ld == view.ld && new_stride == view.stride))
        return batchlas_view_block(view, batchlas_range(0, rows), batchlas_range(0, cols));
    if (batchlas_view_is_irregular(&view))
        return invalid(__func__, "an indirect view, or one with active extents, cannot take another layout");
    return layout_with(__func__, &view, rows, cols, new_ld, new_stride, batchlas_view_length(&view));
}

static batchlas_view with_extents_swapped(batchlas_view view) {
    const batchlas_extent rows = view.active_rows;
    view.active_rows = view.active_cols;
    view.active_cols = rows;
    return view;
}

batchlas_view batchlas_row_major_within(const char *name, const batchlas_view *v, int64_t pitch, int64_t room) {
    const batchlas_indirection *x = &v->indirection;
    if (v->error.status)
        return *v;
    if (x->skipped || x->skipped_cols)
        return invalid(name, "a block of an indirect view cannot be read as row-major");
    if (x->ld_is_listed && (pitch || !batchlas_view_is_unpadded(v)))
        return invalid(
            name,
            "of views with an ld for each item, only unpadded ones are read as row-major, with a pitch of 0");
    const bool by_stride = !x->pointers && !x->offsets;
    if (!pitch && !x->ld_is_listed && (by_stride ? !batchlas_view_is_packed(v) : v->ld != v->rows))
        return (batchlas_view){.error =
                                   batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT,
                                                    "the pitch is 0, but the matrix is not packed (ld %" PRId64
                                                    ", stride %" PRId64 ")",
                                                    v->ld, v->stride)};
    if (pitch && pitch < v->cols)
        return (batchlas_view){.error = batchlas_refusal(
                                   name, BATCHLAS_INVALID_ARGUMENT,
                                   "the pitch is %" PRId64 ", below the %" PRId64 " columns", pitch, v->cols)};
    batchlas_view view = with_extents_swapped(
        layout_with(name, v, v->cols, v->rows, pitch ? pitch : v->cols, v->stride, INT64_MAX));
    if (view.indirection.ld_is_listed)
        view.indirection.lds = view.active_rows.sizes;
    if (!by_stride)
        return view;
    if (view.batch > 1 && view.stride && (view.cols - 1) * view.ld + view.rows > view.stride)
        return (batchlas_view){.error = batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT,
                                                         "a pitch of %" PRId64
                                                         " runs into the next item, at stride %" PRId64,
                                                         pitch, view.stride)};
    return view.error.status ? view
                             : layout_with(name, &view, view.rows, view.cols, view.ld, view.stride, room);
}

batchlas_view batchlas_view_as_row_major(batchlas_view view, batchlas_ld_tag pitch) {
    return batchlas_row_major_within(__func__, &view, pitch.value, batchlas_view_length(&view));
}

batchlas_view batchlas_with_active(const char *name, batchlas_view view, batchlas_span rows,
                                   batchlas_span cols) {
    if (view.error.status)
        return view;
    if (rows.error.status || cols.error.status)
        return (batchlas_view){.error = rows.error.status ? rows.error : cols.error};
    if (!rows.size && !cols.size) {
        view.active_rows = view.active_cols = (batchlas_extent){0};
        return view;
    }
    if (rows.size != view.batch || cols.size != view.batch)
        return (batchlas_view){.error = batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT,
                                                         "there are %" PRId64 " row and %" PRId64
                                                         " column extents for %" PRId64 " items",
                                                         rows.size, cols.size, view.batch)};
    if (rows.type != BATCHLAS_I32 || cols.type != BATCHLAS_I32 || !rows.data || !cols.data)
        return invalid(name, "the extents must be arrays of I32");
    view.active_rows = (batchlas_extent){rows.data, 0, view.rows};
    view.active_cols = (batchlas_extent){cols.data, 0, view.cols};
    return view;
}

batchlas_view batchlas_view_with_active(batchlas_view view, batchlas_span rows, batchlas_span cols) {
    return batchlas_with_active(__func__, view, rows, cols);
}

/* The vector is the first row of a square block, so an item of size 0 has no rows either. */
batchlas_vector_view batchlas_vector_view_with_active(batchlas_vector_view view, batchlas_span sizes) {
    batchlas_view row = batchlas_with_active(__func__, batchlas_as_row(view), sizes, sizes);
    row.active_rows = row.active_cols;
    return batchlas_row_as_vector(row);
}
