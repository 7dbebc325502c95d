/* Parts of matrix views. */
#include "core/view.h"

batchlas_error batchlas_resolve_slice(const char *name, const char *axis, int64_t length, bool may_be_empty,
                                      batchlas_slice *slice) {
    const int64_t begin = slice->begin, end = slice->to_end ? length : slice->end;
    if (begin < 0 || end < 0 || begin > length || end > length)
        return batchlas_refusal(name, BATCHLAS_OUT_OF_RANGE,
                                "%s [%" PRId64 ", %" PRId64 ") are not within [0, %" PRId64 ")", axis, begin,
                                end, length);
    if (end < begin || (end == begin && !may_be_empty))
        return batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT,
                                "the range of %s [%" PRId64 ", %" PRId64 ") is %s", axis, begin, end,
                                end < begin ? "inverted" : "empty");
    *slice = batchlas_range(begin, end);
    return (batchlas_error){0};
}

batchlas_error batchlas_check_index(const char *name, const char *axis, int64_t length, int64_t index) {
    if (index >= 0 && index < length)
        return (batchlas_error){0};
    return batchlas_refusal(name, BATCHLAS_OUT_OF_RANGE, "%s %" PRId64 " is not within [0, %" PRId64 ")", axis,
                            index, length);
}

/* The slice of one index. One that cannot have a successor is out of range all the same. */
static batchlas_slice only(int64_t index) {
    return batchlas_range(index, index < INT64_MAX ? index + 1 : index);
}

static batchlas_view block(const char *name, batchlas_view view, batchlas_slice rows, batchlas_slice cols) {
    if (!view.error.status)
        view.error = batchlas_resolve_slice(name, "rows", view.rows, false, &rows);
    if (!view.error.status)
        view.error = batchlas_resolve_slice(name, "columns", view.cols, false, &cols);
    if (view.error.status)
        return (batchlas_view){.error = view.error};
    return batchlas_block_at(view, rows.begin, cols.begin, rows.end - rows.begin, cols.end - cols.begin);
}

batchlas_view batchlas_view_block(batchlas_view view, batchlas_slice rows, batchlas_slice cols) {
    return block(__func__, view, rows, cols);
}

batchlas_view batchlas_view_rows(batchlas_view view, batchlas_slice rows) {
    return block(__func__, view, rows, batchlas_all());
}

batchlas_vector_view batchlas_view_row(batchlas_view view, int64_t row, batchlas_slice cols) {
    return batchlas_row_as_vector(block(__func__, view, only(row), cols));
}

batchlas_vector_view batchlas_view_column(batchlas_view view, batchlas_slice rows, int64_t col) {
    const batchlas_view column = block(__func__, view, rows, only(col));
    batchlas_vector_view vector = batchlas_row_as_vector(column);
    vector.size = column.rows;
    vector.inc = 1;
    vector.indirection.ld_is_listed = false;
    vector.active_size = column.active_rows;
    vector.active_across = column.active_cols;
    return vector;
}

batchlas_vector_view batchlas_vector_view_slice(batchlas_vector_view view, batchlas_slice entries) {
    return batchlas_row_as_vector(block(__func__, batchlas_as_row(view), batchlas_all(), entries));
}

batchlas_view batchlas_view_chunk(const batchlas_view *view, int64_t first, int64_t count) {
    batchlas_view part = *view;
    part.batch = count;
    if (!count)
        return part;
    batchlas_indirection *x = &part.indirection;
    if (x->pointers) {
        x->pointers += first;
    } else if (x->offsets) {
        x->offsets += first;
    } else if (x->inc) {
        x->base = batchlas_advance(x->base, view->type, first * view->stride);
        x->length -= first * view->stride;
    } else {
        part.data = batchlas_entry(view, 0, 0, first);
    }
    if (x->lds)
        x->lds += first;
    if (part.active_rows.sizes)
        part.active_rows.sizes += first;
    if (part.active_cols.sizes)
        part.active_cols.sizes += first;
    return part;
}

static batchlas_view items_of(const char *name, batchlas_view view, batchlas_slice items) {
    if (!view.error.status)
        view.error = batchlas_resolve_slice(name, "items", view.batch, true, &items);
    if (view.error.status)
        return (batchlas_view){.error = view.error};
    return batchlas_view_chunk(&view, items.begin, items.end - items.begin);
}

batchlas_view batchlas_view_item(batchlas_view view, int64_t item) {
    return items_of(__func__, view, only(item));
}

batchlas_view batchlas_view_items(batchlas_view view, batchlas_slice items) {
    return items_of(__func__, view, items);
}

batchlas_vector_view batchlas_vector_view_item(batchlas_vector_view view, int64_t item) {
    return batchlas_row_as_vector(items_of(__func__, batchlas_as_row(view), only(item)));
}

batchlas_vector_view batchlas_vector_view_items(batchlas_vector_view view, batchlas_slice items) {
    return batchlas_row_as_vector(items_of(__func__, batchlas_as_row(view), items));
}

static void *address(const char *name, const batchlas_view *view, int64_t row, int64_t col, int64_t item) {
    if (view->error.status) {
        batchlas_refusal(name, view->error.status, "%s", view->error.reason);
        return NULL;
    }
    if (batchlas_check_index(name, "item", view->batch, item).status ||
        batchlas_check_index(name, "row", batchlas_item_rows(view, item), row).status ||
        batchlas_check_index(name, "column", batchlas_item_cols(view, item), col).status)
        return NULL;
    return batchlas_entry(view, row, col, item);
}

void *batchlas_view_at(batchlas_view view, int64_t row, int64_t col, int64_t item) {
    return address(__func__, &view, row, col, item);
}

void *batchlas_vector_view_at(batchlas_vector_view view, int64_t index, int64_t item) {
    const batchlas_view row = batchlas_as_row(view);
    return address(__func__, &row, 0, index, item);
}
