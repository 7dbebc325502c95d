#include "cuda/blas/blas.h"
#include "cuda/blas/kernels.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"

static batchlas_status gemm_step(batchlas_queue *queue, const batchlas_gemm_task *task, bool by_cublas) {
    const batchlas_route route = queue->route;
    const char *last_route = queue->last_route;
    if (batchlas_gemm_is_indirect(task)) /* cuBLAS would need workspace for its pointers */
        queue->route = BATCHLAS_ROUTE_OWN;
    else if (route != BATCHLAS_ROUTE_OWN)
        queue->route = by_cublas && !batchlas_dense_obstacle(&task->a, &task->b, &task->c)
                           ? BATCHLAS_ROUTE_VENDOR
                           : BATCHLAS_ROUTE_AUTO;
    const batchlas_status status = batchlas_cuda_gemm(queue, task);
    queue->route = route;
    queue->last_route = last_route;
    return status;
}

batchlas_status batchlas_inner_gemm(batchlas_queue *queue, const batchlas_gemm_task *task) {
    return gemm_step(queue, task, false);
}

static batchlas_view inner_block(batchlas_view v, bool of_rows, int64_t first, int64_t count) {
    return of_rows ? batchlas_block_at(v, first, 0, count, v.cols)
                   : batchlas_block_at(v, 0, first, v.rows, count);
}

batchlas_status batchlas_inner_gemm_in_blocks(batchlas_queue *queue, const batchlas_gemm_task *task,
                                              bool by_cublas) {
    /* The bias falls in proportion to the number of blocks, and each block is a launch. */
    enum { SHORTEST = 256, MOST_BLOCKS = 16 };
    const int64_t length =
        batchlas_max(SHORTEST, batchlas_round_up(batchlas_ceil_div(task->k, MOST_BLOCKS), 32));
    batchlas_gemm_task block = *task;
    batchlas_status status = BATCHLAS_OK;
    for (int64_t first = 0; !status && first < task->k; first += length) {
        block.k = batchlas_min(length, task->k - first);
        block.a = inner_block(task->a, task->trans_a != BATCHLAS_NO_TRANS, first, block.k);
        block.b = inner_block(task->b, task->trans_b == BATCHLAS_NO_TRANS, first, block.k);
        status = gemm_step(queue, &block, by_cublas);
        block.beta = batchlas_real(1);
    }
    return status;
}
