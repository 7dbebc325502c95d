/* The launcher of a kernel that is written as a user would write one, on public headers alone. */
#pragma once

#include <batchlas/batchlas.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For C64 items of at most 32 x 32: reverses the order of the active rows, and then copies the active part
 * of column 1 to `kept`, where the item has such a column. Returns CUDA's error code. */
int launch_user_kernel(batchlas_queue *queue, batchlas_view a, batchlas_vector_view kept);

/* For small C64 items: dense = sparse, entry by entry. */
int launch_user_csr_kernel(batchlas_queue *queue, batchlas_csr_view sparse, batchlas_view dense);

#ifdef __cplusplus
}
#endif
