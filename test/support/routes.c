#include "support/routes.h"

#if TEST_WITH_CUDA
#include "device/gpu.h"
#endif

int64_t own_syev_limit(batchlas_queue *queue, batchlas_type type) {
#if TEST_WITH_CUDA
    if (test_place() != ON_HOST && batchlas_gpu_of(queue)->card.shared_per_block <= 99 << 10)
        return type == BATCHLAS_F64 ? 768 : type == BATCHLAS_C128 ? 512 : OWN_SYEV_LIMIT;
#endif
    return OWN_SYEV_LIMIT;
}
