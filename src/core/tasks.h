/* The table of all that the library computes. Each family's part is in core/tasks/, below its tasks. A task is
 * what src/ops hands to a back end: arguments that have been checked, with every default resolved. Vectors come
 * as matrices of one row.
 *
 * OPERATION(name, task) becomes an entry of batchlas_backend, and declares batchlas_host_name and
 * batchlas_cuda_name. ROUTINE(CONSTANT, name, what a positive info means) is a public routine whose items can
 * fail. Its number and its messages come from that line. */
#pragma once

#include "core/tasks/band.h"
#include "core/tasks/blas.h"
#include "core/tasks/cholesky.h"
#include "core/tasks/composite.h"
#include "core/tasks/eigen.h"
#include "core/tasks/eigsh.h"
#include "core/tasks/elementwise.h"
#include "core/tasks/iterative.h"
#include "core/tasks/ldlt.h"
#include "core/tasks/lu.h"
#include "core/tasks/nonsymmetric.h"
#include "core/tasks/ortho.h"
#include "core/tasks/polar.h"
#include "core/tasks/qr.h"
#include "core/tasks/size_classes.h"
#include "core/tasks/sparse.h"
#include "core/tasks/spectra.h"
#include "core/tasks/svd.h"
#include "core/tasks/triangular.h"

#define BATCHLAS_TABLE(OPERATION, ROUTINE)                                                                     \
    BATCHLAS_SIZE_CLASSES_TABLE(OPERATION, ROUTINE)                                                            \
    BATCHLAS_ELEMENTWISE_TABLE(OPERATION, ROUTINE)                                                             \
    BATCHLAS_BLAS_TABLE(OPERATION, ROUTINE)                                                                    \
    BATCHLAS_TRIANGULAR_TABLE(OPERATION, ROUTINE)                                                              \
    BATCHLAS_CHOLESKY_TABLE(OPERATION, ROUTINE)                                                                \
    BATCHLAS_LU_TABLE(OPERATION, ROUTINE)                                                                      \
    BATCHLAS_QR_TABLE(OPERATION, ROUTINE)                                                                      \
    BATCHLAS_EIGEN_TABLE(OPERATION, ROUTINE)                                                                   \
    BATCHLAS_SVD_TABLE(OPERATION, ROUTINE)                                                                     \
    BATCHLAS_COMPOSITE_TABLE(OPERATION, ROUTINE)                                                               \
    BATCHLAS_SPARSE_TABLE(OPERATION, ROUTINE)                                                                  \
    BATCHLAS_BAND_TABLE(OPERATION, ROUTINE)                                                                    \
    BATCHLAS_ITERATIVE_TABLE(OPERATION, ROUTINE)                                                               \
    BATCHLAS_ORTHO_TABLE(OPERATION, ROUTINE)                                                                   \
    BATCHLAS_EIGSH_TABLE(OPERATION, ROUTINE)                                                                   \
    BATCHLAS_SPECTRA_TABLE(OPERATION, ROUTINE)                                                                 \
    BATCHLAS_NONSYMMETRIC_TABLE(OPERATION, ROUTINE)                                                            \
    BATCHLAS_LDLT_TABLE(OPERATION, ROUTINE)                                                                    \
    BATCHLAS_POLAR_TABLE(OPERATION, ROUTINE)

#define BATCHLAS_SKIP(...)
#define BATCHLAS_OPERATIONS(X) BATCHLAS_TABLE(X, BATCHLAS_SKIP)
#define BATCHLAS_ROUTINES(X) BATCHLAS_TABLE(BATCHLAS_SKIP, X)

#define BATCHLAS_ROUTINE_CONSTANT(constant, name, positive_info) BATCHLAS_ROUTINE_##constant,

typedef enum batchlas_routine {
    BATCHLAS_ROUTINES(BATCHLAS_ROUTINE_CONSTANT) BATCHLAS_ROUTINE_COUNT
} batchlas_routine;
