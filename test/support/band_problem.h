/* Random tridiagonal and banded systems, in randomly held operands among canaries. Describe a problem, call
 * band_draw, change its matrices or right-hand sides at will, and then call band_solve. */
#pragma once

#include "support/band_ratios.h"
#include "support/dense.h"
#include "support/scattered.h"

typedef enum band_kind { TRIDIAGONAL, PERIODIC, GENERAL_BAND, LOWER_BAND, UPPER_BAND, BAND_KINDS } band_kind;

#define FOR_EACH_BAND_KIND(kind) for (band_kind kind = TRIDIAGONAL; kind < BAND_KINDS; kind++)

typedef struct band_problem {
    band_kind kind;
    batchlas_type type;
    int64_t n, rhs_count, batch;
    int64_t kl, ku;       /* a definite band takes kl for both */
    bool dominant;        /* otherwise the items need pivoting */
    bool separate;        /* one call factors and another solves, unless the matrix is periodic */
    batchlas_trans trans; /* of a separate solve */
    bool mixed, row_major;

    /* From band_draw, for each item. */
    int32_t *orders;
    cyclic_band *a;
    dense *b;

    /* From band_solve, and fetched. */
    scattered *stored[4], *pivots, *x; /* ab, or dl, d, du and du2 */
    operand *info;
} band_problem;

void band_draw(band_problem *p);
void band_solve(batchlas_queue *queue, band_problem *p);

int32_t band_info(const band_problem *p, int64_t item);
dense band_solution(const band_problem *p, int64_t item);

/* The item is not flagged, its residual is small, and LAPACK can solve with any factors that were kept. */
void band_check(const band_problem *p, int64_t item);

/* All of the above, for every item. Frees the test's memory. */
void band_test(batchlas_queue *queue, band_problem p);
