/* The steps of the routines that read or make a spectrum, and of the estimates of condition. */
#pragma once

#include "core/tasks/composite.h"

/* From each item's singular values, the largest, or with `condition` its quotient by the smallest. */
typedef struct batchlas_extremes_task {
    batchlas_view values, result;
    const int32_t *infos; /* of gesvd */
    bool condition;       /* otherwise no item fails */
    batchlas_report report;
} batchlas_extremes_task;

BATCHLAS_INLINE double batchlas_condition_of(double largest, double smallest) {
    return smallest == 0 ? INFINITY : largest / smallest;
}

/* Fills one item's row of values, which fall geometrically from 1 to 1 / condition. */
typedef struct batchlas_graded_task {
    batchlas_view values;
    double condition;
} batchlas_graded_task;

BATCHLAS_INLINE double batchlas_graded_value(double condition, int64_t index, int64_t count) {
    return index ? pow(condition, -(double)index / (double)(count - 1)) : 1;
}

/* Of all the eigenpairs, copies those in (low, high] to w and v, and counts them. v may be absent. */
typedef struct batchlas_select_task {
    batchlas_view all_w, all_v, w, v, counts;
    double low, high;
    const int32_t *infos; /* of syev */
    batchlas_report report;
} batchlas_select_task;

/* The steps between the solves of Hager's and Higham's estimator of |A^-1|. x is n x 2. */
typedef enum batchlas_estimate_stage {
    BATCHLAS_START_ESTIMATE,   /* x = a constant column, and one of alternating signs and growing size */
    BATCHLAS_TAKE_FIRST_SIGNS, /* raises the estimate by both columns, and replaces the first by its signs */
    BATCHLAS_TAKE_SIGNS,       /* the same for the first alone */
    BATCHLAS_TAKE_PEAK,        /* replaces the first column by the unit vector at its largest entry */
    BATCHLAS_END_ESTIMATE      /* raises the estimate once more, and reports */
} batchlas_estimate_stage;

/* x is held times the root of the item's norm, so that it stays in range unless the item is singular. */
typedef struct batchlas_estimate_task {
    batchlas_estimate_stage stage;
    batchlas_view factors, norms, x, reciprocals;
    double *estimates;
    const batchlas_scaling *input; /* says whether the factors are finite */
    batchlas_report report;
} batchlas_estimate_task;

BATCHLAS_INLINE double batchlas_estimator_start(int64_t row, int64_t col, int64_t n) {
    return !col ? 1 / (double)n
                : (row % 2 ? -2 : 2) * (1 + (double)row / (double)(n > 1 ? n - 1 : 1)) / (3 * (double)n);
}

/* An overflow on the way leaves NaN in the sum. */
BATCHLAS_INLINE double batchlas_raised_estimate(double estimate, double sum) {
    return sum <= DBL_MAX ? fmax(estimate, sum) : INFINITY;
}

BATCHLAS_INLINE int32_t batchlas_estimate_info(batchlas_scaling input, double norm) {
    return !input.info && norm >= 0 && norm <= DBL_MAX ? 0 : BATCHLAS_INFO_NOT_FINITE;
}

BATCHLAS_INLINE double batchlas_reciprocal_condition(double estimate, double norm, int64_t n) {
    return !n ? 1 : norm > 0 && estimate > 0 ? 1 / (estimate * sqrt(norm)) : 0;
}

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_SPECTRA_TABLE(OPERATION, ROUTINE)                                                             \
    OPERATION(extremes, batchlas_extremes_task)                                                                \
    OPERATION(fill_graded, batchlas_graded_task)                                                               \
    OPERATION(select, batchlas_select_task)                                                                    \
    OPERATION(estimate, batchlas_estimate_task)                                                                \
    ROUTINE(NORM, norm, "")                                                                                    \
    ROUTINE(COND, cond, "did not converge")                                                                    \
    ROUTINE(GECON, gecon, "")                                                                                  \
    ROUTINE(POCON, pocon, "")
