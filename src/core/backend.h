/* The one table between argument checking and computing, and the part of a queue that all back ends share. */
#pragma once

#include "core/tasks.h"
#include "core/view.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One allocation. It knows how to free itself, so that it can outlive its queue. */
typedef struct batchlas_block {
    void *data;
    size_t bytes;
    int device;
    void (*release)(const struct batchlas_block *block);
} batchlas_block;

/* Who can reach an address. */
typedef enum batchlas_place {
    BATCHLAS_PLACE_QUEUE,     /* the queue's work can */
    BATCHLAS_PLACE_PAGEABLE,  /* plain host memory that the queue's GPU reaches, as on Grace Hopper or with HMM
                               */
    BATCHLAS_PLACE_HOST_ONLY, /* plain host memory that it does not reach */
    BATCHLAS_PLACE_ELSEWHERE  /* another device's memory */
} batchlas_place;

/* Items that failed without an `info` to say so. */
typedef struct batchlas_failures {
    int64_t count, first_item;
    batchlas_routine routine;
    int32_t info; /* one of the two named codes, or any positive number */
} batchlas_failures;

#define BATCHLAS_BACKEND_ENTRY(name, task) batchlas_status (*name)(batchlas_queue *, const task *);

typedef struct batchlas_backend {
    void (*destroy)(batchlas_queue *);
    /* Set the calling thread up for the queue's device, and put it back as it was. Pairs may nest. */
    batchlas_status (*enter)(batchlas_queue *);
    void (*leave)(batchlas_queue *);
    batchlas_status (*wait)(batchlas_queue *);
    batchlas_status (*take_failures)(batchlas_queue *, batchlas_failures *);
    bool (*capturing)(batchlas_queue *);

    batchlas_status (*allocate)(batchlas_queue *, size_t bytes, batchlas_memory, batchlas_block *);
    size_t (*free_bytes)(batchlas_queue *); /* it does not wait */
    /* Memory in stream order, from a pool; it does not wait. */
    batchlas_status (*allocate_pooled)(batchlas_queue *, size_t bytes, batchlas_block *);
    batchlas_status (*free_pooled)(batchlas_queue *, batchlas_block *);
    batchlas_place (*locate)(batchlas_queue *, const void *address);
    /* Copies bytes between any two places in stream order, and waits. */
    batchlas_status (*transfer)(batchlas_queue *, void *to, const void *from, size_t bytes);
    /* An advice of 0 is a prefetch. */
    batchlas_status (*advise)(batchlas_queue *, const void *data, size_t bytes, batchlas_advice);

    batchlas_status (*pointers)(batchlas_queue *, const batchlas_view *, void **pointers);

    BATCHLAS_OPERATIONS(BATCHLAS_BACKEND_ENTRY)
} batchlas_backend;

typedef struct batchlas_workspace {
    batchlas_block own;
    bool captured;                    /* a graph refers to `own` */
    struct batchlas_retired *retired; /* outgrown blocks that graphs refer to */
    void *supplied;
    size_t supplied_bytes, cap;
    size_t refused;                          /* the least size that could not be allocated, or 0 */
    size_t reachable;                        /* `own` and the free memory together, just after that */
    bool in_use;                             /* by a loop over chunks */
    size_t sized;                            /* the most that was asked for while sizing */
    size_t reserved;                         /* by the chunks in progress: see core/chunks.h */
    struct batchlas_workspace *of_callbacks; /* for the calls that a callback makes while this one is in use */
} batchlas_workspace;

/* Another library's source of device memory, as the Python package has in PyTorch, CuPy and JAX. `allocate`
 * returns memory that is aligned to 256 bytes, or NULL, and also serves during graph capture. Whoever lends it
 * to a queue takes the memory back in stream order after the call, and clears the queue's workspace. */
typedef struct batchlas_allocator {
    void *(*allocate)(void *context, size_t bytes);
    void *context;
} batchlas_allocator;

/* A back end's queue begins with this. */
struct batchlas_queue {
    const batchlas_backend *backend;
    int device;                 /* -1 on the host */
    struct CUstream_st *stream; /* the Python package changes it between calls */
    batchlas_memory shared_memory;
    batchlas_route route;
    const char *last_route;
    bool sizing;
    bool in_size_class;     /* see core/tasks/size_classes.h */
    batchlas_order order;   /* for the linalg layer, where no operand has a preference */
    int64_t operand_copies; /* that the linalg layer has made */
    batchlas_workspace workspace;
    batchlas_allocator allocator; /* optional: for the workspace, and for the scratch of the linalg layer */
};

/* The back ends' constructors. Without `wrap`, the CUDA queue makes a stream of its own. */
batchlas_status batchlas_host_open(batchlas_queue **queue);
batchlas_status batchlas_cuda_open(batchlas_queue **queue, int device, bool wrap, struct CUstream_st *stream);

/* The calling thread's current device, or -1 where there is no GPU or it is too old. */
int batchlas_cuda_current_device(void);

/* `prefers_pinned` decides what shared storage is made of, where the environment does not. */
batchlas_status batchlas_queue_init(batchlas_queue *queue, const batchlas_backend *backend, int device,
                                    bool prefers_pinned);

void batchlas_block_free(batchlas_block *block);

/* Memory from the queue's allocator. Freeing the block does nothing. */
batchlas_status batchlas_borrow_block(batchlas_queue *queue, size_t bytes, batchlas_block *block);

/* Plain host memory. Refuses more than the machine has, since calloc would promise it. */
batchlas_status batchlas_host_block(size_t bytes, batchlas_block *block);

void batchlas_workspace_free(batchlas_workspace *workspace);

#ifdef __cplusplus
}
#endif
