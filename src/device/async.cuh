// The ends of asynchronous copies to shared memory. After these, the whole warp or block sees the data.
#pragma once

#include "device/number.cuh"

namespace {

BATCHLAS_DEVICE_FUNCTION void await_copies_in_warp() {
    commit_copies();
    wait_for_copies();
    __syncwarp();
}

BATCHLAS_DEVICE_FUNCTION void await_copies_in_block() {
    commit_copies();
    wait_for_copies();
    __syncthreads();
}

} // namespace
