// The steps that multiply by something: a power of two that fits an item into the range, or weights that are a
// function of its spectrum.
#include "cuda/composite/work_group.cuh"
#include "device/map.cuh"

namespace {

template <class T> struct Fitting {
    Crews crews;
    Batch<T> from, to, peer;
    batchlas_shape values;
    batchlas_fitted fitted;
    int reach;
    bool divides;
    batchlas_scaling *scalings;
    int32_t *orders;
};

// Of a magnitude. Subnormal numbers all get the least.
template <class R> BATCHLAS_DEVICE_FUNCTION int exponent_of(int magnitude) {
    return is_single<R> ? (magnitude >> 23) - 127 : (magnitude >> 20) - 1023;
}

// A crew copies its item or column while it looks for the largest entry, and seldom has to go over it again.
template <class T> __global__ void __launch_bounds__(most_lanes) fit(const __grid_constant__ Fitting<T> f) {
    using R = Real<T>;
    Crew crew(f.crews);
    const bool columns = f.fitted == BATCHLAS_FIT_COLUMNS, lower = f.fitted == BATCHLAS_FIT_LOWER,
               upper = f.fitted == BATCHLAS_FIT_UPPER;
    const int64_t item = !crew.exists ? 0 : columns ? crew.unit / f.from.shape.cols : crew.unit;
    const int64_t col = columns && crew.exists ? crew.unit - item * f.from.shape.cols : 0;
    const int64_t rows = !crew.exists ? 0
                         : f.orders   ? batchlas_fitted_order(&f.from.shape, &f.peer.shape, &f.values, item)
                                      : f.from.shape.rows;
    const int64_t cols = columns ? 1 : f.orders ? rows : f.from.shape.cols;
    const T *const from = rows > 0 ? &f.from(0, col, item) : nullptr;
    T *const to = rows > 0 ? &f.to(0, col, item) : nullptr;
    const auto wanted = [&](int64_t i, int64_t j) { return !(lower && i < j) && !(upper && i > j); };
    const auto load = [&](int64_t i, int64_t j) {
        const T x = wanted(i, j) ? from[j * f.from.shape.ld + i] : T{};
        return choose(i == j && (lower || upper), number<T>(real_part(x)), x);
    };

    int found[2] = {0, -INT32_MAX}; // the largest entry, and minus the least divisor
    crew.each_entry<4>(rows, cols, load, [&](int64_t i, int64_t j, T x) {
        found[0] = greater(found[0], magnitude_of(x));
        if (to != from && wanted(i, j))
            to[j * f.to.shape.ld + i] = x;
    });
    for (int64_t j = crew.lane; f.divides && j < rows; j += crew.count)
        found[1] = greater(found[1], -magnitude_of(real_part(f.peer(j, j, item))));
    crew.maximum(found);

    const bool finite = Scaling<R>::of(found[0]).finite;
    const int divisor = f.divides ? exponent_of<R>(-found[1]) : 0;
    const int exponent = finite ? batchlas_fitted_exponent(exponent_of<R>(found[0]), divisor, f.reach) : 0;
    if (exponent)
        crew.each_entry<1>(rows, cols, load, [&](int64_t i, int64_t j, T x) {
            if (wanted(i, j))
                to[j * f.to.shape.ld + i] = shifted(x, -exponent);
        });
    if (!crew.exists || crew.lane)
        return;
    f.scalings[crew.unit] = {exponent, rows < 0 ? BATCHLAS_INFO_SHAPES_DISAGREE
                                       : finite ? 0
                                                : BATCHLAS_INFO_NOT_FINITE};
    if (f.orders)
        f.orders[item] = int32_t(greater<int64_t>(rows, 0));
}

template <class R> struct Spectrum {
    Crews crews;
    Batch<R> spectrum, weights;
    Batch<int32_t> rank;
    batchlas_function function;
    int reach;
    const batchlas_scaling *of_spectrum;
    batchlas_scaling *of_weights;
};

// A lane owns a value or a few. The second round is for items whose weights turn out to need scaling.
template <class R>
__global__ void __launch_bounds__(most_lanes) find_weights(const __grid_constant__ Spectrum<R> s) {
    Crew crew(s.crews);
    const int64_t item = crew.unit, n = crew.exists ? s.spectrum.cols(item) : 0;
    const int given = crew.exists && s.of_spectrum ? s.of_spectrum[item].exponent : 0;
    R largest[1] = {};
    for (int64_t j = crew.lane; j < n; j += crew.count)
        largest[0] = greater(largest[0], R(fabs(s.spectrum(0, j, item))));
    crew.reduce<0>(largest, [](R x, R y) { return greater(x, y); });

    int exponent = 0, counts[2] = {}; // of values outside the domain, and of weights that are not 0
#pragma unroll 1
    for (int round = 0; round == 0 || (round == 1 && crew.any(exponent)); round++) {
        int top[1] = {-BATCHLAS_FAR_EXPONENT};
        counts[0] = counts[1] = 0;
#pragma unroll 1
        for (int64_t j = crew.lane; j < n; j += crew.count) {
            const batchlas_weight weight = batchlas_weight_of(
                &s.function, s.spectrum(0, j, item), given, largest[0], batchlas_noise_level(n, is_single<R>));
            s.weights(0, j, item) = R(ldexp(weight.fraction, weight.exponent - exponent));
            top[0] = greater(top[0], weight.exponent);
            counts[0] += weight.outside;
            counts[1] += weight.fraction != 0;
        }
        crew.maximum(top);
        exponent = batchlas_weights_exponent(top[0], s.reach);
    }
    crew.sum(counts);
    if (!crew.exists || crew.lane)
        return;
    if (s.of_weights)
        s.of_weights[item] = {exponent, counts[0] ? int32_t(n) + counts[0] : 0};
    if (s.rank.shape.cols)
        s.rank(0, 0, item) = counts[1];
}

template <class T> struct Weigh : Rule<T> {
    const Real<T> *weights;
    int64_t stride;
    bool rows;

    BATCHLAS_ANYWHERE bool reads_from() const { return true; }

    BATCHLAS_DEVICE_FUNCTION T operator()(const Place &p, T x, T) const {
        return __ldg(weights + (p.item() * stride + (rows ? p.row() : p.col()))) * x;
    }
};

template <class T> batchlas_status run(batchlas_queue *queue, const batchlas_fitting &f) {
    const int64_t per_item = f.fitted == BATCHLAS_FIT_COLUMNS ? f.from.cols : 1;
    const Crews crews =
        Crews::of(f.from.batch * per_item, f.from.rows * (f.fitted == BATCHLAS_FIT_COLUMNS ? 1 : f.from.cols));
    return crews.run(queue, fit<T>,
                     Fitting<T>{crews, Batch<T>::of(f.from), Batch<T>::of(f.to), Batch<T>::of(f.peer),
                                batchlas_shape_of(&f.values), f.fitted, f.reach, f.divides, f.scalings,
                                f.orders});
}

template <class R> batchlas_status run(batchlas_queue *queue, const batchlas_spectrum &s) {
    const Crews crews = Crews::of(s.spectrum.batch, 2 * s.spectrum.cols);
    return crews.run(queue, find_weights<R>,
                     Spectrum<R>{crews, Batch<R>::of(s.spectrum), Batch<R>::of(s.weights),
                                 Batch<int32_t>::of(s.rank), s.function, s.reach, s.of_spectrum, s.of_weights});
}

template <class T> batchlas_status run(batchlas_queue *queue, const batchlas_weighing &w) {
    const Weigh<T> rule = {{}, static_cast<const Real<T> *>(w.weights.data), w.weights.stride, w.rows};
    return map(queue, {w.from, w.to, nullptr, nullptr}, Limits::of(w.to), rule);
}

} // namespace

batchlas_status batchlas_cuda_weigh(batchlas_queue *queue, const batchlas_weigh_task *t) {
    if (t->fitting)
        return with_type(t->fitting->from.type,
                         [&](auto zero) { return run<decltype(zero)>(queue, *t->fitting); });
    if (t->weighing)
        return with_type(t->weighing->to.type,
                         [&](auto zero) { return run<decltype(zero)>(queue, *t->weighing); });
    return batchlas_is_single(t->spectrum->spectrum.type) ? run<float>(queue, *t->spectrum)
                                                          : run<double>(queue, *t->spectrum);
}
