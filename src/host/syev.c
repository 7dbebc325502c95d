/* Each item is copied, checked and scaled before LAPACK sees it, and written back only if it succeeds. */
#include "host/entries.h"

#include <lapacke.h>
#include <math.h>

/* LAPACK's workspace. LAPACKE would ask LAPACK for its size, but the answer comes back as a float, rounded
 * down. */
typedef struct scratch {
    batchlas_block block;
    void *entries, *reals;
    int *integers;
    int entry_count, real_count, integer_count;
} scratch;

static batchlas_status allocate_scratch(const batchlas_syevx_task *t, scratch *s) {
    enum { PANEL = 128 }; /* at least the block size of sytrd and ormtr */
    const int n = (int)t->a.cols, square = t->vectors ? n * n : 0;
    const bool is_complex = batchlas_is_complex(t->a.type);
    s->entry_count = 1 + (6 + PANEL) * n + (is_complex ? 1 : 2) * square;
    s->real_count = is_complex ? 1 + 5 * n + 2 * square : 0;
    s->integer_count = 3 + 5 * n;
    const size_t entry_bytes = (size_t)s->entry_count * batchlas_type_size(t->a.type),
                 real_bytes = (size_t)s->real_count * batchlas_type_size(t->w.type);
    const batchlas_status status =
        batchlas_host_block(entry_bytes + real_bytes + (size_t)s->integer_count * sizeof(int), &s->block);
    s->entries = s->block.data;
    s->reals = batchlas_advance(s->entries, t->a.type, s->entry_count);
    s->integers = batchlas_advance(s->reals, t->w.type, s->real_count);
    return status;
}

/* On the upper triangle: for the lower one, the ssymv that OpenBLAS 0.3.21 picks on a processor that it does
 * not know reads what earlier calls left in its buffer. */
static int solve(batchlas_type type, bool vectors, int n, void *a, void *w, const scratch *s) {
#define SYEVD(routine, ...)                                                                                    \
    routine(LAPACK_COL_MAJOR, vectors ? 'V' : 'N', 'U', n, a, n, w, s->entries, __VA_ARGS__, s->integers,      \
            s->integer_count)
    switch (type) {
    case BATCHLAS_F32:
        return SYEVD(LAPACKE_ssyevd_work, s->entry_count);
    case BATCHLAS_F64:
        return SYEVD(LAPACKE_dsyevd_work, s->entry_count);
    case BATCHLAS_C64:
        return SYEVD(LAPACKE_cheevd_work, s->entry_count, s->reals, s->real_count);
    default:
        return SYEVD(LAPACKE_zheevd_work, s->entry_count, s->reals, s->real_count);
    }
}

/* Copies the stored triangle into the copy's upper one, divided by 2^exponent. Returns whether it is finite. */
static bool load(const batchlas_syevx_task *t, int64_t item, batchlas_entries copy, int *exponent) {
    const batchlas_entries stored =
        batchlas_triangle_of(batchlas_leading_entries(&t->a, item, copy.rows, copy.cols), t->upper);
    batchlas_clear_entries(copy);
    if (t->upper)
        batchlas_copy_entries(stored, 0, copy);
    else
        batchlas_transpose_entries(stored, true, copy);
    for (int64_t j = 0; batchlas_is_complex(copy.type) && j < copy.cols; j++)
        batchlas_host_store(copy.type, batchlas_entry_in(&copy, j, j),
                            batchlas_load(copy.type, batchlas_entry_in(&copy, j, j)).re);
    const double largest = batchlas_largest_part(copy);
    if (!isfinite(largest))
        return false;
    frexp(largest, exponent);
    batchlas_copy_entries(copy, -*exponent, copy);
    return true;
}

/* Entry i of the diagonal, followed by the entries beside it. */
static double tridiagonal_entry(const batchlas_syevx_task *t, int64_t item, int64_t n, int64_t i) {
    return creal(i < n ? batchlas_host_get(&t->a, 0, i, item) : batchlas_host_get(&t->e, 0, i - n, item));
}

/* Leaves the eigenvalues, divided by 2^exponent, at `tridiagonal`, and their vectors at z. */
static int solve_tridiagonal(const batchlas_syevx_task *t, int64_t item, int n, void *tridiagonal, void *z,
                             int *exponent, const scratch *s) {
    const batchlas_type type = t->a.type;
    double largest = 0;
    for (int i = 0; i < 2 * n - 1; i++) {
        if (!isfinite(tridiagonal_entry(t, item, n, i)))
            return BATCHLAS_INFO_NOT_FINITE;
        largest = fmax(largest, fabs(tridiagonal_entry(t, item, n, i)));
    }
    frexp(largest, exponent);
    for (int i = 0; i < 2 * n - 1; i++)
        batchlas_host_store(type, batchlas_advance(tridiagonal, type, i),
                            ldexp(tridiagonal_entry(t, item, n, i), -*exponent));
    void *e = batchlas_advance(tridiagonal, type, n);
#define STEVD(routine)                                                                                         \
    routine(LAPACK_COL_MAJOR, t->vectors ? 'V' : 'N', n, tridiagonal, e, z, n, s->entries, s->entry_count,     \
            s->integers, s->integer_count)
    return type == BATCHLAS_F32 ? STEVD(LAPACKE_sstevd_work) : STEVD(LAPACKE_dstevd_work);
}

/* `values` has buffer for 2 n entries, and then for the vectors. LAPACK's drivers for a part of the spectrum
 * can fail on clusters, so this takes a part of the whole. */
static batchlas_status solve_item(batchlas_queue *queue, const batchlas_syevx_task *t, int64_t item,
                                  batchlas_eigenpairs pairs, void *values, const scratch *s) {
    const int64_t n = pairs.n;
    const batchlas_entries z =
        batchlas_packed_entries(batchlas_advance(values, t->a.type, 2 * n), t->a.type, n, n);
    int exponent = 0;
    const int info = t->tridiagonal ? solve_tridiagonal(t, item, (int)n, values, z.data, &exponent, s)
                     : load(t, item, z, &exponent) ? solve(z.type, t->vectors, (int)n, z.data, values, s)
                                                   : BATCHLAS_INFO_NOT_FINITE;
    if (info < 0 && info != BATCHLAS_INFO_NOT_FINITE)
        return batchlas_map_info("LAPACKE's eigensolver", info);
    batchlas_host_report(queue, &t->report, item, info);
    if (!pairs.k)
        return BATCHLAS_OK;
    const batchlas_entries w = batchlas_leading_entries(&t->w, item, 1, pairs.k);
    if (info)
        batchlas_fill_with_nan(w);
    else
        batchlas_copy_entries(
            batchlas_packed_entries(batchlas_advance(values, w.type, t->first), w.type, 1, pairs.k), exponent,
            w);
    if (t->vectors && !info)
        batchlas_copy_entries(batchlas_entries_at(z, 0, t->first, n, pairs.k), 0,
                              batchlas_entries_of(&t->v, item));
    return BATCHLAS_OK;
}

batchlas_status batchlas_host_syevx(batchlas_queue *queue, const batchlas_syevx_task *t) {
    enum { LARGEST = 32000 }; /* syevd counts its 2 n^2 entries of workspace in an int */
    const int64_t n = t->a.cols, columns = t->tridiagonal && !t->vectors ? 2 : n + 2;
    if (n > LARGEST)
        return batchlas_fail(BATCHLAS_UNSUPPORTED, "n is %" PRId64 ", above the host's limit of %d", n,
                             LARGEST);
    const batchlas_eigen_shapes shapes = batchlas_eigen_shapes_of(t);
    batchlas_block buffer = {0};
    batchlas_status status =
        batchlas_host_block((size_t)(n * columns) * batchlas_type_size(t->a.type), &buffer);
    scratch s = {0};
    if (!status)
        status = allocate_scratch(t, &s);
    for (int64_t item = 0; !status && item < t->a.batch; item++) {
        const batchlas_eigenpairs pairs = batchlas_eigenpairs_of(&shapes, item);
        if (pairs.n > 0)
            status = solve_item(queue, t, item, pairs, buffer.data, &s);
        else
            batchlas_host_report(queue, &t->report, item, pairs.n ? BATCHLAS_INFO_SHAPES_DISAGREE : 0);
    }
    batchlas_block_free(&s.block);
    batchlas_block_free(&buffer);
    return status;
}

batchlas_status batchlas_host_syev(batchlas_queue *queue, const batchlas_syev_task *t) {
    const batchlas_syevx_task task = batchlas_syev_as_syevx(t);
    return batchlas_host_syevx(queue, &task);
}

batchlas_status batchlas_host_stev(batchlas_queue *queue, const batchlas_stev_task *t) {
    const batchlas_syevx_task task = batchlas_stev_as_syevx(t);
    return batchlas_host_syevx(queue, &task);
}
