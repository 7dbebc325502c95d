#include "cuda/sparse/route.h"

/* Our kernels give a transposed item one warp per column of c, and a row at most one block, so a few large
 * items or huge rows leave the card idle. They also sum long columns in place, which is slow once c outgrows
 * the L2 cache. The limits were measured on an H100. */
bool batchlas_spmm_prefers_vendor(const batchlas_spmm_task *task) {
    const batchlas_csr_view *a = &task->a;
    if (task->trans == BATCHLAS_NO_TRANS) {
        const int64_t rows = a->batch * a->rows;
        return a->capacity / a->rows >= 32768 && rows <= 256 && (rows >= 16 || task->c.cols == 1);
    }
    const int64_t column_bytes = task->c.rows * (int64_t)batchlas_type_size(a->type);
    const bool few = a->batch <= batchlas_min(256, a->capacity / 128),
               uncached = column_bytes > 8192 && column_bytes * task->c.cols * a->batch > 32 << 20;
    return a->capacity >= 12288 && (few || uncached);
}
