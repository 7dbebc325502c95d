/* The steps of eigsh, lanczos and rayleigh_quotients, beside those in ortho.h. Blocks are strided views in the
 * workspace. The highest pairs of A are found as the lowest of -A, and `sign` is then -1. */
#pragma once

#include "core/shapes.h"
#include "core/tasks/iterative.h"

enum { BATCHLAS_B_NOT_DEFINITE = 3 }; /* an info, beside those of the Krylov solvers */

/* An item's level. A paused one seems to have converged, and waits for the round's end to check that. */
enum { BATCHLAS_ENDED, BATCHLAS_PAUSED, BATCHLAS_ITERATING };

typedef struct batchlas_eigsh_state {
    double a_norm, b_norm; /* estimates, which are never 0 */
    double low, high; /* a value that the spectrum of sign A reaches down to, and one that it stays below */
    /* The interval of A's spectrum that the next filter damps. The filter works on the block times `lift`, so
     * that its products with A stay in range. */
    double centre, inverse_radius, lift;
    double least_residual; /* of the worst wanted pair, over the steps of this round of LOBPCG */
    int32_t steps, info;
} batchlas_eigsh_state;

/* What each item carries from step to step. `values` and `norms` have `pitch` entries for each. */
typedef struct batchlas_eigsh_items {
    batchlas_eigsh_state *states;
    int32_t *levels;
    int32_t *ranks;         /* how many of the block's columns hold Ritz vectors */
    int32_t *degrees;       /* of the next filter: even, and 0 for an item that has ended */
    double *values, *norms; /* of the Ritz pairs and their residuals */
    int64_t batch, pitch;
    double sign;
} batchlas_eigsh_items;

typedef enum batchlas_eigsh_stage {
    BATCHLAS_CHECK_OPERANDS, /* starts each item, and ends it if an operand or its preconditioner is bad */
    BATCHLAS_BOUND_A,        /* from the first and last of `count` values */
    BATCHLAS_BOUND_B,
    BATCHLAS_END_STEP,  /* of LOBPCG: pauses the items that seem to have converged */
    BATCHLAS_END_ROUND, /* from true residuals: ends items, and plans the others' next filter */
    BATCHLAS_REPORT     /* writes the scalar results, and leaves a level above 0 where the vectors are good */
} batchlas_eigsh_stage;

enum { BATCHLAS_EIGSH_OPERANDS = 7 };

/* A strided or indirect vector, which may be absent. */
typedef struct batchlas_result_row {
    void *data;
    batchlas_shape shape;
} batchlas_result_row;

/* The decisions about each item, which both back ends take from core/eigsh_control.h. */
typedef struct batchlas_eigsh_control_task {
    batchlas_eigsh_stage stage;
    batchlas_eigsh_items items;
    int32_t wanted, block, count, most_steps;
    double relative, absolute, epsilon;
    bool single, generalised, filters;
    bool direct;           /* the dense solver has run, and there is no further round */
    const int32_t *solved; /* optional: its infos, for items of that order */
    int32_t order;
    batchlas_approximate_inverse m;
    int32_t *progress; /* a round's end raises this to 1 more than the degree of each item that goes on */
    batchlas_shape operands[BATCHLAS_EIGSH_OPERANDS];
    batchlas_result_row values, norms, steps;
    batchlas_report report;
} batchlas_eigsh_control_task;

/* For each Ritz pair, finds the norm of r = ax - lambda bx over that of x, and stores r in `to` if that is
 * given. Past an item's rank, the columns of `fresh` get random entries, if it is given. */
typedef struct batchlas_residuals_task {
    batchlas_view x, ax, bx, to, fresh;
    batchlas_eigsh_items items;
    bool preconditioned; /* `to` and `fresh` are to have the scale of ax, and not that of x */
    bool quotients;      /* it finds the Rayleigh quotient of every column instead, as the item's values */
    uint64_t key;
    batchlas_mask mask;
} batchlas_residuals_task;

/* Step `step` of Chebyshev's recurrence, from 0, on the items whose degree is higher. `image` is A times
 * `current`, and the next term overwrites the previous one. */
typedef struct batchlas_recurrence_task {
    batchlas_view current, image, previous;
    batchlas_eigsh_items items;
    int32_t step;
} batchlas_recurrence_task;

/* next = of_image (image - centre current) / radius - of_previous previous */
typedef struct batchlas_recurrence {
    double of_image, of_previous;
} batchlas_recurrence;

/* The first step takes the lift on, and the last takes it off. */
BATCHLAS_INLINE batchlas_recurrence batchlas_recurrence_at(int32_t step, int32_t degree, double lift) {
    const double off = step + 1 == degree ? 1 / lift : 1;
    const batchlas_recurrence r = {(step ? 2 : lift) * off, (step > 1 ? 1 : step * lift) * off};
    return r;
}

/* All those steps at once, on x. Sets *done, unless the back end has no kernel for such items. */
typedef struct batchlas_filter_task {
    batchlas_operator a;
    batchlas_view x;
    batchlas_eigsh_items items;
    bool *done;
} batchlas_filter_task;

/* Step `step` of Lanczos, from 0. w is A times that column of the basis, and is overwritten. The item's values
 * and norms receive T's diagonal and the entries beside it. Step -1 makes the first column from w. A basis with
 * too few columns is a ring of the latest. */
typedef struct batchlas_lanczos_task {
    batchlas_view basis, w;
    batchlas_eigsh_items items;
    int32_t step;
    bool last; /* it makes no further column */
    uint64_t key;
} batchlas_lanczos_task;

/* Whether the columns span an invariant subspace, from w's squared norms before and after each of two passes of
 * Gram-Schmidt. If the second takes much off too, the first left only rounding errors (Kahan and Parlett). */
BATCHLAS_INLINE bool batchlas_lanczos_breaks_down(const double squares[3], double epsilon) {
    return squares[2] <= squares[1] / 4 || squares[2] <= 4 * epsilon * epsilon * squares[0];
}

enum { BATCHLAS_LANCZOS_RESTARTS = 4 }; /* random vectors to try after that */

/* Sets *dense to whether the dense solver is faster than an iteration on items of this shape. */
typedef struct batchlas_eigsh_route_task {
    batchlas_view shape;
    bool stored_densely;
    bool *dense;
} batchlas_eigsh_route_task;

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_EIGSH_TABLE(OPERATION, ROUTINE)                                                               \
    OPERATION(eigsh_control, batchlas_eigsh_control_task)                                                      \
    OPERATION(residuals, batchlas_residuals_task)                                                              \
    OPERATION(recurrence, batchlas_recurrence_task)                                                            \
    OPERATION(filter, batchlas_filter_task)                                                                    \
    OPERATION(lanczos_step, batchlas_lanczos_task)                                                             \
    OPERATION(choose_eigsh, batchlas_eigsh_route_task)                                                         \
    ROUTINE(EIGSH, eigsh, "did not converge, or has a bad b or preconditioner")                                \
    ROUTINE(LANCZOS, lanczos, "")                                                                              \
    ROUTINE(RAYLEIGH_QUOTIENTS, rayleigh_quotients, "")
