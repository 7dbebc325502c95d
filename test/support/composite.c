#include "support/composite.h"

#include "support/spectra.h"
#include "support/svd_matrices.h"

/* A long batch repeats so many items. It is prime, so that pieces and blocks fall out of step with it. */
enum { DISTINCT = 29 };

const char *composite_name(composite_routine routine) {
    static const char *const names[] = {"batchlas_sygv",          "batchlas_hermitian_power",
                                        "batchlas_hermitian_exp", "batchlas_hermitian_log",
                                        "batchlas_gelss",         "batchlas_pinv",
                                        "batchlas_ortho"};
    return names[routine];
}

static bool is_hermitian(const composite *p) { return p->routine < GELSS; }
static bool has_extras(const composite *p) {
    return !p->without_extras && (p->routine == GELSS || p->routine == PINV);
}
static int64_t value_count(const composite *p) { return p->m < p->n ? p->m : p->n; }

static void put(const composite *p, operand *o, int64_t item, dense d) {
    for (int64_t j = 0; j < d.cols; j++) {
        for (int64_t i = 0; i < d.rows; i++) {
            if (!is_hermitian(p) || (i != j && (i < j) == p->upper))
                operand_set(o, i, j, item, AT(d, i, j));
            else if (i == j)
                operand_set(o, i, j, item, CMPLX(creal(AT(d, i, j)), NAN));
        }
    }
}

void composite_set(const composite *p, operand *o, int64_t item, dense d) {
    put(p, o, item, d);
    operand_send(o);
}

static dense conditioned(const composite *p, int64_t m, int64_t n) {
    const int64_t k = m < n ? m : n;
    double *values = test_memory((size_t)k + 1, sizeof *values);
    for (int64_t i = 0; i < k - p->deficiency; i++)
        values[i] = pow(p->condition ? p->condition : 4, (double)-i / fmax(1, (double)(k - p->deficiency - 1)));
    const dense u = dense_orthonormal(p->type, m, k);
    return dense_product(dense_weighed(u, values),
                         dense_adjoint(is_hermitian(p) ? u : dense_orthonormal(p->type, n, k)));
}

static dense draw_a(const composite *p, int64_t item, int64_t m, int64_t n) {
    if (!p->all_kinds || !m || !n)
        return p->routine == SYGV ? dense_random(p->type, n, n) : conditioned(p, m, n);
    const dense a = dense_zeros(m, n);
    if (is_hermitian(p))
        spectrum_fill((spectrum)(item % SPECTRUM_COUNT), p->type, n, a.at);
    else
        svd_fill((svd_kind)(item % SVD_KIND_COUNT), p->type, m, n, a.at);
    return is_hermitian(p) && p->upper ? dense_adjoint(a) : a;
}

/* Among all kinds, b has a size that keeps the result within the range. */
static dense draw_b(const composite *p, dense a) {
    if (p->routine == SYGV)
        return dense_shifted(conditioned(p, a.rows, a.rows), p->all_kinds && dense_exponent(a) > 0 ? 16 : 0);
    if (p->routine == ORTHO)
        return dense_orthonormal(p->type, p->m, p->k);
    return dense_shifted(dense_random(p->type, p->m, p->routine == GELSS ? p->k : 0),
                         p->all_kinds ? dense_exponent(a) : 0);
}

static void draw(const composite *p) {
    dense as[DISTINCT], bs[DISTINCT];
    for (int64_t item = 0; item < p->batch; item++) {
        const int64_t at = item % DISTINCT, order = p->orders && p->orders[item] > 0 ? p->orders[item] : 0;
        if (item < DISTINCT || p->orders) {
            const dense a = draw_a(p, item, p->orders ? order : p->m, p->orders ? order : p->n);
            as[at] = dense_shifted(a, p->shift_a);
            bs[at] = dense_shifted(draw_b(p, a), p->shift_b);
        }
        put(p, p->a, item, as[at]);
        if (!item || !p->shared_b)
            put(p, p->b, item, bs[at]);
        p->infos[item] = p->orders && p->orders[item] < 0 ? BATCHLAS_INFO_SHAPES_DISAGREE : 0;
    }
    operand_send(p->a);
    operand_send(p->b);
}

/* An item whose shapes disagree has order 2 in a, and 1 in its other operand. */
static void mix(batchlas_queue *queue, const composite *p) {
    operand *const operands[] = {p->a, p->routine == SYGV ? p->b : p->x};
    for (int i = 0; i < COUNT(operands); i++) {
        int32_t *sizes = test_memory((size_t)p->batch, sizeof *sizes);
        for (int64_t item = 0; item < p->batch; item++)
            sizes[item] = p->orders[item] < 0 ? 2 - i : p->orders[item];
        const batchlas_span span = device_ints(queue, sizes, p->batch);
        operands[i]->view = batchlas_view_with_active(operands[i]->view, span, span);
    }
}

static operand *part(batchlas_queue *queue, const composite *p, batchlas_type type, int64_t rows,
                     int64_t cols) {
    return operand_new(queue, type, rows, cols, p->batch, p->any_layout ? random_layout() : PACKED);
}

void composite_prepare(batchlas_queue *queue, composite *p) {
    const bool in_place = p->in_place || p->routine == SYGV || p->routine == ORTHO;
    p->a = part(queue, p, p->type, p->m, p->n);
    p->b = part(queue, p, p->type, p->m, p->routine == SYGV ? p->n : p->k);
    p->x = in_place ? p->a : part(queue, p, p->type, p->n, p->routine == GELSS ? p->k : p->m);
    p->values = part(queue, p, type_real(p->type), 1, value_count(p));
    p->rank = part(queue, p, BATCHLAS_I32, 1, 1);
    p->info = part(queue, p, BATCHLAS_I32, 1, 1);
    p->infos = test_memory((size_t)p->batch + 1, sizeof *p->infos);
    draw(p);
    if (p->orders)
        mix(queue, p);
}

void composite_restore(const composite *p) {
    operand *const operands[] = {p->a, p->b, p->x, p->values, p->rank, p->info};
    for (int i = 0; i < COUNT(operands); i++)
        operand_send(operands[i]);
}

void composite_assert_untouched(const composite *p) {
    operand *const operands[] = {p->a, p->b, p->x, p->values, p->rank, p->info};
    for (int i = 0; i < COUNT(operands); i++)
        assert_untouched(operands[i]);
}

batchlas_status composite_call(batchlas_queue *queue, const composite *p) {
    const batchlas_vector_view none = {0}, info = p->without_info ? none : operand_vector(p->info);
    const batchlas_view a = p->a->view, x = p->x->view;
    const batchlas_view b =
        p->shared_b ? batchlas_view_broadcast(batchlas_view_item(p->b->view, 0), batchlas_batch(p->batch))
                    : p->b->view;
    const batchlas_uplo uplo = p->upper ? BATCHLAS_UPPER : BATCHLAS_LOWER;
    const batchlas_hermitian_power_options function = {uplo, p->floor, info};
    const batchlas_gelss_options rank = {p->cutoff, has_extras(p) ? operand_vector(p->rank) : none,
                                         has_extras(p) ? operand_vector(p->values) : none, info};
    switch (p->routine) {
    case SYGV:
        return batchlas_sygv(queue, a, b, operand_vector(p->values),
                             &(batchlas_sygv_options){p->values_only ? BATCHLAS_VALUES_ONLY : BATCHLAS_VECTORS,
                                                      uplo, .info = info});
    case POWER:
        return batchlas_hermitian_power(queue, a, p->exponent, x, &function);
    case EXPONENTIAL:
        return batchlas_hermitian_exp(queue, a, x, &function);
    case LOGARITHM:
        return batchlas_hermitian_log(queue, a, x, &function);
    case GELSS:
        return batchlas_gelss(queue, a, b, x, &rank);
    case PINV:
        return batchlas_pinv(queue, a, x, &rank);
    default:
        return batchlas_ortho(queue, a, &(batchlas_ortho_options){p->k ? b : (batchlas_view){0}, info});
    }
}

#define assert_of_item(condition, format, ...)                                                                 \
    assert_that(condition, "%s: item %" PRId64 " of %" PRId64 " (%s, %d x %d, k %d) on route %s " format,      \
                composite_name(p->routine), item, p->batch, type_name(p->type), (int)p->m, (int)p->n,          \
                (int)p->k, batchlas_queue_last_route(p->a->queue), __VA_ARGS__)

static void check_spoiled(const composite *p, const operand *o, int64_t item, int64_t rows, int64_t cols) {
    for (int64_t at = 0; at < rows * cols; at++) {
        const int64_t i = at % rows, j = at / rows;
        assert_of_item(isnan(creal(operand_get(o, i, j, item))) && (o == p->a || !operand_kept(o, i, j, item)),
                       "failed, but has %g at (%d, %d)", creal(operand_get(o, i, j, item)), (int)i, (int)j);
    }
}

static void check_item(const composite *p, int64_t item, int64_t n) {
    const int wanted = p->infos[item],
              info = p->without_info ? wanted : (int)creal(operand_get(p->info, 0, 0, item));
    assert_of_item(info == wanted, "has info %d, not %d", info, wanted);
    for (int64_t at = 0; p->routine == SYGV && at < n * n; at++) {
        const int64_t i = at % n, j = at / n;
        assert_of_item(i == j || (i < j) == p->upper || operand_kept(p->b, i, j, item),
                       "has b's other triangle changed at (%d, %d)", (int)i, (int)j);
    }
    if (wanted) {
        if (p->routine != SYGV)
            check_spoiled(p, p->x, item, p->orders ? n : p->x->view.rows, p->orders ? n : p->x->view.cols);
        if (p->routine == SYGV || has_extras(p))
            check_spoiled(p, p->values, item, 1, p->orders ? n : value_count(p));
        assert_of_item(!has_extras(p) || operand_get(p->rank, 0, 0, item) == 0,
                       "failed with %d, but has a rank", info);
    } else if (item < DISTINCT || item % (1 + p->batch / 16) == 0 || item >= p->batch - 3) {
        const double ratio = composite_ratio(p, item, n);
        assert_of_item(ratio < COMPOSITE_RATIO_LIMIT, "has the ratio %g", ratio);
    }
}

void composite_check(const composite *p) {
    const bool pencil = p->routine == SYGV;
    operand_check(__FILE__, __LINE__, p->a, p->x == p->a && !p->values_only, p->orders, p->orders);
    operand_check(__FILE__, __LINE__, p->b, pencil, p->orders, p->orders);
    operand_check(__FILE__, __LINE__, p->x, true, p->orders, p->orders);
    operand_check(__FILE__, __LINE__, p->values, pencil || has_extras(p), NULL, p->orders);
    operand_check(__FILE__, __LINE__, p->rank, has_extras(p), NULL, NULL);
    operand_check(__FILE__, __LINE__, p->info, !p->without_info, NULL, NULL);
    for (int64_t item = 0; item < p->batch; item++)
        check_item(p, item, !p->orders ? p->n : p->orders[item] > 0 ? p->orders[item] : 0);
}

void composite_solve(batchlas_queue *queue, const composite *p) {
    assert_ok(composite_call(queue, p));
    assert_ok(batchlas_queue_wait(queue));
    composite_check(p);
}

void composite_test(batchlas_queue *queue, composite p) {
    composite_prepare(queue, &p);
    composite_solve(queue, &p);
    test_release();
}

composite random_composite(composite_routine routine, batchlas_type type, int64_t n, int64_t batch) {
    composite p = {routine, type, n, n, .batch = batch};
    p.upper = random_int(0, 1);
    p.any_layout = random_int(0, 2);
    p.without_info = !random_int(0, 3);
    if (routine == SYGV) {
        p.values_only = !random_int(0, 2);
    } else if (is_hermitian(&p)) {
        p.in_place = random_int(0, 1);
        p.exponent = 2 * random_real();
    } else {
        p.k = routine == PINV ? 0 : random_int(routine == GELSS, 4);
        p.shared_b = p.k && batch && !random_int(0, 2);
        p.without_extras = !random_int(0, 3);
        *(routine == ORTHO || random_int(0, 1) ? &p.m : &p.n) += p.k + random_int(0, 3);
    }
    return p;
}
