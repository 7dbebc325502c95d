/* Tags for positional integers that are easily confused: a bare or swapped one does not compile. */
#ifndef BATCHLAS_TAGS_H
#define BATCHLAS_TAGS_H

#include <batchlas/slice.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchlas_batch_tag {
    int64_t value;
} batchlas_batch_tag;

typedef struct batchlas_ld_tag {
    int64_t value;
} batchlas_ld_tag;

typedef struct batchlas_stride_tag {
    int64_t value;
} batchlas_stride_tag;

typedef struct batchlas_inc_tag {
    int64_t value;
} batchlas_inc_tag;

typedef struct batchlas_nnz_tag {
    int64_t value;
} batchlas_nnz_tag;

typedef struct batchlas_kl_tag {
    int64_t value;
} batchlas_kl_tag;

typedef struct batchlas_ku_tag {
    int64_t value;
} batchlas_ku_tag;

/* The number of items. */
BATCHLAS_INLINE batchlas_batch_tag batchlas_batch(int64_t items) {
    const batchlas_batch_tag tag = {items};
    return tag;
}

/* Entries from one column to the next. */
BATCHLAS_INLINE batchlas_ld_tag batchlas_ld(int64_t entries) {
    const batchlas_ld_tag tag = {entries};
    return tag;
}

/* Entries from one item to the next. */
BATCHLAS_INLINE batchlas_stride_tag batchlas_stride(int64_t entries) {
    const batchlas_stride_tag tag = {entries};
    return tag;
}

/* Entries from one element of a vector to the next. */
BATCHLAS_INLINE batchlas_inc_tag batchlas_inc(int64_t entries) {
    const batchlas_inc_tag tag = {entries};
    return tag;
}

/* Room for non-zeros in each item of a sparse batch. */
BATCHLAS_INLINE batchlas_nnz_tag batchlas_nnz(int64_t entries) {
    const batchlas_nnz_tag tag = {entries};
    return tag;
}

/* The diagonals of a band below the main one, and above it. */
BATCHLAS_INLINE batchlas_kl_tag batchlas_kl(int64_t diagonals) {
    const batchlas_kl_tag tag = {diagonals};
    return tag;
}

BATCHLAS_INLINE batchlas_ku_tag batchlas_ku(int64_t diagonals) {
    const batchlas_ku_tag tag = {diagonals};
    return tag;
}

#ifdef __cplusplus
}
#endif
#endif
