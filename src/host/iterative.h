/* Operators and preconditioners, as the host's iterative routines read them. */
#pragma once

#include "host/host.h"

/* A walk along one row of an operator's item:
 *
 *     for (batchlas_host_row r = batchlas_host_row_of(a, item, i); batchlas_host_next_entry(&r);)
 *         use(r.col, r.value); */
typedef struct batchlas_host_row {
    const batchlas_operator *a;
    int64_t item, row, next, end;
    int32_t col;
    double complex value;
} batchlas_host_row;

batchlas_host_row batchlas_host_row_of(const batchlas_operator *a, int64_t item, int64_t row);
bool batchlas_host_next_entry(batchlas_host_row *r);

static inline bool batchlas_host_operator_is_sound(const batchlas_operator *a, int64_t item) {
    return a->sparse.type || batchlas_item_rows(&a->dense, item) >= 0;
}

/* z = M^-1 u, for vectors that do not overlap. */
void batchlas_host_apply_inverse(const batchlas_approximate_inverse *m, batchlas_type type, int64_t item,
                                 int64_t n, const double complex *u, double complex *z);
