/* Each item is copied, checked and scaled before LAPACK sees it, and written back only if it succeeds. */
#include "host/host.h"

#include <lapacke.h>
#include <math.h>

/* One item's packed operands, and LAPACKE's record of what did not converge. */
typedef struct copies {
    batchlas_view a, u, vh, s, leftover;
} copies;

static int solve(const copies *c) {
    const int m = (int)c->a.rows, n = (int)c->a.cols;
    const char left = !c->u.cols ? 'N' : c->u.cols == m ? 'A' : 'S';
    const char right = !c->vh.rows ? 'N' : c->vh.rows == n ? 'A' : 'S';
#define GESVD(routine)                                                                                         \
    routine(LAPACK_COL_MAJOR, left, right, m, n, c->a.data, m, c->s.data, c->u.data, (int)c->u.ld, c->vh.data, \
            (int)c->vh.ld, c->leftover.data)
    switch (c->a.type) {
    case BATCHLAS_F32:
        return GESVD(LAPACKE_sgesvd);
    case BATCHLAS_F64:
        return GESVD(LAPACKE_dgesvd);
    case BATCHLAS_C64:
        return GESVD(LAPACKE_cgesvd);
    default:
        return GESVD(LAPACKE_zgesvd);
    }
}

/* Copies the item, divided by 2^exponent. Returns whether it is finite. */
static bool load(const batchlas_view *a, int64_t item, const batchlas_view *copy, int *exponent) {
    double largest = 0;
    for (int64_t at = 0; at < a->rows * a->cols; at++) {
        const double complex x = batchlas_host_get(a, at % a->rows, at / a->rows, item);
        if (!batchlas_host_is_finite(x))
            return false;
        largest = fmax(largest, fmax(fabs(creal(x)), fabs(cimag(x))));
    }
    frexp(largest, exponent);
    for (int64_t at = 0; at < a->rows * a->cols; at++) {
        const double complex x = batchlas_host_get(a, at % a->rows, at / a->rows, item);
        batchlas_store(a->type, batchlas_entry(copy, at, 0, 0),
                       batchlas_complex(ldexp(creal(x), -*exponent), ldexp(cimag(x), -*exponent)));
    }
    return true;
}

static batchlas_status solve_item(batchlas_queue *queue, const batchlas_gesvd_task *t, int64_t item,
                                  const copies *c) {
    int exponent = 0, info = BATCHLAS_INFO_NOT_FINITE;
    if (load(&t->a, item, &c->a, &exponent)) {
        info = solve(c);
        if (info < 0)
            return batchlas_map_info("LAPACKE's gesvd", info);
    }
    batchlas_host_report(queue, &t->report, item, info);
    for (int64_t i = 0; i < t->s.cols; i++)
        batchlas_host_set(&t->s, 0, i, item,
                          info ? NAN : ldexp(creal(batchlas_host_get(&c->s, 0, i, 0)), exponent));
    if (info || !t->vectors)
        return BATCHLAS_OK;
    const batchlas_copy_task u = {.from = c->u, .to = batchlas_view_chunk(&t->u, item, 1)},
                             vh = {.from = c->vh, .to = batchlas_view_chunk(&t->vh, item, 1)};
    const batchlas_status status = batchlas_host_copy(queue, &u);
    return status ? status : batchlas_host_copy(queue, &vh);
}

/* A packed item of the given shape, at `cursor`, which then moves past it. */
static batchlas_view take(void **cursor, const batchlas_view *like) {
    const batchlas_view item = {.data = *cursor,
                                .type = like->type,
                                .rows = like->rows,
                                .cols = like->cols,
                                .batch = 1,
                                .ld = batchlas_max(like->rows, 1)};
    if (like->rows)
        *cursor = batchlas_entry(&item, 0, item.cols, 0);
    return item;
}

batchlas_status batchlas_host_gesvd(batchlas_queue *queue, const batchlas_gesvd_task *t) {
    /* OpenBLAS's complex gemv reads one step past a row, so a spare column comes last. */
    const int64_t entries = t->a.rows * t->a.cols + t->u.rows * t->u.cols + t->vh.rows * t->vh.cols +
                            2 * t->s.cols + batchlas_max(t->a.rows, t->a.cols);
    if (entries > INT32_MAX)
        return batchlas_fail(BATCHLAS_UNSUPPORTED,
                             "an item and its factors have %" PRId64 " entries, above the host's limit of %d",
                             entries, INT32_MAX);
    batchlas_block scratch = {0};
    batchlas_status status = batchlas_host_block((size_t)entries * batchlas_type_size(t->a.type), &scratch);
    void *cursor = scratch.data;
    copies c;
    c.a = take(&cursor, &t->a);
    c.u = take(&cursor, &t->u);
    c.vh = take(&cursor, &t->vh);
    c.s = take(&cursor, &t->s);
    c.leftover = take(&cursor, &t->s);
    for (int64_t item = 0; !status && item < t->a.batch; item++)
        status = solve_item(queue, t, item, &c);
    batchlas_block_free(&scratch);
    return status;
}
