/* Our triangular solves, each in one launch. */
#pragma once

#include "cuda/triangular/triangular.h"
#include "cuda/tuning/tuning.h"
#include "device/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

static inline int64_t batchlas_trsm_count(const batchlas_trsm_task *t) {
    return t->right ? t->b.rows : t->b.cols;
}

/* The lanes that work together on an item. */
static inline int batchlas_trsm_lanes(const batchlas_trsm_task *t) {
    const int most = batchlas_trsm_count(t) <= BATCHLAS_TRSM_FEW ? 32 : 16;
    int lanes = 4;
    while (lanes < most && lanes < t->a.rows)
        lanes *= 2;
    return lanes;
}

/* The groups that share an item's right-hand sides. More than one need an info buffer. */
static inline int64_t batchlas_trsm_groups(const batchlas_trsm_task *t) {
    return batchlas_max(1, batchlas_ceil_div(batchlas_trsm_count(t), batchlas_trsm_lanes(t)));
}

/* With `and_adjoint`, it goes on to solve with op(a)^H, as potrs does. Where the infos go to a report, a
 * failed item gets NaN in b. */
typedef batchlas_status batchlas_trsm_kernel(batchlas_gpu *, const batchlas_trsm_task *, bool and_adjoint,
                                             const batchlas_info_sink *);

batchlas_trsm_kernel BATCHLAS_EACH_TYPE(batchlas_trsm_own);

typedef batchlas_status batchlas_on_chip_kernel(batchlas_gpu *, const batchlas_on_chip_solve *);

batchlas_on_chip_kernel BATCHLAS_EACH_TYPE(batchlas_solve_on_chip);

#ifdef __cplusplus
}
#endif
