/* The tasks of the LU routines. */
#pragma once

#include "core/shapes.h"
#include "core/tasks/report.h"
#include "core/view.h"

/* getrf factors, getrs solves, and gesv does both. getri solves and inverts, with b = a; the inverse does all
 * three, has no pivots, and leaves a alone. */
typedef struct batchlas_lu_task {
    batchlas_view a, pivots, b;
    bool factors; /* otherwise a and pivots hold the factors already */
    bool solves;  /* otherwise b is unused */
    bool inverts; /* the right-hand side is the identity, and b is only written */
    batchlas_trans trans;
    bool row_major; /* for the inverse: a and b hold transposes, so the rows to pivot on are a's columns */
    bool no_pivoting;
    /* Optional, for small items on a GPU: the right-hand side. Then b is only written, and a only read. */
    batchlas_view rhs;
    batchlas_report report;
} batchlas_lu_task;

typedef struct batchlas_logdet_task {
    batchlas_view factors, pivots, log_modulus, sign;
    batchlas_report report;
} batchlas_logdet_task;

/* The order of an item of logdet; -1 where its operands disagree. */
BATCHLAS_INLINE int64_t batchlas_logdet_order(const batchlas_shape *factors, const batchlas_shape *pivots,
                                              const batchlas_shape *log_modulus, const batchlas_shape *sign,
                                              int64_t item) {
    return batchlas_has_size(log_modulus, 1, item) && batchlas_has_size(sign, 1, item)
               ? batchlas_order_of(factors, pivots, item)
               : -1;
}

/* The part of a task that decides its items' sizes. */
typedef struct batchlas_lu_shapes {
    batchlas_shape a, pivots, b;
    bool solves, inverts;
} batchlas_lu_shapes;

typedef struct batchlas_lu_size {
    int m, n;          /* of a */
    int64_t rhs_count; /* the columns of b */
    int32_t info;      /* where the shapes disagree, the rest is 0 */
} batchlas_lu_size;

static inline batchlas_lu_shapes batchlas_lu_shapes_of(const batchlas_lu_task *t) {
    const batchlas_lu_shapes shapes = {batchlas_shape_of(&t->a), batchlas_shape_of(&t->pivots),
                                       batchlas_shape_of(&t->b), t->solves, t->inverts};
    return shapes;
}

static inline bool batchlas_lu_is_mixed(const batchlas_lu_task *t) {
    return batchlas_view_is_mixed(&t->a) || batchlas_view_is_mixed(&t->pivots) || batchlas_view_is_mixed(&t->b);
}

static inline bool batchlas_lu_is_listed(const batchlas_lu_task *t) {
    return batchlas_view_is_listed(&t->a) || batchlas_view_is_listed(&t->pivots) ||
           batchlas_view_is_listed(&t->b);
}

BATCHLAS_INLINE batchlas_lu_size batchlas_lu_size_of(const batchlas_lu_shapes *s, int64_t item) {
    const int64_t m = batchlas_active_rows(s->a, item), n = batchlas_active_cols(s->a, item);
    const int64_t steps = m < n ? m : n, rhs_count = s->solves ? batchlas_active_cols(s->b, item) : 0;
    const bool pivots_agree = batchlas_has_size(&s->pivots, steps, item);
    const bool b_agrees =
        !s->solves || (m == n && batchlas_active_rows(s->b, item) == n && (!s->inverts || rhs_count == n));
    const batchlas_lu_size size = {(int)m, (int)n, rhs_count, 0},
                           none = {0, 0, 0, BATCHLAS_INFO_SHAPES_DISAGREE};
    return steps >= 0 && rhs_count >= 0 && pivots_agree && b_agrees ? size : none;
}

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_LU_TABLE(OPERATION, ROUTINE)                                                                  \
    OPERATION(lu, batchlas_lu_task)                                                                            \
    OPERATION(logdet, batchlas_logdet_task)                                                                    \
    ROUTINE(GETRF, getrf, "is singular")                                                                       \
    ROUTINE(GETRS, getrs, "is singular")                                                                       \
    ROUTINE(GETRI, getri, "is singular")                                                                       \
    ROUTINE(GESV, gesv, "is singular")                                                                         \
    ROUTINE(INVERSE, inverse, "is singular")                                                                   \
    ROUTINE(LOGDET, logdet, "is singular")
