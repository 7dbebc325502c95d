// The numeric set-up of preconditioners, and their application alone. A block owns an item, and a thread a row.
#include "cuda/iterative/operator.cuh"
#include "cuda/iterative/precondition.cuh"
#include "cuda/operations.h"
#include "device/info.cuh"
#include "device/launch.cuh"
#include <batchlas/detail/substitution.cuh>

namespace {

constexpr int most_threads = 512;

template <class T> struct SetupPlan {
    batchlas_setup_step step;
    Operator<T> a;
    batchlas_approximate_inverse m;
    int n;
    const int32_t *block_infos;
    Reporter report;
};

template <class T> struct Setup {
    const SetupPlan<T> &plan;
    const batchlas_approximate_inverse &m = plan.m;
    const int64_t item = blockIdx.x;
    T *const values = static_cast<T *>(m.values) + item * m.item_values;
    int32_t *const info = shared_memory<int32_t>();

    template <class Body> BATCHLAS_DEVICE_FUNCTION void each(int count, Body body) const {
#pragma unroll 1
        for (int i = int(threadIdx.x); i < count; i += int(blockDim.x))
            body(i);
    }

    // Over the identity, which stays as the padding.
    BATCHLAS_DEVICE_FUNCTION void gather_blocks() const {
        each(plan.a.is_sound(item) ? plan.n : 0, [&](int row) {
            const int own = m.block_of_row[row], first = m.block_starts[own];
            T *const line = values + (int64_t(own) * m.block * m.block + row - first);
            line[(row - first) * m.block] = T{};
            plan.a.each_entry(item, row, first, m.block_starts[own + 1], [&](int col, T x) {
                line[(col - first) * m.block] = line[(col - first) * m.block] + x;
            });
        });
    }

    BATCHLAS_DEVICE_FUNCTION void merge_block_infos() const {
        each(m.block_count, [&](int own) {
            const int32_t found = plan.block_infos[item * m.block_count + own];
            merge_info_into(info, found > 0 ? m.block_starts[own] + found : found);
        });
    }

    BATCHLAS_DEVICE_FUNCTION void add(int row, int col, T x) const {
        if (const int at = batchlas_factor_entry(&m, row, col); at >= 0)
            values[at] = values[at] + x;
    }

    // Doolittle's method on the row's own pattern. A bad pivot's inverse is 0, which keeps later rows finite.
    BATCHLAS_DEVICE_FUNCTION void eliminate(int row) const {
        const int diagonal = m.diagonals[row];
#pragma unroll 1
        for (int at = m.offsets[row]; at < diagonal; at++) {
            const int k = m.columns[at];
            const T multiplier = values[at] = values[at] * values[m.diagonals[k]];
#pragma unroll 1
            for (int above = m.diagonals[k] + 1; above < m.offsets[k + 1]; above++)
                add(row, m.columns[above], -(multiplier * values[above]));
        }
        const T pivot = m.kind == BATCHLAS_IC ? number<T>(real_part(values[diagonal])) : values[diagonal];
        const bool bad = m.kind == BATCHLAS_IC ? real_part(pivot) <= 0 : is_zero(pivot);
        values[diagonal] = bad ? T{} : PivotDivider<T>::of(pivot)(number<T>(1));
        merge_info_into(info, bad ? row + 1 : 0);
    }

    BATCHLAS_DEVICE_FUNCTION void factor() const {
        const bool hermitian = m.kind == BATCHLAS_IC;
        each(int(m.item_values), [&](int at) { values[at] = T{}; });
        __syncthreads();
        each(plan.n, [&](int row) {
            plan.a.each_entry(item, row, 0, hermitian ? row + 1 : plan.n, [&](int col, T x) {
                add(row, col, x);
                if (hermitian && col != row)
                    add(col, row, conjugate(x));
            });
        });
        __syncthreads();
        Preconditioner<T>::by_levels(m.lower, [&](int row) { eliminate(row); });
        each(int(m.item_values),
             [&](int at) { merge_info_into(info, is_finite(values[at]) ? 0 : BATCHLAS_INFO_NOT_FINITE); });
    }
};

template <class T>
__global__ void __launch_bounds__(most_threads) set_up(const __grid_constant__ SetupPlan<T> plan) {
    const Setup<T> setup = {plan};
    if (plan.step == BATCHLAS_GATHER_BLOCKS)
        return setup.gather_blocks();
    if (!threadIdx.x)
        *setup.info = plan.a.is_sound(setup.item) ? 0 : BATCHLAS_INFO_SHAPES_DISAGREE;
    __syncthreads();
    if (plan.step == BATCHLAS_MERGE_BLOCK_INFOS)
        setup.merge_block_infos();
    else
        setup.factor();
    __syncthreads();
    if (!threadIdx.x)
        plan.report(setup.item, plan.m.infos[setup.item] = *setup.info);
}

template <class T> struct ApplyPlan {
    batchlas_approximate_inverse m;
    Batch<T> b, x;
    Reporter report;
    batchlas_mask mask;
    unsigned blocks; // for an item: one where it is reported, and otherwise one for each column
};

template <class T>
__global__ void __launch_bounds__(most_threads) precondition(const __grid_constant__ ApplyPlan<T> p) {
    const int64_t item = blockIdx.x / p.blocks;
    if (!batchlas_takes_part(p.mask, item))
        return;
    const int n = int(p.b.shape.rows);
    const bool sound = p.b.rows(item) >= 0 && p.x.rows(item) >= 0;
    const int32_t failed = p.m.infos[batchlas_preconditioner_item(&p.m, item)];
    bool finite = true;
    for (int64_t col = blockIdx.x % p.blocks; sound && n && col < p.b.shape.cols; col += p.blocks) {
        T *const x = p.x.at(0, col, item);
        if (!failed)
            Preconditioner<T>(p.m, item).apply(p.b.at(0, col, item), x, n, 0, 1);
        for (int row = int(threadIdx.x); row < n; row += int(blockDim.x))
            finite &= is_finite(failed ? x[row] = T{} : x[row]);
    }
    finite = __syncthreads_and(finite);
    if (!threadIdx.x && !p.mask.levels)
        p.report(item, !sound ? BATCHLAS_INFO_SHAPES_DISAGREE : finite ? failed : BATCHLAS_INFO_NOT_FINITE);
}

int threads_for(const batchlas_approximate_inverse &m, int64_t rows) {
    return max_of(Group::covering(m.lower.count > 8 ? 2 * rows / m.lower.count : rows / 4, most_threads),
                  warp_size);
}

} // namespace

extern "C" batchlas_status batchlas_cuda_set_up(batchlas_queue *queue, const batchlas_setup_task *t) {
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    return with_type(t->type, [&](auto zero) {
        using T = decltype(zero);
        return launch(gpu, set_up<T>, t->batch, threads_for(t->m, t->n), sizeof(int32_t),
                      SetupPlan<T>{t->step, Operator<T>::of(t->a), t->m, int(t->n), t->block_infos,
                                   Reporter::of(gpu, t->report)});
    });
}

extern "C" batchlas_status batchlas_cuda_precondition(batchlas_queue *queue,
                                                      const batchlas_precondition_task *t) {
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    return with_type(t->b.type, [&](auto zero) {
        using T = decltype(zero);
        const unsigned blocks = t->mask.levels ? unsigned(t->b.cols) : 1;
        return launch(gpu, precondition<T>, t->b.batch * blocks, threads_for(t->m, t->b.rows), 0,
                      ApplyPlan<T>{t->m, Batch<T>::of(t->b), Batch<T>::of(t->x), Reporter::of(gpu, t->report),
                                   t->mask, blocks});
    });
}
