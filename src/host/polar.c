/* The steps of core/tasks/polar.h. */
#include "host/host.h"

batchlas_status batchlas_host_polar(batchlas_queue *queue, const batchlas_polar_task *t) {
    *t->served = false;
    return BATCHLAS_OK;
}

static void negate_if(bool wanted, const batchlas_view *v, int64_t row, int64_t col, int64_t item) {
    if (wanted)
        batchlas_host_set(v, row, col, item, -batchlas_host_get(v, row, col, item));
}

batchlas_status batchlas_host_orient(batchlas_queue *queue, const batchlas_orient_task *t) {
    const int64_t last = t->s.cols - 1;
    for (int64_t item = 0; item < t->s.batch; item++) {
        const bool u = creal(batchlas_host_get(&t->u_signs, 0, 0, item)) < 0,
                   vh = creal(batchlas_host_get(&t->vh_signs, 0, 0, item)) < 0;
        for (int64_t i = 0; i <= last; i++) {
            negate_if(u, &t->u, i, last, item);
            negate_if(vh, &t->vh, last, i, item);
        }
        negate_if(u != vh, &t->s, 0, last, item);
    }
    return BATCHLAS_OK;
}
