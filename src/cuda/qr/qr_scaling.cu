// What goes before and after a QR routine that takes several launches, or the vendor's: the check for entries
// that are not finite, scaling by powers of two, and each item's report. Most items need no scaling, and are
// only read.
#include "cuda/qr/column_scaling.cuh"
#include "device/info.cuh"

namespace {

constexpr int threads = 256;

template <class T> struct Prescaling {
    OrientedBatch<T> view;
    batchlas_magnitudes magnitudes, of_rows;
    batchlas_axis cleared_to;
    int64_t columns; // in the batch
    int lanes;
    bool below_diagonal, scales;
};

// A group owns a column.
template <class T>
__global__ void __launch_bounds__(threads) prescale(const __grid_constant__ Prescaling<T> s) {
    using R = Real<T>;
    const int64_t column = (int64_t(blockIdx.x) * threads + threadIdx.x) / s.lanes;
    const int64_t item = column / s.view.cols, j = column - item * s.view.cols;
    const int lane = int(threadIdx.x) % s.lanes;
    const SizedMatrix<T> view = s.view[item];
    const bool active = column < s.columns && j < view.cols;
    const int64_t first = (s.below_diagonal ? j + 1 : 0) + lane, rows = active ? view.rows : 0;
    const auto entry = [&](int64_t i) {
        const T x = view(i, j);
        return s.of_rows.data ? scaling_for<R>(s.of_rows.data[item * s.of_rows.stride + i]).scale * x : x;
    };
    int magnitude[1] = {};
#pragma unroll 4
    for (int64_t i = first; i < rows; i += s.lanes)
        magnitude[0] = max_of(magnitude[0], magnitude_of(entry(i)));
    Group{s.lanes, shared_memory()}.maximum(magnitude);
    if (column < s.columns && !lane)
        s.magnitudes.data[item * s.magnitudes.stride + j] = magnitude[0];
    const auto scaling = scaling_for<R>(magnitude[0]);
    if (s.scales && (scaling.scale != 1 || s.of_rows.data))
        for (int64_t i = first; i < rows; i += s.lanes)
            view(i, j) = choose(scaling.finite, scaling.scale * entry(i), T{});
    for (int64_t i = rows + lane,
                 end = active ? batchlas_extent_of(s.cleared_to.active, s.cleared_to.length, item) : 0;
         i < end; i += s.lanes)
        view(i, j) = T{};
}

template <class T> struct Finalisation {
    using R = Real<T>;

    OrientedBatch<T> factors, tau, c;
    batchlas_magnitudes magnitudes, shared;
    int64_t items;
    int lanes;
    bool unknowns, needs_full_rank;
    Reporter report;

    BATCHLAS_DEVICE_FUNCTION int magnitude(int64_t index, int64_t item) const {
        return magnitudes.data[item * magnitudes.stride + index];
    }

    BATCHLAS_DEVICE_FUNCTION int exponent(int64_t index, int64_t item) const {
        return ilogb(scaling_for<R>(magnitude(index, item)).unscale);
    }

    BATCHLAS_DEVICE_FUNCTION bool dependent(const SizedMatrix<T> &r, int64_t j, int64_t item) const {
        const int bits = magnitude(j, item);
        const R largest = is_single<R> ? R(__int_as_float(bits)) : R(__hiloint2double(bits, 0));
        // After a dependent column, the vendor may leave NaN.
        return !(fabs(real_part(r(j, j))) >
                 R(batchlas_rank_tolerance(r.rows, 2 * epsilon<R>)) * (scaling_for<R>(bits).scale * largest));
    }

    BATCHLAS_DEVICE_FUNCTION static void shift(T &x, int by) { x = times_power_of_two(x, by); }

    BATCHLAS_DEVICE_FUNCTION void spoil(const SizedMatrix<T> &view, int lane) const {
        for (int64_t at = lane; at < view.rows * view.cols; at += lanes)
            view(at % view.rows, at / view.rows) = number<T>(NAN);
    }

    BATCHLAS_DEVICE_FUNCTION void unscale(int64_t item, int lane) const {
        const SizedMatrix<T> r = factors[item], x = c[item];
        for (int64_t j = 0; j < r.cols; j++)
            if (const int by = exponent(j, item))
                for (int64_t i = lane; i < min_of(j + 1, r.rows); i += lanes)
                    shift(r(i, j), by);
        for (int64_t j = 0; j < x.cols; j++)
            for (int64_t i = lane; i < x.rows; i += lanes)
                shift(x(i, j),
                      exponent(factors.cols + j, item) - (unknowns && i < r.cols ? exponent(i, item) : 0));
    }
};

// A group owns an item.
template <class T>
__global__ void __launch_bounds__(threads) finalise(const __grid_constant__ Finalisation<T> e) {
    const int64_t item = (int64_t(blockIdx.x) * threads + threadIdx.x) / e.lanes;
    const int lane = int(threadIdx.x) % e.lanes;
    enum { broken, scaled, dependent };
    const SizedMatrix<T> r = e.factors[item];
    int found[3] = {}; // the last is the number of columns from the first dependent one on
    for (int64_t j = lane; item < e.items && j < e.magnitudes.stride; j += e.lanes) {
        const auto scaling = scaling_for<Real<T>>(e.magnitude(j, item));
        found[broken] |= !scaling.finite;
        found[scaled] |= scaling.scale != 1 && j < e.factors.cols + e.c.cols;
        if (e.needs_full_rank && j < r.cols && e.dependent(r, j, item))
            found[dependent] = max_of(found[dependent], int(e.factors.cols - j));
    }
    for (int64_t j = lane; j < e.shared.stride; j += e.lanes)
        found[broken] |= !scaling_for<Real<T>>(e.shared.data[j]).finite;
    Group{e.lanes, shared_memory()}.maximum(found);
    if (item >= e.items)
        return;
    if (!lane)
        e.report(item, found[broken]      ? BATCHLAS_INFO_NOT_FINITE
                       : found[dependent] ? int(e.factors.cols + 1 - found[dependent])
                                          : 0);
    if (found[broken] || found[dependent]) {
        e.spoil(e.tau[item], lane);
        e.spoil(e.c[item], lane);
    } else if (found[scaled]) {
        e.unscale(item, lane);
    }
}

} // namespace

batchlas_status batchlas_qr_prescale(batchlas_gpu *gpu, const batchlas_qr_prescaling *prescaling) {
    return with_type(prescaling->view.type, [&](auto zero) {
        using T = decltype(zero);
        const auto view = OrientedBatch<T>::of(prescaling->view, prescaling->by_rows);
        const int64_t columns = view.cols * prescaling->view.batch;
        // Neighbouring rows share their sectors, so more of them go into a warp.
        const int lanes = Group::covering(view.rows / (prescaling->by_rows ? 64 : 8), threads);
        return launch(gpu, prescale<T>, ceil_div<int64_t>(columns, threads / lanes), threads,
                      Group::exchange_bytes(lanes),
                      Prescaling<T>{view, prescaling->magnitudes, prescaling->of_rows, prescaling->cleared_to,
                                    columns, lanes, prescaling->below_diagonal, prescaling->scales});
    });
}

batchlas_status batchlas_qr_finalise(batchlas_gpu *gpu, const batchlas_qr_finalisation *finalisation,
                                     int64_t items) {
    return with_type(finalisation->factors.type, [&](auto zero) {
        using T = decltype(zero);
        const int lanes = Group::covering(finalisation->magnitudes.stride / 2, threads);
        return launch(gpu, finalise<T>, ceil_div<int64_t>(items, threads / lanes), threads,
                      Group::exchange_bytes(lanes),
                      Finalisation<T>{
                          OrientedBatch<T>::of(finalisation->factors), OrientedBatch<T>::of(finalisation->tau),
                          OrientedBatch<T>::of(finalisation->c, finalisation->by_rows),
                          finalisation->magnitudes, finalisation->shared, items, lanes, finalisation->unknowns,
                          finalisation->needs_full_rank, Reporter::of(gpu, finalisation->report)});
    });
}
