// One thread empties the record of failures, while the queue's kernels may still be adding to it.
#include "cuda/runtime/failures.h"

#include "device/launch.cuh"

namespace {

struct Drain {
    batchlas_record *record, *drained;
};

// Reporters write the key before the count, so reading in the other order finds a key for all that it counts.
__global__ void drain(Drain p) {
    const unsigned long long count = atomicExch(&p.record->count, 0ULL);
    if (!count)
        return;
    __threadfence();
    p.drained->first = max(p.drained->first, atomicExch(&p.record->first, 0ULL));
    p.drained->count += count;
}

} // namespace

batchlas_status batchlas_drain_record(batchlas_gpu *gpu, batchlas_record *drained) {
    return launch(gpu, drain, 1, 1, 0, Drain{gpu->record, drained});
}
