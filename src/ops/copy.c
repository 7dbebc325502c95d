/* batchlas_copy, and the staging of plain host memory through the workspace. */
#include "core/workspace.h"
#include "ops/ops.h"

#include <string.h>

void batchlas_check_conversion(batchlas_call *call, batchlas_type from, batchlas_type to) {
    batchlas_require(call, batchlas_type_size(to) != 0, "%d is not a scalar type", (int)to);
    if ((from == BATCHLAS_I32) != (to == BATCHLAS_I32) ||
        (batchlas_is_complex(from) && !batchlas_is_complex(to)))
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED, "there is no conversion from %s to %s",
                        batchlas_type_name(from), batchlas_type_name(to));
}

/* Moves a host view to or from its packed twin on the device, touching none of the host's padding. */
static batchlas_status move(batchlas_queue *q, const batchlas_view *host, void *device, bool upload) {
    const size_t bytes = batchlas_item_bytes(host) * (size_t)host->batch,
                 column = (size_t)host->rows * batchlas_type_size(host->type);
    if (batchlas_view_is_packed(host))
        return q->backend->transfer(q, upload ? device : host->data, upload ? host->data : device, bytes);
    batchlas_block buffer = {0};
    batchlas_status status = batchlas_host_block(bytes, &buffer);
    if (!status && !upload)
        status = q->backend->transfer(q, buffer.data, device, bytes);
    char *packed = buffer.data;
    for (int64_t item = 0; !status && item < host->batch; item++) {
        for (int64_t col = 0; col < host->cols; col++, packed += column) {
            void *entry = batchlas_entry(host, 0, col, item);
            memcpy(upload ? packed : entry, upload ? entry : packed, column);
        }
    }
    if (!status && upload)
        status = q->backend->transfer(q, device, buffer.data, bytes);
    batchlas_block_free(&buffer);
    return status;
}

static void copy_staged(batchlas_call *call, const batchlas_view *from, bool stage_from,
                        const batchlas_view *to, bool stage_to) {
    batchlas_queue *q = call->queue;
    const bool mixed = batchlas_view_is_irregular(from) || batchlas_view_is_irregular(to);
    batchlas_check_may_wait(call);
    if (call->status)
        return;
    if (from->type == to->type && !mixed && batchlas_view_is_packed(stage_from ? to : from) &&
        stage_from != stage_to) {
        BATCHLAS_STEP(call, stage_from ? move(q, from, to->data, true) : move(q, to, from->data, false));
        return;
    }
    const size_t from_bytes = stage_from ? batchlas_item_bytes(from) : 0,
                 to_bytes = stage_to ? batchlas_item_bytes(to) : 0;
    batchlas_chunks chunks = batchlas_acquire(
        q, (batchlas_need){.batch = to->batch, .per_item = from_bytes + to_bytes, .arrays = 1});
    char *to_stage = chunks.workspace,
         *from_stage = batchlas_carve(&to_stage, from_bytes * (size_t)chunks.capacity);
    while (batchlas_next_chunk(&chunks)) {
        const batchlas_view from_chunk = batchlas_view_chunk(from, chunks.first, chunks.count),
                            to_chunk = batchlas_view_chunk(to, chunks.first, chunks.count);
        const batchlas_copy_task task = {.from = stage_from ? batchlas_packed_at(from_chunk, from_stage)
                                                            : from_chunk,
                                         .to = stage_to ? batchlas_packed_at(to_chunk, to_stage) : to_chunk};
        if (stage_from)
            BATCHLAS_STEP(&chunks, move(q, &from_chunk, from_stage, true));
        if (stage_to && mixed) /* only the device knows which entries must keep their values */
            BATCHLAS_STEP(&chunks, move(q, &to_chunk, to_stage, true));
        BATCHLAS_STEP(&chunks, q->backend->copy(q, &task));
        if (stage_to)
            BATCHLAS_STEP(&chunks, move(q, &to_chunk, to_stage, false));
    }
    call->status = chunks.status;
    BATCHLAS_STEP(call, q->backend->wait(q));
}

/* A copy promises to wait for such memory, even where the GPU could reach it. */
static bool is_plain_host_memory(batchlas_queue *q, const batchlas_view *view) {
    const batchlas_place place = view->data ? q->backend->locate(q, view->data) : BATCHLAS_PLACE_QUEUE;
    return place == BATCHLAS_PLACE_HOST_ONLY || place == BATCHLAS_PLACE_PAGEABLE;
}

batchlas_status batchlas_copy(batchlas_queue *queue, batchlas_view from, batchlas_view to) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_view(&call, "from", &from, BATCHLAS_READ | BATCHLAS_ALLOW_I32 | BATCHLAS_ALLOW_HOST);
    batchlas_check_view(&call, "to", &to, BATCHLAS_WRITE | BATCHLAS_ALLOW_I32 | BATCHLAS_ALLOW_HOST);
    batchlas_check_equal(&call, "to", to.rows, "rows", "from", from.rows, "rows");
    batchlas_check_equal(&call, "to", to.cols, "columns", "from", from.cols, "columns");
    batchlas_check_equal(&call, "to", to.batch, "items", "from", from.batch, "items");
    batchlas_check_conversion(&call, from.type, to.type);
    if (from.type != to.type || !batchlas_same_items(&from, &to))
        batchlas_check_distinct(&call, "to", &to, "from", &from);
    if (batchlas_ready(&call, !batchlas_view_is_empty(&to))) {
        const bool stage_from = is_plain_host_memory(queue, &from), stage_to = is_plain_host_memory(queue, &to);
        if (stage_from || stage_to)
            copy_staged(&call, &from, stage_from, &to, stage_to);
        else
            call.status = queue->backend->copy(queue, &(batchlas_copy_task){.from = from, .to = to});
    }
    return batchlas_end(&call);
}

batchlas_view batchlas_download(batchlas_call *call, batchlas_view view, batchlas_block *block) {
    batchlas_check_may_wait(call);
    if (call->status)
        return (batchlas_view){0};
    batchlas_allocate_host(call, view.rows * view.cols * view.batch, batchlas_type_size(view.type), block);
    batchlas_view host = batchlas_packed_at(view, block->data);
    host.active_rows = host.active_cols = (batchlas_extent){0};
    BATCHLAS_STEP(call, batchlas_copy(call->queue, view, host));
    return host;
}
