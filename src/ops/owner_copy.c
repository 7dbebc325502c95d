/* Owners that start out as copies, and their active extents. */
#include "ops/ops.h"

enum { ANY_SOURCE = BATCHLAS_READ | BATCHLAS_ALLOW_I32 | BATCHLAS_ALLOW_HOST };

/* Gives `matrix` its own copies of the arrays of two extents, which the queue or the host can read. */
static void own_extents(batchlas_call *call, batchlas_matrix *matrix, batchlas_extent rows,
                        batchlas_extent cols) {
    if (call->status || !matrix->view.batch)
        return;
    batchlas_block *block = &matrix->storage->indices;
    const int64_t batch = matrix->view.batch;
    batchlas_extent *extents[] = {&rows, &cols};
    if (!block->data)
        batchlas_allocate(call, batch, 2 * sizeof(int32_t), matrix->storage->memory, block);
    for (int axis = 0; axis < 2 && !call->status; axis++) {
        if (!extents[axis]->sizes)
            continue;
        int32_t *sizes = (int32_t *)block->data + axis * batch;
        call->status = call->queue->backend->transfer(call->queue, sizes, extents[axis]->sizes,
                                                      (size_t)batch * sizeof *sizes);
        extents[axis]->sizes = sizes;
    }
    if (!call->status) {
        matrix->view.active_rows = rows;
        matrix->view.active_cols = cols;
    }
}

static void check_sizes(batchlas_call *call, const char *axis, batchlas_span sizes, int64_t capacity) {
    batchlas_block block = {0};
    const int32_t *host = batchlas_download(call, batchlas_span_as_column(sizes), &block).data;
    for (int64_t item = 0; !call->status && item < sizes.size; item++)
        batchlas_require(call, host[item] >= 0 && host[item] <= capacity,
                         "item %" PRId64 " has %d active %s, outside 0 to %" PRId64, item, host[item], axis,
                         capacity);
    batchlas_block_free(&block);
}

batchlas_status batchlas_matrix_set_active(batchlas_queue *queue, batchlas_matrix *matrix, batchlas_span rows,
                                           batchlas_span cols) {
    batchlas_call call = batchlas_begin(queue, __func__);
    if (matrix)
        batchlas_check_carried(&call, "matrix", &matrix->view.error);
    batchlas_check_carried(&call, "rows", &rows.error);
    batchlas_check_carried(&call, "cols", &cols.error);
    if (!batchlas_require(&call, matrix && matrix->storage, "matrix holds nothing"))
        return batchlas_end(&call);
    batchlas_require(&call, !batchlas_view_is_indirect(&matrix->view),
                     "matrix is unpadded, so its sizes are fixed");
    const batchlas_view view = batchlas_view_with_active(matrix->view, rows, cols);
    batchlas_adopt(&call, &view.error);
    if (batchlas_view_is_mixed(&view)) {
        check_sizes(&call, "rows", rows, view.rows);
        check_sizes(&call, "columns", cols, view.cols);
        own_extents(&call, matrix, view.active_rows, view.active_cols);
    } else if (!call.status) {
        matrix->view = view;
    }
    return batchlas_end(&call);
}

typedef enum owner_kind { MATRIX, VECTOR } owner_kind;

/* Vectors have no lds to tell by, so those that are listed and have active extents count as unpadded. */
static bool gives_unpadded(const batchlas_view *source, bool vectors, const batchlas_matrix_options *options) {
    const bool unpadded = vectors ? batchlas_view_is_listed(source) && batchlas_view_is_mixed(source)
                                  : batchlas_view_is_unpadded(source);
    return unpadded && (!options || (!options->ld && !options->stride));
}

batchlas_matrix batchlas_new_like(batchlas_call *call, const batchlas_view *source, batchlas_type type,
                                  bool vectors, const batchlas_matrix_options *options) {
    if (gives_unpadded(source, vectors, options))
        return batchlas_new_unpadded(call, type, source, vectors, options);
    batchlas_matrix m =
        vectors ? batchlas_new_row(call, type, source->cols, source->batch, options)
                : batchlas_new_matrix(call, type, source->rows, source->cols, source->batch, options);
    if (!m.storage)
        return m;
    const size_t written = (size_t)(source->rows * source->cols * source->batch) * batchlas_type_size(type);
    if (written < m.storage->entries.bytes || batchlas_view_is_irregular(source))
        batchlas_zero_block(call, &m.storage->entries);
    if (batchlas_view_is_mixed(source))
        own_extents(call, &m, source->active_rows, source->active_cols);
    return m;
}

/* A copy of a checked source. */
static batchlas_matrix converted(batchlas_call *call, owner_kind kind, const batchlas_view *source,
                                 batchlas_type type, const batchlas_matrix_options *options) {
    batchlas_check_conversion(call, source->type, type);
    const batchlas_matrix m = batchlas_new_like(call, source, type, kind == VECTOR, options);
    BATCHLAS_STEP(call, batchlas_copy(call->queue, *source, m.view));
    return m;
}

static batchlas_matrix copy_of(batchlas_call *call, owner_kind kind, batchlas_view source,
                               batchlas_matrix_options options) {
    batchlas_check_view(call, "the source", &source, ANY_SOURCE);
    batchlas_require(call, !batchlas_view_is_empty(&source),
                     "the source is empty: %" PRId64 " items of %" PRId64 " x %" PRId64, source.batch,
                     source.rows, source.cols);
    const bool interleaved =
        !call->status && source.batch > 1 && source.stride && source.stride < source.ld * source.cols;
    batchlas_require(call, !interleaved || (kind == VECTOR && !batchlas_items_overlap(&source)),
                     "the source's stride is %" PRId64 ", below the %" PRId64 " of one item", source.stride,
                     source.ld * source.cols);
    if (interleaved && !options.ld && !options.stride)
        options.stride = source.stride;
    options.ld = options.ld || batchlas_view_is_indirect(&source) ? options.ld : source.ld;
    return batchlas_finish_matrix(call, converted(call, kind, &source, source.type, &options));
}

batchlas_matrix batchlas_matrix_copy_of(batchlas_queue *queue, batchlas_view source,
                                        const batchlas_matrix_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    return copy_of(&call, MATRIX, source, options ? *options : (batchlas_matrix_options){0});
}

batchlas_vector batchlas_vector_copy_of(batchlas_queue *queue, batchlas_vector_view source,
                                        const batchlas_vector_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    return batchlas_row_as_owner(
        copy_of(&call, VECTOR, batchlas_as_row(source), batchlas_row_options(options)));
}

static batchlas_matrix clone(batchlas_call *call, owner_kind kind, batchlas_view view,
                             const batchlas_storage *storage) {
    batchlas_check_carried(call, "the source", &view.error);
    if (!batchlas_require(call, storage != NULL, "the source holds nothing"))
        return batchlas_finish_matrix(call, (batchlas_matrix){0});
    if (batchlas_view_is_indirect(&view))
        return batchlas_finish_matrix(call, converted(call, kind, &view, view.type,
                                                      &(batchlas_matrix_options){.memory = storage->memory}));
    /* The whole capacity is copied, so that later and larger active extents find the same entries. */
    const batchlas_span none = {0};
    const batchlas_view whole = batchlas_view_with_active(view, none, none);
    batchlas_matrix m = converted(call, kind, &whole, view.type,
                                  &(batchlas_matrix_options){storage->memory, view.ld, view.stride});
    if (batchlas_view_is_mixed(&view))
        own_extents(call, &m, view.active_rows, view.active_cols);
    return batchlas_finish_matrix(call, m);
}

batchlas_matrix batchlas_matrix_clone(batchlas_queue *queue, const batchlas_matrix *matrix) {
    batchlas_call call = batchlas_begin(queue, __func__);
    const batchlas_matrix source = matrix ? *matrix : (batchlas_matrix){0};
    return clone(&call, MATRIX, source.view, source.storage);
}

batchlas_vector batchlas_vector_clone(batchlas_queue *queue, const batchlas_vector *vector) {
    batchlas_call call = batchlas_begin(queue, __func__);
    const batchlas_vector source = vector ? *vector : (batchlas_vector){0};
    return batchlas_row_as_owner(clone(&call, VECTOR, batchlas_as_row(source.view), source.storage));
}

batchlas_matrix batchlas_matrix_astype(batchlas_queue *queue, batchlas_view source, batchlas_type type,
                                       const batchlas_matrix_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_view(&call, "the source", &source, ANY_SOURCE);
    return batchlas_finish_matrix(&call, converted(&call, MATRIX, &source, type, options));
}

batchlas_vector batchlas_vector_astype(batchlas_queue *queue, batchlas_vector_view source, batchlas_type type,
                                       const batchlas_vector_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    const batchlas_view row = batchlas_as_row(source);
    const batchlas_matrix_options layout = batchlas_row_options(options);
    batchlas_check_view(&call, "the source", &row, ANY_SOURCE);
    return batchlas_row_as_owner(batchlas_finish_matrix(&call, converted(&call, VECTOR, &row, type, &layout)));
}

/* Copies the chosen items, whose indices are on the host and in range, through an array of their addresses. */
static void gather_items(batchlas_call *call, const batchlas_view *source, const int32_t *items,
                         const batchlas_view *to) {
    batchlas_queue *q = call->queue;
    batchlas_block host = {0}, device = {0};
    batchlas_allocate_host(call, to->batch, sizeof(void *), &host);
    batchlas_allocate(call, to->batch, sizeof(void *), BATCHLAS_DEVICE, &device);
    for (int64_t k = 0; !call->status && k < to->batch; k++)
        ((void **)host.data)[k] = batchlas_entry(source, 0, 0, items[k]);
    BATCHLAS_STEP(call, q->backend->transfer(q, device.data, host.data, device.bytes));
    const batchlas_view chosen =
        batchlas_view_of_pointers(batchlas_ptrs_as(device.data, source->type), to->rows, to->cols,
                                  batchlas_batch(to->batch), batchlas_ld(source->ld));
    BATCHLAS_STEP(call, q->backend->copy(q, &(batchlas_copy_task){.from = chosen, .to = *to}));
    BATCHLAS_STEP(call, q->backend->wait(q));
    batchlas_block_free(&device);
    batchlas_block_free(&host);
}

batchlas_matrix batchlas_matrix_astype_items(batchlas_queue *queue, batchlas_view source, batchlas_type type,
                                             batchlas_span items, const batchlas_matrix_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    const batchlas_view column = batchlas_span_as_column(items);
    batchlas_check_view(&call, "the source", &source, ANY_SOURCE);
    batchlas_check_view(&call, "items", &column, ANY_SOURCE);
    batchlas_check_type(&call, "items", items.type, BATCHLAS_I32);
    batchlas_check_conversion(&call, source.type, type);
    batchlas_require(&call, !batchlas_view_is_mixed(&source), "the source has active extents");
    batchlas_block block = {0};
    const int32_t *indices = batchlas_download(&call, column, &block).data;
    for (int64_t k = 0; !call.status && k < items.size; k++)
        call.status = batchlas_check_index(__func__, "item", source.batch, indices[k]).status;
    const batchlas_matrix m = batchlas_new_padded(&call, type, source.rows, source.cols, items.size, options);
    if (!call.status && !batchlas_view_is_empty(&m.view)) {
        if (source.data && queue->backend->locate(queue, source.data) == BATCHLAS_PLACE_QUEUE)
            gather_items(&call, &source, indices, &m.view);
        else
            for (int64_t k = 0; k < items.size; k++)
                BATCHLAS_STEP(&call, batchlas_copy(queue, batchlas_view_item(source, indices[k]),
                                                   batchlas_view_item(m.view, k)));
    }
    batchlas_block_free(&block);
    return batchlas_finish_matrix(&call, m);
}
