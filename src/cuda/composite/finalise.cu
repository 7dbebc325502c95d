// The last step of a routine that is made of others. A group owns an item, and touches its entries only if it
// has failed or was scaled.
#include "cuda/operations.h"
#include "device/info.cuh"
#include "device/work_group.cuh"

namespace {

template <class T> struct Finalisation {
    GroupLayout layout;
    Batch<T> result;
    Batch<Real<T>> values;
    Batch<int32_t> rank;
    batchlas_step_infos infos;
    Reporter report;
};

// x = change(x, j) for every active entry x, in its column j.
template <class T, class Change>
BATCHLAS_DEVICE_FUNCTION void change_entries(const WorkGroup &group, const Batch<T> &view, Change change) {
    group.each_entry<1>(
        view.sound_rows(group.work_item), view.cols(group.work_item), [](int64_t, int64_t) { return 0; },
        [&](int64_t i, int64_t j, int) { change(view(i, j, group.work_item), j); });
}

template <class T>
__global__ void __launch_bounds__(most_lanes) finalise(const __grid_constant__ Finalisation<T> c) {
    using R = Real<T>;
    WorkGroup group(c.layout);
    const batchlas_step_infos &v = c.infos;
    const int64_t item = group.work_item, width = c.result.shape.cols;
    const batchlas_scaling *const columns = group.exists && v.columns ? v.columns + item * width : nullptr;
    const int64_t n = !group.exists ? 0 : c.values.shape.cols ? c.values.cols(item) : c.result.cols(item);
    group.exists &= n >= 0; // a vacant slot
    const int32_t step_info = group.exists ? batchlas_merge_step_infos(&v, item, int32_t(n)) : 0;
    const int exponent = group.exists && v.weights ? v.weights[item].exponent : 0;

    enum { broken, scaled };
    int found[2] = {0, exponent != 0};
    for (int64_t j = group.lane; columns && j < width; j += group.count) {
        found[broken] |= columns[j].info != 0;
        found[scaled] |= columns[j].exponent != 0;
    }
    if (v.columns)
        group.maximum(found);
    if (group.exists && found[scaled] && !found[broken] && !step_info)
        change_entries(group, c.result, [&](T &x, int64_t j) {
            x = times_power_of_two(x, exponent + (columns ? columns[j].exponent : 0));
            found[broken] |= !Scaling<R>::of(magnitude_of(x)).finite;
        });
    if (group.any(found[scaled]))
        group.maximum(found);
    if (!group.exists)
        return;

    const int32_t info = found[broken] ? BATCHLAS_INFO_NOT_FINITE : step_info;
    const int of_input = v.input ? v.input[item].exponent : 0;
    if (info)
        change_entries(group, c.result, [](T &x, int64_t) { x = number<T>(NAN, NAN); });
    if (info || of_input)
        change_entries(group, c.values,
                       [&](R &x, int64_t) { x = info ? R(NAN) : times_power_of_two(x, of_input); });
    if (group.lane)
        return;
    c.report(item, info);
    if (info && c.rank.shape.cols)
        c.rank(0, 0, item) = 0;
}

} // namespace

batchlas_status batchlas_cuda_finalise(batchlas_queue *queue, const batchlas_finalise_task *t) {
    // Few items have work here, so each gets few lanes.
    const GroupLayout layout =
        GroupLayout::of(t->batch, (t->result.rows * t->result.cols + t->values.cols) / 16);
    return with_type(t->result.type ? t->result.type : t->values.type, [&](auto zero) {
        using T = decltype(zero);
        return layout.run(queue, finalise<T>,
                          Finalisation<T>{layout, Batch<T>::of(t->result), Batch<Real<T>>::of(t->values),
                                          Batch<int32_t>::of(t->rank), t->infos,
                                          Reporter::of(batchlas_gpu_of(queue), t->report)});
    });
}
