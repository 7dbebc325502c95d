/* The bookkeeping of CSR batches. */
#pragma once

#include "core/storage.h"

static inline bool batchlas_shares_pattern(const batchlas_csr_view *v) {
    return v->batch > 1 && !v->offset_stride;
}

/* The three arrays as dense batches of one column. A shared pattern gives a single item. */
batchlas_view batchlas_csr_values(const batchlas_csr_view *view);
batchlas_view batchlas_csr_offsets(const batchlas_csr_view *view);
batchlas_view batchlas_csr_columns(const batchlas_csr_view *view);

/* `count` items from `first` on, unchecked. */
batchlas_csr_view batchlas_csr_chunk(const batchlas_csr_view *view, int64_t first, int64_t count);

/* As batchlas_check_view. */
void batchlas_check_csr(batchlas_call *call, const char *name, const batchlas_csr_view *view, int use);

/* Refuses the first fault in a pattern whose arrays are on the host. */
void batchlas_check_pattern(batchlas_call *call, const batchlas_csr_view *view);

/* An owner with uninitialised arrays, as a step of another call. */
batchlas_csr batchlas_new_csr(batchlas_call *call, batchlas_type type, int64_t rows, int64_t cols,
                              int64_t capacity, int64_t batch, const batchlas_csr_options *options);

/* As batchlas_finish_matrix. */
batchlas_csr batchlas_finish_csr(batchlas_call *call, batchlas_csr csr);
