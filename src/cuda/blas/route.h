/* Which route is fastest for the dense products. The thresholds are measured on an H100. */
#pragma once

#include "core/backend.h"

bool batchlas_gemm_prefers_vendor(const batchlas_gemm_task *task);
bool batchlas_gemv_prefers_vendor(const batchlas_gemv_task *task);

/* Whether cuBLAS's gemm on whole matrices is faster than ours, counting the passes through the workspace. */
bool batchlas_structured_prefers_vendor(const batchlas_structured_task *task);
