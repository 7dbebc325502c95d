#include "ops/product.h"

batchlas_status batchlas_gemv(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a,
                              batchlas_vector_view x, batchlas_scalar beta, batchlas_vector_view y,
                              const batchlas_gemv_options *options) {
    static const batchlas_gemv_options defaults;
    options = options ? options : &defaults;
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_gemv_task task = {.a = a, .x = batchlas_as_row(x), .y = batchlas_as_row(y)};
    batchlas_check_operands(&call, (const char *const[]){"a", "x", "y"}, &a, &task.x, &task.y);
    batchlas_check_distinct(&call, "y", &task.y, "x", &task.x);
    task.trans = BATCHLAS_FLAG(&call, options->trans, BATCHLAS_NO_TRANS, BATCHLAS_CONJ_TRANS);
    const bool transposed = task.trans != BATCHLAS_NO_TRANS;
    batchlas_check_equal(&call, transposed ? "y" : "x", transposed ? y.size : x.size, "entries", "a", a.cols,
                         "columns");
    batchlas_check_equal(&call, transposed ? "x" : "y", transposed ? x.size : y.size, "entries", "a", a.rows,
                         "rows");
    task.alpha = batchlas_check_scalar(&call, "alpha", alpha, a.type);
    task.beta = batchlas_check_scalar(&call, "beta", beta, a.type);
    task.alphas = batchlas_check_item_scalars(&call, "alphas", &options->alphas, "y", &task.y);
    task.betas = batchlas_check_item_scalars(&call, "betas", &options->betas, "y", &task.y);
    task.report = batchlas_check_info(&call, &options->info, a.batch, BATCHLAS_ROUTINE_GEMV);
    if (batchlas_product_is_ready(&call, &a, &task.x, &task.y, &task.report))
        call.status = queue->backend->gemv(queue, &task);
    return batchlas_end(&call);
}
