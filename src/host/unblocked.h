/* Factorisations and solves in plain loops. On small items a call of the BLAS costs more than its arithmetic.
 * They divide wherever a reciprocal could overflow. */
#pragma once

#include "host/entries.h"

enum { BATCHLAS_HOST_PANEL = 8 };

typedef struct batchlas_unblocked {
    /* LAPACK's getf2 and potf2, which return its info. */
    int (*getf2)(batchlas_entries a, int32_t *pivots);
    int (*potf2)(batchlas_entries a, bool upper);

    /* Applies getf2's first `count` exchanges to the rows of x. */
    void (*laswp)(batchlas_entries x, const int32_t *pivots, int64_t count);

    /* x = L^-1 x, for an L of the order BATCHLAS_HOST_PANEL. */
    void (*substitute_panel)(batchlas_entries lu, batchlas_entries x);

    /* x = U^-1 L^-1 x */
    void (*substitute)(batchlas_entries lu, batchlas_entries x);
} batchlas_unblocked;

const batchlas_unblocked *batchlas_unblocked_for(batchlas_type type);
