/* The small steps between the inner calls of sygv, the Hermitian functions, gelss, pinv and ortho.
 *
 * These routines keep what they compute away from both ends of the range, by powers of two that they undo at
 * the end. Most items need none, and then the last step reads only their infos. */
#pragma once

#include "core/scalar.h"
#include "core/shapes.h"
#include "core/tasks/report.h"
#include "core/view.h"
#include "core/weight.h"

/* What a step found in an item or a column. Its true entries are the stored ones times 2^exponent. */
typedef struct batchlas_scaling {
    int32_t exponent, info;
} batchlas_scaling;

typedef enum batchlas_prescaled {
    BATCHLAS_PRESCALE_ITEMS,
    BATCHLAS_PRESCALE_COLUMNS, /* each has a scaling of its own */
    BATCHLAS_PRESCALE_LOWER,   /* one triangle of Hermitian items */
    BATCHLAS_PRESCALE_UPPER
} batchlas_prescaled;

/* Copies `from` to `to`, which may be `from`, with its largest entry brought within 2^-safe_range to
 * 2^safe_range. */
typedef struct batchlas_prescale_task {
    batchlas_view from, to;
    batchlas_prescaled prescaled;
    int safe_range;
    batchlas_scaling *scalings;

    /* For Hermitian items, if it is given: the quotient of the largest entry and the least one on this diagonal
     * is kept within the safe range too. */
    batchlas_view divisor;
} batchlas_prescale_task;

/* weights = function(spectrum), with the largest brought within the safe range as above. Both are real rows, or
 * else the spectrum is the real diagonal of a matrix. */
typedef struct batchlas_find_weights_task {
    batchlas_view spectrum, weights;
    bool of_diagonal;
    batchlas_function function;
    batchlas_axis
        cutoff_times; /* if its length is not 0, each item's number multiplies the function's cutoff */
    int safe_range;
    const batchlas_scaling *of_spectrum; /* optional */
    batchlas_scaling *of_weights;        /* optional; info is n + k, where k values are outside the domain */
    batchlas_view rank;                  /* optional: receives the number of weights that are not 0 */
} batchlas_find_weights_task;

BATCHLAS_INLINE batchlas_function batchlas_function_of_item(batchlas_function f, batchlas_axis times,
                                                            int64_t item) {
    f.cutoff *= times.length ? (double)batchlas_extent_of(times.active, times.length, item) : 1;
    return f;
}

/* What the steps of a routine found, in their order. Any may be NULL. */
typedef struct batchlas_step_infos {
    const batchlas_scaling *input, *columns;
    const int32_t *factored, *iterated;
    const batchlas_scaling *weights;
    const int32_t *solved;
} batchlas_step_infos;

/* Reports each item. One that has failed gets NaN in `result` and `values`, and 0 in `rank`. The others are
 * scaled back: `values` as the input was, and `result` as the weights and the columns were. */
typedef struct batchlas_finalise_task {
    batchlas_view result, values, rank; /* values and rank may be empty */
    batchlas_step_infos infos;
    int64_t batch;
    batchlas_report report;
} batchlas_finalise_task;

/* A safe range, as a part of the type's largest exponent. */
static inline int batchlas_safe_range(batchlas_type type, int sixteenths) {
    return (batchlas_is_single(type) ? FLT_MAX_EXP : DBL_MAX_EXP) / 16 * sixteenths;
}

/* How far `exponent` lies beyond `safe_range` on either side of 0. */
BATCHLAS_INLINE int batchlas_excess(int exponent, int safe_range) {
    return exponent > safe_range ? exponent - safe_range : exponent < -safe_range ? exponent + safe_range : 0;
}

/* The scaling's exponent in a prescaling, from those of the largest entry and of the divisor. */
BATCHLAS_INLINE int batchlas_prescaled_exponent(int largest, int divisor, int safe_range) {
    const int first = batchlas_excess(largest - divisor, safe_range);
    return first + batchlas_excess(largest - first, safe_range);
}

/* The same for weights, of which `largest` is the greatest exponent. */
BATCHLAS_INLINE int batchlas_weights_exponent(int largest, int safe_range) {
    return largest > -BATCHLAS_FAR_EXPONENT ? batchlas_excess(largest, safe_range) : 0;
}

/* The info of an item of order n, apart from its columns: that of the first step that failed. An index from the
 * factorisation lies above n, and one from the iteration does not. */
BATCHLAS_INLINE int32_t batchlas_merge_step_infos(const batchlas_step_infos *v, int64_t item, int32_t n) {
    if (v->input && v->input[item].info)
        return v->input[item].info;
    if (v->factored && v->factored[item])
        return v->factored[item] + (v->factored[item] > 0 ? n : 0);
    if (v->iterated && v->iterated[item])
        return v->iterated[item] < n ? v->iterated[item] : n;
    if (v->weights && v->weights[item].info)
        return v->weights[item].info;
    return v->solved && v->solved[item] ? BATCHLAS_INFO_NOT_FINITE : 0;
}

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_COMPOSITE_TABLE(OPERATION, ROUTINE)                                                           \
    OPERATION(prescale, batchlas_prescale_task)                                                                \
    OPERATION(find_weights, batchlas_find_weights_task)                                                        \
    OPERATION(finalise, batchlas_finalise_task)                                                                \
    ROUTINE(SYGV, sygv, "has a b that is not positive definite, or did not converge")                          \
    ROUTINE(HERMITIAN_POWER, hermitian_power,                                                                  \
            "has an eigenvalue outside the function's domain, or did not converge")                            \
    ROUTINE(HERMITIAN_EXP, hermitian_exp, "did not converge")                                                  \
    ROUTINE(HERMITIAN_LOG, hermitian_log,                                                                      \
            "has an eigenvalue outside the function's domain, or did not converge")                            \
    ROUTINE(GELSS, gelss, "did not converge")                                                                  \
    ROUTINE(PINV, pinv, "did not converge")
