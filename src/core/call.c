#include "core/call.h"

#include <math.h>

batchlas_call batchlas_begin(batchlas_queue *queue, const char *name) {
    batchlas_call call = {.queue = queue, .outer_name = batchlas_swap_call_name(name)};
    if (call.outer_name)
        batchlas_swap_call_name(call.outer_name);
    if (batchlas_require(&call, queue != NULL, "the queue is NULL")) {
        call.status = queue->backend->enter(queue);
        call.entered = !call.status;
    }
    return call;
}

batchlas_status batchlas_end(batchlas_call *call) {
    if (call->entered)
        call->queue->backend->leave(call->queue);
    batchlas_swap_call_name(call->outer_name);
    return call->status;
}

bool batchlas_ready(batchlas_call *call, bool has_work) {
    if (call->status)
        return false;
    call->queue->last_route = has_work ? batchlas_own_route(call->queue) : "";
    return has_work && !(call->queue->device < 0 && call->queue->sizing);
}

void batchlas_refuse(batchlas_call *call, batchlas_status status, const char *format, ...) {
    va_list args;
    va_start(args, format);
    BATCHLAS_STEP(call, batchlas_vfail(status, format, args));
    va_end(args);
}

void batchlas_check_carried(batchlas_call *call, const char *name, const batchlas_error *error) {
    if (error->status)
        batchlas_refuse(call, error->status, "%s carries an error: %.*s", name, (int)sizeof error->reason,
                        error->reason);
}

int batchlas_check_flag(batchlas_call *call, const char *name, int value, int first, int last) {
    const bool valid =
        batchlas_require(call, !value || (value >= first && value <= last),
                         "%s is %d, which is none of its constants (%d to %d)", name, value, first, last);
    return valid && value ? value : first;
}

void batchlas_check_may_wait(batchlas_call *call) {
    if (!call->status && (call->queue->sizing || call->queue->backend->capturing(call->queue)))
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED,
                        "this call waits or allocates, which it cannot do during %s",
                        call->queue->sizing ? "sizing" : "graph capture");
}

/* Returns whether the queue will use the address in place. Copies stage all plain host memory. */
static bool check_place(batchlas_call *call, const char *name, const void *address, bool allow_host) {
    if (call->status || call->queue->sizing ||
        !batchlas_require(call, address != NULL, "%s has null data", name))
        return false;
    const batchlas_place place = call->queue->backend->locate(call->queue, address);
    batchlas_require(call, place != BATCHLAS_PLACE_ELSEWHERE,
                     "%s (%p) is in memory that device %d cannot reach", name, address, call->queue->device);
    batchlas_require(call, place != BATCHLAS_PLACE_HOST_ONLY || allow_host,
                     "%s (%p) is in plain host memory, which the GPU cannot reach; use batchlas_copy", name,
                     address);
    return place == BATCHLAS_PLACE_QUEUE || (place == BATCHLAS_PLACE_PAGEABLE && !allow_host);
}

void batchlas_check_address(batchlas_call *call, const char *name, const void *address) {
    check_place(call, name, address, false);
}

static void check_array(batchlas_call *call, const char *what, const char *name, const void *array) {
    if (!call->status && array && !call->queue->sizing)
        batchlas_require(call, call->queue->backend->locate(call->queue, array) <= BATCHLAS_PLACE_PAGEABLE,
                         "the %s of %s (%p) are in memory that the GPU cannot reach", what, name, array);
}

void batchlas_check_given(batchlas_call *call, const char *name, const batchlas_error *error,
                          batchlas_type type) {
    batchlas_check_carried(call, name, error);
    batchlas_require(call, type != 0, "%s is missing: it is zeroed, or has no type", name);
}

void batchlas_check_view(batchlas_call *call, const char *name, const batchlas_view *view, int use) {
    batchlas_check_given(call, name, &view->error, view->type);
    if (call->status)
        return;
    const char *outer = batchlas_swap_call_name(NULL);
    const batchlas_error fault = batchlas_view_fault("its fields are not a layout", view);
    batchlas_swap_call_name(outer);
    batchlas_check_carried(call, name, &fault);
    batchlas_require(call, view->type != BATCHLAS_I32 || (use & BATCHLAS_ALLOW_I32),
                     "%s is I32, not a floating type", name);
    if (use & BATCHLAS_WRITE) {
        batchlas_require(call, !view->read_only, "%s is read-only", name);
        batchlas_require(call, !batchlas_items_overlap(view),
                         "the items of %s overlap: %" PRId64 " x %" PRId64 " with ld %" PRId64
                         " and stride %" PRId64,
                         name, view->rows, view->cols, view->ld, view->stride);
    }
    if (call->status || !view->batch)
        return;
    const batchlas_indirection *x = &view->indirection;
    check_array(call, "active extents", name, view->active_rows.sizes);
    check_array(call, "active extents", name, view->active_cols.sizes);
    check_array(call, "pointers", name, x->pointers);
    check_array(call, "offsets", name, x->offsets);
    check_array(call, "lds", name, x->lds);
    if (batchlas_view_is_empty(view) || x->pointers || (x->offsets && !x->length))
        return;
    const void *data = x->inc ? x->base : view->data;
    const bool on_gpu =
        check_place(call, name, data, (use & BATCHLAS_ALLOW_HOST) && !x->inc) && call->queue->device >= 0;
    const size_t alignment =
        batchlas_type_size(view->type) / (batchlas_is_complex(view->type) && !on_gpu ? 2 : 1);
    batchlas_require(call, (uintptr_t)data % alignment == 0, "%s (%p) is not aligned to %zu bytes", name, data,
                     alignment);
}

void batchlas_check_type(batchlas_call *call, const char *name, batchlas_type type, batchlas_type wanted) {
    batchlas_require(call, type == wanted, "%s is %s, but must be %s", name, batchlas_type_name(type),
                     batchlas_type_name(wanted));
}

void batchlas_check_equal(batchlas_call *call, const char *name, int64_t count, const char *unit,
                          const char *other, int64_t other_count, const char *other_unit) {
    batchlas_require(call, count == other_count, "%s has %" PRId64 " %s, but %s has %" PRId64 " %s", name,
                     count, unit, other, other_count, other_unit);
}

void batchlas_check_smaller_side(batchlas_call *call, const char *name, batchlas_axis axis, const char *unit,
                                 const char *a_name, const batchlas_view *a) {
    const int64_t side = batchlas_min(a->rows, a->cols);
    if (!axis.active.sizes || !batchlas_view_is_mixed(a) || axis.length > side)
        batchlas_check_equal(call, name, axis.length, unit, a_name, side,
                             a->rows <= a->cols ? "rows" : "columns");
}

void batchlas_check_alike(batchlas_call *call, const char *name, const batchlas_view *view,
                          const char *other_name, const batchlas_view *other) {
    batchlas_require(call, view->type == other->type, "%s is %s, but %s is %s", name,
                     batchlas_type_name(view->type), other_name, batchlas_type_name(other->type));
    batchlas_check_equal(call, name, view->batch, "items", other_name, other->batch, "items");
}

void batchlas_check_distinct(batchlas_call *call, const char *name, const batchlas_view *output,
                             const char *other, const batchlas_view *input) {
    batchlas_require(call,
                     !batchlas_same_start(output, input) || batchlas_view_is_empty(output) ||
                         batchlas_view_is_empty(input),
                     "%s and %s are the same memory", name, other);
}

batchlas_scalar batchlas_check_scalar(batchlas_call *call, const char *name, batchlas_scalar value,
                                      batchlas_type type) {
    batchlas_require(call, value.im == 0 || batchlas_is_complex(type),
                     "%s has the imaginary part %g, but the type is %s", name, value.im,
                     batchlas_type_name(type));
    batchlas_require(call,
                     type != BATCHLAS_I32 ||
                         (value.re >= INT32_MIN && value.re <= INT32_MAX && value.re == floor(value.re)),
                     "%s is %g, which I32 cannot hold", name, value.re);
    return batchlas_is_single(type) ? batchlas_complex((float)value.re, (float)value.im) : value;
}

batchlas_report batchlas_check_info(batchlas_call *call, const batchlas_vector_view *info, int64_t batch,
                                    batchlas_routine routine) {
    if (batchlas_is_given(info)) {
        const batchlas_view row = batchlas_as_row(*info);
        batchlas_check_view(call, "info", &row, BATCHLAS_WRITE | BATCHLAS_ALLOW_I32);
        batchlas_check_type(call, "info", info->type, BATCHLAS_I32);
        batchlas_require(call, info->size == 1 && info->batch == batch && !batchlas_view_is_mixed(&row),
                         "info has %" PRId64 " items of size %" PRId64 ", but needs %" PRId64
                         " of size 1, without active extents",
                         info->batch, info->size, batch);
        if (batchlas_view_is_indirect(&row))
            batchlas_refuse(call, BATCHLAS_UNSUPPORTED, "info is an indirect view, but must be a strided one");
    }
    return (batchlas_report){.info = info->data, .stride = info->stride, .routine = routine};
}

batchlas_view batchlas_check_item_scalars(batchlas_call *call, const char *name,
                                          const batchlas_vector_view *scalars, const char *output_name,
                                          const batchlas_view *output) {
    if (!batchlas_is_given(scalars))
        return (batchlas_view){0};
    const batchlas_view row = batchlas_as_row(*scalars);
    batchlas_check_view(call, name, &row, BATCHLAS_READ);
    batchlas_check_alike(call, name, &row, output_name, output);
    batchlas_check_distinct(call, output_name, output, name, &row);
    batchlas_require(call, row.cols == 1 && !batchlas_view_is_mixed(&row),
                     "%s has size %" PRId64 ", but needs size 1, without active extents", name, row.cols);
    if (batchlas_view_is_indirect(&row))
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED, "%s is an indirect view, but must be a strided one", name);
    return row;
}

batchlas_view batchlas_check_row(batchlas_call *call, const char *name, batchlas_vector_view vector, int use,
                                 batchlas_type type, int64_t size, int64_t batch) {
    const batchlas_view row = batchlas_as_row(vector);
    batchlas_check_view(call, name, &row, use | BATCHLAS_ALLOW_I32);
    batchlas_check_type(call, name, row.type, type);
    batchlas_require(call, row.cols == size, "%s has %" PRId64 " entries, but needs %" PRId64, name, row.cols,
                     size);
    batchlas_check_equal(call, name, row.batch, "items", "a", batch, "items");
    if (batchlas_view_is_mixed(&row))
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED, "%s has active extents, but must have one size", name);
    return row;
}
