/* The routes of the sparse product. */
#pragma once

#include "cuda/tuning/tuning.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether items differ in more than their entries: in size, place, alpha or beta. Our kernels then report them.
 * A transposed b takes the same general kernels. */
static inline bool batchlas_spmm_is_irregular(const batchlas_spmm_task *t) {
    return batchlas_view_is_irregular(&t->b) || batchlas_view_is_irregular(&t->c) || t->alphas.type ||
           t->betas.type || t->trans_b > BATCHLAS_NO_TRANS;
}

/* Our kernels, for op(a) = a and for the two transposes. */
batchlas_status batchlas_spmm_by_rows(batchlas_queue *queue, const batchlas_spmm_task *task);
batchlas_status batchlas_spmm_by_scatter(batchlas_queue *queue, const batchlas_spmm_task *task);

/* Why the route through cuSPARSE cannot take the task now, or NULL if it can. */
const char *batchlas_vendor_spmm_obstacle(batchlas_queue *queue, const batchlas_spmm_task *task);
batchlas_status batchlas_spmm_by_vendor(batchlas_queue *queue, const batchlas_spmm_task *task);

/* Writes the items of `from` along the diagonal of the single item `to`, in equal blocks with more rows than an
 * item has. Every slot of `to` is used: an item's spare slots become zeros in the row after its last. */
batchlas_status batchlas_join_csr(batchlas_queue *queue, const batchlas_csr_view *from,
                                  const batchlas_csr_view *to, bool conjugated);

#ifdef __cplusplus
}
#endif
