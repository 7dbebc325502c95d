/* The routes of trsm and the Cholesky routines. The thresholds are measured on an H100, where trsmBatched and
 * potrfBatched are slower than these and so run only when forced. */
#pragma once

#include "device/gpu.h"

/* Whether to halve the triangle, with a gemm between the halves, rather than solve in one launch. */
bool batchlas_trsm_prefers_halves(const batchlas_gpu *gpu, const batchlas_trsm_task *task);

/* Whether to give the items one by one to cuSOLVER's potrf. */
bool batchlas_potrf_prefers_singles(const batchlas_view *a);

/* Whether to factor in blocks of BATCHLAS_POTRF_BLOCK columns, with gemm and trsm between them. */
enum { BATCHLAS_POTRF_BLOCK = 128 };
bool batchlas_potrf_prefers_blocks(const batchlas_gpu *gpu, const batchlas_cholesky_task *task);

/* Whether the kernel with a block for each item should hold it in shared memory. */
bool batchlas_potrf_prefers_on_chip(const batchlas_gpu *gpu, const batchlas_cholesky_task *task);

/* Whether posv of small items should solve in the kernel that factors. */
bool batchlas_posv_prefers_fusion(const batchlas_cholesky_task *task);
