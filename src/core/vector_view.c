/* Vector views and spans. A vector is a matrix of one row whose ld is its inc. */
#include "core/view.h"

batchlas_view batchlas_as_row(batchlas_vector_view v) {
    if (v.error.status)
        return (batchlas_view){.error = v.error};
    return (batchlas_view){.data = v.data,
                           .type = v.type,
                           .read_only = v.read_only,
                           .rows = 1,
                           .cols = v.size,
                           .batch = v.batch,
                           .ld = v.inc,
                           .stride = v.stride,
                           .active_rows = v.active_across,
                           .active_cols = v.active_size,
                           .indirection = v.indirection};
}

batchlas_vector_view batchlas_row_as_vector(batchlas_view row) {
    return (batchlas_vector_view){.data = row.data,
                                  .type = row.type,
                                  .read_only = row.read_only,
                                  .size = row.cols,
                                  .batch = row.batch,
                                  .inc = row.ld,
                                  .stride = row.stride,
                                  .active_size = row.active_cols,
                                  .active_across = row.active_rows,
                                  .error = row.error,
                                  .indirection = row.indirection};
}

batchlas_view batchlas_as_column(batchlas_vector_view v) {
    if (v.error.status)
        return (batchlas_view){.error = v.error};
    if (v.inc != 1 && v.size > 1)
        return (batchlas_view){
            .error = batchlas_refusal(__func__, BATCHLAS_INVALID_ARGUMENT, "inc is %" PRId64 ", not 1", v.inc)};
    if (v.indirection.ld_is_listed && v.size > 1)
        return (batchlas_view){
            .error = batchlas_refusal(__func__, BATCHLAS_INVALID_ARGUMENT, "each item has an inc of its own")};
    return (batchlas_view){.data = v.data,
                           .type = v.type,
                           .read_only = v.read_only,
                           .rows = v.size,
                           .cols = 1,
                           .batch = v.batch,
                           .ld = v.size,
                           .stride = v.stride,
                           .active_rows = v.active_size,
                           .active_cols = v.active_across,
                           .indirection = v.indirection};
}

batchlas_error batchlas_vector_fault(const char *name, int64_t size, int64_t inc) {
    if (size >= 0 && inc >= 0)
        return (batchlas_error){0};
    return batchlas_refusal(name, BATCHLAS_INVALID_ARGUMENT, "%s is %" PRId64 ", and must not be negative",
                            size < 0 ? "size" : "inc", size < 0 ? size : inc);
}

static batchlas_vector_view make(const char *name, batchlas_ptr data, int64_t size, batchlas_batch_tag batch,
                                 int64_t inc, batchlas_stride_tag stride) {
    const batchlas_error error = batchlas_vector_fault(name, size, inc);
    if (error.status)
        return (batchlas_vector_view){.error = error};
    return batchlas_row_as_vector(batchlas_view_make(name, data, 1, size, batch.value, inc, stride.value));
}

batchlas_vector_view batchlas_vector_view_strided(batchlas_ptr data, int64_t size, batchlas_batch_tag batch,
                                                  batchlas_inc_tag inc, batchlas_stride_tag stride) {
    return make(__func__, data, size, batch, inc.value, stride);
}

batchlas_vector_view batchlas_vector_view_packed(batchlas_ptr data, int64_t size, batchlas_batch_tag batch) {
    return make(__func__, data, size, batch, 0, batchlas_stride(0));
}

batchlas_span batchlas_view_span(batchlas_view v) {
    if (v.indirection.pointers)
        return (batchlas_span){
            .error = batchlas_refusal(__func__, BATCHLAS_INVALID_ARGUMENT, "a view over pointers has no span")};
    if (batchlas_view_is_indirect(&v))
        return (batchlas_span){v.indirection.base, v.type, v.read_only, v.indirection.length, v.error};
    return (batchlas_span){v.data, v.type, v.read_only, batchlas_view_length(&v), v.error};
}

batchlas_span batchlas_vector_view_span(batchlas_vector_view view) {
    return batchlas_view_span(batchlas_as_row(view));
}

batchlas_span batchlas_span_of(batchlas_ptr data, int64_t size) {
    return batchlas_vector_view_span(make(__func__, data, size, batchlas_batch(1), 0, batchlas_stride(0)));
}

batchlas_span batchlas_span_slice(batchlas_span span, batchlas_slice entries) {
    if (!span.error.status)
        span.error = batchlas_resolve_slice(__func__, "entries", span.size, false, &entries);
    if (span.error.status)
        return (batchlas_span){.error = span.error};
    span.data = batchlas_advance(span.data, span.type, entries.begin);
    span.size = entries.end - entries.begin;
    return span;
}

batchlas_view batchlas_span_as_column(batchlas_span span) {
    return (batchlas_view){.data = span.data,
                           .type = span.type,
                           .read_only = span.read_only,
                           .rows = span.size,
                           .cols = 1,
                           .batch = 1,
                           .ld = span.size,
                           .stride = span.size,
                           .error = span.error};
}
