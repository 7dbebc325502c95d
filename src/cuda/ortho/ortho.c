/* ortho on the GPU: the choice between Cholesky QR and reflectors. */
#include "cuda/operations.h"
#include "cuda/runtime/route.h"
#include "cuda/tuning/tuning.h"

batchlas_status batchlas_cuda_choose_ortho(batchlas_queue *queue, const batchlas_ortho_route_task *t) {
    const batchlas_view *a = &t->a;
    const struct batchlas_ortho_tuning tuning = batchlas_tuning_of(queue, a->type).ortho;
    *t->faster = !batchlas_choose_route(queue, (batchlas_routes){0}).vendor && !batchlas_view_is_mixed(a) &&
                 a->rows >= batchlas_max(tuning.rows_from, tuning.rows_per_column * a->cols) &&
                 a->cols >= tuning.cols_from && a->cols <= tuning.cols_to;
    return BATCHLAS_OK;
}
