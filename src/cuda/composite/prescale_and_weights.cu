// The steps that find factors: a power of two that brings an item into the safe range, or weights that are a
// function of its spectrum.
#include "cuda/operations.h"
#include "device/work_group.cuh"

namespace {

template <class T> struct Prescaling {
    GroupLayout layout;
    Batch<T> from, to, divisor;
    batchlas_prescaled prescaled;
    int safe_range;
    bool divides;
    batchlas_scaling *scalings;
};

// A group copies its item or column while it looks for the largest entry, and seldom has to go over it again.
template <class T>
__global__ void __launch_bounds__(most_lanes) prescale(const __grid_constant__ Prescaling<T> f) {
    using R = Real<T>;
    WorkGroup group(f.layout);
    const bool columns = f.prescaled == BATCHLAS_PRESCALE_COLUMNS,
               lower = f.prescaled == BATCHLAS_PRESCALE_LOWER, upper = f.prescaled == BATCHLAS_PRESCALE_UPPER;
    const int64_t item = !group.exists ? 0 : columns ? group.work_item / f.from.shape.cols : group.work_item;
    const int64_t col = columns && group.exists ? group.work_item - item * f.from.shape.cols : 0;
    const int64_t width = group.exists ? f.from.cols(item) : 0, cols = columns ? 1 : width;
    const int64_t rows = col < width ? f.from.sound_rows(item) : 0;
    const Matrix<T> from = rows > 0 ? f.from.matrix(item).from(0, col) : Matrix<T>{},
                    to = rows > 0 ? f.to.matrix(item).from(0, col) : Matrix<T>{};
    const auto wanted = [&](int64_t i, int64_t j) { return !(lower && i < j) && !(upper && i > j); };
    const auto load = [&](int64_t i, int64_t j) {
        const T x = wanted(i, j) ? from(i, j) : T{};
        return choose(i == j && (lower || upper), number<T>(real_part(x)), x);
    };

    int found[2] = {0, -INT32_MAX}; // the largest entry, and minus the least divisor
    group.each_entry<4>(rows, cols, load, [&](int64_t i, int64_t j, T x) {
        found[0] = max_of(found[0], magnitude_of(x));
        if (to.data != from.data && wanted(i, j))
            to(i, j) = x;
    });
    for (int64_t j = group.lane; f.divides && j < rows; j += group.count)
        found[1] = max_of(found[1], -magnitude_of(real_part(f.divisor(j, j, item))));
    group.maximum(found);

    const bool finite = Scaling<R>::of(found[0]).finite;
    const int divisor = f.divides ? exponent_of<R>(-found[1]) : 0;
    const int exponent =
        finite ? batchlas_prescaled_exponent(exponent_of<R>(found[0]), divisor, f.safe_range) : 0;
    if (exponent)
        group.each_entry<1>(rows, cols, load, [&](int64_t i, int64_t j, T x) {
            if (wanted(i, j))
                to(i, j) = times_power_of_two(x, -exponent);
        });
    if (!group.exists || group.lane)
        return;
    f.scalings[group.work_item] = {exponent, finite ? 0 : BATCHLAS_INFO_NOT_FINITE};
}

template <class R> struct Spectrum {
    GroupLayout layout;
    Batch<R> spectrum, weights;
    Batch<Complex<R>> complex_spectrum; // the same view as `spectrum`, for a diagonal that is complex
    Batch<int32_t> rank;
    bool of_diagonal, is_complex;
    batchlas_function function;
    batchlas_axis cutoff_times;
    int safe_range;
    const batchlas_scaling *of_spectrum;
    batchlas_scaling *of_weights;
};

// A lane owns a value or a few. The second round is for items whose weights turn out to need scaling.
template <class R>
__global__ void __launch_bounds__(most_lanes) find_weights(const __grid_constant__ Spectrum<R> s) {
    WorkGroup group(s.layout);
    const int64_t item = group.work_item, n = group.exists ? s.spectrum.cols(item) : 0;
    const int given = group.exists && s.of_spectrum ? s.of_spectrum[item].exponent : 0;
    const batchlas_function function =
        batchlas_function_of_item(s.function, s.cutoff_times, group.exists ? item : 0);
    const auto value = [&](int64_t j) {
        return s.is_complex ? s.complex_spectrum(j, j, item).re : s.spectrum(s.of_diagonal ? j : 0, j, item);
    };
    R largest[1] = {};
    for (int64_t j = group.lane; j < n; j += group.count)
        largest[0] = max_of(largest[0], R(fabs(value(j))));
    group.maximum(largest);

    int exponent = 0, counts[2] = {}; // of values outside the domain, and of weights that are not 0
#pragma unroll 1
    for (int round = 0; round == 0 || (round == 1 && group.any(exponent)); round++) {
        int top[1] = {-BATCHLAS_FAR_EXPONENT};
        counts[0] = counts[1] = 0;
#pragma unroll 1
        for (int64_t j = group.lane; j < n; j += group.count) {
            const batchlas_weight weight = batchlas_weight_of(&function, value(j), given, largest[0],
                                                              batchlas_noise_level(n, 2 * epsilon<R>));
            s.weights(0, j, item) = R(ldexp(weight.fraction, weight.exponent - exponent));
            top[0] = max_of(top[0], weight.exponent);
            counts[0] += weight.outside;
            counts[1] += weight.fraction != 0;
        }
        group.maximum(top);
        exponent = batchlas_weights_exponent(top[0], s.safe_range);
    }
    group.sum(counts);
    if (!group.exists || group.lane)
        return;
    if (s.of_weights)
        s.of_weights[item] = {exponent, counts[0] ? int32_t(n) + counts[0] : 0};
    if (s.rank.shape.cols && n >= 0)
        s.rank(0, 0, item) = counts[1];
}

template <class T> batchlas_status run(batchlas_queue *queue, const batchlas_prescale_task &f) {
    const int64_t per_item = f.prescaled == BATCHLAS_PRESCALE_COLUMNS ? f.from.cols : 1;
    const GroupLayout layout = GroupLayout::of(
        f.from.batch * per_item, f.from.rows * (f.prescaled == BATCHLAS_PRESCALE_COLUMNS ? 1 : f.from.cols));
    return layout.run(queue, prescale<T>,
                      Prescaling<T>{layout, Batch<T>::of(f.from), Batch<T>::of(f.to), Batch<T>::of(f.divisor),
                                    f.prescaled, f.safe_range, f.divisor.type != 0, f.scalings});
}

template <class R> batchlas_status run(batchlas_queue *queue, const batchlas_find_weights_task &s) {
    const GroupLayout layout = GroupLayout::of(s.spectrum.batch, 2 * s.spectrum.cols);
    return layout.run(queue, find_weights<R>,
                      Spectrum<R>{layout, Batch<R>::of(s.spectrum), Batch<R>::of(s.weights),
                                  Batch<Complex<R>>::of(s.spectrum), Batch<int32_t>::of(s.rank), s.of_diagonal,
                                  batchlas_is_complex(s.spectrum.type), s.function, s.cutoff_times,
                                  s.safe_range, s.of_spectrum, s.of_weights});
}

} // namespace

batchlas_status batchlas_cuda_prescale(batchlas_queue *queue, const batchlas_prescale_task *t) {
    return with_type(t->from.type, [&](auto zero) { return run<decltype(zero)>(queue, *t); });
}

batchlas_status batchlas_cuda_find_weights(batchlas_queue *queue, const batchlas_find_weights_task *t) {
    return batchlas_is_single(t->spectrum.type) ? run<float>(queue, *t) : run<double>(queue, *t);
}
