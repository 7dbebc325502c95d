#include "request.h"

#include "core/workspace.h"
#include "routines.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* CUDA queues that no request is using. They hold no workspace, and are never destroyed, so a captured graph
 * cannot outlive one. */
typedef struct pooled_queue {
    batchlas_queue *queue;
    struct pooled_queue *next;
} pooled_queue;

static pooled_queue *idle;
static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;

static batchlas_status take_queue(int device, pooled_queue **taken) {
    pthread_mutex_lock(&idle_lock);
    pooled_queue **link = &idle;
    while (*link && (*link)->queue->device != device)
        link = &(*link)->next;
    *taken = *link;
    if (*taken)
        *link = (*taken)->next;
    pthread_mutex_unlock(&idle_lock);
    if (*taken)
        return BATCHLAS_OK;
    *taken = malloc(sizeof **taken);
    const batchlas_status status = *taken ? batchlas_queue_wrap_stream(&(*taken)->queue, device, NULL)
                                          : batchlas_fail(BATCHLAS_OUT_OF_MEMORY, "no host memory is left");
    if (status)
        free(*taken);
    return status;
}

static void return_queue(pooled_queue *taken) {
    pthread_mutex_lock(&idle_lock);
    taken->next = idle;
    idle = taken;
    pthread_mutex_unlock(&idle_lock);
}

/* The caller's allocator takes microseconds, so small pieces are cut from one block. */
typedef struct arena {
    batchlas_allocator source;
    char *next;
    size_t left;
} arena;

static void *allocate_in_arena(void *context, size_t bytes) {
    enum { BLOCK_BYTES = 1 << 18 };
    arena *a = context;
    bytes = (size_t)batchlas_round_up((int64_t)bytes, BATCHLAS_WORKSPACE_ALIGNMENT);
    if (bytes >= BLOCK_BYTES)
        return a->source.allocate(a->source.context, bytes);
    if (bytes > a->left) {
        a->next = a->source.allocate(a->source.context, BLOCK_BYTES);
        a->left = a->next ? BLOCK_BYTES : 0;
    }
    if (!a->next)
        return NULL;
    a->left -= bytes;
    a->next += bytes;
    return a->next - bytes;
}

static const routine *find_in(const routine *table, const char *name) {
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->name ? table : NULL;
}

/* `t` has the operands. */
static void fill_failed_items(batchlas_layer *layer, const batchlas_tensor *t, unsigned outputs) {
    const batchlas_vector_view info = layer->options.info,
                               unused = batchlas_layer_vectors(layer, BATCHLAS_I32, 1, info.batch);
    for (; outputs; outputs >>= 1, t++) {
        if (!(outputs & 1) || batchlas_tensor_is_empty(t))
            continue;
        const batchlas_finalise_task task = {batchlas_view_in(t, batchlas_layer_order_for(layer, t)),
                                             .infos.solved = info.data, .batch = info.batch,
                                             .report = {.info = unused.data, .stride = 1}};
        STEP(layer, layer->call.queue->backend->finalise, &task);
    }
}

static batchlas_status run_items(batchlas_queue *queue, const routine *what, const request *r,
                                 void *const *addresses, int64_t first, int64_t count) {
    batchlas_tensor t[MOST_OPERANDS] = {{0}};
    for (int k = 0; k < r->operand_count; k++) {
        const operand *x = &r->operands[k];
        const batchlas_type type = (batchlas_type)x->type;
        t[k] = (batchlas_tensor){.data = batchlas_advance(addresses[k], type, first * x->strides.item),
                                 .type = type,
                                 .rows = x->rows,
                                 .cols = x->cols,
                                 .batch = count,
                                 .strides = x->strides};
    }
    batchlas_layer layer = {.call = batchlas_begin(queue, what->name), .order = BATCHLAS_COLUMN_MAJOR};
    const bool waits = r->waits && !queue->backend->capturing(queue);
    if (r->has_info)
        layer.options.info = batchlas_vector_view_packed(
            BATCHLAS_PTR((int32_t *)addresses[r->operand_count] + first), 1, batchlas_batch(count));
    else if (r->waits && !waits)
        layer.options.info = batchlas_layer_vectors(&layer, BATCHLAS_I32, 1, count);
    what->run(&layer, t, r->options);
    if (layer.options.info.type && what->unspecified)
        fill_failed_items(&layer, t, what->unspecified);
    const batchlas_status status = batchlas_layer_finish(&layer);
    return !status && waits ? batchlas_queue_wait(queue) : status;
}

/* So many items keep a routine's copies in the cache. A shared matrix is factored once, so its batch stays
 * whole, and a product makes no copies. */
static int64_t items_per_host_chunk(const request *r) {
    enum { CHUNK_BYTES = 1 << 18 };
    int64_t bytes = 1;
    for (const operand *x = r->operands; x < r->operands + r->operand_count; x++)
        bytes += x->rows * x->cols * batchlas_entry_bytes((batchlas_type)x->type);
    return r->operands[0].strides.item && strcmp(r->routine, "matmul") != 0
               ? batchlas_max(CHUNK_BYTES / bytes, 1)
               : r->batch;
}

static _Thread_local int64_t copies;

int64_t batchlas_python_copies(void) { return copies; }

static batchlas_status run_on_host(const routine *what, const request *r, void *const *addresses) {
    batchlas_queue *queue = NULL;
    batchlas_status status = batchlas_queue_create_host(&queue);
    const int64_t chunk = items_per_host_chunk(r);
    for (int64_t first = 0; !status && first < r->batch; first += chunk)
        status = run_items(queue, what, r, addresses, first, batchlas_min(chunk, r->batch - first));
    copies += batchlas_queue_operand_copies(queue);
    batchlas_queue_destroy(queue);
    return status;
}

static batchlas_status run_on_device(const routine *what, const request *r, void *const *addresses,
                                     const placement *where) {
    pooled_queue *taken = NULL;
    batchlas_status status = take_queue(where->device, &taken);
    if (status)
        return status;
    batchlas_queue *queue = taken->queue;
    arena scratch = {.source = where->allocator};
    queue->stream = where->stream;
    queue->allocator = (batchlas_allocator){allocate_in_arena, &scratch};
    queue->operand_copies = 0;
    status = run_items(queue, what, r, addresses, 0, r->batch);
    copies += queue->operand_copies;
    queue->allocator = (batchlas_allocator){0};
    queue->workspace = (batchlas_workspace){0};
    return_queue(taken);
    return status;
}

batchlas_status batchlas_python_run(const request *r, void *const *addresses, const placement *where) {
    const routine *dense = find_in(batchlas_python_dense, r->routine),
                  *what = dense ? dense : find_in(batchlas_python_sparse, r->routine);
    if (!what)
        return batchlas_fail(BATCHLAS_INTERNAL_ERROR, "there is no routine named %s", r->routine);
    if (!r->batch)
        return BATCHLAS_OK;
    return where->device < 0 ? run_on_host(what, r, addresses) : run_on_device(what, r, addresses, where);
}
