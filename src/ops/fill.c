#include "core/call.h"
#include "core/random.h"

static batchlas_status fill_diagonals(batchlas_call *call, batchlas_fill_task task) {
    batchlas_check_view(call, "a", &task.a, BATCHLAS_WRITE | (task.uniform ? BATCHLAS_ALLOW_I32 : 0));
    for (int offset = 0; offset < 5; offset++)
        task.diagonals[offset] = batchlas_check_scalar(call, "a value", task.diagonals[offset], task.a.type);
    if (batchlas_ready(call, !batchlas_view_is_empty(&task.a)))
        call->status = call->queue->backend->fill(call->queue, &task);
    return batchlas_end(call);
}

batchlas_status batchlas_fill(batchlas_queue *queue, batchlas_view a, batchlas_scalar value) {
    batchlas_call call = batchlas_begin(queue, __func__);
    return fill_diagonals(&call, (batchlas_fill_task){a, {value, value, value, value, value}, true});
}

batchlas_status batchlas_fill_identity(batchlas_queue *queue, batchlas_view a) {
    batchlas_call call = batchlas_begin(queue, __func__);
    return fill_diagonals(&call, (batchlas_fill_task){.a = a, .diagonals[2] = {1, 0}});
}

batchlas_status batchlas_fill_tridiagonal(batchlas_queue *queue, batchlas_view a, batchlas_scalar below,
                                          batchlas_scalar diagonal, batchlas_scalar above) {
    batchlas_call call = batchlas_begin(queue, __func__);
    return fill_diagonals(&call, (batchlas_fill_task){.a = a, .diagonals = {[1] = below, diagonal, above}});
}

batchlas_status batchlas_fill_triangular(batchlas_queue *queue, batchlas_view a, batchlas_uplo uplo,
                                         batchlas_scalar diagonal, batchlas_scalar value) {
    batchlas_call call = batchlas_begin(queue, __func__);
    const int first = BATCHLAS_FLAG(&call, uplo, BATCHLAS_LOWER, BATCHLAS_UPPER) == BATCHLAS_UPPER ? 3 : 0;
    batchlas_fill_task task = {.a = a, .diagonals[2] = diagonal};
    task.diagonals[first] = task.diagonals[first + 1] = value;
    return fill_diagonals(&call, task);
}

static int64_t diagonal_length(const batchlas_view *a, int64_t offset) {
    if (offset <= -a->rows || offset >= a->cols)
        return 0;
    return offset >= 0 ? batchlas_min(a->rows, a->cols - offset) : batchlas_min(a->rows + offset, a->cols);
}

batchlas_status batchlas_fill_diagonal(batchlas_queue *queue, batchlas_view a, batchlas_vector_view values,
                                       int64_t offset) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_diagonal_task task = {.a = a, .values = batchlas_as_row(values), .offset = offset};
    batchlas_check_view(&call, "a", &a, BATCHLAS_WRITE);
    batchlas_check_view(&call, "values", &task.values, BATCHLAS_READ);
    if (!call.status && values.batch == 1 && a.batch != 1) {
        task.values = batchlas_view_broadcast(task.values, batchlas_batch(a.batch));
        batchlas_adopt(&call, &task.values.error);
    }
    batchlas_check_alike(&call, "values", &task.values, "a", &a);
    task.length = call.status ? 0 : diagonal_length(&a, offset);
    if (offset && !task.length)
        batchlas_refuse(&call, BATCHLAS_OUT_OF_RANGE,
                        "a is %" PRId64 " x %" PRId64 ", and has no diagonal %" PRId64, a.rows, a.cols, offset);
    batchlas_require(&call, values.size >= task.length,
                     "values has %" PRId64 " entries, but the diagonal has %" PRId64, values.size, task.length);
    if (batchlas_ready(&call, task.length && a.batch))
        call.status = queue->backend->fill_diagonal(queue, &task);
    return batchlas_end(&call);
}

batchlas_status batchlas_fill_random(batchlas_queue *queue, batchlas_view a, uint64_t seed,
                                     const batchlas_random_options *options) {
    static const batchlas_random_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_view(&call, "a", &a, BATCHLAS_WRITE);
    batchlas_random_task task = {
        .a = a, .key = batchlas_random_counter(batchlas_random_key(seed), 0, 0, (uint64_t)options->first_item)};
    task.structure = BATCHLAS_FLAG(&call, options->structure, BATCHLAS_GENERAL, BATCHLAS_TRIANGULAR);
    task.upper = BATCHLAS_FLAG(&call, options->uplo, BATCHLAS_LOWER, BATCHLAS_UPPER) == BATCHLAS_UPPER;
    task.unit = BATCHLAS_FLAG(&call, options->diag, BATCHLAS_NON_UNIT, BATCHLAS_UNIT) == BATCHLAS_UNIT;
    batchlas_require(&call, options->first_item >= 0, "first_item is %" PRId64 ", and must not be negative",
                     options->first_item);
    batchlas_require(&call, task.structure != BATCHLAS_HERMITIAN || a.rows == a.cols,
                     "a is %" PRId64 " x %" PRId64 ", and cannot be Hermitian", a.rows, a.cols);
    if (batchlas_ready(&call, !batchlas_view_is_empty(&a)))
        call.status = queue->backend->fill_random(queue, &task);
    return batchlas_end(&call);
}
