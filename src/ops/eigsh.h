/* What eigsh, lanczos and rayleigh_quotients share: a checked problem, and the work on a chunk of its items. */
#pragma once

#include "ops/composite.h"
#include "ops/iterative.h"

/* Operands that a routine does not have are absent. */
typedef struct batchlas_eigsh_problem {
    batchlas_operator a, b;
    batchlas_view shape; /* of the operators */
    batchlas_view guess, vectors, values, norms, steps;
    uint64_t key;
    batchlas_eigsh_control_task control; /* all but a chunk's arrays and views */
} batchlas_eigsh_problem;

typedef struct batchlas_eigsh_chunk {
    batchlas_call call;
    const batchlas_eigsh_problem *problem;
    int64_t first, count;
    batchlas_eigsh_control_task control;
    batchlas_axis ranks; /* the items' ranks, as extents */
    batchlas_mask unended, iterating;
} batchlas_eigsh_chunk;

/* Checks both operators, of which b is optional, and the info. */
batchlas_eigsh_problem batchlas_check_eigsh_problem(batchlas_call *call, const batchlas_operator *a,
                                                    const batchlas_operator *b,
                                                    const batchlas_vector_view *info, batchlas_routine routine);

/* For an operand with a row for each of the operator's. */
void batchlas_check_block(batchlas_call *call, const batchlas_eigsh_problem *p, const char *name,
                          const batchlas_view *block, int use);

/* Runs the chunks, and ends the call. */
batchlas_status batchlas_end_with_chunks(batchlas_call *call, const batchlas_eigsh_problem *p,
                                         batchlas_chunk_function *run_chunk);

/* Reserves each item's state, with so many values and norms, and checks its operands. */
batchlas_eigsh_chunk batchlas_open_chunk(batchlas_queue *queue, const batchlas_eigsh_problem *p, int64_t first,
                                         int64_t count, int64_t pitch);

/* Reports the items, and copies the leading columns of x to the problem's vectors. Returns the status. */
batchlas_status batchlas_close_chunk(batchlas_eigsh_chunk *c, batchlas_view x, const char *route);

void batchlas_control(batchlas_eigsh_chunk *c, batchlas_eigsh_stage stage);

/* Workspace for so many columns of each item. A callback may read any of them, so for one they start as zeros.
 */
batchlas_view batchlas_reserve_block(batchlas_eigsh_chunk *c, int64_t cols);

/* Copies as much of the guess as x has room for, and scales its columns to entries near 1. */
void batchlas_take_guess(batchlas_eigsh_chunk *c, batchlas_view x);

/* The first entries of each item's values, or of its norms, as a row of doubles. */
batchlas_view batchlas_item_reals(const batchlas_eigsh_chunk *c, double *reals, int64_t count);

/* So many steps from the column w, which is overwritten. See batchlas_lanczos_task. */
void batchlas_run_lanczos(batchlas_eigsh_chunk *c, const batchlas_operator *a, batchlas_view basis,
                          batchlas_view w, int32_t steps);

/* The chunk functions of eigsh's methods. */
batchlas_chunk_function batchlas_eigsh_by_chebyshev, batchlas_eigsh_by_lobpcg;

static inline batchlas_view batchlas_columns(batchlas_view v, int64_t first, int64_t count) {
    return batchlas_block_at(v, 0, first, v.rows, count);
}
