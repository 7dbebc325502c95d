/* One item of trsm and potrf on the host, with the extents given. */
#pragma once

#include "host/entries.h"

/* Solves for `count` right-hand sides, and checks nothing. */
void batchlas_host_substitute(const batchlas_trsm_task *task, int64_t item, int64_t n, int64_t count);

/* The same with the checks. Returns the item's info. */
int32_t batchlas_host_solve_triangle(const batchlas_trsm_task *task, int64_t item, int64_t n, int64_t count);

/* Sets both parts of each entry of the right-hand sides. */
void batchlas_host_fill_sides(const batchlas_trsm_task *task, int64_t item, int64_t n, int64_t count,
                              double value);

/* The Cholesky factorisation. Returns the item's info. */
int32_t batchlas_host_factor(const batchlas_view *a, bool upper, int64_t item, int64_t n);
