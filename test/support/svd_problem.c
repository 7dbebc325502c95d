#include "support/svd_problem.h"

#include "support/svd_ratios.h"

#include <lapacke.h>

static int64_t value_count(const svd_problem *p) { return p->m < p->n ? p->m : p->n; }

static svd_kind kind_of(const svd_problem *p, int64_t item) {
    return (svd_kind)((p->kind + (p->all_kinds ? item : 0)) % SVD_KIND_COUNT);
}

static operand *output(batchlas_queue *queue, const svd_problem *p, batchlas_type type, int64_t rows,
                       int64_t cols) {
    return operand_new(queue, type, rows, cols, p->batch, p->any_layout ? random_layout() : PACKED);
}

void svd_prepare(batchlas_queue *queue, svd_problem *p) {
    const int64_t m = p->m, n = p->n, k = value_count(p);
    p->a = output(queue, p, p->type, m, n);
    p->s = output(queue, p, type_real(p->type), 1, k);
    p->u = output(queue, p, p->type, m, p->form == SVD_FULL ? m : k);
    p->vh = output(queue, p, p->type, p->form == SVD_FULL ? n : k, n);
    p->info = output(queue, p, BATCHLAS_I32, 1, 1);
    double complex *drawn = test_memory((size_t)(m * n + 1), sizeof *drawn);
    for (int64_t item = 0; item < p->batch; item++) {
        if (!p->given)
            svd_fill(kind_of(p, item), p->type, m, n, drawn);
        for (int64_t at = 0; at < m * n; at++)
            operand_set(p->a, at % m, at / m, item, (p->given ? p->given : drawn)[at]);
    }
    operand_send(p->a);
}

batchlas_status svd_call(batchlas_queue *queue, const svd_problem *p) {
    const batchlas_gesvd_options options = {
        .job = p->form == SVD_VALUES ? BATCHLAS_VALUES_ONLY : BATCHLAS_VECTORS,
        .info = p->without_info ? (batchlas_vector_view){0} : operand_vector(p->info)};
    return batchlas_gesvd(queue, p->a->view, operand_vector(p->s), p->u->view, p->vh->view, &options);
}

#define assert_of_item(condition, format, ...)                                                                 \
    assert_that(condition,                                                                                     \
                "item %" PRId64 " of %" PRId64 " (%s, %d x %d, form %d, kind %d) on route %s " format, item,   \
                p->batch, type_name(p->type), (int)p->m, (int)p->n, (int)p->form,                              \
                p->given ? -1 : (int)kind_of(p, item), batchlas_queue_last_route(p->a->queue), __VA_ARGS__)

static batchlas_view one_of(const batchlas_view *all, int64_t item) {
    return item_block(*all, item, all->rows, all->cols);
}

static double value(const svd_problem *p, int64_t item, int64_t i) {
    return creal(operand_get(p->s, 0, i, item));
}

void svd_check_values(const svd_problem *p, int64_t item, const double *wanted, double slack) {
    const double size = fmax(wanted[0], type_is_single(p->type) ? FLT_MIN : DBL_MIN);
    const double limit =
        SVD_RATIO_LIMIT * (double)(p->m + p->n - value_count(p)) * type_epsilon(p->type) + slack;
    for (int64_t i = 0; i < value_count(p); i++)
        assert_of_item(fabs(value(p, item, i) - wanted[i]) / size < limit, "has s[%d] = %.17g, not %.17g",
                       (int)i, value(p, item, i), wanted[i]);
}

static void check_against_lapack(const svd_problem *p, int64_t item) {
    const batchlas_view a = one_of(&p->a->sent, item);
    const int exponent = svd_exponent(a), m = (int)p->m, n = (int)p->n;
    double complex *copy = svd_copy(a, false, exponent);
    double *wanted = test_memory((size_t)value_count(p), sizeof *wanted);
    const int info = LAPACKE_zgesdd(LAPACK_COL_MAJOR, 'N', m, n, copy, m, wanted, NULL, 1, NULL, 1);
    free(copy);
    assert_int_equal(info, 0);
    for (int64_t i = 0; i < value_count(p); i++)
        wanted[i] = ldexp(wanted[i], exponent);
    svd_check_values(p, item, wanted, 0);
}

static void check_vectors(const svd_problem *p, int64_t item) {
    const batchlas_view u = one_of(&p->u->fetched, item), vh = one_of(&p->vh->fetched, item);
    const double residual = svd_residual_ratio(one_of(&p->a->sent, item), one_of(&p->s->fetched, item), u, vh),
                 of_u = orthonormality_ratio(u, false), of_v = orthonormality_ratio(vh, true);
    assert_of_item(fmax(residual, fmax(of_u, of_v)) < SVD_RATIO_LIMIT,
                   "has the residual ratio %g, and the orthonormality ratios %g and %g", residual, of_u, of_v);
}

static bool is_finite(const svd_problem *p, int64_t item) {
    bool finite = true;
    for (int64_t at = 0; at < p->m * p->n; at++) {
        const double complex x = operand_sent(p->a, at % p->m, at / p->m, item);
        finite &= isfinite(creal(x)) && isfinite(cimag(x));
    }
    return finite;
}

static void check_item(const svd_problem *p, int64_t item) {
    const bool finite = is_finite(p, item);
    const int wanted = finite ? 0 : BATCHLAS_INFO_NOT_FINITE,
              info = p->without_info ? wanted : (int)creal(operand_get(p->info, 0, 0, item));
    assert_of_item(info == wanted, "has info %d, not %d", info, wanted);
    for (int64_t i = 0; i < value_count(p); i++) {
        const double s = value(p, item, i);
        assert_of_item(finite ? isfinite(s) && s >= 0 && s <= value(p, item, i - (i > 0))
                              : isnan(s) && !operand_kept(p->s, 0, i, item),
                       "has s[%d] = %g", (int)i, s);
    }
    const bool sampled = item < SVD_KIND_COUNT || item % (1 + p->batch / 16) == 0 || item == p->batch - 1;
    if (finite && sampled && p->form != SVD_VALUES)
        check_vectors(p, item);
    else if (finite && sampled && value_count(p))
        check_against_lapack(p, item);
}

void svd_check(const svd_problem *p) {
    assert_untouched(p->a);
    assert_canaries(p->s);
    assert_canaries(p->info);
    operand_check(__FILE__, __LINE__, p->u, p->form != SVD_VALUES, NULL, NULL);
    operand_check(__FILE__, __LINE__, p->vh, p->form != SVD_VALUES, NULL, NULL);
    for (int64_t item = 0; item < p->batch; item++)
        check_item(p, item);
}

void svd_solve(batchlas_queue *queue, svd_problem *p) {
    svd_prepare(queue, p);
    assert_ok(svd_call(queue, p));
    assert_ok(batchlas_queue_wait(queue));
    svd_check(p);
}

void svd_test(batchlas_queue *queue, svd_problem p) {
    svd_solve(queue, &p);
    test_release();
}

svd_problem random_svd_problem(batchlas_type type, int64_t m, int64_t n, int64_t batch) {
    svd_problem p = {type, m, n, batch, .all_kinds = true};
    p.form = (svd_form)random_int(SVD_THIN, SVD_VALUES);
    p.kind = (svd_kind)random_int(0, SVD_KIND_COUNT - 1);
    p.any_layout = random_int(0, 2);
    p.without_info = !random_int(0, 3);
    return p;
}
