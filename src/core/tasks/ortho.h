/* The steps of Cholesky QR and of Rayleigh-Ritz, on tall blocks of one size. Whatever the blocks' precision,
 * the sums and the small matrices are in double, which is called wide here. A step reports nothing, and skips
 * the items that its mask leaves out. */
#pragma once

#include "core/tasks/report.h"

/* g = alpha x^H y */
typedef struct batchlas_gram_task {
    batchlas_view x, y, g;
    double alpha;
    bool hermitian; /* g is one or more Hermitian squares side by side, so half of the sums suffice */
    batchlas_mask mask;
} batchlas_gram_task;

/* to = from coefficients. These are wide or have the type of `from`. */
typedef struct batchlas_combine_task {
    batchlas_view from, coefficients, to;
    bool in_place;      /* `to` has columns of `from` */
    bool subtracts;     /* to -= the product; never in place */
    int64_t split, gap; /* the product's columns from `split` on go so many further in `to` */
    batchlas_mask mask;
} batchlas_combine_task;

BATCHLAS_INLINE int64_t batchlas_column_past_gap(int64_t col, int64_t split, int64_t gap) {
    return col < split ? col : col + gap;
}

/* The levels that an inverse Cholesky step gives an item for Cholesky QR. */
enum { BATCHLAS_RANK_DEFICIENT, BATCHLAS_ONE_PASS, BATCHLAS_TWO_PASSES };

/* From the Gram matrix g of a block X, which it overwrites, finds the c that makes X c orthonormal, as in
 * Gram-Schmidt. A column that would cost too much accuracy is dropped: the later ones move up, and c ends in
 * columns of zeros. If g is not finite, all are dropped, and the rank is -1.
 *
 * The tests are made as if X had unit columns. A column's amplification is the squared norm of its
 * coefficients, and bounds the loss of orthogonality. Its growth is that times the largest square in its row of
 * R = c^-1, and bounds the error in the span. */
typedef struct batchlas_inverse_cholesky_task {
    batchlas_view g, c; /* wide and square */
    double most_amplification, most_growth;
    int32_t *ranks; /* optional; 0 for an item that is skipped */
    /* Optional, for Cholesky QR. `deficient` receives an item's columns if it has lost one, and otherwise 0. */
    int32_t *levels, *deficient;
    double one_pass_amplification; /* the mean over the columns, up to which one pass is enough */
    batchlas_mask mask;
} batchlas_inverse_cholesky_task;

/* Outside this range a column's squared norm may have lost accuracy, and the column is dropped. */
BATCHLAS_INLINE bool batchlas_is_safe_square(double x) { return x >= 1e-280 && x <= 1e280; }

BATCHLAS_INLINE bool batchlas_keeps_column(const batchlas_inverse_cholesky_task *t, double pivot,
                                           double squared_coefficients, double largest_square) {
    return pivot * t->most_amplification >= squared_coefficients &&
           squared_coefficients * largest_square <= t->most_growth * pivot * pivot;
}

/* Writes the optional outputs of an item that took part. */
BATCHLAS_INLINE void batchlas_record_rank(const batchlas_inverse_cholesky_task *t, int64_t item, int32_t rank,
                                          double amplifications) {
    if (t->ranks)
        t->ranks[item] = rank;
    if (!t->levels)
        return;
    t->deficient[item] = rank < t->g.cols ? (int32_t)t->g.cols : 0;
    t->levels[item] = rank < t->g.cols                                     ? BATCHLAS_RANK_DEFICIENT
                      : amplifications <= t->one_pass_amplification * rank ? BATCHLAS_ONE_PASS
                                                                           : BATCHLAS_TWO_PASSES;
}

/* to = from, with the columns in reverse order if so asked. */
typedef struct batchlas_copy_columns_task {
    batchlas_view from, to;
    bool reversed;
    int64_t split, gap; /* as above */
    batchlas_mask mask;
} batchlas_copy_columns_task;

/* Sets *faster to whether Cholesky QR should be tried on such items before reflectors. */
typedef struct batchlas_ortho_route_task {
    batchlas_view a;
    bool *faster;
} batchlas_ortho_route_task;

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_ORTHO_TABLE(OPERATION, ROUTINE)                                                               \
    OPERATION(gram, batchlas_gram_task)                                                                        \
    OPERATION(combine, batchlas_combine_task)                                                                  \
    OPERATION(inverse_cholesky, batchlas_inverse_cholesky_task)                                                \
    OPERATION(copy_columns, batchlas_copy_columns_task)                                                        \
    OPERATION(choose_ortho, batchlas_ortho_route_task)                                                         \
    ROUTINE(ORTHO, ortho, "")
