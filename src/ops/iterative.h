/* What the Krylov solvers and their preconditioners share. */
#pragma once

#include "core/storage.h"

struct batchlas_preconditioner {
    batchlas_approximate_inverse m;
    batchlas_view shape; /* the type, the order and the batch of the operator, with no data */
    batchlas_block values, integers, infos;
};

/* Returns the operator's shape, as above. */
batchlas_view batchlas_check_operator(batchlas_call *call, const batchlas_operator *a);

/* For the n x r operands of a system of that shape. */
void batchlas_check_system(batchlas_call *call, const char *name, const batchlas_view *shape,
                           const batchlas_view *b, const batchlas_view *x);

/* That the preconditioner serves such operands, on this queue. */
void batchlas_check_preconditioner(batchlas_call *call, const batchlas_preconditioner *p,
                                   const batchlas_view *b);
