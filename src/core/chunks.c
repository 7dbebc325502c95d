#include "core/chunks.h"

/* The need of a chunk is close to linear in its length, so a few guesses from proportion settle it. */
enum { GUESSES = 4 };

typedef struct job {
    batchlas_queue *queue;
    int64_t batch;
    batchlas_chunk_function *run_chunk;
    const void *context;
} job;

void *batchlas_reserve(batchlas_queue *queue, size_t bytes) {
    batchlas_workspace *w = &queue->workspace;
    bytes = (size_t)batchlas_round_up((int64_t)bytes, BATCHLAS_WORKSPACE_ALIGNMENT);
    if (queue->sizing) {
        w->reserved += bytes;
        w->sized = w->reserved > w->sized ? w->reserved : w->sized;
        return NULL;
    }
    char *data = w->supplied;
    w->supplied = data + bytes;
    w->supplied_bytes -= bytes;
    return data;
}

batchlas_view batchlas_reserve_view(batchlas_queue *queue, batchlas_type type, int64_t rows, int64_t cols,
                                    int64_t batch) {
    void *data = batchlas_reserve(queue, (size_t)(rows * cols * batch) * batchlas_type_size(type));
    return batchlas_view_packed(batchlas_ptr_as(data, type), rows, cols, batchlas_batch(batch));
}

batchlas_view batchlas_reserve_items(batchlas_queue *queue, batchlas_type type, batchlas_axis rows,
                                     batchlas_axis cols, int64_t batch) {
    return batchlas_leading_block(batchlas_reserve_view(queue, type, rows.length, cols.length, batch), rows,
                                  cols);
}

/* The bytes for chunks of `count` items, where no inner routine has to cut them again. A shorter last chunk may
 * take another route, so it is measured too. */
static batchlas_status measure(const job *j, int64_t count, size_t *bytes) {
    batchlas_queue *q = j->queue;
    const batchlas_workspace outer = q->workspace;
    const bool sizing = q->sizing;
    const int64_t rest = j->batch % count;
    q->sizing = true;
    q->workspace.sized = q->workspace.reserved = 0;
    q->workspace.cap = INT64_MAX;
    batchlas_status status = j->run_chunk(q, j->context, 0, count);
    q->workspace.reserved = 0;
    if (!status && rest)
        status = j->run_chunk(q, j->context, j->batch - rest, rest);
    *bytes = q->workspace.sized ? q->workspace.sized : BATCHLAS_WORKSPACE_ALIGNMENT;
    q->workspace = outer;
    q->sizing = sizing;
    return status;
}

/* Finds the longest chunks that the cap and the card allow, and acquires their `bytes`. */
static batchlas_chunks acquire_longest(const job *j, size_t *bytes) {
    int64_t count = j->batch;
    for (int attempt = 0;; attempt++) {
        const batchlas_status status = measure(j, count, bytes);
        if (status)
            return (batchlas_chunks){.queue = j->queue, .status = status};
        const size_t limit = batchlas_workspace_limit(j->queue);
        int64_t fewer = count / 2;
        if (*bytes > limit && count > 1) {
            const int64_t guess = (int64_t)((double)count * (double)limit / (double)*bytes);
            fewer = batchlas_min(attempt < GUESSES ? count - 1 : fewer, guess);
        } else {
            const bool muted = batchlas_mute_errors(count > 1);
            const batchlas_chunks chunks = batchlas_acquire(
                j->queue, (batchlas_need){.batch = j->batch, .most_items = count, .fixed = *bytes});
            batchlas_mute_errors(muted);
            if (count == 1 || !chunks.status)
                return chunks;
        }
        count = batchlas_ceil_div(j->batch, batchlas_ceil_div(j->batch, batchlas_max(1, fewer)));
    }
}

batchlas_status batchlas_in_chunks(batchlas_queue *queue, int64_t batch, batchlas_chunk_function *run_chunk,
                                   const void *context) {
    if (!batch)
        return BATCHLAS_OK;
    size_t bytes = 0;
    batchlas_chunks chunks = acquire_longest(&(job){queue, batch, run_chunk, context}, &bytes);
    while (batchlas_next_chunk(&chunks)) {
        /* To the inner calls, the chunk's workspace is a buffer that has been supplied. */
        const batchlas_workspace outer = queue->workspace;
        queue->workspace.supplied = chunks.workspace;
        queue->workspace.supplied_bytes = bytes;
        queue->workspace.in_use = false;
        chunks.status = run_chunk(queue, context, chunks.first, chunks.count);
        queue->workspace = outer;
    }
    return chunks.status;
}
