/* A call's one attribute is the request, and its arguments and results are the operands.
 *
 * The structs follow version 0.1 of the interface's C ABI, as far as they are used. Later minor versions only
 * append to them, so one build serves every JAX, and needs none to compile. */
#include "xla.h"

#include "core/workspace.h"
#include "request.h"

#include <string.h>

/* Every struct begins with its size, and a chain of extensions. */
typedef struct header {
    size_t size;
    const struct extension *extensions;
} header;

typedef struct version {
    header header;
    int major, minor;
} version;

typedef struct metadata {
    size_t size;
    version version;
    uint32_t traits;
} metadata;

typedef struct extension {
    size_t size;
    int type;
    const struct extension *next;
    metadata *metadata; /* if the type is METADATA */
} extension;

enum { METADATA = 1 };

typedef struct buffer {
    header header;
    int type;
    void *data;
} buffer;

typedef struct buffers {
    header header;
    int64_t count;
    const int *kinds;
    buffer **at;
} buffers;

typedef struct array {
    int type;
    size_t count;
    const void *data;
} array;

typedef struct attributes {
    header header;
    int64_t count;
    const void *kinds, *names;
    array **at;
} attributes;

typedef struct error_arguments {
    header header;
    const char *message;
    int code;
} error_arguments;

enum { INVALID_ARGUMENT = 3, RESOURCE_EXHAUSTED = 8, UNIMPLEMENTED = 12, INTERNAL = 13 };

typedef struct error_to_destroy {
    header header;
    void *error;
} error_to_destroy;

typedef struct stream_arguments {
    header header;
    void *context;
    struct CUstream_st *stream;
} stream_arguments;

typedef struct allocate_arguments {
    header header;
    void *context;
    size_t bytes, alignment;
    void *data;
} allocate_arguments;

typedef struct free_arguments {
    header header;
    void *context;
    size_t bytes;
    void *data;
} free_arguments;

typedef struct api {
    header header;
    version version;
    const void *internal;
    void *(*create_error)(error_arguments *);
    const void *describe_error;
    void (*destroy_error)(error_to_destroy *);
    const void *register_handler;
    void *(*get_stream)(stream_arguments *);
    const void *register_type, *get_context, *set_state, *get_state;
    void *(*allocate)(allocate_arguments *);
    void *(*free)(free_arguments *);
} api;

typedef struct xla_frame {
    header header;
    const api *api;
    void *context;
    int stage;
    buffers arguments, results;
    attributes attributes;
} xla_frame;

/* The scratch that a request has taken from XLA. */
typedef struct loans {
    const xla_frame *frame;
    int count;
    free_arguments blocks[32];
} loans;

static bool succeeded(const xla_frame *frame, void *error) {
    if (error)
        frame->api->destroy_error(&(error_to_destroy){{.size = sizeof(error_to_destroy)}, error});
    return !error;
}

/* XLA promises an alignment of 16 bytes at most. */
static void *borrow(void *context, size_t bytes) {
    loans *l = context;
    allocate_arguments block = {
        {.size = sizeof block}, l->frame->context, bytes + BATCHLAS_WORKSPACE_ALIGNMENT, .alignment = 16};
    if (l->count == sizeof l->blocks / sizeof *l->blocks ||
        !succeeded(l->frame, l->frame->api->allocate(&block)) || !block.data)
        return NULL;
    l->blocks[l->count++] =
        (free_arguments){{.size = sizeof(free_arguments)}, block.context, block.bytes, block.data};
    return (char *)block.data + -(uintptr_t)block.data % BATCHLAS_WORKSPACE_ALIGNMENT;
}

static batchlas_status run(const xla_frame *frame, const placement *where) {
    request r;
    const int64_t inputs = frame->arguments.count, count = inputs + frame->results.count;
    if (frame->attributes.count != 1 || frame->attributes.at[0]->count * sizeof(int64_t) != sizeof r)
        return batchlas_fail(BATCHLAS_INVALID_ARGUMENT,
                             "the call was compiled for another version of batchlas");
    memcpy(&r, frame->attributes.at[0]->data, sizeof r);
    void *addresses[MOST_OPERANDS + 1] = {0};
    for (int64_t k = 0; k < count; k++)
        addresses[k] = (k < inputs ? frame->arguments.at[k] : frame->results.at[k - inputs])->data;
    return batchlas_python_run(&r, addresses, where);
}

static void *error_of(const xla_frame *frame, batchlas_status status) {
    const int code = status == BATCHLAS_INVALID_ARGUMENT ? INVALID_ARGUMENT
                     : status == BATCHLAS_OUT_OF_MEMORY  ? RESOURCE_EXHAUSTED
                     : status == BATCHLAS_UNSUPPORTED    ? UNIMPLEMENTED
                                                         : INTERNAL;
    return status ? frame->api->create_error(
                        &(error_arguments){{.size = sizeof(error_arguments)}, batchlas_last_error(), code})
                  : NULL;
}

/* XLA first calls a handler only to ask for its version. */
static bool answers_query(const xla_frame *frame) {
    const extension *query = frame->header.extensions;
    if (!query || query->type != METADATA)
        return false;
    query->metadata->version = (version){{.size = sizeof(version)}, 0, 1};
    query->metadata->traits = 0;
    return true;
}

void *batchlas_python_xla_host(xla_frame *frame) {
    return answers_query(frame) ? NULL : error_of(frame, run(frame, &(placement){.device = -1}));
}

/* XLA has made the operands' device current. Its memory is reused in the order of this stream. */
void *batchlas_python_xla_cuda(xla_frame *frame) {
    if (answers_query(frame))
        return NULL;
    stream_arguments stream = {{.size = sizeof stream}, .context = frame->context};
    void *error = frame->api->get_stream(&stream);
    if (error)
        return error;
#if BATCHLAS_WITH_CUDA
    const int device = batchlas_cuda_current_device();
#else
    const int device = -1;
#endif
    loans scratch = {.frame = frame};
    const batchlas_status status =
        device < 0 ? batchlas_fail(BATCHLAS_UNSUPPORTED, "this build of batchlas does not serve the GPU")
                   : run(frame, &(placement){device, stream.stream, {borrow, &scratch}});
    for (int k = 0; k < scratch.count; k++)
        succeeded(frame, frame->api->free(&scratch.blocks[k]));
    return error_of(frame, status);
}
