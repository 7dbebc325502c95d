/* The steps of the polar decomposition, and of an SVD by rotations. */
#pragma once

#include "core/tasks/report.h"

/* Does the whole decomposition if the back end has a kernel for such items, and says so in `served`. Listed
 * views come only as size classes, and p may be all zero. */
typedef struct batchlas_polar_task {
    batchlas_view a, u, p;
    bool rotation;
    batchlas_report report;
    bool *served;
} batchlas_polar_task;

/* Turns the real square factors of an SVD into rotations, given the signs of their determinants. A negative one
 * negates u's last column, or vh's last row, and the last singular value with it. */
typedef struct batchlas_orient_task {
    batchlas_view s, u, vh;
    batchlas_view u_signs, vh_signs;
} batchlas_orient_task;

/* This family's part of the table in core/tasks.h. */
#define BATCHLAS_POLAR_TABLE(OPERATION, ROUTINE)                                                               \
    OPERATION(polar, batchlas_polar_task)                                                                      \
    OPERATION(orient, batchlas_orient_task)                                                                    \
    ROUTINE(POLAR, polar, "did not converge")
