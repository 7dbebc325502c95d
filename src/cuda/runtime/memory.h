/* The CUDA back end's entries for memory. */
#pragma once

#include "device/gpu.h"

batchlas_status batchlas_cuda_allocate(batchlas_queue *, size_t bytes, batchlas_memory, batchlas_block *);
size_t batchlas_cuda_free_bytes(batchlas_queue *);
batchlas_place batchlas_cuda_locate(batchlas_queue *, const void *address);
batchlas_status batchlas_cuda_transfer(batchlas_queue *, void *to, const void *from, size_t bytes);
batchlas_status batchlas_cuda_advise(batchlas_queue *, const void *data, size_t bytes, batchlas_advice);
