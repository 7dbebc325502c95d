#include "cuda/blas/blas.h"

#include "cuda/operations.h"

batchlas_status batchlas_inner_gemm(batchlas_queue *queue, const batchlas_gemm_task *task) {
    const batchlas_route route = queue->route;
    const char *last_route = queue->last_route;
    queue->route = route == BATCHLAS_ROUTE_OWN ? route : BATCHLAS_ROUTE_AUTO;
    const batchlas_status status = batchlas_cuda_gemm(queue, task);
    queue->route = route;
    queue->last_route = last_route;
    return status;
}

static batchlas_view inner_part(batchlas_view v, bool of_rows, int64_t first, int64_t count) {
    return of_rows ? batchlas_block_at(v, first, 0, count, v.cols)
                   : batchlas_block_at(v, 0, first, v.rows, count);
}

batchlas_status batchlas_sum_in_blocks(batchlas_queue *queue, batchlas_gemm_function *gemm,
                                       const batchlas_gemm_task *task) {
    /* The bias falls in proportion to the number of blocks, and each block is a launch. */
    enum { SHORTEST = 256, MOST_BLOCKS = 16 };
    const int64_t length =
        batchlas_max(SHORTEST, batchlas_round_up(batchlas_ceil_div(task->k, MOST_BLOCKS), 32));
    batchlas_gemm_task block = *task;
    batchlas_status status = BATCHLAS_OK;
    for (int64_t first = 0; !status && first < task->k; first += length) {
        block.k = batchlas_min(length, task->k - first);
        block.a = inner_part(task->a, task->trans_a != BATCHLAS_NO_TRANS, first, block.k);
        block.b = inner_part(task->b, task->trans_b == BATCHLAS_NO_TRANS, first, block.k);
        status = gemm(queue, &block);
        block.beta = batchlas_real(1);
    }
    return status;
}
