/* The steps of core/tasks/composite.h. */
#include "host/entries.h"

static int exponent_of(double x) { return x != 0 && isfinite(x) ? ilogb(x) : 0; }

/* The part of an item that has one scaling: the columns from `first` to `end`, over `rows`. */
typedef struct block {
    int64_t item, rows, first, end;
} block;

static batchlas_entries entries_in(const batchlas_view *v, block u) {
    return batchlas_entries_at(batchlas_entries_of(v, u.item), 0, u.first, u.rows, u.end - u.first);
}

static bool is_prescaled(const batchlas_prescale_task *f, int64_t i, int64_t j) {
    return f->prescaled == BATCHLAS_PRESCALE_LOWER ? i >= j : f->prescaled != BATCHLAS_PRESCALE_UPPER || i <= j;
}

static double complex entry_to_scale(const batchlas_prescale_task *f, int64_t i, int64_t j, int64_t item) {
    const double complex x = batchlas_host_get(&f->from, i, j, item);
    return i == j && f->prescaled >= BATCHLAS_PRESCALE_LOWER ? creal(x) : x;
}

static batchlas_scaling measure(const batchlas_prescale_task *f, block u) {
    const bool whole = f->prescaled < BATCHLAS_PRESCALE_LOWER;
    double largest = whole ? batchlas_largest_part(entries_in(&f->from, u)) : 0, divisor = INFINITY;
    if (!isfinite(largest))
        return (batchlas_scaling){0, BATCHLAS_INFO_NOT_FINITE};
    for (int64_t j = u.first; j < u.end; j++) {
        for (int64_t i = 0; !whole && i < u.rows; i++) {
            const double complex x = is_prescaled(f, i, j) ? entry_to_scale(f, i, j, u.item) : 0;
            if (!batchlas_host_is_finite(x))
                return (batchlas_scaling){0, BATCHLAS_INFO_NOT_FINITE};
            largest = fmax(largest, fmax(fabs(creal(x)), fabs(cimag(x))));
        }
        if (f->divisor.type)
            divisor = fmin(divisor, fabs(creal(batchlas_host_get(&f->divisor, j, j, u.item))));
    }
    return (batchlas_scaling){
        batchlas_prescaled_exponent(exponent_of(largest), exponent_of(divisor), f->safe_range), 0};
}

static batchlas_scaling prescale_block(const batchlas_prescale_task *f, block u) {
    const batchlas_scaling scaling = measure(f, u);
    if (!scaling.exponent && batchlas_same_items(&f->from, &f->to))
        return scaling;
    if (f->prescaled < BATCHLAS_PRESCALE_LOWER) {
        batchlas_copy_entries(entries_in(&f->from, u), -scaling.exponent, entries_in(&f->to, u));
        return scaling;
    }
    for (int64_t j = u.first; j < u.end; j++)
        for (int64_t i = 0; i < u.rows; i++)
            if (is_prescaled(f, i, j))
                batchlas_host_set(&f->to, i, j, u.item,
                                  batchlas_host_ldexp(entry_to_scale(f, i, j, u.item), -scaling.exponent));
    return scaling;
}

static void prescale(const batchlas_prescale_task *f, int64_t item) {
    const batchlas_view *from = &f->from;
    if (f->prescaled != BATCHLAS_PRESCALE_COLUMNS)
        f->scalings[item] = prescale_block(f, (block){item, from->rows, 0, from->cols});
    for (int64_t j = 0; f->prescaled == BATCHLAS_PRESCALE_COLUMNS && j < from->cols; j++)
        f->scalings[item * from->cols + j] = prescale_block(f, (block){item, from->rows, j, j + 1});
}

static double value_at(const batchlas_find_weights_task *s, int64_t j, int64_t item) {
    return creal(batchlas_host_get(&s->spectrum, s->of_diagonal ? j : 0, j, item));
}

static batchlas_weight weight_at(const batchlas_find_weights_task *s, int64_t j, int64_t item, double largest) {
    const batchlas_function function = batchlas_function_of_item(s->function, s->cutoff_times, item);
    return batchlas_weight_of(
        &function, value_at(s, j, item), s->of_spectrum ? s->of_spectrum[item].exponent : 0, largest,
        batchlas_noise_level(batchlas_item_cols(&s->spectrum, item), batchlas_epsilon(s->spectrum.type)));
}

static void find_weights(const batchlas_find_weights_task *s, int64_t item) {
    const int64_t n = batchlas_item_cols(&s->spectrum, item);
    double largest = 0;
    int top = -BATCHLAS_FAR_EXPONENT, outside = 0, rank = 0;
    for (int64_t j = 0; j < n; j++)
        largest = fmax(largest, fabs(value_at(s, j, item)));
    for (int64_t j = 0; j < n; j++)
        top = (int)batchlas_max(top, weight_at(s, j, item, largest).exponent);
    const int exponent = batchlas_weights_exponent(top, s->safe_range);
    for (int64_t j = 0; j < n; j++) {
        const batchlas_weight weight = weight_at(s, j, item, largest);
        outside += weight.outside;
        rank += weight.fraction != 0;
        batchlas_host_set(&s->weights, 0, j, item, ldexp(weight.fraction, weight.exponent - exponent));
    }
    if (s->of_weights)
        s->of_weights[item] = (batchlas_scaling){exponent, outside ? (int32_t)n + outside : 0};
    if (s->rank.cols)
        *(int32_t *)batchlas_entry(&s->rank, 0, 0, item) = rank;
}

batchlas_status batchlas_host_prescale(batchlas_queue *queue, const batchlas_prescale_task *t) {
    for (int64_t item = 0; item < t->from.batch; item++)
        prescale(t, item);
    return BATCHLAS_OK;
}

batchlas_status batchlas_host_find_weights(batchlas_queue *queue, const batchlas_find_weights_task *t) {
    for (int64_t item = 0; item < t->spectrum.batch; item++)
        find_weights(t, item);
    return BATCHLAS_OK;
}

/* Multiplies each column by 2 to `exponent` plus its own. Returns whether nothing overflowed. */
static bool scale_back(const batchlas_view *v, int64_t item, int exponent, const batchlas_scaling *columns) {
    bool finite = true;
    for (int64_t j = 0; j < batchlas_item_cols(v, item); j++) {
        const int by = exponent + (columns ? columns[item * v->cols + j].exponent : 0);
        for (int64_t i = 0; by && i < batchlas_item_rows(v, item); i++) {
            batchlas_host_set(v, i, j, item, batchlas_host_ldexp(batchlas_host_get(v, i, j, item), by));
            finite &= batchlas_host_is_finite(batchlas_host_get(v, i, j, item));
        }
    }
    return finite;
}

static void spoil(const batchlas_view *v, int64_t item) {
    for (int64_t j = 0; j < batchlas_item_cols(v, item); j++)
        for (int64_t i = 0; i < batchlas_item_rows(v, item); i++)
            batchlas_store(v->type, batchlas_entry(v, i, j, item), batchlas_complex(NAN, NAN));
}

static int32_t finalise(const batchlas_finalise_task *t, int64_t item) {
    const batchlas_step_infos *v = &t->infos;
    const int64_t n = batchlas_item_cols(t->values.cols ? &t->values : &t->result, item);
    int32_t info = batchlas_merge_step_infos(v, item, (int32_t)n);
    for (int64_t j = 0; v->columns && j < t->result.cols; j++)
        info = v->columns[item * t->result.cols + j].info ? BATCHLAS_INFO_NOT_FINITE : info;
    if (!info && !scale_back(&t->result, item, v->weights ? v->weights[item].exponent : 0, v->columns))
        info = BATCHLAS_INFO_NOT_FINITE;
    if (!info) {
        scale_back(&t->values, item, v->input ? v->input[item].exponent : 0, NULL);
        return 0;
    }
    spoil(&t->result, item);
    spoil(&t->values, item);
    if (t->rank.cols)
        *(int32_t *)batchlas_entry(&t->rank, 0, 0, item) = 0;
    return info;
}

batchlas_status batchlas_host_finalise(batchlas_queue *queue, const batchlas_finalise_task *t) {
    for (int64_t item = 0; item < t->batch; item++)
        batchlas_host_report(queue, &t->report, item, finalise(t, item));
    return BATCHLAS_OK;
}
