#include "core/triangular_system.h"
#include "host/triangular.h"
#include "host/unblocked.h"

#include <lapacke.h>
#include <math.h>

static int potrf(batchlas_type type, char uplo, int n, void *a, int ld) {
    switch (type) {
    case BATCHLAS_F32:
        return LAPACKE_spotrf_work(LAPACK_COL_MAJOR, uplo, n, a, ld);
    case BATCHLAS_F64:
        return LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, uplo, n, a, ld);
    case BATCHLAS_C64:
        return LAPACKE_cpotrf_work(LAPACK_COL_MAJOR, uplo, n, a, ld);
    default:
        return LAPACKE_zpotrf_work(LAPACK_COL_MAJOR, uplo, n, a, ld);
    }
}

int32_t batchlas_host_factor(const batchlas_view *a, bool upper, int64_t item, int64_t n) {
    enum { LOOPS_TO = 16 };
    const batchlas_entries x = batchlas_leading_entries(a, item, n, n);
    for (int64_t j = 0; batchlas_is_complex(x.type) && j < n; j++)
        batchlas_host_set(a, j, j, item, creal(batchlas_host_get(a, j, j, item)));
    if (!batchlas_all_finite(batchlas_triangle_of(x, upper)))
        return BATCHLAS_INFO_NOT_FINITE;
    if (n <= LOOPS_TO)
        return batchlas_unblocked_for(x.type)->potf2(x, upper);
    const int info = potrf(x.type, upper ? 'U' : 'L', (int)n, x.data, (int)x.ld);
    /* OpenBLAS lets a pivot pass that overflow has made NaN. */
    for (int64_t j = 0; j < (info ? info : n); j++)
        if (isnan(batchlas_load(x.type, batchlas_entry_in(&x, j, j)).re))
            return (int32_t)(j + 1);
    return info;
}

batchlas_status batchlas_host_cholesky(batchlas_queue *queue, const batchlas_cholesky_task *t) {
    if (!batchlas_fits_int(&t->a) || !batchlas_fits_int(&t->b))
        return batchlas_fail(BATCHLAS_UNSUPPORTED, "LAPACKE takes no dimension or ld above 2^31 - 1");
    const batchlas_shape a = batchlas_shape_of(&t->a), b = batchlas_shape_of(&t->b);
    const batchlas_trsm_task solves[] = {batchlas_cholesky_solve(t, false), batchlas_cholesky_solve(t, true)};
    const bool uniform = !batchlas_view_is_irregular(&t->a) && !batchlas_view_is_irregular(&t->b);
    batchlas_triangular_system sizes = {0};
    for (int64_t item = 0; item < a.batch; item++) {
        sizes = item && uniform ? sizes : batchlas_triangular_system_of(&a, &b, false, item);
        batchlas_triangular_system s = sizes;
        if (t->factors && s.n)
            s.info = batchlas_host_factor(&t->a, t->upper, item, s.n);
        for (int pass = 0; pass < 2 && !s.info && s.n && s.count; pass++)
            s.info = batchlas_host_solve_triangle(&solves[pass], item, s.n, s.count);
        if (s.info)
            batchlas_host_fill_sides(solves, item, s.n, s.count, NAN);
        batchlas_host_report(queue, &t->report, item, s.info);
    }
    return BATCHLAS_OK;
}
