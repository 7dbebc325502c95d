#include "support/lu_problem.h"

#include "support/lu_ratios.h"
#include "support/trial.h"

#include <lapacke.h>

#define LAPACK(type, name, ...)                                                                                \
    ((type) == BATCHLAS_F32   ? LAPACKE_s##name(LAPACK_COL_MAJOR, __VA_ARGS__)                                 \
     : (type) == BATCHLAS_F64 ? LAPACKE_d##name(LAPACK_COL_MAJOR, __VA_ARGS__)                                 \
     : (type) == BATCHLAS_C64 ? LAPACKE_c##name(LAPACK_COL_MAJOR, __VA_ARGS__)                                 \
                              : LAPACKE_z##name(LAPACK_COL_MAJOR, __VA_ARGS__))

int lapack_getrf(batchlas_view a, int32_t *pivots) {
    return LAPACK(a.type, getrf2, (int)a.rows, (int)a.cols, a.data, (int)a.ld, pivots);
}

void lapack_getrs(batchlas_view factors, const int32_t *pivots, batchlas_view b) {
    assert_int_equal(LAPACK(b.type, getrs, 'N', (int)b.rows, (int)b.cols, factors.data, (int)factors.ld, pivots,
                            b.data, (int)b.ld),
                     0);
}

static bool inverts(const lu_problem *p) { return p->routine == GETRI || p->routine == INVERSE; }
static bool writes_factors(const lu_problem *p) { return p->routine == GETRF || p->routine == GESV; }

static int32_t *filled(int64_t count, int64_t value) {
    int32_t *values = test_memory((size_t)count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = (int32_t)value;
    return values;
}

/* The first item keeps the full size. */
static void draw_sizes(lu_problem *p) {
    p->rows = filled(p->batch, p->m);
    p->cols = filled(p->batch, p->n);
    p->b_cols = filled(p->batch, p->sides);
    p->steps = filled(p->batch, p->m < p->n ? p->m : p->n);
    for (int64_t item = 1; p->mixed && item < p->batch; item++) {
        const int32_t m = p->rows[item] = (int32_t)random_int(0, p->m);
        const int32_t n = p->cols[item] = p->routine == GETRF ? (int32_t)random_int(0, p->n) : m;
        p->b_cols[item] = inverts(p) ? n : (int32_t)random_int(0, p->sides);
        p->steps[item] = m < n ? m : n;
    }
}

static layout layout_for(const lu_problem *p) { return p->packed ? PACKED : random_layout(); }

void lu_prepare(batchlas_queue *queue, lu_problem *p) {
    static const char *const names[] = {"getrf", "getrs", "getri", "gesv", "inverse"};
    p->m = p->m ? p->m : p->n;
    p->sides = inverts(p) ? p->n : p->routine == GETRF ? 0 : p->sides;
    p->trans = p->trans && p->routine == GETRS ? p->trans : BATCHLAS_NO_TRANS;
    test_case("%s, %s, %d x %d, %d sides, trans %d, batch %d%s", names[p->routine], type_name(p->type),
              (int)p->m, (int)p->n, (int)p->sides, p->trans - BATCHLAS_NO_TRANS, (int)p->batch,
              p->mixed ? ", mixed" : "");
    draw_sizes(p);
    p->wanted = filled(p->batch, 0);
    void *data = test_memory((size_t)(p->m * p->n * p->batch + 1), batchlas_type_size(p->type));
    p->original = batchlas_view_packed(batchlas_ptr_as(data, p->type), p->m, p->n, batchlas_batch(p->batch));
    FOR_EACH_ENTRY(p->original, i, j, item)
        entry_set(&p->original, i, j, item, random_entry(p->type));
    p->a = operand_new(queue, p->type, p->m, p->n, p->batch, layout_for(p));
    p->pivots = operand_new(queue, BATCHLAS_I32, 1, p->m < p->n ? p->m : p->n, p->batch, layout_for(p));
    p->info = operand_new(queue, BATCHLAS_I32, 1, 1, p->batch, layout_for(p));
    const bool overwrites = p->routine == GETRI || (p->routine == INVERSE && p->in_place);
    p->b = overwrites ? p->a : operand_new(queue, p->type, p->m, p->sides, p->batch, layout_for(p));
    FOR_EACH_ENTRY(p->b->view, i, j, item)
        if (!inverts(p) && i < p->rows[item] && j < p->b_cols[item])
            operand_set(p->b, i, j, item, random_entry(p->type));
    p->a_view = p->a->view;
    p->b_view = p->b->view;
    if (p->mixed) {
        const batchlas_span rows = device_ints(queue, p->rows, p->batch);
        p->a_view = batchlas_view_with_active(p->a_view, rows, device_ints(queue, p->cols, p->batch));
        p->b_view = batchlas_view_with_active(p->b_view, rows, device_ints(queue, p->b_cols, p->batch));
    }
}

void lu_load(lu_problem *p) {
    FOR_EACH_ENTRY(p->original, i, j, item)
        if (i < p->rows[item] && j < p->cols[item])
            operand_set(p->a, i, j, item, entry_get(&p->original, i, j, item));
    int32_t *pivots = filled(p->n + 1, 0);
    for (int64_t item = 0; (p->routine == GETRS || p->routine == GETRI) && item < p->batch; item++) {
        assert_true(lapack_getrf(item_block(p->a->sent, item, p->rows[item], p->cols[item]), pivots) >= 0);
        for (int64_t k = 0; k < p->steps[item]; k++)
            operand_set(p->pivots, 0, k, item, pivots[k]);
    }
}

void lu_send(lu_problem *p) {
    operand *const all[] = {p->a, p->pivots, p->b, p->info};
    for (int i = 0; i < COUNT(all); i++)
        operand_send(all[i]);
}

batchlas_status lu_call(batchlas_queue *queue, const lu_problem *p) {
    const batchlas_getrf_options options = {.info = p->without_info ? (batchlas_vector_view){0}
                                                                    : operand_vector(p->info)};
    const batchlas_vector_view pivots = operand_vector(p->pivots);
    switch (p->routine) {
    case GETRF:
        return batchlas_getrf(queue, p->a_view, pivots, &options);
    case GETRS:
        return batchlas_getrs(queue, p->a_view, pivots, p->b_view,
                              &(batchlas_getrs_options){p->trans, options.info});
    case GETRI:
        return batchlas_getri(queue, p->a_view, pivots, &options);
    case GESV:
        return batchlas_gesv(queue, p->a_view, pivots, p->b_view, &options);
    default:
        return batchlas_inverse(queue, p->a_view, p->b_view, &options);
    }
}

static void check_factors(const lu_problem *p, int64_t item, batchlas_view original) {
    const batchlas_view factors = item_block(p->a->fetched, item, original.rows, original.cols);
    const batchlas_view pivots = item_block(p->pivots->fetched, item, 1, p->steps[item]);
    for (int64_t k = 0; k < pivots.cols; k++) {
        const double pivot = creal(entry_get(&pivots, 0, k, 0));
        assert_that(pivot > (double)k && pivot <= (double)original.rows, "pivot %d of item %d is %g", (int)k,
                    (int)item, pivot);
    }
    if (p->wanted[item] < 0 || !pivots.cols)
        return;
    /* A complex pivot is the largest by |re| + |im|, and so not always by its modulus. */
    const double bound = (type_is_complex(p->type) ? sqrt(2) : 1) * (1 + 4 * type_epsilon(p->type));
    FOR_EACH_ENTRY(factors, i, j, only)
        assert_that(i <= j || cabs(entry_get(&factors, i, j, 0)) <= bound, "L(%d, %d) of item %d is too large",
                    (int)i, (int)j, (int)item);
    const double ratio = getrf_ratio(original, factors, pivots);
    assert_that(ratio < LU_RATIO_LIMIT, "the factors of item %d have the ratio %g", (int)item, ratio);
}

static void check_solution(const lu_problem *p, int64_t item, batchlas_view original) {
    const batchlas_view x = item_block(p->b->fetched, item, p->rows[item], p->b_cols[item]);
    if (p->wanted[item]) {
        FOR_EACH_ENTRY(x, i, j, only)
            assert_that(isnan(creal(entry_get(&x, i, j, 0))), "x(%d, %d) of the failed item %d is a number",
                        (int)i, (int)j, (int)item);
        return;
    }
    const batchlas_view b = inverts(p) ? (batchlas_view){0} : item_block(p->b->sent, item, x.rows, x.cols);
    const double ratio = getrs_ratio(original, p->trans, x, b);
    assert_that(ratio < LU_RATIO_LIMIT, "the solution of item %d has the ratio %g", (int)item, ratio);
}

void lu_check(lu_problem *p) {
    if (writes_factors(p)) {
        assert_canaries_outside(p->a, p->rows, p->cols);
        assert_canaries_outside(p->pivots, NULL, p->steps);
    } else {
        assert_untouched(p->pivots);
        if (p->a != p->b)
            assert_untouched(p->a);
    }
    assert_canaries_outside(p->b, p->rows, p->b_cols);
    assert_canaries(p->info);
    for (int64_t item = 0; item < p->batch; item++) {
        const double info = creal(operand_get(p->info, 0, 0, item));
        assert_that(p->without_info || info == p->wanted[item], "item %d has info %g, not %d, on the route %s",
                    (int)item, info, p->wanted[item], batchlas_queue_last_route(p->a->queue));
        const batchlas_view original = item_block(p->original, item, p->rows[item], p->cols[item]);
        if (writes_factors(p))
            check_factors(p, item, original);
        check_solution(p, item, original);
    }
}

void lu_run(batchlas_queue *queue, lu_problem *p) {
    lu_load(p);
    lu_send(p);
    assert_ok(lu_call(queue, p));
    lu_check(p);
}

void lu_solve(batchlas_queue *queue, lu_problem *p) {
    lu_prepare(queue, p);
    lu_run(queue, p);
}
