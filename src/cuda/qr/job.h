/* A QR routine in progress on the GPU, for the chunk of its batch that the workspace holds. Its status sticks.
 */
#pragma once

#include "core/call.h"
#include "cuda/qr/kernels.h"
#include "cuda/qr/qr_route.h"

/* Views of the workspace are packed, and those that the routes do not need are empty. */
typedef struct batchlas_qr_job {
    batchlas_gpu *gpu;
    batchlas_status status;
    batchlas_qr_route factor_route, apply_route;
    bool shares_q; /* a and tau are broadcasts, so one block reflector serves all items */
    batchlas_view magnitudes, shared_magnitudes;
    batchlas_view adjoint, tau;          /* gels's copy of a wide item, and its tau */
    batchlas_view v, triangle, products; /* a block reflector, and two of its products side by side */
    batchlas_view original;              /* geqrf's copy of what the vendor is given */
    batchlas_view vendor_tau, pointers;  /* two pointers, and an info, for each item */
    void *solver_work;
    size_t solver_bytes;
} batchlas_qr_job;

/* None of these scales, checks or reports, unless its step says so. */
void batchlas_qr_run_on_chip(batchlas_qr_job *job, const batchlas_qr_task *task, batchlas_qr_step step);
void batchlas_qr_blocked(batchlas_qr_job *job, const batchlas_qr_task *task, batchlas_qr_kind kind);
void batchlas_geqrf_by_vendor(batchlas_qr_job *job, const batchlas_qr_task *task);
void batchlas_ormqr_by_vendor(batchlas_qr_job *job, const batchlas_qr_task *task); /* or orgqr, without c */
void batchlas_gels_by_vendor(batchlas_qr_job *job, const batchlas_qr_task *task);

/* Sets ones on the diagonal if `identity`, and zeros everywhere else. */
void batchlas_qr_clear(batchlas_qr_job *job, batchlas_view view, bool identity);
