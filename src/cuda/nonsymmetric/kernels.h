/* The launchers of geev, gees and expm. */
#pragma once

#include "device/gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Either task may be NULL. */
batchlas_status batchlas_schur_kernel(batchlas_queue *queue, const batchlas_geev_task *geev,
                                      const batchlas_gees_task *gees);
batchlas_status batchlas_expm_kernel(batchlas_queue *queue, const batchlas_expm_task *task);

/* What cuSOLVER has made of one prescaled item. */
typedef struct batchlas_geev_results {
    batchlas_view w, right; /* packed; real vectors are in LAPACK's form */
    batchlas_scaling *scaling;
    int32_t *info;
} batchlas_geev_results;

/* For one finite item, whose prescaled copy is `a`. Raises sizes[0] to its 1-norm, and sizes[1] to that of the
 * largest residual. */
batchlas_status batchlas_geev_measure(batchlas_queue *queue, const batchlas_view *a,
                                      const batchlas_geev_results *results, float *sizes);

/* Writes the task's outputs, and reports its item. */
batchlas_status batchlas_geev_unpack(batchlas_queue *queue, const batchlas_geev_task *task,
                                     const batchlas_geev_results *results);

#ifdef __cplusplus
}
#endif
