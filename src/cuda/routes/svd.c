/* The thresholds come from counts of instructions. A sweep on an H100 holds them against the vendor. */
#include "cuda/routes/svd.h"

#include "cuda/vendor_routes.h"

enum { WARP = 32 };

/* QR shortens the columns, and supplies the further vectors of the full form. It also spares an ill-conditioned
 * item most of its sweeps. Having no pivots, it must be done twice if that is to hold for graded or dependent
 * columns: at n = 128 these take over 50 sweeps after one factorisation. */
batchlas_svd_route batchlas_route_to_decompose(const batchlas_gpu *gpu, const batchlas_gesvd_task *task) {
    const int64_t k = task->s.cols, length = batchlas_max(task->a.rows, task->a.cols);
    if (batchlas_vendor_is_forced(&gpu->base) ||
        (gpu->base.route == BATCHLAS_ROUTE_AUTO && k > BATCHLAS_SVD_LARGEST))
        return (batchlas_svd_route){1, true};
    const bool thin = task->u.cols <= k && task->vh.rows <= k;
    const bool direct = thin && length <= (k <= 4 ? 256 : k <= 8 ? 64 : 32);
    return (batchlas_svd_route){direct ? 0 : k <= 32 ? 1 : 2, false};
}

/* The least number of entries that has a kernel, and lets so many lanes hold a column. */
static int entries_for(int rows, int lanes, int step) {
    const int entries = (int)batchlas_round_up(batchlas_ceil_div(rows, lanes), step);
    return entries <= 4 * step ? entries : BATCHLAS_SVD_MOST_ENTRIES;
}

/* Every lane of a group works out the rotation, so the fewer the better, as long as they fill the card. */
static int lanes_for(const batchlas_gpu *gpu, int rows, int pairs, int64_t batch, int step) {
    int lanes = 1;
    while (lanes < WARP && 4 * step * lanes < rows)
        lanes *= 2;
    while (lanes < WARP && step * lanes < rows && pairs * lanes <= 128 &&
           batch * pairs * lanes <= INT64_C(128) * gpu->multiprocessors)
        lanes *= 2;
    return lanes;
}

/* Teams that would leave much of a warp idle share up to three. */
static int teams_for(int size) {
    for (int threads = WARP; threads <= 3 * WARP; threads += WARP)
        if (threads % size <= threads / 8)
            return threads / size;
    return 1;
}

batchlas_svd_plan batchlas_svd_plan_for(const batchlas_gpu *gpu, const batchlas_svd_problem *problem) {
    const batchlas_gesvd_task *task = &problem->task;
    const int rows = (int)batchlas_max(problem->x.view.rows, problem->x.view.cols), cols = (int)task->s.cols;
    const int scalar = (int)batchlas_type_size(task->a.type), step = BATCHLAS_SVD_ENTRY_STEP(scalar);
    const int pairs = (cols + 1) / 2, lanes = lanes_for(gpu, rows, pairs, task->a.batch, step);
    const int entries = entries_for(rows, lanes, step);
    const int part = BATCHLAS_SVD_PART_BYTES(scalar, entries, task->vectors);
    const int64_t threads =
        batchlas_min(BATCHLAS_SVD_MOST_THREADS(part), gpu->shared_per_block / (part + 8) / WARP * WARP);
    const int turns = (int)batchlas_ceil_div(pairs, threads / lanes);
    const int groups = (int)batchlas_ceil_div(pairs, turns);
    const int blocks = (int)batchlas_max(batchlas_min(turns, gpu->multiprocessors / task->a.batch), 1);
    return (batchlas_svd_plan){entries,   lanes, groups, turns > 1 ? 1 : teams_for(groups * lanes),
                               2 * turns, blocks};
}
