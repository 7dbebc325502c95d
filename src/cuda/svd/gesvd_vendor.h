/* The SVD through cuSOLVER. */
#pragma once

#include "cuda/svd/kernels.h"

/* For a square x that comes from a scaled copy. It reserves workspace, so it must run under batchlas_in_chunks.
 */
batchlas_status batchlas_svd_by_vendor(batchlas_queue *queue, const batchlas_svd_problem *problem);
