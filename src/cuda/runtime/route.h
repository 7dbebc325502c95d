/* The one place where the queue's forced route meets a routine's own preference. */
#pragma once

#include "device/gpu.h"

/* An obstacle is the message that says why a route cannot serve the call, or NULL if it can. */
typedef struct batchlas_routes {
    const char *own_obstacle, *vendor_obstacle;
    bool vendor_is_faster;
} batchlas_routes;

typedef struct batchlas_choice {
    batchlas_status status; /* BATCHLAS_UNSUPPORTED where the forced route, or every route, has an obstacle */
    bool vendor;
    bool forced;   /* by the queue, either way */
    bool pointers; /* the queue forces the vendor's routine that takes pointer arrays */
} batchlas_choice;

batchlas_choice batchlas_choose_route(const batchlas_queue *queue, batchlas_routes routes);

/* The vendor's obstacle for dense operands. Repeat one where there are only two. */
const char *batchlas_dense_obstacle(const batchlas_view *a, const batchlas_view *b, const batchlas_view *c);

/* The obstacle of the kernels that keep an item on one multiprocessor at any size: see device/lockstep.cuh. */
const char *batchlas_lockstep_obstacle(const batchlas_view *a);

/* The choice for a routine that has only such a kernel. */
batchlas_status batchlas_choose_lockstep(const batchlas_queue *queue, const batchlas_view *a);
