/* The host back end: plain loops, CBLAS and LAPACKE, on the calling thread. */
#pragma once

#include "core/backend.h"

#include <complex.h>
#include <math.h>

static inline bool batchlas_host_is_finite(double complex x) {
    return isfinite(creal(x)) && isfinite(cimag(x));
}

/* cabs, without its cost for a real number. */
static inline double batchlas_host_modulus(double complex x) {
    return cimag(x) == 0 ? fabs(creal(x)) : cabs(x);
}

static inline double complex batchlas_host_value(batchlas_scalar x) {
    const union {
        batchlas_scalar parts;
        double complex whole;
    } value = {x};
    return value.whole;
}

static inline double complex batchlas_host_load(batchlas_type type, const void *entry) {
    return batchlas_host_value(batchlas_load(type, entry));
}

static inline void batchlas_host_store(batchlas_type type, void *entry, double complex value) {
    batchlas_store(type, entry, batchlas_complex(creal(value), cimag(value)));
}

static inline double complex batchlas_host_get(const batchlas_view *v, int64_t row, int64_t col, int64_t item) {
    return batchlas_host_load(v->type, batchlas_entry(v, row, col, item));
}

static inline void batchlas_host_set(const batchlas_view *v, int64_t row, int64_t col, int64_t item,
                                     double complex value) {
    batchlas_host_store(v->type, batchlas_entry(v, row, col, item), value);
}

/* factor * x, which is 0 for a factor of 0 and x itself for a factor of 1, whatever x is. */
double complex batchlas_host_times(batchlas_scalar factor, double complex x);

/* `factor` times the item's entry of `scalars`, if there are any. */
batchlas_scalar batchlas_host_item_scalar(batchlas_scalar factor, const batchlas_view *scalars, int64_t item);

/* The entry of a random general or Hermitian batch. */
double complex batchlas_host_random(batchlas_type type, uint64_t key, int64_t row, int64_t col, int64_t item,
                                    bool hermitian);

void batchlas_host_report(batchlas_queue *queue, const batchlas_report *report, int64_t item, int32_t info);

#define BATCHLAS_HOST_DECLARATION(name, task)                                                                  \
    batchlas_status batchlas_host_##name(batchlas_queue *, const task *);
BATCHLAS_OPERATIONS(BATCHLAS_HOST_DECLARATION)
