/* The tasks of the tridiagonal and banded solvers. */
#pragma once

#include "core/shapes.h"
#include "core/tasks/report.h"

/* The most diagonals beside the main one. A solve keeps so many unknowns in shared memory, on any card. */
enum { BATCHLAS_WIDEST_BAND = 4000 };

/* What both kinds of task do with their matrices. */
typedef struct batchlas_band_steps {
    bool factors, solves;
    batchlas_trans trans;
    bool row_major; /* the right-hand sides are b's rows */
} batchlas_band_steps;

/* gtsv factors and solves, but keeps no factors, and so has no du2 or pivots. */
typedef struct batchlas_tridiagonal_task {
    batchlas_view dl, d, du, du2, pivots, b;
    batchlas_band_steps steps;
    bool periodic;
    batchlas_report report;
} batchlas_tridiagonal_task;

/* A definite band has no pivots, and stores one triangle, so that kl or ku is 0. */
typedef struct batchlas_band_task {
    batchlas_view ab, pivots, b;
    batchlas_band_steps steps;
    int kl, ku;
    bool definite;
    batchlas_report report;
} batchlas_band_task;

/* The diagonals that ab stores above the main one, which is therefore in this row. */
static inline int batchlas_band_above(const batchlas_band_task *t) { return t->ku + (t->definite ? 0 : t->kl); }

typedef struct batchlas_band_size {
    int n;
    int32_t info; /* where the shapes disagree, the rest is 0 */
    int64_t rhs_count;
} batchlas_band_size;

/* For a matrix of order n, which is negative if its own operands disagree. */
BATCHLAS_INLINE batchlas_band_size batchlas_system_size(int64_t n, const batchlas_shape *b,
                                                        batchlas_band_steps steps, int64_t item) {
    const int64_t rows = batchlas_active_rows(*b, item), cols = batchlas_active_cols(*b, item);
    const batchlas_band_size size = {(int)n, 0,
                                     !steps.solves     ? 0
                                     : steps.row_major ? rows
                                                       : cols},
                             none = {0, BATCHLAS_INFO_SHAPES_DISAGREE, 0};
    return n >= 0 && size.rhs_count >= 0 && (!steps.solves || n == (steps.row_major ? cols : rows)) ? size
                                                                                                    : none;
}

BATCHLAS_INLINE int64_t batchlas_tridiagonal_order(const batchlas_shape *dl, const batchlas_shape *d,
                                                   const batchlas_shape *du, bool periodic, int64_t item) {
    const int64_t n = batchlas_active_size(*d, item), beside = periodic || n < 1 ? n : n - 1;
    return batchlas_has_size(dl, beside, item) && batchlas_has_size(du, beside, item) ? n : -1;
}

/* Whether the further operands of gttrf and gttrs suit the order. */
BATCHLAS_INLINE bool batchlas_holds_factors(const batchlas_shape *du2, const batchlas_shape *pivots, int64_t n,
                                            int64_t item) {
    return batchlas_has_size(du2, n < 2 ? 0 : n - 2, item) && batchlas_has_size(pivots, n, item);
}

BATCHLAS_INLINE int64_t batchlas_band_order(const batchlas_shape *ab, const batchlas_shape *pivots,
                                            bool definite, int64_t item) {
    const int64_t n = batchlas_active_cols(*ab, item), rows = batchlas_active_rows(*ab, item);
    return (n ? rows == ab->rows : rows >= 0) && (definite || batchlas_has_size(pivots, n, item)) ? n : -1;
}

/* Partial pivoting on a periodic system can double its corners at every step. Taken from both ends in turn, the
 * unknowns form a band with two diagonals on each side, where it cannot. These map between the two orders. */
BATCHLAS_INLINE int batchlas_folded_position(int index, int n) {
    return 2 * index < n ? 2 * index : 2 * (n - 1 - index) + 1;
}

BATCHLAS_INLINE int batchlas_folded_index(int position, int n) {
    return position % 2 ? n - 1 - position / 2 : position / 2;
}

/* Adds the entries of `sparse` to the last kl + ku + 1 rows of ab. */
typedef struct batchlas_to_band_task {
    batchlas_csr_view sparse;
    batchlas_view ab;
    int64_t kl, ku;
    bool drops;
    batchlas_report report;
} batchlas_to_band_task;

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_BAND_TABLE(OPERATION, ROUTINE)                                                                \
    OPERATION(tridiagonal, batchlas_tridiagonal_task)                                                          \
    OPERATION(band, batchlas_band_task)                                                                        \
    OPERATION(to_band, batchlas_to_band_task)                                                                  \
    ROUTINE(GTSV, gtsv, "is singular")                                                                         \
    ROUTINE(GTTRF, gttrf, "is singular")                                                                       \
    ROUTINE(GTTRS, gttrs, "is singular")                                                                       \
    ROUTINE(GBTRF, gbtrf, "is singular")                                                                       \
    ROUTINE(GBTRS, gbtrs, "is singular")                                                                       \
    ROUTINE(GBSV, gbsv, "is singular")                                                                         \
    ROUTINE(PBTRF, pbtrf, "is not positive definite")                                                          \
    ROUTINE(PBTRS, pbtrs, "is not positive definite")                                                          \
    ROUTINE(PBSV, pbsv, "is not positive definite")                                                            \
    ROUTINE(CSR_TO_BAND, csr_to_band, "has an entry outside the band")
