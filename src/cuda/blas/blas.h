/* gemm as a step of another routine. It needs no workspace, and leaves last_route as it was. */
#pragma once

#include "device/gpu.h"

/* On our kernels if the queue forces those, and otherwise on the faster route. */
batchlas_status batchlas_inner_gemm(batchlas_queue *queue, const batchlas_gemm_task *task);

/* c = alpha op(a) op(b) + beta c by `gemm`, with a long inner dimension summed in blocks. Summed in one run,
 * equal terms all round the same way, and the error grows with k rather than with its root. */
typedef batchlas_status batchlas_gemm_function(batchlas_queue *, const batchlas_gemm_task *);
batchlas_status batchlas_sum_in_blocks(batchlas_queue *queue, batchlas_gemm_function *gemm,
                                       const batchlas_gemm_task *task);
