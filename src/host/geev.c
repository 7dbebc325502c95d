/* geev and gees by LAPACK, in double precision, on a checked and scaled copy of each item. */
#include "host/blas.h"
#include "host/wide_item.h"

#include <lapacke.h>

/* The scratch items. The last three are used as vectors. */
enum { COPY, RIGHT, LEFT, IMAGES, VALUES, SCALES, CHOSEN, ITEMS };

typedef struct solver {
    batchlas_view items;
    int n, exponent;     /* the copy is the item over 2^exponent */
    batchlas_block work; /* geevx's, and then 2 n real numbers for it */
} solver;

/* Enough for LAPACK's blocked reductions. */
static int work_count(const solver *s) { return s->n <= 32 ? 8 * s->n + 1 : 132 * s->n + 65 * 64; }

static void *array(const solver *s, int which) { return batchlas_entry(&s->items, 0, 0, which); }
static bool is_real(const solver *s) { return s->items.type == BATCHLAS_F64; }

/* Returns whether the item is finite. Its largest entry comes to lie where LAPACK scales no further, and leaves
 * the most room below for balancing. */
static bool load(solver *s, const batchlas_view *a, int64_t item) {
    const double largest = batchlas_largest_part(batchlas_entries_of(a, item));
    if (!isfinite(largest))
        return false;
    frexp(largest, &s->exponent);
    s->exponent -= s->exponent > 400 ? 400 : s->exponent > 0 ? s->exponent : 0;
    batchlas_copy_item(a, item, -s->exponent, &s->items, COPY);
    return true;
}

/* Of the copy. For a real one the imaginary parts follow the real parts. */
static double complex eigenvalue(const solver *s, int k) {
    const double *parts = array(s, VALUES);
    return batchlas_host_value(is_real(s) ? batchlas_complex(parts[k], parts[s->n + k])
                                          : batchlas_complex(parts[2 * k], parts[2 * k + 1]));
}

/* A real item's conjugate pair shares two columns, for the real and the imaginary part. */
static double complex vector_entry(const solver *s, int side, int i, int k) {
    const double imaginary = is_real(s) ? cimag(eigenvalue(s, k)) : 0;
    const double complex x = batchlas_host_get(&s->items, i, k - (imaginary < 0), side);
    return imaginary == 0
               ? x
               : x + copysign(1, imaginary) * I * batchlas_host_get(&s->items, i, k + (imaginary > 0), side);
}

/* A result at the item's own scale. It does not underflow to 0, since a pair is known by its imaginary part. */
static double complex unscaled(const solver *s, batchlas_type type, double complex x) {
    const double least = batchlas_is_single(type) ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    double parts[] = {creal(x), cimag(x)};
    for (int i = 0; i < 2; i++)
        parts[i] =
            parts[i] == 0
                ? 0
                : copysign(fmax(fabs(s->exponent ? ldexp(parts[i], s->exponent) : parts[i]), least), parts[i]);
    return batchlas_host_value(batchlas_complex(parts[0], parts[1]));
}

static void store_values(const solver *s, const batchlas_view *w, int64_t item, int info) {
    if (info)
        batchlas_fill_with_nan(batchlas_entries_of(w, item));
    for (int k = 0; !info && k < s->n; k++)
        batchlas_host_set(w, 0, k, item, unscaled(s, w->type, eigenvalue(s, k)));
}

static int find_eigenpairs(const solver *s, const batchlas_geev_task *t, char balance) {
    const char left = t->left.type ? 'V' : 'N', right = t->right.type ? 'V' : 'N';
    const int n = s->n;
    double *values = array(s, VALUES), norm;
    int low, high;
    double *reals = batchlas_advance(s->work.data, s->items.type, work_count(s));
#define GEEVX(routine, last, ...)                                                                              \
    routine(LAPACK_COL_MAJOR, balance, left, right, 'N', n, array(s, COPY), n, __VA_ARGS__, array(s, LEFT), n, \
            array(s, RIGHT), n, &low, &high, array(s, SCALES), &norm, NULL, NULL, s->work.data, work_count(s), \
            last)
    return is_real(s) ? GEEVX(LAPACKE_dgeevx_work, NULL, values, values + n)
                      : GEEVX(LAPACKE_zgeevx_work, reals, array(s, VALUES));
}

/* The copy's entries are far from the top of the range. */
static double modulus(double complex x) { return sqrt(creal(x) * creal(x) + cimag(x) * cimag(x)); }

/* The copy must hold the item again. */
static bool has_large_residual(const solver *s, int side, batchlas_type type) {
    const int n = s->n;
    const enum CBLAS_TRANSPOSE trans = side == LEFT ? CblasConjTrans : CblasNoTrans;
    const batchlas_cblas_factor one = {.doubles = {1}}, zero = {.doubles = {0}};
    batchlas_cblas_gemm(s->items.type, trans, CblasNoTrans, n, n, n, one, array(s, COPY), n, array(s, side), n,
                        zero, array(s, IMAGES), n);
    double norm = 0, worst = 0;
    for (int k = 0; k < n; k++) {
        const double complex value = side == LEFT ? conj(eigenvalue(s, k)) : eigenvalue(s, k);
        double column = 0, residual = 0;
        for (int i = 0; i < n; i++) {
            residual += modulus(vector_entry(s, IMAGES, i, k) - value * vector_entry(s, side, i, k));
            column += modulus(batchlas_host_get(&s->items, i, k, COPY));
        }
        norm = fmax(norm, column);
        worst = isnan(residual) ? INFINITY : fmax(worst, residual);
    }
    return worst > BATCHLAS_BALANCED_RESIDUAL * n * batchlas_epsilon(type) * norm;
}

/* Balancing multiplies a residual by at most the spread of its factors, so a small spread needs no check.
 * LAPACK's record of them also holds the indices of its exchanges, which can only add checks. */
static bool was_harmed(solver *s, const batchlas_geev_task *t, int64_t item) {
    const double *scales = array(s, SCALES);
    double least = 1, most = 1;
    for (int k = 0; k < s->n; k++) {
        least = scales[k] < least ? scales[k] : least;
        most = scales[k] > most ? scales[k] : most;
    }
    return most > 2 * least && (t->right.type || t->left.type) && load(s, &t->a, item) &&
           ((t->right.type && has_large_residual(s, RIGHT, t->a.type)) ||
            (t->left.type && has_large_residual(s, LEFT, t->a.type)));
}

static int solve_geev(solver *s, const void *task, int64_t item) {
    const batchlas_geev_task *t = task;
    int info = s->n ? find_eigenpairs(s, t, t->balance == BATCHLAS_BALANCE_NEVER ? 'P' : 'B') : 0;
    if (!info && t->balance == BATCHLAS_BALANCE_CHECKED && was_harmed(s, t, item))
        info = find_eigenpairs(s, t, 'P');
    for (int side = RIGHT; !info && side <= LEFT; side++) {
        const batchlas_view *v = side == RIGHT ? &t->right : &t->left;
        for (int k = 0; k < v->cols; k++)
            for (int i = 0; i < s->n; i++)
                batchlas_host_set(v, i, k, item, vector_entry(s, side, i, k));
    }
    return info;
}

/* Moves the chosen eigenvalues to the top, and counts them. */
static int sort(const solver *s, const batchlas_gees_task *t, int *count) {
    int *chosen = array(s, CHOSEN), integer_work;
    for (int k = 0; k < s->n; k++)
        chosen[k] = t->sort == BATCHLAS_UNIT_DISC ? ldexp(cabs(eigenvalue(s, k)), s->exponent) < 1
                                                  : creal(eigenvalue(s, k)) < 0;
    double *values = array(s, VALUES), unused;
#define TRSEN(routine, ...)                                                                                    \
    routine(LAPACK_COL_MAJOR, 'N', t->z.type ? 'V' : 'N', chosen, s->n, array(s, COPY), s->n, array(s, RIGHT), \
            s->n, __VA_ARGS__)
    const int info = is_real(s) ? TRSEN(LAPACKE_dtrsen_work, values, values + s->n, count, &unused, &unused,
                                        array(s, SCALES), s->n, &integer_work, 1)
                                : TRSEN(LAPACKE_ztrsen_work, array(s, VALUES), count, &unused, &unused,
                                        array(s, SCALES), s->n);
    return info > 0 ? s->n + 1 : info;
}

static int solve_gees(solver *s, const void *task, int64_t item) {
    const batchlas_gees_task *t = task;
    double *values = array(s, VALUES);
    int count = 0;
#define GEES(routine, ...)                                                                                     \
    routine(LAPACK_COL_MAJOR, t->z.type ? 'V' : 'N', 'N', NULL, s->n, array(s, COPY), s->n, &count,            \
            __VA_ARGS__, array(s, RIGHT), s->n)
    int info = !s->n        ? 0
               : is_real(s) ? GEES(LAPACKE_dgees, values, values + s->n)
                            : GEES(LAPACKE_zgees, array(s, VALUES));
    if (!info && s->n && t->sort != BATCHLAS_UNSORTED)
        info = sort(s, t, &count);
    if (info)
        return info;
    for (int j = 0; j < s->n; j++)
        for (int i = 0; i < s->n; i++)
            batchlas_host_set(&t->a, i, j, item,
                              unscaled(s, t->a.type, batchlas_host_get(&s->items, i, j, COPY)));
    if (t->z.type)
        batchlas_copy_item(&s->items, RIGHT, 0, &t->z, item);
    if (t->counts.type)
        batchlas_host_set(&t->counts, 0, 0, item, count);
    return 0;
}

static batchlas_status solve_each(batchlas_queue *queue, int (*solve)(solver *, const void *, int64_t),
                                  const void *task, const batchlas_view *a, const batchlas_view *w,
                                  const batchlas_report *report) {
    batchlas_block scratch;
    solver s = {.n = (int)a->rows};
    batchlas_status status = batchlas_wide_items(a->type, a->rows, ITEMS, &scratch, &s.items);
    status = status ? status
                    : batchlas_host_block((size_t)(work_count(&s) + 2 * s.n) * batchlas_type_size(s.items.type),
                                          &s.work);
    for (int64_t item = 0; !status && item < a->batch; item++) {
        const bool finite = load(&s, a, item);
        const int info = finite ? solve(&s, task, item) : BATCHLAS_INFO_NOT_FINITE;
        status = finite ? batchlas_map_info("LAPACKE's nonsymmetric eigensolver", info) : BATCHLAS_OK;
        store_values(&s, w, item, info);
        if (!status)
            batchlas_host_report(queue, report, item, info);
    }
    batchlas_block_free(&scratch);
    batchlas_block_free(&s.work);
    return status;
}

batchlas_status batchlas_host_geev(batchlas_queue *queue, const batchlas_geev_task *t) {
    return solve_each(queue, solve_geev, t, &t->a, &t->w, &t->report);
}

batchlas_status batchlas_host_gees(batchlas_queue *queue, const batchlas_gees_task *t) {
    for (int64_t item = 0; item < t->counts.batch; item++)
        batchlas_host_set(&t->counts, 0, 0, item, 0);
    return solve_each(queue, solve_gees, t, &t->a, &t->w, &t->report);
}
