// The steps of core/tasks/spectra.h. A group owns an item, and its first lane writes what there is one of.
#include "cuda/operations.h"
#include "device/info.cuh"
#include "device/wide.cuh"
#include "device/work_group.cuh"

namespace {

template <class R> struct Extremes {
    GroupLayout layout;
    Batch<R> values, result;
    const int32_t *infos;
    bool condition;
    Reporter report;
};

template <class R>
__global__ void __launch_bounds__(least_block) extremes(const __grid_constant__ Extremes<R> p) {
    const WorkGroup group(p.layout);
    const int64_t item = group.work_item, count = group.exists ? p.values.cols(item) : -1;
    if (count < 0)
        return;
    const int32_t info = count ? p.infos[item] : 0;
    p.result(0, 0, item) =
        R(info          ? NAN
          : !count      ? p.condition
          : p.condition ? batchlas_condition_of(p.values(0, 0, item), p.values(0, count - 1, item))
                        : p.values(0, 0, item));
    p.report(item, p.condition ? info : 0);
}

template <class R> struct Graded {
    GroupLayout layout;
    R *values;
    double condition;
};

template <class R>
__global__ void __launch_bounds__(least_block) fill_graded(const __grid_constant__ Graded<R> p) {
    const WorkGroup group(p.layout);
    if (group.exists)
        p.values[group.work_item] = R(batchlas_graded_value(p.condition, group.work_item, p.layout.work_items));
}

template <class T> struct Selection {
    GroupLayout layout;
    Batch<Real<T>> all_w, w;
    Batch<T> all_v, v;
    Batch<int32_t> counts;
    double low, high;
    const int32_t *infos;
    Reporter report;
};

template <class T>
__global__ void __launch_bounds__(most_lanes) select_pairs(const __grid_constant__ Selection<T> p) {
    WorkGroup group(p.layout);
    const int64_t item = group.work_item, n = group.exists ? p.all_w.cols(item) : -1;
    const int32_t failed = n > 0 ? p.infos[item] : 0;
    int below[2] = {};
#pragma unroll 1
    for (int64_t j = group.lane; !failed && j < n; j += group.count) {
        below[0] += p.all_w(0, j, item) <= p.low;
        below[1] += p.all_w(0, j, item) <= p.high;
    }
    group.sum(below);
    if (n < 0)
        return;
    const int64_t count = below[1] - below[0], room = p.w.cols(item), kept = min_of(count, room);
#pragma unroll 1
    for (int64_t j = group.lane; j < (failed ? room : kept); j += group.count)
        p.w(0, j, item) = failed ? NAN : p.all_w(0, below[0] + j, item);
    if (p.v.exists() && kept) {
        const Matrix<T> from = p.all_v.columns(item).from(0, below[0]), to = p.v.columns(item);
        group.each_entry<2>(
            n, kept, [&](int64_t i, int64_t j) { return from(i, j); },
            [&](int64_t i, int64_t j, T x) { to(i, j) = x; });
    }
    if (group.lane)
        return;
    p.counts(0, 0, item) = int32_t(count);
    p.report(item, failed ? min_of(failed, int32_t(n)) : count > room ? int32_t(n) + 1 : 0);
}

template <class T> struct Estimate {
    GroupLayout layout;
    batchlas_estimate_stage stage;
    Batch<T> factors, x;
    Batch<Real<T>> norms, reciprocals;
    double *estimates;
    const batchlas_scaling *input;
    Reporter report;
};

template <class T>
__global__ void __launch_bounds__(most_lanes) estimate(const __grid_constant__ Estimate<T> p) {
    WorkGroup group(p.layout);
    const int64_t item = group.work_item, n = group.exists ? p.x.sound_rows(item) : -1;
    const double norm = n >= 0 ? p.norms(0, 0, item) : 0, root = sqrt(norm);
    const Matrix<T> x = n > 0 ? p.x.columns(item) : Matrix<T>{};
    double sums[2] = {}, peak[1] = {};
    int place[1] = {-INT32_MAX}; // negated, so that the first wins a tie
#pragma unroll 1
    for (int64_t i = group.lane; i < n; i += group.count) {
        if (p.stage == BATCHLAS_START_ESTIMATE) {
            sums[0] += is_zero(p.factors(i, i, item)) ? INFINITY : 0;
            x(i, 0) = number<T>(Real<T>(root * batchlas_estimator_start(i, 0, n)));
            x(i, 1) = number<T>(Real<T>(root * batchlas_estimator_start(i, 1, n)));
            continue;
        }
        const double size = modulus_of(widen(x(i, 0)));
        sums[0] += size;
        sums[1] += p.stage == BATCHLAS_TAKE_FIRST_SIGNS ? modulus_of(widen(x(i, 1))) : 0;
        place[0] = size > peak[0] ? -int(i) : place[0];
        peak[0] = max_of(peak[0], size);
        x(i, 0) = p.stage == BATCHLAS_TAKE_PEAK ? T{}
                  : size > DBL_MIN              ? convert<T>(root * (1 / size * widen(x(i, 0))))
                                                : number<T>(Real<T>(root));
    }
    const double own_peak = peak[0];
    group.maximum(peak);
    place[0] = own_peak == peak[0] ? place[0] : -INT32_MAX;
    group.maximum(place);
    group.sum(sums);
    if (n < 0)
        return;
    if (p.stage == BATCHLAS_TAKE_PEAK) {
        if (-place[0] < n && -place[0] % group.count == group.lane)
            x(-place[0], 0) = number<T>(Real<T>(root));
        return;
    }
    if (group.lane)
        return;
    double &best = p.estimates[item];
    best = batchlas_raised_estimate(
        batchlas_raised_estimate(p.stage == BATCHLAS_START_ESTIMATE ? 0 : best, sums[0]), sums[1]);
    if (p.stage != BATCHLAS_END_ESTIMATE)
        return;
    const int32_t info = batchlas_estimate_info(p.input[item], norm);
    p.reciprocals(0, 0, item) = Real<T>(info ? NAN : batchlas_reciprocal_condition(best, norm, n));
    p.report(item, info);
}

template <class Body> batchlas_status with_real_type(batchlas_type type, Body body) {
    return batchlas_is_single(type) ? body(float{}) : body(double{});
}

} // namespace

batchlas_status batchlas_cuda_extremes(batchlas_queue *queue, const batchlas_extremes_task *t) {
    const GroupLayout layout = GroupLayout::of(t->values.batch, 1);
    return with_real_type(t->values.type, [&](auto zero) {
        using R = decltype(zero);
        return layout.run(queue, extremes<R>,
                          Extremes<R>{layout, Batch<R>::of(t->values), Batch<R>::of(t->result), t->infos,
                                      t->condition, Reporter::of(batchlas_gpu_of(queue), t->report)});
    });
}

batchlas_status batchlas_cuda_fill_graded(batchlas_queue *queue, const batchlas_graded_task *t) {
    const GroupLayout layout = GroupLayout::of(t->values.cols, 1);
    return with_real_type(t->values.type, [&](auto zero) {
        using R = decltype(zero);
        return layout.run(queue, fill_graded<R>,
                          Graded<R>{layout, static_cast<R *>(t->values.data), t->condition});
    });
}

batchlas_status batchlas_cuda_select(batchlas_queue *queue, const batchlas_select_task *t) {
    const GroupLayout layout = GroupLayout::of(t->all_w.batch, t->all_w.cols + t->v.rows * t->v.cols);
    return with_type(t->all_v.type, [&](auto zero) {
        using T = decltype(zero);
        using R = Real<T>;
        return layout.run(queue, select_pairs<T>,
                          Selection<T>{layout, Batch<R>::of(t->all_w), Batch<R>::of(t->w),
                                       Batch<T>::of(t->all_v), Batch<T>::of(t->v),
                                       Batch<int32_t>::of(t->counts), t->low, t->high, t->infos,
                                       Reporter::of(batchlas_gpu_of(queue), t->report)});
    });
}

batchlas_status batchlas_cuda_estimate(batchlas_queue *queue, const batchlas_estimate_task *t) {
    const GroupLayout layout = GroupLayout::of(t->x.batch, 2 * t->x.rows);
    return with_type(t->x.type, [&](auto zero) {
        using T = decltype(zero);
        using R = Real<T>;
        return layout.run(queue, estimate<T>,
                          Estimate<T>{layout, t->stage, Batch<T>::of(t->factors), Batch<T>::of(t->x),
                                      Batch<R>::of(t->norms), Batch<R>::of(t->reciprocals), t->estimates,
                                      t->input, Reporter::of(batchlas_gpu_of(queue), t->report)});
    });
}
