/* The task of gesvd. */
#pragma once

#include "core/tasks/report.h"

/* a is not empty. Mixed sizes and listed views come only as size classes. Without vectors, u and vh are all
 * zero. */
typedef struct batchlas_gesvd_task {
    batchlas_view a, s, u, vh;
    bool vectors, full;
    batchlas_report report;
} batchlas_gesvd_task;

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_SVD_TABLE(OPERATION, ROUTINE)                                                                 \
    OPERATION(gesvd, batchlas_gesvd_task)                                                                      \
    ROUTINE(GESVD, gesvd, "did not converge")
