/* The steps of core/tasks/spectra.h. */
#include "host/host.h"

static double real_at(const batchlas_view *row, int64_t index, int64_t item) {
    return creal(batchlas_host_get(row, 0, index, item));
}

batchlas_status batchlas_host_extremes(batchlas_queue *queue, const batchlas_extremes_task *t) {
    const int64_t count = t->values.cols;
    for (int64_t item = 0; item < t->values.batch; item++) {
        const int32_t info = count ? t->infos[item] : 0;
        double result = count ? real_at(&t->values, 0, item) : t->condition;
        if (count && t->condition)
            result = batchlas_condition_of(result, real_at(&t->values, count - 1, item));
        batchlas_host_set(&t->result, 0, 0, item, info ? NAN : result);
        batchlas_host_report(queue, &t->report, item, t->condition ? info : 0);
    }
    return BATCHLAS_OK;
}

batchlas_status batchlas_host_fill_graded(batchlas_queue *queue, const batchlas_graded_task *t) {
    for (int64_t j = 0; j < t->values.cols; j++)
        batchlas_host_set(&t->values, 0, j, 0, batchlas_graded_value(t->condition, j, t->values.cols));
    return BATCHLAS_OK;
}

batchlas_status batchlas_host_select(batchlas_queue *queue, const batchlas_select_task *t) {
    const int32_t n = (int32_t)t->all_w.cols;
    for (int64_t item = 0; item < t->all_w.batch; item++) {
        const int32_t failed = n ? (int32_t)batchlas_min(t->infos[item], n) : 0;
        int32_t count = 0;
        for (int64_t j = 0; failed && j < t->w.cols; j++)
            batchlas_host_set(&t->w, 0, j, item, NAN);
        for (int64_t j = 0; !failed && j < n; j++) {
            const double value = real_at(&t->all_w, j, item);
            if (value <= t->low || value > t->high || count++ >= t->w.cols)
                continue;
            batchlas_host_set(&t->w, 0, count - 1, item, value);
            for (int64_t i = 0; i < t->v.rows; i++)
                batchlas_host_set(&t->v, i, count - 1, item, batchlas_host_get(&t->all_v, i, j, item));
        }
        batchlas_host_set(&t->counts, 0, 0, item, count);
        batchlas_host_report(queue, &t->report, item, count > t->w.cols ? n + 1 : failed);
    }
    return BATCHLAS_OK;
}

static void start_estimate(const batchlas_estimate_task *t, int64_t item, double root) {
    t->estimates[item] = 0;
    for (int64_t i = 0; i < t->x.rows; i++) {
        t->estimates[item] += batchlas_host_get(&t->factors, i, i, item) == 0 ? INFINITY : 0;
        for (int64_t j = 0; j < 2; j++)
            batchlas_host_set(&t->x, i, j, item, root * batchlas_estimator_start(i, j, t->x.rows));
    }
}

static void take_signs(const batchlas_estimate_task *t, int64_t col, int64_t item, double root) {
    double sum = 0;
    for (int64_t i = 0; i < t->x.rows; i++) {
        const double complex x = batchlas_host_get(&t->x, i, col, item);
        sum += cabs(x);
        batchlas_host_set(&t->x, i, col, item, root * (cabs(x) > DBL_MIN ? x / cabs(x) : 1));
    }
    t->estimates[item] = batchlas_raised_estimate(t->estimates[item], sum);
}

static void take_peak(const batchlas_estimate_task *t, int64_t item, double root) {
    int64_t peak = 0;
    for (int64_t i = 1; i < t->x.rows; i++)
        peak = cabs(batchlas_host_get(&t->x, i, 0, item)) > cabs(batchlas_host_get(&t->x, peak, 0, item))
                   ? i
                   : peak;
    for (int64_t i = 0; i < t->x.rows; i++)
        batchlas_host_set(&t->x, i, 0, item, i == peak ? root : 0);
}

batchlas_status batchlas_host_estimate(batchlas_queue *queue, const batchlas_estimate_task *t) {
    for (int64_t item = 0; item < t->x.batch; item++) {
        const double norm = real_at(&t->norms, 0, item), root = sqrt(norm);
        if (t->stage == BATCHLAS_START_ESTIMATE)
            start_estimate(t, item, root);
        else if (t->stage == BATCHLAS_TAKE_PEAK)
            take_peak(t, item, root);
        else
            take_signs(t, 0, item, root);
        if (t->stage == BATCHLAS_TAKE_FIRST_SIGNS)
            take_signs(t, 1, item, root);
        if (t->stage != BATCHLAS_END_ESTIMATE)
            continue;
        const int32_t info = batchlas_estimate_info(t->input[item], norm);
        batchlas_host_set(&t->reciprocals, 0, 0, item,
                          info ? NAN : batchlas_reciprocal_condition(t->estimates[item], norm, t->x.rows));
        batchlas_host_report(queue, &t->report, item, info);
    }
    return BATCHLAS_OK;
}
