/* Fast loops over the entries of one item. On small items they would otherwise cost more than LAPACK does. */
#pragma once

#include "host/host.h"

/* Compiles a function for wider vectors too, and lets the loader choose. Both versions round alike. */
#ifdef __x86_64__
#define BATCHLAS_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define BATCHLAS_VECTORISED
#endif

/* Column-major entries. With a `triangle`, the loops below leave the other one alone. */
typedef struct batchlas_entries {
    void *data;
    batchlas_type type;
    int64_t rows, cols, ld;
    batchlas_uplo triangle;
} batchlas_entries;

static inline batchlas_entries batchlas_packed_entries(void *data, batchlas_type type, int64_t rows,
                                                       int64_t cols) {
    return (batchlas_entries){data, type, rows, cols, rows, 0};
}

/* The leading rows x cols entries of an item. */
static inline batchlas_entries batchlas_leading_entries(const batchlas_view *v, int64_t item, int64_t rows,
                                                        int64_t cols) {
    return (batchlas_entries){batchlas_entry(v, 0, 0, item), v->type, rows, cols, batchlas_item_ld(v, item), 0};
}

static inline batchlas_entries batchlas_entries_of(const batchlas_view *v, int64_t item) {
    return batchlas_leading_entries(v, item, v->rows, v->cols);
}

static inline void *batchlas_entry_in(const batchlas_entries *x, int64_t row, int64_t col) {
    return batchlas_advance(x->data, x->type, col * x->ld + row);
}

static inline batchlas_entries batchlas_entries_at(batchlas_entries x, int64_t row, int64_t col, int64_t rows,
                                                   int64_t cols) {
    return (batchlas_entries){batchlas_entry_in(&x, row, col), x.type, rows, cols, x.ld, 0};
}

static inline batchlas_entries batchlas_triangle_of(batchlas_entries x, bool upper) {
    x.triangle = upper ? BATCHLAS_UPPER : BATCHLAS_LOWER;
    return x;
}

/* The same entries as one column, if no gap lies between their columns. */
static inline batchlas_entries batchlas_in_fewest_columns(batchlas_entries x) {
    return x.ld == x.rows && !x.triangle ? batchlas_packed_entries(x.data, x.type, x.rows * x.cols, 1) : x;
}

/* The largest part of an entry, or Inf if one is not finite. */
double batchlas_largest_part(batchlas_entries x);

static inline bool batchlas_all_finite(batchlas_entries x) { return isfinite(batchlas_largest_part(x)); }

/* to = 2^exponent from, over the entries of `from`. The types may differ. */
void batchlas_copy_entries(batchlas_entries from, int exponent, batchlas_entries to);

/* to = from^T or from^H, over the entries of `from`, in one type. */
void batchlas_transpose_entries(batchlas_entries from, bool conjugates, batchlas_entries to);

void batchlas_clear_entries(batchlas_entries x);

/* Sets both parts of each entry. */
void batchlas_fill_with_nan(batchlas_entries x);

static inline double complex batchlas_host_ldexp(double complex x, int exponent) {
    return exponent
               ? batchlas_host_value(batchlas_complex(ldexp(creal(x), exponent), ldexp(cimag(x), exponent)))
               : x;
}
