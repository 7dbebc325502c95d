/* The structured products as a step of other routines. */
#pragma once

#include "device/gpu.h"

/* On our kernels, claiming nothing and leaving last_route as it was. A trmm in place must have an order of at
 * most batchlas_gemm_tile. */
batchlas_status batchlas_structured_own(batchlas_queue *queue, const batchlas_structured_task *task);
