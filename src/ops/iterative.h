/* What the iterative routines and their preconditioners share. */
#pragma once

#include "core/storage.h"

struct batchlas_preconditioner {
    batchlas_approximate_inverse m;
    batchlas_view shape; /* the type, the order and the batch of the operator, with no data */
    batchlas_block values, integers, infos;
};

static inline bool batchlas_operator_is_given(const batchlas_operator *a) {
    return a->sparse.type || a->sparse.error.status || a->dense.type || a->dense.error.status ||
           a->callback.type || a->callback.multiply;
}

/* Both return the operator's shape, as above. The second refuses a callback. */
batchlas_view batchlas_check_operator(batchlas_call *call, const char *name, const batchlas_operator *a);
batchlas_view batchlas_check_stored_operator(batchlas_call *call, const batchlas_operator *a);

void batchlas_refuse_mixed(batchlas_call *call, const char *name, const batchlas_view *view);

/* Returns the relative tolerance, with its default resolved. */
double batchlas_check_limits(batchlas_call *call, batchlas_type type, double relative, double absolute,
                             int32_t most_steps);

/* y = A x, for the operator's items from `first` on. The mask is a hint for a callback, which may write every
 * y. */
void batchlas_apply_operator(batchlas_call *call, const batchlas_operator *a, int64_t first, batchlas_view x,
                             batchlas_view y, batchlas_mask mask);

/* For the n x r operands of a system of that shape. */
void batchlas_check_system(batchlas_call *call, const char *name, const batchlas_view *shape,
                           const batchlas_view *b, const batchlas_view *x);

/* That the preconditioner serves such operands, on this queue. */
void batchlas_check_preconditioner(batchlas_call *call, const batchlas_preconditioner *p,
                                   const batchlas_view *b);
