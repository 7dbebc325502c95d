#include "csr/csr.h"

batchlas_status batchlas_spmm(batchlas_queue *queue, batchlas_scalar alpha, batchlas_csr_view a,
                              batchlas_view b, batchlas_scalar beta, batchlas_view c,
                              const batchlas_spmm_options *options) {
    static const batchlas_spmm_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_spmm_task task = {.a = a, .b = b, .c = c};
    batchlas_check_csr(&call, "a", &a, BATCHLAS_READ);
    batchlas_check_view(&call, "b", &b, BATCHLAS_READ);
    batchlas_check_view(&call, "c", &c, BATCHLAS_WRITE);
    task.trans = BATCHLAS_FLAG(&call, options->trans_a, BATCHLAS_NO_TRANS, BATCHLAS_CONJ_TRANS);
    task.trans_b = BATCHLAS_FLAG(&call, options->trans_b, BATCHLAS_NO_TRANS, BATCHLAS_CONJ_TRANS);
    const bool t = task.trans != BATCHLAS_NO_TRANS, tb = task.trans_b != BATCHLAS_NO_TRANS;
    const int64_t k = tb ? b.cols : b.rows;
    const batchlas_view values = batchlas_csr_values(&a);
    batchlas_check_alike(&call, "b", &b, "a", &values);
    batchlas_check_alike(&call, "c", &c, "a", &values);
    batchlas_check_equal(&call, "b", k, tb ? "columns" : "rows", "a", t ? a.rows : a.cols,
                         t ? "rows" : "columns");
    batchlas_check_equal(&call, "c", c.rows, "rows", "a", t ? a.cols : a.rows, t ? "columns" : "rows");
    batchlas_check_equal(&call, "c", c.cols, "columns", "b", tb ? b.rows : b.cols, tb ? "rows" : "columns");
    batchlas_check_distinct(&call, "c", &c, "b", &b);
    task.alpha = batchlas_check_scalar(&call, "alpha", alpha, c.type);
    task.beta = batchlas_check_scalar(&call, "beta", beta, c.type);
    task.alphas = batchlas_check_item_scalars(&call, "alphas", &options->alphas, "c", &c);
    task.betas = batchlas_check_item_scalars(&call, "betas", &options->betas, "c", &c);
    task.report = batchlas_check_info(&call, &options->info, c.batch, BATCHLAS_ROUTINE_SPMM);
    const bool checks = batchlas_view_is_irregular(&b) || batchlas_view_is_irregular(&c);
    if (!a.capacity || !k || batchlas_view_is_empty(&c) || (batchlas_is_zero(task.alpha) && !checks)) {
        BATCHLAS_STEP(&call, batchlas_add(queue, task.beta, c, batchlas_real(0), c,
                                          &(batchlas_add_options){.alphas = options->betas}));
        BATCHLAS_STEP(&call,
                      queue->backend->report_success(queue, &(batchlas_success_task){task.report, c.batch}));
    } else if (batchlas_ready(&call, true)) {
        call.status = queue->backend->spmm(queue, &task);
    }
    return batchlas_end(&call);
}
