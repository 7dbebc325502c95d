#include "ops/spectra.h"

batchlas_status batchlas_norm(batchlas_queue *queue, batchlas_view a, batchlas_vector_view norms,
                              const batchlas_norm_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_norm_task task = {a, batchlas_as_row(norms), BATCHLAS_NORM_FROBENIUS};
    batchlas_check_view(&call, "a", &a, BATCHLAS_READ);
    batchlas_check_view(&call, "norms", &task.norms, BATCHLAS_WRITE);
    if (options)
        task.kind = BATCHLAS_FLAG(&call, options->kind, BATCHLAS_NORM_FROBENIUS, BATCHLAS_NORM_TWO);
    batchlas_check_type(&call, "norms", norms.type, batchlas_real_type(a.type));
    batchlas_require(&call, norms.size == 1 && !batchlas_view_is_mixed(&task.norms),
                     "norms has size %" PRId64 ", but needs size 1, without active extents", norms.size);
    batchlas_check_equal(&call, "norms", norms.batch, "items", "a", a.batch, "items");
    batchlas_check_distinct(&call, "norms", &task.norms, "a", &a);
    if (task.kind == BATCHLAS_NORM_TWO)
        return batchlas_end_with_extremes(&call, a, task.norms, false,
                                          (batchlas_report){.routine = BATCHLAS_ROUTINE_NORM});
    if (batchlas_ready(&call, a.batch > 0))
        call.status = queue->backend->norm(queue, &task);
    return batchlas_end(&call);
}
