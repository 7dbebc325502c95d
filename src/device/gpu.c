#include "device/gpu.h"

enum { SHARED_WITHOUT_OPT_IN = 48 * 1024 };

batchlas_status batchlas_cuda_status(cudaError_t error, const char *what) {
    if (error == cudaSuccess)
        return BATCHLAS_OK;
    (void)cudaGetLastError(); /* or the caller's next check would find our error */
    return batchlas_fail(error == cudaErrorMemoryAllocation ? BATCHLAS_OUT_OF_MEMORY : BATCHLAS_BACKEND_FAILURE,
                         "%s failed: %s", what, cudaGetErrorString(error));
}

batchlas_status batchlas_launch(batchlas_gpu *gpu, const void *kernel, int64_t blocks, int threads,
                                size_t shared_bytes, void *parameter) {
    if (gpu->base.sizing || !blocks)
        return BATCHLAS_OK;
    if (blocks > INT32_MAX || shared_bytes > (size_t)gpu->card.shared_per_block)
        return batchlas_fail(BATCHLAS_UNSUPPORTED,
                             "the card cannot run %" PRId64 " blocks with %zu bytes of shared memory", blocks,
                             shared_bytes);
    /* Always the card's limit, so that queues on other threads cannot lower it under this one. */
    if (shared_bytes > SHARED_WITHOUT_OPT_IN) {
        const batchlas_status status =
            batchlas_cuda_status(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                                      gpu->card.shared_per_block),
                                 "cudaFuncSetAttribute");
        if (status)
            return status;
    }
    const dim3 grid = {(unsigned)blocks, 1, 1}, block = {(unsigned)threads, 1, 1};
    return batchlas_cuda_status(
        cudaLaunchKernel(kernel, grid, block, &parameter, shared_bytes, gpu->base.stream), "cudaLaunchKernel");
}
