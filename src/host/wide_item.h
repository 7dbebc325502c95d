/* One square item as a packed copy in double precision, for LAPACK to work on. */
#pragma once

#include "host/entries.h"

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

/* to = 2^exponent from, for one item of each. */
static inline void batchlas_copy_item(const batchlas_view *from, int64_t from_item, int exponent,
                                      const batchlas_view *to, int64_t to_item) {
    batchlas_copy_entries(batchlas_entries_of(from, from_item), exponent, batchlas_entries_of(to, to_item));
}
