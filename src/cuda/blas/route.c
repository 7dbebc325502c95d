#include "cuda/blas/route.h"

/* cuBLAS is at its best on whole tiles of 32, so it wins just below each multiple and loses just above, until
 * it wins for good. In double it is slower where columns do not begin on 16-byte vectors. */
bool batchlas_gemm_prefers_vendor(const batchlas_gemm_task *task) {
    static const int own[][4] = {
        /* Ours serves from 1, from 33, from 65 and from 129, to these sizes. */
        /* F32 */ {32, 52, 80, 140},
        /* F64 */ {27, 39, 0, 0},
        /* C64 */ {30, 52, 72, 0},
        /* C128 */ {28, 48, 0, 0},
    };
    const int64_t size = batchlas_max(batchlas_max(task->c.rows, task->c.cols), task->k);
    /* A few small items take less time than a call of cuBLAS spends on the host. */
    if (size <= 64 && task->c.batch <= 128)
        return false;
    if (task->c.type == BATCHLAS_F64 && (task->a.ld | task->b.ld) % 2)
        return size > 48;
    return size > own[batchlas_type_index(task->c.type)][(size > 32) + (size > 64) + (size > 128)];
}

/* cuBLAS leads on long columns that are not transposed. And ours gives an entry of y one warp at most, so a few
 * long sums leave the card idle; that limit is an estimate. */
bool batchlas_gemv_prefers_vendor(const batchlas_gemv_task *task) {
    const batchlas_view *a = &task->a;
    const bool large = task->trans == BATCHLAS_NO_TRANS && a->cols >= 64 &&
                       a->rows >= 1280 / (int64_t)batchlas_type_size(a->type);
    return large || (task->x.cols >= 1024 && task->y.cols * a->batch < 4096);
}

bool batchlas_structured_prefers_vendor(const batchlas_structured_task *task) {
    /* Ours serves to this order of the square operand, by type and form. Measured on square items. */
    static const int own[][4] = {
        /* F32 */ {64, 64, 96, 64},
        /* F64 */ {64, 64, 48, 64},
        /* C64 */ {52, 52, 56, 64},
        /* C128 */ {40, 40, 44, 32},
    };
    const batchlas_view *c = &task->product.c;
    return (task->right ? c->cols : c->rows) > own[batchlas_type_index(c->type)][task->form];
}
