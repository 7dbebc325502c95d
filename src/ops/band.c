#include "csr/csr.h"

/* The kernels count rows in an int, and look some way past the end. */
enum { LARGEST = 1 << 30 };

typedef struct named {
    const char *name;
    const batchlas_view *view;
} named;

/* The first operand is the one whose columns give the order. */
typedef struct operands {
    named at[6];
    int count;
} operands;

static void add_operand(batchlas_call *call, operands *all, const char *name, const batchlas_view *view,
                        int use) {
    batchlas_check_view(call, name, view, use);
    all->at[all->count] = (named){name, view};
    const named first = all->at[0];
    if (use & BATCHLAS_ALLOW_I32) {
        batchlas_check_type(call, name, view->type, BATCHLAS_I32);
        batchlas_check_equal(call, name, view->batch, "items", first.name, first.view->batch, "items");
    } else {
        batchlas_check_alike(call, name, view, first.name, first.view);
    }
    for (int i = 0; use & BATCHLAS_WRITE && i < all->count; i++)
        batchlas_check_distinct(call, name, view, all->at[i].name, all->at[i].view);
    if (!all->count++ && view->cols > LARGEST)
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED, "the order is %" PRId64 ", above the limit of %d",
                        view->cols, LARGEST);
}

/* A vector of so many entries fewer than the order. */
static void add_vector(batchlas_call *call, operands *all, const char *name, const batchlas_view *v, int use,
                       int fewer) {
    add_operand(call, all, name, v, use);
    const int64_t n = all->at[0].view->cols, wanted = batchlas_max(n - fewer, 0);
    batchlas_require(call, v->cols == wanted,
                     "%s has %" PRId64 " entries, but needs %" PRId64 " for the order %" PRId64, name, v->cols,
                     wanted, n);
}

static void add_rhs(batchlas_call *call, operands *all, const batchlas_view *b, batchlas_order order,
                    batchlas_band_steps *steps) {
    steps->row_major = batchlas_check_flag(call, "order", (int)order, BATCHLAS_COLUMN_MAJOR,
                                           BATCHLAS_ROW_MAJOR) == BATCHLAS_ROW_MAJOR;
    steps->trans =
        batchlas_check_flag(call, "trans", (int)steps->trans, BATCHLAS_NO_TRANS, BATCHLAS_CONJ_TRANS);
    add_operand(call, all, "b", b, BATCHLAS_WRITE);
    const int64_t n = all->at[0].view->cols;
    batchlas_require(call, (steps->row_major ? b->cols : b->rows) == n,
                     "b is %" PRId64 " x %" PRId64 ", but needs %" PRId64 " %s", b->rows, b->cols, n,
                     steps->row_major ? "columns"
                     : b->cols == n   ? "rows, or the order BATCHLAS_ROW_MAJOR"
                                      : "rows");
}

static batchlas_status run_tridiagonal(batchlas_call call, batchlas_tridiagonal_task t, batchlas_order order,
                                       const batchlas_vector_view *info, batchlas_routine routine) {
    const int use = t.steps.solves ? BATCHLAS_READ : BATCHLAS_WRITE;
    operands all = {0};
    add_operand(&call, &all, "d", &t.d, use);
    add_vector(&call, &all, "dl", &t.dl, use, !t.periodic);
    add_vector(&call, &all, "du", &t.du, use, !t.periodic);
    if (t.steps.factors != t.steps.solves) {
        add_vector(&call, &all, "du2", &t.du2, use, 2);
        add_vector(&call, &all, "pivots", &t.pivots, use | BATCHLAS_ALLOW_I32, 0);
    }
    if (t.steps.solves)
        add_rhs(&call, &all, &t.b, order, &t.steps);
    t.report = batchlas_check_info(&call, info, t.d.batch, routine);
    if (batchlas_ready(&call, t.d.batch > 0))
        call.status = call.queue->backend->tridiagonal(call.queue, &t);
    return batchlas_end(&call);
}

static batchlas_tridiagonal_task diagonals(batchlas_vector_view dl, batchlas_vector_view d,
                                           batchlas_vector_view du, batchlas_band_steps steps) {
    return (batchlas_tridiagonal_task){batchlas_as_row(dl), batchlas_as_row(d), batchlas_as_row(du),
                                       .steps = steps};
}

batchlas_status batchlas_gtsv(batchlas_queue *queue, batchlas_vector_view dl, batchlas_vector_view d,
                              batchlas_vector_view du, batchlas_view b, const batchlas_gtsv_options *options) {
    static const batchlas_gtsv_options defaults;
    options = options ? options : &defaults;
    batchlas_tridiagonal_task t = diagonals(dl, d, du, (batchlas_band_steps){.factors = true, .solves = true});
    t.b = b;
    t.periodic = options->periodic;
    return run_tridiagonal(batchlas_begin(queue, __func__), t, options->order, &options->info,
                           BATCHLAS_ROUTINE_GTSV);
}

batchlas_status batchlas_gttrf(batchlas_queue *queue, batchlas_vector_view dl, batchlas_vector_view d,
                               batchlas_vector_view du, batchlas_vector_view du2, batchlas_vector_view pivots,
                               const batchlas_gttrf_options *options) {
    static const batchlas_gttrf_options defaults;
    options = options ? options : &defaults;
    batchlas_tridiagonal_task t = diagonals(dl, d, du, (batchlas_band_steps){.factors = true});
    t.du2 = batchlas_as_row(du2);
    t.pivots = batchlas_as_row(pivots);
    return run_tridiagonal(batchlas_begin(queue, __func__), t, BATCHLAS_COLUMN_MAJOR, &options->info,
                           BATCHLAS_ROUTINE_GTTRF);
}

batchlas_status batchlas_gttrs(batchlas_queue *queue, batchlas_vector_view dl, batchlas_vector_view d,
                               batchlas_vector_view du, batchlas_vector_view du2, batchlas_vector_view pivots,
                               batchlas_view b, const batchlas_gttrs_options *options) {
    static const batchlas_gttrs_options defaults;
    options = options ? options : &defaults;
    batchlas_tridiagonal_task t =
        diagonals(dl, d, du, (batchlas_band_steps){.solves = true, .trans = options->trans});
    t.du2 = batchlas_as_row(du2);
    t.pivots = batchlas_as_row(pivots);
    t.b = b;
    return run_tridiagonal(batchlas_begin(queue, __func__), t, options->order, &options->info,
                           BATCHLAS_ROUTINE_GTTRS);
}

static bool check_widths(batchlas_call *call, int64_t kl, int64_t ku, int64_t most) {
    batchlas_require(call, kl >= 0 && ku >= 0,
                     "kl is %" PRId64 " and ku is %" PRId64 "; neither may be negative", kl, ku);
    if (!call->status && kl > most - ku)
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED,
                        "the band has %" PRId64 " diagonals below the main one and %" PRId64
                        " above, and the limit is %" PRId64 " in all",
                        kl, ku, most);
    return !call->status;
}

static batchlas_status run_band(batchlas_call call, batchlas_band_task t, int64_t kl, int64_t ku,
                                batchlas_order order, const batchlas_vector_view *info,
                                batchlas_routine routine) {
    const int use = t.steps.factors ? BATCHLAS_WRITE : BATCHLAS_READ;
    operands all = {0};
    add_operand(&call, &all, "ab", &t.ab, use);
    batchlas_require(&call, t.ab.rows > 0, "ab has no rows, but needs one for the diagonal");
    if (check_widths(&call, kl, ku, BATCHLAS_WIDEST_BAND)) {
        t.kl = (int)kl;
        t.ku = (int)ku;
    }
    if (!t.definite) {
        batchlas_require(&call, t.ab.rows == 2 * t.kl + t.ku + 1,
                         "ab has %" PRId64 " rows, but needs 2 kl + ku + 1 = %d", t.ab.rows,
                         2 * t.kl + t.ku + 1);
        add_vector(&call, &all, "pivots", &t.pivots, use | BATCHLAS_ALLOW_I32, 0);
    }
    if (t.steps.solves)
        add_rhs(&call, &all, &t.b, order, &t.steps);
    t.report = batchlas_check_info(&call, info, t.ab.batch, routine);
    if (batchlas_ready(&call, t.ab.batch > 0))
        call.status = call.queue->backend->band(call.queue, &t);
    return batchlas_end(&call);
}

batchlas_status batchlas_gbtrf(batchlas_queue *queue, batchlas_kl_tag kl, batchlas_ku_tag ku, batchlas_view ab,
                               batchlas_vector_view pivots, const batchlas_gbtrf_options *options) {
    static const batchlas_gbtrf_options defaults;
    options = options ? options : &defaults;
    const batchlas_band_task t = {ab, batchlas_as_row(pivots), .steps.factors = true};
    return run_band(batchlas_begin(queue, __func__), t, kl.value, ku.value, BATCHLAS_COLUMN_MAJOR,
                    &options->info, BATCHLAS_ROUTINE_GBTRF);
}

batchlas_status batchlas_gbtrs(batchlas_queue *queue, batchlas_kl_tag kl, batchlas_ku_tag ku, batchlas_view ab,
                               batchlas_vector_view pivots, batchlas_view b,
                               const batchlas_gbtrs_options *options) {
    static const batchlas_gbtrs_options defaults;
    options = options ? options : &defaults;
    const batchlas_band_task t = {ab, batchlas_as_row(pivots), b,
                                  .steps = {.solves = true, .trans = options->trans}};
    return run_band(batchlas_begin(queue, __func__), t, kl.value, ku.value, options->order, &options->info,
                    BATCHLAS_ROUTINE_GBTRS);
}

batchlas_status batchlas_gbsv(batchlas_queue *queue, batchlas_kl_tag kl, batchlas_ku_tag ku, batchlas_view ab,
                              batchlas_vector_view pivots, batchlas_view b,
                              const batchlas_gbsv_options *options) {
    static const batchlas_gbsv_options defaults;
    options = options ? options : &defaults;
    const batchlas_band_task t = {ab, batchlas_as_row(pivots), b, .steps = {.factors = true, .solves = true}};
    return run_band(batchlas_begin(queue, __func__), t, kl.value, ku.value, options->order, &options->info,
                    BATCHLAS_ROUTINE_GBSV);
}

static batchlas_status run_definite(batchlas_call call, batchlas_band_task t,
                                    const batchlas_pbtrs_options *options, batchlas_routine routine) {
    static const batchlas_pbtrs_options defaults;
    options = options ? options : &defaults;
    const bool upper = batchlas_check_flag(&call, "uplo", (int)options->uplo, BATCHLAS_LOWER, BATCHLAS_UPPER) ==
                       BATCHLAS_UPPER;
    const int64_t kd = t.ab.rows > 0 ? t.ab.rows - 1 : 0;
    t.definite = true;
    return run_band(call, t, upper ? 0 : kd, upper ? kd : 0, options->order, &options->info, routine);
}

batchlas_status batchlas_pbtrf(batchlas_queue *queue, batchlas_view ab, const batchlas_pbtrf_options *options) {
    static const batchlas_pbtrf_options defaults;
    options = options ? options : &defaults;
    return run_definite(batchlas_begin(queue, __func__), (batchlas_band_task){ab, .steps.factors = true},
                        &(batchlas_pbtrs_options){options->uplo, .info = options->info},
                        BATCHLAS_ROUTINE_PBTRF);
}

batchlas_status batchlas_pbtrs(batchlas_queue *queue, batchlas_view ab, batchlas_view b,
                               const batchlas_pbtrs_options *options) {
    return run_definite(batchlas_begin(queue, __func__), (batchlas_band_task){ab, .b = b, .steps.solves = true},
                        options, BATCHLAS_ROUTINE_PBTRS);
}

batchlas_status batchlas_pbsv(batchlas_queue *queue, batchlas_view ab, batchlas_view b,
                              const batchlas_pbsv_options *options) {
    return run_definite(batchlas_begin(queue, __func__),
                        (batchlas_band_task){ab, .b = b, .steps = {.factors = true, .solves = true}}, options,
                        BATCHLAS_ROUTINE_PBSV);
}

batchlas_status batchlas_csr_to_band(batchlas_queue *queue, batchlas_csr_view sparse, batchlas_kl_tag kl,
                                     batchlas_ku_tag ku, batchlas_view ab,
                                     const batchlas_csr_to_band_options *options) {
    static const batchlas_csr_to_band_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_to_band_task t = {sparse, ab, kl.value, ku.value, .drops = options->drop_outside};
    batchlas_check_csr(&call, "sparse", &sparse, BATCHLAS_READ | BATCHLAS_ALLOW_ONE_BASED);
    batchlas_check_square(&call, "sparse", sparse.rows, sparse.cols);
    batchlas_check_view(&call, "ab", &ab, BATCHLAS_WRITE);
    const batchlas_view values = batchlas_csr_values(&sparse);
    batchlas_check_alike(&call, "ab", &ab, "sparse", &values);
    batchlas_check_distinct(&call, "ab", &ab, "sparse", &values);
    batchlas_check_equal(&call, "ab", ab.cols, "columns", "sparse", sparse.cols, "columns");
    if (check_widths(&call, t.kl, t.ku, LARGEST))
        batchlas_require(&call, ab.rows == t.kl + t.ku + 1 || ab.rows == 2 * t.kl + t.ku + 1,
                         "ab has %" PRId64 " rows, but needs %" PRId64 ", or %" PRId64 " for gbtrf", ab.rows,
                         t.kl + t.ku + 1, 2 * t.kl + t.ku + 1);
    t.report = batchlas_check_info(&call, &options->info, ab.batch, BATCHLAS_ROUTINE_CSR_TO_BAND);
    if (batchlas_ready(&call, ab.batch > 0))
        call.status = queue->backend->to_band(queue, &t);
    return batchlas_end(&call);
}
