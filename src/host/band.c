/* The band routines on the host: each item is copied to a batchlas_host_band_item, and its factors are copied
 * back.
 */
#include "host/band.h"

#include "csr/csr.h"

#include <stdlib.h>

static void move_pivots(const batchlas_host_band_item *a, const batchlas_view *pivots, int64_t item,
                        bool stores) {
    for (int j = 0; !a->definite && j < a->n; j++) {
        int32_t *given = batchlas_entry(pivots, 0, j, item);
        *(stores ? given : &a->pivots[j]) = stores ? a->pivots[j] : *given;
    }
}

/* Between ab and the band, which holds the adjoint of an upper triangle. */
static void move_band(const batchlas_host_band_item *a, const batchlas_band_task *t, int64_t item,
                      bool stores) {
    const int diagonal = batchlas_band_above(t), above = stores || !t->steps.factors ? diagonal : t->ku;
    const bool turned = t->definite && t->ku;
    for (int j = 0; j < a->n; j++) {
        for (int64_t i = batchlas_max(j - above, 0); i <= batchlas_min(j + t->kl, a->n - 1); i++) {
            double complex *own =
                turned ? batchlas_host_band_item_at(a, j, i) : batchlas_host_band_item_at(a, i, j);
            const double complex given = stores ? *own : batchlas_host_get(&t->ab, diagonal + i - j, j, item);
            const double complex x = t->definite && i == j ? creal(given) : turned ? conj(given) : given;
            if (stores)
                batchlas_host_set(&t->ab, diagonal + i - j, j, item, x);
            else
                *own = x;
        }
    }
    if (stores || !t->steps.factors)
        move_pivots(a, &t->pivots, item, stores);
}

batchlas_status batchlas_host_band(batchlas_queue *queue, const batchlas_band_task *t) {
    const batchlas_shape ab = batchlas_shape_of(&t->ab), pivots = batchlas_shape_of(&t->pivots),
                         b = batchlas_shape_of(&t->b);
    batchlas_host_band_item a = {.n = (int)t->ab.cols,
                                 .below = t->definite ? t->kl + t->ku : t->kl,
                                 .above = t->definite ? 0 : t->kl + t->ku,
                                 .definite = t->definite};
    const batchlas_status status = batchlas_host_band_item_allocate(&a);
    for (int64_t item = 0; !status && item < t->ab.batch; item++) {
        const batchlas_band_size size =
            batchlas_system_size(batchlas_band_order(&ab, &pivots, t->definite, item), &b, t->steps, item);
        batchlas_host_band_item_clear(&a, size.n);
        move_band(&a, t, item, false);
        int32_t info = 0;
        if (t->steps.factors) {
            info = batchlas_host_band_item_factor(&a, t->ab.type);
            move_band(&a, t, item, true);
        }
        const int32_t of_solve =
            t->steps.solves ? batchlas_host_band_item_solve(&a, t->steps, false, &t->b, item, size.rhs_count)
                            : 0;
        batchlas_host_report(queue, &t->report, item, size.info ? size.info : of_solve ? of_solve : info);
    }
    batchlas_block_free(&a.block);
    return status;
}

/* Between a vector and the diagonal that lies `offset` above the main one. Entries that meet in a short
 * periodic system add up. */
static void move_diagonal(const batchlas_host_band_item *a, const batchlas_view *v, int offset, bool periodic,
                          int64_t item, bool stores) {
    for (int k = 0; k < a->n - (periodic ? 0 : abs(offset)); k++) {
        const int far = (k + abs(offset)) % a->n, i = offset < 0 ? far : k, j = offset < 0 ? k : far;
        double complex *own = periodic ? batchlas_host_band_item_at(a, batchlas_folded_position(i, a->n),
                                                                    batchlas_folded_position(j, a->n))
                                       : batchlas_host_band_item_at(a, i, j);
        if (stores)
            batchlas_host_set(v, 0, k, item, *own);
        else
            *own += batchlas_host_get(v, 0, k, item);
    }
}

static void move_diagonals(const batchlas_host_band_item *a, const batchlas_tridiagonal_task *t, int64_t item,
                           bool stores) {
    move_diagonal(a, &t->dl, -1, t->periodic, item, stores);
    move_diagonal(a, &t->d, 0, t->periodic, item, stores);
    move_diagonal(a, &t->du, 1, t->periodic, item, stores);
    if (stores || !t->steps.factors) {
        move_diagonal(a, &t->du2, 2, false, item, stores);
        move_pivots(a, &t->pivots, item, stores);
    }
}

batchlas_status batchlas_host_tridiagonal(batchlas_queue *queue, const batchlas_tridiagonal_task *t) {
    const batchlas_shape dl = batchlas_shape_of(&t->dl), d = batchlas_shape_of(&t->d),
                         du = batchlas_shape_of(&t->du), du2 = batchlas_shape_of(&t->du2),
                         pivots = batchlas_shape_of(&t->pivots), b = batchlas_shape_of(&t->b);
    batchlas_host_band_item a = {
        .n = (int)t->d.cols, .below = t->periodic ? 2 : 1, .above = t->periodic ? 4 : 2};
    const batchlas_status status = batchlas_host_band_item_allocate(&a);
    for (int64_t item = 0; !status && item < t->d.batch; item++) {
        const int64_t n = batchlas_tridiagonal_order(&dl, &d, &du, t->periodic, item);
        const bool suits = !t->pivots.type || batchlas_holds_factors(&du2, &pivots, n, item);
        const batchlas_band_size size = batchlas_system_size(suits ? n : -1, &b, t->steps, item);
        batchlas_host_band_item_clear(&a, size.n);
        move_diagonals(&a, t, item, false);
        int32_t info = t->steps.factors ? batchlas_host_band_item_factor(&a, t->d.type) : 0;
        if (t->steps.solves)
            info = batchlas_host_band_item_solve(&a, t->steps, t->periodic, &t->b, item, size.rhs_count);
        else
            move_diagonals(&a, t, item, true);
        batchlas_host_report(queue, &t->report, item, size.info ? size.info : info);
    }
    batchlas_block_free(&a.block);
    return status;
}

static int32_t convert(const batchlas_to_band_task *t, int64_t item, int64_t n) {
    const batchlas_csr_view a = batchlas_csr_chunk(&t->sparse, item, 1);
    int32_t info = 0;
    for (int64_t at = 0; at < t->ab.rows * n; at++)
        batchlas_host_set(&t->ab, at % t->ab.rows, at / t->ab.rows, item, 0);
    for (int32_t i = 0; i < n; i++) {
        for (int64_t k = a.offsets[i] - a.base; k < a.offsets[i + 1] - a.base; k++) {
            const int64_t j = a.columns[k] - a.base, row = t->ab.rows - 1 - t->kl + i - j;
            const double complex x = batchlas_host_load(a.type, batchlas_advance(a.values, a.type, k));
            if (j < n && i - j <= t->kl && j - i <= t->ku)
                batchlas_host_set(&t->ab, row, j, item, batchlas_host_get(&t->ab, row, j, item) + x);
            else if (j < n && x != 0 && !t->drops && !info)
                info = i + 1;
        }
    }
    return info;
}

batchlas_status batchlas_host_to_band(batchlas_queue *queue, const batchlas_to_band_task *t) {
    const batchlas_shape ab = batchlas_shape_of(&t->ab);
    for (int64_t item = 0; item < t->ab.batch; item++) {
        const int64_t n = batchlas_band_order(&ab, NULL, true, item);
        batchlas_host_report(queue, &t->report, item,
                             n < 0 ? BATCHLAS_INFO_SHAPES_DISAGREE : convert(t, item, n));
    }
    return BATCHLAS_OK;
}
