/* The task of the QR routines. */
#pragma once

#include "core/scalar.h"
#include "core/tasks/report.h"

#include <math.h>

/* The operand that is written is not empty. Mixed sizes and listed views come only as size classes. */
typedef struct batchlas_qr_task {
    batchlas_view a;
    batchlas_view tau; /* not for gels */
    batchlas_view c;   /* ormqr's c, or gels's b */
    /* ormqr multiplies by Q or its adjoint, conjugated or not, from the left or the right. */
    bool adjoint, conjugated, right;
    batchlas_report report;
} batchlas_qr_task;

typedef batchlas_qr_task batchlas_geqrf_task, batchlas_orgqr_task, batchlas_ormqr_task, batchlas_gels_task;

/* gels calls column j dependent if |R(j, j)| is at most this times the largest part of any of its entries.
 * Rounding seldom leaves an exact 0, so LAPACK's test for one would let most singular items through. */
BATCHLAS_INLINE double batchlas_rank_tolerance(int64_t longer_side, double epsilon) {
    return 16 * sqrt((double)longer_side) * epsilon;
}

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_QR_TABLE(OPERATION, ROUTINE)                                                                  \
    OPERATION(geqrf, batchlas_geqrf_task)                                                                      \
    OPERATION(orgqr, batchlas_orgqr_task)                                                                      \
    OPERATION(ormqr, batchlas_ormqr_task)                                                                      \
    OPERATION(gels, batchlas_gels_task)                                                                        \
    ROUTINE(GEQRF, geqrf, "")                                                                                  \
    ROUTINE(ORGQR, orgqr, "")                                                                                  \
    ROUTINE(ORMQR, ormqr, "")                                                                                  \
    ROUTINE(GELS, gels, "does not have full rank")
