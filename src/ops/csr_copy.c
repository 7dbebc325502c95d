/* Copies of CSR batches, owners that start out empty, and validation. */
#include "csr/csr.h"
#include "ops/ops.h"

batchlas_csr batchlas_new_empty_csr(batchlas_call *call, batchlas_type type, int64_t rows, int64_t cols,
                                    int64_t capacity, int64_t batch, const batchlas_csr_options *options) {
    const batchlas_csr csr = batchlas_new_csr(call, type, rows, cols, capacity, batch, options);
    if (csr.storage) {
        batchlas_zero_block(call, &csr.storage->entries);
        batchlas_zero_block(call, &csr.storage->indices);
    }
    return csr;
}

batchlas_csr batchlas_csr_create(batchlas_queue *queue, batchlas_type type, int64_t rows, int64_t cols,
                                 batchlas_nnz_tag capacity, batchlas_batch_tag batch,
                                 const batchlas_csr_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    return batchlas_finish_csr(
        &call, batchlas_new_empty_csr(&call, type, rows, cols, capacity.value, batch.value, options));
}

batchlas_csr_view batchlas_download_pattern(batchlas_call *call, batchlas_csr_view view,
                                            batchlas_block blocks[2]) {
    batchlas_check_csr(call, "the source", &view,
                       BATCHLAS_READ | BATCHLAS_ALLOW_HOST | BATCHLAS_ALLOW_ONE_BASED);
    if (call->status)
        return (batchlas_csr_view){0};
    batchlas_csr_view host = view;
    host.offsets = batchlas_download(call, batchlas_csr_offsets(&view), &blocks[0]).data;
    host.columns = batchlas_download(call, batchlas_csr_columns(&view), &blocks[1]).data;
    if (!batchlas_shares_pattern(&view)) {
        host.offset_stride = view.rows + 1;
        host.column_stride = view.capacity;
    }
    batchlas_check_pattern(call, &host);
    for (int i = 0; !call->status && view.base && i < 2; i++)
        for (uint32_t *at = blocks[i].data, *end = at + blocks[i].bytes / sizeof *at; at < end; at++)
            --*at;
    host.base = 0;
    return host;
}

batchlas_status batchlas_csr_validate(batchlas_queue *queue, batchlas_csr_view view) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_block blocks[2] = {0};
    batchlas_download_pattern(&call, view, blocks);
    batchlas_block_free(&blocks[0]);
    batchlas_block_free(&blocks[1]);
    return batchlas_end(&call);
}

/* Into the first slots of each item. A shared pattern has a stride of 0, so it can serve as many items. */
static void copy_array(batchlas_call *call, batchlas_view from, batchlas_view to) {
    from.batch = to.batch;
    to.rows = from.rows;
    BATCHLAS_STEP(call, batchlas_copy(call->queue, from, to));
}

batchlas_status batchlas_csr_copy(batchlas_queue *queue, batchlas_csr_view from, batchlas_csr_view to) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_csr(&call, "from", &from, BATCHLAS_READ | BATCHLAS_ALLOW_HOST);
    batchlas_check_csr(&call, "to", &to, BATCHLAS_WRITE | BATCHLAS_ALLOW_HOST);
    batchlas_check_equal(&call, "to", to.rows, "rows", "from", from.rows, "rows");
    batchlas_check_equal(&call, "to", to.cols, "columns", "from", from.cols, "columns");
    batchlas_check_equal(&call, "to", to.batch, "items", "from", from.batch, "items");
    batchlas_check_conversion(&call, from.type, to.type);
    batchlas_require(&call, to.capacity >= from.capacity,
                     "to has a capacity of %" PRId64 ", but from has one of %" PRId64, to.capacity,
                     from.capacity);
    batchlas_require(&call, !batchlas_shares_pattern(&to) || batchlas_shares_pattern(&from),
                     "from's items have patterns of their own, and cannot share one");
    batchlas_require(&call, !to.pattern_read_only, "to's pattern is read-only");
    if (batchlas_ready(&call, to.batch > 0)) {
        copy_array(&call, batchlas_csr_offsets(&from), batchlas_csr_offsets(&to));
        copy_array(&call, batchlas_csr_columns(&from), batchlas_csr_columns(&to));
        copy_array(&call, batchlas_csr_values(&from), batchlas_csr_values(&to));
    }
    return batchlas_end(&call);
}

/* Copies each item's entries and none of its spare slots, by treating the counts as active extents. */
static void copy_entries(batchlas_call *call, const batchlas_csr_view *from, const batchlas_csr_view *to) {
    batchlas_queue *q = call->queue;
    batchlas_block block = {0};
    batchlas_allocate(call, to->batch, sizeof(int32_t), BATCHLAS_DEVICE, &block);
    const batchlas_view counts =
        batchlas_view_packed(batchlas_ptr_as(block.data, BATCHLAS_I32), 1, 1, batchlas_batch(to->batch));
    batchlas_view values = batchlas_csr_values(to), columns = batchlas_csr_columns(to);
    values.active_rows = columns.active_rows = (batchlas_extent){block.data, 0, to->capacity};
    BATCHLAS_STEP(call, batchlas_copy(q, batchlas_csr_offsets(from), batchlas_csr_offsets(to)));
    BATCHLAS_STEP(call, batchlas_copy(q, batchlas_as_row(batchlas_csr_view_counts(*to)), counts));
    BATCHLAS_STEP(call, batchlas_copy(q, batchlas_csr_columns(from), columns));
    BATCHLAS_STEP(call, batchlas_copy(q, batchlas_csr_values(from), values));
    BATCHLAS_STEP(call, q->backend->wait(q));
    batchlas_block_free(&block);
}

/* A copy of a valid source, in its layout where `options` leaves that open. */
static batchlas_csr converted(batchlas_call *call, const batchlas_csr_view *source, batchlas_type type,
                              batchlas_csr_options options) {
    batchlas_csr_layout *layout = &options.layout;
    batchlas_check_csr(call, "the source", source, BATCHLAS_READ | BATCHLAS_ALLOW_HOST);
    batchlas_check_conversion(call, source->type, type);
    batchlas_require(call, !layout->shared_pattern || batchlas_shares_pattern(source) || source->batch <= 1,
                     "the source's items have patterns of their own, and cannot share one");
    layout->shared_pattern |= !source->offset_stride;
    layout->matrix_stride = layout->matrix_stride ? layout->matrix_stride : source->value_stride;
    layout->offset_stride = layout->offset_stride ? layout->offset_stride : source->offset_stride;
    const batchlas_csr csr = batchlas_new_empty_csr(call, type, source->rows, source->cols, source->capacity,
                                                    source->batch, &options);
    if (!call->status)
        copy_entries(call, source, &csr.view);
    return batchlas_finish_csr(call, csr);
}

batchlas_csr batchlas_csr_astype(batchlas_queue *queue, batchlas_csr_view source, batchlas_type type,
                                 const batchlas_csr_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    BATCHLAS_STEP(&call, batchlas_csr_validate(queue, source));
    return converted(&call, &source, type, options ? *options : (batchlas_csr_options){0});
}

batchlas_csr batchlas_csr_copy_of(batchlas_queue *queue, batchlas_csr_view source,
                                  const batchlas_csr_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    BATCHLAS_STEP(&call, batchlas_csr_validate(queue, source));
    return converted(&call, &source, source.type, options ? *options : (batchlas_csr_options){0});
}

batchlas_csr batchlas_csr_clone(batchlas_queue *queue, const batchlas_csr *csr) {
    batchlas_call call = batchlas_begin(queue, __func__);
    if (csr)
        batchlas_check_carried(&call, "the source", &csr->view.error);
    if (!batchlas_require(&call, csr && csr->storage, "the source holds nothing"))
        return batchlas_finish_csr(&call, (batchlas_csr){0});
    return converted(&call, &csr->view, csr->view.type, (batchlas_csr_options){.memory = csr->storage->memory});
}
