/* Which route is fastest for an LU task. The thresholds are measured on an H100. */
#pragma once

#include "cuda/lu/kernels.h"

bool batchlas_lu_fits_registers(const batchlas_lu_task *task);

batchlas_lu_block_plan batchlas_lu_block_plan_for(const batchlas_gpu *gpu, const batchlas_view *a);

/* The rest are for items of one size. */

/* Whether cuSOLVER, taking an item at a time, beats our routes. */
bool batchlas_lu_prefers_cusolver(const batchlas_view *a);

/* Whether panels and gemm beat a block for each item; and how many columns such a panel has. */
bool batchlas_lu_prefers_blocked(const batchlas_view *a);
int batchlas_lu_panel_columns(const batchlas_view *a);

/* Whether two calls of trsm beat the kernels that take a right-hand side at a time. */
bool batchlas_lu_prefers_trsm(const batchlas_gpu *gpu, const batchlas_view *b);
