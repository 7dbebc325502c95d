/* The whole of a CUDA queue. */
#pragma once

#include "cuda/runtime/failures.h"
#include "cuda/runtime/scope.h"

/* A vendor library's handle, made on first use by the file in vendor/ that calls the library. */
typedef struct batchlas_handle {
    void *state;
    void (*release)(void *state);
} batchlas_handle;

enum { BATCHLAS_CUBLAS, BATCHLAS_CUSOLVER, BATCHLAS_CUSPARSE, BATCHLAS_VENDOR_COUNT };

typedef struct batchlas_cuda_queue {
    batchlas_gpu gpu;
    batchlas_handle handles[BATCHLAS_VENDOR_COUNT];
    struct CUmemPoolHandle_st *pool; /* made on first use */
    bool owns_stream;
    int depth;            /* of the public calls in progress, since one may make others */
    batchlas_scope scope; /* of the outermost one */
    batchlas_failure_reader failure_reader;
} batchlas_cuda_queue;

static inline batchlas_cuda_queue *batchlas_cuda_queue_of(batchlas_queue *queue) {
    return (batchlas_cuda_queue *)queue;
}

/* Calls a function of the CUDA runtime, and gives its result as a status. */
#define BATCHLAS_CUDA_CALL(function, ...) batchlas_cuda_status(function(__VA_ARGS__), #function)

/* The status for a vendor library's failure. Those libraries allocate as they start and as they load their
 * kernels, and do not always say that memory was the cause, so on a nearly full card any failure counts as
 * that. */
batchlas_status batchlas_vendor_failure(const char *library, const char *what, int code, bool out_of_memory);

/* For calls whose failure cannot be returned. Keeps it from the caller's next cudaGetLastError. */
static inline bool batchlas_cuda_succeeded(cudaError_t error) {
    if (error && error != cudaErrorNotReady)
        (void)cudaGetLastError();
    return !error;
}
