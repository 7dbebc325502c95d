#include "support/band_problem.h"

#include "core/backend.h"

#include <lapacke.h>
#include <stdlib.h>

static bool is_definite(const band_problem *p) { return p->kind >= LOWER_BAND; }
static bool is_tridiagonal(const band_problem *p) { return p->kind <= PERIODIC; }

/* A random band with more diagonals on one side has an inverse that overflows, unless those are small. */
static cyclic_band draw_item(const band_problem *p, int64_t n) {
    const cyclic_band a = {n, p->kl, p->ku, dense_zeros(p->kl + p->ku + 1, n).at};
    FOR_EACH_IN_BAND(a, row, d) {
        const bool inside = p->kind == PERIODIC || (row + d >= 0 && row + d < n),
                   small = n > 20 && llabs(d) > batchlas_min(p->kl, p->ku);
        const double complex x = inside ? random_entry(p->type) * (small ? 0x1p-14 : 1) : 0;
        *band_at(a, row, d) = is_definite(p) && inside && d < 0 ? conj(*band_at(a, row + d, -d)) : x;
    }
    for (int64_t row = 0; p->dominant && row < n; row++) {
        double sum = 0x1p-4;
        for (int64_t d = -p->kl; d <= p->ku; d++)
            sum += d ? cabs(*band_at(a, row, d)) : 0;
        const double complex own = *band_at(a, row, 0);
        *band_at(a, row, 0) = rounded_to(p->type, is_definite(p) || !own ? sum : sum * own / cabs(own));
    }
    return a;
}

void band_draw(band_problem *p) {
    p->kl = is_tridiagonal(p) ? 1 : p->kl;
    p->ku = p->kind == GENERAL_BAND ? p->ku : p->kl;
    p->dominant |= is_definite(p);
    p->separate &= p->kind != PERIODIC;
    p->trans = p->separate && p->trans && !is_definite(p) ? p->trans : BATCHLAS_NO_TRANS;
    test_case("kind %d, %s, n %" PRId64 ", kl %" PRId64 ", ku %" PRId64 ", %" PRId64 " sides, batch %" PRId64
              ", dominant %d, separate %d, trans %d, mixed %d, row-major %d",
              p->kind, type_name(p->type), p->n, p->kl, p->ku, p->rhs_count, p->batch, p->dominant, p->separate,
              p->trans, p->mixed, p->row_major);
    p->orders = test_memory((size_t)p->batch, sizeof *p->orders);
    p->a = test_memory((size_t)p->batch, sizeof *p->a);
    p->b = test_memory((size_t)p->batch, sizeof *p->b);
    for (int64_t item = 0; item < p->batch; item++) {
        p->orders[item] = (int32_t)(p->mixed ? random_int(0, p->n) : p->n);
        p->a[item] = draw_item(p, p->orders[item]);
        p->b[item] = dense_random(p->type, p->orders[item], p->rhs_count);
    }
}

/* With so many columns fewer than the order. No rows means a vector. */
static scattered *hold(batchlas_queue *queue, const band_problem *p, batchlas_type type, int64_t rows,
                       int fewer) {
    int32_t *cols = test_memory((size_t)p->batch, sizeof *cols);
    for (int64_t item = 0; item < p->batch; item++)
        cols[item] = (int32_t)batchlas_max(p->orders[item] - fewer, 0);
    const int64_t capacity = batchlas_max(p->n - fewer, 0);
    return scattered_new(queue,
                         (scattered){type, rows ? rows : 1, capacity, p->batch, NULL, cols, .vector = !rows,
                                     .extents = p->mixed && capacity, .how = random_holding(false)});
}

static int64_t diagonal_row(const band_problem *p) {
    return p->kind == LOWER_BAND ? 0 : p->kind == UPPER_BAND ? p->ku : p->kl + p->ku;
}

static void store_item(const band_problem *p, int64_t item) {
    const cyclic_band a = p->a[item];
    FOR_EACH_IN_BAND(a, row, d) {
        const int64_t col = band_column(a, row, d);
        if ((col != row + d && p->kind != PERIODIC) || (d > 0 && p->kind == LOWER_BAND) ||
            (d < 0 && p->kind == UPPER_BAND))
            continue;
        const batchlas_view to = scattered_sent(p->stored[is_tridiagonal(p) ? d + 1 : 0], item);
        entry_set(&to, is_tridiagonal(p) ? 0 : diagonal_row(p) - d, is_tridiagonal(p) && d > 0 ? row : col, 0,
                  *band_at(a, row, d));
    }
    const batchlas_view x = scattered_sent(p->x, item);
    for (int64_t j = 0; j < p->rhs_count; j++)
        for (int64_t i = 0; i < a.n; i++)
            entry_set(&x, p->row_major ? j : i, p->row_major ? i : j, 0, AT(p->b[item], i, j));
}

static batchlas_status call_tridiagonal(batchlas_queue *queue, const band_problem *p,
                                        batchlas_gttrs_options o) {
    const batchlas_vector_view dl = scattered_vector(p->stored[0]->view),
                               d = scattered_vector(p->stored[1]->view),
                               du = scattered_vector(p->stored[2]->view),
                               du2 = scattered_vector(p->stored[3]->view),
                               pivots = scattered_vector(p->pivots->view);
    if (!p->separate)
        return batchlas_gtsv(queue, dl, d, du, p->x->view,
                             &(batchlas_gtsv_options){o.order, p->kind == PERIODIC, o.info});
    assert_ok(batchlas_gttrf(queue, dl, d, du, du2, pivots, &(batchlas_gttrf_options){o.info}));
    return batchlas_gttrs(queue, dl, d, du, du2, pivots, p->x->view, &o);
}

static batchlas_status call_band(batchlas_queue *queue, const band_problem *p, batchlas_gbtrs_options o) {
    const batchlas_view ab = p->stored[0]->view;
    const batchlas_uplo uplo = p->kind == UPPER_BAND ? BATCHLAS_UPPER : BATCHLAS_LOWER;
    const batchlas_vector_view pivots = scattered_vector(p->pivots->view);
    const batchlas_kl_tag kl = batchlas_kl(p->kl);
    const batchlas_ku_tag ku = batchlas_ku(p->ku);
    if (p->separate)
        assert_ok(is_definite(p)
                      ? batchlas_pbtrf(queue, ab, &(batchlas_pbtrf_options){uplo, o.info})
                      : batchlas_gbtrf(queue, kl, ku, ab, pivots, &(batchlas_gbtrf_options){o.info}));
    if (is_definite(p))
        return (p->separate ? batchlas_pbtrs : batchlas_pbsv)(queue, ab, p->x->view,
                                                              &(batchlas_pbsv_options){uplo, o.order, o.info});
    return p->separate ? batchlas_gbtrs(queue, kl, ku, ab, pivots, p->x->view, &o)
                       : batchlas_gbsv(queue, kl, ku, ab, pivots, p->x->view,
                                       &(batchlas_gbsv_options){o.order, o.info});
}

void band_solve(batchlas_queue *queue, band_problem *p) {
    const int count = is_tridiagonal(p) ? 4 : 1, beside = p->kind != PERIODIC, fewer[] = {beside, 0, beside, 2};
    for (int k = 0; k < count; k++)
        p->stored[k] = is_tridiagonal(p)
                           ? hold(queue, p, p->type, 0, fewer[k])
                           : hold(queue, p, p->type, p->kl + 1 + (is_definite(p) ? 0 : p->kl + p->ku), 0);
    p->pivots = hold(queue, p, BATCHLAS_I32, 0, 0);
    p->x = scattered_new(queue, (scattered){p->type, p->row_major ? p->rhs_count : p->n,
                                            p->row_major ? p->n : p->rhs_count, p->batch,
                                            p->row_major ? NULL : p->orders, p->row_major ? p->orders : NULL,
                                            .extents = p->mixed, .how = random_holding(false)});
    p->info = operand_new(queue, BATCHLAS_I32, 1, 1, p->batch, random_layout());
    for (int64_t item = 0; item < p->batch; item++)
        store_item(p, item);
    for (int k = 0; k < count; k++)
        operand_send(p->stored[k]->memory);
    operand_send(p->x->memory);
    const batchlas_gbtrs_options options = {p->trans, p->row_major ? BATCHLAS_ROW_MAJOR : BATCHLAS_COLUMN_MAJOR,
                                            operand_vector(p->info)};
    assert_ok((is_tridiagonal(p) ? call_tridiagonal : call_band)(queue, p, options));
    const bool keeps_factors = p->separate || !is_tridiagonal(p);
    for (int k = 0; k < count; k++)
        scattered_fetch(p->stored[k], keeps_factors, -1);
    scattered_fetch(p->pivots, keeps_factors && !is_definite(p), -1);
    scattered_fetch(p->x, true, -1);
    assert_canaries(p->info);
}

int32_t band_info(const band_problem *p, int64_t item) {
    return (int32_t)creal(operand_get(p->info, 0, 0, item));
}

static dense fetched(const scattered *s, int64_t item) {
    const batchlas_view view = scattered_fetched(s, item);
    return dense_of(&view, 0, view.rows, view.cols);
}

dense band_solution(const band_problem *p, int64_t item) {
    const batchlas_view view = scattered_fetched(p->x, item);
    const dense x = dense_zeros(p->orders[item], p->rhs_count);
    for (int64_t j = 0; j < x.cols; j++)
        for (int64_t i = 0; i < x.rows; i++)
            AT(x, i, j) = entry_get(&view, p->row_major ? j : i, p->row_major ? i : j, 0);
    return x;
}

static void check_solution(const band_problem *p, int64_t item, dense x, const char *whose) {
    for (int64_t j = 0; j < x.cols; j++) {
        const double ratio = band_ratio(p->type, p->a[item], p->trans, &AT(x, 0, j), &AT(p->b[item], 0, j));
        assert_that(ratio < 30, "item %" PRId64 ", column %" PRId64 ": %s residual is %g", item, j, whose,
                    ratio);
    }
}

static dense solved_by_lapack(const band_problem *p, int64_t item) {
    const int n = p->orders[item], count = (int)p->rhs_count, kl = (int)p->kl, ku = (int)p->ku;
    const char trans = "NTC"[p->trans - BATCHLAS_NO_TRANS];
    const dense x = dense_shifted(p->b[item], 0), first = fetched(p->stored[0], item),
                wide = fetched(p->pivots, item);
    int *pivots = test_memory((size_t)n, sizeof *pivots);
    for (int i = 0; !is_definite(p) && i < n; i++) {
        pivots[i] = (int)creal(wide.at[i]);
        assert_in_range(pivots[i], i + 1, batchlas_min(i + 1 + kl, n));
    }
    assert_false(is_tridiagonal(p)
                     ? LAPACKE_zgttrs_work(LAPACK_COL_MAJOR, trans, n, count, first.at,
                                           fetched(p->stored[1], item).at, fetched(p->stored[2], item).at,
                                           fetched(p->stored[3], item).at, pivots, x.at, n)
                 : is_definite(p) ? LAPACKE_zpbtrs_work(LAPACK_COL_MAJOR, p->kind == UPPER_BAND ? 'U' : 'L', n,
                                                        kl, count, first.at, (int)first.rows, x.at, n)
                                  : LAPACKE_zgbtrs_work(LAPACK_COL_MAJOR, trans, n, kl, ku, count, first.at,
                                                        (int)first.rows, pivots, x.at, n));
    return x;
}

void band_check(const band_problem *p, int64_t item) {
    assert_that(!band_info(p, item), "item %" PRId64 " has the info %d", item, band_info(p, item));
    check_solution(p, item, band_solution(p, item), "our");
    if (p->orders[item] && (p->separate || !is_tridiagonal(p)))
        check_solution(p, item, solved_by_lapack(p, item), "with our factors, LAPACK's");
}

void band_test(batchlas_queue *queue, band_problem p) {
    band_draw(&p);
    band_solve(queue, &p);
    for (int64_t item = 0; item < p.batch; item++)
        band_check(&p, item);
    test_release();
}
