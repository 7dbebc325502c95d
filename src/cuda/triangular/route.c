#include "cuda/triangular/route.h"

#include "cuda/triangular/kernels.h"

static const struct thresholds {
    int on_chip[2]; /* to this n for the lower and the upper triangle; above it too few items share a
                       multiprocessor */
    int fits;       /* the largest n that shared memory holds */
} table[] = {
    /* F32 */ {{160, 320}, 320},
    /* F64 */ {{80, 160}, 224},
    /* C64 */ {{96, 128}, 224},
    /* C128 */ {{64, 80}, 160},
};

/* Smaller batches leave the card partly idle, and an item's latency decides. */
static bool is_few(const batchlas_gpu *gpu, const batchlas_view *a) {
    return batchlas_planned_batch(gpu, a->batch) < 256;
}

/* A few right-hand sides are bound by reading the triangle, which a warp for each item does well. */
bool batchlas_trsm_prefers_halves(const batchlas_gpu *gpu, const batchlas_trsm_task *task) {
    const bool few = batchlas_trsm_count(task) <= BATCHLAS_TRSM_FEW;
    return few ? task->a.rows > 128 && is_few(gpu, &task->a) : task->a.rows > 64;
}

/* One item from n = 256, and one more each time that n doubles. */
bool batchlas_potrf_prefers_singles(const batchlas_view *a) {
    return a->batch < 16 && a->rows >> a->batch >= 128;
}

bool batchlas_potrf_prefers_blocks(const batchlas_gpu *gpu, const batchlas_cholesky_task *task) {
    const int fits = table[batchlas_type_index(task->a.type)].fits;
    return task->a.rows > (is_few(gpu, &task->a) ? batchlas_min(fits, 256) : 256);
}

bool batchlas_potrf_prefers_on_chip(const batchlas_gpu *gpu, const batchlas_cholesky_task *task) {
    return is_few(gpu, &task->a) ||
           task->a.rows <= table[batchlas_type_index(task->a.type)].on_chip[task->upper];
}

bool batchlas_posv_prefers_fusion(const batchlas_cholesky_task *task) { return task->b.cols <= 8; }
