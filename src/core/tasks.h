/* What src/ops hands to a back end: arguments that have been checked, with every default resolved. Vectors come
 * as matrices of one row. */
#pragma once

#include "core/routines.h"

#include <batchlas/array.h>
#include <batchlas/csr.h>
#include <batchlas/elementwise.h>
#include <batchlas/fill.h>
#include <batchlas/flags.h>
#include <batchlas/kernel_view.h>
#include <batchlas/owner.h>
#include <batchlas/queue.h>
#include <batchlas/slice.h>
#include <batchlas/span.h>

/* Where items' outcomes go: to `info`, or else to the queue's record of failures. */
typedef struct batchlas_report {
    int32_t *info;
    int64_t stride;
    batchlas_routine routine;
    int64_t first_item; /* of the part of the batch at hand */
} batchlas_report;

typedef struct batchlas_fill_task {
    batchlas_view a;
    batchlas_scalar bands[5]; /* for j - i < -1, = -1, = 0, = 1 and > 1 */
    bool uniform;             /* all five are the same */
} batchlas_fill_task;

typedef struct batchlas_random_task {
    batchlas_view a;
    uint64_t key; /* includes the first item */
    batchlas_structure structure;
    bool upper, unit;
} batchlas_random_task;

typedef struct batchlas_diagonal_task {
    batchlas_view a, values;
    int64_t offset, length;
} batchlas_diagonal_task;

/* Where a side has pointers, its item b starts at pointers[b], and its `data` and `stride` are unused. */
typedef struct batchlas_copy_task {
    batchlas_view from, to;
    void *const *from_pointers, *const *to_pointers;
} batchlas_copy_task;

typedef struct batchlas_add_task {
    batchlas_view a, b;
    batchlas_scalar alpha, beta;
    batchlas_trans trans;
} batchlas_add_task;

typedef enum batchlas_mirror {
    BATCHLAS_MIRROR_ZERO,
    BATCHLAS_MIRROR_ZERO_UNIT,
    BATCHLAS_MIRROR_PLAIN,
    BATCHLAS_MIRROR_CONJUGATE
} batchlas_mirror;

/* Overwrites the triangle opposite to the kept one. */
typedef struct batchlas_mirror_task {
    batchlas_view a;
    bool keep_upper;
    batchlas_mirror kind;
} batchlas_mirror_task;

typedef struct batchlas_norm_task {
    batchlas_view a, norms;
    batchlas_norm_kind kind;
} batchlas_norm_task;

typedef struct batchlas_gemm_task {
    batchlas_view a, b, c;
    batchlas_scalar alpha, beta;
    batchlas_trans trans_a, trans_b;
    int64_t k;
    batchlas_report report;
} batchlas_gemm_task;

typedef struct batchlas_syev_task {
    batchlas_view a, w;
    bool vectors, upper;
    batchlas_report report;
} batchlas_syev_task;

typedef struct batchlas_spmm_task {
    batchlas_csr_view a;
    batchlas_view b, c;
    batchlas_scalar alpha, beta;
    batchlas_trans trans;
} batchlas_spmm_task;

typedef struct batchlas_lookup_task {
    batchlas_csr_view a;
    const int32_t *rows, *cols, *items;
    void *values;
    int64_t count;
} batchlas_lookup_task;

/* The entries of a random sparse Hermitian batch. */
typedef struct batchlas_generator {
    uint64_t value_key, pattern_key;
    double density, boost;
} batchlas_generator;

/* Writes `to` from `dense`, or from `generator` if `generated` is set. */
typedef struct batchlas_sparsify_task {
    batchlas_csr_view to;
    batchlas_view dense;
    double threshold;
    bool generated;
    batchlas_generator generator;
    batchlas_report report;
} batchlas_sparsify_task;
