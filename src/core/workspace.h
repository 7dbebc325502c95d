/* The queue's workspace, and the one loop that cuts a batch into chunks that fit it:
 *
 *     batchlas_chunks chunks = batchlas_acquire(queue, (batchlas_need){.batch = batch, .per_item = bytes});
 *     while (batchlas_next_chunk(&chunks))
 *         chunks.status = run(chunks.first, chunks.count, chunks.workspace);
 *     return chunks.status;
 *
 * The body must not leave the loop early, nor acquire workspace itself. A routine that calls others which do
 * uses core/chunks.h. */
#pragma once

#include "core/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { BATCHLAS_WORKSPACE_ALIGNMENT = 256 };

typedef struct batchlas_need {
    int64_t batch;
    int64_t most_items;     /* in a chunk; 0 sets no limit */
    size_t fixed, per_item; /* bytes */
    int arrays;             /* that batchlas_carve will take, each of which may need padding */
} batchlas_need;

typedef struct batchlas_chunks {
    batchlas_queue *queue;
    batchlas_status status;
    int64_t batch;
    int64_t capacity;     /* the items that the workspace holds */
    char *workspace;      /* aligned; NULL while sizing, or if no bytes were asked for */
    int64_t first, count; /* the chunk at hand. The body may lower `count` to leave items to the next one. */
} batchlas_chunks;

/* Acquires workspace for as many items as the cap and the card allow, and for one at least. */
batchlas_chunks batchlas_acquire(batchlas_queue *queue, batchlas_need need);

/* Moves on to the next chunk. False after the last one, after a failure, and while sizing. */
bool batchlas_next_chunk(batchlas_chunks *chunks);

/* Takes the next `bytes` of acquired workspace, and aligns what follows. */
void *batchlas_carve(char **cursor, size_t bytes);

/* The most that the queue can be expected to grant: the supplied buffer or the cap, and less than any size that
 * the card has refused. */
size_t batchlas_workspace_limit(batchlas_queue *queue);

/* The report for the items from `first` on. */
static inline batchlas_report batchlas_report_from(batchlas_report report, int64_t first) {
    if (report.items) {
        report.items += first;
        return report;
    }
    report.info = (int32_t *)batchlas_advance(report.info, BATCHLAS_I32, first * report.stride);
    report.first_item += first;
    return report;
}

#ifdef __cplusplus
}
#endif
