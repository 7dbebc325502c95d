/* One call of a routine, as Python describes it. Eager calls and XLA's handler both run it from here. */
#pragma once

#include "core/backend.h"

enum { MOST_OPERANDS = 12, MOST_OPTIONS = 8 };

/* A vector is one column. Strides count entries. */
typedef struct operand {
    int64_t type, rows, cols;
    batchlas_strides strides;
} operand;

/* _plans.py packs this. The operands are the inputs and then the outputs. */
typedef struct request {
    char routine[32];
    int64_t batch, operand_count;
    int64_t has_info; /* one more address follows the operands', for an I32 for each item */
    int64_t waits;    /* to learn whether an item has failed; not during graph capture */
    double options[MOST_OPTIONS];
    operand operands[MOST_OPERANDS];
} request;

/* Where a request runs. The host is device -1, and needs neither a stream nor an allocator. */
typedef struct placement {
    int device;
    struct CUstream_st *stream;
    batchlas_allocator allocator; /* its owner frees the memory, in stream order, after the request */
} placement;

/* Returns BATCHLAS_NUMERICAL_FAILURE if it has waited, and an item has failed. Where it does not wait, a failed
 * item gets NaN. Any thread may call. */
batchlas_status batchlas_python_run(const request *r, void *const *addresses, const placement *where);

/* How many times this thread's requests have copied an operand. */
int64_t batchlas_python_copies(void);
