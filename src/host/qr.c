/* LAPACK sees only packed copies that are finite, with each column scaled by a power of two. */
#include "host/entries.h"

#include <lapacke.h>

/* Calls the routine of the type, whose name differs between real and complex types. */
#define LAPACK(type, real, hermitian, ...)                                                                     \
    ((type) == BATCHLAS_F32   ? LAPACKE_s##real##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                          \
     : (type) == BATCHLAS_F64 ? LAPACKE_d##real##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                          \
     : (type) == BATCHLAS_C64 ? LAPACKE_c##hermitian##_work(LAPACK_COL_MAJOR, __VA_ARGS__)                     \
                              : LAPACKE_z##hermitian##_work(LAPACK_COL_MAJOR, __VA_ARGS__))

/* One item of an operand, as LAPACK will see it. */
typedef struct copy {
    const batchlas_view *source;
    bool transposed, conjugated;
    batchlas_entries packed;
    int *exponents; /* column j has been divided by 2^exponents[j] */
    batchlas_block block;
} copy;

typedef struct job {
    copy a, tau, c;
    batchlas_block largest; /* of each column of a */
    batchlas_block work;
    int work_count;
    const batchlas_qr_task *task;
    int64_t item;
    int m, n, k;
} job;

static batchlas_status make_copy(copy *x, const batchlas_view *source, batchlas_type type) {
    const int64_t rows = x->transposed ? source->cols : source->rows,
                  cols = x->transposed ? source->rows : source->cols;
    if (rows * cols > INT32_MAX)
        return batchlas_fail(BATCHLAS_UNSUPPORTED,
                             "an item of %" PRId64 " x %" PRId64 " is too large for LAPACK", source->rows,
                             source->cols);
    const size_t bytes = (size_t)(rows * cols + 1) * batchlas_type_size(type);
    const batchlas_status status = batchlas_host_block(bytes + (size_t)cols * sizeof(int), &x->block);
    x->source = source;
    x->packed = batchlas_packed_entries(x->block.data, type, rows, cols);
    x->exponents = status ? NULL : (int *)((char *)x->block.data + bytes);
    return status;
}

static batchlas_entries column_of(const copy *x, int64_t col, int64_t first, int64_t end) {
    return batchlas_entries_at(x->packed, first, col, end - first, 1);
}

static void conjugate(batchlas_entries x) {
    for (int64_t j = 0; batchlas_is_complex(x.type) && j < x.cols; j++)
        for (int64_t i = 0; i < x.rows; i++)
            batchlas_host_store(x.type, batchlas_entry_in(&x, i, j),
                                conj(batchlas_host_load(x.type, batchlas_entry_in(&x, i, j))));
}

static void move(const copy *x, batchlas_entries from, batchlas_entries to) {
    if (x->transposed) {
        batchlas_transpose_entries(from, x->conjugated, to);
        return;
    }
    batchlas_copy_entries(from, 0, to);
    if (x->conjugated)
        conjugate(batchlas_entries_at(to, 0, 0, from.rows, from.cols));
}

static void store(const copy *x, int64_t item) { move(x, x->packed, batchlas_entries_of(x->source, item)); }

/* Multiplies the rows of a column from `first` to `end` by 2^exponent. */
static void scale(const copy *x, int64_t col, int64_t first, int64_t end, int exponent) {
    if (exponent)
        batchlas_copy_entries(column_of(x, col, first, end), exponent, column_of(x, col, first, end));
}

/* Copies the first `rows` rows, dividing row i by 2^row_exponents[i] if those are given, and bringing each
 * column's largest part near 1, where `largest` may receive it. Returns whether all is finite. */
static bool load_scaled(const copy *x, int64_t item, int64_t rows, const int *row_exponents, double *largest) {
    const int64_t cols = x->packed.cols;
    move(x, batchlas_leading_entries(x->source, item, x->transposed ? cols : rows, x->transposed ? rows : cols),
         x->packed);
    if (rows < x->packed.rows)
        batchlas_clear_entries(batchlas_entries_at(x->packed, rows, 0, x->packed.rows - rows, cols));
    for (int64_t j = 0; j < cols; j++) {
        double size = row_exponents ? 0 : batchlas_largest_part(column_of(x, j, 0, rows));
        for (int64_t i = 0; row_exponents && i < rows; i++)
            size = fmax(size, ldexp(batchlas_largest_part(column_of(x, j, i, i + 1)), -row_exponents[i]));
        if (isinf(size))
            return false;
        x->exponents[j] = 0;
        if (largest || row_exponents || size < 0x1p-20 || size > 0x1p20)
            size = frexp(size, &x->exponents[j]);
        if (largest)
            largest[j] = size;
        if (!row_exponents)
            scale(x, j, 0, rows, -x->exponents[j]);
        for (int64_t i = 0; row_exponents && i < rows; i++)
            scale(x, j, i, i + 1, -x->exponents[j] - row_exponents[i]);
    }
    return true;
}

/* Copies tau and the reflectors, with zeros around them. Returns whether they are finite. */
static bool load_reflectors(const job *q) {
    const batchlas_entries stored =
        batchlas_entries_at(batchlas_entries_of(q->a.source, q->item), 1, 0, q->m - 1, q->k);
    batchlas_clear_entries(q->a.packed);
    batchlas_copy_entries(batchlas_triangle_of(stored, false), 0,
                          batchlas_entries_at(q->a.packed, 1, 0, q->m - 1, q->k));
    batchlas_copy_entries(batchlas_entries_of(q->tau.source, q->item), 0, q->tau.packed);
    return batchlas_all_finite(q->a.packed) && batchlas_all_finite(q->tau.packed);
}

/* Scaling a column scales its part of R, and leaves its reflector as it is. */
static void store_factors(const job *q) {
    for (int j = 0; j < q->n; j++)
        scale(&q->a, j, 0, batchlas_min(j + 1, q->m), q->a.exponents[j]);
    store(&q->a, q->item);
}

/* Fills a failed item's output with NaN, and passes its info on. */
static int spoil(const batchlas_view *output, int64_t item, int info) {
    batchlas_fill_with_nan(batchlas_entries_of(output, item));
    return info;
}

/* geqrf would call geqr2 too, but takes a while to decide. */
enum { UNBLOCKED_TO = 32 };

#define WORK(q) (q)->work.data, (q)->work_count

/* Each of these four returns an item's info, or LAPACKE's own if that is negative. */
static int factor(const job *q) {
    if (!load_scaled(&q->a, q->item, q->m, NULL, NULL))
        return spoil(q->tau.source, q->item, BATCHLAS_INFO_NOT_FINITE);
    void *a = q->a.packed.data, *tau = q->tau.packed.data;
    const int info = q->k <= UNBLOCKED_TO
                         ? LAPACK(q->a.packed.type, geqr2, geqr2, q->m, q->n, a, q->m, tau, q->work.data)
                         : LAPACK(q->a.packed.type, geqrf, geqrf, q->m, q->n, a, q->m, tau, WORK(q));
    store_factors(q);
    store(&q->tau, q->item);
    return info;
}

static int form(const job *q) {
    if (!load_reflectors(q))
        return BATCHLAS_INFO_NOT_FINITE;
    const int info = LAPACK(q->a.packed.type, orgqr, ungqr, q->m, q->n, q->k, q->a.packed.data, q->m,
                            q->tau.packed.data, WORK(q));
    store_factors(q);
    return info;
}

static int apply(const job *q) {
    const batchlas_entries *c = &q->c.packed;
    if (!load_reflectors(q) || !load_scaled(&q->c, q->item, q->m, NULL, NULL))
        return BATCHLAS_INFO_NOT_FINITE;
    const char trans = q->task->adjoint == q->task->right ? 'N' : batchlas_is_complex(c->type) ? 'C' : 'T';
    const int info = LAPACK(c->type, ormqr, unmqr, 'L', trans, q->m, (int)c->cols, q->k, q->a.packed.data, q->m,
                            q->tau.packed.data, c->data, q->m, WORK(q));
    for (int64_t j = 0; j < c->cols; j++)
        scale(&q->c, j, 0, q->m, q->c.exponents[j]);
    store(&q->c, q->item);
    return info;
}

/* The copy of a is always tall: a wide item comes as its adjoint, whose QR factors are its own LQ factors. */
static int solve(const job *q) {
    const batchlas_entries *b = &q->c.packed;
    const bool wide = q->a.transposed;
    double *largest = q->largest.data;
    if (!load_scaled(&q->a, q->item, q->m, NULL, largest) ||
        !load_scaled(&q->c, q->item, wide ? q->n : q->m, wide ? q->a.exponents : NULL, NULL))
        return spoil(q->c.source, q->item, BATCHLAS_INFO_NOT_FINITE);
    const char trans = !wide ? 'N' : batchlas_is_complex(b->type) ? 'C' : 'T';
    const int info = LAPACK(b->type, gels, gels, trans, q->m, q->n, (int)b->cols, q->a.packed.data, q->m,
                            b->data, q->m, WORK(q));
    if (info < 0)
        return info;
    int dependent = 0;
    for (int j = q->n - 1; j >= 0; j--)
        if (batchlas_largest_part(column_of(&q->a, j, j, j + 1)) <=
            batchlas_rank_tolerance(q->m, batchlas_epsilon(b->type)) * largest[j])
            dependent = j + 1;
    store_factors(q);
    for (int64_t j = 0; j < b->cols; j++)
        for (int i = 0; i < q->m; i++)
            scale(&q->c, j, i, i + 1, q->c.exponents[j] - (!wide && i < q->n ? q->a.exponents[i] : 0));
    store(&q->c, q->item);
    return dependent ? spoil(q->c.source, q->item, dependent) : 0;
}

static batchlas_status run(batchlas_queue *queue, const batchlas_qr_task *t, job q,
                           int (*solve_item)(const job *)) {
    batchlas_status status = make_copy(&q.a, &t->a, t->a.type);
    status = status ? status : make_copy(&q.tau, &t->tau, t->a.type);
    status = status ? status : make_copy(&q.c, &t->c, t->a.type);
    status = status ? status : batchlas_host_block((size_t)(q.a.packed.cols + 1) * sizeof(double), &q.largest);
    /* Enough for panels of 64 columns and their triangular factor. With less, LAPACK takes narrower ones. */
    q.work_count = (int)batchlas_min(64 * (q.a.packed.cols + q.c.packed.cols + 66), INT32_MAX);
    status =
        status ? status : batchlas_host_block((size_t)q.work_count * batchlas_type_size(t->a.type), &q.work);
    q.task = t;
    q.m = (int)q.a.packed.rows;
    q.n = (int)q.a.packed.cols;
    q.k = (int)t->tau.cols;
    for (; !status && q.item < t->a.batch; q.item++) {
        const int info = solve_item(&q);
        if (info < 0 && info != BATCHLAS_INFO_NOT_FINITE)
            status = batchlas_map_info("LAPACKE's QR routine", info);
        else
            batchlas_host_report(queue, &t->report, q.item, info);
    }
    batchlas_block_free(&q.a.block);
    batchlas_block_free(&q.tau.block);
    batchlas_block_free(&q.c.block);
    batchlas_block_free(&q.largest);
    batchlas_block_free(&q.work);
    return status;
}

batchlas_status batchlas_host_geqrf(batchlas_queue *queue, const batchlas_geqrf_task *t) {
    return run(queue, t, (job){0}, factor);
}

batchlas_status batchlas_host_orgqr(batchlas_queue *queue, const batchlas_orgqr_task *t) {
    return run(queue, t, (job){0}, form);
}

/* c op(Q) is the transpose of op(Q)^T c^T, and conj(Q) c is the conjugate of Q conj(c). */
batchlas_status batchlas_host_ormqr(batchlas_queue *queue, const batchlas_ormqr_task *t) {
    return run(queue, t, (job){.c = {.transposed = t->right, .conjugated = t->conjugated != t->right}}, apply);
}

batchlas_status batchlas_host_gels(batchlas_queue *queue, const batchlas_gels_task *t) {
    const bool wide = t->a.rows < t->a.cols;
    return run(queue, t, (job){.a = {.transposed = wide, .conjugated = wide}}, solve);
}
