/* What the vendor's routines share. Handles are made on first use, and work on the queue's stream. */
#pragma once

#include "measure.h"
#include "operands.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <cusparse.h>

/* Abandons the case if a call to CUDA or to one of its libraries does not return 0. */
#define MUST_CUDA(call) must_succeed((int)(call), #call)
void must_succeed(int status, const char *call);

/* Calls the routine of the type, such as cublasDgemm for (BATCHLAS_F64, cublas, gemm). */
#define BY_TYPE(type, library, name, ...)                                                                      \
    ((type) == BATCHLAS_F32   ? (int)library##S##name(__VA_ARGS__)                                             \
     : (type) == BATCHLAS_F64 ? (int)library##D##name(__VA_ARGS__)                                             \
     : (type) == BATCHLAS_C64 ? (int)library##C##name(__VA_ARGS__)                                             \
                              : (int)library##Z##name(__VA_ARGS__))

cublasHandle_t blas_handle(void);
cusolverDnHandle_t solver_handle(void);
cusparseHandle_t sparse_handle(void);

cudaDataType cuda_type(batchlas_type type);

/* Host scalars of the type, aligned as cuBLAS needs them. */
const void *scalar_one(batchlas_type type);
const void *scalar_zero(void);

/* Device scratch that lasts until the next request; NULL if it would take more than half of the free memory. */
void *vendor_workspace(size_t bytes);

static inline void *item_data(batchlas_view view, int64_t item) { return batchlas_view_item(view, item).data; }

static inline void *pointers_of(batchlas_view over_pointers) {
    return (void *)over_pointers.indirection.pointers;
}

/* c = a b at full capacity, by gemmStridedBatched. */
bool strided_gemm(void *gemm_problem);
