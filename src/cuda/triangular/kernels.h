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

/* A group of `lanes` takes `width` of an item's right-hand sides. A lane holds a row of them, or else one of
 * them. Several groups for an item need an info buffer. */
typedef struct batchlas_trsm_plan {
    bool by_rows;
    int lanes, width;
    int64_t groups;
} batchlas_trsm_plan;

/* With `and_adjoint`, it goes on to solve with op(a)^H, as potrs does. Where the infos go to a report, a
 * failed item gets NaN in b. */
typedef batchlas_status batchlas_trsm_kernel(batchlas_gpu *, const batchlas_trsm_task *, batchlas_trsm_plan,
                                             bool and_adjoint, const batchlas_info_sink *);

batchlas_trsm_kernel BATCHLAS_EACH_TYPE(batchlas_trsm_own);

typedef batchlas_status batchlas_on_chip_kernel(batchlas_gpu *, const batchlas_on_chip_solve *);

batchlas_on_chip_kernel BATCHLAS_EACH_TYPE(batchlas_solve_on_chip);

#ifdef __cplusplus
}
#endif
