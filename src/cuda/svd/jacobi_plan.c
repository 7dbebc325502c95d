#include "cuda/svd/jacobi_plan.h"

#include "cuda/tuning/tuning.h"

enum { WARP = 32 };

/* The least number of entries that has a kernel, and lets so many lanes hold a column. */
static int entries_for(int rows, int lanes, int step) {
    const int entries = (int)batchlas_round_up(batchlas_ceil_div(rows, lanes), step);
    return entries <= 4 * step   ? entries
           : entries <= 8 * step ? (int)batchlas_round_up(entries, INT64_C(2) * step)
                                 : BATCHLAS_SVD_MOST_ENTRIES;
}

/* The longest subgroup of which a warp holds as many as it does of this one. */
static int filled(int64_t lanes) { return WARP / (WARP / (int)batchlas_min(lanes, WARP)); }

/* Groups that would leave much of a warp idle share up to three. */
static int groups_for(int subgroups, int lanes) {
    const int per_warp = WARP / lanes;
    for (int places = per_warp; places <= 3 * per_warp; places += per_warp)
        if (places % subgroups <= places / 8)
            return places / subgroups;
    return 1;
}

/* The warps that a multiprocessor holds, and so the most in a block. */
static int most_warps(const batchlas_gpu *gpu, const batchlas_svd_problem *p, int entries) {
    const int slot =
        BATCHLAS_SVD_SLOT_BYTES((int)batchlas_type_size(p->task.a.type), entries, batchlas_svd_accumulates(p));
    return (int)batchlas_min(BATCHLAS_SVD_MOST_THREADS(slot), gpu->card.shared_per_block / (slot + 8)) / WARP;
}

static batchlas_svd_plan plan_with(const batchlas_gpu *gpu, const batchlas_svd_problem *p, int rows,
                                   int lanes) {
    const batchlas_gesvd_task *task = &p->task;
    const int scalar = (int)batchlas_type_size(task->a.type), pairs = ((int)task->s.cols + 1) / 2;
    const int entries = entries_for(rows, lanes, BATCHLAS_SVD_ENTRY_STEP(scalar));
    const int64_t warps = most_warps(gpu, p, entries);
    const int turns = (int)batchlas_ceil_div(pairs, warps * (WARP / lanes));
    const int subgroups = (int)batchlas_ceil_div(pairs, turns);
    const int blocks = (int)batchlas_max(
        batchlas_min(turns, gpu->card.multiprocessors / batchlas_planned_batch(gpu, task->a.batch)), 1);
    return (batchlas_svd_plan){entries,   lanes, subgroups, turns > 1 ? 1 : groups_for(subgroups, lanes),
                               2 * turns, blocks};
}

/* Of a sweep: its steps, times an item's share of a multiprocessor's warps, times their work in a step. */
static double cost_of(const batchlas_gpu *gpu, const batchlas_svd_problem *p, batchlas_svd_plan plan) {
    const int warps = most_warps(gpu, p, plan.entries);
    const int64_t blocks = warps / batchlas_ceil_div((int64_t)plan.groups * plan.subgroups, WARP / plan.lanes);
    return warps / (double)(blocks * plan.groups) * plan.panels * plan.panels * plan.subgroups *
           (plan.entries + batchlas_tuning_for(&gpu->card, p->task.a.type).svd.rotation_cost);
}

batchlas_svd_plan batchlas_svd_plan_for(const batchlas_gpu *gpu, const batchlas_svd_problem *problem) {
    const batchlas_gesvd_task *task = &problem->task;
    const int rows = (int)batchlas_max(problem->x.view.rows, problem->x.view.cols);
    const int step = BATCHLAS_SVD_ENTRY_STEP((int)batchlas_type_size(task->a.type));
    const int64_t pairs = (task->s.cols + 1) / 2;
    const int fewest = filled(batchlas_ceil_div(rows, (int64_t)step * (problem->triangle_of_two_qrs ? 8 : 4)));
    batchlas_svd_plan plan = plan_with(gpu, problem, rows, fewest);
    /* Longer subgroups may waste fewer lanes, or need no panels. Short columns have no kernel with panels. */
    const batchlas_svd_plan longer = plan_with(gpu, problem, rows, filled(fewest + 1));
    if (cost_of(gpu, problem, longer) < cost_of(gpu, problem, plan) &&
        (longer.panels == 2 || longer.entries > 4 * step))
        plan = longer;
    /* Where the batch does not fill the card, more lanes shorten each step. */
    const int64_t threads = batchlas_tuning_for(&gpu->card, task->a.type).svd.short_step_threads;
    while (plan.lanes < WARP && plan.entries > step && pairs * plan.lanes <= threads &&
           batchlas_planned_batch(gpu, task->a.batch) * pairs * plan.lanes <=
               threads * gpu->card.multiprocessors)
        plan = plan_with(gpu, problem, rows, filled(INT64_C(2) * plan.lanes));
    return plan;
}
