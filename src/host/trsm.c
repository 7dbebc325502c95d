#include "core/triangular_system.h"
#include "host/blas.h"
#include "host/triangular.h"

#include <float.h>
#include <math.h>

void batchlas_host_substitute(const batchlas_trsm_task *t, int64_t item, int64_t n, int64_t count) {
    const batchlas_cblas_factor alpha = batchlas_cblas_factor_of(t->b.type, t->alpha);
#define SOLVE(routine, alpha)                                                                                  \
    routine(CblasColMajor, batchlas_cblas_side(t->right), batchlas_cblas_uplo(t->upper),                       \
            batchlas_cblas_trans(t->trans), batchlas_cblas_diag(t->unit), (int)(t->right ? count : n),         \
            (int)(t->right ? n : count), alpha, batchlas_entry(&t->a, 0, 0, item),                             \
            (int)batchlas_item_ld(&t->a, item), batchlas_entry(&t->b, 0, 0, item),                             \
            (int)batchlas_item_ld(&t->b, item))
    switch (t->b.type) {
    case BATCHLAS_F32:
        SOLVE(cblas_strsm, alpha.singles[0]);
        break;
    case BATCHLAS_F64:
        SOLVE(cblas_dtrsm, alpha.doubles[0]);
        break;
    case BATCHLAS_C64:
        SOLVE(cblas_ctrsm, &alpha);
        break;
    default:
        SOLVE(cblas_ztrsm, &alpha);
    }
}

/* Entry (i, j) of op(a), or on the right of its transpose. */
static double complex coefficient(const batchlas_trsm_task *t, bool transposed, int64_t i, int64_t j,
                                  int64_t item) {
    const double complex x = batchlas_host_get(&t->a, transposed ? j : i, transposed ? i : j, item);
    return t->trans == BATCHLAS_CONJ_TRANS ? conj(x) : x;
}

/* The BLAS multiplies by the diagonal's reciprocals, which overflow where it is subnormal. */
static void substitute_by_division(const batchlas_trsm_task *t, int64_t item, int64_t n, int64_t count) {
    const bool transposed = (t->trans != BATCHLAS_NO_TRANS) != t->right, backwards = t->upper != transposed;
    for (int64_t c = 0; c < count; c++) {
        for (int64_t step = 0; step < n; step++) {
            const int64_t i = backwards ? n - 1 - step : step, row = t->right ? c : i, col = t->right ? i : c;
            double complex x = batchlas_host_times(t->alpha, batchlas_host_get(&t->b, row, col, item));
            for (int64_t j = backwards ? i + 1 : 0; j < (backwards ? n : i); j++)
                x -= coefficient(t, transposed, i, j, item) *
                     batchlas_host_get(&t->b, t->right ? c : j, t->right ? j : c, item);
            batchlas_host_set(&t->b, row, col, item, x / coefficient(t, transposed, i, i, item));
        }
    }
}

static bool sides_are_finite(const batchlas_trsm_task *t, int64_t item, int64_t n, int64_t count) {
    return batchlas_all_finite(
        batchlas_leading_entries(&t->b, item, t->right ? count : n, t->right ? n : count));
}

int32_t batchlas_host_solve_triangle(const batchlas_trsm_task *t, int64_t item, int64_t n, int64_t count) {
    bool subnormal = false;
    for (int64_t j = 0; !t->unit && j < n; j++) {
        const double size = batchlas_host_modulus(batchlas_host_get(&t->a, j, j, item));
        if (size == 0)
            return (int32_t)(j + 1);
        subnormal |= size < (batchlas_is_single(t->a.type) ? FLT_MIN : DBL_MIN);
    }
    const batchlas_entries read =
        batchlas_entries_at(batchlas_leading_entries(&t->a, item, n, n), t->unit && !t->upper,
                            t->unit && t->upper, n - t->unit, n - t->unit);
    if (!batchlas_all_finite(batchlas_triangle_of(read, t->upper)) || !sides_are_finite(t, item, n, count))
        return BATCHLAS_INFO_NOT_FINITE;
    (subnormal ? substitute_by_division : batchlas_host_substitute)(t, item, n, count);
    return sides_are_finite(t, item, n, count) ? 0 : BATCHLAS_INFO_NOT_FINITE;
}

void batchlas_host_fill_sides(const batchlas_trsm_task *t, int64_t item, int64_t n, int64_t count,
                              double value) {
    for (int64_t c = 0; c < count; c++)
        for (int64_t i = 0; i < n; i++)
            batchlas_store(t->b.type, batchlas_entry(&t->b, t->right ? c : i, t->right ? i : c, item),
                           batchlas_complex(value, value));
}

batchlas_status batchlas_host_trsm(batchlas_queue *queue, const batchlas_trsm_task *t) {
    const batchlas_status status = batchlas_cblas_takes(&t->a, &t->b, &t->b);
    if (status)
        return status;
    const batchlas_shape a = batchlas_shape_of(&t->a), b = batchlas_shape_of(&t->b);
    for (int64_t item = 0; item < b.batch; item++) {
        batchlas_triangular_system s = batchlas_triangular_system_of(&a, &b, t->right, item);
        if (batchlas_is_zero(t->alpha)) {
            batchlas_host_fill_sides(t, item, s.n, s.count, 0);
        } else if (s.n && s.count && t->quiet) {
            batchlas_host_substitute(t, item, s.n, s.count);
        } else if (s.n && s.count) {
            s.info = batchlas_host_solve_triangle(t, item, s.n, s.count);
        }
        if (s.info)
            batchlas_host_fill_sides(t, item, s.n, s.count, NAN);
        if (!t->quiet)
            batchlas_host_report(queue, &t->report, item, s.info);
    }
    return BATCHLAS_OK;
}
