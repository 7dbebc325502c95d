/* The tasks of syev, syevx and stev, and what an item's active extents mean to them. */
#pragma once

#include "core/shapes.h"
#include "core/tasks/report.h"

typedef struct batchlas_syev_task {
    batchlas_view a, w;
    bool vectors, upper;
    batchlas_report report;
} batchlas_syev_task;

/* The back ends bring syev and stev to this form too. Without vectors, v is not used. */
typedef struct batchlas_syevx_task {
    batchlas_view a, w, v;
    int64_t first;
    bool whole; /* each item gives all its eigenpairs, whatever its order */
    bool vectors, upper;
    batchlas_report report;
    bool tridiagonal; /* a is one row, the diagonal, and e holds the entries beside it */
    batchlas_view e;
} batchlas_syevx_task;

typedef struct batchlas_stev_task {
    batchlas_view d, e, w, z;
    bool vectors;
    batchlas_report report;
} batchlas_stev_task;

#ifndef __cplusplus
static inline batchlas_syevx_task batchlas_syev_as_syevx(const batchlas_syev_task *t) {
    return (batchlas_syevx_task){.a = t->a,
                                 .w = t->w,
                                 .v = t->a,
                                 .whole = true,
                                 .vectors = t->vectors,
                                 .upper = t->upper,
                                 .report = t->report};
}

static inline batchlas_syevx_task batchlas_stev_as_syevx(const batchlas_stev_task *t) {
    return (batchlas_syevx_task){.a = t->d,
                                 .w = t->w,
                                 .v = t->z,
                                 .whole = true,
                                 .vectors = t->vectors,
                                 .report = t->report,
                                 .tridiagonal = true,
                                 .e = t->e};
}
#endif

typedef struct batchlas_eigen_shapes {
    batchlas_shape a, e, w, v;
    int64_t first;
    bool whole, tridiagonal;
} batchlas_eigen_shapes;

static inline batchlas_eigen_shapes batchlas_eigen_shapes_of(const batchlas_syevx_task *t) {
    const batchlas_eigen_shapes shapes = {batchlas_shape_of(&t->a),
                                          batchlas_shape_of(&t->e),
                                          batchlas_shape_of(&t->w),
                                          batchlas_shape_of(&t->v),
                                          t->first,
                                          t->whole,
                                          t->tridiagonal};
    return shapes;
}

/* An item's order, and how many of its eigenpairs are wanted. */
typedef struct batchlas_eigenpairs {
    int64_t n, k; /* both -1 where the shapes disagree */
} batchlas_eigenpairs;

BATCHLAS_INLINE batchlas_eigenpairs batchlas_eigenpairs_of(const batchlas_eigen_shapes *s, int64_t item) {
    const int64_t n = s->tridiagonal ? batchlas_active_size(s->a, item) : batchlas_active_rows(s->a, item);
    const int64_t k = s->whole ? n : batchlas_active_size(s->w, item);
    const bool input_agrees =
        s->tridiagonal ? batchlas_has_size(&s->e, n ? n - 1 : 0, item) : n == batchlas_active_cols(s->a, item);
    const bool v_agrees = batchlas_has_block(&s->v, n, k, item);
    const batchlas_eigenpairs pairs = {n, k}, none = {-1, -1};
    return input_agrees && v_agrees && batchlas_has_size(&s->w, k, item) && k >= 0 && s->first + k <= n ? pairs
                                                                                                        : none;
}

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_EIGEN_TABLE(OPERATION, ROUTINE)                                                               \
    OPERATION(syev, batchlas_syev_task)                                                                        \
    OPERATION(syevx, batchlas_syevx_task)                                                                      \
    OPERATION(stev, batchlas_stev_task)                                                                        \
    ROUTINE(SYEV, syev, "did not converge")                                                                    \
    ROUTINE(SYEVX, syevx, "did not converge, or has too many eigenvalues in the interval")                     \
    ROUTINE(STEV, stev, "did not converge")
