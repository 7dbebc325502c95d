#include "ops/product.h"

void batchlas_check_operands(batchlas_call *call, const char *const names[3], const batchlas_view *a,
                             const batchlas_view *b, const batchlas_view *c) {
    batchlas_check_view(call, names[0], a, BATCHLAS_READ);
    batchlas_check_view(call, names[1], b, BATCHLAS_READ);
    batchlas_check_view(call, names[2], c, BATCHLAS_WRITE);
    batchlas_check_alike(call, names[1], b, names[0], a);
    batchlas_check_alike(call, names[2], c, names[0], a);
    batchlas_check_distinct(call, names[2], c, names[0], a);
}

bool batchlas_product_is_ready(batchlas_call *call, const batchlas_view *a, const batchlas_view *b,
                               const batchlas_view *c, const batchlas_report *report) {
    /* An empty c still leaves info to write, and active extents to compare. */
    const bool reports = report->info || batchlas_view_is_mixed(a) || batchlas_view_is_mixed(b);
    return batchlas_ready(call, c->batch && (reports || !batchlas_view_is_empty(c)));
}

void batchlas_check_product(batchlas_call *call, batchlas_gemm_task *t, const char *a, const char *b,
                            bool row_major) {
    /* Messages speak of rows and columns as the caller sees them. */
    const char *const axes[] = {row_major ? "columns" : "rows", row_major ? "rows" : "columns"};
    const bool ta = t->trans_a != BATCHLAS_NO_TRANS, tb = t->trans_b != BATCHLAS_NO_TRANS;
    t->k = ta ? t->a.rows : t->a.cols;
    batchlas_check_equal(call, b, tb ? t->b.cols : t->b.rows, axes[tb], a, t->k, axes[!ta]);
    batchlas_check_equal(call, "c", t->c.rows, axes[0], a, ta ? t->a.cols : t->a.rows, axes[ta]);
    batchlas_check_equal(call, "c", t->c.cols, axes[1], b, tb ? t->b.rows : t->b.cols, axes[!tb]);
}

static const batchlas_gemm_options defaults;

/* Row-major views hold transposes, and c^T = op(b)^T op(a)^T. So in that order the task's a is the caller's b.
 */
static batchlas_gemm_task task_for(batchlas_call *call, batchlas_scalar alpha, const batchlas_view *a,
                                   const batchlas_view *b, batchlas_scalar beta, const batchlas_view *c,
                                   const batchlas_gemm_options *options, batchlas_routine routine) {
    batchlas_check_distinct(call, "c", c, "b", b);
    const batchlas_trans trans_a =
        BATCHLAS_FLAG(call, options->trans_a, BATCHLAS_NO_TRANS, BATCHLAS_CONJ_TRANS);
    const batchlas_trans trans_b =
        BATCHLAS_FLAG(call, options->trans_b, BATCHLAS_NO_TRANS, BATCHLAS_CONJ_TRANS);
    const bool swap =
        BATCHLAS_FLAG(call, options->order, BATCHLAS_COLUMN_MAJOR, BATCHLAS_ROW_MAJOR) == BATCHLAS_ROW_MAJOR;
    batchlas_gemm_task task = {.a = swap ? *b : *a,
                               .b = swap ? *a : *b,
                               .c = *c,
                               .trans_a = swap ? trans_b : trans_a,
                               .trans_b = swap ? trans_a : trans_b};
    task.alpha = batchlas_check_scalar(call, "alpha", alpha, c->type);
    task.beta = batchlas_check_scalar(call, "beta", beta, c->type);
    task.alphas = batchlas_check_item_scalars(call, "alphas", &options->alphas, "c", c);
    task.betas = batchlas_check_item_scalars(call, "betas", &options->betas, "c", c);
    task.report = batchlas_check_info(call, &options->info, c->batch, routine);
    batchlas_check_product(call, &task, swap ? "b" : "a", swap ? "a" : "b", swap);
    return task;
}

batchlas_status batchlas_gemm(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a, batchlas_view b,
                              batchlas_scalar beta, batchlas_view c, const batchlas_gemm_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_operands(&call, (const char *const[]){"a", "b", "c"}, &a, &b, &c);
    const batchlas_gemm_task task =
        task_for(&call, alpha, &a, &b, beta, &c, options ? options : &defaults, BATCHLAS_ROUTINE_GEMM);
    if (batchlas_product_is_ready(&call, &a, &b, &c, &task.report))
        call.status = queue->backend->gemm(queue, &task);
    return batchlas_end(&call);
}

static void check_indices(batchlas_call *call, const char *name, batchlas_span indices) {
    const batchlas_view column = batchlas_span_as_column(indices);
    batchlas_check_view(call, name, &column, BATCHLAS_READ | BATCHLAS_ALLOW_I32);
    batchlas_check_type(call, name, indices.type, BATCHLAS_I32);
}

/* Returns how many terms the factor can serve. */
static int64_t check_factor(batchlas_call *call, const char *name, const batchlas_view *factor,
                            const char *list_name, batchlas_span items, batchlas_type type) {
    batchlas_check_view(call, name, factor, BATCHLAS_READ);
    batchlas_check_type(call, name, factor->type, type);
    if (!items.type && !items.data && !items.error.status)
        return factor->batch;
    check_indices(call, list_name, items);
    return items.size;
}

batchlas_status batchlas_gemm_sum(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a,
                                  batchlas_view b, batchlas_gemm_terms terms, batchlas_scalar beta,
                                  batchlas_view c, const batchlas_gemm_options *options) {
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_view(&call, "c", &c, BATCHLAS_WRITE);
    const int64_t of_a = check_factor(&call, "a", &a, "terms.a_items", terms.a_items, c.type),
                  of_b = check_factor(&call, "b", &b, "terms.b_items", terms.b_items, c.type);
    if (terms.a_items.type && terms.b_items.type)
        batchlas_check_equal(&call, "terms.b_items", of_b, "entries", "terms.a_items", of_a, "entries");
    check_indices(&call, "terms.starts", terms.starts);
    batchlas_require(&call, terms.starts.size - 1 == c.batch,
                     "terms.starts has %" PRId64 " entries, but needs one more than the %" PRId64 " items of c",
                     terms.starts.size, c.batch);
    batchlas_check_distinct(&call, "c", &c, "a", &a);
    const bool swap = options->order == BATCHLAS_ROW_MAJOR;
    const batchlas_gemm_sum_task task = {
        task_for(&call, alpha, &a, &b, beta, &c, options, BATCHLAS_ROUTINE_GEMM_SUM),
        {terms.starts.data, (swap ? terms.b_items : terms.a_items).data,
         (swap ? terms.a_items : terms.b_items).data, batchlas_min(of_a, of_b)}};
    if (batchlas_ready(&call, c.batch > 0))
        call.status = queue->backend->gemm_sum(queue, &task);
    return batchlas_end(&call);
}
