/* Each item is copied, checked and scaled before LAPACK sees it, and written back only if it succeeds. */
#include "host/entries.h"

#include <lapacke.h>

/* One item's packed operands, and LAPACK's workspace. */
typedef struct copies {
    batchlas_entries a, u, vh, s;
    void *work, *reals;
    int *integers, work_count;
} copies;

#define FACTORS(c)                                                                                             \
    (int)(c)->a.rows, (int)(c)->a.cols, (c)->a.data, (int)(c)->a.ld, (c)->s.data, (c)->u.data, (int)(c)->u.ld, \
        (c)->vh.data, (int)(c)->vh.ld

static char job_for(const copies *c) {
    return !c->u.cols ? 'N' : c->u.cols == c->a.rows && c->vh.rows == c->a.cols ? 'A' : 'S';
}

static int divide_and_conquer(const copies *c) {
#define GESDD(routine, ...)                                                                                    \
    routine(LAPACK_COL_MAJOR, job_for(c), FACTORS(c), c->work, c->work_count, __VA_ARGS__)
    switch (c->a.type) {
    case BATCHLAS_F32:
        return GESDD(LAPACKE_sgesdd_work, c->integers);
    case BATCHLAS_F64:
        return GESDD(LAPACKE_dgesdd_work, c->integers);
    case BATCHLAS_C64:
        return GESDD(LAPACKE_cgesdd_work, c->reals, c->integers);
    default:
        return GESDD(LAPACKE_zgesdd_work, c->reals, c->integers);
    }
}

/* It is slower, but converges on the rare items on which the other does not. */
static int iterate(const copies *c) {
#define GESVD(routine) routine(LAPACK_COL_MAJOR, job_for(c), job_for(c), FACTORS(c), c->work)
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

static batchlas_status solve_item(batchlas_queue *queue, const batchlas_gesvd_task *t, int64_t item,
                                  const copies *c) {
    const batchlas_entries a = batchlas_entries_of(&t->a, item), s = batchlas_entries_of(&t->s, item);
    const double largest = batchlas_largest_part(a);
    int exponent = 0, info = BATCHLAS_INFO_NOT_FINITE;
    frexp(largest, &exponent);
    for (int attempt = 0; isfinite(largest) && info && attempt < 2; attempt++) {
        batchlas_copy_entries(a, -exponent, c->a);
        info = attempt || !c->work_count ? iterate(c) : divide_and_conquer(c);
        if (info < 0)
            return batchlas_map_info("LAPACKE's SVD", info);
    }
    batchlas_host_report(queue, &t->report, item, info);
    if (info)
        batchlas_fill_with_nan(s);
    else
        batchlas_copy_entries(c->s, exponent, s);
    if (!info && t->vectors) {
        batchlas_copy_entries(c->u, 0, batchlas_entries_of(&t->u, item));
        batchlas_copy_entries(c->vh, 0, batchlas_entries_of(&t->vh, item));
    }
    return BATCHLAS_OK;
}

/* A packed item of the given shape, at `cursor`, which then moves past it. */
static batchlas_entries take(void **cursor, const batchlas_view *like) {
    const batchlas_entries item = {*cursor, like->type, like->rows, like->cols, batchlas_max(like->rows, 1), 0};
    *cursor = batchlas_advance(*cursor, like->type, like->rows * like->cols);
    return item;
}

/* gesdd's workspace is a few squares of the smaller side. Where an int cannot count that, there is none for it.
 */
static batchlas_status allocate_work(copies *c, batchlas_block *block) {
    const int64_t k = c->s.cols, longer = batchlas_max(c->a.rows, c->a.cols),
                  size = batchlas_entry_bytes(c->a.type);
    int64_t reals = !batchlas_is_complex(c->a.type) ? 0
                    : !c->u.cols                    ? 7 * k
                                                    : batchlas_max(5 * k + 5, 2 * longer + 2 * k + 1) * k;
    batchlas_c128 answer = {0};
    c->work = &answer;
    c->work_count = -1;
    const bool fits = reals < INT32_MAX && (!c->u.cols || 5 * k * k < INT32_MAX) &&
                      64 * longer < INT32_MAX / 4 && !divide_and_conquer(c);
    /* The answer may be a float, rounded down. */
    c->work_count = fits ? (int)(batchlas_load(c->a.type, &answer).re * (1 + 2 * (double)FLT_EPSILON)) : 0;
    reals = fits ? reals : 0;
    const int64_t entries = batchlas_max(c->work_count, k) + longer + 1;
    const batchlas_status status =
        batchlas_host_block((size_t)(entries * size + reals * size / 2 + 8 * k * (int64_t)sizeof(int)), block);
    c->work = block->data;
    c->reals = batchlas_advance(c->work, c->a.type, entries);
    c->integers = batchlas_advance(c->reals, c->s.type, reals);
    return status;
}

batchlas_status batchlas_host_gesvd(batchlas_queue *queue, const batchlas_gesvd_task *t) {
    /* OpenBLAS's complex gemv reads one step past a row, so a spare column comes last. */
    const int64_t entries = t->a.rows * t->a.cols + t->u.rows * t->u.cols + t->vh.rows * t->vh.cols +
                            t->s.cols + batchlas_max(t->a.rows, t->a.cols);
    if (entries > INT32_MAX)
        return batchlas_fail(BATCHLAS_UNSUPPORTED,
                             "an item and its factors have %" PRId64 " entries, above the host's limit of %d",
                             entries, INT32_MAX);
    batchlas_block scratch = {0}, work = {0};
    batchlas_status status = batchlas_host_block((size_t)entries * batchlas_type_size(t->a.type), &scratch);
    void *cursor = scratch.data;
    copies c = {.a = take(&cursor, &t->a)};
    c.u = take(&cursor, &t->u);
    c.vh = take(&cursor, &t->vh);
    c.s = take(&cursor, &t->s);
    status = status ? status : allocate_work(&c, &work);
    for (int64_t item = 0; !status && item < t->a.batch; item++)
        status = solve_item(queue, t, item, &c);
    batchlas_block_free(&work);
    batchlas_block_free(&scratch);
    return status;
}
