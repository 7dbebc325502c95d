/* Hermitian test matrices: easy ones that take shortcuts, and hard ones that have broken eigensolvers. */
#pragma once

#include "support/test.h"

typedef enum spectrum {
    SPECTRUM_RANDOM,
    SPECTRUM_ZERO,
    SPECTRUM_GRADED_DOWN,
    SPECTRUM_IDENTITY,
    SPECTRUM_WILKINSON,
    SPECTRUM_DIAGONAL,
    SPECTRUM_CLUSTERED,
    SPECTRUM_HUGE,
    SPECTRUM_TINY,
    SPECTRUM_GRADED_UP,
    SPECTRUM_RANK_ONE,
    SPECTRUM_GLUED,
    SPECTRUM_REPEATED,
    SPECTRUM_ARROWHEAD,
    SPECTRUM_TRIDIAGONAL,
    SPECTRUM_ONES,
    SPECTRUM_CLEMENT,
    SPECTRUM_GEOMETRIC,
    SPECTRUM_NEAR_OVERFLOW,
    SPECTRUM_SUBNORMAL,
    SPECTRUM_LARGEST_FINITE,
    SPECTRUM_TINY_COUPLING,
    SPECTRUM_VALLEY,
    SPECTRUM_NULL_SPACE,
    SPECTRUM_COUNT
} spectrum;

const char *spectrum_name(spectrum kind);

/* Writes the lower triangle of a packed n x n matrix, within the range of `type`. The rest is scratch. */
void spectrum_fill(spectrum kind, batchlas_type type, int64_t n, double complex *a);
