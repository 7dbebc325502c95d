/* The tasks of geev, gees and expm. Mixed sizes and listed views come only as size classes. An operand that is
 * not wanted is all zero. */
#pragma once

#include "core/tasks/report.h"

#include <batchlas/nonsymmetric.h>

typedef struct batchlas_geev_task {
    batchlas_view a, w, right, left;
    batchlas_balance balance;
    batchlas_report report;
} batchlas_geev_task;

/* Balancing has done harm where a unit vector's residual exceeds so many n epsilon |a|, in the 1-norm. */
enum { BATCHLAS_BALANCED_RESIDUAL = 10 };

typedef struct batchlas_gees_task {
    batchlas_view a, w, z, counts;
    batchlas_sort sort;
    batchlas_report report;
} batchlas_gees_task;

/* a is not empty. */
typedef struct batchlas_expm_task {
    batchlas_view a, result, phi1, times;
    batchlas_report report;
} batchlas_expm_task;

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_NONSYMMETRIC_TABLE(OPERATION, ROUTINE)                                                        \
    OPERATION(geev, batchlas_geev_task)                                                                        \
    OPERATION(gees, batchlas_gees_task)                                                                        \
    OPERATION(expm, batchlas_expm_task)                                                                        \
    ROUTINE(GEEV, geev, "did not converge")                                                                    \
    ROUTINE(GEES, gees, "did not converge, or has eigenvalues too close to sort")                              \
    ROUTINE(EXPM, expm, "has failed")
