/* The products as steps of other families. They need no workspace, and leave last_route as it was. */
#pragma once

#include "device/gpu.h"

/* On our kernels if the queue forces those, and otherwise on the faster route. */
batchlas_status batchlas_inner_gemm(batchlas_queue *queue, const batchlas_gemm_task *task);

/* The same, with a long inner dimension summed in blocks. Summed in one run, equal terms all round the same
 * way, and the error grows with k rather than with its root. With `by_cublas`, cuBLAS takes all the blocks that
 * it can. */
batchlas_status batchlas_inner_gemm_in_blocks(batchlas_queue *queue, const batchlas_gemm_task *task,
                                              bool by_cublas);

/* trmm, symm or a rank update, on our kernels. A trmm in place must have an order of at most
 * batchlas_gemm_tile. */
batchlas_status batchlas_structured_own(batchlas_queue *queue, const batchlas_structured_task *task);
