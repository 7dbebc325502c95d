/* The routines whose items can fail. A routine's number, its name and its messages all come from this list. */
#pragma once

/* X(CONSTANT, name, what a positive info means) */
#define BATCHLAS_ROUTINES(X)                                                                                   \
    X(GEMM, gemm, "")                                                                                          \
    X(GEMV, gemv, "")                                                                                          \
    X(TRMM, trmm, "")                                                                                          \
    X(SYMM, symm, "")                                                                                          \
    X(HEMM, hemm, "")                                                                                          \
    X(SYRK, syrk, "")                                                                                          \
    X(HERK, herk, "")                                                                                          \
    X(SYR2K, syr2k, "")                                                                                        \
    X(HER2K, her2k, "")                                                                                        \
    X(TRSM, trsm, "is singular")                                                                               \
    X(POTRF, potrf, "is not positive definite")                                                                \
    X(POTRS, potrs, "is singular")                                                                             \
    X(POSV, posv, "is not positive definite")                                                                  \
    X(GETRF, getrf, "is singular")                                                                             \
    X(GETRS, getrs, "is singular")                                                                             \
    X(GETRI, getri, "is singular")                                                                             \
    X(GESV, gesv, "is singular")                                                                               \
    X(INVERSE, inverse, "is singular")                                                                         \
    X(LOGDET, logdet, "is singular")                                                                           \
    X(GEQRF, geqrf, "")                                                                                        \
    X(ORGQR, orgqr, "")                                                                                        \
    X(ORMQR, ormqr, "")                                                                                        \
    X(GELS, gels, "does not have full rank")                                                                   \
    X(ORTHO, ortho, "")                                                                                        \
    X(SYEV, syev, "did not converge")                                                                          \
    X(SYEVX, syevx, "did not converge")                                                                        \
    X(STEV, stev, "did not converge")                                                                          \
    X(SYGV, sygv, "has a b that is not positive definite, or did not converge")                                \
    X(HERMITIAN_POWER, hermitian_power,                                                                        \
      "has an eigenvalue outside the function's domain, or did not converge")                                  \
    X(HERMITIAN_EXP, hermitian_exp, "did not converge")                                                        \
    X(HERMITIAN_LOG, hermitian_log, "has an eigenvalue outside the function's domain, or did not converge")    \
    X(GESVD, gesvd, "did not converge")                                                                        \
    X(GELSS, gelss, "did not converge")                                                                        \
    X(PINV, pinv, "did not converge")                                                                          \
    X(SPARSIFY, sparsify, "has more entries than the capacity")

#define BATCHLAS_ROUTINE_CONSTANT(constant, name, positive_info) BATCHLAS_ROUTINE_##constant,

typedef enum batchlas_routine {
    BATCHLAS_ROUTINES(BATCHLAS_ROUTINE_CONSTANT) BATCHLAS_ROUTINE_COUNT
} batchlas_routine;
