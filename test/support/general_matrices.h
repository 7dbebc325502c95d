/* Square matrices that are hard for nonsymmetric eigensolvers, after the kinds in LAPACK's tests. */
#pragma once

#include "support/dense.h"

typedef enum general_kind {
    GENERAL_RANDOM,
    GENERAL_ZERO,
    GENERAL_IDENTITY,
    GENERAL_JORDAN,        /* one block, below the diagonal */
    GENERAL_HIDDEN_JORDAN, /* blocks of order 3 under a unitary similarity, so nearly defective */
    GENERAL_COMPANION,
    GENERAL_GRADED,        /* entries fall towards one corner */
    GENERAL_UNBALANCED,    /* D A D^-1 */
    GENERAL_FAINT_COLUMNS, /* whose balancing spoils the vectors */
    GENERAL_CYCLIC_SHIFT,
    GENERAL_PERMUTATION,
    GENERAL_UNITARY,
    GENERAL_SKEW,
    GENERAL_REDUCIBLE,     /* a shuffled triangle with a full block in the middle */
    GENERAL_NEAR_TRIANGLE, /* with clustered eigenvalues, whose vectors grow fast */
    GENERAL_ONES,
    GENERAL_HUGE,
    GENERAL_TINY,
    GENERAL_KINDS
} general_kind;

dense general_matrix(batchlas_type type, int64_t n, general_kind kind);

/* The n x n matrix whose rows follow one another in `entries`. */
dense dense_by_rows(int64_t n, const double *entries);

/* Sets the leading block of an item. It is not sent. */
void operand_set_item(operand *o, int64_t item, dense d);

/* |error| / (n eps scale) in the Frobenius norm; 0 for no error. */
double ratio_of(batchlas_type type, dense error, double scale);

/* A view with the given order for each item, of a square operand or of vectors. NULL leaves it as it is. */
batchlas_view with_orders(const operand *o, const int32_t *orders);
