/* One band in double complex, which all the host's band routines work on. Optimised LAPACKs multiply by the
 * reciprocals of pivots, which overflow for subnormal ones, so these loops divide. */
#pragma once

#include "host/host.h"

/* LAPACK's storage. A definite band holds its lower triangle, and has no pivots. */
typedef struct batchlas_host_band_item {
    int n, below, above; /* `above` includes the room for the factors */
    bool definite;
    double complex *entries, *x;
    int32_t *pivots;
    batchlas_block block;
} batchlas_host_band_item;

/* Gives the band its arrays, for orders up to its present one. */
batchlas_status batchlas_host_band_item_allocate(batchlas_host_band_item *a);

/* Sets the order, and all entries to 0. */
void batchlas_host_band_item_clear(batchlas_host_band_item *a, int n);

static inline double complex *batchlas_host_band_item_at(const batchlas_host_band_item *a, int64_t i,
                                                         int64_t j) {
    return a->entries + j * (a->below + a->above) + a->above + i;
}

/* Factors in place, and returns the info for entries of the given type. */
int32_t batchlas_host_band_item_factor(const batchlas_host_band_item *a, batchlas_type type);

/* Solves for an item's right-hand sides, and returns its info. With `folded`, the band is a periodic system's,
 * in the order of batchlas_folded_position. */
int32_t batchlas_host_band_item_solve(const batchlas_host_band_item *a, batchlas_band_steps steps, bool folded,
                                      const batchlas_view *b, int64_t item, int64_t rhs_count);
