/* LAPACK sees only packed copies that are finite, with each column scaled by a power of two. */
#include "host/host.h"

#include <lapacke.h>

/* Calls the routine of the type, whose name differs between real and complex types. */
#define LAPACK(type, real, hermitian, ...)                                                                     \
    ((type) == BATCHLAS_F32   ? LAPACKE_s##real(LAPACK_COL_MAJOR, __VA_ARGS__)                                 \
     : (type) == BATCHLAS_F64 ? LAPACKE_d##real(LAPACK_COL_MAJOR, __VA_ARGS__)                                 \
     : (type) == BATCHLAS_C64 ? LAPACKE_c##hermitian(LAPACK_COL_MAJOR, __VA_ARGS__)                            \
                              : LAPACKE_z##hermitian(LAPACK_COL_MAJOR, __VA_ARGS__))

/* One item of an operand, as LAPACK will see it. */
typedef struct copy {
    const batchlas_view *source;
    bool transposed, conjugated;
    batchlas_view packed;
    int *exponents; /* column j has been divided by 2^exponents[j] */
    batchlas_block block;
} copy;

typedef struct job {
    copy a, tau, c;
    batchlas_block largest; /* of each column of a */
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
    x->packed = (batchlas_view){.data = x->block.data, .type = type, .rows = rows, .cols = cols, .ld = rows};
    x->exponents = status ? NULL : (int *)((char *)x->block.data + bytes);
    return status;
}

static void *original(const copy *x, int64_t i, int64_t j, int64_t item) {
    return batchlas_entry(x->source, x->transposed ? j : i, x->transposed ? i : j, item);
}

static void move(const copy *x, void *to, const void *from, int exponent) {
    const batchlas_scalar value = batchlas_load(x->packed.type, from);
    batchlas_store(
        x->packed.type, to,
        batchlas_complex(ldexp(value.re, exponent), ldexp(x->conjugated ? -value.im : value.im, exponent)));
}

static void load(const copy *x, int64_t i, int64_t j, int64_t item, int exponent) {
    move(x, batchlas_entry(&x->packed, i, j, 0), original(x, i, j, item), -exponent);
}

static void store(const copy *x, int64_t i, int64_t j, int64_t item, int exponent) {
    move(x, original(x, i, j, item), batchlas_entry(&x->packed, i, j, 0), exponent);
}

/* The largest part of an entry; infinite for a NaN too. */
static double size_of(batchlas_type type, const void *entry) {
    const batchlas_scalar x = batchlas_load(type, entry);
    return isnan(x.re) || isnan(x.im) ? INFINITY : fmax(fabs(x.re), fabs(x.im));
}

/* Copies the first `rows` rows, dividing row i by 2^row_exponents[i] if those are given, and bringing each
 * column's largest part into [0.5, 1), where `largest` may receive it. Returns whether all is finite. */
static bool load_scaled(const copy *x, int64_t item, int64_t rows, const int *row_exponents, double *largest) {
    for (int64_t j = 0; j < x->packed.cols; j++) {
        double size = 0;
        for (int64_t i = 0; i < rows; i++)
            size = fmax(size, ldexp(size_of(x->packed.type, original(x, i, j, item)),
                                    row_exponents ? -row_exponents[i] : 0));
        if (isinf(size))
            return false;
        size = frexp(size, &x->exponents[j]);
        if (largest)
            largest[j] = size;
        for (int64_t i = 0; i < rows; i++)
            load(x, i, j, item, x->exponents[j] + (row_exponents ? row_exponents[i] : 0));
        for (int64_t i = rows; i < x->packed.rows; i++)
            batchlas_host_set(&x->packed, i, j, 0, 0);
    }
    return true;
}

/* Copies tau and the reflectors, with zeros around them. Returns whether they are finite. */
static bool load_reflectors(const job *q) {
    double size = 0;
    for (int j = 0; j < q->n; j++) {
        for (int i = 0; i < q->m; i++) {
            if (i > j && j < q->k)
                load(&q->a, i, j, q->item, 0);
            else
                batchlas_host_set(&q->a.packed, i, j, 0, 0);
            size = fmax(size, size_of(q->a.packed.type, batchlas_entry(&q->a.packed, i, j, 0)));
        }
    }
    for (int j = 0; j < q->k; j++) {
        load(&q->tau, 0, j, q->item, 0);
        size = fmax(size, size_of(q->tau.packed.type, original(&q->tau, 0, j, q->item)));
    }
    return !isinf(size);
}

/* Scaling a column scales its part of R, and leaves its reflector as it is. */
static void store_factors(const job *q) {
    for (int j = 0; j < q->n; j++)
        for (int i = 0; i < q->m; i++)
            store(&q->a, i, j, q->item, i <= j ? q->a.exponents[j] : 0);
}

/* Fills a failed item's output with NaN, and passes its info on. */
static int spoil(const batchlas_view *output, int64_t item, int info) {
    for (int64_t j = 0; j < output->cols; j++)
        for (int64_t i = 0; i < output->rows; i++)
            batchlas_host_set(output, i, j, item, NAN);
    return info;
}

/* Each of these four returns an item's info, or LAPACKE's own if that is negative. */
static int factor(const job *q) {
    if (!load_scaled(&q->a, q->item, q->m, NULL, NULL))
        return spoil(q->tau.source, q->item, BATCHLAS_INFO_NOT_FINITE);
    const int info =
        LAPACK(q->a.packed.type, geqrf, geqrf, q->m, q->n, q->a.packed.data, q->m, q->tau.packed.data);
    store_factors(q);
    for (int j = 0; j < q->k; j++)
        store(&q->tau, 0, j, q->item, 0);
    return info;
}

static int form(const job *q) {
    if (!load_reflectors(q))
        return BATCHLAS_INFO_NOT_FINITE;
    const int info =
        LAPACK(q->a.packed.type, orgqr, ungqr, q->m, q->n, q->k, q->a.packed.data, q->m, q->tau.packed.data);
    store_factors(q);
    return info;
}

static int apply(const job *q) {
    const batchlas_view *c = &q->c.packed;
    if (!load_reflectors(q) || !load_scaled(&q->c, q->item, q->m, NULL, NULL))
        return BATCHLAS_INFO_NOT_FINITE;
    const char trans = q->task->adjoint == q->task->right ? 'N' : batchlas_is_complex(c->type) ? 'C' : 'T';
    const int info = LAPACK(c->type, ormqr, unmqr, 'L', trans, q->m, (int)c->cols, q->k, q->a.packed.data, q->m,
                            q->tau.packed.data, c->data, q->m);
    for (int64_t j = 0; j < c->cols; j++)
        for (int i = 0; i < q->m; i++)
            store(&q->c, i, j, q->item, q->c.exponents[j]);
    return info;
}

/* The copy of a is always tall: a wide item comes as its adjoint, whose QR factors are its own LQ factors. */
static int solve(const job *q) {
    const batchlas_view *b = &q->c.packed;
    const bool wide = q->a.transposed;
    double *largest = q->largest.data;
    if (!load_scaled(&q->a, q->item, q->m, NULL, largest) ||
        !load_scaled(&q->c, q->item, wide ? q->n : q->m, wide ? q->a.exponents : NULL, NULL))
        return spoil(q->c.source, q->item, BATCHLAS_INFO_NOT_FINITE);
    const char trans = !wide ? 'N' : batchlas_is_complex(b->type) ? 'C' : 'T';
    const int info =
        LAPACK(b->type, gels, gels, trans, q->m, q->n, (int)b->cols, q->a.packed.data, q->m, b->data, q->m);
    if (info < 0)
        return info;
    store_factors(q);
    for (int64_t j = 0; j < b->cols; j++)
        for (int i = 0; i < q->m; i++)
            store(&q->c, i, j, q->item, q->c.exponents[j] - (!wide && i < q->n ? q->a.exponents[i] : 0));
    for (int j = 0; j < q->n; j++)
        if (size_of(b->type, batchlas_entry(&q->a.packed, j, j, 0)) <=
            batchlas_rank_tolerance(q->m, batchlas_epsilon(b->type)) * largest[j])
            return spoil(q->c.source, q->item, j + 1);
    return 0;
}

static batchlas_status run(batchlas_queue *queue, const batchlas_qr_task *t, job q,
                           int (*solve_item)(const job *)) {
    batchlas_status status = make_copy(&q.a, &t->a, t->a.type);
    status = status ? status : make_copy(&q.tau, &t->tau, t->a.type);
    status = status ? status : make_copy(&q.c, &t->c, t->a.type);
    status = status ? status : batchlas_host_block((size_t)(q.a.packed.cols + 1) * sizeof(double), &q.largest);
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
