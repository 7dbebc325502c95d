/* LU by Toledo's recursion, with gemm between panels of plain loops. Optimised versions of getrf overflow on
 * the reciprocal of a subnormal pivot, and are slow on small items. */
#include "host/getrf.h"

#include "host/blas.h"
#include "host/unblocked.h"

/* The first k rows of x are solved. Takes their product with the first k columns of l off the rest. */
static void update_rows_below(batchlas_entries l, batchlas_entries x, int64_t k) {
    const batchlas_cblas_factor one = batchlas_cblas_factor_of(x.type, batchlas_real(1)),
                                minus_one = batchlas_cblas_factor_of(x.type, batchlas_real(-1));
    batchlas_cblas_gemm(x.type, CblasNoTrans, CblasNoTrans, (int)(x.rows - k), (int)x.cols, (int)k, minus_one,
                        batchlas_entry_in(&l, k, 0), (int)l.ld, x.data, (int)x.ld, one,
                        batchlas_entry_in(&x, k, 0), (int)x.ld);
}

static int64_t half_in_panels(int64_t n) { return batchlas_round_up(n / 2, BATCHLAS_HOST_PANEL); }

static batchlas_entries block_from(batchlas_entries x, int64_t row, int64_t col) {
    return batchlas_entries_at(x, row, col, x.rows - row, x.cols - col);
}

/* NOLINTBEGIN(misc-no-recursion) */

/* x = L^-1 x, where x has whole panels of rows. */
static void solve_unit_lower(batchlas_entries l, batchlas_entries x) {
    if (x.rows == BATCHLAS_HOST_PANEL) {
        batchlas_unblocked_for(x.type)->substitute_panel(l, x);
        return;
    }
    const int64_t k = half_in_panels(x.rows);
    solve_unit_lower(l, batchlas_entries_at(x, 0, 0, k, x.cols));
    update_rows_below(l, x, k);
    solve_unit_lower(block_from(l, k, k), block_from(x, k, 0));
}

int batchlas_host_getrf(batchlas_entries a, int32_t *pivots) {
    const batchlas_unblocked *loops = batchlas_unblocked_for(a.type);
    const int64_t steps = batchlas_min(a.rows, a.cols), k = half_in_panels(steps);
    if (steps <= BATCHLAS_HOST_PANEL || a.rows <= 2 * BATCHLAS_HOST_PANEL)
        return loops->getf2(a, pivots);
    const batchlas_entries left = batchlas_entries_at(a, 0, 0, a.rows, k), right = block_from(a, 0, k);
    const int first = batchlas_host_getrf(left, pivots);
    loops->laswp(right, pivots, k);
    solve_unit_lower(left, batchlas_entries_at(right, 0, 0, k, right.cols));
    update_rows_below(left, right, k);
    const int second = batchlas_host_getrf(block_from(right, k, 0), pivots + k);
    loops->laswp(block_from(left, k, 0), pivots + k, steps - k);
    for (int64_t i = k; i < steps; i++)
        pivots[i] += (int32_t)k;
    return first ? first : second ? second + (int)k : 0;
}

/* NOLINTEND(misc-no-recursion) */
