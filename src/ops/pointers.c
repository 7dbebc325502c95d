#include "core/storage.h"

batchlas_status batchlas_fill_pointers(batchlas_queue *queue, batchlas_view view, void **pointers) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_view(&call, "the view", &view, BATCHLAS_READ | BATCHLAS_ALLOW_I32);
    if (view.batch)
        batchlas_check_address(&call, "pointers", pointers);
    if (batchlas_ready(&call, view.batch > 0))
        call.status = queue->backend->pointers(queue, &view, pointers);
    return batchlas_end(&call);
}

static bool lies_in(const batchlas_view *view, const batchlas_block *block) {
    if (view->indirection.pointers)
        return false;
    const batchlas_span span = batchlas_view_span(*view);
    const uintptr_t offset = (uintptr_t)span.data - (uintptr_t)block->data;
    const size_t bytes = (size_t)span.size * batchlas_type_size(view->type);
    return !bytes || (offset <= block->bytes && bytes <= block->bytes - offset);
}

batchlas_status batchlas_matrix_pointers(batchlas_queue *queue, batchlas_matrix *matrix, batchlas_view view,
                                         void ***pointers) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_view(&call, "the view", &view, BATCHLAS_READ | BATCHLAS_ALLOW_I32);
    if (!batchlas_require(&call, matrix && matrix->storage && pointers,
                          "matrix holds nothing, or pointers is NULL"))
        return batchlas_end(&call);
    batchlas_block *array = &matrix->storage->pointers;
    batchlas_require(&call, lies_in(&view, &matrix->storage->entries),
                     "the view (%p) does not lie in the matrix", view.data);
    batchlas_require(&call, view.batch <= matrix->view.batch,
                     "the view has %" PRId64 " items, but the matrix has %" PRId64, view.batch,
                     matrix->view.batch);
    if (!array->data)
        batchlas_allocate(&call, matrix->view.batch, sizeof(void *), BATCHLAS_DEVICE, array);
    if (!BATCHLAS_STEP(&call, batchlas_fill_pointers(queue, view, array->data)))
        *pointers = array->data;
    return batchlas_end(&call);
}

static batchlas_status exchange(batchlas_call *call, batchlas_view view, void *const *pointers, int64_t ld,
                                bool gather) {
    batchlas_check_view(call, gather ? "to" : "from", &view,
                        (gather ? BATCHLAS_WRITE : BATCHLAS_READ) | BATCHLAS_ALLOW_I32);
    batchlas_require(call, !ld || ld >= view.rows, "ld is %" PRId64 ", below the %" PRId64 " rows", ld,
                     view.rows);
    if (!batchlas_view_is_empty(&view))
        batchlas_check_address(call, gather ? "from" : "to", pointers);
    if (call->status)
        return batchlas_end(call);
    const batchlas_view items = batchlas_view_is_empty(&view) || call->queue->sizing
                                    ? view
                                    : batchlas_view_over_pointers("", batchlas_ptrs_as(pointers, view.type),
                                                                  view.rows, view.cols, view.batch, ld);
    batchlas_adopt(call, &items.error);
    const batchlas_copy_task task = gather ? (batchlas_copy_task){.from = items, .to = view}
                                           : (batchlas_copy_task){.from = view, .to = items};
    if (batchlas_ready(call, !batchlas_view_is_empty(&view)))
        call->status = call->queue->backend->copy(call->queue, &task);
    return batchlas_end(call);
}

batchlas_status batchlas_gather(batchlas_queue *queue, void *const *from, batchlas_ld_tag ld,
                                batchlas_view to) {
    batchlas_call call = batchlas_begin(queue, __func__);
    return exchange(&call, to, from, ld.value, true);
}

batchlas_status batchlas_scatter(batchlas_queue *queue, batchlas_view from, void *const *to,
                                 batchlas_ld_tag ld) {
    batchlas_call call = batchlas_begin(queue, __func__);
    return exchange(&call, from, to, ld.value, false);
}
