// The steps of eigsh that look at its progress: the residuals of the Ritz pairs, and the decisions that follow.
#include "core/eigsh_control.h"
#include "cuda/operations.h"
#include "device/info.cuh"
#include "device/wide.cuh"
#include "device/work_group.cuh"

namespace {

constexpr int control_threads = 32;

struct Control {
    batchlas_eigsh_control_task task;
    Reporter report;
};

// A thread owns an item.
__global__ void __launch_bounds__(control_threads) control(const __grid_constant__ Control c) {
    const int64_t item = int64_t(blockIdx.x) * control_threads + threadIdx.x;
    if (item >= c.task.items.batch)
        return;
    const int32_t outcome = batchlas_control_item(&c.task, item);
    if (c.task.stage == BATCHLAS_REPORT)
        c.report(item, outcome);
    else if (outcome)
        atomicMax(c.task.progress, outcome);
}

template <class T> struct Residuals {
    GroupLayout layout;
    Batch<T> x, ax, bx, to, fresh;
    batchlas_eigsh_items items;
    bool preconditioned, quotients;
    uint64_t key;
    batchlas_mask mask;
};

// A group owns a column.
template <class T>
__global__ void __launch_bounds__(most_lanes) residuals(const __grid_constant__ Residuals<T> p) {
    using W = Wide<T>;
    WorkGroup group(p.layout);
    const int64_t n = p.x.shape.rows, item = group.exists ? group.work_item / p.x.shape.cols : 0,
                  col = group.work_item % p.x.shape.cols, place = item * p.items.pitch + col;
    const bool present = group.exists && batchlas_takes_part(p.mask, item),
               live = present && (p.quotients || col < p.items.ranks[item]);
    const batchlas_residual_scales scales =
        batchlas_residual_scales_of(p.items.states + item, n, p.preconditioned);
    const double value = live && !p.quotients ? p.items.sign * p.items.values[place] : 0;
    const T *__restrict__ const x = p.x.strided_at(0, col, item);
    const T *__restrict__ const ax = p.ax.strided_at(0, col, item);
    const T *__restrict__ const bx = p.bx.strided_at(0, col, item);
    T *__restrict__ const to = p.to.data ? p.to.strided_at(0, col, item) : nullptr;
    double sums[2] = {};
#pragma unroll 4
    for (int64_t i = group.lane; i < (live ? n : 0); i += group.count) {
        const W own = widen(x[i]), image = widen(bx[i]), r = widen(ax[i]) - value * image;
        sums[0] += p.quotients ? real_part(conjugate(own) * r) : squared_modulus(scales.of_norm * r);
        sums[1] += p.quotients ? real_part(conjugate(own) * image) : squared_modulus(scales.of_x * own);
        if (to)
            to[i] = convert<T>(scales.of_stored * r);
    }
#pragma unroll 1
    for (int64_t i = group.lane; i < (present && !live && p.fresh.data ? n : 0); i += group.count)
        *p.fresh.strided_at(i, col, item) = convert<T>(
            scales.of_random * random_entry<W>(p.key + uint64_t(p.items.states[item].steps), i, col));
    group.sum(sums);
    if (live && !group.lane && p.quotients)
        p.items.values[place] = sums[0] / sums[1];
    else if (live && !group.lane)
        p.items.norms[place] = p.items.states[item].a_norm * sqrt(sums[0] / sums[1]);
}

} // namespace

batchlas_status batchlas_cuda_eigsh_control(batchlas_queue *queue, const batchlas_eigsh_control_task *t) {
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    return launch(gpu, control, ceil_div<int64_t>(t->items.batch, control_threads), control_threads, 0,
                  Control{*t, Reporter::of(gpu, t->report)});
}

batchlas_status batchlas_cuda_residuals(batchlas_queue *queue, const batchlas_residuals_task *t) {
    const GroupLayout layout = GroupLayout::of(t->x.batch * t->x.cols, 2 * t->x.rows);
    return with_type(t->x.type, [&](auto zero) {
        using T = decltype(zero);
        return layout.run(queue, residuals<T>,
                          Residuals<T>{layout, Batch<T>::of(t->x), Batch<T>::of(t->ax), Batch<T>::of(t->bx),
                                       Batch<T>::of(t->to), Batch<T>::of(t->fresh), t->items, t->preconditioned,
                                       t->quotients, t->key, t->mask});
    });
}
