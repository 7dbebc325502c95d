// The last step of a routine that is made of others. A crew owns an item, and touches its entries only if it
// has failed or was scaled.
#include "cuda/composite/work_group.cuh"
#include "device/info.cuh"

namespace {

template <class T> struct Conclusion {
    Crews crews;
    Batch<T> result;
    Batch<Real<T>> values;
    Batch<int32_t> rank;
    batchlas_verdicts verdicts;
    Reporter report;
};

// x = change(x, j) for every active entry x, in its column j.
template <class T, class Change>
BATCHLAS_DEVICE_FUNCTION void change_entries(const Crew &crew, const Batch<T> &view, Change change) {
    crew.each_entry<1>(
        view.rows(crew.unit), view.cols(crew.unit), [](int64_t, int64_t) { return 0; },
        [&](int64_t i, int64_t j, int) { change(view(i, j, crew.unit), j); });
}

template <class T>
__global__ void __launch_bounds__(most_lanes) conclude(const __grid_constant__ Conclusion<T> c) {
    using R = Real<T>;
    Crew crew(c.crews);
    const batchlas_verdicts &v = c.verdicts;
    const int64_t item = crew.unit, width = c.result.shape.cols;
    const batchlas_scaling *const columns = crew.exists && v.columns ? v.columns + item * width : nullptr;
    const int64_t n = !crew.exists ? 0 : c.values.shape.cols ? c.values.cols(item) : c.result.cols(item);
    const int32_t verdict = crew.exists ? batchlas_verdict_on(&v, item, int32_t(n)) : 0;
    const int exponent = crew.exists && v.weights ? v.weights[item].exponent : 0;

    enum { broken, scaled };
    int found[2] = {0, exponent != 0};
    for (int64_t j = crew.lane; columns && j < width; j += crew.count) {
        found[broken] |= columns[j].info != 0;
        found[scaled] |= columns[j].exponent != 0;
    }
    if (v.columns)
        crew.maximum(found);
    if (found[scaled] && !found[broken] && !verdict)
        change_entries(crew, c.result, [&](T &x, int64_t j) {
            x = shifted(x, exponent + (columns ? columns[j].exponent : 0));
            found[broken] |= !Scaling<R>::of(magnitude_of(x)).finite;
        });
    if (crew.any(found[scaled]))
        crew.maximum(found);
    if (!crew.exists)
        return;

    const int32_t info = found[broken] ? BATCHLAS_INFO_NOT_FINITE : verdict;
    const int of_input = v.input ? v.input[item].exponent : 0;
    if (info)
        change_entries(crew, c.result, [](T &x, int64_t) { x = number<T>(NAN, NAN); });
    if (info || of_input)
        change_entries(crew, c.values, [&](R &x, int64_t) { x = info ? R(NAN) : shifted(x, of_input); });
    if (crew.lane)
        return;
    c.report(item, info);
    if (info && c.rank.shape.cols)
        c.rank(0, 0, item) = 0;
}

} // namespace

batchlas_status batchlas_cuda_conclude(batchlas_queue *queue, const batchlas_conclude_task *t) {
    // Few items have work here, so each gets few lanes.
    const Crews crews = Crews::of(t->batch, (t->result.rows * t->result.cols + t->values.cols) / 16);
    return with_type(t->result.type ? t->result.type : t->values.type, [&](auto zero) {
        using T = decltype(zero);
        return crews.run(queue, conclude<T>,
                         Conclusion<T>{crews, Batch<T>::of(t->result), Batch<Real<T>>::of(t->values),
                                       Batch<int32_t>::of(t->rank), t->verdicts,
                                       Reporter::of(batchlas_gpu_of(queue), t->report)});
    });
}
