/* What an owner holds. */
#pragma once

#include "core/call.h"

typedef struct batchlas_storage {
    batchlas_memory memory;
    bool host_reaches;
    batchlas_block entries;
    batchlas_block indices;  /* the active extents and any offsets, or the CSR pattern */
    batchlas_block pointers; /* one per item, made on first use */
} batchlas_storage;

/* Allocates `count` entries of `size` bytes, unless the call has failed. */
void batchlas_allocate(batchlas_call *call, int64_t count, size_t size, batchlas_memory memory,
                       batchlas_block *block);

/* The same in plain host memory, zeroed. */
void batchlas_allocate_host(batchlas_call *call, int64_t count, size_t size, batchlas_block *block);

/* Storage for `count` entries of `type`; NULL if the call has failed or now does. */
batchlas_storage *batchlas_storage_create(batchlas_call *call, int64_t count, batchlas_type type,
                                          batchlas_memory memory);

void batchlas_storage_free(batchlas_storage *storage);

/* batchlas_matrix_create as a step of another call. */
batchlas_matrix batchlas_new_matrix(batchlas_call *call, batchlas_type type, int64_t rows, int64_t cols,
                                    int64_t batch, const batchlas_matrix_options *options);

/* Waits, and ends a call that makes `matrix`. Returns it, or frees it and returns the error. */
batchlas_matrix batchlas_finish_matrix(batchlas_call *call, batchlas_matrix matrix);

/* A vector owner is a matrix owner of one row, whose items may interleave. */
batchlas_matrix batchlas_new_row(batchlas_call *call, batchlas_type type, int64_t size, int64_t batch,
                                 const batchlas_matrix_options *options);
batchlas_matrix_options batchlas_row_options(const batchlas_vector_options *options);
batchlas_vector batchlas_row_as_owner(batchlas_matrix row);
