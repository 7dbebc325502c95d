/* gesvd through cuSOLVER, which sees only packed, scaled, finite and square copies. */
#include "cuda/svd/gesvd_vendor.h"
#include "core/chunks.h"
#include "cuda/vendor/svd.h"

/* cuSOLVER counts the entries of its workspace in 32 bits. */
enum { MOST_ITEMS = 16384 };

static batchlas_svd_items chunk_of(const batchlas_svd_items *all, int64_t first, int64_t count) {
    return (batchlas_svd_items){
        batchlas_view_chunk(&all->a, first, count),       batchlas_view_chunk(&all->s, first, count),
        batchlas_view_chunk(&all->u, first, count),       batchlas_view_chunk(&all->v, first, count),
        batchlas_advance(all->info, BATCHLAS_I32, first), all->vectors};
}

static batchlas_status solve_in_chunks(batchlas_queue *queue, const batchlas_svd_items *all) {
    const int64_t most = batchlas_min(batchlas_svd_is_batched(all) ? MOST_ITEMS : 1, all->a.batch);
    const batchlas_svd_items longest = chunk_of(all, 0, most);
    size_t bytes = 0;
    const batchlas_status status = batchlas_cusolver_gesvd_bytes(queue, &longest, &bytes);
    if (status)
        return status;
    batchlas_chunks chunks =
        batchlas_acquire(queue, (batchlas_need){.batch = all->a.batch, .most_items = most, .fixed = bytes + 1});
    while (batchlas_next_chunk(&chunks)) {
        const batchlas_svd_items chunk = chunk_of(all, chunks.first, chunks.count);
        chunks.status = batchlas_cusolver_gesvd(queue, &chunk, chunks.workspace);
    }
    return chunks.status;
}

batchlas_status batchlas_svd_by_vendor(batchlas_queue *queue, const batchlas_svd_problem *problem) {
    const batchlas_gesvd_task *task = &problem->task;
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const int64_t n = task->s.cols, count = task->s.batch;
    batchlas_svd_source x = problem->x;
    x.adjoint ^= problem->swapped;
    batchlas_svd_items p = {.a.rows = n, .vectors = task->vectors};
    /* In single precision, gesvdjBatched now and then gives a singular item a U that is far from unitary. */
    const batchlas_type wide = batchlas_is_complex(task->a.type) ? BATCHLAS_C128 : BATCHLAS_F64,
                        type = batchlas_svd_is_batched(&p) ? wide : task->a.type;
    p.a = batchlas_reserve_view(queue, type, n, n, count);
    p.s = batchlas_reserve_view(queue, batchlas_real_type(type), 1, n, count);
    const batchlas_view s =
        type == task->a.type ? p.s : batchlas_reserve_view(queue, task->s.type, 1, n, count);
    p.info = batchlas_reserve(queue, (size_t)count * sizeof(int32_t));
    /* gesvdjBatched uses these even without vectors. */
    const int64_t columns = task->vectors || batchlas_svd_is_batched(&p) ? n : 1;
    p.u = batchlas_reserve_view(queue, type, n, columns, count);
    p.v = batchlas_reserve_view(queue, type, n, columns, count);

    batchlas_status status = batchlas_svd_pack(gpu, &x, &p.a, NULL);
    if (!status)
        status = solve_in_chunks(queue, &p);
    if (!status && task->vectors)
        status = batchlas_svd_pack(gpu, &(batchlas_svd_source){.view = p.u}, &task->u, NULL);
    if (!status && task->vectors)
        status = batchlas_svd_pack(gpu, &(batchlas_svd_source){p.v, .adjoint = batchlas_svd_is_batched(&p)},
                                   &task->vh, NULL);
    if (!status && type != task->a.type)
        status = batchlas_svd_pack(gpu, &(batchlas_svd_source){.view = p.s}, &s, NULL);
    return status ? status : batchlas_svd_unpack(gpu, problem, s.data, p.info);
}
