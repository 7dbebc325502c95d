/* expm in double precision, by scaling and squaring. Taylor's series gives phi1(X), and exp(X) = I + X phi1(X).
 */
#include "host/blas.h"
#include "host/wide_item.h"

enum { X, SQUARE, CUBE, SIXTH, PHI, SPARE, ITEMS };

/* The item `to` becomes alpha left right. */
static void multiply(const batchlas_view *v, double alpha, int left, int right, int to) {
    const int n = (int)v->rows;
    const void *a = batchlas_entry(v, 0, 0, left), *b = batchlas_entry(v, 0, 0, right);
    void *c = batchlas_entry(v, 0, 0, to);
    const batchlas_cblas_factor factor = {.doubles = {alpha}}, zero = {.doubles = {0}};
    batchlas_cblas_gemm(v->type, CblasNoTrans, CblasNoTrans, n, n, n, factor, a, n, b, n, zero, c, n);
}

/* to = from + I */
static void add_identity(const batchlas_view *v, int from, int to) {
    batchlas_copy_item(v, from, 0, v, to);
    for (int64_t i = 0; i < v->rows; i++)
        batchlas_host_set(v, i, i, to, batchlas_host_get(v, i, i, to) + 1);
}

/* Of n times the largest modulus, or a little more, which bounds a product as a norm does. */
static double log_norm(const batchlas_view *v, int which) {
    return log2(batchlas_largest_part(batchlas_entries_of(v, which))) + log2((double)v->rows) + 0.5;
}

/* Halves X until its high powers, which the series leaves out, are bounded by those of 1. Returns how often. */
static int scale(const batchlas_view *v) {
    const int first = (int)fmax(ceil(log_norm(v, X)) - 160, 0); /* so that the sixth power does not overflow */
    batchlas_copy_item(v, X, -first, v, X);
    multiply(v, 1, X, X, SQUARE);
    multiply(v, 1, SQUARE, X, CUBE);
    multiply(v, 1, CUBE, CUBE, SIXTH);
    const double one = log_norm(v, X), two = log_norm(v, SQUARE), three = log_norm(v, CUBE),
                 six = log_norm(v, SIXTH), rests[] = {0, one, two, three, 2 * two, two + three};
    double halvings = 0;
    for (int rest = 0; rest < 6; rest++)
        halvings = fmax(halvings, ceil((3 * six + rests[rest]) / (18 + rest)));
    batchlas_copy_item(v, X, -(int)halvings, v, X);
    return first + (int)halvings;
}

/* Leaves the exponential in X. */
static void exponentiate(const batchlas_view *v, bool with_phi) {
    enum { TERMS = 19 };
    const int squarings = scale(v);
    multiply(v, 0, X, X, SPARE);
    for (int k = TERMS; k >= 1; k--) {
        add_identity(v, SPARE, PHI);
        multiply(v, 1.0 / k, X, PHI, SPARE);
    }
    add_identity(v, SPARE, X);
    for (int round = 0; round < squarings && isfinite(batchlas_largest_part(batchlas_entries_of(v, X)));
         round++) {
        if (with_phi) { /* phi1(2 X) = phi1(X) (exp(X) + I) / 2 */
            add_identity(v, X, SQUARE);
            multiply(v, 0.5, PHI, SQUARE, SPARE);
            batchlas_copy_item(v, SPARE, 0, v, PHI);
        }
        multiply(v, 1, X, X, SPARE);
        batchlas_copy_item(v, SPARE, 0, v, X);
    }
}

static bool solve_item(const batchlas_expm_task *t, int64_t item, const batchlas_view *v) {
    const double time = t->times.type ? creal(batchlas_host_get(&t->times, 0, 0, item)) : 1;
    for (int64_t j = 0; j < v->cols; j++)
        for (int64_t i = 0; i < v->rows; i++)
            batchlas_host_set(v, i, j, X, time * batchlas_host_get(&t->a, i, j, item));
    if (batchlas_largest_part(batchlas_entries_of(v, X)) > (batchlas_is_single(t->a.type) ? FLT_MAX : DBL_MAX))
        return false;
    exponentiate(v, t->phi1.type);
    batchlas_copy_item(v, X, 0, &t->result, item);
    if (t->phi1.type)
        batchlas_copy_item(v, PHI, 0, &t->phi1, item);
    return isfinite(batchlas_largest_part(batchlas_entries_of(&t->result, item))) &&
           isfinite(batchlas_largest_part(batchlas_entries_of(&t->phi1, item)));
}

batchlas_status batchlas_host_expm(batchlas_queue *queue, const batchlas_expm_task *t) {
    batchlas_block scratch;
    batchlas_view items;
    const batchlas_status status = batchlas_wide_items(t->a.type, t->a.rows, ITEMS, &scratch, &items);
    for (int64_t item = 0; !status && item < t->a.batch; item++) {
        const bool finite = solve_item(t, item, &items);
        if (!finite) {
            batchlas_fill_with_nan(batchlas_entries_of(&t->result, item));
            batchlas_fill_with_nan(batchlas_entries_of(&t->phi1, item));
        }
        batchlas_host_report(queue, &t->report, item, finite ? 0 : BATCHLAS_INFO_NOT_FINITE);
    }
    batchlas_block_free(&scratch);
    return status;
}
