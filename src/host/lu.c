/* LU and its solves, an item at a time. */
#include "host/getrf.h"
#include "host/unblocked.h"

#include <lapacke.h>
#include <math.h>

#define LAPACK(type, name, ...)                                                                                \
    ((type) == BATCHLAS_F32   ? LAPACKE_s##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                          \
     : (type) == BATCHLAS_F64 ? LAPACKE_d##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                          \
     : (type) == BATCHLAS_C64 ? LAPACKE_c##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                          \
                              : LAPACKE_z##name##_work(LAPACK_COL_MAJOR, __VA_ARGS__))

/* An item's matrix, some columns of its right-hand side, and its pivots: in place, or as packed copies. */
typedef struct operands {
    batchlas_entries a, x;
    int32_t *pivots;
} operands;

/* Right-hand sides are solved so many at a time. */
static int64_t rhs_at_once(int64_t n, int64_t count) { return batchlas_min(count, batchlas_max(n, 64)); }

static double complex get(const batchlas_entries *x, int64_t i, int64_t j) {
    return batchlas_host_load(x->type, batchlas_entry_in(x, i, j));
}

static void set(const batchlas_entries *x, int64_t i, int64_t j, double complex value) {
    batchlas_host_store(x->type, batchlas_entry_in(x, i, j), value);
}

/* LAPACK has no such routine. Each entry is an inner product, as in Doolittle's method. */
static int factor_in_order(const batchlas_entries *a) {
    int info = 0;
    for (int64_t j = 0; j < a->cols; j++) {
        for (int64_t i = 0; i < a->rows; i++) {
            long double complex x = get(a, i, j);
            for (int64_t k = 0; k < batchlas_min(i, j); k++)
                x -= (long double complex)get(a, i, k) * get(a, k, j);
            const double complex pivot = i > j ? get(a, j, j) : 1;
            set(a, i, j, (double complex)(pivot == 0 ? 0 * x : x / pivot));
        }
        if (!info && j < a->rows && get(a, j, j) == 0)
            info = (int)j + 1;
    }
    return info;
}

/* An optimised BLAS multiplies by the reciprocals of the diagonal. */
static bool has_reciprocals(const batchlas_entries *a) {
    const double least = batchlas_is_single(a->type) ? 0x1p-120 : 0x1p-1016;
    for (int64_t k = 0; k < batchlas_min(a->rows, a->cols); k++) {
        const double modulus = batchlas_host_modulus(get(a, k, k));
        if (!(modulus >= least && modulus <= 1 / least))
            return false;
    }
    return true;
}

/* An entry that is not finite stays so through the elimination, so one look at the factors finds it. */
static int32_t factor(const operands *c, bool no_pivoting) {
    for (int k = 0; no_pivoting && k < c->a.rows && k < c->a.cols; k++)
        c->pivots[k] = k + 1;
    const int info = no_pivoting ? factor_in_order(&c->a) : batchlas_host_getrf(c->a, c->pivots);
    return batchlas_all_finite(c->a) ? info : BATCHLAS_INFO_NOT_FINITE;
}

static int32_t check_factors(const operands *c) {
    const int n = (int)c->a.rows;
    for (int k = 0; k < n; k++)
        if (c->pivots[k] < 1 || c->pivots[k] > n)
            return BATCHLAS_INFO_SHAPES_DISAGREE;
    if (!batchlas_all_finite(c->a))
        return BATCHLAS_INFO_NOT_FINITE;
    for (int k = 0; k < n; k++)
        if (get(&c->a, k, k) == 0)
            return k + 1;
    return 0;
}

static void exchange(const operands *c, int64_t k, int64_t col) {
    const double complex x = get(&c->x, k, col);
    set(&c->x, k, col, get(&c->x, c->pivots[k] - 1, col));
    set(&c->x, c->pivots[k] - 1, col, x);
}

static long double complex operand(const batchlas_entries *a, batchlas_trans trans, int64_t i, int64_t j) {
    const double complex x = trans == BATCHLAS_NO_TRANS ? get(a, i, j) : get(a, j, i);
    return trans == BATCHLAS_CONJ_TRANS ? conj(x) : x;
}

/* What getrs does to one column, with true divisions. */
static void substitute(const operands *c, batchlas_trans trans, int64_t col) {
    const int64_t n = c->a.rows;
    const bool transposed = trans != BATCHLAS_NO_TRANS;
    for (int64_t k = 0; !transposed && k < n; k++)
        exchange(c, k, col);
    for (int64_t step = 0; step < 2 * n; step++) {
        const bool forward = step < n;
        const int64_t i = forward ? step : 2 * n - 1 - step;
        long double complex x = get(&c->x, i, col);
        for (int64_t k = forward ? 0 : i + 1; k < (forward ? i : n); k++)
            x -= operand(&c->a, trans, i, k) * get(&c->x, k, col);
        if (forward == transposed)
            x /= operand(&c->a, trans, i, i);
        set(&c->x, i, col, (double complex)x);
    }
    for (int64_t k = n - 1; transposed && k >= 0; k--)
        exchange(c, k, col);
}

static void solve_columns(const operands *c, batchlas_trans trans) {
    enum { LOOPS_TO = 8 };
    const int n = (int)c->a.rows;
    if (trans == BATCHLAS_NO_TRANS && (n <= LOOPS_TO || c->x.cols == 1)) {
        const batchlas_unblocked *loops = batchlas_unblocked_for(c->a.type);
        loops->laswp(c->x, c->pivots, n);
        loops->substitute(c->a, c->x);
    } else if (has_reciprocals(&c->a)) {
        LAPACK(c->a.type, getrs, "NTC"[trans - BATCHLAS_NO_TRANS], n, (int)c -> x.cols, c->a.data, (int)c->a.ld,
               c->pivots, c->x.data, (int)c->x.ld);
    } else {
        for (int64_t col = 0; col < c->x.cols; col++)
            substitute(c, trans, col);
    }
}

/* Returns whether the right-hand side and the solution are finite. */
static bool solve(const batchlas_lu_task *t, int64_t item, int64_t rhs_count, operands *c) {
    const int64_t n = c->a.rows;
    const batchlas_entries copy = c->x;
    for (int64_t first = 0; first < rhs_count; first += c->x.cols) {
        const batchlas_entries b = batchlas_entries_at(batchlas_entries_of(&t->b, item), 0, first, n,
                                                       rhs_at_once(n, rhs_count - first));
        c->x = b.ld <= INT32_MAX ? b : batchlas_entries_at(copy, 0, 0, n, b.cols);
        if (t->inverts) {
            batchlas_clear_entries(c->x);
            for (int64_t col = 0; col < c->x.cols; col++)
                set(&c->x, first + col, col, 1);
        } else {
            batchlas_copy_entries(b, 0, c->x);
            if (!batchlas_all_finite(c->x))
                return false;
        }
        solve_columns(c, t->row_major ? BATCHLAS_TRANS : t->trans);
        if (!batchlas_all_finite(c->x))
            return false;
        batchlas_copy_entries(c->x, 0, b);
    }
    return true;
}

static int32_t run_item(const batchlas_lu_task *t, int64_t item, batchlas_lu_size size, void *scratch) {
    const int64_t steps = batchlas_min(size.m, size.n);
    const batchlas_entries a = batchlas_leading_entries(&t->a, item, size.m, size.n),
                           own_pivots = t->inverts && t->factors
                                            ? (batchlas_entries){0}
                                            : batchlas_leading_entries(&t->pivots, item, 1, steps);
    void *const after_pivots = (char *)scratch + size.m * batchlas_entry_bytes(a.type);
    operands c = {
        .x = batchlas_packed_entries(after_pivots, a.type, size.m, rhs_at_once(size.m, size.rhs_count)),
        .pivots = scratch};
    c.a = t->inverts || a.ld > INT32_MAX ? batchlas_entries_at(c.x, 0, c.x.cols, size.m, size.n) : a;
    const batchlas_entries pivots = batchlas_packed_entries(c.pivots, BATCHLAS_I32, 1, steps);
    if (t->row_major)
        batchlas_transpose_entries(a, false, c.a);
    else
        batchlas_copy_entries(a, 0, c.a);
    if (!t->factors)
        batchlas_copy_entries(own_pivots, 0, pivots);
    int32_t info = t->factors ? factor(&c, t->no_pivoting) : check_factors(&c);
    if (t->factors && !t->inverts) {
        batchlas_copy_entries(c.a, 0, a);
        batchlas_copy_entries(pivots, 0, own_pivots);
    }
    if (!info && t->solves && !solve(t, item, size.rhs_count, &c))
        info = BATCHLAS_INFO_NOT_FINITE;
    if (info && size.rhs_count)
        batchlas_fill_with_nan(batchlas_leading_entries(&t->b, item, size.n, size.rhs_count));
    return info;
}

/* Whether the BLAS and our loops can take every item of getrf or gesv where it lies. */
static bool works_in_place(const batchlas_lu_task *t) {
    return t->factors && !t->inverts && !t->row_major && !batchlas_lu_is_mixed(t) &&
           !batchlas_lu_is_listed(t) && t->a.rows && t->a.cols && t->pivots.ld == 1 &&
           batchlas_max(t->a.ld, t->b.ld) <= INT32_MAX && t->b.cols <= rhs_at_once(t->a.rows, t->b.cols);
}

/* On tiny items, run_item's choices would take as long as the arithmetic. */
static void run_in_place(batchlas_queue *queue, const batchlas_lu_task *t) {
    const bool solves = t->solves && t->b.cols;
    operands c = {.a = batchlas_entries_of(&t->a, 0), .x = batchlas_entries_of(&t->b, 0)};
    for (int64_t item = 0; item < t->a.batch; item++) {
        c.a.data = batchlas_entry(&t->a, 0, 0, item);
        c.x.data = batchlas_entry(&t->b, 0, 0, item);
        c.pivots = batchlas_entry(&t->pivots, 0, 0, item);
        int32_t info = factor(&c, t->no_pivoting);
        if (solves && !info) {
            solve_columns(&c, t->trans);
            info = batchlas_all_finite(c.x) ? 0 : BATCHLAS_INFO_NOT_FINITE;
        }
        if (solves && info)
            batchlas_fill_with_nan(c.x);
        batchlas_host_report(queue, &t->report, item, info);
    }
}

batchlas_status batchlas_host_lu(batchlas_queue *queue, const batchlas_lu_task *t) {
    if (works_in_place(t)) {
        run_in_place(queue, t);
        return BATCHLAS_OK;
    }
    const batchlas_lu_shapes shapes = batchlas_lu_shapes_of(t);
    const int64_t copied = t->inverts || t->a.ld > INT32_MAX ? t->a.cols : 0;
    const size_t cols =
        (size_t)(1 + rhs_at_once(t->a.rows, t->b.cols) + copied); /* the first is for the pivots */
    batchlas_block scratch = {0};
    const batchlas_status status =
        batchlas_host_block((size_t)t->a.rows * cols * batchlas_type_size(t->a.type), &scratch);
    const bool uniform = !batchlas_lu_is_mixed(t) && !batchlas_lu_is_listed(t);
    batchlas_lu_size size = {0};
    for (int64_t item = 0; scratch.data && item < t->a.batch; item++) {
        size = item && uniform ? size : batchlas_lu_size_of(&shapes, item);
        batchlas_host_report(queue, &t->report, item,
                             size.m && size.n ? run_item(t, item, size, scratch.data) : size.info);
    }
    batchlas_block_free(&scratch);
    return status;
}
