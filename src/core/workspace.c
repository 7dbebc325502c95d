/* The queue's scratch memory, and the sizing mode that measures it. */
#include "core/workspace.h"

#include "core/call.h"

#include <stdlib.h>

static const size_t default_cap = (size_t)1 << 30;

struct batchlas_retired {
    batchlas_block block;
    struct batchlas_retired *next;
};

static size_t cap_of(const batchlas_workspace *w) { return w->cap ? w->cap : default_cap; }

void batchlas_workspace_free(batchlas_workspace *w) {
    if (w->of_callbacks)
        batchlas_workspace_free(w->of_callbacks);
    free(w->of_callbacks);
    w->of_callbacks = NULL;
    batchlas_block_free(&w->own);
    while (w->retired) {
        struct batchlas_retired *retired = w->retired;
        w->retired = retired->next;
        batchlas_block_free(&retired->block);
        free(retired);
    }
}

/* Gives up the current block, but keeps it allocated if a graph refers to it. */
static batchlas_status drop_own(batchlas_workspace *w) {
    if (!w->captured) {
        batchlas_block_free(&w->own);
        return BATCHLAS_OK;
    }
    struct batchlas_retired *retired = malloc(sizeof *retired);
    if (!retired)
        return batchlas_fail(BATCHLAS_OUT_OF_MEMORY, "no host memory is left");
    *retired = (struct batchlas_retired){w->own, w->retired};
    w->retired = retired;
    w->own = (batchlas_block){0};
    w->captured = false;
    return BATCHLAS_OK;
}

static size_t bytes_for(batchlas_need need, int64_t items) {
    return need.fixed + need.per_item * (size_t)items;
}

/* The most items, up to `items`, that fit in `bytes`, evened out over the chunks that those then take. */
static int64_t items_within(size_t bytes, batchlas_need need, int64_t items) {
    if (bytes < bytes_for(need, 1))
        return 0;
    const int64_t most =
        need.per_item ? batchlas_min((int64_t)((bytes - need.fixed) / need.per_item), items) : items;
    return most ? batchlas_ceil_div(items, batchlas_ceil_div(items, most)) : 0;
}

/* Growing frees the old block, which waits for the device. So after a refusal the queue asks for half as much
 * at most, until more memory is free than was then. */
static bool is_short_of_memory(batchlas_queue *q) {
    batchlas_workspace *w = &q->workspace;
    if (w->refused && w->own.bytes + q->backend->free_bytes(q) > w->reachable)
        w->refused = 0;
    return w->refused;
}

size_t batchlas_workspace_limit(batchlas_queue *q) {
    const batchlas_workspace *w = &q->workspace;
    if (!q->sizing && w->supplied)
        return w->supplied_bytes;
    const size_t settled = w->own.bytes > w->refused / 2 ? w->own.bytes : w->refused / 2;
    return !q->sizing && is_short_of_memory(q) && settled < cap_of(w) ? settled : cap_of(w);
}

/* On a nearly full card, settles for less. */
static batchlas_status grow(batchlas_queue *q, batchlas_need need, int64_t items) {
    batchlas_workspace *w = &q->workspace;
    batchlas_status status = drop_own(w);
    for (bool again = !status; again; items /= 2) {
        const bool muted = batchlas_mute_errors(true);
        batchlas_mute_errors(muted || items > 1);
        status = q->allocator.allocate
                     ? batchlas_borrow_block(q, bytes_for(need, items), &w->own)
                     : q->backend->allocate(q, bytes_for(need, items), BATCHLAS_DEVICE, &w->own);
        batchlas_mute_errors(muted);
        if (status == BATCHLAS_OUT_OF_MEMORY && (!w->refused || bytes_for(need, items) < w->refused))
            w->refused = bytes_for(need, items);
        again = status && items > 1;
    }
    if (w->refused <= w->own.bytes)
        w->refused = 0;
    if (w->refused)
        w->reachable = w->own.bytes + q->backend->free_bytes(q);
    return status;
}

static batchlas_status acquire_own(batchlas_chunks *chunks, batchlas_need need) {
    batchlas_queue *q = chunks->queue;
    batchlas_workspace *w = &q->workspace;
    const bool capturing = !q->allocator.allocate && q->backend->capturing(q);
    const int64_t wanted = batchlas_max(1, items_within(batchlas_workspace_limit(q), need, chunks->capacity));
    if (bytes_for(need, wanted) > w->own.bytes && !capturing) {
        const batchlas_status status = grow(q, need, wanted);
        if (status)
            return status;
    }
    chunks->workspace = w->own.data;
    chunks->capacity = items_within(w->own.bytes, need, wanted);
    if (!chunks->capacity)
        return batchlas_fail(
            BATCHLAS_UNSUPPORTED,
            "the workspace cannot grow during graph capture; make the same call once before it");
    w->captured |= capturing;
    return BATCHLAS_OK;
}

batchlas_chunks batchlas_acquire(batchlas_queue *q, batchlas_need need) {
    batchlas_workspace *w = &q->workspace;
    batchlas_chunks chunks = {.queue = q,
                              .batch = need.batch,
                              .capacity =
                                  need.most_items ? batchlas_min(need.batch, need.most_items) : need.batch};
    if (!need.fixed && !need.per_item)
        return chunks;
    need.fixed += (size_t)need.arrays * BATCHLAS_WORKSPACE_ALIGNMENT;
    if (w->in_use) {
        chunks.status =
            batchlas_fail(BATCHLAS_INTERNAL_ERROR, "the workspace was acquired while it was in use");
    } else if (q->sizing) {
        chunks.capacity = batchlas_max(1, items_within(cap_of(w), need, chunks.capacity));
        const size_t bytes = w->reserved + bytes_for(need, chunks.capacity);
        w->sized = bytes > w->sized ? bytes : w->sized;
    } else if (w->supplied) {
        chunks.workspace = w->supplied;
        chunks.capacity = items_within(w->supplied_bytes, need, chunks.capacity);
        if (!chunks.capacity)
            chunks.status = batchlas_fail(BATCHLAS_OUT_OF_MEMORY,
                                          "the supplied workspace has %zu bytes, but at least %zu are needed",
                                          w->supplied_bytes, bytes_for(need, 1));
    } else {
        chunks.status = acquire_own(&chunks, need);
    }
    return chunks;
}

bool batchlas_next_chunk(batchlas_chunks *c) {
    c->first += c->count;
    c->count = c->status || c->queue->sizing ? 0 : batchlas_min(c->capacity, c->batch - c->first);
    if (c->workspace)
        c->queue->workspace.in_use = c->count > 0;
    return c->count > 0;
}

void *batchlas_carve(char **cursor, size_t bytes) {
    char *array = *cursor;
    if (array)
        *cursor += batchlas_round_up((int64_t)bytes, BATCHLAS_WORKSPACE_ALIGNMENT);
    return array;
}

batchlas_status batchlas_queue_set_workspace_cap(batchlas_queue *queue, size_t bytes) {
    batchlas_call call = batchlas_begin(queue, __func__);
    if (!call.status)
        queue->workspace.cap = bytes < INT64_MAX ? bytes : INT64_MAX;
    return batchlas_end(&call);
}

batchlas_status batchlas_queue_set_workspace(batchlas_queue *queue, void *buffer, size_t bytes) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_require(&call, (uintptr_t)buffer % BATCHLAS_WORKSPACE_ALIGNMENT == 0,
                     "the buffer %p is not aligned to 256 bytes", buffer);
    if (buffer)
        batchlas_check_address(&call, "the buffer", buffer);
    if (!call.status) {
        queue->workspace.supplied = buffer;
        queue->workspace.supplied_bytes = bytes;
    }
    return batchlas_end(&call);
}

size_t batchlas_queue_workspace_bytes(const batchlas_queue *queue) {
    if (!queue)
        return 0;
    return queue->workspace.supplied ? queue->workspace.supplied_bytes : queue->workspace.own.bytes;
}

batchlas_status batchlas_queue_begin_sizing(batchlas_queue *queue) {
    batchlas_call call = batchlas_begin(queue, __func__);
    if (!call.status && batchlas_require(&call, !queue->sizing, "the queue is already sizing")) {
        queue->sizing = true;
        queue->workspace.sized = 0;
    }
    return batchlas_end(&call);
}

batchlas_status batchlas_queue_end_sizing(batchlas_queue *queue, size_t *bytes) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_require(&call, bytes != NULL, "bytes is NULL");
    if (!call.status && batchlas_require(&call, queue->sizing, "the queue is not sizing")) {
        queue->sizing = false;
        *bytes = queue->workspace.sized;
    }
    return batchlas_end(&call);
}
