/* The task of the triangular solve. */
#pragma once

#include "core/tasks/report.h"

/* b = alpha op(a)^-1 b, or with `right` b = alpha b op(a)^-1. */
typedef struct batchlas_trsm_task {
    batchlas_view a, b;
    batchlas_scalar alpha;
    batchlas_trans trans;
    bool right, upper, unit;
    bool quiet; /* a step of another routine: no item is checked, and `report` is unused */
    batchlas_report report;
} batchlas_trsm_task;

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_TRIANGULAR_TABLE(OPERATION, ROUTINE)                                                          \
    OPERATION(trsm, batchlas_trsm_task)                                                                        \
    ROUTINE(TRSM, trsm, "is singular")
