/* LDL^T in double precision, on a copy that always holds the lower triangle. LAPACK factors it. The solve is
 * written out, since LAPACK's overflows on the reciprocal of a subnormal pivot. */
#include "host/wide_item.h"

#include <lapacke.h>

enum { COPY, PIVOTS, COLUMN, ITEMS };

typedef struct solver {
    const batchlas_ldlt_task *task;
    int64_t item;
    batchlas_view items;
    int n;
    int *pivots; /* LAPACK's, for the copy */
} solver;

static int index_of(const solver *s, int i) { return batchlas_ldlt_index(s->task->upper, s->n, i); }
static double complex entry(const solver *s, int i, int j) { return batchlas_host_get(&s->items, i, j, COPY); }
static double complex mirror(const solver *s, double complex x) { return s->task->hermitian ? conj(x) : x; }
static int block_size(const solver *s, int k) { return s->pivots[k] < 0 ? 2 : 1; }

static void load(const solver *s) {
    for (int j = 0; j < s->n; j++) {
        for (int i = 0; i < s->n; i++) {
            const double complex x =
                i < j ? 0 : batchlas_host_get(&s->task->a, index_of(s, i), index_of(s, j), s->item);
            batchlas_host_set(&s->items, i, j, COPY, i == j && s->task->hermitian ? creal(x) : x);
        }
    }
}

/* Returns whether a factorisation could have them. */
static bool load_pivots(const solver *s) {
    for (int k = 0; k < s->n; k++) {
        const int32_t pivot = (int32_t)creal(batchlas_host_get(&s->task->pivots, 0, index_of(s, k), s->item));
        s->pivots[k] = (pivot < 0 ? -1 : 1) * (batchlas_ldlt_row(s->task->upper, s->n, pivot) + 1);
    }
    for (int k = 0; k < s->n; k += block_size(s, k))
        if (s->pivots[k] <= k && (-s->pivots[k] <= k + 1 || s->pivots[k + 1] != s->pivots[k]))
            return false;
    return true;
}

/* LAPACK takes reciprocals of the pivots, so it gets an item whose largest entry is far above 1. */
static int factor(const solver *s) {
    int exponent = 0;
    frexp(batchlas_largest_part(batchlas_entries_of(&s->items, COPY)), &exponent);
    exponent = exponent < 256 ? 256 - exponent : 0;
    batchlas_copy_item(&s->items, COPY, exponent, &s->items, COPY);
#define FACTOR(routine) routine(LAPACK_COL_MAJOR, 'L', s->n, s->items.data, (int)s->items.ld, s->pivots)
    const int info = s->items.type == BATCHLAS_F64 ? FACTOR(LAPACKE_dsytrf)
                     : s->task->hermitian          ? FACTOR(LAPACKE_zhetrf)
                                                   : FACTOR(LAPACKE_zsytrf);
    for (int k = 0; info >= 0 && k < s->n; k += block_size(s, k))
        for (int j = k; j < k + block_size(s, k); j++)
            for (int i = j; i < k + block_size(s, k); i++)
                batchlas_host_set(&s->items, i, j, COPY, batchlas_host_ldexp(entry(s, i, j), -exponent));
    return info;
}

/* Returns whether what was stored is finite. */
static bool store(const solver *s) {
    const batchlas_ldlt_task *t = s->task;
    bool finite = true;
    for (int j = 0; j < s->n; j++) {
        const int row = index_of(s, abs(s->pivots[j]) - 1) + 1;
        batchlas_host_set(&t->pivots, 0, index_of(s, j), s->item, s->pivots[j] < 0 ? -row : row);
        for (int i = j; i < s->n; i++) {
            batchlas_host_set(&t->a, index_of(s, i), index_of(s, j), s->item, entry(s, i, j));
            finite &=
                batchlas_host_is_finite(batchlas_host_get(&t->a, index_of(s, i), index_of(s, j), s->item));
        }
    }
    return finite;
}

/* A 2 x 2 pivot has an eigenvalue of each sign. */
static void store_inertia(const solver *s, bool finite) {
    int counts[3] = {0};
    for (int k = 0; finite && k < s->n; k++) {
        const double d = creal(entry(s, k, k));
        counts[s->pivots[k] < 0 || d > 0 ? 0 : d < 0 ? 1 : 2]++;
        counts[1] += s->pivots[k] < 0;
        k += s->pivots[k] < 0;
    }
    for (int j = 0; j < s->task->inertia.cols; j++)
        batchlas_host_set(&s->task->inertia, 0, j, s->item, counts[j]);
}

static int first_singular_block(const solver *s) {
    for (int k = 0; k < s->n; k += block_size(s, k))
        if (entry(s, k + block_size(s, k) - 1, k) == 0)
            return index_of(s, k) + 1;
    return 0;
}

static void exchange(const solver *s, double complex *x, int k) {
    const double complex other = x[abs(s->pivots[k]) - 1];
    x[abs(s->pivots[k]) - 1] = x[k];
    x[k] = other;
}

static void divide_by_block(const solver *s, double complex *x, int k) {
    if (block_size(s, k) == 1) {
        x[k] /= entry(s, k, k);
        return;
    }
    const double complex below = entry(s, k + 1, k), above = mirror(s, below), p = entry(s, k, k) / above,
                         q = entry(s, k + 1, k + 1) / below, first = x[k] / above, second = x[k + 1] / below;
    x[k] = (q * first - second) / (p * q - 1);
    x[k + 1] = (p * second - first) / (p * q - 1);
}

static void solve_column(const solver *s, double complex *x) {
    for (int k = 0; k < s->n; k += block_size(s, k)) {
        const int end = k + block_size(s, k);
        exchange(s, x, end - 1);
        for (int j = k; j < end; j++)
            for (int i = end; i < s->n; i++)
                x[i] -= entry(s, i, j) * x[j];
        divide_by_block(s, x, k);
    }
    for (int end = s->n; end; end -= block_size(s, end - 1)) {
        for (int j = end - block_size(s, end - 1); j < end; j++)
            for (int i = end; i < s->n; i++)
                x[j] -= mirror(s, entry(s, i, j)) * x[i];
        exchange(s, x, end - 1);
    }
}

static bool solve(const solver *s) {
    const batchlas_view *b = &s->task->b;
    double complex *x = batchlas_entry(&s->items, 0, 0, COLUMN);
    for (int64_t col = 0; col < b->cols; col++) {
        for (int i = 0; i < s->n; i++)
            x[i] = batchlas_host_get(b, index_of(s, i), col, s->item);
        solve_column(s, x);
        for (int i = 0; i < s->n; i++)
            batchlas_host_set(b, index_of(s, i), col, s->item, x[i]);
    }
    return isfinite(batchlas_largest_part(batchlas_entries_of(b, s->item)));
}

static batchlas_status run_item(batchlas_queue *queue, const solver *s) {
    const batchlas_ldlt_task *t = s->task;
    load(s);
    bool finite = isfinite(batchlas_largest_part(batchlas_entries_of(&s->items, COPY)));
    if (t->factors) {
        for (int k = 0; k < s->n; k++)
            s->pivots[k] = k + 1;
        const batchlas_status status = batchlas_map_info("LAPACKE's sytrf", finite && s->n ? factor(s) : 0);
        if (status)
            return status;
        finite &= store(s);
        store_inertia(s, finite);
    }
    int info = !t->factors && !load_pivots(s) ? BATCHLAS_INFO_SHAPES_DISAGREE
               : !finite                      ? BATCHLAS_INFO_NOT_FINITE
                                              : first_singular_block(s);
    if (!info && !solve(s))
        info = BATCHLAS_INFO_NOT_FINITE;
    if (info)
        batchlas_fill_with_nan(batchlas_entries_of(&t->b, s->item));
    batchlas_host_report(queue, &t->report, s->item, info);
    return BATCHLAS_OK;
}

batchlas_status batchlas_host_ldlt(batchlas_queue *queue, const batchlas_ldlt_task *t) {
    batchlas_block scratch;
    solver s = {.task = t, .n = (int)t->a.rows};
    batchlas_status status = batchlas_wide_items(t->a.type, t->a.rows, ITEMS, &scratch, &s.items);
    s.pivots = batchlas_entry(&s.items, 0, 0, PIVOTS);
    for (; !status && s.item < t->a.batch; s.item++)
        status = run_item(queue, &s);
    batchlas_block_free(&scratch);
    return status;
}
