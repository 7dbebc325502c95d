/* The CUDA back end's entries for memory in stream order. */
#pragma once

#include "core/backend.h"

batchlas_status batchlas_cuda_allocate_pooled(batchlas_queue *, size_t bytes, batchlas_block *);
batchlas_status batchlas_cuda_free_pooled(batchlas_queue *, batchlas_block *);

/* What has not been returned to the pool stays valid. */
void batchlas_pool_close(batchlas_queue *);
