#include "support/eigenproblem.h"

#include "support/ratios.h"

#include <lapacke.h>

static int64_t order(const eigenproblem *e, int64_t item) { return e->orders ? e->orders[item] : e->n; }

/* The eigenpairs that an item is asked for; negative where its shapes disagree. */
static int64_t wanted_pairs(const eigenproblem *e, int64_t item) {
    const int64_t available = order(e, item) - e->first;
    return e->routine == SYEVX && e->k < available ? e->k : available;
}

static batchlas_uplo triangle(const eigenproblem *e) { return e->upper ? BATCHLAS_UPPER : BATCHLAS_LOWER; }

static spectrum kind_of(const eigenproblem *e, int64_t item) {
    return (spectrum)((e->kind + (e->all_kinds ? item : 0)) % SPECTRUM_COUNT);
}

static void describe(const eigenproblem *e) {
    const layout *a = &e->layout_a, *w = &e->layout_w;
    static const char *const names[] = {"syev", "syevx", "stev"};
    if (!e->given)
        test_case("%s %s, n %d, first %d, k %d, batch %d, %s, %s, pad/gap/misaligned a %d/%d/%d w %d/%d/%d%s",
                  names[e->routine], type_name(e->type), (int)e->n, (int)e->first, (int)e->k, (int)e->batch,
                  e->upper ? "upper" : "lower", e->values_only ? "values" : "vectors", (int)a->pad, (int)a->gap,
                  a->misaligned, (int)w->pad, (int)w->gap, w->misaligned, e->orders ? ", mixed" : "");
}

void eigenproblem_set(eigenproblem *e, int64_t i, int64_t j, int64_t item, double complex x) {
    if (e->routine == STEV && i - j > 1)
        x = 0;
    else if (e->routine == STEV)
        operand_set(e->tridiagonal[i - j], 0, j, item, x);
    if (i == j)
        operand_set(e->a, i, i, item, CMPLX(creal(x), NAN));
    else if (e->upper)
        operand_set(e->a, j, i, item, conj(x));
    else
        operand_set(e->a, i, j, item, x);
}

static batchlas_vector_view with_sizes(batchlas_queue *queue, const operand *o, const int32_t *sizes) {
    if (!o->view.cols)
        return operand_vector(o);
    int32_t *ones = test_memory((size_t)o->view.batch, sizeof *ones);
    for (int64_t item = 0; item < o->view.batch; item++)
        ones[item] = 1;
    return batchlas_view_row(batchlas_view_with_active(o->view, device_ints(queue, ones, o->view.batch),
                                                       device_ints(queue, sizes, o->view.batch)),
                             0, batchlas_all());
}

/* An item disagrees by not being square, by a negative extent, or by one above the capacity. */
static void attach_extents(batchlas_queue *queue, eigenproblem *e) {
    const int32_t n = (int32_t)e->n, wrong[][2] = {{n, n - 1}, {-1, -1}, {n + 1, n + 1}, {0, n}};
    int32_t *rows = test_memory((size_t)e->batch, sizeof *rows),
            *cols = test_memory((size_t)e->batch, sizeof *cols);
    for (int64_t item = 0, spoilt = 0; item < e->batch; item++) {
        rows[item] = cols[item] = e->orders[item];
        if (e->orders[item] < 0) {
            rows[item] = wrong[spoilt % COUNT(wrong)][0];
            cols[item] = wrong[spoilt++ % COUNT(wrong)][1];
        }
    }
    e->a_view = batchlas_view_with_active(e->a->view, device_ints(queue, rows, e->batch),
                                          device_ints(queue, cols, e->batch));
    /* For stev, a's rows give the size of d, and its columns that of e. */
    for (int64_t item = 0; e->routine != SYEV && item < e->batch; item++)
        cols[item] = (int32_t)(e->routine == STEV          ? cols[item] - (cols[item] > 0)
                               : wanted_pairs(e, item) > 0 ? wanted_pairs(e, item)
                                                           : 0);
    if (e->routine == SYEVX)
        e->w_view = with_sizes(queue, e->w, cols);
    for (int i = 0; e->routine == STEV && i < 2; i++)
        e->tridiagonal_views[i] = with_sizes(queue, e->tridiagonal[i], i ? cols : rows);
}

void eigenproblem_send(eigenproblem *e) {
    operand *const all[] = {e->a, e->w, e->v == e->a ? NULL : e->v, e->tridiagonal[0], e->tridiagonal[1]};
    for (int i = 0; i < COUNT(all); i++)
        if (all[i])
            operand_send(all[i]);
}

void eigenproblem_prepare(batchlas_queue *queue, eigenproblem *e) {
    describe(e);
    e->a = operand_new(queue, e->type, e->n, e->n, e->batch, e->layout_a);
    const int64_t k = e->routine == SYEVX ? e->k : e->n;
    e->w = operand_new(queue, type_real(e->type), 1, k, e->batch, e->layout_w);
    e->v = e->routine == SYEV ? e->a : operand_new(queue, e->type, e->n, k, e->batch, e->layout_w);
    for (int i = 0; e->routine == STEV && i < 2; i++) {
        e->tridiagonal[i] =
            operand_new(queue, e->type, 1, e->n ? e->n - i : 0, e->batch, i ? e->layout_w : e->layout_a);
        e->tridiagonal_views[i] = operand_vector(e->tridiagonal[i]);
    }
    e->info = e->with_info ? operand_new(queue, BATCHLAS_I32, 1, 1, e->batch, e->layout_w) : NULL;
    double complex *made = test_memory((size_t)(e->n * e->n), sizeof *made);
    for (int64_t item = 0; item < e->batch; item++) {
        const int64_t n = order(e, item);
        if (!e->given)
            spectrum_fill(kind_of(e, item), e->type, n, made);
        for (int64_t j = 0; j < n; j++)
            for (int64_t i = j; i < n; i++)
                eigenproblem_set(e, i, j, item, (e->given ? e->given : made)[j * n + i]);
    }
    eigenproblem_send(e);
    e->a_view = e->a->view;
    e->w_view = operand_vector(e->w);
    if (e->orders)
        attach_extents(queue, e);
}

batchlas_status eigenproblem_call(batchlas_queue *queue, const eigenproblem *e) {
    batchlas_syev_options options = {.job = e->values_only ? BATCHLAS_VALUES_ONLY : BATCHLAS_VECTORS,
                                     .uplo = triangle(e)};
    if (e->info)
        options.info = operand_vector(e->info);
    const batchlas_view v = e->values_only ? (batchlas_view){0} : e->v->view;
    if (e->routine == STEV)
        return batchlas_stev(queue, e->tridiagonal_views[0], e->tridiagonal_views[1], e->w_view, v,
                             &(batchlas_stev_options){options.job, options.info});
    if (e->routine == SYEVX)
        return batchlas_syevx(
            queue, e->a_view, e->w_view, v,
            &(batchlas_syevx_options){options.job, options.uplo, e->first, .info = options.info});
    return batchlas_syev(queue, e->a_view, e->w_view, &options);
}

static bool is_finite(const eigenproblem *e, int64_t item) {
    for (int64_t j = 0; j < order(e, item); j++) {
        for (int64_t i = j; i < order(e, item); i++) {
            const double complex x = e->upper ? operand_sent(e->a, j, i, item) : operand_sent(e->a, i, j, item);
            if (!isfinite(creal(x)) || (i != j && !isfinite(cimag(x))))
                return false;
        }
    }
    return true;
}

/* Against QR iteration in complex double, which no back end uses. */
static double ratio_of_values(const eigenproblem *e, batchlas_view a, batchlas_view w) {
    const int n = (int)a.rows;
    double complex *full = test_memory((size_t)(a.rows * a.rows), sizeof *full);
    double *reference = test_memory((size_t)n, sizeof *reference);
    const int exponent = hermitian_scaled(a, triangle(e), full);
    assert_int_equal(LAPACKE_zheev(LAPACK_COL_MAJOR, 'N', 'L', n, full, n, reference), 0);
    for (int i = 0; i < n; i++)
        reference[i] = ldexp(reference[i], exponent);
    return eigenvalue_ratio_from(w, e->first, reference, n);
}

#define assert_of_item(condition, format, ...)                                                                 \
    assert_that(condition, "item %" PRId64 " (%s, order %" PRId64 ") on route %s " format, item,               \
                e->given ? "given" : spectrum_name(kind_of(e, item)), order(e, item),                          \
                batchlas_queue_last_route(e->a->queue), __VA_ARGS__)

static void check_solved(const eigenproblem *e, int64_t item) {
    const int64_t n = order(e, item), k = wanted_pairs(e, item);
    double previous = -INFINITY;
    for (int64_t i = 0; i < k; i++) {
        const double value = creal(operand_get(e->w, 0, i, item));
        assert_of_item(isfinite(value) && value >= previous, "has w[%d] = %g after %g", (int)i, value,
                       previous);
        previous = value;
    }
    if (e->sample && item % e->sample && item != e->batch - 1)
        return;
    const batchlas_view a = item_block(e->a->sent, item, n, n), w = item_block(e->w->fetched, item, 1, k);
    if (e->values || e->values_only || k < n) {
        const double ratio =
            e->values ? eigenvalue_ratio_from(w, e->first, e->values, n) : ratio_of_values(e, a, w);
        const double doubt = e->values ? 1e-13 / ((double)n * type_epsilon(e->type)) : 0;
        assert_of_item(ratio < SYEV_RATIO_LIMIT + doubt, "has the eigenvalue ratio %g", ratio);
    }
    if (!e->values_only) {
        const syev_ratios r = syev_ratios_of(a, triangle(e), item_block(e->v->fetched, item, n, k), w);
        assert_of_item(r.residual < SYEV_RATIO_LIMIT && r.orthogonality < SYEV_RATIO_LIMIT,
                       "has the residual ratio %g and the orthogonality ratio %g", r.residual, r.orthogonality);
    }
}

void eigenproblem_check(const eigenproblem *e) {
    describe(e);
    int32_t *solved = test_memory(3 * (size_t)e->batch, sizeof *solved), *values = solved + e->batch,
            *vectors = values + e->batch;
    for (int64_t item = 0; item < e->batch; item++) {
        values[item] = (int32_t)wanted_pairs(e, item);
        solved[item] = is_finite(e, item) && values[item] >= 0 ? (int32_t)order(e, item) : 0;
        vectors[item] = solved[item] > 0 && !e->values_only ? values[item] : 0;
    }
    assert_canaries_outside(e->v, solved, vectors);
    if (e->routine != SYEV)
        assert_untouched(e->a);
    for (int i = 0; e->routine == STEV && i < 2; i++)
        assert_untouched(e->tridiagonal[i]);
    assert_canaries_outside(e->w, NULL, values);
    if (e->info)
        assert_canaries(e->info);
    for (int64_t item = 0; item < e->batch; item++) {
        const int wanted = values[item] < 0                ? BATCHLAS_INFO_SHAPES_DISAGREE
                           : solved[item] < order(e, item) ? BATCHLAS_INFO_NOT_FINITE
                                                           : 0;
        const int info = e->info ? (int)creal(operand_get(e->info, 0, 0, item)) : wanted;
        assert_of_item(info == wanted, "has info %d, not %d", info, wanted);
        if (solved[item] > 0)
            check_solved(e, item);
        for (int64_t i = 0; wanted && i < values[item]; i++)
            assert_of_item(isnan(creal(operand_get(e->w, 0, i, item))) && !operand_kept(e->w, 0, i, item),
                           "is not finite, but w[%d] was not set to NaN", (int)i);
    }
}

void eigenproblem_solve(batchlas_queue *queue, eigenproblem *e) {
    eigenproblem_prepare(queue, e);
    assert_ok(eigenproblem_call(queue, e));
    assert_ok(batchlas_queue_wait(queue));
    eigenproblem_check(e);
}

void eigenproblem_test(batchlas_queue *queue, eigenproblem e) {
    eigenproblem_solve(queue, &e);
    test_release();
}

eigenproblem random_eigenproblem(batchlas_type type, int64_t n, int64_t batch) {
    eigenproblem e = {.type = type, .n = n, .batch = batch, .all_kinds = true};
    e.kind = (spectrum)random_int(0, SPECTRUM_COUNT - 1);
    e.upper = random_int(0, 1);
    e.values_only = !random_int(0, 2);
    e.with_info = random_int(0, 1);
    if (random_int(0, 2)) {
        e.layout_a = random_layout();
        e.layout_w = random_layout();
    }
    return e;
}

eigenproblem random_call(eigen_routine routine, batchlas_type type, int64_t n, int64_t batch) {
    eigenproblem e = random_eigenproblem(routine == STEV ? type_real(type) : type, n, batch);
    e.routine = routine;
    if (routine == SYEVX) {
        e.k = random_int(1, n);
        e.first = random_int(0, n - e.k);
    }
    return e;
}

int32_t *random_orders(int64_t capacity, int64_t batch, bool some_disagree) {
    int32_t *sizes = test_memory((size_t)batch, sizeof *sizes);
    for (int64_t item = 0; item < batch; item++)
        sizes[item] = (int32_t)(item == 0                        ? capacity
                                : item == 1                      ? 0
                                : some_disagree && item % 4 == 3 ? -1
                                                                 : random_int(1, capacity));
    return sizes;
}
