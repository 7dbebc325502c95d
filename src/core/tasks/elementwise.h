/* The tasks of fills, copies, sums and norms. */
#pragma once

#include "core/shapes.h"
#include "core/tasks/report.h"

#include <batchlas/linalg.h>

#include <math.h>

typedef struct batchlas_fill_task {
    batchlas_view a;
    batchlas_scalar diagonals[5]; /* for j - i < -1, = -1, = 0, = 1 and > 1 */
    bool uniform;                 /* all five are the same */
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

typedef struct batchlas_copy_task {
    batchlas_view from, to;
    int32_t increment; /* is added to integers, which wrap around */
} batchlas_copy_task;

typedef struct batchlas_add_task {
    batchlas_view a, b;
    batchlas_scalar alpha, beta;
    batchlas_trans trans;
    batchlas_view alphas, betas; /* optional */
} batchlas_add_task;

/* to = from diag(factors), or with `rows` diag(factors) from. `to` may be `from`, and the factors may be real.
 */
typedef struct batchlas_scale_lines_task {
    batchlas_view from, to, factors;
    bool rows;
} batchlas_scale_lines_task;

typedef struct batchlas_entrywise_task {
    batchlas_view a, b, c;
    bool divides;
} batchlas_entrywise_task;

/* The dot products of the columns, or without b the norms of a's. */
typedef struct batchlas_column_sums_task {
    batchlas_view a, b, sums;
    bool conjugates;
} batchlas_column_sums_task;

/* Where a call that has no info reports the bad items of indirect views. */
#define BATCHLAS_ELEMENTWISE_REPORT                                                                            \
    { NULL, 0, BATCHLAS_ROUTINE_ELEMENTWISE, 0, NULL }

/* Whether an item is bad, and is to be reported. Bad active extents of a strided view only make it empty. */
BATCHLAS_INLINE bool batchlas_is_misplaced(const batchlas_shape *s, int64_t item) {
    return s->indirection.inc && (batchlas_active_rows(*s, item) < 0 || batchlas_active_cols(*s, item) < 0);
}

/* How many of the first `length` entries a vector has; -1 if it is bad. */
BATCHLAS_INLINE int64_t batchlas_entries_within(const batchlas_shape *vector, int64_t length, int64_t item) {
    if (!batchlas_is_heterogeneous(*vector))
        return batchlas_detail_holds(vector, 1, length, item) ? length : -1;
    const int64_t size = batchlas_active_size(*vector, item);
    return size < length ? size : length;
}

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

/* Factors that a copy applies to whole items. Each array is NULL, or has one entry for each item. */
typedef struct batchlas_item_factors {
    const int32_t *info;    /* an item whose info is negative becomes NaN */
    const void *logarithms; /* of a factor, in the real type */
} batchlas_item_factors;

/* A copy between any strides. The two tensors have one type, which may be I32, and one shape, which is not
 * empty. */
typedef struct batchlas_gather_task {
    batchlas_tensor from, to;
    bool conjugates;
    batchlas_uplo triangle; /* if it is set, the other one is not read, and is written as zeros */
    batchlas_item_factors factors;
} batchlas_gather_task;

BATCHLAS_INLINE bool batchlas_gathers(batchlas_uplo triangle, int64_t row, int64_t col) {
    return triangle == BATCHLAS_LOWER ? row >= col : triangle != BATCHLAS_UPPER || row <= col;
}

BATCHLAS_INLINE int64_t batchlas_offset(batchlas_strides strides, int64_t row, int64_t col, int64_t item) {
    return item * strides.item + col * strides.col + row * strides.row;
}

/* The real or imaginary part of an entry, times its item's factor. A zero stays one where the factor overflows.
 */
BATCHLAS_INLINE double batchlas_scaled_part(batchlas_item_factors f, bool single, int64_t item, double part) {
    if (f.info && f.info[item] < 0)
        return NAN;
    if (!f.logarithms || part == 0)
        return part;
    return part *
           exp(single ? (double)((const float *)f.logarithms)[item] : ((const double *)f.logarithms)[item]);
}

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_ELEMENTWISE_TABLE(OPERATION, ROUTINE)                                                         \
    OPERATION(fill, batchlas_fill_task)                                                                        \
    OPERATION(fill_random, batchlas_random_task)                                                               \
    OPERATION(fill_diagonal, batchlas_diagonal_task)                                                           \
    OPERATION(copy, batchlas_copy_task)                                                                        \
    OPERATION(gather, batchlas_gather_task)                                                                    \
    OPERATION(add, batchlas_add_task)                                                                          \
    OPERATION(scale_lines, batchlas_scale_lines_task)                                                          \
    OPERATION(entrywise, batchlas_entrywise_task)                                                              \
    OPERATION(mirror, batchlas_mirror_task)                                                                    \
    OPERATION(norm, batchlas_norm_task)                                                                        \
    OPERATION(column_sums, batchlas_column_sums_task)                                                          \
    ROUTINE(ELEMENTWISE, copy or a call like it, "")
