/* Each item is copied and checked before LAPACK sees it. */
#include "host/host.h"

#include <lapacke.h>
#include <math.h>

#define LAPACK(type, name, ...)                                                                                \
    ((type) == BATCHLAS_F32   ? LAPACKE_s##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                          \
     : (type) == BATCHLAS_F64 ? LAPACKE_d##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                          \
     : (type) == BATCHLAS_C64 ? LAPACKE_c##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                          \
                              : LAPACKE_z##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__))

/* Packed copies of an item's matrix, its pivots, and some columns of its right-hand side. */
typedef struct copies {
    batchlas_view a, x;
    int32_t *pivots;
} copies;

enum { MOST_RHS = 64 };

static bool all_finite(const batchlas_view *v) {
    for (int64_t j = 0; j < v->cols; j++)
        for (int64_t i = 0; i < v->rows; i++)
            if (!batchlas_host_is_finite(batchlas_host_get(v, i, j, 0)))
                return false;
    return true;
}

static void copy(batchlas_view from, batchlas_view to) {
    batchlas_host_copy(NULL, &(batchlas_copy_task){.from = from, .to = to});
}

static batchlas_view packed(void *data, batchlas_type type, int64_t rows, int64_t cols) {
    return (batchlas_view){.data = data, .type = type, .rows = rows, .cols = cols, .batch = 1, .ld = rows};
}

/* rows x cols entries of an item, from column `first` on. */
static batchlas_view chunk_of(const batchlas_view *v, int64_t item, int64_t rows, int64_t first, int64_t cols) {
    batchlas_view part = packed(batchlas_entry(v, 0, first, item), v->type, rows, cols);
    part.ld = batchlas_item_ld(v, item);
    return part;
}

/* LAPACK has no such routine. Each entry is an inner product, as in Doolittle's method. */
static int factor_in_order(const batchlas_view *a) {
    int info = 0;
    for (int64_t j = 0; j < a->cols; j++) {
        for (int64_t i = 0; i < a->rows; i++) {
            long double complex x = batchlas_host_get(a, i, j, 0);
            for (int64_t k = 0; k < batchlas_min(i, j); k++)
                x -= (long double complex)batchlas_host_get(a, i, k, 0) * batchlas_host_get(a, k, j, 0);
            const double complex pivot = i > j ? batchlas_host_get(a, j, j, 0) : 1;
            batchlas_host_set(a, i, j, 0, (double complex)(pivot == 0 ? 0 * x : x / pivot));
        }
        if (!info && j < a->rows && batchlas_host_get(a, j, j, 0) == 0)
            info = (int)j + 1;
    }
    return info;
}

/* By getrf2, since optimised versions of getrf overflow on the reciprocal of a subnormal pivot. */
static int32_t factor(const copies *c, bool no_pivoting) {
    const int m = (int)c->a.rows, n = (int)c->a.cols;
    for (int k = 0; k < m && k < n; k++)
        c->pivots[k] = k + 1;
    if (!all_finite(&c->a))
        return BATCHLAS_INFO_NOT_FINITE;
    const int info =
        no_pivoting ? factor_in_order(&c->a) : LAPACK(c->a.type, getrf2, m, n, c->a.data, m, c->pivots);
    return all_finite(&c->a) ? info : BATCHLAS_INFO_NOT_FINITE;
}

static int32_t check_factors(const copies *c) {
    const int n = (int)c->a.rows;
    for (int k = 0; k < n; k++)
        if (c->pivots[k] < 1 || c->pivots[k] > n)
            return BATCHLAS_INFO_SHAPES_DISAGREE;
    if (!all_finite(&c->a))
        return BATCHLAS_INFO_NOT_FINITE;
    for (int k = 0; k < n; k++)
        if (batchlas_host_get(&c->a, k, k, 0) == 0)
            return k + 1;
    return 0;
}

/* An optimised BLAS multiplies by the reciprocals of the diagonal. */
static bool has_reciprocals(const batchlas_view *a) {
    const double least = batchlas_is_single(a->type) ? 0x1p-120 : 0x1p-1016;
    for (int64_t k = 0; k < a->rows; k++) {
        const double modulus = cabs(batchlas_host_get(a, k, k, 0));
        if (modulus < least || modulus > 1 / least)
            return false;
    }
    return true;
}

static void exchange(const copies *c, int64_t k, int64_t col) {
    const double complex x = batchlas_host_get(&c->x, k, col, 0);
    batchlas_host_set(&c->x, k, col, 0, batchlas_host_get(&c->x, c->pivots[k] - 1, col, 0));
    batchlas_host_set(&c->x, c->pivots[k] - 1, col, 0, x);
}

static long double complex operand(const batchlas_view *a, batchlas_trans trans, int64_t i, int64_t j) {
    const double complex x =
        trans == BATCHLAS_NO_TRANS ? batchlas_host_get(a, i, j, 0) : batchlas_host_get(a, j, i, 0);
    return trans == BATCHLAS_CONJ_TRANS ? conj(x) : x;
}

/* What getrs does to one column, with true divisions. */
static void substitute(const copies *c, batchlas_trans trans, int64_t col) {
    const int64_t n = c->a.rows;
    const bool transposed = trans != BATCHLAS_NO_TRANS;
    for (int64_t k = 0; !transposed && k < n; k++)
        exchange(c, k, col);
    for (int64_t step = 0; step < 2 * n; step++) {
        const bool forward = step < n;
        const int64_t i = forward ? step : 2 * n - 1 - step;
        long double complex x = batchlas_host_get(&c->x, i, col, 0);
        for (int64_t k = forward ? 0 : i + 1; k < (forward ? i : n); k++)
            x -= operand(&c->a, trans, i, k) * batchlas_host_get(&c->x, k, col, 0);
        if (forward == transposed)
            x /= operand(&c->a, trans, i, i);
        batchlas_host_set(&c->x, i, col, 0, (double complex)x);
    }
    for (int64_t k = n - 1; transposed && k >= 0; k--)
        exchange(c, k, col);
}

/* Returns whether the right-hand side and the solution are finite. */
static bool solve(const batchlas_lu_task *t, int64_t item, int64_t rhs_count, copies *c) {
    const int n = (int)c->a.rows;
    const batchlas_trans trans = t->row_major ? BATCHLAS_TRANS : t->trans;
    const bool by_lapack = has_reciprocals(&c->a);
    for (int64_t first = 0; first < rhs_count; first += MOST_RHS) {
        c->x.cols = batchlas_min(rhs_count - first, MOST_RHS);
        const batchlas_view b = chunk_of(&t->b, item, n, first, c->x.cols);
        if (t->inverts) {
            for (int64_t at = 0; at < n * c->x.cols; at++)
                batchlas_host_set(&c->x, at % n, at / n, 0, at % n == first + at / n);
        } else {
            copy(b, c->x);
        }
        if (!all_finite(&c->x))
            return false;
        if (by_lapack)
            LAPACK(c->a.type, getrs, "NTC"[trans - BATCHLAS_NO_TRANS], n, (int)c -> x.cols, c->a.data, n,
                   c->pivots, c->x.data, n);
        for (int64_t col = 0; !by_lapack && col < c->x.cols; col++)
            substitute(c, trans, col);
        if (!all_finite(&c->x))
            return false;
        copy(c->x, b);
    }
    return true;
}

static int32_t run_item(const batchlas_lu_task *t, int64_t item, batchlas_lu_size size, void *scratch) {
    const batchlas_view a = chunk_of(&t->a, item, size.m, 0, size.n);
    copies c = {.a = packed(scratch, a.type, size.m, size.n)};
    c.x = packed(batchlas_entry(&c.a, 0, size.n, 0), a.type, size.m, batchlas_min(size.rhs_count, MOST_RHS));
    c.pivots = batchlas_entry(&c.x, 0, c.x.cols, 0);
    const batchlas_view pivots = packed(c.pivots, BATCHLAS_I32, 1, batchlas_min(size.m, size.n));
    if (t->row_major)
        batchlas_host_add(NULL,
                          &(batchlas_add_task){.a = a, .b = c.a, .alpha = {1, 0}, .trans = BATCHLAS_TRANS});
    else
        copy(a, c.a);
    if (!t->factors)
        copy(chunk_of(&t->pivots, item, 1, 0, pivots.cols), pivots);
    int32_t info = t->factors ? factor(&c, t->no_pivoting) : check_factors(&c);
    if (t->factors && !t->inverts) {
        copy(c.a, a);
        copy(pivots, chunk_of(&t->pivots, item, 1, 0, pivots.cols));
    }
    if (!info && t->solves && !solve(t, item, size.rhs_count, &c))
        info = BATCHLAS_INFO_NOT_FINITE;
    for (int64_t at = 0; info && at < size.n * size.rhs_count; at++)
        batchlas_host_set(&t->b, at % size.n, at / size.n, item,
                          batchlas_host_value(batchlas_complex(NAN, NAN)));
    return info;
}

batchlas_status batchlas_host_lu(batchlas_queue *queue, const batchlas_lu_task *t) {
    const batchlas_lu_shapes shapes = batchlas_lu_shapes_of(t);
    const size_t cols = (size_t)(t->a.cols + batchlas_min(t->b.cols, MOST_RHS) + 1); /* one for the pivots */
    batchlas_block scratch = {0};
    const batchlas_status status =
        batchlas_host_block((size_t)t->a.rows * cols * batchlas_type_size(t->a.type), &scratch);
    for (int64_t item = 0; !status && item < t->a.batch; item++) {
        const batchlas_lu_size size = batchlas_lu_size_of(&shapes, item);
        batchlas_host_report(queue, &t->report, item,
                             size.m && size.n ? run_item(t, item, size, scratch.data) : size.info);
    }
    batchlas_block_free(&scratch);
    return status;
}

static int32_t logdet_item(const batchlas_logdet_task *t, int64_t item, int64_t n) {
    long double log_modulus = 0;
    long double complex sign = 1;
    int32_t info = 0;
    for (int64_t k = 0; k < n; k++) {
        const double complex u = batchlas_host_get(&t->factors, k, k, item);
        const int32_t pivot = *(const int32_t *)batchlas_entry(&t->pivots, 0, k, item);
        if (pivot < 1 || pivot > n)
            info = BATCHLAS_INFO_SHAPES_DISAGREE;
        else if (!info && !batchlas_host_is_finite(u))
            info = BATCHLAS_INFO_NOT_FINITE;
        const long double modulus = cabsl(u);
        log_modulus += logl(modulus);
        sign *= modulus ? (pivot == k + 1 ? u : -u) / modulus : 0;
    }
    batchlas_host_set(&t->log_modulus, 0, 0, item, info ? NAN : (double)log_modulus);
    batchlas_host_set(&t->sign, 0, 0, item,
                      info ? batchlas_host_value(batchlas_complex(NAN, NAN)) : (double complex)sign);
    return info;
}

batchlas_status batchlas_host_logdet(batchlas_queue *queue, const batchlas_logdet_task *t) {
    const batchlas_shape factors = batchlas_shape_of(&t->factors), pivots = batchlas_shape_of(&t->pivots),
                         log_modulus = batchlas_shape_of(&t->log_modulus), sign = batchlas_shape_of(&t->sign);
    for (int64_t item = 0; item < factors.batch; item++) {
        const int64_t n = batchlas_logdet_order(&factors, &pivots, &log_modulus, &sign, item);
        batchlas_host_report(queue, &t->report, item,
                             n < 0 ? BATCHLAS_INFO_SHAPES_DISAGREE : logdet_item(t, item, n));
    }
    return BATCHLAS_OK;
}
