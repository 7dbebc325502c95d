/* The task of sytrf, sytrs, sysv and their Hermitian forms. */
#pragma once

#include "core/tasks/report.h"

/* Mixed sizes and listed views come only as size classes. An operand that is not wanted is all zero. */
typedef struct batchlas_ldlt_task {
    batchlas_view a, pivots, b, inertia;
    bool factors; /* otherwise a and pivots hold the factors already */
    bool upper, hermitian;
    batchlas_report report;
} batchlas_ldlt_task;

/* The factorisation of the upper triangle is that of the lower one with the rows and columns in reverse order.
 * This maps an index, or a pivot's row, between the two. */
BATCHLAS_INLINE int batchlas_ldlt_index(bool upper, int n, int index) { return upper ? n - 1 - index : index; }

/* The row, in that order and from 0, that one of LAPACK's pivots names. It is -1 if there is none. */
BATCHLAS_INLINE int batchlas_ldlt_row(bool upper, int n, int32_t pivot) {
    return pivot && pivot >= -n && pivot <= n ? batchlas_ldlt_index(upper, n, (pivot < 0 ? -pivot : pivot) - 1)
                                              : -1;
}

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_LDLT_TABLE(OPERATION, ROUTINE)                                                                \
    OPERATION(ldlt, batchlas_ldlt_task)                                                                        \
    ROUTINE(SYTRF, sytrf, "is singular")                                                                       \
    ROUTINE(SYTRS, sytrs, "is singular")                                                                       \
    ROUTINE(SYSV, sysv, "is singular")                                                                         \
    ROUTINE(HETRF, hetrf, "is singular")                                                                       \
    ROUTINE(HETRS, hetrs, "is singular")                                                                       \
    ROUTINE(HESV, hesv, "is singular")
