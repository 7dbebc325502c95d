/* Condition numbers. Each output has one entry per item, in the real type. A singular item is not a failure.
 * One that is not finite is flagged, and gets NaN. */
#ifndef BATCHLAS_CONDITION_H
#define BATCHLAS_CONDITION_H

#include <batchlas/elementwise.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct batchlas_cond_options {
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_cond_options;

/* The largest singular value of each m x n item over its smallest: Inf where that is 0, and 1 for an empty
 * item. */
batchlas_status batchlas_cond(batchlas_queue *queue, batchlas_view a, batchlas_vector_view conditions,
                              const batchlas_cond_options *options);

typedef struct batchlas_gecon_options {
    batchlas_norm_kind kind;   /* BATCHLAS_NORM_ONE, which 0 means here, or BATCHLAS_NORM_INFINITY */
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_gecon_options;

/* Estimates 1 / (|A| |A^-1|) from getrf's factors of the n x n items A, and their `norms` from before the
 * factorisation. The estimate is never too small, seldom more than 3 times too large, and 0 for a singular
 * item. */
batchlas_status batchlas_gecon(batchlas_queue *queue, batchlas_view factors, batchlas_vector_view norms,
                               batchlas_vector_view reciprocals, const batchlas_gecon_options *options);

typedef struct batchlas_pocon_options {
    batchlas_uplo uplo;        /* the triangle that holds the factor */
    batchlas_vector_view info; /* optional: one I32 per item */
} batchlas_pocon_options;

/* The same from potrf's factors, in the 1-norm. */
batchlas_status batchlas_pocon(batchlas_queue *queue, batchlas_view factors, batchlas_vector_view norms,
                               batchlas_vector_view reciprocals, const batchlas_pocon_options *options);

#ifdef __cplusplus
}
#endif
#endif
