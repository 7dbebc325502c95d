/* The symbolic step of incomplete factorisations, on the host. */
#pragma once

#include "core/storage.h"

/* The arrays of batchlas_approximate_inverse, one after another. */
typedef struct batchlas_factor_pattern {
    int32_t *integers; /* from malloc */
    int64_t count, n;
    int32_t lower_levels, upper_levels;
} batchlas_factor_pattern;

/* For a square pattern in host memory. With `hermitian`, its lower triangle stands for both. An entry is kept
 * if its level of fill is at most `level`. */
batchlas_factor_pattern batchlas_analyse_factors(batchlas_call *call, const batchlas_csr_view *a,
                                                 bool hermitian, int32_t level);

/* Points m's arrays into a copy of the integers, and sets its counts. */
void batchlas_place_factors(const batchlas_factor_pattern *pattern, const int32_t *copy,
                            batchlas_approximate_inverse *m);
