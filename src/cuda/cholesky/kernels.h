/* Our Cholesky kernels. Each takes mixed sizes, in one launch. */
#pragma once

#include "cuda/tuning/tuning.h"
#include "device/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

/* b only decides which items' shapes agree, unless `fused` is set. */
typedef struct batchlas_potrf_step {
    const batchlas_cholesky_task *task;
    batchlas_info_sink sink;
    bool fused;   /* in registers: goes on to solve */
    bool on_chip; /* by panels: holds the item in shared memory, if it fits */
    bool inner;   /* a diagonal block of items known to be finite; those with an entry in the info buffer are
                     skipped */
} batchlas_potrf_step;

typedef batchlas_status batchlas_potrf_kernel(batchlas_gpu *, const batchlas_potrf_step *);

/* For orders up to BATCHLAS_POTRF_REGISTERS, and for any. */
batchlas_potrf_kernel BATCHLAS_EACH_TYPE(batchlas_potrf_in_registers);
batchlas_potrf_kernel BATCHLAS_EACH_TYPE(batchlas_potrf_by_panels);

/* For the orders that capacities.h names: the lower triangles of a strided batch, with no solve, and outside
 * size classes. */
batchlas_potrf_kernel BATCHLAS_EACH_TYPE(batchlas_potrf_two_rows);

#ifdef __cplusplus
}
#endif
