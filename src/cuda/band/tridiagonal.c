/* gtsv, gttrf and gttrs on the GPU. They have no vendor route, since cuSPARSE reports no singular item and
 * keeps no factors. */
#include "cuda/band/kernels.h"
#include "cuda/operations.h"
#include "cuda/runtime/info_buffer.h"
#include "cuda/runtime/route.h"

typedef struct tridiagonal_job {
    const batchlas_tridiagonal_task *task;
    batchlas_gtsv_plan plan;
} tridiagonal_job;

static batchlas_status launch_tridiagonal(batchlas_queue *queue, const batchlas_tridiagonal_task *t,
                                          const batchlas_gtsv_plan *plan, void *workspace,
                                          batchlas_info_sink sink) {
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    return t->pivots.type ? batchlas_tridiagonal_lu(gpu, t, sink)
                          : batchlas_gtsv_own(gpu, t, plan, workspace, sink);
}

static batchlas_status run_tridiagonal_chunk(batchlas_queue *queue, const void *argument,
                                             batchlas_info_chunk chunk) {
    const tridiagonal_job *job = argument;
    batchlas_tridiagonal_task t = *job->task;
    batchlas_view *const views[] = {&t.dl, &t.d, &t.du, &t.du2, &t.pivots, &t.b};
    for (size_t i = 0; i < sizeof views / sizeof(batchlas_view *); i++)
        *views[i] = batchlas_view_chunk(views[i], chunk.first, chunk.count);
    return launch_tridiagonal(queue, &t, &job->plan, chunk.workspace,
                              (batchlas_info_sink){.info_buffer = chunk.info_buffer});
}

batchlas_status batchlas_cuda_tridiagonal(batchlas_queue *queue, const batchlas_tridiagonal_task *t) {
    const batchlas_status status =
        batchlas_choose_route(
            queue, (batchlas_routes){.vendor_obstacle = "the tridiagonal routines have no vendor route"})
            .status;
    if (status)
        return status;
    const tridiagonal_job job = {t, t->pivots.type ? (batchlas_gtsv_plan){0}
                                                   : batchlas_plan_gtsv(batchlas_gpu_of(queue), t)};
    const size_t tiles = job.plan.on_chip ? 0 : job.plan.tile_bytes * (size_t)job.plan.most_blocks;
    if (!tiles && batchlas_systems_of(&t->b, t->steps) == 1)
        return launch_tridiagonal(queue, t, &job.plan, NULL, (batchlas_info_sink){.report = &t->report});
    return batchlas_with_info_buffer(queue, &(batchlas_info_job){run_tridiagonal_chunk, &job, t->d.batch,
                                                                 .fixed = tiles, .report = t->report});
}
