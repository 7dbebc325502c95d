/* Which route is fastest for syev, syevx and stev. The thresholds are measured on an H100. */
#pragma once

#include "core/backend.h"

/* Between cuSOLVER's two batched eigensolvers. */
bool batchlas_syev_prefers_jacobi(const batchlas_syevx_task *task);
