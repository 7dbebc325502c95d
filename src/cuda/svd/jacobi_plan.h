/* How the Jacobi kernel spreads a problem over threads, by a model of its cost. */
#pragma once

#include "cuda/svd/kernels.h"

batchlas_svd_plan batchlas_svd_plan_for(const batchlas_gpu *gpu, const batchlas_svd_problem *problem);
