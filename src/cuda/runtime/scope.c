#include "cuda/runtime/scope.h"

#include "cuda/runtime/queue.h"
#include "cuda/vendor/context.h"

batchlas_status batchlas_scope_open(batchlas_scope *scope, int device) {
    int current = device;
    batchlas_status status = BATCHLAS_CUDA_CALL(cudaGetDevice, &current);
    *scope = (batchlas_scope){.switched = current != device, .capture_mode = cudaStreamCaptureModeRelaxed};
    if (!status && scope->switched)
        status = batchlas_push_context(device);
    if (!status)
        batchlas_cuda_succeeded(cudaThreadExchangeStreamCaptureMode(&scope->capture_mode));
    return status;
}

void batchlas_scope_close(batchlas_scope *scope) {
    batchlas_cuda_succeeded(cudaThreadExchangeStreamCaptureMode(&scope->capture_mode));
    if (scope->switched)
        batchlas_pop_context();
}
