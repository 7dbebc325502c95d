/* One square item as a packed copy in double precision, for LAPACK to work on. */
#pragma once

#include "host/host.h"

/* `count` such items in one block, with a spare column, since OpenBLAS's complex gemv reads one step past a
 * row. They have complex entries if `type` has. */
static inline batchlas_status batchlas_wide_items(batchlas_type type, int64_t n, int count,
                                                  batchlas_block *block, batchlas_view *items) {
    enum { LARGEST = 46000 }; /* LAPACK counts entries in an int */
    *block = (batchlas_block){0};
    const batchlas_status status =
        n > LARGEST ? batchlas_fail(BATCHLAS_UNSUPPORTED,
                                    "the order is %" PRId64 ", above the host's limit of %d", n, LARGEST)
                    : batchlas_host_block((size_t)((count * n + 1) * n + 1) * sizeof(double complex), block);
    *items = (batchlas_view){.data = block->data,
                             .type = batchlas_wide_type(type),
                             .rows = n,
                             .cols = n,
                             .batch = count,
                             .ld = batchlas_max(n, 1),
                             .stride = n * n * (batchlas_is_complex(type) ? 1 : 2)};
    return status;
}

static inline double complex batchlas_host_ldexp(double complex x, int exponent) {
    return batchlas_host_value(batchlas_complex(ldexp(creal(x), exponent), ldexp(cimag(x), exponent)));
}

/* to = 2^exponent from, for one item of each. */
static inline void batchlas_copy_item(const batchlas_view *from, int64_t from_item, int exponent,
                                      const batchlas_view *to, int64_t to_item) {
    for (int64_t j = 0; j < from->cols; j++)
        for (int64_t i = 0; i < from->rows; i++)
            batchlas_host_set(to, i, j, to_item,
                              batchlas_host_ldexp(batchlas_host_get(from, i, j, from_item), exponent));
}

/* The largest part of an entry, or Inf if one is not finite. */
static inline double batchlas_largest_part(const batchlas_view *v, int64_t item) {
    double largest = 0;
    for (int64_t j = 0; j < v->cols; j++) {
        for (int64_t i = 0; i < v->rows; i++) {
            const double complex x = batchlas_host_get(v, i, j, item);
            largest =
                batchlas_host_is_finite(x) ? fmax(largest, fmax(fabs(creal(x)), fabs(cimag(x)))) : INFINITY;
        }
    }
    return largest;
}

static inline void batchlas_fill_with_nan(const batchlas_view *v, int64_t item) {
    for (int64_t j = 0; j < v->cols; j++)
        for (int64_t i = 0; i < v->rows; i++)
            batchlas_host_set(v, i, j, item, batchlas_host_value(batchlas_complex(NAN, NAN)));
}
