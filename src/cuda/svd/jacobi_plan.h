/* How gesvd runs, for a type, size and batch. */
#pragma once

#include "cuda/svd/kernels.h"

enum { BATCHLAS_SVD_MOST_FACTORISATIONS = 2 };

typedef struct batchlas_svd_route {
    int factorisations; /* QR of the item, and then of its triangle's adjoint */
    bool vendor;        /* cuSOLVER decomposes what is left, rather than our Jacobi kernel */
} batchlas_svd_route;

/* Takes the queue's setting into account. */
batchlas_svd_route batchlas_route_to_decompose(const batchlas_gpu *gpu, const batchlas_gesvd_task *task);

batchlas_svd_plan batchlas_svd_plan_for(const batchlas_gpu *gpu, const batchlas_svd_problem *problem);
