/* Kernels as a user would write them with <batchlas/device.cuh>, in double, on the queue's stream. Each returns
 * whether it has been compiled for the order. */
#pragma once

#include <batchlas/batchlas.h>

#ifdef __cplusplus
extern "C" {
#endif

/* On interleaved arrays. The transition matrix is on the host. */
bool user_kalman(batchlas_queue *queue, int64_t n, int64_t count, const double *transition, double variance,
                 double *states, double *covariances, const double *measurements);
bool user_polar(batchlas_queue *queue, int64_t n, int64_t count, const double *a, double *rotations);

/* On packed items. */
bool user_gesv(batchlas_queue *queue, int64_t n, int64_t count, double *a, int *pivots, double *b);
bool user_syev(batchlas_queue *queue, int64_t n, int64_t count, double *a, double *w);

#ifdef __cplusplus
}
#endif
