#include "host/host.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct host_queue {
    batchlas_queue base;
    batchlas_failures failures;
} host_queue;

void batchlas_host_report(batchlas_queue *queue, const batchlas_report *report, int64_t item, int32_t info) {
    if (report->info) {
        report->info[item * report->stride] = info;
        return;
    }
    batchlas_failures *failures = &((host_queue *)queue)->failures;
    if (info && !failures->count++)
        *failures = (batchlas_failures){1, report->first_item + item, report->routine, info};
}

static void destroy(batchlas_queue *queue) {
    batchlas_workspace_free(&queue->workspace);
    free(queue);
}

static batchlas_status enter(batchlas_queue *queue) { return BATCHLAS_OK; }

static void leave(batchlas_queue *queue) {}

static batchlas_status wait(batchlas_queue *queue) { return BATCHLAS_OK; }

static batchlas_status take_failures(batchlas_queue *queue, batchlas_failures *failures) {
    *failures = ((host_queue *)queue)->failures;
    ((host_queue *)queue)->failures.count = 0;
    return BATCHLAS_OK;
}

static bool capturing(batchlas_queue *queue) { return false; }

static batchlas_status allocate(batchlas_queue *queue, size_t bytes, batchlas_memory memory,
                                batchlas_block *block) {
    return batchlas_host_block(bytes, block);
}

static size_t free_bytes(batchlas_queue *queue) {
    return (size_t)sysconf(_SC_AVPHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

static batchlas_status allocate_pooled(batchlas_queue *queue, size_t bytes, batchlas_block *block) {
    return batchlas_host_block(bytes, block);
}

static batchlas_status free_pooled(batchlas_queue *queue, batchlas_block *block) {
    free(block->data);
    return BATCHLAS_OK;
}

static batchlas_place locate(batchlas_queue *queue, const void *address) { return BATCHLAS_PLACE_QUEUE; }

static batchlas_status transfer(batchlas_queue *queue, void *to, const void *from, size_t bytes) {
    if (bytes) /* an empty view may have no data */
        memmove(to, from, bytes);
    return BATCHLAS_OK;
}

static batchlas_status advise(batchlas_queue *queue, const void *data, size_t bytes, batchlas_advice advice) {
    return BATCHLAS_OK;
}

static batchlas_status fill_pointers(batchlas_queue *queue, const batchlas_view *view, void **pointers) {
    for (int64_t item = 0; item < view->batch; item++)
        pointers[item] = batchlas_entry(view, 0, 0, item);
    return BATCHLAS_OK;
}

#define ENTRY(name, task) .name = batchlas_host_##name,

static const batchlas_backend backend = {.destroy = destroy,
                                         .enter = enter,
                                         .leave = leave,
                                         .wait = wait,
                                         .take_failures = take_failures,
                                         .capturing = capturing,
                                         .allocate = allocate,
                                         .free_bytes = free_bytes,
                                         .allocate_pooled = allocate_pooled,
                                         .free_pooled = free_pooled,
                                         .locate = locate,
                                         .transfer = transfer,
                                         .advise = advise,
                                         .pointers = fill_pointers,
                                         BATCHLAS_OPERATIONS(ENTRY)};

batchlas_status batchlas_host_open(batchlas_queue **queue) {
    host_queue *q = calloc(1, sizeof *q);
    if (!q)
        return batchlas_fail(BATCHLAS_OUT_OF_MEMORY, "no host memory is left");
    const batchlas_status status = batchlas_queue_init(&q->base, &backend, -1, false);
    if (status)
        free(q);
    else
        *queue = &q->base;
    return status;
}
