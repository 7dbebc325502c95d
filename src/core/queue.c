/* What all queues do alike. */
#include "core/call.h"

#include <stdlib.h>
#include <strings.h>

batchlas_status batchlas_queue_init(batchlas_queue *queue, const batchlas_backend *backend, int device,
                                    bool prefers_pinned) {
    const char *choice = getenv("BATCHLAS_SHARED_MEMORY");
    const bool chosen = choice && *choice, pinned = chosen ? !strcasecmp(choice, "pinned") : prefers_pinned;
    *queue = (batchlas_queue){.backend = backend,
                              .device = device,
                              .route = BATCHLAS_ROUTE_AUTO,
                              .last_route = "",
                              .order = BATCHLAS_COLUMN_MAJOR,
                              .shared_memory = pinned ? BATCHLAS_PINNED : BATCHLAS_SHARED};
    if (chosen && !pinned && strcasecmp(choice, "managed") != 0)
        return batchlas_fail(BATCHLAS_INVALID_ARGUMENT,
                             "BATCHLAS_SHARED_MEMORY is \"%.40s\", not managed or pinned", choice);
    return BATCHLAS_OK;
}

void batchlas_queue_destroy(batchlas_queue *queue) {
    if (queue)
        queue->backend->destroy(queue);
}

static batchlas_status report_failures(batchlas_queue *queue) {
#define DESCRIBE(constant, name, positive_info) {"batchlas_" #name, positive_info},
    static const struct { const char *name, *positive_info; } routines[] = {BATCHLAS_ROUTINES(DESCRIBE)};
    batchlas_failures failures = {0};
    const batchlas_status status = queue->backend->take_failures(queue, &failures);
    if (status || !failures.count)
        return status;
    const char *why = failures.info == BATCHLAS_INFO_NOT_FINITE ? "is not finite"
                      : failures.info == BATCHLAS_INFO_SHAPES_DISAGREE
                          ? "has shapes that disagree, or a bad pointer, offset or ld"
                          : routines[failures.routine].positive_info;
    return batchlas_fail(BATCHLAS_NUMERICAL_FAILURE,
                         "%" PRId64 " item%s failed; the first, item %" PRId64 " of %s, %s", failures.count,
                         failures.count == 1 ? "" : "s", failures.first_item, routines[failures.routine].name,
                         why);
}

batchlas_status batchlas_queue_wait(batchlas_queue *queue) {
    batchlas_call call = batchlas_begin(queue, __func__);
    if (!call.status && queue->backend->capturing(queue))
        batchlas_refuse(&call, BATCHLAS_UNSUPPORTED, "cannot wait during graph capture");
    BATCHLAS_STEP(&call, queue->backend->wait(queue));
    BATCHLAS_STEP(&call, report_failures(queue));
    return batchlas_end(&call);
}

batchlas_status batchlas_queue_check(batchlas_queue *queue) {
    batchlas_call call = batchlas_begin(queue, __func__);
    if (!call.status && queue->backend->capturing(queue))
        batchlas_refuse(&call, BATCHLAS_UNSUPPORTED, "cannot check during graph capture");
    BATCHLAS_STEP(&call, report_failures(queue));
    return batchlas_end(&call);
}

int batchlas_queue_device(const batchlas_queue *queue) { return queue ? queue->device : -1; }

struct CUstream_st *batchlas_queue_stream(const batchlas_queue *queue) {
    return queue ? queue->stream : NULL;
}

const char *batchlas_queue_last_route(const batchlas_queue *queue) { return queue ? queue->last_route : ""; }

batchlas_status batchlas_queue_set_shared_memory(batchlas_queue *queue, batchlas_memory memory) {
    batchlas_call call = batchlas_begin(queue, __func__);
    memory = BATCHLAS_FLAG(&call, memory, BATCHLAS_SHARED, BATCHLAS_PINNED);
    if (batchlas_require(&call, memory != BATCHLAS_DEVICE, "the host could not reach BATCHLAS_DEVICE memory"))
        queue->shared_memory = memory;
    return batchlas_end(&call);
}

batchlas_status batchlas_queue_set_route(batchlas_queue *queue, batchlas_route route) {
    batchlas_call call = batchlas_begin(queue, __func__);
    route = BATCHLAS_FLAG(&call, route, BATCHLAS_ROUTE_AUTO, BATCHLAS_ROUTE_VENDOR_POINTERS);
    if (!call.status)
        queue->route = route;
    return batchlas_end(&call);
}
