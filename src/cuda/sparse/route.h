/* Which route is fastest for the sparse product. */
#pragma once

#include "core/backend.h"

/* Whether cuSPARSE should be faster than our kernels, counting the copies that its route makes. */
bool batchlas_spmm_prefers_vendor(const batchlas_spmm_task *task);
