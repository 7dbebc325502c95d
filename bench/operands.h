/* Memory and operands for the current case. Nothing here needs freeing, and a failure abandons the case. */
#pragma once

#include "bench.h"

void *device_memory(const problem *p, size_t bytes);
void *host_memory(size_t bytes);

/* Ends the case's claims. Device blocks are kept for the next case, unless `release` is set. */
void recycle_memory(bool release);

/* Packed, with one item for each of the problem's: uninitialised, random, and copies of the user's matrix. */
batchlas_view new_operand(const problem *p, batchlas_type type, int64_t rows, int64_t cols);
batchlas_view random_operand(const problem *p, int64_t rows, int64_t cols, uint64_t seed);
batchlas_view input_operand(const problem *p);

/* Copies of a host column, converted to `type`, one for each of the problem's items. */
batchlas_view repeated_column(const problem *p, batchlas_type type, batchlas_ptr column, int64_t size);

void *device_copy(const problem *p, const void *host, size_t bytes);

/* The same items, in the same order, behind an array of pointers. */
batchlas_view by_pointers(const problem *p, batchlas_view view);

/* Items of mixed sizes with no padding. The last three arrays are on the host. */
typedef struct unpadded {
    batchlas_view view;
    void *data;
    size_t bytes;
    const int64_t *offsets;
    const int32_t *rows, *cols;
} unpadded;

/* Uninitialised. Without `rows`, the items are vectors. */
unpadded new_unpadded(const problem *p, batchlas_type type, const int32_t *rows, const int32_t *cols);

/* A copy of the entries, with no view. */
unpadded twin_of(const problem *p, unpadded u);

/* One item where it lies, as a plain view. */
batchlas_view unpadded_item(const unpadded *u, int64_t item);

/* A host copy of one item at its full capacity. */
batchlas_view fetch_item(const problem *p, batchlas_view view, int64_t item);

/* The same where the operand's memory holds its items interleaved. */
batchlas_view fetch_interleaved(const problem *p, batchlas_view memory, int64_t item);

/* Gap-free bytes in all the items. */
size_t operand_bytes(batchlas_view view);

/* One of the arrays of n entries for each item that follow each other in `memory`. */
static inline void *system_array(const problem *p, batchlas_view memory, int which) {
    return (char *)memory.data + (size_t)(which * p->n * p->batch) * batchlas_type_size(p->type);
}
