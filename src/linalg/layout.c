#include "linalg/layout.h"

typedef struct axis {
    int64_t length, stride;
} axis;

enum { AXES = 3 };

/* An axis that is never stepped along gets a stride of 0. */
static axis axis_of(const batchlas_tensor *t, int k) {
    const axis axes[AXES] = {{t->rows, t->strides.row}, {t->cols, t->strides.col}, {t->batch, t->strides.item}};
    return (axis){axes[k].length, axes[k].length > 1 ? axes[k].stride : 0};
}

batchlas_error batchlas_tensor_fault(const char *name, const batchlas_tensor *t) {
    const batchlas_error error =
        batchlas_view_make(name, batchlas_ptr_as(NULL, t->type), t->rows, t->cols, t->batch, 0, 0).error;
    const int64_t size = (int64_t)batchlas_type_size(t->type);
    int64_t room = error.status || batchlas_tensor_is_empty(t) ? 0 : INT64_MAX / size - 1;
    for (int k = 0; k < AXES && room; k++) {
        const axis x = axis_of(t, k);
        int64_t reach = 0;
        if (__builtin_mul_overflow(x.length - 1, x.stride, &reach) || reach >= room || reach <= -room)
            return batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT,
                                    "the size overflows: %" PRId64 " steps of %" PRId64 " entries",
                                    x.length - 1, x.stride);
        room -= reach < 0 ? -reach : reach;
    }
    return error;
}

batchlas_tensor batchlas_transposed(batchlas_tensor t) {
    const int64_t rows = t.rows;
    t.rows = t.cols;
    t.cols = rows;
    t.strides = (batchlas_strides){t.strides.col, t.strides.row, t.strides.item};
    return t;
}

batchlas_tensor batchlas_leading(batchlas_tensor t, int64_t rows, int64_t cols) {
    t.rows = rows;
    t.cols = cols;
    return t;
}

static bool items_fit(const batchlas_tensor *t, batchlas_order order) {
    const bool by_rows = order == BATCHLAS_ROW_MAJOR;
    const axis inner = axis_of(t, by_rows), outer = axis_of(t, !by_rows);
    return (inner.length == 1 || inner.stride == 1) && (outer.length == 1 || outer.stride >= inner.length);
}

bool batchlas_fits(const batchlas_tensor *t, batchlas_order order) {
    return batchlas_tensor_is_empty(t) || (items_fit(t, order) && axis_of(t, 2).stride >= 0);
}

bool batchlas_is_interleaved(const batchlas_tensor *t) {
    return t->batch > 1 && t->strides.item == 1 && (t->rows == 1 || t->strides.row > 1) &&
           (t->cols == 1 || t->strides.col > 1);
}

batchlas_order batchlas_preference(const batchlas_tensor *t) {
    if (t->rows <= 1 || t->cols <= 1 || !t->batch)
        return 0;
    return items_fit(t, BATCHLAS_COLUMN_MAJOR) ? BATCHLAS_COLUMN_MAJOR
           : items_fit(t, BATCHLAS_ROW_MAJOR)  ? BATCHLAS_ROW_MAJOR
                                               : 0;
}

batchlas_view batchlas_view_in(const batchlas_tensor *t, batchlas_order order) {
    const bool by_rows = order == BATCHLAS_ROW_MAJOR, empty = batchlas_tensor_is_empty(t);
    const axis inner = axis_of(t, by_rows), outer = axis_of(t, !by_rows);
    const int64_t ld = outer.length > 1 && !empty ? outer.stride : inner.length;
    batchlas_view view = {.data = t->data,
                          .type = t->type,
                          .read_only = t->read_only,
                          .rows = inner.length,
                          .cols = outer.length,
                          .batch = t->batch,
                          .ld = ld,
                          .stride = t->batch > 1 && !empty ? t->strides.item : ld * outer.length};
    if (!empty && inner.stride > 1) {
        view = batchlas_as_indirect(view);
        view.indirection.inc = inner.stride;
        view.indirection.length += (inner.length - 1) * (inner.stride - 1);
    }
    return view;
}

batchlas_vector_view batchlas_vectors_of(const batchlas_tensor *t) {
    return batchlas_row_as_vector(batchlas_view_in(t, BATCHLAS_ROW_MAJOR));
}

/* Whether each axis steps over all that the axes of shorter strides reach. */
static bool axes_nest(const batchlas_tensor *t) {
    for (int k = 0; k < AXES; k++) {
        const axis x = axis_of(t, k);
        int64_t reach = 0;
        for (int j = 0; j < AXES; j++) {
            const axis y = axis_of(t, j);
            reach += j != k && y.stride <= x.stride ? (y.length - 1) * y.stride : 0;
        }
        if (x.length > 1 && x.stride <= batchlas_max(reach, 0))
            return false;
    }
    return true;
}

bool batchlas_entries_are_distinct(const batchlas_tensor *t) {
    for (batchlas_order order = BATCHLAS_COLUMN_MAJOR; order <= BATCHLAS_ROW_MAJOR; order++) {
        if (batchlas_fits(t, order)) {
            const batchlas_view view = batchlas_view_in(t, order);
            return !batchlas_items_overlap(&view);
        }
    }
    return axes_nest(t);
}

bool batchlas_same_entries(const batchlas_tensor *a, const batchlas_tensor *b) {
    for (int k = 0; k < AXES; k++)
        if (axis_of(a, k).length != axis_of(b, k).length || axis_of(a, k).stride != axis_of(b, k).stride)
            return false;
    return a->data == b->data;
}
