/* The task of potrf, potrs and posv. */
#pragma once

#include "core/tasks/triangular.h"

/* For potrf, b is a with no columns. */
typedef struct batchlas_cholesky_task {
    batchlas_view a, b;
    bool upper, factors;
    batchlas_report report;
} batchlas_cholesky_task;

/* The first of the two triangular solves with the factor, or the second. */
static inline batchlas_trsm_task batchlas_cholesky_solve(const batchlas_cholesky_task *t, bool second) {
    const batchlas_trans trans = t->upper == second ? BATCHLAS_NO_TRANS : BATCHLAS_CONJ_TRANS;
    const batchlas_trsm_task solve = {t->a, t->b, {1, 0}, trans, false, t->upper, false, false, t->report};
    return solve;
}

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_CHOLESKY_TABLE(OPERATION, ROUTINE)                                                            \
    OPERATION(cholesky, batchlas_cholesky_task)                                                                \
    ROUTINE(POTRF, potrf, "is not positive definite")                                                          \
    ROUTINE(POTRS, potrs, "is singular")                                                                       \
    ROUTINE(POSV, posv, "is not positive definite")
