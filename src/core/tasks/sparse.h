/* The tasks on CSR batches. */
#pragma once

#include "core/shapes.h"
#include "core/tasks/report.h"

typedef struct batchlas_spmm_task {
    batchlas_csr_view a;
    batchlas_view b, c;
    batchlas_scalar alpha, beta;
    batchlas_trans trans;
    batchlas_view alphas, betas; /* optional */
    batchlas_report report;
    batchlas_trans trans_b; /* may be 0 */
    batchlas_mask mask;     /* for a step of an iteration, which transposes nothing; then a may count from 1 */
} batchlas_spmm_task;

BATCHLAS_INLINE batchlas_product batchlas_spmm_of(const batchlas_shape *b, bool b_transposed,
                                                  const batchlas_shape *c, int64_t item) {
    const int64_t b_rows = batchlas_active_rows(*b, item), b_cols = batchlas_active_cols(*b, item);
    const batchlas_product product = {batchlas_active_rows(*c, item), batchlas_active_cols(*c, item),
                                      b_transposed ? b_cols : b_rows, 0};
    const batchlas_product none = {0, 0, 0, BATCHLAS_INFO_SHAPES_DISAGREE};
    return product.m >= 0 && product.n >= 0 && product.k >= 0 && product.n == (b_transposed ? b_rows : b_cols)
               ? product
               : none;
}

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

/* Adds the entries of `sparse` to `dense`. */
typedef struct batchlas_densify_task {
    batchlas_csr_view sparse;
    batchlas_view dense;
} batchlas_densify_task;

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_SPARSE_TABLE(OPERATION, ROUTINE)                                                              \
    OPERATION(spmm, batchlas_spmm_task)                                                                        \
    OPERATION(lookup, batchlas_lookup_task)                                                                    \
    OPERATION(sparsify, batchlas_sparsify_task)                                                                \
    OPERATION(densify, batchlas_densify_task)                                                                  \
    ROUTINE(SPMM, spmm, "")                                                                                    \
    ROUTINE(SPARSIFY, sparsify, "has more entries than the capacity")
