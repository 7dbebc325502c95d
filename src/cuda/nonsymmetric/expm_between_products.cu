// The entrywise steps of expm_by_products.c. A block takes a run of one item's entries.
#include "cuda/nonsymmetric/expm_by_products.h"
#include "device/batch.cuh"
#include "device/info.cuh"
#include "device/item_scalars.cuh"
#include "device/launch.cuh"
#include <batchlas/detail/taylor.cuh>

namespace {

constexpr int threads = 256, entries_per_thread = 8, run_length = threads * entries_per_thread;

template <class T> struct Plan {
    Batch<T> a, result;
    ItemScalars<Real<T>> times;
    T *matrices[BATCHLAS_EXPM_MATRICES];
    batchlas_expm_progress *progress;
    int32_t *vacancies, *done;
    int n, runs; // the latter in an item
    batchlas_expm_step step;
    Reporter report;
};

template <class T> struct Run {
    using R = Real<T>;

    const Plan<T> &plan;
    const int64_t item = blockIdx.x / plan.runs;
    const int n = plan.n, first = int(blockIdx.x % plan.runs) * run_length + int(threadIdx.x);
    batchlas_expm_progress &progress = plan.progress[item];

    // One thread keeps the item's books.
    BATCHLAS_DEVICE_FUNCTION bool leads() const { return !first; }
    BATCHLAS_DEVICE_FUNCTION T *matrix(int which) const { return plan.matrices[which] + item * n * n; }

    // Calls use(at, read(at)) for the thread's entries. All the loads start before the first is used.
    template <class Read, class Use> BATCHLAS_DEVICE_FUNCTION void each_entry(Read read, Use use) const {
        T x[entries_per_thread];
        unrolled<entries_per_thread>([&](int k) { x[k] = read(min_of(first + k * threads, n * n - 1)); });
        unrolled<entries_per_thread>([&](int k) {
            if (first + k * threads < n * n)
                use(first + k * threads, x[k]);
        });
    }

    BATCHLAS_DEVICE_FUNCTION void load() const {
        const R time = plan.times.exist() ? plan.times[item] : 1;
        const Matrix<T> a = plan.a.columns(item);
        each_entry([&](int at) { return a(at % n, at / n); }, [&](int at, T x) { matrix(0)[at] = time * x; });
        if (leads())
            progress = {};
    }

    BATCHLAS_DEVICE_FUNCTION void measure(int which, int32_t *largest) const {
        int magnitude = 0;
        each_entry([&](int at) { return matrix(which)[at]; },
                   [&](int, T x) { magnitude = max_of(magnitude, magnitude_of(x)); });
        magnitude = group_max(magnitude);
        if (threadIdx.x % warp_size == 0)
            atomicMax(largest, magnitude);
    }

    BATCHLAS_DEVICE_FUNCTION int count_squarings() const {
        const int32_t *m = progress.of_powers;
        const TaylorScaling<T> scaling = {n};
        if (!Scaling<R>::of(m[0]).finite || scaling.first_halvings(m[0]))
            return -1;
        const int count = scaling.halvings(m[0], m[1], m[2], m[3]);
        return count <= BATCHLAS_EXPM_ROUNDS ? count : -1;
    }

    BATCHLAS_DEVICE_FUNCTION void form_terms() const {
        const int squarings = count_squarings();
        const R scale = TaylorScaling<T>::factor(max_of(squarings, 0));
        if (leads())
            progress.squarings = squarings;
        if (first < BATCHLAS_EXPM_ROUNDS)
            plan.vacancies[first * plan.a.shape.batch + item] = squarings - first - 1;
#pragma unroll 1
        for (int at = first; at < min_of(first + run_length, n * n); at += threads) {
            const bool diagonal = at % (n + 1) == 0;
            const auto terms =
                TaylorTerms<T>::of(matrix(0)[at], matrix(1)[at], matrix(2)[at], matrix(3)[at], scale, diagonal);
            matrix(0)[at] = terms.b1;
            matrix(1)[at] = terms.b2 + number<T>(diagonal);
            matrix(2)[at] = terms.b3;
            matrix(3)[at] = terms.b4;
            matrix(4)[at] = terms.b5;
        }
    }

    BATCHLAS_DEVICE_FUNCTION int exponential() const {
        return batchlas_expm_matrix_after(max_of(progress.squarings, 0));
    }

    // An item that is not done stays as it was, for the result may be the input.
    BATCHLAS_DEVICE_FUNCTION void store() const {
        const bool done = progress.squarings >= 0 && Scaling<R>::of(progress.of_result).finite;
        if (leads())
            plan.done[item] = done;
        if (!done)
            return;
        const T *const from = matrix(exponential());
        const Matrix<T> to = plan.result.columns(item);
        each_entry([&](int at) { return from[at]; }, [&](int at, T x) { to(at % n, at / n) = x; });
        if (leads())
            plan.report(item, 0);
    }
};

template <class T> __global__ void __launch_bounds__(threads) take_step(const __grid_constant__ Plan<T> plan) {
    const Run<T> run = {plan};
    switch (plan.step) {
    case BATCHLAS_EXPM_LOAD:
        return run.load();
    case BATCHLAS_EXPM_MEASURE_POWERS:
#pragma unroll 1
        for (int power = 0; power < BATCHLAS_EXPM_POWERS; power++)
            run.measure(power, run.progress.of_powers + power);
        return;
    case BATCHLAS_EXPM_FORM_TERMS:
        return run.form_terms();
    case BATCHLAS_EXPM_MEASURE_RESULT:
        return run.measure(run.exponential(), &run.progress.of_result);
    case BATCHLAS_EXPM_STORE:
        return run.store();
    }
}

} // namespace

batchlas_status batchlas_expm_between_products(batchlas_gpu *gpu, const batchlas_expm_work *work,
                                               batchlas_expm_step step) {
    const batchlas_expm_task &t = work->task;
    return with_type(t.a.type, [&](auto zero) {
        using T = decltype(zero);
        const int n = int(t.a.rows);
        Plan<T> plan = {Batch<T>::of(t.a),
                        Batch<T>::of(t.result),
                        ItemScalars<Real<T>>::of(t.times),
                        {},
                        work->progress,
                        work->vacancies,
                        work->done,
                        n,
                        ceil_div(n * n, run_length),
                        step,
                        Reporter::of(gpu, t.report)};
        for (int i = 0; i < BATCHLAS_EXPM_MATRICES; i++)
            plan.matrices[i] = static_cast<T *>(work->matrices[i].data);
        return launch(gpu, take_step<T>, t.a.batch * plan.runs, threads, 0, plan);
    });
}
