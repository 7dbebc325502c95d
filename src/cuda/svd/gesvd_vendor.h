/* What gesvd's routes share. */
#pragma once

#include "cuda/svd/kernels.h"

/* For a square x that comes from a scaled copy. It holds workspace, so it must run in a piece. */
batchlas_status batchlas_svd_by_vendor(batchlas_queue *queue, const batchlas_svd_problem *problem);
