#include "cuda/eigen/route.h"

bool batchlas_syev_prefers_jacobi(const batchlas_syevx_task *task) {
    return task->a.cols <= 32 && task->a.type != BATCHLAS_C128;
}
