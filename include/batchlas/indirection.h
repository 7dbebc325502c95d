/* Where the items of an indirect view lie: behind an array of pointers, at an array of offsets, or with an ld
 * for each. */
#ifndef BATCHLAS_INDIRECTION_H
#define BATCHLAS_INDIRECTION_H

#include <batchlas/scalar.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The constructors of views fill this in; do not write its fields. It is all zero in a strided view. In any
 * other the view's `data` is NULL, so that code which knows only strides cannot misread it. */
typedef struct batchlas_indirection {
    int64_t inc;            /* entries from one row to the next; not 0 in an indirect view */
    void *const *pointers;  /* item b starts at pointers[b], */
    const int64_t *offsets; /* or else offsets[b] entries past `base`, or else b * stride entries past it */
    void *base;
    int64_t length;     /* the entries at `base`, within which the items must lie */
    const int32_t *lds; /* one per item, or NULL */
    /* A slice begins skipped + skipped_cols * lds[b] entries into item b. */
    int64_t skipped, skipped_cols;
    int32_t entry_bytes;
    bool ld_is_listed; /* the view's ld is lds[b], as in all that has lds but a column taken as a vector */
} batchlas_indirection;

/* An array of one pointer per item, with the items' type and constness. Make one with BATCHLAS_PTRS(p). */
typedef struct batchlas_ptrs {
    void *const *array;
    batchlas_type type;
    bool read_only;
} batchlas_ptrs;

/* For arrays that BATCHLAS_PTRS cannot read: void ** and cuComplex **. */
static inline batchlas_ptrs batchlas_ptrs_as(const void *array, batchlas_type type) {
    const batchlas_ptrs ptrs = {(void *const *)array, type, false};
    return ptrs;
}

/* Serves BATCHLAS_PTRS, and is not part of the interface. */
static inline batchlas_ptrs batchlas_detail_ptrs(const void *array, batchlas_ptr like) {
    const batchlas_ptrs ptrs = {(void *const *)array, like.type, like.read_only};
    return ptrs;
}

/* The array may be in device memory, so *(p) only lends its type, and is never evaluated. */
#define BATCHLAS_PTRS(p) batchlas_detail_ptrs((p), BATCHLAS_PTR(false ? *(p) : NULL))

#ifdef __cplusplus
}
#endif
#endif
