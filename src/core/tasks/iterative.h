/* The tasks of the Krylov solvers and their preconditioners. */
#pragma once

#include "core/shapes.h"
#include "core/tasks/report.h"

#include <batchlas/iterative.h>

enum { BATCHLAS_UNCONVERGED = 1, BATCHLAS_BAD_PRECONDITIONER = 2 }; /* a solver's infos */

/* Rows in an order in which those of one level depend only on earlier levels. */
typedef struct batchlas_levels {
    int32_t count;
    const int32_t *starts, *rows;
} batchlas_levels;

/* A preconditioner, as its back end sees it. The integers serve all items.
 *
 * For Jacobi, an item's values are the inverses of its blocks, each padded with the identity to `block` x
 * `block`. Otherwise they are L and U in one CSR matrix with sorted columns. L's unit diagonal is left out, and
 * U's is inverted. Incomplete Cholesky is held as the LU that it equals. */
typedef struct batchlas_approximate_inverse {
    batchlas_preconditioning kind; /* 0 for none */
    void *values;
    int32_t *infos; /* of the latest set-up; NULL for a diagonal that the solver is to find itself */
    int64_t item_values;
    bool shared; /* one item serves all */
    int32_t block, block_count;
    const int32_t *block_of_row, *block_starts;
    const int32_t *offsets, *columns, *diagonals; /* the last gives each row's entry on the diagonal */
    batchlas_levels lower, upper;
} batchlas_approximate_inverse;

BATCHLAS_INLINE int64_t batchlas_preconditioner_item(const batchlas_approximate_inverse *m, int64_t item) {
    return m->shared ? 0 : item;
}

/* Where a row of the factors has the column, or -1. */
BATCHLAS_INLINE int32_t batchlas_factor_entry(const batchlas_approximate_inverse *m, int32_t row, int32_t col) {
    int32_t low = m->offsets[row], high = m->offsets[row + 1] - 1;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if (m->columns[middle] < col)
            low = middle + 1;
        else
            high = middle;
    }
    return m->columns[low] == col ? low : -1;
}

/* Jacobi takes the first and the last of these, with batchlas_inverse between them. */
typedef enum batchlas_setup_step {
    BATCHLAS_GATHER_BLOCKS,
    BATCHLAS_FACTOR_INCOMPLETELY,
    BATCHLAS_MERGE_BLOCK_INFOS
} batchlas_setup_step;

/* Here and below, exactly one of the operator's two views has a type. */
typedef struct batchlas_setup_task {
    batchlas_setup_step step;
    batchlas_operator a;
    batchlas_approximate_inverse m;
    batchlas_type type;
    int64_t n, batch;
    int32_t *block_infos; /* from the inverse */
    batchlas_report report;
} batchlas_setup_task;

typedef struct batchlas_precondition_task {
    batchlas_approximate_inverse m;
    batchlas_view b, x;
    batchlas_report report;
    batchlas_mask mask; /* with levels, it is a step of an iteration, and reports nothing */
} batchlas_precondition_task;

typedef enum batchlas_krylov_method {
    BATCHLAS_BY_CG,
    BATCHLAS_BY_BICGSTAB,
    BATCHLAS_BY_GMRES
} batchlas_krylov_method;

typedef struct batchlas_krylov_limits {
    double relative, absolute;
    int32_t most_steps, restart;
    bool guess;
} batchlas_krylov_limits;

typedef struct batchlas_krylov_task {
    batchlas_krylov_method method;
    batchlas_operator a;
    batchlas_approximate_inverse m;
    batchlas_view b, x;
    batchlas_view steps, residuals; /* optional, and strided */
    batchlas_krylov_limits limits;
    batchlas_report report;
} batchlas_krylov_task;

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_ITERATIVE_TABLE(OPERATION, ROUTINE)                                                           \
    OPERATION(krylov, batchlas_krylov_task)                                                                    \
    OPERATION(set_up, batchlas_setup_task)                                                                     \
    OPERATION(precondition, batchlas_precondition_task)                                                        \
    ROUTINE(CG, cg, "did not converge")                                                                        \
    ROUTINE(BICGSTAB, bicgstab, "did not converge")                                                            \
    ROUTINE(GMRES, gmres, "did not converge")                                                                  \
    ROUTINE(PRECONDITIONER_REFRESH, preconditioner_refresh, "has a bad pivot")                                 \
    ROUTINE(PRECONDITIONER_APPLY, preconditioner_apply, "has a bad pivot")
