/* Making views over pointers and over offsets, and views with an ld for each item. */
#include "core/view.h"

static batchlas_view invalid(const char *name, const char *why) {
    return (batchlas_view){.error = batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT, "%s", why)};
}

batchlas_view batchlas_as_indirect(batchlas_view v) {
    if (v.error.status || batchlas_view_is_indirect(&v))
        return v;
    v.indirection = (batchlas_indirection){.inc = 1,
                                           .base = v.data,
                                           .length = batchlas_view_length(&v),
                                           .entry_bytes = (int32_t)batchlas_type_size(v.type)};
    v.data = NULL;
    return v;
}

/* Its stride is never used. It is that of packed items, since 0 would mean a broadcast. */
static batchlas_view listed(const char *name, batchlas_ptr data, const void *array, int64_t rows, int64_t cols,
                            int64_t batch, int64_t ld) {
    const batchlas_view view = batchlas_as_indirect(batchlas_view_make(name, data, rows, cols, batch, ld, 0));
    return !view.error.status && batch && !array ? invalid(name, "the array of pointers or offsets is NULL")
                                                 : view;
}

batchlas_view batchlas_view_over_pointers(const char *name, batchlas_ptrs pointers, int64_t rows, int64_t cols,
                                          int64_t batch, int64_t ld) {
    const batchlas_ptr none = {NULL, pointers.type, pointers.read_only};
    batchlas_view view = listed(name, none, pointers.array, rows, cols, batch, ld);
    view.indirection.pointers = view.error.status ? NULL : pointers.array;
    return view;
}

static batchlas_view over_offsets(const char *name, batchlas_span entries, const int64_t *offsets, int64_t rows,
                                  int64_t cols, int64_t batch, int64_t ld) {
    if (entries.error.status)
        return (batchlas_view){.error = entries.error};
    const batchlas_ptr base = {entries.data, entries.type, entries.read_only};
    batchlas_view view = listed(name, base, offsets, rows, cols, batch, ld);
    if (!view.error.status) {
        view.indirection.offsets = offsets;
        view.indirection.length = entries.size;
    }
    return view;
}

batchlas_view batchlas_view_of_pointers(batchlas_ptrs pointers, int64_t rows, int64_t cols,
                                        batchlas_batch_tag batch, batchlas_ld_tag ld) {
    return batchlas_view_over_pointers(__func__, pointers, rows, cols, batch.value, ld.value);
}

batchlas_view batchlas_view_of_offsets(batchlas_span entries, const int64_t *offsets, int64_t rows,
                                       int64_t cols, batchlas_batch_tag batch, batchlas_ld_tag ld) {
    return over_offsets(__func__, entries, offsets, rows, cols, batch.value, ld.value);
}

batchlas_vector_view batchlas_vector_view_of_pointers(batchlas_ptrs pointers, int64_t size,
                                                      batchlas_batch_tag batch, batchlas_inc_tag inc) {
    const batchlas_error error = batchlas_vector_fault(__func__, size, inc.value);
    return batchlas_row_as_vector(
        error.status ? (batchlas_view){.error = error}
                     : batchlas_view_over_pointers(__func__, pointers, 1, size, batch.value, inc.value));
}

batchlas_vector_view batchlas_vector_view_of_offsets(batchlas_span entries, const int64_t *offsets,
                                                     int64_t size, batchlas_batch_tag batch,
                                                     batchlas_inc_tag inc) {
    const batchlas_error error = batchlas_vector_fault(__func__, size, inc.value);
    return batchlas_row_as_vector(
        error.status ? (batchlas_view){.error = error}
                     : over_offsets(__func__, entries, offsets, 1, size, batch.value, inc.value));
}

static batchlas_view with_lds(const char *name, batchlas_view view, batchlas_span lds) {
    if (view.error.status || lds.error.status)
        return (batchlas_view){.error = view.error.status ? view.error : lds.error};
    if (lds.size != view.batch)
        return (batchlas_view){.error = batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT,
                                                         "there are %" PRId64 " lds for %" PRId64 " items",
                                                         lds.size, view.batch)};
    if (!view.batch)
        return view;
    if (lds.type != BATCHLAS_I32 || !lds.data)
        return invalid(name, "the lds must be an array of I32");
    if (view.indirection.skipped || view.indirection.skipped_cols)
        return invalid(name, "the view is a block of an indirect one; attach the lds before slicing");
    view = batchlas_as_indirect(view);
    view.indirection.lds = lds.data;
    view.indirection.ld_is_listed = true;
    return view;
}

batchlas_view batchlas_view_with_lds(batchlas_view view, batchlas_span lds) {
    return with_lds(__func__, view, lds);
}

batchlas_view batchlas_view_unpadded(batchlas_view view, batchlas_span rows, batchlas_span cols) {
    return with_lds(__func__, batchlas_with_active(__func__, view, rows, cols), rows);
}
