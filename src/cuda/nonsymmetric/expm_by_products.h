/* expm through gemm, and what its host side shares with the kernel that runs between the products. */
#pragma once

#include "cuda/nonsymmetric/kernels.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For items of one size above 32, without phi1. */
batchlas_status batchlas_expm_by_products(batchlas_queue *queue, const batchlas_expm_task *task);

/* So many rounds of squaring serve norms to about a million. Each is a launch, whether it is needed or not. */
enum { BATCHLAS_EXPM_ROUNDS = 20, BATCHLAS_EXPM_POWERS = 4, BATCHLAS_EXPM_MATRICES = 5 };

typedef struct batchlas_expm_progress {
    int32_t of_powers[BATCHLAS_EXPM_POWERS], of_result; /* the magnitudes of their largest entries */
    int32_t squarings;                                  /* -1 if the rounds cannot serve the item */
} batchlas_expm_progress;

typedef struct batchlas_expm_work {
    batchlas_expm_task task;
    batchlas_view matrices[BATCHLAS_EXPM_MATRICES]; /* packed: first X, X^2, X^3 and X^6, and then B1 to B5 */
    batchlas_expm_progress *progress;
    int32_t *vacancies; /* gemm's, for one round after another */
    int32_t *done;      /* whether an item's result is stored and reported */
} batchlas_expm_work;

/* Which of the matrices holds the polynomial once it has been squared so often. */
BATCHLAS_INLINE int batchlas_expm_matrix_after(int squarings) { return 1 - squarings % 2; }

typedef enum batchlas_expm_step {
    BATCHLAS_EXPM_LOAD,
    BATCHLAS_EXPM_MEASURE_POWERS,
    BATCHLAS_EXPM_FORM_TERMS,
    BATCHLAS_EXPM_MEASURE_RESULT,
    BATCHLAS_EXPM_STORE,
} batchlas_expm_step;

batchlas_status batchlas_expm_between_products(batchlas_gpu *gpu, const batchlas_expm_work *work,
                                               batchlas_expm_step step);

#ifdef __cplusplus
}
#endif
