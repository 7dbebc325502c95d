/* A routine on mixed sizes or indirect views, as calls of the same routine on batches that are simpler.
 *
 * The back end checks every item against the rules below, reports those that break them, and calls `run` for
 * parts of the rest. On the host a part is one item, as a plain view. On a GPU it is a size class: views over
 * pointers, whose capacity is the class's. The host does not know how many items a class has, so its batch is
 * an upper bound, and the slots after its last item are vacant: all their extents are -1. If the operands have
 * one size and one ld there is one class, with no extents, in which a bad item is replaced by a spare one. */
#pragma once

#include "core/shapes.h"
#include "core/tasks/report.h"

/* What an axis of an operand stands for. The first axis that names M, N, R or S defines it for the item, and
 * later ones must agree. Where no axis names N, it is M. */
typedef enum batchlas_dimension {
    BATCHLAS_DIM_ONE, /* the rows of a vector */
    BATCHLAS_DIM_M,
    BATCHLAS_DIM_N, /* the larger of M and N decides the class */
    BATCHLAS_DIM_R,
    BATCHLAS_DIM_S,
    BATCHLAS_DIM_MIN, /* of M and N */
    BATCHLAS_DIM_MAX,
    BATCHLAS_DIM_M_LESS_ONE,
    BATCHLAS_DIM_M_LESS_R, /* rows of this kind are the last ones of an operand of M rows, listed earlier */
    BATCHLAS_DIM_COUNT
} batchlas_dimension;

/* What else must hold for an item. */
typedef enum batchlas_condition {
    BATCHLAS_ANY_SHAPE,
    BATCHLAS_REFLECTORS_FIT, /* R is at most M and N. A vector with no extents lends as many as that allows. */
    BATCHLAS_Q_FITS,         /* the same, and N is at most M */
    BATCHLAS_ORTHONORMAL_FIT /* N + R is at most M */
} batchlas_condition;

typedef struct batchlas_operand_rule {
    batchlas_view *view; /* skipped if it has no items; the back end puts each part here */
    batchlas_dimension rows, cols;
} batchlas_operand_rule;

enum { BATCHLAS_MOST_OPERANDS = 6 };

typedef struct batchlas_size_classes_task {
    batchlas_status (*run)(batchlas_queue *, const void *argument);
    const void *argument;    /* holds the views and the report */
    batchlas_report *report; /* the back end puts each part's here */
    batchlas_operand_rule operands[BATCHLAS_MOST_OPERANDS];
    batchlas_condition condition;
    int lender;        /* a matrix, by its place from 1, that lends its leading block as vectors do */
    int64_t least;     /* the capacity of the smallest class is above this */
    bool oriented;     /* items with M < N have classes of their own, whose capacity is wide too */
    bool coarse;       /* for routines of many launches: fewer classes */
    bool writes_first; /* the first operand's items do not overlap, which bounds how many are large */
} batchlas_size_classes_task;

/* The rules alone, as kernels take them. */
typedef struct batchlas_item_rules {
    batchlas_shape shapes[BATCHLAS_MOST_OPERANDS];
    unsigned char rows[BATCHLAS_MOST_OPERANDS], cols[BATCHLAS_MOST_OPERANDS];
    bool lends[BATCHLAS_MOST_OPERANDS];
    int count;
    batchlas_condition condition;
} batchlas_item_rules;

typedef struct batchlas_item_dimensions {
    int32_t m, n, r, s;
} batchlas_item_dimensions;

/* -1 for one that is not defined yet. */
BATCHLAS_INLINE int32_t batchlas_dimension_of(batchlas_item_dimensions d, int which) {
    const int32_t n = d.n < 0 ? d.m : d.n;
    switch (which) {
    case BATCHLAS_DIM_ONE:
        return 1;
    case BATCHLAS_DIM_M:
        return d.m;
    case BATCHLAS_DIM_N:
        return d.n;
    case BATCHLAS_DIM_R:
        return d.r;
    case BATCHLAS_DIM_S:
        return d.s;
    case BATCHLAS_DIM_MIN:
        return d.m < n ? d.m : n;
    case BATCHLAS_DIM_MAX:
        return d.m < n ? n : d.m;
    case BATCHLAS_DIM_M_LESS_ONE:
        return d.m ? d.m - 1 : 0;
    default:
        return d.m - d.r;
    }
}

/* Defines the dimension if it is not defined yet. Returns whether it is then `size`. */
BATCHLAS_INLINE bool batchlas_agrees(batchlas_item_dimensions *d, int which, int64_t size) {
    d->m = which == BATCHLAS_DIM_M && d->m < 0 ? (int32_t)size : d->m;
    d->n = which == BATCHLAS_DIM_N && d->n < 0 ? (int32_t)size : d->n;
    d->r = which == BATCHLAS_DIM_R && d->r < 0 ? (int32_t)size : d->r;
    d->s = which == BATCHLAS_DIM_S && d->s < 0 ? (int32_t)size : d->s;
    return size >= 0 && batchlas_dimension_of(*d, which) == size;
}

BATCHLAS_INLINE bool batchlas_operand_agrees(const batchlas_item_rules *rules, int k, int64_t item,
                                             batchlas_item_dimensions *d) {
    const batchlas_shape *s = &rules->shapes[k];
    const int rows = rules->rows[k], cols = rules->cols[k];
    if (rows == BATCHLAS_DIM_M_LESS_R)
        return true;
    if (!rules->lends[k] || batchlas_is_heterogeneous(*s)) {
        if (rows == BATCHLAS_DIM_ONE)
            return batchlas_agrees(d, cols, batchlas_active_size(*s, item));
        return batchlas_agrees(d, rows, batchlas_active_rows(*s, item)) &&
               batchlas_agrees(d, cols, batchlas_active_cols(*s, item));
    }
    if (batchlas_dimension_of(*d, cols) < 0) {
        const int64_t most = rules->condition ? batchlas_dimension_of(*d, BATCHLAS_DIM_MIN) : s->cols;
        batchlas_agrees(d, cols, most < s->cols ? most : s->cols);
    }
    return batchlas_detail_holds(s, batchlas_dimension_of(*d, rows), batchlas_dimension_of(*d, cols), item);
}

/* Finds an item's dimensions. Returns whether it keeps the rules. */
BATCHLAS_INLINE bool batchlas_measure_item(const batchlas_item_rules *rules, int64_t item,
                                           batchlas_item_dimensions *d) {
    d->m = d->n = d->r = d->s = -1;
    for (int k = 0; k < rules->count; k++)
        if (!batchlas_operand_agrees(rules, k, item, d))
            return false;
    d->n = d->n < 0 ? d->m : d->n;
    d->r = d->r < 0 ? 0 : d->r;
    if (rules->condition == BATCHLAS_ORTHONORMAL_FIT)
        return d->n <= d->m - d->r;
    return !rules->condition ||
           (d->r <= d->m && d->r <= d->n && (rules->condition != BATCHLAS_Q_FITS || d->n <= d->m));
}

/* This part of the table in core/tasks.h. */
#define BATCHLAS_SIZE_CLASSES_TABLE(OPERATION, ROUTINE)                                                        \
    OPERATION(size_classes, batchlas_size_classes_task)                                                        \
    OPERATION(report_success, batchlas_success_task)
