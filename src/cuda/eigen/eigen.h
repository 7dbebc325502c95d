/* What other families may ask of the eigensolvers. */
#pragma once

#include "device/gpu.h"

/* Whether the card's shared memory lets our own kernels find the eigenvectors of such items. */
bool batchlas_own_syev_serves(const batchlas_gpu *gpu, batchlas_type type, int64_t n);
