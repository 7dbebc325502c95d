/* The factorisation through cuSOLVER, which sees only packed copies of the triangles. */
#pragma once

#include "cuda/runtime/info_buffer.h"

/* Sets the job's workspace and its most items, for potrfBatched or with `singles` for potrf. */
batchlas_status batchlas_potrf_vendor_needs(batchlas_queue *queue, const batchlas_view *a, bool singles,
                                            batchlas_info_job *job);

/* The task holds the part's items alone. */
batchlas_status batchlas_potrf_by_vendor(batchlas_queue *queue, const batchlas_cholesky_task *task,
                                         bool singles, batchlas_info_chunk chunk);
